"""``gibbs predict``, as a user runs it."""

import csv
import io
import json

import pytest
from click.testing import CliRunner

import gibbs_symbolic as gs
from gibbs_symbolic.cli import main

TOMATO = "--n 2586 --k 1825 --alpha 0.612 --theta 741"


def run(words, *more):
    return CliRunner().invoke(main, ["predict", *words.split(), *map(str, more)])


def record(words, *more):
    result = run(f"--json {words}", *more)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture
def histogram(tmp_path):
    def write(*rows):
        path = tmp_path / "sample.csv"
        path.write_text("times_seen,species\n" + "".join(f"{times},{species}\n" for times, species in rows))
        return path

    return write


def test_the_three_formats_give_the_same_figures():
    found = record(f"{TOMATO} -m n,0.5n -m 0 --digits 8")
    assert (found["version"], found["model"]["parameters"]) == (1, {"alpha": "153/250", "theta": "741"})
    assert [row["m"] for row in found["predictions"]] == [2586, 1293, 0]
    first = found["predictions"][0]
    assert [first[f"new_species_{name}"] for name in ("mean", "lower", "upper")] == ["1280.6765", 1222, 1340]
    (row,) = csv.DictReader(io.StringIO(run(f"{TOMATO} --csv --digits 8").stdout))
    table = run(TOMATO).stdout.split()
    assert all(row[name] == str(value) and str(value) in table for name, value in first.items())


def test_sizes_are_formulas_as_in_lookup():
    found = record("--n 10^2 --k 2 --gamma 1/2 -m 10^6,n/3,binomial(5,2) -m 10,100,1000 -m", "2, 500")
    assert [row["m"] for row in found["predictions"]] == [10**6, 33, 10, 10, 100, 1000, 2, 500]


def test_letter_case_is_the_users_choice(tmp_path):
    path = tmp_path / "genotypes.txt"
    path.write_text("Aa\naa\nAA\nAa\n")
    assert run("--theta 1", path).exit_code == 2
    assert [record(f"--theta 1 --{no}keep-case", path)["sample"]["k"] for no in ("", "no-")] == [3, 1]


def test_a_file_is_fitted_and_its_figures_are_the_exact_ones(histogram):
    sizes = [1] * 12 + [2] * 4 + [9]
    found = record("-m 20", histogram((1, 12), (2, 4), (9, 1)))
    model = gs.Gnedin.fit(sizes)
    post, (row,) = model.given(sizes), found["predictions"]
    assert found["model"]["fitted"] and found["model"]["parameters"]["gamma"] == str(model.gamma)
    for text, value in (
        (row["new_species_mean"], post.new_species(20).mean()),
        (row["new_species_sd"], post.new_species(20).variance() ** 0.5),
        (row["discovery"], post.discovery(20)),
        (row["reobserved_mean"], post.reobserved(20).mean()),
        (found["total_species"]["mean"], post.total_species().mean()),
        (found["model"]["log_likelihood"], model.log_likelihood(sizes)),
    ):
        assert float(text) == pytest.approx(float(value), rel=1e-13)


@pytest.mark.parametrize("model", ["gnedin", "pitman-yor"])
def test_nearly_all_singletons(model, histogram):
    """preseq 71, and preseq 61: the bounds lie in the support."""
    found = record(f"--model {model}", histogram((1, 137082), (2, 1)))
    (row,) = found["predictions"]
    assert 0 <= row["new_species_lower"] < float(row["new_species_mean"]) < row["new_species_upper"] <= row["m"]
    assert any("edge" in note for note in found["notes"]) == (model == "pitman-yor")


def test_all_singletons(histogram):
    """scikit-bio 1890."""
    total = record("--gamma 1/2", histogram((1, 5)))["total_species"]
    assert total == {"mean": "inf", "sd": "inf", "lower": 9, "upper": 41240}
    assert "no maximum" in run("--model dirichlet", histogram((1, 5))).stderr


def test_fifty_million_individuals(histogram):
    """iNEXT 32."""
    found = record("--model pitman-yor", histogram((1, 10**7), (2, 3 * 10**6), (5, 10**6), (3000, 10**4)))
    assert found["sample"]["n"] == 51 * 10**6 and None not in found["predictions"][0].values()


def test_a_refused_figure_is_left_out_with_its_reason():
    found = record("--n 5 --k 5 --gamma 1/10000")
    assert found["total_species"]["upper"] is None
    assert "no interval of the total number of species" in found["notes"][0]
    assert "interval -" in run("--n 5 --k 5 --gamma 1/10000").stdout


@pytest.mark.parametrize(
    "arguments", ["--n 60000 --k 563 --theta 80", "--n 2586 --k 1825 --model ngg --alpha 0.6123 --beta 700"]
)
def test_no_figure_is_left_out_for_a_real_sample(arguments):
    found = record(arguments)
    assert None not in found["predictions"][0].values() and not found["notes"]


def test_the_plot_is_drawn_and_never_overwritten(tmp_path):
    pytest.importorskip("matplotlib")
    words, path = "--n 30 --k 12 -m 50 --plot", tmp_path / "curve.png"
    assert run(words, path).exit_code == 0 and path.read_bytes().startswith(b"\x89PNG")
    assert "never overwritten" in run(words, path).stderr


@pytest.mark.parametrize(
    "words, cause",
    [
        ("", "either a FILE"),
        ("--n 5", "both --n and --k"),
        ("--n 5 --k 6 --gamma 1/2", "k = 6"),
        ("--n 5 --k 2 -m -3", "m must be"),
        ("--n 5 --k 2 -m many", "m must be"),
        ("--n 5 --k 2 -m ten", "'ten'"),
        ("--n 5 --k 2 -m 1,000", "write 1000 for one number, or '1, 0' for a list"),
        ("--n 5 --k 2 -m 2,500", "write 2500 for one number, or '2, 500' for a list"),
        ("--n 5 --k 2 -m n,10,000", "'10,000' is ambiguous"),
        ("--n 5 --k 2 -m 1.000", "write 1000 or 1"),
        ("--n 5,000 --k 2", "not one number"),
        ("--n 5 --k 2 -m 1e5000", "at most 10^50"),
        ("--n 1e5000 --k 2 --gamma 1/2", "at most 10^50"),
        ("--n 5 --k 2 --plot a.xyz", "kind of picture"),
        ("--n 5 --k 2 -m 0 --plot a.png", "at least 1"),
        ("--n 5 --k 2 --level 95", "level"),
        ("--n 5 --k 2 --digits 0", "digits"),
        ("--n 5 --k 2 --gamma g", "symbol"),
        ("--n 5 --k 2 --model pitman-yor", "n and k alone"),
        ("--n 5 --k 2 --json --csv", "choose one"),
        ("missing.csv", "missing.csv"),
    ],
)
def test_bad_input_gets_a_message(words, cause):
    result = run(words)
    assert (result.exit_code, result.stdout) == (2, "") and cause in result.stderr
