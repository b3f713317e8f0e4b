"""What `derive` returns is short, is proved again by `prove`, and reaches the command line."""

import json

import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.errors import GibbsError, OutOfScope
from gibbs_symbolic.text.parsing import parse
from tests import urn
from tests.cli.running import gibbs

PITMAN_YOR, GNEDIN = "PitmanYor(sigma, theta)", "Gnedin(gamma)"


@pytest.mark.parametrize(
    ("model", "quantity", "sums", "longest"),
    [
        ("Dirichlet(theta)", "Var[K_n]", 0, 110),
        ("Dirichlet(theta)", "Cov[M_{1,n}, M_{2,n}]", 0, 165),
        (PITMAN_YOR, "Cov[K_n, M_{1,n}]", 0, 190),
        (PITMAN_YOR, r"E[(K_m^{(n)})_{r \downarrow} \mid K_n = k]", 1, 130),
        (PITMAN_YOR, r"Var[N_{l,m}^{(n)} \mid K_n = k]", 0, 480),
        (GNEDIN, "E[M_{l,n}]", 0, 140),
        (GNEDIN, "Var[K_n]", 0, 110),
        (GNEDIN, r"Var[K_m^{(n)} \mid K_n = k]", 1, 330),
        ("Gibbs(sigma, V)", "E[M_{l,n}]", 1, 100),
        ("Gibbs(sigma, V)", "Cov[M_{i,n}, M_{l,n}]", 4, 450),
    ],
)
def test_a_formula_is_short_and_is_proved(model, quantity, sums, longest):
    formula = gs.derive(quantity, model, timeout=200)
    assert formula.count(sympy.Sum) == sums and len(str(formula)) <= longest
    seconds = 60 if sums > 1 else 200  # With several sums, the first routes use up their shares of the time.
    assert gs.prove(parse(quantity, has_model=True), formula, model=model, timeout=seconds)


def test_numbers_give_a_number():
    law = urn.law_of(urn.gnedin(sympy.S.Half).futures((), 6), lambda before, after: len(after))
    assert gs.derive("E[K_6]", "Gnedin(1/2)") == urn.factorial_moment(law, 1)
    assert gs.derive("P(K_6 = 4)", gs.Gnedin("1/2")) == law[4]


def test_a_type_that_is_assumed_to_be_0_gives_dirichlets_formula():
    assert gs.derive("E[K_n]", PITMAN_YOR, "sigma = 0") == gs.derive("E[K_n]", "Dirichlet(theta)")


def test_what_is_given_is_taken_to_have_a_chance():
    formula = gs.derive(r"E[L_m^{(n)} \mid K_n = k, K_m^{(n)} = j]", GNEDIN)
    futures = urn.gnedin(sympy.S.Half).futures((2, 1), 3)
    law = urn.law_of([each for each in futures if len(each[1]) == 4], lambda before, after: sum(after[2:]))
    assert not formula.has(sympy.Piecewise)
    assert gs.evaluate(formula, n=3, k=2, m=3, j=2) == urn.factorial_moment(law, 1) / sum(law.values())


def test_an_infinite_mean_is_infinity():
    assert gs.derive(r"E[K_\infty]", PITMAN_YOR) is gs.derive(r"Var[K_\infty]", GNEDIN) is sympy.oo
    assert gs.derive(r"E[K_\infty \mid K_n = k]", GNEDIN).args[-1].expr is sympy.oo


def test_what_is_not_understood_gets_a_message():
    with pytest.raises(OutOfScope, match="which of m, n is least"):
        gs.derive("Cov[K_n, K_m]", PITMAN_YOR)
    with pytest.raises(OutOfScope, match="is random"):
        gs.derive("K_n", PITMAN_YOR)
    with pytest.raises(OutOfScope, match="not a quantity"):
        gs.derive("E[Y_n]", PITMAN_YOR)
    with pytest.raises(GibbsError, match="one quantity"):
        gs.derive("E[K_n] = 1", PITMAN_YOR)


def test_the_command_offers_the_recurrence_and_saves_the_proof(tmp_path):
    saved = tmp_path / "proof.json"
    arguments = "derive", "E[K_m^{(n)} | K_n = k]", "--model", GNEDIN, "--timeout", 200
    record = json.loads(gibbs(*arguments, "--json", "--save", saved).stdout)
    assert record["version"] == 1 and "S(m + 1)" in record["recurrence"]
    assert gibbs("prove", "--check", saved).exit_code == 0
    assert gibbs(*arguments, "--latex").stdout.strip() == record["latex"]
    assert gibbs("derive", "Cov[K_n, K_m]", "--model", GNEDIN).exit_code == 3
