"""The recurrence in one variable that an expression obeys, with its right-hand side. Found here, proved elsewhere."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from ...errors import Inapplicable
from ...summation.absorb import expression
from ...summation.shifts import shift
from ...terms.cancellation import Algebra
from ...terms.cases import Cases, Goal, Split, integer_bounds, rounded, toward_unit_slope
from ...terms.cells import Cell
from ...terms.collect import combined, groups, residual
from ...terms.definedness import require_defined
from ...terms.expressions import add, flatten, mul, substitute, subtract
from ...terms.normal_form import Reader
from ...terms.polynomials import Poly
from ...terms.syntax import Expr
from ...terms.term import Term
from ..tactics.operators import MAX_ORDER, Operator, Operators, away_from_zeros, conditions, factored
from ..tactics.regions import ensure
from ..tactics.sum_ranges import ranges_of
from ..tactics.telescoping import Reducer


class NoSolution(Inapplicable):
    """No recurrence was found, or no solution of one. Another variable or order may still serve."""


class Relation(NamedTuple):
    """``sum(coefficients[i] * sequence(n + i)) = rhs`` on the cell, a part of the sequence's domain."""

    sequence: Expr
    n: int
    coefficients: list[Poly]
    rhs: Expr
    cell: Cell
    domain: Cell

    @property
    def order(self) -> int:
        return len(self.coefficients) - 1

    def at(self, index: Poly) -> Expr:
        return substitute(self.sequence, {self.n: index})

    @property
    def claim(self) -> Goal:
        ring = self.cell.ring
        terms = (mul(factored(c), self.at(ring.variables[self.n] + i)) for i, c in enumerate(self.coefficients) if c)
        return Goal(subtract(add(*terms), self.rhs, ring), self.cell)

    def clear_of(self, *polys: Poly) -> Relation:
        """The relation from where these polynomials have no more zeros."""
        cell = self.cell
        for poly in polys:
            cell = cell.given(*away_from_zeros(poly, {self.n: -1}, cell))
        return self._replace(cell=cell)

    def start(self) -> Poly:
        """The first n at which the relation holds, asking for cases until it holds from there to the domain's end."""
        domain = self.domain
        index, starts = domain.ring.variables[self.n], []
        for bound in integer_bounds(self.cell):
            slope = bound.slope(self.n).offset
            if slope > 1:
                raise toward_unit_slope(bound, self.n)
            if slope == 1:
                starts.append(index - bound)
            elif not ensure(domain, bound - slope * self.order):
                raise NoSolution("the recurrence does not reach these values")
        if not starts:
            raise Split(index)
        latest = starts[0]
        for start in starts[1:]:
            latest = latest if domain.implies(latest - start) or not ensure(domain, start - latest) else start
        return latest

    def divided(self, ratio: Term) -> Relation:
        """The relation, one order lower, of ``sequence(n + 1) - ratio * sequence(n)``, for the ratio of a solution."""
        ring, quotient = self.cell.ring, [[Term.of(self.coefficients[-1])]]
        ratios = [ratio.shifted({self.n: i}) for i in range(self.order)]
        for i in range(self.order - 1, 0, -1):
            quotient.insert(0, combined([Term.of(self.coefficients[i]), *(term * ratios[i] for term in quotient[0])]))
        ((common, cofactors),) = groups(quotient)
        sequence = subtract(self.at(ring.variables[self.n] + 1), mul(expression(ratio), self.sequence), ring)
        rhs = self.rhs if self.rhs is ring.zero else mul(self.rhs, expression(common**-1))
        relation = self._replace(sequence=sequence, coefficients=list(map(ring.poly, cofactors)), rhs=rhs)
        return relation.clear_of(*(poly for term in (*ratios, common) for poly, _ in term.polys()))


def _settled(rhs: Expr, n: int, cell: Cell) -> Expr:
    """The right-hand side in its simplest terms, asking for cases where one of them dies out at a fixed n."""
    reader = Algebra(cell)
    terms = reader.into_one_row(reader.terms(rhs))
    if not residual(terms):
        return cell.ring.zero
    for x, exponent in (each for term in terms for each in term.gammas()):
        if exponent < 0 and x.is_integer and x.variables == (n,) and x.slope(n).constant < 0:
            reader.is_nonnegative(x - 1)
    return add(*map(expression, terms))


