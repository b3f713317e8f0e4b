"""The chances that m more individuals avoid sets of old species, for many masses a at once, by the quickest route."""

from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from typing import Any

import flint
from sympy import Expr

from ...arithmetic import progress, working_precision
from ...arithmetic.limits import repeated
from ...errors import TooLarge
from .. import three_terms
from ..calculation import EXPRESSIONS, Numbers
from ..formulas import symbols
from ..formulas.derivation import Derivation
from ..formulas.family import ThreeTerms
from ..formulas.sizes import are_whole, plain
from ..state import STEPS_PER_SUM, State
from .likely_species import is_long_sum
from .seatings import avoid_chances

# Upward, the chances lose a bit or so at each step, so past this many steps separate sums are quicker.
_BITS_PER_STEP, _LONGEST_CERTIFIED_RUN = 1, 2000
# So few steps lose under a thousand bits at any real size.
_FEW_STEPS = 16
# A step by the term ratio is at least this many times quicker than a product from scratch.
_STEPS_PER_VALUE = 2


def avoiding(state: State, totals: Collection[Any], numbers: Numbers, extra: Any = 0) -> list[Any]:
    """`Derivation.avoid` at a = total + extra, for each of the totals."""
    recurrence = state.recurrence(Derivation.avoid, numbers)
    if recurrence and are_whole(extra, *totals):
        masses = [total + extra for total in totals]
        if _upward_pays(state, masses, numbers):
            return _upward(state, masses, numbers)
        if numbers.certified:
            return _downward(state, recurrence, masses, numbers)
    elif is_long_sum(state.at(a=symbols.a), Derivation.avoid, numbers):
        with suppress(TooLarge):
            chances = avoid_chances(state, [total + extra for total in totals])
            # The error is absolute, so chances that are all tiny are left to their sums.
            if max(chance.rel_accuracy_bits() for chance in chances) > flint.ctx.prec // 2:
                return chances
    elif are_whole(*totals) and 1 < max(totals) - min(totals) < _STEPS_PER_VALUE * (len(totals) - 1):
        low, shifted = min(totals), _shifted(state.at(a=symbols.a).route(Derivation.avoid, numbers))
        column = list(numbers.table(shifted, "s", low, max(totals), state.at(a=extra).values))
        return [column[total - low] for total in totals]
    each = progress(totals, len(totals), "sets of species")
    # Formulas in symbols share one allowance for being multiplied out.
    with repeated(len(totals) if numbers is EXPRESSIONS else 1):
        return [state.at(a=plain(total + extra)).value(Derivation.avoid, numbers) for total in each]


def _upward_pays(state: State, masses: list[int], numbers: Numbers) -> bool:
    """Whether running the recurrence up from a = 0 is the quickest route."""
    steps = max(masses)
    if numbers.certified:  # Upward, balls lose bits; but the sums that start a run downward are long as a nears n - k.
        return steps <= _FEW_STEPS or state["n"] - state["k"] < 2 * steps <= 2 * _LONGEST_CERTIFIED_RUN
    # An exact sum of m terms takes as long as m/20 steps, and never much longer than a hundred.
    return bool(steps <= len(masses) * (2 + min(state["m"] // 20, 100)))


def _upward(state: State, masses: list[int], numbers: Numbers) -> list[Any]:
    wanted, steps = set(masses), max(masses)
    with working_precision(flint.ctx.prec + _BITS_PER_STEP * steps):
        found = {a: p for a, p in enumerate(state.table(Derivation.avoid, "a", 0, steps, numbers)) if a in wanted}
    return [found[a] for a in masses]


def _downward(state: State, recurrence: ThreeTerms, masses: list[int], numbers: Numbers) -> list[Any]:
    """The chances from the greatest mass down. That way the recurrence adds positive terms, and loses no bits."""
    found: dict[int, Any] = {}
    order = sorted(masses, reverse=True)
    for top, low in zip(order, order[1:] + order[-1:], strict=True):
        # The coefficient to divide by can vanish from a = n on.
        steps_down = 0 < top - low <= STEPS_PER_SUM and top < state["n"]
        for a in (top, top + 1) if steps_down else (top,):
            if a not in found:
                found[a] = state.at(a=a).value(Derivation.avoid, numbers)
        if steps_down:
            three_terms.extend_downward(recurrence, found, low, top, state.values, numbers)
    return [found[a] for a in masses]


@lru_cache(maxsize=64)
def _shifted(avoid: Expr) -> Expr:
    return avoid.xreplace({symbols.a: symbols.a + symbols.s})
