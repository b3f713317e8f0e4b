import math

import pytest
import sympy
from sympy import Sum, oo

import gibbs_symbolic as gs
from gibbs_symbolic.evaluation import Formula

n, k, x = sympy.symbols("n k x")


def triangle(size):
    row = [1]
    for _ in range(size):
        row = [left + i * right for i, (left, right) in enumerate(zip([0, *row], [*row, 0], strict=True))]
    return row


@pytest.mark.parametrize("size", [0, 1, 5, 40, 300])
def test_numbers_tables_and_sums_follow_the_triangle(size):
    row, formula = triangle(size), Formula(gs.stirling2(n, k))
    assert [gs.stirling2(size, i) for i in range(-1, size + 2)] == [0, *row, 0]
    assert list(formula.table("k", -1, size + 1, {"n": size})) == [0, *row, 0]
    assert list(formula.table("k", 0, size // 2, {"n": size})) == row[: size // 2 + 1]
    assert list(formula.table("n", 0, size, {"k": 2})) == [2 ** (i - 1) - 1 if i else 0 for i in range(size + 1)]
    for high in (n, oo):
        bell = Sum(gs.stirling2(n, k), (k, 0, high))
        assert gs.evaluate(bell, n=size) == sum(row)
        assert abs(gs.evaluate(bell, 20, n=size) / sum(row) - 1) < 1e-19


def test_they_turn_falling_factorials_into_powers():
    assert gs.evaluate(Sum(gs.stirling2(n, k) * gs.falling(x, k), (k, 0, n)), n=15) == x**15


@pytest.mark.parametrize("blocks", [700, 1400, 2500, 2999])
def test_digits_agree_with_the_exact_number(blocks):
    exact = gs.stirling2(3000, blocks)
    for value in (gs.stirling2(3000, blocks, digits=25), gs.evaluate(gs.stirling2(n, k), 25, n=3000, k=blocks)):
        assert abs(sympy.Rational(value) / exact - 1) < 1e-24


def test_sizes_past_the_exact_ones():
    size = 10**10
    assert gs.stirling2(size, size - 1) == math.comb(size, 2)
    assert gs.stirling2(size, 2, digits=10) == gs.evaluate(2 ** (n - 1), 10, n=size)
    assert gs.connection(size, 1, 0, 3, digits=10) == gs.evaluate(3 ** (n - 1), 10, n=size)
    with pytest.raises(gs.TooLarge):
        gs.connection(size, 1, 0, 3)
