"""Trials of the rule for compositions and of the reading of blocks, against writing every sum and product out."""

from itertools import product

from sympy.utilities.iterables import partitions

from gibbs_symbolic.checker.rules import apply
from gibbs_symbolic.checker.statements import goal_of, read_statement
from gibbs_symbolic.errors import Inapplicable
from gibbs_symbolic.proving.statements.json_trees import tree
from gibbs_symbolic.proving.statements.unknown_sequences import restored
from gibbs_symbolic.terms.cases import Cases
from gibbs_symbolic.terms.definedness import require_defined
from tests.checker.goals import minus, over, plus, times, value

X = ["number", "37/101"]
SEQUENCES = {
    "s": lambda i: 1 + (i * i) % 3,
    "a": lambda i: ["number", f"{3 * i * i + 1}/{53 + 6 * i * i}"],
    "g": lambda i: ["number", f"{i * i + 2}/7"],
}


def whole(node):
    """The value of a tree of whole numbers."""
    if isinstance(node, int):
        return node
    return sum(map(whole, node[1:])) if node[0] == "+" else int(value(node, {}))


def written_out(node, names, sequences=SEQUENCES):
    """The tree with values for its names and entries, and with no sums or products."""

    def inner(part, more=None, entries=None):
        return written_out(part, names | (more or {}), sequences | (entries or {}))

    match node:
        case str():
            return names[node]
        case int() | ["number", _]:
            return node
        case ["call", name, index]:
            return sequences[name](whole(inner(index)))
        case ["if", form, yes, no]:
            return inner(yes if whole(inner(form)) >= 0 else no)
        case ["sum" | "prod" as head, name, low, high, body]:
            low, high = whole(inner(low)), whole(inner(high))
            assert high >= low - 1
            terms = [inner(body, {name: i}) for i in range(low, high + 1)]
            return plus(0, 0, *terms) if head == "sum" else times(1, 1, *terms)
        case ["compositions", name, n, k, least, body]:
            n, k = whole(inner(n)), whole(inner(k))
            found = [dict(enumerate(c, 1)) for c in product(range(least, n + 1), repeat=k) if sum(c) == n]
        case ["multiplicities", name, n, body]:
            n = whole(inner(n))
            found = [{j: m.get(j, 0) for j in range(1, n + 1)} for m in partitions(n)]
        case _:
            return [node[0], *map(inner, node[1:])]
    return plus(0, 0, *(inner(body, entries={name: parts.__getitem__}) for parts in found))


def statement(lhs, rhs=0, least_k=0, assuming=()):
    every = [[">=", plus(entry("s", "%i"), -1)], [">", entry("a", "%i")]]
    return {
        "integers": ["n", "k"],
        "parameters": ["x"],
        "sequences": {"s": "integer", "a": "real"},
        "assuming": [[">=", "n"], [">=", plus("k", -least_k)], [">", "x"], *every, *assuming],
        "weights": {},
        "lhs": lhs,
        "rhs": rhs,
    }


def entry(name, index="i"):
    return ["call", name, index]


def factorial(x):
    return ["gamma", plus(x, 1)]


def delta(i, j):
    return ["if", minus(i, j), ["if", minus(j, i), 1, 0], 0]


def _block_factor(random, size, other):
    size = plus(size, random.randint(-2, 1))
    return random.choice(
        [
            size,
            over(plus(size, 1)),
            factorial(size),
            over(factorial(size)),
            ["rising", other, size, random.choice([1, 1, 0, 2])],
            ["binomial", random.choice([other, 3]), size],
            ["^", random.choice([other, -1, 2]), size],
            plus(["^", size, 2], other),
            ["if", plus(size, -1), "x", 2],
            entry("g", size),
        ]
    )


def _over_blocks(random, outer=None):
    size = plus(entry("s"), delta("i", outer)) if outer else entry("s")
    other = random.choice(["x", entry("a"), "i", plus("i", "x")])
    body = times(*(_block_factor(random, size, other) for _ in range(random.choice([1, 2]))))
    low, high = (1, "k") if outer else (random.choice([0, 1, 1, 2, plus("n", 1)]), plus("k", random.randint(-1, 1)))
    return [random.choice(["sum", "prod"]), "i", low, high, body]


def _over_compositions(random):
    c, k = entry("c"), random.choice(["k", "k", "k", plus("k", 1), 2, 3])
    factor = _block_factor(random, c, random.choice(["x", "x", entry("a"), entry("s"), "i"]))
    first, last = entry("c", 1), entry("c", random.choice([2, "k"]))
    others = [
        1,
        first,
        times(first, last),
        ["sum", "i", 1, k, _block_factor(random, c, "x")],
        ["^", "x", ["sum", "i", 1, k, c]],
    ]
    body = times(["^", ["prod", "i", 1, k, factor], random.choice([1, 1, -1, 2])], random.choice(others))
    return ["compositions", "c", plus("n", random.randint(-1, 1)), k, random.choice([0, 1, 1, 2]), body]


