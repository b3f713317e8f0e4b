"""Published figures, and real sample sizes."""

import pytest
from sympy import Rational, oo

import gibbs_symbolic as gs

# The aerobic Naegleria library of Susko and Roger (2004), as (times seen, species) pairs.
NAEGLERIA = {
    1: 346,
    2: 57,
    3: 19,
    4: 12,
    5: 9,
    6: 5,
    7: 4,
    8: 2,
    9: 4,
    10: 5,
    11: 4,
    12: 1,
    16: 1,
    17: 1,
    18: 1,
    27: 1,
    55: 1,
}


def near(value, expected, tolerance):
    assert float(value) == pytest.approx(expected, rel=tolerance, abs=0)


def agree(certified, exact):
    assert abs(Rational(certified) - exact) <= abs(exact) / 10**19


def test_tomato_library_under_gnedin():
    post = gs.Gnedin("1/2").given(n=2586, k=1825)
    law = post.new_species(2000)
    table = law.table()
    assert sum(table.values()) == 1
    assert table[1000] == law.pmf(1000)
    near(law.pmf(1000), 4.84819883960738e-10, 1e-14)
    near(law.mean(), 811.1615081842044, 1e-15)
    assert post.unseen_species().mean() == 1825 * Rational(3649, 2) / Rational(1521, 2)
    assert gs.Gnedin("1/2").given(n=5, k=5).unseen_species().mean() is oo


def test_gibbs_type_priors_jl():
    near(gs.PitmanYor(0.8, 1.2).species(500).pmf(10), 2.562372640654159e-5, 1e-12)
    near(gs.Dirichlet(1.2).species(500).pmf(10), 0.09844487393917364, 1e-12)


@pytest.mark.parametrize(("alpha", "theta"), [(0, 19.233), (0.25, 12.2157), (0.73001, 1)])
def test_de_blasi_and_others_2015(alpha, theta):
    near(gs.PitmanYor(alpha, theta).species(50).mean(), 25, 1e-3)


@pytest.mark.parametrize(("n", "k", "m"), [(300, 100, 250), (300, 100, 4000), (40, 39, 4000), (900, 900, 1000)])
def test_routes_to_gnedins_mean_agree(n, k, m):
    post = gs.Gnedin("37/100").given(n=n, k=k)
    law = post.new_species(m)
    general = gs.Gnedin("37/100").family.derivation.new_species_mean()
    assert law.mean() == gs.evaluate(general, n=n, k=k, m=m, gamma="37/100")
    agree(law.mean(digits=20), law.mean())
    agree(law.variance(digits=20), law.variance())
    agree(post.discovery(m, digits=20), post.new_species(m + 1).mean() - law.mean())


@pytest.mark.parametrize("model", [gs.Gnedin("1/2"), gs.PitmanYor(0.67, 46.3)], ids=repr)
def test_naegleria_seen_again(model):
    for post in (model.given(gs.Sample(NAEGLERIA)), model.given(n=959, k=473)):
        law = post.reobserved(1000)
        assert 0 < law.variance() < law.mean() < 473
        agree(law.mean(digits=20), law.mean())
        agree(law.variance(digits=20), law.variance())


def test_law_of_new_individuals_by_its_recurrence():
    law = gs.Gnedin("1/2").given(n=2586, k=1825).new_individuals(300)
    table = law.table()
    assert sum(table.values()) == 1
    assert table[217] == law.pmf(217)
    assert sum(s * p for s, p in table.items()) == law.mean()


@pytest.mark.parametrize("model", [gs.Gnedin("1/2"), gs.PitmanYor(0.6, 10**6), gs.Dirichlet(10**7)], ids=repr)
def test_certified_at_fifty_million(model):
    post = model.given(gs.Sample({1: 10**7, 5: 7 * 10**6, 3000: 2000}))
    m = 10**9
    step = post.new_species(m + 1).mean(digits=40) - post.new_species(m).mean(digits=40)
    near(post.discovery(m, digits=15), float(step), 1e-13)
    assert post.new_species(m).variance(digits=15) > 0
    # One more individual is of an old species, and then sees exactly one of them again.
    near(post.reobserved(1).mean(digits=15), float(post.coverage()), 1e-13)
    assert 0 < post.reobserved(m).mean(digits=15) < post.k


def test_gnedin_looks_backward_at_fifty_million_without_block_sizes():
    post = gs.Gnedin("1/2").given(n=51_458_385, k=17_493_688)
    near(post.reobserved(1).mean(digits=15), float(post.coverage()), 1e-13)
    assert 0 < post.reobserved(10**9).mean(digits=15) < post.k


@pytest.mark.parametrize("model", [gs.Gnedin("3/10"), gs.Gnedin(3, 2.25), gs.Gnedin(2, 3)], ids=repr)
@pytest.mark.parametrize("sizes", [[2100], [2300, 1], [1, 1, 17, 18, 40, 700, 701], [1] * 60 + [2, 20, 21]], ids=len)
def test_routes_to_looking_backward_agree(model, sizes):
    """These sizes take the recurrence upward, downward, and downward from beyond n."""
    for law in (model.given(sizes).reobserved(25), model.given(sizes).reobserved(25, 1)):
        agree(law.mean(digits=20), law.mean())
        agree(law.variance(digits=20), law.variance())
