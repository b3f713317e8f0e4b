"""Integrals, limits, series, partitions and dots, in LaTeX and back out."""

import pickle

import pytest
import sympy
from sympy import Function, Integral, Limit, oo

import gibbs_symbolic as gs
from gibbs_symbolic.notation import BigO
from gibbs_symbolic.text import whole_text
from gibbs_symbolic.text.source import ParseError

a, b, c, i, k, n, x, z = sympy.symbols("a b c i k n x z")


def rows(text):
    return [[part.strip() for part in line.split(" @ ")] for line in text.strip().split("\n")]


# Plain text, and then its spellings in LaTeX.
SAME = r"""
    integrate(x^a, x, 0, 1) @ \int_0^1 x^a dx @ \int_{0}^{1} x^a \,\mathrm{d}x @ \int\limits_0^1 {\rm d}x\, x^a
    integrate(x^a, x, 0, 1) @ \int_{(0,1)} x^a \text{d}x @ \int_0^1 x^a \mathop{}\!\mathrm{d} x
    integrate(1/(1+x^2), x, 0, oo) @ \int_0^\infty \frac{dx}{1+x^2} @ \int_{\mathbb{R}_+} \frac{1}{1+x^2} dx
    integrate(d*x^d, x, 0, 1) + 1 @ \int_0^1 d x^d \, dx + 1
    integrate(x + 1, x, 0, 1) @ \int_0^1 x + 1 \, dx
    integrate(integrate(x*y, y, 0, x), x, 0, 1) @ \int_0^1 \int_0^x x y \,dy\,dx
    integrate(x, x, 0, a) + integrate(y, y, 0, b) @ \int_0^a x\,dx + \int_0^b y\,dy
    diff(x^a, x) + 1 @ \frac{d}{dx} x^a + 1 @ 1 + \frac{d x^a}{d x} @ \frac{\partial}{\partial x}(x^a) + 1
    diff(rising(t, n), t, 2) @ \frac{\mathrm{d}^2}{\mathrm{d}t^2} (t)_n
    diff(x^a, x, n) @ \frac{d^n}{dx^n} x^a
    limit(n^a/n!, n, oo) @ \lim_{n\to\infty} \frac{n^a}{n!} @ \lim\limits_{n \rightarrow +\infty} n^a/n!
    limit((x^a - 1)/a, a, 0) @ \lim_{a\to 0} \frac{x^a-1}{a}
    limit(H_n/log(n), n, oo) = 1 @ H_n \sim \log n @ H_n \underset{n\to\infty}{\sim} \log n @ H_n ~ log(n)
    limit(n/(m+n), m, oo) = 0 @ \frac{n}{m+n} \to 0 \text{ as } m \to \infty @ n/(m+n) -> 0, m -> oo
    limit(n/(m+n), m, oo) = 0 @ \frac{n}{m+n} \xrightarrow{m\to\infty} 0
    H_n = log(n) + O(1) @ H_n = \log n + O(1) @ H_n = \log n + \mathcal{O}(1) @ H_n = log(n) + BigO(1, n)
    O(1/(m+n), m) @ O\left(\frac{1}{m+n}\right), \quad m\to\infty
    hyper([a, b], [c], z) @ {}_2F_1(a,b;c;z) @ {_2F_1}(a,b,c,z) @ \,_2F_1\left({a,b \atop c}; z\right)
    hyper([a, b], [c], z) @ {}_{2}F_{1}\left(\begin{matrix} a, b \\ c \end{matrix} \middle| z\right)
    hyper([a, b], [c], z) @ {}_2F_1\left[\genfrac{}{}{0pt}{}{a,b}{c};z\right]
    x = 2*hyper([], [c], z)^2 @ x = 2\,{}_0F_1(;c;z)^2 @ x=2{}_0F_1(-;c;z)^2
    zeta(3) + zeta(s, a) @ \zeta(3) + \zeta(s,a)
    zeta*(zeta + 1) @ \zeta(\zeta+1)
    polygamma(1, x) @ \psi'(x) @ \psi_1(x) @ \psi^{(1)}(x) @ \psi^{\prime}(x) @ trigamma(x)
    polygamma(r, x)^2 @ \psi^{(r)}(x)^2
    uppergamma(a, x) + lowergamma(a, x) @ \Gamma(a,x) + \gamma(a,x)
    catalan(n) + bell(3) @ \operatorname{catalan}(n) + \operatorname{bell}(3)
    eulerian(n, k) @ \left\langle{n\atop k}\right\rangle @ \genfrac{\langle}{\rangle}{0pt}{}{n}{k}
    eulerian(n, k) @ \left<{n\atop k}\right> @ \left\langle\begin{matrix}n\\k\end{matrix}\right\rangle
    connection(n, k, 0, 1, r) @ \left\{{n+r\atop k+r}\right\}_r @ {n+r \brace k+r}_r
    connection(n, k, 0, 1, r) @ \genfrac{\{}{\}}{0pt}{}{n+r}{k+r}_{r}
    stirling(n, k, 0, -r) @ \left[{n+r\atop k+r}\right]_r
    integrate(x^a, x, 0, 1) = beta(a+1, 1) @ \int_0^1 x^a dx = B(a+1,1)
    n! > (n/exp(1))^n @ n! > (n/e)^n
    n! <= n^n @ n! \leq n^n
    sum_compositions(prod(1/c(i), i, 1, k), c, n, k) @ \sum_{c_1+\dots+c_k=n} \prod_{i=1}^k \frac{1}{c_i}
    sum_compositions(c(1), c, n, k) @ \sum_{\substack{c_1+c_2+\cdots+c_k=n \\ c_i \ge 1}} c_1
    sum_compositions(c(1), c, n, k) @ \sum_{c_1,\dots,c_k > 0 \atop \sum_{j=1}^k c_j = n} c_1
    sum_compositions(1, n, n, k, 0) @ \sum_{(n_1,\dots,n_k):\ n_1+\ldots+n_k=n,\ n_j\geq 0} 1
    sum_compositions(c(2), c, n, 3, 2) @ \sum_{\substack{c_1+\dots+c_3=n \\ c_i \ge 2}} c_2
    sum_multiplicities(prod(1/m(j)!, j, 1, n), m, n) @ \sum_{m_1+2m_2+\cdots+nm_n=n} \prod_{j=1}^n \frac{1}{m_j!}
    sum_multiplicities(m(1), m, n) @ \sum_{\sum_{j=1}^n j m_j = n} m_1 @ \sum_{m_1+2m_2+\cdots=n} m_1
    sum_multiplicities(m(1), m, 5) @ \sum_{m_1+2m_2+\dots+5m_5=5} m_1
"""
# Each is evaluated at n = 5, k = 2, m = 3, x = 2 and a = 3.
VALUES = r"""
    1 + 2 + \dots + n @ 15
    1 + 3 + \cdots + (2n-1) @ 25
    1^2 + 2^2 + \ldots + n^2 @ 55
    1 + 2 + 3 + \dots + 100 @ 5050
    a + 1 + x + x^2 + \dots + x^n @ 66
    1 + 2 + 4 + \dots + 2^n @ 63
    1 - \frac12 + \frac13 - \dots + \frac{(-1)^{n-1}}{n} @ 47/60
    \frac{1}{n+1} + \frac{1}{n+2} + \dots + \frac{1}{2n} @ 1627/2520
    \binom{n}{0} + \binom{n}{1} + \dots + \binom{n}{n} @ 32
    1 \cdot 2 + 2 \cdot 3 + \dots + (n-1)n + n(n+1) @ 70
    1 + x + \frac{x^2}{2!} + \dots + \frac{x^m}{m!} @ 19/3
    \frac{1}{x} + \frac{1}{x^2} + \frac{1}{x^3} + \cdots @ 1
    x(x+1)\cdots(x+n-1) @ 720
    x(x+1)...(x+n-1) @ 720
    n(n-1)\cdots(n-k+1) @ 20
    n(n-1)\cdots 2\cdot 1 @ 120
    (k+1)\cdots n @ 60
    (n+1)(n+2)\cdots(2n) @ 30240
    1\cdot 3\cdots(2n-1) @ 945
    a^k (x+a)\cdots(x+(m-1)a) @ 360
    x(x+a)(x+2a)\cdots(x+ma) @ 880
    (1-x)(2-x)\cdots(k-x) @ 0
    \binom{n}{k,n-k} @ 10
    \sum_{i+j=n} i j @ 20
    \sum_{i+j+l=m} \binom{m}{i,j,l} @ 27
    \sum_{\substack{n_1+n_2+n_3=n \\ n_i\ge1}} n_3 @ 10
    \sum_{n_1+\dots+n_k=n} \binom{n}{n_1,\dots,n_k} @ 32
    \sum_{\substack{n_1+\dots+n_k=n \\ n_i\ge1}} {n \choose n_1 \cdots n_k} @ 30
    \sum_{\substack{m_1+2m_2+\dots+nm_n=n \\ m_1+\dots+m_n=m}} 1 @ 2
    \sum_{\substack{n_1+\dots+n_k=n \\ n_i\ge0}} \frac{n!}{n_1!\cdots n_k!} @ 32
    \sum_{n_1+\dots+n_k=n} \frac{n!}{n_1!\cdots n_k!} @ 32
    \sum_{n_1+\dots+n_k=n} \frac{1}{n_1 n_2\cdots n_k} @ 5/6
    \sum_{\substack{n_1+\dots+n_k=n \\ n_j\geq 1,\ j=1,\dots,k}} 1 @ 4
    \sum_{a_1+2a_2+\dots+na_n=n} \frac{1}{1^{a_1} a_1!\, 2^{a_2} a_2!\cdots n^{a_n} a_n!} @ 1
    \sum_{\sum_j j m_j = n} 1 @ 7
    \left\{{n\atop m}\right\}_k @ 19
    \left[{n\atop m}\right]_k @ 26
"""
REFUSED = r"""
    1 + 2 + \dots + 2^n @ not plain
    1 + 4 + \dots + 100 @ not plain
    1 + 3 + \dots + n @ not plain
    1 + 2 + \dots + n - 1 @ not plain
    1 \cdots (2n-1) @ not plain
    1 + 2 + 5 + \dots + n @ not plain
    a + b + \dots + z @ not plain
    1 + x + \dots @ not plain
    \dots + n @ not plain
    \sum_{n_1+\dots+n_k=n} \prod_{i=1}^k \frac{1}{n_i!} @ n_i \\ge 0 or n_i \\ge 1
    \sum_{n_1+\dots+n_k=n,\ n_1\ge1} 1 @ same bound
    \sum_{n_1+\dots+n_k=n,\ n_i\le2} 1 @ range
    \sum_{m_1+2m_2+\dots+km_k=n} 1 @ range
    \binom{n}{j,k} @ add up
    \left\{{n\atop k}\right\}_q @ q-analogue
    \langle x \rangle @ angle
    \int x \,dx @ both limits
    \int_0^1 x @ its variable
    \frac{d}{dx}(1+x)(1-x) @ inside the derivative
    \lim_{n\to\infty} H_n - \log n @ inside the sum
    \frac{n}{m} \to 0 @ which variable
    x = O(x^2) @ which variable
    X \sim N(0, n) @ distributed as
    H_n = \log n + \gamma + O(1/n) @ Euler
    {}_2F_1(a;b,c;z) @ parameters
    gamma(a, x) @ takes 1
"""


