"""Certain answers to comparisons: by enclosures where they separate, and by exact arithmetic where they do not."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

from flint import arb, ctx, fmpq

from ..errors import TooLarge
from .bounds import Bounds

Exact = Callable[[int], fmpq | None]
"""An exact probability, or None if it is not rational. It raises TooLarge if it is out of reach."""

# Beyond the bits that tell neighbouring values apart, so that about one comparison in 10^6 must be repeated.
_SPARE_BITS = 24


class Comparer:
    """Compares the probabilities of one law. It remembers enclosures, so it is made anew for each question."""

    def __init__(self, bounds: Bounds, exact_pmf: Exact, exact_cdf: Exact) -> None:
        self.bounds = bounds
        self._pmf, self._cdf = cache(bounds.pmf), cache(bounds.cdf)
        self._exact_pmf, self._exact_cdf = cache(exact_pmf), cache(exact_cdf)

    def cdf(self, x: int, bits: int) -> arb:
        settled = self._outside(x)
        return self._cdf(x, bits) if settled is None else arb(settled)

    def reaches(self, runs: Sequence[tuple[int, int]], level: fmpq) -> bool:
        """Whether the values in these runs, ends included, have probability at least ``level``, in (0, 1)."""

        def excess(bits: int) -> arb:
            return sum(self.cdf(last, bits) - self.cdf(first - 1, bits) for first, last in runs) - arb(level)

        def exact_excess() -> fmpq | None:
            total = -level
            for first, last in runs:
                before, through = self._exact_through(first - 1), self._exact_through(last)
                if before is None or through is None:
                    return None
                total += through - before
            return total

        return _sign(excess, exact_excess, bits_for(max((last for _, last in runs), default=0), level)) >= 0

    def likelier(self, x: int, y: int) -> bool:
        """Whether pmf(x) > pmf(y)."""

        def exact_difference() -> fmpq | None:
            first, second = self._exact_pmf(x), self._exact_pmf(y)
            return None if first is None or second is None else first - second

        bits = bits_for(max(x, y) ** 2, fmpq(1, 2))  # near a mode, neighbours differ by 1/variance
        return x != y and _sign(lambda bits: self._pmf(x, bits) - self._pmf(y, bits), exact_difference, bits) > 0

    def _outside(self, x: int) -> int | None:
        """The cdf where it is 0 or 1."""
        if x < self.bounds.low:
            return 0
        return 1 if self.bounds.high is not None and x >= self.bounds.high else None

    def _exact_through(self, x: int) -> fmpq | None:
        settled = self._outside(x)
        return self._exact_cdf(x) if settled is None else fmpq(settled)


def bits_for(x: int, level: fmpq) -> int:
    """The accuracy that should tell cdf(x) from a level. It is one of few values, so that work can be reused."""
    needed = _SPARE_BITS + x.bit_length() + (1 / min(level, 1 - level)).floor().bit_length()
    return 1 << (needed - 1).bit_length()


def _sign(enclose: Callable[[int], arb], exact: Callable[[], fmpq | None], bits: int) -> int:
    """The sign of a number. After two enclosures that hold zero it is all but surely zero, so exact work is next."""
    for factor in (1, 2, 4, 8):
        if factor == 4:
            with suppress(TooLarge):
                if (value := exact()) is not None:
                    return (value > 0) - (value < 0)
        with ctx.workprec(2 * factor * bits):
            ball = enclose(factor * bits)
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
    raise TooLarge(
        f"two probabilities cannot be told apart with {8 * bits} bits, and exact arithmetic cannot settle the tie; "
        "a slightly different level avoids it"
    )
