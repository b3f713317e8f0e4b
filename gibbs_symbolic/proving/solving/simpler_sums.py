"""A sum in terms of simpler sums over the same range, such as lower moments of its term."""

from ...summation.absorb import expression
from ...summation.zeilberger import Problem, telescoper
from ...terms.cases import Goal
from ...terms.cells import Cell
from ...terms.expressions import add, as_poly, factors_of, mul, subtract, sum_over, variables_of
from ...terms.normal_form import Reader
from ...terms.syntax import Expr, Sum
from ...terms.term import Term
from ..tactics.sum_ranges import SumRange, ranges_of
from ..tactics.telescoping import Reducer


def summand_of(node: Sum, cell: Cell) -> tuple[SumRange, list[Term]]:
    (span,) = ranges_of(Goal(node, cell))
    return span, Reader(span.inside(cell)).terms(span.summand)


def in_terms_of(node: Sum, others: list[Term], cell: Cell, reducer: Reducer) -> tuple[list[Expr], Expr] | None:
    """Multiples of the sums of other terms over the same range, and a rest, that add up to the sum."""
    span, terms = summand_of(node, cell)
    found = telescoper([Problem([*([term] for term in others), terms])], span.variable, cell)
    if found is None:
        return None
    multiples = [expression(-Term.of(c) / Term.of(found.coefficients[-1])) for c in found.coefficients[:-1]]
    known = add(*(mul(c, expression(term)) for c, term in zip(multiples, others, strict=True)))
    difference = sum_over(span.variable, node.low, node.high, subtract(span.summand, known, cell.ring))
    return multiples, reducer.reduced(Goal(difference, cell)).expr


def by_lower_moments(node: Sum, cell: Cell, reducer: Reducer) -> Expr | None:
    """The sum of a polynomial times a term, by the sums of lower powers of the index times that term."""
    span, terms = summand_of(node, cell)
    if len(terms) != 1:
        return None
    k, bare = span.variable, terms[0].copy()
    polys = [(poly, e) for poly, e in bare.polys() if e > 0 and k in poly.variables]
    for poly, e in polys:
        bare.bump(poly, -e)
    as_written = mul(cell.ring.one, *(f for f in factors_of(span.summand) if not _is_polynomial_in(f, k)))
    index = cell.ring.variables[k]
    shown, read = expression(bare), Reader(span.inside(cell)).terms(as_written)
    if len(read) == 1 and read[0].factors == bare.factors:  # Keep the user's spelling of the term.
        shown, bare = as_written, read[0]
    for count in range(1, sum(poly.degree(k) * e for poly, e in polys) + 1):
        if found := in_terms_of(node, [bare.copy().include(index, i) for i in range(count)], cell, reducer):
            moments = (sum_over(k, node.low, node.high, mul(*[index] * i, shown)) for i in range(count))
            return add(found[1], *map(mul, found[0], moments))
    return None


def _is_polynomial_in(expr: Expr, k: int) -> bool:
    return k in variables_of(expr) and as_poly(expr) is not None
