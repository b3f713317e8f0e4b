"""A statement is read as its author meant it, or is refused."""

import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.text.displays import read_display
from gibbs_symbolic.text.parsing import declared, parse_conditions


def lines(text):
    return [line.strip() for line in text.strip().split("\n")]


def verdict(line, falling=False):
    """Conditions follow an @."""
    text, _, conditions = line.partition(" @ ")
    if not falling:
        return gs.prove(text, assuming=conditions)
    (link,) = read_display(text, [conditions], falling=True).links
    return gs.prove(link.statement, assuming=link.conditions)


TRUE = r"""
    \sum_{i=1}^k n_i = \sum_{i=1}^{k-1} n_i + n_k @ k >= 1
    sum(n_i, i, 1, k) = n_1 + sum(n_j, j, 2, k) @ k >= 1, n_i >= 1
    \sum_{i=1}^{k+1} n^*_i = n^*_1 + \sum_{i=2}^{k} n_i^* + n^*_{k+1} @ k >= 1
    \sum_{i=1}^{k^*} \theta_i = \sum_{i=1}^{k^*-1} \theta_i + \theta_{k^*} @ k^* >= 1
    \sum_{i=1}^\ell (a_{i+1} - a_i) = a_{\ell+1} - a_1
    \prod_{i=1}^{2}(n_i-1)! = (n_1-1)!(n_2-1)!
    \prod_{i=1}^{3}(1-\alpha)_{n_i-1} = (1-\alpha)_{n_3-1} \prod_{j=1}^{2}(1-\alpha)_{n_j-1} @ n_i >= 1
    \sum_{1\le i<j\le 3} x_i x_j = x_1 x_2 + x_1 x_3 + x_2 x_3
    \sum_{i=1}^3 n_i = n @ n_1 + n_2 + n_3 = n
    n_1 + n_2 = n @ \sum_{i=1}^2 n_i = n
    |n_1| + |n_2| = n_1 + n_2 @ n_i >= 1
    m_1 + m_2 = n_1 + n_2 @ m_j = n_j
    |n_{k+1}| = n_{k+1} + 0 \cdot n_k @ n_i >= 1
    n_k + 0 = n_1 @ k = 1
    n_k! n_1 = n_1 n_k (n_k-1)! + k - k @ n_k >= 1
    \sum_{0\le k\le n/2} \binom{n}{2k} = 2^{n-1} @ n >= 1
    \sum_{0\le k< n/2} 1 = \lceil n/2 \rceil
    \frac{\theta + d k}{d (d+1)} = \frac{\theta}{d(d+1)} + \frac{k}{d+1}
    \frac{a+bx}{c+dx} (c+dx) = a + bx
    H_0^{(2)} + H_3 + \operatorname{harmonic}(0) = 11/6
    \sum_{k=2}^n \frac1k = H_n - H_1 @ n >= 1
    \psi(n+1) = H_n - \mathit{EulerGamma}
    \psi(\gamma+1) = \psi(\gamma) + 1/\gamma
    \sum_{k=0}^\infty \frac{1}{k!} = \mathrm{e}
    \frac{\theta}{\theta} = 1 @ \theta != 0
    2(a+b) &= a + b \\ &+ a + b \\ &= 2a + 2b
    n!=n\,(n-1)! @ n >= 1
    \left[\frac{a}{b}\right]^2 [a+b] = \frac{a^2 (a+b)}{b^2}
"""
FALSE = r"""
    \sum_{i=1}^k n_i = \sum_{i=1}^{k-1} n_i + n_1 @ k >= 1
    \sum_{i=1}^k n_i = \sum_{i=1}^{k-1} n_i @ k >= 1, n_i >= 1
    \prod_{i=1}^{2}(n_i-1)! = (n_1-1)! n_2! @ n_i >= 1
    \prod_{i=1}^k (1-\alpha)_{n_i-1} = \prod_{i=1}^k (1-\alpha)_{n_i} @ n_i >= 1
    |x_a| + |x_b| = x_a + x_b @ x_a > 0
    n_k = n_1 @ k >= 1
    x = y
    E[K_n] = n + 1 = n
    n + 1 = E[K_n] = n
"""
# True, and so never to be refuted, whether or not the prover reaches them.
NOT_FALSE = r"""
    \sum_{i=1}^k |n_i| = \sum_{i=1}^k n_i @ n_i >= 1
    \sum_{i=1}^k |n_i - 3| = \sum_{i=1}^k (n_i - 3) @ n_j >= 3
    \sum_{i=1}^k n_i = k @ n_i = 1
    \sum_{i=1}^k n_i = k n_1 @ n_i = n_j
    \sum_{i=1}^k n_i^2 = \sum_{i=1}^k n_i @ n_i^2 = n_i
    \sum_{i=1}^k \lfloor n_i \rfloor = \sum_{i=1}^k n_i
    \sum_{i=1}^k n_i = n @ n_1 + n_2 = n, k = 2
    |n_1| + k = n_1 + k @ n_k >= 1
    a_2 = a_1 + 1 @ a_{n+1} = a_n + 1
    a_1 + a_2 = 3 @ a_i = i
    \delta_{k,1} n_k! = \delta_{k,1} n_1!
    \prod_{i=1}^{k+1} (1-\sigma)_{n_i-1} = (1-\sigma)_{n_{k+1}-1} \prod_{i=1}^{k} (1-\sigma)_{n_i-1} @ n_i >= 1
"""
REFUSED = {
    "derivative": r"""
        \frac{dy}{dx} = \frac{y}{x}
        \dfrac{d^2 y}{d x^2} = 0
        \frac d{d\theta} f = 2\theta
        \frac{d(x^3)}{d(x^2)} = x
        y' = y/x
        f'(x+1) = 0
        \frac{d \log(x)}{d \log(y)} = 1
        \frac{x\,dy}{y\,dx} = 1
        \frac{-dy}{dx} = -y/x
        {dy \over dx} = y/x
        d\alpha/d\theta = 1
        \frac{\mathrm{d}y}{\mathrm{d}x} = 1
        \frac{{\rm d}y}{{\rm d}x} = 1
        \frac{\delta y}{\delta x} = y/x
        \frac{\partial y}{\partial x} = 1
        dy/dx = y/x
        d(x^2)/dx = 2x
        (d/dtheta)(theta^2) = 2*theta
        d2y/dx^2 = 0
        D(x^2, x) = 2x
        D_x x^2 = 2x
        D^n x^{n} = n!
        d(x^2) = 2x\,dx
        \dot{x} = 1
    """,
    "operator": r"""
        \Delta x^2 = 2x+1
        \Delta_k \binom{k}{2} = k
        \Sigma_i x_i = 1
        2E[K_n] = 2n
        n E_\theta\{X\} = n
        1 + V[X+Y] = 1
    """,
    "base measure": r"""
        \frac{\alpha H_0 + n}{\alpha+n} = \frac{n}{\alpha+n}
        alpha*H_0 = 0
        H_{0} = 0
        w H_1 + (1-w) H_2 = 1
        (\alpha + n) H_n = \alpha H + n
    """,
    "Euler": r"""
        \psi(n+1) = H_n - \gamma
        \sum_{k\ge 0} \frac{1}{k!} = e
        sum(x^k/k!, k, 0, oo) = e^x
        log(e) = 1
    """,
    "coefficient": r"""
        [x^n] (1+x)^m = \binom{m}{n}
        \left[\frac{t^n}{n!}\right] e^{t} = 1
        [x] + \{x\} = x
        \binom{n}{n_1 n_2} = 1
        \binom{n}{j\,k} = 1
    """,
    "inside the": r"""
        \log(1+x)^n = n\log(1+x)
        \log (n-1)! = 0
        \sum_{i=1}^k x_i + y_i = 0
    """,
    "function": r"""
        \mu(n+1) = 2\mu(n-1)
        S(n+1) = S(n-1)
        \tau_n(u+1) = 0
    """,
    "factorial power": r"""
        \sum_{i=1}^k n_{(i)} = \sum_{i=1}^k n_i
        sum(n_i, i, 1, k+1) = sum(n_i, i, 1, k) + n_(k+1)
        (1/2)^{(n)} = 1
    """,
    "two": r"""
        \delta_{0n} = 0^n
        n_{1j} = n_j
        V_{n+1k} = 0
        V_{11} V_{n,k} = V_{n,k}
    """,
    "second statement": r"""
        a = a \\ c = c
        a = a   c = c
    """,
    "or a factor": r"""
        2^n = 2^n (3)
        x = x \qquad (ii)
    """,
    "one name or a product": r"""
        (a+b)^2 = a^2 + 2ab + b^2
        \binom{nm}{k} = 1 @ k <= nm
    """,
    "vary with": "sum(rate_i, i, 1, n) = n",
    "index of a sum": r"\sum_{n_1=0}^n \sum_{i=1}^2 n_i = 0",
    "over pairs": r"\sum_{i=1}^n \sum_{j>i} 1 = \binom{n}{2}",
    "both bounds": "|x y| = x y @ 0 < x, y < 1",
    "inside a number": "binomial(1,000) = 1",
    "probability": r"\sum_{k\ge0} (1-\pi)^k \pi = 1",
    "Spell both alike": r"|\ell| = \ell @ l >= 0",
    "q-analogue": r"\left({n \atop k}\right)_q = 1",
    "star or prime": r"(x)_n' = 1",
    "product of letters": r"2 Var[X] = \theta",
}


