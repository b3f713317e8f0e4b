"""Closed forms and recurrences, against direct summation."""

from fractions import Fraction
from itertools import product

import pytest
import sympy

import gibbs_symbolic as gs
from tests.proving import direct
from tests.proving.identities import PROBLEMS
from tests.proving.identities import read as read_problem
from tests.proving.textbook import PITMAN_YOR, read

GENERIC = {name: Fraction(3 + 4 * i, 101) for i, name in enumerate("abcdgrtx")}
n, m, k, g = map(read, "nmkg")
DOMAIN = [k >= 1, k <= n, g > 0, g < 1]
NEW_SPECIES = "C(m,j)*rf(k,j)*rf(k-g,j)*rf(g+n-k,m-j)*rf(n+k+j,m-j)/(rf(n,m)*rf(g+n,m))"
UNSEEN = "factorial(n-1)/factorial(k-1)*rf(g+n-k,k)*rf(k-g,j)*gamma(k+j)/(factorial(j)*gamma(n+k+j))"


def points(expr, assuming, top=5):
    symbols = sorted((symbol for symbol in expr.free_symbols if symbol.is_integer), key=str)
    for values in product(*(range(int(bool(symbol.is_positive)), top) for symbol in symbols)):
        point = GENERIC | {symbol.name: value for symbol, value in zip(symbols, values, strict=True)}
        if all(direct.holds(each, point) for each in assuming):
            yield point


def assert_equal(expr, closed, assuming):
    found = list(points(expr, assuming, top=9 if len(expr.free_symbols) < 3 else 4))
    assert found and all(direct.agree(expr, closed, point) for point in found)


CLOSED = [
    each for each in PROBLEMS if each["truth"] and each["rhs"] and "Sum" not in each["rhs"] and "oo" not in each["lhs"]
]


@pytest.mark.parametrize("problem", [pytest.param(each, id=each["id"]) for each in CLOSED if each["id"] != "G23"])
def test_each_problem_closes(problem):
    lhs, _, assuming = read_problem(problem)
    closed = gs.closed_form(lhs, assuming, timeout=120)
    assert not closed.has(sympy.Sum)
    assert_equal(lhs, closed, assuming)


@pytest.mark.parametrize(
    "text",
    [
        "Sum((-1)**k*C(n,k)**2,(k,0,n))",
        "Sum((-1)**k*C(n,k)*k**3,(k,0,n))",
        "Sum((-1)**k*C(n,k)*C(3*k,n),(k,0,n))",
        "Sum(C(n,2*k),(k,0,floor(n/2)))",
        "Sum(k**2*C(2,k),(k,0,n))",
        "Sum(C(n,k)*(1+2**k+k),(k,0,n))",
        "Sum(1/(k*(k+1)*(2*k+1)),(k,1,n))",
        "Sum(1/(k*(n+1-k)),(k,1,n))",
        "Sum(C(n,k)**2*H(k),(k,0,n))",
        "Sum(C(n,j),(j,0,k),(k,0,n))",
        "Sum((-1)**k*C(n,k)*C(m+k,s),(k,0,n))",
        f"Sum(k**2*{PITMAN_YOR},(k,1,n))",
    ],
)
def test_cases_parities_harmonic_numbers_and_order_reduction(text):
    closed = gs.closed_form(read(text), timeout=120)
    assert not closed.has(sympy.Sum)
    assert_equal(read(text), closed, [])


def test_a_sum_with_no_closed_form_may_become_an_indefinite_one():
    expr = read("Sum(1/C(n,k),(k,0,n))")
    (inner,) = (closed := gs.closed_form(expr)).atoms(sympy.Sum)
    assert not inner.function.has(n)
    assert_equal(expr, closed, [])


@pytest.mark.parametrize("text", ["Sum(factorial(k),(k,0,n))", "Sum(C(n,k),(k,0,m))", "Sum(C(n,k)*C(n+k,k),(k,0,n))"])
def test_none_exists(text):
    with pytest.raises(gs.NoClosedForm):
        gs.closed_form(read(text))


@pytest.mark.parametrize(
    "text", ["Sum(C(n-k,k),(k,0,n))", "Sum(C(n,3*k),(k,0,n))", "Sum(k**k,(k,1,n))", "Sum(sin(k),(k,0,n))"]
)
def test_none_found_is_not_none_exists(text):
    """The first two have closed forms in algebraic numbers."""
    with pytest.raises(gs.ClosedFormNotFound, match="no closed form found"):
        gs.closed_form(read(text))


