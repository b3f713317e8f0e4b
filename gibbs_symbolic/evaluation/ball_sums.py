"""Enclosures of sums over one stretch: long sums with most of their terms bounded, and infinite tails."""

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
from .polynomials import J, Ratio
from .series import envelope, growth
from .stretches import Stretch
from .sums import LONG, require_nested, require_terms, telescoped
from .tables import cores, entries

# A tail is accurate enough when its error is this many bits above the rounding of the sum.
SLACK_BITS = 24


class Shape(NamedTuple):
    """The term ratio up/down of a stretch with its weight, and the points near which its size may pass 1."""

    up: fmpz_poly
    down: fmpz_poly
    turns: list[int]


def ball_sum(stretch: Stretch) -> arb:
    """The sum over a finite stretch."""
    if stretch.others:
        require_terms(stretch.length)
        require_nested(stretch)
        return sum(progress(entries(stretch), stretch.length, "summing"), arb(0))
    if stretch.core_at(stretch.low).is_zero() or not stretch.weight:
        return arb(0)
    if stretch.length <= LONG:
        return _added(stretch, stretch.low, stretch.high)
    short = telescoped(stretch)
    return short if short is not None else _long_sum(stretch)


def _added(stretch: Stretch, low: int, high: int) -> arb:
    length = high - low + 1
    require_size(length * max(STEP_BITS, ctx.prec // 4), "a sum of {} terms that all count", length)
    terms = cores(stretch, low, high)
    if not stretch.weight.is_one():
        terms = (core * weight for core, weight in zip(terms, polynomial_values(stretch.weight, low), strict=False))
    return sum(progress(terms, length, "summing"), arb(0))


def _term(stretch: Stretch, j: int) -> arb:
    return stretch.core_at(j) * stretch.weight(j)


def _shape(stretch: Stretch) -> Shape:
    up, down = stretch.term_ratio
    turns: set[int] = set()
    for polynomial in (up - down, up + down, stretch.weight):
        if polynomial.degree() > 0:
            with working_precision(polynomial.height_bits() + 64):  # encloses each root to within far less than 1
                for root, _ in polynomial.complex_roots():
                    if root.imag.contains(0):
                        nearest = int(root.real.mid().floor().unique_fmpz())
                        turns.update(range(nearest - 2, nearest + 4))
    return Shape(up, down, sorted(turns))


def _long_sum(stretch: Stretch) -> arb:
    """Cut the range where the size of the terms turns. Of each piece add the large end, and bound the rest."""
    shape = _shape(stretch)
    cuts = [stretch.low, *(j for j in shape.turns if stretch.low < j <= stretch.high), stretch.high + 1]
    pieces = [(low, end - 1) for low, end in pairwise(cuts)]
    sizes = {j: _term(stretch, j).abs_upper() for piece in pieces for j in piece}
    if not all(size.is_finite() for size in sizes.values()):
        return arb.nan()
    negligible = (max(sizes.values()) / stretch.length / arb(2) ** ctx.prec).upper()
    total = arb(0)
    for low, high in pieces:
        large, small = (low, high) if sizes[low] >= sizes[high] else (high, low)
        if sizes[large] <= negligible:
            total += arb(0, negligible * (high - low + 1))
            continue
        last = small if sizes[small] > negligible else _last_that_counts(stretch, large, small, negligible)
        total += arb(0, negligible * abs(small - last)) + _smooth_sum(stretch, shape, *sorted((large, last)))
    return total


def _last_that_counts(stretch: Stretch, large: int, small: int, negligible: arb) -> int:
    while abs(small - large) > 1:
        middle = (large + small) // 2
        large, small = (large, middle) if _term(stretch, middle).abs_upper() <= negligible else (middle, small)
    return large


def _smooth_sum(stretch: Stretch, shape: Shape, low: int, high: int) -> arb:
    """A sum of terms that are monotone in size. Far from the zeros of their ratio, it comes from its two ends."""
    start = max(low, _far(shape))
    if high - start > 50 * LONG:  # below this, adding the terms is as quick
        rest = _from_ends(stretch, shape, start, high)
        if rest is not None and rest.rel_accuracy_bits() > ctx.prec // 2:
            return _added(stretch, low, start - 1) + rest if start > low else rest
    return _added(stretch, low, high)


def _far(shape: Shape) -> int:
    """A positive point well past every zero and pole of the term ratio."""
    roots = [root for p in shape[:2] if p.degree() > 0 for root, _ in p.complex_roots()]
    return 2 * ctx.prec + 4 * max((int(root.abs_upper().ceil().unique_fmpz()) for root in roots), default=0)


def _from_ends(stretch: Stretch, shape: Shape, low: int, high: float) -> arb | None:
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
            return _without_logarithm(stretch, low, high)
        factor = left[difference.degree()] / difference.leading_coefficient()
        left -= factor * difference
        ends = [end + arb(factor) / rising for end, rising in zip(ends, risings, strict=True)]
        risings = [rising * (j + i) for rising, j in zip(risings, points, strict=True)]
        if (i % 8 == 0 or not left) and (error := _left_bound(left, i + 1, low)) < arb(2) ** -ctx.prec:
            break
    else:
        error = _left_bound(left, first + ctx.prec, low)
    terms = [_term(stretch, low)] + [_term(stretch, j - 1) for j in points[1:]]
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


def _without_logarithm(stretch: Stretch, low: int, high: float) -> arb | None:
    """For a rational function, take the multiple of 1/j out of the terms: its sum is a difference of digammas."""
    above, below = stretch.rational
    residue = (above % below)[below.degree() - 1] / below.leading_coefficient() if below.degree() else 0
    if not residue or stretch.step.reduced() != (1, 1):
        return None
    scale = stretch.core_at(low) * (below(low) * above.denom())
    logarithm = scale * residue * (arb(int(high) + 1).digamma() - arb(low).digamma())
    rest = replace(stretch, low=low, high=high, rational=stretch.rational.plus(Ratio(-residue * J**0, J)))
    return logarithm + ball_sum(rest)


def tail_sum(tail: Stretch) -> arb:
    """The sum over an infinite stretch, which must converge."""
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


def _geometric_tail(tail: Stretch, shape: Shape, low: int) -> arb | None:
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
