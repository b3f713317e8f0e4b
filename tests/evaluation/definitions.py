"""An evaluator written from the definitions alone, one factor and one term at a time, and random sums for it."""

import math
from fractions import Fraction

import sympy

import gibbs_symbolic as gs

n, j, i, x = sympy.symbols("n j i x")


class NoValue(Exception):
    pass


def whole(value):
    if value.denominator != 1:
        raise NotImplementedError
    return int(value)


def fraction_of(expr, values):
    """A factorial as a numerator and a denominator, one of which may be zero."""
    first, *rest = (direct(arg, values) for arg in expr.args)
    if expr.func in (sympy.factorial, sympy.gamma):
        top = whole(first) - (expr.func is sympy.gamma)
        return (math.factorial(top), 1) if top >= 0 else (1, 0)
    length, step = whole(rest[0]), (*rest, 1)[1] * (1 if expr.func in (gs.rising, sympy.rf) else -1)
    if length < 0:
        return (0, 1) if expr.func is sympy.binomial else (1, math.prod(first + t * step for t in range(length, 0)))
    product = math.prod(first + t * step for t in range(length))
    return product, math.factorial(length) if expr.func is sympy.binomial else 1


def stirling(top, k, alpha, r):
    row = [Fraction(1)]
    for t in range(top):
        row = [a + (t - c * alpha - r) * b for c, (a, b) in enumerate(zip([0, *row], [*row, 0], strict=True))]
    return row[k] if 0 <= k <= top else Fraction(0)


FACTORIALS = (gs.rising, gs.falling, sympy.rf, sympy.ff, sympy.binomial, sympy.factorial, sympy.gamma)


def direct(expr, values):
    """The value as a Fraction. Raises NoValue where there is none."""
    try:
        return Fraction(_direct(expr, values))
    except ZeroDivisionError:
        raise NoValue from None


def _direct(expr, values):
    if expr.is_Rational:
        return Fraction(expr.p, expr.q)
    if expr.is_Symbol:
        return values[expr.name]
    if expr is sympy.zoo or expr is sympy.nan:
        raise NoValue
    if expr.func in FACTORIALS:
        return Fraction(*fraction_of(expr, values))
    if expr.is_Pow and expr.base.func in FACTORIALS and expr.exp.is_negative:
        return Fraction(*reversed(fraction_of(expr.base, values))) ** int(-expr.exp)
    if expr.func in (sympy.Sum, sympy.Product):
        *inner, (index, low, high) = expr.limits
        body = expr.func(expr.function, *inner) if inner else expr.function
        low, high = whole(direct(low, values)), whole(direct(high, values))
        if high < low - 1:
            raise NoValue
        terms = [direct(body, {**values, index.name: t}) for t in range(low, high + 1)]
        return sum(terms) if expr.func is sympy.Sum else math.prod(terms)
    if expr.func is sympy.Piecewise:
        holds = (e for e, c in expr.args if c.subs({s: values[s.name] for s in c.free_symbols}))
        return direct(next(holds), values)
    args = [direct(arg, values) for arg in expr.args]
    if expr.func is sympy.harmonic and args[0] < 0:
        raise NoValue
    return {
        sympy.Add: lambda *terms: sum(terms),
        sympy.Mul: lambda *factors: math.prod(factors),
        sympy.Pow: lambda base, exponent: base ** whole(exponent),
        sympy.floor: math.floor,
        sympy.Mod: lambda a, b: a % b,
        sympy.harmonic: lambda top, order=1: sum(Fraction(t) ** -whole(order) for t in range(1, whole(top) + 1)),
        gs.stirling: lambda top, k, alpha, r: stirling(whole(top), whole(k), alpha, r),
        gs.lah: lambda top, k, r: stirling(whole(top), whole(k), -1, r),
    }[expr.func](*args)


def random_factor(rng):
    def count():
        return rng.choice([j, j, j, n - j, n + j, 2 * j, n, 2 * n - 3 * j]) + rng.choice([0, 0, 0, 1, 2, 5, -1, -3])

    def real():
        return rng.choice([x, x + j, x - j, -n, count(), count(), x * j + 1, x + n])

    makers = [
        lambda: sympy.binomial(real(), count(), evaluate=False),
        lambda: gs.rising(real(), count(), rng.choice([1, 1, 1, 2, -1, 0, x])),
        lambda: gs.falling(real(), count(), rng.choice([1, 1, x])),
        lambda: rng.choice([sympy.rf, sympy.ff])(real(), count()),
        lambda: rng.choice([sympy.factorial, sympy.gamma])(count()),
        lambda: rng.choice([-1, 2, x, j + 1]) ** count(),
        real,
        lambda: j**2 - x * j + 1 / real(),
        lambda: gs.stirling(count(), count(), rng.choice([x, 0, -1]), rng.choice([0, x, j])),
        lambda: gs.lah(count(), count(), rng.choice([0, real()])),
        lambda: sympy.harmonic(count(), rng.choice([1, 2])),
        lambda: sympy.Product(rng.choice([i**2 + x, i - 7, 1 / (i - 9), i + j]), (i, rng.choice([1, j - 4]), count())),
        lambda: sympy.Sum(rng.choice([x**i, sympy.binomial(j, i)]), (i, 0, count())),
        lambda: sympy.Piecewise((random_factor(rng), rng.choice([j < 5, sympy.Eq(j, 3), j**2 > n])), (j, True)),
        lambda: random_factor(rng) + random_factor(rng),
        lambda: sympy.floor(count() / 3) + sympy.Mod(j, 2),
    ]
    return rng.choice(makers + makers[:5])()


def random_case(rng):
    """A term in j, and values of its other symbols."""
    term = sympy.Mul(*(random_factor(rng) ** rng.choice([1, 1, 1, 1, 2, -1]) for _ in range(rng.randint(1, 3))))
    return term, {"n": rng.randint(12, 18), "x": Fraction(rng.randint(-9, 9), rng.choice([1, 2, 3]))}
