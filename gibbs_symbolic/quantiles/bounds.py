"""What a search needs to know of a law, and the plainest way to know it: entry by entry."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from flint import arb, ctx

from gibbs_symbolic.errors import TooLarge

# A table this long holds about 200 MB of balls.
LONGEST_TABLE = 10**6

Rises = Callable[[int], bool]
"""Whether pmf(x + 1) > pmf(x), for certain."""


class Slope(NamedTuple):
    """``length`` values (None for no end) from ``peak``, by steps of 1 or -1, along which the pmf never rises."""

    peak: int
    step: int
    length: int | None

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

    @abstractmethod
    def slopes(self, rises: Rises) -> list[Slope]:
        """The support, cut into stretches on which the pmf is monotone."""

    def start(self) -> int:
        """A value at which to begin a search. Only the speed depends on it."""
        return self.low

    def stride(self, reach: int) -> int:
        """How far from ``low`` to look next in a support with no end, having looked as far as ``reach``."""
        return 2 * reach


class Table(Bounds):
    """Any law, from ``entries()``: its probabilities from ``low`` on, as balls at the working precision."""

    def __init__(self, low: int, high: int | None, entries: Callable[[], Iterator[arb]]) -> None:
        self.low, self.high, self._entries = low, high, entries
        self._bits = 0

    def pmf(self, x: int, bits: int) -> arb:
        return self._row(x, bits)[0]

    def cdf(self, x: int, bits: int) -> arb:
        return self._row(x, bits)[1]

    def slopes(self, rises: Rises) -> list[Slope]:
        if self.high is None:
            raise TooLarge("the modes of this law cannot be found: its support has no end, and its terms no ratio")
        runs = ((rising, list(run)) for rising, run in groupby(range(self.low, self.high), rises))
        return [*(Slope.between(run[0], run[-1], rising) for rising, run in runs), Slope(self.high, 1, 1)]

    def _row(self, x: int, bits: int) -> tuple[arb, arb]:
        if x - self.low >= LONGEST_TABLE:
            raise TooLarge(f"this law must be added up entry by entry, and the limit is {LONGEST_TABLE:,} entries")
        # An entry that comes from the one before loses a few ulps a step, and so does the running sum.
        with ctx.workprec(max(bits, self._bits) + 2 * LONGEST_TABLE.bit_length()):
            if bits > self._bits:
                self._bits, self._rest = bits, self._entries()
                self._rows: list[tuple[arb, arb]] = []
            while len(self._rows) <= x - self.low:
                entry = next(self._rest)
                self._rows.append((entry, entry + self._rows[-1][1] if self._rows else entry))
        return self._rows[x - self.low]


def first_true(test: Callable[[int], bool], end: int | None) -> int:
    """The least i >= 0 that passes a test which stays true once it is true; ``end`` passes untested.

    It doubles and then bisects, so it tests nothing past twice the answer.
    """
    below, above = -1, 0
    while above != end and not test(above):
        below, above = above, 2 * above + 1 if end is None else min(2 * above + 1, end)
    while above - below > 1:
        middle = (below + above) // 2
        below, above = (below, middle) if test(middle) else (middle, above)
    return above


def floor(x: arb) -> int:
    """The floor of the ball's midpoint."""
    mantissa, exponent = map(int, x.mid().man_exp())
    return mantissa << exponent if exponent >= 0 else mantissa >> -exponent
