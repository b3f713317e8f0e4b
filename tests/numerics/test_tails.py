import math

import pytest
from flint import arb, ctx, fmpq, fmpz_poly

from gibbs_symbolic.numerics.locating import around_roots, first_true, largest_root
from gibbs_symbolic.numerics.tails import geometric_tail, ratio_bound, sum_from_ends

j = fmpz_poly([0, 1])


@pytest.mark.parametrize("s", [2, 3, 7])
@pytest.mark.parametrize("high", [math.inf, 10**9])
def test_a_sum_of_powers_is_a_difference_of_zeta_values(s, high):
    with ctx.workprec(100):
        total = sum_from_ends(lambda x: arb(x) ** -s, (j**s, (j + 1) ** s), 500, high)
    with ctx.workprec(400):
        expected = arb(s).zeta(500) - (0 if high == math.inf else arb(s).zeta(high + 1))
    assert total.contains(expected)
    assert total.rel_accuracy_bits() > 80


def test_the_harmonic_series_does_not_telescope():
    assert sum_from_ends(lambda x: 1 / arb(x), (j, j + 1), 500, 10**9) is None


def test_a_geometric_bound_holds_the_tail_of_a_series():
    up, down = j + 5, 3 * (j + 1)  # of binomial(j + 4, 4)/3**j, whose sum is (3/2)**5
    terms = [fmpq(math.comb(x + 4, 4), 3**x) for x in range(11)]
    ratio = ratio_bound(up, down, 10)
    assert ratio.contains(fmpq(15, 33))
    assert geometric_tail(arb(terms[10]), ratio).contains(fmpq(3, 2) ** 5 - sum(terms[:10]))


@pytest.mark.parametrize(("up", "down"), [(j**2, j + 1), (j, j - 20)])
def test_a_ratio_that_grows_or_meets_a_pole_has_no_bound(up, down):
    assert not ratio_bound(up, down, 10).is_finite()


def test_integers_are_located():
    assert [first_true(lambda i: i >= 37, end) for end in (None, 100, 20)] == [37, 37, 20]
    assert around_roots((2 * j - 21) * (j**2 + 1)) == {9, 10, 11, 12}
    assert largest_root(2 * j + 21, j**2 + 2) == 10
