"""Every use of the private parts of SymPy and of ``Fraction``, and every change to SymPy's classes.

docs/notation.md lists the changes. tests/arithmetic/test_sympy_internals.py says what each part relies on.
"""

import copyreg
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import wraps
from importlib import import_module
from numbers import Number
from typing import Any

import sympy
from gmpy2 import mpq
from sympy.printing.codeprinter import CodePrinter
from sympy.printing.latex import LatexPrinter
from sympy.printing.pretty.pretty import PrettyPrinter
from sympy.printing.pycode import AbstractPythonCodePrinter
from sympy.printing.repr import ReprPrinter
from sympy.printing.str import StrPrinter

from .digits import binary_float, fraction_text
from .long import LongInteger, LongRational, is_too_long, rational

Method = Callable[..., Any]

# What ``parse`` builds unevaluated.
_KEPT_AS_WRITTEN = (
    "Add Mul Pow Sum Product Piecewise And Or Eq Ne Lt Le Gt Ge Min Max Mod Abs floor ceiling exp log "
    "gamma factorial binomial harmonic KroneckerDelta"
)
_PRINTERS = (StrPrinter, LatexPrinter, PrettyPrinter)


def coprime(p: Any, q: Any) -> mpq:
    """p/q for coprime p and q > 0. gmpy2 trusts a ``Fraction`` to be in lowest terms, and so takes no gcd."""
    fraction: Any = Fraction()
    fraction._numerator, fraction._denominator = int(p), int(q)
    return mpq(fraction)


def float_from(raw: tuple[Any, ...], bits: int) -> sympy.Float:
    """One of mpmath's raw floats as SymPy's."""
    return (sympy.Float if raw[1] else _Zero)._new(raw, bits, zero=False)


def precision_of(x: sympy.Float) -> int:
    return x._prec


def to_mpmath(x: sympy.Expr, bits: int) -> Any:
    return x._to_mpmath(bits, allow_ints=False)


class _Zero(sympy.Float):
    """The float 0, which also equals the integer 0. SymPy's does not."""

    __slots__ = ()
    __hash__ = sympy.Float.__hash__

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, (Number, sympy.Number)) and not other

    def _sympyrepr(self, printer: Any) -> str:
        return str(printer._print(sympy.Float(0, precision=self._prec)))


class AsWritten(sympy.Expr):
    """As a base before ``Sum`` or ``Product``, this skips their constructor, which rewrites the term."""

    def __new__(cls, term: Any, *limits: Any) -> Any:
        result = sympy.Expr.__new__(cls, sympy.S(term), *(sympy.Tuple(*limit) for limit in limits))
        result.is_commutative = result.function.is_commutative
        return result


def imported_name(printer: Any, dotted_name: str, function: Method) -> str:
    """Have ``lambdify`` import a function by this name. The printer keeps the function alive until then."""
    vars(printer).setdefault("gibbs_formulas", []).append(function)
    return printer._module_format(dotted_name)


def install_hooks(*, digits: Method, total: Method, terms: Method, code: Method) -> None:
    """Have SymPy ask these functions first, and go on as usual where they give None.

    ``digits(expr, subs, bits)`` is ``N`` of a sum or product, ``total(expr)`` is a sum's ``doit``, and ``terms(expr)``
    stands for a sum or product in a series. ``code(printer, expr, user_functions)`` is what ``lambdify`` writes.
    """
    evalf = import_module("sympy.core.evalf")

    def _digits(expr: sympy.Expr, prec: int, options: dict[str, Any]) -> Any:
        if (value := digits(expr, options.get("subs", {}), prec)) is not None:
            return evalf.evalf(value, prec, options)
        return (evalf.evalf_sum if isinstance(expr, sympy.Sum) else evalf.evalf_prod)(expr, prec, options)

    def _total(original: Method, expr: sympy.Sum, **hints: Any) -> Any:
        return original(expr, **hints) if (value := total(expr)) is None else value

    def _series(original: Method, expr: sympy.Expr, *args: Any, **options: Any) -> Any:
        if (written := terms(expr)) is None:
            return original(expr, *args, **options)
        return getattr(written, original.__name__)(*args, **options)

    def _code(original: Method, printer: Any, expr: Any, **options: Any) -> str:
        in_lambdify = isinstance(expr, sympy.Expr) and printer._settings.get("allow_unknown_functions")
        text = in_lambdify and code(printer, expr, printer._settings["user_functions"])
        return text or original(printer, expr, **options)

    evalf._create_evalf_table()
    for kind in (sympy.Sum, sympy.Product):
        evalf.evalf_table[kind] = _digits
        _extend(kind, "_eval_nseries", _series)
        _extend(kind, "_eval_as_leading_term", _series)
    _extend(sympy.Sum, "doit", _total)
    _extend(AbstractPythonCodePrinter, "_print", _code)


