"""Sums over compositions and multiplicities, against a listing of all their terms."""

from fractions import Fraction
from itertools import product
from math import factorial, prod

import pytest
import sympy

import gibbs_symbolic as gs

COMPOSITIONS = {
    "prod(1/c(i), i, 1, k)": lambda c: prod(Fraction(1, x) for x in c),
    "prod(c(i) + i, i, 1, k)/prod(c(i), i, 2, k)": lambda c: Fraction(
        prod(x + i for i, x in enumerate(c, 1)), prod(c[1:])
    ),
    "c(1)^2*c(k)*prod(c(i), i, 1, k)": lambda c: c[0] ** 2 * c[-1] * prod(c),
    "sum([c(i) = 1], i, 1, k)^2": lambda c: c.count(1) ** 2,
    "prod(1/sum(c(j), j, i, k), i, 1, k)": lambda c: prod(Fraction(1, sum(c[i:])) for i in range(len(c))),
}
MULTIPLICITIES = {
    "prod(2^m(j)/(j^m(j)*factorial(m(j))), j, 1, n)": lambda m: prod(
        Fraction(2, j) ** x / factorial(x) for j, x in enumerate(m, 1)
    ),
    "m(1)*factorial(sum(m(j), j, 1, n))/prod(factorial(m(j)), j, 1, n)": lambda m: Fraction(
        m[0] * factorial(sum(m)), prod(map(factorial, m))
    ),
    "sum(m(j)*m(n + 1 - j), j, 1, n)": lambda m: sum(x * y for x, y in zip(m, m[::-1], strict=True)),
}


def agrees(total, expected, **sizes):
    digits = gs.evaluate(total, 20, **sizes)
    return gs.evaluate(total, **sizes) == expected and abs(digits - expected) <= expected * 1e-18


@pytest.mark.parametrize("term", COMPOSITIONS)
def test_compositions(term):
    total = gs.parse(f"sum_compositions({term}, c, n, k)")
    for n, k in product(range(7), range(1, 5)):
        parts = [c for c in product(range(1, n + 1), repeat=k) if sum(c) == n]
        assert agrees(total, sum(map(COMPOSITIONS[term], parts)), n=n, k=k)


@pytest.mark.parametrize("term", MULTIPLICITIES)
def test_multiplicities(term):
    total = gs.parse(f"sum_multiplicities({term}, m, n)")
    for n in range(1, 8):
        every = product(*(range(n // j + 1) for j in range(1, n + 1)))
        counts = [m for m in every if sum(j * x for j, x in enumerate(m, 1)) == n]
        assert agrees(total, sum(map(MULTIPLICITIES[term], counts)), n=n)


def test_sums_too_large_to_list_are_convolutions():
    blocks = gs.parse("factorial(n)/factorial(k)*sum_compositions(prod(1/factorial(c(i)), i, 1, k), c, n, k)")
    assert agrees(blocks, gs.stirling2(300, 100), n=300, k=100)
    assert gs.evaluate(gs.parse("sum_multiplicities(1, m, 200)")) == 3972999029388


@pytest.mark.parametrize(
    "text",
    [
        "sum_compositions(prod(1/sum(c(j), j, i, 50), i, 1, 50), c, 100, 50)",
        "sum_compositions(prod(1/c(i), i, 1, 1000), c, 10^9, 1000)",
        "sum_multiplicities(1, m, 10^9)",
    ],
)
def test_the_rest_is_refused(text):
    with pytest.raises(gs.TooLarge):
        gs.evaluate(gs.parse(text))


def test_parameters_stay_and_a_list_gives_a_sequence_its_entries():
    t = sympy.Symbol("t")
    ewens = gs.parse("sum_multiplicities(prod((t/j)^m(j)/factorial(m(j)), j, 1, n), m, n)")
    assert sympy.expand(gs.evaluate(ewens, n=3) - t * (t + 1) * (t + 2) / 6) == 0
    i, k, size = sympy.Symbol("i"), sympy.Symbol("k"), sympy.Function("n")
    blocks = sympy.Product(sympy.factorial(size(i) - 1), (i, 1, k))
    assert gs.evaluate(blocks, k=3, n=[4, 1, 3]) == 12
    with pytest.raises(gs.Undefined, match="no entry"):
        gs.evaluate(blocks, k=4, n=[4, 1, 3])
