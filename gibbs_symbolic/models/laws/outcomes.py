"""A user's function of a count, whose mean is wanted."""

from collections.abc import Callable
from typing import Any

import sympy
from sympy import Expr, Piecewise, S
from sympy.logic.boolalg import Boolean

from ...arithmetic import exact
from ...errors import GibbsError, Undefined
from ...notation import stirling2
from ..calculation import EXPRESSIONS
from ..user_functions import agrees, as_formula, called


class Outcome:
    """The function ``f``, with truth values taken as 1 and 0.

    ``formula`` is what it gives at the symbol ``x``, if that agrees with it at the ``checked`` values; else None.
    """

    def __init__(self, f: Callable[[Any], Any], x: Expr, checked: range) -> None:
        if not callable(f):
            raise GibbsError(f"f must be a function of the value, such as lambda x: x**2, not {f!r}")
        self._f, self._x = f, x
        self.formula = as_formula(lambda y: self._number(y, at_symbol=True), "f(x)", x)
        try:
            if self.formula is not None and not all(agrees(self.at(y), self._number, y) for y in checked):
                self.formula = None
        except Undefined:
            self.formula = None

    def at(self, y: int) -> Expr:
        """The exact value at a whole number."""
        if self.formula is not None:
            return EXPRESSIONS.value(self.formula, {self._x.name: y})
        value = called(self._number, f"f({y})", (y,))
        if value.has(sympy.Float) if isinstance(value, Expr) else isinstance(value, float) and not value.is_integer():
            raise GibbsError(f"f({y}) = {value} is an inexact float: write f with SymPy's numbers and functions")
        return exact(value, f"f({y})")

    def falling_coefficients(self) -> list[Expr] | None:
        """The c with f(x) = c[0] + c[1] x + c[2] x(x-1) + ..., if f is a polynomial."""
        if self.formula is None or not self.formula.is_polynomial(self._x):
            return None
        powers = sympy.Poly(self.formula, self._x).all_coeffs()[::-1]
        return [
            sympy.Add(*(c * stirling2(r, i).doit() for r, c in enumerate(powers[i:], i) if c != 0))
            for i in range(len(powers))
        ]

    def _number(self, y: Any, at_symbol: bool = False) -> Any:
        value = self._f(y)
        if at_symbol and isinstance(value, bool):
            raise TypeError("Python's == tells nothing at a symbol")
        if isinstance(value, bool | Boolean) and not isinstance(value, sympy.Symbol):
            return Piecewise((S.One, value), (S.Zero, True))
        return value
