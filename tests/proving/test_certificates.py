"""The checker accepts what was proved, and nothing else."""

import copy
import json
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

import gibbs_symbolic as gs
from tests.proving.identities import PROBLEMS
from tests.proving.identities import read as read_problem
from tests.proving.textbook import TRUE, read

STORED = json.loads(Path(__file__).with_name("certificates_v1.json").read_text())


def certificate(name):
    lhs, rhs, *assuming = map(read, TRUE[name])
    return gs.prove(lhs, rhs, assuming).certificate


def numbers(tree):
    """The places of the whole numbers in some JSON, as (container, key)."""
    for key, part in tree.items() if isinstance(tree, dict) else enumerate(tree):
        if isinstance(part, (dict, list)):
            yield from numbers(part)
        elif type(part) is int:
            yield tree, key


def test_stored_certificates_of_version_1_are_accepted_and_use_every_rule():
    assert all(map(gs.check, STORED.values()))
    rules = {step["rule"] for each in STORED.values() for step in each["proof"]}
    assert rules == {
        "algebra",
        "split",
        "residues",
        "equal",
        "gather",
        "telescope",
        "swap",
        "induction",
        "far_limit",
        "series",
    }


@pytest.mark.parametrize("name", STORED)
def test_a_proof_does_not_carry_over_to_another_statement(name):
    for side in ("lhs", "rhs"):
        for change in (["+", 1], ["*", 2]):
            tampered = copy.deepcopy(STORED[name])
            tampered["statement"][side] = [*change, tampered["statement"][side]]
            assert not gs.check(tampered)


@pytest.mark.parametrize("name", STORED)
def test_a_proof_with_a_step_missing_or_added_is_rejected(name):
    proof = STORED[name]["proof"]
    for steps in ([], proof[:-1], proof[1:], [*proof, {"rule": "algebra"}], [{"rule": "algebra"}]):
        assert not gs.check(STORED[name] | {"proof": steps})


@pytest.mark.parametrize("name", ["central convolution", "Pfaff", "non-central"])
def test_a_changed_antidifference_or_recurrence_is_rejected(name):
    original, random = certificate(name), Random(1)
    for _ in range(12):
        tampered = copy.deepcopy(original)
        fields = [step[key] for step in tampered["proof"] for key in ("antidifference", "earlier") if step.get(key)]
        container, key = random.choice(list(numbers(fields[:2])))
        container[key] += random.choice([1, 2])
        assert not gs.check(tampered)


def forged(lhs, rhs, *proof, assuming=((">=", "n"),), parameters=()):
    statement = {
        "integers": ["n"],
        "parameters": parameters,
        "assuming": assuming,
        "weights": {},
        "lhs": lhs,
        "rhs": rhs,
    }
    return {"format": "gibbs_symbolic certificate", "version": 1, "statement": statement, "proof": proof}


ALGEBRA, N_IS_0 = {"rule": "algebra"}, {"rule": "equal", "variable": "n", "value": 0}
N_LESS_1 = ["+", "n", -1]


def induction(lead, coefficient, where=(N_LESS_1,), shift=-1, measure="n"):
    return {
        "rule": "induction",
        "measure": measure,
        "where": where,
        "lead": lead,
        "earlier": [[coefficient, {"n": shift}]],
    }


def telescope(antidifference, low=0, high="n", **more):
    fields = {"index": "#1", "low": low, "high": high, "sums": [[0, 1, 0]], "remainder": 0}
    return {"rule": "telescope", "antidifference": antidifference, **fields, **more}


def over(x):
    return ["^", x, -1]


def test_hand_written_proofs_are_accepted():
    assert gs.check(forged(["^", 2, "n"], ["^", 2, "n"], induction(1, -2), N_IS_0, ALGEBRA, ALGEBRA))
    assert gs.check(forged(["sum", "k", 0, "n", 1], ["+", "n", 1], telescope("#1"), ALGEBRA, ALGEBRA))


