"""What the author wrote must have a value, even where SymPy would cancel it."""

import pytest

import gibbs_symbolic as gs
from gibbs_symbolic.quantities import claims_on_models
from gibbs_symbolic.terms.deadline import OutOfTime

PITMAN_YOR, GNEDIN, DIRICHLET = "PitmanYor(sigma, theta)", "Gnedin(gamma)", "Dirichlet(theta)"
GIBBS = "Gibbs(sigma, V)"


@pytest.mark.parametrize(
    ("statement", "model", "n"),
    [
        (r"E[K_n] = \frac{n-1}{n-1} E[K_n]", PITMAN_YOR, 1),
        (r"E[K_n] = \frac{n-20}{n-20} E[K_n]", GIBBS, 20),
        (r"\sum_{k=1}^n \frac{k-12}{k-12} P(K_n = k) = 1", DIRICHLET, 12),
        (r"\sum_{k=0}^n [k \ge 1] \frac{k-2}{k-2} P(K_n = k) = 1", GNEDIN, 2),
        (r"\sum_{k=0}^n [k \ge 1] \frac{k-2}{k-2} = n", None, 2),
        (
            r"\sum_{k=1}^n (k-2) \begin{cases} \frac{1}{k-2} & k \le 5 \\ 1 & k > 5 \end{cases} = n",
            None,
            2,
        ),
        (r"\begin{cases} \frac{n-3}{n-3} E[K_n] & n \ge 2 \\ 1 & \text{otherwise} \end{cases} = E[K_n]", GNEDIN, 3),
        (r"E[K_n] H_{n-1} / H_{n-1} = E[K_n]", DIRICHLET, 1),
        (r"E[K_n] + \Gamma(n-1) - \Gamma(n-1) = E[K_n]", GNEDIN, 1),
        (r"E[K_n] + \sum_{j=1}^\infty 1/j - \sum_{j=1}^\infty 1/j = E[K_n]", GNEDIN, 1),
        (r"\frac{E[K_n]-1}{E[K_n]-1} = 1", DIRICHLET, 1),
        (r"\frac{E[K_n]-1}{E[K_n]-1} = 1", GIBBS, 1),
        (r"E[\frac{K_n-2}{K_n-2}] = 1", GNEDIN, 2),
        (r"E[K_n \frac{n-2}{n-2}] = E[K_n]", GNEDIN, 2),
        (r"\sum_{k=3}^n P(K_n = k) - \sum_{k=3}^n P(K_n = k) = 0", GNEDIN, 1),
        (r"E[K_n \mid K_n/(n-1) > 1] = n", GNEDIN, 1),
        (r"\sum_{i=1}^k \frac{n_i - 1}{n_i - 1} p(n_1,\dots,n_k) = k p(n_1,\dots,n_k)", GIBBS, 1),
        (r"\frac{n-1}{n-1} E[K_n] = 2", GNEDIN, 1),
    ],
)
def test_a_side_with_no_value_is_refuted(statement, model, n):
    verdict = gs.prove(statement, model=model)
    assert (verdict.status, verdict.cause, verdict.counterexample["n"]) == ("refuted", "undefined", n)


@pytest.mark.parametrize(
    ("statement", "model", "conditions"),
    [
        (r"E[K_n] = \frac{x}{x} E[K_n]", PITMAN_YOR, ["x != 0"]),
        (r"\sum_{k=1}^n \frac{k+x}{k+x} P(K_n = k) = 1", GIBBS, ["k + x != 0 for k = 1..n"]),
        (r"E[K_n] \frac{(x)_n}{(x)_n} = E[K_n]", DIRICHLET, ["rising(x, n) != 0"]),
        (r"E[K_n] \frac{(x)_n}{(x)_n} \sim \theta \log n", DIRICHLET, ["rising(x, n) != 0 for large n"]),
        (r"E[\frac{K_n+x}{K_n+x}] = 1", GNEDIN, ["K_{n} + x != 0"]),
        (r"\frac{E[K_n]}{E[K_n]} = 1", GIBBS, ["E[K_{n}] != 0"]),
        (r"\frac{E[K_n]}{E[K_n]} = 1", GNEDIN, []),
        (r"E[L_m^{(n)}/m \mid K_n = k] = \theta/(\theta+n)", DIRICHLET, ["on the support, m >= 1"]),
        (r"E[K_n] = \frac{n+1}{n+1} E[K_n]", PITMAN_YOR, []),
        (r"E[\frac{K_n}{K_n}] = 1", GNEDIN, []),
        (r"E[\frac{K_n-1}{K_n-1} \mid K_n = k] = 1, k \ge 2", GNEDIN, []),
        (r"E[K_n] / \Gamma(n - 1) = (n - 1) E[K_n] / \Gamma(n)", GNEDIN, []),
        (r"\begin{cases} \frac{n-1}{n-1} E[K_n] & n \ge 2 \\ 1 & \text{otherwise} \end{cases} = E[K_n]", GNEDIN, []),
        (r"E[K_n] \frac{n-1}{n-1} \sim \theta \log n", DIRICHLET, []),
        (r"\lim_{n \to \infty} \sum_{k=1}^n P(K_n = k) k/(n-1) = 0", DIRICHLET, []),
        (r"\theta \log n \sim E[K_n]", DIRICHLET, []),
    ],
)
def test_a_pole_in_a_parameter_is_a_proviso(statement, model, conditions):
    verdict = gs.prove(statement, model=model)
    assert (verdict.status, list(verdict.conditions)) == ("proved", conditions)


@pytest.mark.parametrize(
    ("statement", "model"),
    [
        (r"E[K_n] \frac{1+(-1)^n}{1+(-1)^n} \sim \theta \log n", DIRICHLET),
        (r"E[K_\infty \mid K_n = k] - E[K_\infty \mid K_n = k] = 0", GNEDIN),
    ],
)
def test_what_lacks_a_value_again_and_again_is_not_proved(statement, model):
    assert not gs.prove(statement, model=model)


def test_a_case_with_no_chance_needs_no_value():
    mean = r"E[\begin{cases} \frac{n-1}{n-1} & M_{2,n} \ge 1 \\ 1 & \text{otherwise} \end{cases}]"
    assert gs.prove(f"{mean} = 1", assuming="n >= 1", model=GNEDIN, timeout=2).status != "refuted"


def test_a_case_that_is_not_taken_needs_no_value():
    mean = r"E[\sum_{j=1}^{2} 2^{K_n} H_{K_n}/(n-1)]"
    cases = rf"\begin{{cases}} {mean} & n \ge 2 \\ 1 & \text{{otherwise}} \end{{cases}}"
    assert gs.prove(f"{cases} > 0", model=GIBBS, timeout=2).status in ("proved", "checked")


def test_a_counterexample_is_not_at_a_cancelled_pole():
    verdict = gs.prove(r"E[K_n] \frac{2\gamma - 1}{2\gamma - 1} = n", model=GNEDIN)
    assert (verdict.status, verdict.cause) == ("refuted", "false") and 2 * verdict.counterexample["gamma"] != 1


@pytest.mark.parametrize("statement", [r"E[K_n] = E[K_n]", r"E[K_n] = n + 1"])
def test_running_out_of_time_on_the_written_parts_is_a_verdict(statement, monkeypatch):
    def too_slow(*_, **__):
        raise OutOfTime

    monkeypatch.setattr(claims_on_models, "definedness", too_slow)
    verdict = gs.prove(statement, model=GNEDIN)
    assert verdict.cause == "out of time" or "by enumerating" in verdict.reason
    assert verdict.status != "proved"
