"""A tally of old species when only n and k are known: one more contour integral, over the sizes of the sample.

Let w mark the individuals of the sample. One of its species is filled, and then added to, in the ways that
B(w + z) - B(z) counts. So Old is the coefficient of w^n in the k-th power of p + u q, over that in B(w)^k. Pairs of
points that cannot count are found by enclosing the integrand over whole cells of them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import accumulate, product
from math import ceil, log2
from operator import add, mul
from typing import Any

from flint import acb, arb, ctx

from ...arithmetic import progress, require_size, to_mpq, working_precision
from ...arithmetic.circles import Block, Circle, Point, saddle
from ...arithmetic.power_sums import power_sums
from ...arithmetic.stirling import enclosed
from ...quantiles import Bulk
from ..calculation import BALLS
from ..formulas.derivation import Derivation
from ..formulas.symbols import a
from .avoiding import avoiding
from .coins import coins_band
from .known_sizes import Factor
from .likely_species import is_long_sum
from .seatings import Part
from .tallies import Marked, Tally

# The work on one cell, and on one pair of points, against the size limit.
_CELL_BITS, _PAIR_BITS = 2000, 1000
# If fewer species are seen again (for alpha >= 0, and alpha < 0), one of them holds most of the sample. The peak is
# then not sharp, and the pairs of points that count grow with n - k.
_FEW_SEEN, _BITS_PER_REPEAT = (200, 60), 300_000
# On a circle of w inside the saddle point, the terms may be e^20 times greater.
_INSIDE_LOSS = 20
# A cell of up to so many pairs is taken whole if its middle counts.
_SMALL_CELL = 32
# For so many species, so many terms of the moments take a few seconds; or so many, if each is a long sum.
_FEW_SPECIES, _FEW_TERMS, _FEW_SUMS = 400, 300_000, 5000
# So many pairs of points are added up at once.
_BATCH = 1000


@dataclass(frozen=True)
class AveragedTally(Tally):
    """The number of old species seen ``times`` times, or at all, averaged over the sizes that n and k allow.

    If there are few, ``missed(depth)`` gives the law of those not seen from its moments, in which small sets count.
    """

    missed: Callable[[int], Iterator[arb]] | None = field(default=None, compare=False)

    def bulk(self, bits: int) -> Bulk:
        return _from_moments(self, bits) or super().bulk(bits)

    def chances(self, values: range) -> Iterator[arb]:
        """More bits cost the moments little, so those reach some way into the tails."""
        if bulk := _from_moments(self, 2 * ctx.prec):
            is_short = self.state["k"] * (self.state["n"] - self.state["k"]) <= _FEW_SUMS
            if is_short or all(bulk.pmf(x).rel_accuracy_bits() > ctx.prec // 4 for x in (values[0], values[-1])):
                return map(bulk.pmf, values)
        return super().chances(values)

    def integrand(self, scale: arb) -> Marked:
        return _Sample(self, scale)

    def _require_tails(self, below: range, above: range) -> None:
        super()._require_tails(below, above)
        if self.times == 0 and below and below[0] < _FEW_SEEN[bool(self.state.alpha < 0)]:
            repeats = self.state["n"] - self.state["k"]
            require_size(repeats * _BITS_PER_REPEAT, "the far lower tail, for n - k = {}", repeats)


@lru_cache(maxsize=4)
def _from_moments(tally: AveragedTally, bits: int) -> Bulk | None:
    """The law of the number seen at all, if its moments are few terms."""
    n, k, m = (tally.state[name] for name in "nkm")
    if tally.times or not tally.missed or k > _FEW_SPECIES:
        return None
    most = _FEW_SUMS if is_long_sum(tally.state.at(a=a), Derivation.avoid, BALLS) else _FEW_TERMS
    needed = bits + 8 * k // 5  # The terms of inclusion and exclusion add up to at most 3^k.
    with working_precision(64):
        enough, depth = arb(2) ** -needed, ceil(needed / log2(1 + m / n))
        while depth < n - k and k * depth <= most and not avoiding(tally.state, [depth], BALLS)[0] < enough:
            depth += depth // 4 + 1
    if k * (depth if 2 * (depth + k) < n - k else n - k) > most:
        return None
    with working_precision(bits + 2 * n.bit_length()):
        return Bulk(0, list(tally.missed(depth))[::-1], arb(0))


class _Sample(Marked):
    """The factor of one species of the sample. Its w is (1 - |z|) exp(-s), so that every s > 0 is allowed."""

    def __init__(self, tally: Tally, scale: arb) -> None:
        state, self._times, self._scale = tally.state, tally.times, scale
        self.n, self.k, self.m, self.block = state["n"], state["k"], state["m"], Block(BALLS.number(-state.alpha))
        ways = enclosed.number(self.n, self.k, to_mpq(state.alpha), to_mpq(0))
        self._log_ways = ways.log() + arb(self.k + 1).lgamma() - arb(self.n + 1).lgamma()

    def factor(self, w: Point, z: Point) -> Factor:
        both = Point(None, -(-(-z.s).expm1() - (-w.s).exp()).log())
        whole = self.block.value(both) - self.block.value(z)
        if self._times:
            term = self.block.term(z, self._times) * ((self._times + self.block.a) * w.L).expm1()
            return Factor(whole - term, self._scale * term, self.k)
        missed = self.block.value(w)
        return Factor(missed, self._scale * (whole - missed), self.k)

    def log_scale(self, w: Point) -> Any:
        return self.n * w.s - self._log_ways

    def log_size_in_w(self, s: arb, z: Point) -> arb:
        p, q, k = self.factor(w := Point.at(s + z.L), z)
        return k * (p + q).log() + self.log_scale(w)

    def saddle(self, z: Point) -> arb:
        return saddle(lambda s: self.log_size_in_w(s, z), self.n)

    def size(self, z: Point) -> tuple[arb, arb]:
        return self.log_size_in_w(self.saddle(z), z), self.block.value(z)

    def ceiling(self, z: Point) -> tuple[arb, arb]:
        return self.size(Point.at(z.s.real))[0], self.block.ceiling(z)

    def require(self, found: list[Part], bits: int) -> None:
        """The pairs of points are counted as they are found."""

    def integral(self, part: Part, tolerance: arb) -> Bulk:
        return _Torus(self, part, self.m, (tolerance / 4).log().mid()).integral()


class _Torus:
    """The points of one circle of z, each with a circle of w."""

    def __init__(self, sample: _Sample, part: Part, m: int, log_error: arb) -> None:
        self._sample, self._part, self._m, self._log_error = sample, part, m, log_error
        real = Point.at(part.circle.s)
        s, rest = sample.saddle(real), part.weights.log_bound(sample.block.value(real)) + m * real.s

        def log_size(t: arb) -> arb:
            return sample.log_size_in_w(t, real) + rest

        # If one species can hold most of the sample, the saddle point is near a pole, and a smaller circle is better.
        most, inside = log_size(s) + _INSIDE_LOSS, s
        while inside < 1 and log_size(2 * inside) < most:
            inside *= 2
        w = Circle.within(log_error, inside if inside > 2 * s else s, log_size, None, sample.n - sample.k)
        self._log_size = log_size(w.s)
        self._z, self._w = part.circle, Circle(w.s + real.L, w.points, w.points)
        self._new_ceiling = cache(lambda i: part.weights.log_bound(sample.block.ceiling(self._z.point(i))) + m * real.s)

    def integral(self) -> Bulk:
        """At each pair of points, the coefficients in u are a geometric sequence times binomial coefficients."""
        sample, bits = self._sample, ctx.prec
        p, q, k = sample.factor(Point.at(self._w.s), Point.at(self._z.s))
        xs, odds = coins_band(k, k, q / (p + q), self._log_size - self._log_error), q / p
        with working_precision(64 + 2 * (sample.n + self._m).bit_length()):
            pairs = list(self._pairs_that_count((_PAIR_BITS + len(xs)) * (1 + (bits // 256) ** 2)))
        nodes, sums = self._z.nodes(), [arb(0)] * len(xs)

        @cache
        def of_z(i: int) -> acb:
            z, share = nodes[i]
            return share * (self._m * z.s).exp() * self._part.weights.value(sample.block.value(z)) / self._w.points

        point, starts = cache(self._w.point), range(0, len(pairs), _BATCH)
        for start in progress(starts, len(starts), "points of an integral"):
            firsts, ratios = [], []
            for i, j in pairs[start : start + _BATCH]:
                p, q, _ = sample.factor(w := point(j), nodes[i][0])
                ratios.append(q / (p * odds))
                firsts.append(of_z(i) * sample.log_scale(w).exp() * p**k * ratios[-1] ** xs[0])
            sums = list(map(add, sums, power_sums(firsts, ratios, len(xs))))
        first = arb.bin_uiui(k, xs[0]) * odds ** xs[0]
        binomials = accumulate(xs[:-1], lambda c, x: c * odds * (k - x) / (x + 1), initial=first)
        # The errors are three for the points of w, one for the pairs left out, and one for the band.
        return Bulk(xs[0], list(map(mul, sums, binomials)), 5 * self._log_error.exp())

    def _pairs_that_count(self, bits_each: int) -> Iterator[tuple[int, int]]:
        half, seen, found = self._w.points // 2, 0, 0
        cells = [(range(self._z.kept), range(-half, half + 1))]
        # How far one step along each circle moves w + z.
        z_step, w_step = (float((-each.s).exp() / each.points) for each in (self._z, self._w))
        while cells:
            require_size((seen := seen + 1) * _CELL_BITS, "a contour integral over {} cells", seen)
            zs, ws = cells.pop()
            w = _arc(self._w, ws)
            p, q, k = self._sample.factor(w, _arc(self._z, zs))
            least = self._log_error - self._sample.log_scale(w).real - self._new_ceiling(zs[0])
            if k * (p.abs_upper() + q.abs_upper()).log() < least:
                continue
            pairs = len(zs) * len(ws)
            if pairs == 1 or (pairs <= _SMALL_CELL and k * (abs(p.mid()) + abs(q.mid())).log() > least):
                require_size((found := found + pairs) * bits_each, "a contour integral over {} points", found)
                yield from product(zs, ws)
            elif len(ws) == 1 or (len(zs) - 1) * z_step > (len(ws) - 1) * w_step:
                cells += [(zs[: len(zs) // 2], ws), (zs[len(zs) // 2 :], ws)]
            else:
                cells += [(zs, ws[: len(ws) // 2]), (zs, ws[len(ws) // 2 :])]


def _arc(circle: Circle, places: range) -> Point:
    """A ball that holds these points of the circle."""
    return Point.at(acb(circle.s, arb.pi() * arb(places[0] + places[-1], len(places) - 1) / circle.points))
