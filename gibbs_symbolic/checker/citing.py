"""The rules that bring in an equation: a lemma that is proved beside the goal, a cited theorem, or a definition."""

from collections.abc import Mapping
from typing import Any

from ..terms.cases import Goal
from ..terms.cells import Cell
from ..terms.definedness import require_defined
from ..terms.expressions import (
    add,
    body_at,
    flatten,
    fresh_index,
    limit_over,
    mul,
    nodes,
    subtract,
    sum_over,
    variables_of,
)
from ..terms.polynomials import Poly
from ..terms.sequences import RULES_BY_HEAD
from ..terms.syntax import Add, Entry, Expr, If, Limit, Mul, Power, Sum
from .statements import Rejected, Scope, require
from .theorems import THEOREMS


def rewrite(goal: Goal, step: Mapping[str, Any], scope: Scope) -> list[Goal]:
    """If the lemma is zero, and so is the goal less the lemma, the goal is zero."""
    require_defined(lemma := scope.expr(step["lemma"]), goal.cell)
    return [Goal(lemma, goal.cell), Goal(subtract(goal.expr, lemma, scope.ring), goal.cell)]


def replace(goal: Goal, step: Mapping[str, Any], scope: Scope) -> list[Goal]:
    """Put a value in the place of one of the goal's outer sums, even where another sum multiplies it."""
    parts, rest = flatten(*goal)
    require(step["position"] in range(len(parts)), "there is no such sum")
    coefficient, node = parts.pop(step["position"])
    require_defined(value := scope.expr(step["value"]), goal.cell)
    others = (mul(*part) for part in parts)
    return [
        Goal(subtract(node, value, scope.ring), goal.cell),
        Goal(add(mul(coefficient, value), *others, rest), goal.cell),
    ]


def instance(name: str, arguments: list[Poly], cell: Cell) -> tuple[Expr, Expr]:
    """The sides of a theorem at these arguments, whose conditions must hold on the whole cell."""
    require(name in THEOREMS and len(arguments) == len(THEOREMS[name].arguments), "an unknown theorem")
    theorem = THEOREMS[name]
    named = dict(zip(theorem.arguments, arguments, strict=True))
    require(all(named[each].is_integer for each in theorem.whole), "an argument of the theorem may not be whole")
    holds = (cell.implies(form, strict=True) for form in theorem.conditions(*arguments))
    require(all(holds), "a condition of the theorem may not hold")
    return theorem.sides(fresh_index(Mul(tuple(arguments)), cell), *arguments)


def cite(goal: Goal, step: Mapping[str, Any], scope: Scope) -> list[Goal]:
    """Add a multiple of a theorem's right side less its left."""
    left, right = instance(step["name"], list(map(scope.poly, step["arguments"])), goal.cell)
    nothing = mul(scope.expr(step["multiple"]), subtract(right, left, scope.ring))
    require_defined(nothing, goal.cell)
    return [Goal(add(goal.expr, nothing), goal.cell)]


def define(goal: Goal, step: Mapping[str, Any], scope: Scope) -> list[Goal]:
    """Write each entry of a named sequence as the finite sum that defines it."""
    if (definition := RULES_BY_HEAD[step["name"]].definition) is None:
        raise Rejected("the sequence is not defined by a sum")
    ring = scope.ring

    def expanded(expr: Any, taken: frozenset[int]) -> Any:
        """Each sum on the way is opened and bound again, so that the new index stays below all those outside it."""
        if not isinstance(expr, tuple) or not any(entry.head == step["name"] for entry in nodes(expr, Entry)):
            return expr
        k = next((v for v in ring.open if v not in taken), None)
        if k is None:
            raise Rejected("sums are nested too deep for the definition")
        if isinstance(expr, Entry):
            return sum_over(k, ring.zero, expr.arguments[0], definition(expr.arguments[0], ring.variables[k]))
        if isinstance(expr, (Sum, Limit)):
            body = expanded(body_at(expr, ring.variables[k]), taken | {k})
            return sum_over(k, expr.low, expr.high, body) if isinstance(expr, Sum) else limit_over(ring, k, body, expr)
        require(type(expr) in (tuple, Add, Mul, Power, If), "the definition cannot be written in this place")
        return tuple.__new__(type(expr), [expanded(field, taken) for field in expr])

    result = expanded(goal.expr, frozenset(variables_of(goal.expr) | goal.cell.variables))
    require_defined(result, goal.cell)
    return [Goal(result, goal.cell)]
