"""The methods of proof, in the order in which the search tries them on a goal.

A method proposes steps. A list of steps is a plan: each but the last leaves one goal, on which the next one acts.
It raises `Inapplicable` if it cannot work on the goal, and the next one is tried.
It raises `Cases` if the goal must first be divided, and that division is then the last step tried.
"""

from collections.abc import Callable, Iterable
from itertools import chain, islice
from math import inf
from typing import NamedTuple

from ..checker.rules import Step
from ..checker.statements import Scope
from ..terms.calculus import has_calculus
from ..terms.cases import Goal
from ..terms.expressions import flatten, has_sum, nodes
from ..terms.sequences import rules_of
from ..terms.syntax import Entry
from ..terms.triangles import reach
from .solving.closing import Closer
from .solving.harmonic_sums import harmonic_steps
from .tactics import series_table
from .tactics.cancelling import Suspect, cancellation, cancellation_of_sums, leaves_entries, single_point
from .tactics.classical_sums import classical_sums, definitions
from .tactics.cutting import cut, inner_cuts, support_cuts
from .tactics.exchange import swaps
from .tactics.far_limit import far_limit_steps
from .tactics.induction import inductions, inductions_in_two_variables
from .tactics.integration import calculus_steps
from .tactics.known_series import row_steps, series_steps, standard_starts, transformation_steps
from .tactics.limits import has_limit, limit_steps
from .tactics.operators import MAX_ORDER
from .tactics.ordinary_series import ordinary_series
from .tactics.products_of_sums import has_product_of_sums, partial_sum_inductions, summation_by_parts
from .tactics.regions import SLICE_WIDTH, slices
from .tactics.telescoping import Reducer
from .tactics.termwise import common_factor, partly_termwise, termwise
from .tactics.zeta_values import may_hold_values, value_steps

# A sum of a fixed length up to this is added up term by term, before any other attempt.
WRITE_OUT = 100
# A cell with this few steps across is taken slice by slice when all else has failed.
LAST_SLICE_WIDTH = 64


class Tools(NamedTuple):
    """What the methods share during one search. `suspect` hears of points at which a goal seems false."""

    scope: Scope
    reducer: Reducer
    suspect: Suspect


def _has_sums(goal: Goal) -> bool:
    return bool(flatten(*goal)[0])


def _has_nested_sums(goal: Goal) -> bool:
    return any(has_sum(node.body) for _, node in flatten(*goal)[0])


def _has_long_recurrence(goal: Goal) -> bool:
    return any(reach(entry) > 1 for entry in nodes(goal.expr, Entry))


def _has_defined_sequence(goal: Goal) -> bool:
    return any(rules_of(entry).definition for entry in nodes(goal.expr, Entry))


def _always(goal: Goal) -> bool:
    return True


class Method(NamedTuple):
    """A method is tried on the goals for which `suits` holds.

    If a `final` method proposes a step, no later one is tried. A `detour` may leave a goal as hard as the first,
    so only a few may follow one another.
    """

    steps: Callable[[Goal, Tools], Iterable[Step | list[Step]]]
    suits: Callable[[Goal], bool] = _has_sums
    final: bool = False
    detour: bool = False


def _induction(*orders: int) -> Callable[[Goal, Tools], Iterable[Step]]:
    return lambda goal, tools: inductions(goal, orders, tools.reducer)


def _easy_inner_sum(goal: Goal, tools: Tools) -> Iterable[Step]:
    closer = Closer(tools.scope, highest=1)
    return islice(chain(closer.inner_steps(goal), closer.useful_swaps(goal)), 1)


METHODS = [
    Method(lambda goal, tools: value_steps(goal), may_hold_values, final=True),
    Method(lambda goal, tools: calculus_steps(goal, tools.scope), lambda goal: has_calculus(goal.expr)),
    Method(lambda goal, tools: limit_steps(goal), has_limit, final=True),
    Method(lambda goal, tools: cancellation(goal, WRITE_OUT, tools.suspect), _always, final=True),
    Method(lambda goal, tools: slices(goal, SLICE_WIDTH), _always),
    Method(_induction(1, 2), lambda goal: not _has_sums(goal) and leaves_entries(goal), detour=True),
    Method(_induction(3, 4), lambda goal: not _has_sums(goal) and _has_long_recurrence(goal), detour=True),
    Method(lambda goal, tools: single_point(goal, tools.suspect)),
    # These remove a sum, or make one simpler.
    Method(lambda goal, tools: filter(None, [cut(goal)]), final=True),
    Method(lambda goal, tools: cancellation_of_sums(goal), has_product_of_sums, final=True),
    Method(lambda goal, tools: islice(Closer(tools.scope).factor_steps(goal), 1), has_product_of_sums),
    Method(lambda goal, tools: partial_sum_inductions(goal), has_product_of_sums, detour=True),
    Method(lambda goal, tools: termwise(goal), _has_nested_sums),
    Method(lambda goal, tools: row_steps(goal), _has_nested_sums),
    Method(lambda goal, tools: islice(inner_cuts(goal), 1), _has_nested_sums),
    Method(_easy_inner_sum, _has_nested_sums, detour=True),
    Method(lambda goal, tools: filter(None, [tools.reducer.step(goal)])),
    Method(lambda goal, tools: termwise(goal)),
    Method(lambda goal, tools: partly_termwise(goal), _has_defined_sequence),
    Method(lambda goal, tools: common_factor(goal)),
    Method(lambda goal, tools: islice(support_cuts(goal), 1)),
    Method(lambda goal, tools: harmonic_steps(goal, tools.reducer), detour=True),
    Method(lambda goal, tools: standard_starts(goal)),
    Method(lambda goal, tools: series_steps(goal)),
    Method(lambda goal, tools: transformation_steps(goal)),
    Method(lambda goal, tools: ordinary_series(goal)),
    Method(lambda goal, tools: cancellation(goal, inf)),
    # These go round by a recurrence or another order of summation, the cheaper ones first.
    Method(lambda goal, tools: summation_by_parts(goal), _has_nested_sums, detour=True),
    Method(_induction(1, 2), detour=True),
    Method(lambda goal, tools: inductions_in_two_variables(goal, tools.reducer), detour=True),
    Method(lambda goal, tools: classical_sums(goal, tools.reducer), detour=True),
    Method(lambda goal, tools: definitions(goal), _always),
    Method(lambda goal, tools: swaps(goal), detour=True),
    Method(lambda goal, tools: far_limit_steps(goal), detour=True),
    Method(lambda goal, tools: series_steps(goal, series_table.gauss), detour=True),
    Method(_induction(3), detour=True),
    Method(lambda goal, tools: Closer(tools.scope).inner_steps(goal), detour=True),
    Method(_induction(*range(4, MAX_ORDER + 1)), detour=True),
    Method(lambda goal, tools: inductions(goal, [1], tools.reducer, downward=True), detour=True),
    Method(lambda goal, tools: islice(support_cuts(goal, anywhere=True), 1), detour=True),
    Method(lambda goal, tools: slices(goal, LAST_SLICE_WIDTH), _always),
]
