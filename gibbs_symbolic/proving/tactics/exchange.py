"""Exchanging the order of a double sum."""

from collections.abc import Iterator
from itertools import product

from ...checker.rules import Step
from ...terms.cases import Goal
from ...terms.cells import Cell
from ...terms.expressions import add, body_at, flatten, fresh_index, mul
from ...terms.polynomials import Poly
from ...terms.syntax import Sum
from ..statements.json_trees import tree
from .sum_ranges import SumRange, ranges_of


def _limits(forms: list[Poly], variable: int) -> tuple[list[Poly], list[Poly]]:
    """The lower and the upper bounds that forms of slope 1 or -1 put on a variable."""
    index = forms[0].ring.variables[variable]
    slopes = [(form, form.slope(variable).whole) for form in forms]
    return [index - form for form, s in slopes if s == 1], [index + form for form, s in slopes if s == -1]


def _exchanged_limits(span: SumRange, inner: Sum, j: int, cell: Cell) -> tuple[Poly, ...] | None:
    """The limits of j and then of the outer index, if single ones describe the range in that order too."""
    k = span.variable
    forms = [form for form, _ in span.inside(cell).between(j, inner.low, inner.high).inequalities[-4:]]
    k_lows, k_highs = _limits(forms, k)
    shadows = [form for form in forms if k not in form.variables] + [b - a for a in k_lows for b in k_highs]
    for limits in product(*_limits(shadows, j), k_lows, k_highs):
        outer = cell.between(j, *limits[:2])
        ordered = cell.implies(limits[1] - limits[0] + 1) and outer.implies(limits[3] - limits[2] + 1)
        if ordered and all(map(outer.between(k, *limits[2:]).implies, forms)):
            return limits
    return None


def swaps(goal: Goal) -> Iterator[Step]:
    """Exchange a double sum. If the inner sum's first term is in the way, take that off first."""
    for span in ranges_of(goal):
        inside = Goal(span.summand, span.inside(goal.cell))
        parts, rest = flatten(*inside)
        if len(parts) != 1 or span.high is None or (high := parts[0][1].high) is None:
            continue
        j, ((coefficient, node),) = fresh_index(*inside), parts
        shorter = node._replace(low=node.low + 1)
        if limits := _exchanged_limits(span, node, j, goal.cell):
            yield span.step("swap", inner=goal.cell.ring.names[j], limits=list(map(tree, limits)))
        elif inside.cell.implies(high - node.low) and _exchanged_limits(span, shorter, j, goal.cell):
            yield span.telescope(
                high.ring.zero, add(mul(coefficient, shorter), mul(coefficient, body_at(node, node.low)), rest)
            )
