"""Recurrences that remove all of a goal's sums."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from ...summation.zeilberger import telescoper
from ...terms.cases import Goal, integer_bounds, rounded
from ...terms.cells import Cell
from ...terms.expressions import flatten, fresh_index, integers_in, mul, nodes, variables_of
from ...terms.normal_form import Reader
from ...terms.polynomials import Poly
from ...terms.syntax import Entry, Expr, Power
from ...terms.term import Term
from ...terms.triangles import indices
from .inner_sums import InnerSums
from .sum_ranges import shared_ranges

Shift = dict[int, int]

# Sums in the literature rarely pass order 4; the sixth takes seconds where parameters are present.
MAX_ORDER = 6


class Operator(NamedTuple):
    """``sum(coefficients[i] * E(x + shifts[i]))`` telescopes. The first shift is zero, and its coefficient is not."""

    shifts: list[Shift]
    coefficients: list[Poly]
    antidifferences: list[list[Term]]


class Operators:
    """The search for operators on one goal, whose summands each have one form on their range."""

    def __init__(self, goal: Goal) -> None:
        self.goal, self.ranges, self.index = goal, shared_ranges(goal), fresh_index(*goal)
        self.entries = [entry for entry in nodes(goal.expr, Entry) if entry.head != "lah"]
        self.sums = [InnerSums(span.summand, span.variable, span.inside(goal.cell)) for span in self.ranges]

    def find(self, shifts: list[Shift]) -> Operator | None:
        """The zero shift comes last here, and the earlier shifts are preferred."""
        alone = []
        if not self.sums:
            terms = Reader(self.goal.cell).terms(self.goal.expr)
            alone = [[term.shifted(shift) for term in terms] for shift in shifts]
        found = telescoper([each.problem(shifts) for each in self.sums], self.index, self.goal.cell, alone)
        if found is None:
            return None
        used = [i for i in (-1, *range(len(shifts) - 1)) if found.coefficients[i]]
        antidifferences = [each.restored(g) for each, g in zip(self.sums, found.antidifferences, strict=True)]
        return Operator([shifts[i] for i in used], [found.coefficients[i] for i in used], antidifferences)

    def variables(self) -> list[int]:
        """The integer variables, first those that lengthen a sum, then those in a limit."""
        ring, parts = self.goal.cell.ring, flatten(*self.goal)[0]
        lengths = [node.high - node.low for _, node in parts if node.high is not None]
        rows = [indices(entry)[0] for entry in self.entries]
        present = integers_in(self.goal.expr, ring)
        lows = {v for _, node in parts for v in node.low.variables}
        return sorted(
            present,
            key=lambda v: (
                not any(x.slope(v).constant > 0 for x in lengths or rows),
                not any(v in x.variables for x in lengths + rows),
                v in lows,
            ),
        )

    def shift_sets(self, variable: int, order: int, step: int = -1) -> Iterator[list[Shift]]:
        """Steps in one variable; with triangles, also one step back in the variables of their columns."""
        along = [{variable: step * i} for i in range(1, order + 1)]
        yield [*along, {}]
        columns = variables_of(*(indices(entry)[1] for entry in self.entries))
        others = sorted(columns.intersection(self.goal.cell.ring.integers) - {variable})
        if others and order <= 2 and step < 0:
            sides = [dict.fromkeys(some, -1) for size in range(1, 4) for some in combinations(others, size)]
            yield [*along, *(shift | side for shift in along for side in sides), {}]


def factored(poly: Poly) -> Expr:
    content, factors = poly.factors
    ring = poly.ring
    return mul(ring.number(content), *(f if e == 1 else Power(f, ring.number(e)) for f, e in factors))


def change(form: Poly, shift: Shift) -> int:
    return sum(form.slope(v).offset * by for v, by in shift.items())


def conditions(operator: Operator, cell: Cell) -> list[Poly] | None:
    """Where the earlier points lie in the cell and the leading coefficient is not zero; `None` if nowhere."""
    forms = [bound + min(change(bound, shift) for shift in operator.shifts) for bound in integer_bounds(cell)]
    forms += away_from_zeros(operator.coefficients[0], operator.shifts[-1], cell.given(*forms))
    where = list(dict.fromkeys(forms))
    for form in list(where):
        if cell.given(*(other for other in where if other is not form)).implies(form):
            where.remove(form)
    return None if cell.given(*where).is_empty else where


def away_from_zeros(poly: Poly, backward: Shift, cell: Cell) -> list[Poly]:
    """Forms that keep the polynomial from zero, on the side that lies ahead where there is a choice."""
    where = []
    for factor, _ in poly.factors[1]:
        if factor.is_linear and not factor.has_parameters and rounded(factor) is factor:
            ahead = -factor if change(factor, backward) > 0 else factor
            side = -ahead if cell.given(ahead - 1).is_empty else ahead
            if not cell.implies(side - 1):
                where.append(side - 1)
                cell = cell.given(side - 1)
    return where
