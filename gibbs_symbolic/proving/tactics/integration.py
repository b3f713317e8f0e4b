"""Steps that remove a goal's first integral or derivative."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ...checker.rules import Step, apply
from ...checker.statements import Scope
from ...errors import Inapplicable
from ...terms.calculus import exchanged, has_calculus, with_first
from ...terms.cancellation import Algebra
from ...terms.cases import Goal
from ...terms.cells import Cell
from ...terms.changes_of_variable import changes
from ...terms.expressions import nodes, variables_of
from ...terms.syntax import Derivative, Expr, Integral
from ..statements.json_trees import tree
from .antiderivatives import antiderivative_fields
from .higher_derivatives import derivative_steps


def _first(goal: Goal) -> tuple[Integral | Derivative, Cell] | None:
    """The one that the rules act on, unless it stands in a branch that the cell leaves out."""
    found = []

    def note(node: Integral | Derivative, cell: Cell) -> Expr:
        found.append((node, cell))
        return node

    with_first(goal.expr, goal.cell, note)
    return next(iter(found), None)


def _accepted(steps: list[Step], goal: Goal, scope: Scope) -> Iterator[Step]:
    """The rules may ask for cases, which only a method can pass on to the search."""
    for step in steps:
        try:
            apply(goal, step, scope)
        except Inapplicable:
            continue
        yield step


def _is_free(expr: Expr, scope: Scope) -> bool:
    """Whether a step can name all its variables, which it cannot if an outer sum or integral binds one."""
    names = scope.ring.names
    return all(names[v] in scope.names or v in scope.ring.e.variables for v in variables_of(expr))


def _rescalings(goal: Goal, node: Integral, scope: Scope) -> Iterator[Step]:
    """Those that give the integral a limit of another one, unless it has the range of one already."""
    ends = [(other.low, other.high) for other in nodes(goal.expr, Integral) if other != node]
    for low, high in [] if (node.low, node.high) in ends else ends:
        if node.low is None or low is None or (high is None) != (node.high is None):
            continue
        mine, other = (node.low, low) if high is None or node.high is None else (node.high, high)
        if high is not None and not (low or node.low) and (mine + other).whole == 1 and mine is not other:
            yield {"rule": "rescale", "shift": 1, "scale": -1}
        elif mine and other and other.is_constant and (high is None or not (low or node.low)):
            yield from [{"rule": "rescale", "shift": 0, "scale": tree(mine / other)}] * _is_free(mine / other, scope)


def _kinds(goal: Goal, node: Integral, cell: Cell, scope: Scope) -> Iterator[list[Step]]:
    """Kinds of step, the simplest result first. Those of one kind differ by the change of variable."""
    if exchanged(node, cell) is not None:
        yield [{"rule": "exchange"}]
        return
    tried = [{"change": [name, tree(c)]} for name, c in changes(node, cell) if _is_free(c, scope)]
    yield [{"rule": "integrate", **change, "by": "euler"} for change in tried]
    fields = None
    if not any(
        v in cell.ring.reals and not _is_free(cell.ring.variables[v], scope)
        for v in variables_of(node) - {node.variable}
    ):
        with suppress(Inapplicable):
            fields = antiderivative_fields(goal, node, cell, scope)
    if fields:
        yield [{"rule": "antiderivative", **change, **fields} for change in tried]
    yield list(_rescalings(goal, node, scope))
    if node.low:
        yield [{"rule": "restart", "start": 0}]
    for by in ("hurwitz", "bessel", "series"):
        yield [{"rule": "integrate", **change, "by": by} for change in tried]


def _steps(goal: Goal, scope: Scope) -> Iterator[Step]:
    if (first := _first(goal)) is None:
        yield {"rule": "exchange"}  # Any of the rules drops the branch.
    elif isinstance(node := first[0], Derivative):
        yield from _accepted(list(derivative_steps(goal, node, first[1])), goal, scope)
    else:
        for steps in _kinds(goal, node, first[1], scope):
            yield from islice(_accepted(steps, goal, scope), 1)


def calculus_steps(goal: Goal, scope: Scope) -> Iterator[Step]:
    present = list(nodes(goal.expr, Integral, Derivative))
    if len(set(present)) < len(present) and not Algebra(goal.cell).residual(goal.expr):
        yield {"rule": "algebra"}
    yield from _steps(goal, scope)


def without_calculus(goal: Goal, scope: Scope) -> Goal:
    """An equal expression with no integral and no derivative, for a closed form. The steps' lemmas are not proved."""
    while has_calculus(goal.expr):
        if (step := next(_steps(goal, scope), None)) is None:
            raise Inapplicable("no value is known for an integral or a derivative")
        goal = apply(goal, step, scope)[-1]
    return goal
