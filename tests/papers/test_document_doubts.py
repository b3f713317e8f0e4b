"""A display that is right in its paper is not called refuted, and a slip comes back mended in the author's LaTeX."""

import pytest

import gibbs_symbolic as gs

DP, PY = "% gibbs: model Dirichlet(theta)\n", "% gibbs: model PitmanYor(sigma, theta)\n"
RECURRENCE = r"{n \brace k} = {n-1 \brace k-1} + k {n-1 \brace k}"


@pytest.fixture
def verified(tmp_path):
    def verified(display, before="", **options):
        (path := tmp_path / "paper.tex").write_text(f"{before}\n\\[ {display} \\]\n")
        return gs.verify(path, **options)[-1]

    return verified


@pytest.mark.parametrize(
    ("before", "display", "words"),
    [
        ("", RECURRENCE, "it is proved for n >= 1, but at k = 0, n = 0"),
        ("", r"\sum_{k=1}^n (-1)^k k \binom{n}{k} = 0", "it is proved for n >= 2"),
        ("", r"(x)_n = \sum_{k=0}^n (-1)^{n-k} {n \brack k} x^k", "if (x)_n falls"),
        ("", r"\sum_{k=1}^3 \frac{1}{k} = 1.83", "rounded"),
        ("The estimate is the root of", r"\sum_{i=1}^n \frac{t}{t+i} = \frac{nt}{2}", "sentence before"),
        ("", r"q(n) = n\,q(n-1) = n!", "q(n), q(n-1) have no definition"),
        ("", r"\mu_n(a) = \sum_{k=1}^n a = na", "step 2 is proved"),
        (DP, r"E[K_n \mid a, b] = \frac{na}{b}", "not about the model's counts"),
        (DP, r"E[K_n] = 1 + \frac{a}{b} H_{n-1}", "the model says nothing of a, b"),
        (DP, r"E[K_{50}] = 5", "condition on the model's parameters"),
        (DP, r"V_{n,k}(a) = \frac{a^k}{(a)_n}", "V_{n,k}(a) has no definition"),
        (DP, r"p(m_1,\dots,m_n) = \frac{n!}{(\theta)_n}\prod_{j=1}^n \frac{\theta^{m_j}}{j^{m_j} m_j!}", "p(m_1"),
        (PY, r"E[K_1^{(n)} \mid X_1,\dots,X_n] = \frac{\theta+y\sigma}{\theta+n}", "the model says nothing of y"),
        (DP + r"\[\mu_n := E[K_n]\]", r"\mu_n(\theta) = \sum_{i=0}^{n-1} \frac{\theta}{\theta+i}", "not defined with"),
    ],
)
def test_no_false_alarm(verified, before, display, words):
    result = verified(display, before)
    assert result.status == "undecided" and words in result.reason


@pytest.mark.parametrize(
    "display",
    [
        r"B_n \sim \mathrm{Bernoulli}(1/n)",
        r"n! \stackrel{d}{=} n^n",
        r"n! \overset{n=1}{=} n^n",
        r"n! = n^n \quad \text{(for large n)}",
        r"n! = \mu(n) \Rightarrow n = 2^n",
    ],
)
def test_what_changes_a_claim_is_not_dropped(verified, display):
    assert verified(display).status == "unread"


def test_what_goes_without_saying_is_named(verified):
    result = verified(RECURRENCE, DP)
    assert result.status == "proved" and "understood: n >= 1" in result.conditions
    assert verified(RECURRENCE + r", \quad n, k \ge 0", DP).status == "refuted"
    result = verified(r"\sum_{n_1+n_2=n} \binom{n}{n_1,n_2} = 2^n - 2, \quad n \ge 1")
    assert result.status == "proved" and "understood: every part is at least 1" in result.conditions


def test_a_model_for_the_whole_file_may_not_be_that_of_a_section(verified):
    display = r"P(X_{n+1} = \text{new} \mid K_n = k) = \frac{\theta}{\theta+n}"
    assert "for sigma = 0" in verified(display, model="PitmanYor(sigma, theta)").reason
    assert verified(display, PY).status == "refuted"


