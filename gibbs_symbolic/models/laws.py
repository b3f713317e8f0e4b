"""The laws whose probabilities have a formula."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from sympy import Eq, Expr, Piecewise, S, StrictGreaterThan, Sum, Symbol, oo

from ..arithmetic import to_sympy
from ..errors import GibbsError, Undefined
from ..evaluation.rational_functions import tidied
from ..notation import falling
from ..quantiles import Bounds, joined
from . import enclosures, symbols
from .calculation import EXPRESSIONS, RATIONALS, Numbers, Recipe, calculate, closed
from .derivation import Derivation
from .family import Quantity
from .law import Law, plain
from .ranking import Runs, highest_density_of, quantiles_of
from .state import State
from .symbols import are_whole

if TYPE_CHECKING:
    from .model import Model

_ATOM = Symbol("p") * falling(symbols.j, symbols.r)


@dataclass(frozen=True, repr=False)
class FormulaLaw(Law):
    """A law whose probabilities are a quantity of the derivation, as a function of the letter ``index``.

    ``moments`` holds the quantities for the first few factorial moments, and last the one for any order r.
    """

    state: State
    quantity: Quantity
    index: Symbol
    moments: tuple[Quantity, ...]

    def _pmf(self, numbers: Numbers, x: Any) -> Any:
        if numbers.certified and (ball := enclosures.far_pmf(self, x)) is not None:
            return ball
        return self.state.at(**{self.index.name: x}).value(self.quantity, numbers)

    def _probabilities(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        return self.state.table(self.quantity, self.index.name, low, high, numbers)

    def _entries(self, low: int, high: int, digits: int | None) -> Iterator[Expr]:
        """One formula's exact table is final as it comes; converting it would take nearly as long as making it."""
        if digits is None and not self.state.recurrence(self.quantity, RATIONALS):
            return self._probabilities(EXPRESSIONS, low, high)
        return super()._entries(low, high, digits)

    def _cdf(self, numbers: Numbers, x: Any) -> Any:
        if numbers.certified and (ball := enclosures.far_cdf(self, x)) is not None:
            return ball
        if are_whole(x, self.low) and self.state.recurrence(self.quantity, numbers):
            return super()._cdf(numbers, x)
        partial_sum = _partial_sum(self.state.route(self.quantity, numbers), self.index)
        return numbers.value(partial_sum, self.state.at(low=self.low, x=x).values)

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        quantity = self.moments[r - 1 if are_whole(r) and r < len(self.moments) else -1]
        return self.state.at(r=r).value(quantity, numbers)

    def _variance(self, numbers: Numbers) -> Any:
        variance = Derivation.new_species_variance
        if self.quantity is Derivation.new_species and self.state.has_shortcut(variance, numbers):
            return self.state.value(variance, numbers)
        return super()._variance(numbers)

    def _enclosures(self) -> Bounds | None:
        return enclosures.best(self)


@lru_cache(maxsize=128)
def _partial_sum(term: Expr, index: Symbol) -> Expr:
    return Sum(term, (index, Symbol("low", integer=True), Symbol("x", integer=True)))


@dataclass(frozen=True, repr=False)
class UnseenLaw(FormulaLaw):
    """The number of species not yet seen. Its moments are finite at orders below ``tail``."""

    tail: Any

    @classmethod
    def of(cls, name: str, model: "Model", n: Any, k: Any, tail: Any) -> "UnseenLaw":
        state, index = State(model).at(n=n, k=k), Symbol("j", integer=True)
        high = model.most_species - k if model.most_species is not oo else oo
        return cls(name, 0, high, state, Derivation.unseen, index, (Derivation.unseen_moment,), tail)

    def _has_moment(self, r: Any) -> Any:
        return S.true if self.tail is oo or r == 0 else to_sympy(r) < self.tail

    def _if_finite(self, r: Any, recipe: Recipe, digits: int | None) -> Expr:
        """Under a user's prior a moment is a series of positive terms, which may close or diverge."""
        if self.state.has_shortcut(Derivation.unseen_moment, EXPRESSIONS):
            return super()._if_finite(r, recipe, digits)
        try:
            value = calculate(recipe, digits)
        except Undefined:
            return oo
        if not (are_whole(self.state["n"], self.state["k"], r) and self.state.model.alpha.is_number):
            return value
        positive = tuple(StrictGreaterThan(parameter, 0, evaluate=False) for parameter in value.free_symbols)
        value = value.replace(lambda part: isinstance(part, Sum), lambda series: closed(series, positive))
        return tidied(value, from_sum=True)


