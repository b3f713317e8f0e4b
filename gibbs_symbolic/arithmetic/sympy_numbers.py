"""SymPy's own rationals, made usable when they are long.

Arithmetic, ``subs`` and ``Matrix`` turn a long result into a plain ``Rational``, which no subclass can prevent. So
importing this module extends SymPy's classes. That changes only what happens to numbers that Python refuses to print.
"""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import sympy
from sympy.printing.codeprinter import CodePrinter
from sympy.printing.latex import LatexPrinter
from sympy.printing.pretty.pretty import PrettyPrinter
from sympy.printing.repr import ReprPrinter
from sympy.printing.str import StrPrinter

from .conversions import to_mpq
from .digits import fraction_text
from .long import is_too_long, rational

_PRINTERS = (StrPrinter, LatexPrinter, PrettyPrinter)


def extend(owner: type, name: str, method: Callable[..., Any]) -> None:
    """Put ``method`` in place of one of SymPy's. It gets SymPy's own as its first argument."""
    own = getattr(owner, name)

    @wraps(own)
    def extended(*args: Any, **options: Any) -> Any:
        return method(own, *args, **options)

    setattr(owner, name, extended)


def _is_refused(x: sympy.Basic) -> bool:
    """Whether it is a number past Python's limit on printing, which the caller may have raised."""
    limit = sys.get_int_max_str_digits()
    return bool(x.is_Rational and limit and is_too_long(x) and max(abs(x.p), x.q) >= 10**limit)


def _printed(own: Callable[..., Any], printer: Any, number: sympy.Rational) -> Any:
    if isinstance(printer, CodePrinter) or not _is_refused(number):
        return own(printer, number)
    return getattr(rational(to_mpq(number)), printer.printmethod)(printer)


class _Wrapped(sympy.UnevaluatedExpr):
    """A long number that a printer does not take apart."""

    is_commutative = True


def _printed_wrapped(own: Callable[..., Any], printer: Any, expr: sympy.Expr, **options: Any) -> Any:
    """For the places where SymPy writes the digits of an argument by its own means."""
    try:
        return own(printer, expr, **options)
    except ValueError:
        args = (_Wrapped(x) if _is_refused(x) else x for x in expr.args)
        return own(printer, expr.func(*args, evaluate=False), **options)


def _printed_product(own: Callable[..., Any], printer: Any, expr: sympy.Mul) -> Any:
    """A long coefficient is shown as one number, and not as a numerator and a denominator."""
    number, *rest = expr.args
    if type(printer) in _PRINTERS and _is_refused(number):
        sign = [sympy.S.NegativeOne] if number < 0 else []
        expr = sympy.Mul(*sign, _Wrapped(abs(number)), *rest, evaluate=False)
    return own(printer, expr)


def _text(own: Callable[..., str], number: sympy.Rational) -> str:
    return fraction_text(number) if is_too_long(number) else own(number)


def _power(own: Callable[..., Any], base: sympy.Rational, exponent: sympy.Expr) -> Any:
    """SymPy would try to factor the number under a root."""
    if exponent.is_Rational and not exponent.is_Integer and is_too_long(base):
        return rational(to_mpq(base))._eval_power(exponent)
    return own(base, exponent)


for _printer in (*_PRINTERS, ReprPrinter):
    for _name in ("_print_Rational", "_print_Integer"):
        if _name in vars(_printer):
            extend(_printer, _name, _printed)
for _printer in _PRINTERS:
    extend(_printer, "_print_Mul", _printed_product)
extend(PrettyPrinter, "_print_Add", _printed_wrapped)
extend(LatexPrinter, "_print_Pow", _printed_wrapped)
extend(sympy.Rational, "__str__", _text)
for _number in (sympy.Rational, sympy.Integer):
    extend(_number, "_eval_power", _power)
