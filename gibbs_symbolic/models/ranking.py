"""Quantiles and highest-density sets of a law: the choice of its enclosures, and the ends that need none."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from flint import arb, ctx, fmpq
from sympy import Expr, Sum, oo

from gibbs_symbolic import quantiles
from gibbs_symbolic.arithmetic import progress, to_fmpq, working_precision
from gibbs_symbolic.errors import GibbsError, TooLarge
from gibbs_symbolic.models.calculation import BALLS, RATIONALS, NotRational, Numbers
from gibbs_symbolic.models.enclosed import EnclosedWeight
from gibbs_symbolic.models.symbols import are_whole
from gibbs_symbolic.notation import stirling
from gibbs_symbolic.quantiles.table import LONGEST_TABLE

if TYPE_CHECKING:
    from gibbs_symbolic.models.law import Law

Runs = tuple[tuple[Any, Any], ...]

# A table of this many entries is as quick as the few contour integrals that a quantile takes.
_SHORT_TABLE = 100
# From here on, a contour integral of some milliseconds is quicker than a Stirling number.
_LONG_CHAIN = 500
# From here on, blocks of a series are quicker than its terms.
_LONG_SERIES = 10**5
# From here on, finding the peak costs less than the entries before it.
_LONG_TABLE = 3000
# An entry with a sum, an integral or a Stirling number takes milliseconds, so this many take a minute or two.
_MOST_DEAR_ENTRIES = 20_000
# Each enclosure sets its own precision. This one holds the lock on python-flint's settings for the whole search.
_START_BITS = 64


def quantiles_of(law: "Law", levels: list[Expr]) -> list[Any]:
    """For each level q, the least x with cdf(x) >= q."""
    with working_precision(_START_BITS):
        judge = _judge(law, _bounds(law))
        return [law.low if q == 0 else _top(law) if q == 1 else quantiles.quantile(judge, to_fmpq(q)) for q in levels]


def highest_density_of(law: "Law", level: Expr) -> Runs:
    """The set {x: pmf(x) >= c} with the largest c that holds a level in (0, 1), as runs (first, last)."""
    with working_precision(_START_BITS):
        bounds = _bounds(law)
        judge = _judge(law, bounds if bounds.has_slopes() else _table(law))
        return tuple(quantiles.highest_density(judge, to_fmpq(level)))


def far_pmf(chain: quantiles.Chain | None, x: Any) -> arb | None:
    """A probability of a long chain at the working precision, or None where its Stirling number is the better way."""
    with suppress(TooLarge):
        if chain and chain.steps >= _LONG_CHAIN and are_whole(x):
            return chain.pmf(x, ctx.prec)
    return None


def far_cdf(law: "Law", x: Any) -> arb | None:
    """P(X <= x) at the working precision, or None where the sum of the probabilities is the better way."""
    if not (are_whole(x, law.low) and (law.high is oo or (are_whole(law.high) and law.high >= _LONG_CHAIN))):
        return None
    with suppress(TooLarge):
        bounds = law._enclosures()
        if isinstance(bounds, quantiles.Chain):
            return bounds.cdf(x, ctx.prec)
        if (
            isinstance(bounds, quantiles.Series)
            and x - law.low >= _LONG_SERIES
            and (ball := bounds.cdf(x, ctx.prec)) > 0
        ):
            return ball  # Its error is absolute, so it is of no use far out in the lower tail.
    return None


def _bounds(law: "Law") -> quantiles.Bounds:
    if not (are_whole(law.low) and (law.high is oo or are_whole(law.high))):
        raise GibbsError(f"quantiles need numbers, but {law.name} lies between {law.low} and {law.high}")
    is_short = law.high is not oo and law.high - law.low < _SHORT_TABLE
    return (None if is_short else law._enclosures()) or _table(law)


def _table(law: "Law") -> quantiles.Table:
    low, high = law._range(None, law.low + LONGEST_TABLE)

    return quantiles.Table(low, None if law.high is oo else law.high, lambda: _entries(law, low, high))


def window(law: "Law", formula: Expr) -> quantiles.Window | None:
    """The entries near the peak of a law with this formula, if it is too long to add up from its start."""
    if law.high is oo or law.high - law.low < _LONG_TABLE:
        return None
    longest = _MOST_DEAR_ENTRIES if formula.has(Sum, stirling, EnclosedWeight) else LONGEST_TABLE
    return quantiles.Window(law.low, law.high, partial(law._pmf, BALLS), partial(_entries, law), longest)


def _entries(law: "Law", low: int, high: int) -> Iterator[arb]:
    return progress(law._probabilities(BALLS, low, high), high - low + 1, "adding up")


def _judge(law: "Law", bounds: quantiles.Bounds) -> quantiles.Judge:
    def rational(method: Callable[[Numbers, int], Any]) -> Callable[[int], fmpq | None]:
        def value(x: int) -> fmpq | None:
            try:
                return to_fmpq(method(RATIONALS, x))
            except NotRational:
                return None

        return value

    return quantiles.Judge(bounds, rational(law._pmf), rational(law._cdf))


def _top(law: "Law") -> Any:
    """The greatest possible value: ``high`` is only a bound on it."""
    if law.high is oo:
        return oo
    return next(x for x in range(law.high, law.low - 1, -1) if law.pmf(x, digits=1) != 0)
