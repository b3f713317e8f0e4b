"""Mixtures of Fisher's models over the number of species: every Gibbs model with alpha < 0 is one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from sympy import Add, Dummy, Expr, Sum, oo

from ..arithmetic import exact, whole
from ..errors import GibbsError
from . import symbols
from .calculation import EXPRESSIONS, closed
from .derivation import Derivation, fisher_weight
from .law import Law, is_positive
from .laws import AtomicLaw, UnseenLaw
from .mixed import check_total, open_family
from .own import OwnModel, adopt
from .pitman_yor import NEGATIVE_ALPHA
from .symbols import are_whole, k, n, xi

# So many terms of an infinite prior are checked not to be negative.
TERMS_CHECKED = 30


@dataclass(frozen=True, init=False, repr=False)
class Mixture(OwnModel):
    """Fisher's model with a random number of species, for alpha < 0.

    ``prior`` maps each number of species to its probability. For an infinite prior it is a function, which is
    called once, with a SymPy symbol for the number. Symbols in it are taken as positive.

    >>> Mixture(-1, {2: "1/2", 3: "1/2"}).given([1, 1]).total_species().table()
    {2: 2/5, 3: 3/5}
    """

    prior: tuple[tuple[int, Expr], ...] | Expr

    def __init__(self, alpha: Any, prior: Mapping[Any, Any] | Callable[[Any], Any]) -> None:
        self._set(alpha=exact(alpha, "alpha"))
        NEGATIVE_ALPHA.check({"alpha": self.alpha})
        if isinstance(prior, Mapping):
            self._finite(prior)
        elif callable(prior):
            self._infinite(prior)
        else:
            raise GibbsError(f"prior must map numbers of species to probabilities, or be a function, not {prior!r}")

    def __repr__(self) -> str:
        if not isinstance(self.prior, tuple):
            return f"Mixture(alpha={self.alpha}, prior={self.prior})"
        shown = [f"{species}: {chance}" for species, chance in self.prior]
        shown = shown if len(shown) <= 4 else [*shown[:2], "...", shown[-1]]
        return f"Mixture(alpha={self.alpha}, prior={{{', '.join(shown)}}})"

    @property
    def most_species(self) -> Any:
        return self.prior[-1][0] if isinstance(self.prior, tuple) else oo

    def _finite(self, prior: Mapping[Any, Any]) -> None:
        atoms = [(whole(x, "each number of species in prior", 1), exact(p, f"prior[{x}]")) for x, p in prior.items()]
        if not are_whole(*(species for species, _ in atoms)):
            raise GibbsError("the numbers of species in prior must be numbers; Fisher(alpha, species) takes a symbol")
        _check_prior(atoms, Add(*(chance for _, chance in atoms)).expand())
        self._set(prior=tuple(sorted((atom for atom in atoms if atom[1] != 0), key=lambda atom: atom[0])))
        (alpha, *chances), values = adopt([self.alpha, *(chance for _, chance in self.prior)])
        scale, each = fisher_weight(alpha).as_independent(xi)
        terms = (chance * each.xreplace({xi: x}) for (x, _), chance in zip(self.prior, chances, strict=True))
        self._derive(Derivation(alpha, scale * Add(*terms)), values)

    def _infinite(self, prior: Callable[[Any], Any]) -> None:
        species = Dummy("xi", integer=True, positive=True)
        try:
            written = exact(prior(species), "prior(xi)")
        except TypeError as error:
            raise GibbsError(
                f"prior must accept a SymPy symbol, and it did not ({error}); give a finite prior as a mapping"
            ) from error
        (alpha, chance), values = adopt([self.alpha, written], {species: xi})
        self._set(prior=written.xreplace({species: xi}))
        signs = [x < 0 if x == alpha else x > 0 for x in chance.free_symbols - {xi} | alpha.free_symbols]
        weights = closed(Sum(chance * fisher_weight(alpha), (xi, k, oo)), (k >= 1, n >= k, *signs))
        if isinstance(weights, Sum):
            self._set(_family=open_family(alpha, chance), _values=tuple(values.items()))
        else:
            self._derive(Derivation(alpha, weights, chance), values)
        first = [(x, EXPRESSIONS.value(chance, {**values, "xi": x})) for x in range(1, TERMS_CHECKED)]
        _check_prior(first, self.weight(1, 1))
        check_total(self.prior)

    def _unseen(self, name: str, n: Any, k: Any) -> Law:
        if not isinstance(self.prior, tuple):
            return UnseenLaw.of(name, self, n, k, oo)
        if not are_whole(k):
            raise GibbsError(f"the number of species under a finite prior needs a number for k, not {k}")
        fisher, total = fisher_weight(symbols.alpha), self.weight(n, k)
        values = {"alpha": self.alpha, "n": n, "k": k}
        joint = [(x, p * EXPRESSIONS.value(fisher, {**values, "xi": x})) for x, p in self.prior if x >= k]
        return AtomicLaw.of(name, [(x - k, chance / total) for x, chance in joint])


def _check_prior(atoms: list[tuple[int, Expr]], total: Expr) -> None:
    for species, chance in atoms:
        if is_positive(-chance):
            raise GibbsError(f"prior gives {species} species the negative probability {chance}")
    if total.is_Rational and total != 1:
        raise GibbsError(f"the probabilities in prior add up to {total}, not 1")
