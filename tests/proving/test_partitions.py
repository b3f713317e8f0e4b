"""Statements about compositions, multiplicities and blocks of unknown sizes."""

import json
import tomllib
from copy import deepcopy
from pathlib import Path
from random import Random

import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.checker.statements import FORMAT, VERSION, read_statement
from gibbs_symbolic.errors import OutOfScope
from gibbs_symbolic.notation import BigO
from gibbs_symbolic.proving.refuting.refuter import Refuter
from gibbs_symbolic.proving.statements.translation import to_tree
from tests.checker.goals import over, plus, times
from tests.checker.trials_partitions import entry, factorial, reading, statement
from tests.cli.running import gibbs

STATEMENTS = tomllib.loads(Path(__file__).with_name("partitions.toml").read_text())
MULTINOMIAL = STATEMENTS["multinomial"]


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_true_statement_is_proved(name):
    verdict = gs.prove(STATEMENTS[name]["statement"], assuming=STATEMENTS[name].get("assuming", ()))
    assert verdict.status == "proved", verdict.reason
    assert "%" not in "".join([*verdict.steps, *verdict.conditions])


@pytest.mark.parametrize("name", STATEMENTS)
def test_the_search_alone_does_not_prove_a_slip(name, monkeypatch):
    for method in ("scan", "suspect"):
        monkeypatch.setattr(Refuter, method, lambda *arguments: None)
    old, new = STATEMENTS[name]["slip"]
    false = new.join(STATEMENTS[name]["statement"].rsplit(old, 1))
    assert gs.prove(false, assuming=STATEMENTS[name].get("assuming", ()), timeout=0.3).status != "proved"


def test_a_reading_has_the_value_of_the_statement():
    assert 30 <= sum(reading(Random(seed)) for seed in range(100)) < 100


def test_a_certificate_states_the_claim_itself(tmp_path):
    certificate = gs.prove(MULTINOMIAL["statement"], assuming=MULTINOMIAL["assuming"]).certificate
    assert certificate["statement"]["lhs"][0] == "compositions"
    (path := tmp_path / "multinomial.json").write_text(json.dumps(certificate))
    output = gibbs("prove", "--check", path).output
    assert "sum_compositions(" in output and "the entries of a real" in output


def _is_accepted(claim, *proof):
    return gs.check({"format": FORMAT, "version": VERSION, "statement": claim, "proof": list(proof)})


def _blocks(head, body, low=1, high="k"):
    return [head, "i", low, high, body]


def _permutations(*factors):
    return ["multiplicities", "m", "n", times(_blocks("prod", over(factorial(entry("m"))), high="n"), *factors)]


CYCLES = _blocks("sum", entry("m"), high="n")
ALGEBRA = {"rule": "algebra"}
VANISHING = _blocks("prod", plus(entry("s"), -1))


@pytest.mark.parametrize(
    ("lhs", "rhs", "least_k"),
    [
        (times(VANISHING, over(VANISHING)), 1, 1),
        (_blocks("prod", times(factorial(plus(entry("s"), -2)), over(factorial(plus(entry("s"), -2))))), 1, 1),
        (times(*[_blocks("sum", entry("a"))], over(_blocks("sum", entry("a")))), 1, 0),
        (_blocks("prod", entry("s"), high=plus("k", -1)), _blocks("prod", entry("s"), high=plus("k", -1)), 0),
        (_blocks("prod", entry("s")), _blocks("prod", entry("a")), 1),
        (_blocks("prod", entry("s")), _blocks("prod", entry("s"), high="n"), 1),
        (["if", plus("n", -2), times(0, _permutations(entry("m", 1), over(plus(CYCLES, -1)))), 0], 0, 1),
        (times(0, _permutations(_blocks("sum", times("i", "i", entry("m")), high="n"), over(CYCLES))), 0, 1),
        (["multiplicities", "m", "n", 1], ["multiplicities", "m", "n", 1], 1),
        (["compositions", "s", "n", "k", 1, 1], ["compositions", "s", "n", "k", 1, 1], 1),
    ],
)
def test_what_may_be_undefined_or_differ_does_not_cancel(lhs, rhs, least_k):
    claim = statement(lhs, rhs, least_k)
    assert not _is_accepted(claim, ALGEBRA)
    assert not _is_accepted(claim, {"rule": "split", "form": plus("k", -1)}, ALGEBRA, ALGEBRA)
    assert _is_accepted(statement(VANISHING, VANISHING), ALGEBRA)


