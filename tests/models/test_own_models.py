"""Users' weights and priors: a fault is found however late it comes, and never gives a number."""

import math
import pickle
from fractions import Fraction as F

import pytest
from sympy import Piecewise, Rational, binomial, factorial, ff, gamma, pi, rf

import gibbs_symbolic as gs
from tests import urn


@pytest.mark.parametrize(
    "weight",
    [
        lambda n, k: Piecewise((1 / factorial(n), n < 200), (2 / factorial(n), True)),
        lambda n, k: (1 + binomial(n, 200)) / factorial(n),
        lambda n, k: F(1 + (int(n) >= 200), math.factorial(n)),
    ],
)
def test_a_late_break_of_the_recursion(weight):
    with pytest.raises(ValueError, match="recursion"):
        gs.Gibbs(0, weight).given(n=190, k=3).new_species(20).cdf(2)


def test_weights_that_turn_negative_late():
    species, u, v = Rational(301, 2), Rational(301, 2), Rational(305, 2)
    for weight in (
        lambda n, k: ff(species, k) / rf(species, n),
        lambda n, k: rf(1 - u, k - 1) * rf(1 - v, k - 1) * rf(u + v, n - k) / (rf(1 + u, n - 1) * rf(1 + v, n - 1)),
    ):
        with pytest.raises(ValueError, match=r"weight\(152, 152\).*negative"):
            gs.Gibbs(-1, weight)


@pytest.mark.parametrize("weight", [lambda n: 1, lambda n, k: 1 / 0])
def test_a_function_that_fails(weight):
    with pytest.raises(ValueError, match="could not be computed"):
        gs.Gibbs(0, weight)


def test_weights_that_bound_the_species():
    assert gs.Gibbs(-1, lambda n, k: ff(300, k) / rf(300, n)).most_species == 300
    own = gs.Gibbs(-1, gs.Gnedin(7, 12).weight)
    assert own.given([1, 1]).total_species().table() == gs.Gnedin(7, 12).given([1, 1]).total_species().table()
    with pytest.raises(ValueError, match="impossible"):
        own.given([1, 1]).new_individuals(4, new_species=2)
    one_block = gs.Gibbs(0, lambda n, k: F(int(k == 1), math.factorial(n - 1)))
    assert one_block.given([2]).unseen_species().mean() == 0


def test_a_formula_that_is_not_proved_works_and_pickles():
    own = pickle.loads(pickle.dumps(gs.Gibbs(-1, gs.Gnedin(2, 3).weight)))
    expected = urn.law_of(urn.gnedin(2, 3).futures((2, 1), 3), lambda _, after: len(after) - 2)
    assert own.given([2, 1]).new_species(3).table() == expected


def test_decimals_in_a_formula_are_exact():
    assert gs.Gibbs("1/2", lambda n, k: 0.5 ** (k - 1) * gamma(k) / gamma(n)).weight(20, 9) == gs.PitmanYor(
        "1/2", 0
    ).weight(20, 9)
    assert gs.Mixture(-1, lambda xi: 0.1 * 0.9 ** (xi - 1)).prior.atoms(Rational) >= {Rational(9, 10)}


@pytest.mark.parametrize(
    "prior",
    [
        lambda xi: binomial(2, xi - 1) / 4,
        lambda xi: F(math.comb(2, xi - 1), 4),
        lambda xi: F(1, 2) if xi == 2 else F(1, 4) if xi in (1, 3) else 0,
        {1: "1/4", 2: "1/2", 3: "1/4"}.__getitem__,
    ],
)
def test_a_finite_prior_as_a_function(prior):
    expected = urn.species_posterior(-1, {1: F(1, 4), 2: F(1, 2), 3: F(1, 4)}, 3, 2)
    assert gs.Mixture(-1, prior).given([2, 1]).total_species().table() == expected
    with pytest.raises(ValueError, match="impossible"):
        gs.Mixture(-1, prior).given([1] * 4)


@pytest.mark.parametrize(
    ("prior", "cause"), [({2: 1 / pi, 3: 1 / pi}, "add up to 2/pi"), (lambda xi: F(1, 2 ** int(xi)), "SymPy")]
)
def test_priors_that_are_refused(prior, cause):
    with pytest.raises(ValueError, match=cause):
        gs.Mixture(-1, prior)
