"""Trials of the rules for integrals and derivatives, against mpmath's quadrature and differences."""

import mpmath

from gibbs_symbolic.proving.statements.json_trees import tree
from tests.checker.goals import HALF, attempt, form, minus, over, plus, times

DOMAIN = [[">=", "n"], [">=", "m"], [">", "x"], [">", minus(1, "x")]]
POINTS = [(0, 0), (2, 1)]

_FUNCTIONS = {
    "+": lambda *parts: mpmath.fsum(parts),
    "*": lambda *parts: mpmath.fprod(parts),
    "^": mpmath.power,
    "exp": mpmath.exp,
    "log": mpmath.log,
    "binomial": mpmath.binomial,
    "rising": lambda x, n, step: mpmath.fprod(x + i * step for i in range(int(n))),
    "falling": lambda x, n, step: mpmath.fprod(x - i * step for i in range(int(n))),
    "gamma": lambda x: mpmath.gamma(x) if x > 0 or x != int(x) else mpmath.inf,
    "harmonic": lambda x, p: mpmath.harmonic(x) if p == 1 else mpmath.zeta(p) - mpmath.zeta(p, x + 1),
}


def number(node, at):
    if not isinstance(node, list):
        return at[node] if isinstance(node, str) else mpmath.mpf(node)
    match node:
        case ["number", text]:
            return mpmath.fraction(*map(int, text.split("/")))
        case ["call", "%zeta", order]:
            return mpmath.zeta(number(order, at)) if order != 1 else +mpmath.euler
        case ["sum", k, low, high, body]:
            last = 300 if high is None else int(number(high, at))
            return mpmath.fsum(number(body, at | {k: mpmath.mpf(i)}) for i in range(int(number(low, at)), last + 1))
        case ["derivative", x, order, body]:
            return mpmath.diff(lambda y: number(body, at | {x: y}), at[x], int(number(order, at)))
        case ["integral", x, low, high, body]:
            ends = [number(low, at), mpmath.inf if high is None else number(high, at)]
            return mpmath.quad(lambda y: number(body, at | {x: y}), ends, maxdegree=4)
    return _FUNCTIONS[node[0]](*(number(part, at) for part in node[1:]))


def _follows(expr, step):
    """Where the lemmas that a step leaves are zero, its last goal has the value of the first."""
    if not (found := attempt(expr, DOMAIN, step)):
        return False
    *lemmas, last = (tree(goal.expr) for goal in found[1])
    with mpmath.workdps(20):
        for n, m in POINTS:
            at = {"n": mpmath.mpf(n), "m": mpmath.mpf(m), "x": mpmath.mpf(61) / 101, "#x": mpmath.mpf(0.7)}
            if all(abs(number(lemma, at | {"#1": mpmath.mpf(j)})) < 1e-9 for lemma in lemmas for j in (0, 1)):
                before = number(expr, at)
                assert abs(before - number(last, at)) < 1e-4 * (1 + abs(before)), (expr, step, n, m)
    return True


def _exponent(random):
    return plus(random.choice([0, 0, "x", HALF, "n", "m"]), random.choice([0, 0, 0, 1, -1, -1, -2]))


def _factor(random, finite):
    y, line = "y", plus(random.choice([1, 2, "x", "m"]), times(random.choice([1, HALF, times(-1, HALF)]), "y"))
    fall = ["exp", times(random.choice([-1, -2, times(-1, "x"), times(-1, "m")]), y)]
    common = [["^", y, _exponent(random)], ["log", y], fall, ["^", line, _exponent(random)]]
    if finite:
        cancelling = times(minus(1, ["^", y, _exponent(random)]), over(minus(1, y)))
        return random.choice([*common, ["^", minus(1, y), _exponent(random)], cancelling, over(y)])
    cancelling = times(minus(1, fall), ["^", y, random.choice([-1, -2])])
    return random.choice([*common, fall, cancelling, ["^", plus(1, ["^", y, 2]), -2], ["^", plus(y, 2), -3]])


def _integral(random, low=0):
    finite = random.random() < 0.5
    return ["integral", "y", low, 1 if finite else None, times(_factor(random, finite), _factor(random, finite))]


