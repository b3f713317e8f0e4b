"""Trials of the rules for limits that hold sums. A limit is compared with its body at a large value."""

from gibbs_symbolic.checker.rules import apply
from gibbs_symbolic.checker.statements import goal_of, read_statement
from gibbs_symbolic.errors import Inapplicable
from gibbs_symbolic.proving.statements.json_trees import renamed, tree
from gibbs_symbolic.terms.cases import Cases
from tests.checker.goals import HALF, attempt, contains, domain, form, minus, over, plus, points, times, value

LARGE = 300


def _near(body, goal, point):
    return abs(value(renamed(body, {"t": LARGE}), point) - value(goal.expr, point)) < 0.05


def limit(random):
    """Partial sums, of series that may diverge, and sums of a fixed range."""
    z, speed = random.choice([HALF, times(-1, HALF), -1, 1, "x", 2]), random.choice([1, 1, 2, "m"])
    term = times(["^", z, "k"], ["^", plus("k", 1), random.choice([0, -2, -3])])
    end = plus(times(speed, "t"), random.randint(0, 1))
    fixed = times(plus("t", "k"), over(plus(times(plus("k", random.randint(0, 1)), "t"), 1)))
    body = random.choice(
        [
            ["sum", "k", 0, end, term],
            minus(["sum", "k", 0, end, term], ["sum", "k", 0, plus(end, 1), term]),
            ["sum", "k", 0, "m", fixed],
            ["sum", "k", 0, "m", ["^", "t", minus(random.randint(-1, 1), "k")]],
            times(["sum", "k", 0, end, times("k", form(random, "m"))], ["^", "t", random.choice([-1, -2, -3])]),
        ]
    )
    if not (found := attempt(["limit", "t", body], [*domain(random), [">=", minus(2, "m")]], {"rule": "limit"})):
        return False
    assert all(_near(body, found[1][0], point) for point in points(found[0].cell, range(3))[-3:]), body
    return True


def under_limit(random):
    """The first goal must hold all large values, and the second must be the limit with the value put in."""
    closed = random.choice(
        [times(HALF, "#1", plus("#1", 1)), times("#1", "#1"), over(minus("#1", "m")), ["^", 2, "#1"]]
    )
    where = random.choice([[plus("#1", -1)], [minus("#1", plus("m", 1))], [minus(3, "#1")], [minus("n", 1)], []])
    scale = ["^", "t", -2]
    lhs = ["limit", "t", times(["sum", "k", 0, "t", minus("t", "k")], scale)]
    fields = {"integers": ["n", "m"], "parameters": ["x"], "assuming": domain(random), "weights": {}}
    try:
        sides, cell, scope = read_statement({**fields, "lhs": lhs, "rhs": 0})
        step = {"rule": "under_limit", "index": "#1", "where": where, "values": [closed]}
        equation, rest = apply(goal_of(sides, cell), step, scope)
    except (Inapplicable, Cases):
        return False
    for point in points(cell, range(2)):
        assert contains(equation.cell, large := point | {"#1": LARGE}), step
        assert value(tree(equation.expr), large) == LARGE * (LARGE + 1) // 2 - value(closed, large)
        assert _near(times(renamed(closed, {"#1": "t"}), scale), rest, point), step
    return True


TRIALS = {f.__name__: f for f in (limit, under_limit)}
