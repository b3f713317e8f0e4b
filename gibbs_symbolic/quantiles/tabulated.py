"""The plainest way to enclose a law, and the one that always applies: entry by entry."""

from collections.abc import Callable, Iterator
from itertools import groupby

from flint import arb, ctx, fmpq

from ..errors import TooLarge
from .bounds import Bounds, Rises, Slope

# A table this long holds about 300 MB of balls.
LONGEST_TABLE = 10**6
# Inclusion and exclusion over k values cancels up to 2k bits, and is out of reach well before this.
_MOST_GUARD_BITS = 2**16
# Fewer bits would save nothing, and a search that went on to need these would make the table twice.
_LEAST_BITS = 64


class Table(Bounds):
    """Any law, from ``entries()``: its probabilities from ``low`` on, as balls at the working precision."""

    def __init__(self, low: int, high: int | None, entries: Callable[[], Iterator[arb]]) -> None:
        self.low, self.high, self._entries = low, high, entries
        self._bits, self._guard = 0, 64
        self._rows: list[tuple[arb, arb]] = []

    def pmf(self, x: int, bits: int) -> arb:
        return self._row(x, bits)[0]

    def cdf(self, x: int, bits: int) -> arb:
        return self._row(x, bits)[1]

    def slopes(self, rises: Rises, spare: fmpq) -> list[Slope]:
        """The values left out are under a bound on the tail past the first N. They hold under spare, with that tail."""
        bits = 64 + (1 / spare).floor().bit_length()
        with ctx.workprec(2 * bits):
            last = self.low
            while (least := self._least(last, spare, bits)) is None:
                last += 1
        return slopes_of({x for x in range(self.low, last + 1) if not self.pmf(x, bits) < least}, rises)

    def _least(self, last: int, spare: fmpq, bits: int) -> arb | None:
        """A threshold above all chances past ``last``, under which the values hold less than ``spare``."""
        size = last - self.low + 1
        least = arb(spare) / (2 * size)
        if last == self.high or (tail := 1 - self.cdf(last, bits)) < least:
            return least
        if size.bit_count() > 1 or not tail < arb(spare):  # The test below is long, so it is made at powers of two.
            return None
        least = (tail * 1.001).upper()
        chances = (self.pmf(x, bits) for x in range(self.low, last + 1))
        return least if sum((chance for chance in chances if not chance >= least), tail) < arb(spare) else None

    def _row(self, x: int, bits: int) -> tuple[arb, arb]:
        if bits > self._bits:
            self._bits, self._rows = max(bits, _LEAST_BITS), []
        while len(self._rows) <= x - self.low:
            if len(self._rows) >= LONGEST_TABLE:
                raise TooLarge(f"this law must be added up entry by entry, and the limit is {LONGEST_TABLE:,} entries")
            self._extend()
        return self._rows[x - self.low]

    def _extend(self) -> None:
        """Add a row, or start again with more bits if the entries cancel."""
        with ctx.workprec(self._bits + self._guard):
            if not self._rows:
                self._rest = self._entries()
            entry = next(self._rest)
            total = entry + self._rows[-1][1] if self._rows else entry
        if total.rad() < arb(2) ** -self._bits or self._guard >= _MOST_GUARD_BITS:
            self._rows.append((entry, total))
        else:
            self._guard, self._rows = 4 * self._guard, []


def slopes_of(kept: set[int], rises: Rises) -> list[Slope]:
    """These values, cut into slopes. One that ends a run of them gets a key of its own, and so stands alone."""
    runs = groupby(sorted(kept), lambda x: (None, rises(x)) if x + 1 in kept else (x, False))
    return [Slope.between(run[0], run[-1], rising) for (_, rising), values in runs if (run := list(values))]
