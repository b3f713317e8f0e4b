"""What a verdict says of its domain and its conditions, and what bad input gets."""

import dataclasses
import pickle

import pytest
import sympy
from sympy import Eq, Ne, Sum, binomial, symbols

import gibbs_symbolic as gs
from tests.cli.running import gibbs
from tests.proving.textbook import read

n, x, y = map(read, "nxy")


def test_plain_symbols_that_count_are_integers_from_zero_and_the_verdict_says_so():
    n, k, x = symbols("n k x")
    verdict = gs.prove(Sum(binomial(n, k) * x**k, (k, 0, n)), (1 + x) ** n)
    assert verdict.status == "proved" and verdict.conditions == ("n is taken to be an integer",)
    assert verdict.domain == "n integer; x real; n >= 0"
    assert gs.prove(Sum(binomial(n, k), (k, 0, n)), 2**n, [n >= -1]).counterexample == {"n": -1}


def test_a_symbol_declared_an_integer_may_be_negative():
    n, k = symbols("n k", integer=True)
    assert gs.prove(Sum(binomial(n, k), (k, 0, n)), 2**n).counterexample == {"n": -1}


def test_poles_in_a_parameter_are_listed_unless_the_domain_excludes_them():
    sides = read("Sum((-1)**k*C(n,k)/(x+k),(k,0,n))"), read("factorial(n)/rising(x,n+1)")
    assert gs.prove(*sides).conditions == ("k + x != 0 for k = 0..n", "rising(x, n + 1) != 0")
    assert gs.prove(*sides, [x > 0]).conditions == ()


@pytest.mark.parametrize(
    ("lhs", "rhs", "assuming"),
    [
        (x * y, y, [Eq(x, 1)]),
        ((n - 3) / (n**2 - 9), 1 / (n + 3), [Ne(n, 3)]),
        (abs(x), x, [x > 0]),
        ((-1) ** n, 1, [Eq(n % 2, 0)]),
        (read("Sum((-1)**k*C(n,k),(k,0,n))"), 0, "n >= 1"),
    ],
)
def test_each_kind_of_assumption_is_needed_and_used(lhs, rhs, assuming):
    assert gs.prove(lhs, rhs, assuming).status == "proved"
    assert gs.prove(lhs, rhs).status == "refuted"


def test_a_counterexample_obeys_assumptions_that_are_not_linear():
    assert gs.prove(n, n**2, [n**2 < 2]).status == "checked"
    assert gs.prove(n, 0, [n**2 > 20]).counterexample == {"n": 5}


def test_what_is_out_of_scope_is_never_proved_but_may_be_refuted():
    verdict = gs.prove(sympy.sin(x) ** 2 + sympy.cos(x) ** 2, 1)
    assert verdict.status == "checked" and "out of scope" in verdict.reason and not verdict
    assert gs.prove(read("Sum(k**k,(k,1,n))"), n).counterexample == {"n": 2}


def test_a_multiplied_out_falling_factorial_is_refuted_where_it_starts():
    assert gs.prove(sympy.Mul(*(n - i for i in range(2000))), 0).counterexample == {"n": 2000}


def test_text_is_parsed():
    assert gs.prove("Sum(binomial(n,k),(k,0,n)) = 2^n").status == "proved"


def test_verdicts_and_recurrences_are_immutable_and_pickle():
    total = read("Sum(C(n,k)**2,(k,0,n))")
    for result in (gs.prove(total, read("C(2*n,n)")), gs.prove(total, 2**n), gs.recurrence(total, n)):
        assert pickle.loads(pickle.dumps(result)) == result
        with pytest.raises(dataclasses.FrozenInstanceError):
            result.domain = ""


def test_steps_name_the_induction_and_its_start():
    text = "\n".join(gs.prove(read("Sum(C(n,k)**2,(k,0,n))"), read("C(2*n,n)")).steps)
    assert "by induction on n" in text and "S(n) = T(n) = 1,  for n = 0" in text and "telescope" in text


def deep():
    expr = x
    for _ in range(200):
        expr = sympy.Function("f")(expr)
    return expr


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gs.prove(x, x, [x > 1, x < 0]), "no admissible point"),
        (lambda: gs.prove(n, n, [n == 1]), "sympy.Eq"),
        (lambda: gs.prove(n, n, [n]), "inequalities"),
        (lambda: gs.prove(n, n, timeout=-1), "timeout"),
        (lambda: gs.prove(n), "two expressions"),
        (lambda: gs.prove(n, [1]), "rhs must be"),
        (lambda: gs.prove(n / 3, n * (1 / 3)), "significant digits"),
        (lambda: gs.prove(deep(), 0), "nested"),
        (lambda: gs.recurrence(read("Sum(C(n,k),(k,0,n))"), x), "integer variables"),
        (lambda: gs.closed_form(read("Sum(k,(k,m,n))")), "reversed"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("statement", "model", "cause"),
    [
        ("sum(k, k, 0, n) = n(n+1)/2", None, ""),
        ("sum(k, k, 0, n) = n^2", None, "false"),
        ("sum(k/k, k, 0, n) = n + 1", None, "undefined"),
        ("E[K_n] = n", "Gnedin(1/2)", "false"),
    ],
)
def test_the_cause_and_the_integers_are_fields(statement, model, cause):
    verdict = gs.prove(statement, model=model)
    assert (verdict.cause, verdict.integers) == (cause, ("n",))


def test_a_verdict_that_is_out_of_time_has_that_cause():
    assert gs.prove("sum(binomial(n, k), k, 0, n) = 2^n", timeout=0).cause == "out of time"


def test_a_function_in_a_counterexample_is_shown_by_its_formula():
    verdict = gs.prove("f(n, k) = f(k, n)")
    for text in (repr(verdict), str(verdict.proof), gibbs("prove", "f(n, k) = f(k, n)").output):
        assert ", f(n, k) = 1/(" in text and "Lambda" not in text


def test_an_enclosure_of_zero_is_shown_as_zero():
    assert gs.prove("log(6) - log(2) - log(3) = sqrt(2)").reason.startswith("the left side is about 0 and")