POLES = ["*", over(["+", "k", -20]), over(["+", "k", -19])]
FORGERIES = {
    "no start": forged(["^", 2, "n"], 0, induction(1, -2, where=[]), ALGEBRA),
    "a circular step": forged("n", 0, induction(1, -1, shift=0), N_IS_0, ALGEBRA, ALGEBRA),
    "a step forward": forged(["^", 2, "n"], 0, induction(2, -1, where=[], shift=1), ALGEBRA),
    "a measure without a floor": forged(["^", 2, "n"], 0, induction(1, -2, where=[]), ALGEBRA, assuming=[]),
    "a leading coefficient of 0": forged("n", 0, induction(0, 0), N_IS_0, ALGEBRA, ALGEBRA),
    "a leading coefficient that vanishes late": forged(
        ["binomial", "n", 20], 0, induction(["+", "n", -20], ["*", -1, "n"]), N_IS_0, ALGEBRA, ALGEBRA
    ),
    "a value that is not forced": forged("n", 0, N_IS_0, ALGEBRA),
    "a pole in the range": forged(
        ["sum", "k", 0, "n", POLES],
        ["+", ["number", "-1/20"], ["*", -1, over(["+", "n", -19])]],
        *(telescope(["*", -1, over(["+", "#1", -20])]), ALGEBRA, ALGEBRA),
    ),
    "an antidifference with a pole": forged(
        ["sum", "k", 0, "n", ["*", ["^", -1, "k"], ["binomial", "n", "k"]]],
        0,
        *(telescope(["*", -1, "#1", over("n"), ["^", -1, "#1"], ["binomial", "n", "#1"]]), ALGEBRA, ALGEBRA),
    ),
    "a range longer than the sum": forged(
        ["sum", "k", 0, "n", 1], ["+", "n", 1], telescope("#1", high=["+", "n", 3]), ALGEBRA, ALGEBRA
    ),
    "a sum taken twice": forged(
        ["sum", "k", 0, "n", 1],
        ["*", 2, ["+", "n", 1]],
        telescope(["*", 2, "#1"], sums=[[0, 1, 0]] * 2),
        ALGEBRA,
        ALGEBRA,
    ),
    "a divergent series": forged(
        ["sum", "k", 0, None, ["^", 2, "k"]], -1, telescope(["^", 2, "#1"], high=None), ALGEBRA, ALGEBRA
    ),
    "no admissible point": forged(0, 1, ALGEBRA, assuming=[[">", "n"], [">", ["*", -1, "n"]]]),
    "a parameter pinned to a pole": forged(
        over("x"), 0, ALGEBRA, parameters=["x"], assuming=[[">=", "x"], [">=", ["*", -1, "x"]]]
    ),
    "a split on a parameter": forged("x", "x", {"rule": "split", "form": "x"}, ALGEBRA, ALGEBRA, parameters=["x"]),
    "a range that holds its own index": forged(
        0, 1, telescope(0, ["+", "#1", 1], ["+", "#1", 1], sums=[], remainder=1), ALGEBRA, ALGEBRA
    ),
    "a limit in the index of the series": forged(
        ["sum", "k", 1, None, ["^", "k", -2]], 1, {"rule": "far_limit", "variable": "#1", "scale": 1}, ALGEBRA, ALGEBRA
    ),
    "a denominator that stops growing": json.loads(Path(__file__).with_name("one_is_zero.json").read_text()),
    "a sound step that names an index of no range": forged(1, 1, {"rule": "split", "form": "#1"}, ALGEBRA, ALGEBRA),
    "a limit without a series": forged("n", "n", {"rule": "far_limit", "variable": "n", "scale": 1}, ALGEBRA, ALGEBRA),
    "a later version": forged(1, 1, ALGEBRA) | {"version": 3},
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_proof_is_rejected(name):
    assert not gs.check(FORGERIES[name])


def tower(base, exponent, height):
    return base if not height else ["^", tower(base, exponent, height - 1), exponent]


@pytest.mark.parametrize(
    "lhs",
    [
        ["limit", "m", ["^", -1, ["*", ["number", "1/2"], "m", "m"]]],
        ["+", tower(3, 64, 8), 1],
        ["gamma", ["+", tower("n", 64, 6), 1]],
        ["+", ["*", *[["+", "n", "x", "y", "z", 1]] * 400], 1],
        ["^", 3**30, 99_999_999],
    ],
)
def test_a_statement_that_asks_for_endless_work_is_rejected(lhs):
    assert gs.check(forged(lhs, 0, ALGEBRA, parameters=["x", "y", "z"]), timeout=None) is False


def test_the_time_limit_of_a_check():
    assert gs.check(forged(1, 1, ALGEBRA)) and not gs.check(forged(1, 1, ALGEBRA), timeout=0)


@pytest.mark.parametrize(
    "junk", [None, 3, "proved", [], {}, {"status": "proved"}, object(), forged("exit()", 0, ALGEBRA)]
)
def test_what_is_no_certificate_is_rejected(junk):
    assert gs.check(junk) is False


def test_gauss_theorem_is_proved_without_citing_it():
    rules = [
        step["rule"]
        for step in gs.prove(*read_problem(next(p for p in PROBLEMS if p["id"] == "C03"))).certificate["proof"]
    ]
    assert "far_limit" in rules and "series" not in rules


def test_the_checker_loads_no_search_code_and_no_sympy():
    code = "import sys, gibbs_symbolic.checker; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    ours = {name.split(".")[1] for name in loaded if name.startswith("gibbs_symbolic.")}
    assert ours == {"checker", "errors", "terms"} and "sympy" not in loaded
