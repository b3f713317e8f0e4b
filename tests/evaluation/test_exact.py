import pickle
from fractions import Fraction
from itertools import islice

import pytest
import sympy
from sympy import Piecewise, Product, Sum, binomial, factorial, gamma, harmonic, oo
from sympy import Rational as R

import gibbs_symbolic as gs
from gibbs_symbolic import evaluate, rising
from gibbs_symbolic.errors import OutOfScope, TooLarge, Undefined
from gibbs_symbolic.evaluation import Formula
from gibbs_symbolic.evaluation.exact_sums import LONG

n, k, m, j, g, x, a, s, t, b, c = sympy.symbols("n k m j g x a s t b c")
LAW = (
    rising(k - g, j) * rising(g + n - k, m - j) / rising(n + g, m)
    * binomial(m, j) * rising(n + k + j, m - j) * rising(k, j) / rising(n, m)
)  # fmt: skip
MEAN = Sum(j * LAW, (j, 0, m))
TOMATO = {"n": 2586, "k": 1825, "g": "1/2"}


def test_the_tomato_library():
    assert sum(Formula(LAW).table("j", 0, 2000, {**TOMATO, "m": 2000})) == 1
    assert float(evaluate(LAW, **TOMATO, m=2000, j=1000)) == pytest.approx(4.84819883960738e-10, rel=1e-14)
    assert float(evaluate(MEAN, **TOMATO, m=2000)) == pytest.approx(811.1615081842044, rel=1e-15)


def test_a_sieved_value_agrees_with_its_enclosure_and_is_in_lowest_terms():
    values = {**TOMATO, "m": 10**5, "j": 40_000}
    exact = evaluate(LAW, **values)
    assert sympy.igcd(exact.p, exact.q) == 1
    assert abs(exact / R(evaluate(LAW, digits=40, **values)) - 1) < R(1, 10**39)


