"""The notation and the models' formulas under SymPy's own tools, against gamma functions and exact values."""

import copy
import pickle

import mpmath
import numpy as np
import pytest
import sympy
from sympy import N, Rational, S, factorial, gamma, lambdify, limit, log, oo, series

import gibbs_symbolic as gs
from gibbs_symbolic import falling, lah, rising, stirling, stirling2

x, y, a, t, g, z, n, k, m = sympy.symbols("x y alpha theta gamma zeta n k m")
h = S.Half
MEAN = gs.PitmanYor(a, t).given(n=10, k=4).new_species(m).mean()


def close(value, expected, tolerance=1e-12):
    return abs(complex(sympy.sympify(value) / expected) - 1) < tolerance


def in_gammas(x, n):
    return gamma(x + n) / gamma(x)


FORMS = [
    (rising(x, n), in_gammas(x, n)),
    (falling(x + 9, n), in_gammas(x + 10 - n, n)),
    (rising(2, n, x), x**n * in_gammas(2 / x, n)),
    (falling(9, n, x), x**n * in_gammas(9 / x - n + 1, n)),
    (lah(n, 2, -x), n * (n - 1) / 2 * in_gammas(2 + x, n - 2)),
    (stirling(n, 1, x), in_gammas(1 - x, n - 1)),
    (gs.factorial_coefficient(n, 1, x), x * in_gammas(1 - x, n - 1)),
    (gs.connection(n, 1, -1, -x), in_gammas(1 - x, n - 1)),
    (gs.connection(n, 2, 0, x), x ** (n - 2) * (2 ** (n - 1) - 1)),
    (gs.bell_polynomial(3, 2, [1, rising(x, n)]), 3 * in_gammas(x, n)),
]


@pytest.mark.parametrize(("ours", "gammas"), FORMS, ids=str)
def test_each_tool_agrees_with_the_gamma_form(ours, gammas):
    point, exact = {x: 1 / 3, n: 6}, {x: Rational(1, 3), n: 6}
    value, slope = N(gammas.subs(exact), 30), N(gammas.diff(x).subs(exact), 30)
    assert ours.subs(point).is_Float and close(ours.subs(point), value)
    assert close(ours.subs({x: 1 / 3, n: 6.0}), value) and close(ours.evalf(subs=point), value)
    assert close(N(ours.diff(x).subs(point)), slope) and close(N(ours.diff(x).subs(exact)), slope)
    for module in ("numpy", "scipy", "mpmath", "math"):
        assert close(lambdify((x, n), ours, module)(1 / 3, 6), value)
        assert close(lambdify((x, n), ours.diff(x), module)(1 / 3, 6), slope)
    assert close(sympy.nsolve(ours.subs(n, 6) - value, x, 0.33), 1 / 3, 1e-9)
    assert close(N(sympy.simplify(ours).subs(exact)), value)
    assert close(N(limit(ours, x, exact[x]).subs(n, 6)), value)
    line = series(ours.subs(x, exact[x] + y), y, 0, 2).removeO()
    assert close(N(line.diff(y).subs(n, 6)), slope)
    assert pickle.loads(pickle.dumps(ours)) == copy.deepcopy(ours) == ours


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (rising(1, n) / factorial(n), 1),
        (falling(n, n) / factorial(n), 1),
        (falling(5, n) * factorial(n), 0),
        (rising(n, 3) / n**3, 1),
        (stirling2(n, 2) / 2**n, h),
        (stirling2(n, n - 1) / n**2, h),
        (stirling(n, n - 1, a) / n**2, h - a / 2),
        (stirling(n, 2, h) / gamma(n - h), 2 / sympy.sqrt(sympy.pi)),
        (stirling(n, 2, 0) / gamma(n) / log(n), 1),
        (lah(n, 2 * n), 0),
        (stirling(n, 1, 1), 0),
        (gs.Gnedin("1/2").species(n).pmf(2), Rational(1, 8)),
    ],
    ids=str,
)
def test_limits_as_n_grows(expr, expected):
    assert limit(expr, n, oo) == expected


@pytest.mark.parametrize(
    "call",
    [
        lambda: limit(stirling2(2 * n, n) / factorial(n), n, oo),
        lambda: limit(stirling2(n, 2), n, -oo),
        lambda: limit(falling(h, n) / factorial(n), n, oo),
        lambda: limit(stirling(n, 1, a) / (1 - a), a, 1),
        lambda: limit(gs.NormalizedGeneralizedGamma(h, 1).weight(n, 2) / factorial(n), n, oo),
        lambda: limit(rising(x, n), x, -2),
        lambda: series(rising(x, n, a), a, 0, 2),
    ],
)
def test_an_unknown_limit_is_an_error(call):
    with pytest.raises(NotImplementedError):
        call()


def test_series_keep_their_terms():
    assert series(1 / rising(x, 3), x, 0, 2).removeO() == 1 / (2 * x) - Rational(3, 4) + 7 * x / 8
    assert series(rising(x, 3) / x**3, x, oo, 2).removeO() == 1 + 3 / x
    assert series(1 / rising(x, n), x, 0, 1).removeO().subs(n, 3).expand() == 1 / (2 * x) - Rational(3, 4)
    assert series(stirling(n, 2, a), a, 0, 2).removeO().subs(n, 4).doit() == 11 - 18 * a
    assert limit(falling(x, n), x, 5) == falling(5, n)
    assert rising(-3, n).rewrite(gamma).subs(n, 2) == 6


