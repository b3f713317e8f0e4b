"""A long law whose entries are slow to compute: only those near its peak are added up."""

from collections.abc import Callable, Iterator

from flint import arb, ctx

from ..errors import TooLarge
from ..numerics.locating import first_true
from .bounds import Bounds
from .tabulated import Table


class Window(Bounds):
    """Any law, from ``entry(x)`` and ``entries(first, last)``, of which at most ``longest`` are taken.

    The window is found by guessing that there is one peak. The bound does not rest on that guess: what lies
    outside the window is 1 less what lies inside.
    """

    high: int

    def __init__(
        self,
        low: int,
        high: int,
        entry: Callable[[int], arb],
        entries: Callable[[int, int], Iterator[arb]],
        longest: int,
    ) -> None:
        self.low, self.high, self._entry, self._entries, self._longest = low, high, entry, entries, longest
        self._bits = 0

    def pmf(self, x: int, bits: int) -> arb:
        with ctx.workprec(bits + 64):
            return self._entry(x)

    def cdf(self, x: int, bits: int) -> arb:
        # The work grows with the root of the accuracy, and half the bits asked settle nearly every comparison.
        if bits > self._bits:
            self._bits = bits
            self._open(*self._edges(bits // 2))
            if not self._outside < arb(2) ** (8 - bits // 2):
                self._open(self.low, self.high)
        with ctx.workprec(2 * self._bits):
            inside = self._table.cdf(min(x, self._last), self._bits) if x >= self._table.low else arb(0)
            return inside + self._outside.union(0)

    def has_slopes(self) -> bool:
        return False

    def _edges(self, bits: int) -> tuple[int, int]:
        low, high, small = self.low, self.high, arb(2) ** -bits
        peak = low + first_true(lambda i: not self.pmf(low + i + 1, bits) > self.pmf(low + i, bits), high - low)
        before = first_true(lambda i: (i + 1) * self.pmf(peak - i, bits) < small, peak - low)
        after = first_true(lambda i: (i + 1) * self.pmf(peak + i, bits) < small, high - peak)
        return peak - before, peak + after

    def _open(self, first: int, last: int) -> None:
        if last - first >= self._longest:
            raise TooLarge(
                f"this law must be added up entry by entry; {last - first + 1:,} of them count, "
                f"and the limit is {self._longest:,}"
            )
        self._table, self._last = Table(first, last, lambda: self._entries(first, last)), last
        with ctx.workprec(2 * self._bits):
            self._outside = 1 - self._table.cdf(last, self._bits)
