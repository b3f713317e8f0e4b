"""The whole law of a count of species, old or new, by how often they are seen: the integral of `seatings`.

Let u mark the species that count. Each species then has a factor p(z) + u q(z), and at each point of a circle their
product is a polynomial in u. Its coefficients are at most those of a product of coins, so Bernstein's inequality bounds
all but a band of them. The error is absolute. To reach the tails, u is scaled, which moves the band.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import accumulate
from operator import mul
from typing import Any, ClassVar, NamedTuple, Self

from flint import acb, acb_poly, arb, arb_poly, ctx

from ...arithmetic import progress, require_size, working_precision
from ...arithmetic.circles import Block, Point
from ...arithmetic.power_sums import powers_of
from ...numerics.precision import GUARD_BITS
from ...quantiles import Bulk
from ..calculation import BALLS
from ..state import State
from .likely_species import sample_only
from .seatings import HORNER_STEPS, Part, Weights, likely_weights, parts, precision_for, require_points
from .subsets import Histogram

# Up to this degree, a block's first terms are taken apart for a ceiling that falls faster.
_FEW_TERMS = 8
# Each scale of u aims this far ahead. If it leaves a gap, the next aims at the edge.
_AHEAD = 0.8
# One value in a tail counts for so many bits against the size limit. It takes some milliseconds.
_TAIL_BITS = 50_000
# One product of complex polynomials takes, for each coefficient, about as long as this many plain steps.
_PRODUCT_COST = 50


class Factor(NamedTuple):
    """(p + u q)^power."""

    p: Any
    q: Any
    power: int


@dataclass(frozen=True)
class Tally:
    """The number of species seen ``times`` times among the m, or at all if that is 0.

    They are the old species of the ``histogram``. The subclasses, which have none, count other things.
    """

    state: State
    times: int
    histogram: Histogram | None
    _counts_new: ClassVar[bool] = False

    @classmethod
    def of(cls, state: State, histogram: Histogram | None) -> Self:
        return cls(sample_only(state), state["l"], histogram)

    def bulk(self, bits: int) -> Bulk:
        """The law, with an error near 2**-bits."""
        return _bulk(self, bits)

    def cdf(self, x: int, bits: int) -> arb:
        return self.bulk(bits).cdf(x)

    def is_possible(self, x: int, most_new: int) -> bool:
        """Whether x species can count, if at most so many are new. The others must hold the rest, and not count."""
        if self.times == 0:
            return x > 0 or most_new > 0
        if self.state["n"] > 0 and (most_new > 0 or self._counts_new):
            return True
        rest, others = self.state["m"] - x * self.times, self.state["k"] + most_new - x
        return bool(rest == 0 or (others > 0 and (rest != self.times or min(rest, others) > 1)))

    def chances(self, values: range) -> Iterator[arb]:
        """The chances of these values, each to nearly the working precision where a scale of u reaches it."""
        tails = _tails(self, ctx.prec)
        require_size(_TAIL_BITS * tails.distance(values), "a tail of {} values", tails.distance(values))
        return map(tails.pmf, values)

    def scaled(self, weights: Weights, scale: arb, bits: int, log_total: Any = 0) -> Bulk:
        """The chances times scale^x, which add up to about exp(log_total)."""
        species = Species(self, scale)
        found, error = parts(weights, self.state["m"], species.size, species.ceiling, bits, log_total)
        require_points(found, partial(species.work, bits=bits))
        tolerance = (log_total - (bits + 4) * arb.const_log2()).exp()
        total = sum((species.integral(part, tolerance) for part in found), arb_poly())
        return without_zeros(total, error + len(found) * tolerance)


def without_zeros(law: arb_poly, error: arb) -> Bulk:
    first = next((x for x in range(len(law)) if not law[x].is_zero()), 0)
    return Bulk(first, law.right_shift(first).coeffs(), error)


def at_point(weights: Weights, old: list[Factor], new: Factor, scale: acb, tolerance: arb) -> arb_poly:
    """The real part of the integrand, as a polynomial in u, with errors that add up to at most the tolerance."""
    log_size = sum(count * (abs(p) + abs(q)).log() for p, q, count in old) + weights.log(abs(new.p) + abs(new.q))
    log_size += (abs(scale) / tolerance).log()
    if log_size < 0:
        return arb_poly()
    if not log_size.is_finite():
        return arb_poly([arb.nan()])
    if counts_new := not isinstance(new.q, int):
        weights = weights.those_that_count(abs(new.p) + abs(new.q), (-log_size).exp() / 2)
    else:
        scale *= weights.value(new.p)
    coins = weights.first + sum(each.power for each in old)
    depth = float(log_size.upper()) + math.log(4 * coins + 4) + 1
    with working_precision(int(depth / math.log(2)) + coins.bit_length() + HORNER_STEPS // 2):
        factors = [*old, Factor(new.p, new.q, weights.first)] if counts_new else old
        band = Band.of_all(factors, depth)
        product = band.polynomial * scale
        if counts_new:
            product *= acb_poly(weights.polynomial)(acb_poly([new.p, new.q]))
    return arb_poly([c.real for c in product.coeffs()]).left_shift(band.first)


@lru_cache(maxsize=8)
def _bulk(tally: Tally, bits: int) -> Bulk:
    with precision_for(tally.state, bits):
        weights, likely = likely_weights(tally.state, bits)
        first, chances, error = tally.scaled(weights, arb(1), bits)
        return Bulk(first, chances, error + likely.error)


def middle_bits(precision: int) -> int:
    """The accuracy of a bulk that gives chances near the middle all the digits that this precision is for."""
    return max(precision - GUARD_BITS, 0) + 36


class Species:
    """The factors of the species of a tally, with u scaled."""

    def __init__(self, tally: Tally, scale: arb) -> None:
        state, self._times, self._scale, self._of_new = tally.state, tally.times, scale, tally.histogram is None
        self._fresh, self._mass = Block(BALLS.number(-state.alpha)), BALLS.number(state["n"] - state["k"] * state.alpha)
        self._m = state["m"]
        self._old = [(Block(size + self._fresh.a), count) for size, count in tally.histogram or ()]

    def factors(self, z: Point) -> tuple[list[Factor], Factor]:
        """Those of the old species, and that of one new one."""
        if self._of_new:
            term = self._fresh.term(z, self._times)
            return [Factor((self._mass * z.L).exp(), 0, 1)], Factor(self._fresh.value(z) - term, self._scale * term, 1)
        old = []
        for block, count in self._old:
            seen = block.a * block.value(z)
            term = block.a * block.term(z, self._times) if self._times else seen
            old.append(Factor(1 + seen - term if self._times else 1, self._scale * term, count))
        return old, Factor(self._fresh.value(z), 0, 1)

    def size(self, z: Point) -> tuple[arb, arb]:
        old, new = self.factors(z)
        return sum(count * (p + q).log() for p, q, count in old), new.p + new.q

    def ceiling(self, z: Point) -> tuple[arb, arb]:
        """Bounds on the product of |p| + |q|, which is at least the sum of the sizes of the coefficients in u."""
        real = Point.at(z.s.real)
        if self._of_new:
            term = self._fresh.term(real, self._times)
            return self._mass * z.L.real, self._other_terms(self._fresh, z, real) + self._scale * term
        log = arb(0)
        for block, count in self._old:
            if self._times:
                term = block.a * block.term(real, self._times)
                p = (1 + block.a * self._other_terms(block, z, real)).min((block.a * z.L.real).exp() + term)
                log += count * (p + self._scale * term).log()
            else:
                log += count * (self._scale * block.a * block.ceiling(z)).log1p()
        return log, self._fresh.ceiling(z)

    def _other_terms(self, block: Block, z: Point, real: Point) -> arb:
        """A ceiling for a block without the term that counts. Its later terms fall as the whole does."""
        term = block.term(real, self._times)
        ceiling = (block.value(real) - term).min(block.ceiling(z) + term)
        if not (block.a <= 1 and self._times <= _FEW_TERMS):
            return ceiling
        later = block.value(z) - sum(block.term(z, i) for i in range(1, self._times + 1))
        return ceiling.min(abs(later) + sum(block.term(real, i) for i in range(1, self._times)))

    def integral(self, part: Part, tolerance: arb) -> arb_poly:
        """The rule on one circle, as a polynomial in u, with errors that add up to at most the tolerance."""
        total = arb_poly()
        for z, share in progress(part.circle.nodes(), part.circle.kept, "points of an integral"):
            total += at_point(part.weights, *self.factors(z), (self._m * z.s).exp(), tolerance) * share
        return total

    def work(self, part: Part, bits: int) -> int:
        """About how many steps one point takes."""
        coins = part.weights.first if self._of_new else sum(count for _, count in self._old)
        composed = len(part.weights.polynomial) * (_PRODUCT_COST * self._of_new + 1)
        return _PRODUCT_COST * (min(coins, math.isqrt(coins * bits)) + len(self._old)) + composed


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
        """The product, taken from the shortest factors up."""
        bands = [cls.of(factor, depth) for factor in factors]
        while len(bands) > 1:
            bands.sort(key=lambda band: -len(band.polynomial))
            bands.append(bands.pop().times(bands.pop()))
        return bands[0]

    @classmethod
    def of(cls, factor: Factor, depth: float) -> "Band":
        p, q, power = factor
        if isinstance(q, int) or power == 0:
            return cls(0, acb_poly([p**power]), 0, 0, depth)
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


def band_ends(mean: float, variance: float, depth: float) -> tuple[int, int]:
    """The ends outside which Bernstein's inequality leaves 2 exp(-depth). The 1 covers the rounding of these floats."""
    reach = depth / 3 + math.sqrt(depth**2 / 9 + 2 * depth * variance) + 1
    return math.floor(mean - reach), math.ceil(mean + reach)