@pytest.mark.parametrize(
    ("expr", "values", "expected"),
    [
        (Sum((-1) ** (n - k) * k * binomial(n, k), (k, 0, n)), {"n": 1}, 1),
        (Sum((-1) ** (n - j) * gs.lah(n, j) * gs.lah(j, k), (j, k, n)), {"n": 4, "k": 4}, 1),
        (
            Sum((-1) ** k * binomial(n + b, n + k) * binomial(b + c, b + k) * binomial(c + n, c + k), (k, -n, n)),
            {"n": 2, "b": 1, "c": 3},
            60,
        ),
        (Sum(binomial(2 - t + s, a), (a, s + 1, 1), (s, 0, 0), (t, 0, 1)), {}, 3),
        (Sum(j, (j, 3, n)), {"n": 2}, 0),
        (Sum(binomial(n, k), (k, -oo, oo)), {"n": 4}, 16),
        (Sum(binomial(n, k) * gs.stirling(k, 1, 0), (k, 0, oo)), {"n": 3}, 8),
        (Sum(x**k / factorial(k), (k, 0, oo)), {"x": 0}, 1),
        (binomial(n, k), {"n": -1, "k": -1}, 0),
        (binomial(n, k), {"n": -1, "k": 3}, -1),
        (binomial(n, 2), {"n": 10**30}, 10**30 * (10**30 - 1) // 2),
        (1 / factorial(n), {"n": -1}, 0),
        (factorial(n) ** k, {"n": -1, "k": -2}, 0),
        (n**k, {"n": 0, "k": 0}, 1),
        (n**k, {"n": -1, "k": 10**30 + 1}, -1),
        (n**k, {"n": "4/9", "k": "-3/2"}, R(27, 8)),
        (gamma(x + n) / gamma(x), {"x": "-1/3", "n": 2}, R(-2, 9)),
        (sympy.beta(n, k), {"n": 2, "k": 3}, R(1, 12)),
        (harmonic(x + n, 2) - harmonic(x, 2), {"x": "-4/3", "n": 2}, 9 + R(9, 4)),
        (0.5 * x, {"x": 0.612}, R(153, 500)),
        (sympy.Symbol("n", positive=True) - n, {"n": 3}, 0),
        (Piecewise((oo, sympy.Eq(n, k)), (1 / (n - k), True)), {"n": 2, "k": 2}, oo),
        (sympy.fibonacci(n) + sympy.KroneckerDelta(n, k), {"n": 10, "k": 10}, 56),
        (Sum(k**3, (k, 1, n)), {"n": 10**12}, (10**12 * (10**12 + 1) // 2) ** 2),
    ],
)
def test_edge_cases(expr, values, expected):
    assert evaluate(expr, **values) == expected


@pytest.mark.parametrize(
    ("expr", "values"),
    [
        (Sum(1 / ((k - 20) * (k - 19)), (k, 0, n)), {"n": 19}),
        (Sum(1 / (k - 10**8), (k, 10**8, n)), {"n": 10**9}),
        (Sum(j, (j, 3, n)), {"n": 1}),
        (Product(j, (j, 3, n)), {"n": 1}),
        (n * gamma(n), {"n": 0}),
        (gamma(n) / gamma(n + k), {"n": 0, "k": 0}),
        (1 / binomial(n, k), {"n": 2, "k": 3}),
        (1 / (1 + 1 / n), {"n": 0}),
        (x * rising(n, k), {"n": 1, "k": -1}),
        (harmonic(n), {"n": -1}),
        (sympy.log(n), {"n": 0}),
        (sympy.Mod(n, k), {"n": 1, "k": 0}),
        (gs.lah(n, k), {"n": "1/2", "k": 0}),
    ],
)
def test_undefined(expr, values):
    with pytest.raises(Undefined):
        evaluate(expr, **values)


@pytest.mark.parametrize(
    "term", [binomial(k, 3), k * 2**k, k * factorial(k), rising(R(1, 2), k) / factorial(k), 1 / (k + 1)]
)
def test_long_sums_agree_with_their_tables_across_the_switch(term):
    for last in (LONG - 1, LONG + 5):
        assert evaluate(Sum(term, (k, 0, last))) == sum(Formula(term).table("k", 0, last, {}))


def test_sums_over_rows_and_columns_of_stirling_numbers():
    row = Sum(gs.stirling(n, k, a, s) * rising(x, k, a), (k, 0, n))
    assert evaluate(row, n=300, a="2/3", s="-7/3", x="1/5") == rising(R(1, 5) + R(7, 3), 300)
    columns = Sum(binomial(n, s) * gs.stirling(s, 2, a) * gs.stirling(n - s, k - 2, a), (s, 0, n))
    assert evaluate(columns, n=200, k=90, a="0.67") == binomial(90, 2) * gs.stirling(200, 90, "0.67")


def test_irrational_values_stay_exact():
    assert evaluate(gamma(x), x="7/3") == 4 * gamma(R(1, 3)) / 9
    assert evaluate(factorial(x), x="1/2") == sympy.sqrt(sympy.pi) / 2
    assert evaluate(rising(x, n), x=sympy.sqrt(2), n=2).expand() == 2 + sympy.sqrt(2)
    assert evaluate(Sum(x**k / factorial(k), (k, 0, oo)), x=2) == Sum(2**k / factorial(k), (k, 0, oo))


def test_symbolic_results():
    assert evaluate(MEAN, m=1) == k * (k - g) / (n * (n + g))
    assert evaluate(Sum(LAW, (j, 0, m)), n=50, k=20, m=40) == 1
    function = evaluate(MEAN, n=50, k=20, m=30)
    assert function.is_rational_function(g) and function.subs(g, R(1, 3)) == evaluate(MEAN, n=50, k=20, m=30, g="1/3")
    assert sympy.gcd(*sympy.fraction(function)).is_number
    assert evaluate(LAW, n=5, k=2, m=10**4, j=20).has(rising(g + 3, 9980))
    assert evaluate(gamma(x + n) / gamma(x), n=2) == x * (x + 1)
    assert evaluate(evaluate(binomial(n, k), n=-1), k=3) == -1
    weight = sympy.Function("V")
    assert evaluate(Sum(weight(n, k) * gs.lah(n, k), (k, 0, n)), n=2) == 2 * weight(2, 1) + weight(2, 2)


@pytest.mark.parametrize("expr", [LAW, -LAW + x, Sum(LAW, (j, 0, x)), Piecewise((LAW, j > 0), (0, True))])
def test_symbolic_results_with_long_numbers_can_be_shown(expr):
    result = evaluate(expr, **TOMATO, m=2000)
    for text in repr(result), sympy.latex(result), sympy.pretty(result):
        assert "exact fraction" in text and len(text) < 3000
    plain = result.func(*result.args)
    assert result == plain and plain == result and hash(result) == hash(plain) and result - plain == 0
    assert pickle.loads(pickle.dumps(result)) == result
    assert evaluate(result, j=7, x=2) == evaluate(expr, **TOMATO, m=2000, j=7, x=2)


def test_symbolic_values_are_put_in_at_once_and_not_captured():
    assert evaluate(n - 2 * k, n=k, k=n) == k - 2 * n
    assert evaluate(evaluate(Sum(j * x, (j, 0, n)), x=j), j=5, n=3) == 30


def test_names():
    with pytest.raises(ValueError, match="no free symbol named gama.*no value are g"):
        evaluate(g + n, gama=1, n=1)
    with pytest.raises(ValueError, match="none for g"):
        evaluate(g + n, digits=5, n=1)
    with pytest.raises(ValueError, match="gs.parse"):
        evaluate("n + 1", n=1)
    with pytest.raises(OutOfScope, match="not integers"):
        evaluate(Sum(j, (j, 0, n)), n="5/2")
    assert evaluate(n + 1, n=1, k=2) == 2


@pytest.mark.parametrize(
    "expr",
    [
        LAW.subs(j, m / 2), LAW.subs(j, 10**7), MEAN, harmonic(m), 2**m, (2 * x) ** m, gs.stirling(m, k, g),
        sympy.bell(m), Product(j**2 + g, (j, 1, m)), Sum(harmonic(j), (j, 1, m)),
    ],
)  # fmt: skip
def test_requests_that_are_too_large_say_what_would_fit(expr):
    with pytest.raises(TooLarge, match="would fit"):
        Formula(expr).value({**TOMATO, "m": 10**12})


def test_the_caller_sets_the_limit():
    with gs.size_limit(1000), pytest.raises(TooLarge):
        evaluate(factorial(n), n=1000)
    assert evaluate(factorial(n), n=1000) == factorial(1000)


def test_a_table_is_read_one_entry_at_a_time():
    assert list(islice(Formula(binomial(n, j)).table("j", 0, 10**15, {"n": 10**15}), 2)) == [1, 10**15]


def test_term_ratios_hold_on_the_whole_range_or_are_refused():
    up, down = Formula(j * binomial(n, j)).ratio("j", 1, 9, {"n": 9})
    assert Fraction(int(up(2)), int(down(2))) == Fraction(3 * 84, 2 * 36)
    assert Formula(j * binomial(n, j)).ratio("j", 0, 9, {"n": 9}) is None
    assert Formula(binomial(n, j)).ratio("j", 0, None, {"n": 9}) is None
    assert Formula(harmonic(j)).ratio("j", 1, 9, {}) is None


@pytest.mark.parametrize("digits", [None, 5])
def test_nested_sums_that_each_fit_are_refused_together(digits):
    nested = Sum(Sum(1 / (s + j), (s, 1, j)), (j, 1, n))
    with pytest.raises(TooLarge, match="once for each term"):
        evaluate(nested, digits, n=10**5)
    assert abs(evaluate(nested, digits, n=60) - sum(harmonic(2 * i) - harmonic(i) for i in range(1, 61))) < 1e-3


def test_a_sum_of_unrelated_stirling_numbers_is_refused_as_a_whole():
    with pytest.raises(TooLarge, match="once for each term"):
        evaluate(Sum(gs.stirling(2 * j, j, "2/3"), (j, 1, n)), n=10**4)


def test_formulas_pickle():
    assert pickle.loads(pickle.dumps(Formula(MEAN))).value({"n": 1, "k": 1, "g": "1/2", "m": 1}) == R(1, 3)
