"""Trials of the rules for inequalities. Where the evaluator finds the goals left true, the first must be true."""

from itertools import product

from sympy import Rational

from gibbs_symbolic.checker.limit_rules import require_sides_defined
from gibbs_symbolic.checker.rules import apply
from gibbs_symbolic.checker.statements import goal_of, read_statement
from gibbs_symbolic.checker.theorems.inequalities import BOUNDS
from gibbs_symbolic.errors import Inapplicable
from gibbs_symbolic.proving.statements.json_trees import renamed, tree
from gibbs_symbolic.terms.cases import Cases, Signed
from tests.checker.goals import HALF, contains, form, minus, over, plus, term, times, value

# Enclosures that differ by less than this count as equal.
CLOSE = Rational(1, 10**30)


def _attempt(random, expr, step):
    """On a domain whose bounds on x are open or closed."""
    signs = [random.choice([">", ">="]) for _ in range(3)]
    bounds = [[">=", plus("n", -random.randint(0, 1))], [">=", "m"], [signs[0], "x"], [signs[1], minus(1, "x")]]
    fields = {"integers": ["n", "m"], "parameters": ["x"], "assuming": bounds, "weights": {}, "relation": signs[2]}
    try:
        sides, cell, scope = read_statement({**fields, "lhs": expr, "rhs": 0})
        require_sides_defined(sides, cell, scope, [])
        return (goal := goal_of(sides, cell, signs[2])), apply(goal, step, scope)
    except (Inapplicable, Cases):
        return None


def _points(cell, **more):
    grid = {"n": range(4), "m": range(2), "x": [0, Rational(1, 2), 1], **more}
    points = (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))
    return [point for point in points if contains(cell, point)]


def _is_true(goal, point):
    x = value(goal.expr, point)
    return abs(x) < CLOSE if not isinstance(goal, Signed) else x > CLOSE if goal.strict else x > -CLOSE


def _follows_at_each_point(found):
    for point in _points(found[0].cell) if found else ():
        assert _is_true(found[0], point) or not all(_is_true(each, point) for each in found[1]), (found[0], point)
    return bool(found)


def signs(random):
    a, b = form(random, "nx"), form(random, "mx")
    parts = [
        term(random, "nm"),
        plus(times(a, a), times(random.randint(-2, 2), a, b), times(b, b), random.randint(0, 1)),
        minus(random.choice([1, HALF, times(HALF, HALF)]), times("x", minus(1, "x"))),
        minus(["^", plus("n", 1), HALF], ["^", plus("m", "x", 1), HALF]),
        minus(["^", plus("n", "m", 1), HALF], ["^", plus("m", "x", 1), HALF]),
        ["^", "x", form(random, "n")],
        ["rising", random.choice(["x", a]), "n", 1],
        ["stirling", "n", "m", random.choice(["x", times(2, "x")]), 0, 1],
        ["sum", "k", 1, "n", form(random, "kx")],
        random.choice([["harmonic", a, 1], ["log", plus("x", HALF)], ["log", plus("x", 1)], over(a)]),
    ]
    expr = random.choice([times, plus])(*random.sample(parts, random.choice([1, 1, 2])))
    return _follows_at_each_point(_attempt(random, expr, {"rule": "signs"}))


def compare(random):
    expr = plus(["sum", "k", 0, "n", form(random, "kx")], form(random, "m"))
    span = {"index": "#1", "low": random.randint(-1, 2), "high": plus("n", random.choice([0, 0, -1, 1]))}
    if not (
        found := _attempt(
            random, expr, {"rule": "compare", **span, "sums": [[0, 1, 0]], "strict": random.random() < 0.5}
        )
    ):
        return False
    goal, (summand, rest) = found
    for point in _points(goal.cell):
        inside = [each for k in range(-1, 6) if contains(summand.cell, each := point | {"#1": k})]
        assert value(goal.expr, point) == value(rest.expr, point) + sum(value(summand.expr, x) for x in inside)
        assert rest.strict or not goal.strict or (summand.strict and inside)
    return True


def restate(random):
    other = random.choice([form(random, "nx"), times("x", over("x")), over(minus(1, "x")), 1])
    return _follows_at_each_point(_attempt(random, form(random, "nx"), {"rule": "restate", "value": other}))


def logarithms(random):
    left, right = (["^", plus(random.choice("nmx"), random.randint(0, 2)), random.choice([1, "n"])] for _ in "lr")
    return _follows_at_each_point(_attempt(random, minus(left, right), {"rule": "logarithms", "left": left}))


def bound(random):
    """The goal is 0, so whatever is taken away must have the sign that the rule says it has."""
    row = random.choice(list(BOUNDS.values()))
    whole, real = ["n", "m", 1, 2, -1, plus("n", 1)], ["x", plus("x", 1), plus("n", 1), 1, HALF, 0]
    choices = {"alpha": ["x", -1, 2], "r": [0, "x", times(-1, "x"), 2], "step": [1], "order": [1, 2]}
    arguments = [random.choice(choices.get(name, whole if name in "nkij" else real)) for name in row.arguments]
    step = {"rule": "bound", "name": row.name, "arguments": arguments, "multiple": random.choice([1, 1, 1, "x", -1])}
    if not (found := _attempt(random, 0, step)):
        return False
    goal, (rest,) = found
    for point in _points(goal.cell):
        assert value(rest.expr, point) < (-CLOSE if goal.strict and not rest.strict else CLOSE), (step, point)
    return True


def ascend(random):
    expr = random.choice([form(random, "nm"), times("x", ["^", 2, "n"]), ["binomial", 2, "n"], ["^", -1, "n"], "x"])
    where = random.choice([[], [plus("n", -1)], [plus("n", -2)], [plus("n", -2)], [minus("n", "m")], [plus("m", -1)]])
    step = {"rule": "ascend", "variable": random.choice("nnnnx"), "where": where, "strict": random.random() < 0.5}
    if not (found := _attempt(random, expr, step | {"ratio": random.choice([1, 2, 0, -1, "x"])})):
        return False
    fails = [any(not _is_true(g, point) for point in _points(g.cell)) for g in (found[0], *found[1])]
    assert any(fails[1:]) or not fails[0], (expr, step)
    return True


def descend(random):
    """The goals left must be the scale, the value far out and the fall, as strict as the first goal."""
    expr = plus(
        times(form(random, "m"), over(plus(times(random.choice([1, "m", "x"]), "n"), 1))), random.randint(-1, 1)
    )
    scale, v = random.choice([1, 1, plus("m", 1), plus("n", 1), over(plus("n", 1))]), random.choice("nnnx")
    if not (found := _attempt(random, expr, {"rule": "descend", "variable": v, "scale": scale})):
        return False
    goal, (positive, far, fall) = found
    assert positive.strict and fall.strict == goal.strict and v == "n"
    for point in _points(goal.cell):
        here, after, away = (value(renamed(times(scale, expr), {v: plus(v, by)}), point) for by in (0, 1, 10**9))
        assert value(fall.expr, point) == here - after and abs(value(tree(far.expr), point) - away) < 1e-6
    return True


TRIALS = {f.__name__: f for f in (signs, compare, restate, logarithms, bound, ascend, descend)}
