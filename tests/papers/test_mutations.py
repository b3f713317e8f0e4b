"""A change to any recorded formula turns its verdict. For an erratum, the correction is changed."""

from dataclasses import replace
from itertools import chain, islice
from random import Random

import pytest
import sympy
from sympy.core.function import AppliedUndef

from gibbs_symbolic.evaluation import Formula
from gibbs_symbolic.models.formulas.family import FAMILIES
from gibbs_symbolic.models.formulas.shortcuts import claims_of
from gibbs_symbolic.notation import lah, stirling
from gibbs_symbolic.notation.random_counts import PartitionChance, Summary, Weight
from gibbs_symbolic.papers.catalogue import RECORDS
from gibbs_symbolic.papers.edits import edits
from gibbs_symbolic.papers.verification import decide

KINDS = ("sign", "index", "limit", "symbol")


def whole(random):
    return sympy.S(random.randint(0, 6))


def fraction(random):
    """Of a large prime, so as to miss isolated poles."""
    return sympy.Rational(random.randint(1, 1008), 1009) * random.choice((1, -1))


def points(record, symbols, random):
    """Random points of the record's domain."""
    conditions = [each for each in record.domain if each.free_symbols & symbols and not each.has(AppliedUndef)]
    symbols = sorted(symbols | sympy.Tuple(*conditions).free_symbols, key=str)
    for _ in range(5000):
        point = {x: whole(random) if x.is_integer else fraction(random) for x in symbols}
        if all(each.xreplace(point) for each in conditions):
            yield {x.name: value for x, value in point.items()}


def value(side, point):
    """With some polynomial in the place of each unknown function."""
    definite = side.replace(
        lambda part: isinstance(part, AppliedUndef | Weight),
        lambda call: 1 + sum((i + 2) * x**2 for i, x in enumerate(call.args)),
    )
    return Formula(definite).value(point, digits=20) if side.has(sympy.oo) else Formula(definite).value(point)


def meant(record):
    return record.correction or record.printed


def is_the_same_formula(record, sides, random):
    """By exact values, which owe nothing to the prover. A limit may move over terms that are 0, for example."""
    tried = list(islice(points(record, sympy.Tuple(*sides, *meant(record)).free_symbols, random), 4))
    changed = [(new, old) for new, old in zip(sides, meant(record), strict=True) if new != old]
    pairs = [(value(new, point), value(old, point)) for new, old in changed for point in tried]
    return len(tried) == 4 and all(a == b or (a.is_Float and abs(a - b) < 1e-15 * abs(b)) for a, b in pairs)


@pytest.mark.parametrize("name", RECORDS)
def test_each_change_turns_the_verdict(name):
    record, random = RECORDS[name], Random(name)
    record = replace(record, display=record.corrected or record.display)
    # A shortcut's own edits come before those of the long derivation that it equals.
    found = list(islice(edits(meant(record)), 30 if name.startswith("models/") else None))
    found = [
        edit for edit in found if not any(x.has(Summary, PartitionChance) for x in {*edit.sides} - {*meant(record)})
    ]
    random.shuffle(found)
    turned = []
    for kind in KINDS:
        for edit in (edit for edit in found if edit.kind == kind):
            result = decide(record, edit.sides, timeout=2)
            if not result:
                turned.append(result)
                break
            assert is_the_same_formula(record, edit.sides, random), edit.change
    assert len(turned) >= 2
    patient = (decide(record, result.sides) for result in turned)  # The short limit may end before a refutation.
    assert any(result.steps and result.steps[-1].verdict.status == "refuted" for result in chain(turned, patient))


def broken_families(family, name):
    """The family with 42 for this shortcut, or for each coefficient of this recurrence."""
    for each in family.shortcuts:
        if each.name == name:
            yield replace(family, shortcuts=(replace(each, expression=sympy.S(42)),), recurrences=())
    for each in family.recurrences:
        for part in ("below", "at", "above") if each.name == name else ():
            yield replace(family, shortcuts=(), recurrences=(replace(each, **{part: sympy.S(42)}),))


@pytest.mark.parametrize(
    ("family", "name"),
    [(name, each.name) for name, family in FAMILIES.items() for each in (*family.shortcuts, *family.recurrences)],
)
def test_a_change_to_what_a_model_evaluates_is_refuted(family, name):
    record = RECORDS[f"models/{family}/{name}"]
    claims = [claim for broken in broken_families(FAMILIES[family], name) for claim in claims_of(broken)]
    assert {decide(record, (claim.general, claim.shortcut)).status for claim in claims} == {"refuted"}


@pytest.mark.parametrize("name", ["marginals/6", "finite-types/lah", "finite-types/non-central-lah"])
def test_lah_numbers_are_compared_with_the_recurrence(name):
    sides = sympy.Tuple(*RECORDS[name].printed)
    assert sides.has(stirling)
    assert not sides.has(lah)