@pytest.mark.parametrize("line", lines(TRUE))
def test_true_statements_are_proved(line):
    assert gs.check(verdict(line).certificate)


@pytest.mark.parametrize("line", lines(FALSE))
def test_false_statements_are_refuted(line):
    assert verdict(line).status == "refuted"


@pytest.mark.parametrize("line", lines(NOT_FALSE))
def test_no_counterexample_breaks_what_the_author_assumed(line):
    assert verdict(line).status != "refuted"


@pytest.mark.parametrize(("cause", "line"), [(cause, line) for cause, text in REFUSED.items() for line in lines(text)])
def test_what_has_two_readings_is_refused(cause, line):
    with pytest.raises(gs.GibbsError, match=cause):
        verdict(line)


def test_entries_are_one_sequence_however_they_come():
    left, right = r"\sum_{i=1}^k n_i", r"\sum_{i=1}^{k-1} n_i + n_k"
    assert gs.prove(left + " - n_k", r"\sum_{i=1}^{k-1} n_i", "k >= 1")
    assert gs.prove(gs.parse(f"{left} = {right}"), assuming="k >= 1")
    assert gs.prove(r"\sum_{i=1}^2 n_i", "n_1 + n_2")
    n, k = sympy.Function("n"), sympy.Symbol("k")
    assert gs.parse("n_{k+1} + n_k + n_1") == n(k + 1) + n(k) + n(1)


