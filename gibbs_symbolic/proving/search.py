"""The search for a proof. It proposes steps, and the checker's rules say what each one leaves to prove."""

from collections.abc import Iterator

from ..checker.rules import Step, apply
from ..checker.statements import Rejected, Scope
from ..errors import Inapplicable
from ..terms.cases import Cases, Equal, Goal, Residues, Split, forced
from ..terms.cells import Cell
from ..terms.deadline import tick
from .statements.json_trees import tree
from .strategy import METHODS, Tools
from .tactics.cancelling import Suspect
from .tactics.convolutions import convolution_steps
from .tactics.telescoping import Reducer

# Inductions within the step of an induction, and exchanges of sums, on one branch.
MAX_DETOURS = 3
# Steps on one branch. The search is recursive, and stays within Python's default limit.
MAX_DEPTH = 250
_DETOURS = {"far_limit", "swap", "series", "cite"}


class Stuck(Inapplicable):
    """No step leads to a proof."""


def case_step(cases: Cases, cell: Cell) -> Step:
    names = cell.ring.names
    match cases:
        case Split(form):  # Small values first, so that the first failure is the one found.
            downward = form.is_integer and form.top.leading_coefficient() < 0
            return {"rule": "split", "form": tree(-form - 1 if downward else form)}
        case Residues(variable, modulus):
            return {"rule": "residues", "variable": names[variable], "modulus": modulus}
        case Equal(variable, value):
            return {"rule": "equal", "variable": names[variable], "value": tree(value)}
    raise cases


class Search:
    """`suspect` hears of points at which a goal seems false, and may end the search by raising."""

    def __init__(self, scope: Scope, suspect: Suspect | None = None) -> None:
        self.tools = Tools(scope, Reducer(scope), suspect or (lambda cell, point: None))

    def prove(self, goal: Goal, detours: int = 0, depth: int = 0) -> list[Step]:
        """The steps of a proof. If there is none, this raises the first obstacle that it met."""
        tick()
        if depth > MAX_DEPTH:
            raise Stuck("the proof needs too many cases")
        obstacles: list[Inapplicable] = []
        tried = []
        for proposal in self._steps(goal, detours < MAX_DETOURS, obstacles):
            if (plan := proposal if isinstance(proposal, list) else [proposal]) in tried:
                continue
            tried.append(plan)
            try:
                goals, proof = [goal], list(plan)
                for step in plan:
                    goals = [] if step["rule"] == "algebra" else apply(goals[0], step, self.tools.scope)
                detour = any(step.get("earlier") or step["rule"] in _DETOURS for step in plan)
                for each in goals:
                    proof += self.prove(each, detours + (detour and each is goals[-1]), depth + 1)
                return proof
            except Inapplicable as error:
                obstacles.append(error)
        telling = (each for each in obstacles if not isinstance(each, Rejected))
        raise next(telling, Stuck("no recurrence or rearrangement leads to one"))

    def _steps(self, goal: Goal, may_detour: bool, obstacles: list[Inapplicable]) -> Iterator[Step | list[Step]]:
        if goal.cell.is_empty:
            yield {"rule": "algebra"}
            return
        yield from convolution_steps(goal, self.tools.scope)
        if cases := forced(goal.cell):
            yield case_step(cases, goal.cell)
            return
        for method in METHODS:
            try:
                if (may_detour or not method.detour) and method.suits(goal):
                    for step in method.steps(goal, self.tools):
                        yield step
                        if method.final:
                            return
            except Inapplicable as error:
                obstacles.append(error)
            except Cases as cases:
                yield case_step(cases, goal.cell)
                return