class _Tails:
    """The chances of a tally that are known to many digits. They spread from its bulk, one scale of u after another."""

    def __init__(self, tally: Tally, precision: int) -> None:
        self._tally, self._bits, self._wanted = tally, precision + 8, precision - GUARD_BITS + 12
        self._bulk = tally.bulk(middle_bits(precision))
        self._known: dict[int, arb] = {}
        self._stuck: set[int] = set()
        with precision_for(tally.state, self._bits):
            self._keep(self._bulk, arb(1))
        # The ends of the run of known chances around the likeliest value, by the step that leads away from it.
        self._edges = dict.fromkeys((-1, 1), max(self._known, key=lambda x: self._known[x].mid(), default=0))
        self._move_edges()

    def distance(self, values: range) -> int:
        """How many more chances must be found on the way to these values."""
        return max(self._edges[-1] - values[0], 0) + max(values[-1] - self._edges[1], 0)

    def pmf(self, x: int) -> arb:
        if x not in self._known and not self._tally.is_possible(x, self._weights.last):
            return arb(0)
        step = 1 if x > self._edges[1] else -1
        while x not in self._known and step not in self._stuck:
            edge = self._edges[step]
            for share in (_AHEAD, 0) if edge - 2 * step in self._known else ():
                if self._edges[step] == edge:
                    self._advance(edge, step, share)
            if self._edges[step] == edge:
                self._stuck.add(step)
        return self._known[x] if x in self._known else self._bulk.pmf(x)

    @cached_property
    def _weights(self) -> Weights:
        return Weights.of(self._tally.state, range(self._tally.state["m"] + 1))

    def _advance(self, edge: int, step: int, share: float) -> None:
        """Scale u so that a normal law would peak past the edge, by this share of the distance that it resolves."""
        with precision_for(self._tally.state, self._bits):
            inner, middle, outer = (self._known[edge - i * step].log() for i in (2, 1, 0))
            bend = (2 * middle - inner - outer).mid()
            rise = share**2 * (self._bits - self._wanted - 8) * arb.const_log2() if bend > 0 else arb(0)
            scale = (step * (middle - outer + (2 * rise * abs(bend)).sqrt())).exp().mid()
            log_total = (outer + edge * scale.log() + rise).mid()
            self._keep(self._tally.scaled(self._weights, scale, self._bits, log_total), scale)
        self._move_edges()

    def _move_edges(self) -> None:
        for step in self._edges:
            while self._edges[step] + step in self._known:
                self._edges[step] += step

    def _keep(self, bulk: Bulk, scale: arb) -> None:
        for x in bulk.values:
            if (chance := bulk.pmf(x)).rel_accuracy_bits() >= self._wanted and x not in self._known:
                self._known[x] = chance / scale**x


_tails = lru_cache(maxsize=4)(_Tails)
