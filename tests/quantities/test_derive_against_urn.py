"""Quantities and models are drawn at random, and each derived formula is held against the urn."""

import random
from fractions import Fraction
from itertools import product
from math import prod

import pytest
import sympy
from sympy.core.function import AppliedUndef

import gibbs_symbolic as gs
from gibbs_symbolic.errors import OutOfScope
from gibbs_symbolic.quantities.entry_points import derivation_of
from tests import urn

F = Fraction
MIXTURE = urn.mixture(F(-2, 3), {2: F(1, 4), 9: F(3, 4)})
# Each model has urns at several values, among them those at which a careless formula is 0/0.
MODELS = {
    "Dirichlet(alpha)": [({"alpha": x}, urn.pitman_yor(0, x)) for x in (F(1), F(2), F(3, 7))],
    "PitmanYor(sigma, theta)": [
        ({"sigma": s, "theta": t}, urn.pitman_yor(s, t)) for s, t in [(F(1, 2), F(1, 2)), (F(2, 7), F(-1, 5))]
    ],
    "PitmanYor(1/3, 0)": [({}, urn.pitman_yor(F(1, 3), 0))],
    "Gnedin(j)": [({"j": x}, urn.gnedin(x)) for x in (F(1, 2), F(2, 7))],
    "Fisher(a, s)": [({"a": a, "s": s}, urn.fisher(a, s)) for a, s in [(F(-1), 3), (F(-2, 5), 7)]],
    "Gibbs(sigma, V)": [({"sigma": each.alpha}, each) for each in (MIXTURE, urn.gnedin(F(1, 3)), urn.pitman_yor(0, 2))],
}
# Each count as a function of the sizes after n and after n + m individuals, and of l.
BEFORE = {
    "K_n": lambda old, new, size: len(old),
    "M_{1,n}": lambda old, new, size: old.count(1),
    "M_{2,n}": lambda old, new, size: old.count(2),
    "M_{l,n}": lambda old, new, size: old.count(size),
}
AFTER = {
    "K_m^{(n)}": lambda old, new, size: len(new) - len(old),
    "K_{n+m}": lambda old, new, size: len(new),
    "N_{1,m}^{(n)}": lambda old, new, size: new[len(old) :].count(1),
    "N_{l,m}^{(n)}": lambda old, new, size: new[len(old) :].count(size),
    "L_m^{(n)}": lambda old, new, size: sum(new[len(old) :]),
    "R_m^{(n)}": lambda old, new, size: sum(a < b for a, b in zip(old, new, strict=False)),
    "R_{l,m}^{(n)}": lambda old, new, size: sum(b - a == size for a, b in zip(old, new, strict=False)),
    "M_{2,n+m}": lambda old, new, size: new.count(2),
}
Z = F(2, 3)
# Each shape from a mean e of functions of the two counts, and the value x.
SHAPES = {
    "E[A G]": lambda e, x: e(lambda a, b: a),
    "Var[A G]": lambda e, x: e(lambda a, b: a * a) - e(lambda a, b: a) ** 2,
    "Cov[A, B G]": lambda e, x: e(lambda a, b: a * b) - e(lambda a, b: a) * e(lambda a, b: b),
    "P(A = x G)": lambda e, x: e(lambda a, b: a == x),
    r"P(A \le x G)": lambda e, x: e(lambda a, b: a <= x),
    "P(A = x, B = 1 G)": lambda e, x: e(lambda a, b: a == x and b == 1),
    "E[z^{A} G]": lambda e, x: e(lambda a, b: Z**a),
    r"E[\frac{1}{1 + A} G]": lambda e, x: e(lambda a, b: F(1, 1 + a)),
    r"E[(A)_{x \downarrow} G]": lambda e, x: e(lambda a, b: prod(range(a - x + 1, a + 1))),
}
GIVEN = ["", r"\mid K_n = k", r"\mid X_{1:n}"]
SAMPLES = [(1,), (2,), (1, 1), (2, 1), (1, 2, 1), (3, 1)]


def at(expr, values, sizes, source):
    """The formula's value, with the sizes of a sample and the weights of an urn put in."""

    def weight(n, k):
        path = [*range(k), *[0] * (n - k)]
        return source.path((), path) / prod(i - source.alpha for i in range(1, n - k + 1)) if 1 <= k <= n else 0

    def written(part, bound):
        if isinstance(part, sympy.Sum) and part.has(AppliedUndef):
            *inner, (index, low, high) = part.limits
            term, (low, high) = sympy.Sum(part.function, *inner) if inner else part.function, (low, high)
            low, high = (int(written(end, bound)) for end in (low, high))
            assert low <= high + 1
            return sum(written(term, bound | {index.name: i}) for i in range(low, high + 1))
        if isinstance(part, sympy.Piecewise):
            return next(written(value, bound) for value, holds in part.args if written(holds, bound))
        if not isinstance(part, sympy.Expr):
            return part.func(*(written(x, bound) for x in part.args)) if part.args else part
        if not part.has(AppliedUndef):
            return gs.evaluate(part, **{x.name: bound[x.name] for x in part.free_symbols})
        args = [written(x, bound) for x in part.args]
        if isinstance(part, AppliedUndef):
            return sympy.Rational(sizes[args[0] - 1] if len(args) == 1 else weight(*map(int, args)))
        return part.func(*args)

    return written(expr, values)


def check(seed):
    """The number of points at which the formula was compared, or None if no derivation is known."""
    draw = random.Random(seed)
    model, shape, given = draw.choice(list(MODELS)), draw.choice(list(SHAPES)), draw.choice(GIVEN)
    counts = BEFORE | AFTER if given or draw.random() < 0.4 else BEFORE
    first, second = draw.choice(list(counts)), draw.choice(list(counts))
    text = shape.replace("A", first).replace("B", second).replace("G", given)
    try:
        derived = derivation_of(text, model, (), 60)
    except OutOfScope:
        return None
    assert all(gs.check(lemma.certificate) for lemma in derived.lemmas)
    points = list(product(MODELS[model], SAMPLES, range(4), (1, 2), range(4)))
    compared = 0
    for (parameters, source), sizes, m, size, x in draw.sample(points, 40):
        values = {"n": sum(sizes), "k": len(sizes), "m": m, "l": size, "x": x, "z": Z, **parameters}
        if not all(at(each, values, sizes, source) for each in derived.meaning.conditions):
            continue
        if given == GIVEN[2]:
            futures = source.futures(sizes, m)
        elif given:
            futures = source.futures_given(sum(sizes), len(sizes), m)
        else:
            start = source.grow((), sum(sizes)).items()
            futures = [(old, new, p * q) for each, p in start for old, new, q in source.futures(each, m)]
        law = [(counts[first](old, new, size), counts[second](old, new, size), p) for old, new, p in futures]
        expected = SHAPES[shape](lambda f, law=law: sum(f(a, b) * p for a, b, p in law), x)
        try:
            found = at(derived.formula, values, sizes, source)
        except gs.Undefined:
            assert derived.verdict.conditions, (text, model, values)  # An isolated pole must have been named.
            continue
        assert abs(gs.evaluate(found - sympy.Rational(expected) + 1, digits=30) - 1) < 1e-25, (text, model, values)
        compared += 1
    return compared


@pytest.mark.parametrize("start", range(0, 30, 10))
def test_derived_formulas_equal_the_urn(start):
    compared = [check(seed) for seed in range(start, start + 10)]
    assert sum(bool(count) for count in compared) >= 7
