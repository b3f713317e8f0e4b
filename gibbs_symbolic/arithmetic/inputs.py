"""What callers may pass as a value, and how it is read."""

import numbers
import re
from decimal import Decimal
from typing import Any

import sympy
from flint import fmpq, fmpz
from gmpy2 import mpfr, mpq, mpz

from ..errors import GibbsError
from .conversions import to_sympy

# A float that prints with more digits than this is the rounded result of a calculation, not a typed decimal.
FLOAT_DIGITS = 12
# Exponents have at most six digits, so that a short text cannot ask for a huge number.
_DECIMAL = re.compile(r"([-+]?)(?=\.?\d)(\d*)\.?(\d*)(?:[eE]([-+]?\d{1,6}))?", re.ASCII)


def exact(value: Any, name: str) -> sympy.Expr:
    """A caller's value as an exact SymPy number or expression. An error names the argument ``name``.

    >>> exact(0.612, "alpha"), exact("1/3", "alpha")
    (153/250, 1/3)
    """
    if isinstance(value, sympy.Expr) and _is_exact(value):
        return value
    if isinstance(value, (numbers.Rational, fmpz, fmpq)) and not isinstance(value, bool):
        return to_sympy(value)
    if isinstance(value, (str, Decimal)):
        return to_sympy(_read_number(str(value), name))
    if isinstance(value, (numbers.Real, sympy.Float)) and not isinstance(value, bool):
        return to_sympy(_read_float(value, name))
    if isinstance(value, sympy.Expr):
        return _read_expression(value, name)
    raise GibbsError(
        f'{name} must be a number, a string such as "1/3" or a SymPy expression, not {_shown(repr(value))}'
    )


def whole(value: Any, name: str, least: int = 0) -> Any:
    """A count: an ``int`` that is at least ``least``, or an expression that may be one."""
    if type(value) is int and value >= least:
        return value
    count = exact(value, name)
    if count.is_Integer and count >= least:
        return int(count)
    if count.is_number or count.is_integer is False or (count - least).is_negative:
        raise GibbsError(f"{name} must be a whole number, at least {least}, not {_shown(str(count))}")
    return count


def without_floats(expr: sympy.Basic, name: str) -> sympy.Basic:
    """The expression with each float read as the decimal that it prints as."""
    return expr if _is_exact(expr) else expr.xreplace({x: exact(x, name) for x in expr.atoms(sympy.Float)})


def _is_exact(expr: sympy.Basic) -> bool:
    """Whether the expression holds no float, infinity or NaN."""
    if expr.args:
        return all(map(_is_exact, expr.args))
    return bool(expr.is_Rational or not (expr.is_Number or expr is sympy.zoo))


def _read_expression(expr: sympy.Expr, name: str) -> sympy.Expr:
    if expr.is_Number or expr.has(sympy.nan, sympy.zoo):
        raise GibbsError(f"{name} must be finite, not {expr}")
    return without_floats(expr, name)


def _read_number(text: str, name: str) -> mpq:
    parts = [_DECIMAL.fullmatch(part.strip()) for part in text.split("/", 1)]
    numbers = [_decimal(part) for part in parts if part]
    if len(numbers) < len(parts) or 0 in numbers[1:]:
        raise GibbsError(f'{name} must be a finite number such as "3", "1/3" or "0.612", not {_shown(repr(text))}')
    return numbers[0] / numbers[1] if numbers[1:] else numbers[0]


def _decimal(match: re.Match[str]) -> mpq:
    sign, units, decimals, exponent = match.groups()
    value = mpz(units + decimals, 10) * mpq(10) ** (int(exponent or 0) - len(decimals))
    return -value if sign == "-" else value


def _read_float(value: Any, name: str) -> mpq:
    text = str(float(value) if isinstance(value, mpfr) and value.precision == 53 else value)  # the shortest spelling
    match = _DECIMAL.fullmatch(text)
    if not match:
        raise GibbsError(f"{name} must be a finite number, not {text}")
    number = _decimal(match)
    if len((match[2] + match[3]).strip("0")) > FLOAT_DIGITS:
        near = number.limit_denominator(10**4)
        fraction = f'"{near}" for that fraction, or ' if abs(near - number) * 10**FLOAT_DIGITS < abs(number) else ""
        raise GibbsError(
            f"{name} = {text} is a float of over {FLOAT_DIGITS} significant digits, so its exact value is unclear: "
            f'write the string {fraction}"{text}" for that decimal'
        )
    return number


def _shown(text: str) -> str:
    return text if len(text) <= 80 else text[:77] + "..."
