"""Solving a recurrence, by taking off one factor of first order after another."""

from collections.abc import Callable
from typing import NamedTuple

from ...errors import NoClosedForm
from ...summation.absorb import expression
from ...summation.hypergeometric import Hypergeometric, rising_product
from ...terms.cancellation import Algebra
from ...terms.cases import Goal, Residues
from ...terms.cells import Cell
from ...terms.collect import combined
from ...terms.expressions import (
    add,
    flatten,
    fresh_index,
    has_sum,
    integers_in,
    mul,
    reciprocal,
    substitute,
    sum_over,
)
from ...terms.normal_form import Reader
from ...terms.polynomials import Poly
from ...terms.syntax import Expr
from ...terms.term import Term
from ..refuting.points import bounds
from ..tactics.cutting import narrow
from ..tactics.regions import ensure
from ..tactics.sum_ranges import SumRange
from ..tactics.telescoping import Reducer
from .harmonic_sums import by_harmonic_numbers
from .relations import NoSolution, Relation
from .tidy import tidy


class Solver(NamedTuple):
    """`value` gives starting values. With `nested`, indefinite sums may remain. `proves` confirms a recurrence."""

    value: Callable[[Goal], Expr]
    reducer: Reducer
    nested: bool = False
    proves: Callable[[Goal], bool] | None = None

    def solve(self, relation: Relation) -> Expr:
        """The sequence's value on the relation's domain."""
        ring, n = relation.cell.ring, relation.n
        relation = relation.clear_of(relation.coefficients[0])
        if relation.order == 1:
            first, second = map(Term.of, relation.coefficients)
            rhs = relation.rhs if relation.rhs is ring.zero else mul(relation.rhs, expression(second**-1))
            return self._first_order(relation._replace(rhs=rhs), -first / second)
        if relation.order == 2 and not relation.coefficients[1]:
            raise Residues(n, 2)
        solutions = Hypergeometric(relation.coefficients, n)
        for ratio in solutions:
            lower = relation.divided(ratio)
            step = relation._replace(coefficients=[ring.one] * 2, rhs=self.solve(lower), cell=lower.cell)
            return self._first_order(step, ratio)
        if relation.rhs is ring.zero:
            start = relation.start()
            values = [self._starting_value(relation, start + i) for i in range(relation.order)]
            if all(value is ring.zero for value in values):
                _require_from(relation, start)
                return ring.zero
            if solutions.complete and self._never_dies_out(relation, values):
                raise NoClosedForm(
                    "no hypergeometric closed form exists: the sum leads to a proved recurrence of order "
                    f"{relation.order} that has no hypergeometric solution, by Petkovsek's algorithm"
                )
        raise NoSolution("the sum's recurrence has no solution in closed form that could be found")

    def _never_dies_out(self, relation: Relation, values: list[Expr]) -> bool:
        """Whether the homogeneous relation is proved on a ray, and starts from values that are not all zero."""
        domain = relation.domain
        others = {*integers_in(relation.sequence, domain.ring)} - {relation.n}
        if others or bounds(domain, relation.n)[1] is not None or self.proves is None:
            return False
        nonzero = any(len(combined(Reader(domain).terms(value))) == 1 and not has_sum(value) for value in values)
        return nonzero and self.proves(relation.claim)

    def _starting_value(self, relation: Relation, index: Poly) -> Expr:
        return self.value(Goal(relation.sequence, relation.domain).substitute({relation.n: index}))

    def _first_order(self, relation: Relation, ratio: Term) -> Expr:
        """Solve ``sequence(n + 1) = ratio * sequence(n) + rhs``."""
        ring, n = relation.cell.ring, relation.n
        relation = relation.clear_of(*(poly for poly, _ in ratio.polys()))
        start = relation.start()
        if (product := rising_product(ratio, n, start)) is None:
            raise NoSolution("the solution is a product over factors that are not linear")
        total: Expr = ring.zero
        onward = relation.domain.given(ring.variables[n] - start)
        if relation.rhs is not ring.zero:
            i = fresh_index(relation.rhs, onward)
            over = reciprocal(substitute(product, {n: ring.variables[i] + 1}), ring)
            body = mul(substitute(relation.rhs, {n: ring.variables[i]}), over)
            total = self._indefinite(SumRange({}, i, start, ring.variables[n] - 1), body, onward)
        _require_from(relation, start)
        return mul(product, add(total, self._starting_value(relation, start)))

    def _indefinite(self, span: SumRange, body: Expr, cell: Cell) -> Expr:
        """The sum, closed for each group of similar terms that allows it."""
        found = narrow(span, cell, lambda inside: Algebra(inside).terms(body))
        if found is None or found[0] != span:
            raise NoSolution("the right-hand side of the recurrence changes form")
        values = []
        for term in combined(found[1]):
            node = sum_over(span.variable, span.low, span.high, tidy(expression(term), span.inside(cell)))
            parts, rest = flatten(*self.reducer.reduced(Goal(node, cell)))
            closed = ((c, by_harmonic_numbers(node, cell, self.reducer), node) for c, node in parts)
            values += [rest, *(mul(c, node if value is None else value) for c, value, node in closed)]
        if not self.nested and any(map(has_sum, values)):
            raise NoSolution("the solution of the sum's recurrence is a sum again")
        return add(cell.ring.zero, *values)


def _require_from(relation: Relation, start: Poly) -> None:
    if not ensure(relation.domain, start.ring.variables[relation.n] - start):
        raise NoSolution("the recurrence does not reach these values")
