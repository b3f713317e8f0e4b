import random

import flint
import mpmath
import pytest
import sympy
from sympy import E, EulerGamma, Product, Sum, binomial, factorial, gamma, harmonic, log, oo, pi, sqrt, zeta
from sympy import Rational as R

import gibbs_symbolic as gs
from gibbs_symbolic import evaluate, rising
from gibbs_symbolic.arithmetic import working_precision
from gibbs_symbolic.errors import OutOfScope, TooLarge, Undefined
from gibbs_symbolic.evaluation import Formula
from gibbs_symbolic.evaluation.in_balls import BALLS

n, k, x = sympy.symbols("n k x")
HALF, BILLION = R(1, 2), 10**9


def assert_digits(value, expected, digits):
    reference = sympy.N(expected, digits + 15)
    assert isinstance(value, sympy.Float)
    assert abs(R(value) / R(reference) - 1) < R(1, 10 ** (digits - 1))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (1 / (k * (k + 1) * (2 * k + 1)), 3 - 4 * log(2)),
        (1 / k**3, zeta(3)),
        (1 / k - 1 / (k + 1), 1),
        ((-1) ** k / k, -log(2)),
        (1 / (k**2 + 1), (pi / sympy.tanh(pi) - 1) / 2),
        ((-30) ** k / factorial(k), E**-30 - 1),
        (10 ** (5 * k) / factorial(k), E ** (10**5) - 1),
        (R(999, 1000) ** k / k, log(1000)),
        (rising(HALF, k) / factorial(k) / k, 2 * log(2)),
        (1 / binomial(2 * k, k) / k**2, pi**2 / 18),
        (1 / gamma(k / 2 + 1), E * (1 + sympy.erf(1)) - 1),
        (harmonic(k) / 2**k, 2 * log(2)),
        (harmonic(k, 2) / 2**k, pi**2 / 6 - log(2) ** 2),
        (sympy.exp(-k) * k, E / (E - 1) ** 2),
        (2**-k + 1 / k**2, 1 + pi**2 / 6),
        (sympy.Piecewise((k, k < 4), (2**-k, True)), 6 + R(1, 8)),
        (rising(R(37, 100) * k, 2) / factorial(k), E * (2 * R(37, 100) ** 2 + R(37, 100))),
    ],
    ids=str,
)
def test_infinite_series(term, expected):
    for digits in (1, 15, 60):
        assert_digits(evaluate(Sum(term, (k, 1, oo)), digits=digits), expected, digits)
    exact = evaluate(Sum(term, (k, 1, oo)))
    assert exact == expected if sympy.S(expected).is_Rational else exact.has(Sum)


@pytest.mark.parametrize("seed", range(25))
def test_gauss_sums_converge_exactly_when_they_should(seed):
    rng = random.Random(seed)
    a, b = (R(7 * rng.randint(-40, 400) + shift, 7) for shift in (1, 2))
    excess = R(rng.randint(-3, 9), 3)
    series = Sum(rising(a, k) * rising(b, k) / rising(a + b + excess, k) / factorial(k), (k, 0, oo))
    if excess <= 0:
        with pytest.raises(Undefined):
            evaluate(series)
    else:
        expected = gamma(a + b + excess) * gamma(excess) / gamma(a + excess) / gamma(b + excess)
        assert_digits(evaluate(series, digits=25), expected, 25)


@pytest.mark.parametrize(
    "term", [1 / k, (-1) ** k, 2**k + 1 / k, 1 / sqrt(k), harmonic(k) / k, factorial(k) / 9**k], ids=str
)
@pytest.mark.parametrize("digits", [None, 10])
def test_divergent_series_are_undefined(term, digits):
    with pytest.raises(Undefined, match="diverges"):
        evaluate(Sum(term, (k, 1, oo)), digits=digits)


