"""The whole law of a count of species or individuals, from the integral of `seatings`.

Let u mark the species that count. Each species then has a factor p(z) + u q(z), and at each point of a circle their
product is a polynomial in u. Its coefficients are at most those of a product of coins, so `coins` bounds
all but a band of them. The error is absolute. To reach the tails, u is scaled, which moves the band.
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import accumulate, chain, repeat
from operator import truediv
from typing import Any, ClassVar, NamedTuple, Self

from flint import arb, ctx

from ...arithmetic import require_size
from ...numerics.locating import floor
from ...numerics.precision import GUARD_BITS
from ...quantiles import Bulk
from ..state import State
from .likely_species import sample_only
from .seating_weights import Weights
from .seatings import Integrand, Part, likely_weights, parts, precision_for
from .subsets import Histogram

# Each scale of u aims so far ahead, as a share of the distance that it resolves. If it leaves a gap, the next is tried.
_AHEAD = 0.8, 0.2, 0
# The logarithm of the scale is moved by at most this much to show that some weights do not matter.
_FURTHEST_SHIFT = 20


class Marked(Integrand):
    """An integrand in which u marks what counts."""

    @abstractmethod
    def require(self, found: list[Part], bits: int) -> None:
        """Refuse these circles if they are too much work."""

    @abstractmethod
    def integral(self, part: Part, tolerance: arb) -> Bulk:
        """The rule on one circle, with an error of a few times the tolerance."""


@dataclass(frozen=True)
class Tally:
    """The number of species seen ``times`` times among the m, or at all if that is 0. A subclass says which."""

    state: State
    times: int
    histogram: Histogram | None
    _counts_new: ClassVar[bool] = False
    # What one value in a tail counts against the size limit.
    _tail_bits: ClassVar[int] = 25_000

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
        self._require_tails(*tails.missing(values))
        return map(tails.pmf, values)

    def _require_tails(self, below: range, above: range) -> None:
        require_size(self._tail_bits * (count := len(below) + len(above)), "a tail of {} values", count)

    def integrand(self, scale: arb) -> Marked:
        raise NotImplementedError

    def scaled(self, weights: Weights, scale: arb, bits: int, log_total: Any = 0, values: range | None = None) -> Bulk:
        """The chances times scale^x, to 2**-bits of exp(log_total). If ``values`` are given, only those are right."""
        integrand, is_apart = self.integrand(scale), None if values is None else partial(self._is_apart, scale, values)
        found, error = parts(weights, integrand, bits, log_total, is_apart)
        integrand.require(found, bits)
        tolerance = (log_total - (bits + 4) * arb.const_log2()).exp()
        return Bulk.total([integrand.integral(part, tolerance) for part in found], error)

    def _is_apart(self, scale: arb, values: range, weights: Weights, log_error: arb) -> bool:
        """Whether Chernoff's bound, at some other scale, shows that these weights add nothing to the values."""
        start = self.integrand(scale).top(weights)[1]
        for step, end in ((-1, values[-1]), (1, values[0])):
            shift, before = arb(step) / len(values), start
            while abs(shift) < _FURTHEST_SHIFT:
                bound = self.integrand(scale * shift.exp()).top(weights)[1] - shift * end
                if bound < log_error:
                    return True
                if not bound < before:
                    break
                shift, before = 3 * shift, bound
        return False


@lru_cache(maxsize=8)
def _bulk(tally: Tally, bits: int) -> Bulk:
    with precision_for(tally.state, bits):
        weights, likely = likely_weights(tally.state, bits)
        first, chances, error = tally.scaled(weights, arb(1), bits)
        return Bulk(first, chances, error + likely.error)


def middle_bits(precision: int) -> int:
    """The accuracy of a bulk that gives chances near the middle all the digits that this precision is for."""
    return max(precision - GUARD_BITS, 0) + 36


class _Aim(NamedTuple):
    """A scale of u, the size of the scaled chances that it is to resolve, and their values if others may be greater."""

    log_scale: arb
    log_total: arb
    values: range | None


class _Tails:
    """The chances of a tally that are known to many digits. They spread from its bulk, one scale of u after another."""

    def __init__(self, tally: Tally, precision: int) -> None:
        self._tally, self._bits, self._wanted = tally, precision + 8, precision - GUARD_BITS + 12
        self._spare = arb(self._bits - self._wanted - 8) * arb.const_log2()  # how far under a peak chances are resolved
        self._bulk = tally.bulk(middle_bits(precision))
        self._known: dict[int, arb] = {}
        self._stuck: set[int] = set()
        with precision_for(tally.state, self._bits):
            self._keep(self._bulk, arb(1), None)
        # The ends of the run of known chances around the likeliest value, by the step that leads away from it.
        self._edges = dict.fromkeys((-1, 1), max(self._known, key=lambda x: self._known[x].mid(), default=0))
        self._move_edges()

    def missing(self, values: range) -> tuple[range, range]:
        """The chances that must still be found on the way to these values, below the known ones and above them."""
        return range(values[0], self._edges[-1]), range(self._edges[1] + 1, values[-1] + 1)

    def pmf(self, x: int) -> arb:
        if x not in self._known and not self._tally.is_possible(x, self._weights.last):
            return arb(0)
        step = 1 if x > self._edges[1] else -1
        while x not in self._known and step not in self._stuck:
            with precision_for(self._tally.state, self._bits):
                self._advance(step, x)
        return self._known[x] if x in self._known else self._bulk.pmf(x)

    @cached_property
    def _weights(self) -> Weights:
        with precision_for(self._tally.state, self._bits):
            return Weights.of(self._tally.state, range(self._tally.state["m"] + 1))

    def _advance(self, step: int, x: int) -> None:
        """Try scales of u until the edge moves."""
        edge = self._edges[step]
        aims = chain(self._smooth_aims(edge, step), self._steep_aims(edge, step)) if edge in self._known else ()
        for log_scale, log_total, values in aims:
            scale = log_scale.exp().mid()
            self._keep(self._tally.scaled(self._weights, scale, self._bits, log_total.mid(), values), scale, values)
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

    def _smooth_aims(self, edge: int, step: int) -> Iterator[_Aim]:
        """Scales at which a normal law would peak past the edge. Where the logarithm is convex, they make it level."""
        if not (shape := self._shape(edge, step)):
            return
        (fall, bend), outer, widest = shape, self._known[edge].log(), self._edges[1] - self._edges[-1]
        resolved = (2 * self._spare / abs(bend)).sqrt().min(widest).mid() if bend != 0 else arb(widest)
        for share in _AHEAD if bend < self._spare else ():
            ahead, reach = (
                share * resolved if bend > 0 else 0,
                floor((2 + share if bend > 0 else 0.05 + share) * resolved),
            )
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
            yield _Aim(
                log_scale, self._tally.integrand(log_scale.exp()).top(self._weights)[1] - size.bit_length(), None
            )

    def _move_edges(self) -> None:
        for step in self._edges:
            while self._edges[step] + step in self._known:
                self._edges[step] += step

    def _keep(self, bulk: Bulk, scale: arb, values: range | None) -> None:
        error, factors = bulk.widened(arb(0)), accumulate(repeat(scale), truediv, initial=scale**-bulk.first)
        for x, scaled, factor in zip(bulk.values, bulk.chances, factors, strict=False):
            is_right = values is None or x in values
            if is_right and x not in self._known and (chance := scaled + error).rel_accuracy_bits() >= self._wanted:
                self._known[x] = chance * factor


_tails = lru_cache(maxsize=4)(_Tails)
