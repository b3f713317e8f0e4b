"""Random statements about partitions, sequences, series, integrals, limits and inequalities, and near misses.

Each is a classical family with random constants. Every verdict is judged by `numerical`.
For a long run: python -m tests.proving.random_kinds FIRST_SEED COUNT
"""

import sys
from collections import Counter
from contextlib import suppress
from random import Random

import mpmath
import sympy
from sympy.core.function import AppliedUndef

import gibbs_symbolic as gs
from gibbs_symbolic.errors import Inapplicable
from gibbs_symbolic.proving.links import decide_links
from gibbs_symbolic.proving.prover import _certificate
from gibbs_symbolic.proving.verdicts import Verdict
from gibbs_symbolic.terms.deadline import OutOfTime
from tests.proving.numerical import value

SECONDS, TOLERANCE = 0.3, 1e-8
ASSUMING = {"n": "n >= 1", "k": "k >= 1", "a": "a > 0", "x": "0 < x < 1/2"}

# A and B become positive numbers or the parameter a, J and R small whole numbers, and X a number below 1/2 or x.
FAMILIES = {
    "compositions": [
        "sum_compositions(prod(rising(A, c(i) - 1)/factorial(c(i) - 1), i, 1, k), c, n + k, k)"
        " = rising(k*A, n)/factorial(n)",
        "sum_compositions(prod(A^c(i)/factorial(c(i)), i, 1, k), c, n, k)"
        " = A^n*factorial(k)*stirling2(n, k)/factorial(n)",
        "sum_compositions(prod(binomial(c(i) + J - 1, J), i, 1, k), c, n, k) = binomial(n + J*k - 1, (J + 1)*k - 1)",
        "sum_compositions(c(1) + J, c, n, k) = (n/k + J)*binomial(n - 1, k - 1)",
    ],
    "multiplicities": [
        "sum_multiplicities(prod((A/j)^m(j)/factorial(m(j)), j, 1, n), m, n) = rising(A, n)/factorial(n)",
        "sum_multiplicities(factorial(sum(m(j), j, 1, n))*prod(A^m(j)/factorial(m(j)), j, 1, n), m, n)"
        " = A*(1 + A)^(n - 1)",
    ],
    "blocks": [
        "sum(n_i - A, i, 1, k) = sum(n_i, i, 1, k) - k*A",
        "prod(A*n_i, i, 1, k) = A^k*prod(n_i, i, 1, k)",
    ],
    "sequences": [
        "sum(binomial(n + J, j)*bell(j), j, 0, n + J) = bell(n + J + 1)",
        "sum(binomial(n + J, j)*bernoulli(j), j, 0, n + J) = bernoulli(n + J)",
        "sum(eulerian(n, j)*binomial(A + j, n), j, 0, n) = A^n",
        "sum(fibonacci(j + J), j, 1, n) = fibonacci(n + J + 2) - fibonacci(J + 2)",
        "sum(binomial(n + J, j)*subfactorial(j), j, 0, n + J) = factorial(n + J)",
        "sum(binomial(n, j)*A*(A + j)^(j - 1)*(B + n - j)^(n - j), j, 0, n) = (A + B + n)^n",
    ],
    "series": [
        "sum(stirling2(j, J)*X^j/factorial(j), j, J, oo) = (exp(X) - 1)^J/factorial(J)",
        "sum(stirling(j, J, 0)*X^j/factorial(j), j, J, oo) = (-log(1 - X))^J/factorial(J)",
        "sum(harmonic(j)*X^(j + J), j, 1, oo) = -X^J*log(1 - X)/(1 - X)",
        "sum(bell(j)*X^j/factorial(j), j, 0, oo) = exp(exp(X) - 1)",
        "sum(1/(j + A)^(J + 1), j, 0, oo) = (-1)^(J + 1)*polygamma(J, A)/factorial(J)",
        "sum(1/(j + R)^(J + 1), j, 1, oo) = zeta(J + 1) - sum(1/j^(J + 1), j, 1, R)",
    ],
    "functions": [
        "hyper([A, B], [J], X) = (1 - X)^(J - A - B)*hyper([J - A, J - B], [J], X)",
        "hyper([-n, A], [A + B], 1) = rising(B, n)/rising(A + B, n)",
        "uppergamma(A + 1, B) = A*uppergamma(A, B) + B^A*exp(-B)",
    ],
    "integrals": [
        "integrate(t^(A + n)*(1 - t)^B, t, 0, 1) = beta(A + n + 1, B + 1)",
        "integrate(t^(A + J)*exp(-(1 + B)*t), t, 0, oo) = gamma(A + J + 1)/(1 + B)^(A + J + 1)",
        "integrate((1 - t^n)/(1 - t)*t^J, t, 0, 1) = harmonic(n + J) - harmonic(J)",
        "integrate(t^A*exp(-t), t, 0, B) = lowergamma(A + 1, B)",
    ],
    "derivatives": [
        "diff(x^n*(1 - x)^A, x) = (n - (n + A)*x)*x^(n - 1)*(1 - x)^(A - 1)",
        "diff(rising(x + J, n), x) = rising(x + J, n)*sum(1/(x + J + j), j, 0, n - 1)",
    ],
    "limits": [
        "limit(gamma(j + A)/gamma(j + B)*j^(B - A), j, oo) = 1",
        "limit((1 + A/j)^(J*j + R), j, oo) = exp(J*A)",
        "limit(binomial(j, n)*(A/j)^n, j, oo) = A^n/factorial(n)",
        "limit(harmonic(J*j + R) - log(j), j, oo) = EulerGamma + log(J)",
    ],
    "inequalities": [
        "rising(A, n) >= A^n",
        "(1 + A)^n >= 1 + n*A",
        "sum(A/(A + j), j, 0, n) < n + 1",
        "binomial(2*n + J, n) < 2^(2*n + J)",
    ],
}


