"""The law of the number S of individuals of new species, under any weights: the integral of `seatings`.

If t = m - S individuals are of old species, then Old = (old)_t z^t/t!. Let u mark those of new species. That multiplies
the z of New by u, or else divides the z of Old by it. Either way both series are taken inside the unit circle.
"""

from dataclasses import dataclass
from itertools import accumulate
from math import isqrt
from operator import mul

from flint import acb, arb, arb_series, ctx

from ...arithmetic import progress, require_size
from ...arithmetic.balls import series_length
from ...arithmetic.circles import Point
from ...arithmetic.power_sums import power_sums
from ...numerics.locating import first_true
from ...quantiles import Bulk
from ..state import State
from .seating_weights import Weights
from .seatings import Part, masses_of, require_points
from .tallies import Marked, Tally


@dataclass(frozen=True)
class IndividualsTally(Tally):
    """The number of the m who are of new species."""

    def integrand(self, scale: arb) -> Marked:
        return _MarkedIndividuals(self.state, scale)

    def is_possible(self, x: int, most_new: int) -> bool:
        return x == 0 or most_new > 0


class _MarkedIndividuals(Marked):
    """The scale of u moves the circle of Old if it is over 1, and else that of New."""

    def __init__(self, state: State, scale: arb) -> None:
        self.m, (self._old, self._block) = state["m"], masses_of(state)
        self._old_shift = scale.log() if scale > 1 else arb(0)
        self._new_shift = self._old_shift - scale.log()

    def size(self, z: Point) -> tuple[arb, arb]:
        return self._log_of_old(z), self._block.value(Point.at(z.s + self._new_shift))

    def ceiling(self, z: Point) -> tuple[arb, arb]:
        return self._log_of_old(z), self._block.ceiling(Point.at(z.s + self._new_shift))

    def _log_of_old(self, z: Point) -> arb:
        return self._old * Point.at(z.s.real + self._old_shift).L + self.m * self._old_shift

    def _old_ones(self, part: Part, depth: arb) -> range:
        return _likely_old(self._old, part.circle.s + self._old_shift, self.m, -depth - arb(self.m + 1).log())

    def require(self, found: list[Part], bits: int) -> None:
        require_points(found, lambda part: len(self._old_ones(part, bits * arb.const_log2())) // 8)

    def integral(self, part: Part, tolerance: arb) -> Bulk:
        m, old, ts = self.m, self._old, self._old_ones(part, part.log_size - tolerance.log())
        firsts, turns, s = [], [], part.circle.s + self._old_shift
        for z, share in progress(part.circle.nodes(), part.circle.kept, "points of an integral"):
            turn, new = acb(0, -z.s.imag), self._block.value(Point.at(z.s + self._new_shift))
            firsts.append(share * (m * z.s + ts[0] * turn).exp() * part.weights.value(new))
            turns.append(turn.exp())
        radius, start = (-s).exp(), (_log_old(old, s, ts[0]) + m * self._old_shift).exp()
        ways = accumulate(ts[:-1], lambda x, t: x * (old + t) * radius / (t + 1), initial=start)
        return Bulk(m - ts[-1], list(map(mul, power_sums(firsts, turns, len(ts)), ways))[::-1], tolerance)


def _log_old(old: arb, s: arb, t: int) -> arb:
    return (old + t).lgamma() - old.lgamma() - arb(t + 1).lgamma() - t * s


def _likely_old(old: arb, s: arb, m: int, least: arb) -> range:
    """The t <= m outside which the terms of Old are under exp(least) times their sum. They rise and then fall."""
    peak, least = first_true(lambda t: (old + t) * (-s).exp() < t + 1, m), least + old * Point.at(s).L
    before = first_true(lambda i: _log_old(old, s, peak - i) < least, peak)
    return range(peak - before, peak + first_true(lambda i: _log_old(old, s, peak + i) < least, m - peak) + 1)


def first_individuals(state: State, last: int) -> list[arb]:
    """P(S = 0), ..., P(S = last), each to the working precision, by composing two series of positive terms."""
    require_size(last * isqrt(last) * ctx.prec * 8, "a table of {} sums", last)
    m, (old, new) = state["m"], masses_of(state)
    block = accumulate(range(1, last), lambda x, i: x * (new.a + i) / (i + 1), initial=arb(1))
    with series_length(last + 1):
        weights = arb_series(Weights.of(state, range(last + 1)).values)
        composed = weights(arb_series([0, *block]))
    return [composed[s] * _log_old(old, arb(0), m - s).exp() for s in range(last + 1)]
