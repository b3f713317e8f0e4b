"""f = g + o(h) and f = g (1 + o(1)), as claims about a limit."""

import sympy
from sympy import Expr, S

from ..errors import GibbsError
from .algebra import add, multiply, negate, reciprocal

LITTLE_O = sympy.Function("o")


def vanishing(left: Expr, right: Expr) -> Expr:
    """What must tend to 0 for two sides to be equal, if either has an o()."""
    (one, size), (other, other_size) = _parts(left), _parts(right)
    if 0 not in (size, other_size) and size != other_size:
        raise GibbsError("with an o() on both sides, the two must be the same")
    return multiply(add(one, negate(other)), reciprocal(size if other_size == 0 else other_size))


def _parts(side: Expr) -> tuple[Expr, Expr]:
    """The g and h of g + o(h)."""
    if not side.has(LITTLE_O):
        return side, S.Zero
    if side.func == LITTLE_O and not side.args[0].has(LITTLE_O):
        return S.Zero, side.args[0]
    holders = [each for each in side.args if each.has(LITTLE_O)]
    if len(holders) > 1 or not (side.is_Add or side.is_Mul):
        raise GibbsError("a side may have one o(), as in g + o(h) or g (1 + o(1))")
    (main, size), rest = _parts(holders[0]), [each for each in side.args if each is not holders[0]]
    return (add(main, *rest), size) if side.is_Add else (multiply(main, *rest), multiply(size, *rest))
