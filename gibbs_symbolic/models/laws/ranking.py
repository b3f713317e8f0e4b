"""Quantiles and highest-density sets of a law, from its enclosures and, on a tie, its exact values."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from flint import arb, fmpq
from sympy import Expr, oo

from ... import quantiles
from ...arithmetic import progress, to_fmpq, working_precision
from ...errors import GibbsError, TooLarge
from ...quantiles.tabulated import LONGEST_TABLE
from ..calculation import BALLS, RATIONALS, NotRational, Numbers
from ..formulas.sizes import are_whole

if TYPE_CHECKING:
    from .law import Law

Runs = tuple[tuple[Any, Any], ...]

# Each enclosure sets its own precision. This one holds the lock on python-flint's settings for the whole search.
_START_BITS = 64


def quantiles_of(law: "Law", levels: list[Expr]) -> list[Any]:
    """For each level q, the least possible x with cdf(x) >= q."""
    with working_precision(_START_BITS):
        comparer = _comparer(law, _bounds(law))
        return [_end(law, q == 1) if q in (0, 1) else quantiles.quantile(comparer, to_fmpq(q)) for q in levels]


def highest_density_of(law: "Law", level: Expr) -> Runs:
    """The set {x: pmf(x) >= c} with the largest c that holds a level in (0, 1), as runs (first, last)."""
    with working_precision(_START_BITS):
        bounds = _bounds(law)
        comparer = _comparer(law, bounds if bounds.has_slopes() else _table(law))
        return tuple(quantiles.highest_density(comparer, to_fmpq(level)))


def _bounds(law: "Law") -> quantiles.Bounds:
    if not (are_whole(law.low) and (law.high is oo or are_whole(law.high))):
        raise GibbsError(f"quantiles need numbers, but {law.name} lies between {law.low} and {law.high}")
    return law._enclosures() or _table(law)


def _table(law: "Law") -> quantiles.Table:
    low, high = law._range(None, law.low + LONGEST_TABLE)
    return quantiles.Table(low, None if law.high is oo else law.high, lambda: entries(law, low, high))


def entries(law: "Law", low: int, high: int) -> Iterator[arb]:
    return progress(law._probabilities(BALLS, low, high), high - low + 1, "adding up")


def _comparer(law: "Law", bounds: quantiles.Bounds) -> quantiles.Comparer:
    def rational(method: Callable[[Numbers, int], Any]) -> Callable[[int], fmpq | None]:
        def value(x: int) -> fmpq | None:
            try:
                return to_fmpq(method(RATIONALS, x))
            except NotRational:
                return None

        return value

    return quantiles.Comparer(bounds, rational(law._pmf), rational(law._cdf))


def _end(law: "Law", greatest: bool) -> Any:
    """The greatest or the least possible value: ``high`` and ``low`` are only bounds on them."""
    if greatest and law.high is oo:
        return oo
    last = law.low + LONGEST_TABLE if law.high is oo else law.high
    values = range(last, law.low - 1, -1) if greatest else range(law.low, last + 1)
    for x in progress(values[:LONGEST_TABLE], LONGEST_TABLE, "the end of the support"):
        if not law.pmf(x, digits=1).is_zero:
            return x
    raise TooLarge(f"{law.name} has chance 0 at each of the {LONGEST_TABLE:,} values from {values[0]} on")
