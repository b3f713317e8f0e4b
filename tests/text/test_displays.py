"""Displays as they are printed, an author's own notation, and statements about a model."""

import json
import random
from contextlib import suppress

import pytest
import sympy
from sympy import Eq, oo

import gibbs_symbolic as gs
from gibbs_symbolic.notation import random_counts as counts
from gibbs_symbolic.text import is_named_quantity, link_text
from gibbs_symbolic.text.displays import read_display
from tests.cli.running import gibbs
from tests.text.test_analysis import SAME, VALUES, rows

a, j, k, l, m, n, z = sympy.symbols("a j k l m n z")  # noqa: E741
K, NEW, GIVEN = counts.Species(n), counts.NewSpecies(m, n), Eq(counts.Species(n), k)

# What follows x^n = k!, and the conditions that it gives.
RANGES = r"""
    , \quad k = 1, \ldots, n @ 1 <= k, k <= n
    \qquad k = 0, 1, 2, \dots @ 0 <= k
    \qquad (k = n, n-1, \dots, 1). @ 1 <= k, k <= n
    , k = 0, 2, 4, \dots @ 0 <= k, Mod(k, 2) = 0
    , \quad n, k = 1, 2, \dots, \quad x > 0 @ 1 <= n, 1 <= k, x > 0
    \quad n, k \ge 1 @ n >= 1, k >= 1
    \text{ for } n \geq k \geq 1 @ n >= k, k >= 1
    \quad\text{for all $n \ge 1$ and $x > 0$.} @ n >= 1, x > 0
    \quad \forall n \in \mathbb{N}_0,\ x \in (0, 1] @ n >= 0, 0 < x, x <= 1
    , \quad k \in \{0, \dots, n\},\ x \in (-1, \infty) @ 0 <= k, k <= n, -1 < x
    \quad -1 < x < 1 @ -1 < x, x < 1
    , \quad |x| < 1 @ Abs(x) < 1
    \quad \text{where } x = n + 1 @ x = n + 1
    , \quad n_i \ge 1, \ i = 1, \dots, k @ n_i >= 1
    , k = 1..n @ 1 <= k, k <= n
    \text{ for every integer } n \ge 0 @ n >= 0
    \text{ for } n \text{ odd} @ Mod(n, 2) = 1
    for k = 1, ..., n and x > 0 @ 1 <= k, k <= n, x > 0
"""
QUANTITIES = {
    counts.Variance(
        K
    ): r"Var[K_n] @ \mathbb{V}[K_n] @ \operatorname{Var}(K_{n}) @ {\rm var}\{K_n\} @ \mathbb{V}ar(K_n)",
    counts.Expectation(K): r"E(K_n) @ \mathbb E K_n @ \mathsf{E}_\theta\left[K_n\right] @ E[K_n \mid \alpha]",
    counts.Expectation(z**K) ** 2: r"E[z^{K_n}]^2 @ E[z^K_n]^2",
    counts.Probability(Eq(NEW, j), GIVEN): r"""P(K_m^{(n)} = j | K_n = k) @ \Pr\{K^{(n)}_m = j \,\vert\, K_n = k\}
        @ \mathbb{P}\left[K_m^{(n)}=j \middle| K_n=k\right]""",
    counts.Probability(Eq(counts.Species(oo), k)): r"P(K_\infty = k) @ P(K_oo = k)",
    counts.Probability(counts.is_new(n + 1), counts.GivenSample(n)): r"""P(X_{n+1} = new | X_{1:n})
        @ P(X_{n+1} = \text{new} \mid X_1, X_2, \ldots, X_n) @ P(X_{n+1} \notin \{X_1,\dots,X_n\} \mid n_1,\dots,n_k)
        @ P(X_{n+1} \text{ is new} \mid \mathbf{X}_n)""",
    counts.Covariance(K, counts.SpeciesOfSize(1, n)): r"Cov(K_n, M_{1,n})",
    counts.Expectation(counts.SeenAgainTimes(l, m, n), GIVEN): r"E[R_{l,m}^{(n)} | K_n = k]",
    gs.rising(a, n) * counts.Expectation(NEW, GIVEN): "rising(a, n)*E[K_m^(n) | K_n = k]",
    counts.PartitionChance("n", k, extra=[1]): r"p(n_1,\dots,n_k,1) @ \Pi_{k+1}^{(n+1)}(n_1,n_2,\dots,n_k,1)",
    counts.PartitionChance("n", k, enlarged=j): r"p(n_1,\dots,n_j+1,\dots,n_k) @ p(n_1, ..., n_j + 1, ..., n_k)",
    counts.PartitionChance(extra=[2, 1]): "p(2, 1)",
}
# A definition, a text that uses it, and what that is in plain text.
DEFINED = r"""
    |s(n,k)| := stirling(n, k, 0) @ 2\left|s(k+1, n)\right|^2 @ 2*stirling(k+1, n, 0)^2
    S(n,k|a,b) := connection(n, k, a, b, 1) @ S(n+1,k \mid 0,1) @ connection(n+1, k, 0, 1, 1)
    \rho_m(x) := \frac{(x+a)_m}{(x)_m} @ \rho_{n+1}(\rho_1(m)) @ rf(rf(m+a,1)/rf(m,1)+a, n+1)/rf(rf(m+a,1)/rf(m,1), n+1)
    (x)_n := falling(x, n) @ (a+1)_{k-1} (a)_{k\uparrow} @ falling(a+1, k-1)*rising(a, k)
    x^{(n)} := rising(x, n) @ a^{(k)} + (a+1)^{(2)} + a^k @ rising(a, k) + rising(a+1, 2) + a^k
    \mathcal{D}_{n}^{(m)} := n - m @ \mathcal D^{(2)}_k @ k - 2
    B_n := bell(n) @ \sum_{k=0}^n B_k B_{n-k}^2 @ sum(bell(k)*bell(n-k)^2, k, 0, n)
    {n \brack k} := lah(n, k) @ {m \brack 2} @ lah(m, 2)
    \bar\theta := \theta + n @ \bar{\theta} (\theta - 1) @ (theta + n)*(theta - 1)
    \theta_n := \theta + n @ \theta_2 + x_2 @ theta + 2 + x_2
    T_n := \sum_{k=1}^n k/n @ \sum_{k=1}^m T_k @ sum(sum(i/k, i, 1, k), k, 1, m)
    w_j := n_j - a @ \sum_{i=1}^k w_i @ sum(n_i - a, i, 1, k)
    f(x) := x/x @ f(0) + f(a) @ 0/0 + a/a
"""


