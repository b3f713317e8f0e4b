"""Guessing the value of a sum from its recurrence. A guess counts only once the search has proved it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from ..checker.rules import RULES
from ..checker.statements import Scope
from ..errors import ClosedFormNotFound, GibbsError, NoClosedForm
from ..summation.absorb import expression
from ..summation.hypergeometric import Hypergeometric, rising_product
from ..terms.algebra import Algebra
from ..terms.cases import Equal, Goal, Residues, forced
from ..terms.cells import Cell
from ..terms.collect import combined
from ..terms.deadline import tick
from ..terms.expressions import Expr, Sum, add, flatten, fresh_index, mul, substitute, sum_over, variables_of, walk
from ..terms.polynomials import Poly
from ..terms.reader import Reader
from ..terms.term import MAX_NUMBER, Term
from .indefinite import by_harmonic_numbers, by_lower_moments, has_no_antidifference, is_indefinite
from .infinite import far_limit_steps, taylor_steps
from .operators import MAX_ORDER, Operators
from .points import bounds
from .ranges import THIN, Step, ensure, narrow, singles, slices
from .rearranging import swaps
from .reduction import Reducer
from .relations import Relation, relation_of
from .tidy import tidy

# Starting values are sums too; each level removes one variable.
MAX_LEVELS = 12


def has_sum(expr: Expr) -> bool:
    return any(isinstance(part, Sum) for part in walk(expr))


class Closer:
    """Raises `Cases` where the value has several forms. With `proves`, it can show that no closed form exists."""

    def __init__(self, scope: Scope, proves: Callable[[Goal], bool] | None = None) -> None:
        self.scope, self.ring, self.proves = scope, scope.ring, proves
        self.reducer, self.level = Reducer(scope), 0

    def value(self, goal: Goal) -> Expr:
        """An expression equal to the goal's, with no sums or simpler ones."""
        tick()
        while isinstance(cases := forced(goal.cell), Equal):
            (goal,) = cases.of(goal)
        if cases:
            raise cases
        if self.level >= MAX_LEVELS:
            raise ClosedFormNotFound("the starting values lead to more and more sums")
        self.level += 1
        try:
            parts, rest = flatten(*self.reducer.reduced(goal))
            values = [
                mul(self.value(Goal(c, goal.cell)) if has_sum(c) else c, self._sum(node, goal.cell))
                for c, node in parts
            ]
        except NoClosedForm as error:
            if self.level > 1 or len(parts) > 1 or has_sum(parts[0][0]):
                raise ClosedFormNotFound(f"of a part of the expression, {error}") from None
            raise
        finally:
            self.level -= 1
        return tidy(add(rest, *values), goal.cell)

    def inner_steps(self, goal: Goal) -> Iterator[Step]:
        """Steps that put its closed form in the place of an inner sum."""
        for block in singles(goal):
            if has_sum(block.summand):
                try:
                    found = narrow(
                        block, goal.cell, lambda cell, summand=block.summand: self.value(Goal(summand, cell))
                    )  # type: ignore[misc]
                except GibbsError:
                    continue
                if found and not has_sum(found[1]) and found[0].high is not found[0].low - 1:
                    yield found[0].telescope(self.ring.zero, found[1])

    def after(self, step: Step, goal: Goal) -> Goal:
        return RULES[step["rule"]](goal, step, self.scope)[-1]

    def _sum(self, node: Sum, cell: Cell) -> Expr:
        goal = Goal(node, cell)
        if node.length is not None and node.length <= MAX_NUMBER:
            return self.value(Goal(node.written_out(), cell))
        slices(goal, THIN)
        for step in (*islice(self.inner_steps(goal), 1), *islice(taylor_steps(goal), 1)):
            return self.value(self.after(step, goal))
        if (found := by_harmonic_numbers(node, cell, self.reducer)) is not None and not has_sum(found):
            return found
        simpler: list[Expr] = []
        for relation in self.relations(goal):
            with suppress(ClosedFormNotFound):
                if not has_sum(found := self.solved(relation, cell)):
                    return found
                simpler.append(found)
        for step in far_limit_steps(goal):
            with suppress(GibbsError):
                scale = self.scope.expr(step["scale"])
                return mul(self.value(self.after(step, goal)), ("^", scale, self.ring.minus_one))
        for step in swaps(goal):
            swapped = self.after(step, goal)
            for inner in self.inner_steps(swapped):
                return self.value(self.after(inner, swapped))
        if self.proves and (found := by_lower_moments(node, cell, self.reducer)) is not None:
            parts, rest = flatten(found, cell)
            return add(rest, *(mul(c, self._closed_or_kept(moment, cell)) for c, moment in parts))
        if simpler and not is_indefinite(node):
            return simpler[0]
        if has_no_antidifference(node, cell):
            raise NoClosedForm(
                "no hypergeometric closed form exists: by Gosper's algorithm, the summand has no such antidifference"
            )
        raise ClosedFormNotFound("no recurrence with a solution in closed form was found")

    def _closed_or_kept(self, node: Sum, cell: Cell) -> Expr:
        with suppress(ClosedFormNotFound):
            if not has_sum(found := self.value(Goal(node, cell))):
                return found
        return node

    def relations(self, goal: Goal, only: int | None = None) -> Iterator[Relation]:
        """The recurrence of lowest order in each integer variable, lowest orders first."""
        operators = Operators(goal)
        waiting = operators.variables() if only is None else [only]
        for order in range(1, MAX_ORDER + 1):
            for n in waiting[: None if order <= 2 else 1]:
                operator = operators.find(next(operators.shift_sets(n, order)))
                if operator is not None and len(operator.shifts) > 1:
                    waiting = [v for v in waiting if v != n]
                    with suppress(ClosedFormNotFound):
                        yield relation_of(goal, operator, n, self.reducer)
            if order >= 2 and len(waiting) < len(operators.variables()):
                return

    def solved(self, relation: Relation, domain: Cell) -> Expr:
        """The sequence's value on the domain, by taking off one factor of first order after another."""
        ring, n = self.ring, relation.n
        relation = relation.clear_of(relation.coefficients[0])
        if relation.order == 1:
            first, second = map(Term.of, relation.coefficients)
            rhs = relation.rhs if relation.rhs is ring.zero else mul(relation.rhs, expression(second**-1))
            return self._first_order(relation._replace(rhs=rhs), -first / second, domain)
        start = relation.start(domain)
        starts = (self._starting_value(relation, start + i, domain) for i in range(relation.order))
        if relation.rhs is ring.zero and all(value is ring.zero for value in starts):
            self._require_from(start, n, domain)
            return ring.zero
        if relation.order == 2 and not relation.coefficients[1]:
            raise Residues(n, 2)
        solutions = Hypergeometric(relation.coefficients, n)
        for ratio in solutions:
            lower = relation.divided(ratio)
            difference = self.solved(lower, domain)
            return self._first_order(
                relation._replace(coefficients=[ring.one] * 2, rhs=difference, cell=lower.cell), ratio, domain
            )
        if solutions.complete and self._is_beyond_doubt(relation, start, domain):
            raise NoClosedForm(
                f"no hypergeometric closed form exists: the sum obeys a proved recurrence of order {relation.order}"
                " that has no hypergeometric solution, by Petkovsek's algorithm"
            )
        raise ClosedFormNotFound("the recurrence has no solution that was found")

    def _is_beyond_doubt(self, relation: Relation, start: Poly, domain: Cell) -> bool:
        """Whether the homogeneous relation is proved on a ray, on which the sequence does not die out."""
        others = variables_of(relation.sequence) & set(range(self.ring.open.stop)) - {relation.n}
        if relation.rhs is not self.ring.zero or others or bounds(domain, relation.n)[1] is not None or not self.proves:
            return False
        values = (
            Reader(domain).terms(self._starting_value(relation, start + i, domain)) for i in range(relation.order)
        )
        return any(len(combined(terms)) == 1 for terms in values) and self.proves(relation.claim)

    def _starting_value(self, relation: Relation, index: Poly, domain: Cell) -> Expr:
        return self.value(Goal(relation.sequence, domain).substitute({relation.n: index}))

    def _require_from(self, start: Poly, n: int, domain: Cell) -> None:
        if not ensure(domain, self.ring.variables[n] - start):
            raise ClosedFormNotFound("the recurrence does not reach these values")

    def _first_order(self, relation: Relation, ratio: Term, domain: Cell) -> Expr:
        """Solve ``sequence(n + 1) = ratio * sequence(n) + rhs``."""
        ring, n = self.ring, relation.n
        relation = relation.clear_of(*(poly for poly, _ in ratio.polys()))
        start = relation.start(domain)
        self._require_from(start, n, domain)
        if (product := rising_product(ratio, n, start)) is None:
            raise ClosedFormNotFound("the solution is a product over factors that are not linear")
        total = self._starting_value(relation, start, domain)
        if relation.rhs is not ring.zero:
            i, last = fresh_index(relation.rhs, domain), ring.variables[n] - 1
            over = ("^", substitute(product, {n: ring.variables[i] + 1}), ring.minus_one)
            body = mul(substitute(relation.rhs, {n: ring.variables[i]}), over)
            total = add(total, self._indefinite(i, start, last, body, domain))
        return mul(product, total)

    def _indefinite(self, i: int, low: Poly, high: Poly, body: Expr, cell: Cell) -> Expr:
        """The sum, closed for each group of similar terms that allows it."""
        inside = cell.between(i, low, high)
        found = narrow(
            singles(Goal(sum_over(i, low, high, body), cell))[0], cell, lambda each: Algebra(each).terms(body)
        )
        if found is None or (found[0].low, found[0].high) != (low, high):
            raise ClosedFormNotFound("the right-hand side of the recurrence changes form")
        values = []
        for term in combined(found[1]):
            parts, rest = flatten(
                *self.reducer.reduced(Goal(sum_over(i, low, high, tidy(expression(term), inside)), cell))
            )
            closed = ((c, by_harmonic_numbers(node, cell, self.reducer), node) for c, node in parts)
            values += [rest, *(mul(c, node if value is None else value) for c, value, node in closed)]
        return add(self.ring.zero, *values)
