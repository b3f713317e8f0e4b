"""The integral of `seatings` on one circle, when u marks the new species that are seen l times.

The integrand is Old(z) W(p(z) + u q(z)), where q(z) is a multiple of z^l. Let y be p + q at the real point of the
circle, and write w_j y^j as rho_j times the chance of j under Poisson's law, with its mean mu in the middle of these j.
With a = mu q/y and b = mu p/y, the coefficient of u^x in W is

    exp(-mu) a^x/x! times the sum over i of rho_(x+i) b^i/i!.

If rho is made periodic, then it is a sum of waves exp(i t j), and for each of them that sum is exp(i t x + b exp(i t)).
Only the waves at which b exp(i t) is nearly real count. The phase of a^x is a wave in x too, so the sum over the circle
is a few discrete Fourier transforms.
"""

from collections import defaultdict
from functools import cache
from itertools import accumulate, repeat
from operator import add, mul, truediv
from typing import Any

from flint import acb, arb

from ...arithmetic import progress
from ...arithmetic.circles import Point
from ...arithmetic.power_sums import powers_of
from ...numerics.locating import floor
from ...quantiles import Bulk
from ..state import State
from .coins import band_ends, coins_band
from .seatings import Part, masses_of, require_points
from .tallies import Marked


class MarkedSpecies(Marked):
    """The factors p and q of a new species, with u scaled."""

    short = True

    def __init__(self, state: State, times: int, scale: arb) -> None:
        self.m, self._times, self._scale = state["m"], times, scale
        self._old, self._block = masses_of(state)

    def size(self, z: Point) -> tuple[arb, arb]:
        return self._old * z.L, sum(self._factors(z))

    def ceiling(self, z: Point) -> tuple[arb, arb]:
        """Bounds on |Old|, and on |p| + |q|."""
        marked = self._scale * self._block.term(Point(z.s.real, None), self._times)
        return self._old * z.L.real, self._block.ceiling_without(z, self._times) + marked

    def band(self, part: Part, tolerance: arb) -> range:
        """The values outside which the part has at most this much."""
        p, q = self._factors(Point.at(part.circle.s))
        return coins_band(part.weights.first, part.weights.last, q / (p + q), part.log_size - tolerance.log())

    def require(self, found: list[Part], bits: int) -> None:
        require_points(found, lambda part: bits)

    def integral(self, part: Part, tolerance: arb) -> Bulk:
        """The rule on one circle. The band, the period and the waves left out each cost the tolerance."""
        real, js = Point.at(part.circle.s), range(part.weights.first, part.weights.last + 1)
        (p, q), mu, xs = self._factors(real), arb(js[0] + js[-1] + 1) / 2, self.band(part, tolerance)
        y, outside = p + q, (self._old * real.L + self.m * real.s).exp()
        chances = _poisson(mu, js)
        powers = accumulate(repeat(y), mul, initial=y ** js[0] * outside)
        balls = list(map(truediv, map(mul, part.weights.values, powers), chances))
        # The transforms would magnify the radii of the weights, so those go straight to the error.
        rho, error = [each.mid() for each in balls], sum(map(mul, map(arb.rad, balls), chances), 3 * tolerance)
        depth, mean = (sum(map(abs, rho)) / tolerance).log().max(0), mu * p / y
        if not (depth.is_finite() and mean.rad() < 0.25):
            return Bulk(xs[0], [arb.nan()] * len(xs), arb.pos_inf())
        # Another period of rho is reached only by i that Poisson's law with this mean all but excludes.
        fewest, most = band_ends(float(mean), float(mean), float(depth.upper()) + 1)
        period = _quick_length(max(len(js), len(xs), xs[-1] + most - js[0] + 1, js[-1] - xs[0] - max(fewest, 0) + 1))
        padded, start = rho + [arb(0)] * (period - len(rho)), (xs[0] - js[0]) % period
        waves, circle = _Waves(acb.dft(padded[start:] + padded[:start])), part.circle.in_multiples(period)
        # The frequency of a point is a whole number of those of rho, and a rest. Each rest takes one transform.
        by_rest = defaultdict(list)
        for i, node in enumerate(circle.nodes()):
            shift, rest = divmod(-self._times * i, circle.points // period)
            by_rest[rest].append((shift, *node))
        total = [acb(0)] * len(xs)
        for rest, nodes in progress(by_rest.items(), len(by_rest), "points of an integral"):
            for shift, z, share in nodes:
                log = self._old * (z.L - real.L) + acb(-mean, (self.m - self._times * xs[0]) * z.s.imag)
                waves.add(shift, log + share.log(), mu * self._factors(z)[0] / y, -depth - log.real)
            turns = powers_of(acb(arb(2 * rest) / circle.points).exp_pi_i(), len(xs))
            total = list(map(add, total, map(mul, turns, waves.take())))
        return Bulk(xs[0], [x.real * chance for x, chance in zip(total, _poisson(mu * q / y, xs), strict=True)], error)

    def _factors(self, z: Point) -> tuple[Any, Any]:
        term = self._block.term(z, self._times)
        return self._block.value(z) - term, self._scale * term


class _Waves:
    """A sum of the waves of rho, whose amplitudes are its ``spectrum``, each times a factor."""

    def __init__(self, spectrum: list[acb]) -> None:
        self._spectrum, self._period = spectrum, len(spectrum)
        self._turn = cache(lambda place: acb(arb(2 * place) / self._period).exp_pi_i())
        self._sum = [acb(0)] * self._period

    def add(self, shift: int, log: acb, b: acb, least: arb) -> None:
        """Add the shifted waves times exp(log + b exp(i t)), wherever b exp(i t) has a real part over ``least``."""
        period, middle = self._period, b.mid()
        cosine = ((least - b.rad()) / abs(middle)).lower()
        if cosine > 1:
            return
        first, count = 0, period
        if cosine > -1:
            centre, reach = (angle * period / (2 * arb.pi()) for angle in (-middle.arg(), cosine.acos()))
            first, count = floor(centre - reach), min(2 * floor(reach) + 5, period)
        for place in range(first, first + count):
            factor = (log + b * self._turn(place % period)).exp()
            self._sum[(place + shift) % period] += self._spectrum[place % period] * factor

    def take(self) -> list[acb]:
        """The values of the sum at 0, 1, ... The next sum starts from nothing."""
        values, self._sum = acb.dft(self._sum, inverse=True), [acb(0)] * self._period
        return values


def _poisson(mean: arb, xs: range) -> list[arb]:
    first = (xs[0] * mean.log() - mean - arb(xs[0] + 1).lgamma()).exp()
    return list(accumulate(xs[1:], lambda chance, x: chance * mean / x, initial=first))


def _quick_length(least: int) -> int:
    """A power of two, or three times one: Arb's transforms are quickest at those lengths."""
    return min(factor << ((least - 1) // factor).bit_length() for factor in (1, 3))
