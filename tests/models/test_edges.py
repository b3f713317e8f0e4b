"""The edges of laws: symbolic sizes at their least values, the ends of a support, and very large constants."""

import pickle
from inspect import signature
from itertools import product

import numpy as np
import pytest
import sympy
from sympy import Rational, S, Symbol, oo

import gibbs_symbolic as gs

MODELS = [
    gs.Gnedin(1, 3),
    gs.Gnedin("1/2"),
    gs.Gnedin(5, 6),
    gs.PitmanYor("1/2", "1/2"),
    gs.Dirichlet(1),
    gs.Fisher(-1, 3),
    gs.Mixture(-1, {2: "1/2", 3: "1/2"}),
]
VALUES = {"m": (0, 1, 3), "times": (1, 2, 4), "seen": (0, 1, 2, 4), "r": (0, 1, 2, 4)}
QUANTITIES = {
    "species": lambda post, m, times, r: post.model.species(m, times=times).factorial_moment(r),
    "singletons": lambda post, m: post.model.species(m, times=1).variance(),
    "two species": lambda post, m: post.model.species(m).pmf(2),
    "new once": lambda post, m: post.new_species(m, times=1).mean(),
    "new": lambda post, m, times, r: post.new_species(m, times=times).factorial_moment(r),
    "two new": lambda post, m: post.new_species(m).pmf(2),
    "few new": lambda post, m: post.new_individuals(m).cdf(2),
    "power": lambda post, m, r: post.new_species(m).moment(r),
    "old": lambda post, m, seen, r: post.reobserved(m, times=seen).factorial_moment(r),
    "discovery": lambda post, m, seen: post.discovery(m, times=seen),
    "next": lambda post, seen: post.discovery(0, times=seen),
    "count": lambda post, m, times: post.frequency_count(m, times),
}


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("name", QUANTITIES)
def test_a_formula_gives_what_numbers_give(model, name):
    quantity = QUANTITIES[name]
    letters = list(signature(quantity).parameters)[1:]
    for post in (model.given(n=3, k=2), model.given([2, 1])):
        formula = quantity(post, *map(Symbol, letters))
        for point in product(*map(VALUES.get, letters)):
            assert gs.evaluate(formula, **dict(zip(letters, point, strict=True))) == quantity(post, *point), point


def test_the_next_individual_by_times_seen():
    i = Symbol("i")
    formula = gs.PitmanYor("1/2", 1).given([3, 1, 1]).discovery(0, times=i)
    assert [formula.subs(i, x).doit() for x in range(5)] == [Rational(x, 12) for x in (5, 2, 0, 5, 0)]


@pytest.mark.parametrize("model", [*MODELS, gs.Fisher(-1, 4), gs.Fisher(-1, 1)], ids=repr)
def test_quantiles_at_0_and_1_are_possible_values(model):
    post = model.given([2])
    for law in (model.species(5, times=1), model.species(1, times=1), post.reobserved(3), post.new_species(3, times=3)):
        possible = [x for x, chance in law.table().items() if chance != 0]
        assert (law.quantile(0), law.quantile(1)) == law.interval(1) == (possible[0], possible[-1])


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_moments_are_those_of_the_table(model):
    post = model.given([2, 1])
    for law in (model.species(4), post.new_species(3), post.reobserved(3), post.new_individuals(0)):
        for r in range(6):
            assert law.moment(r) == sum(x**r * chance for x, chance in law.table().items())
        assert abs(law.moment(2, digits=20) - law.moment(2)) < 1e-18


def test_moments_that_are_infinite():
    total = gs.Gnedin("1/2").given(n=4, k=2).total_species()
    assert (total.moment(2), total.moment(3)) == (total.variance() + total.mean() ** 2, oo)
    assert [gs.Dirichlet(1).given([1]).unseen_species().moment(r) for r in (0, 2)] == [1, oo]


