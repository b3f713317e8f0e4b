"""The search for a quantile. Guesses only choose what to ask next: the answer rests on certain comparisons."""

from math import isqrt

from flint import arb, ctx, fmpq

from ..errors import TooLarge
from ..numerics.locating import floor
from .comparisons import Comparer, bits_for

# Python prints no integer of over 4,300 digits.
_MOST_DIGITS = 4000
_LARGEST = 10**_MOST_DIGITS
# On a law that is near the normal, the secant ends within this many steps.
_TRUSTED = 8


def quantile(comparer: Comparer, q: fmpq) -> int:
    """The least x with cdf(x) >= q, for 0 < q < 1."""
    low = comparer.bounds.low
    below, above = comparer.bounds.bracket(q)  # cdf(below) < q <= cdf(above)
    tried: list[int] = []
    while above is None or above - below > 1:
        if below >= _LARGEST:
            raise TooLarge(f"the quantile has more than {_MOST_DIGITS:,} digits, which is the limit")
        x = _aim(comparer, q, tried, below, above)
        x = min(max(x, below + 1), _LARGEST if above is None else above - 1)
        below, above = (below, x) if comparer.reaches([(low, x)], q) else (x, above)
        tried.append(x)
    return above


def _aim(comparer: Comparer, q: fmpq, tried: list[int], below: int, above: int | None) -> int:
    """The next value to try: by the secant while its steps shrink (Brent's rule), else by bisection."""
    low = comparer.bounds.low
    if not tried:
        return comparer.bounds.start()
    if len(tried) == 1:
        step = isqrt(tried[0] - low) + 1  # about one standard deviation of a count
        return below + step if tried[0] == below else tried[0] - step
    x = _secant(comparer, q, tried[-2], tried[-1])
    reach = below - low + 2
    longest = abs(tried[-2] - tried[-3]) // 2 if len(tried) >= _TRUSTED else _LARGEST
    if x is not None and below <= x <= (below + reach if above is None else above) and abs(x - tried[-1]) < longest:
        return x
    if above is None:
        return low + comparer.bounds.stride(reach)
    return low + isqrt(reach * (above - low)) if above - low > 4 * reach else (below + above) // 2


def _secant(comparer: Comparer, q: fmpq, x: int, y: int) -> int | None:
    """Where the line through the normal scores of cdf(x) and cdf(y) meets that of q, if it is clear."""
    with ctx.workprec(2 * bits_for(max(x, y), q)):
        at_x, at_y = (_score(comparer.cdf(z, bits_for(z, q))) for z in (x, y))
        slope = (at_y - at_x) / (y - x)
        estimate = y + (_score(arb(q)) - at_y) / slope
        return floor(estimate) + 1 if slope > 0 and estimate.is_finite() else None


def _score(p: arb) -> arb:
    """Polya's approximation to the normal quantile, up to a constant factor."""
    size = (-(4 * p * (1 - p)).log()).nonnegative_part().sqrt()
    return size if 2 * p > 1 else -size