@pytest.mark.parametrize("term", [sympy.sin(k) / k, sympy.sin(k**2)], ids=str)
def test_convergence_is_not_guessed(term):
    with pytest.raises(OutOfScope):
        evaluate(Sum(term, (k, 1, oo)))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (1 / k, log(BILLION) + EulerGamma + R(1, 2 * BILLION) - R(1, 12 * BILLION**2)),
        (1 / k**2, pi**2 / 6 - R(1, BILLION) + R(1, 2 * BILLION**2)),
        ((-1) ** k / k, -log(2) + R(1, 2 * BILLION) - R(1, 4 * BILLION**2)),
        (k**2, R(BILLION * (BILLION + 1) * (2 * BILLION + 1), 6)),
        (binomial(n, k) / n**k, sympy.exp(BILLION * log(1 + R(1, BILLION), evaluate=False), evaluate=False) - 1),
    ],
    ids=str,
)
def test_sums_of_a_billion_terms(term, expected):
    assert_digits(evaluate(Sum(term, (k, 1, n)), n=BILLION, digits=22), expected, 22)


@pytest.mark.parametrize(
    "term",
    [
        (k + 3) / (k + HALF) ** 2,
        rising(R(1, 3), k) / factorial(k) / (k + 1),
        (k - 70_000) * binomial(n, k) * (-1 / R(3)) ** k,
        rising(R(7, 2), k) * rising(R(1, 5), k) / factorial(k) ** 2,
    ],
    ids=str,
)
def test_short_routes_enclose_the_sum_of_all_the_terms(term):
    with working_precision(150):
        short = Formula(Sum(term, (k, 0, n))).value_in(BALLS, {"n": 110_000})
        terms = list(Formula(term).table_in(BALLS, "k", 0, 110_000, {"n": 110_000}))
        assert short.overlaps(sum(terms))
        assert short.rad() < sum(map(abs, terms)) * 1e-25


def test_a_long_sum_with_no_short_route_is_refused():
    with pytest.raises(TooLarge):
        evaluate(Sum(1 / (k * (n - k) + 1), (k, 0, n)), n=10**12, digits=10)


@pytest.mark.parametrize(
    ("expr", "values", "expected"),
    [
        (2**-n, {"n": 20_000}, R(1, 2**20_000)),
        (harmonic(x, 2), {"x": "1/2"}, 4 - pi**2 / 3),
        (harmonic(x), {"x": "-1/2"}, -2 * log(2)),
        (rising(x, n), {"x": sqrt(2), "n": 2}, 2 + sqrt(2)),
        (gs.stirling(n, 2, x), {"x": pi, "n": 4}, 7 * pi**2 - 18 * pi + 11),
        (gamma(x) * sympy.exp(x) * log(x), {"x": "1/3"}, -gamma(R(1, 3)) * E ** R(1, 3) * log(3)),
        (Product(1 + 1 / k**2, (k, 1, n)), {"n": 10**30}, sympy.sinh(pi) / pi),
        (Sum((-1) ** k * binomial(n, k) / (k + 1), (k, 0, n)), {"n": 3000}, R(1, 3001)),
    ],
)
def test_values(expr, values, expected):
    assert_digits(evaluate(expr, digits=25, **values), expected, 25)


def test_exact_zeros_and_infinities_end():
    assert evaluate(Sum((-1) ** k * binomial(n, k) / 3, (k, 0, n)), n=50, digits=10).is_zero
    assert evaluate(gamma(x + 1) - x * gamma(x), x="1/3", digits=10).is_zero
    assert evaluate(sympy.Piecewise((oo, n > 0), (0, True)), n=1, digits=10) is oo
    with pytest.raises(OutOfScope, match="cannot be told from zero"):
        evaluate(sympy.sin(x) ** 2 + sympy.cos(x) ** 2 - 1, x=1, digits=10)


def test_tables_of_digits_leave_the_precision_alone():
    before = flint.ctx.prec, mpmath.mp.prec
    formula = Formula(binomial(n, k) / 3**k - 1)
    for exact, value in zip(*(formula.table("k", 0, 300, {"n": 300}, d) for d in (None, 12)), strict=True):
        assert abs(R(value) - exact) <= abs(exact) / 10**11
        assert (flint.ctx.prec, mpmath.mp.prec) == before


def test_a_function_with_its_own_enclosure():
    class cube_root(sympy.Function):
        @staticmethod
        def enclose(x):
            return flint.arb(int(x)).root(3)

    assert_digits(evaluate(Sum(cube_root(k), (k, 1, 20)), digits=20), sum(sympy.cbrt(i) for i in range(1, 21)), 20)


@pytest.mark.parametrize("digits", [0, -1, 2.5, "many", n, 10**9])
def test_bad_digits(digits):
    with pytest.raises(ValueError, match="digits"):
        evaluate(pi, digits=digits)
