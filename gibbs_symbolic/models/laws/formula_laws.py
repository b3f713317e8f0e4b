"""The laws whose probabilities have a formula."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any

from sympy import Dummy, Eq, Expr, KroneckerDelta, Piecewise, S, StrictGreaterThan, Sum, Symbol, binomial, oo

from ...arithmetic import to_sympy
from ...errors import Undefined
from ...evaluation.rational_functions import tidied
from ...notation import falling
from ...quantiles import Bounds
from ..calculation import EXPRESSIONS, RATIONALS, Numbers, Recipe, calculate, closed, vanishes_at_zero
from ..formulas import symbols
from ..formulas.derivation import Derivation
from ..formulas.family import Quantity
from ..formulas.sizes import are_whole, plain
from ..state import State
from . import cdf_bounds
from .law import Law
from .ranking import Runs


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
        if numbers.certified and (ball := cdf_bounds.far_pmf(self, x)) is not None:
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
        if numbers.certified and (ball := cdf_bounds.far_cdf(self, x)) is not None:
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
        return cdf_bounds.best(self)


@lru_cache(maxsize=128)
def _partial_sum(term: Expr, index: Symbol) -> Expr:
    return Sum(term, (index, Symbol("low", integer=True), Symbol("x", integer=True)))


@dataclass(frozen=True, repr=False)
class UnseenLaw(FormulaLaw):
    """The number of species not yet seen.

    Its moments are finite at orders below ``tail``. From there on they are infinite, or 0 where the expression
    ``unless`` in k and r is 0, for parameters that may turn out to bound the number of species.
    """

    tail: Any
    unless: Expr | None

    @classmethod
    def of(cls, name: str, state: State, tail: Any = oo, unless: Expr | None = None) -> "UnseenLaw":
        most = state.model.most_species
        high = oo if most is oo else most - state["k"]
        return cls(name, 0, high, state, Derivation.unseen, symbols.j, (Derivation.unseen_moment,), tail, unless)

    def _has_moment(self, r: Any) -> Any:
        if self.tail is oo or r == 0:
            return S.true
        below = to_sympy(r) < self.tail
        if self.unless is None:
            return below
        return below | Eq(EXPRESSIONS.value(self.unless, self.state.at(r=r).values), 0)

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        if self.unless is not None and (to_sympy(r) < self.tail) is S.false:
            return numbers.number(0)
        return super()._moment(numbers, r)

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
        if not are_whole(r):
            i = Dummy("i", integer=True)
            return Sum(binomial(r, i) * falling(self.shift, r - i) * self.base.falling_moment(numbers, i), (i, 0, r))
        factors = accumulate(range(r), lambda factor, i: factor * (self.shift - i) * (r - i) / (i + 1), initial=S.One)
        return numbers.total(
            numbers.number(factor) * self.base.falling_moment(numbers, r - i) for i, factor in enumerate(factors)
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
        value = numbers.number(0) if x == 0 else self.state.at(k=x).value(Derivation.species, numbers)
        return self._from_zero(numbers, value, KroneckerDelta(x, 0))

    def _cdf(self, numbers: Numbers, x: Any) -> Any:
        return self._from_zero(numbers, super()._cdf(numbers, x) if x != 0 else numbers.number(0), 1)

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        return self._from_zero(numbers, super()._moment(numbers, r), KroneckerDelta(r, 0))

    def _variance(self, numbers: Numbers) -> Any:
        return self._from_zero(numbers, super()._variance(numbers), 0)

    def _from_zero(self, numbers: Numbers, value: Any, at_zero: Any) -> Any:
        """A symbolic n may be 0, with no first individual. That is a case apart, unless the formula covers it."""
        n = self.state["n"]
        if are_whole(n) or n.is_positive:
            return value
        n = numbers.number(n)  # Only expressions can hold it.
        if vanishes_at_zero(value - at_zero, n):
            return value
        return Piecewise((at_zero, Eq(n, 0)), (value, True))
