import operator
import os
import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import flint
import gmpy2
import numpy as np
import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.arithmetic import decimal_text, exact, progress, to_ball, to_mpq, to_sympy, whole
from gibbs_symbolic.errors import OutOfScope
from gibbs_symbolic.numerics.precision import certify

R = sympy.Rational


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (3, 3), (np.int64(3), 3), (gmpy2.mpz(3), 3), (flint.fmpz(3), 3), (3.0, 3), ("1e3", 1000), (1e22, 10**22),
        (Fraction(1, 3), R(1, 3)), (gmpy2.mpq(1, 3), R(1, 3)), (flint.fmpq(1, 3), R(1, 3)), (" -1 / 3", R(-1, 3)),
        (0.612, R(153, 250)), ("0.612", R(153, 250)), (np.float64(0.612), R(153, 250)), (np.float32(0.1), R(1, 10)),
        (Decimal("0.612"), R(153, 250)), (sympy.Float(0.612), R(153, 250)), (1e-7, R(1, 10**7)), (".5", R(1, 2)),
        (gmpy2.mpfr("0.5"), R(1, 2)), (gmpy2.mpfr("0.612"), R(153, 250)),
        (0.1 * sympy.Symbol("x"), sympy.Symbol("x") / 10),
    ],
)  # fmt: skip
def test_every_kind_of_input_is_read_exactly(value, expected):
    result = exact(value, "alpha")
    assert result == expected
    assert not result.has(sympy.Float)


@pytest.mark.parametrize(
    "value",
    [float("nan"), float("inf"), sympy.nan, sympy.oo, "1/0", "x", "", "1/2/3", "1e9999999", True, None, 1j, [1]],
)
def test_bad_input_names_the_argument(value):
    with pytest.raises(ValueError, match="alpha"):
        exact(value, "alpha")


def test_a_rounded_float_is_refused_with_the_spelling_to_use():
    with pytest.raises(ValueError, match='"1/3"'):
        exact(1 / 3, "gamma")


@pytest.mark.parametrize("value", [-1, 2.5, "1/2", sympy.pi, sympy.Symbol("x", negative=True)])
def test_counts_are_whole(value):
    with pytest.raises(ValueError, match="m must be a whole number"):
        whole(value, "m")


@pytest.mark.parametrize("ground_types", ["python", "gmpy", "flint"])
def test_conversions_under_each_ground_type(ground_types):
    script = """
import flint, gmpy2, sympy, gibbs_symbolic as gs
x, k = sympy.symbols("x k")
total = sympy.Sum(gs.stirling(20, k, x) * gs.rising(2, k, x), (k, 0, 20))
for third in gmpy2.mpq(1, 3), flint.fmpq(1, 3):
    assert gs.rising(third, gmpy2.mpz(2), flint.fmpz(1)) == sympy.Rational(4, 9)
    assert gs.evaluate(total, x=third) == gs.evaluate(total) == sympy.factorial(21)
    assert gs.evaluate(x + k, x=third) == k + sympy.Rational(1, 3)
"""
    subprocess.run([sys.executable, "-c", script], env={**os.environ, "SYMPY_GROUND_TYPES": ground_types}, check=True)


@pytest.mark.parametrize("q", [1, 7**3000, 7**30000], ids=["integer", "middling", "long"])
def test_long_numbers_behave_like_plain_ones(q):
    p = 3**5000 if q == 7**3000 else 3**60000
    long, plain = to_sympy(gmpy2.mpq(p, q)), R(p, q)
    assert long == plain and plain == long and hash(long) == hash(plain)
    assert long.is_Integer == (q == 1)
    assert pickle.loads(pickle.dumps(long)) == plain
    assert long.evalf(30) == plain.evalf(30)
    assert gs.fraction_text(long) == str(long) == f"{long}" == str(gmpy2.mpq(p, q))
    for operation in (lambda x: 1 - x, lambda x: 0 + x * x, lambda x: -x / R(2, 3), lambda x: 5 / x, lambda x: x**-2):
        assert operation(long) == operation(plain)
        assert repr(operation(long))
    assert long - plain is sympy.S.Zero and long / 0 is sympy.zoo
    assert long > 0 and long <= plain and not long < plain


def test_long_numbers_stay_exact_and_printable_beside_other_types():
    long, plain, x = to_sympy(gmpy2.mpq(3**20000, 7)), R(3**20000, 7), sympy.Symbol("x")
    for other in (Fraction(2, 5), gmpy2.mpq(2, 5), np.int64(4), gmpy2.mpz(4), flint.fmpq(2, 5), x, x + 1):
        same = exact(other, "other")
        for operation in (operator.add, operator.sub, operator.mul, operator.truediv):
            assert operation(long, other) == operation(plain, same) and len(repr(operation(long, other))) < 200
            assert operation(other, long) == operation(same, plain) and len(repr(operation(other, long))) < 200
    assert (long // 5, long % 5) == (plain // 5, plain % 5) and repr(long // 5)
    assert Fraction(long) == Fraction(3**20000, 7)
    assert sympy.Matrix([1, x]) * long == sympy.Matrix([plain, plain * x])


def test_a_million_digits_print_briefly():
    limit = sys.get_int_max_str_digits()
    value = to_sympy(gmpy2.mpq(1, gmpy2.mpz(10) ** 999_999 * 3))
    assert repr(value) == "<3.33333333333333e-1000000, exact fraction of 1 over 1,000,000 digits>"
    assert all(len(text) < 200 for text in (sympy.latex(value), sympy.pretty(value), value._repr_latex_()))
    assert len(gs.fraction_text(value)) == 1_000_002
    assert decimal_text(value, 3) == "3.33e-1000000"
    assert sys.get_int_max_str_digits() == limit


def test_what_python_can_print_is_printed_whole():
    assert str(to_sympy(gmpy2.mpq(10**4000, 3))) == str(R(10**4000, 3))
    assert sympy.latex(to_sympy(gmpy2.mpq(10**4000, 3))) == sympy.latex(R(10**4000, 3))


def test_certify_outlasts_cancellation_and_restores_the_precision():
    before = flint.ctx.prec
    value = certify(lambda: (1 + to_ball(Fraction(1, 3 * 10**200))) - 1, 30)
    assert abs(to_mpq(R(value)) * 3 * 10**200 - 1) < 1e-29
    with pytest.raises(OutOfScope):
        certify(lambda: flint.arb.pi().sin(), 5)
    assert flint.ctx.prec == before


@pytest.mark.parametrize("terminal", [True, False])
def test_long_work_shows_progress_only_on_a_terminal(terminal, monkeypatch, capsys):
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(sys.modules[progress.__module__], "DELAY_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    assert list(progress(range(5), 5, "summing")) == [0, 1, 2, 3, 4]
    assert ("summing" in capsys.readouterr().err) == terminal
