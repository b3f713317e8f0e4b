"""Each cited theorem against the evaluator."""

from random import Random

import pytest

from gibbs_symbolic.checker.theorems import THEOREMS
from tests.checker.trials_citing import cite


@pytest.mark.parametrize("name", THEOREMS)
def test_a_theorem_holds_wherever_the_checker_lets_it_be_cited(name):
    accepted = 0
    for seed in range(600):
        if (accepted := accepted + cite(Random(seed), name)) == 8:
            break
    assert accepted == 8
