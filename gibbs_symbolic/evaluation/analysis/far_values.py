"""Limits, which are exact, and whether a function stays bounded."""

from typing import Any

import sympy

from ...arithmetic import to_sympy
from ...errors import Divergent, OutOfScope
from ..exact_values import Value, from_sympy
from .coefficients import TooCoarse, enclosure, is_exact, plus, times
from .expanding import Expander, X, at_infinity, by_residues, eventually
from .expansions import Expansion, Frame


def limit_value(expr: sympy.Expr, x: sympy.Symbol, point: sympy.Expr, sides: str) -> Value:
    """The limit from the sides ``+``, ``-`` or ``+-``. At infinity it is through the integers if x is an integer."""
    if point.is_infinite:
        expr = expr if point is sympy.oo else expr.xreplace({x: -x})

        def far(parts: list[sympy.Expr], m: sympy.Symbol) -> list[Value]:
            return eventually(lambda frame: [_end(at_infinity(part, m, frame)) for part in parts])

        values = by_residues(expr, x, far) if x.is_integer else far([expr], x)
    else:

        def near(frame: Frame) -> list[Value]:
            paths = (frame.term(1 if side == "+" else -1, X.raised(-1)) + from_sympy(point) for side in sides)
            return [_end(Expander(x, path)(expr)) for path in paths]

        values = eventually(near)
    for other in values[1:]:
        if other != values[0]:
            raise _disagreement(values[0], other)
    return values[0]


def _end(expansion: Expansion) -> Value:
    if expansion.direction() > 0:
        return expansion.sign() * sympy.oo
    value = expansion.split()[1]
    if not is_exact(value):
        raise TooCoarse("cannot tell whether the limit exists")
    if not enclosure(value).is_finite():
        raise OutOfScope("cannot tell whether the limit is a real number")
    return value


def _disagreement(first: Any, second: Any) -> Exception:
    is_infinite = any(to_sympy(value).is_infinite for value in (first, second))
    if is_infinite or enclosure(plus(first, times(second, -1))) != 0:
        return Divergent(f"there is no limit: the values come near both {first} and {second}")
    return OutOfScope(f"cannot tell whether the limits {first} and {second} are the same")


def is_bounded(expr: sympy.Expr, x: sympy.Symbol) -> bool:
    """Whether an expression stays bounded as x grows, through the integers if it is an integer."""

    def answer(expansion: Expansion) -> bool:
        return expansion.direction() <= 0 or not expansion.sign()

    def far(parts: list[sympy.Expr], m: sympy.Symbol) -> bool:
        return eventually(lambda frame: all(answer(at_infinity(part, m, frame)) for part in parts))

    return by_residues(expr, x, far) if x.is_integer else far([expr], x)
