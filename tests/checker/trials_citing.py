"""Trials of the rules that bring in an equation."""

from contextlib import suppress

import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.checker.theorems import THEOREMS
from gibbs_symbolic.errors import OutOfScope
from gibbs_symbolic.proving.statements.json_trees import tree
from gibbs_symbolic.proving.statements.readback import to_expr
from tests.checker.goals import attempt, domain, factor, form, is_zero, plus, points, term, times, value

# Series that are tried by their partial sums, to this index and to twice that.
SLOW_TAILS = {"factorial_series": 60, "stirling_rows": 12, "eulerian_rows": 12}


def rewrite(random):
    if found := attempt(term(random, "nm"), domain(random), {"rule": "rewrite", "lemma": term(random, "nm")}):
        for point in points(found[0].cell):
            before = value(found[0].expr, point)
            assert is_zero(before - sum(value(goal.expr, point) for goal in found[1]), before), point
    return bool(found)


def replace(random):
    """If the value is off by some amount, the goal is off by that times the coefficient, which is the second sum."""
    first, second = (["sum", "k", 0, "n", factor(random, "nk")] for _ in "12")
    step = {"rule": "replace", "position": random.choice([0, 0, 0, 0, 0, 1]), "value": term(random, "nm")}
    if found := attempt(plus(times(first, second), "m"), domain(random), step):
        goal, (lemma, rest) = found
        for point in points(goal.cell):
            before, error = value(goal.expr, point), value(lemma.expr, point) * value(second, point)
            assert is_zero(before - value(rest.expr, point) - error, before), step
    return bool(found)


def define(random):
    name = random.choice(["bell", "bernoulli", "subfactorial", "fibonacci"])
    inner = ["sum", "k", 0, "n", times([name, form(random, "nk")], form(random, "k"))]
    expr = random.choice([[name, form(random, "nm")], inner, ["sum", "j", 0, "m", times("j", inner, [name, "j"])]])
    if found := attempt(expr, domain(random), {"rule": "define", "name": name}):
        assert all(value(found[0].expr, point) == value(found[1][0].expr, point) for point in points(found[0].cell))
    return bool(found)


def cite(random, name=None):
    """A theorem at numbers within its conditions, on their edge and outside them. Many are 0, 1 or a pole."""
    theorem = THEOREMS[name or random.choice(sorted(THEOREMS))]

    def number(argument):
        if argument in theorem.whole and random.random() < 0.9:
            return random.randint(-1, 11)
        top, bottom = random.choice([(random.randint(-2, 4), random.randint(1, 2)), (random.randint(-6, 25), 7)])
        return ["number", f"{random.choice([top, top, random.randint(1, 6)])}/{random.choice([bottom, 7])}"]

    step = {"rule": "cite", "name": theorem.name, "arguments": list(map(number, theorem.arguments)), "multiple": 1}
    if not (found := attempt(1, [], step)):
        return False
    one = to_expr(tree(found[1][0].expr), {}, frozenset())
    if theorem.name not in SLOW_TAILS:
        with suppress(OutOfScope):
            assert abs(sympy.Float(gs.evaluate(one, digits=20)) - 1) < 1e-18, step
            return True
    # The evaluator has no quick bound for this tail, so two partial sums show its size.
    ends = [SLOW_TAILS.get(theorem.name, 60) * i for i in (1, 2)]
    near, far = (sympy.Float(gs.evaluate(one.xreplace({sympy.oo: sympy.S(end)}), digits=20)) for end in ends)
    assert abs(far - 1) < 20 * abs(far - near) + 1e-18 or abs(far - near) > 1e-5, step
    return bool(abs(far - near) <= 1e-5)


TRIALS = {f.__name__: f for f in (rewrite, replace, define, cite)}