@dataclass(frozen=True, repr=False)
class ShiftedLaw(Law):
    """The law of ``base`` plus ``shift``."""

    base: Law
    shift: Any

    @classmethod
    def of(cls, name: str, base: Law, shift: Any, *more: Any) -> "ShiftedLaw":
        high = oo if base.high is oo else plain(base.high + shift)
        return cls(name, plain(base.low + shift), high, base, shift, *more)

    def _pmf(self, numbers: Numbers, x: Any) -> Any:
        return self.base._pmf(numbers, plain(x - self.shift))

    def _probabilities(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        return self.base._probabilities(numbers, low - self.shift, high - self.shift)

    def _cdf(self, numbers: Numbers, x: Any) -> Any:
        return self.base._cdf(numbers, plain(x - self.shift))

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        """By the binomial theorem (19) for falling factorials."""
        require_order(r, self)
        factors = accumulate(range(r), lambda factor, i: factor * (self.shift - i) * (r - i) / (i + 1), initial=S.One)
        return numbers.total(
            numbers.number(factor) * self.base.moment(numbers, r - i) for i, factor in enumerate(factors)
        )

    def _variance(self, numbers: Numbers) -> Any:
        return self.base._variance(numbers)

    def _if_finite(self, r: Any, recipe: Recipe, digits: int | None) -> Expr:
        return self.base._if_finite(r, recipe, digits)

    def _quantiles(self, levels: list[Expr]) -> list[Any]:
        return [x + self.shift for x in self.base._quantiles(levels)]

    def _highest_density(self, level: Expr) -> Runs:
        return tuple((first + self.shift, last + self.shift) for first, last in self.base._highest_density(level))


@dataclass(frozen=True, repr=False)
class SpeciesLaw(ShiftedLaw):
    """K_n: the first individual's species, and the new ones among the other n - 1."""

    state: State

    def _pmf(self, numbers: Numbers, x: Any) -> Any:
        if numbers.certified and are_whole(x, self.state["n"]):
            return super()._pmf(numbers, x)
        return self.state.at(k=x).value(Derivation.species, numbers)


@dataclass(frozen=True, repr=False)
class AtomicLaw(Law):
    """A law on a few values, given as rising (value, exact probability) pairs. A value may be ``oo``."""

    atoms: tuple[tuple[Any, Expr], ...]

    @classmethod
    def of(cls, name: str, atoms: list[tuple[Any, Expr]]) -> "AtomicLaw":
        return cls(name, plain(atoms[0][0]), plain(atoms[-1][0]), tuple((plain(x), p) for x, p in atoms))

    @classmethod
    def point(cls, name: str, x: Any) -> "AtomicLaw":
        return cls.of(name, [(x, S.One)])

    def __repr__(self) -> str:
        return f"<law of {self.name}: infinite with probability 1>" if self.low is oo else super().__repr__()

    def pmf(self, x: Any, digits: int | None = None) -> Expr:
        if oo in (x, self.low):
            return calculate(lambda numbers: numbers.number(int(x == self.low)), digits)
        return super().pmf(x, digits)

    def items(self, digits: int | None = None, *, low: Any = None, high: Any = None) -> Iterator[tuple[Any, Expr]]:
        first, last = (self.low, self.high) if low is None and high is None else self._range(low, high)
        return ((x, self.pmf(x, digits)) for x, _ in self.atoms if x in (first, last) or first < x < last)

    def _require_room(self, digits: int | None, low: Any, high: Any) -> None:
        """The atoms are held already."""

    def _pmf(self, numbers: Numbers, x: Any) -> Any:
        return self._where(numbers, lambda value: Eq(value, x))

    def _cdf(self, numbers: Numbers, x: Any) -> Any:
        return self._where(numbers, lambda value: to_sympy(value) <= x)

    def _where(self, numbers: Numbers, holds: Any) -> Any:
        return numbers.total(numbers.number(Piecewise((p, holds(value)), (0, True))) for value, p in self.atoms)

    def _probabilities(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        chances = dict(self.atoms)
        return (numbers.number(chances.get(x, 0)) for x in range(low, high + 1))

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        return numbers.total(numbers.value(_ATOM, {"p": p, "j": value, "r": r}) for value, p in self.atoms)

    def _has_moment(self, r: Any) -> Any:
        return Eq(r, 0) if self.low is oo else S.true

    def _quantiles(self, levels: list[Expr]) -> list[Any]:
        return [self.atoms[place][0] for place in quantiles_of(self._places(), levels)]

    def _highest_density(self, level: Expr) -> Runs:
        runs = highest_density_of(self._places(), level)
        return tuple(joined((x, x) for first, last in runs for x, _ in self.atoms[first : last + 1]))

    def _places(self) -> "AtomicLaw":
        """The law of the value's place among the atoms, which may lie far apart."""
        return AtomicLaw.of(self.name, list(enumerate(p for _, p in self.atoms)))


def require_order(r: Any, law: Law) -> None:
    if not are_whole(r):
        raise GibbsError(f"r = {r} is symbolic, but a factorial moment of {law.name} needs a whole number for it")
