"""The law of the number S of individuals of new species, under any weights: the integral of `seatings`.

If t = m - S individuals are of old species, then Old = (old)_t z^t/t!. Let u mark those of new species. That multiplies
the z of New by u, or else divides the z of Old by it. Either way both series are taken inside the unit circle.
"""

from dataclasses import dataclass
from itertools import accumulate
from math import isqrt
from operator import mul
from typing import Any

from flint import acb, arb, arb_poly, arb_series, ctx

from ...arithmetic import progress, require_size
from ...arithmetic.balls import series_length
from ...arithmetic.circles import Point
from ...arithmetic.power_sums import power_sums
from ...numerics.locating import first_true
from ...quantiles import Bulk
from ..state import State
from .seating_weights import Weights
from .seatings import masses_of, parts, require_points
from .tallies import Tally


@dataclass(frozen=True)
class IndividualsTally(Tally):
    """The number of the m who are of new species."""

    _counts_new = True

    def scaled(self, weights: Weights, scale: arb, bits: int, log_total: Any = 0) -> Bulk:
        m, (old, new) = self.state["m"], masses_of(self.state)
        old_shift = scale.log() if scale > 1 else arb(0)
        new_shift, log_factor = old_shift - scale.log(), m * old_shift

        def log_old(z: Point) -> arb:
            return old * Point.at(z.s.real + old_shift).L + log_factor

        def for_new(z: Point) -> Point:
            return Point.at(z.s + new_shift)

        found, error = parts(
            weights,
            m,
            lambda z: (log_old(z), new.value(for_new(z))),
            lambda z: (log_old(z), new.ceiling(for_new(z))),
            bits,
            log_total,
        )
        least = log_total - (bits + m.bit_length()) * arb.const_log2()
        ranges = [_likely_old(old, part.circle.s + old_shift, m, least - part.log_size) for part in found]
        require_points(found, lambda part: max(map(len, ranges)) // 8)
        total = arb_poly()
        for part, ts in zip(found, ranges, strict=True):
            firsts, turns, s = [], [], part.circle.s + old_shift
            for z, share in progress(part.circle.nodes(), part.circle.kept, "points of an integral"):
                turn = acb(0, -z.s.imag)
                firsts.append(share * (m * z.s + ts[0] * turn).exp() * part.weights.value(new.value(for_new(z))))
                turns.append(turn.exp())
            radius, start = (-s).exp(), (_log_old(old, s, ts[0]) + log_factor).exp()
            ways = accumulate(ts[:-1], lambda x, t: x * (old + t) * radius / (t + 1), initial=start)  # noqa: B023
            sums = power_sums(firsts, turns, len(ts))
            total += arb_poly(list(map(mul, sums, ways))[::-1]).left_shift(m - ts[-1])
        first = m - max((ts[-1] for ts in ranges), default=0)
        return Bulk(first, total.right_shift(first).coeffs(), error + len(found) * (m + 1) * least.exp())

    def is_possible(self, x: int, most_new: int) -> bool:
        return x == 0 or most_new > 0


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
