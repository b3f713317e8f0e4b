"""The coefficients of an expansion. Each is exact, as a rational or a SymPy constant, or else it is a ball."""

from typing import Any

import sympy
from flint import arb

from ...arithmetic import to_ball, to_sympy
from ...errors import OutOfScope
from .. import exact_functions, exact_values
from ..exact_values import RATIONAL, from_sympy
from ..forms import GammaProduct
from .complex_balls import constant_ball

Coefficient = Any
_FACTOR_LIMIT = 2**15


class TooCoarse(OutOfScope):
    """An expansion tells too little. One with more terms, or from further out, may do."""


def enclosure(c: Coefficient) -> arb:
    if type(c) is arb:
        return c
    return to_ball(c) if type(c) in RATIONAL else constant_ball(c)


def is_exact(c: Coefficient) -> bool:
    return type(c) is not arb


def plus(a: Coefficient, b: Coefficient) -> Coefficient:
    if type(a) is arb or type(b) is arb:
        return enclosure(a) + enclosure(b)
    return a + b if type(a) in RATIONAL and type(b) in RATIONAL else exact_values.add([a, b])


def times(a: Coefficient, b: Coefficient) -> Coefficient:
    """The product, multiplied out so that equal constants cancel in a sum."""
    if type(a) is arb or type(b) is arb:
        return enclosure(a) * enclosure(b)
    if type(a) in RATIONAL and type(b) in RATIONAL:
        return a * b
    xs, ys = (sympy.Add.make_args(to_sympy(c)) for c in (a, b))
    return from_sympy(sympy.Add(*(x * y for x in xs for y in ys)))


def sign_of(c: Coefficient) -> int:
    value = c if type(c) in RATIONAL else enclosure(c)
    if not (value > 0 or value < 0):
        raise TooCoarse("the leading term of an expansion cannot be told from zero")
    return 1 if value > 0 else -1


def raised(c: Coefficient, exponent: Any) -> Coefficient:
    """A coefficient to a rational power, which is whole unless the coefficient is positive."""
    if is_exact(c):
        return exact_values.power(c, exact_values.normal(exponent))
    low, high = (end ** enclosure(exponent) for end in (c.lower(), c.upper()))  # narrower than Arb's for a wide ball
    return low.union(high)


def logarithm(c: Coefficient) -> Coefficient:
    """The logarithm of a positive coefficient, in those of primes, so that log(4) is seen to be 2 log(2)."""
    if not is_exact(c):
        return c.log()
    factor, rest = to_sympy(c).as_coeff_Mul()
    primes = sympy.factorrat(abs(factor), limit=_FACTOR_LIMIT)
    others = sympy.expand_log(sympy.log(sympy.sign(factor) * rest))
    return from_sympy(sympy.Add(others, *(count * sympy.log(prime) for prime, count in primes.items())))


def exponential(c: Coefficient) -> Coefficient:
    return from_sympy(sympy.exp(to_sympy(c))) if is_exact(c) else c.exp()


def gamma_constant(x: sympy.Expr) -> Coefficient:
    """Gamma at a constant. At a rational number it is a multiple of Gamma(x mod 1)."""
    if not x.is_Rational:
        return sympy.gamma(x)
    product = GammaProduct()
    product.include(sympy.gamma, (from_sympy(x),), 1)
    return exact_functions.gamma_product(product)
