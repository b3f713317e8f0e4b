"""Each rule of the checker by itself, against the evaluator, on random goals and steps.

A trial says whether the rule accepted its step, and fails an assertion if it should not have.
For a long run: python -m tests.checker.test_rules FIRST_SEED COUNT
"""

import sys
from collections import Counter
from importlib import import_module
from pathlib import Path
from random import Random

import pytest

from gibbs_symbolic.checker.rules import RULES
from gibbs_symbolic.errors import OutOfScope
from gibbs_symbolic.proving.statements.json_trees import tree
from tests.checker.goals import (
    HALF,
    attempt,
    contains,
    domain,
    form,
    is_zero,
    minus,
    over,
    plus,
    points,
    term,
    times,
    value,
)


def _pair(random):
    """Two expressions that are equal for general arguments, and may differ at an edge."""
    a, b = form(random, "nm"), form(random, "nm")
    z = random.choice([a, a, plus(a, "x"), plus(a, HALF)])
    up, back, alpha = plus(z, 1), plus(b, -1), random.choice([0, "x", -1])

    def stirling(n, k):
        return ["stirling", n, k, alpha, 0, 1]

    return random.choice(
        [
            (["binomial", z, b], ["binomial", z, minus(z, b)]),
            (["binomial", up, b], plus(["binomial", z, b], ["binomial", z, back])),
            (["binomial", z, b], times(["^", -1, b], ["binomial", minus(back, z), b])),
            (["rising", z, b, 1], times(["gamma", plus(z, b)], over(["gamma", z]))),
            (["rising", z, b, 1], times(z, ["rising", up, back, 1])),
            (["rising", z, b, 1], times(["^", -1, b], ["falling", times(-1, z), b, 1])),
            (
                ["rising", times(2, z), times(2, b), 1],
                times(["rising", times(2, z), b, 2], ["rising", plus(z, up), b, 2]),
            ),
            (["harmonic", up, 1], plus(["harmonic", z, 1], over(up))),
            (
                ["^", ["sum", "k", 0, plus(a, 1), ["rising", z, "k", 1]], 2],
                [
                    "^",
                    plus(
                        ["sum", "k", 0, a, ["rising", z, "k", 1]], ["rising", z, plus(a, random.choice([0, 1, 1])), 1]
                    ),
                    2,
                ],
            ),
            (
                ["fibonacci", plus(a, 2)],
                plus(["fibonacci", plus(a, 1)], ["fibonacci", plus(a, random.choice([0, 0, -1]))]),
            ),
            (
                ["eulerian", plus(a, 1), b],
                plus(times(plus(b, 1), ["eulerian", a, b]), times(minus(a, back), ["eulerian", a, back])),
            ),
            (["^", z, b], times(z, ["^", z, back])),
            (stirling(plus(a, 1), b), plus(stirling(a, back), times(minus(a, times(b, alpha)), stirling(a, b)))),
            (stirling(a, 1), ["rising", minus(1, alpha), plus(a, -1), 1]),
        ]
    )


def _limit(random):
    """A limit whose speed may be zero at some points, and the value that it has where the speed is not."""
    speed = random.choice([1, 2, "n", "m", minus("n", "m"), plus("n", 1), "x"])
    a, b = (plus(times(speed, "t"), random.choice([HALF, "x", 1]), random.randint(0, 2)) for _ in "ab")
    body, limit = random.choice(
        [
            (times(["rising", a, 3, 1], over(["rising", b, 3, 1])), 1),
            (times(["gamma", a], over(["gamma", plus(a, 1)])), 0),
            (times(a, over(b)), 1),
            (minus(["harmonic", plus(a, 1), 1], ["harmonic", a, 1]), 0),
            (minus(["harmonic", a, 1], ["harmonic", "t", 1]), random.choice([0, ["log", 2]])),
            (times(["^", "t", random.randint(0, 2)], ["gamma", a], over(["gamma", plus(a, 2)])), random.randint(0, 1)),
            (times(["^", random.choice([HALF, "x", -1, "n"]), "t"], over(random.choice([1, a]))), 0),
        ]
    )
    return ["limit", "t", body], limit


def algebra(random):
    left, right = _limit(random) if random.random() < 0.35 else _pair(random)
    expr = times(minus(left, right), term(random, "nm") if random.random() < 0.3 else 1)
    if not (found := attempt(expr, domain(random), {"rule": "algebra"})):
        return False
    assert all(is_zero(value(found[0].expr, point)) for point in points(found[0].cell)), expr
    return True


