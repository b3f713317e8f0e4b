"""Statements about a model: true ones are proved, and a near miss of each is refuted."""

import pickle
from itertools import combinations_with_replacement

import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.errors import GibbsError

PITMAN_YOR, GENERAL, GNEDIN = "PitmanYor(sigma, theta)", "Gibbs(sigma, V)", "Gnedin(gamma)"
BLOCKS = r"\prod_{q=1}^k (1-\sigma)_{n_q-1}"
# The model, a statement, and the change that makes it false.
STATEMENTS = [
    ("Dirichlet(alpha)", r"E[z^{K_n}] = \frac{(\alpha z)_n}{(\alpha)_n}", (r"z)_n", r"+ z)_n")),
    ("Dirichlet(j)", r"\mathrm{Var}(K_s) = \sum_{i=1}^{s-1} \frac{j i}{(j+i)^2}", ("s-1", "s")),
    ("Dirichlet(a)", r"\mathrm{Var}(K_n) < E[K_n]", ("<", ">")),
    (PITMAN_YOR, r"P(X_{n+1} = \text{new} \mid X_{1:n}) = \frac{\theta+k\sigma}{\theta+n}", ("+k", "+n")),
    (PITMAN_YOR, r"\sum_{i=1}^n P(X_i = \text{new}) = E[K_n]", ("^n", "^{n+1}")),
    (PITMAN_YOR, r"E[K_{n+m}] = \sum_{k=1}^n P(K_n = k) E[K_{n+m} \mid K_n = k]", ("^n", "^{n-1}")),
    (
        PITMAN_YOR,
        r"E[R_m^{(n)} \mid X_{1:n}] = k - \sum_{i=1}^k \frac{(\theta+n-n_i+\sigma)_m}{(\theta+n)_m}",
        ("-n_i", "-1"),
    ),
    (GENERAL, r"p(n_1,\dots,n_k) = V_{n,k} " + BLOCKS, ("n_q-1", "n_q")),
    (GENERAL, r"E[L_m^{(n)} \mid K_n = k] = m \frac{V_{n+1,k+1}}{V_{n,k}}", ("k+1", "k")),
    (GENERAL, r"P(K_1^{(n)} = 0 \mid K_n = k) = 1 - \frac{V_{n+1,k+1}}{V_{n,k}}", ("= 0", "= 1")),
    (GNEDIN, r"P(K_\infty = x) = \frac{\gamma (1-\gamma)_{x-1}}{x!}", ("x!", "(x+1)!")),
    ("Fisher(-1, N)", r"E[K_n] = \frac{n N}{N + n - 1}", ("- 1", "+ 1")),
    ("NGG(1/2, 1)", r"P(K_n = 1) = V_{n,1} (1/2)_{n-1}", ("(1/2)", "(3/2)")),
]


@pytest.mark.parametrize(("model", "statement", "slip"), STATEMENTS)
def test_a_statement_is_proved_and_its_near_miss_refuted(model, statement, slip):
    verdict = gs.prove(statement, model=model, timeout=100)
    assert verdict.status == "proved" and all(gs.check(each.certificate) for each in (*verdict.lemmas, verdict))
    assert gs.prove(statement.replace(*slip), model=model, timeout=100).status == "refuted"


def test_a_probability_is_claimed_on_the_support_unless_a_range_is_stated():
    statement = r"P(K_n = k) = \binom{n}{k} \frac{\gamma (1-\gamma)_{k-1}}{(\gamma+n-k)_k}"
    assert any("support" in each for each in gs.prove(statement, model=GNEDIN).conditions)
    assert gs.prove(statement, "0 <= k <= n", GNEDIN).status == "refuted"
    assert gs.prove("P(K_n = k) = 0", "k > n", GNEDIN)


@pytest.mark.parametrize("assuming", ["sigma < 0", "sigma > 0"])
def test_general_weights_are_refuted_by_a_real_model(assuming):
    """This holds for Pitman-Yor's weights alone."""
    verdict = gs.prove(r"V_{3,1} V_{2,2} = V_{3,2} V_{2,1}", assuming, GENERAL)
    weight, sigma = verdict.counterexample["V"], verdict.counterexample["sigma"]
    assert verdict.status == "refuted" and weight(1, 1) == 1
    for k, n in combinations_with_replacement(range(1, 25), 2):
        assert 0 <= weight(n, k) == (n - k * sigma) * weight(n + 1, k) + weight(n + 1, k + 1)


def test_without_a_derivation_small_samples_decide():
    statement = r"E[M_{1,n} \cdot R_{0,m}^{(n)} \mid K_n = k] \le k^2"
    assert gs.prove(statement, model=PITMAN_YOR).status == "checked"
    assert gs.prove(statement.replace("k^2", "k"), model=PITMAN_YOR).status == "refuted"


def test_an_infinite_mean_is_no_formula():
    statement = r"E[K_\infty \mid K_n = k] = \frac{k (n-1)}{n-k+\gamma-1}"
    assert gs.prove(statement, "k < n", GNEDIN)
    assert gs.prove(statement, model=GNEDIN).status == "refuted"


def test_a_model_may_be_an_object_and_a_verdict_pickles():
    model = gs.PitmanYor(0, sympy.Symbol("t", positive=True))
    verdict = gs.prove(r"E[M_{1,n}] = \frac{n t}{t + n - 1}", model=model)
    assert verdict and pickle.loads(pickle.dumps(verdict)) == verdict


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("Pitman(a, b)", "there is no model"),
        ("PitmanYor(a)", r"PitmanYor\(alpha, theta\)"),
        ("PitmanYor(2, 1)", "not allowed"),
        ("Dirichlet(theta=1, theta=2)", "twice"),
        (3, "must be a model"),
    ],
)
def test_a_bad_model_is_named(model, message):
    with pytest.raises(GibbsError, match=message):
        gs.prove("E[K_1] = 1", model=model)
