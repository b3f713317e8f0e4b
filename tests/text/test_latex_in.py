import pytest
import sympy
from sympy import Product, Rational, Sum, binomial, factorial, gamma, harmonic, oo

import gibbs_symbolic as gs
from gibbs_symbolic import falling, rising
from gibbs_symbolic.text import is_named_quantity
from gibbs_symbolic.text.source import ParseError

a, b, h, i, j, k, m, n, r, x, alpha, g, k_star = sympy.symbols("a b h i j k m n r x alpha gamma k_star")

SPELLINGS = {
    rising(x, n): r"""(x)_n | (x)_{n\uparrow} | (x)_{n\uparrow 1} | x^{\overline{n}} | x^{\bar n} | x_{(n)} | (x)_{(n)}
        | {\left(x\right)}_{n} | [x]_{n\uparrow} | \bigl(x\bigr)_{\!n} | \operatorname{rf}(x,n)
        | x^{n\uparrow} | (x)_{\uparrow n}""",
    falling(x, n): r"(x)_{n\downarrow} | x^{\underline{n}} | x^\underline n | x_{[n]} | (x)_{[n]}",
    rising(x, n - 1, h): r"(x)_{n-1\uparrow h}",
    rising(x, n) ** 2: r"(x)_n^2 | (x)^{2}_{n} | [(x)_n]^2",
    binomial(n, k): r"""\binom{n}{k} | \dbinom nk | {n\choose k} | \left({n\atop k}\right) | \genfrac{(}{)}{0pt}{}{n}{k}
        | \begin{pmatrix} n \\ k \end{pmatrix} | \left(\begin{array}{c} n \\ k \end{array}\right) | n \choose k""",
    a
    / b: r"\frac ab | \tfrac{a}{b} | {a\over b} | a\big/b | \left. a \middle/ b \right. | {a}/\penalty50{b} | ab^{-1}",
    x / 2: r"\frac12 x | \frac{1}2x | 0.5\,x | \frac x2",
    n * (n + g): r"n(n+\gamma) | n\left(n+\gamma\right) | n\cdot[n+\gamma] | n \times \{n+\gamma\} | {n}(n+γ)",
    k_star + 1: r"k^{*}+1 | k^*+1 | k^\ast+1 | k^{\star}+1",
    factorial(k_star): r"k^{*}! | {k^*}!",
    gamma(x) ** 2: r"\Gamma(x)^2 | \Gamma^{2}(x) | \Gamma{\left(x\right)}^2",
    gs.stirling(n, k, alpha): r"S_{n,k}^{-1,-\alpha} | S^{-1,-\alpha}_{n,\,k} | S_\alpha(n,k)",
    gs.stirling(n, k, alpha, r): r"S_{n,k}^{-1,-\alpha,r}",
    gs.stirling(n, k, 0): r"{n \brack k} | \genfrac[]{0pt}{}{n}{k} | S_{n,k}^{-1,0}",
    gs.connection(4, 2, 0, 1): r"{4 \brace 2} | \left\{{4\atop 2}\right\} | S_{4,2}^{0,1}",
    gs.lah(n, k, r): r"S_{n,k}^{-1,1,r}",
    gs.factorial_coefficient(n, k, alpha): r"\mathcal{C}(n,k;\alpha) | \mathscr{C}_{n,k}^{\alpha} | C^\alpha_{n,k}",
    sympy.Function("V")(n + m, k): r"V_{n+m,k}",
    sympy.Function("V")(n, k): r"V_{nk}",
    harmonic(n) + harmonic(n + 1, 2): r"H_n + H_{n+1}^{(2)}",
    sympy.exp(-x): r"e^{-x} | \mathrm{e}^{-x} | \exp(-x) | \exp\{-x\}",
    sympy.floor(n / 2): r"\lfloor n/2\rfloor | \left\lfloor\frac n2\right\rfloor",
    Sum(x**k, (k, 0, n)): r"\sum_{k=0}^n x^k | \sum\limits^{n}_{k=0}x^{k} | \sum_{0\le k\le n}x^k | \sum_{-1<k<n+1}x^k",
    Sum(x**k, (k, 1, oo)): r"\sum_{k=1}^\infty x^k | \sum_{k=1}^{+\infty} x^k | \sum_{k\geq 1}x^k | \sum_{k>0}x^k",
    Sum(k * x, (k, 0, n)) + 1: r"\sum_{k=0}^n k x + 1",
    Sum(k, (k, 0, n)) / Sum(j, (j, 0, m)): r"\sum_{k=0}^n k \Big/ \sum_{j=0}^m j",
    Sum(j * k, (j, 0, k), (k, 0, n)): r"\sum_{k=0}^n\sum_{j=0}^k jk",
    Sum(k, (k, 0, n)): r"""\sum_{n\ge k\ge 0} k | \sum_{k=0}^{k=n} k | \Sigma_{k=0}^n k | \mathop{\sum}_{k=0}^n k
        | {\displaystyle\sum_{k=0}^n} k""",
    Sum(k, (k, 0, sympy.floor(n / 2))): r"\sum_{k=0}^{[n/2]} k",
    Sum(k, (k, sympy.Max(0, n - a), sympy.Min(n, m))): r"\sum_{k=0\vee(n-a)}^{n\wedge m} k",
    Sum(i * j, (j, 1, n), (i, 1, n)): r"\sum_{i,j=1}^n ij",
    Sum(i * j, (i, 1, j - 1), (j, 1, n)): r"\sum_{1\le i<j\le n} ij",
    sympy.KroneckerDelta(n, k, evaluate=False): r"""\delta_{n,k} | \delta_{nk} | [n=k] | \mathbb{1}\{n=k\} | 1_{\{n=k\}}
        | \mathbf 1_{n=k}""",
    sympy.Symbol("n_star_j"): r"n^*_j | n_j^* | n_{j}^{\ast}",
    sympy.Symbol("n_prime_prime"): r"n'' | n^{\prime\prime} | {n''}",
    sympy.Symbol("H_old"): r"H_{\mathrm{old}} | H_\text{old} | H_{\rm old}",
    Product(x + i, (i, 1, n)) * Product(j, (j, 1, m)): r"\prod_{i=1}^n(x+i)\prod_{j=1}^m j",
    sympy.Eq(a, b - x): r"""$a=b-x$ | $$a = b-x.$$ (11) | \[ a := b-x, \] | \(a=b-x\). | a=b-x \eqno(2.1)
        | \begin{equation}\label{eq:a} a=b-x \tag{3}\end{equation}
        | \begin{align*} a &= b \\[2pt] &\quad -x \end{align*}
        | \begin{eqnarray} a &=& b - \nonumber \\ && -x \end{eqnarray} | \displaystyle a={}b-{}x\,;
        | \boxed{a=b-x} | a \equiv b-x | a \overset{(2)}{=} b-\textcolor{red}{x}""",
    a * b: r"$$a$$ (9) $$\times b$$ | a \times \\ \times b | a\quad b | =a~b\,",
}


