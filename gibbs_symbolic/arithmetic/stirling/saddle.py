"""Enclosures of a run of Stirling numbers along a row or a column, for alpha < 1 and r <= 0.

S(n, k) is n!/k! times the coefficient of z^n in (1 - z)^r B(z)^k, where B counts the ways to fill one block. One circle
serves a stretch of neighbours: the integrand at each point is geometric along it. So are the bounds on the errors,
which are therefore greatest at an end of the stretch.
"""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from operator import mul
from typing import Any

from flint import arb, ctx

from ..balls import to_ball, working_precision
from ..circles import Block, Circle, Point, saddle
from ..power_sums import power_sums

# At the ends of a stretch, the terms may be e^25 times their sum. More would save circles, but cost points on each.
LOSS = 25
# A circle is given up if it needs more points than this for each bit of precision. It mostly needs under one.
POINTS_PER_BIT = 12


class Line:
    """The numbers S(n + t, k) down a column, or S(n, k + t) along a row, for t = 0, 1, ..."""

    def __init__(self, n: int, k: int, along_row: bool, alpha: Any, r: Any) -> None:
        self._n, self._k, self._along_row, self._alpha, self._r = n, k, along_row, alpha, r
        self._saddle = cache(self._find_saddle)

    def stretches(self, count: int) -> Iterator[tuple[range, list[arb] | None]]:
        """Stretches of the first so many t, last first, each with its numbers, or None if too many points count."""
        bits, pending = ctx.prec, [range(count)]
        while pending:
            ts = pending.pop()
            with working_precision(bits + 2 * LOSS + 2 * self._place(count)[0].bit_length() + 20):
                self._block, self._old = Block(to_ball(-self._alpha)), to_ball(-self._r)
                s = self._saddle(ts[len(ts) // 2])
                loss = max((self._log(s, t) - self._log(self._saddle(t), t)).mid() for t in (ts[0], ts[-1]))
                if len(ts) > 1 and loss > LOSS:
                    pending += [ts[: len(ts) // 2], ts[len(ts) // 2 :]]
                    continue
                values = self._integrate(ts, s, bits * arb.const_log2() + loss, POINTS_PER_BIT * bits)
            yield ts, values

    def _place(self, t: int) -> tuple[int, int]:
        return (self._n, self._k + t) if self._along_row else (self._n + t, self._k)

    def _log(self, s: Any, t: int) -> Any:
        """The logarithm of the integrand."""
        z = Point.at(s)
        return self._log_from(s, z.L, self._block.value(z), t)

    def _log_from(self, s: Any, log: Any, block: Any, t: int) -> Any:
        n, k = self._place(t)
        return self._old * log + k * block.log() + n * s

    def _find_saddle(self, t: int) -> arb:
        return saddle(lambda s: self._log(s, t), self._place(t)[0])

    def _integrate(self, ts: range, s: arb, depth: arb, most_points: int) -> list[arb] | None:
        peaks, (n, k) = {t: self._log(s, t) for t in (ts[0], ts[-1])}, self._place(ts[0])

        def size(at: arb) -> arb:
            return max((self._log(at, t) - peak).upper() for t, peak in peaks.items())

        def ceiling(z: Point) -> arb:
            block = self._block.ceiling(z)
            return max((self._log_from(s, z.L.real, block, t) - peak).upper() for t, peak in peaks.items())

        # A coefficient is about 1/sqrt(2 pi variance) of the peak, and the variance is under (n + k)/s.
        log_error = -depth - ((self._place(ts[-1])[0] + 1) * (1 + 1 / s)).log()
        circle = Circle.within(log_error, s, size, ceiling, n - k + len(ts))
        if circle.kept > most_points:
            return None
        step = self._block.value(Point.at(s)) if self._along_row else s.exp()
        firsts, ratios = [], []
        for z, share in circle.nodes():
            block = self._block.value(z)
            firsts.append(share * (self._log_from(z.s, z.L, block, ts[0]) - peaks[ts[0]]).exp())
            ratios.append((block if self._along_row else z.s.exp()) / step)
        error = arb(0, (3 * log_error.exp()).upper())
        factors = (step / (k + i) if self._along_row else step * (n + i) for i in range(1, len(ts)))
        scales = accumulate(factors, mul, initial=peaks[ts[0]].exp() * arb(k + 1).rising(n - k))
        return [
            (total + error) * scale for total, scale in zip(power_sums(firsts, ratios, len(ts)), scales, strict=True)
        ]
