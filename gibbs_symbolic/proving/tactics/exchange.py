"""Exchanging the order of a double sum."""

from collections.abc import Iterator
from itertools import product

from ...checker.rules import Step
from ...terms.cases import Goal
from ...terms.expressions import flatten, fresh_index
from ...terms.polynomials import Poly
from ..statements.json_trees import tree
from .sum_ranges import ranges_of


def _limits(forms: list[Poly], variable: int) -> tuple[list[Poly], list[Poly]]:
    """The lower and the upper bounds that forms of slope 1 or -1 put on a variable."""
    index = forms[0].ring.variables[variable]
    slopes = [(form, form.slope(variable).whole) for form in forms]
    return [index - form for form, s in slopes if s == 1], [index + form for form, s in slopes if s == -1]


def swaps(goal: Goal) -> Iterator[Step]:
    """Exchange a double sum whose range is described by single limits in either order."""
    for span in ranges_of(goal):
        inside = Goal(span.summand, span.inside(goal.cell))
        parts = flatten(*inside)[0]
        if len(parts) != 1 or span.high is None or parts[0][1].high is None:
            continue
        k, j, node = span.variable, fresh_index(*inside), parts[0][1]
        region = inside.cell.between(j, node.low, node.high)
        forms = [form for form, _ in region.inequalities[-4:]]
        k_lows, k_highs = _limits(forms, k)
        shadows = [form for form in forms if k not in form.variables] + [b - a for a in k_lows for b in k_highs]
        for limits in product(*_limits(shadows, j), k_lows, k_highs):
            outer = goal.cell.between(j, *limits[:2])
            whole = outer.between(k, *limits[2:])
            ordered = goal.cell.implies(limits[1] - limits[0] + 1) and outer.implies(limits[3] - limits[2] + 1)
            if ordered and all(map(whole.implies, forms)):
                yield span.step("swap", inner=goal.cell.ring.names[j], limits=list(map(tree, limits)))
                break