@pytest.mark.parametrize(
    "texts",
    [
        ["C(5,n)*Sum(C(n,k)**3,(k,0,n))"],
        ["Sum(C(n,k)**2*x**k,(k,0,n))", "x>=1", "x<=1"],
        ["Sum(C(n,k)**2*x**k,(k,0,n))", "Eq(x**2,1)"],
        ["Sum(C(n,k)**3,(k,0,n))", "n**2<=30"],
    ],
)
def test_none_exists_is_not_said_of_a_narrow_domain_or_a_vanishing_factor(texts):
    expr, *assuming = map(read, texts)
    with pytest.raises(gs.ClosedFormNotFound):
        gs.closed_form(expr, assuming)


def test_the_mean_number_unseen():
    mean = read(f"Sum(j*{UNSEEN},(j,0,oo))")
    assert sympy.cancel(gs.closed_form(mean, [*DOMAIN, k < n]) - k * (k - g) / (n - k + g - 1)) == 0
    with pytest.raises(gs.Undefined, match="diverges"):
        gs.closed_form(mean, DOMAIN)


def test_the_mean_number_of_new_species_has_a_recurrence_of_first_order():
    found = gs.recurrence(read(f"Sum(j*{NEW_SPECIES},(j,0,m))"), m, DOMAIN, timeout=120)
    assert (found.order, found.start, found.initial) == (1, 0, {0: 0})
    mean = sympy.Symbol("M")
    following = (found.rhs - found.coefficients[0] * mean) / found.coefficients[1]
    assert sympy.cancel(following - (m + 1) * ((m + n + k) * mean + k * (k - g)) / ((n + m) * (n + m + g))) == 0


def test_the_second_moment_needs_no_second_sum():
    closed = gs.closed_form(read(f"Sum(j**2*{NEW_SPECIES},(j,0,m))"), DOMAIN, timeout=120)
    (inner,), mean = closed.atoms(sympy.Sum), sympy.Symbol("M")
    assert_equal(read(f"Sum(j*{NEW_SPECIES},(j,0,m))"), inner, DOMAIN)
    expected = (m * (2 * k - g) - k * (k - g) - (n + k - 1) * (g + n - k + m)) * mean + m * k * (k - g)
    assert sympy.expand(closed.xreplace({inner: mean}) - expected) == 0


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("Sum(C(n,k)**5,(k,0,n))", 3),
        ("Sum(C(2*n,k),(k,0,n))", 1),
        ("Sum((-1)**k*C(n,k),(k,0,n))", 1),
        ("Sum(C(n,k)*C(k,7),(k,0,n))", 1),
        ("Sum(C(n-k,k),(k,0,floor(n/2)))", 2),
        ("Sum(C(n,k)*H(k),(k,0,n))", 1),
        ("Sum(C(n,k)*C(k,j)**3,(j,0,k),(k,0,n))", 2),
        ("Sum(k*x**k,(k,0,n))", 1),
        ("C(2*n,n)", 1),
    ],
)
def test_a_recurrence_and_its_starting_values_give_the_whole_sequence(text, order):
    found = gs.recurrence(read(text), n, timeout=120)
    assert found.order == order and gs.check(found.certificate)
    values = [direct.value(found.initial[i], GENERIC) for i in range(len(found.initial))]
    while len(values) < 14:
        point = GENERIC | {"n": len(values) - order}
        *lower, lead = (direct.value(c, point) for c in found.coefficients)
        values.append(
            (direct.value(found.rhs, point) - sum(c * x for c, x in zip(lower, values[-order:], strict=True))) / lead
        )
    assert values == [direct.value(read(text), GENERIC | {"n": i}) for i in range(14)]


def test_sums_that_sympy_gets_wrong():
    def at(text, assuming=(), **point):
        return direct.value(gs.closed_form(read(text), assuming), point)

    assert at("Sum((-1)**(n-k)*k*C(n,k),(k,0,n))", n=1) == 1
    assert at("Sum((-1)**(n-j)*L(n,j)*L(j,k),(j,k,n))", [k <= n], n=3, k=3) == 1
    assert at("Sum((-1)**w*C(n+m,n+w)*C(m+s,m+w)*C(s+n,s+w),(w,-n,n))", n=2, m=1, s=3) == 60
    assert at("Sum(C(2-i+s,j),(j,s+1,1),(s,0,0),(i,0,1))") == 3
    with pytest.raises(gs.Undefined, match="n = 19"):
        at("Sum(1/((k-20)*(k-19)),(k,0,n))")
    assert gs.closed_form(read("Sum(1/(k*(k+1)*(2*k+1)),(k,1,oo))")) == 3 - 4 * sympy.log(2)
