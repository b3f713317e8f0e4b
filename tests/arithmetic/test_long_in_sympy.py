import pickle
from functools import partial

import mpmath
import pytest
import sympy
from sympy import N, Rational, sqrt

import gibbs_symbolic as gs

x, y = sympy.symbols("x y")
LONG = gs.rising("1/3", 4000) / gs.rising("1/7", 4000)
ABOVE = sympy.Integer(LONG.p)


@pytest.mark.parametrize("printer", [str, repr, sympy.latex, partial(sympy.pretty, wrap_line=False)])
def test_whatever_holds_a_long_number_prints(printer):
    for expr in (
        *(sympy.Matrix([LONG, 1]), LONG + 1 / x, x - 2 * LONG * y, sqrt(LONG), x**LONG, (LONG * (x + 1) ** 2).expand()),
        *(x ** (1 / ABOVE), (1 / ABOVE) ** -x, gs.rising(LONG, x), sympy.Eq(x, 1 / ABOVE)),
    ):
        assert "exact" in printer(expr) and len(printer(expr)) < 1000


def test_a_plain_long_number_is_shown_like_a_result():
    twice = sympy.Integer(2) * LONG
    assert repr(twice) == repr(2 * LONG) and str(twice) == gs.fraction_text(twice)
    assert sympy.srepr(twice) == sympy.srepr(2 * LONG)
    assert sympy.lambdify(x, twice * x)(0.5) == pytest.approx(float(LONG), rel=1e-15)
    assert gs.evaluate(y - x, y=LONG) == LONG - x == twice / 2 - x


def test_proofs_and_closed_forms_with_long_numbers_print():
    assert str(gs.prove("sum(2^k,k,0,20000) = 2^20001-1")).startswith("proved")
    assert "exact" in repr(gs.closed_form("sum(binomial(n+k,k),k,0,2000)"))


def test_roots_are_not_factored():
    variance = gs.PitmanYor("0.6123", "741.37").given(n=2586, k=1825).new_species(2586).variance()
    root = float(variance) ** 0.5
    assert N(sqrt(variance)) == pytest.approx(root) and N(1 / sqrt(variance)) == pytest.approx(1 / root)
    assert N(sqrt(2) * sqrt(variance) * sqrt(sympy.Integer(8) * variance)) == pytest.approx(4 * root**2)
    assert sqrt(variance**2) == variance and sqrt(-(variance**2)) == sympy.I * variance


@pytest.mark.parametrize("base", ["292/1021", "-292/1021", "12"])
def test_a_high_root_is_quick(base):
    exponent = Rational(-148641256, 1041537223)
    value = gs.evaluate(gs.parse("x^y"), x=base, y=exponent)
    assert complex(value) == pytest.approx(complex(mpmath.power(float(Rational(base)), float(exponent))))


def test_huge_indices_and_a_logarithm_with_a_base():
    n = 10**20
    assert gs.stirling2(n, 1) == 1 and gs.stirling2(n, n - 2) == sympy.binomial(n, 3) * (3 * n - 5) / 4
    assert str(gs.evaluate(sympy.log(x, y, evaluate=False), x=8, y=3, digits=15)) == "1.89278926071437"


def test_the_digits_of_zero_equal_zero():
    zero = gs.lah(2, 3, digits=10)
    for value in (zero, pickle.loads(pickle.dumps(zero)), gs.evaluate(x - 1, x=1, digits=5)):
        assert value.is_Float and value == 0 and value == 0.0 and value in {0} and value != 1 and value != x
        assert (value != 0) is False
