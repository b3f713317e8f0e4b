"""The searches. Guesses only choose what to ask next: each answer rests on the judge's certain comparisons."""

from collections.abc import Callable, Iterable
from math import isqrt

from flint import arb, ctx, fmpq

from gibbs_symbolic.errors import TooLarge
from gibbs_symbolic.quantiles.bounds import Slope, first_true, floor
from gibbs_symbolic.quantiles.judge import Judge, bits_for

# Python prints no integer of over 4,300 digits.
_MOST_DIGITS = 4000
_LARGEST = 10**_MOST_DIGITS
# On a law that is near the normal, the secant ends within this many steps.
_TRUSTED = 8


def quantile(judge: Judge, q: fmpq) -> int:
    """The least x with cdf(x) >= q, for 0 < q < 1."""
    low = judge.bounds.low
    below, above = low - 1, judge.bounds.high  # cdf(below) < q <= cdf(above)
    tried: list[int] = []
    while above is None or above - below > 1:
        if below >= _LARGEST:
            raise TooLarge(f"the quantile has more than {_MOST_DIGITS:,} digits, which is the limit")
        x = _aim(judge, q, tried, below, above)
        x = min(max(x, below + 1), _LARGEST if above is None else above - 1)
        below, above = (below, x) if judge.reaches([(low, x)], q) else (x, above)
        tried.append(x)
    return above


def _aim(judge: Judge, q: fmpq, tried: list[int], below: int, above: int | None) -> int:
    """The next value to try: by the secant while its steps shrink (Brent's rule), else by bisection."""
    low = judge.bounds.low
    if not tried:
        return judge.bounds.start()
    if len(tried) == 1:
        step = isqrt(tried[0] - low) + 1  # about one standard deviation of a count
        return below + step if tried[0] == below else tried[0] - step
    x = _secant(judge, q, tried[-2], tried[-1])
    reach = below - low + 2
    longest = abs(tried[-2] - tried[-3]) // 2 if len(tried) >= _TRUSTED else _LARGEST
    if x is not None and below <= x <= (below + reach if above is None else above) and abs(x - tried[-1]) < longest:
        return x
    if above is None:
        return low + judge.bounds.stride(reach)
    return low + isqrt(reach * (above - low)) if above - low > 4 * reach else (below + above) // 2


def _secant(judge: Judge, q: fmpq, x: int, y: int) -> int | None:
    """Where the line through the normal scores of cdf(x) and cdf(y) meets that of q, if it is clear."""
    with ctx.workprec(2 * bits_for(max(x, y), q)):
        at_x, at_y = (_score(judge.cdf(z, bits_for(z, q))) for z in (x, y))
        slope = (at_y - at_x) / (y - x)
        estimate = y + (_score(arb(q)) - at_y) / slope
        return floor(estimate) + 1 if slope > 0 and estimate.is_finite() else None


def _score(p: arb) -> arb:
    """Polya's approximation to the normal quantile, up to a constant factor."""
    size = (-(4 * p * (1 - p)).log()).nonnegative_part().sqrt()
    return size if 2 * p > 1 else -size


def highest_density(judge: Judge, level: fmpq) -> list[tuple[int, int]]:
    """The set {x: pmf(x) >= c} with the largest c that holds ``level``, in (0, 1), as runs (first, last).

    A value is in it when the values likelier than it hold less than the level.
    """
    slopes = judge.bounds.slopes(lambda x: judge.likelier(x + 1, x), 1 - level)

    def is_inside(x: int) -> bool:
        return not judge.reaches(_tops(slopes, lambda y: judge.likelier(y, x)), level)

    return _tops(slopes, is_inside)


def _tops(slopes: list[Slope], keep: Callable[[int], bool]) -> list[tuple[int, int]]:
    """The values to keep, in runs, where any value at least as likely as a kept one is kept."""
    return joined(run for slope in slopes if (run := _top(slope, keep)))


def joined(runs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Disjoint runs (first, last) in order, with those that touch made one."""
    found: list[tuple[int, int]] = []
    for first, last in sorted(runs):
        if found and found[-1][1] + 1 == first:
            first = found.pop()[0]
        found.append((first, last))
    return found


def _top(slope: Slope, keep: Callable[[int], bool]) -> tuple[int, int] | None:
    count = first_true(lambda i: not keep(slope.peak + slope.step * i), slope.length)
    end = slope.peak + slope.step * (count - 1)
    return (min(slope.peak, end), max(slope.peak, end)) if count else None
