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
from typing import Any

import sympy
from sympy import Expr, Sum

from gibbs_symbolic.arithmetic import progress
from gibbs_symbolic.errors import GibbsError
from gibbs_symbolic.models.calculation import Numbers
from gibbs_symbolic.models.derivation import Derivation
from gibbs_symbolic.models.family import derived
from gibbs_symbolic.models.law import Law, is_positive, plain
from gibbs_symbolic.models.laws import require_order
from gibbs_symbolic.models.state import State
from gibbs_symbolic.models.symbols import a, are_whole, k, m, n, r, s, times
from gibbs_symbolic.notation import falling, lah, rising

Histogram = tuple[tuple[Any, int], ...]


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
        moments = [moment / factorial(r) for r, moment in zip(orders, self._moments(numbers, orders), strict=True)]
        for x in progress(range(low, high + 1), high - low + 1, "probabilities"):
            yield numbers.total((-1) ** (r - x) * comb(r, x) * moments[r - low] for r in range(x, self.high + 1))

    def _moments(self, numbers: Numbers, orders: range) -> list[Any]:
        return [self.moment(numbers, r) for r in progress(orders, len(orders), "moments")]


@dataclass(frozen=True, repr=False)
class NewFrequencyLaw(MomentLaw):
    """The number of new species seen exactly l times among the m. Before any sample, n = k = 0."""

    state: State

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        state = self.state.at(r=r)
        first = _first_of_sample if state["n"] == 0 else _first_of_new
        rest = _after_seating(state, r * state["l"], r)
        lead = state.value(first, numbers)
        return lead if lead == 0 else lead * rest.avoiding([r * (state["l"] - state.model.alpha)], numbers)[0]


@dataclass(frozen=True, repr=False)
class OldFrequencyLaw(MomentLaw):
    """The number of old species seen exactly l times among the m, given the histogram or only n and k."""

    state: State
    histogram: Histogram | None

    def _moment(self, numbers: Numbers, r: Any) -> Any:
        if self.histogram is not None:
            require_order(r, self)
            return self._moments(numbers, range(r, r + 1))[0]
        state = self.state.at(r=r)
        if not (are_whole(state["n"], state["k"], r) and state.recurrence(Derivation.avoid, numbers)):
            avoid = state.at(a=a).route(Derivation.avoid, numbers)
            return numbers.value(_incomplete(state.model.family.derivation, avoid), state.values)
        totals = range(r, state["n"] - state["k"] + r + 1)
        weights = state.table(Derivation.subsets, "s", totals[0], totals[-1], numbers)
        return self._weighted(numbers, r, dict(zip(totals, weights, strict=True)))

    def _moments(self, numbers: Numbers, orders: range) -> list[Any]:
        if self.histogram is None:
            return super()._moments(numbers, orders)
        subsets = _subsets(self.histogram, self.state.model.alpha, self.state["l"], orders[-1], numbers)
        return [factorial(r) * self._weighted(numbers, r, subsets[r]) for r in progress(orders, len(orders), "moments")]

    def _weighted(self, numbers: Numbers, r: int, weights: dict[Any, Any]) -> Any:
        """(10), from the weights of the sets of r species, by the number of individuals that they hold."""
        state = self.state.at(r=r)
        lead = state.value(_first_of_old, numbers)
        if lead == 0:
            return lead
        extra = plain(r * (state["l"] - state.model.alpha))
        chances = _after_seating(state, r * state["l"], 0).avoiding([total + extra for total in weights], numbers)
        return lead * numbers.total(weight * chance for weight, chance in zip(weights.values(), chances, strict=True))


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
    for size, count in histogram:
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
