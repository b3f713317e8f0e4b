"""A short run of the random statements about partitions, series, integrals, limits and inequalities."""

from tests.proving import random_kinds


def test_verdicts_agree_with_numerical_values(monkeypatch):
    monkeypatch.setattr(random_kinds, "SECONDS", 2)  # so that a busy machine still reaches a verdict
    outcomes = [random_kinds.trial(seed) for seed in range(60)]
    assert {kind for kind, _, _ in outcomes} == set(random_kinds.FAMILIES)
    assert {"proved", "refuted"} <= {status for _, _, status in outcomes}
