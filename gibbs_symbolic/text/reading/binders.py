"""The calls whose arguments are more than values: sum(f, k, a, b), limit(f, n, oo), hyper([a, b], [c], z)."""

from sympy import Expr

from ...errors import GibbsError
from ...notation import partition_sums
from ..algebra import hypergeometric
from ..known_functions import OVER_RANGES, derivative, limit, over_range, variable
from ..subscripted import unified
from .reader import Reader
from .trees import Node, contents, kind, opener


def _over_range(reader: Reader, name: str, arguments: list[Node]) -> Expr:
    """sum(f, k, a, b), or Sum(f, (k, a, b), ...) with the innermost range first."""
    term, *rest = arguments
    ranges = [contents(node) for node in rest] if all(opener(node) == "(" for node in rest) else [rest]
    if not ranges or any(len(parts) != 3 for parts in ranges):
        raise GibbsError(f"write {name}(term, k, low, high) or {name}(term, (k, low, high))")
    reader.indices += [reader.read(parts[0]) for parts in reversed(ranges)]
    value = reader.read(term)
    for _, low, high in ranges:
        value = over_range(name, value, reader.indices.pop(), reader.limit(low), reader.limit(high))
    return value


def _limit(reader: Reader, name: str, arguments: list[Node]) -> Expr:
    if len(arguments) != 3:
        raise GibbsError("write limit(term, n, oo)")
    term, index, point = arguments
    reader.indices.append(reader.read(index))
    return limit(reader.read(term), reader.indices.pop(), reader.limit(point))


def _derivative(reader: Reader, name: str, arguments: list[Node]) -> Expr:
    """diff(f, x), diff(f, x, r), or Derivative(f, (x, r))."""
    term, *rest = arguments
    rest = contents(rest[0]) if len(rest) == 1 and opener(rest[0]) == "(" else rest
    if len(rest) not in (1, 2):
        raise GibbsError("write diff(term, x), or diff(term, x, order)")
    value, x, *order = map(reader.read, [term, *rest])
    if len(arguments) == 3 and order[0].is_Symbol and (order[0] == x or order[0].name not in "ijklmnrs"):
        return derivative(derivative(value, x), order[0])  # diff(f, x, y), as in SymPy
    return derivative(value, x, *order)


def _hyper(reader: Reader, name: str, arguments: list[Node]) -> Expr:
    if len(arguments) != 3 or any(kind(node) not in ("bracket", "empty") for node in arguments[:2]):
        raise GibbsError("write hyper([a, b], [c], z)")
    above, below = ([reader.read(item) for item in contents(node)] for node in arguments[:2])
    return hypergeometric(above, below, reader.read(arguments[2]))


def _over_partitions(reader: Reader, name: str, arguments: list[Node]) -> Expr:
    if len(arguments) not in ((4, 5) if name == "sum_compositions" else (3,)):
        raise GibbsError("write sum_compositions(term, c, n, k) or sum_multiplicities(term, m, n)")
    term, letter, *sizes = map(reader.read, arguments)
    (term,) = unified([term], [variable(letter, "sum").name])
    return getattr(partition_sums, name)(term, letter, *sizes)


CALLS = {
    **dict.fromkeys(OVER_RANGES, _over_range),
    "limit": _limit,
    "derivative": _derivative,
    "hyper": _hyper,
    "sum_compositions": _over_partitions,
    "sum_multiplicities": _over_partitions,
}
