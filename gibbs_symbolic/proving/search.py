"""The search for a proof. It proposes steps, and the checker's rules say what each one leaves to prove."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from ..checker.rules import apply
from ..checker.statements import Rejected, Scope
from ..errors import GibbsError, OutOfScope
from ..terms.algebra import Algebra
from ..terms.cases import Cases, Equal, Goal, Residues, Split, forced, without_floors
from ..terms.cells import Cell
from ..terms.collect import Group
from ..terms.deadline import tick
from ..terms.expressions import add, flatten, has_sum, variables_of
from ..terms.polynomials import Poly
from ..terms.reader import Reader
from .closing import Closer
from .inductions import inductions
from .infinite import far_limit_steps, series_steps
from .known_sums import harmonic_steps
from .operators import MAX_ORDER
from .points import Point, integer_points
from .ranges import THIN, Step, cut, slices, support_cuts
from .rearranging import common_factor, swaps, termwise
from .reduction import Reducer
from .trees import tree

# A cell this narrow is taken slice by slice when all else has failed.
NARROW = 64
# Inductions within the step of an induction, and exchanges of sums, on one branch.
MAX_DETOURS = 3
# Steps on one branch. The search is recursive, and stays within Python's default limit.
MAX_DEPTH = 250
# A sum of a fixed length up to this is added up term by term, before any other attempt.
WRITE_OUT = 100

NO_WAY = "no recurrence or rearrangement leads to one"


class Stuck(OutOfScope):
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

    def __init__(self, scope: Scope, suspect: Callable[[Cell, Point], None] | None = None) -> None:
        self.scope, self.suspect, self.reducer = scope, suspect or (lambda cell, point: None), Reducer(scope)

    def prove(self, goal: Goal, detours: int = 0, depth: int = 0) -> list[Step]:
        tick()
        if depth > MAX_DEPTH:
            raise Stuck("the proof needs too many cases")
        failure: GibbsError | None = None
        tried = []
        for step in self._steps(goal, detours):
            if step in tried:
                continue
            tried.append(step)
            try:
                goals = [] if step["rule"] == "algebra" else apply(goal, step, self.scope)
                detour = bool(step.get("earlier")) or step["rule"] in ("far_limit", "swap", "series")
                proof = [step]
                for each in goals:
                    proof += self.prove(each, detours + (detour and each is goals[-1]), depth + 1)
                return proof
            except GibbsError as error:
                failure = failure or (None if isinstance(error, Rejected) else error)
        raise failure or Stuck(NO_WAY)

    def _steps(self, goal: Goal, detours: int) -> Iterator[Step]:
        """The steps worth trying, best first. A request for cases ends the list."""
        try:
            if goal.cell.is_empty:
                yield {"rule": "algebra"}
                return
            if cases := forced(goal.cell):
                raise cases
            yield from self._attempts(goal, detours)
            slices(goal, NARROW)
        except Cases as cases:
            yield case_step(cases, goal.cell)

    def _attempts(self, goal: Goal, detours: int) -> Iterator[Step]:
        lengths, left = [node.length for _, node in flatten(*goal)[0]], []
        if all(length is not None and length <= WRITE_OUT for length in lengths):
            if not (left := Algebra(goal.cell).residual(goal.expr)):
                yield {"rule": "algebra"}
                return
            self._look_into(goal, left)
        slices(goal, THIN)
        if not lengths:
            if detours < MAX_DETOURS and any(any(group.common.functions("stirling")) for group in left):
                yield from inductions(goal, range(1, 3), self.reducer)
            return
        if not any(v < goal.cell.ring.open.stop for v in variables_of(goal.expr)):
            self.suspect(goal.cell, next(integer_points(goal.cell, self._located(goal)), {}))
        yield from self._rewritings(goal, detours)
        if None not in lengths and not Algebra(goal.cell).residual(goal.expr):
            yield {"rule": "algebra"}
        if detours < MAX_DETOURS:
            yield from inductions(goal, range(1, 3), self.reducer)
            yield from chain(swaps(goal), far_limit_steps(goal), series_steps(goal, gauss=True))
            yield from inductions(goal, range(3, 4), self.reducer)
            yield from Closer(self.scope).inner_steps(goal)
            yield from inductions(goal, range(4, MAX_ORDER + 1), self.reducer)
            yield from islice(support_cuts(goal, anywhere=True), 1)

    def _rewritings(self, goal: Goal, detours: int) -> Iterator[Step]:
        """Steps that remove a sum, or make one simpler, with no induction."""
        if step := cut(goal):
            yield step
            raise Stuck(NO_WAY)
        if has_sum(add(*(node.body for _, node in flatten(*goal)[0]))):
            yield from termwise(goal)
            closer = Closer(self.scope, highest=1)
            yield from islice(chain(closer.inner_steps(goal), closer.useful_swaps(goal)), int(detours < MAX_DETOURS))
        if step := self.reducer.step(goal):
            yield step
        yield from chain(termwise(goal), common_factor(goal), islice(support_cuts(goal), 1))
        if detours < MAX_DETOURS:
            yield from chain(series_steps(goal), harmonic_steps(goal, self.reducer))

    def _located(self, goal: Goal) -> list[int]:
        """The integer variables that fix a point of the statement and of the goal."""
        present = variables_of(("+", goal.expr, *goal.cell.origin)) | goal.cell.variables
        return sorted(v for v in present if v < goal.cell.ring.open.stop)

    def _look_into(self, goal: Goal, left: list[Group]) -> None:
        """Terms remain. Ask for cases in which some vanish, or else report points at which they do not."""
        if cases := without_floors(goal.cell):
            raise cases
        reader, edges = Reader(goal.cell), []
        for term in Algebra(goal.cell).terms(goal.expr):
            for key, exponent in term.functions("gamma", "stirling"):
                if key[0] == "stirling":
                    edges += [key[2], key[2] - 1, key[1] - key[2], key[1] - key[2] - 1]
                elif exponent < 0 and key[1].is_integer and key[1].is_linear:
                    reader.is_nonnegative(key[1] - 1)
        ring = goal.cell.ring
        candidates = islice(integer_points(goal.cell, self._located(goal)), 1000)
        survivors = (
            p for p in candidates if any(_survives(group, {v: ring.number(x) for v, x in p.items()}) for group in left)
        )
        for point in islice(survivors, 3):
            self.suspect(goal.cell, point)
        for edge in edges:
            reader.is_nonnegative(edge)


def _survives(group: Group, values: dict[int, Poly]) -> bool:
    ring = group.common.ring
    polys = [ring.poly(group.cofactors[0]), *(poly for poly, exponent in group.common.polys() if exponent > 0)]
    return all(poly.substitute(values) for poly in polys)
