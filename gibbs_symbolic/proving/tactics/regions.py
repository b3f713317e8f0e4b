"""Parts of a cell: where a form has one sign, the interior, and slices."""

from ...terms.cases import Goal, Split, integer_bounds
from ...terms.cells import Cell
from ...terms.expressions import variables_of
from ...terms.normal_form import Reader
from ...terms.polynomials import Poly

# A cell with this few steps across is taken slice by slice: a recurrence would leave as many starting values.
SLICE_WIDTH = 3
# This far from the boundary, the shifts of a recurrence and the poles of its antidifference stay inside.
MARGIN = 10


def ensure(cell: Cell, form: Poly) -> bool:
    """Whether the form is at least 0, asking for cases if that varies."""
    return Reader(cell).is_nonnegative(form)


def interior(cell: Cell) -> Cell:
    """The part of a cell that is far from its boundary."""
    return cell.given(*(bound - MARGIN for bound in integer_bounds(cell)))


def slices(goal: Goal, width: int) -> tuple[()]:
    """Ask for the first slice of a cell that is at most this wide in a direction that matters."""
    present = variables_of(goal.expr)
    for bound in integer_bounds(goal.cell):
        if present & {*bound.variables} and goal.cell.implies(width - bound) and not goal.cell.implies(bound - 1):
            raise Split(bound - 1)
    return ()
