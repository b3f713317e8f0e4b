"""Integrals, limits, derivatives, special functions and slow series, against classical values and mpmath."""

import mpmath
import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.errors import OutOfScope


def value(text, digits=30, **values):
    is_sympys = any(name in text for name in ("sin(", "cos(", "catalan("))
    names = {"integrate": sympy.Integral, "sum": sympy.Sum}
    binders = {name: lambda f, *limit, kind=kind: kind(f, limit) for name, kind in names.items()}
    expr = sympy.sympify(text, {**binders, "limit": sympy.Limit}) if is_sympys else gs.parse(text)
    return gs.evaluate(expr, digits, **values)


def classical(text):
    """A value by SymPy and mpmath alone."""
    return sympy.sympify(text).evalf(50)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("integrate(x^(-99/100)*(1-x)^(-1/2), x, 0, 1)", "beta(1/100, 1/2)"),
        ("integrate(x^300*(1-x)^400, x, 0, 1)", "gamma(301)*gamma(401)/gamma(702)"),
        ("integrate(log(x)*log(1-x), x, 0, 1)", "2 - pi**2/6"),
        ("integrate(log(x)^2*exp(-x), x, 0, oo)", "EulerGamma**2 + pi**2/6"),
        ("integrate(x^(1/2)/(exp(x)-1), x, 0, oo)", "gamma(3/2)*zeta(3/2)"),
        ("integrate((exp(-x)-exp(-3*x))/x, x, 0, oo)", "log(3)"),
        ("integrate((1-exp(-2*x))*x^(-4/3), x, 0, oo)", "3*2**(1/3)*gamma(2/3)"),
        ("integrate(exp(-x^2/2), x, -oo, oo)", "sqrt(2*pi)"),
        ("integrate(x*exp(-x-exp(-x)), x, -oo, oo)", "EulerGamma"),
        ("integrate(x^(-3/2)*exp(-1/(4*x)-x), x, 0, oo)", "2*sqrt(pi)*exp(-1)"),
        ("integrate(1/(1+x^2), x, oo, 0)", "-pi/2"),
        ("integrate(abs(x-1/3)^(-1/2), x, 0, 1)", "2*sqrt(1/3) + 2*sqrt(2/3)"),
        ("integrate(1/sqrt(1-x^2), x, -1, 1)", "pi"),
        ("integrate(log(sin(x)), x, 0, pi)", "-pi*log(2)"),
        ("integrate(exp(-x)*cos(x), x, 0, oo)", "1/2"),
        ("integrate(min(1, x)*exp(-x), x, 0, oo)", "1 - exp(-1)"),
        ("integrate(log(gamma(x)), x, 0, 1)", "log(2*pi)/2"),
        ("integrate(uppergamma(1/3, x), x, 0, oo)", "gamma(4/3)"),
        ("integrate(rising(x, 3)*exp(-x), x, 0, oo)", "14"),
        ("integrate(x*(-log(x))^(-1/3), x, 0, 1)", "gamma(2/3)/2**(2/3)"),
        ("limit(2*sum((-1)^k/factorial(k), k, 0, n - 1), n, oo)", "2/E"),
        ("integrate(exp(-x/10^6), x, 0, oo)", "10**6"),
        ("sum(harmonic(n)^2/n^2, n, 1, oo)", "17*pi**4/360"),
        ("sum((-1)^(n+1)*harmonic(n)/n, n, 1, oo)", "pi**2/12 - log(2)**2/2"),
        ("sum(1/n - log(1 + 1/n), n, 1, oo)", "EulerGamma"),
        ("sum(n^(-11/10), n, 1, oo)", "zeta(11/10)"),
        ("sum(n^(n-1)*exp(-n)/factorial(n), n, 1, oo)", "1"),
        ("sum(stirling(n, 3, 0)/(n*factorial(n)), n, 3, oo)", "zeta(4)"),
        ("sum(stirling(n, 2, 1/3)/factorial(n), n, 2, oo)", "9/2"),
        ("sum(stirling2(n, 3)/factorial(n), n, 0, oo)", "(E - 1)**3/6"),
        ("sum(bell(n)/factorial(n), n, 0, oo)", "exp(E - 1)"),
        ("sum(bernoulli(n)*5^n/factorial(n), n, 0, oo)", "5/(exp(5) - 1)"),
        ("sum(fibonacci(n)/2^n, n, 0, oo)", "2"),
        ("sum(catalan(n)/4^n, n, 0, oo)", "2"),
        ("sum(subfactorial(n)/(2^n*factorial(n)), n, 0, oo)", "2*exp(-1/2)"),
        ("sum(eulerian(n, 1)/factorial(n), n, 1, oo)", "E**2 - 2*E"),
        ("sum(zeta(n) - 1, n, 2, oo)", "1"),
        ("sum(sum(1/j^2, j, 1, n)/n^2, n, 1, oo)", "7*pi**4/360"),
        ("sum(2^(-n^2), n, 1, oo)", "Sum(2**(-n**2), (n, 1, 20))"),
        ("diff(gamma(x)*x^x, x)", "(gamma(x)*x**x).diff(x).subs(x, 1/3)"),
        ("diff(sum(x^k/k^2, k, 1, oo), x)", "-3*log(2/3)"),
    ],
)
def test_digits_agree_with_the_classical_value(text, expected):
    found = value(text, **({"x": "1/3"} if text.startswith("diff") else {}))
    assert abs(found / classical(expected) - 1) < 1e-29


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("limit((1 + 2/n)^n, n, oo)", "exp(2)"),
        ("limit(n*((1 + 1/n)^n - exp(1)), n, oo)", "-E/2"),
        ("limit(harmonic(n) - log(n), n, oo)", "EulerGamma"),
        ("limit(factorial(n)^(1/n)/n, n, oo)", "exp(-1)"),
        ("limit(n*(factorial(n)*exp(n)/(n^n*sqrt(2*pi*n)) - 1), n, oo)", "1/12"),
        ("limit(sum(3/(3 + i), i, 0, n - 1)/log(n), n, oo)", "3"),
        ("limit(sum(1/(n + i), i, 1, n), n, oo)", "log(2)"),
        ("limit(prod(1 - 1/i^2, i, 2, n), n, oo)", "1/2"),
        ("limit(stirling(n, 3, 0)/(factorial(n - 1)*log(n)^2), n, oo)", "1/2"),
        ("limit(stirling2(n, n - 2)/n^4, n, oo)", "1/8"),
        ("limit((-1)^n*binomial(1/2, n)*n^(3/2), n, oo)", "-1/(2*sqrt(pi))"),
        ("limit(sqrt(n)*binomial(n, floor(n/2))/2^n, n, oo)", "sqrt(2)/sqrt(pi)"),
        ("limit(n/log(n), n, oo)", "oo"),
        ("limit(n^1000/(1001/1000)^n, n, oo)", "0"),
        ("limit((2^x - 1)/x, x, 0)", "log(2)"),
        ("limit(gamma(x) - 1/x, x, 0)", "-EulerGamma"),
        ("integrate(integrate(x*y, y, 0, 1 - x), x, 0, 1)", "1/24"),
        ("hyper([-3, 2], [-5], 1/2)", "1 + 3/5 + 9/40 + 1/20"),
        ("hyper([1/2, 1/2], [2], 1)", "4/pi"),
        ("zeta(2) + polygamma(1, 1)", "pi**2/3"),
    ],
)
def test_exact_values(text, expected):
    assert value(text, None) == sympy.sympify(expected)


