"""Every model and every law against the urn, under both kinds of information."""

from fractions import Fraction as F
from itertools import permutations
from math import comb, factorial, prod

import pytest
import sympy

import gibbs_symbolic as gs
from tests import urn

PRIOR = {2: F(1, 6), 3: F(1, 3), 7: F(1, 2)}


def only_at_numbers(n, k):
    return prod((F(3, 2) + F(i, 4) for i in range(1, k)), start=F(1)) / prod(F(3, 2) + i for i in range(1, n))


def gnedin_weights(n, k):
    g = sympy.Rational(1, 3)
    top = sympy.factorial(k - 1) * sympy.rf(1 - g, k - 1) * sympy.rf(g, n - k)
    return top / (sympy.factorial(n - 1) * sympy.rf(1 + g, n - 1))


CASES = {
    "gnedin": (lambda: gs.Gnedin("1/2"), urn.gnedin(F(1, 2))),
    "gnedin-0.93": (lambda: gs.Gnedin(0.93), urn.gnedin(F(93, 100))),
    "gnedin-complex-roots": (lambda: gs.Gnedin(2, 3), urn.gnedin(2, 3)),
    "gnedin-rational-roots": (lambda: gs.Gnedin(3, "9/4"), urn.gnedin(3, F(9, 4))),
    "gnedin-bounded": (lambda: gs.Gnedin(7, 12), urn.gnedin(7, 12)),
    "pitman-yor": (lambda: gs.PitmanYor("2/3", "5/2"), urn.pitman_yor(F(2, 3), F(5, 2))),
    "pitman-yor-theta-0": (lambda: gs.PitmanYor("1/2", 0), urn.pitman_yor(F(1, 2), 0)),
    "pitman-yor-theta-negative": (lambda: gs.PitmanYor("1/2", "-1/4"), urn.pitman_yor(F(1, 2), F(-1, 4))),
    "pitman-yor-alpha-0": (lambda: gs.PitmanYor(0, 1), urn.pitman_yor(0, 1)),
    "dirichlet": (lambda: gs.Dirichlet("7/3"), urn.pitman_yor(0, F(7, 3))),
    "fisher": (lambda: gs.Fisher(-1, 3), urn.fisher(-1, 3)),
    "fisher-half": (lambda: gs.Fisher("-1/2", 4), urn.fisher(F(-1, 2), 4)),
    "mixture": (lambda: gs.Mixture("-3/2", PRIOR), urn.mixture(F(-3, 2), PRIOR)),
    "gibbs-formula": (lambda: gs.Gibbs(-1, gnedin_weights), urn.gnedin(F(1, 3))),
    "gibbs-numbers": (lambda: gs.Gibbs("1/4", only_at_numbers), urn.pitman_yor(F(1, 4), F(3, 2))),
}
SAMPLES = [((1,), 0), ((1,), 3), ((3,), 1), ((1, 1, 1), 2), ((2, 1, 2), 4)]


@pytest.fixture(scope="module", params=CASES)
def case(request):
    make, brute = CASES[request.param]
    return make(), brute


def same(value, expected):
    assert isinstance(value, sympy.Rational)
    assert F(value.p, value.q) == expected


def same_law(law, expected):
    table = law.table()
    assert {x: F(p.p, p.q) for x, p in table.items() if p} == expected
    for x in range(-1, max(table) + 2):
        same(law.pmf(x), expected.get(x, 0))
        same(law.cdf(x), sum(p for y, p in expected.items() if y <= x))
    for r in range(4):
        same(law.factorial_moment(r), urn.factorial_moment(expected, r))
    mean = urn.factorial_moment(expected, 1)
    variance = sum((x - mean) ** 2 * p for x, p in expected.items())
    same(law.mean(), mean)
    same(law.variance(), variance)
    for certified, value in ((law.mean(digits=20), mean), (law.variance(digits=20), variance)):
        assert abs(sympy.Rational(certified) - value) <= value / 10**19


def added(before, after):
    return [now - then for then, now in zip(before, after, strict=False)]


def posteriors(model, brute, sizes, m):
    yield model.given(sizes), brute.futures(sizes, m)
    yield model.given(n=sum(sizes), k=len(sizes)), brute.futures_given(sum(sizes), len(sizes), m)


@pytest.mark.parametrize(("sizes", "m"), SAMPLES)
def test_new_species_and_individuals(case, sizes, m):
    model, brute = case
    k, post, futures = len(sizes), model.given(sizes), brute.futures(sizes, m)
    same_law(post.new_species(m), urn.law_of(futures, lambda _, after: len(after) - k))
    same_law(post.new_individuals(m), urn.law_of(futures, lambda _, after: sum(after[k:])))
    for times in (1, 2):
        same_law(post.new_species(m, times), urn.law_of(futures, lambda _, after, t=times: after[k:].count(t)))
    joint = urn.law_of(futures, lambda _, after: (len(after) - k, sum(after[k:])))
    law = post.new_species_and_individuals(m)
    assert {pair: p for pair, p in law.table().items() if p} == joint
    for j in range(-1, m + 2):
        for s in range(-1, m + 2):
            same(law.pmf(j, s), joint.get((j, s), 0))
        given = {s: p for (new, s), p in joint.items() if new == j}
        if given:
            same_law(post.new_individuals(m, new_species=j), {s: p / sum(given.values()) for s, p in given.items()})


