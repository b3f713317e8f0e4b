"""Sums over the sets of r old species, by the number s of individuals that they hold.

A set counts for the product of (size - alpha)_l over its species. The functions here give {s: the sum over the
ordered sets of r species}, from the histogram or, as a mean, from n and k.
"""

from collections import defaultdict
from math import comb, factorial, perm, prod
from operator import mul, truediv
from typing import Any, NamedTuple

from flint import arb, ctx
from sympy import Expr, Mul, S

from ...arithmetic import progress, require_size, to_mpq
from ...arithmetic.stirling import enclosed, generalized
from ...notation import lah, rising, stirling
from ..calculation import EXPRESSIONS, TERM_BITS, Numbers
from ..formulas.derivation import Derivation
from ..formulas.family import derived
from ..formulas.sizes import plain
from ..formulas.symbols import a, s
from ..state import State
from .avoiding import avoiding

Histogram = tuple[tuple[Any, int], ...]
BySize = dict[Any, Any]

# From this many orders on, one triangle of Stirling numbers is quicker than two columns of it for each order.
MANY_ORDERS = 8
# Raising a series of balls to a power takes about as long, for each coefficient, as this many terms of a sum.
_TERMS_PER_POWER = 20
# At m = n the chance to avoid a set halves with each of its individuals, so about this many sizes count.
_FIRST_SIZES = 160
_SPECIES_FACTOR = rising(a, s)


def counted(state: State, histogram: Histogram, orders: range, numbers: Numbers) -> list[BySize]:
    """The sums for a histogram, from the product of (1 + x y^size (size - alpha)_l)^count over the histogram."""
    times, n, k = state["l"], sum(size * count for size, count in histogram), sum(count for _, count in histogram)
    # Python's integers are several times quicker than any of the kinds of number.
    terms = [
        1 if times == 0 else numbers.value(_SPECIES_FACTOR, {"a": size - state.alpha, "s": times})
        for size, _ in histogram
    ]
    if not (numbers.certified and 2 * orders[0] > k):
        sets = _unordered(histogram, terms, orders[-1])
        return [_times(sets[r], factorial(r)) for r in orders]
    # Large sets are found from the few species that they leave out.
    whole = prod((term**count for term, (_, count) in zip(terms, histogram, strict=True)), start=arb(1))
    left_out = _unordered(histogram, [1 / arb(term) for term in terms], k - orders[0])
    return [{n - s: term * whole * arb.fac_ui(r) for s, term in left_out[k - r].items()} for r in orders]


def _unordered(histogram: Histogram, terms: list[Any], most: int) -> list[BySize]:
    """For r up to ``most``, the sums over the sets of r species of the product of their terms."""
    sets: list[BySize] = [defaultdict(int, {} if r else {0: 1}) for r in range(most + 1)]
    for (size, count), term in progress(zip(histogram, terms, strict=True), len(histogram), "sets of species"):
        factors = [comb(count, taken) * term**taken for taken in range(min(count, most) + 1)]
        for chosen in reversed(range(most)):
            for taken, factor in enumerate(factors[1 : most - chosen + 1], 1):
                larger, more = sets[chosen + taken], taken * size
                for total, sofar in sets[chosen].items():
                    larger[total + more] += sofar * factor
        if most >= MANY_ORDERS:
            _require_terms(sum(map(len, sets)))
    return sets


def expected(state: State, orders: range, numbers: Numbers, depth: int | None = None) -> list[BySize]:
    """`Derivation.subsets` at every s; or, for l = 0 and in balls, up to r + ``depth``, with the last widened."""
    repeats = state["n"] - state["k"]
    if depth is not None and 2 * (depth + state["k"]) < repeats:
        found = _in_bulk(state, orders, numbers, depth)
        for r, sums in zip(orders, found, strict=True):
            sums[r + depth] += (arb(perm(state["k"], r)) - sum(sums.values())).union(0)
        return found
    if orders[0] == state["k"]:
        n = state["n"]
        return [{n: state.at(r=orders[0], s=n).value(Derivation.subsets, numbers)}]
    if len(orders) >= MANY_ORDERS:
        _require_terms((len(orders) + _TERMS_PER_POWER if numbers.certified else state["k"] + 1) * (repeats + 1))
        return _in_bulk(state, orders, numbers, repeats)
    if numbers.certified and state["l"] == 0:
        return [_those_that_count(state.at(r=r), numbers) for r in orders]
    _require_terms(repeats + 1)
    return [dict(enumerate(state.at(r=r).table(Derivation.subsets, "s", r, r + repeats, numbers), r)) for r in orders]


