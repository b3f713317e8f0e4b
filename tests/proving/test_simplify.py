"""`simplify` makes an expression shorter, and keeps its value wherever it has one."""

from contextlib import suppress
from itertools import product

import pytest
import sympy

import gibbs_symbolic as gs

CASES = [
    ("n!/(k! (n-k)!)", "0 <= k <= n", "binomial(n, k)"),
    ("rising(1, k) rising(2, n - 1)", "n >= 1", "factorial(k)*factorial(n)"),
    ("rising(x, n) rising(x + n, k)", "", "rising(x, k + n)"),
    ("rising(x, n, y) (x + n y)", "", "rising(x, n + 1, y)"),
    ("rising(x, n)/rising(x, n + 1)", "", "1/(n + x)"),
    ("rising(x, n)/rising(x + 1, n)", "x > 0", "x/(n + x)"),
    ("rising(x, n)/rising(x + 1, n)", "", "rising(x, n)/rising(x + 1, n)"),  # x/(n + x) is 0/0 at n = x = 0
    ("binomial(n, k) + binomial(n, k + 1)", "", "binomial(n + 1, k + 1)"),
    ("harmonic(n + 1) - harmonic(n)", "n >= 0", "1/(n + 1)"),
    ("x^2 y + 2 x y + y", "", "y*(x + 1)**2"),
    ("sum(k, k, 0, n)", "", "n*(n + 1)/2"),
]


@pytest.mark.parametrize(("text", "assuming", "expected"), CASES)
def test_the_value_is_kept_at_special_points_too(text, assuming, expected):
    expr, short = gs.parse(text), gs.simplify(text, assuming)
    assert str(short) == expected
    conditions, compared = sympy.And.make_args(gs.parse(assuming)) if assuming else (), 0
    for values in product(range(3), range(3), (-2, -1, 0, 1, sympy.S.Half), (0, 2)):
        point, value = dict(zip("nkxy", values, strict=True)), None
        if all(each.subs(point) for each in conditions):
            with suppress(gs.Undefined):
                value = gs.evaluate(expr, **point)
        compared += value is not None
        assert value is None or gs.evaluate(short, **point) == value
    assert compared


def test_cases_are_joined_and_their_conditions_read_well():
    n, k = sympy.symbols("n k", integer=True, nonnegative=True)
    assert gs.simplify(sympy.Piecewise((n * (n - 1), n >= 2), (0, True))) == n * (n - 1)
    assert str(gs.simplify(sympy.Piecewise((n, k - n <= -1), (7, True)))) == "Piecewise((n, k < n), (7, True))"


def test_a_case_stays_where_joining_it_would_leave_no_value():
    n, t = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("t", positive=True)
    for value in ((n - 1) / (t + n - 2), (n - 1) * sympy.Sum(sympy.Function("f")(t), (t, 3, n))):
        assert gs.simplify(sympy.Piecewise((value, n >= 2), (0, True))).has(sympy.Piecewise)


def test_a_condition_on_a_symbol_does_not_hold_for_an_index_of_that_name():
    n, k = sympy.symbols("n k", integer=True)
    expr = k + sympy.Sum(sympy.Piecewise((k**k, k >= 2), (7, True)), (k, 0, n))
    assert gs.evaluate(gs.simplify(expr, "k >= 2, n >= 0"), n=2, k=5) == 5 + 7 + 7 + 4


def test_a_constant_stays_in_a_sum_that_is_empty_where_it_has_no_value():
    assert gs.evaluate(gs.simplify("sum(x/(n j^j) + x/(n j^j), j, 1, n)", "n >= 0"), n=0, x=1) == 0