def test_plain_text_gives_unevaluated_objects():
    assert gs.parse("integrate(x/x, x, 0, 1)") == Integral(gs.parse("x/x"), (x, 0, 1))
    assert gs.parse("limit(1/n, n, oo)") == Limit(1 / n, n, oo)
    assert gs.parse(r"\lim_{x\to0^+} x") == gs.parse(r"\lim_{x\downarrow 0} x") == Limit(x, x, 0, "+")
    assert gs.parse("diff(x^2, x)") == sympy.Derivative(x**2, x)
    assert gs.parse("hyper([a, b], [c], z)") == sympy.hyper([a, b], [c], z)
    assert gs.parse("hyper([a], [a], z)").ap == (a,)
    assert gs.parse("zeta(2)").func is sympy.zeta
    assert gs.parse("1 + O(1/n)") == 1 + BigO(1 / n, n) == pickle.loads(pickle.dumps(1 + BigO(1 / n, n)))
    part = Function("c")(i)
    assert gs.parse("sum_compositions(prod(c(i), i, 1, k), c, n, k)").function == sympy.Product(part, (i, 1, k))


@pytest.mark.parametrize("row", rows(SAME), ids=lambda row: row[1])
def test_spellings_agree_and_read_back(row):
    expected = gs.parse(row[0])
    assert [gs.parse(text) for text in row[1:]] == [expected] * len(row[1:])
    assert gs.parse(gs.latex(expected, tidy=False)) == expected
    assert expected.is_Relational or gs.parse(whole_text(expected)) == expected


@pytest.mark.parametrize(("text", "value"), rows(VALUES))
def test_values(text, value):
    expr = gs.parse(text)
    point = {
        name: x
        for name, x in {"n": 5, "k": 2, "m": 3, "x": 2, "a": 3}.items()
        if sympy.Symbol(name) in expr.free_symbols
    }
    assert gs.evaluate(expr, **point) == sympy.Rational(value)
    assert gs.parse(gs.latex(expr, tidy=False)) == expr


@pytest.mark.parametrize(("text", "cause"), rows(REFUSED))
def test_what_has_two_readings_is_refused(text, cause):
    with pytest.raises(ParseError, match=cause):
        gs.parse(text)
