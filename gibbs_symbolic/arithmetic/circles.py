"""One coefficient of a power series F with no negative coefficient, by the trapezoid rule on a circle.

Write z = exp(-s). The mean of F(z)/z^n over N evenly spaced points of a circle is the coefficient of z^n, plus those
N, 2N, ... places away, each times its power of the radius. Chernoff's bound limits these: on one side, they add up
to at most exp(-N |t - s|) F(exp(-t)) exp(n t), for any t on that side of s. The points far from the real axis are
left out, under a ceiling for |F| that falls along the circle. The choice of the circle affects only the speed.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from flint import acb, arb

# The multiples of s at which Chernoff's bound is tried, on the two sides. They reach a relative gap of 2^-64.
_GAPS = [2.0 ** (-e / 2) for e in range(1, 41)] + [2.0**-e for e in range(21, 65)]
_OUTWARD, _INWARD = [-0.97, -0.875, *(-gap for gap in _GAPS)], [7.0, 3.0, 1.0, *_GAPS]
# Up to this degree, a block's first terms are taken apart for a ceiling that falls faster.
_FEW_TERMS = 8


class Point(NamedTuple):
    """z = exp(-s), with L = -log(1 - z). Both are real balls, or both complex."""

    s: Any
    L: Any

    @classmethod
    def at(cls, s: Any) -> "Point":
        return cls(s, -(-(-s).expm1()).log())


class Block(NamedTuple):
    """E(z) = ((1 - z)^-a - 1)/a, whose coefficient of z^l is (1 + a)_(l-1)/l!, for a > -1.

    At a = -alpha it counts the ways to fill one new block, and 1 + a E those to add to an old one of mass a.
    """

    a: arb

    def value(self, z: Point) -> Any:
        return z.L if self.a.is_zero() else (self.a * z.L).expm1() / self.a

    def term(self, z: Point, degree: int) -> Any:
        return (self.a + 1).rising(degree - 1) / arb.fac_ui(degree) * (-degree * z.s).exp()

    def ceiling(self, z: Point) -> arb:
        """A bound on |E| at z, and at all points of its circle that are further from the real axis.

        For a <= 1, E(z)/z is a mean of functions 1/(1 - tz) with 0 <= t <= 1. The size of such a mean falls along the
        circle, as each pair of terms of its square does. L is the case a = 0, and |1 - z| rises.
        """
        if self.a <= 1:
            return abs(self.value(z))
        return ((self.a * abs(z.L)).expm1() / self.a).min(((self.a * z.L.real).exp() + 1) / self.a)

    def ceiling_without(self, z: Point, degree: int) -> arb:
        """The `ceiling` of E less its term of this degree. The later terms fall along the circle as the whole does."""
        real = Point.at(z.s.real)
        term = self.term(real, degree)
        ceiling = (self.value(real) - term).min(self.ceiling(z) + term)
        if not (self.a <= 1 and degree <= _FEW_TERMS):
            return ceiling
        later = self.value(z) - sum(self.term(z, i) for i in range(1, degree + 1))
        return ceiling.min(abs(later) + sum(self.term(real, i) for i in range(1, degree)))


def saddle(log_size: Callable[[arb], arb], n: int) -> arb:
    """Near the least point s > 0 of a convex function, such as log(F(z)/z^n), by a search on log s."""
    low, high = -20.0 - 2 * math.log(n + 1), math.log(6.0 + math.log(n + 1))
    step = 1 + arb(2) ** -(12 + n.bit_length() // 2)
    for _ in range(min(12 + n.bit_length() // 2, 50)):
        middle = (low + high) / 2
        s = arb(middle).exp().mid()
        low, high = (low, middle) if log_size(s) < log_size(s * step) else (middle, high)
    return arb(low).exp().mid()


class Circle(NamedTuple):
    """Evenly spaced ``points`` on the circle of radius exp(-s). The first ``kept`` of them count."""

    s: arb
    points: int
    kept: int

    @classmethod
    def within(
        cls,
        log_error: arb,
        s: arb,
        log_size: Callable[[arb], arb],
        log_ceiling: Callable[[Point], arb] | None,
        degree: int,
    ) -> "Circle":
        """The rule whose error is at most 3 exp(log_error).

        ``log_size(t)`` bounds log(F(z)/z^n) at real t, and ``log_ceiling`` bounds it on the circle from a point on.
        No coefficient lies more than ``degree`` places below the n-th.
        """
        outward, inward = (_fewest_points(log_error, s, log_size, gaps) for gaps in (_OUTWARD, _INWARD))
        circle = cls(s, max(outward, min(inward, degree + 1)) | 1, 0)
        counts, negligible = 0, circle.points // 2 + 1
        while log_ceiling and negligible - counts > 1:
            middle = min((counts + negligible) // 2, 4 * counts + 16)
            counts, negligible = (
                (counts, middle) if log_ceiling(circle.point(middle)) < log_error else (middle, negligible)
            )
        return cls(s, circle.points, negligible)

    def point(self, i: int) -> Point:
        return Point.at(acb(self.s, 2 * arb.pi() * i / self.points))

    def nodes(self) -> list[tuple[Point, arb]]:
        """The points that count, with their shares. Those off the real axis stand for their conjugates too."""
        return [(self.point(i), arb(2 if 2 * i % self.points else 1) / self.points) for i in range(self.kept)]

    def in_multiples(self, unit: int) -> "Circle":
        """The rule with a multiple of so many points, which is no less accurate."""
        points = -(-self.points // unit) * unit
        return Circle(self.s, points, min(-(-self.kept * points // self.points), points // 2 + 1))


def _fewest_points(log_error: arb, s: arb, log_size: Callable[[arb], arb], gaps: list[float]) -> int:
    """A number of points at which Chernoff's bound on one side is under exp(log_error)."""

    @lru_cache
    def needed(place: int) -> arb:
        gap = s * gaps[place]
        return ((log_size(s + gap) - log_error) / abs(gap)).upper()

    low, high = 0, len(gaps) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if needed(middle + 1) < needed(middle) else (low, middle)
    if not needed(low).is_finite():
        return 2**256  # past every limit on the number of points
    mantissa, exponent = map(int, needed(low).max(1).upper().man_exp())
    return (mantissa << exponent if exponent >= 0 else mantissa >> -exponent) + 1