def _cases(random, step, assuming):
    """Every point of the goal must lie in one of the cases, with the same value there."""
    if not (found := attempt(term(random, "nm"), assuming, step)):
        return False
    (goal, cases), covered = found, {}
    for case in cases:
        for point in points(case.cell, range(-2, 4)):
            covered[tuple(value(x, point) for x in case.cell.origin)] = case.expr, point
    for point in points(goal.cell):
        assert is_zero(value(*covered[point["n"], point["m"]]) - (here := value(goal.expr, point)), here), step
    return True


def split(random):
    line = times(random.choice([1, 1, HALF]), form(random, "nmx" if random.random() < 0.1 else "nm"))
    return _cases(random, {"rule": "split", "form": line}, domain(random))


def residues(random):
    step = {"rule": "residues", "variable": random.choice("nnmx"), "modulus": random.randint(0, 3)}
    return _cases(random, step, domain(random))


def equal(random):
    line, width = form(random, "m"), random.choice([0, 0, 0, 1])
    strip = [[">=", minus("n", line)], [">=", minus(plus(line, width), "n")]]
    step = {"rule": "equal", "variable": "n", "value": plus(line, random.choice([0, 0, 0, 1]))}
    return _cases(random, step, domain(random) + strip)


def _range(random, body):
    """A sum times a coefficient, and a step's range that lies within it or reaches a little outside."""
    low, high = random.choice([0, 0, 1, "m"]), random.choice(["n", plus("n", "m"), plus("n", "m", 1), None])
    if high is None:
        body = times(random.choice([["^", HALF, "k"], over(["rising", plus("k", 1), 3, 1])]), form(random, "k"))
    expr = plus(times(form(random, "nm"), ["sum", "k", low, high, body]), form(random, "n"))
    sign, offset = random.choice([1, 1, -1]), random.choice([0, 0, 1, "m"])
    ends = [end if end is None else times(sign, minus(end, offset)) for end in (low, high)][::sign]
    first, last = (
        end and plus(end, way * random.choice([0, 0, 0, 1, -1])) for end, way in zip(ends, (1, -1), strict=True)
    )
    return expr, {"index": "#1", "low": first or 0, "high": last, "sums": [[0, sign, offset]]}


def _keeps_the_value(found):
    for point in points(found[0].cell) if found else ():
        before = value(found[0].expr, point)
        assert is_zero(before - value(found[1][0].expr, point), before), point
    return bool(found)


def gather(random):
    expr, span = _range(random, term(random, "nk"))
    return _keeps_the_value(attempt(expr, domain(random), {"rule": "gather", **span}))


def telescope(random):
    """Whatever the antidifference is, the goal is the second goal plus the total of the first."""
    expr, span = _range(random, term(random, "nk"))
    g, remainder = (term(random, ["n", "#1"]) for _ in "gr")
    if span["high"] is None:
        g, remainder = times(["^", HALF, "#1"], form(random, ["#1"])), 0
        g = plus(g, random.choice([0, 1, over(plus(times("m", "#1"), 1)), ["^", -1, "#1"], "#1"]))
    step = {"rule": "telescope", **span, "antidifference": g, "remainder": random.choice([0, remainder])}
    if not (found := attempt(expr, domain(random), step)):
        return False
    goal, (summand, ends) = found
    for point in points(goal.cell, range(3)):
        if span["high"] is None:
            try:
                total = value(["sum", "#1", span["low"], None, tree(summand.expr)], point)
            except OutOfScope:  # The evaluator does not cancel the two halves of a difference.
                return False
        else:
            inside = (point | {"#1": k} for k in range(-12, 13))
            total = sum(value(summand.expr, each) for each in inside if contains(summand.cell, each))
        assert is_zero((before := value(goal.expr, point)) - value(ends.expr, point) - total, before), step
    return True


def swap(random):
    def near(x):
        return plus(x, random.choice([0] * 8 + [1, -1]))

    inner, limits = random.choice(
        [
            ((0, "k"), (0, "n", "#2", "n")),
            (("k", "n"), (0, "n", 0, "#2")),
            ((0, "m"), (0, "m", 0, "n")),
            ((0, minus("n", "k")), (0, "n", 0, minus("n", "#2"))),
        ]
    )
    body = plus(times(form(random, "k"), ["sum", "j", *map(near, inner), term(random, "jk")]), form(random, "k"))
    span = {"index": "#1", "low": 0, "high": "n", "sums": [[0, 1, 0]]}
    step = {"rule": "swap", **span, "inner": "#2", "limits": list(map(near, limits))}
    return _keeps_the_value(attempt(["sum", "k", 0, "n", body], domain(random), step))


