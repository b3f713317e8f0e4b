"""What every law of a count can do, from its probabilities and its factorial moments."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import mul
from typing import Any

from flint import arb, fmpq
from sympy import Dummy, Expr, Float, Piecewise, S, Sum, Symbol, floor, oo, sign

from ... import display, quantiles
from ...arithmetic import exact, progress, require_size, to_fmpq, to_mpq, whole, working_precision
from ...arithmetic.balls import MAX_DIGITS, checked_digits
from ...errors import GibbsError, TooLarge, Undefined
from ...evaluation import evaluate
from ...notation import falling, rising, stirling2
from ...notation.sums import over_range
from ...quantiles.tabulated import LONGEST_TABLE
from ..calculation import (
    BALLS,
    EXPRESSIONS,
    RATIONALS,
    TERM_BITS,
    NotRational,
    Numbers,
    Recipe,
    calculate,
    calculate_each,
)
from ..formulas import symbols
from ..formulas.enclosed_weight import EnclosedWeight
from ..formulas.sizes import are_whole, exceeds, plain
from .outcomes import Outcome
from .short_forms import shortened

# The memory of the shortest entry of a table, with its key.
ENTRY_BITS = 1000
# A table up to this long fits unless its entries have over half a million bits, so it is not worth estimating.
SHORT_TABLE = 3000
_PARTITIONS = stirling2(symbols.r, symbols.i)
# Each enclosure sets its precision. This one holds the lock on python-flint's settings for the whole search.
_START_BITS = 64
# A function's formula is compared with it on a whole support of under so many values, and else on the first few.
_MOST_CHECKED, _FIRST_CHECKED = 30_000, 200
# The name of the symbol at which that function is called. No user's symbol has it.
_VALUE = "the value"

Runs = tuple[tuple[Any, Any], ...]


@dataclass(frozen=True, repr=False)
class Law:
    """The law of a count that lies between ``low`` and ``high``.

    Results are exact, or floats with ``digits`` certified digits. A result for a symbolic value holds on the support.
    """

    name: str
    low: Any
    high: Any

    def __repr__(self) -> str:
        return f"<law of {self.name}, on {self.low}..{self.high}>"

    def _repr_markdown_(self) -> str:
        return display.law_markdown(self)

    def plot(self, low: Any = None, high: Any = None, *, ax: Any = None, path: display.Place = None) -> Any:
        """Draw the probabilities on matplotlib axes, which are returned, and save them if given a new ``path``."""
        return display.plot_law(self, low, high, ax, path)

    def pmf(self, x: Any, digits: int | None = None) -> Expr:
        """P(X = x)."""
        x = point(x, "x")
        if x is None or self._is_below(x) or exceeds(x, self.high):
            return constant(0, digits)
        return self._past_the_end(x, calculate(lambda numbers: self._pmf(numbers, x), digits), 0)

    def cdf(self, x: Any, digits: int | None = None) -> Expr:
        """P(X <= x)."""
        if _is_infinite(x):
            return constant(int(bool(x > 0)), digits)
        x = exact(x, "x")
        x = int(floor(x)) if x.is_number else x
        if self._is_below(x) or exceeds(x + 1, self.high):
            return constant(0 if self._is_below(x) else 1, digits)
        return self._past_the_end(x, calculate(lambda numbers: self._cdf(numbers, x), digits), 1)

    def items(self, digits: int | None = None, *, low: Any = None, high: Any = None) -> Iterator[tuple[int, Expr]]:
        """The (value, probability) pairs, one at a time, over the support or its part from ``low`` to ``high``."""
        low, high = self._range(low, high)
        return enumerate(self._entries(low, high, digits), low)

    def table(self, digits: int | None = None, *, low: Any = None, high: Any = None) -> dict[int, Expr]:
        """The pairs of `items`, as a mapping from value to probability."""
        pairs = self.items(digits, low=low, high=high)
        self._require_room(digits, low, high)
        return dict(pairs)

    def factorial_moment(self, r: Any, digits: int | None = None) -> Expr:
        """E[X (X-1) ... (X-r+1)], which may be ``oo``."""
        r = whole(r, "r")
        return self._short(self._if_finite(r, lambda numbers: self.falling_moment(numbers, r), digits))

    def moment(self, r: Any, digits: int | None = None) -> Expr:
        """E[X^r], which may be ``oo``."""
        r = whole(r, "r")
        return self._short(self._if_finite(r, lambda numbers: self._power_moment(numbers, r), digits))

    def mean(self, digits: int | None = None) -> Expr:
        return self.factorial_moment(1, digits)

    def variance(self, digits: int | None = None) -> Expr:
        if self.low == self.high != oo:
            return constant(0, digits)
        return self._short(self._if_finite(2, self._variance, digits))

    def _short(self, moment: Expr, least_times: int = 0) -> Expr:
        return moment if moment.is_Number else shortened(moment, getattr(self, "state", None), least_times)

    def std(self, digits: int | None = None) -> Expr:
        """The standard deviation."""
        if digits is None:
            return self.variance() ** S.Half
        # Two more digits of the variance leave room for the rounding of its root.
        variance = self.variance(min(checked_digits(digits) + 2, MAX_DIGITS))
        return Float(variance**S.Half, digits) if variance.is_Float else variance

    def expect(self, f: Callable[[Any], Any], digits: int | None = None) -> Expr:
        """E[f(X)]. A polynomial is taken from the factorial moments, and any other f is added up over the support."""
        listed = are_whole(self.low, self.high) and self.high - self.low < _MOST_CHECKED
        first = self.low if are_whole(self.low) else 0
        x = Symbol(_VALUE, integer=True, nonnegative=True)
        outcome = Outcome(f, x, range(first, self.high + 1 if listed else first + _FIRST_CHECKED))
        # A constant may come from a test such as x == 5000, which only the whole list of values shows.
        if (coefficients := outcome.falling_coefficients()) and (len(coefficients) > 1 or not are_whole(self.high)):
            return self._expect_polynomial(coefficients, digits)
        if are_whole(self.low, self.high):
            self._require_room(digits, None, None)
            values = [outcome.at(y) for y in range(self.low, self.high + 1)]
            return calculate(lambda numbers: self._expect_values(numbers, values), digits)
        if outcome.formula is None or self.low is oo:
            raise GibbsError(
                f"the values of {self.name} cannot be listed, so f must give a formula at a SymPy symbol, "
                "and the values must be finite"
            )
        index = Dummy("x", integer=True, nonnegative=True)
        term = outcome.formula.xreplace({x: index}) * self._pmf(EXPRESSIONS, index)
        return evaluate(over_range(Sum, term, (index, self.low, self.high)), digits)

    def _expect_polynomial(self, coefficients: list[Expr], digits: int | None) -> Expr:
        def mean(numbers: Numbers) -> Any:
            terms = ((r, numbers.number(c)) for r, c in enumerate(coefficients) if c != 0)
            return numbers.total(c * self.falling_moment(numbers, r) for r, c in terms)

        value, infinite = self._if_finite(len(coefficients) - 1, mean, digits), sign(coefficients[-1]) * oo
        return infinite if value is oo else value.xreplace({oo: infinite}) if isinstance(value, Piecewise) else value

    def _expect_values(self, numbers: Numbers, values: list[Expr]) -> Any:
        factors = [numbers.number(value) for value in values]
        return numbers.total(map(mul, factors, self._probabilities(numbers, self.low, self.high)))

    def quantile(self, q: Any, digits: int | None = None) -> Any:
        """The least possible x with cdf(x) >= q, decided rigorously. It is exact with or without ``digits``."""
        return self._quantiles([_level(q, "q", digits)])[0]

    def interval(self, level: Any = "0.95", digits: int | None = None) -> tuple[Any, Any]:
        """The equal-tailed pair of quantiles."""
        tail = (1 - _level(level, "level", digits)) / 2
        lower, upper = self._quantiles([tail, 1 - tail])
        return lower, upper

    def highest_density(self, level: Any = "0.95", digits: int | None = None) -> Runs:
        """The set {x: pmf(x) >= c} with the largest c that holds the level, as runs (first, last) of values."""
        level = _level(level, "level", digits)
        if level in (0, 1):
            raise GibbsError(f"level must lie strictly between 0 and 1 for a highest-density set, not {level}")
        return self._highest_density(level)

    def falling_moment(self, numbers: Numbers, r: Any) -> Any:
        """The factorial moment of order r, in this kind of number."""
        if r == 0 or exceeds(r, self.high):
            return numbers.number(int(r == 0))
        return self._moment(numbers, r)

    def _power_moment(self, numbers: Numbers, r: Any) -> Any:
        """E[X^r], as the sum of the factorial moments, each times a Stirling number of the second kind."""
        if not are_whole(r):
            i = Dummy("i", integer=True)
            return Sum(numbers.value(_PARTITIONS, {"r": r, "i": i}) * self.falling_moment(numbers, i), (i, 0, r))
        orders = range(1, min(r, self.high) + 1 if are_whole(self.high) else r + 1)
        if not orders:
            return numbers.number(int(r == 0))
        require_size(len(orders) ** 2 * TERM_BITS, "a moment from {} factorial moments", len(orders), growth=2)
        counts = numbers.table(_PARTITIONS, "i", 1, orders[-1], {"r": r})
        return numbers.total(map(mul, counts, self._moments(numbers, orders)))

    def _pmf(self, numbers: Numbers, x: Any) -> Any:
        raise NotImplementedError

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        raise NotImplementedError

    def _probabilities(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        return (self._pmf(numbers, x) for x in range(low, high + 1))

    def _entries(self, low: int, high: int, digits: int | None) -> Iterator[Expr]:
        return calculate_each(
            lambda numbers, place: self._probabilities(numbers, low + place, high), high - low + 1, digits
        )

    def _cdf(self, numbers: Numbers, x: Any) -> Any:
        return numbers.total(self._probabilities(numbers, *self._range(None, x)))

    def _variance(self, numbers: Numbers) -> Any:
        mean, second = self._moments(numbers, range(1, 3))
        return second + mean - mean * mean

    def _moments(self, numbers: Numbers, orders: range) -> list[Any]:
        """Several factorial moments, for the laws that can share work between them."""
        return [self.falling_moment(numbers, r) for r in progress(orders, len(orders), "moments")]

    def _has_moment(self, r: Any) -> Any:
        """Whether the moment of order r is finite: true, false, or a condition on symbols."""
        return S.true

    def _quantiles(self, levels: list[Expr]) -> list[Any]:
        """The quantiles at rising rational levels in [0, 1]."""
        with working_precision(_START_BITS):
            comparer = self._comparer(self._bounds())
            return [self._end(q == 1) if q in (0, 1) else quantiles.quantile(comparer, to_fmpq(q)) for q in levels]

    def _highest_density(self, level: Expr) -> Runs:
        with working_precision(_START_BITS):
            return tuple(quantiles.highest_density(self._comparer(self._ranking_bounds()), to_fmpq(level)))

    def _ranking_bounds(self) -> quantiles.Bounds:
        bounds = self._bounds()
        return bounds if bounds.has_slopes() else self._table_bounds()

    def _bounds(self) -> quantiles.Bounds:
        if not self._has_known_ends():
            raise GibbsError(f"quantiles need numbers, but {self.name} lies between {self.low} and {self.high}")
        return self._enclosures() or self._table_bounds()

    def _has_known_ends(self) -> bool:
        return are_whole(self.low) and (self.high is oo or are_whole(self.high))

    def _enclosures(self) -> quantiles.Bounds | None:
        """A way to enclose the distribution function that is quicker than adding up the probabilities."""
        return None

    def _table_bounds(self) -> quantiles.Table:
        low, high = self._range(None, self.low + LONGEST_TABLE)
        return quantiles.Table(low, None if self.high is oo else self.high, lambda: self._balls(low, high))

    def _balls(self, low: int, high: int) -> Iterator[arb]:
        return progress(self._probabilities(BALLS, low, high), high - low + 1, "adding up")

    def _comparer(self, bounds: quantiles.Bounds) -> quantiles.Comparer:
        return quantiles.Comparer(bounds, partial(_rational, self._pmf), partial(_rational, self._cdf))

    def _end(self, greatest: bool) -> Any:
        """The greatest or the least possible value: ``high`` and ``low`` are only bounds on them."""
        if greatest and self.high is oo:
            return oo
        last = self.low + LONGEST_TABLE if self.high is oo else self.high
        values = range(last, self.low - 1, -1) if greatest else range(self.low, last + 1)
        for x in progress(values[:LONGEST_TABLE], LONGEST_TABLE, "the end of the support"):
            if not self.pmf(x, digits=1).is_zero:
                return x
        raise TooLarge(f"{self.name} has chance 0 at each of the {LONGEST_TABLE:,} values from {values[0]} on")

    def _if_finite(self, r: Any, recipe: Recipe, digits: int | None) -> Expr:
        finite = self._has_moment(r)
        if finite is S.false:
            return oo
        value = calculate(recipe, digits)
        return value if finite is S.true else Piecewise((value, finite), (oo, True))

    def _past_the_end(self, x: Any, value: Expr, beyond: int) -> Expr:
        """The value, with a case apart for a symbolic size below x if the formula is undefined there."""
        if are_whole(x) and isinstance(self.high, Symbol):
            sizes = range(min(x, 2))  # The further below x, the more negative the formula's lengths are.
            if not all(_is_defined(value, self.high, size) for size in sizes):
                return Piecewise((value, self.high >= x), (beyond, True))
        return value

    def _require_room(self, digits: int | None, low: Any, high: Any) -> None:
        """Refuse a table that is too large to hold, going by its middle entry."""
        low, high = self._range(low, high)
        count, what = high - low + 1, "a table of {} entries (items() gives them one at a time)"
        require_size(count * (ENTRY_BITS + 4 * whole(digits or 0, "digits")), what, count)
        if digits is None and count > SHORT_TABLE and (middle := self.pmf((low + high) // 2)).is_Rational:
            require_size(count * 2 * to_mpq(middle).denominator.bit_length(), what, count, growth=2)

    def _is_below(self, x: Any) -> bool:
        return exceeds(self.low, x) or (type(x) is int and x < 0)

    def _range(self, low: Any, high: Any) -> tuple[int, int]:
        """The part of the support between these ends, where None is no end."""
        low, high = whole(0 if low is None else low, "low"), oo if high is None else whole(high, "high")
        if high is oo and self.high is oo:
            raise GibbsError(f"{self.name} has no greatest value: say where to stop, with high=")
        ends = [end for end in (high, self.high) if are_whole(end)]
        if not (ends and are_whole(low, self.low) and (high is oo or are_whole(high))):
            raise GibbsError(f"the values of {self.name} cannot be listed between symbolic ends: use pmf(x)")
        return max(low, self.low), min(ends)


def constant(value: Any, digits: int | None) -> Expr:
    return calculate(lambda numbers: numbers.number(value), digits)


def point(x: Any, name: str) -> Any:
    """A value at which to take a probability: an ``int``, a symbolic expression, or None for any other number."""
    if type(x) is int:
        return x
    if _is_infinite(x):
        return None
    x = exact(x, name)
    return None if x.is_number and not x.is_Integer else plain(x)


def _is_defined(value: Expr, size: Symbol, at: int) -> bool:
    """Whether a formula has a value at this size, whatever its other symbols are.

    A factorial of negative length has poles, and a weight V(n, k) that is an integral has no value for k > n.
    """
    for start, length, _ in (each.args for each in value.atoms(rising, falling)):
        if start.free_symbols - {size} and length.subs(size, at).is_negative:
            return False
    try:
        EXPRESSIONS.value(value, {size.name: at})
    except Undefined:
        return False
    return all((each.args[0] - each.args[1]).subs(size, at).is_nonnegative for each in value.atoms(EnclosedWeight))


def _rational(probability: Callable[[Numbers, int], Any], x: int) -> fmpq | None:
    try:
        return to_fmpq(probability(RATIONALS, x))
    except NotRational:
        return None


def _is_infinite(x: Any) -> bool:
    return isinstance(x, float | Expr) and x in (oo, -oo)


def _level(value: Any, name: str, digits: int | None) -> Expr:
    if digits is not None:
        checked_digits(digits)
    level = exact(value, name)
    if not (level.is_Rational and 0 <= level <= 1):
        raise GibbsError(f"{name} must be a rational number from 0 to 1, not {level}")
    return level
