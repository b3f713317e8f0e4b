"""The whole law of a count of species or individuals, from the integral of `seatings`.

Let u mark the species that count. Each species then has a factor p(z) + u q(z), and at each point of a circle their
product is a polynomial in u. Its coefficients are at most those of a product of coins, so Bernstein's inequality bounds
all but a band of them. The error is absolute. To reach the tails, u is scaled, which moves the band.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, repeat
from operator import truediv
from typing import Any, ClassVar, Self

from flint import arb, ctx

from ...arithmetic import require_size
from ...arithmetic.circles import Block, Point
from ...numerics.precision import GUARD_BITS
from ...quantiles import Bulk
from ..calculation import BALLS
from ..formulas.derivation import Derivation
from ..state import State
from .likely_species import sample_only
from .seating_weights import Weights
from .seatings import likely_weights, precision_for
from .subsets import Histogram

# Up to this degree, a block's first terms are taken apart for a ceiling that falls faster.
_FEW_TERMS = 8
# Each scale of u aims this far ahead. If it leaves a gap, the next aims at the edge.
_AHEAD = 0.8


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

    def chance_of_none(self) -> arb | None:
        """The chance that no old species is seen again, which can lie too far below the next for a scale to find it."""
        state = self.state.at(a=self.state["n"] - self.state["k"] * self.state.alpha)
        return None if self.times or self._counts_new else state.value(Derivation.avoid, BALLS)

    def chances(self, values: range) -> Iterator[arb]:
        """The chances of these values, each to nearly the working precision where a scale of u reaches it."""
        tails = _tails(self, ctx.prec)
        self._require_tails(*tails.missing(values))
        return map(tails.pmf, values)

    def _require_tails(self, below: range, above: range) -> None:
        require_size(self._tail_bits * (count := len(below) + len(above)), "a tail of {} values", count)

    def scaled(self, weights: Weights, scale: arb, bits: int, log_total: Any = 0) -> Bulk:
        """The chances times scale^x, which add up to about exp(log_total)."""
        raise NotImplementedError


@lru_cache(maxsize=8)
def _bulk(tally: Tally, bits: int) -> Bulk:
    with precision_for(tally.state, bits):
        weights, likely = likely_weights(tally.state, bits)
        first, chances, error = tally.scaled(weights, arb(1), bits)
        return Bulk(first, chances, error + likely.error)


def middle_bits(precision: int) -> int:
    """The accuracy of a bulk that gives chances near the middle all the digits that this precision is for."""
    return max(precision - GUARD_BITS, 0) + 36


def other_terms(block: Block, times: int, z: Point) -> arb:
    """A ceiling for a block without its term of this degree. Its later terms fall as the whole does."""
    real = Point.at(z.s.real)
    term = block.term(real, times)
    ceiling = (block.value(real) - term).min(block.ceiling(z) + term)
    if not (block.a <= 1 and times <= _FEW_TERMS):
        return ceiling
    later = block.value(z) - sum(block.term(z, i) for i in range(1, times + 1))
    return ceiling.min(abs(later) + sum(block.term(real, i) for i in range(1, times)))


def band_ends(mean: float, variance: float, depth: float) -> tuple[int, int]:
    """The ends outside which Bernstein's inequality leaves 2 exp(-depth). The 1 covers the rounding of these floats."""
    reach = depth / 3 + math.sqrt(depth**2 / 9 + 2 * depth * variance) + 1
    return math.floor(mean - reach), math.ceil(mean + reach)


def coins_band(fewest: int, most: int, share: arb, log_odds: arb) -> range:
    """The numbers of heads outside which so many coins, each with this chance, fall with at most exp(-log_odds)."""
    chance, depth = float(share), max(float(log_odds.upper()), 0) + 1
    low, high = (band_ends(count * chance, most * chance * (1 - chance), depth) for count in (fewest, most))
    return range(max(low[0], 0), min(high[1], most) + 1)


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

    def missing(self, values: range) -> tuple[range, range]:
        """The chances that must still be found on the way to these values, below the known ones and above them."""
        return range(values[0], self._edges[-1]), range(self._edges[1] + 1, values[-1] + 1)

    def pmf(self, x: int) -> arb:
        if x not in self._known and not self._tally.is_possible(x, self._weights.last):
            return arb(0)
        if x == 0 and x not in self._known and (chance := self._tally.chance_of_none()) is not None:
            return chance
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
        with precision_for(self._tally.state, self._bits):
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
        error, factors = bulk.widened(arb(0)), accumulate(repeat(scale), truediv, initial=scale**-bulk.first)
        for x, scaled, factor in zip(bulk.values, bulk.chances, factors, strict=False):
            if x not in self._known and (chance := scaled + error).rel_accuracy_bits() >= self._wanted:
                self._known[x] = chance * factor


_tails = lru_cache(maxsize=4)(_Tails)
