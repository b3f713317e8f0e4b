"""The weights of the numbers j of new species, w_j = m! V(n+m, k+j)/(j! V(n, k)), as a polynomial W(y)."""

from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, repeat
from operator import add, mul

from flint import acb, arb, arb_poly

from ..calculation import BALLS
from ..formulas.derivation import Derivation
from ..state import State

# A complex ball may lose half a bit in each Horner step, so a longer polynomial is taken in pieces.
HORNER_STEPS = 64
# A row of over so many weights is bounded block by block.
_LONG, _BLOCK = 512, 64


class Weights:
    """w_j for j from ``first`` to ``last``, which is the last whose weight is not exactly 0."""

    def __init__(self, first: int, values: list[arb], whole: "Weights | None" = None) -> None:
        count = next((place + 1 for place in reversed(range(len(values))) if not values[place].is_zero()), 0)
        self.first, self.last, self.values = first, first + count - 1, values[:count]
        self._whole = self if whole is None else whole

    @classmethod
    def of(cls, state: State, js: range) -> "Weights":
        if state["n"] == 0:
            js = range(max(js[0], 1), js[-1] + 1)
            ratios = state.at(n=state["m"]).table(Derivation.weight, "k", js[0], js[-1], BALLS)
        else:
            ratios = state.table(Derivation.ratio, "j", js[0], js[-1], BALLS)
        return cls.from_ratios(state, js, ratios)

    @classmethod
    def from_ratios(cls, state: State, js: range, ratios: Iterable[arb]) -> "Weights":
        factors = accumulate(js[1:], lambda x, j: x / j, initial=arb.fac_ui(state["m"]) / arb.fac_ui(js[0]))
        return cls(js[0], list(map(mul, ratios, factors)))

    def __len__(self) -> int:
        return len(self.values)

    def value(self, y: acb) -> acb:
        """W(y)."""
        if len(self) > HORNER_STEPS:
            return sum(piece.value(y) for piece in self._short_pieces)
        return y**self.first * self._polynomial(y)

    def log_bound(self, y: arb) -> arb:
        """The logarithm of a close upper bound on W(y), for y > 0."""
        start, step, polynomial = self._majorant
        return start * y.log() + polynomial(y**step).log()

    def those_that_count(self, y: arb, share: arb) -> "Weights":
        """Without terms at the two ends that add up to at most this share of the bound on W(y)."""
        start, step, polynomial = self._majorant
        terms = list(map(mul, polynomial.coeffs(), accumulate(repeat(y**step), mul, initial=arb(1))))
        least = share * polynomial(y**step) / len(terms)
        kept = [place for place, term in enumerate(terms) if not term < least] or [0]
        # A block stands in two neighbouring terms, and is left out only if both are.
        return self.between(start + step * (kept[0] - (step > 1)), start + step * (kept[-1] + 1))

    def between(self, first: int, stop: int) -> "Weights":
        """Those from ``first`` to just before ``stop``."""
        first = max(first, self.first)
        return Weights(first, self.values[first - self.first : max(stop - self.first, 0)], self._whole)

    def pieces(self, count: int) -> list["Weights"]:
        length = -(-len(self) // count)
        return [self.between(first, first + length) for first in range(self.first, self.last + 1, length)]

    @cached_property
    def _polynomial(self) -> arb_poly:
        return arb_poly(self.values)

    @cached_property
    def _short_pieces(self) -> list["Weights"]:
        return self.pieces(min(len(self) // HORNER_STEPS + 1, 16))

    @cached_property
    def _majorant(self) -> tuple[int, int, arb_poly]:
        """``start``, ``step`` and a polynomial P, such that W(y) is at most y^start P(y^step)."""
        if len(self) <= _LONG:
            return self.first, 1, self._polynomial
        first, last = ((j - self._whole.first) // _BLOCK for j in (self.first, self.last))
        lows, highs = (each[first : last + 1] for each in self._whole._blocks)
        return self._whole.first + first * _BLOCK, _BLOCK, arb_poly(list(map(add, [*lows, 0], [0, *highs])))

    @cached_property
    def _blocks(self) -> tuple[list[arb], list[arb]]:
        """For each block of h weights, A and B such that its sum of w_(a+i) y^i is at most A + B y^h.

        For any r > 0, y^i is at most r^-i (1 + (r y)^h). That is close if r is the mean ratio of the weights.
        """
        lows, highs = [], []
        for start in range(0, len(self), _BLOCK):
            block = self.values[start : start + _BLOCK]
            r = (block[-1] / block[0]).root(max(len(block) - 1, 1)).mid() if block[0] > 0 < block[-1] else arb(1)
            lows.append(arb_poly(block)(1 / r).abs_upper())
            highs.append(lows[-1] * r**_BLOCK)
        return lows, highs
