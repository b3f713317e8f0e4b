"""Factors as gamma functions and powers, at a point or along a line, by the table in `terms.gammas`."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy
from gmpy2 import mpq

from ..errors import Undefined
from ..notation import falling, rising
from ..terms import gammas
from ..terms.gammas import GammaForm, Region
from .exact_values import Value, shown
from .nodes import TRIANGLES

_TABLE: dict[Any, Any] = {
    rising: gammas.rising_form,
    sympy.rf: gammas.rising_form,
    falling: gammas.falling_form,
    sympy.ff: gammas.falling_form,
    sympy.binomial: gammas.binomial_form,
    sympy.factorial: gammas.factorial_form,
    sympy.gamma: gammas.gamma_form,
}
_ONE, _ZERO = GammaForm(0, (), ()), GammaForm(0, (), (0,))


@dataclass(frozen=True)
class Line:
    """``constant + slope * j`` for the running index j. The slope is not zero."""

    constant: Value
    slope: Value

    def at(self, j: int) -> Value:
        return self.constant + self.slope * j

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, Line):
            return Line(self.constant + other, self.slope)
        constant, slope = self.constant + other.constant, self.slope + other.slope
        return Line(constant, slope) if slope else constant

    def __mul__(self, factor: Value) -> "Line":
        return Line(self.constant * factor, self.slope * factor)

    def __neg__(self) -> "Line":
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    __radd__ = __add__


class Point:
    """The region of one point. An irrational argument is not an integer."""

    def is_integer(self, x: Any) -> bool:
        return getattr(x, "denominator", 0) == 1

    def is_nonnegative(self, x: Any) -> bool:
        return bool(x >= 0)


POINT = Point()


class Form(NamedTuple):
    """A gamma form times ``base**exponent``."""

    gammas: GammaForm
    base: Any = 1
    exponent: Any = 0


def form_of(function: Any, args: tuple[Any, ...], region: Region) -> Form | None:
    """The form of a factorial, or None for a Stirling number that has none."""
    if function in TRIANGLES:
        alpha, r = function.alpha_and_r(*args[2:])
        return _stirling_form(args[0], args[1], alpha, r, region)
    if len(args) < 3 or args[2] == 1:
        return Form(_TABLE[function](*args[:2], region))
    x, n, step = args
    if step == 0:
        return Form(_ONE, x, n)
    reciprocal = 1 / step if isinstance(step, sympy.Basic) else 1 / mpq(step)
    return Form(_TABLE[function](x * reciprocal, n, region), step, n)


def _stirling_form(n: Any, k: Any, alpha: Any, r: Any, region: Region) -> Form | None:
    if not (region.is_integer(n) and region.is_integer(k)):
        raise Undefined("the indices of a Stirling or Lah number must be integers")
    if not (region.is_nonnegative(k) and region.is_nonnegative(n - k)):
        return Form(_ZERO)
    if alpha != -1:
        return None
    sign, above, below = gammas.binomial_form(n - r - 1, n - k, region)
    return Form(GammaForm(sign, (*above, n + 1), (*below, k + 1)))


class GammaProduct:
    """A product of forms at a point, gathered factor by factor."""

    def __init__(self) -> None:
        self.is_zero = False
        self.gammas: Counter[Any] = Counter()
        self.powers: list[tuple[Any, Any]] = []

    def include(self, function: Any, args: tuple[Any, ...], power: int) -> bool:
        """Multiply by a factorial to a power. Returns False if it has no form."""
        form = form_of(function, args, POINT)
        if form is None:
            return False
        sign, above, below = form.gammas
        for arguments, exponent in ((above, power), (below, -power)):
            for x in arguments:
                if not gammas.is_pole(x, POINT):
                    self.gammas[x] += exponent
                elif exponent < 0:
                    self.is_zero = True
                else:
                    fault = "is a pole" if power > 0 else "is zero, and is divided by"
                    raise Undefined(f"{shown(function.__name__, args)} {fault}")
        if sign * power % 2:
            self.powers.append((-1, 1))
        if form.base == 0 and power < 0 and form.exponent > 0:
            raise Undefined("division by zero")
        if form.base != 1:
            self.powers.append((form.base, form.exponent * power))
        return True
