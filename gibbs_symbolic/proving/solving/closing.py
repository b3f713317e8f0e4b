"""Guessing the value of a sum. A guess counts only once the search has proved it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial, reduce
from itertools import chain

from ...checker.rules import Step
from ...checker.statements import Scope
from ...errors import Inapplicable, NoClosedForm
from ...summation.gosper import term_ratio
from ...terms.cases import Cases, Equal, Goal, Residues, forced
from ...terms.cells import Cell
from ...terms.collect import combined
from ...terms.deadline import tick
from ...terms.expressions import add, flatten, has_sum, integers_in, mul, reciprocal, written_out
from ...terms.normal_form import Reader
from ...terms.syntax import Expr, Gamma, Sum
from ...terms.term import MAX_NUMBER
from ..statements.json_trees import tree
from ..tactics import series_table
from ..tactics.classical_sums import classical_sums
from ..tactics.cutting import narrow, support_cuts
from ..tactics.exchange import swaps
from ..tactics.far_limit import far_limit_steps
from ..tactics.known_series import decompositions, row_steps, standard_starts
from ..tactics.operators import MAX_ORDER
from ..tactics.ordinary_series import ordinary_series
from ..tactics.regions import SLICE_WIDTH, interior, slices
from ..tactics.sum_ranges import ranges_of
from ..tactics.telescoping import Reducer
from ..tactics.termwise import termwise
from ..tactics.zeta_values import may_hold_values, value_steps
from .harmonic_sums import by_harmonic_numbers, harmonic_steps
from .indefinite import free_ends, has_no_antidifference
from .relations import NoSolution, Relation, passing_over, relations
from .simpler_sums import by_lower_moments
from .solver import Solver
from .stirling_forms import as_stirling
from .tidy import tidy

# Starting values are sums too; each level removes one variable or one sum.
MAX_LEVELS = 12


class Closer:
    """Raises `Cases` where the value has several forms.

    Recurrences are sought up to the `highest` order. With `proves`, an answer may hold simpler sums,
    and it can be shown that no closed form exists.
    """

    def __init__(self, scope: Scope, highest: int = MAX_ORDER, proves: Callable[[Goal], bool] | None = None) -> None:
        self.scope, self.ring, self.proves = scope, scope.ring, proves
        self.reducer, self.highest, self.level = Reducer(scope), highest, 0

    def value(self, goal: Goal) -> Expr:
        """An expression equal to the goal's."""
        tick()
        while isinstance(cases := forced(goal.cell), Equal):
            (goal,) = cases.of(goal)
        if cases:
            raise cases
        if self.level >= MAX_LEVELS:
            raise NoSolution("the starting values lead to more and more sums")
        self.level += 1
        try:
            parts, rest = flatten(*self.reducer.reduced(goal))
            alone = (
                self.level == 1 and len(parts) == 1 and not has_sum(rest) and _never_dies_out(parts[0][0], goal.cell)
            )
            values = [mul(self._within(c, goal.cell), self._sum(node, goal.cell, alone)) for c, node in parts]
        except NoClosedForm:
            if _is_hypergeometric(add(rest, parts[0][0]), goal.cell):
                raise
            raise NoSolution("the sum has none, but the terms beside it are not hypergeometric") from None
        finally:
            self.level -= 1
        found = Goal(add(rest, *values), goal.cell)
        had_series = any(node.high is None for _, node in flatten(*goal)[0])
        while had_series and may_hold_values(found) and (step := next(value_steps(found), None)):
            found = self.reducer.after(step, found)
        return tidy(*found)

    def _within(self, expr: Expr, cell: Cell) -> Expr:
        return self.value(Goal(expr, cell)) if has_sum(expr) else expr

    def inner_steps(self, goal: Goal) -> Iterator[Step]:
        """Steps that put its closed form in the place of an inner sum."""
        for span in ranges_of(goal):
            if has_sum(span.summand) and self._may_close(span.summand, span.inside(goal.cell)):
                try:
                    found = narrow(span, goal.cell, partial(self._within, span.summand))
                except Inapplicable:
                    continue
                if found and not has_sum(found[1]) and found[0].high is not found[0].low - 1:
                    yield found[0].telescope(self.ring.zero, found[1])

    def factor_steps(self, goal: Goal) -> Iterator[Step]:
        """Steps that put its closed form in the place of a sum that multiplies another."""
        for position, (coefficient, node) in enumerate(flatten(*goal)[0]):
            if has_sum(coefficient) and self._may_close(node, goal.cell):
                yield {"rule": "replace", "position": position, "value": tree(self.value(Goal(node, goal.cell)))}

    def _may_close(self, expr: Expr, cell: Cell) -> bool:
        """A trial in the interior, so that an inner sum with no closed form asks for no cases."""
        try:
            self.value(Goal(expr, cell if (inner := interior(cell)).is_empty else inner))
        except (Inapplicable, Residues):
            return False
        except Cases:
            pass
        return True

    def useful_swaps(self, goal: Goal) -> Iterator[Step]:
        """Exchanges after which the inner sum has a closed form."""
        return (step for step in swaps(goal) if any(self.inner_steps(self.reducer.after(step, goal))))

    def _rewritten(self, goal: Goal) -> Iterator[Goal]:
        """The same value, with an inner sum closed, a known series taken out, or a range cut to the support."""
        inner, cuts = self.inner_steps(goal), chain(support_cuts(goal), standard_starts(goal), ordinary_series(goal))
        yield from (self.reducer.after(step, goal) for step in inner)
        yield from (self._after(steps, goal) for steps in decompositions(goal))
        for cited in (self.reducer.after(step, goal) for step in row_steps(goal)):
            yield from (self.reducer.after(step, cited) for step in termwise(cited))
        for step in chain(harmonic_steps(goal, self.reducer), cuts, self.useful_swaps(goal)):
            yield self.reducer.after(step, goal)

    def _after(self, steps: list[Step], goal: Goal) -> Goal:
        for step in steps:
            goal = self.reducer.after(step, goal)
        return goal

    def _sum(self, node: Sum, cell: Cell, alone: bool) -> Expr:
        """`alone` says that the sum is all that is asked for, so that what is said of it is the answer."""
        goal = Goal(node, cell)
        if node.length is not None and node.length <= MAX_NUMBER:
            return self.value(Goal(written_out(node), cell))
        slices(goal, SLICE_WIDTH)
        for rewritten in self._rewritten(goal):
            return self.value(rewritten)
        if (found := by_harmonic_numbers(node, cell, self.reducer)) is not None and not has_sum(found):
            return found
        if (found := as_stirling(node, cell, self.value)) is not None:
            return found
        tried = []
        for relation in relations(goal, self.reducer, self.highest if alone else min(self.highest, 2)):
            tried.append(relation)
            with passing_over(cell):
                return Solver(self.value, self.reducer, proves=self.proves if alone else None).solve(relation)
        for plan in classical_sums(goal, self.reducer):
            with suppress(Inapplicable):
                return self.value(reduce(lambda each, step: self.reducer.after(step, each), plan, goal))
        for step in far_limit_steps(goal):
            with suppress(Inapplicable):
                scale = self.scope.expr(step.get("scale", 1))
                return mul(self.value(self.reducer.after(step, goal)), reciprocal(scale, self.ring))
        for steps in decompositions(goal, series_table.gauss):
            with suppress(Inapplicable):
                return self.value(self._after(steps, goal))
        if alone and self.proves:
            return self._simpler(node, cell, tried)
        raise NoSolution("no recurrence with a solution in closed form was found")

    def _simpler(self, node: Sum, cell: Cell, tried: list[Relation]) -> Expr:
        """By lower moments of the same term, or as an indefinite sum."""
        if (found := by_lower_moments(node, cell, self.reducer)) is not None:
            parts, rest = flatten(found, cell)
            return add(rest, *(mul(c, self._closed_or_kept(moment, cell)) for c, moment in parts))
        if not free_ends(node):
            length = node.low if node.high is None else node.high - node.low
            for relation in (each for each in tried if each.n in length.variables):
                with passing_over(cell):
                    return Solver(self.value, self.reducer, nested=True).solve(relation)
        elif has_no_antidifference(node, cell):
            raise NoClosedForm(
                "no hypergeometric closed form exists: by Gosper's algorithm, the summand has no such antidifference"
            )
        raise NoSolution("no recurrence with a solution in closed form was found")

    def _closed_or_kept(self, node: Sum, cell: Cell) -> Expr:
        with suppress(NoSolution):
            return self.value(Goal(node, cell))
        return node


def _is_hypergeometric(expr: Expr, cell: Cell) -> bool:
    """Whether each term is hypergeometric in every integer variable. Any other term might cancel a sum."""
    integers = integers_in(expr, cell.ring)
    return all(term_ratio(term, v) is not None for term in Reader(cell).terms(expr) for v in integers)


def _never_dies_out(coefficient: Expr, cell: Cell) -> bool:
    """Whether it is one hypergeometric term that is not zero on any wide part of the cell."""
    terms = combined(Reader(cell).terms(coefficient))
    keys = [key for term in terms for key, _ in term.functions()]
    return len(terms) == 1 and all(
        isinstance(key, Gamma) and (not key.x.is_integer or interior(cell).implies(key.x)) for key in keys
    )
