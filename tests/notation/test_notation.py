import math
import pickle

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy.functions.combinatorial.numbers import stirling as classical

import gibbs_symbolic as gs

x, a, r, n, k, eta, beta = sympy.symbols("x alpha r n k eta beta")
R = sympy.Rational
rationals = st.fractions(-6, 6, max_denominator=4).map(R)
quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)


@quick
@given(rationals, st.integers(0, 40), rationals)
def test_factorials_are_their_products(x, n, step):
    product = math.prod(x + i * step for i in range(n))
    assert gs.rising(x, n, step) == gs.falling(x, n, -step) == product
    assert abs(gs.rising(x, n, step, digits=20) - product) <= abs(product) / 10**19
    assert gs.rising(x + n * step, -n, step) == sympy.S.One / product


@quick
@given(st.integers(0, 9), rationals, rationals, rationals)
def test_defining_identities(n, alpha, r, x):
    row = gs.stirling_row(n, alpha, r)
    assert sum(s * gs.rising(x, k, alpha) for k, s in enumerate(row)) == gs.rising(x - r, n)
    assert sum(gs.connection(n, k, r, alpha) * gs.falling(x, k, alpha) for k in range(n + 1)) == gs.falling(x, n, r)
    assert sum(gs.factorial_coefficient(n, k, alpha, r) * gs.rising(x, k) for k in range(n + 1)) == gs.rising(
        alpha * x - r, n
    )


def test_defining_identities_in_symbols():
    row = gs.stirling_row(5, a, r)
    assert sympy.expand(sum(s * gs.rising(x, k, a) for k, s in enumerate(row)) - gs.rising(x - r, 5)) == 0
    terms = [gs.connection(5, k, eta, beta) * gs.falling(x, k, beta) for k in range(6)]
    assert sympy.expand(sum(terms) - gs.falling(x, 5, eta)) == 0
    assert gs.connection(5, 2, eta, beta).subs({eta: 0, beta: 1}) == 15
    assert gs.evaluate(gs.connection(n, k, 0, 2), n=5, k=2) == 15 * 8


def test_classical_cases():
    for j in range(8):
        assert gs.stirling(7, j, 0) == classical(7, j, kind=1)
        assert gs.connection(7, j, 0, 1) == classical(7, j)
        assert gs.lah(7, j, "1/2") == sympy.ff(7, 7 - j) * sympy.binomial(R(11, 2), 7 - j)
        assert gs.lah(7, j, r).doit().subs(r, 3) == gs.stirling(7, j, -1, 3)
    assert (gs.lah(0, 0), gs.lah(2, 3), gs.stirling(2, -1, a).doit(), gs.factorial_coefficient(2, -1, 0)) == (
        1,
        0,
        0,
        0,
    )


def test_symbols_stay_unexpanded_until_asked():
    assert gs.rising(x, 2000).args == (x, 2000, 1)
    assert sympy.expand_func(gs.falling(x, 2, 3)) == gs.falling(x, 2, 3).doit() == x * (x - 3)
    assert sympy.Poly(gs.stirling(4, 2, a), a).all_coeffs() == [7, -18, 11]
    assert gs.stirling(4, 2, a).is_polynomial(a)
    assert gs.rising(x, n).subs({x: 3, n: 2}) == 12
    assert gs.rising(x, 2).diff(x) == 2 * x + 1
    assert gs.rising(x, n).rewrite(sympy.gamma) == sympy.gamma(x + n) / sympy.gamma(x)
    assert gs.rising(1, "1/2") == sympy.sqrt(sympy.pi) / 2


@pytest.mark.parametrize(
    ("expr", "text", "latex"),
    [
        (gs.rising(x, n), "rising(x, n)", r"\left(x\right)_{n}"),
        (gs.falling(x, n), "falling(x, n)", r"\left(x\right)_{n \downarrow}"),
        (gs.rising(x, n, a), "rising(x, n, alpha)", r"\left(x\right)_{n \uparrow \alpha}"),
        (gs.lah(n, k), "lah(n, k)", "S_{n,k}^{-1,1}"),
        (gs.stirling(n, k, a, r), "stirling(n, k, alpha, r)", r"S_{n,k}^{-1,- \alpha,r}"),
    ],
)
def test_printing_and_pickling(expr, text, latex):
    assert (str(expr), sympy.latex(expr)) == (text, latex)
    assert pickle.loads(pickle.dumps(expr)) == expr


def test_bell_polynomials():
    w = sympy.symbols("w1:9")
    for j in range(9):
        assert gs.bell_polynomial(7, j, w) == (sympy.bell(7, j, w) if j <= 7 else 0)
        assert gs.bell_polynomial(7, j, lambda size: gs.rising("1/3", size - 1)) == gs.stirling(7, j, "2/3")
    assert gs.bell_polynomial(0, 0, []) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gs.stirling(2.5, 1, 0), "n must be an integer"),
        (lambda: gs.stirling_row(-1, 0), "n must be a whole number"),
        (lambda: gs.stirling_row(n, 0), "n must be a whole number"),
        (lambda: gs.rising(float("nan"), 2), "x must be"),
        (lambda: gs.rising(x, 2, digits=5), "rational"),
        (lambda: gs.rising(1, -1, digits=5), "pole"),
        (lambda: gs.bell_polynomial(5, 2, [1]), "4 entries"),
        (lambda: gs.rising(1, 10**12), "would fit"),
        (lambda: gs.stirling(10**7, 10**6, "2/3"), "would fit"),
        (lambda: gs.stirling(10**9, 1, 0), "would fit"),
        (lambda: gs.stirling_row(10**6, "2/3"), "would fit"),
        (lambda: gs.stirling_row(10**4, a), "would fit"),
        (lambda: gs.bell_polynomial(400, 100, lambda size: x**size), "would fit"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
