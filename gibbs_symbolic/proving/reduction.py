"""Removing sums by telescoping."""

from ..checker.rules import RULES
from ..checker.statements import Scope
from ..summation.zeilberger import telescoper
from ..terms.cases import Goal
from ..terms.expressions import flatten
from ..terms.term import Term
from .inner import InnerSums
from .operators import Operator
from .ranges import Block, Part, Step, blocks, cut, singles, telescoped


class Reducer:
    """Keeps the antidifferences that came with an operator, so that they are not sought again."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._known: dict[tuple[Part, ...], list[Term] | None] = {}

    def remember(self, goal: Goal, operator: Operator, applied: Goal) -> None:
        """`applied` is the operator applied to the goal, shift after shift."""
        count, parts = len(singles(goal)), flatten(*applied)[0]
        if len(parts) == count * len(operator.shifts):
            for block, antidifference in zip(blocks(goal), operator.antidifferences, strict=True):
                self._known[tuple(part for i, part in enumerate(parts) if i % count in block.parts)] = antidifference

    def _antidifference(self, block: Block, goal: Goal) -> list[Term] | None:
        if (known := self._known.get(tuple(block.parts.values()))) is not None:
            return known
        inside = block.inside(goal.cell)
        if inside.is_empty:
            return []
        sums = InnerSums(block.summand, block.index, inside)
        if (found := telescoper([sums.problem([{}])], block.index, goal.cell)) is None:
            return None
        return [term / Term.of(found.coefficients[0]) for term in sums.restored(found.antidifferences[0])]

    def step(self, goal: Goal) -> Step | None:
        """A step that telescopes sums of nearly equal limits together, or else one of them alone."""
        together = blocks(goal)
        alone = [block for block in singles(goal) if block not in together]
        for block in together + (alone if len(alone) <= 3 else []):
            antidifference = self._antidifference(block, goal)
            if antidifference is not None and (step := telescoped(block, antidifference, goal.cell)):
                return step
        return None

    def after(self, step: Step, goal: Goal) -> Goal:
        """The last goal that a step leaves. The others, such as a summand's, are taken on trust."""
        return RULES[step["rule"]](goal, step, self.scope)[-1]

    def reduced(self, goal: Goal) -> Goal:
        """The goal's expression without the sums that telescope. This is a guess: no summand is checked."""
        while step := cut(goal) or self.step(goal):
            goal = self.after(step, goal)
        return goal