def test_a_convolution_gets_its_value_first():
    """Later, a step could have multiplied the goal by it, as by any unknown function, though it is zero."""
    certificate = gs.prove("sum_compositions(1, c, n, k) = binomial(n-1, k-1)", assuming="n >= 1, k >= 1").certificate
    multiply = {"rule": "induction", "measure": 0, "where": [], "lead": 2, "earlier": []}
    assert _is_accepted(certificate["statement"], *certificate["proof"])
    assert not _is_accepted(certificate["statement"], multiply, *certificate["proof"])


@pytest.mark.parametrize("factor", ["a[i']", "i'", "sum(a, k)"])
def test_a_value_holds_no_single_block_and_no_other_total(factor):
    certificate = deepcopy(gs.prove(MULTINOMIAL["statement"], assuming=MULTINOMIAL["assuming"]).certificate)
    (given,) = certificate["proof"][0]["values"]
    given["value"] = times(given["value"], ["^", factor, 0])
    assert not gs.check(certificate)


@pytest.mark.parametrize(
    ("expr", "value"),
    [
        ("sum_compositions(prod(c(i), i, 1, k), c, n, k)", "binomial(n+k-1, 2*k-1)"),
        ("sum_compositions(prod(1/c(i), i, 1, k), c, n, k)", "k!*stirling(n, k, 0)/n!"),
        ("k*sum_multiplicities(prod((t/j)^m(j)/m(j)!, j, 1, n), m, n)", "k*rising(t, n)/n!"),
    ],
)
def test_closed_forms(expr, value):
    assert str(gs.closed_form(expr, assuming="k >= 1")) == str(gs.parse(value))


def test_a_recurrence():
    found = gs.recurrence("sum_multiplicities(prod((t/j)^m(j)/m(j)!, j, 1, n), m, n)", "n")
    assert str(found.coefficients) == "(-n - t, n + 1)"


COUNT = "sum_compositions(1, c, n, k)"


@pytest.mark.parametrize(
    "false",
    [
        "sum_compositions(c(1), c, n, k) = c(1)*binomial(n-1, k-1)",
        f"sum_compositions(x(c(1))^2, c, n, k)*{COUNT} = sum_compositions(x(c(1)), c, n, k)^2",
        f"{COUNT}/sum_compositions(1, b, n, k) = 1",
        "sum_compositions(prod(gamma(t)*sum_compositions(1, b, c(i), 4), i, 1, 4), c, n, 4) = 0",
        "prod(a_i, i, 1, k)*(x + 1/sum(a_i, i, 1, k-1)) = 0",
    ],
)
def test_the_search_alone_does_not_prove_what_is_false_or_undefined(false, monkeypatch):
    for method in ("scan", "suspect"):
        monkeypatch.setattr(Refuter, method, lambda *arguments: None)
    assert gs.prove(false, assuming="n >= 1, k >= 1, t > 0", timeout=0.5).status == "undecided"


def test_a_division_by_a_convolution_needs_its_value():
    ratio = f"{COUNT}/sum_compositions(1, b, n, k) = 1"
    certificate = gs.prove(ratio, assuming="k >= 1, n >= k").certificate
    assert gs.check(certificate)
    assert not _is_accepted(certificate["statement"], ALGEBRA)
    assert not _is_accepted(certificate["statement"], {"rule": "compositions", "values": [None]}, ALGEBRA)
    count = ["compositions", "c", "n", 4, 1, 1]
    inside = _blocks("prod", times(entry("s"), count, over(count)))
    assert not _is_accepted(statement(inside, _blocks("prod", entry("s"))), ALGEBRA)


