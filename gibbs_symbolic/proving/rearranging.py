"""Steps that compare sums term by term, or exchange their order."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from ..errors import GibbsError
from ..terms.algebra import Algebra
from ..terms.cases import Cases, Goal
from ..terms.cells import Cell
from ..terms.expressions import Expr, add, flatten, fresh_index, mul, substitute, variables_of, walk
from ..terms.polynomials import Poly
from ..terms.reader import Reader
from .points import at, integer_points, parameter_point
from .ranges import Step, blocks, ensure, singles
from .trees import tree


def seems_zero(goal: Goal) -> bool:
    """A quick trial at a few points, to spare the search a false goal."""
    ring = goal.cell.ring
    variables = sorted(v for v in variables_of(goal.expr) | goal.cell.variables if v < ring.open.stop)
    points = enumerate(islice(integer_points(goal.cell, variables), 20 if len(variables) > 1 else 6))
    for point in (point for i, point in points if i < 2 or i % 7 == 5):
        point |= {} if goal.cell.weights else parameter_point(at(goal.cell, point), generic=True)
        expr = substitute(goal.expr, {v: ring.number(value) for v, value in point.items()})
        try:
            if Algebra(goal.cell).residual(expr):
                return False
        except (Cases, GibbsError):
            return False
    return True


def _cancels(summand: Expr, cell: Cell) -> bool:
    """Hypergeometric terms are compared by algebra; sums and Stirling numbers, at a few points."""
    if any(isinstance(part, tuple) and part[0] in ("sum", "stirling", "call") for part in walk(summand)):
        return seems_zero(Goal(summand, cell))
    with suppress(Cases, GibbsError):
        return not Algebra(cell).residual(summand)
    return False


def termwise(goal: Goal) -> Iterator[Step]:
    """Sums whose summands add up to zero: as they stand, or two of one length after a shift or a reversal."""
    cell, ring = goal.cell, goal.cell.ring
    for block in blocks(goal):
        if _cancels(block.summand, block.inside(cell)) and (
            block.high is None or ensure(cell, block.high - block.low + 1)
        ):
            yield block.telescope(ring.zero)
    if len(sums := singles(goal)) != 2:
        return
    first, second = sums
    coefficient, node = second.parts[1]
    moves = [(1, second.low - first.low)] + ([] if second.high is None else [(-1, second.high + first.low)])
    if (
        first.high is second.high
        if first.high is None or second.high is None
        else first.high - first.low is second.high - second.low
    ):
        for sign, offset in moves:
            summand = add(first.summand, mul(coefficient, node.at(ring.variables[first.variable] * sign + offset)))
            if (sign < 0 or offset) and _cancels(summand, first.inside(cell)):
                yield first.telescope(ring.zero) | {"sums": [[0, 1, 0], [1, sign, tree(offset)]]}


def common_factor(goal: Goal) -> Iterator[Step]:
    """Divide by the values of unknown functions that stand in every term, so that they do not move in an induction."""
    terms = Reader(goal.cell).terms(flatten(*goal)[1])
    for block in singles(goal):
        terms = terms + Reader(block.inside(goal.cell)).terms(block.summand)
    k, factor = fresh_index(*goal), []
    for key, e in terms[0].functions("call") if terms else ():
        if k not in variables_of(key) and all(term.factors.get(key) == e for term in terms):
            factor.append(("^", key, goal.cell.ring.number(-e)))
    if factor:
        yield {"rule": "induction", "measure": 0, "where": [], "lead": tree(mul(*factor)), "earlier": []}


def _limits(forms: list[Poly], variable: int) -> tuple[list[Poly], list[Poly]]:
    """The lower and the upper bounds that forms of slope 1 or -1 put on a variable."""
    index = forms[0].ring.variables[variable]
    slopes = [(form, form.slope(variable).whole) for form in forms]
    return [index - form for form, s in slopes if s == 1], [index + form for form, s in slopes if s == -1]


def swaps(goal: Goal) -> Iterator[Step]:
    """Exchange a double sum whose range is described by single limits in either order."""
    for block in singles(goal):
        inside = Goal(block.summand, block.inside(goal.cell))
        parts = flatten(*inside)[0]
        if len(parts) != 1 or block.high is None or parts[0][1].high is None:
            continue
        k, j, node = block.variable, fresh_index(*inside), parts[0][1]
        region = inside.cell.between(j, node.low, node.high)
        forms = [form for form, _ in region.inequalities[-4:]]
        k_lows, k_highs = _limits(forms, k)
        shadows = [form for form in forms if k not in form.variables] + [b - a for a in k_lows for b in k_highs]
        for limits in product(*_limits(shadows, j), k_lows, k_highs):
            outer = goal.cell.between(j, *limits[:2])
            whole = outer.between(k, *limits[2:])
            ordered = goal.cell.implies(limits[1] - limits[0] + 1) and outer.implies(limits[3] - limits[2] + 1)
            if ordered and all(map(whole.implies, forms)):
                yield block.step("swap", inner=goal.cell.ring.names[j], limits=list(map(tree, limits)))
                break
