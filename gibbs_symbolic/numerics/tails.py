"""Enclosures of the tail of a series whose terms t have a rational ratio, t(j + 1)/t(j) = up(j)/down(j)."""

import math
from collections.abc import Callable

from flint import arb, ctx, fmpq, fmpq_poly, fmpz_poly

J = fmpq_poly([0, 1])


def ratio_bound(up: fmpz_poly, down: fmpz_poly, low: int) -> arb:
    """A bound on |up(j)/down(j)| for j >= low: the largest quotient of their coefficients in j - low, or infinity."""
    above, below = (polynomial(fmpz_poly([low, 1])).coeffs() for polynomial in (up, down))
    if len(above) > len(below) or min(c * below[0] for c in below) <= 0:
        return arb.pos_inf()
    return arb(max(abs(fmpq(a, b)) for a, b in zip(above, below, strict=False)))


def geometric_tail(first: arb, ratio: arb) -> arb:
    """The sum of terms from ``first`` on, each at most ``ratio`` < 1 times the size of the one before."""
    return arb(0, (first / (1 - ratio)).abs_upper())


def sum_from_ends(term: Callable[[int], arb], ratio: tuple[fmpz_poly, fmpz_poly], low: int, high: float) -> arb | None:
    """The sum of terms that are monotone in size, from low > 0 to high, which is infinite for a power-law tail.

    It telescopes all but a tiny part of each term, and is accurate far past the roots of the ratio. Each step writes
    what is left, t(j) left(j)/(j)_i, as a difference of t(j) down(j-1)/(j)_i and a part that is smaller by a factor
    of j. Returns None if a logarithm is in the way.
    """
    up, down = (fmpq_poly(p) * J for p in ratio)  # the factor keeps the degree above zero
    down = down(J - 1)
    first = down.degree() - 1 if (up - down).degree() < down.degree() else max(up.degree(), down.degree())
    left = math.prod((J + i for i in range(first)), start=J**0)
    points = [low] if high == math.inf else [low, int(high) + 1]
    ends, error = [arb(0)] * len(points), arb.pos_inf()
    risings = [arb(j).rising(first) for j in points]
    for i in range(first, first + ctx.prec):
        left, difference = left * (J + i), down * (J + i) - up * J
        if left.degree() > difference.degree():
            return None
        factor = left[difference.degree()] / difference.leading_coefficient()
        left -= factor * difference
        ends = [end + arb(factor) / rising for end, rising in zip(ends, risings, strict=True)]
        risings = [rising * (j + i) for rising, j in zip(risings, points, strict=True)]
        if (i % 8 == 0 or not left) and (error := _left_bound(left, i + 1, low)) < arb(2) ** -ctx.prec:
            break
    else:
        error = _left_bound(left, first + ctx.prec, low)
    terms = [term(low)] + [term(j - 1) for j in points[1:]]
    total = terms[0] * down(low) * ends[0]
    if len(points) == 2:
        total -= terms[1] * up(points[1] - 1) * ends[1]
    return total + arb(0, (max(t.abs_upper() for t in terms) * error).abs_upper())


def _left_bound(left: fmpq_poly, length: int, low: int) -> arb:
    """A bound on the sum of |left(j)|/(j)_length over j >= low."""
    if left.degree() > length - 2:
        return arb.pos_inf()
    return sum(
        (abs(arb(c)) / (length - d - 1) / arb(low + d).rising(length - d - 1) for d, c in enumerate(left.coeffs())),
        arb(0),
    )
