"""A tally of the new species, of which only as much is integrated as a question needs.

Each circle serves a stretch of the numbers j of new species. Given j, the tally is at most a sum of j coins, so all but
a negligible share of a stretch's chance lies in a band of values. A stretch whose band is below x adds its whole
chance to cdf(x), and one whose band is above adds nothing. So a law with no sharp peak takes only a few of its circles.
The least j may need circles of very many points. They are then taken by inclusion and exclusion instead.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

from flint import arb, ctx, fmpq

from ...arithmetic.limits import fits
from ...quantiles import Bulk, Table
from .marked_species import MarkedSpecies
from .new_tally_sums import among_few_species, greatest_values
from .seatings import Part, likely_weights, parts, precision_for
from .tallies import Tally, middle_bits

# From this many species on, and one more for each bit of accuracy, the peak on a circle is mostly sharp.
_FEW_SPECIES = 20
# A circle of this many points is slower than the moments of those first species.
_MANY_POINTS = 1000
# Series of this length take about half a second. With fewer individuals left, a circle may have no sharp peak.
_FEW_LEFT = 400


@dataclass(frozen=True)
class NewTally(Tally):
    """The number of new species seen ``times`` times."""

    _counts_new, _tail_bits = True, 1500

    def integrand(self, scale: arb) -> MarkedSpecies:
        return MarkedSpecies(self.state, self.times, scale)

    def bulk(self, bits: int) -> Bulk:
        return _stretches(self, bits).whole()

    def cdf(self, x: int, bits: int) -> arb:
        return _stretches(self, bits).cdf(x)

    def chances(self, values: range) -> Iterator[arb]:
        """The greatest values, which leave few individuals to the other species, are short sums."""
        first = min(max(-((_FEW_LEFT - self.state["m"]) // self.times), values[0]), values.stop)
        below, top = range(values[0], first), range(first, values.stop)
        return chain(
            self._on_circles(below) if below else (), greatest_values(self.state, self.times, top) if top else ()
        )

    def _on_circles(self, values: range) -> Iterator[arb]:
        """Values that have some digits get the rest from a higher precision, if the whole law is many circles."""
        stretches = _stretches(self, middle_bits(ctx.prec) + (len(values) - 1).bit_length())
        if stretches.is_wide():
            stretches.require(values)
            if all(stretches.pmf(x).rel_accuracy_bits() > ctx.prec // 4 for x in (values[0], values[-1])):
                return map(stretches.pmf, values)
        return super().chances(values)


class _Stretch(NamedTuple):
    """Some j, on the circle of ``part`` or with none; the values that they give; and their chance."""

    js: range
    part: Part | None
    band: range
    chance: arb


class _Stretches:
    """The circles of a tally, each integrated when first needed. Every result has an error near 2**-bits."""

    def __init__(self, tally: NewTally, bits: int) -> None:
        self._state, self._times, self._bits, self._integral = tally.state, tally.times, bits, cache(self._integrate)
        with precision_for(self._state, bits):
            self._species = species = tally.integrand(arb(1))
            weights, likely = likely_weights(self._state, bits)
            found, error = parts(weights, species, bits)
            self._tolerance, self._all = arb(2) ** -(bits + 4), []
            slow = [part.weights for part in found if part.circle.kept > _MANY_POINTS]
            stops = [bits + _FEW_SPECIES, *(each.last + 1 for each in slow)]
            stop = max(stop for stop in stops if stop == stops[0] or fits(_bits_for_few(stop, self._times)))
            few = range(weights.first, min(stop, weights.last + 1))
            if any(each.first in few for each in slow):
                last = max(part.weights.last for part in found if part.weights.first in few)
                rest = weights.between(few.stop, max(last + 1, few.stop))
                again, more_error = parts(rest, species, bits)
                found, error = [part for part in found if part.weights.first not in few] + again, error + more_error
                self._all.append(_Stretch(few, None, range(few.stop), sum(likely.chances[: len(few)], arb(0))))
            self._all += [self._stretch(part, likely) for part in found]
            # A stretch that is not integrated loses one tolerance outside its band.
            self._error = error + likely.error + len(found) * self._tolerance

    def _stretch(self, part: Part, likely: Bulk) -> _Stretch:
        first, last = part.weights.first, part.weights.last
        chance = sum(likely.chances[first - likely.first : last + 1 - likely.first], arb(0))
        return _Stretch(range(first, last + 1), part, self._species.band(part, self._tolerance), chance)

    def is_wide(self) -> bool:
        """Whether some bands do not meet."""
        return max(each.band[0] for each in self._all) > min(each.band[-1] for each in self._all)

    def require(self, values: range) -> None:
        """Refuse these values if their circles are too much work."""
        needed = [each.part for each in self._all if each.band[0] <= values[-1] and values[0] <= each.band[-1]]
        with precision_for(self._state, self._bits):
            self._species.require([part for part in needed if part], self._bits)

    def bracket(self, level: fmpq) -> tuple[int | None, int | None]:
        """Values at which the cdf is certainly below the level, and certainly not, from the bands alone."""
        with precision_for(self._state, self._bits):
            starts, ends = (sorted(self._all, key=lambda each: each.band[end]) for end in (0, -1))  # noqa: B023
            through = zip(starts, accumulate(each.chance for each in starts), strict=True)
            below = next((each.band[0] - 1 for each, total in through if not total + self._error < level), None)
            through = zip(ends, accumulate(each.chance for each in ends), strict=True)
            above = next((each.band[-1] for each, total in through if total - self._error >= level), None)
        return below if self._error < level else None, above

    def pmf(self, x: int) -> arb:
        self.require(range(x, x + 1))
        with precision_for(self._state, self._bits):
            return self._widened(sum(self._integral(place)[0].pmf(x) for place in self._around(x)))

    def cdf(self, x: int) -> arb:
        self.require(range(x, x + 1))
        with precision_for(self._state, self._bits):
            around = map(self._integral, self._around(x))
            passed = sum(each.chance for each in self._all if each.band[-1] < x)
            return self._widened(passed + sum(bulk.widened(totals[x - bulk.first]) for bulk, totals in around))

    def whole(self) -> Bulk:
        self.require(range(self._state["m"] + 1))
        with precision_for(self._state, self._bits):
            return Bulk.total([self._integral(place)[0] for place in range(len(self._all))], self._error)

    def _around(self, x: int) -> list[int]:
        return [place for place, each in enumerate(self._all) if x in each.band]

    def _integrate(self, place: int) -> tuple[Bulk, list[arb]]:
        """The chances in a stretch, and the sums of those up to each value."""
        js, part, _, _ = self._all[place]
        bulk = (
            self._species.integral(part, self._tolerance) if part else among_few_species(self._state, self._times, js)
        )
        return bulk, list(accumulate(bulk.chances))

    def _widened(self, value: arb | int) -> arb:
        return value + arb(0, self._error.abs_upper())


def _bits_for_few(species: int, times: int) -> int:
    """The work of `among_few_species`, whose precision grows with their number."""
    return times * species**2 * (200 + species // 5)


_stretches = lru_cache(maxsize=4)(_Stretches)


class NewTallyBounds(Table):
    """The enclosures that the searches for quantiles and likely values ask for."""

    high: int

    def __init__(self, tally: NewTally, low: int, high: int) -> None:
        self.low, self.high, self._tally, self._bits = low, high, tally, 0

    def _at(self, bits: int) -> _Stretches:
        # The work grows with the accuracy, and half the bits asked settle nearly every comparison.
        if bits // 2 > self._bits:
            self._bits = bits // 2 + 8
        return _stretches(self._tally, self._bits)

    def pmf(self, x: int, bits: int) -> arb:
        return self._at(bits).pmf(x)

    def cdf(self, x: int, bits: int) -> arb:
        return self._at(bits).cdf(x)

    def _least(self, last: int, spare: fmpq, bits: int) -> arb | None:
        """The values are walked from the lowest, so their circles count together against the size limit."""
        if last.bit_count() == 1:
            self._at(bits).require(range(2 * last))
        return super()._least(last, spare, bits)

    def is_wide(self) -> bool:
        return self._at(64).is_wide()

    def bracket(self, level: fmpq) -> tuple[int, int]:
        below, above = (stretches := self._at(64)).bracket(level)
        below = self.low - 1 if below is None else max(below, self.low - 1)
        above = self.high if above is None else min(above, self.high)
        stretches.require(range(below, above + 1))
        return below, above
