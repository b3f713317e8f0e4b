"""Random sums and near misses, with every answer compared with direct summation.

For a long run: python -m tests.proving.random_sums FIRST_SEED COUNT
"""

import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from random import Random

import sympy
from sympy import Sum, binomial, factorial, harmonic
from sympy.polys.matrices import DomainMatrix

import gibbs_symbolic as gs
from gibbs_symbolic.checker.statements import goal_of, read_statement
from gibbs_symbolic.errors import Inapplicable
from gibbs_symbolic.proving.piecewise import provable
from gibbs_symbolic.proving.statements.claims import Claim
from gibbs_symbolic.terms.deadline import OutOfTime, time_limit
from gibbs_symbolic.terms.definedness import require_defined
from tests.proving import direct

n, m = sympy.symbols("n m", integer=True, nonnegative=True)
k, j = sympy.symbols("k j", integer=True)
a, b = sympy.symbols("a b", real=True)
GENERIC = {"a": Fraction(37, 101), "b": Fraction(-59, 103)}
SECONDS = 2


def random_factor(random, index=k):
    def c(low=-2, high=2):
        return random.randint(low, high)

    top = random.choice([n, n, n, m, n + index, n - index, 2 * n, index, 2 * index, m - index, -n, a, a + index]) + c()
    bottom = random.choice([index, index, index, n - index, m - index, m, 2 * index, index - m]) + c(-1, 1)
    base = random.choice([a, b, a + n, -n, n, m, -m, a - n, sympy.S.Half, sympy.S(c(-3, 3))]) + c(-1, 1)
    return random.choice(
        [
            *[binomial(top, bottom)] * 5,
            *[gs.rising(base, bottom)] * 2,
            gs.falling(base, bottom),
            1 / gs.rising(base, index),
            1 / binomial(top, index),
            *[1 / factorial(bottom)] * 2,
            factorial(index + c(-1, 2)),
            *[(-1) ** index] * 3,
            random.choice([2, sympy.S.Half, -2, a, m]) ** index,
            *[index + c(), random.choice([n, m, a]) + c() * index] * 2,
            1 / (index + random.choice([c(-9, 3), 1, 2, a, -n - 1, -m, n])),
            1 / (random.choice([n, m]) * index + c(0, 2)),
            gs.rising(random.choice([n, m]) * index + random.choice([a, 1]), 3) ** random.choice([1, -1]),
            harmonic(index + c(-1, 1)),
            gs.stirling(n, index, a) * gs.rising(b, index, a),
        ]
    )


def random_sum(random):
    term = sympy.Mul(*(random_factor(random) for _ in range(random.choice([1, 2, 2, 2, 3, 3]))))
    kind = random.random()
    if kind < 0.2:
        term = term.xreplace({k: k + 1}) - term
    elif kind < 0.27:
        term = term + random_factor(random)
    elif kind < 0.33:
        term = random_factor(random) * Sum(random_factor(random, j), (j, 0, k))
    low = random.choice([0, 0, 0, 0, 0, 1, 1, -1, 2, m])
    high = random.choice([n, n, n, n, n - 1, n + 1, 2 * n, m, n + m])
    assuming = random.choice([[], [], [n >= 1], [m <= n], [m <= n, m >= 1], [n >= 3]])
    return Sum(term, (k, low, high)), assuming


def near_misses(random, total, closed):
    """Claims close to a true one. Many of them fail only at an edge, or only late."""
    (_, low, high), term = (
        total.limits[-1],
        Sum(total.function, *total.limits[:-1]) if total.limits[1:] else total.function,
    )
    late = random.randint(9, 40)
    cases = [case for case, _ in closed.args] if isinstance(closed, sympy.Piecewise) else [closed]
    return [
        (total, random.choice(cases)),
        random.choice(
            [
                (Sum(term, (k, low + random.choice([-1, 1]), high)), closed),
                (Sum(term, (k, low, high + random.choice([-1, 1]))), closed),
                (total, closed + binomial(n, late)),
                (total, closed + binomial(0, n - late)),
                (total, closed + binomial(0, n - m)),
                (total, closed * (1 + (-1) ** n) / 2),
                (total, closed * (n**2 - late**2) / ((n - late) * (n + late))),
                (total, closed.xreplace({n: n + 1})),
            ]
        ),
    ]


def points(assuming, *exprs):
    names = {symbol.name for expr in exprs for symbol in expr.free_symbols}
    for size, other in product([*range(9), 12], range(6) if "m" in names or len(assuming) else [0]):
        point = {"n": size, "m": other, **GENERIC}
        if all(direct.holds(each, point) for each in assuming):
            yield point


def proved_without_trying_points(lhs, rhs, assuming):
    """The search alone, so that a false claim meets the checker's rules and not only the evaluator."""
    with suppress(gs.GibbsError, Inapplicable, OutOfTime), time_limit(SECONDS / 4):
        sides, cell, scope = read_statement(Claim(lhs, rhs, assuming).statement())
        for side in sides:
            require_defined(side, cell)
        return provable(goal_of(sides, cell), scope)
    return False


