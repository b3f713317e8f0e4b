"""Sums of rational functions, by harmonic numbers."""

from collections.abc import Iterator
from contextlib import suppress

from ...checker.rules import Step
from ...errors import Inapplicable
from ...summation.absorb import expression
from ...summation.shifts import orbits, shift
from ...terms.cases import Cases, Goal
from ...terms.cells import Cell
from ...terms.collect import combined
from ...terms.expressions import add, fresh_index, has_sum, mul, substitute, subtract, sum_over, variables_of
from ...terms.polynomials import Poly
from ...terms.syntax import Expr, Harmonic, Sum
from ...terms.term import Term
from ..tactics.known_series import free_part
from ..tactics.regions import interior
from ..tactics.sum_ranges import shared_ranges
from ..tactics.telescoping import Reducer
from .simpler_sums import in_terms_of, summand_of
from .tidy import tidy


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
    ring, (span, terms) = cell.ring, summand_of(node, cell)
    k, others, values = span.variable, [], []
    for term in combined(terms):
        scale = free_part(term, k)
        for pole, order in [] if k in variables_of(expression(scale)) else _poles(term, k, span.inside(cell)):
            first, last = (pole.substitute({k: end}) for end in (node.low, node.high)[:: pole.slope(k).offset])
            upper, lower = (Harmonic(end, ring.number(order)) for end in (last, first - 1))
            others.append(scale.copy().include(pole, -order))
            values.append(mul(expression(scale), subtract(upper, lower, ring)))
    found = in_terms_of(node, others, cell, reducer) if others else None
    return None if found is None else add(found[1], *map(mul, found[0], values))


def harmonic_steps(goal: Goal, reducer: Reducer) -> Iterator[Step]:
    """Telescope a series of a rational function by the closed form of its partial sums."""
    for span in (span for span in shared_ranges(goal) if span.high is None):
        inside, end = span.inside(goal.cell), goal.cell.ring.variables[span.variable]
        i = fresh_index(span.summand, inside)
        partial = sum_over(i, span.low, end - 1, substitute(span.summand, {span.variable: end.ring.variables[i]}))
        with suppress(Cases, Inapplicable):
            g = by_harmonic_numbers(partial, interior(inside), reducer) if isinstance(partial, Sum) else None
            if g is not None and not has_sum(g):
                yield span.telescope(tidy(g, inside))
