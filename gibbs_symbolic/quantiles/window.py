"""A long law whose entries are slow to compute: only those near its peak are added up."""

from collections.abc import Callable, Iterator

from flint import arb, ctx

from ..errors import TooLarge
from ..numerics.locating import first_true
from .listed import Bulk, Listed
from .tabulated import Table


class Window(Listed):
    """Any law, from ``entry(x)`` and ``entries(first, last)``, of which at most ``longest`` are taken.

    The window is found by guessing that there is one peak. The bound does not rest on that guess: what lies
    outside the window is 1 less what lies inside.
    """

    def __init__(
        self,
        low: int,
        high: int,
        entry: Callable[[int], arb],
        entries: Callable[[int, int], Iterator[arb]],
        longest: int,
    ) -> None:
        super().__init__(low, high, self._near_the_peak)
        self._entry, self._run, self._longest = entry, entries, longest

    def _near_the_peak(self, bits: int) -> Bulk:
        with ctx.workprec(bits + 64):
            bulk = self._between(*self._edges(bits), bits)
            return bulk if bulk.error < arb(2) ** (8 - bits) else self._between(self.low, self.high, bits)

    def _edges(self, bits: int) -> tuple[int, int]:
        low, high, entry, small = self.low, self.high, self._entry, arb(2) ** -bits
        peak = low + first_true(lambda i: not entry(low + i + 1) > entry(low + i), high - low)
        before = first_true(lambda i: (i + 1) * entry(peak - i) < small, peak - low)
        after = first_true(lambda i: (i + 1) * entry(peak + i) < small, high - peak)
        return peak - before, peak + after

    def _between(self, first: int, last: int, bits: int) -> Bulk:
        if last - first >= self._longest:
            raise TooLarge(
                f"this law must be added up entry by entry; {last - first + 1:,} of them count, "
                f"and the limit is {self._longest:,}"
            )
        table = Table(first, last, lambda: self._run(first, last))
        outside = 1 - table.cdf(last, bits)
        return Bulk(first, [table.pmf(x, bits) for x in range(first, last + 1)], outside.abs_upper())
