"""A bounded law, from its factorial moments."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import factorial
from typing import Any

import flint
from sympy import binomial

from ...arithmetic import require_size, working_precision
from ...arithmetic.limits import fits
from ...errors import GibbsError
from ..calculation import TERM_BITS, Numbers
from ..formulas.sizes import are_whole
from .law import Law


@dataclass(frozen=True, repr=False)
class MomentLaw(Law):
    """A law by inclusion and exclusion: the sum of P(X = x) z^x is the sum of E[binomial(X, r)] (z - 1)^r."""

    def _pmf(self, numbers: Numbers, x: Any) -> Any:
        if are_whole(x):
            return next(self._probabilities(numbers, x, x))
        x, orders = numbers.number(x), range(self._greatest() + 1)
        moments = zip(orders, self._moments(numbers, orders), strict=True)
        return numbers.total((-1) ** (r - x) * binomial(r, x) * moment / factorial(r) for r, moment in moments)

    def _has_room_for_moments(self, low: int) -> bool:
        return fits(self.high * (self.high - low) * TERM_BITS)

    def _greatest(self, low: int = 0) -> int:
        if not are_whole(self.high):
            raise GibbsError(f"the probabilities of {self.name} need a known greatest value, not {self.high}")
        require_size(self.high * (self.high - low) * TERM_BITS, "a law from {} factorial moments", self.high, growth=2)
        return int(self.high)

    def _probabilities(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        if low > high:
            return iter(())
        orders = range(low, self._greatest(low) + 1)
        # The terms add up to at most 3^high in size, and to (2 high)^(high - low). Balls need this many more bits.
        lost = min(8 * self.high // 5, (self.high - low) * (2 * self.high).bit_length())
        with working_precision(flint.ctx.prec + lost):
            moments = zip(orders, self._moments(numbers, orders), strict=True)
            binomial_moments = [numbers.number(0)] * low + [moment / factorial(r) for r, moment in moments]
            return iter(numbers.shifted(binomial_moments, range(low, high + 1)))
