"""Sums that are compared term by term, and sides that divide by a sum, each beside a false near miss."""

import pytest

import gibbs_symbolic as gs

TERM = "V(n + i, 1) * stirling({}, i, alpha)"
SUM = "sum(" + TERM + ", i, {}, {})"


@pytest.mark.parametrize(
    ("right", "holds"),
    [
        (SUM.format("m - r*l", 0, "m - r*l + 2"), True),
        (SUM.format("m - r*l", 0, "m - r*l - 1"), False),
        (SUM.format("m - r*l", 1, "m - r*l + 2"), False),
        (SUM.format("m - r*l + 1", 0, "m - r*l"), False),
    ],
)
def test_terms_that_one_side_lacks_must_be_zero(right, holds):
    statement = f"{SUM.format('m - r*l', 0, 'm - r*l')} = {right}"
    verdict = gs.prove(
        statement, assuming="n >= 1, r >= 1, l >= 0, m >= r*l", model="Gibbs(alpha, V)", timeout=4 + 16 * holds
    )
    assert bool(verdict) == holds
    assert not holds or (verdict.lemmas and all(gs.check(each.certificate) for each in (verdict, *verdict.lemmas)))


@pytest.mark.parametrize(("factor", "holds"), [(2, True), (3, False)])
def test_a_division_by_a_sum_is_a_condition(factor, holds):
    statement = f"V(n, 1)/sum(binomial(n, i)^3, i, 0, n) = 2*V(n, 1)/sum({factor}*binomial(n, j)^3, j, 0, n)"
    verdict = gs.prove(statement, assuming="n >= 1", model="Gnedin(gamma)")
    assert verdict.status == ("proved" if holds else "refuted")
    assert not holds or any(each.startswith("Sum(") and each.endswith("!= 0") for each in verdict.conditions)


def test_weights_are_left_out_of_a_counterexample_only_if_they_cancel():
    model = "Gibbs(alpha, V)"
    assert "V" in gs.prove("P(K_n = k) = V(n, k)", assuming="1 <= k <= n", model=model).counterexample
    assert "V" not in gs.prove("P(K_n = k)/V(n, k) = 1", assuming="1 <= k <= n", model=model).counterexample


def test_a_letter_may_be_both_free_and_an_index():
    verdict = gs.prove("i sum(V(n+i,1), i, 0, m) = sum(i V(n+i,1), i, 0, m)", "n >= 1", "Gibbs(alpha, V)")
    assert verdict.status == "refuted"


def test_a_condition_on_a_term_has_its_range():
    total = "sum(V(n+i,1) stirling(m*l, i, alpha)/(i+x), i, 0, {})"
    verdict = gs.prove(f"{total.format('m*l')} = {total.format('m*l + 1')}", "n >= 1", "Gibbs(alpha, V)")
    assert verdict and all(" for " in each and "T0" not in each for each in verdict.conditions)
