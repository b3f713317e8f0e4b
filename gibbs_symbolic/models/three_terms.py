"""Running a family's recurrence below f(x-1) + at f(x) + above f(x+1) = 0, in either direction."""

from collections.abc import Iterator
from typing import Any

from .calculation import Numbers
from .formulas.family import ThreeTerms
from .formulas.symbols import Values


def upward(
    rule: ThreeTerms, first: Iterator[Any], low: int, high: int, values: Values, numbers: Numbers
) -> Iterator[Any]:
    """f(low), ..., f(high), from the ``first`` two.

    Balls go by the ratio of neighbours. Two values at a time would widen them by 1 + sqrt(2) at each step.
    """
    yield (before := next(first))
    yield (current := next(first))
    coefficients = _coefficients(rule, low + 1, high - 1, values, numbers)
    if numbers.certified:
        ratio = current / before
        for below, at, above in coefficients:
            ratio = -(below / ratio + at) / above
            yield (current := current * ratio)
    else:
        for below, at, above in coefficients:
            before, current = current, -(below / above * before + at / above * current)
            yield current


def extend_downward(rule: ThreeTerms, f: dict[int, Any], low: int, top: int, values: Values, numbers: Numbers) -> None:
    """Add f(top - 1), ..., f(low) to a table that holds f(top) and f(top + 1)."""
    coefficients = list(_coefficients(rule, low + 1, top, values, numbers))
    for x, (below, at, above) in zip(range(top, low, -1), reversed(coefficients), strict=True):
        f[x - 1] = -(at * f[x] + above * f[x + 1]) / below


def _coefficients(rule: ThreeTerms, low: int, high: int, values: Values, numbers: Numbers) -> Iterator[tuple[Any, ...]]:
    columns = (numbers.table(part, rule.index.name, low, high, values) for part in (rule.below, rule.at, rule.above))
    return zip(*columns, strict=True)
