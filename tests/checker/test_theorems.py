"""Each cited theorem against the evaluator."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest
from flint import fmpq

import gibbs_symbolic as gs
from gibbs_symbolic.checker.theorems import THEOREMS
from gibbs_symbolic.checker.theorems.inequalities import BOUNDS
from gibbs_symbolic.terms.expressions import subtract
from tests.checker.goals import value
from tests.checker.trials_citing import cite
from tests.terms.building import RING


@pytest.mark.parametrize("name", THEOREMS)
def test_a_theorem_holds_wherever_the_checker_lets_it_be_cited(name):
    accepted = 0
    for seed in range(600):
        if (accepted := accepted + cite(Random(seed), name)) == 8:
            break
    assert accepted == 8


@pytest.mark.parametrize("name", BOUNDS)
def test_an_inequality_holds_at_random_numbers_within_its_conditions(name):
    row, random, tried = BOUNDS[name], Random(0), 0
    for _ in range(300):
        whole = {"n": random.randint(0, 6), "k": random.randint(-1, 3), "order": random.randint(1, 3)}
        whole |= {"i": random.randint(1, 2), "j": 1, "step": random.choice([0, 1, 1])}
        reals = (fmpq(random.choice([0, random.randint(-20, 20), random.randint(-60, 60)]), 20) for _ in row.arguments)
        arguments = [RING.number(whole.get(each, x)) for each, x in zip(row.arguments, reals, strict=True)]
        smaller, larger, positive, nonnegative, strict_unless = row.at(*arguments)
        if all(x.constant > 0 for x in positive) and all(x.constant >= 0 for x in nonnegative):
            gap, tried = value(subtract(larger, smaller, RING), {}), tried + 1
            assert gap > (1e-30 if strict_unless is not None and all(strict_unless) else -1e-30), arguments
    assert tried >= 5


def test_rows_are_log_concave_on_a_fine_grid_of_kurtzs_conditions():
    """A missing condition may show only in a narrow range: row 3 fails just for 7/8 < alpha < 1."""
    tried = 0
    for n, alpha, r, step in product(range(2, 6), range(-20, 21), (0, -1, -8, -40), (0, 1)):
        numbers = [n, 0, 1, 1, fmpq(alpha, 20), fmpq(r, 20), step]
        if all(x.constant >= 0 for x in BOUNDS["log_concave_rows"].at(*map(RING.number, numbers)).nonnegative):
            row = [gs.connection(n, k, -step, Fraction(-alpha, 20), Fraction(-r, 20)) for k in range(n + 1)]
            assert all(a * c <= b * b for a, b, c in zip(row, row[1:], row[2:], strict=False)), numbers
            tried += 1
    assert tried > 500