def _in_bulk(state: State, orders: range, numbers: Numbers, depth: int) -> list[BySize]:
    """`Derivation.subsets`, factor by factor, with its Stirling numbers read from columns that all orders share."""
    formula = derived(state.family.derivation, Derivation.subsets)
    parts = [factor.as_base_exp() for factor in Mul.make_args(formula)]
    triangles = [(base, int(power)) for base, power in parts if isinstance(base, stirling | lah)]
    others = Mul(*(base**power for base, power in parts if not isinstance(base, stirling | lah)))
    of_order, of_size = others.as_independent(s, as_Add=False)
    by_size = list(numbers.table(of_size, "s", orders[0], orders[-1] + depth, state.values))
    places = {(number, r): _place(number, state.at(r=r), depth) for number, _ in triangles for r in orders}
    columns = {}
    for alpha in {place.alpha for place in places.values()}:
        wanted = sorted({place.column for place in places.values() if place.alpha == alpha})
        columns[alpha] = _columns(state, wanted, depth, alpha, numbers)
    found = []
    for r in progress(orders, len(orders), "sets of species"):
        scale, sums = numbers.value(of_order, state.at(r=r).values), by_size[r - orders[0] :][: depth + 1]
        for number, power in triangles:
            alpha, column, offsets = places[number, r]
            entries = columns[alpha][column]
            if len(offsets) == 1:
                scale *= entries[offsets[0]] ** power
            else:
                sums = list(map(mul if power == 1 else truediv, sums, map(entries.__getitem__, offsets)))
        found.append({size: term * scale for size, term in enumerate(sums, r)})
    return found


def _columns(state: State, ks: list[int], depth: int, alpha: Expr, numbers: Numbers) -> dict[int, Any]:
    """S(j + d, j) at [j][d], for the d that are within ``depth`` of 0 or of n - k."""
    stirling_columns: Any = enclosed.columns if numbers.certified else generalized.columns
    columns, first = stirling_columns(ks, depth, numbers.number(alpha)), state["n"] - state["k"] - depth
    if first == 0:
        return dict(columns)
    rows = list(enclosed.rows(range(first, state["n"] + 1), ks[-1], to_mpq(alpha)))
    return {j: dict(enumerate(columns[j])) | {first + d: rows[j + d][j] for d in range(depth + 1)} for j in ks}


class _Place(NamedTuple):
    """The central Stirling numbers S(column + d, column) of this alpha, for d in ``offsets``."""

    alpha: Expr
    column: int
    offsets: range


def _place(number: Expr, state: State, depth: int) -> _Place:
    """Where a Stirling number of the formula lies as s runs from r to r + depth."""
    row, column = number.args[:2]
    alpha = S.NegativeOne if isinstance(number, lah) else number.args[2]
    first, last = (int(EXPRESSIONS.value(row - column, state.at(s=state["r"] + d).values)) for d in (0, depth))
    step = 1 if first <= last else -1
    alpha, column = (EXPRESSIONS.value(each, state.values) for each in (alpha, column))
    return _Place(alpha, int(column), range(first, last + step, step))


def _times(sums: BySize, factor: Any) -> BySize:
    return {total: term * factor for total, term in sums.items()}


def _require_terms(count: int) -> None:
    require_size(count * TERM_BITS, "looking backward over {} kinds of sets of species", count)


def _those_that_count(state: State, numbers: Numbers) -> BySize:
    """The first sums at l = 0, in balls, until the rest is lost in rounding.

    Their total is known, and each multiplies a chance to avoid the set, which falls as the set grows. So the rest is
    enclosed by widening the last one kept.
    """
    r, last = state["r"], state["r"] + state["n"] - state["k"]
    kept: BySize = {}
    rest, size = numbers.number(perm(state["k"], r)), r - 1
    while size < last:
        _require_terms(end := min(2 * size + _FIRST_SIZES, last))
        for size, kept[size] in enumerate(state.table(Derivation.subsets, "s", size + 1, end, numbers), size + 1):  # noqa: B020
            rest -= kept[size]
            if not rest > 0:
                break
        if rest > 0 and size < last:
            first, latest = avoiding(state, [r, size], numbers, plain(-r * state.alpha))
            if latest * rest > first * kept[r] * arb(2) ** -ctx.prec:
                continue
        kept[size] += rest.union(0)
        break
    return kept