@pytest.mark.parametrize(("model", "at"), [(gs.Gnedin(g), 2), (gs.Gnedin(g, 3), 1)], ids=str)
def test_series_of_sums_and_products(model, at):
    mean = model.given(n=5, k=2).new_species(m).mean()
    assert series(1 / mean.subs(m, 3), g, at, 1) == series(1 / gs.evaluate(mean, m=3), g, at, 1)


def test_pitman_yor_mean():
    point = {a: 0.5, t: 1, m: 5}
    assert close(MEAN.subs(point), 1.2619958, 1e-7) and close(N(MEAN.diff(t).subs(point)), 0.3135617, 1e-6)
    dirichlet = gs.Dirichlet(1).given(n=10, k=4).new_species(5).mean()
    for near_zero in (limit(MEAN.subs(t, 1), a, 0), series(MEAN.subs(t, 1), a, 0, 1).removeO()):
        assert near_zero.subs(m, 5) == dirichlet


@pytest.mark.parametrize("alpha", [0, h, -1, 2])
def test_derivatives_of_stirling_numbers(alpha):
    slope = stirling(n, k, a, 4 * a - 10).diff(a).subs({n: 7, k: 3, a: alpha})
    assert slope.doit() == stirling(7, 3, a, 4 * a - 10).diff(a).subs(a, alpha)


@pytest.mark.parametrize(
    ("model", "values", "size"),
    [
        (gs.PitmanYor, {a: h, t: 1}, 3000),
        (gs.Dirichlet, {t: h}, 3000),
        (gs.Gnedin, {g: h}, 3000),
        (gs.Gnedin, {g: 1, z: 3}, 300),
        (lambda alpha: gs.Fisher(alpha, 7), {a: -h}, 3000),
        (gs.NormalizedGeneralizedGamma, {a: h, t: 1}, 4),
    ],
)
def test_formulas_of_models_do_not_overflow(model, values, size):
    for quantity in (lambda law, **d: law.mean(**d), lambda law, **d: law.pmf(3, **d)):
        formula = quantity(model(*values).given(n=5, k=2).new_species(m))
        expected = quantity(model(*values.values()).given(n=5, k=2).new_species(size), digits=20)
        floats = {symbol: float(value) for symbol, value in {**values, m: size}.items()}
        for module in ("numpy", "scipy", "mpmath"):
            assert close(lambdify(list(floats), formula, module)(*floats.values()), expected)
        assert close(N(formula.subs(floats)), expected) and close(formula.evalf(subs=floats), expected)
        assert pickle.loads(pickle.dumps(formula)) == formula


def test_a_long_sum_is_added_whole():
    posterior = gs.Gnedin("1/2").given(n=5, k=2)
    mean, expected = posterior.new_species(m).mean(), posterior.new_species(200).mean()
    assert close(N(mean.subs(m, 200)), expected) and mean.subs(m, 200).doit() == expected
    assert N(sympy.Sum(rising(2, k), (k, 0, m))).has(sympy.Sum)
    tiny = sympy.Sum(rising(2, k) / 10**60, (k, 0, 150))
    assert close(N(tiny), sum(factorial(i + 1) for i in range(151)) / 10**60)


def test_lambdify_keeps_its_manners():
    grid = lambdify((a, t, m), MEAN, "numpy")(np.array([0, 0.5]), 1, np.array([[5], [5000]]))
    assert grid.shape == (2, 2) and grid.dtype == float and np.isnan(grid[:, 0]).all()
    assert lambdify(x, rising(x, 3))(1j) == -3 + 1j
    assert lambdify(x, rising(sympy.Function("f")(x), 3), [{"f": abs}, "numpy"])(-1) == 6
    assert lambdify(x, rising(x, 3) + 1, [{"rising": lambda *_: 7}])(1) == 8
    with mpmath.workdps(40):
        assert abs(lambdify(x, rising(x, h), "mpmath")(1) - mpmath.sqrt(mpmath.pi) / 2) < 1e-39
    with pytest.raises(ValueError, match="needs a number"):
        lambdify(x, rising(x, n))(1)


def test_floats():
    assert rising(0.5, 3) == Rational(15, 8) and gs.evaluate(rising(x, 3), x=0.5) == Rational(15, 8)
    assert abs(rising(x, 3).subs(x, sympy.Float(1, 40) / 3) - Rational(28, 27)) < 1e-39
    assert rising(x, -2).subs(x, 1.0) is sympy.zoo
    assert close(rising(x, n).subs({x: 1.5 + 2j, n: 0.5}), complex(mpmath.rf(1.5 + 2j, 0.5)))


@pytest.mark.parametrize(
    "text",
    [
        "sum(k/k,k,0,n)=n+1",
        "prod(k/k,k,0,n) = 1",
        "0*(1/x) + 1/x - 1/x < 1/(1/x)",
        "binomial(n,n) + rising(-1,-1) + gamma(0) + factorial(-1) + harmonic(-1) + stirling(3,2,a)",
        "log(1) + exp(log(x)) + mod(x,x) + min(x,x) + max(1,2) + abs(-x) + floor(floor(x)) + kroneckerdelta(n,n)",
    ],
)
def test_a_statement_is_copied_as_written(text):
    statement = gs.parse(text)
    for copied in (pickle.loads(pickle.dumps(statement)), copy.deepcopy(statement)):
        assert copied == statement and sympy.srepr(copied) == sympy.srepr(statement)


def test_a_copied_statement_keeps_its_verdict():
    assert gs.prove(copy.deepcopy(gs.parse("sum(k/k,k,0,n)=n+1"))).status == "refuted"