def _over_multiplicities(random):
    m, mark = entry("m"), entry("m", random.choice([1, 2, "k"]))
    blocks = ["sum", "i", 1, "n", random.choice([m, m, times("i", m), times(plus("i", -1), m)])]
    weight = random.choice(["x", over("i"), entry("a"), plus("i", -1), over(factorial("i"))])
    factor = times(["^", weight, m], random.choice([over(factorial(m))] * 5 + [1, over(factorial(plus(m, 1)))]))
    marks = [1, 1, mark, ["^", mark, 2], ["falling", mark, "k", 1], ["binomial", mark, 2], ["^", 2, mark]]
    marks += [times(mark, entry("m", 1)), ["sum", "i", 1, "n", times("i", "i", m)]]
    body = times(["prod", "i", 1, "n", factor], _block_factor(random, blocks, "x"), random.choice(marks))
    return ["multiplicities", "m", "n", body]


def _opened(found):
    sides, cell, scope = read_statement(found)
    require_defined(sides[0], cell)
    return sides, cell, scope


def reading(random):
    """A statement that the checker reads is defined, lies in the cell and has the value of its reading."""
    expr = random.choice(
        [
            times(_over_blocks(random), ["^", _over_blocks(random), random.choice([1, -1])]),
            ["sum", "j", 1, "k", _over_blocks(random, "j")],
            _over_compositions(random),
            _over_multiplicities(random),
        ]
    )
    least_k, order = random.choice([0, 1, 1, 2]), random.choice([0, 1, -1])
    least_n = random.choice([0, 2])
    assuming = [[">=", times(order, minus("n", "k"))], [">=", plus("n", -least_n)]]
    found = statement(expr, least_k=least_k, assuming=assuming)
    try:
        sides, cell, scope = _opened(found)
    except (Inapplicable, Cases):
        return False
    read = restored(tree(sides[0]), scope.unknowns)
    forms = restored(["+", *(tree(form) for form, _ in cell.inequalities)], scope.unknowns)[1:]
    for n, k in product([0, 1, 2, 4], range(least_k, 4)):
        if order * (n - k) >= 0 and n >= least_n:
            names = {"n": n, "k": k, "x": X}
            assert value(written_out(read, names), {}) == value(written_out(expr, names), {}), (expr, n, k)
            for form, (_, strict) in zip(forms, cell.inequalities, strict=True):
                margin = value(written_out(form, names | {"%1": 1, "%2": 2, "%3": 3}), {})
                assert margin > 0 if strict else margin >= 0, (expr, form, n, k)
    return True


def compositions(random):
    """If the goals on the value hold as far as n = 4 and k = 3, the last goal has the value of the first there."""
    c, size, count, total = entry("c"), "N'", "K'", "sum(s, K')"
    stirling = times(factorial(count), ["stirling", size, count, "x", 0, 1], over(factorial(size)))
    least, factor, known = random.choice(
        [
            (1, 1, ["binomial", plus(size, -1), plus(count, -1)]),
            (0, 1, ["binomial", plus(size, count, -1), size]),
            (1, times(["rising", minus(1, "x"), plus(c, -1), 1], over(factorial(c))), stirling),
            (0, ["binomial", entry("s"), c], ["binomial", total, size]),
            (1, "i", times(factorial(count), ["binomial", plus(size, -1), plus(count, -1)])),
        ]
    )
    errors = [0, 0, 0, 0, delta(count, 1), delta(size, count), delta(size, 0), delta(count, 0), times(known, count)]
    guess, least = plus(known, random.choice(errors)), random.choice([least, least, least, 0, 1])
    found = statement(["compositions", "c", plus("n", -1), "k", least, ["prod", "i", 1, "k", factor]])
    step = {"rule": "compositions", "values": [{"value": guess, "by_size": random.random() < 0.3}]}
    try:
        sides, cell, scope = _opened(found)
        start, longer, last = (
            restored(tree(each.expr), scope.unknowns) for each in apply(goal_of(sides, cell), step, scope)
        )
    except (Inapplicable, Cases, KeyError):
        return False

    def at(node, **names):
        size, count = names.get("n"), names.get("k")
        return value(written_out(node, {"x": X, "N'": size, "K'": count, "%1": count + 1, **names}), {})

    if all(at(start, n=n, k=0) == 0 for n in range(least, 4)) and all(
        at(longer, n=n, k=k) == 0 for k in (1, 2) for n in range(least * (k + 1), 4)
    ):
        for n, k in product(range(5), range(4)):
            assert at(last, n=n, k=k) == at(found["lhs"], n=n, k=k), (found, step, n, k)
        return True
    return False


TRIALS = {"compositions": compositions}
