"""Derivatives, by the rules of calculus."""

from typing import Any

import sympy

from ..errors import OutOfScope
from ..notation import Notation
from ..terms.deadline import tick
from .written_sizes import size_of_derivative

_NOT_SMOOTH = (sympy.Piecewise, sympy.floor, sympy.ceiling, sympy.Mod, sympy.Abs, sympy.sign, sympy.Max, sympy.Min)
_BINDERS = (sympy.Integral, sympy.Limit, sympy.Product, sympy.Derivative)
# A derivative of more parts than this is refused.
MAX_PARTS = 20_000


def derivative(expr: Any, x: sympy.Symbol, order: int) -> sympy.Expr:
    """A derivative of an expression whose finite sums are written out. Its series must be `power_series`."""
    expr = expr.replace(lambda part: isinstance(part, Notation) and part.has(x), lambda part: part.doit(deep=False))
    for part in expr.atoms(*_NOT_SMOOTH, *_BINDERS):
        if x in part.free_symbols and not _has_a_moving_end(part, x):
            raise OutOfScope(f"no derivative is known for {part}")
    for _ in range(order):
        tick()
        if size_of_derivative(expr) > MAX_PARTS:
            raise OutOfScope(f"the derivative of order {order} is too long to write out")
        expr = sympy.expand_mul(expr.diff(x), deep=False)
    if any(x in part.free_symbols for part in expr.atoms(sympy.Derivative, sympy.Subs)):
        raise OutOfScope(f"no derivative is known for {expr}")
    return expr


def _has_a_moving_end(part: Any, x: sympy.Symbol) -> bool:
    """Whether it is an integral of a continuous function, in which x is only in the limits."""
    if not isinstance(part, sympy.Integral) or len(part.limits) > 1:
        return False
    return x not in part.function.free_symbols and not part.function.has(*_NOT_SMOOTH)


def power_series(expr: Any, x: sympy.Symbol) -> list[sympy.Sum]:
    """The sums in x, each with a larger base. Where those converge, the sums have derivatives term by term."""
    found = []
    for total in (each for each in expr.atoms(sympy.Sum) if x in each.free_symbols):
        index, term = total.variables[-1], sympy.S.One
        for factor in sympy.Mul.make_args(total.function):
            base, exponent = factor.as_base_exp()
            if factor.has(x) and factor.has(index):
                if base.has(index) or exponent.has(x) or not exponent.diff(index).is_Integer:
                    raise OutOfScope(f"no derivative is known for {total}, which is not a power series")
                factor *= sympy.Rational(101, 100) ** index
            if factor.has(index):  # Another factor could be 0 at the point, and so hide that the series diverges.
                term *= factor
        if len(total.limits) > 1 or total.limits[0][1].has(x) or total.limits[0][2].has(x):
            raise OutOfScope(f"no derivative is known for {total}")
        found.append(sympy.Sum(term, *total.limits))
    return found
