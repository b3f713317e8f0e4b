"""The routes for long certified work: against exact values, the plain routes, and the urn."""

import random
from collections import Counter
from fractions import Fraction as F
from itertools import accumulate
from math import comb

import pytest
import sympy
from flint import arb, ctx
from gmpy2 import mpq

import gibbs_symbolic as gs
from gibbs_symbolic.arithmetic import to_ball, working_precision
from gibbs_symbolic.arithmetic.stirling import enclosed, generalized
from gibbs_symbolic.models import simulation
from gibbs_symbolic.models.calculation import BALLS
from gibbs_symbolic.models.families import mixture_weights
from gibbs_symbolic.models.formulas.derivation import Derivation
from gibbs_symbolic.models.laws import (
    formula_laws,
    likely_species,
    new_tallies,
    seating_weights,
    seatings,
    tallied_law,
    unknown_sizes,
)
from gibbs_symbolic.models.laws.coins import band_ends
from tests import urn

ALPHA = sympy.Rational("0.6123")
SIZES = [1] * 24 + [2] * 6 + [3, 3, 7, 30]


def own(alpha, theta):
    return gs.Gibbs(alpha, lambda n, k: gs.rising(theta + alpha, k - 1, alpha) / gs.rising(theta + 1, n - 1))


def geometric(mean):
    return lambda xi: sympy.Rational(mean - 1, mean) ** (xi - 1) / mean


def holds(ball, exact):
    with working_precision(2000):
        return ball.overlaps(to_ball(exact))


def close(value, expected, digits=15):
    return abs(sympy.Rational(value) - expected) <= abs(expected) / 10 ** (digits - 1)


@pytest.fixture
def at_any_size(monkeypatch):
    monkeypatch.setattr(likely_species, "_FEWEST", 2)
    monkeypatch.setattr(tallied_law, "_FEW_MOMENTS", 0)
    monkeypatch.setattr(tallied_law, "_FEW_TERMS", 0)


@pytest.mark.parametrize("precision", [20, 100])
@pytest.mark.parametrize(("alpha", "r"), [("3/5", -100), ("9/10", "-1/10"), (0, -50), (0, 0), ("-5/2", -7), ("1/3", 0)])
def test_rows_and_columns_of_stirling_numbers_hold_the_exact_ones(alpha, r, precision):
    alpha, r, n = mpq(alpha), mpq(r), 450
    with working_precision(precision):
        balls = enclosed._row(n, range(n + 1), alpha, r)
        balls += [x for k in (2, 40, 250) for x in enclosed._column(range(k, n + 1), k, alpha, r)]
    exact = generalized.row(n, alpha, r) + [x for k in (2, 40, 250) for x in generalized.column(k, n, alpha, r)]
    assert all(holds(ball, x) for ball, x in zip(balls, exact, strict=True))
    assert all(ball.is_zero() or ball.rel_accuracy_bits() > precision - 20 for ball in balls)


@pytest.mark.parametrize(
    "model",
    [
        gs.NormalizedGeneralizedGamma(ALPHA, 30),
        gs.StablePoissonKingman(ALPHA, "0.05"),
        gs.Mixture(-ALPHA, geometric(1500)),
        gs.Mixture(-2, lambda xi: sympy.exp(-2500) * 2500 ** (xi - 1) / sympy.factorial(xi - 1)),
    ],
    ids=lambda model: type(model).__name__,
)
def test_rows_of_weights_obey_the_recursion_and_equal_single_weights(model, monkeypatch):
    n, ks = 900, range(560, 760)
    with working_precision(100):
        row, below = (list(model._at(n=x).table(Derivation.weight, "k", ks[0], ks[-1], BALLS)) for x in (n, n + 1))
        for k, weight, old, new in zip(ks, row, below, below[1:], strict=False):
            assert weight.rel_accuracy_bits() > 60 and weight.overlaps(BALLS.number(n - k * model.alpha) * old + new)
    monkeypatch.setattr(mixture_weights, "_LEAST_STRIDE", 10**6)
    with working_precision(200):
        assert all(row[i].overlaps(model._at(n=n, k=ks[i]).value(Derivation.weight, BALLS)) for i in (0, 77, -1))


