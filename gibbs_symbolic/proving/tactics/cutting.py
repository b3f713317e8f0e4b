"""Cutting the range of a sum where its summand changes form, or becomes zero."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from ...checker.rules import Step
from ...errors import Inapplicable
from ...summation.absorb import expression
from ...terms.cases import Goal, Residues, Split, rounded, toward_unit_slope
from ...terms.cells import Cell
from ...terms.expressions import add, flatten, nodes, sum_over
from ...terms.normal_form import Reader
from ...terms.polynomials import Poly
from ...terms.syntax import Entry, Expr, If, Sum
from ...terms.term import Term
from ...terms.triangles import support
from .regions import SLICE_WIDTH, ensure
from .sum_ranges import SumRange, is_near, ranges_of

T = TypeVar("T")


def _narrowed(span: SumRange, cell: Cell, form: Poly, overshoot: int) -> SumRange:
    """Keep one side of the index at which the form changes sign. The range is read `overshoot` past its end."""
    k = span.variable
    if not form.is_linear:
        raise Inapplicable("a summand changes form along a curve that is not a line")
    form = rounded(form)
    slope = form.slope(k).offset
    if abs(slope) > 1:
        raise toward_unit_slope(form, k)
    cut = form.ring.variables[k] - (form if slope > 0 else -form - 1)
    if not (ensure(cell, cut - span.low - 1) and (span.high is None or ensure(cell, span.high + overshoot - cut))):
        raise Inapplicable("the place where a summand changes form was not found")
    if is_near(cut, span.low) and not is_near(cut, span.high):
        return span._replace(low=cut)
    return span._replace(high=cut - 1 - overshoot)


def narrow(span: SumRange, cell: Cell, attempt: Callable[[Cell], T], overshoot: int = 0) -> tuple[SumRange, T] | None:
    """Narrow the range until the attempt on it needs no cases in the index; `None` if the range runs out."""
    while span.high is None or ensure(cell, span.high - span.low + 1):
        try:
            return span, attempt(
                cell.between(span.variable, span.low, None if span.high is None else span.high + overshoot)
            )
        except Split as split:
            if span.variable not in split.form.variables:
                raise
            span = _narrowed(span, cell, split.form, overshoot)
        except Residues as residues:
            if residues.variable == span.variable:
                raise Inapplicable("a summand depends on a remainder of its index") from None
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
    for span in ranges_of(goal):
        if span.inside(goal.cell).is_empty:
            return span.telescope(goal.cell.ring.zero)
        if (found := narrow(span, goal.cell, reading(span.summand))) and found[0] != span:
            return found[0].step("gather")
    return None


def support_cuts(goal: Goal, anywhere: bool = False) -> Iterator[Step]:
    """Steps that cut a sum where its summand becomes zero: at a fixed index, in a series, near an end or `anywhere`."""
    for span in ranges_of(goal):
        inside = span.inside(goal.cell)
        for term in Reader(inside).terms(span.summand):
            edges = [(x - 1, False) for x, exponent in term.gammas() if exponent < 0]
            edges += [(form, True) for key, _ in term.of_kind(Entry) for form in support(key)]
            for form, of_triangle in edges:
                if form.is_integer and span.variable in form.variables and not inside.implies(form):
                    ends = span.high is None and form.slope(span.variable).constant < 0
                    sliver = of_triangle and inside.implies(SLICE_WIDTH - form)
                    if anywhere or ends or sliver or len(form.variables) == 1:
                        yield _narrowed(span, goal.cell, form, 0).step("gather")


def inner_cuts(goal: Goal) -> Iterator[Step]:
    """A step that cuts the inner sums where their summands change form, as at the corner of |i - j|."""
    for span in ranges_of(goal):
        if (found := narrow(span, goal.cell, partial(_in_pieces, span.summand))) and found[1] != span.summand:
            yield found[0].telescope(goal.cell.ring.zero, found[1])


def _in_pieces(expr: Expr, cell: Cell) -> Expr:
    """The expression, with each sum cut until its summand has one form, and that form written out."""
    pieces = [flatten(expr, cell)[1]]
    for span in ranges_of(Goal(expr, cell)) if any(nodes(expr, If)) else ():
        k, waiting = span.variable, [span]
        while waiting:
            whole = waiting.pop()
            if found := narrow(whole, cell, reading(span.summand)):
                part, terms = found
                pieces.append(sum_over(k, part.low, part.high, add(cell.ring.zero, *map(expression, terms))))
                waiting += [whole._replace(high=part.low - 1)] * (part.low is not whole.low)
                waiting += (
                    [whole._replace(low=part.high + 1)] if part.high is not None and part.high is not whole.high else []
                )
    return add(*pieces) if len(pieces) > 1 else expr
