"""The rules for limits that hold sums. Any other limit is taken by `algebra`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..terms.cancellation import Algebra
from ..terms.cases import Goal
from ..terms.cells import Cell
from ..terms.definedness import Binding, Listener, require_defined
from ..terms.expressions import add, body_at, limit_over, reciprocal, substitute, subtract, variables_of
from ..terms.normal_form import Reader
from ..terms.polynomials import Poly
from ..terms.regularity import is_met, require_regular
from ..terms.syntax import Add, Expr, If, Limit, Mul, Power, Sum
from ..terms.term import Term
from .statements import REAL_INDEX, Scope, goal_of, require


def outermost(expr: Any, kind: Any, change: Callable[[Any], Expr]) -> Any:
    """The expression with a change to each node of this kind that lies in no sum, limit or function, left to right."""
    if isinstance(expr, kind):
        return change(expr)
    if type(expr) not in (tuple, Add, Mul, Power, If):
        return expr
    return tuple.__new__(type(expr), [outermost(field, kind, change) for field in expr])


def for_large(goal: Goal, node: Limit, k: int, where: list[Poly], scope: Scope, listen: Listener | None = None) -> Goal:
    """The goal, shown to be defined, for the large values of the variable k of a limit.

    What holds at the integers need not hold between them, so in a limit through the reals a parameter stands for k.
    It must have no exceptional values, and then by continuity what holds for generic ones holds for all.
    """
    within = (Binding(node, k, goal.cell),)
    if not node.real:
        require_defined(*(large := Goal(goal.expr, goal.cell.given(*where))), listen, within)
        return large
    x = scope.variable(REAL_INDEX)
    require(x not in variables_of(goal.expr) | goal.cell.variables, "the index is in use")
    real = {k: scope.ring.variables[x]}
    large = Goal(substitute(goal.expr, real), goal.cell.given(*(form.substitute(real) for form in where), strict=True))

    def everywhere(reader: Reader, inside: tuple[Binding, ...]) -> None:
        moving = (proviso for proviso in reader.provisos if x in variables_of(proviso.subject))
        require(all(is_met(proviso, reader) for proviso in moving), "a sum in a limit may have poles however far out")
        if listen:
            listen(reader, inside)

    require_defined(*large, everywhere, within)
    return large


def under_limit(goal: Goal, step: Mapping[str, Any], scope: Scope, listen: Listener | None = None) -> list[Goal]:
    """Put values for the sums that move with a limit's variable. Each must equal its sum for all large values.

    The bodies then agree from some point on, so the old limit exists if the new one does, and equals it. That holds
    even if the goal was not known to be defined, so a proof that starts with this step need not show that first.
    """
    ring, k = scope.ring, scope.variable(step["index"])
    require(k in ring.open and k not in variables_of(goal.expr) | goal.cell.variables, "the index is in use")
    where, values, goals = list(map(scope.integer, step["where"])), list(step["values"]), []
    require(where and all(form.slope(k).constant > 0 for form in where), "a form does not grow with the index")

    def in_limit(node: Limit) -> Expr:
        def closed(moving: Sum) -> Expr:
            if k not in variables_of(moving) or (tree := values.pop(0)) is None:
                return moving
            gap = Goal(subtract(moving, value := scope.expr(tree), ring), goal.cell)
            goals.append(for_large(gap, node, k, where, scope, listen))
            return value

        return limit_over(ring, k, outermost(body_at(node, ring.variables[k]), Sum, closed), node)

    result = outermost(goal.expr, Limit, in_limit)
    require(goals and not values, "there is not one value for each sum")
    require_defined(result, goal.cell, listen)
    return [*goals, Goal(result, goal.cell)]


def limit(goal: Goal, step: Mapping[str, Any], scope: Scope) -> list[Goal]:
    """Put its value for each limit, so that the sums and series in that value come out into the open."""
    algebra = Algebra(goal.cell)
    result = outermost(goal.expr, Limit, lambda node: add(scope.ring.zero, *map(Term.expression, algebra.terms(node))))
    require(result != goal.expr, "the goal holds no limit")
    require_defined(result, goal.cell)
    return [Goal(result, goal.cell)]


def require_sides_defined(
    sides: list[Expr], cell: Cell, scope: Scope, proof: Sequence[Mapping[str, Any]], listen: Listener | None = None
) -> None:
    """As they stand, or by the first step of the proof. The sides of an inequality must be regular."""
    if scope.relation != "=":
        for part in (*sides, *(reciprocal(divisor, scope.ring) for divisor in scope.divisors)):
            require_regular(part, cell)
    elif proof and proof[0]["rule"] == "under_limit":
        under_limit(goal_of(sides, cell), proof[0], scope, listen)
    else:
        for side in sides:
            require_defined(side, cell, listen)
