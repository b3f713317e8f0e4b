"""`gibbs verify` on whole documents."""

import json
import re
from pathlib import Path

import pytest

import gibbs_symbolic as gs
from tests.cli.running import gibbs

NOTES = Path(__file__).with_name("notes.tex")


def verified(tmp_path, *displays, preamble="", **options):
    (path := tmp_path / "paper.tex").write_text(preamble + "".join(f"\n\\[{each}\\]" for each in displays))
    return gs.verify(path, **options)


def test_each_display_of_a_short_paper_has_the_status_in_its_comment():
    expected = re.findall(r"% (proved|refuted|definition|unread|undecided|skipped)\b", NOTES.read_text())
    results = gs.verify(NOTES, suggest=True)
    assert [result.status for result in results] == expected
    (wrong,) = (result for result in results if result.status == "refuted")
    assert (wrong.id, wrong.line) == ("eq:one", 27)
    assert r"\E[\Knew[1] \given K_n = k] &= \frac{\theta + k\sigma}{\theta + n}." in wrong.suggestions[0].source


def test_the_report_leads_with_what_is_wrong_and_ends_with_what_to_declare():
    run = gibbs("verify", str(NOTES))
    assert run.exit_code == 1 and run.stdout.startswith(f"{NOTES}:27: refuted: eq:one\n    at k = 1, n = 1")
    assert run.output.index("fix, proved") < run.output.index("eq:loss") < run.output.index("% gibbs: define")


def test_displays_as_the_field_prints_them():
    results = gs.verify(NOTES.with_name("displays.toml"), timeout=60)
    assert len(results) == 34 and [result.id for result in results if not result.as_recorded] == []


@pytest.mark.parametrize(
    "display",
    [
        r"K_n = K_{n-1} + 1",
        r"f(x, y) = f(y, x)",
        r"x = a + b",
        r"\alpha + \beta = 1",
        r"\theta > -\sigma",
        r"\sum_{i=1}^n \frac{\theta}{\theta+i-1} = k",
        r"\sum_{k=0}^\infty x^k = \frac{1}{1-x}",
        r"\sum_{i=1}^k n_i = n",
        r"w_j = v_j \prod_{i=1}^{j-1} (1 - v_i)",
        r"\mu_n + 1 = \binom{n}{2}",
    ],
)
def test_a_definition_or_a_condition_raises_no_false_alarm(tmp_path, display):
    assert verified(tmp_path, display)[0].status == "undecided"


@pytest.mark.parametrize(
    "display",
    [
        r"\sum_{k=0}^n \binom{n}{k} = 2^{n+1}",
        r"(x+y)^2 = x^2 + y^2",
        r"\sum_{k=0}^n \binom{n}{k} p^k (1-p)^{n-k} = 2",
        r"\sum_{i=1}^{k+1} n_i = \sum_{i=1}^{k} n_i + n_k, \quad k \ge 1",
    ],
)
def test_a_false_identity_is_refuted(tmp_path, display):
    assert verified(tmp_path, display)[0].status == "refuted"


def test_definitions_hold_from_there_on_and_their_other_links_are_checked(tmp_path):
    displays = r"T(n) := \sum_{k=1}^n k = \binom{n+1}{2}", "T(n) + T(n-1) = n^2, n \\ge 1", r"U(n) := n! = n^2"
    assert [result.status for result in verified(tmp_path, *displays)] == ["definition", "proved", "refuted"]


def test_options_declare_what_the_file_does_not(tmp_path):
    display = r"\mu_n = \sum_{i=0}^{n-1} \frac{\theta}{\theta+i}"
    assert verified(tmp_path, display)[0].status == "undecided"
    assert verified(tmp_path, display, model="Dirichlet(theta)", define=r"\mu_n := E[K_n]")[0].status == "proved"
    (path := tmp_path / "notes.md").write_text(r"$$\sum_{k=0}^n (-1)^k \binom nk = 0$$ and $$\oint$$")
    run = gibbs("verify", str(path), "--assume", "n >= 1", "--json")
    assert run.exit_code == 3
    assert [(each["status"], each["line"]) for each in json.loads(run.stdout)] == [("proved", 1), ("unread", 1)]


def test_a_record_that_cannot_be_read_does_not_stop_a_toml_file(tmp_path):
    (path := tmp_path / "a.toml").write_text(
        "[a]\nstatement = '1 + = 2'\n[b]\nstatement = 'n = n'\ndomain = 'n < n'\n[c]\nstatement = '1 = 1'"
    )
    assert [result.status for result in gs.verify(path)] == ["unread", "unread", "proved"]
