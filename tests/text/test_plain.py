import pytest
import sympy
from sympy import Eq, Rational, Sum, binomial, factorial, gamma, harmonic, oo

import gibbs_symbolic as gs
from gibbs_symbolic.text.parsing import parse_conditions, parse_sides
from gibbs_symbolic.text.source import ParseError

a, b, j, k, n, x, y = sympy.symbols("a b j k n x y")
V = sympy.Function("V")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sum(binomial(n,k)**2,(k,0,n))", Sum(binomial(n, k) ** 2, (k, 0, n))),
        ("sum(x^k/k!, k, 0, oo)", Sum(x**k / factorial(k), (k, 0, oo))),
        ("Sum(j*k, (j, 0, k), (k, -n, n))", Sum(j * k, (j, 0, k), (k, -n, n))),
        ("prod(x + j, j, 0, n-1)", sympy.Product(x + j, (j, 0, n - 1))),
        ("rf(x, n)/ff(y, n)", gs.rising(x, n) / gs.falling(y, n)),
        (
            "rising(x, n, 2) + stirling(n, k, a) + lah(n, k, b)",
            gs.rising(x, n, 2) + gs.stirling(n, k, a) + gs.lah(n, k, b),
        ),
        ("(1-gamma)_k", gs.rising(1 - sympy.Symbol("gamma"), k)),
        ("(x)_(n-1) * y", gs.rising(x, n - 1) * y),
        ("gamma(gamma)", gamma(sympy.Symbol("gamma"))),
        ("S + N + E + I + lambda + beta", sum(sympy.symbols("S N E I lambda beta"))),
        ("γ + Γ(x) − 1", sympy.Symbol("gamma") + gamma(x) - 1),
        ("V(n+1, k)", V(n + 1, k)),
        ("Rational(1,2) + 0.612 + 1e-3", Rational(1113, 1000)),
        ("-x^2", -(x**2)),
        ("2^3^2", 512),
        ("2**-k", 2 ** (-k)),
        ("a/b/x*y", a * y / (b * x)),
        ("a - b - -x", a - b + x),
        ("2n(n+1)", sympy.Mul(2, n, n + 1)),
        ("5! + binomial(5, 2)", 130),
        ("sum(H_k, k, 1, n)", Sum(harmonic(k), (k, 1, n))),
        ("sum(a_k, k, 1, n)", Sum(sympy.Function("a")(k), (k, 1, n))),
        ("k_star + n_1 + a_n", sum(sympy.symbols("k_star n_1 a_n"))),
        ("n! = n*(n-1)!", Eq(factorial(n), n * factorial(n - 1))),
        ("k <= n", k <= n),
    ],
)
def test_reads(text, expected):
    assert gs.parse(text) == expected


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("", ""),
        ("1/2n", "n"),
        ("n!/k!(n-k)!", "(n-k)!"),
        ("x^2y", "y"),
        ("2^n!", "!"),
        ("n!!", "n!!"),
        ("n choose k", "choose k"),
        ("sin x", "sin x"),
        ("x = n! for n", "for n"),
        ("n!=1", "!=1"),
        ("1 000", "000"),
        ("m - k* - 1", "* - 1"),
        ("k*+1", "*+1"),
        ("f(n+1)", "f(n+1)"),
        ("a(n)", "a(n)"),
        ("binomal(n, k)", "binomal(n, k)"),
        ("1 + C(n, k)", "C(n, k)"),
        ("1 + binomial(n)", "binomial(n)"),
        ("sum(k, k, 0)", "sum(k, k, 0)"),
        ("sum(k, 2, 0, n)", "sum(k, 2, 0, n)"),
        ("(a + b", "(a + b"),
        ("a + b]", "]"),
        ("a +", ""),
        ("oo - oo", "oo - oo"),
        ("a = b, n > 0", ", n > 0"),
        ("x.func", ".func"),
        ("__import__('os')", "'os')"),
    ],
)
def test_refuses_at_the_place(text, place):
    with pytest.raises(ParseError, match=rf"column {len(text) - len(place) + 1}\)"):
        gs.parse(text)


@pytest.mark.parametrize(
    "text",
    ["x/x", "x^2/x", "0*(1/x)", "1/x - 1/x", "1/(1/x)", "(1/x)^0", "0*(x-1)!", "gamma(x)/gamma(x)", "0*(1/0)", "(-1)!"],
)
def test_what_is_undefined_stays_undefined(text):
    with pytest.raises(gs.Undefined):
        gs.evaluate(gs.parse(f"1 + {text} + x"), x=0)


@pytest.mark.parametrize(
    ("text", "value"), [("binomial(-1,-1)", 0), ("binomial(-2,3)", -4), ("1/(-1)!", 0), ("0^0", 1), ("rf(3,-2)", "1/2")]
)
def test_conventions_hold_at_numbers(text, value):
    assert gs.evaluate(gs.parse(text)) == Rational(value)


def test_nothing_is_multiplied_out_or_decided():
    assert gs.parse("rf(x, 2000)") == gs.rising(x, 2000)
    assert gs.parse("1 = 2") == Eq(1, 2, evaluate=False)
    assert gs.parse("x = x") == Eq(x, x, evaluate=False)


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9",
        "1000000000!",
        "1e999999999",
        "(2x)^(10^12)",
        "*".join(["9^40000"] * 1000),
        "(" * 5000 + "x" + ")" * 5000,
        "x^" * 5000 + "x",
        r"\sqrt" * 3000 + " x",
        r"\sum_{k=0}^n" * 1000 + " k",
        "x+" * 10**6 + "x",
    ],
    ids=lambda text: text[:16],
)
def test_huge_input_is_refused(text):
    with pytest.raises(gs.TooLarge):
        gs.parse(text)


def test_chains_and_conditions():
    assert parse_sides("a = b = x") == [a, b, x]
    assert gs.parse("a = b = x") == sympy.And(Eq(a, b), Eq(b, x))
    assert parse_conditions(r"1 \le k \le n, x > 0") == [sympy.Le(1, k), k <= n, x > 0]
    assert parse_conditions("k!=0") == [sympy.Ne(k, 0)]
    assert parse_conditions("k <= n and x > 0") == [k <= n, x > 0]
    with pytest.raises(ParseError, match="words"):
        parse_conditions("n >= 0 integer")
    with pytest.raises(ParseError, match="inequality"):
        parse_conditions("k")


def test_given_symbols_are_used():
    whole = sympy.Symbol("n", integer=True)
    assert gs.parse("n + x", symbols={"n": whole}) == whole + x


@pytest.mark.parametrize(
    "cases",
    [
        lambda n, k: [(k / (n - k), k < n), (oo, True)],
        lambda n, k: [(1, Eq(sympy.Mod(n, 2), 0) | ((k < n) & sympy.Ne(k, 1))), (0, True)],
        lambda n, k: [(n + sympy.Piecewise((k, k > 2), (1, True)), (k > 1) & ((n < 2) | (n > 5))), (0, True)],
    ],
)
def test_printed_cases_read_back(cases):
    n, k = sympy.symbols("n k")
    formula = 2 * sympy.Piecewise(*cases(n, k)) + 1
    points = [{n: a, k: b} for a in range(8) for b in range(5)]
    read = gs.parse(str(formula))
    assert [read.subs(point) for point in points] == [formula.subs(point) for point in points]


@pytest.mark.parametrize("text", ["Piecewise()", "Piecewise((1,), (2, True))", "Piecewise((1, n & ))", "Piecewise((1"])
def test_malformed_cases_are_refused(text):
    with pytest.raises(ParseError):
        gs.parse(text)
