"""Enclosures of sums over one segment: long sums with most of their terms bounded, and infinite tails."""

import math
from dataclasses import replace
from itertools import pairwise

from flint import arb, ctx

from ..arithmetic import progress, require_size, to_ball
from ..arithmetic.limits import STEP_BITS
from ..arithmetic.splitting import polynomial_values
from ..errors import OutOfScope
from ..numerics.locating import around_roots, first_true, largest_root
from ..numerics.tails import geometric_tail, ratio_bound, sum_from_ends
from .convergence import envelope, growth
from .exact_sums import LONG, require_nested, require_terms, telescoped
from .ratios import J, Ratio
from .segments import Segment
from .tables import entries, pure_values

# A tail is accurate enough when its error is this many bits above the rounding of the sum.
SLACK_BITS = 24


def ball_sum(segment: Segment) -> arb:
    """The sum over a finite segment."""
    if segment.others:
        require_terms(segment.length)
        require_nested(segment)
        return sum(progress(entries(segment), segment.length, "summing"), arb(0))
    if segment.pure_at(segment.low).is_zero() or not segment.polynomial:
        return arb(0)
    if segment.length <= LONG:
        return _added(segment, segment.low, segment.high)
    short = telescoped(segment)
    return short if short is not None else _long_sum(segment)


def _added(segment: Segment, low: int, high: int) -> arb:
    length = high - low + 1
    require_size(length * max(STEP_BITS, ctx.prec // 4), "a sum of {} terms that all count", length)
    terms = pure_values(segment, low, high)
    if not segment.polynomial.is_one():
        terms = (pure * c for pure, c in zip(terms, polynomial_values(segment.polynomial, low), strict=False))
    return sum(progress(terms, length, "summing"), arb(0))


def _turns(segment: Segment) -> list[int]:
    """Points around those at which the size of the terms may turn."""
    up, down = segment.term_ratio
    return sorted({j for p in (up - down, up + down, segment.polynomial) for j in around_roots(p)})


def _long_sum(segment: Segment) -> arb:
    """Cut the range where the size of the terms turns. Of each piece add the large end, and bound the rest."""
    cuts = [segment.low, *(j for j in _turns(segment) if segment.low < j <= segment.high), segment.high + 1]
    pieces = [(low, end - 1) for low, end in pairwise(cuts)]
    sizes = {j: segment.term_at(j).abs_upper() for piece in pieces for j in piece}
    if not all(size.is_finite() for size in sizes.values()):
        return arb.nan()
    negligible = (max(sizes.values()) / segment.length / arb(2) ** ctx.prec).upper()
    total = arb(0)
    for low, high in pieces:
        large, small = (low, high) if sizes[low] >= sizes[high] else (high, low)
        if sizes[large] <= negligible:
            total += arb(0, negligible * (high - low + 1))
            continue
        last = small if sizes[small] > negligible else _last_that_counts(segment, large, small, negligible)
        total += arb(0, negligible * abs(small - last)) + _smooth_sum(segment, *sorted((large, last)))
    return total


def _last_that_counts(segment: Segment, large: int, small: int, negligible: arb) -> int:
    step = 1 if small > large else -1
    count = first_true(lambda i: segment.term_at(large + step * i).abs_upper() <= negligible, abs(small - large))
    return large + step * (count - 1)


def _smooth_sum(segment: Segment, low: int, high: int) -> arb:
    """A sum of terms that are monotone in size. Far from the zeros of their ratio, it comes from its two ends."""
    start = max(low, 2 * ctx.prec + 4 * (largest_root(*segment.term_ratio) + 1))
    if high - start > 50 * LONG:  # below this, adding the terms is as quick
        rest = _from_ends(segment, start, high)
        if rest is not None and rest.rel_accuracy_bits() > ctx.prec // 2:
            return _added(segment, low, start - 1) + rest if start > low else rest
    return _added(segment, low, high)


def _from_ends(segment: Segment, low: int, high: float) -> arb | None:
    """The sum of terms that are monotone in size, if it can be had from the two ends."""
    total = sum_from_ends(segment.term_at, segment.term_ratio, low, high)
    return _without_logarithm(segment, low, high) if total is None else total


def _without_logarithm(segment: Segment, low: int, high: float) -> arb | None:
    """For a rational function, take the multiple of 1/j out of the terms: its sum is a difference of digammas."""
    above, below = segment.rational
    residue = (above % below)[below.degree() - 1] / below.leading_coefficient() if below.degree() else 0
    if not residue or segment.step.reduced() != (1, 1):
        return None
    scale = segment.pure_at(low) * (below(low) * above.denom())
    logarithm = scale * residue * (arb(int(high) + 1).digamma() - arb(low).digamma())
    rest = replace(segment, low=low, high=high, rational=segment.rational.plus(Ratio(-residue * J**0, J)))
    return logarithm + ball_sum(rest)


def tail_sum(tail: Segment) -> arb:
    """The sum over an infinite segment, which must converge."""
    size = growth(tail)
    if tail.others and size[:2] >= (0, 1):
        raise OutOfScope("no bound is known for the tail of this slowly converging series")
    total, low = arb(0), tail.low
    start = max(tail.low, 1, *_turns(tail)) + 1
    for end in (start + ctx.prec * 2**doubling for doubling in range(40)):
        total += ball_sum(replace(tail, low=low, high=end - 1))
        low = end
        rest = _geometric_tail(tail, end) if tail.others else _from_ends(tail, end, math.inf)
        if rest is None:
            continue
        scale = abs(total.mid()) + abs(rest.mid())
        if not total.is_finite() or rest.rad() <= total.rad() + scale * arb(2) ** (SLACK_BITS - ctx.prec):
            return total + rest
    raise OutOfScope("no bound was found for the tail of this series")


def _geometric_tail(tail: Segment, low: int) -> arb | None:
    """A bound on the terms from low on, if they are seen to fall at least geometrically."""
    others = envelope(tail)
    others_ratio = (1 + 1 / arb(low - others.start + 1)) ** to_ball(others.bound)
    ratio = ratio_bound(*tail.term_ratio, low) * abs(tail.mode.number(others.base)) * others_ratio
    return geometric_tail(next(entries(replace(tail, low=low, high=low))), ratio) if ratio < 1 else None