def _relation(goal: Goal, operator: Operator, n: int, reducer: Reducer) -> Relation:
    """Apply an operator of backward steps in n to the goal's expression, and telescope all its sums away."""
    ring = goal.cell.ring
    if (where := conditions(operator, goal.cell)) is None:
        raise NoSolution("the recurrence holds nowhere in the domain")
    steps = [moves.get(n, 0) for moves in operator.shifts]
    shifted = (substitute(goal.expr, {n: ring.variables[n] + step}) for step in steps)
    applied = Goal(add(*map(mul, map(factored, operator.coefficients), shifted)), goal.cell.given(*where))
    reducer.remember(goal, operator, applied)
    while True:
        try:
            rhs = reducer.reduced(applied).expr
            if flatten(rhs, applied.cell)[0]:
                raise NoSolution("the right-hand side of the recurrence holds a sum")
            rhs = _settled(rhs, n, applied.cell)
            break
        except Split as split:
            if n not in split.form.variables or not split.form.is_linear:
                raise
            form = rounded(split.form)
            applied = Goal(applied.expr, applied.cell.given(form if form.slope(n).offset > 0 else -form - 1))
    order, by_step = -min(steps), dict(zip(steps, operator.coefficients, strict=True))
    coefficients = [shift(by_step.get(i - order, ring.zero), n, order) for i in range(order + 1)]
    rhs, cell = Goal(rhs, applied.cell).substitute({n: ring.variables[n] + order})
    return Relation(goal.expr, n, coefficients, rhs, cell, goal.cell)


@contextmanager
def passing_over(cell: Cell) -> Iterator[None]:
    """Give up an attempt that finds nothing, or that asks for cases which the cell has already settled."""
    try:
        yield
    except NoSolution:
        pass
    except Split as split:
        if not (cell.implies(split.form) or cell.implies(-split.form, strict=True)):
            raise


def _widened(goal: Goal, n: int) -> Goal:
    """Drop lower bounds on n that the sums can do without. Each one would bring more starting values."""
    cell = goal.cell

    def sizes(cell: Cell) -> list[int]:
        spans = [span for span in ranges_of(goal) if span.high is None or cell.implies(span.high - span.low + 1)]
        return [len(Reader(span.inside(cell)).terms(span.summand)) for span in spans]

    lower = [each for each in cell.inequalities if not each.form.has_parameters and each.form.slope(n).constant > 0]
    rest = replace(cell, inequalities=tuple(each for each in cell.inequalities if each not in lower))
    if any(all(rest.given(one.form, strict=one.strict).implies(*other) for other in lower) for one in lower):
        return goal
    for each in lower[::-1]:
        wider = replace(cell, inequalities=tuple(other for other in cell.inequalities if other is not each))
        if any(form.slope(n).constant > 0 and not form.has_parameters for form, _ in wider.inequalities):
            with suppress(Cases, Inapplicable):
                if sizes(wider) == sizes(cell):
                    require_defined(goal.expr, wider)
                    cell = wider
    return Goal(goal.expr, cell)


def relations(goal: Goal, reducer: Reducer, highest: int = MAX_ORDER, only: int | None = None) -> Iterator[Relation]:
    """The recurrence of lowest order in each integer variable, lowest orders first."""
    operators = Operators(goal)
    waiting = operators.variables() if only is None else [only]
    for order in range(1, highest + 1):
        for n in waiting[: None if order == 1 else 1]:
            operator = operators.find(next(operators.shift_sets(n, order)))
            if operator is not None and len(operator.shifts) > 1:
                waiting = [v for v in waiting if v != n]
                with passing_over(goal.cell):
                    yield _relation(_widened(goal, n) if only is None else goal, operator, n, reducer)
        if order >= 2 and len(waiting) < len(operators.variables()):
            return
