"""The 56 summation problems of identities.json, and textbook identities of other kinds."""

from fractions import Fraction

import pytest
import sympy

import gibbs_symbolic as gs
from tests.proving import direct, textbook
from tests.proving.identities import PROBLEMS, read


def problems(keep):
    return pytest.mark.parametrize("problem", [pytest.param(each, id=each["id"]) for each in PROBLEMS if keep(each)])


@problems(lambda each: each["truth"] and each["rhs"])
def test_true_identity_is_proved(problem):
    verdict = gs.prove(*read(problem), timeout=120)
    assert verdict.status == "proved"
    assert gs.check(verdict.certificate)
    assert verdict.steps


@problems(lambda each: not each["truth"])
def test_false_identity_is_refuted_at_a_real_counterexample(problem):
    lhs, rhs, assuming = read(problem)
    verdict = gs.prove(lhs, rhs, assuming, timeout=120)
    assert verdict.status == "refuted"
    point = {name: Fraction(x.p, x.q) for name, x in verdict.counterexample.items()}
    assert all(direct.holds(each, point) for each in assuming)
    assert all(point[name] >= (sign == "positive") for name, sign in problem["integers"].items())
    if lhs.has(sympy.oo):  # The mean number unseen, whose terms fall off like j^(k - n - g).
        assert point["k"] == point["n"]
    else:
        assert not direct.agree(lhs, rhs, point)


@problems(lambda each: not each["rhs"])
def test_sum_without_closed_form_has_the_listed_recurrence(problem):
    lhs, _, _ = read(problem)
    (n,) = lhs.free_symbols
    found = gs.recurrence(lhs, n)
    listed = [sympy.sympify(text, locals={"n": n}) for text in problem["recurrence"]]
    assert [sympy.expand(a - b) for a, b in zip(found.coefficients, listed, strict=True)] == [0, 0, 0]
    assert found.rhs == 0 and found.start == 0 and gs.check(found.certificate)
    assert found.initial == {i: direct.value(lhs, {"n": i}) for i in (0, 1)}
    with pytest.raises(gs.NoClosedForm, match="no hypergeometric closed form exists"):
        gs.closed_form(lhs)


@pytest.mark.parametrize("name", textbook.TRUE)
def test_textbook_identity_is_proved_and_a_change_to_it_is_not(name):
    lhs, rhs, *assuming = map(textbook.read, textbook.TRUE[name])
    assert gs.prove(lhs, rhs, assuming, timeout=120).status == "proved"
    assert gs.prove(lhs, 2 * rhs + 1, assuming, timeout=120).status == "refuted"
