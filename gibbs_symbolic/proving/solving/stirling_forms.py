"""Recognizing a sum as a Stirling number, by its recurrence in a row and a column."""

from collections.abc import Callable
from contextlib import suppress
from itertools import product

from flint import fmpq

from ...errors import Inapplicable
from ...summation.absorb import expression
from ...summation.hypergeometric import rising_product
from ...summation.shifts import fraction
from ...summation.sliding import moving_functions
from ...terms.cases import Cases, Goal
from ...terms.cells import Cell
from ...terms.expressions import factors_of, mul, subtract, unless_short, variables_of
from ...terms.polynomials import Poly
from ...terms.syntax import Binomial, Entry, Expr, Power, Rising, Sum
from ...terms.term import Term
from ...terms.triangles import indices
from ..tactics.inner_sums import factored_out
from ..tactics.operators import Operator, Operators
from ..tactics.regions import SLICE_WIDTH
from ..tactics.termwise import seems_zero
from .simpler_sums import summand_of


def as_stirling(node: Sum, cell: Cell, value: Callable[[Goal], Expr]) -> Expr | None:
    """The sum as a product in n, times a product in j, times S(n, j) for some alpha, r and step."""
    *outside, inner = factors_of(factored_out(node))
    if outside and isinstance(inner, Sum):
        return None if (guess := as_stirling(inner, cell, value)) is None else mul(*outside, guess)
    span, terms = summand_of(node, cell)
    k, ring = span.variable, cell.ring
    columns = [indices(key)[1] for term in terms for key in moving_functions(term, k) if isinstance(key, Entry)]
    if node.high is None or not (
        columns := [x for x in dict.fromkeys(columns) if x.variables and k not in x.variables]
    ):
        return None
    # The recurrence holds for a sum that runs to the end of its terms, so a few may have to be added.
    gaps = ((x.substitute({k: node.high}) - 1).whole for term in terms for x, e in term.gammas() if e < 0)
    end = node.high + min((gap for gap in gaps if gap is not None and 0 <= gap <= SLICE_WIDTH), default=0)
    whole, extra = node._replace(high=end), unless_short(node._replace(low=node.high + 1, high=end))
    operators = Operators(Goal(whole, cell))
    for n, column in product((v for v in end.variables if end.slope(v) is ring.one), columns):
        for j in (v for v in column.variables if v != n and column.slope(v) is ring.one):
            if (operator := operators.find([{n: -1, j: -1}, {n: -1}, {}])) is None:
                continue
            for first_row, first_column in ((0, 0), (0, 1), (1, 1), (1, 0)):
                corner = {n: ring.variables[n] - end + first_row, j: ring.variables[j] - column + first_column}
                with suppress(Cases, Inapplicable):
                    if (shape := _solution(operator, corner)) is not None:
                        guess = mul(value(Goal(whole, cell).substitute(corner)), shape)
                        guess = subtract(guess, extra, ring)
                        if seems_zero(Goal(subtract(node, guess, ring), cell)):
                            return guess
    return None


def _solution(operator: Operator, corner: dict[int, Poly]) -> Expr | None:
    """The triangle that is 1 at the corner and obeys ``T(n, j) = p(n) q(j) T(n - 1, j - 1) + b T(n - 1, j)``.

    It is a Stirling number times the products of p and q, if b/p is linear.
    """
    (n, j), lead = corner, Term.of(operator.coefficients[0])
    ring, by_shift = lead.ring, {len(shift): c for shift, c in zip(operator.shifts, operator.coefficients, strict=True)}
    if 2 not in by_shift:
        return None
    q, p = -Term.of(by_shift[2]) / lead, Term(ring)
    p.factors = {poly: e for poly, e in q.polys() if n in poly.variables}
    q = q / p
    top, bottom = map(ring.poly, fraction(-Term.of(by_shift.get(1, ring.zero)) / lead / p))
    step, alpha = top.slope(n) / bottom, -top.slope(j) / bottom
    if j in variables_of(expression(p)) or not bottom.is_constant or {n, j} & variables_of(step, alpha):
        return None
    r = -(top / bottom).substitute(corner) - step
    row, column = (ring.variables[v] - start for v, start in corner.items())
    products = [rising_product(ratio.shifted({v: 1}), v, corner[v]) for ratio, v in ((p, n), (q, j))]
    return None if None in products else mul(*filter(None, products), _stirling(row, column, alpha, r, step))


def _stirling(n: Poly, k: Poly, alpha: Poly, r: Poly, step: Poly) -> Expr:
    """S(n, k) in its plainest spelling: by a formula, or with a step of 1 or 0 and if possible with r = 0."""
    ring = n.ring
    if alpha is step or alpha is -step:
        return mul(Binomial(n, k), Rising((step - alpha) * k * fmpq(1, 2) - r, n - k, step))
    unit = step or -alpha
    alpha, r, step = (x / unit for x in (alpha, r, step)) if unit.is_constant else (alpha, r, step)
    entry = (n + 1, k + 1, alpha, ring.zero, step) if r is alpha - step else (n, k, alpha, r, step)
    return mul(Power(unit, n - k) if unit.is_constant else ring.one, Entry(entry, "stirling"))
