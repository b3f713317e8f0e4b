"""Guessing an antiderivative with unknown coefficients, after Risch and Norman."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from ...checker.statements import Scope
from ...summation.absorb import expression
from ...summation.linear import dependencies
from ...terms.calculus import has_calculus, inside_of
from ...terms.cases import Goal
from ...terms.cells import Cell
from ...terms.collect import combined, groups
from ...terms.derivatives import derivative
from ...terms.expressions import add, mul, nodes, reciprocal, substitute, variables_of
from ...terms.integral_ends import OPEN_VARIABLE
from ...terms.normal_form import Reader
from ...terms.polynomials import Poly, coefficients
from ...terms.syntax import Expr, Integral, Log
from ...terms.term import Term
from ..statements.json_trees import tree

MAX_CANDIDATES = 60


def _candidates(term: Term, x: Poly, cell: Cell) -> Iterator[Expr]:
    """Powers of x, times the term with lower poles and lower logarithms; and logarithms of its denominators."""
    ring, (v,) = cell.ring, x.variables
    kernel = Term(ring)
    kernel.powers = dict(term.powers)
    kernel.factors = {key: e for key, e in term.functions() if not (isinstance(key, Log) and v in key.x.variables)}
    plain, degree = expression(kernel), 1
    polys = [(poly, e) for poly, e in term.polys() if v in poly.variables]
    for poly, e in polys:
        kernel.bump(poly, min(e + 1, 0))
        degree += poly.degree(v) * abs(e + (e < 0))
    logs = {key: e for key, e in term.of_kind(Log) if v in key.x.variables}
    for counts in product(*(range(e + 1) for e in logs.values())):
        for i in range(min(degree, MAX_CANDIDATES) + 1):
            yield mul(
                expression(kernel), *[x] * i, *(key for key, e in zip(logs, counts, strict=True) for _ in range(e))
            )
    for key in dict.fromkeys([*logs, *(Log(-p if cell.implies(-p) else p) for p, e in polys if e < 0)]):
        for count in range(logs.get(key, 0) + 1):
            yield mul(plain, *[key] * (count + 1))


def _constant_part(term: Term, x: Poly) -> Term:
    """The factors that are neither rational nor hold x."""
    part, (v,) = Term(x.ring), x.variables
    part.factors = {key: e for key, e in term.functions() if v not in variables_of(key)}
    part.powers = {key: e for key, e in term.powers.items() if v not in variables_of(key, e)}
    return part


def antiderivative_fields(goal: Goal, node: Integral, cell: Cell, scope: Scope) -> dict[str, Any] | None:
    """G and the multiples of the goal's other integrands, on the same range, that make up this one with G'."""
    ring, x = scope.ring, scope.names[OPEN_VARIABLE]
    inside = inside_of(node._replace(variable=x.variables[0]), cell)
    reader, known = Reader(inside), variables_of(node) | cell.variables | {*ring.parameters, *ring.e.variables}
    others = [
        other
        for other in dict.fromkeys(nodes(goal.expr, Integral))
        if other != node and other[:3] == node[:3] and not has_calculus(other.body)
        if all(v in known or v < ring.open.start for v in variables_of(other)) and scope.expr(tree(other)) == other
    ]
    integrands = [reader.terms(substitute(each.body, {each.variable: x})) for each in (*others, node)]
    if not all(integrands):
        return None
    # The unknown coefficients are rational, so each other integrand is given this one's further constant factors.
    units = [_constant_part(integrands[-1][0], x) / _constant_part(each[0], x) for each in integrands]
    integrands = [[term * unit for term in each] for each, unit in zip(integrands, units, strict=True)]
    terms = (term for integrand in integrands for term in combined(integrand))
    candidates = list(dict.fromkeys(each for term in terms for each in _candidates(term, x, inside)))
    if len(candidates) > MAX_CANDIDATES:
        return None
    columns = [reader.terms(derivative(each, x)) for each in candidates] + integrands
    rows: list[dict[int, Any]] = []
    for _, cofactors in groups(columns):
        parts = [coefficients(cofactor, x.variables[0]) for cofactor in cofactors]
        for i in range(max(map(len, parts))):
            rows.append({j: part[i] for j, part in enumerate(parts) if i < len(part) and not part[i].is_zero()})
    if (solution := next(dependencies(ring, rows, len(columns), last_only=True), None)) is None:
        return None
    scale = reciprocal(-ring.poly(solution.pop(len(columns) - 1)), ring)
    multiples = {j: mul(ring.poly(c), scale) for j, c in sorted(solution.items()) if not c.is_zero()}
    count = len(candidates)
    return {
        "antiderivative": tree(add(ring.zero, *(mul(c, candidates[j]) for j, c in multiples.items() if j < count))),
        "others": [
            [tree(mul(c, expression(units[j - count]))), tree(others[j - count])]
            for j, c in multiples.items()
            if j >= count
        ],
    }
