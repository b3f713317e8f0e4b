"""A count of species: from its moments if it is short or exact, and from its contour integral if it is long."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from flint import arb, ctx

from ...errors import TooLarge
from ...quantiles import Bounds, Bulk, Listed
from ..calculation import Numbers
from ..formulas.sizes import are_whole
from .moment_law import MomentLaw
from .tallies import Tally, middle_bits

# Up to so many moments are as quick as one integral.
_FEW_MOMENTS = 30


@dataclass(frozen=True, repr=False)
class TalliedLaw(MomentLaw):
    """The law of a `Tally`, or of its complement among the old species."""

    def _tally(self) -> Tally | None:
        """The tally, if all sizes are numbers."""
        raise NotImplementedError

    def _complement_in(self) -> int | None:
        """The number from which the tally is subtracted, if it is."""
        return None

    def _long_tally(self) -> Tally | None:
        return self._tally() if are_whole(self.high) and self.high > _FEW_MOMENTS else None

    def _bulk(self, tally: Tally, bits: int) -> Bulk:
        bulk, total = tally.bulk(bits), self._complement_in()
        return bulk if total is None else Bulk(total - bulk.values[-1], bulk.chances[::-1], bulk.error)

    def _probabilities(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        if not (numbers.certified and low <= high and (tally := self._long_tally())) or self._is_near_the_top(low):
            return self._from_moments(numbers, low, high)
        try:
            return iter(self._tallied(tally, low, high))
        except TooLarge:
            if self._has_room_for_moments(low):
                return self._from_moments(numbers, low, high)
            raise

    def _is_near_the_top(self, x: int) -> bool:
        """Whether few moments give the chances from x on."""
        return False

    def _from_moments(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        return super()._probabilities(numbers, low, high)

    def _tallied(self, tally: Tally, low: int, high: int) -> list[arb]:
        if (total := self._complement_in()) is None:
            return list(tally.chances(range(low, high + 1)))
        return list(tally.chances(range(total - high, total - low + 1)))[::-1]

    def _cdf(self, numbers: Numbers, x: Any) -> Any:
        if numbers.certified and are_whole(x) and (tally := self._long_tally()):
            with suppress(TooLarge):
                if (p := self._bulk(tally, middle_bits(ctx.prec)).cdf(x)).rel_accuracy_bits() > ctx.prec // 2:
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
