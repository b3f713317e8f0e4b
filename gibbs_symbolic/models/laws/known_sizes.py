"""A tally of old species whose sizes are known: at each point of a circle, a product of polynomials in u."""

import math
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import accumulate
from operator import mul
from typing import Any, NamedTuple

from flint import acb, acb_poly, arb

from ...arithmetic import progress, working_precision
from ...arithmetic.circles import Block, Point
from ...arithmetic.power_sums import powers_of
from ...quantiles import Bulk
from .coins import band_ends
from .seating_weights import HORNER_STEPS
from .seatings import Part, masses_of, require_points
from .tallies import Marked, Tally

# One product of complex polynomials takes, for each coefficient, about as long as this many plain steps.
_PRODUCT_COST = 50


class Factor(NamedTuple):
    """(p + u q)^power."""

    p: Any
    q: Any
    power: int


@dataclass(frozen=True)
class OldTally(Tally):
    """The number of species of the ``histogram`` that are seen ``times`` times, or at all."""

    def integrand(self, scale: arb) -> Marked:
        return _OldSpecies(self, scale)


class _OldSpecies(Marked):
    """The factors of the old species, with u scaled."""

    def __init__(self, tally: Tally, scale: arb) -> None:
        self._times, self._scale, self.m, self._fresh = tally.times, scale, tally.state["m"], masses_of(tally.state)[1]
        self._old = [(Block(size + self._fresh.a), count) for size, count in tally.histogram or ()]

    def factors(self, z: Point) -> list[Factor]:
        old = []
        for block, count in self._old:
            seen = block.a * block.value(z)
            term = block.a * block.term(z, self._times) if self._times else seen
            old.append(Factor(1 + seen - term if self._times else 1, self._scale * term, count))
        return old

    def size(self, z: Point) -> tuple[arb, arb]:
        return sum(count * (p + q).log() for p, q, count in self.factors(z)), self._fresh.value(z)

    def ceiling(self, z: Point) -> tuple[arb, arb]:
        """Bounds on the product of |p| + |q|, which is at least the sum of the sizes of the coefficients in u."""
        real, log = Point.at(z.s.real), arb(0)
        for block, count in self._old:
            if self._times:
                term = block.a * block.term(real, self._times)
                p = (1 + block.a * block.ceiling_without(z, self._times)).min((block.a * z.L.real).exp() + term)
                log += count * (p + self._scale * term).log()
            else:
                log += count * (self._scale * block.a * block.ceiling(z)).log1p()
        return log, self._fresh.ceiling(z)

    def integral(self, part: Part, tolerance: arb) -> Bulk:
        terms = []
        for z, share in progress(part.circle.nodes(), part.circle.kept, "points of an integral"):
            new = (self.m * z.s).exp() * part.weights.value(self._fresh.value(z))
            terms += _product(self.factors(z), share * new, share * tolerance)
        return Bulk.total(terms, tolerance)

    def require(self, found: list[Part], bits: int) -> None:
        coins = sum(count for _, count in self._old)
        products = _PRODUCT_COST * (min(coins, math.isqrt(coins * bits)) + len(self._old))
        require_points(found, lambda part: products + len(part.weights))


def _product(factors: list[Factor], scale: acb, tolerance: arb) -> list[Bulk]:
    """The real part of the scaled product, if it counts. What is left out adds up to at most the tolerance."""
    log_size = sum(count * (abs(p) + abs(q)).log() for p, q, count in factors) + (scale.abs_upper() / tolerance).log()
    if log_size < 0:
        return []
    if not log_size.is_finite():
        return [Bulk(0, [], arb.pos_inf())]
    coins = sum(each.power for each in factors)
    depth = float(log_size.upper()) + math.log(4 * coins + 4) + 1
    with working_precision(int(depth / math.log(2)) + coins.bit_length() + HORNER_STEPS // 2):
        band = Band.of_all(factors, depth)
        return [Bulk(band.first, [c.real for c in (band.polynomial * scale).coeffs()], arb(0))]


class Band(NamedTuple):
    """The coefficients from u^first on of a product of factors, each taken as a coin with the chance |q|/(|p| + |q|).

    Each product is cut where the coins have a chance under 2 exp(-depth) to fall outside. That loses at most such a
    share of the product of |p| + |q|, and there are under two cuts for each coin.
    """

    first: int
    polynomial: acb_poly
    mean: float
    variance: float
    depth: float

    @classmethod
    def of_all(cls, factors: list[Factor], depth: float) -> "Band":
        """The product, from the shortest factors up, in a shallow tree: each complex product loses a bit."""
        leaves = (cls.of(factor, depth) for factor in factors)
        bands = [(len(band.polynomial), place, band) for place, band in enumerate(leaves)]
        heapify(bands)
        while len(bands) > 1:
            (first, place, left), (second, _, right) = heappop(bands), heappop(bands)
            heappush(bands, (first + second, place, left.times(right)))
        return bands[0][2]

    @classmethod
    def of(cls, factor: Factor, depth: float) -> "Band":
        p, q, power = factor
        share = float(abs(q) / (abs(p) + abs(q)))
        mean, variance = power * share, power * share * (1 - share)
        first, last = band_ends(mean, variance, depth)
        first, last = max(first, 0), min(last, power)
        if first == 0 and power <= HORNER_STEPS:
            return cls(0, (acb_poly([p, q]) ** power).truncate(last + 1), mean, variance, depth)
        xs = range(first, last)
        binomials = accumulate(xs, lambda c, x: c * (power - x) / (x + 1), initial=arb.bin_uiui(power, first))
        terms = acb_poly(list(map(mul, powers_of(q / p, len(xs) + 1), binomials)))
        return cls(first, terms * (p ** (power - first) * q**first), mean, variance, depth)

    def times(self, other: "Band") -> "Band":
        mean, variance, start = self.mean + other.mean, self.variance + other.variance, self.first + other.first
        first, last = band_ends(mean, variance, self.depth)
        product = (self.polynomial * other.polynomial).truncate(last + 1 - start).right_shift(max(first - start, 0))
        return Band(max(first, start), product, mean, variance, self.depth)
