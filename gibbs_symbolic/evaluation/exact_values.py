"""Exact values: an ``int`` or GMP's ``mpq`` when rational, and otherwise a SymPy expression.

The two kinds meet only through the functions here, because SymPy may read GMP's numbers as floats.
"""

import operator
from collections.abc import Iterable
from functools import reduce
from typing import Any

import sympy
from gmpy2 import mpq

from ..arithmetic import require_size, to_mpq, to_sympy
from ..arithmetic.long import plain
from ..arithmetic.powers import raised
from ..arithmetic.products import gamma_quotient
from ..arithmetic.progressions import fold
from ..errors import Undefined

Value = Any
Env = dict[str, Value]
RATIONAL = (int, mpq)
# So few numbers gain nothing from being combined as a tree.
FEW = 4


def is_rational(value: Value) -> bool:
    return type(value) in RATIONAL


def is_symbolic(value: Value) -> bool:
    """Whether the value depends on a symbol."""
    return type(value) not in RATIONAL and bool(value.free_symbols)


def normal(value: Value) -> Value:
    """The value, as an ``int`` if it is an integer."""
    return int(value) if type(value) is mpq and value.is_integer() else value


def from_sympy(expr: sympy.Basic) -> Value:
    """The value of an expression that SymPy has built."""
    if expr.is_Rational:
        return expr.p if expr.is_Integer else to_mpq(expr)
    if expr is sympy.nan or expr is sympy.zoo or (expr.is_Mul and sympy.zoo in expr.args):
        raise Undefined("the expression holds a pole or an indeterminate form")
    return expr


def add(values: Iterable[Value]) -> Value:
    rationals, rest = _separated(values)
    total = fold(rationals, operator.add) if len(rationals) > FEW else reduce(operator.add, rationals or [0])
    return from_sympy(sympy.Add(plain(to_sympy(total)), *rest)) if rest else total


def multiply(values: Iterable[Value]) -> Value:
    rationals, rest = _separated(values)
    total = fold(rationals, operator.mul) if len(rationals) > FEW else reduce(operator.mul, rationals or [1])
    return from_sympy(sympy.Mul(to_sympy(total), *rest)) if rest else total


def power(base: Value, exponent: Value) -> Value:
    """base**exponent, with 0**0 = 1."""
    if type(base) in RATIONAL and type(exponent) in RATIONAL:
        if base == 0 and exponent < 0:
            raise Undefined("division by zero")
        if type(exponent) is int and (abs(exponent) <= 8 or base == 0):  # such powers need no estimate of size
            return mpq(base) ** min(exponent, 8)
        if base:
            whole = gamma_quotient({}, [(base, int(exponent // 1))])
            return multiply([whole, from_sympy(raised(to_sympy(base), to_sympy(exponent % 1)))])
    if type(exponent) is int and (base.is_Mul or base.is_Pow):  # SymPy raises each factor at once
        bits = sum(x.p.bit_length() + x.q.bit_length() for x in base.atoms(sympy.Rational))
        require_size(bits * abs(exponent), "an exact power with exponent {}", abs(exponent))
    return from_sympy(raised(to_sympy(base), to_sympy(exponent)))


def shown(name: str, args: Iterable[Value]) -> str:
    """A call as it appears in an error message."""
    return f"{name}({', '.join(str(to_sympy(arg)) for arg in args)})"


def _separated(values: Iterable[Value]) -> tuple[list[Value], list[Value]]:
    rationals: list[Value] = []
    rest: list[Value] = []
    for value in values:
        (rationals if type(value) in RATIONAL else rest).append(value)
    return rationals, rest
