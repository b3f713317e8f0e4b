import math
import random
from fractions import Fraction

import sympy
from sympy import Sum, binomial, rf

import gibbs_symbolic as gs
from gibbs_symbolic.evaluation import exact_sums

n, k, g, m, j = sympy.symbols("n k g m j")
LAW = rf(k - g, j) * rf(g + n - k, m - j) / rf(n + g, m) * binomial(m, j) * rf(n + k + j, m - j) * rf(k, j) / rf(n, m)


def product(x, length):
    return math.prod((x + i for i in range(length)), start=Fraction(1))


def test_completed_sums_equal_their_terms_added_up(monkeypatch):
    completed, found = exact_sums.completed, []
    monkeypatch.setattr(exact_sums, "LONG", 10)
    monkeypatch.setattr(exact_sums, "completed", lambda segment: found.append(completed(segment)) or found[-1])
    a, b, c, d, low, high = sympy.symbols("a b c d low high")
    term = rf(-m, j) * rf(a, j) * rf(b, j) / (sympy.factorial(j) * rf(c, j) * rf(d, j))
    rng = random.Random(0)
    for _ in range(150):
        v = {name: Fraction(rng.randint(1, 6), rng.choice([1, 1, 1, 3])) for name in "abcd"}
        v["a"] = rng.choice([v["a"], -v["a"], v["c"] + 2, v["a"] - 70])
        v["d"] = rng.choice([v["d"], -v["d"] - 60])
        v |= {"m": 60, "low": rng.choice([0, 0, 2]), "high": rng.choice([60, 60, 59, 63])}
        if v["d"] < 0:
            v["high"] = min(v["high"], 60)
        degree, shift = rng.randint(0, 2), rng.randint(-1, 1)
        expected = sum(
            (i + shift) ** degree
            * math.prod(product(x, i) for x in (-60, v["a"], v["b"]))
            / math.prod(product(x, i) for x in (1, v["c"], v["d"]))
            for i in range(v["low"], v["high"] + 1)
        )
        assert gs.evaluate(Sum((j + shift) ** degree * term, (j, low, high)), **v) == expected
    assert sum(value is not None for value in found) > 30


def test_a_typed_law_is_summed_past_the_limit_for_its_terms():
    values = {"n": 30, "k": 12, "g": "1/3", "m": 50_000}
    law = gs.Gnedin("1/3").given(n=30, k=12).new_species(50_000)
    expected = [1, law.mean(), law.variance() + law.mean() ** 2]
    with gs.size_limit(2 * 10**6):
        assert [gs.evaluate(Sum(j**power * LAW, (j, 0, m)), **values) for power in range(3)] == expected


def test_series_that_telescope_or_are_gausss_have_exact_sums():
    unseen = binomial(k + j - 1, j) * rf(k - g, j) / rf(n + k, j) * rf(n - k + g, k) / rf(n, k)
    known = [
        (g**j, 0, Fraction(3, 2)),
        (j**2 * (-g) ** j, 1, Fraction(-3, 32)),
        (1 / (j * (j + 1)), 3, Fraction(1, 3)),
        (j / sympy.factorial(j + 1), 0, 1),
        (unseen, 0, 1),
        (j * unseen, 1, Fraction(35, 2)),  # k (k - g)/(n - k + g - 1)
    ]
    for term, low, total in known:
        values = {"n": 7, "k": 5, "g": "1/3"}
        assert gs.evaluate(Sum(term, (j, low, sympy.oo)), **values) == total


def test_exact_sums_of_series_agree_with_their_certified_digits():
    rng, closed = random.Random(0), 0
    for _ in range(120):
        a, b, c, d = (sympy.Rational(rng.randint(1, 7), rng.choice([1, 1, 2])) for _ in range(4))
        a -= rng.choice([0, sympy.Rational(10, 3)])
        term = gs.rising(a, j) * gs.rising(b, j) / gs.rising(c, j) / gs.rising(d + rng.choice([1, 9]), j)
        series = Sum(
            (j - 2) ** rng.randint(0, 2) * rng.choice([1, 1, 1, -1]) ** j * term, (j, rng.randint(0, 3), sympy.oo)
        )
        try:
            exact = gs.evaluate(series)
        except gs.Undefined:
            continue
        if not exact.has(Sum):
            closed += 1
            assert abs(exact.evalf(30) - gs.evaluate(series, 20)) <= abs(exact.evalf(30)) / 10**18
    assert closed > 30
