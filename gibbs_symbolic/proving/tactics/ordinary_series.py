"""Ordinary generating functions that are rational: of the Fibonacci numbers, or of one column of a triangle."""

from collections.abc import Iterator

from ...checker.rules import Step
from ...summation.absorb import regular_total
from ...summation.linear import dependencies
from ...summation.sliding import on_one_level
from ...summation.zeilberger import equations
from ...terms.cases import Goal
from ...terms.collect import groups
from ...terms.normal_form import Reader
from ...terms.syntax import Entry
from ...terms.term import Term
from ...terms.triangles import has_triangle, indices, moved, reach
from .known_series import free_part
from .series_table import shape_of
from .sum_ranges import ranges_of

# The linear system grows as the square of the column.
MAX_COLUMN = 12


def ordinary_series(goal: Goal) -> Iterator[Step]:
    """Telescope ``polynomial * z^n * entry`` by such terms in the entries that its recurrence holds."""
    cell, ring = goal.cell, goal.cell.ring
    for span in (span for span in ranges_of(goal) if span.high is None):
        k, terms = span.variable, Reader(span.inside(cell)).terms(span.summand)
        if len(terms) != 1 or (shape := shape_of(terms[0], k)) is None or len(shape.functions) != 1:
            continue
        (entry,) = shape.functions
        if shape.upper or shape.lower or shape.poles or not (isinstance(entry, Entry) and has_triangle(entry, cell)):
            continue
        if (column := indices(entry)[1].whole) is None or column > MAX_COLUMN:
            continue
        geometric, slope = free_part(terms[0].without(entry), k), indices(entry)[0].slope(k).offset
        near = [moved(entry, rows, -i) for rows in range(reach(entry)) for i in range(column + 1)]
        powers = [Term(ring).include(ring.variables[k], i) for i in range(shape.degree + column + 1)]
        parts = [(geometric * power).include(key) for key in near for power in powers] if slope > 0 else []
        totals = on_one_level([*([g.shifted({k: 1}), -g] for g in parts), terms], None, cell)
        rows = [
            row
            for common, cofactors in groups(totals)
            if all(indices(key)[1].constant >= 0 for key, _ in common.of_kind(Entry))
            for row in equations(dict(enumerate(cofactors)), k)
        ]
        for solution in dependencies(ring, rows, len(totals), last_only=True):
            scale = -Term.of(ring.poly(solution.pop(len(parts))))
            antidifference = [parts[i] * Term.of(ring.poly(c)) / scale for i, c in solution.items()]
            yield span.telescope(regular_total(ring, antidifference))
