"""Appendices: what they hold, where their certificates go, and that TeX sets them within the page."""

import json
import re
import shutil
import subprocess

import pytest

import gibbs_symbolic as gs
from tests.cli.running import gibbs

SQUARES = "sum(binomial(n, k)^2, k, 0, n) = binomial(2n, n)"
TITLE = (
    'Erdős–Rényi, Łoś, Чебышёв, 中文 🙂 θ ≤ ę \\input{x} 100% $a_b$ #1 ^^41 ~ <b> `!` "q" \\end{document} ' + "W" * 150
)
LONG = " + ".join(f"rising(x + {i}, n)/rising(y + {i}, n + m)" for i in range(9))
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def paper(folder):
    formulas = [
        SQUARES,
        f"P(K < é \\foo{{x}} & #) = ({LONG}) 2^n = ({LONG}) sum(binomial(n, k), k, 0, n)",
        "n + n = 3n",
    ]
    title = json.dumps(TITLE, ensure_ascii=False)
    records = (
        f"[[record]]\nid = 'é_{i}#$%'\ntitle = {title}\nstatement = {json.dumps(formula)}\n"
        for i, formula in enumerate(formulas)
    )
    (path := folder / "paper.toml").write_text("\n".join(records), encoding="utf-8")
    return path


def require_set(path):
    run = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", path.name], cwd=path.parent, capture_output=True, timeout=60
    )
    log = path.with_suffix(".log").read_text(encoding="latin-1")
    assert (
        run.returncode == 0
        and "Output written" in log
        and not re.findall("^(?:!|Overfull|Missing char).*", log, re.MULTILINE)
    )


@needs_tex
def test_any_title_compiles_and_fits_by_itself_and_inside_a_paper(tmp_path):
    output = tmp_path / "appendix.tex"
    assert gibbs("verify", paper(tmp_path), "--latex", "--no-suggest", "-o", output).exit_code == 1
    assert output.read_text().isascii() and r"Erd\H{o}s" in output.read_text() and "align*" in output.read_text()
    require_set(output)
    opening = r"\documentclass[a4paper,12pt]{article}\usepackage{amsmath,amssymb}\begin{document}"
    (whole := tmp_path / "whole.tex").write_text(opening + r"\input{appendix}\typeout{It goes on}\end{document}")
    require_set(whole)
    assert "It goes on" in whole.with_suffix(".log").read_text(encoding="latin-1")


@pytest.mark.parametrize("style", ["--latex", "--markdown"])
@pytest.mark.parametrize("command", [("verify", "finite-types/19"), ("prove", SQUARES)])
def test_certificates_go_beside_the_appendix_and_overwrite_nothing(tmp_path, command, style):
    output, beside = tmp_path / "proof.out", tmp_path / "proof.certificates.json"
    assert gibbs(*command, style, "-o", output).exit_code == 0
    assert "(Certificate 1.)" in output.read_text() and beside.name in output.read_text()
    assert '"rule"' not in output.read_text() and gibbs("prove", "--check", beside).exit_code == 0
    output.unlink()
    beside.write_text("mine")
    again = gibbs(*command, style, "-o", output)
    assert again.exit_code == 2 and "never overwritten" in again.stderr
    assert beside.read_text() == "mine" and not output.exists()


def test_prove_writes_a_refutation_and_refuses_what_it_cannot_write():
    refuted = gibbs("prove", "n + n = 3n", "--latex")
    assert refuted.exit_code == 1 and "Refuted" in refuted.stdout and "Certificate" not in refuted.stdout
    for options in (["--latex", "--json"], ["-o", "proof.tex"], ["--latex", "--recurrence", "n"]):
        assert gibbs("prove", SQUARES, *options).exit_code == 2


def test_results_show_in_a_notebook(tmp_path):
    results = gs.verify(paper(tmp_path))
    table, one = results._repr_markdown_(), results[0]._repr_markdown_()
    assert isinstance(results, tuple) and len(table.split("\n\n")[0].splitlines()) == 2 + len(results)
    assert "refuted (expected proved)" in table and r"\<b\>" in table and "<b>" not in table + one
    assert r"$$\sum_{k=0}^{n}" in one and "induction" not in one and "induction" in results[0].proof._repr_markdown_()
