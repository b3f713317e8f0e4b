"""Two rules for infinite series that no induction reaches."""

from collections.abc import Mapping
from itertools import permutations
from typing import Any

from ..terms.asymptotics import require_convergent
from ..terms.cases import Goal
from ..terms.cells import Cell
from ..terms.collect import combined, rational
from ..terms.definedness import require_defined
from ..terms.expressions import (
    add,
    body_at,
    flatten,
    fresh_index,
    limit_along,
    logarithm,
    mul,
    nodes,
    reciprocal,
    substitute,
    subtract,
    sum_over,
    variables_of,
)
from ..terms.normal_form import Reader
from ..terms.polynomials import Poly
from ..terms.syntax import Exp, Expr, Gamma, Mul, Power, Rising, Sum
from .statements import Rejected, Scope, require

TAYLOR_AND_GAUSS = ("exp", "binomial", "log", "gauss")


def known_series(name: str, k: int, arguments: list[Expr]) -> tuple[Poly, Expr, Expr]:
    """The first index, the term and the value of a Taylor series, or of Gauss's, which `far_limit` proves."""
    ring = next(nodes(tuple(arguments), Poly)).ring
    index = ring.variables[k]

    def over(*factors: Expr) -> Expr:
        return reciprocal(mul(*factors), ring)

    def rising(x: Poly) -> Expr:
        return Rising(x, index, ring.one)

    value: Expr
    match name, arguments:
        case "exp", [z]:
            value = Power(ring.e, z) if isinstance(z, Poly) else Exp(z)
            return ring.zero, mul(Power(z, index), over(rising(ring.one))), value
        case "binomial", [z, Poly() as a]:
            return (
                ring.zero,
                mul(rising(a), Power(z, index), over(rising(ring.one))),
                Power(subtract(ring.one, z, ring), -a),
            )
        case "log", [z]:
            return (
                ring.one,
                mul(Power(z, index), over(index)),
                mul(ring.minus_one, logarithm(subtract(ring.one, z, ring))),
            )
        case "gauss", [Poly() as a, Poly() as b, Poly() as c]:
            value = mul(Gamma(c), Gamma(c - a - b), over(Gamma(c - a), Gamma(c - b)))
            return ring.zero, mul(rising(a), rising(b), over(rising(c), rising(ring.one))), value
    raise Rejected("an unknown series")


def series(goal: Goal, step: Mapping[str, Any], scope: Scope) -> list[Goal]:
    """Add a multiple of (value - series), which is zero wherever the series converges."""
    arguments, multiple = list(map(scope.argument, step["arguments"])), scope.expr(step["multiple"])
    k = fresh_index(Mul(tuple(arguments)), goal.cell)
    low, term, value = known_series(step["name"], k, arguments)
    nothing = mul(multiple, subtract(value, sum_over(k, low, None, term), scope.ring))
    require_defined(nothing, goal.cell)
    return [Goal(add(goal.expr, nothing), goal.cell)]


def far_limit(goal: Goal, step: Mapping[str, Any], scope: Scope) -> list[Goal]:
    """If scale times the expression has period 1 in a variable, it equals its limit as that variable grows.

    In that limit each series is its first term, by dominated convergence.
    """
    ring, cell, v = scope.ring, goal.cell, scope.variable(step["variable"])
    scale, forward = scope.expr(step["scale"]), {v: ring.variables[v] + 1}
    require(v in variables_of(goal.expr), "the variable is not in the goal")
    require(not cell.weights, "the weights may depend on the variable")
    require(all(form.is_linear and form.slope(v).constant >= 0 for form, _ in cell.inequalities), "the cell is left")
    require_defined(add(scale, reciprocal(scale, ring)), cell)
    scaled = mul(scale, goal.expr)
    parts, rest = flatten(scaled, cell)
    require(parts, "the goal holds no series")
    firsts = [mul(coefficient, body_at(node, node.low)) for coefficient, node in parts]
    for _, node in parts:
        _require_fading_tail(node, v, cell)
    t = fresh_index(scaled, cell)
    limits = [limit_along(ring, v, t, x) for x in (*firsts, rest)]
    require_defined(add(*limits), cell)
    return [Goal(subtract(substitute(scaled, forward), scaled, ring), cell), Goal(add(*limits), cell)]


def _require_fading_tail(node: Sum, v: int, cell: Cell) -> None:
    """Each later term over the first must, for large v, fall in size to 0 as v goes up by 1.

    That holds if its ratio in v is a product of (v + a)/(v + b) with a <= b, once strictly, and a not falling in k.
    """
    ring, k = cell.ring, fresh_index(mul(node, cell.ring.variables[v]), cell)
    require(node.high is None and v not in node.low.variables, "not a series with a fixed start")
    body, over_first = body_at(node, ring.variables[k]), reciprocal(body_at(node, node.low), ring)
    require_convergent(body, k, cell, absolutely=True)
    require_defined(over_first, cell)
    tail = cell.between(k, node.low + 1, None)
    terms = combined(Reader(tail).terms(mul(body, over_first)))
    if len(terms) != 1 or (ratio := rational(terms[0].shifted({v: 1}) / terms[0])) is None:
        raise Rejected("the term is not hypergeometric in the variable")
    above: list[Poly] = []
    below: list[Poly] = []
    for poly, exponent in ratio.polys():
        require(poly.is_linear and v in poly.variables, "the ratio has a factor that is not linear in the variable")
        ratio.scale *= poly.slope(v).constant ** exponent
        (above if exponent > 0 else below).extend([poly / poly.slope(v)] * abs(exponent))
    require(ratio.scale == 1 and len(above) == len(below) <= 5, "the ratio does not tend to 1")
    require(all(a.slope(k).constant >= 0 for a in above), "a factor of the ratio falls with the index")
    pairings = ([b - a for a, b in zip(above, order, strict=True)] for order in permutations(below))
    fades = (all(map(tail.implies, gaps)) and tail.implies(ring.total(gaps), strict=True) for gaps in pairings)
    require(any(fades), "the later terms may not fade")
