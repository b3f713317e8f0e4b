"""Highest-density sets, for a law whose support is cut into slopes."""

from collections.abc import Callable, Iterable

from flint import fmpq

from ..numerics.locating import first_true
from .bounds import Slope
from .comparisons import Comparer


def highest_density(comparer: Comparer, level: fmpq) -> list[tuple[int, int]]:
    """The set {x: pmf(x) >= c} with the largest c that holds ``level``, in (0, 1), as runs (first, last).

    A value is in it when the values likelier than it hold less than the level. The set takes the top of each
    slope: at least ``least`` values of it and at most ``most``. Each value that is tested narrows all of those.
    """
    slopes = comparer.bounds.slopes(lambda x: comparer.likelier(x + 1, x), 1 - level)
    least, most = [0] * len(slopes), [slope.length for slope in slopes]

    def counts(x: int, known: list[int], with_ties: bool) -> list[int]:
        def keep(y: int) -> bool:
            return not comparer.likelier(x, y) if with_ties else comparer.likelier(y, x)

        return [_count(slope, keep, low, high) for slope, low, high in zip(slopes, known, most, strict=True)]

    for place, slope in enumerate(slopes):
        while (low := least[place]) != (high := most[place]):
            x = slope.at(2 * low if high is None else (low + high) // 2)
            likelier = counts(x, least, with_ties=False)
            if comparer.reaches(_runs(slopes, likelier), level):
                most = [*likelier]
            else:
                least = counts(x, likelier, with_ties=True)
    return _runs(slopes, least)


def _count(slope: Slope, keep: Callable[[int], bool], least: int, most: int | None) -> int:
    return least + first_true(lambda i: not keep(slope.at(least + i)), None if most is None else most - least)


def _runs(slopes: list[Slope], counts: list[int]) -> list[tuple[int, int]]:
    ends = ((slope.peak, slope.at(count - 1)) for slope, count in zip(slopes, counts, strict=True) if count)
    return joined((min(pair), max(pair)) for pair in ends)


def joined(runs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Disjoint runs (first, last) in order, with those that touch made one."""
    found: list[tuple[int, int]] = []
    for first, last in sorted(runs):
        if found and found[-1][1] + 1 == first:
            first = found.pop()[0]
        found.append((first, last))
    return found
