"""A bounded law, from its factorial moments."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import factorial
from typing import Any

import flint

from ..arithmetic import require_size, working_precision
from ..errors import GibbsError
from .calculation import TERM_BITS, Numbers
from .law import Law
from .sizes import are_whole


@dataclass(frozen=True, repr=False)
class MomentLaw(Law):
    """By inclusion and exclusion, the sum of P(X = x) z^x is the sum of E[binomial(X, r)] (z - 1)^r."""

    def _pmf(self, numbers: Numbers, x: Any) -> Any:
        if not are_whole(x):
            raise GibbsError(f"x = {x} is symbolic, but a probability of {self.name} needs a whole number for it")
        return next(self._probabilities(numbers, x, x))

    def _probabilities(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        if not are_whole(self.high):
            raise GibbsError(f"the probabilities of {self.name} need a known greatest value, not {self.high}")
        if low > high:
            return iter(())
        orders = range(low, self.high + 1)
        require_size(self.high**2 * TERM_BITS, "a law from {} factorial moments", self.high, growth=2)
        # The terms add up to at most 3^high in size, so balls need this many more bits.
        with working_precision(flint.ctx.prec + 8 * self.high // 5):
            moments = zip(orders, self._moments(numbers, orders), strict=True)
            binomial_moments = [numbers.number(0)] * low + [moment / factorial(r) for r, moment in moments]
            return iter(numbers.shifted(binomial_moments, range(low, high + 1)))
