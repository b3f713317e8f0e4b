"""Guessing a derivative of a symbolic order, from the function's form or from the rest of the goal."""

from collections.abc import Iterator
from contextlib import suppress

from ...checker.rules import Step
from ...errors import Inapplicable
from ...terms.calculus import has_calculus, with_first
from ...terms.cases import Goal, Split
from ...terms.cells import Cell
from ...terms.derivatives import derivative, slope
from ...terms.expressions import (
    add,
    as_poly,
    body_at,
    fresh_index,
    mul,
    reciprocal,
    substitute,
    subtract,
    sum_over,
    variables_of,
)
from ...terms.polynomials import Poly
from ...terms.syntax import Add, Binomial, Derivative, Expr, Falling, Log, Mul, Power, Sum
from ..statements.json_trees import tree


def _by_form(expr: Expr, x: Poly, j: Poly, cell: Cell) -> Expr:
    """The j-th derivative of powers of lines, of exponentials, and of their totals and products by Leibniz's rule."""
    ring, (v,) = x.ring, x.variables
    if v not in variables_of(expr):
        return mul(Power(ring.zero, j), expr)
    match expr:
        case Add(terms):
            return add(*(_by_form(term, x, j, cell) for term in terms))
        case Poly() if v not in slope(expr, v).variables:
            return _by_form(Power(expr, ring.one), x, j, cell)
        case Power(base, exponent) if (line := as_poly(base)) is not None:
            if v not in variables_of(exponent, slope(line, v)):
                return mul(Falling(exponent, j, ring.one), Power(slope(line, v), j), Power(line, exponent - j))
            if v not in variables_of(line, slope(exponent, v)):
                return mul(Power(mul(slope(exponent, v), ring.one if line is ring.e else Log(line)), j), expr)
        case Mul(factors):
            first, *others = (factor for factor in factors if v in variables_of(factor))
            free = [factor for factor in factors if v not in variables_of(factor)]
            if not others:
                return mul(*free, _by_form(first, x, j, cell))
            k = fresh_index(mul(expr, j), cell)
            i, inside = ring.variables[k], cell.between(k, ring.zero, j)
            parts = _by_form(first, x, i, inside), _by_form(mul(*others), x, j - i, inside)
            return mul(*free, sum_over(k, ring.zero, j, mul(Binomial(j, i), *parts)))
        case Sum(_, low, high, _) if high is not None:
            k = fresh_index(mul(expr, j), cell)
            return sum_over(k, low, high, _by_form(body_at(expr, ring.variables[k]), x, j, cell.between(k, low, high)))
    raise Inapplicable("no formula is known for a derivative of this order")


def _by_goal(goal: Goal, node: Derivative, j: Poly) -> Expr:
    """Solve the goal for the derivative, and put the index for its order."""
    ring = goal.cell.ring
    free = [n for n in node.order.variables if node.order.slope(n) is ring.one and n not in variables_of(node.body)]
    rest, with_one = (with_first(goal.expr, goal.cell, lambda *_, c=c: c) for c in (ring.zero, ring.one))
    if not free or free[0] >= ring.open.start or has_calculus(rest):
        raise Inapplicable("the goal does not give the derivative")
    value = mul(rest, reciprocal(subtract(rest, with_one, ring), ring))
    is_alone = isinstance(goal.expr, Add) and node in goal.expr.terms
    negated = isinstance(goal.expr, Add) and mul(ring.minus_one, node) in goal.expr.terms
    value = mul(ring.minus_one, rest) if is_alone else rest if negated else value
    return substitute(value, {free[0]: j - node.order + ring.variables[free[0]]})


def derivative_steps(goal: Goal, node: Derivative, cell: Cell) -> Iterator[Step]:
    ring = cell.ring
    if node.order.whole is not None:
        yield {"rule": "differentiate"}
    index = fresh_index(mul(goal.expr, node), cell)
    j, guesses = ring.variables[index], list[tuple[int, Expr]]()
    least = next((start for start in (2, 1) if cell.implies(node.order - start)), 0)
    for start, body in enumerate([node.body, derivative(node.body, node.x)]):
        with suppress(Inapplicable):
            guesses = guesses or [(start, _by_form(body, node.x, j - start, cell))]
    if guesses and guesses[0][0] > least:
        raise Split(node.order - 1)
    with suppress(Inapplicable):
        guesses.append((least, _by_goal(goal, node, j)))
    for start, value in guesses:
        yield {"rule": "derivatives", "index": ring.names[index], "start": start, "value": tree(value)}