@pytest.mark.parametrize(
    "text",
    [
        "integrate(1/x, x, 0, 1)",
        "integrate(1/x, x, -1, 1)",
        "integrate(1/(x^2 - 2), x, 0, 2)",
        "integrate(1/log(x), x, 0, 2)",
        "sum(harmonic(n + 1) - harmonic(n), n, 1, oo)",
        "integrate(x^(-99/100), x, 1, oo)",
        "integrate(exp(x/1000)/x^100, x, 1, oo)",
        "integrate(1/(x*log(x)), x, 2, oo)",
        "integrate(x/(1 + x^2), x, -oo, oo)",
        "sum(harmonic(n)/n, n, 1, oo)",
        "sum(bernoulli(n)*7^n/factorial(n), n, 0, oo)",
        "sum((-1)^n*(1 + 1/n)^n, n, 1, oo)",
        "sum((-1)^n/(sqrt(n) + (-1)^n), n, 2, oo)",
        "limit((-1)^n, n, oo)",
        "hyper([1, 1], [2], 1)",
        "hyper([1, 1], [], 1/2)",
        "hyper([1], [-2], 1)",
        "zeta(1)",
        "polygamma(1, -2)",
    ],
)
@pytest.mark.parametrize("digits", [None, 15])
def test_what_diverges_is_undefined(text, digits):
    with pytest.raises(gs.Undefined):
        value(text, digits)


@pytest.mark.parametrize(
    "text",
    [
        "integrate(sin(x)/x, x, 0, oo)",
        "integrate(1/(exp(x) - 2), x, 0, 2)",
        "integrate(sqrt(x), x, -1, 1)",
        "limit(sin(x), x, oo)",
        "sum(sin(n)/n, n, 1, oo)",
        "hyper([1, 1], [2], 3)",
    ],
)
def test_what_cannot_be_certified_is_refused(text):
    with pytest.raises(OutOfScope):
        value(text, 15)


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("hyper([1/3, 4/3], [7/3], -5)", lambda t: mpmath.hyp2f1(t, 1 + t, 2 + t, -5)),
        ("hyper([1/3, 1/3], [2/3], 99/100)", lambda t: mpmath.hyp2f1(t, t, 2 * t, mpmath.mpf(99) / 100)),
        ("hyper([1/3], [3], -40)", lambda t: mpmath.hyp1f1(t, 3, -40)),
        ("hyper([1/3, 1, 1], [2, 2], -1)", lambda t: mpmath.hyp3f2(t, 1, 1, 2, 2, -1)),
        ("hyper([1, 1, 1], [2, 2], 1)", lambda t: mpmath.zeta(2)),
        ("zeta(1/3)", mpmath.zeta),
        ("polygamma(2, -1/3)", lambda t: mpmath.polygamma(2, -t)),
        ("uppergamma(-1/3, 2)", lambda t: mpmath.gammainc(-t, 2)),
        ("lowergamma(1/3, 2)", lambda t: mpmath.gammainc(t, 0, 2)),
    ],
)
def test_special_functions_agree_with_mpmath(text, reference):
    with mpmath.workdps(45):
        assert abs(mpmath.mpf(value(text)) / reference(mpmath.mpf(1) / 3) - 1) < 1e-29


def test_symbols_without_values_stay():
    a, x = sympy.symbols("a x")
    assert gs.evaluate(sympy.Integral(x**a, (x, 0, 1))) == sympy.Integral(x**a, (x, 0, 1))
    assert gs.evaluate(sympy.Derivative(x**a, x), a=3) == 3 * x**2
    assert gs.evaluate(sympy.Limit(a * x / (x + 1), x, sympy.oo), a=3) == 3