@pytest.mark.parametrize(("sizes", "m"), SAMPLES)
def test_looking_backward(case, sizes, m):
    for post, futures in posteriors(*case, sizes, m):
        same_law(post.reobserved(m), urn.law_of(futures, lambda *both: sum(more > 0 for more in added(*both))))
        for times in (0, 1, 2):
            same_law(post.reobserved(m, times), urn.law_of(futures, lambda *both, t=times: added(*both).count(t)))


@pytest.mark.parametrize(("sizes", "m"), SAMPLES)
def test_the_next_individual_and_frequency_counts(case, sizes, m):
    model, brute = case
    for post, futures in posteriors(model, brute, sizes, m):
        rules = [(after, chance, *brute.rule(sum(after), len(after))) for _, after, chance in futures]
        new = sum(chance * new for _, chance, _, new in rules)
        same(post.discovery(m), new)
        same(post.coverage(m), 1 - new)
        for times in range(1, 5):
            old = sum(chance * after.count(times) * (times - brute.alpha) * unit for after, chance, unit, _ in rules)
            same(post.discovery(m, times=times), old)
            same(post.frequency_count(m, times), sum(chance * after.count(times) for after, chance, *_ in rules))


@pytest.mark.parametrize(("sizes", "m"), SAMPLES)
def test_confinement(case, sizes, m):
    model, brute = case
    for kept in range(len(sizes) + 1):
        expected = sum(p for *both, p in brute.futures(sizes, m) if not any(added(*both)[kept:]))
        same(model.given(sizes).confined_to(sizes[:kept], m), expected)
        same(model.given(n=sum(sizes), k=len(sizes)).confined_to(sizes[:kept], m), expected)


@pytest.mark.parametrize(("old", "new"), [((0, 0), ()), ((2, 1), ()), ((0, 0), (2, 1)), ((0, 2), (3,))])
def test_one_allocation(case, old, new):
    model, brute = case
    post, blocks = model.given([3, 1]), [block for block, more in enumerate((*old, *new)) for _ in range(more)]
    same(post.seating(old, new), brute.path((3, 1), blocks))
    m, opening = len(blocks), blocks[sum(old) :]
    after = (3, 1, *new)
    first = brute.path((3, 1), opening)
    stay = first and sum(p for _, end, p in brute.futures(after, sum(old)) if end[2:] == new)
    same(post.new_partition(new, m), comb(m, sum(new)) * first * stay)


@pytest.mark.parametrize("n", [1, 2, 5])
def test_before_any_sample(case, n):
    model, brute = case
    futures = brute.futures((), n)
    same_law(model.species(n), urn.law_of(futures, lambda _, sizes: len(sizes)))
    for times in (1, 2):
        same_law(model.species(n, times), urn.law_of(futures, lambda _, sizes, t=times: sizes.count(t)))
    for _, sizes, _ in futures:
        same(model.eppf(sizes), brute.path((), [block for block, size in enumerate(sizes) for _ in range(size)]))
        unit, new = brute.rule(n, len(sizes))
        assert model.one_step(n, len(sizes), sizes[0]) == ((sizes[0] - brute.alpha) * unit, new)


def test_block_sizes_in_random_order(case):
    model, brute = case
    shuffled = [
        ((), order, chance / factorial(len(sizes)))
        for _, sizes, chance in brute.futures((), 5)
        for order in permutations(sizes)
    ]
    three = [future for future in shuffled if len(future[1]) == 3]
    for law, futures in ((model.block_sizes(5), shuffled), (model.block_sizes(5, k=3), three)):
        total = sum(chance for *_, chance in futures)
        for sizes in [(), (1,), (5,), (2, 1), (1, 3, 1), (2, 2, 1), (1, 1, 1, 2), (4, 4)]:
            same(law.pmf(sizes), sum(p for _, order, p in futures if order == sizes) / total)
            same(law.marginal(sizes), sum(p for _, order, p in futures if order[: len(sizes)] == sizes) / total)


@pytest.mark.parametrize(("n", "k"), [(1, 1), (4, 2), (5, 3), (6, 5)])
def test_number_of_species_under_a_finite_prior(n, k):
    post, expected = gs.Mixture("-3/2", PRIOR).given(n=n, k=k), urn.species_posterior(F(-3, 2), PRIOR, n, k)
    same_law(post.total_species(), expected)
    same_law(post.unseen_species(), {species - k: p for species, p in expected.items()})
