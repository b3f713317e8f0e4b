"""Sums that reduce to something known: harmonic numbers, a Stirling number, or lower moments of the same term."""

from collections.abc import Iterator
from contextlib import suppress

from ..errors import GibbsError
from ..summation.absorb import expression
from ..summation.shifts import orbits, shift
from ..summation.zeilberger import Problem, telescoper
from ..terms.cases import Cases, Goal
from ..terms.cells import Cell
from ..terms.collect import combined
from ..terms.expressions import (
    Expr,
    Sum,
    add,
    as_poly,
    fresh_index,
    has_sum,
    mul,
    substitute,
    subtract,
    sum_over,
    variables_of,
)
from ..terms.polynomials import Poly
from ..terms.reader import Reader
from ..terms.term import Term
from .infinite import free_part
from .ranges import Block, Step, blocks, deep, singles
from .reduction import Reducer
from .tidy import tidy


def summand_of(node: Sum, cell: Cell) -> tuple[Block, list[Term]]:
    (block,) = singles(Goal(node, cell))
    return block, Reader(block.inside(cell)).terms(block.summand)


def _in_terms_of(node: Sum, others: list[Term], cell: Cell, reducer: Reducer) -> tuple[list[Expr], Expr] | None:
    """Multiples of the sums of other terms over the same range, and a rest, that add up to the sum."""
    block, terms = summand_of(node, cell)
    found = telescoper([Problem([*([term] for term in others), terms])], block.variable, cell)
    if found is None:
        return None
    weights = [expression(-Term.of(c) / Term.of(found.coefficients[-1])) for c in found.coefficients[:-1]]
    known = add(*(mul(weight, expression(term)) for weight, term in zip(weights, others, strict=True)))
    difference = sum_over(block.variable, node.low, node.high, subtract(block.summand, known, cell.ring))
    return weights, reducer.reduced(Goal(difference, cell)).expr


def _poles(term: Term, k: int, inside: Cell) -> Iterator[tuple[Poly, int]]:
    """One pole of slope 1 or -1 for each orbit, positive on the range where it is whole, and each of its orders."""
    for origin, (_, downs) in orbits(term, k).items():
        if downs and origin.degree(k) == 1 and origin.slope(k).is_constant:
            pole = shift(origin, k, downs[0]) / origin.slope(k)
            pole = -pole if pole.is_integer and inside.implies(-pole) else pole
            yield from ((pole, order) for order in range(1, max(map(downs.count, downs)) + 1))


def by_harmonic_numbers(node: Sum, cell: Cell, reducer: Reducer) -> Expr | None:
    """A finite sum of a rational function whose poles are linear in the index."""
    if node.high is None:
        return None
    ring, (block, terms) = cell.ring, summand_of(node, cell)
    k, others, values = block.variable, [], []
    for term in combined(terms):
        scale = free_part(term, k)
        for pole, order in [] if k in variables_of(expression(scale)) else _poles(term, k, block.inside(cell)):
            first, last = (pole.substitute({k: end}) for end in (node.low, node.high)[:: pole.slope(k).offset])
            upper, lower = (("harmonic", end, ring.number(order)) for end in (last, first - 1))
            others.append(scale.copy().include(pole, -order))
            values.append(mul(expression(scale), subtract(upper, lower, ring)))
    found = _in_terms_of(node, others, cell, reducer) if others else None
    return None if found is None else add(found[1], *map(mul, found[0], values))


def harmonic_steps(goal: Goal, reducer: Reducer) -> Iterator[Step]:
    """Telescope a series of a rational function by the closed form of its partial sums."""
    for block in (block for block in blocks(goal) if block.high is None):
        inside, end = block.inside(goal.cell), goal.cell.ring.variables[block.variable]
        i = fresh_index(block.summand, inside)
        partial = sum_over(i, block.low, end - 1, substitute(block.summand, {block.variable: end.ring.variables[i]}))
        with suppress(Cases, GibbsError):
            g = by_harmonic_numbers(partial, deep(inside), reducer) if isinstance(partial, Sum) else None
            if g is not None and not has_sum(g):
                yield block.telescope(tidy(g, inside))


def as_non_central(node: Sum, cell: Cell) -> Expr | None:
    """The sum over s of ``C(n, s) (x)_(n-s) S(s, j, alpha, r)`` is ``S(n, j, alpha, r - x)``."""
    (block, terms), n = summand_of(node, cell), node.high
    s = cell.ring.variables[block.variable]
    numbers = [key for term in terms for key, e in term.functions("stirling") if key[1] is s and e == 1]
    if n is None or len(terms) != 1 or len(numbers) != 1 or not cell.implies(numbers[0][2] - node.low):
        return None
    (key,), (term,) = numbers, terms
    for x in (gamma[1] - n + s for gamma, e in term.functions("gamma") if e > 0):
        if block.variable not in variables_of(("*", x, *key[2:])):
            pattern = mul(("binomial", n, s), ("rising", x, n - s, s.ring.one), key)
            with suppress(Cases, GibbsError):
                for known in Reader(block.inside(cell)).terms(pattern):
                    if block.variable not in variables_of(multiple := expression(combined([term / known])[0])):
                        return mul(multiple, ("stirling", n, key[2], key[3], key[4] - x, key[5]))
    return None


def by_lower_moments(node: Sum, cell: Cell, reducer: Reducer) -> Expr | None:
    """The sum of a polynomial times a term, by the sums of lower powers of the index times that term."""
    block, terms = summand_of(node, cell)
    if len(terms) != 1:
        return None
    k, bare = block.variable, terms[0].copy()
    polys = [(poly, e) for poly, e in bare.polys() if e > 0 and k in poly.variables]
    for poly, e in polys:
        bare.bump(poly, -e)
    factors = block.summand[1:] if isinstance(block.summand, tuple) and block.summand[0] == "*" else ()
    as_written = mul(cell.ring.one, *(f for f in factors if not _is_polynomial_in(f, k)))
    index = cell.ring.variables[k]
    shown, read = expression(bare), Reader(block.inside(cell)).terms(as_written)
    if len(read) == 1 and read[0].factors == bare.factors:  # Keep the user's own spelling of the term.
        shown, bare = as_written, read[0]
    for count in range(1, sum(poly.degree(k) * e for poly, e in polys) + 1):
        if found := _in_terms_of(node, [bare.copy().include(index, i) for i in range(count)], cell, reducer):
            moments = (sum_over(k, node.low, node.high, mul(*[index] * i, shown)) for i in range(count))
            return add(found[1], *map(mul, found[0], moments))
    return None


def _is_polynomial_in(expr: Expr, k: int) -> bool:
    return k in variables_of(expr) and as_poly(expr) is not None
