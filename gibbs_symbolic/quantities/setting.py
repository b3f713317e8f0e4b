"""A model in the author's own letters: its type, its weights and the domain of its parameters."""

from dataclasses import dataclass, field, replace
from typing import Any

from sympy import Dummy, Eq, Expr, Function, Lt, S, Symbol, Tuple, nan, oo, true, zoo
from sympy.core.function import AppliedUndef

from ..models.families.mixture import Mixture
from ..models.families.pitman_yor import Fisher
from ..models.formulas import symbols
from ..models.formulas.derivation import Derivation, fisher_weight
from ..models.model import Model
from ..proving.statements.domains import at_least


@dataclass(frozen=True)
class Setting:
    """A `Derivation`, with what its parameters stand for. Formulas are bound all at once, so no names can clash.

    ``atoms`` is the law of the number of species, if that takes only a few values.
    """

    derivation: Derivation
    values: dict[str, Any] = field(hash=False)
    conditions: tuple[Any, ...] = ()
    most_species: Any = oo
    atoms: tuple[tuple[Any, Any], ...] = ()

    @classmethod
    def of(cls, model: Model) -> "Setting":
        setting = cls(model.family.derivation, {name: S(value) for name, value in model.values.items()})
        conditions = [setting._bound(each.holds) for each in model.family.domain]
        atoms = model.prior if isinstance(model, Mixture) and isinstance(model.prior, tuple) else ()
        if isinstance(model, Fisher):
            conditions, atoms = [at_least(model.xi, 1)], ((S(model.xi), S.One),)
        if isinstance(model, Fisher | Mixture) or not conditions:
            conditions.append(Lt(setting.alpha, 0 if isinstance(model, Fisher | Mixture) else 1))
        kept = tuple(each for each in conditions if each is not true)
        return replace(setting, conditions=kept, most_species=S(model.most_species), atoms=atoms)

    def _bound(self, formula: Any, **sizes: Any) -> Any:
        values = self.values | sizes
        indices = {x: Dummy(x.name, integer=True) for x in formula.atoms(Symbol) - formula.free_symbols}
        return formula.xreplace(indices | {x: S(values[x.name]) for x in formula.free_symbols})

    def xreplace(self, rule: dict[Any, Any]) -> "Setting":
        """The setting with other values for the author's symbols."""
        conditions = (each.xreplace(rule) for each in self.conditions)
        return Setting(
            self.derivation,
            {name: value.xreplace(rule) for name, value in self.values.items()},
            tuple(each for each in conditions if each is not true),
            self.most_species.xreplace(rule),
            tuple(tuple(Tuple(*atom).xreplace(rule)) for atom in self.atoms),
        )

    @property
    def symbols(self) -> set[Symbol]:
        return set(Tuple(*self.values.values(), self.most_species).free_symbols)

    @property
    def alpha(self) -> Expr:
        return self._bound(self.derivation.alpha)

    @property
    def unknown(self) -> Any:
        """The function that stands for the weights of any Gibbs model, if they are that general."""
        weight = self.derivation.V
        return weight.func if isinstance(weight, AppliedUndef) and weight.args == (symbols.n, symbols.k) else None

    @property
    def hypotheses(self) -> list[Any]:
        """What makes an unknown function the weights of a Gibbs model."""
        if (V := self.unknown) is None:
            return []
        taken = {symbol.name for symbol in self.symbols}
        n, k = (Dummy(name) if name in taken else Symbol(name) for name in "nk")
        recursion = Eq(V(n, k), (n - k * self.alpha) * V(n + 1, k) + V(n + 1, k + 1), evaluate=False)
        return [recursion, Eq(V(1, 1), 1, evaluate=False)]

    def with_weights(self, weight: Expr) -> "Setting":
        """The model of the same type with other weights, a formula in the derivation's n, k and alpha."""
        return replace(self, derivation=Derivation(self.derivation.alpha, weight), atoms=())

    def general(self) -> "Setting":
        """Any Gibbs model of this type."""
        return self.with_weights(Function("V")(symbols.n, symbols.k))

    def weight(self, n: Any, k: Any) -> Expr:
        return self._bound(self.derivation.V, n=n, k=k)

    @property
    def weighs_no_species(self) -> bool:
        """Whether the formula for V(n, k) has a value at k = 0."""
        return not self.weight(S.One, S.Zero).doit().has(nan, zoo)

    def ratio(self, n: Any, k: Any, more: Any, new: Any) -> Expr:
        """V(n + more, k + new)/V(n, k). Before any sample, n and k are 0."""
        if n == 0:
            return self.weight(more, new)
        return self._bound(self.derivation.ratio(), n=n, k=k, m=more, j=new)

    def ways(self, individuals: Any, species: Any, old: Any = 0) -> Expr:
        """The sum over the ways to seat individuals in so many new species, and in old ones of mass ``old``."""
        return Derivation(self.alpha, S.One).ways(S(individuals), S(species), S(old).expand())

    def prior(self, species: Any) -> Expr | None:
        """The chance of so many species in all, where it is known as a formula."""
        return None if self.derivation.prior is None else self._bound(self.derivation.prior, xi=species)

    def likelihood(self, species: Any, n: Any, k: Any) -> Expr:
        """The factor by which k species among n change the chance of so many species in all."""
        if n == 0:
            return S.One
        return self._bound(fisher_weight(self.derivation.alpha) / self.derivation.V, xi=species, n=n, k=k)
