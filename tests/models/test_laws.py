"""What laws and models do besides giving single probabilities."""

import pickle
from collections import Counter
from dataclasses import FrozenInstanceError
from fractions import Fraction
from itertools import accumulate, islice

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, oo

import gibbs_symbolic as gs
from tests import urn

fractions = st.fractions(Fraction(1, 20), Fraction(19, 20), max_denominator=20)
models = st.one_of(
    st.builds(gs.Gnedin, fractions),
    st.builds(gs.Gnedin, fractions, fractions),
    st.builds(gs.PitmanYor, fractions, st.integers(0, 9)),
    st.builds(gs.Fisher, fractions.map(lambda x: -3 * x), st.integers(6, 9)),
)
samples = st.lists(st.integers(1, 5), min_size=1, max_size=6)
kinds = st.sampled_from(["new_species", "new_individuals", "reobserved"])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(models, samples, kinds, st.integers(0, 14), fractions)
def test_tables_quantiles_and_digits_agree(model, sizes, kind, m, level):
    law = getattr(model.given(sizes), kind)(m)
    table = law.table()
    cumulative = dict(zip(table, accumulate(table.values()), strict=True))
    assert cumulative[law.high] == 1
    for q in (level, 0, 1, cumulative[law.high // 2]):
        assert law.quantile(q) == min(x for x in table if cumulative[x] >= q)
    assert law.interval(level) == (law.quantile((1 - level) / 2), law.quantile((1 + level) / 2))
    for x, certified in law.table(digits=20).items():
        assert abs(Rational(certified) - table[x]) <= table[x] / 10**19


@pytest.mark.parametrize("model", [gs.Gnedin("1/2"), gs.Gnedin(3, "9/4"), gs.Gnedin(2, 3), gs.Gnedin(7, 12)], ids=repr)
def test_unseen_species_are_the_limit_of_new_species(model):
    post = model.given(n=12, k=2)
    unseen, far = post.unseen_species(), post.new_species(4000)
    for j in range(3):
        assert float(unseen.pmf(j, digits=15)) == pytest.approx(float(far.pmf(j, digits=15)), rel=0.02)
    table = unseen.table(digits=15, high=600)
    assert float(sum(table.values())) == pytest.approx(1, rel=1e-12)
    assert float(sum(j * j * p for j, p in table.items())) == pytest.approx(
        float(unseen.variance() + unseen.mean() ** 2)
    )
    total = post.total_species()
    assert (total.mean(), total.pmf(3), total.pmf(1)) == (unseen.mean() + 2, unseen.pmf(1), 0)
    assert total.quantile("0.99") == unseen.quantile("0.99") + 2


def test_a_heavy_tail_has_quantiles_but_no_mean():
    law = gs.Gnedin("1/2").given([1] * 5).unseen_species()
    assert law.mean() is law.variance() is law.quantile(1) is oo
    median = law.quantile("1/2")
    assert law.cdf(median - 1) < Rational(1, 2) <= law.cdf(median)


def test_infinitely_many_species_are_unseen_from_alpha_zero():
    for model in (gs.Dirichlet(2), gs.PitmanYor("1/2", 1)):
        for law in (model.given([2, 1]).unseen_species(), model.given([2, 1]).total_species()):
            assert law.mean() is law.quantile("1/2") is oo
            assert (law.pmf(3), law.cdf(10**9), law.pmf(oo), law.table()) == (0, 0, 1, {oo: 1})
            assert "infinite" in repr(law)


def test_a_table_too_large_to_hold_can_be_iterated_over():
    law = gs.Gnedin("1/2").given(n=20, k=5).new_species(10**5)
    assert list(islice(law.items(), 3)) == [(j, law.pmf(j)) for j in range(3)]
    law = gs.Gnedin("1/2").given(n=20, k=5).new_species(10**9)
    assert [x for x, _ in islice(law.items(digits=10), 3)] == [0, 1, 2]


def test_every_kind_of_sample_gives_the_same_posterior():
    model = gs.Gnedin("1/2")
    for sizes in ([1, 0, 1, 3], np.array([1, 1, 3]), Counter("abccc"), gs.Sample({1: 2, 3: 1}), iter([1, 1, 3])):
        post = model.given(sizes)
        assert post.histogram == ((1, 2), (3, 1))
        assert post.seating([0, 1, 2], [1]) == urn.gnedin(Fraction(1, 2)).path((1, 1, 3), [1, 2, 2, 3])


def test_stick_breaking_gives_the_chance_that_two_share_the_first_species():
    for model in (gs.PitmanYor("1/3", 2), gs.Dirichlet(3), gs.Fisher(-1, 5)):
        (a, b), (c, d) = model.stick_breaking(1), model.stick_breaking(2)
        assert a / (a + b) == model.eppf([2])
        assert b * (b + 1) / ((a + b) * (a + b + 1)) * c / (c + d) == model.eppf([1, 2])
    assert gs.Fisher(-1, 5).stick_breaking(5) == (2, 0)


@pytest.mark.parametrize(
    ("model", "brute"),
    [(gs.Gnedin("1/2"), urn.gnedin(Fraction(1, 2))), (gs.PitmanYor("2/5", 1), urn.pitman_yor(Fraction(2, 5), 1))],
)
def test_simulation_follows_the_urn(model, brute):
    assert model.simulate(50, seed=1) == model.simulate(50, seed=1)
    draws = 1500
    seen = Counter(tuple(model.simulate(4, seed=seed)) for seed in range(draws))
    chi_square = sum((seen[sizes] - draws * p) ** 2 / (draws * p) for sizes, p in brute.grow((), 4).items())
    assert chi_square < 24.3  # The 0.999 quantile with 7 degrees of freedom.


def test_models_and_laws_are_immutable_and_pickle():
    own = gs.Gibbs(0, lambda n, k: 2**k / sympy.rf(2, n))
    for model in (gs.Gnedin(2, 3), gs.Dirichlet(2), gs.Fisher(-1, 4), gs.Mixture(-1, {3: 0.5, 4: 0.5}), own):
        post = model.given([2, 1])
        for law in (post.new_species(3), post.reobserved(3), post.total_species(), model.species(4)):
            copy = pickle.loads(pickle.dumps(law))
            assert (copy, hash(copy), copy.mean(), repr(copy)) == (law, hash(law), law.mean(), repr(law))
        for frozen in (model, post, law):
            with pytest.raises(FrozenInstanceError):
                frozen.alpha = 0


def test_the_prior_of_own_weights_is_their_limit():
    half = Rational(1, 2)
    gnedin = gs.Gnedin(half)
    expected, law = (
        gnedin.given(n=6, k=3).unseen_species(),
        gs.Gibbs(-1, gnedin.weight).given(n=6, k=3).unseen_species(),
    )
    assert law.table(high=4) == expected.table(high=4)
    assert (law.mean(), law.factorial_moment(4)) == (expected.mean(), oo)


def test_gnedins_prior_gives_back_his_weights():
    gamma, n, k = sympy.symbols("gamma n k")
    model = gs.Mixture(-1, lambda x: gamma * gs.rising(1 - gamma, x - 1) / sympy.factorial(x))
    weight = model.weight(n, k)
    assert not weight.has(sympy.Sum)
    for size, species in ((1, 1), (5, 1), (5, 3), (5, 5)):
        assert gs.evaluate(weight, n=size, k=species, gamma="2/7") == gs.Gnedin("2/7").weight(size, species)


def test_own_weights_of_fishers_model_fix_the_number_of_species():
    model = gs.Gibbs("-1/2", gs.Fisher("-1/2", 4).weight)
    assert model.given([2, 1]).total_species().table() == {4: 1}


def test_a_table_of_weights_serves_as_far_as_it_goes():
    rows = {(n, k): gs.Dirichlet(2).weight(n, k) for n in range(1, 4) for k in range(1, n + 1)}
    model = gs.Gibbs(0, lambda n, k: rows[n, k])
    assert model.species(3).table() == gs.Dirichlet(2).species(3).table()
    with pytest.raises(ValueError, match=r"weight\(4, \d\) is needed"):
        model.species(4).mean()


def test_simulation_with_an_irrational_parameter():
    model = gs.Dirichlet(sympy.sqrt(2))
    apart = sum(model.simulate(2, seed) == [1, 1] for seed in range(400))
    assert abs(apart - 400 * model.eppf([1, 1], digits=5)) < 35  # 3.5 standard deviations
