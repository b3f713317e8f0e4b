"""Showing that an expression has a value on a whole cell, and listing the provisos on its parameters."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from ..errors import OutOfScope
from .asymptotics import Eventually, limit_terms, require_convergent
from .cases import Goal, UndefinedOn, in_every_case
from .cells import Cell
from .expressions import Expr, Sum, add, fresh_index, substitute, variables_of, walk
from .reader import Reader


class Binding(NamedTuple):
    """A sum or a limit that is being looked into, on a cell, with the variable that stands for its index."""

    node: Any
    variable: int
    cell: Cell


Listener = Callable[[Reader, tuple[Binding, ...]], None]


def require_defined(expr: Expr, cell: Cell, listen: Listener | None = None, within: tuple[Binding, ...] = ()) -> None:
    """Raise unless the expression has a value at every point of the cell, for generic parameters.

    The listener is given each reader that has read a part of it, and so all the provisos.
    """
    for part in expr[1:] if isinstance(expr, tuple) and expr[0] == "+" else [expr]:
        in_every_case(Goal(part, cell), lambda goal: _require_defined(goal, listen, within))


def _require_defined(goal: Goal, listen: Listener | None, within: tuple[Binding, ...]) -> None:
    cell, reader = goal.cell, Reader(goal.cell)
    reader.terms(goal.expr)
    for node in reader.opaque:
        k = fresh_index(node, cell)
        index, inside = cell.ring.variables[k], (*within, Binding(node, k, cell))
        body = substitute(node[-1], {node[1]: index})
        if not isinstance(node, Sum):
            if any(
                isinstance(part, tuple) and part[0] in ("sum", "limit") and k in variables_of(part)
                for part in walk(body)
            ):
                raise OutOfScope("a limit of a sum")
            eventually = Eventually(cell, k)
            eventually.terms(body)
            require_defined(add(cell.ring.zero, *eventually.opaque), cell, listen, within)
            limit_terms(body, k, cell)
            if listen:
                listen(eventually, inside)
            continue
        limits = [node.low] if node.high is None else [node.low, node.high]
        if any(x.has_parameters or not x.is_linear for x in limits):
            raise OutOfScope("a limit of a sum is not linear in integer variables")
        if not all(map(reader.is_integer, limits)):
            raise UndefinedOn("a limit of a sum that is not whole", cell)
        if node.high is None:
            require_convergent(body, k, cell)
        elif not reader.is_nonnegative(node.high - node.low + 1):
            raise UndefinedOn("a sum whose limits are reversed", cell)
        span = cell.between(k, node.low, node.high)
        if listen:  # The variable may have stood for another index before.
            span = replace(span, origin=(*span.origin[:k], index, *span.origin[k + 1 :]))
        require_defined(body, span, listen, inside)
    if listen:
        listen(reader, within)
