"""Steps on the ranges of sums: cutting them where the summand changes form, and telescoping them."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from ..errors import OutOfScope
from ..terms.cases import Goal, Residues, Split, rounded, toward_unit_slope, walls
from ..terms.cells import Cell
from ..terms.expressions import Expr, Sum, add, flatten, fresh_index, mul, variables_of
from ..terms.polynomials import Poly
from ..terms.reader import Reader
from ..terms.term import Term
from .trees import tree

Step = dict[str, Any]
Part = tuple[Expr, Sum]
T = TypeVar("T")

# Sums whose limits differ by at most this much are taken together.
MAX_OVERHANG = 30
# A cell this thin is taken slice by slice: a recurrence would leave as many starting values.
THIN = 3
# This far from a wall, the shifts of a recurrence and the poles of its antidifference stay inside.
MARGIN = 10


class Block(NamedTuple):
    """Some of a goal's sums, by position, and the range that they share."""

    parts: dict[int, Part]
    variable: int
    low: Poly
    high: Poly | None

    @property
    def summand(self) -> Expr:
        k = self.low.ring.variables[self.variable]
        return add(*(mul(coefficient, node.at(k)) for coefficient, node in self.parts.values()))

    def inside(self, cell: Cell) -> Cell:
        return cell.between(self.variable, self.low, self.high)

    def step(self, rule: str, **fields: Any) -> Step:
        high = None if self.high is None else tree(self.high)
        sums = [[position, 1, 0] for position in self.parts]
        index = self.low.ring.names[self.variable]
        return {"rule": rule, "index": index, "low": tree(self.low), "high": high, "sums": sums, **fields}

    def telescope(self, antidifference: Expr, remainder: Expr | None = None) -> Step:
        kept = 0 if remainder is None else tree(remainder)
        return self.step("telescope", antidifference=tree(antidifference), remainder=kept)


def _near(a: Poly | None, b: Poly | None) -> bool:
    if a is None or b is None:
        return a is b
    return (gap := (a - b).whole) is not None and abs(gap) <= MAX_OVERHANG


def singles(goal: Goal) -> list[Block]:
    parts = enumerate(flatten(*goal)[0])
    return [Block({i: part}, fresh_index(*goal), part[1].low, part[1].high) for i, part in parts]


def blocks(goal: Goal) -> list[Block]:
    """The goal's sums, with those of nearly equal limits together."""
    found: list[Block] = []
    for single in singles(goal):
        for i, block in enumerate(found):
            if _near(block.low, single.low) and _near(block.high, single.high):
                low = max(block.low, single.low, key=lambda x: x.offset)
                high = (
                    None
                    if block.high is None or single.high is None
                    else min(block.high, single.high, key=lambda x: x.offset)
                )
                found[i] = Block(block.parts | single.parts, block.variable, low, high)
                break
        else:
            found.append(single)
    return found


def ensure(cell: Cell, form: Poly) -> bool:
    """Whether the form is at least 0, asking for cases if that varies."""
    return Reader(cell).is_nonnegative(form)


def deep(cell: Cell) -> Cell:
    """The part of a cell that is far from its walls."""
    return cell.given(*(wall - MARGIN for wall in walls(cell)))


def slices(goal: Goal, width: int) -> None:
    """Ask for the first slice of a cell that is at most this wide in a direction that matters."""
    present = variables_of(goal.expr)
    for wall in walls(goal.cell):
        if present & {*wall.variables} and goal.cell.implies(width - wall) and not goal.cell.implies(wall - 1):
            raise Split(wall - 1)


def _narrowed(block: Block, cell: Cell, form: Poly, overshoot: int) -> Block:
    """Keep one side of the index at which the form changes sign. The range is read `overshoot` past its end."""
    k = block.variable
    if not form.is_linear:
        raise OutOfScope("a summand changes form along a curve that is not a line")
    form = rounded(form)
    slope = form.slope(k).offset
    if abs(slope) > 1:
        raise toward_unit_slope(form, k)
    cut = form.ring.variables[k] - (form if slope > 0 else -form - 1)
    if not (ensure(cell, cut - block.low - 1) and (block.high is None or ensure(cell, block.high + overshoot - cut))):
        raise OutOfScope("the place where a summand changes form was not found")
    if _near(cut, block.low) and not _near(cut, block.high):
        return block._replace(low=cut)
    return block._replace(high=cut - 1 - overshoot)


def narrow(block: Block, cell: Cell, attempt: Callable[[Cell], T], overshoot: int = 0) -> tuple[Block, T] | None:
    """Narrow the range until the attempt on it needs no cases in the index; `None` if the range runs out."""
    while block.high is None or ensure(cell, block.high - block.low + 1):
        try:
            return block, attempt(
                cell.between(block.variable, block.low, None if block.high is None else block.high + overshoot)
            )
        except Split as split:
            if block.variable not in split.form.variables:
                raise
            block = _narrowed(block, cell, split.form, overshoot)
        except Residues as residues:
            if residues.variable == block.variable:
                raise OutOfScope("a summand depends on a remainder of its index") from None
            raise
    return None


def reading(expr: Expr) -> Callable[[Cell], list[Term]]:
    def attempt(cell: Cell) -> list[Term]:
        reader = Reader(cell)
        terms = reader.terms(expr)
        for node in reader.opaque:
            if isinstance(node, Sum) and node.high is not None:
                ensure(cell, node.high - node.low + 1)
        return terms

    return attempt


def cut(goal: Goal) -> Step | None:
    """A step that cuts a sum where its summand changes form, if one does."""
    for block in singles(goal):
        if block.inside(goal.cell).is_empty:
            return block.telescope(goal.cell.ring.zero)
        if (found := narrow(block, goal.cell, reading(block.summand))) and found[0] != block:
            return found[0].step("gather")
    return None


def support_cuts(goal: Goal, anywhere: bool = False) -> Iterator[Step]:
    """Steps that cut a sum where its summand becomes zero: at a fixed index, in a series, near an end or `anywhere`."""
    for block in singles(goal):
        inside = block.inside(goal.cell)
        for term in Reader(inside).terms(block.summand):
            edges = [(key[1] - 1, False) for key, exponent in term.functions("gamma") if exponent < 0]
            edges += [(form, True) for key, _ in term.functions("stirling") for form in (key[2], key[1] - key[2])]
            for form, of_triangle in edges:
                if form.is_integer and block.variable in form.variables and not inside.implies(form):
                    ends = block.high is None and form.slope(block.variable).constant < 0
                    sliver = of_triangle and inside.implies(THIN - form)
                    if anywhere or ends or sliver or len(form.variables) == 1:
                        yield _narrowed(block, goal.cell, form, 0).step("gather")
