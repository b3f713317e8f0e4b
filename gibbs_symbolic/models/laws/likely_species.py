"""The numbers of new species that count, under any weights: the terms of (11) near their peak, in balls.

The peak is only guessed. The bound does not rest on that guess: what is left out is 1 less what is taken.
"""

from functools import lru_cache
from math import isqrt, perm
from operator import mul
from typing import Any

from flint import arb, ctx
from sympy import Expr, Sum

from ...arithmetic import require_size, working_precision
from ...arithmetic.circles import Block, Point, saddle
from ...notation import stirling
from ...numerics.locating import floor
from ...numerics.precision import GUARD_BITS
from ...quantiles import Bulk
from ..calculation import BALLS, TERM_BITS, Numbers
from ..formulas import symbols
from ..formulas.derivation import Derivation
from ..formulas.enclosed_weight import EnclosedWeight
from ..formulas.family import Quantity
from ..formulas.sizes import are_whole
from ..state import State

# Among fewer individuals, nearly every term counts.
_FEWEST = 100
# So many terms on each side of the peak tell how wide the law is, before the work on all of it.
_FIRST_LENGTH = 2000
# The points of a weight's integral can grow as the root of m. By default m = 10^9 fits.
_ROOT_BITS = 50_000
_OTHER_SIZES = ("j", "s", "r", "l", "a")


def is_slow(term: Expr) -> bool:
    """Whether this expression has factors that are not hypergeometric, so that no sum of it skips the small terms."""
    return bool(term.has(stirling, EnclosedWeight))


def is_numeric(state: State) -> bool:
    """Whether the sizes are numbers, with m large enough for these routes to pay, and alpha is rational."""
    if not (are_whole(state["n"], state["k"], state["m"]) and state["m"] >= _FEWEST and state.alpha.is_Rational):
        return False
    return all(isinstance(x, int) or x.is_number for name, x in state.values.items() if name not in _OTHER_SIZES)


def is_long_sum(state: State, quantity: Quantity, numbers: Numbers) -> bool:
    """Whether the quantity would be a certified sum of m slow terms."""
    route = state.route(quantity, numbers)
    return numbers.certified and route.has(Sum) and is_slow(route) and is_numeric(state)


def sample_only(state: State) -> State:
    """The state with no sizes but n, k and m, under which work is remembered."""
    return State(state.family, state.alpha, {name: x for name, x in state.values.items() if name not in _OTHER_SIZES})


def likely_species(state: State, bits: int) -> Bulk:
    """The law of K_m, with an error near 2**-bits."""
    return _likely_terms(sample_only(state), bits)[0]


def likely_ratios(state: State, bits: int) -> list[arb]:
    """V(n+m, k+j)/V(n, k) for the j of `likely_species`."""
    return _likely_terms(sample_only(state), bits)[1]


def bits_for_moments(state: State) -> int:
    """The absolute accuracy that leaves a variance the digits that the working precision is for."""
    return max(ctx.prec - GUARD_BITS, ctx.prec // 3) + 16 + 2 * (state["k"] + state["m"]).bit_length()


def new_species_moment(state: State, r: int) -> arb:
    bulk = likely_species(state, bits_for_moments(state))
    total = sum((perm(j, r) * chance for j, chance in zip(bulk.values, bulk.chances, strict=True)), arb(0))
    return bulk.widened(total, perm(state["m"], r))


def discovery(state: State, numbers: Numbers) -> Any:
    """`Derivation.discovery`. A long sum is taken as the step of the mean."""
    if is_long_sum(state, Derivation.discovery, numbers):
        return new_species_moment(state.at(m=state["m"] + 1), 1) - new_species_moment(state, 1)
    return state.value(Derivation.discovery, numbers)


@lru_cache(maxsize=16)  # The moments, the quantiles and the chances to avoid species all start from it.
def _likely_terms(state: State, bits: int) -> tuple[Bulk, list[arb]]:
    if state.family.derivation.V.has(EnclosedWeight):
        require_size(isqrt(state["m"]) * _ROOT_BITS, "a row of integrals or series for m = {}", state["m"], growth=0.5)
    # Weights that are integrals are accurate to three quarters of the precision.
    with working_precision(4 * bits // 3 + 48):
        m, peak = state["m"], _peak(state)
        length = min(isqrt(min(peak, m - peak) * bits) + 32, _FIRST_LENGTH)  # a little over the reach of Poisson's law
        first, last = max(peak - length, 0), min(peak + length, m)
        chances, ratios = _terms(state, first, last, 0)
        reach = min(_reach(chances, bits), m)
        _require_terms(min(2 * reach, m))
        while last - first < m and (outside := 1 - sum(chances, arb(0))) > arb(2) ** -bits:
            downward = last == m or (first > 0 and chances[0].mid() > chances[-1].mid())
            length = max(reach - (peak - first if downward else last - peak), len(chances) // 8)
            if downward:
                chances[:0], ratios[:0] = _terms(state, max(first - length, 0), first - 1, len(chances))
                first = max(first - length, 0)
            else:
                end = len(chances)
                chances[end:], ratios[end:] = _terms(state, last + 1, last := min(last + length, m), end)
        return Bulk(first, chances, arb(0) if last - first == m else outside.abs_upper()), ratios


def _reach(chances: list[arb], bits: int) -> int:
    """How far from its peak a normal law with the curvature of these chances has terms over 2**-bits."""
    half = (len(chances) - 1) // 2
    bend = (chances[half] * chances[half] / (chances[0] * chances[2 * half])).log()
    return floor(half * (2 * bits * arb.const_log2() / bend).sqrt()) if bend > 0 else len(chances)


def _require_terms(count: int) -> None:
    require_size(2 * count * TERM_BITS, "a law of which {} values count", count)


def _terms(state: State, first: int, last: int, held: int) -> tuple[list[arb], list[arb]]:
    """The terms of (11), and their ratios of weights."""
    _require_terms(held + last - first + 1)
    ratios, ways = (list(state.table(factor, "j", first, last, BALLS)) for factor in (Derivation.ratio, ways_to_seat))
    return list(map(mul, ratios, ways)), ratios


def ways_to_seat(model: Derivation) -> Expr:
    return model.ways(symbols.m, symbols.j, model.old())


def _peak(state: State) -> int:
    """About where the terms stop rising. The ratio of two Stirling numbers is near B/(j + 1) at the saddle point."""
    m, block, old = state["m"], Block(BALLS.number(-state.alpha)), BALLS.number(state["n"] - state["k"] * state.alpha)

    def rises(j: int) -> bool:
        def log_size(s: arb) -> arb:
            z = Point.at(s)
            return old * z.L + j * block.value(z).log() + m * s

        here, after = (state.at(j=x).value(Derivation.ratio, BALLS) for x in (j, j + 1))
        return bool(after * block.value(Point.at(saddle(log_size, m))) > here * (j + 1))

    low, high = 0, m
    with working_precision(40 + 2 * (state["n"] + m).bit_length()):
        while (high - low) ** 2 > 4 * low + 256:
            middle = min((low + high) // 2, 4 * low + 256)  # Weights far above the peak can be slow.
            low, high = (middle, high) if rises(middle) else (low, middle)
    return (low + high) // 2
