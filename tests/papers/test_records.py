"""One whole run of `gibbs verify --json`, against what is known of the two papers."""

import json
import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

import gibbs_symbolic as gs
from gibbs_symbolic.cli import main
from gibbs_symbolic.models import claims
from gibbs_symbolic.papers.catalogue import DATA, PAPERS, RECORDS, named
from gibbs_symbolic.papers.errata import errata
from gibbs_symbolic.papers.records import Declarations
from gibbs_symbolic.papers.selection import selected
from gibbs_symbolic.papers.verification import verified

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
    assert gs.evaluate(discovery.sides[-1], **point) != true == gs.evaluate(discovery.correction.sides[-1], **point)
    point = confined.counterexample
    assert point["r"] == 1
    true = gs.Gnedin(point["gamma"]).given(n=point["n"], k=point["k"]).confined_to([point["t"]], point["m"])
    assert gs.evaluate(confined.sides[-1], **point) != true == gs.evaluate(confined.correction.sides[-1], **point)


def test_a_tampered_certificate_is_rejected():
    (certificate,) = gs.verify("finite-types/19")[0].certificates
    other, short = deepcopy(certificate), deepcopy(certificate)
    other["statement"]["lhs"] = ["*", 2, other["statement"]["lhs"]]
    short["proof"].pop()
    assert [gs.check(each) for each in (certificate, other, short)] == [True, False, False]


def test_a_paper_is_a_file_like_any_other(tmp_path):
    for paper in PAPERS:
        copy = tmp_path / "copy.toml"
        copy.write_bytes((DATA / f"{paper}.toml").read_bytes())
        assert selected([copy], Declarations()) == named(paper)


def test_one_id_reads_one_record():
    script = """
import sys
import gibbs_symbolic as gs
from gibbs_symbolic.papers import catalogue
assert gs.verify("finite-types/11")[0]
assert sum(read.cache_info().currsize for read in catalogue._readers("finite-types").values()) == 1
assert catalogue._readers.cache_info().currsize == 1 and "gibbs_symbolic.papers.model_records" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[2])


def results_of(tmp_path, *records):
    path = tmp_path / "paper.toml"
    path.write_text("".join(f"[[record]]\nid = '{i}'\n{each}\n" for i, each in enumerate(records, 1)))
    return gs.verify(path)


TRUE, WRONG = "sum(k, k, 0, n) = n(n+1)/2", "sum(k, k, 0, n) = n(n-1)/2"


def test_a_record_falls_with_one_that_it_follows_from(tmp_path):
    results = results_of(
        tmp_path,
        f"statement = '{WRONG}'",
        f"statement = '{TRUE}'\nfollows_from = '1'",
        f"statement = '{TRUE}'\nfollows_from = ['2']",
        f"statement = '{WRONG}'\ncorrection = '{TRUE}'\nfault = 'A sign.'",
        f"statement = '{TRUE}'\nfollows_from = 4\nexpect = 'definition'",
    )
    assert [each.status for each in results] == ["refuted", "undecided", "undecided", "refuted", "definition"]
    assert results[2].reason == "it follows from 2, which is not proved"
    assert "correction, proved: A sign." in repr(results[3])
    for name in ("1", "2", "finite-types/3"):
        with pytest.raises(ValueError, match=f"record 1: it follows from {name}, which is not the id of an earlier"):
            results_of(tmp_path, f"statement = '{TRUE}'\nfollows_from = '{name}'", f"statement = '{TRUE}'")


def test_further_claims_must_be_proved_and_refute_nothing(tmp_path):
    held, failed, corrected = results_of(
        tmp_path,
        f"statement = '{TRUE}'\nalso = 'sum(1, k, 1, n) = n'",
        f"statement = '{TRUE}'\nalso = ['{TRUE}', '{WRONG}']",
        f"statement = '{WRONG}'\ncorrection = '{TRUE}'\nalso = '{WRONG}'",
    )
    assert (held.status, len(held.certificates)) == ("proved", 2)
    assert (failed.status, failed.counterexample) == ("undecided", None)
    assert failed.reason.startswith("claim 2 of 'also' is refuted")
    assert (corrected.status, corrected.correction.status, corrected.as_recorded) == ("refuted", "undecided", False)


def test_the_newer_keys_may_still_name_records(tmp_path):
    path = tmp_path / "paper.toml"
    path.write_text("".join(f"[{name}]\nstatement = '{TRUE}'\n" for name in ("also", "fault", "a.fault")))
    assert [(each.id, each.status) for each in gs.verify(path)] == [(x, "proved") for x in ("also", "fault", "a.fault")]


def test_the_status_on_record_does_not_make_the_verdict():
    right, wrong = RECORDS["finite-types/18"], RECORDS["finite-types/shifted-weights"]
    records = [replace(right, expected="refuted"), replace(wrong, expected="definition")]
    results = [verified(record, None) for record in records]
    assert [(each.status, each.as_recorded) for each in results] == [("proved", False), ("refuted", False)]


def test_unknown_names():
    with pytest.raises(ValueError, match="did you mean finite-types"):
        gs.verify("finite-type")
    with pytest.raises(ValueError, match="must be an id"):
        gs.verify(11)


def test_the_page_of_errata_is_current():
    page = Path(__file__).parents[2] / "docs" / "errata.md"
    assert page.read_text(encoding="utf-8") == errata(), "run python -m gibbs_symbolic.papers.errata > docs/errata.md"
