"""Statements at the edge of the language, which a careless reading would prove or refute wrongly."""

import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.errors import OutOfScope
from tests import urn

DIRICHLET, PITMAN_YOR, GNEDIN = "Dirichlet(theta)", "PitmanYor(sigma, theta)", "Gnedin(gamma)"


@pytest.mark.parametrize(
    ("model", "statement", "reason"),
    [
        (DIRICHLET, r"E[E[K_{n+1} \mid X_{1:n}]] = E[K_{n+1}]", "is random"),
        (DIRICHLET, "E[M_{K_n,n}] = 1", "whole number"),
        ("Fisher(a, s)", r"\sum_{s=0}^{m} P(L_m^{(n)} = s \mid K_n = k) = 1", "index s"),
        (DIRICHLET, r"\sum_{k=1}^2 E[K_n \mid X_{1:n}] = 3", "index k"),
        ("Gibbs(1/2, V)", r"P(K_\infty = 1) = 0", "single species"),
    ],
)
def test_what_has_no_plain_meaning_is_undecided(model, statement, reason):
    verdict = gs.prove(statement, model=model)
    assert verdict.status == "undecided" and reason in verdict.reason


def test_with_nobody_more_every_species_is_seen_again_0_times():
    assert gs.prove("E[R_{0,0}^{(n)}] = 0", model=DIRICHLET).status == "refuted"
    assert gs.prove(r"E[R_{0,0}^{(n)} \mid K_n = k] = k", model=DIRICHLET)


def test_an_exponent_need_not_be_linear():
    formula = gs.derive("E[2^{M_{1,3} (M_{1,3} - 1)}]", "Dirichlet(1)")
    law = urn.law_of(urn.pitman_yor(0, 1).futures((), 3), lambda before, after: after.count(1))
    assert gs.evaluate(formula) == sum(2 ** (x * (x - 1)) * chance for x, chance in law.items())


def test_a_share_of_the_sample_is_not_a_whole_number():
    assert gs.prove(r"P(K_n \le x n) = 1", "x > 0", DIRICHLET).status == "refuted"


def test_a_condition_on_a_letter_does_not_bind_an_index_of_that_name():
    statement = r"E[K_n \mid K_n = k] + \sum_{k=0}^{n} E[K_k] = k + \sum_{j=0}^{n} E[K_j]"
    assert gs.prove(statement, model="Gnedin(1/2)").status in ("proved", "checked")


def test_infinity_absorbs_what_is_finite():
    assert gs.derive(r"E[K_\infty - K_n]", PITMAN_YOR) is sympy.oo
    with pytest.raises(OutOfScope, match="not finite"):
        gs.derive(r"E[K_\infty M_{2,n}]", PITMAN_YOR)


@pytest.mark.parametrize(("model", "is_finite"), [(PITMAN_YOR, 0), (GNEDIN, 1)])
def test_the_population_is_compared_with_infinity(model, is_finite):
    assert gs.derive(r"P(K_\infty < \infty)", model) == is_finite
    assert gs.derive(r"P(K_\infty = \infty \mid K_n = k)", model) == 1 - is_finite


@pytest.mark.parametrize("model", [DIRICHLET, "Gibbs(sigma, V)"])
def test_a_weight_in_a_sum_is_the_models_and_is_0_without_species(model):
    assert gs.prove("sum(V(n, k), k, 0, n) = sum(V(n, k), k, 1, n)", model=model)
    assert gs.prove("sum(V(2, k) stirling(2, k, 0), k, 1, 2) = 1", model=model.replace("sigma", "0"))


@pytest.mark.parametrize(
    ("model", "statement", "assuming"),
    [
        (GNEDIN, r"E[K_n \mid K_n = k, K_n = j] = j", ""),
        ("Mixture(-1, {2: 1/4, 3: 3/4})", r"E[K_n \mid K_\infty = x] = \frac{n x}{x + n - 1}", ""),
        (DIRICHLET, "E[1/M_{1,n}] = 1", "n = 1"),
    ],
)
def test_an_event_that_has_no_chance_refutes_nothing(model, statement, assuming):
    assert gs.prove(statement, assuming=assuming, model=model).status != "refuted"


def test_a_derived_mean_nears_the_mean_number_unseen():
    mean = gs.derive(r"E[K_m^{(n)} \mid K_n = k]", GNEDIN)
    found = gs.asymptotic(mean, "m", 2, "0 < gamma < 1, 1 <= k < n - 1")
    assert (found.terms[0] - gs.derive(r"E[K_\infty - k \mid K_n = k]", GNEDIN, "k < n")).cancel() == 0
    assert found.whole == ("k", "n") and gs.check(found.certificate)


def test_ewens_factorial_moments_are_short_and_cases_stand_in_one_list():
    formula = gs.derive(r"E[(M_{l,n})_{r \downarrow}]", DIRICHLET)
    assert str(formula) == "theta**r*falling(n, l*r)/(l**r*rising(-l*r + n + theta, l*r))"
    formula = gs.derive("E[M_{l,n}]", GNEDIN, "n >= 0, l <= n + 3")
    assert [str(case.cond) for case in formula.args] == ["l < n", "l <= n", "True"]


@pytest.mark.parametrize("timeout", [0.3, 0.6])
def test_a_cancelled_divisor_gives_no_counterexample(timeout):
    claim = r"E[K_n] \sim \frac{\Gamma(\theta+1)}{\sigma\Gamma(\theta+\sigma)}n^\sigma"
    assert gs.prove(claim, model=PITMAN_YOR, timeout=timeout).status != "refuted"


def test_conditions_may_follow_an_asymptotic_claim():
    assert gs.prove(r"n^s + 1 \sim n^s", "s > 0").status == "proved"
