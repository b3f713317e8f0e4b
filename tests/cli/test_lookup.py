import json
from fractions import Fraction

import gmpy2
import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.cli.lookup import OF_MODEL, OF_POSTERIOR
from tests.cli.running import gibbs

MODEL = gs.Fisher(-2, 6)
POST = MODEL.given([3, 1, 1])
CALLS = {
    "weight --n 5 --k 3": lambda: [MODEL.weight(5, 3)],
    "eppf --sizes 3,1": lambda: [MODEL.eppf([3, 1])],
    "log-likelihood --sizes 3,1": lambda: [MODEL.log_likelihood([3, 1])],
    "species --n 5 --variance --cdf 2": lambda: [MODEL.species(5).variance(), MODEL.species(5).cdf(2)],
    "block-sizes --n 4 --pmf 3,1 --marginal 2": lambda: [
        MODEL.block_sizes(4).pmf([3, 1]),
        MODEL.block_sizes(4).marginal([2]),
    ],
    "one-step --n 5 --k 3 --size 2": lambda: MODEL.one_step(5, 3, 2),
    "stick-breaking --i 2": lambda: MODEL.stick_breaking(2),
    "new-species --m 4 --table --low 1": lambda: POST.new_species(4).table(low=1).values(),
    "new-individuals --m 4 --new-species 2": lambda: [POST.new_individuals(4, new_species=2).mean()],
    "new-species-and-individuals --m 2 --table": lambda: POST.new_species_and_individuals(2).table().values(),
    "new-species-and-individuals --m 4 --pmf 1,2": lambda: [POST.new_species_and_individuals(4).pmf(1, 2)],
    "unseen-species --quantile 0.5": lambda: [3],
    "total-species --highest-density 0.9": lambda: [6, 6],
    "reobserved --m 4 --times 1 --factorial-moment 2": lambda: [POST.reobserved(4, 1).factorial_moment(2)],
    "reobserved --m 4 --interval 1/2": lambda: POST.reobserved(4).interval("1/2"),
    "discovery --m 4": lambda: [POST.discovery(4)],
    "coverage": lambda: [POST.coverage()],
    "frequency-count --m 4 --times 2": lambda: [POST.frequency_count(4, 2)],
    "seating --old 1,0,2 --new 2": lambda: [POST.seating([1, 0, 2], [2])],
    "new-partition --blocks 2,1 --m 4": lambda: [POST.new_partition([2, 1], 4)],
    "confined-to --blocks 3 --m 4": lambda: [POST.confined_to([3], 4)],
}


def lookup(arguments):
    return gibbs("lookup", *arguments.split())


def results(arguments):
    record = json.loads(lookup(f"{arguments} --json").stdout)
    assert record["version"] == 1
    return record["results"]


@pytest.mark.parametrize("arguments", CALLS)
def test_quantities_equal_the_python_calls(arguments):
    sample = "--sizes 3,1,1" if arguments.split()[0] in OF_POSTERIOR else ""
    found = results(f"{arguments} {sample} --alpha -2 --species 6")
    assert [result["exact"] for result in found] == list(map(str, CALLS[arguments]()))


def test_no_quantity_is_left_out():
    assert {arguments.split()[0] for arguments in CALLS} == {*OF_MODEL, *OF_POSTERIOR}


@pytest.mark.parametrize(
    ("options", "chance"),
    [
        ("--gamma 0.5", "1/3  (0.333333333333333)"),
        ("--alpha 1/2 --theta 1", "3/4  (0.75)"),
        ("--theta 3", "3/4  (0.75)"),
        ("--alpha -1 --prior 1:1/2,2:1/2", "1/6  (0.166666666666667)"),
        ("--alpha 0 --weight 3^k/rf(3,n)", "3/4  (0.75)"),
        ("--theta t", "t/(t + 1)"),
        ("--theta t --latex", r"\frac{t}{t + 1}"),
        ("--theta 2 --digits 5", "0.66667"),
    ],
)
def test_models_are_known_by_their_parameters(options, chance):
    assert lookup(f"discovery --n 1 --k 1 {options}").stdout == f"discovery = {chance}\n"


def test_an_irrational_value_has_its_decimal():
    (result,) = results("species --n 2 --pmf 1 --model ngg --alpha 1/2 --beta 1")
    expected = gs.NormalizedGeneralizedGamma("1/2", 1).species(2).pmf(1, digits=15)
    assert sympy.Float(result["decimal"]) / expected == pytest.approx(1, rel=1e-13)


def test_every_digit_is_kept():
    arguments = "new-species --gamma 1/2 --n 2586 --k 1825 --m 20000 --pmf 19000"
    (result,) = results(arguments)
    expected = gs.Gnedin("1/2").given(n=2586, k=1825).new_species(20000).pmf(19000)
    assert gmpy2.mpq(result["exact"]) == Fraction(expected.p, expected.q)
    assert len(result["exact"]) > 4300 and "e-" in result["decimal"] and float(result["decimal"]) == 0
    assert result["exact"] in lookup(f"{arguments} --full").stdout
    assert len(lookup(arguments).stdout) < 200


def test_a_file_and_an_infinite_mean(tmp_path):
    (tmp_path / "counts.txt").write_text("1 1 1 1 1")
    assert (
        gibbs("lookup", "unseen-species", "--gamma", "1/2", "--file", tmp_path / "counts.txt").stdout == "mean = oo\n"
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("weight --n 3 --k 2", "needs --gamma"),
        ("weight --n 3 --k 2 --gamma 2", "gamma"),
        ("weight --n 3 --k 2 --gamma nan", "NaN"),
        ("weight --n 3 --k 2 --gamma 1/2 --theta 1", "no model has"),
        ("weight --n 3 --k 2 --model dirichlet --alpha 0", "takes --theta"),
        ("weight --n 3 --theta 1", "needs --k"),
        ("weight --n 3 --k 4 --theta 1", "k = 4"),
        ("weight --n 3 --k 2 --m 1 --theta 1", "does not take --m"),
        ("weight --n 3 --k 2 --theta 1 --mean", "--mean does not apply"),
        ("discovery --n 3 --theta 1", "needs a sample"),
        ("weight --n 1,000 --k 2 --theta 1", "not one number"),
        ("eppf --theta 1 --sizes 5,1,000", "ambiguous"),
        ("species --n 3 --theta 1 --cdf sqrt(-1)", "not a real number"),
        ("weight --n 3 --k 2 --alpha -1 --prior 2:1/2,2:1/2,3:1/2", "2 species twice"),
        ("weight --n 3 --k 2 --alpha -1 --prior 2:1/2,1+1:1/2,3:1/2", "2 species twice"),
        ("new-species --gamma 1/2 --n 5 --k 2 --m 1e5000 --interval 0.95", "at most 10^50"),
        ("stick-breaking --i 1 --gamma 1/2", "has no stick-breaking"),
        ("eppf --theta 1 --file missing.csv", "missing.csv: No such file"),
        ("new-species --gamma 1/2 --n 9 --k 2 --m 10^12 --table", "too large"),
    ],
)
def test_bad_input(arguments, cause):
    result = lookup(arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_evaluate():
    assert gibbs("evaluate", r"\Pr(X=k) = \binom{n}{k} 2^{-n}", "n=4", "k=2").stdout == "3/8  (0.375)\n"
    assert json.loads(gibbs("evaluate", "-", "--json", stdin="-(1/2)_3").stdout)["exact"] == "-15/8"
    assert gibbs("evaluate", "n!", "m=3").exit_code == 2
    assert "twice" in gibbs("evaluate", "n!", "n=3", "n=4").stderr
