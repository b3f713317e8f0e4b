"""The parts of a tally of new species at which a circle has no sharp peak. Each is a sum of about a square of terms."""

from itertools import accumulate, islice, takewhile
from operator import mul

from flint import arb, arb_poly, ctx

from ...arithmetic import to_mpq, working_precision
from ...arithmetic.circles import Point
from ...arithmetic.stirling import enclosed
from ...quantiles import Bulk
from ..state import State
from .seating_weights import Weights
from .seatings import masses_of


def among_few_species(state: State, times: int, js: range) -> Bulk:
    """The chances with these few j, from the ways to fill r of the new species and to seat the others in j - r."""
    m = state["m"]
    moments: list[arb] = []
    with working_precision(ctx.prec + 2 * js.stop):  # The terms add up to at most 3^j in size.
        weights, block = Weights.of(state, js), masses_of(state)[1].term(Point(arb(0), None), times)
        terms = [0] * js[0] + [w * arb.fac_ui(j) for j, w in zip(js, weights.values, strict=False)]
        orders = range(min(js[-1], m // times), -1, -1)
        mass, rests = to_mpq(state["n"] - state["k"] * state.alpha), range(m - orders[0] * times, m + 1)
        rows = islice(enclosed.rows(rests, js[-1], to_mpq(state.alpha), -mass), 0, None, times)
        for r, ways in zip(orders, rows, strict=True):
            moments.insert(0, sum(map(mul, terms[r:], ways)) * block**r / (arb.fac_ui(r) * arb.fac_ui(m - r * times)))
        chances = arb_poly(moments)(arb_poly([-1, 1]))
        return Bulk(0, [chances[x] for x in range(js.stop)], arb(0))


def greatest_values(state: State, times: int, xs: range) -> list[arb]:
    """The chances of these values, from the series of the ways to seat the others in the old species and in j new."""
    m, (old, block) = state["m"], masses_of(state)
    left, one = m - times * xs[0], Point(arb(0), None)
    other = arb_poly([0 if size in (0, times) else block.term(one, size) for size in range(left + 1)])
    ways = arb_poly(list(accumulate(range(left), lambda c, i: c * (old + i) / (i + 1), initial=arb(1))))
    weights = Weights.of(state, range(xs[0], min(xs[0] + left, m) + 1))
    by_species = {j: w * arb.fac_ui(j) for j, w in enumerate(weights.values, weights.first)}
    totals = [arb(0)] * len(xs)
    for j in range(left + 1):
        for place, x in enumerate(takewhile(lambda x: m - times * x >= j, xs)):  # noqa: B023
            totals[place] += by_species.get(x + j, 0) * ways[m - times * x]
        ways = (ways * other).truncate(left + 1) * (1 / arb(j + 1))
    return [total * block.term(one, times) ** x / arb.fac_ui(x) for x, total in zip(xs, totals, strict=True)]
