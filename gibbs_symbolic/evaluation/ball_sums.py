"""Enclosures of sums over one segment: long sums with most of their terms bounded, and infinite tails."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx, fmpq_poly, fmpz_poly

from ..arithmetic import progress, require_size, to_ball, to_mpq, working_precision
from ..arithmetic.limits import STEP_BITS
from ..arithmetic.splitting import polynomial_values
from ..errors import OutOfScope
from .convergence import envelope, growth
from .exact_sums import LONG, require_nested, require_terms, telescoped
from .ratios import J, Ratio
from .segments import Segment
from .tables import entries, pure_values

# A tail is accurate enough when its error is this many bits above the rounding of the sum.
SLACK_BITS = 24


class Shape(NamedTuple):
    """The term ratio up/down of a segment with its polynomial, and the points near which its size may pass 1."""

    up: fmpz_poly
    down: fmpz_poly
    turns: list[int]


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


def _term(segment: Segment, j: int) -> arb:
    return segment.pure_at(j) * segment.polynomial(j)


def _shape(segment: Segment) -> Shape:
    up, down = segment.term_ratio
    turns: set[int] = set()
    for polynomial in (up - down, up + down, segment.polynomial):
        if polynomial.degree() > 0:
            with working_precision(polynomial.height_bits() + 64):  # encloses each root to within far less than 1
                for root, _ in polynomial.complex_roots():
                    if root.imag.contains(0):
                        nearest = int(root.real.mid().floor().unique_fmpz())
                        turns.update(range(nearest - 2, nearest + 4))
    return Shape(up, down, sorted(turns))


def _long_sum(segment: Segment) -> arb:
    """Cut the range where the size of the terms turns. Of each piece add the large end, and bound the rest."""
    shape = _shape(segment)
    cuts = [segment.low, *(j for j in shape.turns if segment.low < j <= segment.high), segment.high + 1]
    pieces = [(low, end - 1) for low, end in pairwise(cuts)]
    sizes = {j: _term(segment, j).abs_upper() for piece in pieces for j in piece}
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
        total += arb(0, negligible * abs(small - last)) + _smooth_sum(segment, shape, *sorted((large, last)))
    return total


def _last_that_counts(segment: Segment, large: int, small: int, negligible: arb) -> int:
    while abs(small - large) > 1:
        middle = (large + small) // 2
        large, small = (large, middle) if _term(segment, middle).abs_upper() <= negligible else (middle, small)
    return large


def _smooth_sum(segment: Segment, shape: Shape, low: int, high: int) -> arb:
    """A sum of terms that are monotone in size. Far from the zeros of their ratio, it comes from its two ends."""
    start = max(low, _far(shape))
    if high - start > 50 * LONG:  # below this, adding the terms is as quick
        rest = _from_ends(segment, shape, start, high)
        if rest is not None and rest.rel_accuracy_bits() > ctx.prec // 2:
            return _added(segment, low, start - 1) + rest if start > low else rest
    return _added(segment, low, high)


def _far(shape: Shape) -> int:
    """A positive point well past every zero and pole of the term ratio."""
    roots = [root for p in shape[:2] if p.degree() > 0 for root, _ in p.complex_roots()]
    return 2 * ctx.prec + 4 * max((int(root.abs_upper().ceil().unique_fmpz()) for root in roots), default=0)


def _from_ends(segment: Segment, shape: Shape, low: int, high: float) -> arb | None:
    """The sum of monotone terms t from low > 0 to high, by telescoping all but a tiny part of each.

    Each step writes what is left, t(j) left(j)/(j)_i, as a difference of t(j) down(j-1)/(j)_i and a part that is
    smaller by a factor of j. Returns None if a logarithm is in the way.
    """
    up, down = fmpq_poly(shape.up) * J, fmpq_poly(shape.down) * J  # the factor keeps the degree above zero
    down = down(J - 1)
    first = down.degree() - 1 if (up - down).degree() < down.degree() else max(up.degree(), down.degree())
    left = math.prod((J + i for i in range(first)), start=J**0)
    points = [low] if high == math.inf else [low, int(high) + 1]
    ends, error = [arb(0)] * len(points), arb.pos_inf()
    risings = [arb(j).rising(first) for j in points]
    for i in range(first, first + ctx.prec):
        left, difference = left * (J + i), down * (J + i) - up * J
        if left.degree() > difference.degree():
            return _without_logarithm(segment, low, high)
        factor = left[difference.degree()] / difference.leading_coefficient()
        left -= factor * difference
        ends = [end + arb(factor) / rising for end, rising in zip(ends, risings, strict=True)]
        risings = [rising * (j + i) for rising, j in zip(risings, points, strict=True)]
        if (i % 8 == 0 or not left) and (error := _left_bound(left, i + 1, low)) < arb(2) ** -ctx.prec:
            break
    else:
        error = _left_bound(left, first + ctx.prec, low)
    terms = [_term(segment, low)] + [_term(segment, j - 1) for j in points[1:]]
    total = terms[0] * down(low) * ends[0]
    if len(points) == 2:
        total -= terms[1] * up(points[1] - 1) * ends[1]
    return total + arb(0, (max(term.abs_upper() for term in terms) * error).abs_upper())


def _left_bound(left: fmpq_poly, length: int, low: int) -> arb:
    """A bound on the sum of |left(j)|/(j)_length over j >= low."""
    if left.degree() > length - 2:
        return arb.pos_inf()
    return sum(
        (abs(arb(c)) / (length - d - 1) / arb(low + d).rising(length - d - 1) for d, c in enumerate(left.coeffs())),
        arb(0),
    )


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
    shape = _shape(tail)
    size = growth(tail)
    if tail.others and size[:2] >= (0, 1):
        raise OutOfScope("no bound is known for the tail of this slowly converging series")
    total, low = arb(0), tail.low
    for end in _cutoffs(max(tail.low, 1, *shape.turns) + 1):
        total += ball_sum(replace(tail, low=low, high=end - 1))
        low = end
        rest = _geometric_tail(tail, shape, end) if tail.others else _from_ends(tail, shape, end, math.inf)
        if rest is None:
            continue
        scale = abs(total.mid()) + abs(rest.mid())
        if not total.is_finite() or rest.rad() <= total.rad() + scale * arb(2) ** (SLACK_BITS - ctx.prec):
            return total + rest
    raise OutOfScope("no bound was found for the tail of this series")


def _cutoffs(start: int) -> Iterator[int]:
    return (start + ctx.prec * 2**doubling for doubling in range(40))


def _geometric_tail(tail: Segment, shape: Shape, low: int) -> arb | None:
    """A bound on the terms from low on, if they are seen to fall at least geometrically."""
    slow = envelope(tail)
    up, down = (p(fmpz_poly([low, 1])) for p in shape[:2])
    if up.degree() > down.degree() or min(c * down[0] for c in down.coeffs()) <= 0:
        return None
    # For x >= 0, |up(x)/down(x)| is at most the largest quotient of their coefficients.
    largest = max(abs(to_mpq(u) / to_mpq(d)) for u, d in zip(up.coeffs(), down.coeffs(), strict=False))
    creep = (1 + 1 / arb(low - slow.start + 1)) ** to_ball(slow.bound)
    ratio = to_ball(largest) * abs(tail.mode.number(slow.base)) * creep
    if not ratio < 1:
        return None
    return arb(0, (next(entries(replace(tail, low=low, high=low))) / (1 - ratio)).abs_upper())
