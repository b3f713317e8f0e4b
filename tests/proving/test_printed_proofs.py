"""A proof as a referee reads it: each printed equation is read back from its text, and evaluated."""

from dataclasses import replace

import pytest

import gibbs_symbolic as gs
from gibbs_symbolic.checker.rules import RULES
from gibbs_symbolic.proving.explaining.narration import SENTENCES

from .printed import displays, false_equations, pieces
from .test_corpus import CORPUS, verdict

FROM_CORPUS = """binomial-01 binomial-03 binomial-05 binomial-17 harmonic-05 multi-06 multi-07 multi-10 stirling-03
    stirling-18 sequences-09 abel-01 series-05 series-14 partitions-03 integral-05 limit-07
    inequality-01 inequality-05"""
STATEMENTS = {
    "sum(binomial(n, k)^2, k, 0, n) = binomial(2n, n)": "",
    "2^n = sum(binomial(n, k), k, 0, n)": "",
    "sum(binomial(n, 2k), k, 0, floor(n/2)) = 2^(n - 1)": "n >= 1",
    "sum(binomial(n, k) rising(x, k) rising(y, n - k), k, 0, n) = rising(x + y, n)": "",
    "sum(rising(a, k) rising(b, k)/(rising(c, k) k!), k, 0, oo) = gamma(c) gamma(c-a-b)/(gamma(c-a) gamma(c-b))": (
        "a > 0, b > 0, c > a + b"
    ),
    "integral(exp(-x) x^(a-1), x, 0, t) + integral(exp(-x) x^(a-1), x, t, oo) = gamma(a)": "a > 0, t > 0",
    "(1 + 1/n)^n < exp(1)": "n >= 1",
    "limit(sum(k binomial(n, k), k, 0, n)/(n 2^n), n, oo) = 1/2": "",
    "n! >= 2^(n - 1)": "n >= 1",
    "binomial(2n, n) < 4^n/sqrt(pi*n)": "n >= 1",
    "sum(1/k^2, k, 1, n) <= 2 - 1/n": "n >= 1",
    "diff(x^a, x, n) = falling(a, n) x^(a - n)": "x > 0",
    "diff(x^3 exp(x), x) = (x^3 + 3x^2) exp(x)": "",
    "integral(sum(x^k, k, 0, n), x, 0, 1) = harmonic(n + 1)": "",
    "integral(log(x), x, 1, t) = t*log(t) - t + 1": "t > 1",
}


def require_true(found):
    shown = list(displays(found))
    wrong, made = false_equations(shown, found.domain, count=2)
    assert found and made and not wrong
    for text, _ in shown:
        assert len(set(sides := pieces(text, " = ")[::2])) > 1 or len(sides) == 1, "a formula equals itself"


@pytest.mark.parametrize("name", FROM_CORPUS.split())
def test_equations_in_proofs_from_the_literature(name):
    require_true(verdict(next(entry for entry in CORPUS if entry["id"] == name), "statement"))


@pytest.mark.parametrize("text", STATEMENTS)
def test_equations_in_other_proofs(text):
    require_true(gs.prove(text, assuming=STATEMENTS[text] or ()))


@pytest.mark.parametrize("old, new", [("G(n, k + 1)", "G(n, k + 2)"), ("F(n, n)", "F(n, n + 1)"), ("= 1", "= 2")])
def test_a_misprint_would_be_found(old, new):
    found = gs.prove("sum(binomial(n, k)^2, k, 0, n) = binomial(2n, n)")
    assert false_equations([(text.replace(old, new), where) for text, where in displays(found)], found.domain)[0]


def telescoping(high):
    ends = {"index": "#1", "low": 1, "high": high, "sums": [[0, 1, 0]], "remainder": 0}
    return [{"rule": "telescope", **ends, "antidifference": ["^", ["+", "#1", -1], 2]}, *[{"rule": "algebra"}] * 2]


@pytest.mark.parametrize(
    "proof",
    [
        [
            {"rule": "residues", "variable": "n", "modulus": 2},
            *telescoping(["*", 2, "n"]),
            *telescoping(["+", ["*", 2, "n"], 1]),
        ],
        [
            {"rule": "rewrite", "lemma": ["+", ["rising", "n", 2, 1], ["*", -1, "n", ["+", "n", 1]]]},
            {"rule": "algebra"},
            *telescoping("n"),
        ],
    ],
    ids=lambda proof: proof[0]["rule"],
)
def test_equations_in_proofs_that_the_search_does_not_make(proof):
    found = gs.prove("sum(2k - 1, k, 1, n) = n^2")
    assert gs.check(certificate := found.certificate | {"proof": proof})
    require_true(replace(found, certificate=certificate))


def test_every_rule_has_its_sentence():
    assert set(SENTENCES) == set(RULES)


def test_a_proof_has_all_its_parts():
    text = repr(gs.prove("sum(binomial(n, k)^2, k, 0, n) = binomial(2n, n)").proof)
    for part in [
        "Claim.\n    Sum(binomial(n, k)**2, (k, 0, n)) = binomial(2*n, n)",
        "S(n) = T(n) = 1,  for n = 0",
        "n*S(n) - 2*(2*n - 1)*S(n - 1) = 0,  for n >= 1",
        "leading coefficient is not zero, since n > 0",
        "n*F(n, k) - 2*(2*n - 1)*F(n - 1, k) = G(n, k + 1) - G(n, k)",
        "G(n, n) - G(n, 0) + n*F(n, n) = 0",
    ]:
        assert part in text


def test_a_claim_about_a_model_keeps_its_quantity():
    found = gs.prove("E[K_n] = n!/rising(1 + g, n - 1)", model="Gnedin(g)")
    claim, derivation, *_ = (line.display for line in found.proof.lines if line.display)
    assert claim.text().startswith("E[K_{n}] = factorial(n)") and derivation.text().startswith("E[K_{n}] = ")
    assert r"\mathbb{E}" in found.proof.latex() and "E(" not in repr(found.proof)
    wrong, made = false_equations(list(displays(found))[1:], found.domain, count=2)
    assert made and not wrong