def _extend(owner: type, name: str, method: Method) -> None:
    """Put ``method`` in place of one of SymPy's. It gets the original as its first argument."""
    original = getattr(owner, name)
    setattr(owner, name, wraps(original)(lambda *args, **options: method(original, *args, **options)))


def _pickled_as_written(expr: sympy.Basic) -> tuple[Any, ...]:
    """Pickle and deepcopy would evaluate an expression, and so turn the k/k that ``parse`` keeps into 1."""
    if isinstance(expr, (sympy.Sum, sympy.Product)):
        return sympy.Basic.__new__, (type(expr), *expr.args), {"is_commutative": expr.is_commutative}
    return vars(copyreg)["__newobj_ex__"], (type(expr), expr.args, {"evaluate": False})


# Arithmetic, ``subs`` and ``Matrix`` turn a long result into a plain ``Rational``, which no subclass can prevent.
# What follows changes only what happens to such numbers when Python refuses to print them.


def _is_refused(x: sympy.Basic) -> bool:
    """Whether x is a number past Python's limit on printing, which the caller may have raised."""
    limit = sys.get_int_max_str_digits()
    return bool(x.is_Rational and limit and is_too_long(x) and max(abs(x.p), x.q) >= 10**limit)


def _printed(original: Method, printer: Any, number: sympy.Rational) -> Any:
    if isinstance(printer, CodePrinter) or not _is_refused(number):
        return original(printer, number)
    return getattr(rational(coprime(number.p, number.q)), printer.printmethod)(printer)


class _Wrapped(sympy.UnevaluatedExpr):
    """A long number that a printer does not take apart."""

    is_commutative = True


def _printed_wrapped(original: Method, printer: Any, expr: sympy.Expr, **options: Any) -> Any:
    """For the places where SymPy writes the digits of an argument without asking the printer."""
    try:
        return original(printer, expr, **options)
    except ValueError:
        args = (_Wrapped(x) if _is_refused(x) else x for x in expr.args)
        return original(printer, expr.func(*args, evaluate=False), **options)


def _printed_product(original: Method, printer: Any, expr: sympy.Mul) -> Any:
    """A long coefficient is shown as one number, and not as a numerator and a denominator."""
    number, *rest = expr.args
    if type(printer) in _PRINTERS and _is_refused(number):
        sign = [sympy.S.NegativeOne] if number < 0 else []
        expr = sympy.Mul(*sign, _Wrapped(abs(number)), *rest, evaluate=False)
    return original(printer, expr)


def _text(original: Method, number: sympy.Rational) -> str:
    return fraction_text(number) if is_too_long(number) else original(number)


def _power(original: Method, base: sympy.Rational, exponent: sympy.Expr) -> Any:
    """SymPy would try to factor the number under a root."""
    if exponent.is_Rational and not exponent.is_Integer and is_too_long(base):
        return rational(coprime(base.p, base.q))._eval_power(exponent)
    return original(base, exponent)


for _printer in (*_PRINTERS, ReprPrinter):
    for _name in ("_print_Rational", "_print_Integer"):
        if _name in vars(_printer):
            _extend(_printer, _name, _printed)
for _printer in _PRINTERS:
    _extend(_printer, "_print_Mul", _printed_product)
_extend(PrettyPrinter, "_print_Add", _printed_wrapped)
_extend(LatexPrinter, "_print_Pow", _printed_wrapped)
_extend(sympy.Rational, "__str__", _text)
for _number in (sympy.Rational, sympy.Integer):
    _extend(_number, "_eval_power", _power)
for _name in _KEPT_AS_WRITTEN.split():
    copyreg.pickle(getattr(sympy, _name), _pickled_as_written)

# SymPy hashes and orders expressions by the names of their classes. Pickle uses the qualified names, which stay.
LongRational.__name__, LongInteger.__name__ = "Rational", "Integer"
# Just above SymPy's expressions, so that they leave x * number to GMP, and below its polynomials and matrices.
LongRational._op_priority = 10.0001
LongRational._as_mpf_val = lambda x, bits: binary_float(x.mpq.numerator, x.mpq.denominator, bits)
