"""Steps of induction, from the recurrences that remove a goal's sums."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ...checker.rules import Step
from ...errors import Inapplicable
from ...summation.sliding import moving_bases
from ...terms.cases import Goal, Split, integer_bounds
from ...terms.cells import Cell
from ...terms.expressions import variables_of
from ...terms.polynomials import Poly
from ...terms.syntax import Entry
from ..refuting.points import bounds
from ..statements.json_trees import tree
from .operators import Operator, Operators, change, conditions, factored
from .telescoping import Reducer

# Past this order only the most promising variable is tried.
MAX_ORDER_IN_EVERY_VARIABLE = 3


def _measures(cell: Cell, v: int) -> list[Poly]:
    """Forms that are at least 0 on the cell. A variable that has no bound is first split at 0."""
    if v not in cell.variables:
        raise Split(cell.ring.variables[v])
    low = bounds(cell, v)[0]
    return ([] if low is None else [cell.ring.variables[v] - int(low // 1)]) + integer_bounds(cell)


def induction_step(operator: Operator, measure: Poly, where: list[Poly]) -> Step:
    lead, *earlier = (tree(factored(c)) for c in operator.coefficients)
    moves = ({measure.ring.names[v]: by for v, by in shift.items()} for shift in operator.shifts[1:])
    pairs = [[c, move] for c, move in zip(earlier, moves, strict=True)]
    return {
        "rule": "induction",
        "measure": tree(measure),
        "where": list(map(tree, where)),
        "lead": lead,
        "earlier": pairs,
    }


def inductions(goal: Goal, orders: Iterable[int], reducer: Reducer, downward: bool = False) -> Iterator[Step]:
    """One induction for each variable, lowest orders first. The reducer is told the antidifferences."""
    operators, done = Operators(goal), set()
    for order in orders:
        for v in operators.variables()[: None if order <= MAX_ORDER_IN_EVERY_VARIABLE else 1]:
            measures = _measures(goal.cell, v)
            direction = -1 if any(change(measure, {v: -1}) < 0 for measure in measures) else 1
            if downward:  # From the upper bound, where there is one as well.
                direction = 1 if direction < 0 and any(change(x, {v: 1}) < 0 for x in measures) else 0
            for shifts in [] if v in done or not direction else operators.shift_sets(v, order, direction):
                falling = [measure for measure in measures if all(change(measure, shift) < 0 for shift in shifts[:-1])]
                if not falling or (operator := operators.find(shifts)) is None or len(operator.shifts) == 1:
                    continue
                done.add(v)
                if (where := conditions(operator, goal.cell)) is not None:
                    step = induction_step(operator, falling[0], where)
                    with suppress(Inapplicable):
                        reducer.remember(goal, operator, reducer.after(step, goal))
                    yield step


def _irregular_variables(operators: Operators) -> set[int]:
    """The variables in which a summand is not hypergeometric: those in a power of the index or in an entry."""
    found: set[int] = set()
    for sums in operators.sums:
        for term in sums.terms:
            found |= variables_of(*(x for base in moving_bases(term, sums.k) for x in (base, term.powers[base])))
            found |= variables_of(*(key for key, _ in term.of_kind(Entry)))
    return found - {operators.index}


def inductions_in_two_variables(goal: Goal, reducer: Reducer) -> Iterator[Step]:
    """Recurrences that step back in one variable, and either way in another, which may be a parameter."""
    ring, operators = goal.cell.ring, Operators(goal)
    irregular, integers = _irregular_variables(operators), operators.variables()
    lows = {v: low for v in integers if (low := bounds(goal.cell, v)[0]) is not None}
    measures = {v: ring.variables[v] - int(low // 1) for v, low in lows.items()}
    for u in (u for u in measures if u in irregular):
        for v in [*(v for v in measures if v != u), *sorted(irregular.intersection(ring.parameters))]:
            alone = [{v: -1}] if v in measures else []
            operator = operators.find([{u: -1}, *alone, {u: -1, v: -1}, {u: -1, v: 1}, {}])
            if operator is None or len(operator.shifts) == 1 or (where := conditions(operator, goal.cell)) is None:
                continue
            step = induction_step(
                operator, measures[u] * 2 + measures[v] if {v: -1} in operator.shifts else measures[u], where
            )
            with suppress(Inapplicable):
                reducer.remember(goal, operator, reducer.after(step, goal))
            yield step
