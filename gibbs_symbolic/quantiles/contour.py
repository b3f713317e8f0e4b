"""The mean of g(w) = w Q(w) over a circle about 0, for a quotient Q of long products of linear factors.

That mean is the contour integral of Q over 2 pi i. It is taken by the trapezoid rule, with two errors:

- Aliasing. If |g| <= M on the circle of radius R, and no pole lies between it and the circle of radius r with
  N nodes, then by Cauchy's estimate that side adds at most M/(max(R/r, r/R)^N - 1).
- The nodes left out, far from the saddle point. They add at most the greatest |g| on their arc.

Both need a ceiling for |g| on an arc. For real d, log|w + d| is concave in the cosine of the angle of w. So the
logarithm of the numerator lies under each of its tangents, and that of the denominator over each of its chords.
All else, such as the choice of the circles, affects only the speed and the radius of the result.
"""

from dataclasses import dataclass
from functools import cache, cached_property

from flint import acb, arb, ctx, fmpq

from ..errors import TooLarge
from ..numerics.locating import floor

# Real samples take under a hundred nodes or arcs. This many take some ten seconds.
_MOST_POINTS = 100_000
# The circle is moved outwards until |g| is e^4 times its least value. That costs 6 bits, and takes it away
# from the poles, which divides the number of nodes by about three.
_CLEARANCE = 4
# A ceiling may exceed the values by e^6: a few more nodes are cheaper than finer arcs.
_SLACK = 6


@dataclass(frozen=True)
class Progression:
    """The product of w + first + i*step for i from 0 to count - 1."""

    first: fmpq
    step: fmpq
    count: int

    def log(self, w: arb | acb | int = 0) -> arb | acb:
        """A logarithm of the product. For real w, every factor must be positive."""
        if not self.step:
            return self.count * (w + self._least).log()
        z = (w + self._least) / abs(self.step)
        return (z + self.count).lgamma() - z.lgamma() + self._log_steps

    def log_derivative(self, w: acb) -> acb:
        z = (w + self._least) / abs(self.step)
        return ((z + self.count).digamma() - z.digamma()) / abs(self.step)

    @cached_property
    def _least(self) -> arb:
        return arb(min(self.first, self.first + (self.count - 1) * self.step))

    @cached_property
    def _log_steps(self) -> arb:
        return self.count * arb(abs(self.step)).log()


@dataclass(frozen=True)
class Quotient:
    """Q = exp(log_scale) above/below, divided by w - pole if there is one. The zeros of below are symmetric about 0."""

    log_scale: arb
    above: Progression
    below: Progression
    pole: fmpq | None

    def value(self, w: acb) -> acb:
        """g(w), off the real axis."""
        value = w * (self.log_scale + self.above.log(w) - self.below.log(w)).exp()
        return value if self.pole is None else value / (w - self.pole)

    def height(self, radius: arb) -> arb:
        """log|g| at a real point to the right of all the zeros."""
        height = self.log_scale + radius.log() + self.above.log(radius) - self.below.log(radius)
        return height if self.pole is None else height - abs(radius - self.pole).log()

    def ceiling(self, radius: arb, start: arb, goal: arb) -> arb:
        """A bound on log|g| where 1 - cos(angle) >= start. Arcs are split until it is near the goal or the truth."""

        def point(v: fmpq) -> acb:
            return radius * acb(1 - v, arb(v * (2 - v)).sqrt())

        @cache
        def rest(v: fmpq) -> arb:
            """log|g| but for the numerator: it is convex in v."""
            w = point(v)
            log = self.log_scale + radius.log() - self.below.log(acb(abs(w.real), w.imag)).real
            return log if self.pole is None else log - abs(w - self.pole).log()

        arcs, ceiling = [(max(start.lower().fmpq(), fmpq(0)), fmpq(2))], arb.neg_inf()
        for _ in range(_MOST_POINTS):
            if not arcs:
                return ceiling
            left, right = arcs.pop()
            middle = right / 4 if right > 8 * left else (left + right) / 2
            w = point(middle)
            top = self.above.log(w).real
            descent = radius * (w * self.above.log_derivative(w)).imag / w.imag
            first, last = (top - descent * (v - middle) + rest(v) for v in (left, right))
            goal = goal.max(top + rest(middle) + _SLACK).mid()
            if first < goal and last < goal:
                ceiling = max(ceiling, first.upper(), last.upper())
            else:
                arcs += [(middle, right), (left, middle)]
        raise _too_much_work()


