"""Values in mpmath, from the definitions alone. It shares no code with the package, and certifies nothing."""

from functools import cache
from itertools import product

import mpmath
import sympy
from mpmath import mpf
from sympy.core.function import AppliedUndef

# A limit is taken at 10**FAR, where gamma functions need this many digits more.
FAR = 60
# A series that is not negligible after this many terms is finished by Euler and Maclaurin's formula.
TERMS = 120


@cache
def stirling(n, k, alpha, r, step=1):
    if not 0 <= k <= n or n == 0:
        return int(n == k == 0)
    return stirling(n - 1, k - 1, alpha, r, step) + ((n - 1) * step - k * alpha - r) * stirling(
        n - 1, k, alpha, r, step
    )


@cache
def eulerian(n, k):
    if not 0 <= k <= n or n == 0:
        return int(n == k == 0)
    return (n - k) * eulerian(n - 1, k - 1) + (k + 1) * eulerian(n - 1, k)


FUNCTIONS = {
    "erf": mpmath.erf,
    "erfc": mpmath.erfc,
    **{name: getattr(mpmath, name) for name in ("exp", "log", "gamma", "beta", "binomial", "factorial", "zeta")},
    "Add": lambda *terms: mpmath.fsum(terms),
    "Mul": lambda *factors: mpmath.fprod(factors),
    "Pow": mpmath.power,
    "harmonic": mpmath.harmonic,
    "polygamma": mpmath.psi,
    "uppergamma": mpmath.gammainc,
    "lowergamma": lambda a, x: mpmath.gammainc(a, 0, x),
    "rising": lambda x, n, step: mpmath.rf(x / step, n) * step**n,
    "falling": lambda x, n, step: mpmath.ff(x / step, n) * step**n,
    "stirling": stirling,
    "stirling2": lambda n, k: stirling(n, k, -1, 0, 0),
    "eulerian": eulerian,
    "bell": lambda n: sum(stirling(n, k, -1, 0, 0) for k in range(int(n) + 1)),
    "bernoulli": mpmath.bernoulli,
    "fibonacci": mpmath.fibonacci,
    "subfactorial": lambda n: mpmath.fsum((-1) ** j * mpmath.ff(n, n - j) for j in range(int(n) + 1)),
}


def compositions(n, k):
    if k == 0:
        return [()] * (n == 0)
    return [(first, *rest) for first in range(1, n - k + 2) for rest in compositions(n - first, k - 1)]


def multiplicities(n):
    every = product(*(range(n // j + 1) for j in range(1, n + 1)))
    return [m for m in every if sum(j * x for j, x in enumerate(m, 1)) == n]


def series(term, low):
    total = mpf(0)
    for j in range(low, low + TERMS):
        total += (last := term(mpf(j)))
        if j > low + 20 and 0 < abs(last) < abs(total) * 1e-18:
            return total
    return total + mpmath.sumem(term, [low + TERMS, mpmath.inf], tol=1e-13) if abs(last) > 1e-18 else total


def value(expr, point):
    """The point maps names to numbers, and the names of sequences to functions."""
    name = type(expr).__name__
    if expr.is_Symbol:
        return point[expr.name]
    if expr is sympy.oo:
        return mpmath.inf
    if expr.is_Atom:
        return mpmath.mpmathify(expr.evalf(mpmath.mp.dps)) if not expr.is_Rational else mpf(expr.p) / expr.q
    if isinstance(expr, AppliedUndef):
        return mpf(point[f"{name}()"](int(value(expr.args[0], point))))

    def along(body, symbol):
        return lambda x: value(body, point | {symbol.name: x})

    if isinstance(expr, (sympy.Sum, sympy.Product, sympy.Integral)):
        *inner, (symbol, low, high) = expr.limits
        term = along(expr.func(expr.function, *inner) if inner else expr.function, symbol)
        low, high = value(low, point), value(high, point)
        if isinstance(expr, sympy.Integral):
            return mpmath.quad(term, [low, high], maxdegree=5)
        if high == mpmath.inf:
            return series(term, int(low))
        combine = mpmath.fsum if isinstance(expr, sympy.Sum) else mpmath.fprod
        return combine(term(mpf(j)) for j in range(int(low), int(high) + 1))
    if isinstance(expr, sympy.Limit):
        with mpmath.extradps(2 * FAR):
            return along(*expr.args[:2])(mpf(10) ** FAR)
    if isinstance(expr, sympy.Derivative):
        return mpmath.diff(along(expr.expr, expr.variables[0]), point[expr.variables[0].name], len(expr.variables))
    if isinstance(expr, sympy.hyper):
        return mpmath.hyper(*([value(x, point) for x in row] for row in expr.args[:2]), value(expr.argument, point))
    if name.startswith("sum_"):
        sizes = [int(value(size, point)) for size in expr.args[2:4]]
        every = compositions(*sizes) if name == "sum_compositions" else multiplicities(*sizes)
        sequences = ({f"{expr.args[1]}()": lambda i, each=each: each[i - 1]} for each in every)
        return mpmath.fsum(value(expr.args[0], point | sequence) for sequence in sequences)
    return mpf(FUNCTIONS[name](*(value(arg, point) for arg in expr.args)))
