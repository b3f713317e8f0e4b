"""Symbolic results that can be shown although they hold a long number.

SymPy prints the coefficient of a product by its own means, which fail past 4,300 digits.
"""

from functools import cache
from typing import Any

import sympy

from .conversions import to_mpq
from .long import PRINTED_BITS, rational

_CONTAINERS = (sympy.Add, sympy.Mul, sympy.Sum, sympy.Piecewise)


class _StandIn(sympy.UnevaluatedExpr):
    """A long number that a product does not take for its coefficient."""

    is_commutative = True

    def _sympystr(self, printer: Any) -> Any:
        return printer._print(self.args[0])

    _latex = _pretty = _sympystr


def printable(expr: sympy.Basic) -> sympy.Basic:
    """An equal expression that shows its long numbers briefly."""
    if type(expr) not in _CONTAINERS or not _long_numbers(expr):
        return expr
    result = sympy.Basic.__new__(_brief_class(expr.func), *expr.args)
    if not expr.is_Piecewise:
        result.is_commutative = expr.is_commutative
    return result


def _long_numbers(expr: sympy.Basic) -> list[sympy.Rational]:
    return [x for x in expr.atoms(sympy.Rational) if max(x.p.bit_length(), x.q.bit_length()) > PRINTED_BITS]


@cache
def _brief_class(plain: type) -> type:
    """A subclass that differs only in how it prints. Whatever is built from its instances is plain again."""

    def printed(self: Any, printer: Any) -> Any:
        stand_ins = {x: sympy.sign(x) * _StandIn(rational(abs(to_mpq(x)))) for x in _long_numbers(self)}
        return printer._print(plain(*(arg.xreplace(stand_ins) for arg in self.args)))

    members = {
        "__slots__": (),
        "func": property(lambda self: plain),
        "__eq__": lambda self, other: getattr(other, "func", None) is plain and self.args == other.args,
        "__hash__": sympy.Basic.__hash__,
        "__reduce_ex__": lambda self, protocol: (printable, (plain(*self.args),)),
        **dict.fromkeys(("_sympystr", "_latex", "_pretty"), printed),
    }
    return type(plain.__name__, (plain,), members)
