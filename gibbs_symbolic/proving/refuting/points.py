"""Points of a cell, small ones first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, islice
from math import ceil, floor
from random import Random

from flint import fmpq

from ...checker.unknowns import SLACK
from ...terms.cells import Cell, project

Point = dict[int, fmpq]


@dataclass(frozen=True)
class Scatter:
    """A seed that scatters the parameters. Over five seeds in a row, each goes through its whole range."""

    seed: int


Place = str | Fraction | Scatter

# Tidy values first; then ones that no pole with small coefficients can hit.
_PLAIN = [Fraction(1, 2), Fraction(1, 3), Fraction(2, 5), Fraction(3, 7), Fraction(4, 11), Fraction(5, 13)]
_PRIMES = [1009, 1013, 1019, 1021, 1031, 1033, 1039, 1049, 1051, 1061, 1063, 1069, 1087, 1091, 1093, 1097]
# Where a scattered value lies: how far through a bounded range, or how far from the end of an unbounded one.
_SHARES = [Fraction(1, 10), Fraction(1, 4), Fraction(3, 5), Fraction(3, 4), Fraction(9, 10)]
_DISTANCES = [Fraction(1, 10), Fraction(3, 4), Fraction(3, 2), Fraction(7, 2), Fraction(21, 2)]


def bounds(cell: Cell, variable: int) -> tuple[Fraction | None, Fraction | None]:
    rows = project(cell.rows, cell.ring.reals.start, keep=variable) or []
    ends = [(slopes[variable], Fraction(-constant, slopes[variable])) for slopes, constant, _ in rows]
    return max((x for s, x in ends if s > 0), default=None), min((x for s, x in ends if s < 0), default=None)


def _values(cell: Cell, variable: int) -> Iterator[int]:
    """The whole values within the variable's bounds, outward from the one nearest 0."""
    low, high = bounds(cell, variable)
    start = ceil(low) if low is not None and low > 0 else floor(high) if high is not None and high < 0 else 0
    for distance in count():
        inside = [
            x
            for x in {start + distance: 0, start - distance: 0}
            if (low is None or low <= x) and (high is None or x <= high)
        ]
        if not inside:
            return
        yield from inside


def _at_distance(cell: Cell, variables: Sequence[int], distance: int) -> Iterator[Point]:
    if cell.is_empty:
        return
    if not variables:
        yield {}
        return
    first, rest = variables[0], variables[1:]
    for used, value in enumerate(islice(_values(cell, first), distance + 1)):
        if rest or used == distance:
            for point in _at_distance(cell.substitute({first: cell.ring.number(value)}), rest, distance - used):
                yield {first: fmpq(value), **point}


def integer_points(cell: Cell, variables: Sequence[int]) -> Iterator[Point]:
    """Values of some integer variables. It stops after three distances in a row without a point."""
    misses = 0
    for distance in count():
        misses += 1
        for point in _at_distance(cell, variables, distance):
            misses = 0
            yield point
        if misses >= 3 or not variables:
            return


def at(cell: Cell, point: Point) -> Cell:
    return cell.substitute({variable: cell.ring.number(value) for variable, value in point.items()})


def _scattered(low: Fraction | None, high: Fraction | None, random: Random, turn: int, nudge: Fraction) -> Fraction:
    rank, sign = random.sample(range(5), 5)[turn], (-1) ** (turn + random.randrange(2))
    if low is None or high is None or high - low > Fraction(1, 10):  # Rounding takes the slack off the ends.
        low, high = (None if end is None else end.limit_denominator(1000) for end in (low, high))
    if low is not None and high is not None:
        return low + (high - low) * _SHARES[rank] * nudge
    distance = _DISTANCES[rank] * nudge
    return low + distance if low is not None else high - distance if high is not None else sign * distance


def parameter_point(cell: Cell, generic: int, place: Place = "positive") -> Point:
    """Values of the parameters in a cell whose integer variables are fixed: plain ones, or the generic choice 1 or 2.

    Where the cell allows, their `place` is ``positive``, ``negative``, or the closed ``low`` or ``high`` end. Or it
    is one value for them all, or a `Scatter`.
    """
    point = {}
    for i, variable in enumerate(cell.ring.parameters):
        prime = _PRIMES[(i + 7 * (generic == 2)) % len(_PRIMES)]
        share = Fraction(prime * (i % 5 + 2) // 7, prime) if generic or i >= len(_PLAIN) else _PLAIN[i]
        low, high = bounds(cell, variable)
        sign, end = -1 if place == "negative" else 1, {"low": low, "high": high}.get(str(place))
        if isinstance(place, Scatter):
            value = _scattered(
                low, high, Random(place.seed // 5 * 100 + i), place.seed % 5, 1 - Fraction(generic, prime)
            )
        elif isinstance(place, Fraction) and (low is None or low < place) and (high is None or place < high):
            value = place
        elif end is not None and (edge := end + (SLACK if place == "low" else -SLACK)).denominator < end.denominator:
            value = edge
        elif (low is None or low < sign * share) and (high is None or sign * share < high):
            value = sign * share
        elif low is not None and high is not None:
            value = low + (high - low) * share
        else:
            value = floor(low) + 1 + share if low is not None else ceil(high or 0) - 1 - share
        point[variable] = fmpq(value.numerator, value.denominator)
        cell = at(cell, {variable: point[variable]})
    return point
