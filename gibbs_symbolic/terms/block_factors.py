"""Taking apart the term of a sum or a product over blocks, into what changes from block to block and what does not."""

from collections.abc import Collection, Iterator

from .cases import Cases
from .cells import Cell
from .collect import MAX_GAP, combined
from .expressions import mul, reciprocal, variables_of
from .gammas import shift_ratio
from .normal_form import Reader
from .polynomials import Poly
from .syntax import Expr, Gamma, Power
from .term import Term


def normal_terms(body: Expr, cell: Cell, moving: Collection[int]) -> list[Term] | None:
    """The terms of the body, or `None` if they differ within the cell.

    Each gamma of a moving variable is brought to one argument, which depends only on the cell and on the argument up
    to whole numbers. So (n + 1)! and (n + 1) n! come out the same in two different products.
    """
    try:
        terms = Reader(cell).terms(body)
    except Cases:
        return None
    if all(term.is_rational for term in terms):  # Adding others may set a pole against a zero of 1/Gamma.
        terms = combined(terms)
    return [_lowered(term, cell, moving) for term in terms]


def _lowered(term: Term, cell: Cell, moving: Collection[int]) -> Term:
    result = term.copy()
    for x, exponent in term.gammas():
        lowest = x if x.is_integer else x.base
        while x.is_integer and x.offset - lowest.offset <= MAX_GAP and cell.implies(lowest - 2):
            lowest -= 1
        if moves(x, moving) and abs(x.offset - lowest.offset) <= MAX_GAP:
            result.bump(Gamma(x), -exponent)
            result.bump(Gamma(lowest), exponent)
            for factor, sign in shift_ratio(lowest, x.offset - lowest.offset):
                result.include(factor, sign * exponent)
    return result


def moves(expr: Expr, moving: Collection[int]) -> bool:
    return not variables_of(expr).isdisjoint(moving)


def by_monomials(poly: Poly, moving: Collection[int]) -> dict[Poly, Poly]:
    """The coefficient of each monomial in the moving variables. If they are in the bottom, all is one monomial."""
    ring, found = poly.ring, dict[Poly, Poly]()
    bottom = ring.poly(poly.bottom)
    if moves(bottom, moving):
        return {poly: ring.one}
    for exponents, c in poly.top.terms():
        inner = tuple(e if v in moving else 0 for v, e in enumerate(exponents))
        outer = tuple(0 if v in moving else e for v, e in enumerate(exponents))
        monomial, coefficient = (ring.poly(ring.context.from_dict(each)) for each in ({inner: 1}, {outer: c}))
        found[monomial] = found.get(monomial, ring.zero) + coefficient / bottom
    return found


def finite_factors(term: Term, cell: Cell) -> Iterator[tuple[Expr, int]]:
    """The term's factors and their exponents. A gamma below the line that may be at a pole comes as its reciprocal."""
    for key, exponent in term.factors.items():
        if isinstance(key, Gamma) and exponent < 0 and key.x.is_integer and not cell.implies(key.x - 1):
            yield reciprocal(key, cell.ring), -exponent
        else:
            yield key, exponent


def separated(term: Term, cell: Cell, moving: Collection[int]) -> tuple[Expr, Poly, list[Expr]]:
    """The term as a product: what does not move, a polynomial, and the other factors."""
    ring = cell.ring
    steady: list[Expr] = [ring.number(term.scale)]
    polynomial, others = ring.one, list[Expr]()
    for key, count in finite_factors(term, cell):
        if isinstance(key, Poly) and count > 0 and moves(key, moving):
            for _ in range(count):
                polynomial *= key
        else:
            (others if moves(key, moving) else steady).append(key if count == 1 else Power(key, ring.number(count)))
    for key, exponent in term.powers.items():
        (others if moves(Power(key, exponent), moving) else steady).append(Power(key, exponent))
    return mul(*steady), polynomial, others
