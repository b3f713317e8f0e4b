"""Ending a proof by algebra, and learning from the terms that do not cancel."""

from collections.abc import Callable, Iterator
from itertools import islice

from ...checker.rules import Step
from ...terms.cancellation import Algebra
from ...terms.cases import Goal, without_floors
from ...terms.cells import Cell
from ...terms.collect import Group
from ...terms.expressions import flatten, integers_in, variables_of
from ...terms.normal_form import Reader
from ...terms.syntax import Entry
from ...terms.triangles import support
from ..refuting.points import Point, integer_points
from .regions import SLICE_WIDTH, slices

Suspect = Callable[[Cell, Point], None]


def cancellation(goal: Goal, longest: float, suspect: Suspect | None = None) -> Iterator[Step]:
    """The step that ends a proof, where each sum has a fixed length up to `longest` and all terms cancel.

    If terms remain, this asks for cases in which some vanish, and tells `suspect` of points at which they do not.
    """
    if all(node.length is not None and node.length <= longest for _, node in flatten(*goal)[0]):
        if not (left := Algebra(goal.cell).residual(goal.expr)):
            yield {"rule": "algebra"}
        elif suspect:
            _look_into(goal, left, suspect)


def cancellation_of_sums(goal: Goal) -> Iterator[Step]:
    """The same step, where whole sums cancel as they stand."""
    if not Algebra(goal.cell).residual(goal.expr):
        yield {"rule": "algebra"}


def leaves_entries(goal: Goal) -> bool:
    """Whether entries of a named sequence are among the terms that do not cancel."""
    return any(group.common.of_kind(Entry) for group in Algebra(goal.cell).residual(goal.expr))


def single_point(goal: Goal, suspect: Suspect) -> tuple[()]:
    """A goal that holds no integer variable is one value, which is quicker to evaluate than to prove."""
    if not integers_in(goal.expr, goal.cell.ring):
        suspect(goal.cell, next(_points(goal), {}))
    return ()


def _points(goal: Goal) -> Iterator[Point]:
    """Values of the integer variables that fix a point of the statement and of the goal."""
    present = variables_of(goal.expr, *goal.cell.origin) | goal.cell.variables
    return integer_points(goal.cell, sorted(present.intersection(goal.cell.ring.integers)))


def _look_into(goal: Goal, left: list[Group], suspect: Suspect) -> None:
    if cases := without_floors(goal.cell):
        raise cases
    reader, edges = Reader(goal.cell), []
    for term in Algebra(goal.cell).terms(goal.expr):
        edges += [form - i for entry, _ in term.of_kind(Entry) for form in support(entry) for i in (0, 1)]
        for x, exponent in term.gammas():
            if exponent < 0 and x.is_integer and x.is_linear:
                reader.is_nonnegative(x - 1)
    slices(goal, SLICE_WIDTH)  # The points of a narrow strip lie too far apart to go through.
    survivors = (point for point in islice(_points(goal), 1000) if any(_survives(group, point) for group in left))
    for point in islice(survivors, 3):
        suspect(goal.cell, point)
    for edge in edges:
        reader.is_nonnegative(edge)


def _survives(group: Group, point: Point) -> bool:
    ring = group.common.ring
    values = {v: ring.number(x) for v, x in point.items()}
    polys = [ring.poly(group.cofactors[0]), *(poly for poly, exponent in group.common.polys() if exponent > 0)]
    return all(poly.substitute(values) for poly in polys)
