"""The recurrences of one expression in one variable, with those of lowest order first."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import TypeVar

from ...checker.statements import Scope
from ...errors import Inapplicable
from ...summation.absorb import expression
from ...summation.gosper import term_ratio
from ...summation.hypergeometric import Hypergeometric
from ...terms.cancellation import Algebra
from ...terms.cases import Cases, Goal, Split, rounded
from ...terms.cells import Cell
from ...terms.collect import combined, groups
from ...terms.expressions import has_sum, mul, reciprocal, substitute, subtract
from ...terms.syntax import Expr
from ...terms.term import Term
from ..tactics.integration import without_calculus
from .by_parts import integral_relation
from .closing import Closer
from .relations import NoSolution, Relation, relations
from .solver import Solver
from .tidy import tidy

T = TypeVar("T")

# How many first values of the variable a recurrence may skip.
MAX_DELAY = 4


def _in_the_main(cell: Cell, n: int, attempt: Callable[[Cell], T]) -> T:
    """Make the attempt, and where it asks for cases follow the one toward large n, or else toward the interior."""
    for _ in range(4 * MAX_DELAY):
        try:
            return attempt(cell)
        except Split as split:
            form = rounded(split.form)
            slope = form.slope(n).offset or (-1 if cell.implies(MAX_DELAY - form) else 1)
            cell = cell.given(form if slope > 0 else -form - 1)
        except Cases:
            break
    raise NoSolution("the sum has too many different forms")


def _first_order(sequence: Expr, n: int, ratio: Term, difference: Expr, cell: Cell) -> Relation:
    """``sequence(n + 1) - ratio * sequence(n) = difference``, without denominators on the left."""
    ((common, cofactors),) = groups([[-ratio], [Term(cell.ring)]])
    return Relation(
        sequence, n, list(map(cell.ring.poly, cofactors)), mul(difference, expression(common**-1)), cell, cell
    )


def _of_closed_form(value: Expr, n: int, cell: Cell) -> Relation:
    ring, terms = cell.ring, combined(Algebra(cell).terms(value))
    if len(terms) == 1 and (ratio := term_ratio(terms[0], n)) is not None:
        return _first_order(value, n, ratio, ring.zero, cell)
    return _first_order(
        value, n, Term(ring), subtract(substitute(value, {n: ring.variables[n] + 1}), value, ring), cell
    )


def _lowered(relation: Relation, closer: Closer) -> Iterator[Relation]:
    """Relations of first order, where a hypergeometric solution leaves a difference in closed form."""
    for ratio in Hypergeometric(relation.coefficients, relation.n) if relation.order > 1 else []:

        def attempt(cell: Cell, ratio: Term = ratio) -> Relation:
            difference = Solver(closer.value, closer.reducer).solve(relation.divided(ratio)._replace(domain=cell))
            return _first_order(relation.sequence, relation.n, ratio, difference, cell)

        try:
            yield _in_the_main(relation.divided(ratio).cell, relation.n, attempt)
        except Inapplicable:
            continue


def _normalized(relation: Relation) -> Relation:
    """Coprime coefficients with whole numbers in them, and the last one positive at its head."""
    ring, tops = relation.cell.ring, [c.top for c in relation.coefficients]
    common = reduce(lambda a, b: a.gcd(b), tops)
    content = ring.poly(sum(top / common * ring.gens[ring.bound[0]] ** i for i, top in enumerate(tops))).factors[0]
    divisor = ring.poly(common * abs(content) * (1 if tops[-1].leading_coefficient() > 0 else -1))
    rhs = mul(relation.rhs, reciprocal(divisor, ring))
    relation = relation.clear_of(divisor)._replace(coefficients=[ring.poly(top / divisor.top) for top in tops])
    return relation._replace(rhs=_in_the_main(relation.cell, relation.n, lambda cell: tidy(rhs, cell)))


def lowest_relations(goal: Goal, n: int, scope: Scope) -> Iterator[Relation]:
    """They are found where the sums have one form, which may be only a part of the domain."""
    closer = Closer(scope)

    def attempt(cell: Cell) -> list[Relation]:
        if by_parts := integral_relation(goal.expr, n, cell, scope):
            return [by_parts]
        if not has_sum(value := closer.reducer.reduced(without_calculus(Goal(goal.expr, cell), scope)).expr):
            return [_of_closed_form(value, n, cell)]
        found = list(relations(Goal(value, cell), closer.reducer, only=n))
        return found or [_of_closed_form(closer.value(Goal(value, cell)), n, cell)]

    for relation in _in_the_main(goal.cell, n, attempt):
        yield from map(_normalized, _lowered(relation, closer))
        yield _normalized(relation)
