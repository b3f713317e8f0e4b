"""Generating functions and classical series, each with a near miss that the search alone must not prove."""

from contextlib import nullcontext
from pathlib import Path

import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.checker.statements import read_statement
from gibbs_symbolic.errors import Inapplicable
from gibbs_symbolic.proving.prover import _certificate
from gibbs_symbolic.proving.statements.claims import Claim
from gibbs_symbolic.terms.deadline import OutOfTime, time_limit
from gibbs_symbolic.terms.definedness import require_defined

SERIES = [line.split(" | ") for line in Path(__file__).with_name("series.txt").read_text().splitlines()[1:]]


@pytest.mark.parametrize(("statement", "assuming", "old", "new"), SERIES, ids=[row[0] for row in SERIES])
def test_a_series_is_proved_and_its_near_miss_is_not(statement, assuming, old, new):
    assuming = assuming.split(", ") if assuming else []
    assert gs.prove(statement, assuming=assuming).status == "proved"
    miss = gs.parse(new.join(statement.rsplit(old, 1)))
    with pytest.raises((Inapplicable, OutOfTime)), time_limit(0.25):
        _certificate(Claim(miss.lhs, miss.rhs, list(map(gs.parse, assuming))))


@pytest.mark.parametrize(
    ("statement", "assuming"),
    [
        ("sum(bernoulli(n)*x^n/n!, n, 0, oo) = x/(exp(x) - 1)", ["x > 0", "x < 6.3"]),
        ("sum(fibonacci(n)*x^n, n, 0, oo) = x/(1 - x - x^2)", ["x > 0", "x < 0.62"]),
        ("sum(subfactorial(n)*x^n/n!, n, 0, oo) = exp(-x)/(1 - x)", ["x > -2", "x < 0"]),
        ("sum(stirling(n, k, 0)/rising(x, n + 1), n, k, oo) = 1/x^(k + 1)", ["k >= 0", "x > -1/2", "x < 0"]),
        ("sum(stirling2(n, 2)*x^n, n, 2, oo) = x^2/((1 - x)*(1 - 2*x))", ["x > 1/2", "x < 1"]),
        ("sum(bell(n)*x^n, n, 0, oo) = sum(bell(j)*x^j, j, 0, oo)", ["x > 0", "x < 1/10000"]),
        ("sum(exp(-x*k)*(x*k)^(k - 1)/k!, k, 1, oo) = 1", ["x > 1"]),
        ("sum(k^k*(x*exp(-x))^k/k!, k, 0, oo) = sum(j^j*(x*exp(-x))^j/j!, j, 0, oo)", ["x > 0", "x <= 1"]),
        ("sum(k^k*(x*exp(-x))^k/k!, k, 0, oo) = sum(j^j*(x*exp(-x))^j/j!, j, 0, oo)", ["x < 0"]),
        ("sum(1/k^s, k, 1, oo) = zeta(s)", ["s > 0"]),
    ],
)
def test_nothing_is_proved_outside_the_region_of_convergence(statement, assuming):
    equation = gs.parse(statement)
    with pytest.raises(Inapplicable):
        _certificate(Claim(equation.lhs, equation.rhs, list(map(gs.parse, assuming))))


@pytest.mark.parametrize(
    ("inner", "outer", "converges"),
    [
        ("stirling2(n, k)*k^2*7^k", "9^n/n!", True),
        ("stirling2(n, k)*k!", "1/n!", False),
        ("stirling2(n, k)*n^k", "1/n!", False),
        ("stirling2(n, k)*2^(n*k)", "1/n!", False),
        ("stirling2(n, k)*k^k", "1/n!", False),
        ("stirling2(n, k)^2", "1/n!", False),
        ("stirling2(2*n, k)", "1/n!", False),
        ("stirling(n, k, -1)*5^k", "(99/100)^n/n!", True),
        ("stirling(n, k, -1)", "1/(n + 9)!", False),
        ("eulerian(n, k)*(-1)^k", "(9/10)^n/n!", True),
        ("eulerian(n, k)*3^k", "(1/4)^n/n!", True),
        ("eulerian(n, k)*3^k", "(3/5)^n/n!", False),
    ],
)
def test_the_growth_of_a_sum_along_a_row(inner, outer, converges):
    """Each series that is not accepted diverges."""
    series = gs.parse(f"sum({outer}*sum({inner}, k, 0, n), n, 0, oo)")
    sides, cell, _ = read_statement(Claim(series, sympy.S.Zero, []).statement())
    with nullcontext() if converges else pytest.raises(Inapplicable):
        require_defined(sides[0], cell)


def test_a_verdict_names_the_theorem():
    assert gs.prove("hyper([a], [b], z) = exp(z)*hyper([b - a], [b], -z)").cites == ("Kummer's transformation",)


@pytest.mark.parametrize(
    ("series", "value"),
    [
        ("sum(bell(n)*x^n/n!, n, 0, oo)", "exp(exp(x) - 1)"),
        ("sum(stirling2(n, 3)*x^n/n!, n, 0, oo)", "(exp(x) - 1)^3/6"),
        ("sum(harmonic(n)/(n + 1)^2, n, 1, oo)", "zeta(3)"),
        ("sum(1/(n^2*(n + 1)^2), n, 1, oo)", "pi^2/3 - 3"),
        ("sum(fibonacci(n)/3^n, n, 0, oo)", "3/5"),
        ("sum(x^n/n!*sum(stirling2(n, k)*y^k, k, 0, n), n, 0, oo)", "exp(y*(exp(x) - 1))"),
        ("sum(k^(k - 2)*exp(-k)/k!, k, 1, oo)", "1/2"),
    ],
)
def test_closed_forms(series, value):
    assert sympy.simplify(gs.closed_form(gs.parse(series)) - gs.parse(value)) == 0


def test_the_reflection_formula_and_hyperbolic_functions():
    x, k, pi, gamma = sympy.Symbol("x"), sympy.Symbol("k"), sympy.pi, sympy.gamma
    assert gs.prove(gamma(1 + x) * gamma(1 - x), pi * x / sympy.sin(pi * x), [x > 0, x < 1]).status == "proved"
    assert gs.prove(gamma(x + sympy.S.Half) * gamma(sympy.S.Half - x), pi / sympy.cos(pi * x)).status == "proved"
    assert gs.prove(gamma(x) * gamma(1 - x), pi / sympy.tan(pi * x)).status == "refuted"
    assert gs.prove(sympy.Sum(x ** (2 * k) / gamma(2 * k + 1), (k, 0, sympy.oo)), sympy.cosh(x)).status == "proved"