@pytest.mark.parametrize(
    ("text", "expected"), [(text.strip(), value) for value, texts in SPELLINGS.items() for text in texts.split(" | ")]
)
def test_spellings(text, expected):
    assert gs.parse(text) == expected


@pytest.mark.parametrize(
    "left", ["P(K_n=k)", "E[K_n]", r"P\{K_n=k\}", r"{\rm P}(K=k)", r"\mathbb{V}[K]", r"\Pi_k^{(n)}(n_1,\dots,n_k)"]
)
def test_named_left_sides(left):
    equation = gs.parse(f"{left} = 1/n")
    assert is_named_quantity(equation.lhs) and equation.rhs == 1 / n


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r"(2n-1)!!", 105),
        (r"(2n+2)!!", 3840),
        (r"\psi(n+1/2) - \psi(n-1/2)", Rational(2, 7)),
        (r"\sum_{1\le i<j\le k\le n} 1", 10),
        (r"\sum_{k=0}^9 k\, \mathbb{1}\{2 < k \le n\}", 7),
    ],
)
def test_values_at_four(text, value):
    assert gs.evaluate(gs.parse(text), n=4) == value


def test_bars_and_the_falling_option():
    assert gs.parse(r"(x|\alpha|-|\alpha|)_{k\downarrow|\alpha|}") == falling(
        x * abs(alpha) - abs(alpha), k, abs(alpha)
    )
    assert gs.parse(r"(x)_n (a)_{n\uparrow}", falling=True) == falling(x, n) * rising(a, n)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (r"\alpha^10", "10"),
        (r"{a+b}^2", "{a+b}^2"),
        (r"x-{a+b}", "{a+b}"),
        (r"x^{(n)}", "(n)}"),
        (r"[x]_{n}", "[x]_{n}"),
        (r"2\frac{1}{2}", r"\frac{1}{2}"),
        (r"n!/k!\binom{n}{k}", r"\binom{n}{k}"),
        (r"\sum_{k=0}^n x + k", "k"),
        (r"\prod_{i=1}^n (x+i) b", "b"),
        (r"\sum_k x^k", r"\sum_k x^k"),
        (r"\log x^2", "^2"),
        (r"H_{n}(x)", "(x)"),
        (r"S_{n,k}", "S_{n,k}"),
        (r"n_{j\uparrow}", r"j\uparrow}"),
        (r"C_n^k", "k"),
        (r"a_{ij}", "ij}"),
        (r"n_{new}", "new}"),
        (r"x^n_{\rm old}", r"_{\rm old}"),
        (r"a + \left[\frac{n}{2}\right]", r"[\frac{n}{2}\right]"),
        (r"B_{n}(x+a)", "(x+a)"),
        (r"a \pi(k)", r"\pi(k)"),
        (r"a \binom{n}{j\ k}", r"\binom{n}{j\ k}"),
        (r"\left(\!\binom{n}{k}\!\right)", r"(\!\binom{n}{k}\!\right)"),
        (r"n \wedge m + 1", r"n \wedge m + 1"),
        (r"(k)_{k}^{*}", "^{*}"),
        (r"factorial(n)/\alpha", r"factorial(n)/\alpha"),
        (r"\frac{a}{b} \quad (11)", "(11)"),
        (r"a = b \\ x = n", "x = n"),
        (r"a = b \quad n \ge 1", r"n \ge 1"),
        (r"a \text{ for all } n", r"\text{ for all } n"),
        (r"$a$ b", "b"),
        (r"a \pm b", r"\pm b"),
        (r"\frac{a}{b} % 2", "% 2"),
        (r"\Pr(K=k)", r"\Pr(K=k)"),
        (r"\frac{a}", ""),
    ],
)
def test_refuses_at_the_place(text, place):
    with pytest.raises(ParseError, match=rf"column {len(text) - len(place) + 1}\)"):
        gs.parse(text)


