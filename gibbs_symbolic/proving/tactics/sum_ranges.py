"""The ranges of a goal's sums, on which the rules `gather`, `telescope` and `swap` act."""

from typing import Any, NamedTuple

from ...checker.rules import Step
from ...terms.cases import Goal
from ...terms.cells import Cell
from ...terms.expressions import add, body_at, flatten, fresh_index, mul
from ...terms.polynomials import Poly
from ...terms.syntax import Expr, Sum
from ..statements.json_trees import tree

Part = tuple[Expr, Sum]

# Sums whose limits differ by at most this much are taken together.
MAX_OVERHANG = 30


class SumRange(NamedTuple):
    """Some of a goal's sums, by position, and the range that they share."""

    parts: dict[int, Part]
    variable: int
    low: Poly
    high: Poly | None

    @property
    def summand(self) -> Expr:
        k = self.low.ring.variables[self.variable]
        return add(*(mul(coefficient, body_at(node, k)) for coefficient, node in self.parts.values()))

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


def is_near(a: Poly | None, b: Poly | None) -> bool:
    if a is None or b is None:
        return a is b
    return (gap := (a - b).whole) is not None and abs(gap) <= MAX_OVERHANG


def ranges_of(goal: Goal) -> list[SumRange]:
    parts = enumerate(flatten(*goal)[0])
    return [SumRange({i: part}, fresh_index(*goal), part[1].low, part[1].high) for i, part in parts]


def shared_ranges(goal: Goal) -> list[SumRange]:
    """The goal's sums, with those of nearly equal limits together."""
    found: list[SumRange] = []
    for single in ranges_of(goal):
        for i, span in enumerate(found):
            if is_near(span.low, single.low) and is_near(span.high, single.high):
                low = max(span.low, single.low, key=lambda x: x.offset)
                high = (
                    None
                    if span.high is None or single.high is None
                    else min(span.high, single.high, key=lambda x: x.offset)
                )
                found[i] = SumRange(span.parts | single.parts, span.variable, low, high)
                break
        else:
            found.append(single)
    return found