class Annulus:
    """The points with inner < |w| < outer (None for no end), where the quotient has no pole."""

    def __init__(self, quotient: Quotient, inner: fmpq, outer: fmpq | None) -> None:
        self._quotient, self._inner, self._outer = quotient, inner, outer
        self._saddle = self._find_saddle()
        self._least = self._height(self._saddle)

    def log_size(self) -> arb:
        """A rough logarithm of the mean, when the outer edge is the quotient's pole."""
        radius = self._radius(self._saddle)
        return self._least + abs(1 - self._outer / radius).min(1).log()

    def mean(self, bits: int) -> arb:
        """The mean of g over any circle in the annulus."""
        depth = bits * arb.const_log2()
        middle = self._climb(self._saddle, 1.5, _CLEARANCE)
        radius = self._radius(middle)
        sides = [self._radius(self._climb(middle, far, depth)) for far in (-5, 4)]
        gaps = [abs((side / radius).log()) for side in sides]
        tolerance = (self._least - depth + gaps[0].min(1).log()).mid()
        ceilings = [self._quotient.ceiling(side, arb(0), self._quotient.height(side) + _SLACK) for side in sides]
        pairs = max(floor((ceiling - tolerance) / gap / 2) + 2 for ceiling, gap in zip(ceilings, gaps, strict=True))
        aliasing = sum(ceiling.exp() / (2 * pairs * gap).expm1() for ceiling, gap in zip(ceilings, gaps, strict=True))
        return self._trapezoid(radius, pairs, tolerance) + arb(0, aliasing)

    def _trapezoid(self, radius: arb, pairs: int, tolerance: arb) -> arb:
        """The mean over 2*pairs evenly spaced nodes, which are conjugate in pairs."""
        total, small = arb(0), (tolerance - _SLACK).exp()
        for node in range(min(pairs, _MOST_POINTS)):
            sine, cosine = arb.sin_cos_pi_fmpq(fmpq(2 * node + 1, 2 * pairs))
            value = self._quotient.value(radius * acb(cosine, sine))
            total += value.real
            if abs(value) < small:
                return total / pairs + arb(0, self._quotient.ceiling(radius, 1 - cosine, tolerance).exp().abs_upper())
        if pairs > _MOST_POINTS:
            raise _too_much_work()
        return total / pairs

    def _radius(self, u: arb) -> arb:
        """A radius in the annulus for each real u."""
        gap = u.exp() if self._outer is None else (self._outer - self._inner) / (1 + (-u).exp())
        radius = (self._inner + gap).mid()
        if not (radius > self._inner and (self._outer is None or radius < self._outer)):
            raise _too_much_work()
        return radius

    def _height(self, u: arb) -> arb:
        return self._quotient.height(self._radius(u))

    def _find_saddle(self) -> arb:
        """Where |g| is least on the real axis: walk downhill, with a step that doubles and then shrinks."""
        u, step = arb(0), arb(1)
        here, turned = self._height(u), False
        for _ in range(ctx.prec):
            right, left = self._height(u + step), self._height(u - step)
            if right < here or left < here:
                u, here = (u + step, right) if right < here else (u - step, left)
                step = step if turned else (2 * step).min(4)
            elif turned and (right + left - 2 * here) < 0.1:
                break
            else:
                step, turned = step / 2, True
        return u

    def _climb(self, u: arb, far: float, rise: arb | int) -> arb:
        """About where, from u to u + far, log|g| has grown by ``rise``."""
        level, step = self._height(u) + rise, arb(far)
        while self._height(u + step * 0.75) > level:
            step *= 0.75
        return u + step


def _too_much_work() -> TooLarge:
    return TooLarge(f"a certified bound for this law would take over {_MOST_POINTS:,} points of its contour integral")
