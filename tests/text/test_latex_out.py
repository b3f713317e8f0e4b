import contextlib
from itertools import product

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sympy import Rational, binomial, factorial, gamma

import gibbs_symbolic as gs

k, n, x = sympy.symbols("k n x")
NAMES = "k n x e f H gamma lambda k_star n_1 alpha_j x_hat rate k_star_prime n_old C_n B_1"
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=250)

atoms = st.sampled_from([*sympy.symbols(NAMES), *map(Rational, [2, 10, -1, -3, "1/2", "-5/3"])])
letters = st.sampled_from(sympy.symbols("k n x"))


def compounds(parts):
    parts = parts.filter(lambda part: not part.has(sympy.zoo, sympy.nan, sympy.oo, -sympy.oo))
    return st.one_of(
        st.builds(sympy.Add, parts, parts),
        st.builds(sympy.Mul, parts, parts, parts),
        st.builds(lambda a, b: a / (b + x), parts, parts),
        st.builds(sympy.Pow, parts, st.sampled_from([2, -2, k, -n, n - k, Rational(1, 2), Rational(-2, 3)])),
        st.builds(gs.rising, parts, letters, st.one_of(st.just(1), parts)),
        st.builds(gs.falling, parts, letters),
        st.builds(lambda a, b: gs.stirling(n, k, a + x, b), parts, parts),
        st.builds(binomial, parts, letters),
        st.builds(
            lambda f, a: f(a + x), st.sampled_from([gamma, factorial, sympy.harmonic, sympy.exp, sympy.log]), parts
        ),
        st.builds(sympy.Function("V"), parts, parts),
        st.builds(lambda big, a: big(a, (k, 0, n)), st.sampled_from([sympy.Sum, sympy.Product]), parts),
    )


@seeded
@given(st.recursive(atoms, compounds, max_leaves=8))
def test_round_trip(expr):
    assume(not expr.has(sympy.I, sympy.zoo, sympy.nan))
    assert gs.parse(gs.latex(expr, tidy=False)) == expr


PIECES = r"""\frac \binom \choose \sum \prod \Gamma \sqrt \uparrow \overline \left \infty \atop \bmod \log \\ \quad $ &
    = < _ ^ { } { } ( ) ( ) [ ] | , . ! + - / * ** ' 0 1 23 1.5 k n S V H C e oo sum rf gamma Pr _{k=0}^n _{n,k} (n,k)
    {x} \begin{cases} \end{cases} \begin{pmatrix} \end{pmatrix} \text{otherwise} \mathcal{C} é
    \psi \wedge \mathbb{1} ^* _{\mathrm{old}} _{i<j<n} _{i,j=1}^n ^{[ \boxed !! \Sigma E"""


@settings(seeded, max_examples=1000)
@given(st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=9).map("".join))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(gs.GibbsError):
        assert isinstance(gs.latex(gs.parse(text)), str)


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (gamma(x + n) / gamma(x), r"\left(x\right)_{n}"),
        (gamma(x) / gamma(x + n), r"\frac{1}{\left(x\right)_{n}}"),
        (gamma(n + 1) / gamma(k + 1) / gamma(n - k + 1), r"\binom{n}{k}"),
        (factorial(n) / factorial(k), r"\frac{n!}{k!}"),
        (gamma(2 * x) / gamma(x), r"\frac{\Gamma\left(2 x\right)}{\Gamma\left(x\right)}"),
        (sympy.ff(x, n), r"\left(x\right)_{n \downarrow}"),
        (x - k + n - 1, "n + x - k - 1"),
        (sympy.Function("S")(n + 1), r"\operatorname{S}\left(n + 1\right)"),
        (1 - sympy.Symbol("gamma"), r"1 - \gamma"),
        (sympy.Symbol(r"a}\input{b} $%"), r"\mathit{a\}\backslash{}input\{b\}\ \$\%}"),
    ],
)
def test_prints(expr, text):
    assert gs.latex(expr) == text


def test_tidying_keeps_the_value_wherever_there_is_one():
    expr = gamma(x + n) * gamma(n + 1) * gamma(x + 1) / (gamma(x) * gamma(k + 1) * gamma(n - k + 1) * gamma(x + k))
    text = gs.latex(expr)
    assert "Gamma" not in text
    compared = 0
    for point in product([Rational(1, 3), *range(-2, 3)], range(-2, 4), range(-2, 5)):
        values = dict(zip("xnk", point, strict=True))
        try:
            expected = gs.evaluate(expr, **values)
        except gs.Undefined:
            continue
        assert gs.evaluate(gs.parse(text), **values) == expected
        compared += 1
    assert compared > 50


def test_cases_and_long_numbers_read_back():
    cases = sympy.Piecewise((1, sympy.Eq(n, 0)), (x / 2, sympy.Eq(sympy.Mod(n, 2), 1) & (n > 3)), (0, True))
    for expr in (cases, Rational(7**6000, 3), sympy.oo, sympy.Eq(k, n)):
        assert gs.parse(gs.latex(expr)) == expr


def test_an_infinite_mean_reads_back():
    text = gs.latex(gs.Gnedin(x).given(n=n, k=k).unseen_species().mean())
    assert r"\text{if } k < n" in text
    assert gs.evaluate(gs.parse(text), n=4, k=2, x="1/2") == 2


@pytest.mark.parametrize(
    "text, sign",
    [
        ("t*harmonic(t + n - 1) - t*harmonic(t - 1) + t^2*(harmonic(t - 1, 2) - harmonic(t + n - 1, 2))", r"\psi'"),
        ("harmonic(n, 3)^2 - sum(harmonic(k)/k, k, 1, n)", r"\psi^{(2)}"),
        ("sum(t^(k - 1)*stirling(n, k, t), k, 1, n)", r"\frac{\mathcal{C}\left(n,k;t\right)}{t}"),
        ("stirling(n, 2, t, -3) + stirling(n, 2, 0)", r"\mathcal{C}\left(n,2;t,-3\right)"),
    ],
)
def test_psi_and_script_c_read_back_to_the_same_value(text, sign):
    written = gs.latex(expr := gs.parse(text), psi=True, script_c=True)
    assert sign in written and "H_" not in written and ("EulerGamma" in written) == ("harmonic(k)" in text)
    for n in (2, 5):
        values = [
            gs.evaluate(each, digits=20, **{"n": n, "t": "2/7"} if "t" in str(each.free_symbols) else {"n": n})
            for each in (expr, gs.parse(written))
        ]
        assert abs(values[0] / values[1] - 1) < 1e-17


@pytest.mark.parametrize("width", [30, 45, 66])
def test_a_long_formula_is_broken_and_reads_back(width):
    total = " + ".join(f"x^{i}*y*rising(a + {i}, n)" for i in range(2, 9))
    expr = gs.parse(f"({total})*n!/((x + y + n + m)*({total} + 1)) + sum(({total})*binomial(n, i), i, 0, n) - 7")
    written = gs.latex(expr, tidy=False, width=width)
    assert written.count(r"\\") >= 300 // width and gs.parse(written) == expr
    assert gs.latex(gs.parse("x + 1"), width=width) == "x + 1"
