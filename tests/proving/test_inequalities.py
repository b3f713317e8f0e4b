"""Inequalities: each true one is proved, and the search alone proves none that fails at a single point."""

from itertools import product

import pytest
from flint import fmpq

import gibbs_symbolic as gs
from gibbs_symbolic.checker.rules import apply
from gibbs_symbolic.checker.statements import goal_of, read_statement
from gibbs_symbolic.checker.theorems.inequalities import BOUNDS
from gibbs_symbolic.errors import Inapplicable
from gibbs_symbolic.proving.refuting import refuter
from gibbs_symbolic.terms.polynomials import Ring
from tests.proving.test_limits import is_found

TRUE = """
binomial(2*n,n) >= 4^n/(2*sqrt(n)); n>=1
binomial(2*n,n) > 4^n/sqrt(pi*(n+1/2))
binomial(n,k)^2 >= binomial(n,k-1)*binomial(n,k+1)
2^n >= n^2; n>=4
factorial(n) >= 2^(n-1); n>=1
factorial(n) > sqrt(2*pi*n)*(n/exp(1))^n; n>=1
(1+1/n)^n < exp(1); n>=1
(1+x)^n >= 1+n*x; x>=-1
log(1+x) >= x/(1+x); x>-1
harmonic(n) > log(n+1); n>=1
sum(1/k^2,k,1,n) <= 2-1/n; n>=1
polygamma(0,x) < log(x) - 1/(2*x); x>0
polygamma(1,x) > 1/x + 1/(2*x^2); x>0
gamma(x+1)/gamma(x+s) < (x+1)^(1-s); x>0; s>0; s<1
sum(a*i/(a+i)^2,i,0,n-1) < sum(a/(a+i),i,0,n-1); n>=1; a>0
a^2*polygamma(1,a+n) < a^2*polygamma(1,a); n>=1; a>0
rising(a,n)/rising(b,n) < 1; a>0; b>a; n>=1
stirling2(n,k) <= k^n/factorial(k); k>=1; n>=1
sqrt(x*y) <= (x+y)/2; x>0; y>0
prod(1-i/m,i,0,n-1) <= exp(-n*(n-1)/(2*m)); m>=n; n>=1
stirling(n,k-1,a)*stirling(n,k+1,a) <= stirling(n,k,a)^2; k>=1; a<=2/3
binomial(n,k) <= 2^n
binomial(n,k)*p^k*(1-p)^(n-k) <= 1; p>0; p<1
"""
FALSE = """
x^2 > 0
x/x > 0
a*rising(0,-1,a) < 0
binomial(n,k) <= 2^(n-1)
x*(1-x) < 1/4
x*(1-x) > 0; x>=0; x<1
log(1+x) < x; x>-1
sqrt(x*y) < (x+y)/2; x>0; y>0
sqrt(x)+1 > sqrt(x); x<0
2^n >= n^2; n>=3
2^n > n^2; n>=4
rising(x,n) > 0; x>=0
gamma(x+1)/gamma(x+s) > x^(1-s); x>0; s>0; s<=1
sum(s/(s+i),i,0,n-1) < sum(t/(t+i),i,0,n-1); n>=1; s>0; s<t
stirling(n,k,a) > 0; k>=1; k<=n; a<=1
stirling(n,k-1,a)*stirling(n,k+1,a) <= stirling(n,k,a)^2; k>=1; a>0; a<9/10
"""


@pytest.mark.parametrize("line", TRUE.strip().splitlines())
def test_an_inequality_is_proved(line):
    statement, *assuming = line.split(";")
    verdict = gs.prove(statement, assuming=assuming, timeout=60)
    assert verdict and verdict.steps and gs.check(verdict.certificate)


@pytest.mark.parametrize("line", FALSE.strip().splitlines())
def test_an_inequality_that_fails_somewhere_is_not_proved(line):
    statement, *assuming = line.split(";")
    assert not is_found(statement, assuming)


def test_a_parameter_below_the_line_moves_in_a_limit():
    """The limit must not take the exponent 1/(x^2 + 1) for a constant."""
    statement = {"integers": [], "parameters": ["x"], "assuming": [[">", "x"]], "weights": {}, "relation": ">="}
    power = ["exp", ["^", ["+", ["^", "x", 2], 1], -1]]
    sides, cell, scope = read_statement({**statement, "lhs": power, "rhs": 2})
    with pytest.raises(Inapplicable, match="below the line"):
        apply(goal_of(sides, cell, ">="), {"rule": "descend", "variable": "x", "scale": 1}, scope)


def test_rows_are_log_concave_wherever_the_theorem_is_allowed():
    """By the recurrence, on a grid that has points on and just outside each condition."""
    ring, allowed = Ring([], []), 0
    for alpha, r, step in product([fmpq(i, 12) for i in range(-12, 25)], [fmpq(-i, 3) for i in range(-1, 7)], range(3)):
        instance = BOUNDS["log_concave_rows"].at(*map(ring.number, (5, 1, 1, 1, alpha, r, step)))
        if all(form.constant >= 0 for form in instance.nonnegative):
            row, allowed = [1], allowed + 1
            for n in range(7):
                row = [
                    a + (n * step - k * alpha - r) * b
                    for k, (a, b) in enumerate(zip([0, *row], [*row, 0], strict=True))
                ]
                assert all(row[k - 1] * row[k + 1] <= row[k] ** 2 for k in range(1, n + 1)), (alpha, r, step)
    assert allowed > 100


def test_the_central_rows_are_not_log_concave_near_1(monkeypatch):
    """Row 3 is (1 - a)(2 - a), 3(1 - a), 1. The cap on suspects must not stop the planned points."""
    monkeypatch.setattr(refuter, "MAX_SUSPECTS", 0)
    claim = "stirling(3,1,a)*stirling(3,3,a) <= stirling(3,2,a)^2"
    assert gs.prove(claim, assuming=["a > 7/8", "a < 1"]).status == "refuted"


def test_a_descent_does_not_move_the_parameter_of_the_weights():
    weights = {"V": {"alpha": "x", "starts_at_one": False}}
    statement = {"integers": [], "parameters": ["x"], "assuming": [[">", "x"]], "weights": weights, "relation": ">="}
    sides, cell, scope = read_statement({**statement, "lhs": ["*", ["call", "V", 1, 1], ["^", "x", -1]], "rhs": 0})
    with pytest.raises(Inapplicable, match="weights"):
        apply(goal_of(sides, cell, ">="), {"rule": "descend", "variable": "x", "scale": 1}, scope)


def test_a_certificate_proves_its_own_relation_only():
    verdict = gs.prove("log(1+x) <= x", assuming="x > -1")
    assert verdict.cites == ("the inequality log x <= x - 1",)
    statement = verdict.certificate["statement"]
    equation = {name: field for name, field in statement.items() if name != "relation"}
    for forged in (statement | {"relation": ">"}, statement | {"relation": "<="}, equation):
        assert not gs.check(verdict.certificate | {"statement": forged})
    identity = gs.prove("(x+1)^2 = x^2+2*x+1").certificate
    assert not gs.check(identity | {"statement": identity["statement"] | {"relation": ">"}})
