"""Direct summation in fractions, from the definitions alone. It shares no code with the package."""

from fractions import Fraction
from functools import cache
from math import floor, prod

import sympy


class NoValue(Exception):
    """A pole, a division by zero, or reversed limits."""


def whole(x):
    if x.denominator != 1:
        raise NotImplementedError(f"{x} is not whole")
    return int(x)


def rising(x, n, step=1):
    """A numerator and a denominator, so that the reciprocal of a pole is 0."""
    if n >= 0:
        return prod(x + i * step for i in range(whole(n))), 1
    return 1, prod(x - i * step for i in range(1, 1 - whole(n)))


def binomial(x, k):
    return (0, 1) if k < 0 else (rising(x, k, -1)[0], rising(1, k)[0])


@cache
def stirling(n, k, alpha, r):
    if not 0 <= k <= n:
        return 0
    return 1 if n == 0 else stirling(n - 1, k - 1, alpha, r) + (n - 1 - k * alpha - r) * stirling(n - 1, k, alpha, r)


def harmonic(n, order=1):
    if n < 0 and n.denominator == 1:
        raise NoValue
    return sum(Fraction(1, i) ** order for i in range(1, whole(n) + 1)), 1


FUNCTIONS = {
    "rising": rising,
    "RisingFactorial": rising,
    "falling": lambda x, n, step: rising(x, n, -step),
    "FallingFactorial": lambda x, n: rising(x, n, -1),
    "factorial": lambda n: rising(Fraction(1), n),
    "gamma": lambda x: rising(Fraction(1), x - 1),
    "binomial": binomial,
    "harmonic": harmonic,
    "stirling": lambda *args: (stirling(*args), 1),
    "lah": lambda n, k, r: (stirling(n, k, -1, r), 1),
    "floor": lambda x: (floor(x), 1),
    "Mod": lambda a, b: (a % b, 1),
}


def holds(condition, point):
    if isinstance(condition, sympy.Rel):
        return bool(condition.func(sympy.Rational(value(condition.lhs - condition.rhs, point)), 0))
    return bool(condition.func(*(holds(part, point) for part in condition.args))) if condition.args else bool(condition)


def ratio(expr, point):
    if expr.is_Symbol:
        return Fraction(point[expr.name]), 1
    if expr.is_Rational:
        return Fraction(expr.p, expr.q), 1
    if expr in (sympy.zoo, sympy.nan):
        raise NoValue
    if expr.is_Add or expr.is_Mul:
        return (sum if expr.is_Add else prod)([value(part, point) for part in expr.args]), 1
    if expr.is_Pow:
        (top, bottom), exponent = ratio(expr.base, point), whole(value(expr.exp, point))
        if exponent == 0 and bottom == 0:
            raise NoValue
        return (top**exponent, bottom**exponent) if exponent >= 0 else (bottom**-exponent, top**-exponent)
    if isinstance(expr, sympy.Piecewise):
        return ratio(next(part for part, condition in expr.args if holds(condition, point)), point)
    if isinstance(expr, sympy.Sum):
        *inner, (index, low, high) = expr.limits
        body = sympy.Sum(expr.function, *inner) if inner else expr.function
        low, high = whole(value(low, point)), whole(value(high, point))
        if high < low - 1:
            raise NoValue
        return sum(value(body, point | {index.name: i}) for i in range(low, high + 1)), 1
    return FUNCTIONS[type(expr).__name__](*(value(part, point) for part in expr.args))


def value(expr, point):
    """The value at a point, which maps names to numbers. Raises NotImplementedError if it may not be rational."""
    top, bottom = ratio(expr, point)
    if bottom == 0:
        raise NoValue
    return top if bottom == 1 and isinstance(top, Fraction) else Fraction(top, bottom)


def agree(lhs, rhs, point):
    try:
        return value(lhs, point) == value(rhs, point)
    except NoValue:
        return False
