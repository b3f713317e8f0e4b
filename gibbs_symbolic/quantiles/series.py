"""A law whose terms have a rational ratio, added up in blocks that grow as long as the terms stay smooth.

A block is bounded in one of three ways. A short one is added term by term. One whose terms are all negligible
lies between 0 and its length times its greatest term. Otherwise `AnalyticTerm.partial_sums` sums a Taylor polynomial.
Far out in a tail that falls as a power, `sum_from_ends` gives the rest of the series at once.
"""

import math
from bisect import bisect_right
from collections.abc import Callable
from functools import cache, cached_property, reduce
from itertools import accumulate
from typing import NamedTuple

from flint import arb, ctx, fmpq, fmpz_poly

from ..errors import TooLarge
from ..numerics.locating import around_roots, largest_root
from ..numerics.tails import sum_from_ends
from .analytic_term import AnalyticTerm
from .bounds import Bounds, Rises, Slope

# One Taylor polynomial costs about as much as this many terms.
_SHORT = 1024
# Real samples take at most a few hundred blocks. This many take some ten seconds.
_MOST_BLOCKS = 5000
# The expansion of a power-law tail gains about 10 bits a term from this multiple of the squared roots on.
_FAR = 1024


class _Block(NamedTuple):
    start: int
    length: int
    before: arb  # the sum of all earlier blocks
    sum: Callable[[int], arb]  # of its first so many terms


class Series(Bounds):
    """The law with pmf(low) = first() and pmf(x + 1)/pmf(x) = up(x)/down(x), which is positive for low <= x < high."""

    def __init__(self, low: int, high: int | None, first: Callable[[], arb], up: fmpz_poly, down: fmpz_poly) -> None:
        self.low, self.high, self._up, self._down = low, high, up, down
        self._scale = largest_root(up, down) + abs(low) + 2
        self._term = cache(lambda bits: AnalyticTerm(low, first(), up, down))  # each at the precision for its bits
        self._blocks: dict[int, list[_Block]] = {}

    def pmf(self, x: int, bits: int) -> arb:
        with ctx.workprec(self._precision(bits)):
            return self._term(bits).value(x)

    def cdf(self, x: int, bits: int) -> arb:
        with ctx.workprec(self._precision(bits)):
            if self._is_in_power_tail(x):
                tail = sum_from_ends(self._term(bits).value, (self._up, self._down), x + 1, math.inf)
                assert tail is not None  # only a divergent series meets a logarithm
                return 1 - tail
            blocks = self._blocks.setdefault(bits, [])
            while not blocks or blocks[-1].start + blocks[-1].length <= x:
                blocks.append(self._next_block(blocks, bits))
            block = blocks[bisect_right(blocks, x, key=lambda block: block.start) - 1]
            return block.before + block.sum(x + 1 - block.start)

    def slopes(self, rises: Rises, spare: fmpq) -> list[Slope]:
        lasts = [*(cut - 1 for cut in self._cuts[1:]), self.high]
        return [Slope.between(x, last, self._rises(x)) for x, last in zip(self._cuts, lasts, strict=True)]

    def start(self) -> int:
        """The first mode."""
        return next((x for x in self._cuts if not self._rises(x)), self._cuts[-1])

    def stride(self, reach: int) -> int:
        return reach * reach if reach > self._scale**2 else 4 * reach

    def _is_in_power_tail(self, x: int) -> bool:
        """Whether the terms fall as a power, and x is far past the roots of their ratio and past their last turn."""
        is_power = self.high is None and (self._up - self._down).degree() < self._down.degree()
        return is_power and x >= _FAR * self._scale**2 and x >= self._cuts[-1]

    def _rises(self, x: int) -> bool:
        return abs(self._up(x)) > abs(self._down(x))

    @cached_property
    def _cuts(self) -> list[int]:
        """The first values of intervals in which the ratio stays on one side of 1."""
        near = around_roots((self._up - self._down) * self._down)
        return sorted({self.low} | {x for x in near if self.low < x and (self.high is None or x <= self.high)})

    def _precision(self, bits: int) -> int:
        """Logarithms of gamma functions cancel, and so do the terms of a Taylor polynomial."""
        return 2 * bits + 32 + 2 * self._scale.bit_length()

    def _next_block(self, blocks: list[_Block], bits: int) -> _Block:
        if len(blocks) >= _MOST_BLOCKS:
            raise TooLarge(f"a certified bound for this law would take over {_MOST_BLOCKS:,} blocks of its series")
        start, longest, before = self.low, _SHORT // 16, arb(0)
        if blocks:
            last = blocks[-1]
            start, longest, before = last.start + last.length, 4 * last.length, last.before + last.sum(last.length)
        if self.high is not None:
            longest = min(longest, self.high + 1 - start)
        term = self._term(bits)
        skipped, most = self._negligible(term, start, longest, bits)
        smooth = term.partial_sums(start, longest, max(skipped, _SHORT), bits) if skipped < longest else None
        if skipped and not smooth:
            return _Block(start, skipped, before, lambda count: most.union(0))
        length, total = smooth or self._term_by_term(term, start, min(longest, _SHORT))
        return _Block(start, length, before, total)

    def _negligible(self, term: AnalyticTerm, start: int, length: int, bits: int) -> tuple[int, arb]:
        """A number of terms from ``start`` whose sum is under 2**-bits, or 0 if there are few, and a bound on it."""
        while length > _SHORT:
            last = start + length - 1
            peaks = [start, last, *(x for cut in self._cuts for x in (cut - 1, cut) if start < x < last)]
            most = length * reduce(arb.max, map(term.value, peaks))
            if most < arb(2) ** -bits:
                return length, most
            length //= 4
        return 0, arb(0)

    def _term_by_term(self, term: AnalyticTerm, start: int, length: int) -> tuple[int, Callable[[int], arb]]:
        steps = range(start, start + length - 1)
        terms = accumulate(steps, lambda value, x: value * self._up(x) / self._down(x), initial=term.value(start))
        return length, list(accumulate(terms, initial=arb(0))).__getitem__
