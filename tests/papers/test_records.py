"""One whole run of `gibbs verify --json`, against what is known of the two papers."""

import json
from copy import deepcopy
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

import gibbs_symbolic as gs
from gibbs_symbolic.cli import main
from gibbs_symbolic.models import claims
from gibbs_symbolic.papers.catalogue import RECORDS
from gibbs_symbolic.papers.errata import errata
from gibbs_symbolic.papers.verification import verify_each

NUMBERED = [f"finite-types/{i}" for i in range(1, 25)] + [f"marginals/{i}" for i in range(1, 12)]
DEFINITIONS = {"finite-types/1", "finite-types/21", "marginals/3", "marginals/5"}
FALSE = {"finite-types/16", "finite-types/23", "marginals/9"}
FALSE_UNNUMBERED = {f"finite-types/{name}" for name in ("discovery", "shifted-weights", "total-mean")}


def test_whole_run():
    run = CliRunner().invoke(main, ["verify", "--json"])
    found = {each["id"]: each for each in json.loads(run.stdout)}
    assert [name for name, each in found.items() if each["status"] != each["expected"]] == []
    assert run.exit_code == 0
    for name in (*NUMBERED, *FALSE_UNNUMBERED):
        status = "definition" if name in DEFINITIONS else "refuted" if name in FALSE | FALSE_UNNUMBERED else "proved"
        assert found[name]["status"] == status
    assert all(found[f"models/{claim.id}"]["status"] == "proved" for claim in claims())
    for each in found.values():
        assert each["domain"]
        if each["status"] == "refuted":
            assert each["correction"]["status"] == "proved"
            assert [Fraction(value) for value in each["counterexample"].values()]
        certificates = [step["certificate"] for step in each.get("correction", each)["steps"]]
        assert all(map(gs.check, certificates)), each["id"]
        assert any(c["statement"]["lhs"] != c["statement"]["rhs"] for c in certificates), each["id"]


def test_counterexamples_are_real_ones():
    discovery, confined = gs.verify("finite-types/discovery", "finite-types/16")
    point = discovery.counterexample
    true = gs.Gnedin(point["gamma"]).given(n=point["n"], k=point["k"]).discovery(point["m"])
    assert gs.evaluate(discovery.sides[0], **point) != true == gs.evaluate(discovery.correction.sides[0], **point)
    point = confined.counterexample
    assert point["r"] == 1
    true = gs.Gnedin(point["gamma"]).given(n=point["n"], k=point["k"]).confined_to([point["t"]], point["m"])
    assert gs.evaluate(confined.sides[0], **point) != true == gs.evaluate(confined.correction.sides[0], **point)


def test_a_tampered_certificate_is_rejected():
    (certificate,) = gs.verify("finite-types/19")[0].certificates
    other, short = deepcopy(certificate), deepcopy(certificate)
    other["statement"]["lhs"] = ["*", 2, other["statement"]["lhs"]]
    short["proof"].pop()
    assert [gs.check(each) for each in (certificate, other, short)] == [True, False, False]


def test_a_record_falls_with_one_that_it_follows_from():
    mixture = RECORDS["finite-types/mixture"]
    broken = {**RECORDS, mixture.id: replace(mixture, printed=(2 * mixture.printed[0],))}
    (result,) = verify_each([RECORDS["finite-types/3"]], broken, None)
    assert (result.status, result.as_recorded) == ("undecided", False)
    assert mixture.id in result.reason


def test_the_status_on_record_does_not_make_the_verdict():
    right, wrong = RECORDS["finite-types/18"], RECORDS["finite-types/shifted-weights"]
    records = [replace(right, expected="refuted"), replace(wrong, expected="definition")]
    results = list(verify_each(records, RECORDS, None))
    assert [(each.status, each.as_recorded) for each in results] == [("proved", False), ("refuted", False)]


def test_unknown_names():
    with pytest.raises(ValueError, match="did you mean finite-types"):
        gs.verify("finite-type")
    with pytest.raises(ValueError, match="must be an id"):
        gs.verify(11)


def test_the_page_of_errata_is_current():
    page = Path(__file__).parents[2] / "docs" / "errata.md"
    assert page.read_text(encoding="utf-8") == errata(), "run python -m gibbs_symbolic.papers.errata > docs/errata.md"
