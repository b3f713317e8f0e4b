"""SymPy rationals that stay usable at a million digits.

A plain ``Rational`` cannot be printed past 4,300 digits, and does its arithmetic in Python's integers. These
subclasses print briefly and keep their value in GMP. They equal and hash like the plain numbers, with the help
of `sympy_internals`.
"""

import numbers
import operator
from collections.abc import Callable
from typing import Any

import sympy
from flint import fmpq, fmpz
from gmpy2 import iroot, mpq
from sympy.printing.pretty.stringpict import prettyForm

from .digits import brief_parts, fraction_text

# Past this size, copying a number out of GMP takes longer than the step of a table that made it.
LONG_BITS = 4000
# Python prints integers of up to 4,300 digits, and so do these numbers.
PRINTED_BITS = 14_280

_DIVISIONS = (operator.truediv, operator.floordiv, operator.mod)


def rational(value: mpq) -> sympy.Rational:
    """The SymPy number for a GMP rational. No gcd is taken."""
    q = value.denominator
    if q.bit_length() > LONG_BITS:
        return LongRational(value)
    p = value.numerator
    if p.bit_length() > LONG_BITS:
        return (LongInteger if q == 1 else LongRational)(value)
    return sympy.Rational.from_coprime_ints(int(p), int(q))


def plain(number: sympy.Rational) -> sympy.Rational:
    """The number as a plain Rational, for an expression: two that hold numbers of different types are unequal."""
    return sympy.Rational.from_coprime_ints(number.p, number.q) if isinstance(number, LongRational) else number


def is_too_long(number: sympy.Rational) -> bool:
    """Whether the number has more digits than Python prints."""
    value = getattr(number, "mpq", number)
    return bool(max(value.numerator.bit_length(), value.denominator.bit_length()) > PRINTED_BITS)


def _operand(x: Any) -> Any:
    if isinstance(x, LongRational):
        return x.mpq
    if type(x) is int:
        return x
    return mpq(int(x.numerator), int(x.denominator)) if isinstance(x, (numbers.Rational, fmpz, fmpq)) else None


def _in_gmp(name: str, operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """The method of this name: GMP's for a rational operand, and otherwise SymPy's."""

    def method(self: "LongRational", other: Any) -> Any:
        operand = _operand(other)
        if operand is None or (operand == 0 and operation in _DIVISIONS):
            return getattr(plain(self), name)(other)
        result = operation(self.mpq, operand)
        return sympy.S(result) if isinstance(result, bool) else rational(mpq(result))

    return method


class LongRational(sympy.Rational):
    """A rational with a long numerator or denominator. ``repr`` is brief, and ``str`` writes it whole."""

    __slots__ = ("mpq",)
    mpq: Any

    def __new__(cls, value: mpq) -> "LongRational":
        number = sympy.Basic.__new__(cls)
        number.mpq = value
        return number

    def __getattr__(self, name: str) -> int:
        # SymPy's p and q are Python integers. They are copied out of GMP on first use.
        if name not in ("p", "q"):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        setattr(self, name, int(self.mpq.numerator if name == "p" else self.mpq.denominator))
        return getattr(self, name)

    def __getnewargs__(self) -> tuple[mpq]:
        return (self.mpq,)

    __add__ = __radd__ = _in_gmp("__add__", operator.add)
    __mul__ = __rmul__ = _in_gmp("__mul__", operator.mul)
    __sub__ = _in_gmp("__sub__", operator.sub)
    __rsub__ = _in_gmp("__rsub__", lambda x, y: y - x)
    __truediv__ = _in_gmp("__truediv__", operator.truediv)
    __rtruediv__ = _in_gmp("__rtruediv__", lambda x, y: y / x)
    __floordiv__ = _in_gmp("__floordiv__", operator.floordiv)
    __mod__ = _in_gmp("__mod__", operator.mod)
    __lt__ = _in_gmp("__lt__", operator.lt)
    __le__ = _in_gmp("__le__", operator.le)
    __gt__ = _in_gmp("__gt__", operator.gt)
    __ge__ = _in_gmp("__ge__", operator.ge)

    def __neg__(self) -> sympy.Rational:
        return rational(-self.mpq)

    def __abs__(self) -> sympy.Rational:
        return rational(abs(self.mpq))

    def _eval_power(self, exponent: sympy.Expr) -> sympy.Expr | None:
        """A root is taken if it is rational, and otherwise stays as written: SymPy would try to factor the number."""
        if not exponent.is_Rational:
            return super()._eval_power(exponent)
        whole, rest = divmod(exponent.p, exponent.q)
        if not rest:
            return rational(self.mpq**whole)
        if self.mpq < 0:
            return sympy.S.NegativeOne**exponent * (-self) ** exponent
        if whole:
            return rational(self.mpq**whole) * self ** (exponent - whole)
        parts = self.mpq.as_integer_ratio()
        roots = [iroot(part, min(exponent.q, part.bit_length())) for part in parts]  # a higher root only 1 has
        return rational(mpq(roots[0][0], roots[1][0]) ** rest) if all(exact for _, exact in roots) else None

    def __str__(self) -> str:
        """Every digit, so that nothing is lost in writing a result to a file."""
        return fraction_text(self.mpq)

    def __repr__(self) -> str:
        return self._sympystr(None)

    def _sympystr(self, printer: Any) -> str:
        if not is_too_long(self):
            return fraction_text(self.mpq)
        return "<{}, {}>".format(*brief_parts(self.mpq))

    def _pretty(self, printer: Any) -> prettyForm:
        return prettyForm(self._sympystr(printer))

    def _latex(self, printer: Any) -> str:
        if not is_too_long(self):
            return str(printer._print_Rational(self))
        decimal, note = brief_parts(self.mpq)
        mantissa, _, exponent = decimal.partition("e")
        scale = rf" \cdot 10^{{{int(exponent)}}}" if exponent else ""
        return rf"{mantissa}\ldots{scale}\ \text{{({note})}}"

    def _sympyrepr(self, printer: Any) -> str:
        return f"{type(self).__name__}({fraction_text(self.mpq).replace('/', ', ')})"


class LongInteger(LongRational, sympy.Integer):
    """A long integer."""

    __slots__ = ()