def test_a_condition_on_other_letters_is_not_the_models_mean():
    verdict = gs.prove(r"E[K_n \mid a, b] = n", model="Dirichlet(theta)")
    assert verdict.status == "undecided" and "only a name" in verdict.reason


@pytest.mark.parametrize(
    "display",
    [
        r"\boxed{\sum_{k=1}^n k = \frac{n(n+1)}{2}, \qquad n \ge 1}",
        r"(n+1)^2 = \underbrace{n^2 + n}_{\text{old, } k=1} + \overbrace{n + 1}^2 \quad \text{(by algebra)}.",
        r"n! \overset{\eqref{eq:d}}{=} \dots = \alert{\Gamma(n+1)} \stackrel{\text{(a)}}{=} n \Gamma(n), n \ge 1",
        r"\frac{n+1}{n} = 1 + o(1)",
        r"\sum_{k=1}^n k = \frac{n^2}{2}\,(1 + o(1))",
        r"\binom{n}{k} = \begin{cases} \frac{n!}{k!(n-k)!}, & k \in \{0,\dots,n\}, \\ 0 & \text{otherwise.}\end{cases}"
        r"\quad n, k \in \mathbb{N}_0",
        r"[n = 0] = \left\{\begin{array}{ll} 1 & \text{if $n = 0$} \\ 0 & n \in [1, \infty) \end{array}\right."
        r"\quad n \in \mathbb{N}_0",
        r"x^n = \sum_k {n \brace k} x^{\underline{k}}",
        r"\log x_1 + 1 = 1 + \log(x_1), \quad x_1 > 0",
    ],
)
def test_what_authors_type_is_read(verified, display):
    assert (result := verified(display)).status == "proved", result.reason


@pytest.mark.parametrize(
    "sign", [":=", r"\triangleq", r"\stackrel{\mathrm{def}}{=}", r"\overset{\Delta}{=}", r"\coloneqq"]
)
def test_signs_that_define(verified, sign):
    assert verified(r"\mathbf{t}(n+1) = \mathbf{t}(n) + 2", rf"\[\mathbf{{t}}(n) {sign} 2n\]").status == "proved"


@pytest.mark.parametrize(
    ("before", "display", "slip", "right"),
    [
        ("", r"\sum_{k=@}^n \binom{n}{k} = 2^n", "1", "0"),
        ("", r"\sum_{k=0}^n \binom{n}{k} = 2^@", "m", "n"),
        ("", r"\sum_{k=0}^n (-1)^k \binom{n}{k} x^k = (1@x)^n", "+", "-"),
        ("", RECURRENCE.replace("+ k", "+ @"), "n", "k"),
        ("", r"\mu_n(x) = \sum_{k=1}^n k = \frac{n(n@1)}{2} = \binom{n+1}{2}", "-", "+"),
        ("", r"\sum_{k=1}^{@} (2k-1) = n^2 \quad \text{(squares)}", "n-1", "n"),
        (DP, r"\mathbb{E}[K_n] = \sum_{i=@}^{n-1} \frac{\theta}{\theta+i}", "1", "0"),
        (PY, r"P(X_{n+1} = \text{new} \mid K_n = k) = \frac{\theta+@\sigma}{\theta+n}", "n", "k"),
        (PY, r"E[M_{1,n}] = n \frac{(\theta+\sigma)_{n-1}}{(\theta+1)_@}", "n", "{n-1}"),
        (PY, r"V_{n,k} = \frac{\prod_{i=1}^{k-1} (\theta@i\sigma)}{(\theta+1)_{n-1}}", "-", "+"),
    ],
)
def test_a_slip_is_mended_in_the_authors_latex(verified, before, display, slip, right):
    result = verified(display.replace("@", slip), before, suggest=True)
    assert result.status == "refuted"
    assert any(display.replace("@", right) in each.source for each in result.suggestions), result.suggestions


def test_brackets_in_markdown(tmp_path):
    text = "See \\[1\\] and\n\\[2\\].\nSo \\[ 1 + 1 = 2 \\] and\n\n\\\\[ 2! = 2 \\\\]\n\n\\[\n3! = 6\n\\]\n"
    (path := tmp_path / "notes.md").write_text(text)
    assert [(each.line, each.status) for each in gs.verify(path)] == [(3, "proved"), (5, "proved"), (7, "proved")]
