"""The tails of a tally. Its integral has an absolute error, so u is scaled until the values that are wanted peak."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain, repeat
from operator import truediv
from typing import Any, NamedTuple, Protocol

from flint import arb

from ...numerics.locating import floor
from ...numerics.precision import GUARD_BITS
from ...quantiles import Bulk
from ..state import State
from .seating_weights import Weights
from .seatings import Integrand, cut, log_tolerance, precision_for

# Each scale of u aims so far ahead, as a share of the distance that it resolves. If it leaves a gap, the next is tried.
_AHEAD = 0.8, 0.2, 0
# Weights whose bound is over e^25 times the sum look for a better scale, within e^20 times the common one.
_NEAR, _FURTHEST_SHIFT = 25, 20


class Scalable(Protocol):
    """What the tails need of a `Tally`."""

    @property
    def state(self) -> State: ...

    def is_possible(self, x: int, most_new: int) -> bool: ...

    def integrand(self, scale: arb) -> Integrand: ...

    def scaled(self, weights: Weights, scale: arb, bits: int, log_total: Any = 0) -> Bulk: ...


class _Aim(NamedTuple):
    """A scale of u, the size of the scaled chances that it is to resolve, and their values if others may be greater."""

    log_scale: arb
    log_total: arb
    values: range | None


class Tails:
    """The chances of a tally that are known to many digits. They spread from its bulk, one scale of u after another."""

    def __init__(self, tally: Scalable, bulk: Bulk, precision: int) -> None:
        self._tally, self._bits, self._wanted = tally, precision + 8, precision - GUARD_BITS + 12
        self._spare = arb(self._bits - self._wanted - 8) * arb.const_log2()  # how far under a peak chances are resolved
        self._bulk = bulk
        self._known: dict[int, arb] = {}
        self._stuck: set[int] = set()
        with precision_for(tally.state, self._bits):
            self._keep(self._bulk, arb(1))
        # The ends of the run of known chances around the likeliest value, by the step that leads away from it.
        self._edges = dict.fromkeys((-1, 1), max(self._known, key=lambda x: self._known[x].mid(), default=0))
        self._move_edges()

    def missing(self, values: range) -> tuple[range, range]:
        """The chances that must still be found on the way to these values, below the known ones and above them."""
        return range(values[0], self._edges[-1]), range(self._edges[1] + 1, values[-1] + 1)

    def pmf(self, values: range, x: int) -> arb:
        """The chance of one of these values. No scale aims past them."""
        if x not in self._known and not self._tally.is_possible(x, self._weights.last):
            return arb(0)
        step = 1 if x > self._edges[1] else -1
        while x not in self._known and step not in self._stuck:
            with precision_for(self._tally.state, self._bits):
                self._advance(step, x, values[-1] if step > 0 else values[0])
        return self._known[x] if x in self._known else self._bulk.pmf(x)

    @cached_property
    def _weights(self) -> Weights:
        with precision_for(self._tally.state, self._bits):
            return Weights.of(self._tally.state, range(self._tally.state["m"] + 1))

    def _advance(self, step: int, x: int, last: int) -> None:
        """Try scales of u until the edge moves."""
        edge = self._edges[step]
        aims = chain(self._smooth_aims(edge, step, last), self._steep_aims(edge, step))
        for log_scale, log_total, values in aims if edge in self._known else ():
            scale, log_total = log_scale.exp().mid(), log_total.mid()
            if values is None:
                self._keep(self._tally.scaled(self._weights, scale, self._bits, log_total), scale)
            else:
                self._keep(self._within(values, scale, log_total), scale)
            self._move_edges()
            if self._edges[step] != edge or x in self._known:
                return
        self._stuck.add(step)

    def _shape(self, edge: int, step: int) -> tuple[arb, arb] | None:
        """How far the logarithm of the chances falls in the step to the edge, and by how much more than before."""
        if edge - 2 * step not in self._known or edge - step not in self._known:
            return None
        inner, middle, outer = (self._known[edge - i * step].log() for i in (2, 1, 0))
        return (middle - outer).mid(), (2 * middle - inner - outer).mid()

    def _smooth_aims(self, edge: int, step: int, last: int) -> Iterator[_Aim]:
        """Scales at which a normal law would peak past the edge. Where the logarithm is convex, they make it level."""
        if not (shape := self._shape(edge, step)):
            return
        (fall, bend), outer, widest = shape, self._known[edge].log(), self._edges[1] - self._edges[-1]
        resolved = (2 * self._spare / abs(bend)).sqrt().min(widest).mid() if bend != 0 else arb(widest)
        for share in _AHEAD if bend < self._spare else ():
            ahead = (share * resolved).min(abs(last - edge)) if bend > 0 else 0
            reach = floor((share + (2 if bend > 0 else 0.05)) * resolved)
            log_scale = step * (fall + ahead * bend)
            ends = edge, edge + step * (reach + 2)
            yield _Aim(log_scale, outer + edge * log_scale + ahead**2 * bend / 2, range(min(ends), max(ends) + 1))

    def _steep_aims(self, edge: int, step: int) -> Iterator[_Aim]:
        """Scales for a law that falls too fast for those: ever greater until a value is found, and then its chord."""
        log, size = self._known[edge].log(), self._tally.state["n"] + self._tally.state["m"]
        fall, bend = self._shape(edge, step) or (arb(0), arb(0))
        jump, tried = self._spare.max(2 * bend).mid(), None
        while jump < 4 * size * size.bit_length():
            beyond = min((x for x in self._known if step * (x - edge) > 0), key=lambda x: step * x, default=None)
            if beyond is None:
                log_scale, jump = step * (fall + jump), 2 * jump
            elif beyond != tried:
                log_scale, tried = (log - self._known[beyond].log()) / (beyond - edge), beyond
            else:
                return
            least = (log + edge * log_scale).mid()
            pieces, _ = cut(self._weights, self._tally.integrand(log_scale.exp()).top, least, least)
            yield _Aim(log_scale, max([least, *(top.mid() - size.bit_length() for _, _, top in pieces)]), None)

    def _within(self, values: range, scale: arb, log_total: arb) -> Bulk:
        """`Tally.scaled` at these values alone. Weights that would peak far from them get a scale of their own."""
        tally, bulks = self._tally, []

        def end(shift: arb) -> int:
            """The value at which an error counts most, if it is made at exp(shift) times the scale."""
            return values[-1] if shift < 0 else values[0]

        def bound(weights: Weights, shift: arb) -> arb:
            return tally.integrand(scale * shift.exp()).top(weights)[1] - shift * end(shift)

        def top(weights: Weights) -> tuple[arb, arb]:
            """The shift with nearly the least bound, and that bound. It is convex in the shift."""
            best, least = arb(0), bound(weights, arb(0))
            for step in (-2, 2) if least > log_total + _NEAR else ():
                shift = (arb(step) / len(values)).mid()
                while abs(shift) < _FURTHEST_SHIFT and (lower := bound(weights, shift)) < least:
                    best, least, shift = shift, lower, 2 * shift
            return best, least

        pieces, error = cut(self._weights, top, log_total, log_tolerance(self._bits, log_total))
        for weights, shift, _ in pieces:
            bulk = tally.scaled(weights, scale * shift.exp(), self._bits, log_total + shift * end(shift))
            xs = range(max(bulk.first, values[0]), min(bulk.values.stop, values.stop))
            chances = [bulk.chances[x - bulk.first] * (-shift * x).exp() for x in xs]
            bulks.append(Bulk(xs.start, chances, bulk.error * (-shift * end(shift)).exp()))
        return Bulk.total(bulks, error)

    def _move_edges(self) -> None:
        for step in self._edges:
            while self._edges[step] + step in self._known:
                self._edges[step] += step

    def _keep(self, bulk: Bulk, scale: arb) -> None:
        error, factors = bulk.widened(arb(0)), accumulate(repeat(scale), truediv, initial=scale**-bulk.first)
        for x, scaled, factor in zip(bulk.values, bulk.chances, factors, strict=False):
            if x not in self._known and (chance := scaled + error).rel_accuracy_bits() >= self._wanted:
                self._known[x] = chance * factor