def integrate(random):
    name, c = random.choice([("linear", 1)] * 6 + [("power", 2), ("power", -1), ("exp", 1), ("log", 1), ("odds", 1)])
    expr, by = _integral(random), random.choice(["euler", "series", "series", "hurwitz", "bessel"])
    if by == "hurwitz":
        top = plus(["^", "y", _exponent(random)], random.choice([0, times(-1, ["^", "y", _exponent(random)])]))
        logs = ["^", times(-1, ["log", "y"]), random.choice([-1, 0, 1, 2, plus("n", 3), plus("x", 3)])]
        name, expr = "linear", ["integral", "y", 0, 1, times(top, logs, ["^", minus(1, "y"), random.randint(-1, 1)])]
    elif by == "bessel":
        a, b = (random.choice([1, 2, "x", "m", -1]) for _ in "ab")
        body = times(
            ["^", "y", plus(_exponent(random), HALF)], ["exp", times(-1, plus(times(a, "y"), times(b, over("y"))))]
        )
        name, expr = "linear", ["integral", "y", 0, None, body]
    return _follows(expr, {"rule": "integrate", "change": [name, c], "by": by})


def exchange(random):
    term = times(["^", "y", plus("k", random.randint(-1, 1))], form(random, "km"))
    body = plus(times(_factor(random, True), ["sum", "k", 0, "n", term]), random.choice([0, "y"]))
    return _follows(["integral", "y", 0, 1, body], {"rule": "exchange"})


def restart(random):
    return _follows(_integral(random, HALF), {"rule": "restart", "start": random.choice([0, 0, "x", -1])})


def rescale(random):
    shift, scale = random.choice([0, 1, "m"]), random.choice([2, -1, "x", 0, "m"])
    return _follows(_integral(random, HALF), {"rule": "rescale", "shift": shift, "scale": scale})


def antiderivative(random):
    """G is right wherever it is defined, so only its poles, its logarithm and its limits can betray the rule."""
    c, p = random.choice([0, 0, 1, "x", "m", -1]), _exponent(random)

    def pair(y):
        line, fall = plus(y, c), ["exp", times(-1, y)]
        return [
            (times(p, ["^", line, plus(p, -1)]), ["^", line, p]),
            (plus(["log", line], 1), times(line, ["log", line])),
            (times(minus(p, line), ["^", line, plus(p, -1)], fall), times(["^", line, p], fall)),
        ]

    i = random.randrange(3)
    step = {"rule": "antiderivative", "change": ["linear", 1], "antiderivative": pair("#x")[i][1], "others": []}
    return _follows(["integral", "y", random.choice([0, "x"]), random.choice([1, 2, None]), pair("y")[i][0]], step)


def _function(random):
    z = plus(times(random.choice([1, 2, "m"]), "x"), random.choice([1, "n"]))
    parts = [["^", z, _exponent(random)], ["log", z], ["gamma", z], ["harmonic", z, 2], ["binomial", z, "n"]]
    parts += [
        ["rising", z, "n", random.choice([1, 0, "x"])],
        ["falling", z, "m", 2],
        ["sum", "k", 0, "n", ["^", z, "k"]],
    ]
    return random.choice([*parts, ["integral", "y", 0, ["^", "x", 2], ["exp", "y"]], ["call", "f", z]])


def differentiate(random):
    order = random.choice([0, 1, 1, 2, "n", -1])
    return _follows(["derivative", "x", order, times(_function(random), _function(random))], {"rule": "differentiate"})


def derivatives(random):
    """The value is right from its start on, and wrong before it."""
    j, p = "#1", _exponent(random)
    body, value = random.choice(
        [
            (["^", "x", p], times(["falling", p, j, 1], ["^", "x", minus(p, j)])),
            (plus(["exp", "x"], random.choice([0, 1, "x"])), ["exp", "x"]),
        ]
    )
    step = {"rule": "derivatives", "index": j, "start": random.randint(-1, 2), "value": value}
    return _follows(["derivative", "x", plus("n", random.randint(-1, 2)), body], step)


TRIALS = {f.__name__: f for f in (integrate, exchange, restart, rescale, antiderivative, differentiate, derivatives)}
