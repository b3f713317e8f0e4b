"""The rules for integrals and derivatives. Each replaces the first of them that holds no other by what it equals."""

from collections.abc import Callable, Mapping
from typing import Any

from ..terms.calculus import FORMULAS, exchanged, has_calculus, inside_of, value, with_first
from ..terms.cases import Goal
from ..terms.cells import Cell
from ..terms.changes_of_variable import Change, changed, spans
from ..terms.definedness import require_defined
from ..terms.derivatives import derivative
from ..terms.expressions import add, mul, substitute, subtract, variables_of
from ..terms.integral_ends import OPEN_VARIABLE, increase
from ..terms.integrands import sign_of
from ..terms.syntax import Derivative, Expr, Integral
from .statements import Rejected, Scope, require

Step = Mapping[str, Any]

# Each order multiplies the number of terms.
MAX_ORDER = 8


def _replaced(goal: Goal, kind: type, equal: Callable[[Any, Cell], Expr]) -> Goal:
    def replace(node: Integral | Derivative, cell: Cell) -> Expr:
        require(isinstance(node, kind), "the rule does not suit the first integral or derivative")
        require_defined(result := equal(node, cell), cell)
        return result

    require(has_calculus(goal.expr), "the goal holds no integral and no derivative")
    return Goal(with_first(goal.expr, goal.cell, replace), goal.cell)


def _change(step: Step, scope: Scope) -> Change:
    name, c = step["change"]
    return Change(name, scope.poly(c))


def integrate(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    """A change of variable, and then a formula of `terms.euler_integrals` or `terms.special_integrals`."""
    change = _change(step, scope)
    require(step["by"] in FORMULAS, "an unknown formula")
    return [_replaced(goal, Integral, lambda node, cell: value(node, change, cell, step["by"]))]


def exchange(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    """The integral of a finite sum is the sum of the integrals, if each of them converges."""

    def equal(node: Integral, cell: Cell) -> Expr:
        if (outside := exchanged(node, cell)) is None:
            raise Rejected("the integrand holds no sum")
        return outside

    return [_replaced(goal, Integral, equal)]


def restart(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    """The integral from a to b is that from c to b less that from c to a, if both converge."""
    start = scope.poly(step["start"])

    def equal(node: Integral, cell: Cell) -> Expr:
        require(node.low is not None, "the lower limit is infinite")
        return subtract(node._replace(low=start), node._replace(low=start, high=node.low), scope.ring)

    return [_replaced(goal, Integral, equal)]


def rescale(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    """Put ``shift + scale * x`` for the variable. On an infinite range the scale must be positive."""
    shift, scale = scope.poly(step["shift"]), scope.poly(step["scale"])

    def equal(node: Integral, cell: Cell) -> Expr:
        sign, x = sign_of(scale, cell), scope.ring.variables[node.variable]
        require(scale.is_constant and (sign > 0 or (sign and None not in (node.low, node.high))), "a bad scale")
        low, high = (None if end is None else (end - shift) / scale for end in (node.low, node.high))
        return Integral(node.variable, low, high, mul(scale, changed(node.body, x, shift + scale * x)))

    return [_replaced(goal, Integral, equal)]


def antiderivative(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    """If f = G' + the total of c g, the integral of f is the increase of G plus the total of c times that of g.

    G is read as pieces, so it is analytic inside each span, as f and each g are. The identity is needed only for
    generic values of the variable, since it then holds throughout a span.
    """
    ring, x, lemmas = scope.ring, scope.names[OPEN_VARIABLE], []
    v, g = x.variables[0], scope.expr(step["antiderivative"])
    others = [(scope.expr(c), scope.expr(other)) for c, other in step["others"]]

    def equal(node: Integral, cell: Cell) -> Expr:
        require(v not in variables_of(goal.expr, *(x for pair in others for x in pair)) | cell.variables, "x is in use")
        require(node.variable not in variables_of(g) and not has_calculus(g), "the antiderivative holds an integral")
        rest = [derivative(g, x)]
        for c, other in others:
            if not isinstance(other, Integral) or (other.low, other.high) != (node.low, node.high):
                raise Rejected("another integral has other limits")
            rest.append(mul(c, substitute(other.body, {other.variable: x})))
        opened = node._replace(variable=v, body=substitute(node.body, {node.variable: x}))
        lemma = Goal(subtract(opened.body, add(*rest), ring), inside_of(opened, cell))
        require_defined(add(lemma.expr, g), lemma.cell)
        lemmas.append(lemma)
        parts = spans(opened, _change(step, scope), cell)
        ends = (mul(ring.number(span.sign), increase(span.function(g), span.range)) for span in parts)
        return add(ring.zero, *ends, *(mul(*pair) for pair in others))

    rest = _replaced(goal, Integral, equal)
    return [*lemmas, rest]


def _times(expr: Expr, node: Derivative, order: int) -> Expr:
    require(0 <= order <= MAX_ORDER, f"the order of a derivative is past the limit of {MAX_ORDER}")
    for _ in range(order):
        expr = derivative(expr, node.x)
    return expr


def differentiate(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    """Write out a derivative of a fixed order."""

    def equal(node: Derivative, cell: Cell) -> Expr:
        require(node.order.whole is not None, "the order is not a number")
        return _times(node.body, node, node.order.offset)

    return [_replaced(goal, Derivative, equal)]


def derivatives(goal: Goal, step: Step, scope: Scope) -> list[Goal]:
    """By induction G(j) is the j-th derivative, if it is so at the start and G(j + 1) = G(j)' below the order."""
    ring, j, g, lemmas = scope.ring, scope.variable(step["index"]), scope.expr(step["value"]), list[Goal]()
    start = scope.integer(step["start"])

    def equal(node: Derivative, cell: Cell) -> Expr:
        require(j in ring.open and j not in variables_of(goal.expr, node) | cell.variables, "the index is in use")
        require(start.whole is not None and node.order.is_integer and node.order.is_linear, "an order is not whole")
        require(cell.implies(node.order - start), "the order may be below the start")
        require_defined(g, cell.between(j, start, node.order))
        first = subtract(_times(node.body, node, start.offset), substitute(g, {j: start}), ring)
        following = subtract(substitute(g, {j: ring.variables[j] + 1}), derivative(g, node.x), ring)
        lemmas.extend([Goal(first, cell), Goal(following, cell.between(j, start, node.order - 1))])
        for lemma in lemmas:
            require_defined(*lemma)
        return substitute(g, {j: node.order})

    rest = _replaced(goal, Derivative, equal)
    return [*lemmas, rest]


RULES = [integrate, exchange, restart, rescale, antiderivative, differentiate, derivatives]
