"""Floats in and floats out: the evaluator behind SymPy's ``N``, ``subs`` and ``lambdify``.

Here a float is the binary number that it holds, and not the decimal that it prints as.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

import mpmath
import sympy
from gmpy2 import mpq
from mpmath.libmp import prec_to_dps, to_rational

from ..arithmetic import to_sympy
from ..arithmetic.sympy_internals import imported_name, to_mpmath
from ..errors import GibbsError, OutOfScope, Undefined
from ..notation import Special
from .exact_sums import require_terms
from .formula import Formula, evaluate

_FLOAT_BITS = 53
# Digits past those that are asked for, so that rounding to them is nearly always right.
_SPARE_DIGITS = 4

# The code that lambdify writes imports its functions from this module by name, and from then on holds them.
_functions: WeakValueDictionary[str, Callable[..., Any]] = WeakValueDictionary()
_names = (f"gibbs_formula_{i}" for i in count())


def __getattr__(name: str) -> Any:
    if name not in _functions:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _functions[name]


def float_value(expr: sympy.Expr, prec: int) -> sympy.Expr:
    """The value of an expression with no symbols, to so many bits."""
    return sympy.Float(_formula(expr).value({}, _digits(prec)), precision=prec)


def sum_value(expr: sympy.Expr, prec: int) -> sympy.Expr:
    """A sum as a float, or else as its terms. ``NotImplementedError`` tells SymPy to leave it as written."""
    if expr.free_symbols:
        raise NotImplementedError
    with suppress(OutOfScope):
        return float_value(expr, prec)
    return written_out(expr)


def added_up(expr: sympy.Sum) -> sympy.Expr:
    """A sum between integers: exact, unless it holds a float."""
    return written_out(expr) if expr.has(sympy.Float) else evaluate(expr)


def written_out(expr: sympy.Sum | sympy.Product) -> sympy.Expr:
    """A sum or product between integers, term by term."""
    *inner, (index, low, high) = expr.limits
    if not (low.is_Integer and high.is_Integer and high >= low - 1):
        raise NotImplementedError(f"the terms from {low} to {high} cannot be written out")
    require_terms(int(high - low + 1))
    term = expr.func(expr.function, *inner) if inner else expr.function
    combine = sympy.Add if isinstance(expr, sympy.Sum) else sympy.Mul
    return combine(*(term.subs(index, i) for i in range(low, high + 1)))


def call_code(printer: Any, expr: sympy.Expr, symbols: Sequence[sympy.Symbol], arguments: Sequence[sympy.Expr]) -> str:
    """Code for ``lambdify`` that evaluates an expression, with these arguments for its symbols."""
    value = _Values(expr, symbols)
    name = next(_names)
    kinds = {"_numpycode": value.as_array, "_mpmathcode": value.as_mpmath}
    function = kinds.get(printer.printmethod, value.as_float)
    _functions[name] = function
    return f"{imported_name(printer, f'{__name__}.{name}', function)}({', '.join(map(printer._print, arguments))})"


class _Values:
    """An expression as a function of floats."""

    def __init__(self, expr: sympy.Expr, symbols: Sequence[sympy.Symbol]) -> None:
        self.expr, self.symbols, self.formula = expr, symbols, _formula(expr)

    def as_mpmath(self, *point: Any) -> Any:
        return to_mpmath(self._value(point, mpmath.mp.prec), mpmath.mp.prec)

    def as_float(self, *point: Any) -> float | complex:
        value = self._value(point, _FLOAT_BITS)
        return float(value) if value.is_Number else complex(value)

    def as_array(self, *point: Any) -> Any:
        """The values at arrays, broadcast as in NumPy, with NaN where there is none."""
        import numpy  # Only the caller's choice of NumPy or SciPy leads here.

        grid = numpy.broadcast(*point, 0)
        values = [self._float_or_nan(*entry[:-1]) for entry in grid]
        return numpy.array(values).reshape(grid.shape)[()]

    def _float_or_nan(self, *point: Any) -> float | complex:
        try:
            return self.as_float(*point)
        except Undefined:
            return math.nan

    def _value(self, point: Sequence[Any], prec: int) -> sympy.Expr:
        """The value, certified where the evaluator can. SymPy takes complex numbers, and functions only it knows."""
        values = dict(zip(self.symbols, (sympy.sympify(x, strict=True) for x in point), strict=True))
        if not all(x.is_number for x in values.values()):
            raise GibbsError(f"the formula needs a number for every symbol, and got {tuple(point)}")
        if not all(x.is_finite for x in values.values()):
            raise Undefined(f"the formula has no value at {tuple(point)}")
        exact = {symbol: _binary(x) for symbol, x in values.items()}
        with suppress(OutOfScope):
            return self.formula.value({symbol.name: x for symbol, x in exact.items()}, _digits(prec))
        digits = 2 * _digits(prec)
        value = self.expr.subs({s: x if x.is_Integer else x.evalf(digits) for s, x in exact.items()}).evalf(digits)
        if not all(part.is_Number for part in value.as_real_imag()):
            raise OutOfScope(f"no digits are known for the formula at {tuple(point)}")
        return value


def _digits(prec: int) -> int:
    return int(prec_to_dps(prec)) + _SPARE_DIGITS


def _formula(expr: sympy.Expr) -> Formula:
    if isinstance(expr, Special):  # which would take its slow exact value
        return Formula(expr.func(*map(_binary, expr.args), evaluate=False))
    return Formula(_binary(expr))


def _binary(expr: sympy.Expr) -> sympy.Expr:
    return expr.xreplace({x: to_sympy(mpq(*map(int, to_rational(x._mpf_)))) for x in expr.atoms(sympy.Float)})
