import json

import pytest

import gibbs_symbolic as gs
from tests.cli.running import gibbs

ROW = "sum(binomial(n,k), k, 0, n)"


@pytest.mark.parametrize(
    ("arguments", "code", "shown"),
    [
        ([f"{ROW} = 2^n"], 0, "proved\n  read as: Sum(binomial(n, k), (k, 0, n)) = 2**n"),
        ([f"{ROW} = 2^n", "--steps"], 0, "Both sides are defined"),
        ([r"\sum_{k=0}^n (-1)^k \binom nk = 0"], 1, "at: n = 0"),
        ([r"\sum_{k=0}^n (-1)^k \binom nk = 0", "--assume", "n >= 1"], 0, "n >= 1"),
        ([r"(x)_{n+1} = (x-n) (x)_n", "--falling"], 0, "falling(x, n + 1)"),
        ([r"(x)_{n+1} = (x-n) (x)_n"], 1, "rising(x, n + 1)"),
        (["n/n = 1", "--integer", "n"], 1, "at: n = 0"),
        (["-lambda*S*N*E = -E*N*S*lambda"], 0, "proved"),
        ([r"\Pr(K=n) = 2^n = \sum_{k=0}^n \binom nk = 2^{n+1}"], 1, "proved"),
        ([f"{ROW} = 2^n", "--timeout", "0"], 3, "undecided"),
        ([f"{ROW} = 2^(n+1)", "--suggest"], 1, "(k, 0, n)) = 2**n\n"),
        ([ROW, "--closed-form"], 0, "closed form: 2**n"),
        (["sum(binomial(n,k)^3, k, 0, n)", "--closed-form"], 1, "none exists"),
        ([ROW], 2, "an equation is needed"),
        (["a != b"], 2, "not a claim"),
        (["1/2n = x"], 2, "1/2n = x\n     ^"),
        (["x = x", "--integer", "n"], 2, "no symbol 'n'"),
        ([ROW, "--recurrence", "k"], 2, "free symbol"),
        ([], 2, "give either"),
    ],
)
def test_output_and_exit_code(arguments, code, shown):
    result = gibbs("prove", *arguments)
    assert result.exit_code == code
    assert shown in result.output


def test_json():
    proved = json.loads(gibbs("prove", "-", "--json", stdin=f"{ROW} = 2^n").stdout)
    assert (proved["version"], proved["status"]) == (1, "proved") and gs.check(proved["certificate"])
    refuted = json.loads(gibbs("prove", f"{ROW} = 2^n + ff(n, 25)", "--json").stdout)
    assert refuted["status"] == "refuted" and int(refuted["counterexample"]["n"]) >= 25
    recurrence = json.loads(gibbs("prove", ROW, "--recurrence", "n", "--json").stdout)
    assert (recurrence["coefficients"], recurrence["initial"]) == (["-2", "1"], {"0": "1"})


@pytest.mark.parametrize("text", [f"{ROW} = 2^n", f"{ROW} = 2^n = 2*2^(n-1)"])
def test_certificates_are_saved_checked_and_never_overwritten(tmp_path, text):
    path = tmp_path / "proof.json"
    assert gibbs("prove", text, "--save", path).exit_code == 0
    saved = path.read_text()
    accepted = gibbs("prove", "--check", path)
    assert accepted.exit_code == 0 and "proves: Sum(binomial(n, k), (k, 0, n)) = 2**n" in accepted.stdout
    assert gibbs("prove", "x = x", "--save", path).exit_code == 2
    assert path.read_text() == saved
    path.write_text(saved.replace('["^", 2, "n"]', '["^", 3, "n"]', 1))
    assert gibbs("prove", "--check", path).exit_code == 1
    path.write_text(saved[:-10])
    assert gibbs("prove", "--check", path).exit_code == 2


def test_nothing_is_saved_without_a_proof(tmp_path):
    assert gibbs("prove", "1 = 2", "--save", tmp_path / "proof.json").exit_code == 1
    assert not list(tmp_path.iterdir())
