"""What a search needs to know of a law."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from flint import arb, fmpq

Rises = Callable[[int], bool]
"""Whether pmf(x + 1) > pmf(x), for certain."""


class Slope(NamedTuple):
    """``length`` values (None for no end) from ``peak``, by steps of 1 or -1, along which the pmf never rises."""

    peak: int
    step: int
    length: int | None

    def at(self, place: int) -> int:
        return self.peak + self.step * place

    @classmethod
    def between(cls, first: int, last: int | None, rising: bool) -> "Slope":
        if last is None:
            return cls(first, 1, None)
        return cls(last, -1, last - first + 1) if rising else cls(first, 1, last - first + 1)


class Bounds(ABC):
    """Enclosures of a law on the integers from ``low`` to ``high`` (None for no end).

    Every ball contains the true value. ``bits`` only asks for a radius near 2**-bits.
    """

    low: int
    high: int | None

    @abstractmethod
    def pmf(self, x: int, bits: int) -> arb:
        """P(X = x), for low <= x <= high."""

    @abstractmethod
    def cdf(self, x: int, bits: int) -> arb:
        """P(X <= x), for low <= x < high."""

    def has_slopes(self) -> bool:
        """Whether `slopes` can be asked."""
        return True

    def slopes(self, rises: Rises, spare: fmpq) -> list[Slope]:
        """The support, cut into intervals on which the pmf is monotone.

        Values under some threshold may be left out, if all those under it hold less than ``spare``.
        """
        raise NotImplementedError

    def bracket(self, level: fmpq) -> tuple[int, int | None]:
        """Two values, such that cdf(first) < level <= cdf(second) for certain. None is no end."""
        return self.low - 1, self.high

    def start(self) -> int:
        """A value at which to begin a search. Only the speed depends on it."""
        return self.low

    def stride(self, reach: int) -> int:
        """How far from ``low`` to look next in a support with no end, having looked as far as ``reach``."""
        return 2 * reach
