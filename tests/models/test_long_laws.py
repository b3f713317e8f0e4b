"""The routes that start past the sizes of the urn, against plainer ones."""

from fractions import Fraction as F
from itertools import accumulate

import mpmath
import pytest
import sympy

import gibbs_symbolic as gs
from tests import urn

MODELS = [gs.Gnedin("1/3"), gs.Gnedin(2, 3), gs.PitmanYor("2/3", "-1/2"), gs.Dirichlet(3), gs.Fisher("-1/2", 10)]
SIZES = [4, 3, 2, 2, 1, 1, 1, 1, 1, 1]


def close(certified, exact, digits):
    return abs(sympy.Rational(certified) - exact) <= exact / 10 ** (digits - 1)


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize(("m", "times"), [(9, None), (14, None), (14, 1)])
def test_a_whole_law_has_the_moments_that_are_found_singly(model, m, times):
    for post in (model.given(SIZES), model.given(n=sum(SIZES), k=len(SIZES))):
        law = post.reobserved(m, times)
        table = law.table()
        assert [urn.factorial_moment(table, r) for r in range(4)] == [law.factorial_moment(r) for r in range(4)]
        assert min(table.values()) >= 0
        assert all(close(chance, table[x], 8) for x, chance in law.table(digits=8).items() if table[x])
        assert law.quantile(law.cdf(4), digits=8) == 4


@pytest.mark.parametrize("model", MODELS[:2], ids=repr)
def test_the_certified_recurrence_for_new_individuals(model):
    law = model.given(n=40, k=25).new_individuals(600)
    table = law.table()
    for part in (law.table(digits=12), law.table(digits=12, low=450, high=460)):
        assert all(close(chance, table[s], 12) for s, chance in part.items())
    assert law.quantile("0.9") == next(s for s, total in enumerate(accumulate(table.values())) if total >= F(9, 10))


def test_new_individuals_given_many_new_species():
    law = gs.PitmanYor("0.612", 741).given(n=30, k=20).new_individuals(300, new_species=100)
    assert close(law.mean(digits=15), sum(s * chance for s, chance in law.table().items()), 15)


def test_irrational_parameters_of_two_parameter_gnedin():
    gamma, zeta = mpmath.sqrt(2), mpmath.pi
    u, v = mpmath.polyroots([1, -gamma, zeta])
    expected = mpmath.gamma(1 + u) * mpmath.gamma(1 + v) / mpmath.gamma(gamma)
    one_species = gs.Gnedin(sympy.sqrt(2), sympy.pi).given([1]).total_species().pmf(1, digits=12)
    assert float(one_species) == pytest.approx(float(expected.real), rel=1e-10)


def test_a_prior_that_falls_too_slowly_is_refused():
    model = gs.Mixture(-1, lambda xi: (1 - sympy.Rational(1, 10**5)) ** (xi - 1) / 10**5)
    with pytest.raises(gs.TooLarge, match="terms of the prior"):
        model.weight(10, 10, digits=10)


@pytest.mark.parametrize("model", [*MODELS[2:], gs.Fisher(-30, 10)], ids=repr)
@pytest.mark.parametrize("times", [None, 2])
def test_certified_looking_backward_from_n_and_k(model, times):
    law = model.given(n=300, k=9).reobserved(200, times)
    assert close(law.mean(digits=20), law.mean(), 20)
    assert close(law.variance(digits=20), law.variance(), 20)
