"""A count of species: from its moments if it is short or exact, and from its contour integral if it is long."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any, ClassVar

from flint import arb, ctx

from ...errors import TooLarge
from ...quantiles import Bounds, Bulk, Listed
from ..calculation import BALLS, Numbers
from ..formulas import symbols
from ..formulas.derivation import Derivation
from ..formulas.sizes import are_whole
from .likely_species import is_long_sum
from .moment_law import MomentLaw
from .tallies import Tally, middle_bits

# Up to so many moments are as quick as one integral.
_FEW_MOMENTS = 30
# And so are this many terms of them, if no term is a long sum.
_FEW_TERMS = 50_000


@dataclass(frozen=True, repr=False)
class TalliedLaw(MomentLaw):
    """The law of a `Tally`, or of its complement among the old species."""

    _counts_old: ClassVar[bool] = True

    def _tally(self) -> Tally | None:
        """The tally, if all sizes are numbers."""
        raise NotImplementedError

    def _complement_in(self) -> int | None:
        """The number from which the tally is subtracted, if it is."""
        return None

    def _long_tally(self) -> Tally | None:
        if not (are_whole(self.high) and self.high > _FEW_MOMENTS and (tally := self._tally())):
            return None
        # A moment has a term for each number of individuals that a set of old species can hold.
        state = tally.state.at(a=symbols.a)
        terms = self.high * (state["n"] - state["k"] + 1 if self._counts_old else self.high)
        return tally if terms > _FEW_TERMS or is_long_sum(state, Derivation.avoid, BALLS) else None

    def _bulk(self, tally: Tally, bits: int) -> Bulk:
        bulk, total = tally.bulk(bits), self._complement_in()
        return bulk if total is None else Bulk(total - bulk.values[-1], bulk.chances[::-1], bulk.error)

    def _probabilities(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        if not (numbers.certified and low <= high and (tally := self._long_tally())):
            return self._from_moments(numbers, low, high)
        top = max(self.high + 1 - self._top_values(), low)
        try:
            tallied = self._tallied(tally, low, min(high, top - 1)) if low < top else []
        except TooLarge:
            if self._has_room_for_moments(low):
                return self._from_moments(numbers, low, high)
            raise
        return chain(tallied, self._from_moments(numbers, top, high))

    def _top_values(self) -> int:
        """How many of the greatest values are left to their few moments. No scale of u may reach them."""
        return 0

    def _from_moments(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        return super()._probabilities(numbers, low, high)

    def _tallied(self, tally: Tally, low: int, high: int) -> list[arb]:
        if (total := self._complement_in()) is None:
            return list(tally.chances(range(low, high + 1)))
        return list(tally.chances(range(total - high, total - low + 1)))[::-1]

    def _cdf(self, numbers: Numbers, x: Any) -> Any:
        if numbers.certified and are_whole(x) and (tally := self._long_tally()):
            with suppress(TooLarge):
                bits = middle_bits(ctx.prec)
                p = tally.cdf(x, bits) if self._complement_in() is None else self._bulk(tally, bits).cdf(x)
                if p.rel_accuracy_bits() > ctx.prec // 2:
                    return p
        return super()._cdf(numbers, x)

    def _enclosures(self) -> Bounds | None:
        if not (tally := self._long_tally()):
            return None
        bounds = Listed(self.low, self.high, lambda bits: self._bulk(tally, bits))
        try:
            bounds.start()
        except TooLarge:
            if self._has_room_for_moments(self.low):
                return None
            raise
        return bounds
