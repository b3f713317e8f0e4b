"""Certificates in which a term or a divergent series could get lost. Each stands beside a sound one like it."""

import gibbs_symbolic as gs
from gibbs_symbolic.checker.statements import FORMAT
from tests.checker.goals import HALF, attempt, minus, over, plus, times

ALGEBRA = {"rule": "algebra"}


def accepted(lhs, rhs, proof, assuming=()):
    fields = {"integers": ["n"], "parameters": [], "assuming": [[">=", "n"], *assuming], "weights": {}}
    return gs.check({"format": FORMAT, "version": 2, "statement": {**fields, "lhs": lhs, "rhs": rhs}, "proof": proof})


def test_the_last_term_of_a_sum_up_to_half_an_even_number_counts():
    half = times(HALF, "n")
    is_even = [">=", minus(times(2, ["floor", half]), "n")]
    assert not accepted(["sum", "k", 0, plus(half, 1), 1], ["sum", "k", 0, half, 1], [ALGEBRA], [is_even])
    assert accepted(["sum", "k", 0, plus("n", 1), 1], plus(["sum", "k", 0, "n", 1], 1), [ALGEBRA])


def test_a_divergent_series_does_not_cancel_in_an_integrand():
    series, proof = ["sum", "k", 1, None, over("k")], [{"rule": "integrate", "change": ["linear", 1], "by": "euler"}]
    for base, is_sound in (("x", True), (plus("x", minus(series, series)), False)):
        integral = ["integral", "x", 0, 1, ["^", base, HALF]]
        assert accepted(integral, ["number", "2/3"], [*proof, ALGEBRA]) is is_sound


def test_an_induction_moves_a_parameter_by_a_fixed_number_only():
    for by, is_sound in ((1, True), ("m", False)):
        step = {"rule": "induction", "measure": "n", "where": [plus("n", -1)], "lead": 1}
        step["earlier"] = [[1, {"n": -1, "x": by}]]
        assert bool(attempt(["gamma", over("x")], [[">=", "n"], [">=", "m"], [">", "x"]], step)) is is_sound
