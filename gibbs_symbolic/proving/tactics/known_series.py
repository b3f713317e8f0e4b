"""Writing a series as one that telescopes plus multiples of series whose values are known."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ...checker.citing import instance
from ...checker.rules import Step
from ...checker.series_rules import TAYLOR_AND_GAUSS, known_series
from ...errors import Inapplicable
from ...summation.absorb import expression, regular_total
from ...summation.zeilberger import Problem, telescoper
from ...terms.cases import Goal
from ...terms.cells import Cell
from ...terms.collect import canonical, combined
from ...terms.definedness import require_defined
from ...terms.eventually import Eventually
from ...terms.expressions import add, as_poly, body_at, flatten, mul, nodes, sum_over, variables_of
from ...terms.majorants import rows_in
from ...terms.normal_form import Reader
from ...terms.polynomials import Poly
from ...terms.syntax import Entry, Expr, Gamma
from ...terms.term import Term
from ...terms.triangles import support
from ..statements.json_trees import tree
from . import series_table
from .series_table import Known, Shape, shape_of
from .sum_ranges import SumRange, ranges_of, shared_ranges

# Each known series that is taken out adds one to the goal's. Past this many, the search is going round in circles.
MAX_SERIES = 10

Bases = Callable[[Shape, Poly, bool], Iterable[list[Known]]]


class _Basic(NamedTuple):
    """A known series, times a `multiple` that leaves its `terms` a rational function away from a goal's."""

    known: Known
    multiple: Term
    terms: list[Term]
    value: Expr


def free_part(term: Term, k: int) -> Term:
    """The term without its polynomial factors in k, and with nearby gammas in k cancelled."""
    (term,) = combined([term])
    term.factors = {key: e for key, e in term.factors.items() if not (isinstance(key, Poly) and k in key.variables)}
    return term


def _multiple(term: Term, other: Term, k: int) -> Term | None:
    """The part of their ratio that is free of k, if the rest is rational but for sequences and harmonic numbers."""
    ratio = free_part(term / other, k)
    ratio.factors = {x: e for x, e in ratio.factors.items() if isinstance(x, Gamma) or k not in variables_of(x)}
    return None if k in variables_of(expression(ratio)) else ratio


def _terms_of_series(expr: Expr, k: int, cell: Cell) -> list[Term]:
    summands = (mul(c, body_at(node, cell.ring.variables[k])) for c, node in flatten(expr, cell)[0])
    return combined(list(map(canonical, Eventually(cell, k).terms(add(cell.ring.zero, *summands)))))


def _basics(basis: list[Known], term: Term, k: int, cell: Cell) -> Iterator[_Basic]:
    """Those of the known series that converge on the cell, and are like the term."""
    for known in dict.fromkeys(basis):
        name, *arguments = known
        with suppress(Inapplicable):
            if name in TAYLOR_AND_GAUSS:
                low, body, value = known_series(name, k, arguments)
                series = sum_over(k, low, None, body)
            else:
                series, value = instance(name, arguments, cell)
            terms = _terms_of_series(series, k, cell)
            if terms and (multiple := _multiple(term, terms[0], k)):
                require_defined(add(series, value), cell)
                yield _Basic(known, multiple, [each * multiple for each in terms], value)


def _steps(basics: list[_Basic], terms: list[Term], k: int, cell: Cell) -> list[Step]:
    """The steps after which the terms telescope; none if they never do, or do already."""
    found = telescoper([Problem([*(each.terms for each in basics), terms])], k, cell) if basics else None
    steps = []
    for basic, c in zip(basics, found.coefficients, strict=False) if found else ():
        if found and c:
            name, *arguments = basic.known
            multiple = regular_total(cell.ring, [-basic.multiple * Term.of(c) / Term.of(found.coefficients[-1])])
            rule = "series" if name in TAYLOR_AND_GAUSS else "cite"
            steps.append({"rule": rule, "name": name, "arguments": [*map(tree, arguments)], "multiple": tree(multiple)})
    return steps


def _series_in(goal: Goal) -> Iterator[tuple[int, list[Term]]]:
    """The index and the terms of each set of series that start near one another."""
    for span in (span for span in shared_ranges(goal) if span.high is None and len(span.parts) <= MAX_SERIES):
        yield span.variable, combined(list(map(canonical, Reader(span.inside(goal.cell)).terms(span.summand))))


