"""Special functions of an expansion. Each series ends with the classical bound on its remainder, from DLMF."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import sympy
from flint import acb, arb, fmpq
from gmpy2 import mpq

from ...arithmetic import to_mpq, to_sympy
from ...arithmetic.products import rising_product
from ...errors import OutOfScope
from ...terms.deadline import tick
from ..exact_values import from_sympy
from ..written_sizes import size_of_derivative
from .coefficients import Coefficient, TooCoarse, enclosure, gamma_constant, is_exact, plus, raised, times
from .complex_balls import on_balls
from .expansions import Expansion
from .rewriting import MAX_LENGTH

# Taylor's formula takes no derivative of more parts than this.
MAX_PARTS = 2000
# Past this point the gamma function and its kin are only enclosed, since SymPy would write out their values.
MAX_POINT = 5000
Y = sympy.Dummy("y")  # the argument of a function that is expanded about a point


def _enveloping(x: Expansion, coefficient: Callable[[int], Any], count: int) -> Expansion:
    """A series in powers of x whose remainder is at most the first term left out, and has its sign."""
    total = x.frame.term(enclosure(coefficient(count)).union(0))
    for i in range(count - 1, -1, -1):
        total = total * x + coefficient(i)
    return total


def _bernoulli(n: int) -> mpq:
    return to_mpq(fmpq.bernoulli(n))


def log_gamma(x: Expansion) -> Expansion:
    """log(Gamma(x)/sqrt(2 pi)) for a positive x: Stirling's series, 5.11.1 and 5.11(ii)."""
    inverse = x.raised(-1)
    series = _enveloping(
        inverse * inverse, lambda i: _bernoulli(2 * i + 2) / ((2 * i + 2) * (2 * i + 1)), x.frame.order // 2
    )
    return (x + mpq(-1, 2)) * x.log() - x + series * inverse


def gamma(x: Expansion, power: int) -> Expansion:
    """Gamma(x)**power, for an x that tends to a constant or to plus infinity."""
    growing, c, _ = x.split()
    if growing.terms:
        return (log_gamma(x) * power).exp() * (2 * sympy.pi) ** sympy.Rational(power, 2)
    if not enclosure(c) > -MAX_LENGTH:
        raise OutOfScope("no expansion is known for the gamma function near a large negative number")
    if not enclosure(c) > 0:  # The recurrence takes out the poles.
        return gamma(x + 1, power) * x.raised(-power)
    if not (is_exact(c) and enclosure(c) < MAX_POINT):
        return (about_a_point(sympy.loggamma(Y), x) * power).exp()
    relative = about_a_point(sympy.loggamma(Y) - sympy.loggamma(to_sympy(c)), x)
    return (relative * power).exp() * raised(gamma_constant(to_sympy(c)), power)


def hurwitz(s: Any, x: Expansion) -> Expansion:
    """`Hurwitz` at a rational s and a large x, by Euler and Maclaurin's formula: 2.10(i) and 25.11.43."""
    if x.sign() < 0:
        raise OutOfScope("no expansion is known for a zeta or polygamma function of a large negative number")
    inverse = x.raised(-1)
    series = _enveloping(
        inverse * inverse,
        lambda i: _bernoulli(2 * i + 2) * rising_product(mpq(s), 2 * i + 1) / math.factorial(2 * i + 2),
        max(x.frame.order // 2, int(-s // 2) + 1),
    )
    integral = x.log() * -1 if s == 1 else x.raised(1 - s) * (1 / mpq(s - 1))
    return integral + x.raised(-s) * (series * inverse + mpq(1, 2))


def upper_gamma(a: Any, x: Expansion) -> Expansion:
    """The upper incomplete gamma function at a rational a and a positive x, by 8.11.2, 8.11.3 and 8.7.1."""
    decay, count = (x * -1).exp(), max(x.frame.order, int(abs(a)) + 1)
    if x.direction() > 0:
        return x.raised(a - 1) * decay * _enveloping(x.raised(-1), lambda i: rising_product(mpq(a - i), i), count)
    if x.direction() == 0:
        return about_a_point(sympy.uppergamma(to_sympy(a), Y, evaluate=False), x)
    if a.denominator == 1 and a <= 0:
        raise OutOfScope("no expansion is known for an exponential integral at 0")
    # What is left of the series of the lower function is its next term times at most exp(x).
    total = x.frame.term(x.values().exp().union(1) / enclosure(rising_product(mpq(a), count + 1)))
    for i in range(count, 0, -1):
        total = total * x + 1 / mpq(rising_product(mpq(a), i))
    return x.raised(a) * decay * total * -1 + gamma_constant(to_sympy(a))


def about_a_point(function: sympy.Expr, x: Expansion) -> Expansion:
    """A function of `Y` at an x that tends to a point at which it is analytic, by Taylor's formula."""
    growing, c, small = x.split()
    if growing.terms:
        raise OutOfScope(f"no expansion at infinity is known for {function.func}")

    def taylor(i: int, u: Coefficient) -> Coefficient:
        at, derivative = plus(c, u), _derivative(function, i)
        value = on_balls(derivative, Y)(acb(enclosure(at)), True).real
        if not value.is_finite():
            raise TooCoarse(f"no expansion is known for {function.func} at this point")
        is_long = function.has(sympy.loggamma, sympy.polygamma, sympy.zeta) and not enclosure(at) < MAX_POINT
        if is_exact(at) and i <= x.frame.exact and not is_long:
            value = from_sympy(derivative.subs(Y, to_sympy(at)))
        return times(value, mpq(1, math.factorial(i)))

    return small.into(taylor)


@lru_cache(maxsize=1024)
def _derivative(function: sympy.Expr, order: int) -> sympy.Expr:
    if not order:
        return function
    before = _derivative(function, order - 1)
    tick()
    if size_of_derivative(before) > MAX_PARTS:
        raise TooCoarse(f"the derivatives of {function.func} are too long to write out")
    return sympy.expand_mul(before.diff(Y))


def wave(function: Any, x: Expansion) -> Expansion:
    """A sine or a cosine."""
    return x.frame.term(arb(0, 1)) if x.direction() > 0 else about_a_point(function(Y), x)