def claims(text, **options):
    return [
        (link_text(claim), ", ".join(map(link_text, given))) for claim, given in read_display(text, **options).links
    ]


@pytest.mark.parametrize(("ending", "expected"), rows(RANGES))
def test_a_closing_range_is_the_domain(ending, expected):
    assert claims(f"x^n = k! {ending}") == [("x**n = factorial(k)", expected)]


def test_a_range_makes_its_letter_an_integer():
    assert gs.prove(r"\lfloor x \rfloor = x, \quad x = 1, 2, \dots")
    assert gs.prove(r"\lfloor x \rfloor = x, \quad x \ge 1").status != "proved"


@pytest.mark.parametrize("between", [r", \quad", r"\qquad", r"\text{ and }", r"\quad\text{and}\quad", ";"])
def test_two_equations_share_their_conditions(between):
    assert claims(rf"n! = a {between} k! = b, \quad n \ge 1") == [
        ("factorial(n) = a", "n >= 1"),
        ("factorial(k) = b", "n >= 1"),
    ]


def test_each_equation_has_its_own_conditions():
    text = r"|x| &= x \text{ for } x \ge 0, \\ |x| &= -x \text{ for } x < 0"
    assert claims(text) == [("Abs(x) = x", "x >= 0"), ("Abs(x) = -x", "x < 0")]


@pytest.mark.parametrize("second", ["(a+b)^2 = a^2 + b^2", r"\binom{n}{2} = n", r"\sum_{k=1}^n k = n"])
def test_a_second_claim_is_not_taken_for_a_condition(second):
    assert gs.prove(rf"a + b + n = n + b + a, \quad {second}").status == "refuted"


def test_a_condition_says_whether_parts_may_be_empty():
    assert [read_display(r"\sum_{n_1+\dots+n_k=n} 1", [f"n_i >= {x}"]).sides[0].least for x in (0, 1)] == [0, 1]


def test_a_letter_with_several_meanings_is_only_a_name():
    verdict = gs.prove(r"L_{n,k} = L_{n-1,k} + \frac{k}{n}")
    assert verdict.status == "undecided" and "L_{n,k} is only a name" in verdict.reason


def test_a_chain_may_mix_its_signs():
    assert [claim for claim, _ in claims("2a <= E[X] = b < c")] == ["2*a <= E[X]", "2*a <= b", "E[X] = b", "b < c"]
    assert [claim for claim, _ in claims("2a <= E[X] >= b")] == ["2*a <= E[X]", "E[X] >= b"]
    assert gs.prove("n! <= 2 n!").statement == gs.parse("n! <= 2 n!")
    assert json.loads(gibbs("prove", "n < n + 1", "--json").stdout)["read_as"] == "n < n + 1"


def test_an_approximation_is_named_and_spoils_nothing():
    text = r"\sum_{k=1}^n k = \frac{n(n+1)}{2} \approx \mathrm{big}."
    verdict = gs.prove(text)
    assert verdict and verdict.unchecked == (r"\approx \mathrm{big}",) and "not checked" in repr(verdict)
    shown = gibbs("prove", text)
    assert shown.exit_code == 0 and r"not checked: \approx" in shown.stdout
    assert gs.prove(r"n! = n! \propto 2n = n").status == "refuted"
    with pytest.raises(gs.GibbsError, match="approximation"):
        gs.prove(r"H_n \approx \log n")


def test_a_definition_is_handed_on():
    display = read_display(r"\rho_m(x) := \frac{(x+1)_m}{(x)_m} = \frac{x+m}{x}.")
    assert display.definitions == (r"\rho_m(x) := \frac{(x+1)_m}{(x)_m}",) and is_named_quantity(display.sides[0])
    assert gs.prove(r"\rho_2(a) = (a+2)/a", assuming="a > 0", define=display.definitions)
    assert read_display("n + 1 =: c").definitions == ("c := n + 1",)


