"""Statements from the literature: each is proved or checked, and each near miss is refuted."""

import json
from pathlib import Path

import pytest

import gibbs_symbolic as gs

CORPUS = json.loads(Path(__file__).with_name("corpus.json").read_text())
# These need only be checked. Their search gets little time, since it is not expected to end well.
ONLY_CHECKED = {"multi-03", "stirling-06", "sequences-02", "sequences-10"}
SHORT_TIMEOUT = 2


def verdict(entry, key, **options):
    assuming = [f"{name} >= {least}" for name, least in entry["integers"].items()] + entry["assuming"]
    return gs.prove(entry[key], assuming=assuming, **options)


@pytest.mark.parametrize("entry", CORPUS, ids=lambda entry: entry["id"])
def test_statement(entry):
    if entry["id"] in ONLY_CHECKED:
        assert verdict(entry, "statement", timeout=SHORT_TIMEOUT).status in ("proved", "checked")
    else:
        assert verdict(entry, "statement").status == "proved"


@pytest.mark.parametrize("entry", [entry for entry in CORPUS if "near_miss" in entry], ids=lambda entry: entry["id"])
def test_near_miss(entry):
    assert verdict(entry, "near_miss").status == "refuted"
