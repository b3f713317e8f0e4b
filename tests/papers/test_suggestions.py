import pickle
from dataclasses import replace

import pytest
from sympy import Sum, binomial, symbols

import gibbs_symbolic as gs
from gibbs_symbolic.papers.catalogue import RECORDS
from gibbs_symbolic.papers.edits import edits
from gibbs_symbolic.papers.suggestions import fixes
from gibbs_symbolic.papers.verification import decide

n, k = symbols("n k", integer=True, nonnegative=True)
x, y = symbols("x y", real=True)


@pytest.mark.parametrize("name", ["16", "23", "shifted-weights"])
def test_corrections_are_found_unaided(name):
    record = RECORDS[f"finite-types/{name}"]
    unaided = replace(record, correction=(), fault="")
    assert record.correction in [each.result.sides for each in fixes(decide(unaided, record.printed))]


def test_each_suggestion_is_true_and_certified():
    found = gs.suggest(Sum(k * binomial(n, k), (k, 0, n)), n * 2**n)
    assert n * 2 ** (n - 1) in [each.statement.rhs for each in found]
    for each in pickle.loads(pickle.dumps(found)):
        assert gs.check(each.verdict.certificate)
        assert all(each.statement.lhs.subs(n, i).doit() == each.statement.rhs.subs(n, i).doit() for i in range(6))


def test_a_sign_in_latex():
    found = gs.suggest(r"\sum_{k=0}^{n} \binom{n}{k} (x)_k (y)_{n+k} = (x+y)_n")
    assert [each.change for each in found] == ["write -k + n for k + n in rising(y, k + n)"]


def test_nothing_for_a_true_or_a_far_statement():
    assert gs.suggest("sum(k, k, 0, n) = n(n+1)/2") == ()
    assert gs.suggest("sum(k, k, 0, n) = 7 n^5 + 3") == ()
    assert gs.suggest("sum(k, k, 0, n) = n(n-1)/2", timeout=0) == ()


def test_a_fix_does_not_narrow_the_domain():
    """With z for the upper limit the sum is right too, but only where z is whole."""
    statement = "sum(binomial(n, k) falling(z, k), k, 0, {}) = sum(binomial(n, k) falling(z, k), k, 0, n)"
    assert gs.prove(statement.format("z"))
    found = gs.suggest(statement.format("m"))
    assert "write n for m as the upper limit of the sum over k" in [each.change for each in found]
    assert all("z real" in each.verdict.domain for each in found)


def test_edits_are_of_every_kind_and_all_different():
    sides = (Sum(gs.rising(x + y, k), (k, 1, n)),)
    found = {edit.sides[0]: edit.kind for edit in edits(sides)}
    assert len(found) == len(list(edits(sides))) and sides[0] not in found
    assert found[Sum(gs.rising(x - y, k), (k, 1, n))] == "sign"
    assert found[Sum(gs.rising(x + y, k - 1), (k, 1, n))] == "index"
    assert found[Sum(gs.rising(x + y, k), (k, 0, n))] == "limit"
    assert found[Sum(gs.rising(x + y, n), (k, 1, n))] == "symbol"