def induction(random):
    """The expression obeys the recurrence where it can, so only a start or the leading coefficient can betray it."""
    c = random.randint(0, 3)
    expr, lead, earlier = random.choice(
        [
            (["binomial", "n", c], plus("n", -c), times(-1, "n")),
            (["binomial", "n", "m"], minus("n", "m"), times(-1, "n")),
            (["^", "m", "n"], 1, times(-1, "m")),
            (times(form(random, "m"), ["^", 2, "n"]), 1, -2),
            (["binomial", 0, plus("n", -c)], plus("n", -c), 0),
            (["rising", form(random, "m"), "n", 1], 0, 0),
            (0, 1, 1),
        ]
    )
    where = random.choice([[], [plus("n", -1)], [plus("n", -c - 1)], [minus("n", plus("m", 1))]])
    shift = {"n": random.choice([-1, -1, -1, -1, 0, 1, times(-1, "n")]), "x": random.choice([0, 0, 0, 1])}
    step = {"rule": "induction", "measure": random.choice(["n", "n", form(random, "nm")]), "where": where}
    if not (found := attempt(expr, domain(random), step | {"lead": lead, "earlier": [[earlier, shift]]})):
        return False
    goal, goals = found
    for m in range(3):
        fails = [
            any(value(g.expr, p) != 0 for p in points(g.cell, range(-1, 6)) if p["m"] == m) for g in (goal, *goals)
        ]
        assert any(fails[1:]) or not fails[0], step
    return True


def far_limit(random):
    """The second goal must be the value far out, whatever the first goal says."""
    c = plus("n", "x", 4)
    a, b = (random.choice([1, HALF, "x", "m", times(-1, "m"), c, "n"]) for _ in "ab")
    z = random.choice([1, 1, HALF, -1])
    body = times(["rising", a, "k", 1], ["rising", b, "k", 1], ["^", z, "k"], over(["rising", c, "k", 1]))
    series = ["sum", "k", random.choice([0, 0, 1]), None, times(body, over(["gamma", plus("k", 1)]))]
    scale = random.choice([1, 1, plus("n", 2), over(plus(times("m", "n"), 1))])
    step = {"rule": "far_limit", "variable": random.choice("nnnmx"), "scale": scale}
    assuming = [*domain(random), [">=", minus(1, "m")]]
    if not (found := attempt(plus(series, random.randint(-1, 1)), assuming, step)):
        return False
    goal, (_, limit) = found
    for point in points(goal.cell, range(2)):
        far = point | {step["variable"]: point[step["variable"]] + 10**5}
        assert abs(value(scale, far) * value(goal.expr, far) - value(limit.expr, point)) < 1e-3, step
    return True


def series(random):
    """Each cited series at points within its conditions, on their edge and outside them."""
    z = random.choice([0, 1, -1, 2, HALF, "x", times(-1, "x"), plus("x", 1)])
    a, b, c = (plus(random.choice([0, "x", HALF]), form(random, "nm", 3)) for _ in "abc")
    name, arguments = random.choice([("exp", [z]), ("log", [z]), ("binomial", [z, a]), ("gauss", [a, b, plus(c, 5)])])
    step = {"rule": "series", "name": name, "arguments": arguments, "multiple": 1}
    return _keeps_the_value(attempt(1, [*domain(random), [">=", minus(2, plus("n", "m"))]], step))


TRIALS = {
    f.__name__: f for f in (algebra, split, residues, equal, gather, telescope, swap, induction, far_limit, series)
}

for _path in sorted(Path(__file__).parent.glob("trials_*.py")):
    TRIALS |= import_module(f"tests.checker.{_path.stem}").TRIALS


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_leaves_goals_that_imply_the_first(rule):
    accepted = [TRIALS[rule](Random(seed)) for seed in range({"algebra": 300, "induction": 200}.get(rule, 40))]
    assert 5 <= sum(accepted) < len(accepted)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    print(Counter(name for seed in range(first, first + count) for name, f in TRIALS.items() if f(Random(seed))))
