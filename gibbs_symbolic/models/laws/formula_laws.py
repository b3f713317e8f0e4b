"""The laws whose probabilities have a formula."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any

from flint import ctx
from sympy import Dummy, Eq, Expr, KroneckerDelta, Piecewise, S, StrictGreaterThan, Sum, Symbol, binomial, oo

from ...arithmetic import to_fmpq, to_sympy
from ...errors import TooLarge, Undefined
from ...evaluation.formula import compiled_formula
from ...evaluation.rational_functions import tidied
from ...notation import falling
from ...quantiles import Bounds, Chain, Listed, Series, Window
from ...quantiles.tabulated import LONGEST_TABLE
from ..calculation import BALLS, EXPRESSIONS, RATIONALS, Numbers, Recipe, calculate, closed, vanishes_at_zero
from ..formulas import symbols
from ..formulas.derivation import Derivation
from ..formulas.family import Quantity
from ..formulas.sizes import are_whole, plain
from ..state import State
from .individuals import IndividualsTally, first_individuals
from .law import Law, Runs
from .likely_species import is_long_sum, is_numeric, is_slow, likely_species, new_species_moment

# A table of this many entries is as quick as the few contour integrals or roots that a quantile takes.
_SHORT_TABLE = 100
# From here on, one contour integral of some milliseconds is quicker than a Stirling number.
_LONG_CHAIN = 500
# Up to so many steps, and from this mass of new species on, the likely terms take some hundredths of a second.
_LISTED_CHAIN, _SHARP_PEAK = 200_000, 20
# From here on, blocks of a series are quicker than its terms.
_LONG_SERIES = 10**5
# From here on, finding the peak costs less than the entries before it.
_LONG_TABLE = 3000
# Where a recurrence gives the entries, the sums that find the peak cost as much as this many of them.
_LONG_RECURRENCE = 10**5
# From this precision on, a contour integral takes over a tenth of a second.
_MANY_BITS = 400
# Up to this many chances of the new individuals, one composition of series is as quick as the contour integrals.
_LONGEST_COMPOSITION = 3000
# An entry with a sum takes milliseconds, so this many take a minute or two.
_MOST_SLOW_ENTRIES = 20_000


@dataclass(frozen=True, repr=False)
class FormulaLaw(Law):
    """A law whose probabilities are a quantity of the derivation, as a function of the symbol ``index``.

    ``moments`` holds the quantities for the first few factorial moments, and last the one for any order r.
    """

    state: State
    quantity: Quantity
    index: Symbol
    moments: tuple[Quantity, ...]

    def _pmf(self, numbers: Numbers, x: Any) -> Any:
        if numbers.certified and are_whole(x) and not _is_short_sum(x):
            with suppress(TooLarge):
                if chain := self._chain(_LONG_CHAIN):
                    return chain.pmf(x, ctx.prec)
        return self.state.at(**{self.index.name: x}).value(self.quantity, numbers)

    def _probabilities(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        return self.state.table(self.quantity, self.index.name, low, high, numbers)

    def _entries(self, low: int, high: int, digits: int | None) -> Iterator[Expr]:
        """The table's entries. Exact ones from one formula skip `calculate`, which would nearly double the time."""
        if digits is None and not self.state.recurrence(self.quantity, RATIONALS):
            return self._probabilities(EXPRESSIONS, low, high)
        return super()._entries(low, high, digits)

    def _cdf(self, numbers: Numbers, x: Any) -> Any:
        if numbers.certified and are_whole(x) and self._has_known_ends():
            with suppress(TooLarge):
                if not _is_short_sum(x) and (chain := self._chain(_LONG_CHAIN)):
                    return chain.cdf(x, ctx.prec)
                # The error of a series is absolute, so it is of no use far out in the lower tail.
                if x - self.low >= _LONG_SERIES and (series := self._series()) and (p := series.cdf(x, ctx.prec)) > 0:
                    return p
        if are_whole(x, self.low) and self.state.recurrence(self.quantity, numbers):
            return super()._cdf(numbers, x)
        partial_sum = _partial_sum(self.state.route(self.quantity, numbers), self.index)
        return numbers.value(partial_sum, self.state.at(low=self.low, x=x).values)

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        quantity = self.moments[r - 1 if are_whole(r) and r < len(self.moments) else -1]
        if self.quantity is Derivation.new_species and are_whole(r) and is_long_sum(self.state, quantity, numbers):
            return new_species_moment(self.state, r)
        return self.state.at(r=r).value(quantity, numbers)

    def _variance(self, numbers: Numbers) -> Any:
        variance = Derivation.new_species_variance
        if self.quantity is Derivation.new_species and self.state.has_shortcut(variance, numbers):
            return self.state.value(variance, numbers)
        return super()._variance(numbers)

    def _enclosures(self) -> Bounds | None:
        if (chain := self._chain(_SHORT_TABLE)) is not None:
            return chain
        if self.quantity is Derivation.new_species and self._is_slow():
            return Listed(self.low, self.high, partial(likely_species, self.state))
        if self.high is not oo and self.high - self.low < _SHORT_TABLE:
            return None
        return self._series() or self._window()

    def _ranking_bounds(self) -> Bounds:
        """A highest-density set takes hundreds of contour integrals, so a short chain with one sharp peak is listed."""
        chain = self._chain(_SHORT_TABLE)
        if chain and chain.steps <= _LISTED_CHAIN and chain.first >= _SHARP_PEAK:
            return Listed(self.low, self.high, partial(likely_species, self.state))
        return super()._ranking_bounds()

    def _is_slow(self) -> bool:
        return is_slow(self.state.route(self.quantity, BALLS)) and is_numeric(self.state)

    def _chain(self, fewest_steps: int) -> Chain | None:
        state, parts = self.state, self.state.family.chain
        if not (parts and self.quantity is Derivation.new_species):
            return None
        if not are_whole(state["n"], state["k"], state["m"]) or state["m"] < fewest_steps:
            return None
        start, step, total = (EXPRESSIONS.value(part, state.values) for part in parts)
        if start == 0 or not all(x.is_Rational for x in (start, step, total)):
            return None
        return Chain(to_fmpq(start), to_fmpq(step), to_fmpq(total), state["m"])

    def _series(self) -> Series | None:
        formula, high = compiled_formula(self.state.route(self.quantity, BALLS)), None if self.high is oo else self.high
        ratio = formula.ratio(self.index.name, self.low, high, self.state.values)
        return ratio and Series(self.low, high, partial(self._pmf, BALLS, self.low), *ratio)

    def _window(self) -> Window | None:
        if self.high is oo or self.high - self.low < _LONG_TABLE:
            return None
        formula, longest = self.state.route(self.quantity, BALLS), LONGEST_TABLE
        if not self.state.recurrence(self.quantity, BALLS):
            longest = _MOST_SLOW_ENTRIES if formula.has(Sum) else longest
        elif self.high < _LONG_RECURRENCE:
            return None
        elif (deviation := int(self.variance(digits=3) ** 0.5)) > LONGEST_TABLE // 2:
            raise TooLarge(
                f"this law must be added up entry by entry; its standard deviation is about {deviation:,}, "
                f"and the limit is {LONGEST_TABLE:,} entries"
            )
        return Window(self.low, self.high, partial(self._pmf, BALLS), self._balls, longest)