@pytest.mark.parametrize("m", [99, 130])
@pytest.mark.parametrize(("alpha", "theta", "sizes"), [(ALPHA, 10, SIZES), (ALPHA, 1, [3, 1]), (0, 200, SIZES)])
def test_own_weights_give_what_the_closed_forms_do(alpha, theta, sizes, m):
    general, known = (model.given(sizes) for model in (own(alpha, theta), gs.PitmanYor(alpha, theta)))
    for ask in (
        lambda post, digits: post.new_species(m).variance(digits),
        lambda post, digits: post.discovery(m, digits),
        lambda post, digits: post.reobserved(m).variance(digits),
        lambda post, digits: post.frequency_count(m, 2, digits),
        lambda post, digits: post.confined_to([3], m, digits),
        lambda post, digits: post.new_individuals(m).cdf(m // 3, digits),
    ):
        assert close(ask(general, 15), ask(known, None))
    for law in (lambda post: post.new_species(m), lambda post: post.new_individuals(m)):
        assert law(general).interval() == law(known).interval()
    assert general.new_species(m).highest_density() == known.new_species(m).highest_density()


@pytest.mark.parametrize("seed", range(8))
def test_coarse_integrals_hold_the_exact_laws(seed, monkeypatch):
    """At a few bits, the bounds on the errors are what keeps the exact values inside."""
    monkeypatch.setattr(unknown_sizes, "_FEW_SPECIES", 0)
    monkeypatch.setattr(seating_weights, "_LONG", [512, 8][seed // 4])
    monkeypatch.setattr(seating_weights, "_BLOCK", 4)
    draw = random.Random(seed)
    model = [gs.PitmanYor("3/5", 8), gs.Dirichlet(15), gs.Fisher("-5/2", 70), gs.Gnedin("1/3")][seed % 4]
    post, m, bits = model.given(SIZES), draw.randrange(100, 130), draw.choice([6, 12, 30])
    times, state = draw.randrange(1, 4), post.state.at(m=m)
    laws = [post.reobserved(m), post.reobserved(m, times), post.new_species(m, times + 2), model.species(m, times + 2)]
    laws.append(model.given(n=post.n, k=post.k).reobserved(m, draw.choice([None, 1, 2])))
    bulks = [law._tally().bulk(bits) for law in laws]
    laws += [post.new_individuals(m), post.new_species(m)]
    bulks += [laws[-2]._tally().bulk(bits), likely_species.likely_species(state, bits)]
    for law, bulk in zip(laws, bulks, strict=True):
        exact = law.table()
        with working_precision(200):
            assert bulk.error < arb(2) ** (4 - bits)
            assert all(holds(bulk.pmf(x), p) for x, p in exact.items())
            assert all(holds(bulk.cdf(x), p) for x, p in zip(exact, accumulate(exact.values()), strict=True))
    with working_precision(bits):
        assert holds(seatings.avoid_chances(state, [1 - model.alpha])[0], post.confined_to(SIZES[1:], m))
        assert ctx.prec == bits


@pytest.mark.parametrize(
    ("model", "brute"),
    [(own(ALPHA, 2), urn.pitman_yor(F("0.6123"), 2)), (gs.Gnedin(7, 12), urn.gnedin(7, 12))],
    ids=["own", "bounded"],
)
def test_the_integrals_equal_the_urn(model, brute, at_any_size):
    sizes, m = (2, 1), 5
    post, futures = model.given(sizes), brute.futures(sizes, m)
    for law, statistic in (
        (post.reobserved(m), lambda old, now: sum(a != b for a, b in zip(old, now, strict=False))),
        (post.reobserved(m, 0), lambda old, now: sum(a == b for a, b in zip(old, now, strict=False))),
        (post.reobserved(m, 2), lambda old, now: sum(a + 2 == b for a, b in zip(old, now, strict=False))),
        (post.new_species(m, 1), lambda old, now: now[2:].count(1)),
        (post.new_individuals(m), lambda old, now: sum(now[2:])),
    ):
        expected = urn.law_of(futures, statistic)
        assert all(close(p, sympy.Rational(expected.get(x, 0))) for x, p in law.table(15).items())


@pytest.mark.parametrize(("times", "x"), [(None, 8), (0, 22)])
def test_the_integral_over_the_sizes_equals_the_moments(times, x, at_any_size, monkeypatch):
    monkeypatch.setattr(unknown_sizes, "_FEW_SPECIES", 0)
    law = gs.Dirichlet(60).given(n=40, k=30).reobserved(14, times)
    assert close(law.pmf(x, 8), law.pmf(x), 8)


@pytest.mark.parametrize("few_left", [2, 25, 400])
def test_whole_tables_have_every_digit_in_the_tails(at_any_size, few_left, monkeypatch):
    monkeypatch.setattr(new_tallies, "_FEW_LEFT", few_left)
    model = gs.PitmanYor("3/5", 10)
    post = model.given(SIZES)
    for law in (
        post.reobserved(120),
        post.reobserved(20, 0),
        post.new_species(60, 2),
        gs.Gnedin("1/2").species(30, 1),
    ):
        exact = law.table()
        assert all(close(p, exact[x]) for x, p in law.table(15).items())
        assert close(law.cdf(law.low + 1, 15), law.cdf(law.low + 1))


@pytest.mark.parametrize("model", [gs.PitmanYor("2/3", 3), gs.Dirichlet(40), gs.Gnedin("1/2")], ids=str)
@pytest.mark.parametrize("m", [2, 150])
def test_looking_backward_from_n_and_k_leaves_out_only_what_is_lost_in_rounding(model, m):
    post = model.given(n=500, k=40)
    assert close(post.reobserved(m).variance(15), post.reobserved(m).variance())
    assert close(post.reobserved(m, 1).mean(15), post.reobserved(m, 1).mean())


@pytest.mark.parametrize(("alpha", "theta"), [("1/2", "-1/4"), ("4/5", "-1/10"), ("9/10", "-1/2"), ("7/10", "-69/100")])
def test_highest_density_where_one_species_is_likeliest(alpha, theta):
    same_highest_density(gs.PitmanYor(alpha, theta).species(110), "9/10")


@pytest.mark.parametrize("level", ["1/2", 1 - sympy.Rational(1, 10**30)])
def test_highest_density_from_the_likely_terms(level):
    same_highest_density(gs.PitmanYor("3/5", 30).given(SIZES).new_species(200), level)


def same_highest_density(law, level):
    ranked = sorted(law.table().items(), key=lambda pair: -pair[1])
    count = next(i for i, total in enumerate(accumulate(p for _, p in ranked), 1) if total >= sympy.Rational(level))
    found = {x for first, last in law.highest_density(level) for x in range(first, last + 1)}
    assert found == {x for x, _ in ranked[:count]}


def test_a_thousand_digits_of_a_short_sum():
    law = gs.PitmanYor("1/2", 1).given([3, 1]).new_species(10**4)
    assert close(law.cdf(100, 1000), law.cdf(100), 1000)


@pytest.mark.parametrize(
    "model",
    [gs.Gnedin(2, 3), gs.Fisher("-1/2", 4), gs.Mixture("-1/2", geometric(5)), gs.Mixture(-1, {2: "1/2", 6: "1/2"})],
    ids=["fraction", "urn", "prior", "rows"],
)
def test_each_way_to_simulate_has_the_law_of_the_model(model):
    draws = 600
    seen = Counter(tuple(model.simulate(4, seed)) for seed in range(draws))
    for sizes, partitions in {(4,): 1, (3, 1): 3, (1, 3): 1, (2, 2): 3, (2, 1, 1): 3, (1, 1, 1, 1): 1}.items():
        expected = draws * partitions * float(model.eppf(sizes, digits=10))
        assert abs(seen[sizes] - expected) < 4 * expected**0.5 + 1


def test_simulation_by_rows_over_many_rows():
    model = gs.NormalizedGeneralizedGamma("1/2", 20)
    law, counts = model.species(150), [len(model.simulate(150, seed)) for seed in range(25)]
    assert abs(sum(counts) / 25 - law.mean(5)) < 4 * law.std(5) / 5


@pytest.mark.parametrize("model", [gs.Gnedin("1/10"), gs.PitmanYor("1/2", "-2/5"), gs.Dirichlet("1/2")], ids=str)
@pytest.mark.parametrize(("sizes", "times"), [([], 1), ([2], 2)])
def test_the_first_few_species_by_moments_hold_the_exact_law(model, sizes, times, monkeypatch):
    monkeypatch.setattr(new_tallies, "_MANY_POINTS", 0)
    law = model.given(sizes).new_species(100, times) if sizes else model.species(100, times)
    stretches, exact = new_tallies._Stretches(law._tally(), 12), law.table()
    assert stretches._all[0].part is None and stretches.cdf(3).rad() < 2**-8
    assert all(holds(stretches.pmf(x), p) for x, p in exact.items())
    assert all(holds(stretches.cdf(x), p) for x, p in zip(exact, accumulate(exact.values()), strict=True))


def gnedin_singletons(gamma, n, last):
    """P(x singletons) for x up to ``last``: the other j - x blocks are a composition into parts of 2 or more."""
    with working_precision(100):
        g, choose, chances = to_ball(gamma), arb.bin_uiui, [arb(0)] * (last + 1)
        for j in range(1, n):
            weight = n * (1 - g).rising(j - 1) * g.rising(n - j) / (j * (1 + g).rising(n - 1))
            for x in range(max(2 * j - n, 0), min(j - 1, last) + 1):
                chances[x] += weight * choose(j, x) * choose(n - j - 1, j - x - 1)
        return chances


def test_a_law_with_no_sharp_peak():
    law, chances = gs.Gnedin("1/2").species(1000, times=1), gnedin_singletons(mpq(1, 2), 1000, 40)
    assert isinstance(law._enclosures(), new_tallies.NewTallyBounds)
    totals = list(accumulate(chances))
    for level in ("0.5", "0.9", "0.95"):
        assert law.quantile(level) == next(x for x, total in enumerate(totals) if total > arb(level))
    assert law.highest_density("0.9") == ((0, law.quantile("0.9")),)
    assert abs(float(law.pmf(2, 6)) / float(chances[2]) - 1) < 1e-5


@pytest.mark.parametrize(("alpha", "theta", "sizes"), [("3/5", 30, SIZES), ("-1/2", 25, SIZES)])
def test_the_tails_of_the_new_individuals(alpha, theta, sizes, monkeypatch):
    monkeypatch.setattr(formula_laws, "_LONGEST_COMPOSITION", 0)
    monkeypatch.setattr(formula_laws, "first_individuals", None)
    alpha = sympy.Rational(alpha)
    known = gs.PitmanYor(alpha, theta) if alpha > 0 else gs.Fisher(alpha, -theta / alpha)
    exact = known.given(sizes).new_individuals(150).table()
    table = own(alpha, theta).given(sizes).new_individuals(150).table(15)
    assert all(close(table[x], p) for x, p in exact.items())


def test_impossible_counts_in_a_bounded_population_have_chance_zero(at_any_size):
    model = gs.Fisher("-7/2", 4)
    post = model.given([1, 1, 2, 1])
    laws = [post.reobserved(9), post.reobserved(9, 2), post.reobserved(8, 2), model.species(12, 3), model.species(9, 1)]
    for law in laws:
        exact = law.table()
        assert 0 in exact.values() and all(close(p, exact[x]) for x, p in law.table(15).items())


def test_simulation_bisects_for_a_large_number_of_species(monkeypatch):
    model, seeds = gs.Mixture("-1/2", geometric(40)), range(12)
    listed = [simulation._draw_species(model._at(), random.Random(seed)) for seed in seeds]
    monkeypatch.setattr(simulation, "_LISTED_POWERS", 2)
    assert [simulation._draw_species(model._at(), random.Random(seed)) for seed in seeds] == listed
    assert max(listed) > 4


@pytest.mark.parametrize(("alpha", "r"), [("3/5", 0), ("9/10", "-1/10"), ("1/3", -2)])
@pytest.mark.parametrize("precision", [10, 40])
def test_an_alternating_sum_that_is_cut_holds_the_exact_numbers(alpha, r, precision, monkeypatch):
    """The terms are more precise than the cut, so that the bound on the rest is most of each radius."""
    alpha, r, n, last = mpq(alpha), mpq(r), 900, 150
    with working_precision(precision):
        cut = enclosed._negligible_from(n, last, alpha, r)
    assert cut[0] < last
    monkeypatch.setattr(enclosed, "_negligible_from", lambda *_: cut)
    with working_precision(1000):
        balls = [*enclosed.by_differences(n, last, alpha, r), enclosed.by_sum(n, last, alpha, r)]
    exact = generalized.row(n, alpha, r, last)
    assert all(holds(ball, x) for ball, x in zip(balls, [*exact, exact[-1]], strict=True))


def test_a_row_with_no_sharp_peak_gives_the_closed_mean():
    """Here k is below n^alpha as far as the chances count."""
    law = own(ALPHA, 1).species(10**5)
    assert close(law.mean(15), sympy.Rational(gs.PitmanYor(ALPHA, 1).species(10**5).mean(20)))


@pytest.mark.parametrize("model", [gs.PitmanYor("3/5", 2), gs.Dirichlet(3), gs.Gnedin("1/2")], ids=str)
def test_moments_from_the_small_sets_hold_the_exact_law(model):
    law = model.given(n=90, k=6).reobserved(100, 0)
    for depth in (1, 6, 30):
        with working_precision(100):
            balls = list(law._to_depth(depth))
        assert all(holds(ball, p) for ball, p in zip(balls, law.table().values(), strict=True))
    assert all(ball.rad() < 1e-3 for ball in balls)


def test_few_species_in_a_large_sample_of_unknown_sizes(at_any_size):
    law = gs.PitmanYor("3/5", 2).given(n=600, k=8).reobserved(2000)
    assert unknown_sizes._from_moments(law._tally(), 60)
    exact = law.table()
    assert all(close(p, exact[x]) for x, p in law.table(15).items())


@pytest.mark.parametrize("times", [None, 1])
@pytest.mark.parametrize("model", [gs.PitmanYor("1/2", 3), gs.Gnedin("1/2")], ids=str)
def test_tails_in_which_each_value_is_far_less_likely_than_the_last(model, times, at_any_size):
    law = model.given([1, 1, 2, 9, 40, 90, 170, 300, 500, 800]).reobserved(1000, times)
    exact = law.table()
    with working_precision(117):
        balls = list(law._tally().chances(range(2, 9)))
    assert all(holds(ball, exact[x]) and ball.rel_accuracy_bits() > 60 for x, ball in enumerate(balls, 2))
    assert all(close(p, exact[x]) for x, p in law.table(15).items())


def test_a_tail_whose_logarithm_is_convex(monkeypatch):
    """No scale of u peaks there, so the weights that are far away need scales of their own."""
    monkeypatch.setattr(new_tallies, "_FEW_LEFT", 20)
    n, k, m, gamma = 120, 12, 500, mpq(1, 2)
    with working_precision(117):
        balls = list(gs.Gnedin(gamma).given(n=n, k=k).new_species(m, times=1)._probabilities(BALLS, 0, m))
    assert all(ball.rel_accuracy_bits() > 60 for ball in balls)
    with working_precision(200):
        g = to_ball(gamma)
        for x in (0, 30, 100, 300, 490):
            # Besides the x singletons, j new species take 2 or more each, and the old ones the rest.
            terms = (
                arb(k).rising(x + j) * (k - g).rising(x + j) * (g + n - k).rising(m - x - j) / arb.fac_ui(j)
                * arb(n + k + j).rising(m - x - 2 * j) / arb.fac_ui(m - x - 2 * j)
                for j in range((m - x) // 2 + 1)
            )  # fmt: skip
            scale = arb(x + 1).rising(m - x) / (arb(n).rising(m) * (n + g).rising(m))
            assert balls[x].overlaps(scale * sum(terms))


@pytest.mark.parametrize("chance", [F(1, 10**30), F(1, 1000), F(1, 3), 1 - F(1, 10**20)])
@pytest.mark.parametrize("depth", [3, 20, 90])
def test_few_coins_fall_outside_their_band(chance, depth):
    coins, p = 120, float(chance)
    low, high = band_ends(coins * p, coins * p * (1 - p), depth)
    outside = sum(
        comb(coins, x) * chance**x * (1 - chance) ** (coins - x) for x in range(coins + 1) if not low <= x <= high
    )
    assert outside <= 2 * F(1000, 2719) ** depth


def test_singletons_in_a_population_of_which_few_species_are_left(at_any_size):
    law = gs.Fisher(-1, 200).species(900, times=1)
    exact = law.table()
    assert all(close(p, exact[x]) for x, p in law.table(15).items())


def test_a_sample_with_hundreds_of_sizes_keeps_its_digits():
    """Most of its factors are short, since their species are all but surely seen again."""
    post = gs.PitmanYor("1/2", 10).given([1] * 40 + list(range(100, 500)))
    law = post.reobserved(10**5)
    with working_precision(117):
        bulk = law._tally().bulk(89)
        assert all(chance.rad() < arb(2) ** -89 for chance in bulk.chances)
        mean = sum(x * chance for x, chance in zip(bulk.values, bulk.chances, strict=True))
        assert abs(mean - arb(str(law.mean(30)))) < 1e-20
