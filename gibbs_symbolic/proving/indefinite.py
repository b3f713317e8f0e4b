"""Sums that reduce to something known: harmonic numbers, a Stirling number, or lower moments of the same term."""

from collections.abc import Iterator
from contextlib import suppress

from ..errors import GibbsError
from ..summation.absorb import expression
from ..summation.gosper import term_ratio
from ..summation.shifts import has_wide_gap, orbits, position
from ..summation.zeilberger import Problem, telescoper
from ..terms.cases import Cases, Goal, walls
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
from ..terms.reader import Reader
from ..terms.term import Term
from .infinite import free_part
from .ranges import Block, Step, blocks, deep, singles
from .reduction import Reducer
from .tidy import tidy


def _summand(node: Sum, cell: Cell) -> tuple[Block, list[Term]]:
    (block,) = singles(Goal(node, cell))
    return block, Reader(block.inside(cell)).terms(block.summand)


def _in_terms_of(node: Sum, others: list[Term], cell: Cell, reducer: Reducer) -> tuple[list[Expr], Expr] | None:
    """Multiples of the sums of other terms over the same range, and a rest, that add up to the sum."""
    block, terms = _summand(node, cell)
    found = telescoper([Problem([*([term] for term in others), terms])], block.variable, cell)
    if found is None:
        return None
    weights = [expression(-Term.of(c) / Term.of(found.coefficients[-1])) for c in found.coefficients[:-1]]
    known = add(*(mul(weight, expression(term)) for weight, term in zip(weights, others, strict=True)))
    difference = sum_over(block.variable, node.low, node.high, subtract(block.summand, known, cell.ring))
    return weights, reducer.reduced(Goal(difference, cell)).expr


def by_harmonic_numbers(node: Sum, cell: Cell, reducer: Reducer) -> Expr | None:
    """A finite sum of a rational function whose poles are linear in the index."""
    ring, (block, terms) = cell.ring, _summand(node, cell)
    k, inside, others, values = block.variable, block.inside(cell), [], []
    for term in combined(terms) if node.high is not None else []:
        scale = free_part(term, k)
        if k in variables_of(expression(scale)):
            continue
        poles = [(poly, -e) for poly, e in term.polys() if e < 0 and poly.degree(k) == 1 and poly.slope(k).is_constant]
        for origin, (_, downs) in orbits(term, k).items():
            for pole in [poly for poly, _ in poles if position(poly, k)[0] is origin][:1]:
                x = pole / pole.slope(k)
                x = -x if x.is_integer and inside.implies(-x) else x
                first, last = (
                    x.substitute({k: end}) for end in (node.low, node.high or ring.zero)[:: x.slope(k).offset]
                )
                for order in range(1, max(map(downs.count, downs)) + 1):
                    others.append(scale.copy().include(x, -order))
                    upper, lower = (("harmonic", end, ring.number(order)) for end in (last, first - 1))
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
            if (
                isinstance(partial, Sum)
                and (g := by_harmonic_numbers(partial, deep(inside), reducer))
                and not has_sum(g)
            ):
                yield block.telescope(tidy(g, inside))


def as_non_central(node: Sum, cell: Cell) -> Expr | None:
    """The sum over s of ``C(n, s) (x)_(n-s) S(s, j, alpha, r)`` is ``S(n, j, alpha, r - x)``."""
    (block, terms), n = _summand(node, cell), node.high
    s = cell.ring.variables[block.variable]
    numbers = [key for term in terms for key, e in term.functions("stirling") if key[1] is s and e == 1]
    if n is None or len(terms) != 1 or len(numbers) != 1 or not cell.implies(numbers[0][2] - node.low):
        return None
    (key,), (term,) = numbers, terms
    for x in (gamma[1] - n + s for gamma, e in term.functions("gamma") if e > 0):
        if block.variable not in variables_of(("*", x, *key[2:])):
            with suppress(Cases, GibbsError):
                for known in Reader(block.inside(cell)).terms(
                    mul(("binomial", n, s), ("rising", x, n - s, s.ring.one), key)
                ):
                    if block.variable not in variables_of(multiple := expression(combined([term / known])[0])):
                        return mul(multiple, ("stirling", n, key[2], key[3], key[4] - x, key[5]))
    return None


def by_lower_moments(node: Sum, cell: Cell, reducer: Reducer) -> Expr | None:
    """The sum of a polynomial times a term, by the sums of lower powers of the index times that term."""
    block, terms = _summand(node, cell)
    if len(terms) != 1:
        return None
    k, bare = block.variable, terms[0].copy()
    polys = [(poly, e) for poly, e in bare.polys() if e > 0 and k in poly.variables]
    for poly, e in polys:
        bare.bump(poly, -e)
    factors = block.summand[1:] if isinstance(block.summand, tuple) and block.summand[0] == "*" else ()
    as_written = mul(cell.ring.one, *(f for f in factors if not _is_polynomial_in(f, k)))
    index = cell.ring.variables[k]
    if [(t / bare).is_rational and not (t / bare).factors for t in Reader(block.inside(cell)).terms(as_written)] == [
        True
    ]:
        (bare,), shown = Reader(block.inside(cell)).terms(as_written), as_written
    else:
        shown = expression(bare)
    for count in range(1, sum(poly.degree(k) * e for poly, e in polys) + 1):
        if found := _in_terms_of(node, [bare.copy().include(index, i) for i in range(count)], cell, reducer):
            moments = (sum_over(k, node.low, node.high, mul(*[index] * i, shown)) for i in range(count))
            return add(found[1], *map(mul, found[0], moments))
    return None


def _is_polynomial_in(expr: Expr, k: int) -> bool:
    return k in variables_of(expr) and as_poly(expr) is not None


def is_indefinite(node: Sum) -> bool:
    """Whether some variable moves a limit and nothing else."""
    limits = variables_of(("+", node.low, node.high))
    return any(v not in variables_of(node.body) for v in limits)


def has_no_antidifference(node: Sum, cell: Cell) -> bool:
    """Whether Gosper's algorithm, which is complete, fails on a summand that is not zero far into the range."""
    block, terms = _summand(node, cell)
    if (
        len(terms := combined(terms)) != 1
        or node.high is None
        or (ratio := term_ratio(terms[0], block.variable)) is None
    ):
        return False
    k, term = block.variable, terms[0]
    if has_wide_gap(ratio, k) or any(key[0] != "gamma" for key, _ in term.functions()):
        return False
    support = [key[1] for key, _ in term.functions("gamma") if key[1].is_integer]
    moving = [v for v in variables_of(("+", node.low, node.high)) if v not in variables_of(node.body)]
    ends = [end for end in (node.low, node.high) if {*moving} & {*end.variables}]
    forms = [*walls(cell), node.high - node.low, *(x.substitute({k: end}) for x in support for end in ends)]
    deep = cell.given(*(form - 10**30 for form in forms))
    return bool(ends) and not deep.is_empty and telescoper([Problem([terms])], k, cell) is None
