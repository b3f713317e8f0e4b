"""Mixtures of Fisher's models over the number of species: every Gibbs model with alpha < 0 is one."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sympy import Add, Dummy, Expr, S, Sum, oo

from ...arithmetic import exact, whole
from ...errors import GibbsError
from ..calculation import EXPRESSIONS, RATIONALS, NotRational, closed
from ..formulas import symbols
from ..formulas.derivation import Derivation, fisher_weight
from ..formulas.sizes import are_whole, is_positive
from ..formulas.symbols import k, n, xi
from ..laws.atomic_law import AtomicLaw
from ..laws.formula_laws import UnseenLaw
from ..laws.law import Law
from ..state import State
from ..user_functions import NoValue, agrees, as_formula, at_numbers, is_zero
from .mixture_weights import check_series, open_family
from .pitman_yor import NEGATIVE_ALPHA
from .user_model import UserModel, adopt

# So many terms of a formula are checked not to be negative, and to be what the function gives at numbers.
TERMS_CHECKED = 30
# A function is taken as a finite prior if so many of its terms, some hundredths of a second, add up to exactly 1.
LONGEST_FINITE = 1000


@dataclass(frozen=True, init=False, repr=False)
class Mixture(UserModel):
    """Fisher's model with a random number of species, for alpha < 0.

    ``prior`` maps each number of species to its probability. It may be a function of that number; for an
    infinite prior the function must accept a SymPy symbol. Symbols in it are taken as positive.

    >>> Mixture(-1, {2: "1/2", 3: "1/2"}).given([1, 1]).total_species().table()
    {2: 2/5, 3: 3/5}
    """

    prior: tuple[tuple[int, Expr], ...] | Expr

    def __init__(self, alpha: Any, prior: Mapping[Any, Any] | Callable[[Any], Any]) -> None:
        self._set(alpha=self._exact(alpha, "alpha"))
        NEGATIVE_ALPHA.check({"alpha": self.alpha})
        if isinstance(prior, Mapping):
            self._finite(prior)
        elif callable(prior):
            self._from_function(prior)
        else:
            raise GibbsError(f"prior must map numbers of species to probabilities, or be a function, not {prior!r}")

    def __repr__(self) -> str:
        if not isinstance(self.prior, tuple):
            return f"Mixture(alpha={self._shown('alpha')}, prior={self.prior})"
        shown = [f"{species}: {chance}" for species, chance in self.prior]
        shown = shown if len(shown) <= 4 else [*shown[:2], "...", shown[-1]]
        return f"Mixture(alpha={self._shown('alpha')}, prior={{{', '.join(shown)}}})"

    @property
    def most_species(self) -> Any:
        return self.prior[-1][0] if isinstance(self.prior, tuple) else oo

    def _finite(self, prior: Mapping[Any, Any]) -> None:
        atoms = [(whole(x, "each number of species in prior", 1), exact(p, f"prior[{x}]")) for x, p in prior.items()]
        if not are_whole(*(species for species, _ in atoms)):
            raise GibbsError("the numbers of species in prior must be numbers; Fisher(alpha, species) takes a symbol")
        _check_signs(atoms)
        _check_total(Add(*(chance for _, chance in atoms)).expand())
        self._set(prior=tuple(sorted((atom for atom in atoms if atom[1] != 0), key=lambda atom: atom[0])))
        (alpha, *chances), values = adopt([self.alpha, *(chance for _, chance in self.prior)])
        scale, each = fisher_weight(alpha).as_independent(xi)
        terms = (chance * each.xreplace({xi: x}) for (x, _), chance in zip(self.prior, chances, strict=True))
        self._derive(Derivation(alpha, scale * Add(*terms)), values)

    def _from_function(self, prior: Callable[[Any], Any]) -> None:
        species = Dummy("xi", integer=True, positive=True)
        written = as_formula(prior, "prior(xi)", species)
        if written is not None:
            (chance,), values = adopt([written], {species: xi})
            first = [(x, EXPRESSIONS.value(chance, {**values, "xi": x})) for x in range(1, TERMS_CHECKED)]
            if all(agrees(p, prior, x) for x, p in first):
                _check_signs(first)
                if values or not _ends_soon(chance):
                    self._infinite(written, species)
                else:
                    self._finite(dict(enumerate(EXPRESSIONS.table(chance, "xi", 1, LONGEST_FINITE, {}), 1)))
                return
        try:
            self._finite({x: _at_number(prior, x) for x in range(1, LONGEST_FINITE + 1)})
        except GibbsError as error:
            raise GibbsError(
                f"prior gives no formula at a SymPy symbol, so it must be exact and end by {LONGEST_FINITE} species, "
                f"but {str(error)[:200]}. Write an infinite prior with SymPy's functions, and a long one as a mapping"
            ) from None

    def _infinite(self, written: Expr, species: Dummy) -> None:
        (alpha, chance), values = adopt([self.alpha, written], {species: xi})
        self._set(prior=written.xreplace({species: xi}))
        signs = [x < 0 if x == alpha else x > 0 for x in chance.free_symbols - {xi} | alpha.free_symbols]
        weights = closed(Sum(chance * fisher_weight(alpha), (xi, k, oo)), (k >= 1, n >= k, *signs))
        if isinstance(weights, Sum):
            self._set(family=open_family(alpha, chance), values=values)
        else:
            self._derive(Derivation(alpha, weights, chance), values)
        if (total := self.weight(1, 1)).is_Rational:
            _check_total(total)
        check_series(self.prior)

    def _unseen(self, name: str, state: State) -> Law:
        if not isinstance(self.prior, tuple):
            return UnseenLaw.of(name, state)
        n, k = state["n"], state["k"]
        if not are_whole(k):
            raise GibbsError(f"the number of species under a finite prior needs a number for k, not {k}")
        fisher, total = fisher_weight(symbols.alpha), self.weight(n, k)
        values = {"alpha": self.alpha, "n": n, "k": k}
        joint = [(x, p * EXPRESSIONS.value(fisher, {**values, "xi": x})) for x, p in self.prior if x >= k]
        return AtomicLaw.of(name, [(x - k, chance / total) for x, chance in joint])


def _at_number(prior: Callable[[Any], Any], species: int) -> Expr:
    """The chance of so many species, which is 0 where a function that looks its values up has none."""
    try:
        return at_numbers(prior, "prior", species)
    except NoValue:
        return S.Zero


def _ends_soon(chance: Expr) -> bool:
    """Whether the first terms of a formula in xi are the whole prior."""
    with suppress(NotRational):
        if EXPRESSIONS.value(chance, {"xi": LONGEST_FINITE + 1}) == 0:
            return bool(RATIONALS.value(Sum(chance, (xi, 1, LONGEST_FINITE)), {}) == 1)
    return False


def _check_signs(atoms: list[tuple[int, Expr]]) -> None:
    for species, chance in atoms:
        if is_positive(-chance):
            raise GibbsError(f"prior gives {species} species the negative probability {chance}")


def _check_total(total: Expr) -> None:
    if total.is_number and not is_zero(total - 1):
        shown = total if not total.is_Rational or total.q < 10**15 else f"about {total.n(15)}"
        raise GibbsError(f"the probabilities in prior add up to {shown}, not exactly 1")
