"""What is said beside a certificate: conditions, starting values, "none exists", and which symbols are integers."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest
import sympy
from sympy import Eq, Function, KroneckerDelta, Ne, Rational, Sum, Symbol, floor

import gibbs_symbolic as gs
from tests.proving import direct
from tests.proving.textbook import read

n, m, k, x = map(read, "nmkx")
HALF = "Rational(1,2)"


def prove(lhs, rhs, *assuming):
    return gs.prove(read(lhs), read(rhs), list(map(read, assuming)))


@pytest.mark.parametrize(
    "texts",
    [
        [f"Limit(rising(n*m+{HALF},3)/rising(n*m+3*{HALF},3),m,oo)", "1"],
        ["Limit(rising(x*m+1,3)/rising(x*m+2,3),m,oo)", "1", "x>=0"],
        ["Limit(H(n*m+1)-H(n*m),m,oo)", "0"],
        ["Limit(gamma(n*m+x)/gamma(n*m+x+1),m,oo)", "0", "x>0"],
        ["Sum(1/rising(n*k+x,3),(k,0,oo))", "1/rising(x,3)+Sum(1/rising(n*k+x,3),(k,1,oo))", "x>0"],
    ],
)
def test_a_denominator_that_stops_growing_spoils_a_limit_or_a_series(texts):
    assert prove(*texts).status != "proved"


def test_such_a_limit_is_proved_where_the_denominator_grows_and_refuted_where_it_does_not():
    limit = f"Limit(rising(n*m+{HALF},3)/rising(n*m+3*{HALF},3),m,oo)"
    assert prove(limit, "1", "n>=1")
    assert prove(limit, "1").counterexample == {"n": 0}
    assert gs.evaluate(gs.closed_form(read(limit)), n=0) == Rational(1, 7)


@pytest.mark.parametrize(
    ("texts", "condition"),
    [
        ([f"C(x+1,n+3*{HALF})", f"C(x,n+{HALF})+C(x,n+3*{HALF})"], "gamma(x + 1) is finite"),
        ([f"x*rising(x+1,{HALF})", f"(x+{HALF})*rising(x,{HALF})"], "gamma(x + 1/2) is finite"),
        (["Pow(y/x,-n)*y**n", "x**n"], "x != 0"),
        (["C(x,x-n)", "C(x,n)"], "gamma(x + 1) is finite"),
        (["rising(x,-n)*rising(x-n,n)", "1"], "rising(x, -n) is finite"),
        (["Sum(1/(x+k),(k,0,1))*x*(x+1)", "2*x+1"], "x + 1 != 0"),
        (["H(x+n+1)-H(x+n)", "1/(x+n+1)"], "harmonic(n + x) is finite"),
        (["(floor(n/2)+x)**2/(x**2-floor(n/2)**2)", "(x+floor(n/2))/(x-floor(n/2))"], "x + floor(n/2) != 0"),
        (["C(n,n/2)/(x+n)*(x**2-n**2)", "C(n,n/2)*(x-n)"], "n + x != 0"),
        (["Sum(Sum(1/(x+j),(j,0,k)),(k,0,n))", "Sum((n+1-j)/(x+j),(j,0,n))"], "j + x != 0 for k = 0..n, j = 0..k"),
    ],
)
def test_a_pole_in_a_parameter_is_among_the_conditions(texts, condition):
    verdict = prove(*texts)
    assert verdict and condition in verdict.conditions


def test_a_divisor_that_cancels_is_still_a_condition():
    assert gs.prove("1/x - 1/x + y = y").conditions == ("x != 0",)


@pytest.mark.parametrize("seed", range(4))
def test_a_side_with_no_condition_has_a_value_at_every_whole_and_half_parameter(seed):
    random, unconditional = Random(seed), 0
    for _ in range(25):
        base, length = random.choice([x, -x, x + n, 1 - x, x / 2, 2 * x + 1]), random.choice([n, -n, n - 1, 3, 2])
        factor = random.choice([gs.rising, gs.falling, sympy.binomial, sympy.Pow])(base, length)
        expr, bound = factor ** random.choice([1, -1]), random.choice([x > 0, x < 0, x > n, x < 1, x > -1])
        verdict = gs.prove(expr, expr, [bound])
        if verdict and not verdict.conditions:
            unconditional += 1
            for size, twice in product(range(4), range(-9, 10)):
                if direct.holds(bound, point := {"n": size, "x": Fraction(twice, 2)}):
                    direct.value(expr, point)
    assert unconditional


def test_an_isolated_pole_at_the_end_of_the_domain_is_no_counterexample():
    assert prove("Sum(x**(2*k)/factorial(2*k+1),(k,0,oo))", "(exp(x)-exp(-x))/(2*x)", "x>=0").status != "refuted"
    assert prove("(1009*x-288)*sin(x)/(2018*x**2-576*x)", "sin(x)/(2*x)").status != "refuted"
    assert prove("x/(n-2)", "x/(n-2)", "x>=0").counterexample["n"] == 2


@pytest.mark.parametrize("assumption", [Ne(n, 0), Ne(n, 1), Eq(n % 2, 1), n**2 > 3])
def test_an_excluded_point_does_not_start_a_recurrence_with_zero(assumption):
    found = gs.recurrence(read("Sum(C(n,k)**2,(k,0,n))"), n, [assumption])
    assert found.initial and all(value == sympy.binomial(2 * i, i) for i, value in found.initial.items())


def test_a_recurrence_starts_past_an_excluded_point_that_has_no_value():
    found = gs.recurrence(read("Sum(C(n,k),(k,0,n))/(n-2)"), n, [Ne(n, 2)])
    assert (found.start, found.initial) == (3, {3: 8})


def test_a_closed_form_has_no_case_for_an_excluded_point():
    assert gs.closed_form(read("Sum(C(n,k),(k,0,n))"), [Ne(n, 3)]) == 2**n


@pytest.mark.parametrize(
    "text",
    [
        "Sum(w/(w**2+1),(w,-n,n+200))",
        "Sum((-1)**i/(i+x),(i,1,n))-(-1)**n*(H((n+x)/2)-H((n+x-1)/2))/2",
        "Sum(factorial(k),(k,0,n))-V(n)",
    ],
)
def test_none_exists_is_said_only_where_its_theorem_applies(text):
    with pytest.raises(gs.ClosedFormNotFound):
        gs.closed_form(read(text))


def test_only_counts_are_taken_to_be_integers():
    z, j = Symbol("z"), Symbol("j")
    assert gs.closed_form(Sum(floor(z + read(HALF)), (k, 1, n))) == n * floor(z + read(HALF))
    for lhs, rhs in [
        (floor(z + read(HALF)), z),
        (sympy.Mod(2 * z, 2), 0),
        (Sum(1, (k, 1, floor(z))), z),
        (Sum(sympy.binomial(n, j), (j, 0, n)) + floor(j), 2**n + j),
        (Function("f")(z) * floor(z), Function("f")(z) * z),
    ]:
        assert gs.prove(lhs, rhs, [z > 0]).status == "refuted"


def test_an_index_letter_in_a_floor_or_a_delta_is_an_integer_and_the_verdict_says_so():
    assert gs.prove("floor(n/2) + ceil(n/2) = n").conditions == ("n is taken to be an integer",)
    assert gs.prove(r"\delta_{i,j}^2 = \delta_{i,j}")


def test_an_assumed_remainder_leaves_no_trace_in_a_closed_form():
    assert gs.closed_form(Sum(k, (k, 0, n)), [Eq(n % 2, 0)]).expand() == n**2 / 2 + n / 2
    assert gs.closed_form(Sum(k, (k, 0, n)), [Eq(n % 3, 1), Eq(n % 2, 0)]).expand() == n**2 / 2 + n / 2


def test_what_the_translation_does_not_know_is_not_dropped():
    assert gs.prove(KroneckerDelta(n, m, (0, 3)), KroneckerDelta(n, m)).counterexample == {"n": 4, "m": 4}
    assert gs.prove(KroneckerDelta(n, m, (0, 3)), KroneckerDelta(n, m), [n <= 3])
    a, b = sympy.symbols("A B", commutative=False)
    f, z = Function("f", commutative=False), Symbol("z", imaginary=True)
    p, q = sympy.MatrixSymbol("P", 2, 2), sympy.MatrixSymbol("Q", 2, 2)
    for lhs, rhs in [(a * b, b * a), (f(n) * f(m), f(m) * f(n)), (abs(z**2 + 1), z**2 + 1), (p * q, q * p)]:
        verdict = gs.prove(lhs, rhs)
        assert verdict.status == "undecided" and "out of scope" in verdict.reason


def test_a_function_with_declared_properties_is_not_refuted_by_one_without_them():
    f = Function("f", integer=True)
    assert gs.prove(sympy.Mod(2 * f(n), 1, evaluate=False), 0).status != "refuted"


def test_a_case_on_an_inner_index_stays_inside_its_sum():
    total = gs.parse("sum(k*sum([j <= k], j, 0, n), k, 0, n)")
    assert gs.evaluate(total, n=4) == gs.evaluate(total.subs(Symbol("n"), 4)) == 40
    assert gs.prove(total, "n*(n+1)*(n+2)/3")
    with pytest.raises(gs.GibbsError, match="out of the sum over j"):
        gs.prove(read("Sum(k*Sum(Piecewise((1,j<=k),(0,True)),(j,0,n)),(k,0,n))"), 0)


def test_an_index_is_not_taken_at_the_sign_that_its_symbol_declares():
    total = Sum(sympy.Abs(k, evaluate=False) * sympy.binomial(n, 50), (k, -n, n))
    assert gs.prove(total, 0).status == "refuted"
