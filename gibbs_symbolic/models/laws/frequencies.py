"""Counts of species by how often they are seen: laws that come from their factorial moments.

The moment of order r is the sum, over ordered choices of r species, of the chance that all of them count. That is
the chance to seat their individuals first, times the chance that the others avoid them. Equation numbers are those
of "Yet another application of marginals of multivariate Gibbs distributions".
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from math import comb, perm
from operator import mul
from typing import Any

from flint import ctx
from sympy import Dummy, Eq, Expr, KroneckerDelta, Piecewise, S, Sum, factorial, oo

from ...arithmetic import progress
from ...notation import falling, lah, rising
from ...quantiles import Bounds
from ..calculation import BALLS, EXPRESSIONS, Numbers, vanishes_at_zero
from ..formulas.derivation import Derivation
from ..formulas.family import derived
from ..formulas.sizes import are_whole, exceeds, is_positive, plain, smallest
from ..formulas.symbols import a, k, m, n, r, s, times
from ..state import State
from . import subsets
from .avoiding import avoiding
from .known_sizes import OldTally
from .law import Law
from .likely_species import is_long_sum, is_numeric
from .new_tallies import NewTally, NewTallyBounds
from .subsets import BySize, Histogram
from .tallied_law import TalliedLaw
from .tallies import Tally
from .unknown_sizes import AveragedTally

# A formula for a symbolic number of times seen has a term for each of the m, and is written out up to so many.
_WRITTEN_OUT = 8
# The moments of the highest orders give so many of the greatest values.
_TOP_VALUES, _MOST_TOP_VALUES = 3, 400
# One species for each bit, and more of this much mass in all, give a circle a sharp peak.
_SHARP_MASS = 40


@dataclass(frozen=True, repr=False)
class NewFrequencyLaw(TalliedLaw):
    """The number of new species seen exactly l times among the m. Before any sample, n = k = 0."""

    state: State
    most_species: Any = oo
    _counts_old = False

    def _tally(self) -> Tally | None:
        return NewTally.of(self.state, None) if is_numeric(self.state) and are_whole(self.state["l"]) else None

    def _probabilities(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        """No sample has all but one of its individuals alone, and no ball would show that."""
        chances = super()._probabilities(numbers, low, high)
        never = self.state["m"] - 1 if self.state["n"] == 0 and self.state["l"] == 1 else None
        return (numbers.number(0) if x == never else chance for x, chance in enumerate(chances, low))

    def _enclosures(self) -> Bounds | None:
        tally = self._long_tally()
        if isinstance(tally, NewTally) and (bounds := NewTallyBounds(tally, self.low, self.high)).is_wide():
            return bounds
        return super()._enclosures()

    def _top_values(self) -> int:
        """In a finite population, the few species that are left may have to take most of the individuals."""
        state = self.state
        if state["n"] > 0 or self.high != self.most_species or state.at(a=a).route(Derivation.avoid, BALLS).has(Sum):
            return 0
        return min(ctx.prec + int(_SHARP_MASS / -state.alpha), _MOST_TOP_VALUES)

    def _short(self, moment: Any, least_times: int = 1) -> Any:
        return super()._short(moment, least_times)

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        state = self.state.at(r=r)
        first = _first_of_sample if state["n"] == 0 else _first_of_new
        rest = _after_seating(state, r * state["l"], r)
        lead = state.value(first, numbers)
        if _is_zero(lead):
            return lead
        moment = _if_enough(state, lead * avoiding(rest, [plain(r * (state["l"] - state.alpha))], numbers)[0])
        if are_whole(r):
            return moment
        # The formula divides by the weight of a sample with r more species, which may be empty or impossible.
        most = self.most_species
        return Piecewise((1, Eq(r, 0)), (0, most is not oo and state["k"] + r > most), (moment, True))


@dataclass(frozen=True, repr=False)
class OldFrequencyLaw(TalliedLaw):
    """The number of old species seen exactly l times among the m, given the histogram or only n and k.

    With a ``depth``, a set of r species that holds over r + depth individuals is only bounded.
    """

    state: State
    histogram: Histogram | None
    depth: int | None = None

    def _tally(self) -> Tally | None:
        if not (is_numeric(self.state) and are_whole(self.state["l"], *dict(self.histogram or ()))):
            return None
        if self.histogram is not None:
            return OldTally.of(self.state, self.histogram)
        return replace(AveragedTally.of(self.state, None), missed=self._to_depth)

    def _to_depth(self, depth: int) -> Iterator[Any]:
        return replace(self, depth=depth)._from_moments(BALLS, 0, self.high)

    def _complement_in(self) -> int | None:
        return self.state["k"] if self.state["l"] == 0 else None

    def _top_values(self) -> int:
        """The moment of order k has one term. Those just below have one for each size that a few species can have."""
        if self.high != self.state["k"]:
            return 0
        is_slow = self.histogram is None or is_long_sum(self.state.at(a=a), Derivation.avoid, BALLS)
        return 1 if is_slow else _TOP_VALUES

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        if self.histogram is not None and not are_whole(r):
            return self._by_cases(numbers, r)
        if are_whole(r) and (self.histogram is not None or self._has_totals(numbers)):
            return self._moments(numbers, range(r, r + 1))[0]
        state = self.state.at(r=r)
        avoid = state.at(a=a).route(Derivation.avoid, numbers)
        return _if_enough(state, numbers.value(_incomplete(state.family.derivation, avoid), state.values))

    def _moments(self, numbers: Numbers, orders: range) -> list[Any]:
        """The factorial moments (10), from the sums over the sets of r species that `subsets` gives."""
        if exceeds(orders[-1], self.high):
            return super()._moments(numbers, orders)
        if self.histogram is not None:
            sets = subsets.counted(self.state, self.histogram, orders, numbers)
        elif self._has_totals(numbers, len(orders)):
            sets = subsets.expected(self.state, orders, numbers, self.depth)
        else:
            return super()._moments(numbers, orders)
        by_order = list(zip(orders, sets, strict=True))
        shared = self._shared_chances(by_order, numbers)
        moments = []
        for order, sums in progress(by_order, len(orders), "moments"):
            state, extra = self.state.at(r=order), plain(order * (self.state["l"] - self.state.alpha))
            moment = state.value(_first_of_old, numbers)
            if not _is_zero(moment):
                rest = _after_seating(state, order * state["l"], 0)
                chances = [shared[s + extra] for s in sums] if shared else avoiding(rest, sums, numbers, extra)
                moment *= numbers.total(map(mul, sums.values(), chances))
            moments.append(_if_enough(state, moment))
        return moments

    def _by_cases(self, numbers: Numbers, r: Any) -> Any:
        """The moment of a symbolic order, case by case: a histogram gives no formula in the order."""
        moments = [1, *self._moments(numbers, range(1, self.high + 1))] if self.high else [1]
        return Piecewise(*((x, Eq(numbers.number(r), i)) for i, x in enumerate(moments)), (0, True))

    def _has_totals(self, numbers: Numbers, orders: int = 1) -> bool:
        """Whether (9) is better taken term by term, as its Stirling numbers or its inner sums then share work."""
        state = self.state
        is_slow = numbers.certified and (state.alpha != -1 or state.at(a=a).route(Derivation.avoid, numbers).has(Sum))
        in_bulk = orders >= subsets.MANY_ORDERS or is_slow
        shares = in_bulk and numbers is not EXPRESSIONS
        return are_whole(state["n"], state["k"]) and (shares or bool(state.recurrence(Derivation.avoid, numbers)))

    def _shared_chances(self, by_order: list[tuple[int, BySize]], numbers: Numbers) -> dict[Any, Any]:
        """The chances to avoid, by mass, if all orders need the same few: that is at l = 0 and alpha = -1."""
        if self.state["l"] != 0 or self.state.alpha != -1:
            return {}
        masses = list({s + r for r, sets in by_order for s in sets})
        return dict(zip(masses, avoiding(self.state, masses, numbers), strict=True))


@dataclass(frozen=True, repr=False)
class ReobservedLaw(TalliedLaw):
    """The number of old species seen again: k, less the number ``missed``."""

    missed: OldFrequencyLaw

    def _tally(self) -> Tally | None:
        return self.missed._tally()

    def _probabilities(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        """The table of the number missed, reversed; but if m < k, this law has fewer moments than the number missed."""
        k = self.missed.state["k"]
        if not (are_whole(k) and self.high == k):
            return super()._probabilities(numbers, low, high)
        return reversed(list(self.missed._probabilities(numbers, k - high, k - low)))

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        if not are_whole(r):
            v, k = Dummy("v", integer=True), self.missed.state["k"]
            return Sum((-1) ** r * lah(r, v, k) * self.missed.falling_moment(numbers, v), (v, 0, r))
        return self._moments(numbers, range(r, r + 1))[0]

    def _moments(self, numbers: Numbers, orders: range) -> list[Any]:
        """The factorial moments, from those of the number missed, by (7)."""
        k = self.missed.state["k"]
        last = min(orders[-1], k) if are_whole(k) else orders[-1]
        missed = [numbers.number(1), *(self.missed._moments(numbers, range(1, last + 1)) if last else ())]
        return [
            (-1) ** r * numbers.total(numbers.number(_lah(r, v, k)) * each for v, each in enumerate(missed[: r + 1]))
            for r in orders
        ]

    def _variance(self, numbers: Numbers) -> Any:
        return self.missed._variance(numbers)


def _if_enough(state: State, moment: Any) -> Any:
    """The moment, with the case 0 for m < r l, where its formula may have a pole or reversed limits."""
    more, needed = state["m"], state["r"] * state["l"]
    if needed == 0 or are_whole(more, needed) or (needed == 1 and vanishes_at_zero(moment, more)):
        return moment
    return Piecewise((moment, S(more) >= needed), (0, True))


def _is_zero(x: Any) -> bool:
    """Whether x is exactly 0. For a ball, ``!=`` is not the opposite: it holds only if x certainly is not."""
    return bool(x == 0)


def _lah(r: int, v: int, k: Any) -> Any:
    return (-1) ** (r - v) * comb(r, v) * perm(k - v, r - v) if are_whole(k) else lah(r, v, k).doit()


def _after_seating(state: State, individuals: Any, species: Any) -> State:
    """The state when so many of the m have joined the sample, and brought so many species."""
    n, k, m = state["n"] + individuals, state["k"] + species, state["m"] - individuals
    return state.at(n=plain(n), k=plain(k), m=0 if is_positive(-m) else plain(m))


def _places() -> Expr:
    """The ways to pick l of the m individuals for each of r species."""
    return falling(m, r * times) / factorial(times) ** r


def _first_of_old(model: Derivation) -> Expr:
    return _places() * model.ratio(r * times, S.Zero)


def _first_of_new(model: Derivation) -> Expr:
    return _places() * rising(1 - model.alpha, times - 1) ** r * model.ratio(r * times, r)


def _first_of_sample(model: Derivation) -> Expr:
    return _places() * rising(1 - model.alpha, times - 1) ** r * model.V.xreplace({n: r * times, k: r})


@lru_cache(maxsize=128)
def _incomplete(model: Derivation, avoid: Expr) -> Expr:
    """(9), with alpha - l as the parameter of its first Stirling number."""
    avoid = avoid.xreplace({n: n + r * times, m: m - r * times, a: s + r * (times - model.alpha)})
    return _first_of_old(model) * Sum(derived(model, Derivation.subsets) * avoid, (s, r, n - k + r))


def expected_species(state: State, histogram: Histogram | None, numbers: Numbers, last: bool) -> Any:
    """The expected number of species seen l times among all n + m; if ``last``, that hold the last individual.

    A species with t of the m individuals holds the last of them with chance t/m.
    """
    m, times = state["m"], state["l"]

    def part(law: Law, among_new: Any) -> Any:
        return law.falling_moment(numbers, 1) * numbers.number(S(among_new) / m if last else 1)

    def old(size: Any, among_new: Any) -> Any:
        return part(OldFrequencyLaw("", 0, 1, state.at(l=among_new), ((size, 1),)), among_new)

    def blocks(size: Any) -> Any:
        """The number of old species of this size, or its mean under incomplete information."""
        if histogram is None:
            return state.at(r=1, l=0, s=size).value(Derivation.subsets, numbers)
        return numbers.total(count * numbers.number(KroneckerDelta(size, each)) for each, count in histogram)

    def gaining(among_new: Any) -> Any:
        size = plain(times - among_new)
        possible = (S(size) >= 1) & (S(size) <= largest)
        return 0 if possible is S.false else Piecewise((blocks(size) * old(size, among_new), possible), (0, True))

    new, largest = part(NewFrequencyLaw("", 0, 1, state), times), state["n"] - state["k"] + 1
    if are_whole(times) and histogram is None:
        sizes = range(1, smallest(times, largest) + 1)
        return sum((blocks(size) * old(size, times - size) for size in sizes), new)
    if histogram is not None and are_whole(times, *dict(histogram)):
        return sum((count * old(size, times - size) for size, count in histogram if size <= times), new)
    if are_whole(m) and m <= _WRITTEN_OUT:
        return new + numbers.total(map(gaining, range(int(last), m + 1)))
    t = Dummy("t", integer=True)
    return new + Sum(gaining(t), (t, 0, m))
