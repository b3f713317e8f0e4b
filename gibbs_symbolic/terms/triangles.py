"""What is taken as known of Stirling numbers and Gibbs weights: their recurrences, and their edges.

The key ``("stirling", n, k, alpha, r, step)`` obeys S(n + 1, k) = S(n, k - 1) + (n step - k alpha - r) S(n, k).
The step is 1, but for the numbers of the second kind, which have step 0 and alpha = -1.
"""

from typing import Any

from .cells import Cell
from .expressions import Expr, mul, subtract
from .polynomials import Poly

Relation = list[tuple[Poly, Any]]  # coefficient times function, adding up to zero


def explicit_value(key: Any) -> Expr | None:
    """A Lah number, or a Stirling number on an edge of its triangle or in column 1, for rows from 0 on."""
    head, n, k, *rest = key
    one, minus_one = n.ring.one, n.ring.minus_one
    if head == "lah":
        return mul(("gamma", n + 1), ("^", ("gamma", k + 1), minus_one), ("binomial", n - rest[0] - 1, n - k))
    alpha, r, step = rest
    if not k or n is k:
        return ("rising", -r, n - k, step)
    if k is one and not r:
        return ("if", n - 1, ("rising", step - alpha, n - 1, step), r)
    if k is one and alpha and alpha.is_constant and n.variables:
        difference = subtract(("rising", -r, n, step), ("rising", -r - alpha, n, step), n.ring)
        return mul(difference, one / alpha)
    return None


def indices(key: Any) -> tuple[Poly, Poly]:
    return (key[1], key[2]) if key[0] == "stirling" else (key[2], key[3])


def moved(key: Any, rows: int, columns: int) -> Any:
    n, k = indices(key)
    return (key[0], n + rows, k + columns, *key[3:]) if key[0] == "stirling" else (*key[:2], n + rows, k + columns)


def family(key: Any) -> Any:
    """The same for all entries of one triangle whose indices differ by whole numbers."""
    n, k = indices(key)
    return moved(key, -n.offset, -k.offset)


def has_triangle(key: Any, cell: Cell) -> bool:
    if key[0] == "call":
        return key[1] in cell.weights and len(key) == 4 and key[2].is_integer and key[3].is_integer
    return bool(key[0] == "stirling")


def triangle(key: Any, cell: Cell) -> tuple[Relation, list[Poly]]:
    """The relation that gives this entry by two in the next row, and the forms that must be at least 0 for it.

    The next row is the one before for Stirling numbers, and the one after for weights.
    """
    n, k = indices(key)
    one = cell.ring.one
    if key[0] == "stirling":
        alpha, r, step = key[3:]
        return [(-one, key), (one, moved(key, -1, -1)), ((n - 1) * step - k * alpha - r, moved(key, -1, 0))], [n - 1]
    alpha = cell.weights[key[1]].alpha
    return [(-one, key), (one, moved(key, 1, 1)), (n - k * alpha, moved(key, 1, 0))], [k - 1, n - k]
