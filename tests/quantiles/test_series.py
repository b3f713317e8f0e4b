"""Sums in blocks against sums term by term, and against a law with a closed distribution function."""

from itertools import accumulate

import pytest
from flint import arb, ctx, fmpq, fmpz_poly

from gibbs_symbolic.quantiles import Comparer, Series, highest_density, quantile

X = fmpz_poly([0, 1])
LAST = 60_000
RATIOS = {
    "beta-binomial": ((LAST - X) * (2 * X + 7), (X + 1) * (2 * (LAST - X) + 9)),
    "u-shaped": ((LAST - X) * (3 * X + 1), (X + 1) * (3 * (LAST - X) - 2)),
    "narrow": ((LAST - X) * (X + 900), (X + 1) * (LAST - X + 1000)),
    "complex-roots": ((X - 20_000) ** 2 + 10**7, (X - 19_999) ** 2 + 10**7 + 5),
    "slowly-geometric": (9999 * (X + 3), 10_000 * (X + 1)),
}


def no_exact_value(x):
    return None


@pytest.mark.parametrize("name", RATIOS)
def test_blocks_hold_the_sum_of_their_terms(name):
    up, down = RATIOS[name]
    with ctx.workprec(400):
        terms = list(accumulate(range(LAST), lambda term, x: term * up(x) / down(x), initial=arb(1)))
        sums = list(accumulate(terms))
        series = Series(0, LAST, lambda: 1 / sums[-1], up, down)
        for x in [*range(0, LAST, 1237), LAST - 1]:
            assert series.pmf(x, 64).contains(terms[x] / sums[-1])
            assert series.cdf(x, 64).contains(sums[x] / sums[-1])
            assert series.cdf(x, 64).rad() < 2.0**-56


def waring(a, s):
    """P(X >= x) = (a)_x/(a + s)_x, which falls like x^-s."""
    return Series(0, None, lambda: arb(s / (a + s)), s.q * (X + a), s.q * (X + a + 1) + s.p)


def waring_tail(a, s, x):
    return (arb(a + x).lgamma() - arb(a).lgamma() - arb(a + s + x).lgamma() + arb(a + s).lgamma()).exp()


@pytest.mark.parametrize("a, s", [(1, fmpq(1, 2)), (40, fmpq(7, 3)), (3, fmpq(1, 100))])
def test_a_power_tail_is_enclosed_at_any_distance(a, s):
    series = waring(a, s)
    with ctx.workprec(2000):
        for power in (1, 4, 5, 6, 7, 9, 30):
            ball = series.cdf(10**power, 128)
            assert ball.contains(1 - waring_tail(a, s, 10**power + 1)) and ball.rad() < 2.0**-110


def test_an_astronomical_quantile_is_the_exact_integer():
    a, s = 3, fmpq(1, 100)
    x = quantile(Comparer(waring(a, s), no_exact_value, no_exact_value), fmpq(39, 40))
    with ctx.workprec(2000):
        assert x > 10**160
        assert waring_tail(a, s, x + 1) < arb(1) / 40 < waring_tail(a, s, x)


def test_the_highest_density_set_of_a_falling_law_ends_at_its_quantile():
    comparer = Comparer(waring(2, fmpq(1, 5)), no_exact_value, no_exact_value)
    assert highest_density(comparer, fmpq(19, 20)) == [(0, quantile(comparer, fmpq(19, 20)))]
