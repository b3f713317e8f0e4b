"""What trying points finds when the search proves nothing: a counterexample, or the verdict `checked`."""

import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.errors import OutOfScope
from gibbs_symbolic.proving import prover


@pytest.fixture
def no_search(monkeypatch):
    def refuse(*args):
        raise OutOfScope("the search is off")

    monkeypatch.setattr(prover, "_certificate", refuse)


@pytest.mark.parametrize(
    ("statement", "assuming", "point"),
    [
        ("exp(x) > 1 + x", [], {"x": 0}),
        ("x^2 + y^2 > 2*x*y", ["x > 0", "y > 0"], {"x": 1, "y": 1}),
        ("(x - 7)^2 > 0", [], {"x": 7}),
        ("binomial(2*n, n) > 2^n", ["n >= 1"], {"n": 1}),
        ("sqrt(n)*sqrt(n + 1) < sqrt(n^2 + n)", ["n >= 1"], None),
        ("sum(1/k, k, 1, n) <= 7", ["n >= 1"], {"n": 616}),
        ("log(x) <= 10", ["x > 0"], None),
        ("log(1 + x) >= x/2", ["x > 0"], None),
        ("integrate(x^(a - 1), x, 0, 1) = 1/a", [], None),
        ("integrate(exp(-a*x), x, 0, oo) = 1/a", ["a >= 0"], {"a": 0}),
        ("integrate(exp(-x^2), x, 0, oo) = sqrt(pi)/2 + 1/10^33", [], {}),
        ("sum(harmonic(n)/n^3, n, 1, oo) = pi^4/73", [], {}),
        ("sum(fibonacci(n)*x^n, n, 0, oo) = x/(1 - x - x^2)", ["x > 0", "x < 1"], None),
        ("limit(n/log(n), n, oo) = 1", [], {}),
        ("limit(harmonic(n)/log(n), n, oo) = oo", [], {}),
        ("diff(x^x, x) = x*x^(x - 1)", ["x > 0"], None),
        ("harmonic(n) = log(n) + EulerGamma + BigO(1/n^2, n)", ["n >= 1"], {}),
        ("gamma(n + a)/gamma(n) = n^a*(1 + BigO(1/n^2, n))", ["n >= 1", "a > 0"], None),
    ],
)
def test_false_statements_are_refuted(no_search, statement, assuming, point):
    verdict = gs.prove(statement, assuming=assuming)
    assert verdict.status == "refuted" and point in (None, verdict.counterexample)


@pytest.mark.parametrize(
    ("statement", "assuming", "finding"),
    [
        ("sum(1/n^2, n, 1, oo) = pi^2/6", [], "the sides agree to 30 digits"),
        ("integrate((x - 1)*exp(-x), x, 0, oo) = 0", [], "the sides agree to 30 digits"),
        ("(x + 1)^2 = x^2 + 2*x + 1", [], "the sides are equal at x = "),
        ("exp(x) >= 1 + x", [], "it holds at x = "),
        ("limit(n/log(n), n, oo) = oo", [], "the sides are equal"),
        ("harmonic(n) = log(n) + EulerGamma + BigO(1/n, n)", ["n >= 1"], "it holds"),
        ("gamma(n + a)/gamma(n) = n^a*(1 + BigO(1/n, n))", ["n >= 1", "a > 0"], "it holds at a = "),
    ],
)
def test_true_statements_are_checked(no_search, statement, assuming, finding):
    verdict = gs.prove(statement, assuming=assuming)
    assert verdict.status == "checked" and finding in verdict.reason and not verdict


def test_what_points_cannot_show_stays_undecided(no_search):
    f, n = sympy.Function("f"), sympy.Symbol("n", integer=True, positive=True)
    assert gs.prove((f(n) + 1) ** 2, f(n) ** 2 + 2 * f(n) + 1).status == "undecided"
    assert gs.prove("gamma(1/3)*gamma(2/3) > 2*pi/sqrt(3)").status == "undecided"
    assert gs.prove(sympy.Sum(sympy.sin(n) / n, (n, 1, sympy.oo)), 1).status == "undecided"
    assert gs.prove("sum(1/n, n, 1, oo) = oo").status == "undecided"


def test_the_reason_keeps_the_sides_as_they_were_written(no_search):
    assert gs.prove("n + 3 < 2", assuming="n = 0").reason == "the left side is 3 and the right side is 2"


def test_a_statement_is_tried_at_the_sizes_that_its_numbers_suggest():
    verdict = gs.prove("sum(binomial(n,k)^2, k, 0, 700) = binomial(2n, n)")
    assert verdict.counterexample == {"n": 701}
