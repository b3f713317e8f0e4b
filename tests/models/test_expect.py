"""Means of functions of a count, and standard deviations."""

import math

import pytest
import sympy
from sympy import Rational, oo

import gibbs_symbolic as gs

z, m, theta = sympy.symbols("z m theta")
LAW = gs.PitmanYor("1/2", 1).given([3, 1]).new_species(6)


@pytest.mark.parametrize(
    "f",
    [
        lambda x: x**3 - x / 3,
        lambda x: 1 / (x + 1),
        lambda x: z**x,
        lambda x: z * x,
        lambda x: sympy.log(x + 1),
        lambda x: 7 if x == 5 else x,
        lambda x: max(x, 2),
        lambda x: 4,
    ],
)
def test_a_mean_is_the_sum_over_the_table(f):
    expected = sum(f(sympy.Integer(x)) * p for x, p in LAW.table().items())
    assert sympy.expand(LAW.expect(f) - expected) == 0
    if expected.is_number:
        assert abs(LAW.expect(f, digits=20) / expected.n(30) - 1) < 1e-19


def test_truth_values_decimals_and_floats():
    assert LAW.expect(lambda x: x == 2) == LAW.pmf(2)
    assert LAW.expect(lambda x: x > 2) == 1 - LAW.cdf(2)
    assert LAW.expect(lambda x: 0.9**x) == LAW.expect(lambda x: Rational(9, 10) ** x)
    with pytest.raises(gs.GibbsError, match="float"):
        LAW.expect(lambda x: math.log(x + 2))
    with pytest.raises(gs.GibbsError, match="function"):
        LAW.expect(3)


def test_supports_that_cannot_be_listed():
    post = gs.PitmanYor("1/2", 1).given([3, 1])
    for f in (lambda x: x * x + 1, lambda x: 2**x):
        assert gs.evaluate(post.new_species(m).expect(f), m=6) == LAW.expect(f)
    unseen = gs.Gnedin("1/2").given([3, 1]).unseen_species()
    assert (unseen.expect(lambda x: 3 * x), unseen.expect(lambda x: x - x**3)) == (6, -oo)
    direct = sum(p / 2**x for x, p in unseen.table(high=80).items())
    assert abs(unseen.expect(lambda x: Rational(1, 2) ** x, digits=15) - direct) < 1e-14
    with pytest.raises(gs.GibbsError, match="formula"):
        unseen.expect(lambda x: x == 5000)


def test_the_standard_deviation():
    assert LAW.std() ** 2 == LAW.variance()
    assert abs(LAW.std(digits=30) - LAW.std().n(40)) < 1e-29
    assert gs.Gnedin("1/2").given([2, 1]).unseen_species().std(digits=5) is oo
    assert gs.Dirichlet(theta).species(2).std().subs(theta, 1) == Rational(1, 2)
