"""Comparing sums term by term, and dividing by what all terms share."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ...checker.rules import Step
from ...errors import Inapplicable
from ...summation.absorb import regular_total
from ...terms.cancellation import Algebra
from ...terms.cases import Cases, Goal
from ...terms.cells import Cell
from ...terms.collect import combined, groups
from ...terms.expressions import add, body_at, flatten, fresh_index, mul, nodes, substitute, variables_of
from ...terms.normal_form import Reader
from ...terms.syntax import Call, Entry, Expr, Power, Sum
from ..refuting.points import at, integer_points, parameter_point
from ..statements.json_trees import tree
from .regions import ensure
from .sum_ranges import ranges_of, shared_ranges


def seems_zero(goal: Goal) -> bool:
    """A quick trial at a few points, to spare the search a false goal."""
    ring = goal.cell.ring
    variables = sorted(v for v in variables_of(goal.expr) | goal.cell.variables if v in ring.integers)
    points = enumerate(islice(integer_points(goal.cell, variables), 20 if len(variables) > 1 else 6))
    for point in (point for i, point in points if i < 2 or i % 7 == 5):
        point |= {} if goal.cell.weights else parameter_point(at(goal.cell, point), generic=True)
        expr = substitute(goal.expr, {v: ring.number(value) for v, value in point.items()})
        try:
            if Algebra(goal.cell).residual(expr):
                return False
        except (Cases, Inapplicable):
            return False
    return True


def _cancels(summand: Expr, cell: Cell) -> bool:
    """Hypergeometric terms are compared by algebra; sums and named sequences, at a few points."""
    if any(nodes(summand, Sum, Entry, Call)):
        return seems_zero(Goal(summand, cell))
    with suppress(Cases, Inapplicable):
        return not Algebra(cell).residual(summand)
    return False


def termwise(goal: Goal) -> Iterator[Step]:
    """Sums whose summands add up to zero: as they stand, or two of one length after a shift or a reversal."""
    cell, ring = goal.cell, goal.cell.ring
    for span in shared_ranges(goal):
        if _cancels(span.summand, span.inside(cell)) and (span.high is None or ensure(cell, span.high - span.low + 1)):
            yield span.telescope(ring.zero)
    if len(sums := ranges_of(goal)) != 2:
        return
    first, second = sums
    coefficient, node = second.parts[1]
    moves = [(1, second.low - first.low)] + ([] if second.high is None else [(-1, second.high + first.low)])
    if (
        first.high is second.high
        if first.high is None or second.high is None
        else first.high - first.low is second.high - second.low
    ):
        for sign, offset in moves:
            summand = add(
                first.summand, mul(coefficient, body_at(node, ring.variables[first.variable] * sign + offset))
            )
            if (sign < 0 or offset) and _cancels(summand, first.inside(cell)):
                yield first.telescope(ring.zero) | {"sums": [[0, 1, 0], [1, sign, tree(offset)]]}


def partly_termwise(goal: Goal) -> Iterator[Step]:
    """Sums over one range in which some kinds of term cancel, as one sum of the others."""
    for span in (span for span in shared_ranges(goal) if len(span.parts) > 1 and span.high is not None):
        terms = Reader(span.inside(goal.cell)).terms(span.summand)
        if len(left := combined(terms)) < len(groups([[term] for term in terms])):
            yield span.telescope(goal.cell.ring.zero, regular_total(goal.cell.ring, left))


def common_factor(goal: Goal) -> Iterator[Step]:
    """Divide by the values of unknown functions that stand in every term, so that they do not move in an induction."""
    terms = Reader(goal.cell).terms(flatten(*goal)[1])
    for span in ranges_of(goal):
        terms = terms + Reader(span.inside(goal.cell)).terms(span.summand)
    k, factor = fresh_index(*goal), []
    for key, e in terms[0].of_kind(Call) if terms else ():
        if k not in variables_of(key) and all(term.factors.get(key) == e for term in terms):
            factor.append(Power(key, goal.cell.ring.number(-e)))
    if factor:
        yield {"rule": "induction", "measure": 0, "where": [], "lead": tree(mul(*factor)), "earlier": []}
