"""Limits, derivatives and integrals at which a careless rule gives a wrong value, or takes too long."""

import pytest
import sympy
from sympy import Derivative, Integral, Limit, Product, Rational, Subs, Sum, floor, gamma, oo, pi

import gibbs_symbolic as gs
from gibbs_symbolic.errors import OutOfScope

x, y = sympy.symbols("x y")
n, k = sympy.symbols("n k", integer=True)


@pytest.mark.parametrize("factor", [(1 + 1 / x) ** x, gamma(x + 1) / gamma(x) / x])
def test_an_exponent_or_an_argument_of_gamma_is_not_a_count(factor):
    assert gs.evaluate(Limit(factor, x, oo)) in (1, sympy.E)
    limit = Limit((x - floor(x)) * factor, x, oo)  # It exists through the integers only.
    with pytest.raises(OutOfScope):
        gs.evaluate(limit)
    assert gs.prove(limit, 0).status == "undecided"


def test_the_exponent_of_a_negative_number_is_a_count():
    assert gs.evaluate(Limit((-1) ** x / x, x, oo)) == 0


@pytest.mark.parametrize("kind", [Sum, Product])
def test_a_limit_does_not_cancel_a_pole_in_its_range(kind):
    term = (k**2 - 9) / (k - 3) / (k + 3)
    with pytest.raises(gs.Undefined):
        gs.evaluate(Limit(kind(term, (k, 1, n)) / n, n, oo))
    assert gs.evaluate(Limit(kind(term, (k, 4, n)) / n, n, oo)) == int(kind is Sum)


def test_a_series_that_jumps_has_no_derivative_there():
    slope = Derivative(Sum(x**2 / (1 + x**2) ** k, (k, 0, oo)), x)  # The series is 0 at 0, and 1 + x**2 elsewhere.
    assert gs.evaluate(slope, x=1) == 2
    with pytest.raises(OutOfScope):
        gs.evaluate(slope, x=0)


def test_the_point_of_a_derivative_is_not_taken_for_its_variable():
    at_y = gs.evaluate(Subs(Derivative(Sum(x * y**k, (k, 1, n)), x), x, y))
    assert gs.evaluate(at_y, y=2, n=2) == 6


@pytest.mark.parametrize(
    ("expr", "value"),
    [
        (Limit(gamma(x), x, Rational(-1, 2)), -2 * sympy.sqrt(pi)),
        (Limit(gamma(x) - 1 / x, x, 0), -sympy.EulerGamma),
        (Integral(sympy.atan(x) / x ** Rational(3, 2), (x, 0, oo)), pi * sympy.sqrt(2)),
        (Integral(x**100 * (1 - x) ** 300, (x, 0, 1)), gamma(101) * gamma(301) / gamma(402)),
    ],
)
def test_values(expr, value):
    assert abs(gs.evaluate(expr, digits=15) / sympy.N(value, 20) - 1) < 1e-14


@pytest.mark.parametrize("expr", [Derivative(gs.rising(x, 300), x), Limit(gamma(10**7 + 1 / n), n, oo)])
def test_what_sympy_would_write_out_at_length_is_refused(expr):
    with pytest.raises(OutOfScope):
        gs.evaluate(expr, x=1)


def test_an_order_is_not_proved_in_a_variable_that_cannot_grow():
    assert gs.prove("x = O(x^2, x)", assuming="x > 0")
    assert gs.prove("x = O(x^2, x)", assuming="0 < x < 1").status == "undecided"


def test_a_geometric_sequence_with_a_ratio_of_either_sign_goes_through_the_integers():
    verdict = gs.prove("limit(n*x^n, n, oo) = 0", assuming="-1 < x < 1")
    assert verdict and "n runs through the integers" in str(verdict)
    assert gs.prove("limit(x^n, n, oo) = 0", assuming="-1 <= x < 1").counterexample == {"x": -1}


def test_a_polynomial_of_too_many_terms_is_not_multiplied_out():
    assert gs.evaluate(Integral((x + y) ** 2, (x, 0, 1))).subs(y, 1) == Rational(7, 3)
    assert gs.evaluate(Integral((x + y + n + pi) ** 300, (x, 0, 1))).has(Integral)
