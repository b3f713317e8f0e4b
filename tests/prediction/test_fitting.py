"""Fits against the likelihood itself, added up in floats, and against published fits."""

import math
import warnings
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, log, oo

import gibbs_symbolic as gs

DATA = Path(__file__).parents[3] / "shared" / "data"


def pitman_yor(sizes, alpha, theta):
    opening = sum(math.log(theta + i * alpha) for i in range(1, len(sizes)))
    growing = sum(math.log(i - alpha) for size in sizes for i in range(1, size))
    return opening + growing - sum(math.log(theta + i) for i in range(1, sum(sizes)))


def gnedin(sizes, gamma):
    n, k = sum(sizes), len(sizes)
    opening = sum(math.log(i * (i - gamma)) for i in range(1, k))
    growing = sum(math.log(gamma + i) for i in range(n - k)) + sum(math.lgamma(size + 1) for size in sizes)
    return opening + growing - sum(math.log(i * (i + gamma)) for i in range(1, n))


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([1, 1, 1, 1, 2, 3, 40]), min_size=2, max_size=25).filter(lambda sizes: max(sizes) > 1))
def test_no_point_of_a_grid_is_likelier_than_the_fit(sizes):
    with warnings.catch_warnings(action="ignore", category=gs.FitAtEdge):
        two, one, finite = (family.fit(sizes) for family in (gs.PitmanYor, gs.Dirichlet, gs.Gnedin))
    units, scales = [i / 20 for i in range(20)], [1.3**i for i in range(-12, 25)]
    for model, best, rivals in (
        (two, pitman_yor(sizes, two.alpha, two.theta), (pitman_yor(sizes, a, s - a) for a in units for s in scales)),
        (one, pitman_yor(sizes, 0, one.theta), (pitman_yor(sizes, 0, theta) for theta in scales)),
        (finite, gnedin(sizes, finite.gamma), (gnedin(sizes, gamma) for gamma in units[1:])),
    ):
        assert float(model.log_likelihood(sizes, digits=15)) == pytest.approx(best, rel=1e-10)
        assert best > max(rivals) - 1e-6
        assert all(value.is_Rational and value.q <= 10**7 for value in model.values.values())


@pytest.mark.skipif(not DATA.exists(), reason="the real samples are not part of the project")
@pytest.mark.parametrize("name, alpha, theta", [("aerobic", 0.67, 46.3), ("anaerobic", 0.66, 155.5)])
def test_the_published_fits_of_naegleria(name, alpha, theta):
    model = gs.PitmanYor.fit(gs.read_sample(DATA / f"naegleria_{name}.csv"))
    assert (float(model.alpha), float(model.theta)) == pytest.approx((alpha, theta), rel=0.007)


def test_a_maximum_at_the_edge_is_returned_with_a_warning():
    """preseq 71."""
    sample = gs.Sample({1: 137082, 2: 1})
    with pytest.warns(gs.FitAtEdge, match="edge of the domain, alpha = 0"):
        model = gs.PitmanYor.fit(sample)
    assert model.alpha == 0 and float(model.theta) == pytest.approx(sample.n**2 / 2, rel=1e-3)


@pytest.mark.parametrize("family", [gs.Gnedin, gs.PitmanYor, gs.Dirichlet])
@pytest.mark.parametrize(
    "sizes, cause", [([1] * 5, "new species"), ([5000, 0], "one species"), ([1], "one individual")]
)
def test_a_likelihood_without_a_maximum_is_an_error(family, sizes, cause):
    """scikit-bio 1890 and vegan 412."""
    with pytest.raises(gs.NoMaximum, match=cause):
        family.fit(sizes)


def test_what_cannot_be_fitted():
    with pytest.raises(ValueError, match="n and k alone"):
        gs.PitmanYor.fit(n=10, k=4)
    with pytest.raises(ValueError, match="k <= n"):
        gs.Gnedin.fit(n=3, k=4)
    with pytest.raises(ValueError, match="Fisher cannot be fitted"):
        gs.Fisher.fit([2, 1])


def test_log_likelihoods_that_bnpvegan_gets_wrong():
    assert gs.PitmanYor("1/2", 1).log_likelihood([3]).doit() == log(Rational(1, 8))
    assert float(gs.PitmanYor("1/2", "-1/4").log_likelihood([2, 1], digits=15)) == pytest.approx(math.log(2 / 21))


def test_log_likelihoods_of_certain_and_impossible_samples():
    assert gs.Fisher(-1, 1).log_likelihood([7], digits=10) == 0
    assert gs.Fisher(-1, 1).log_likelihood([7, 1], digits=10) is -oo