def _is_short_sum(x: int) -> bool:
    """Whether the first x Stirling numbers are quicker than a contour integral, whose points grow with the digits."""
    return ctx.prec > _MANY_BITS and x < ctx.prec


@lru_cache(maxsize=128)
def _partial_sum(term: Expr, index: Symbol) -> Expr:
    return Sum(term, (index, Symbol("low", integer=True), Symbol("x", integer=True)))


@dataclass(frozen=True, repr=False)
class IndividualsLaw(FormulaLaw):
    """The number S of individuals of new species. With no shortcut each chance is a sum, so they are found together."""

    def _probabilities(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        if not (self._has_sums(numbers) and (high - low) ** 2 > high):
            return super()._probabilities(numbers, low, high)
        if high <= _LONGEST_COMPOSITION:
            return iter(first_individuals(self.state, high)[low:])
        try:
            return iter(list(self._tally().chances(range(low, high + 1))))
        except TooLarge:
            return iter(first_individuals(self.state, high)[low:])

    def _tally(self) -> IndividualsTally:
        return IndividualsTally.of(self.state.at(l=0), None)

    def _cdf(self, numbers: Numbers, x: Any) -> Any:
        if not (are_whole(x) and self._has_sums(numbers)):
            return super()._cdf(numbers, x)
        with suppress(TooLarge):
            if (p := self._tally().cdf(x, ctx.prec)).rel_accuracy_bits() > ctx.prec // 2:
                return p
        return numbers.total(first_individuals(self.state, x))

    def _enclosures(self) -> Bounds | None:
        if not self._has_sums(BALLS):
            return super()._enclosures()
        return Listed(self.low, self.high, self._tally().bulk)

    def _has_sums(self, numbers: Numbers) -> bool:
        state = self.state
        is_general = not (state.has_shortcut(self.quantity, numbers) or state.family.recurrence(self.quantity))
        return numbers.certified and is_general and is_numeric(state)


@dataclass(frozen=True, repr=False)
class UnseenLaw(FormulaLaw):
    """The number of species not yet seen.

    Its moments are finite at orders below ``tail``. From there on they are infinite, or 0 where the expression
    ``unless`` in k and r is 0, for parameters that may turn out to bound the number of species.
    """

    tail: Any
    unless: Expr | None

    @classmethod
    def of(cls, name: str, state: State, most: Any = oo, tail: Any = oo, unless: Expr | None = None) -> "UnseenLaw":
        """The law in a population of at ``most`` so many species."""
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
        """A moment or ``oo``. Under a user's prior it is a series of positive terms, which may close or diverge."""
        if self.state.has_shortcut(Derivation.unseen_moment, EXPRESSIONS):
            return super()._if_finite(r, recipe, digits)
        try:
            value = calculate(recipe, digits)
        except Undefined:
            return oo
        if not (are_whole(self.state["n"], self.state["k"], r) and self.state.alpha.is_number):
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
        """The factorial moment, by the binomial theorem (19) for falling factorials."""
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
        """The value, with a case apart for a symbolic n = 0 (no first individual) unless the formula covers it."""
        n = self.state["n"]
        if are_whole(n) or n.is_positive:
            return value
        n = numbers.number(n)  # Only expressions can hold it.
        if vanishes_at_zero(value - at_zero, n):
            return value
        return Piecewise((at_zero, Eq(n, 0)), (value, True))
