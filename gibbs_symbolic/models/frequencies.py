"""Counts of species by how often they are seen: laws that come from their factorial moments.

The moment of order r is the sum, over ordered choices of r species, of the chance that all of them count. That is
the chance to seat their individuals first, times the chance that the others avoid them. Equation numbers are those
of "Yet another application of marginals of multivariate Gibbs distributions".
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import comb, factorial, perm
from operator import mul
from typing import Any

import sympy
from sympy import Expr, Sum

from ..arithmetic import progress, require_size
from ..errors import GibbsError
from ..notation import falling, lah, rising
from .calculation import Numbers
from .derivation import Derivation
from .family import derived
from .law import Law, exceeds, is_positive, plain
from .laws import require_order
from .state import State
from .symbols import a, are_whole, k, m, n, r, s, times

Histogram = tuple[tuple[Any, int], ...]

# What one term of the sums here counts against the size limit, exact or certified: each is a few steps in Python.
TERM_BITS = 800


@dataclass(frozen=True, repr=False)
class MomentLaw(Law):
    """A bounded law, whose probabilities follow from its moments by inclusion and exclusion."""

    def _pmf(self, numbers: Numbers, x: Any) -> Any:
        if not are_whole(x):
            raise GibbsError(f"x = {x} is symbolic, but a probability of {self.name} needs a whole number for it")
        return next(self._probabilities(numbers, x, x))

    def _probabilities(self, numbers: Numbers, low: int, high: int) -> Iterator[Any]:
        if not are_whole(self.high):
            raise GibbsError(f"the probabilities of {self.name} need a known greatest value, not {self.high}")
        orders = range(low, self.high + 1)
        require_size(self.high**2 * TERM_BITS, "a law from {} factorial moments", self.high, growth=2)
        moments = [moment / factorial(r) for r, moment in zip(orders, self._moments(numbers, orders), strict=True)]
        for x in progress(range(low, high + 1), high - low + 1, "probabilities"):
            yield numbers.total((-1) ** (r - x) * comb(r, x) * moments[r - low] for r in range(x, self.high + 1))


@dataclass(frozen=True, repr=False)
class NewFrequencyLaw(MomentLaw):
    """The number of new species seen exactly l times among the m. Before any sample, n = k = 0."""

    state: State

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        state = self.state.at(r=r)
        first = _first_of_sample if state["n"] == 0 else _first_of_new
        rest = _after_seating(state, r * state["l"], r)
        lead = state.value(first, numbers)
        if _is_zero(lead):
            return lead
        return _if_enough(state, lead * rest.avoiding([r * (state["l"] - state.model.alpha)], numbers)[0])


@dataclass(frozen=True, repr=False)
class OldFrequencyLaw(MomentLaw):
    """The number of old species seen exactly l times among the m, given the histogram or only n and k."""

    state: State
    histogram: Histogram | None

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        if self.histogram is not None or (are_whole(r) and self._has_totals(numbers)):
            require_order(r, self)
            return self._moments(numbers, range(r, r + 1))[0]
        state = self.state.at(r=r)
        avoid = state.at(a=a).route(Derivation.avoid, numbers)
        return _if_enough(state, numbers.value(_incomplete(state.model.family.derivation, avoid), state.values))

    def _moments(self, numbers: Numbers, orders: range) -> list[Any]:
        """(10), from the weights of the sets of r species, by the number of individuals that they hold."""
        if exceeds(orders[-1], self.high):
            return super()._moments(numbers, orders)
        if self.histogram is not None:
            sets = _subsets(self.histogram, self.state.model.alpha, self.state["l"], orders[-1], numbers)
            by_order = [(r, factorial(r), sets[r]) for r in orders]
        elif self._has_totals(numbers):
            by_order = [(r, 1, self._expected_subsets(r, numbers)) for r in orders]
        else:
            return super()._moments(numbers, orders)
        shared = self._shared_chances(by_order, numbers)
        moments = []
        for order, arrangements, weights in progress(by_order, len(orders), "moments"):
            state, extra = self.state.at(r=order), plain(order * (self.state["l"] - self.state.model.alpha))
            moment = arrangements * state.value(_first_of_old, numbers)
            if not _is_zero(moment):
                rest = _after_seating(state, order * state["l"], 0)
                chances = [shared[s + extra] for s in weights] if shared else rest.avoiding(weights, numbers, extra)
                moment *= numbers.total(map(mul, weights.values(), chances))
            moments.append(_if_enough(state, moment))
        return moments

    def _has_totals(self, numbers: Numbers) -> bool:
        """Whether (9) is better taken term by term, since a recurrence gives all its inner sums."""
        return are_whole(self.state["n"], self.state["k"]) and bool(self.state.recurrence(Derivation.avoid, numbers))

    def _expected_subsets(self, r: int, numbers: Numbers) -> dict[int, Any]:
        terms = self.state["n"] - self.state["k"] + 1
        weights = enumerate(self.state.at(r=r).table(Derivation.subsets, "s", r, r + terms - 1, numbers), r)
        if numbers.certified and self.state["l"] == 0:
            return _those_that_count(weights, numbers.number(perm(self.state["k"], r)))
        require_size(terms * TERM_BITS, "looking backward with n - k = {} and no block sizes", terms)
        return dict(weights)

    def _shared_chances(self, by_order: list[tuple[int, int, dict[Any, Any]]], numbers: Numbers) -> dict[Any, Any]:
        """At l = 0 and alpha = -1, all orders need the chances to avoid the same few weights."""
        if self.state["l"] != 0 or self.state.model.alpha != -1:
            return {}
        weights = list({s + r for r, _, sets in by_order for s in sets})
        return dict(zip(weights, self.state.avoiding(weights, numbers), strict=True))


@dataclass(frozen=True, repr=False)
class ReobservedLaw(MomentLaw):
    """The number of old species seen again: k, less the number ``missed``."""

    missed: OldFrequencyLaw

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        require_order(r, self)
        return self._moments(numbers, range(r, r + 1))[0]

    def _moments(self, numbers: Numbers, orders: range) -> list[Any]:
        """(7)."""
        k = self.missed.state["k"]
        last = min(orders[-1], k) if are_whole(k) else orders[-1]
        missed = [numbers.number(1), *(self.missed._moments(numbers, range(1, last + 1)) if last else ())]
        return [
            (-1) ** r * numbers.total(numbers.number(_lah(r, v, k)) * each for v, each in enumerate(missed[: r + 1]))
            for r in orders
        ]

    def _variance(self, numbers: Numbers) -> Any:
        return self.missed._variance(numbers)


def _those_that_count(weights: Iterator[tuple[int, Any]], total: Any) -> dict[int, Any]:
    """The first of some positive balls of known total, until the rest is lost in rounding.

    Each multiplies a chance that falls as the set grows, so the rest is enclosed by widening the last one kept.
    """
    kept: dict[int, Any] = {}
    for size, weight in weights:
        total -= weight
        if not total > 0:
            return kept | {size: weight + total.union(0)}
        kept[size] = weight
    return kept


def _if_enough(state: State, moment: Any) -> Any:
    """A moment is 0 for m < r l. Its formula says so at one short; below that a sum in it has reversed limits."""
    needed = state["r"] * state["l"]
    if are_whole(state["m"]) or not are_whole(needed) or needed < 2:
        return moment
    return sympy.Piecewise((moment, state["m"] >= needed), (0, True))


def _is_zero(x: Any) -> bool:
    """For a ball this is not the opposite of ``!=``, which holds only if it certainly is not zero."""
    return bool(x == 0)


def _lah(r: int, v: int, k: Any) -> Any:
    return (-1) ** (r - v) * comb(r, v) * perm(k - v, r - v) if are_whole(k) else lah(r, v, k).doit()


def _after_seating(state: State, individuals: Any, species: Any) -> State:
    """The state when so many of the m have joined the sample, and brought so many species."""
    n, k, m = state["n"] + individuals, state["k"] + species, state["m"] - individuals
    return state.at(n=plain(n), k=plain(k), m=0 if is_positive(-m) else plain(m))


def _places() -> Expr:
    """The ways to pick l of the m individuals for each of r species."""
    return falling(m, r * times) / sympy.factorial(times) ** r


def _first_of_old(model: Derivation) -> Expr:
    return _places() * model.ratio(r * times, sympy.S.Zero)


def _first_of_new(model: Derivation) -> Expr:
    return _places() * rising(1 - model.alpha, times - 1) ** r * model.ratio(r * times, r)


def _first_of_sample(model: Derivation) -> Expr:
    return _places() * rising(1 - model.alpha, times - 1) ** r * model.V.xreplace({n: r * times, k: r})


@lru_cache(maxsize=128)
def _incomplete(model: Derivation, avoid: Expr) -> Expr:
    """(9), with alpha - l as the parameter of its first Stirling number."""
    avoid = avoid.xreplace({n: n + r * times, m: m - r * times, a: s + r * (times - model.alpha)})
    return _first_of_old(model) * Sum(derived(model, Derivation.subsets) * avoid, (s, r, n - k + r))


def _subsets(histogram: Histogram, alpha: Expr, times: Any, most: int, numbers: Numbers) -> list[dict[Any, Any]]:
    """For r up to ``most``: by their number of individuals, the sum over sets of r species of prod (size - alpha)_l.

    These are the coefficients of the product of (1 + x y^size (size - alpha)_l)^count over the histogram.
    """
    sets: list[dict[Any, Any]] = [defaultdict(int) for _ in range(most + 1)]
    sets[0][0] = numbers.number(1)
    for size, count in progress(histogram, len(histogram), "sets of species"):
        weight = numbers.value(rising(a, s), {"a": size - alpha, "s": times})
        factors = [comb(count, taken) * weight**taken for taken in range(min(count, most) + 1)]
        for chosen in reversed(range(most)):
            for total, sofar in sets[chosen].items():
                for taken, factor in enumerate(factors[1 : most - chosen + 1], 1):
                    sets[chosen + taken][total + taken * size] += sofar * factor
    return sets


def expected_species(state: State, histogram: Histogram | None, numbers: Numbers, last: bool) -> Any:
    """The expected number of species seen l times among all n + m; if ``last``, that hold the last individual.

    A species with t of the m individuals holds the last of them with chance t/m.
    """
    m, times = state["m"], state["l"]
    if not are_whole(times):
        raise GibbsError(f"times must be a whole number here, not the symbolic {times}")

    def part(law: Law, among_new: int) -> Any:
        return law.moment(numbers, 1) * numbers.number(sympy.S(among_new) / m if last else 1)

    total = part(NewFrequencyLaw("", 0, 1, state), times)
    for size, count in _blocks_up_to(state, histogram, times, numbers):
        total += count * part(OldFrequencyLaw("", 0, 1, state.at(l=times - size), ((size, 1),)), times - size)
    return total


def _blocks_up_to(state: State, histogram: Histogram | None, most: int, numbers: Numbers) -> list[tuple[int, Any]]:
    """The number of old species of each size up to ``most``, or its mean under incomplete information."""
    if histogram is None:
        spare = state["n"] - state["k"]
        sizes = range(1, (min(most, spare + 1) if are_whole(spare) else most) + 1)
        return [(size, state.at(r=1, l=0, s=size).value(Derivation.subsets, numbers)) for size in sizes]
    if not all(are_whole(size) for size, _ in histogram):
        raise GibbsError("species can be counted by times seen only if the sizes of the blocks are numbers")
    return [(size, count) for size, count in histogram if size <= most]
