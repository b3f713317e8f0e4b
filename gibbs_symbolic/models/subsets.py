"""Sets of r old species, by the number s of individuals that they hold: the weights of looking backward.

A set weighs the product of (size - alpha)_l over its species. The functions here give {s: the total weight of the
ordered sets of r species}, from the histogram or, as a mean, from n and k.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from math import comb, factorial, perm
from typing import Any

from flint import arb, arb_poly

from ..arithmetic import progress, require_size
from ..notation import rising
from .calculation import TERM_BITS, Numbers
from .derivation import Derivation
from .state import State
from .symbols import a, s

Histogram = tuple[tuple[Any, int], ...]
Weights = dict[Any, Any]

# From this many orders on, one triangle of Stirling numbers is quicker than two columns of it for each order.
MANY_ORDERS = 8
# Raising a series of balls to a power takes about as long, for each coefficient, as this many terms of a sum.
_TERMS_PER_POWER = 20
_WEIGHT = rising(a, s)


def counted(state: State, histogram: Histogram, orders: range, numbers: Numbers) -> list[Weights]:
    """From the product of (1 + x y^size (size - alpha)_l)^count over the histogram."""
    most, times = orders[-1], state["l"]
    sets: list[Weights] = [defaultdict(int, {} if r else {0: 1}) for r in range(most + 1)]
    for size, count in progress(histogram, len(histogram), "sets of species"):
        # Python's integers are several times quicker than any of the kinds of number.
        weight = 1 if times == 0 else numbers.value(_WEIGHT, {"a": size - state.model.alpha, "s": times})
        factors = [comb(count, taken) * weight**taken for taken in range(min(count, most) + 1)]
        for chosen in reversed(range(most)):
            for taken, factor in enumerate(factors[1 : most - chosen + 1], 1):
                larger, more = sets[chosen + taken], taken * size
                for total, sofar in sets[chosen].items():
                    larger[total + more] += sofar * factor
        if most >= MANY_ORDERS:
            _require_terms(sum(map(len, sets)))
    return [_times(sets[r], factorial(r)) for r in orders]


def expected(state: State, orders: range, numbers: Numbers) -> list[Weights]:
    """`Derivation.subsets` at every s."""
    spare = state["n"] - state["k"]
    if numbers.certified and (state.model.alpha != -1 or len(orders) >= MANY_ORDERS):
        _require_terms((len(orders) + _TERMS_PER_POWER) * (spare + 1))
        return _from_series(state, orders, numbers)
    if len(orders) >= MANY_ORDERS:
        _require_terms((state["k"] + 1) * (spare + 1))
        return _from_triangle(state, orders, numbers)
    if not (numbers.certified and state["l"] == 0):
        _require_terms(spare + 1)
    tables = {r: enumerate(state.at(r=r).table(Derivation.subsets, "s", r, r + spare, numbers), r) for r in orders}
    if numbers.certified and state["l"] == 0:
        return [_those_that_count(table, numbers.number(perm(state["k"], r))) for r, table in tables.items()]
    return [dict(table) for table in tables.values()]


def _from_series(state: State, orders: range, numbers: Numbers) -> list[Weights]:
    """For balls. S(j + d, j) is (j + d)!/j! times the coefficient of u^d in a j-th power, and the factorials cancel."""
    k, spare, alpha = state["k"], state["n"] - state["k"], numbers.number(state.model.alpha)
    others = _powers(alpha, range(k - orders[-1], k + 1), spare + 1)
    chosen = _powers(numbers.number(state.model.alpha - state["l"]), orders, spare + 1)
    each = numbers.value(_WEIGHT, {"a": 1 - state.model.alpha, "s": state["l"]})
    return [
        _times(
            {r + d: chosen[r][d] * others[k - r][spare - d] for d in range(spare + 1)},
            perm(k, r) * each**r / others[k][spare],
        )
        for r in orders
    ]


def _powers(alpha: arb, exponents: range, length: int) -> dict[int, arb_poly]:
    """These powers of the sum of (1 - alpha)_i u^i/(i + 1)!, whose terms are positive, to so many terms."""
    block = arb_poly(list(accumulate(range(1, length), lambda c, i: c * (i - alpha) / (i + 1), initial=arb(1))))
    power, bits = arb_poly([1]), f"{exponents[0]:b}"
    for bit in progress(bits, len(bits), "Stirling numbers"):
        power = (power * power).truncate(length)
        power = (power * block).truncate(length) if bit == "1" else power
    powers = accumulate(exponents[1:], lambda last, _: (last * block).truncate(length), initial=power)
    return dict(zip(exponents, powers, strict=True))


def _from_triangle(state: State, orders: range, numbers: Numbers) -> list[Weights]:
    n, k, times, alpha = state["n"], state["k"], state["l"], state.model.alpha
    others = _columns(numbers.number(alpha), k, n - k, numbers)
    chosen = others if times == 0 else _columns(numbers.number(alpha - times), orders[-1], n - k, numbers)
    each, places = numbers.value(_WEIGHT, {"a": 1 - alpha, "s": times}), [comb(n, s) for s in range(n + 1)]
    return [
        _times(
            {r + d: chosen[r][d] * others[k - r][n - k - d] * places[r + d] for d in range(n - k + 1)},
            factorial(r) * each**r / others[k][n - k],
        )
        for r in progress(orders, len(orders), "sets of species")
    ]


def _columns(alpha: Any, last: int, depth: int, numbers: Numbers) -> list[list[Any]]:
    """S(j + d, j) at [j][d], by the triangle's recurrence."""
    columns = [[numbers.number(int(d == 0)) for d in range(depth + 1)]]
    for j in progress(range(1, last + 1), last, "Stirling numbers"):
        steps = ((left, j + d - j * alpha) for d, left in enumerate(columns[-1][1:]))
        columns.append(list(accumulate(steps, lambda above, step: step[0] + step[1] * above, initial=columns[0][0])))
    return columns


def _times(weights: Weights, factor: Any) -> Weights:
    return {total: weight * factor for total, weight in weights.items()}


def _require_terms(count: int) -> None:
    require_size(count * TERM_BITS, "looking backward over {} kinds of sets of species", count)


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