def checked_status(lhs, rhs, assuming):
    verdict = gs.prove(lhs, rhs, assuming, timeout=SECONDS)
    if verdict.status == "proved":
        assert all(direct.agree(lhs, rhs, point) for point in points(assuming, lhs, rhs)), verdict
    elif verdict.status == "refuted":
        point = {"n": 0, "m": 0} | {name: Fraction(x.p, x.q) for name, x in verdict.counterexample.items()}
        assert all(direct.holds(each, point) for each in assuming) and not direct.agree(lhs, rhs, point), verdict
        assert not proved_without_trying_points(lhs, rhs, assuming), verdict
    return verdict.status


def looks_hypergeometric(total, degree=4):
    """Whether p(n) S(n + 1) = q(n) S(n) fits more values than it has unknowns."""
    values = [direct.value(total, {"n": size, **GENERIC}) for size in range(10, 2 * degree + 16)]
    rows = [[x * size**e for x in pair for e in range(degree + 1)] for size, pair in enumerate(pairwise(values), 10)]
    return DomainMatrix.from_Matrix(sympy.Matrix(rows)).rank() < 2 * degree + 2


def random_decay(random):
    """A rational function of k in disguise. Its speed is a variable, so at some points it does not move at all."""
    speed = random.choice([1, 1, 2, n, n, m, n - m, n + 1, a])
    x, y = (speed * k + random.choice([sympy.S.Half, 1, b, n + 1]) + random.randint(0, 2) for _ in "xy")
    length = random.randint(1, 4)
    return random.choice(
        [
            1 / gs.rising(x, length),
            gs.rising(y, random.randint(1, length)) / gs.rising(x, length),
            binomial(y, length) / binomial(x + length, length + random.randint(0, 2)),
            k / (x * (x + speed) * y),
        ]
    )


def infinite_trial(random):
    """A limit or a series, with values taken far out by direct evaluation."""
    term, assuming = random_decay(random), random.choice([[], [], [n >= 1], [n > m], [n >= 1, m >= 1, a > 0]])
    if is_limit := random.random() < 0.5:
        expr = sympy.Limit(term, k, sympy.oo)
    else:
        expr = Sum(term.xreplace({k: k + 1}) - term if random.random() < 0.7 else term, (k, 0, sympy.oo))

    @cache
    def far_value(**point):
        """None if the limit or the series does not settle; an ellipsis if it is a series that does not telescope."""
        with suppress(direct.NoValue):
            for i in range(0 if is_limit else 40):  # A pole may lie among the first terms.
                direct.value(expr.function, point | {"k": i})
            near, far = (direct.value(term, point | {"k": 10**e}) for e in (30, 40))
            if is_limit or expr.function != term:
                start = 0 if is_limit else direct.value(term, point | {"k": 0})
                return far - start if abs(near - far) < 1e-20 else None
            return ... if abs(far) * 10**40 < 1e-20 else None

    candidates, outcomes = [sympy.S.Zero, sympy.S.One, -term.xreplace({k: 0}), expr], []
    with suppress(gs.GibbsError):
        candidates.append(gs.closed_form(expr, assuming, timeout=SECONDS))
        outcomes.append("closed")
    for rhs in candidates[random.randint(0, 3) :]:
        outcomes.append((verdict := gs.prove(expr, rhs, assuming, timeout=SECONDS)).status)
        for point in points(assuming, expr, m) if verdict else ():
            assert (value := far_value(**point)) is not None, verdict
            with suppress(NotImplementedError, KeyError):
                assert value is ... or rhs is expr or abs(value - direct.value(rhs, point)) < 1e-20, verdict
        if verdict.status == "refuted" and rhs is not expr:
            point = {name: Fraction(x.p, x.q) for name, x in verdict.counterexample.items()}
            with suppress(direct.NoValue):
                assert (value := far_value(**point)) in (None, ...) or abs(value - direct.value(rhs, point)) > 1e-20, (
                    verdict
                )
    return outcomes


def trial(seed):
    """The outcomes for one random sum, limit or series. A wrong answer fails an assertion."""
    random = Random(seed)
    if seed % 5 == 4:
        return infinite_trial(random)
    total, assuming = random_sum(random)
    if not isinstance(total, Sum):
        return ["skipped"]
    try:
        closed = gs.closed_form(total, assuming, timeout=SECONDS)
    except gs.Undefined:
        claims, outcomes = [(total, total)], ["undefined"]
    except (gs.NoClosedForm, gs.ClosedFormNotFound) as error:
        claims, outcomes = [(total, random_factor(random, n))], [type(error).__name__]
        if isinstance(error, gs.NoClosedForm) and m not in total.free_symbols:
            assert not looks_hypergeometric(total), total
    else:
        claims, outcomes = near_misses(random, total, closed), ["closed"]
        with suppress(NotImplementedError):
            assert all(direct.agree(total, closed, point) for point in points(assuming, total, closed)), (total, closed)
    for lhs, rhs in claims:
        try:
            outcomes.append(checked_status(lhs, sympy.S(rhs), assuming))
        except NotImplementedError:
            outcomes.append("not rational")
    return outcomes


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    print(Counter(outcome for seed in range(first, first + count) for outcome in trial(seed)))
