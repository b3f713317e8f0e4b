"""Comparing a series with one whose value is known."""

from collections.abc import Iterator
from contextlib import suppress

from ...checker.rules import Step
from ...checker.series_rules import known_series
from ...errors import Inapplicable
from ...summation.absorb import expression, regular_total
from ...summation.gosper import polynomial_part, term_ratio
from ...summation.hypergeometric import linear_factors
from ...summation.shifts import fraction
from ...summation.zeilberger import Problem, telescoper
from ...terms.cases import Goal
from ...terms.cells import Cell
from ...terms.collect import canonical, combined
from ...terms.expressions import variables_of
from ...terms.normal_form import Reader
from ...terms.polynomials import Poly, coefficients
from ...terms.term import Term
from ..statements.json_trees import tree
from .sum_ranges import shared_ranges


def free_part(term: Term, k: int) -> Term:
    """The term without its polynomial factors in k, and with nearby gammas in k cancelled."""
    (term,) = combined([term])
    term.factors = {key: e for key, e in term.factors.items() if not (isinstance(key, Poly) and k in key.variables)}
    return term


def _taylor(term: Term, ratio: Term, k: int) -> Iterator[tuple[str, list[Poly]]]:
    ring = term.ring
    top, bottom = (coefficients(raw, k) for raw in fraction(ratio))
    z = ring.poly(top[-1], bottom[-1])
    starts = [x - ring.variables[k] for x, e in term.gammas() if e > 0 and k in x.variables]
    if not ring.poly(bottom[-1]).is_constant or any(k in a.variables for a in starts):
        return
    if len(top) < len(bottom):
        yield "exp", [z]
    elif z is not ring.one:
        yield from [("binomial", [z, a]) for a in starts[:1] if not a.is_integer] if starts else [("log", [z])]


def _gauss(term: Term, ratio: Term, k: int) -> Iterator[tuple[str, list[Poly]]]:
    """Where the ratio, less that of a polynomial, is (k + a)(k + b)/((k + c)(k + 1)) after a shift of k."""
    part = polynomial_part(ratio, k)
    rate, roots = linear_factors(ratio * part / part.shifted({k: 1}), k) or (ratio, [])
    above, below = ([x - term.ring.variables[k] for x, e in roots for _ in range(e * sign)] for sign in (1, -1))
    if rate.scale == 1 and not rate.factors and len(above) == len(below) == 2:
        for c, whole in (below, below[::-1]):
            if whole.whole is not None:
                yield "gauss", [x - whole + 1 for x in (*above, c)]


def series_steps(goal: Goal, gauss: bool = False) -> Iterator[Step]:
    """Where a series is one that telescopes plus a multiple of a Taylor series, or else of Gauss's."""
    ring = goal.cell.ring
    for span in (span for span in shared_ranges(goal) if span.high is None):
        k = span.variable
        for term in combined(list(map(canonical, Reader(span.inside(goal.cell)).terms(span.summand)))):
            ratio = term_ratio(term, k)
            for name, arguments in (_gauss if gauss else _taylor)(term, ratio, k) if ratio else ():
                low, known, _ = known_series(name, k, arguments)
                with suppress(Inapplicable):
                    for basic in map(canonical, Reader(goal.cell.between(k, low, None)).terms(known)):
                        if multiple := _multiple(term, basic, k, goal.cell):
                            fields = {"name": name, "arguments": list(map(tree, arguments))}
                            yield {"rule": "series", **fields, "multiple": tree(regular_total(ring, [multiple]))}


def _multiple(term: Term, basic: Term, k: int, cell: Cell) -> Term | None:
    """The c, free of k and not zero, for which term - c * basic telescopes."""
    multiple = free_part(term / basic, k)
    found = (
        None
        if k in variables_of(expression(multiple))
        else telescoper([Problem([[basic * multiple], [term]])], k, cell)
    )
    if found is None or not found.coefficients[0]:
        return None
    return -multiple * Term.of(found.coefficients[0]) / Term.of(found.coefficients[1])
