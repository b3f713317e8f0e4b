"""The rules for inequalities. Their goals say that an expression is at least 0, or above 0, at every point of a cell.

Parameters are not generic here. Every such goal's expression is regular on its cell: it has a real value at each
point, and is continuous in the parameters near it. A rule that brings in an expression first shows that.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..terms.cases import Goal, Signed, Split, signed
from ..terms.definedness import require_defined
from ..terms.expressions import (
    add,
    fresh_index,
    limit_along,
    logarithm,
    mul,
    substitute,
    subtract,
    variables_of,
)
from ..terms.positivity import NONNEGATIVE, POSITIVE, Signer
from ..terms.regularity import require_regular
from .statements import Scope, require
from .theorems.inequalities import BOUNDS
from .unknowns import at_least_zero

Step = Mapping[str, Any]


def signs(goal: Signed, step: Step, scope: Scope) -> list[Goal]:
    allowed = POSITIVE if goal.strict else NONNEGATIVE
    require(goal.cell.is_empty or Signer(goal.cell).of(goal.expr) <= allowed, "the terms may have another sign")
    return []


def restate(goal: Signed, step: Step, scope: Scope) -> list[Goal]:
    """Put an equal `value` for the expression.

    The equation is proved for generic parameters on an open set round the cell. So by continuity it holds on the cell.
    """
    require(not goal.cell.weights, "the weights need not be continuous in their parameter")
    require_regular(value := scope.expr(step["value"]), goal.cell)
    wider = replace(goal.cell, inequalities=tuple(at_least_zero(*each) for each in goal.cell.inequalities))
    require_defined(*(equation := Goal(subtract(goal.expr, value, scope.ring), wider)))
    return [equation, goal._replace(expr=value)]


def logarithms(goal: Signed, step: Step, scope: Scope) -> list[Goal]:
    """The expression is left - right. If both are positive, their logarithms are in the same order."""
    ring, left = scope.ring, scope.expr(step["left"])
    sides = [left, subtract(left, goal.expr, ring)]
    difference = subtract(logarithm(sides[0]), logarithm(sides[1]), ring)
    require_regular(add(left, difference), goal.cell)
    return [*(signed(side, goal.cell, True) for side in sides), goal._replace(expr=difference)]


def bound(goal: Signed, step: Step, scope: Scope) -> list[Goal]:
    """Take away a `multiple`, at least 0, of a classical inequality. If both are strict, the rest need not be."""
    cell, signer = goal.cell, Signer(goal.cell)
    smaller, larger, positive, nonnegative, unless = BOUNDS[step["name"]].at(*map(scope.poly, step["arguments"]))
    require(all(signer.poly(x) == POSITIVE for x in positive), "a condition of the inequality may not hold")
    require(all(signer.poly(x) <= NONNEGATIVE for x in nonnegative), "a condition of the inequality may not hold")
    multiple = scope.expr(step["multiple"])
    require_regular(add(multiple, smaller, larger), cell)
    require((signs := signer.of(multiple)) <= NONNEGATIVE, "the multiple may be negative")
    is_strict = signs == POSITIVE and unless is not None and not any(0 in signer.poly(x) for x in unless)
    rest = add(goal.expr, mul(multiple, subtract(smaller, larger, scope.ring)))
    return [signed(rest, cell, goal.strict and not is_strict)]


def ascend(goal: Signed, step: Step, scope: Scope) -> list[Goal]:
    """Induction on an integer variable: E(v) is a `ratio` times E(v - 1) plus a difference, and none is negative.

    It is positive if the difference is, which `strict` asks for, or else if the ratio and E(v - 1) are.
    """
    ring, v, where = scope.ring, scope.variable(step["variable"]), list(map(scope.integer, step["where"]))
    starts, inner, back = [Split(x).of(goal)[0] for x in where], goal.cell.given(*where), {v: ring.variables[v] - 1}
    require(v in ring.integers and any(x.slope(v).constant > 0 for x in where), "the variable has no lower bound")
    stays = (inner.implies(form.substitute(back), strict) for form, strict in goal.cell.inequalities)
    require(all(stays), "the earlier point may lie outside the cell")
    require_regular(ratio := scope.expr(step["ratio"]), inner)
    difference, strict = subtract(goal.expr, mul(ratio, substitute(goal.expr, back)), ring), step["strict"] is True
    return [*starts, signed(ratio, inner, goal.strict and not strict), signed(difference, inner, strict)]


def descend(goal: Signed, step: Step, scope: Scope) -> list[Goal]:
    """If a positive `scale` times E falls as a variable goes up by 1, and its limit is at least 0, so is E."""
    ring, cell, v = scope.ring, goal.cell, scope.variable(step["variable"])
    require(v in variables_of(goal.expr), "the variable is not in the goal")
    require(v in ring.integers or not cell.weights, "the weights may depend on the variable")
    require(all(form.is_linear and form.slope(v).constant >= 0 for form, _ in cell.inequalities), "the cell is left")
    scaled, x = mul(scale := scope.expr(step["scale"]), goal.expr), ring.variables[v]
    far = limit_along(ring, v, fresh_index(scaled, cell), scaled)
    require_regular(add(scale, far), cell)
    fall = goal._replace(expr=subtract(scaled, substitute(scaled, {v: x + 1}), ring))
    return [signed(scale, cell, True), signed(far, cell, False), fall]
