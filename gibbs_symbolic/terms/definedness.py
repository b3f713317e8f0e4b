"""Showing that an expression has a value on a whole cell, and listing the provisos on its parameters."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ..errors import Inapplicable
from .asymptotics import limit_terms, require_convergent
from .calculus import has_calculus, needed_by
from .cases import Goal, UndefinedOn, in_every_case
from .cells import Cell
from .expansions import Expander
from .expressions import body_at, fresh_index, terms_of, variables_of
from .majorants import beside_sequences
from .normal_form import Reader
from .syntax import Binder, Derivative, Expr, Integral, Limit, Power, Sum


class Binding(NamedTuple):
    """A sum or a limit that is being looked into, on a cell, with the variable that stands for its index."""

    node: Binder
    variable: int
    cell: Cell


Listener = Callable[[Reader, tuple[Binding, ...]], None]


def require_defined(expr: Expr, cell: Cell, listen: Listener | None = None, within: tuple[Binding, ...] = ()) -> None:
    """Raise unless the expression has a value at every point of the cell, for generic parameters.

    The listener is given each reader that has read a part of it, and so all the provisos.
    """
    for part in terms_of(expr):
        in_every_case(Goal(part, cell), lambda goal: _require_defined(goal, listen, within))


def _require_defined(goal: Goal, listen: Listener | None, within: tuple[Binding, ...]) -> None:
    cell, reader = goal.cell, Reader(goal.cell)
    reader.terms(goal.expr)
    for node in reader.opaque:
        if isinstance(node, (Integral, Derivative, Power)):
            require_defined(needed_by(node, cell), cell, listen, within)
            continue
        if isinstance(node, Sum) and node.high is None and has_calculus(node):
            require_defined(needed_by(node, cell), cell, listen, within)
            continue
        k = fresh_index(node, cell)
        index, inside = cell.ring.variables[k], (*within, Binding(node, k, cell))
        body = body_at(node, index)
        if isinstance(node, Limit):
            _require_limit(node, k, cell, listen, within)
            continue
        if any(x.has_parameters or not x.is_linear for x in node.ends):
            raise Inapplicable("a limit of a sum is not linear in integer variables")
        if not all(map(reader.is_integer, node.ends)):
            raise UndefinedOn("a limit of a sum that is not whole", cell)
        if node.high is None:
            require_convergent(beside_sequences(body, k, cell, in_series=True), k, cell)
        elif not reader.is_nonnegative(node.high - node.low + 1):
            raise UndefinedOn("a sum whose limits are reversed", cell)
        span = cell.between(k, node.low, node.high)
        if listen:  # The variable may have stood for another index before.
            span = replace(span, origin=(*span.origin[:k], index, *span.origin[k + 1 :]))
        require_defined(body, span, listen, inside)
    if listen:
        listen(reader, within)


def _require_limit(node: Limit, k: int, cell: Cell, listen: Listener | None, within: tuple[Binding, ...]) -> None:
    """The expansion shows that the body is defined for large values, but for the sums that it has not looked into."""
    ring, body, expander = cell.ring, body_at(node, cell.ring.variables[k]), Expander(cell, k, node.real)
    expander.terms(body)
    limit_terms(beside_sequences(body, k, cell), expander, node.bounded)
    for inner in dict.fromkeys(expander.opaque):
        if k not in variables_of(inner):
            require_defined(inner, cell, listen, within)
        else:  # It may have cancelled.
            expander.expansion(inner, 1)
    for series in dict.fromkeys(expander.series):
        terms = Binding(series, k, cell)
        require_defined(body_at(series, ring.variables[k]), cell.between(k, series.low, None), listen, (*within, terms))
    if listen:
        listen(expander, inside := (*within, Binding(node, k, cell)))
        for fixed, j, reader in expander.inner:
            listen(reader, (*inside, Binding(fixed, j, cell)))