@pytest.mark.parametrize(("definition", "text", "expected"), rows(DEFINED))
def test_definitions(definition, text, expected):
    assert gs.parse(text, define=[definition]) == gs.parse(expected)


def test_definitions_use_one_another_and_the_last_one_holds():
    assert gs.parse("f(2)", define=["f(x) := g_x + 1", "g_n := 5", "g_n := n^2"]) == 5
    assert gibbs("prove", "f(2) = 3", "--define", "f(x) := x + 1").exit_code == 0


@pytest.mark.parametrize(
    ("define", "cause"),
    [
        (["f(n) := n f(n-1)"], "in terms of itself"),
        (["f(n) := g(n)", "g(n) := f(n+1)"], "in terms of itself"),
        (
            ["f(n) := g_{0}(n)", *(f"g_{{{i}}}(n) := g_{{{i + 1}}}(g_{{{i + 1}}}(n)! + n!)" for i in range(40))],
            "deep|parts",
        ),
        (["f(n) = n"], "left := right"),
        (["f(n) := n +"], r"in the definition of f\(n\), the formula ends"),
        ([r"f(x) := \frac{d}{dx} x^2"], "letter of its own"),
    ],
)
def test_bad_definitions_are_refused(define, cause):
    with pytest.raises(gs.GibbsError, match=cause):
        gs.parse("f(2k)", define=define)


def test_a_defined_call_is_never_a_product():
    with pytest.raises(gs.GibbsError, match="do not fit"):
        gs.parse(r"\mu_n(\alpha + 1)", define=[r"\mu_n(\alpha) := n"])


@pytest.mark.parametrize(("expected", "texts"), QUANTITIES.items())
def test_quantities_of_a_model(expected, texts):
    for text in [*texts.split("@"), gs.latex(expected)]:
        assert gs.parse(text.strip(), has_model=True) == expected


@pytest.mark.parametrize(
    "text",
    [
        "E[S_n]",
        "E[K_n Y]",
        "P(K_n = k, S = s)",
        r"P(K_n \in A)",
        r"E[K_n \mid T]",
        r"E_{\alpha,0}[K_n]",
        r"p(n_1,\dots,n_{j-1},n_{j+1},\dots,n_k)",
    ],
)
def test_what_the_model_does_not_speak_of_is_a_name(text):
    assert is_named_quantity(gs.parse(text, has_model=True))


def test_without_a_model_counts_are_names():
    assert gs.parse("K_n + 1") == sympy.Symbol("K_n") + 1 and is_named_quantity(gs.parse("E[K_n] = 1").lhs)


def test_files_and_the_command_take_a_model_and_definitions(tmp_path):
    path = tmp_path / "paper.toml"
    path.write_text(
        r"""
        model = "Dirichlet(theta)"
        define = '\mu_n := E[K_n]'
        [mean]
        statement = '\mu_n = \sum_{i=1}^n \frac{\theta}{\theta+i-1} \approx \theta\log n'
        [wrong]
        define = ['c := \theta + 1']
        statement = '\mu_2 = 1 + \theta/(c+1)'
        correction = '\mu_2 = 1 + \theta/c, \quad \mu_1 = 1'
        [other]
        model = "Gnedin(gamma)"
        statement = '\mu_2 = 2/(1+\gamma)'
        """
    )
    mean, wrong, other = gs.verify(path)
    assert [each.status for each in (mean, wrong, wrong.correction, other)] == ["proved", "refuted", "proved", "proved"]
    assert r"\approx \theta\log n was not checked" in repr(mean)
    for options in (["--json"], ["--steps"], ["--latex"], ["--suggest"]):
        assert "K_" in gibbs("verify", path, *options).stdout
    assert gibbs("prove", "E[K_1] = 1", "--model", "Dirichlet(theta)").exit_code == 0


def mangled(seed):
    """A display with parts of it dropped, repeated or taken from another."""
    draw = random.Random(seed)
    texts = [text for table in (SAME, VALUES, RANGES, DEFINED) for row in rows(table) for text in row]
    texts += [text for each in QUANTITIES.values() for text in each.split("@")]
    text = draw.choice([" = ", " ", r" \le ", r" \sim ", ", "]).join(draw.sample(texts, draw.choice([1, 1, 2])))
    for _ in range(draw.choice([0, 1, 1, 2])):
        other, start, place = draw.choice(texts), draw.randrange(20), draw.randrange(len(text) + 1)
        text = text[:place] + other[start : start + draw.choice([0, 1, 1, 2, 6])] + text[place + draw.randrange(4) :]
    return text, [draw.choice(rows(DEFINED))[0]] * draw.randrange(2), draw.random() < 0.5


def test_mangled_displays_give_only_our_errors():
    read = 0
    for text, define, has_model in map(mangled, range(300)):
        with suppress(gs.GibbsError):
            read += len(read_display(text, define=define, has_model=has_model).sides) > 0
    assert 50 < read < 250
