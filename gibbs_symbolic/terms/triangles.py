"""Triangles: the named sequences with a recurrence from row to row, and Gibbs weights.

A sequence with one index is a triangle with one column, in which a row may follow from several before it.
"""

from typing import NamedTuple, TypeGuard, TypeVar

from ..errors import Inapplicable
from .cells import Cell
from .deadline import tick
from .polynomials import Poly
from .sequences import rules_of
from .syntax import Call, Entry, Expr

# An entry with numeric indices is multiplied out up to this row.
MAX_ROW = 150

InTriangle = Entry | Call
T = TypeVar("T", bound=InTriangle)


class RowRelation(NamedTuple):
    """The `terms`, each a coefficient and an entry, add up to zero where the forms in `needs` are at least 0."""

    terms: list[tuple[Poly, InTriangle]]
    needs: list[Poly]


def has_triangle(key: Expr, cell: Cell) -> TypeGuard[InTriangle]:
    if isinstance(key, Call):
        return key.name in cell.weights and len(key.arguments) == 2 and all(x.is_integer for x in key.arguments)
    return isinstance(key, Entry) and bool(rules_of(key).recurrence or rules_of(key).constants)


def indices(key: InTriangle) -> tuple[Poly, Poly]:
    return key.arguments[0], key.arguments[1] if key.arguments[1:] else key.arguments[0].ring.zero


def reach(key: InTriangle) -> int:
    """The number of rows from which the next one follows."""
    return len(rules_of(key).constants) or 1 if isinstance(key, Entry) else 1


def direction(key: InTriangle) -> int:
    """1 if a row follows from the one before, and -1 if from the one after, as for weights."""
    return 1 if isinstance(key, Entry) else -1


def support(key: Entry) -> list[Poly]:
    """The forms that are at least 0 wherever the entry is not zero."""
    n, k = indices(key)
    return [k, n - k] if key.arguments[1:] else []


def moved(key: T, rows: int, columns: int) -> T:
    first = (x + by for x, by in zip(key.arguments, (rows, columns), strict=False))
    return key._replace(arguments=(*first, *key.arguments[2:]))  # type: ignore[return-value]


def family(key: T) -> T:
    """The same for all entries of one triangle whose indices differ by whole numbers."""
    n, k = indices(key)
    return moved(key, -n.offset, -k.offset)


def row_relation(key: InTriangle, cell: Cell) -> RowRelation:
    """The relation that gives this entry, which comes first, by entries in the rows that it follows from."""
    (n, k), one = indices(key), cell.ring.one
    if isinstance(key, Call):
        stay = n - k * cell.weights[key.name].alpha
        return RowRelation([(-one, key), (one, moved(key, 1, 1)), (stay, moved(key, 1, 0))], [k - 1, n - k])
    if constants := rules_of(key).constants:
        return RowRelation([(-one, key), *((one * c, moved(key, -i, 0)) for i, c in enumerate(constants, 1))], [])
    a, b = _recurrence(key)
    return RowRelation([(-one, key), (a, moved(key, -1, -1)), (b, moved(key, -1, 0))], [n - 1])


def _recurrence(key: Entry) -> tuple[Poly, Poly]:
    if (recurrence := rules_of(key).recurrence) is None:
        raise Inapplicable(f"{key.head} has no recurrence")
    return recurrence(*key.arguments)


def multiplied_out(key: Entry) -> Poly:
    """An entry whose indices are numbers with 0 <= k <= n, as a polynomial in its other arguments."""
    n, k = (x.offset for x in indices(key))
    if n > MAX_ROW:
        raise Inapplicable(f"row {n} of a triangle is past the limit of {MAX_ROW} for proofs")
    ring, rest = key.arguments[0].ring, key.arguments[2:]
    row = [ring.unit] + [ring.zero.top] * k
    bottom = ring.unit  # A row is held over the power of this that its number gives.
    for x in rest:
        bottom = bottom * x.bottom
    for i in range(1, n + 1):
        tick()
        for j in range(min(i, k), max(0, k - n + i) - 1, -1):
            pair = _recurrence(Entry((ring.number(i), ring.number(j), *rest), key.head))
            a, b = (x.top * bottom / x.bottom for x in pair)
            row[j] = b * row[j] + (a * row[j - 1] if j else 0)
    return ring.poly(row[k], bottom**n)
