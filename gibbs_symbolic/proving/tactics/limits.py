"""Limits that hold sums."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from ...checker.limit_rules import for_large, outermost
from ...checker.rules import Step
from ...checker.statements import REAL_INDEX, Scope
from ...errors import Inapplicable, NoClosedForm
from ...terms.cancellation import Algebra
from ...terms.cases import Goal, UndefinedOn, integer_bounds
from ...terms.cells import Cell
from ...terms.definedness import require_defined
from ...terms.expressions import add, body_at, fresh_index, nodes, variables_of
from ...terms.polynomials import Poly
from ...terms.syntax import ByRemainder, Expr, Limit, Sum
from ..statements.json_trees import renamed, tree

# Bounds on a limit's variable that are tried, one after another, to get past the points where a sum has no value.
MAX_BOUNDS = 20
# In a limit through the reals, the sums are closed from this value on.
FAR_REAL = 1000


def _found(expr: Expr, kind: type) -> list:
    found: list = []
    outermost(expr, kind, lambda node: found.append(node) or node)  # type: ignore[func-returns-value]
    return found


def has_limit(goal: Goal) -> bool:
    return any(nodes(goal.expr, Limit))


def limit_steps(goal: Goal) -> Iterator[Step]:
    """Take the limits, if the value of one holds a sum or a series."""
    algebra = Algebra(goal.cell)
    if any(term.of_kind(Sum) for node in _found(goal.expr, Limit) for term in algebra.terms(node)):
        yield {"rule": "limit"}


def _large_enough(expr: Expr, k: int, cell: Cell) -> list[Poly]:
    """Forms that grow with a variable, and make the expression defined where they are at least 0."""
    where = [cell.ring.variables[k] - 1]
    for _ in range(MAX_BOUNDS):
        try:
            require_defined(expr, cell.given(*where))
            return where
        except UndefinedOn as error:
            above = [-form - 1 for form in integer_bounds(error.cell) if form.slope(k).constant < 0]
            if not above:
                raise
            where.append(above[-1])
    raise Inapplicable("a sum in a limit could not be shown to be defined for large values")


def closing_step(goal: Goal, scope: Scope, close: Callable[[Goal], Expr]) -> Step | None:
    """The step that closes the sums under the goal's limits, where `close` can."""
    ring, k = goal.cell.ring, fresh_index(*goal)
    index, limits = ring.variables[k], _found(goal.expr, Limit)
    sums = [(x, node) for x in limits for node in _found(body_at(x, index), Sum) if k in variables_of(node)]
    where = _large_enough(add(ring.zero, *(node for x, node in sums if not x.real)), k, goal.cell)
    where += [index - FAR_REAL] * any(x.real for x, _ in sums)
    values = dict.fromkeys(sums)
    for limit, node in values:
        with suppress(Inapplicable, NoClosedForm):
            if not any(nodes(value := close(for_large(Goal(node, goal.cell), limit, k, where, scope)), ByRemainder)):
                scope.expr(written := renamed(tree(value), {REAL_INDEX: ring.names[k]}))
                values[limit, node] = written
    if all(value is None for value in values.values()):
        return None
    fields = {"index": ring.names[k], "where": list(map(tree, where)), "values": list(map(values.get, sums))}
    return {"rule": "under_limit", **fields}