def random_statement(random):
    kind = random.choice(sorted(FAMILIES))
    slots = {
        **{slot: random.choice(["a", "a", "(1/2)", "(4/3)", "1", "2"]) for slot in "AB"},
        **{slot: str(random.randint(1, 3)) for slot in "JR"},
        "X": random.choice(["x", "x", "(1/3)", "(1/5)"]),
    }
    text = "".join(slots.get(letter, letter) for letter in random.choice(FAMILIES[kind]))
    return kind, gs.parse(text)


def near_miss(random, statement):
    """The statement with its right side changed, at times only at one size or from one size on."""
    right, symbols = statement.rhs, sorted(statement.free_symbols, key=str)
    changes = [right + random.choice([1, -1, sympy.Rational(1, 1000)]), right * random.choice([2, sympy.S.Half])]
    changes += [right.xreplace({x: x + 1}) for x in symbols if x.name != "x" and x in right.free_symbols]
    for n in (x for x in symbols if x.name in "nk"):
        changes += [
            right + sympy.binomial(n, random.randint(2, 5)),
            right + sympy.binomial(0, n - random.randint(1, 5)),
        ]
    kind = sympy.StrictGreaterThan if isinstance(statement, sympy.Ge) and random.random() < 0.3 else statement.func
    return kind(statement.lhs, random.choice(changes), evaluate=False)


def holds(statement, point):
    """True or False; or None for an inequality that is too close to call."""
    sequences = {f"{call.name}()": lambda i: 2 * i + 1 for call in statement.atoms(AppliedUndef)}
    for name, x in point.items():
        if isinstance(x, sympy.Lambda):
            sequences[name.removesuffix("()") + "()"] = lambda i, x=x: value(x(i), {})
    numbers = {name: value(sympy.S(x), {}) for name, x in point.items() if not isinstance(x, sympy.Lambda)}
    left, right = (value(side, numbers | sequences) for side in statement.args)
    if abs(left - right) > TOLERANCE * max(abs(left), abs(right), 1e-4):
        return bool(statement.func(1 if left > right else -1, 0))
    return True if isinstance(statement, sympy.Eq) else None if left != right else "=" in statement.rel_op


def random_point(random, statement):
    sizes = {"n": random.randint(1, 5), "k": random.randint(1, 4)}
    point = sizes | {"a": sympy.Rational(random.randint(40, 250), 101), "x": sympy.Rational(random.randint(9, 45), 103)}
    return {x.name: point[x.name] for x in statement.free_symbols}


def proved_without_trying_points(statement, assuming):
    def search(claim):
        with suppress(gs.GibbsError, Inapplicable, OutOfTime):
            return Verdict("proved", statement, "", certificate=_certificate(claim))
        return Verdict("undecided", statement, "")

    return bool(decide_links(statement, None, assuming, SECONDS / 6, search))


def trial(seed):
    """The kind of one random statement, whether it is a near miss, and its verdict. A wrong one fails an assertion."""
    random = Random(seed)
    kind, statement = random_statement(random)
    if is_miss := random.random() < 0.5:
        statement = near_miss(random, statement)
    assuming = [ASSUMING[x.name] for x in statement.free_symbols]
    verdict = gs.prove(statement, assuming=assuming, timeout=SECONDS)
    with mpmath.workdps(20):
        if verdict.status == "refuted":
            assert is_miss and not holds(statement, verdict.counterexample), (seed, verdict)
            assert not proved_without_trying_points(statement, assuming), (seed, verdict)
        elif verdict or not is_miss:
            for _ in range(4 if is_miss else 1):
                assert holds(statement, random_point(random, statement)) is not False, (seed, verdict)
    return kind, "near miss" if is_miss else "true", verdict.status


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for outcome, times in sorted(Counter(map(trial, range(first, first + count))).items()):
        print(*outcome, times)