def test_a_sequence_does_not_hide_the_variable_of_the_same_letter():
    point = gs.prove(r"\sum_{i=1}^k n_i = n").counterexample
    assert sum(point["n()"](i + 1) for i in range(point["k"])) != point["n"]


def test_an_entry_moves_with_the_variable_of_a_recurrence():
    assert gs.recurrence("a_k * sum(binomial(n, j), j, 0, n)", "n").coefficients == (-2, 1)
    with pytest.raises(gs.ClosedFormNotFound):
        gs.recurrence("a_n * sum(binomial(n, j), j, 0, n)", "n")


def test_the_kind_of_one_entry_is_that_of_all():
    for text in (r"(-1)^{2 n_1} \lfloor n_2 \rfloor = n_2", r"\sum_{i=1}^2 \lfloor n_i \rfloor = n_1 + n_2"):
        assert gs.prove(*read_display(text, symbols=declared(["n_{i}"])).sides)


@pytest.mark.parametrize(
    "line",
    [r"k_{(t+1)} = (k-t) k_{(t)}", r"(k+1)_{(t+1)} = (k+1) k_{(t)}", r"k_{[t+1]} = (k-t) k_{[t]}"],
)
def test_falling_covers_each_spelling_without_a_direction(line):
    assert verdict(line, falling=True)


def test_falling_in_conditions_and_with_two_spellings():
    assert parse_conditions("(x)_n > 0", falling=True)[0].lhs.func is gs.falling
    for line in (r"x_{(n)} = (x+n-1)_n", r"x_{[n]} = (x+n-1)_n", r"x_{[n]} = (-1)^n y_{(n)}"):
        with pytest.raises(gs.GibbsError, match="which of these spellings"):
            verdict(line, falling=True)
