"""A law whose likely values are enclosed all at once, with one bound on everything else."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from operator import add
from typing import NamedTuple

from flint import arb, ctx, fmpq

from .bounds import Rises, Slope
from .tabulated import Table, slopes_of


class Bulk(NamedTuple):
    """The ``chances`` of the values from ``first`` on, and 0 for all others. The errors add up to at most ``error``."""

    first: int
    chances: list[arb]
    error: arb

    @classmethod
    def total(cls, bulks: Sequence["Bulk"], error: arb) -> "Bulk":
        """The sum of these parts of a law, with one more error."""
        first = min((bulk.first for bulk in bulks), default=0)
        chances = [arb(0)] * (max((bulk.values.stop for bulk in bulks), default=0) - first)
        for bulk in bulks:
            place = slice(bulk.first - first, bulk.values.stop - first)
            chances[place] = map(add, chances[place], bulk.chances)
        return cls(first, chances, sum((bulk.error for bulk in bulks), error))

    @property
    def values(self) -> range:
        return range(self.first, self.first + len(self.chances))

    def pmf(self, x: int) -> arb:
        return self.widened(self.chances[x - self.first] if x in self.values else arb(0))

    def cdf(self, x: int) -> arb:
        return self.widened(sum(self.chances[: max(x + 1 - self.first, 0)], arb(0)))

    def widened(self, value: arb, scale: int = 1) -> arb:
        """The mean of a function that is at most ``scale`` in size, from its sum over the chances."""
        return value + arb(0, (self.error * scale).abs_upper())


class Listed(Table):
    """Any law, from ``bulk(bits)``, whose error is near 2**-bits."""

    high: int

    def __init__(self, low: int, high: int, bulk: Callable[[int], Bulk]) -> None:
        self.low, self.high, self._enclose, self._bits = low, high, bulk, 0

    def _row(self, x: int, bits: int) -> tuple[arb, arb]:
        # The work grows with the accuracy, and half the bits asked settle nearly every comparison.
        if bits // 2 > self._bits:
            self._bits = bits // 2 + 8
            self._bulk = self._enclose(self._bits)
            with ctx.workprec(2 * bits):
                self._totals = list(accumulate(self._bulk.chances, initial=self._bulk.widened(arb(0))))
        return self._bulk.pmf(x), self._totals[min(max(x + 1 - self._bulk.first, 0), len(self._totals) - 1)]

    def slopes(self, rises: Rises, spare: fmpq) -> list[Slope]:
        """Values under spare/(2 N) are left out, for N listed values, once all the errors are under that."""
        bits = 16 + ((self.high - self.low + 1) / spare).floor().bit_length()
        self._row(self.low, 2 * bits)
        with ctx.workprec(2 * bits):
            bulk, least = self._bulk, arb(spare) / (2 * len(self._bulk.chances) + 2)
            if not bulk.error < least:
                return super().slopes(rises, spare)
            error, values = bulk.widened(arb(0)), range(self.low, self.high + 1)
            kept = {x for x, p in enumerate(bulk.chances, bulk.first) if not p + error < least and x in values}
        return slopes_of(kept, rises)

    def start(self) -> int:
        self._row(self.low, 64)
        return next((x for x, total in zip(self._bulk.values, self._totals, strict=False) if total > 0.5), self.low)
