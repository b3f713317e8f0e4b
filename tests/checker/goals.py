"""Random goals for the rules, and their values by the evaluator, which shares no algebra with the checker."""

from fractions import Fraction
from itertools import product

import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.checker.rules import apply
from gibbs_symbolic.checker.statements import goal_of, read_statement
from gibbs_symbolic.errors import Inapplicable, Undefined
from gibbs_symbolic.notation.sums import OuterSum
from gibbs_symbolic.proving.statements.json_trees import tree
from gibbs_symbolic.terms.cases import Cases
from gibbs_symbolic.terms.definedness import require_defined

HALF = ["number", "1/2"]
PARAMETER = Fraction(37, 101)
# A limit is compared with its term at this index, or at a nearer one if a power of the index would be too long.
FAR, TOLERANCE = 10**40, 1e-6


def plus(*parts):
    return ["+", *parts]


def times(*parts):
    return ["*", *parts]


def minus(a, b):
    return plus(a, times(-1, b))


def over(x):
    return ["^", x, -1]


def form(random, names, size=2):
    """A linear form. Zero is a likely slope, so that degenerate lengths, steps and limits come up."""
    return plus(*(times(random.choice([0, 0, 1, 1, 1, -1, 2]), name) for name in names), random.randint(-size, size))


def factor(random, names):
    a, b = form(random, names), form(random, names)
    base = random.choice([a, a, plus(a, "x"), plus(a, HALF)])
    return random.choice(
        [
            ["binomial", base, b],
            ["rising", base, b, random.choice([1, 1, 1, 0, -1, 2, "x"])],
            ["falling", base, b, 1],
            over(["gamma", a]),
            ["gamma", base],
            base,
            over(base),
            ["^", random.choice([-1, 2, 0, "x", a]), b],
            ["harmonic", a, random.choice([1, 2])],
            ["stirling", a, b, random.choice([0, "x", -1]), random.choice([0, 1, "x"]), 1],
            ["lah", a, b, random.choice([0, "x"])],
            ["if", a, b, 1],
        ]
    )


def term(random, names):
    return times(*(factor(random, names) for _ in range(random.choice([1, 1, 2]))))


def domain(random):
    bounds = [[">=", plus("n", random.randint(-2, 1))], [">=", "m"], [">", "x"], [">", minus(1, "x")]]
    return bounds + [[">=", form(random, "nm", 4)]] * (random.random() < 0.4)


def goal_for(expr, assuming):
    """The goal that the expression is zero, if the checker finds it defined."""
    fields = {"integers": ["n", "m"], "parameters": ["x"], "assuming": assuming, "weights": {}}
    sides, cell, scope = read_statement({**fields, "lhs": expr, "rhs": 0})
    require_defined(sides[0], cell)
    return goal_of(sides, cell), scope


def attempt(expr, assuming, step):
    """The goal, and those that the step leaves; None if the checker refuses either."""
    try:
        goal, scope = goal_for(expr, assuming)
        return goal, apply(goal, step, scope)
    except (Inapplicable, Cases):
        return None


def _sympy(node, point):
    """Nothing is simplified on the way, so a pole stays a pole."""
    if not isinstance(node, list):
        return sympy.oo if node is None else sympy.sympify(point[node] if isinstance(node, str) else node)
    head, *rest = node
    if head == "number":
        return sympy.Rational(rest[0])
    if head == "limit":
        geometric = any(part[0] == "^" and rest[0] in str(part[2]) for part in _parts(rest[1]))
        return _sympy(rest[1], point | {rest[0]: 10**7 if geometric else FAR})
    if head == "sum":
        index = sympy.Dummy()
        return OuterSum(_sympy(rest[3], point | {rest[0]: index}), (index, *(_sympy(x, point) for x in rest[1:3])))
    parts = [_sympy(part, point) for part in rest]
    if head == "if":
        return sympy.Piecewise((parts[1], parts[0].doit() >= 0), (parts[2], True), evaluate=False)
    if head == "stirling" and parts[4] != 1:
        return gs.connection(*parts[:2], -parts[4], -parts[2], -parts[3], evaluate=False)
    functions = {"+": sympy.Add, "*": sympy.Mul, "^": sympy.Pow}
    function = functions.get(head) or getattr(gs, head, None) or getattr(sympy, head)
    return function(*parts[: 4 if head == "stirling" else None], evaluate=False)


def _parts(node):
    return [node, *(part for x in node[1:] for part in _parts(x))] if isinstance(node, list) else []


def value(expr, point):
    """Exact, unless there is a limit or a series. An undefined value fails the test."""
    node = expr if isinstance(expr, (list, int, str)) else tree(expr)
    is_infinite = any(part[0] == "limit" or (part[0] == "sum" and part[3] is None) for part in _parts(node))
    found = None if is_infinite else gs.evaluate(_sympy(node, point))
    if found is not None and found.is_Rational:
        return found
    try:  # The shift keeps the ball away from zero, so that it has digits.
        return gs.evaluate(sympy.Add(_sympy(node, point), 1000, evaluate=False), digits=40) - 1000
    except Undefined:
        raise AssertionError(f"{node} is undefined at {point}") from None


def is_zero(number, scale=1):
    return number == 0 if number.is_Rational else abs(number) < TOLERANCE * (1 + abs(scale))


def contains(cell, point):
    values = ((gs.evaluate(_sympy(tree(form), point)), strict) for form, strict in cell.inequalities)
    return all(x > 0 if strict else x >= 0 for x, strict in values)


def points(cell, sizes=range(-1, 4)):
    grid = ({"n": n, "m": m, "x": PARAMETER} for n, m in product(sizes, repeat=2))
    return [point for point in grid if contains(cell, point)]