def test_error_shows_the_line():
    with pytest.raises(ParseError) as caught:
        gs.parse("a +\n b \\pm x")
    assert str(caught.value).endswith("(line 2, column 4)\n   b \\pm x\n     ^")


# Displays of "Bayesian nonparametric analysis for a species sampling model with finitely many types", as printed.
DISPLAYS = {
    9: r"""$$Pr(K_{m}=k^{*},S=s|K_{n}=k)=\frac{(k)_{k^{*}}}{(n)_{m}}\frac{(k-\gamma)_{k^{*}}(\gamma+n-k)_{m-k^{*}}}
        {(\gamma+n)_{m}}{m\choose s}(n+k)_{m-s\uparrow}{s\choose k^{*}}\frac{(s-1)!}{(k^{*}-1)!}$$""",
    11: r"""$$Pr(K_{m}=k^{*}|K_{n}=k)=\frac{(k-\gamma)_{k^{*}}(\gamma+n-k)_{m-k^{*}}}{(n+\gamma)_{m}}{m\choose k^{*}}
        \frac{(n+k+k^{*})_{m-k^{*}}(k)_{k^{*}}}{(n)_{m}}.$$""",
    12: r"""$$E(K_{m}|K_{n}=k)=\frac{(k)_{n+m}}{(n+\gamma)_{m}}\sum_{k^{*}=0}^{m}{m\choose k^{*}}
        \frac{k^{*}}{(k+k^{*})_{n}}\frac{(k-\gamma)_{k^{*}}(\gamma+n-k)_{m-k^{*}}}{(n)_{m}}.$$""",
    14: r"""$$Pr(S=s|K_{m}=k^{*},K_{n}=k)={{s-1\choose k^{*}-1}{n+k+m-s-1\choose m-s}}/\penalty
        {{n+k+m-1\choose m-k^{*}}}$$""",
}


@pytest.mark.parametrize("number", DISPLAYS)
def test_displays_give_the_models_values(number):
    post = gs.Gnedin("1/3").given(n=7, k=3)
    expected = {
        9: post.new_species_and_individuals(5).pmf(2, 4),
        11: post.new_species(5).pmf(2),
        12: post.new_species(5).mean(),
        14: post.new_individuals(5, new_species=2).pmf(4),
    }
    equation = gs.parse(DISPLAYS[number])
    values = {"n": 7, "k": 3, "m": 5, "s": 4, "k_star": 2, "gamma": Rational(1, 3)}
    used = {symbol.name: values[symbol.name] for symbol in equation.rhs.free_symbols}
    assert is_named_quantity(equation.lhs)
    assert gs.evaluate(equation.rhs, **used) == expected[number]