def decompositions(goal: Goal, bases: Bases = series_table.bases) -> Iterator[list[Step]]:
    """Steps that take known series out, so that the rest of a series, or of one of its terms, telescopes."""
    cell, eulerian = goal.cell, any(entry.head == "eulerian" for entry in nodes(goal.expr, Entry))
    for k, terms in _series_in(goal):
        shapes = [(term, shape) for term in terms if (shape := shape_of(term, k))]
        tries = [
            ([term], list(_basics(basis, term, k, cell)))
            for term, shape in shapes
            for basis in bases(shape, cell.ring.one, eulerian)
        ]
        together = [(terms, [basic for _, basics in tries for basic in basics])] * (len(terms) > 1)
        yield from filter(None, (_steps(basics, target, k, cell) for target, basics in together + tries))


def series_steps(goal: Goal, bases: Bases = series_table.bases) -> Iterator[Step]:
    """The first of those steps. The others are found again on the goal that it leaves."""
    return (steps[0] for steps in islice(decompositions(goal, bases), 1))


def row_steps(goal: Goal) -> Iterator[Step]:
    """A step that takes out the generating function of the polynomials with a triangle's rows as coefficients."""
    ring, cell = goal.cell.ring, goal.cell
    for k, terms in _series_in(goal):
        index = ring.variables[k]
        rows = [row for term in terms for row in rows_in(term, k, cell)]
        for entry, base, rest in rows if len(rows) == 1 else ():
            shape = shape_of(rest := free_part(rest * Term(ring).include(Gamma(index + 1)), k), k)
            if shape and isinstance(x := shape.rate, Poly) and (y := as_poly(base)) is not None:
                multiple = expression(rest / Term.of(x).raised(index))
                arguments = [*map(tree, (*entry.arguments[2:], y, x))]
                if entry.arguments[0] is index and k not in variables_of(multiple):
                    name = f"{entry.head}_rows"
                    yield {"rule": "cite", "name": name, "arguments": arguments, "multiple": tree(multiple)}


def transformation_steps(goal: Goal) -> Iterator[Step]:
    """A step toward turning one hypergeometric series into multiples of another that the goal holds."""
    cell = goal.cell
    for k, terms in _series_in(goal):
        for term in terms if len(terms) > 1 else ():
            for basis in series_table.transformations(shape, cell.ring.one) if (shape := shape_of(term, k)) else ():
                basics = list(_basics(basis, term, k, cell))
                images = [image for basic in basics[:1] for image in _terms_of_series(basic.value, k, cell)]
                meets = any(_multiple(other, image, k) for image in images for other in terms if other is not term)
                if meets and (steps := _steps(basics, [term], k, cell)):
                    yield steps[0]
                    return


def _shifted(span: SumRange, offset: Poly) -> Step:
    return span._replace(low=span.low - offset).step("gather", sums=[[i, 1, tree(offset)] for i in span.parts])


def standard_starts(goal: Goal) -> Iterator[Step]:
    """A step that starts a series where its terms do, or moves its index, as the known series have them."""
    cell = goal.cell
    for span in (span for span in ranges_of(goal) if span.high is None):
        k, index = span.variable, cell.ring.variables[span.variable]
        for term in Reader(span.inside(cell)).terms(span.summand):
            entries = [key for key, _ in term.of_kind(Entry) if k in variables_of(key)]
            edges = [x - 1 for x, e in term.gammas() if e < 0] + [form for key in entries for form in support(key)]
            starts = [index - x for x in edges if x.is_integer and x.slope(k).whole == 1 and x.is_linear]
            for start in (x for x in starts if x.variables and not cell.implies(span.low - x)):
                if Reader(cell).is_nonnegative(start - span.low):
                    yield span._replace(low=start).step("gather")
                    return
            powers = shape.powers if (shape := shape_of(term, k)) else []
            if len(powers) == 1 and (offset := powers[0][0].offset):
                yield _shifted(span, cell.ring.number(-offset))
                return
            if span.low.variables and not (entries or powers):
                yield _shifted(span, span.low)
                return
