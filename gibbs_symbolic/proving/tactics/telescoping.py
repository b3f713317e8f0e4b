"""Removing sums by telescoping."""

from ...checker.rules import Step, apply
from ...checker.statements import Scope
from ...summation.absorb import regular_total
from ...summation.sliding import moving_functions, one_row_back
from ...summation.zeilberger import telescoper
from ...terms.cases import Goal
from ...terms.cells import Cell
from ...terms.collect import canonical
from ...terms.expressions import add, flatten, substitute, subtract
from ...terms.term import Term
from .cutting import cut, narrow, reading
from .inner_sums import InnerSums
from .operators import Operator
from .regions import SLICE_WIDTH
from .sum_ranges import Part, SumRange, ranges_of, shared_ranges
from .termwise import seems_zero


class Reducer:
    """Keeps the antidifferences that came with an operator, so that they are not sought again."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._known: dict[tuple[Part, ...], list[Term]] = {}

    def remember(self, goal: Goal, operator: Operator, applied: Goal) -> None:
        """`applied` is the operator applied to the goal, shift after shift."""
        count, parts = len(ranges_of(goal)), flatten(*applied)[0]
        if len(parts) == count * len(operator.shifts):
            for span, antidifference in zip(shared_ranges(goal), operator.antidifferences, strict=True):
                self._known[tuple(part for i, part in enumerate(parts) if i % count in span.parts)] = antidifference

    def _antidifference(self, span: SumRange, goal: Goal) -> list[Term] | None:
        if (known := self._known.get(tuple(span.parts.values()))) is not None:
            return known
        inside = span.inside(goal.cell)
        if inside.is_empty:
            return []
        sums = InnerSums(span.summand, span.variable, inside)
        if span.high is None and len(sums.terms) > 1:  # A known series may spell its gammas another way.
            sums.terms = list(map(canonical, sums.terms))
        found = telescoper([problem := sums.problem([{}])], span.variable, goal.cell)
        if found is None and (earlier := one_row_back(problem.summands[0], span.variable, goal.cell)):
            found = telescoper([problem._replace(summands=[earlier])], span.variable, goal.cell)
        if found is None:
            return None
        return [term / Term.of(found.coefficients[0]) for term in sums.restored(found.antidifferences[0])]

    def step(self, goal: Goal) -> Step | None:
        """A step that telescopes sums of nearly equal limits together, or else one of them alone."""
        together = shared_ranges(goal)
        alone = [span for span in ranges_of(goal) if span not in together]
        for span in together + (alone if len(alone) <= 3 else []):
            antidifference = self._antidifference(span, goal)
            if antidifference is not None and (step := self._telescoped(span, antidifference, goal.cell)):
                return step
        return None

    def _telescoped(self, span: SumRange, antidifference: list[Term], cell: Cell) -> Step | None:
        """Telescope as much of the span as lies between the poles of the antidifference."""
        g = regular_total(cell.ring, antidifference)
        for _ in range(SLICE_WIDTH + 1):
            if (found := narrow(span, cell, reading(g), overshoot=1)) is None or found[0].high is found[0].low - 1:
                return None
            span, k = found[0], span.variable
            # The recurrences of inner sums and of Stirling numbers can fail at the very ends of the range.
            if not any(moving_functions(term, k) for term in antidifference):
                return span.telescope(g)
            error = subtract(add(span.summand, g), substitute(g, {k: cell.ring.variables[k] + 1}), cell.ring)
            ends = (
                None if end is None else Goal(error, span.inside(cell)).substitute({k: end})
                for end in (span.low, span.high)
            )
            early, late = (end is not None and not seems_zero(end) for end in ends)
            if not (early or late):
                return span.telescope(g)
            span = span._replace(low=span.low + early, high=span.high - late if span.high is not None else None)
        return None

    def after(self, step: Step, goal: Goal) -> Goal:
        """The last goal that a step leaves. The others, such as a summand's, are taken on trust."""
        return apply(goal, step, self.scope)[-1]

    def reduced(self, goal: Goal) -> Goal:
        """The goal's expression without the sums that telescope. This is a guess: no summand is checked."""
        while step := cut(goal) or self.step(goal):
            goal = self.after(step, goal)
        return goal
