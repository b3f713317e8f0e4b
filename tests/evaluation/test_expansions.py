"""An expansion encloses its function at every point from its start on. Early starts and few terms strain the bounds."""

from contextlib import suppress
from random import Random

import mpmath
import pytest
import sympy
from flint import arb

import gibbs_symbolic as gs
from gibbs_symbolic.arithmetic import working_precision
from gibbs_symbolic.errors import OutOfScope
from gibbs_symbolic.evaluation.analysis.coefficients import enclosure
from gibbs_symbolic.evaluation.analysis.expanding import at_infinity
from gibbs_symbolic.evaluation.analysis.expansions import Frame
from tests.proving.numerical import value

n = sympy.Symbol("n", integer=True)


def random_function(random, depth):
    def c():
        return sympy.Rational(random.randint(1, 9), random.choice([1, 2, 3]))

    small, k = c() / (n + c()), random.randint(1, 3)
    if depth:
        f, g = random_function(random, depth - 1), random_function(random, 0)
        return random.choice([f + g, f - g, f * g, f / g, f ** -c(), sympy.log(f), (1 + small) ** (c() * n) * f])
    return random.choice(
        [
            n ** c() + c(),
            c() ** n,
            sympy.gamma(c() * n + c()),
            sympy.gamma(small + random.randint(-1, 1)),
            sympy.binomial(-c(), 2 * n),
            sympy.binomial(c() + sympy.Rational(1, 7), 2 * n),
            sympy.harmonic(k * n),
            sympy.polygamma(k, n + c()),
            sympy.zeta(c() + 1, n),
            sympy.zeta(n),
            sympy.uppergamma(c() - sympy.Rational(22, 7), random.choice([n, small])),
            sympy.exp(small),
            sympy.Sum((sympy.Symbol("j") + c()) ** (c() - 3), (sympy.Symbol("j"), 1, n)),
            gs.stirling(n, k, random.choice([0, sympy.S.Half, -2]), random.choice([0, -c()])),
            gs.stirling2(n, k),
            gs.eulerian(n, k),
            gs.bernoulli(4 * n),
            sympy.bell(n),
            sympy.fibonacci(2 * n),
            sympy.subfactorial(2 * n + 1),
        ]
    )


def at(expansion, x):
    x, total = arb(x), arb(0)
    for monomial, c in expansion.terms.items():
        growth = sum(
            (enclosure(a) * x ** enclosure(p) * x.log() ** enclosure(q) for (p, q), a in monomial.growth), arb(0)
        )
        total += enclosure(c) * growth.exp() * x ** enclosure(monomial.power) * x.log() ** enclosure(monomial.logs)
    return total


@pytest.mark.parametrize("first", [0, 50])
def test_expansions_enclose_their_functions(first):
    compared = 0
    for seed in range(first, first + 50):
        random = Random(seed)
        f, frame = random_function(random, seed % 3), Frame(random.choice([8, 16]), random.randint(1, 4))
        with suppress(OutOfScope, gs.Undefined), working_precision(150), mpmath.workdps(120):
            expansion = at_infinity(f, n, frame)
            for x in (frame.start, frame.start + 9):
                expected = arb(mpmath.nstr(value(f, {"n": mpmath.mpf(x)}), 60)) + arb(0, 1e-70)
                assert at(expansion, x).overlaps(expected), (seed, f)
            compared += 1
    assert compared > 25
