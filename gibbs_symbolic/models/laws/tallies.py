"""The whole law of a count of species or individuals, from the integral of `seatings`.

Let u mark the species that count. Each species then has a factor p(z) + u q(z), and at each point of a circle their
product is a polynomial in u. Its coefficients are at most those of a product of coins, so all but a band of them are
negligible. The error is absolute. To reach the tails, u is scaled, which moves the band.
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, ClassVar, Self

from flint import arb, ctx

from ...arithmetic import require_size
from ...numerics.precision import GUARD_BITS
from ...quantiles import Bulk
from ..state import State
from .likely_species import sample_only
from .seating_weights import Weights
from .seatings import Integrand, Part, likely_weights, log_tolerance, parts, precision_for
from .subsets import Histogram
from .tails import Tails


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
        return map(partial(tails.pmf, values), values)

    def _require_tails(self, below: range, above: range) -> None:
        require_size(self._tail_bits * (count := len(below) + len(above)), "a tail of {} values", count)

    def integrand(self, scale: arb) -> Marked:
        raise NotImplementedError

    def scaled(self, weights: Weights, scale: arb, bits: int, log_total: Any = 0) -> Bulk:
        """The chances times scale^x, to 2**-bits of exp(log_total)."""
        integrand, tolerance = self.integrand(scale), log_tolerance(bits, log_total).exp()
        found, error = parts(weights, integrand, bits, log_total)
        integrand.require(found, bits)
        return Bulk.total([integrand.integral(part, tolerance) for part in found], error)


@lru_cache(maxsize=8)
def _bulk(tally: Tally, bits: int) -> Bulk:
    with precision_for(tally.state, bits):
        weights, likely = likely_weights(tally.state, bits)
        first, chances, error = tally.scaled(weights, arb(1), bits)
        return Bulk(first, chances, error + likely.error)


def middle_bits(precision: int) -> int:
    """The accuracy of a bulk that gives chances near the middle all the digits that this precision is for."""
    return max(precision - GUARD_BITS, 0) + 36


@lru_cache(maxsize=4)
def _tails(tally: Tally, precision: int) -> Tails:
    return Tails(tally, tally.bulk(middle_bits(precision)), precision)
