"""A link that was not checked leaves its statement undecided, and every output names it."""

import json

import pytest

import gibbs_symbolic as gs
from tests.cli.running import gibbs

MEAN = r"\mathbb{E}[K_n] = \sum_{i=1}^n \frac{\theta}{\theta+i} = \theta(\psi(\theta+n+1)-\psi(\theta+1))"
LINK = r"the link \mathbb{E}[K_n] = Sum(theta/(i + theta), (i, 1, n)) was not checked"


def paper(folder, statement):
    path = folder / "paper.toml"
    path.write_text(f"[a]\nstatement = '''{statement}'''", encoding="utf-8")
    return path


def test_a_verdict_names_the_link():
    verdict = gs.prove(MEAN)
    assert not verdict and [link.status for link in verdict.links] == ["undecided", "proved"]
    assert LINK in verdict.reason and LINK in repr(verdict)
    assert r"the link \\mathbb\{E\}\[K\_n\] = " in verdict._repr_markdown_()
    assert gs.prove(gs.parse(MEAN)).status == "undecided"


def test_gibbs_prove_names_the_link(tmp_path):
    text, record = gibbs("prove", MEAN, "--save", tmp_path / "proof.json"), gibbs("prove", MEAN, "--json")
    assert (text.exit_code, record.exit_code) == (3, 3) and not list(tmp_path.iterdir())
    assert LINK in text.stdout and "The whole statement is undecided" in text.stdout
    found = json.loads(record.stdout)
    assert found["status"] == "undecided" and LINK in found["reason"] and gs.check(found["links"][1]["certificate"])


def test_verify_names_the_link(tmp_path):
    path = paper(tmp_path, MEAN)
    (result,) = gs.verify(path)
    assert result.status == "undecided" and LINK in repr(result) and gs.check(*result.certificates)
    assert LINK in json.loads(gibbs("verify", path, "--json").stdout)[0]["reason"]
    for options in ([], ["--steps"], ["--latex"], ["--markdown"]):
        report = gibbs("verify", path, *options)
        assert report.exit_code == 3 and "was not checked" in report.stdout and "mathbb" in report.stdout
    assert "Step 2." in report.stdout and "by induction" in report.stdout


@pytest.mark.parametrize(
    "statement",
    [
        "P(K = k) = 1/n",
        r"\frac{1}{n} = \Pr(K_n = k \mid X = 1).",
        r"n + 1 = E\left[K_n\right] = 1 + n",
        "E[n_j] = n/k",
        r"S_n = \sum_{k=1}^n k = n(n+1)/2",
        r"\mu = n + n = 2n",
        r"V_{n,k} = \frac{\theta^k}{(\theta)_n}",
        r"a := n + 1",
        r"n + 1 =: \alpha",
        r"(x)_n \triangleq \frac{x!}{(x-n)!}",
        r"\psi(u) = \theta \log(1+u)",
    ],
)
def test_a_name_is_neither_proved_nor_refuted(statement, tmp_path):
    for outcome in (gs.prove(statement), *gs.verify(paper(tmp_path, statement))):
        assert outcome.status == "undecided" and "was not checked" in outcome.reason
    assert gibbs("prove", statement).exit_code == 3


def test_a_later_link_is_still_refuted_and_mended(tmp_path):
    (result,) = gs.verify(paper(tmp_path, "E[K_n] = sum(k, k, 1, n) = n(n-1)/2"), suggest=True)
    assert (result.status, result.counterexample) == ("refuted", {"n": 1}) and "was not checked" in result.reason
    assert "write n + 1 for n - 1 in the right side" in [each.change for each in result.suggestions]


def test_a_name_stays_text_in_an_appendix(tmp_path):
    path = paper(tmp_path, r"P(K \end{verbatim} ``` \input{x}) = n + n = 2n")
    latex, markdown = gibbs("verify", path, "--latex").stdout, gibbs("verify", path, "--markdown").stdout
    assert r"\backslash{}input\{x\}" in latex and r"\input{x}" not in latex and r"\end{verbatim}" not in latex
    assert "\n```" not in markdown
