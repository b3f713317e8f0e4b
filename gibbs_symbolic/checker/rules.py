"""The rules of proof. Each takes a goal and a step, and gives the goals from which that goal follows.

Every goal's expression is defined on its cell. A rule that brings in an expression first shows that it is defined.
"""

from collections.abc import Callable
from typing import Any

from ..terms.calculus import FORMULAS
from ..terms.cancellation import Algebra
from ..terms.cases import Equal, Goal, Residues, Signed, Split, signed
from ..terms.definedness import require_defined
from ..terms.expressions import (
    add,
    body_at,
    flatten,
    limit_over,
    mul,
    reciprocal,
    substitute,
    subtract,
    sum_over,
    variables_of,
)
from ..terms.polynomials import OPEN_INDICES, Poly
from ..terms.sequences import RULES_BY_HEAD
from ..terms.syntax import Expr
from . import calculus_rules
from .citing import cite, define, replace, rewrite
from .convolution_rule import compositions
from .limit_rules import limit, under_limit
from .series_rules import far_limit, series
from .sign_rules import ascend, bound, descend, logarithms, restate, signs
from .statements import Scope, require
from .theorems import THEOREMS
from .theorems.inequalities import BOUNDS

Step = dict[str, Any]


def algebra(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    require(goal.cell.is_empty or not Algebra(goal.cell).residual(goal.expr), "the terms do not cancel")
    return []


def split(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    return Split(scope.poly(step["form"])).of(goal)


def residues(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    return Residues(scope.variable(step["variable"]), step["modulus"]).of(goal)


def equal(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    return Equal(scope.variable(step["variable"]), scope.integer(step["value"])).of(goal)


def _new_index(goal: Goal, name: str, scope: Scope) -> int:
    k = scope.variable(name)
    require(k in scope.ring.open and k not in variables_of(goal.expr) | goal.cell.variables, "the index is in use")
    return k


def gathered(goal: Goal, step: Step, scope: Scope) -> tuple[int, Poly, Poly | None, Expr, Expr]:
    """Take a common range out of some sums: the index, its limits, the summand, and all that is left."""
    cell, k = goal.cell, _new_index(goal, step["index"], scope)
    low, high = scope.integer(step["low"]), None if step["high"] is None else scope.integer(step["high"])
    require(k not in variables_of(low, high), "a limit holds the index")
    require(high is None or cell.implies(high - low + 1), "the limits may be reversed")
    require(step["sums"], "no sum is named")
    parts, rest = flatten(goal.expr, cell)
    untouched, summands, left = dict(enumerate(parts)), [], [rest]
    for position, sign, tree in step["sums"]:
        (coefficient, node), offset = untouched.pop(position), scope.integer(tree)
        require(k not in offset.variables, "an offset holds the index")
        require(node.low.is_integer and (node.high is None or node.high.is_integer), "a limit may not be whole")
        first, last = node.low - offset, None if node.high is None else node.high - offset
        if sign == -1 and last is not None:
            first, last = -last, -first
        else:
            require(sign == 1, "the direction is neither 1 nor -1")
        require(cell.implies(low - first), "the range starts too early")
        require(last is None or (high is not None and cell.implies(last - high)), "the range ends too late")
        body = body_at(node, scope.ring.variables[k] * sign + offset)
        summands.append(mul(coefficient, body))
        left.append(mul(coefficient, sum_over(k, first, low - 1, body)))
        if high is not None:
            left.append(mul(coefficient, sum_over(k, high + 1, last, body)))
    return k, low, high, add(*summands), add(*left, *(mul(*part) for part in untouched.values()))


def gather(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    k, low, high, summand, rest = gathered(goal, step, scope)
    return [Goal(add(sum_over(k, low, high, summand), rest), goal.cell)]


def telescope(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    """If the summand is ``remainder(k) + G(k + 1) - G(k)``, its sum is the remainder's plus G at the two ends."""
    k, low, high, summand, rest = gathered(goal, step, scope)
    ring, cell = scope.ring, goal.cell
    g, remainder = scope.expr(step["antidifference"]), scope.expr(step["remainder"])
    require_defined(g, cell.between(k, low, None if high is None else high + 1))
    end = limit_over(ring, k, g) if high is None else substitute(g, {k: high + 1})
    kept = ring.zero if remainder is ring.zero else sum_over(k, low, high, remainder)
    require_defined(add(kept, end) if high is None else kept, cell)
    difference = subtract(substitute(g, {k: ring.variables[k] + 1}), g, ring)
    return [
        Goal(subtract(summand, add(remainder, difference), ring), cell.between(k, low, high)),
        Goal(add(rest, kept, subtract(end, substitute(g, {k: low}), ring)), cell),
    ]


def compare(goal: Signed, step: Step, scope: Scope) -> list[Goal]:
    """No term of a range is negative, and nor is the rest. The terms are positive if `strict`, and else the rest is."""
    k, low, high, summand, rest = gathered(goal, step, scope)
    strict = step["strict"] is True
    require(not strict or high is None or goal.cell.implies(high - low), "the range may be empty")
    return [
        signed(summand, goal.cell.between(k, low, high), strict),
        signed(rest, goal.cell, goal.strict and not strict),
    ]


def swap(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    """Exchange the order of a finite double sum."""
    k, low, high, summand, rest = gathered(goal, step, scope)
    inside = Goal(summand, goal.cell.between(k, low, high))
    j = _new_index(inside, step["inner"], scope)
    ((coefficient, node), *others), extra = flatten(*inside)
    require(high is not None and node.high is not None and not others, "not one finite double sum")
    j_low, j_high, k_low, k_high = map(scope.integer, step["limits"])
    require(not {j, k} & {*j_low.variables, *j_high.variables}, "an outer limit holds an index")
    require(k not in {*k_low.variables, *k_high.variables}, "an inner limit holds its index")
    before = inside.cell.between(j, node.low, node.high)
    after = goal.cell.between(j, j_low, j_high).between(k, k_low, k_high)
    for one, other in ((before, after), (after, before)):
        require(all(one.implies(form) for form, _ in other.inequalities[-4:]), "the two ranges differ")
    body = mul(coefficient, body_at(node, scope.ring.variables[j]))
    swapped = sum_over(j, j_low, j_high, sum_over(k, k_low, k_high, body))
    require_defined(swapped, goal.cell)
    kept = extra if extra is scope.ring.zero else sum_over(k, low, high, extra)
    return [Goal(add(swapped, kept, rest), goal.cell)]


def induction(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    """Strong induction on a measure. Where the step applies, a recurrence gives the goal from earlier points.

    A parameter may move by a fixed whole number too, since its exceptional values then stay countably many.
    Any other shift could put an integer variable in the bottom of a polynomial.
    """
    ring, where = scope.ring, list(map(scope.integer, step["where"]))
    starts, inner = [Split(form).of(goal)[0] for form in where], goal.cell.given(*where)
    measure, lead = scope.integer(step["measure"]), scope.expr(step["lead"])
    require(inner.implies(measure), "the measure may be negative")
    require_defined(add(lead, reciprocal(lead, ring)), inner)
    total = [mul(lead, goal.expr)]
    for tree, shift in step["earlier"]:
        values = {scope.variable(name): scope.names[name] + scope.integer(by) for name, by in shift.items()}
        require(not goal.cell.weights or {*values} <= {*ring.integers}, "the weights may depend on a shifted parameter")
        require(all(x.is_constant for v, x in values.items() if v in ring.reals), "a parameter's shift is not fixed")
        require(inner.implies(measure - measure.substitute(values) - 1), "the measure does not fall")
        stays = (inner.implies(form.substitute(values), strict) for form, strict in goal.cell.inequalities)
        require(all(stays), "an earlier point may lie outside the cell")
        coefficient = scope.expr(tree)
        require_defined(coefficient, inner)
        total.append(mul(coefficient, substitute(goal.expr, values)))
    return [*starts, Goal(add(*total), inner)]


_RULES: list[Callable[..., list[Goal]]] = [algebra, split, residues, equal, gather, telescope, swap, induction]
_RULES += [far_limit, series]
_RULES += [rewrite, replace, cite, define]
_RULES += calculus_rules.RULES
_RULES += [limit, under_limit]
_RULES += [compositions]
_FOR_INEQUALITIES: list[Callable[..., list[Goal]]] = [signs, compare, restate, logarithms, bound, ascend, descend]
_RULES += _FOR_INEQUALITIES
RULES: dict[str, Callable[..., list[Goal]]] = {rule.__name__: rule for rule in _RULES}

# The named theorem, if any, that a step of each rule rests on.
CITED_BY_RULE: dict[str, Callable[[Step], str | None]] = {
    "bound": lambda step: BOUNDS[step["name"]].title,
    "cite": lambda step: THEOREMS[step["name"]].title,
    "define": lambda step: RULES_BY_HEAD[step["name"]].cites,
    "antiderivative": lambda step: "the fundamental theorem of calculus",
    "integrate": lambda step: FORMULAS[step["by"]],
    "series": lambda step: "Gauss's theorem" if step["name"] == "gauss" else None,
}


def cited(proof: list[Step]) -> tuple[str, ...]:
    """The classical theorems that a proof uses without proving them."""
    titles = (CITED_BY_RULE[step["rule"]](step) for step in proof if step["rule"] in CITED_BY_RULE)
    return tuple(dict.fromkeys(filter(None, titles)))


def _names_in(field: Any) -> set[str]:
    if isinstance(field, (dict, list)):
        return set().union(*map(_names_in, field.items() if isinstance(field, dict) else field))
    return _names_in(list(field)) if isinstance(field, tuple) else {field} if isinstance(field, str) else set()


def apply(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    """The goals that a step leaves. It may name an index only if it binds it, or if an earlier range does."""
    for name in _names_in(step).intersection(OPEN_INDICES) - {step.get("index"), step.get("inner")}:
        k = scope.variable(name)
        require(k in goal.cell.variables or k in variables_of(goal.expr), "no range binds an index that is named")
    if (rule := RULES[step["rule"]]) not in (split, residues, equal):
        require((rule in _FOR_INEQUALITIES) == isinstance(goal, Signed), "the rule is for another kind of goal")
    return rule(goal, step, scope)