def test_a_limit_through_the_reals_is_not_read_as_one_through_the_integers():
    body = _blocks("prod", times(entry("s"), ["^", -1, times(2, "t")]))
    assert _is_accepted(statement(["limit", "t", body], _blocks("prod", entry("s"))), ALGEBRA)
    assert not _is_accepted(statement(["limit", "t", body, True, False], _blocks("prod", entry("s"))), ALGEBRA)


def test_no_name_in_a_statement_passes_for_a_constant():
    def product(name):
        return _blocks("prod", ["call", name, "i"])

    assert _is_accepted(statement(product("f"), product("f")), ALGEBRA)
    assert not _is_accepted(statement(product("'i'"), product("'@")), ALGEBRA)
    claim = statement(count := ["compositions", "c", "n", "k", 1, 1], count)
    (name,) = read_statement(claim)[2].unknowns.convolutions
    assert _is_accepted(claim, ALGEBRA)
    assert not _is_accepted(claim | {"weights": {name: {"alpha": 0, "starts_at_one": True}}}, ALGEBRA)


def test_an_entry_moves_with_the_variable_of_an_order():
    n = sympy.Symbol("n", integer=True, positive=True)
    assert gs.prove(sympy.Function("a")(n), BigO(1, n), timeout=1).status != "proved"
    assert gs.prove("a_n/n = O(1/n)", timeout=1).status != "proved"


def test_a_choice_outside_a_sum_does_not_decide_one_inside():
    i, k = sympy.symbols("i k", integer=True, positive=True)
    s, larger = sympy.Function("s", integer=True), sympy.Max(i, 2)
    with pytest.raises(OutOfScope):
        to_tree(2 ** (larger + sympy.Sum(larger * s(i), (i, 1, k))))


@pytest.mark.parametrize("name", ["multinomial-law", "polya", "hypergeometric", "masses"])
def test_a_slip_is_refuted_by_a_sequence_with_the_assumed_total(name):
    old, new = STATEMENTS[name]["slip"]
    verdict = gs.prove(new.join(STATEMENTS[name]["statement"].rsplit(old, 1)), assuming=STATEMENTS[name]["assuming"])
    assert verdict.status == "refuted"
    point = verdict.counterexample
    (sequence,) = (value for value in point.values() if isinstance(value, sympy.Lambda))
    entries = [sequence(i) for i in range(1, point["k"] + 1)]
    assert min(entries) >= int(name == "masses") and sum(entries) == point.get("N", point.get("t", 1))


@pytest.mark.parametrize(
    ("true", "assuming"),
    [
        ("sum(p_i^2, i, 1, k) <= 1", "k >= 1, p_i > 0, sum(p_i, i, 1, k) = 1"),
        ("prod(n_i!, i, 1, k) = 1", "k >= 1, n_i >= 1, sum(n_i, i, 1, k) = k"),
        ("prod(n_i!, i, 1, k) = 1", "k >= 1, n_i >= 0, n_i <= 1"),
    ],
)
def test_what_holds_only_by_its_hypotheses_is_not_refuted(true, assuming):
    assert gs.prove(true, assuming=assuming, timeout=1).status != "refuted"


def test_whole_entries_stay_whole_where_the_evaluator_gives_up(monkeypatch):
    monkeypatch.setattr(Refuter, "gave_up", property(lambda self: True, lambda self, value: None), raising=False)
    true = "prod(rising(1-a, n_i-1), i, 1, k)*sum((n_i - 1)*(n_i - 2), i, 1, k) = 0"
    assert gs.prove(true, assuming="k >= 1, n_i >= 1, n_i <= 2", timeout=5).status != "refuted"
