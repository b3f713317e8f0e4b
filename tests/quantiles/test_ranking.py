"""Quantiles and highest-density sets of the models' laws, against their exact tables."""

from fractions import Fraction
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, Symbol, oo

import gibbs_symbolic as gs
from gibbs_symbolic.models.laws import formula_laws
from gibbs_symbolic.quantiles import Window

fractions = st.integers(1, 19).map(lambda i: Rational(i, 20))
models = st.one_of(
    st.builds(gs.Gnedin, fractions),
    st.builds(gs.Gnedin, fractions, fractions),
    st.builds(gs.PitmanYor, fractions, st.integers(0, 200)),
    fractions.map(lambda alpha: gs.PitmanYor(alpha, -alpha / 2)),
    st.builds(gs.Dirichlet, st.integers(1, 200)),
    st.builds(gs.Fisher, fractions.map(lambda x: -3 * x), st.integers(6, 300)),
    st.just(gs.Mixture(-1, {6: "1/2", 120: "1/2"})),
)


def members(runs):
    return [x for first, last in runs for x in range(first, last + 1)]


def densest(table, level):
    ranked = sorted(table.values(), reverse=True)
    least = next(p for p, total in zip(ranked, accumulate(ranked), strict=True) if total >= level)
    return [x for x, p in table.items() if p >= least]


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(
    models,
    st.lists(st.integers(1, 4), min_size=1, max_size=6),
    st.sampled_from(["new_species", "new_species", "new_individuals"]),
    st.sampled_from([0, 1, 9, 101, 130]),
    fractions,
)
def test_every_route_agrees_with_the_exact_table(model, sizes, kind, m, level):
    law = getattr(model.given(sizes), kind)(m)
    table = law.table()
    cumulative = dict(zip(table, accumulate(table.values()), strict=True))
    tie = cumulative[law.quantile(level)]
    for q in (level, tie, tie - Rational(1, 10**60), Rational(1, 10**30), 0, 1):
        assert law.quantile(q) == min(x for x in table if cumulative[x] >= q)
    assert members(law.highest_density(level)) == densest(table, level)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(fractions, st.integers(0, 500), st.integers(0, 600), st.integers(1, 40))
def test_certified_digits_of_a_long_chain_agree_with_the_exact_value(alpha, theta, x, digits):
    law = gs.PitmanYor(alpha, theta).given(n=30, k=12).new_species(600)
    for method in (law.pmf, law.cdf):
        assert abs(Rational(method(x, digits=digits)) / method(x) - 1) < Rational(10) ** (1 - digits)


@pytest.mark.parametrize("kind", ["reobserved", "new_individuals"])
def test_a_law_whose_terms_cancel_gets_more_bits(kind):
    law = getattr(gs.Gnedin("1/2").given([1] * 60 + [2] * 20), kind)(150)
    table = law.table()
    assert members(law.highest_density("0.9")) == densest(table, Rational(9, 10))
    assert law.cdf(law.quantile("0.3") - 1) < Rational(3, 10) <= law.cdf(law.quantile("0.3"))


@pytest.mark.parametrize("prior", [{1500: "1/2", 1520: "1/2"}, {300: "1/2", 2000: "1/2"}], ids=["one peak", "two"])
def test_a_window_gives_what_the_whole_table_gives(prior, monkeypatch):
    law = gs.Mixture(-1, prior).given(n=3, k=2).new_species(3500)
    whole = law.interval()
    monkeypatch.setattr(formula_laws, "_LONG_TABLE", 100)
    assert isinstance(law._enclosures(), Window)
    assert law.interval() == whole


def test_ties_in_a_flat_law():
    law = gs.Dirichlet(1).given(n=1, k=1).new_individuals(199)  # uniform
    assert law.interval("0.9") == (9, 189)
    assert law.highest_density("0.1") == ((0, 199),)


def test_values_far_apart():
    law = gs.Mixture(-1, {1: "1/4", 2: "1/4", 10**12: "1/2"}).given([1]).total_species()
    assert [law.quantile(Fraction(i, 4)) for i in range(5)] == [1, 1, 2, 10**12, 10**12]
    assert law.highest_density("0.6") == ((1, 2), (10**12, 10**12))


def test_sizes_far_past_any_table():
    for model in (gs.Gnedin("1/2"), gs.PitmanYor("0.1", 10**7), gs.Dirichlet(10**7)):
        law = model.given(n=51_458_385, k=17_493_688).new_species(51_458_385)
        mean, deviation = law.mean(digits=15), law.variance(digits=15) ** 0.5
        # The laws are so nearly normal that their skew moves these quantiles by under 1.
        assert law.interval() == pytest.approx(
            (float(mean - 1.959964 * deviation), float(mean + 1.959964 * deviation)), abs=2
        )


def test_few_species_among_very_many_individuals():
    law = gs.Fisher("-17/5", 12).given(n=5047, k=1).new_species(23_431_822)
    assert law.interval() == (11, 11)
    assert float(law.cdf(10, digits=10)) == pytest.approx(float(11 - law.mean(digits=30)), rel=1e-6, abs=0)


def test_refusals_name_their_cause():
    with pytest.raises(gs.TooLarge, match="4,000 digits"):
        gs.Gnedin("1/10000").given([1] * 5).unseen_species().interval()
    with pytest.raises(gs.TooLarge, match="row of integrals"):
        gs.NormalizedGeneralizedGamma("0.6", 100).given(n=2586, k=1825).new_species(10**16).interval()
    for m in (5, 500):
        with pytest.raises(ValueError, match="symbol"):
            gs.Gnedin(Symbol("g")).given(n=3, k=2).new_species(m).quantile("1/2")
    with pytest.raises(ValueError, match="level"):
        gs.Dirichlet(1).species(5).highest_density(1)
    assert gs.Dirichlet(1).given([1]).unseen_species().interval() == (oo, oo)