@pytest.mark.parametrize("counts", [{1: 40, 2: 9, 3: 4}, {np.int64(2): 5}, {"1": 4, "2": 1}, {1.0: 3, S(7): 1}])
def test_a_mapping_from_whole_numbers_is_refused(counts):
    model = gs.Dirichlet(1)
    for call in (model.given, model.eppf, model.log_likelihood, gs.Dirichlet.fit, gs.PitmanYor.fit):
        with pytest.raises(gs.GibbsError, match=r"gs.Sample\(mapping\).*list\(mapping.values\(\)\)"):
            call(counts)


def test_a_mapping_from_names_is_read():
    for counts in ({"oak": 4, 2: 1}, {0: 4, 1: 1}):
        assert gs.Dirichlet(1).given(counts).histogram == ((1, 1), (4, 1))
        assert gs.Dirichlet.fit(counts) == gs.Dirichlet.fit([4, 1])


@pytest.mark.parametrize("m", [500, 1999])
def test_a_long_symbolic_sum_stays_as_written(m):
    mean = gs.Gnedin(Symbol("g")).given(n=2586, k=1825).new_species(m).mean()
    assert mean.has(sympy.Sum)
    assert gs.evaluate(mean, g="1/2") == gs.Gnedin("1/2").given(n=2586, k=1825).new_species(m).mean()


def test_weights_with_a_large_constant():
    c = 10**9
    fisher = gs.Gibbs(-1, lambda n, k: gs.falling(c, k) / gs.rising(c, n))
    assert fisher.given(n=5, k=2).unseen_species().mean() == c - 2

    def weight(n, k):
        """Gnedin's, with the roots -1/2 and c."""
        opened = gs.rising("3/2", k - 1) * gs.rising(1 - c, k - 1) * gs.rising(c - S.Half, n - k)
        return opened / (gs.rising("1/2", n - 1) * gs.rising(1 + c, n - 1))

    def bounded(n, k):
        """And with the roots c and c + 1/2."""
        opened = gs.rising(1 - c, k - 1) * gs.rising(S.Half - c, k - 1) * gs.rising(2 * c + S.Half, n - k)
        return opened / (gs.rising(1 + c, n - 1) * gs.rising(c + 3 * S.Half, n - 1))

    with pytest.raises(gs.GibbsError, match="negative"):
        gs.Gibbs(-1, weight)
    own = pickle.loads(pickle.dumps(gs.Gibbs(-1, bounded))).given(n=5, k=2).unseen_species()
    known = gs.Gnedin(2 * c + S.Half, c * (c + S.Half)).given(n=5, k=2).unseen_species()
    assert own.pmf(c // 2, digits=10) == known.pmf(c // 2, digits=10)


@pytest.mark.parametrize("digits", [None, 10])
@pytest.mark.parametrize(
    ("model", "values"),
    [
        (gs.Gnedin(*sympy.symbols("g z")), {"g": 1, "z": 3}),
        (gs.Gnedin(*sympy.symbols("g z")), {"g": 2, "z": 3}),
        (gs.NormalizedGeneralizedGamma("1/2", 1), {}),
        (gs.StablePoissonKingman("1/2", 1), {}),
    ],
    ids=str,
)
def test_a_symbolic_size_may_turn_out_to_be_below_the_value(model, values, digits):
    m = sympy.Symbol("m")
    for law in (model.species(m), model.given(n=2, k=2).new_species(m), model.given(n=2, k=2).new_individuals(m)):
        for size, x in ((0, 2), (1, 2), (2, 3)):
            assert gs.evaluate(law.pmf(x), m=size, digits=digits, **values).is_zero
            assert (gs.evaluate(law.cdf(x), m=size, digits=digits, **values) - 1).is_zero


def test_a_size_below_the_value_at_special_parameters_and_samples():
    a, t, m, n, k = sympy.symbols("a t m n k")
    assert gs.evaluate(gs.PitmanYor(a, t).given(n=2, k=2).new_individuals(m).pmf(2), a="1/2", t=1, m=1) == 0
    assert gs.evaluate(gs.Gnedin(1, 3).given(n=n, k=k).new_species(m).pmf(2), n=2, k=2, m=1) == 0
