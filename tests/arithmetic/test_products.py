import math
import random
from fractions import Fraction

import pytest
from flint import fmpz_poly
from gmpy2 import mpq

from gibbs_symbolic.arithmetic import products
from gibbs_symbolic.arithmetic.primes import cancelled
from gibbs_symbolic.arithmetic.progressions import Progression
from gibbs_symbolic.arithmetic.splitting import RUN, polynomial_values, split_sum


def plain(runs):
    return math.prod(Fraction(math.prod(r.start + i * r.step for i in range(r.length))) ** r.power for r in runs)


def random_run(rng, lowest):
    while True:
        run = Progression(
            rng.randint(lowest, 900), rng.choice([1, 1, 2, 3, 10, 100]), rng.randint(1, 300), rng.randint(-2, 2)
        )
        if math.gcd(run.start, run.step) == 1 and 0 not in range(run.start, run.start + run.length, run.step):
            return run


@pytest.mark.parametrize("seed", range(60))
def test_the_sieve_gives_the_plain_product_in_lowest_terms(seed):
    rng = random.Random(seed)
    runs = [random_run(rng, 1) for _ in range(rng.randint(1, 5))]
    assert cancelled(runs) == plain(runs).as_integer_ratio()


@pytest.mark.parametrize("sieve_bits", [0, math.inf])
def test_progressions_may_cross_zero(sieve_bits, monkeypatch):
    monkeypatch.setattr(products, "SIEVE_BITS", sieve_bits)
    rng = random.Random(1)
    for _ in range(60):
        runs = [random_run(rng, -900) for _ in range(rng.randint(1, 4))]
        assert products.quotient(runs).as_integer_ratio() == plain(runs).as_integer_ratio()


@pytest.mark.parametrize("length", [1, 2, RUN - 1, RUN, RUN + 1, 5 * RUN])
def test_binary_splitting_adds_the_terms(length):
    rng = random.Random(length)
    weights, ups, downs = ([rng.randint(-50, 50) or 1 for _ in range(length)] for _ in range(3))
    terms = [w * math.prod(map(mpq, ups[:i], downs[:i])) for i, w in enumerate(weights)]
    assert split_sum(weights, ups, downs) == sum(terms)


@pytest.mark.parametrize("coefficients", [[], [4], [1, -2, 0, 5]])
def test_polynomial_values(coefficients):
    values = polynomial_values(fmpz_poly(coefficients), -3)
    assert [next(values) for _ in range(9)] == [sum(c * j**d for d, c in enumerate(coefficients)) for j in range(-3, 6)]
