import random
from functools import partial

import pytest
import sympy

from gibbs_symbolic.arithmetic import to_ball, working_precision
from gibbs_symbolic.errors import Undefined
from gibbs_symbolic.evaluation import Formula
from gibbs_symbolic.evaluation.in_balls import BALLS
from tests.evaluation.definitions import NoValue, direct, j, random_case

SEEDS = range(150)


def outcome(compute):
    """The value, or None where there is none."""
    try:
        return compute()
    except (NoValue, Undefined):
        return None


def until_undefined(values):
    found = []
    outcome(lambda: found.extend(values))
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_values_tables_sums_and_balls_of_a_random_term(seed):
    rng = random.Random(seed)
    term, values = random_case(rng)
    low, high = rng.choice([-3, 0, 0, 1, 2]), values["n"] + rng.choice([0, 2, 5])
    formula, points = Formula(term), [{**values, "j": t} for t in range(low, high + 1)]
    expected = [outcome(partial(direct, term, point)) for point in points]
    assert [outcome(partial(formula.value, point)) for point in points] == expected

    defined = expected[: [*expected, None].index(None)]
    assert until_undefined(formula.table("j", low, high, values)) == defined
    with working_precision(200):
        balls = until_undefined(formula.table_in(BALLS, "j", low, high, values))
        assert all(ball.overlaps(to_ball(value)) for ball, value in zip(balls, defined, strict=False))
        assert len(balls) >= len(defined)

    total = sympy.Sum(term, (j, low, high))
    exact = outcome(lambda: direct(total, values))
    assert outcome(lambda: Formula(total).value(values)) == exact
    digits = outcome(lambda: Formula(total).value(values, 20))
    assert digits is None if exact is None else abs(sympy.Rational(digits) - exact) <= abs(exact) / 10**19


def test_a_symbolic_result_has_the_same_values():
    compared = 0
    for seed in SEEDS[:100]:
        term, values = random_case(random.Random(seed))
        total, generic = sympy.Sum(term, (j, 1, 13)), {**values, "x": sympy.Rational(1000, 1009)}
        expected = outcome(partial(direct, total, generic))
        if expected is not None:
            compared += 1
            for first in ("n", "x"):
                assert Formula(Formula(total).value({first: generic[first]})).value(generic) == expected
    assert compared > 30
