"""From SymPy expressions to the JSON trees of a certificate. A proved verdict trusts this file."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from math import factorial
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ... import notation
from ...arithmetic import exact, to_fmpq
from ...checker.statements import names_in
from ...errors import OutOfScope
from ...notation import falling, rising
from ...notation.partition_sums import PartitionSum, sum_compositions
from ...terms.sequences import SEQUENCES
from .json_trees import Tree, number_tree, renamed
from .orders import as_polynomial, limit_at
from .special_series import ZETA, special_tree

_UNDEFINED: Tree = ["^", 0, -1]
FLOOR = "%floor"
# More factors than any formula is written with.
LONG_PRODUCT = 40
HEADS: dict[str, Any] = {
    "+": sympy.Add,
    "*": sympy.Mul,
    "exp": sympy.exp,
    "log": sympy.log,
    "floor": sympy.floor,
    "binomial": sympy.binomial,
    "rising": rising,
    "falling": falling,
}
_NAMES = {function: head for head, function in HEADS.items()}
ROWS = {getattr(notation, row.name): row for row in SEQUENCES}
_CHOICES = (sympy.Min, sympy.Max, sympy.Abs, sympy.Piecewise)


def _minus(a: Tree, b: Tree) -> Tree:
    return ["+", a, ["*", -1, b]]


def name_of(symbol: sympy.Symbol) -> str:
    """Symbols are matched by name, but a `Dummy` is only itself."""
    return f"{symbol.name}_{symbol.dummy_index}" if isinstance(symbol, sympy.Dummy) else symbol.name


def _if(condition: Any, yes: Tree, no: Tree) -> Tree:
    """A choice between two trees. Conditions must compare integers."""
    if condition in (sympy.true, sympy.false):
        return yes if condition else no
    if isinstance(condition, (sympy.And, sympy.Or)):
        for part in condition.args:
            yes, no = (_if(part, yes, no), no) if isinstance(condition, sympy.And) else (yes, _if(part, yes, no))
        return yes if isinstance(condition, sympy.And) else no
    if not isinstance(condition, sympy.Rel):
        raise OutOfScope(f"the condition {condition} is not an inequality")
    up, down = (to_tree(condition.args[i] - condition.args[1 - i]) for i in (0, 1))
    return {
        ">=": ["if", up, yes, no],
        "<": ["if", up, no, yes],
        "<=": ["if", down, yes, no],
        ">": ["if", down, no, yes],
        "==": ["if", up, ["if", down, yes, no], no],
        "!=": ["if", up, ["if", down, no, yes], yes],
    }[condition.rel_op]


def _branches(choice: Any) -> list[tuple[Any, Any]]:
    if isinstance(choice, sympy.Piecewise):
        return [tuple(pair) for pair in choice.args]
    first, rest = choice.args[0], -choice.args[0] if isinstance(choice, sympy.Abs) else choice.func(*choice.args[1:])
    if rest.has(*_CHOICES) or first.has(*_CHOICES):
        raise OutOfScope(f"{choice} chooses among more than two values")
    return [
        (first, (sympy.Le if isinstance(choice, sympy.Min) else sympy.Ge)(first, rest, evaluate=False)),
        (rest, sympy.true),
    ]


def is_over_blocks(node: Any) -> bool:
    """Whether this is a sum over partitions, or a product whose term or limits hold entries of a sequence."""
    return isinstance(node, PartitionSum) or (isinstance(node, sympy.Product) and node.has(AppliedUndef))


def _outside_blocks(node: Any) -> Iterator[Any]:
    if not (is_over_blocks(node) or (isinstance(node, sympy.Sum) and node.has(AppliedUndef))):
        yield node
        for part in node.args:
            yield from _outside_blocks(part)


def _choice_in(*parts: Any) -> Any:
    """A minimum, maximum, absolute value or piecewise function in parts that must be polynomials without it."""
    nodes = [node for part in parts for node in _outside_blocks(part)]
    if any(
        isinstance(node, (sympy.Sum, sympy.Product, sympy.Limit, sympy.Integral, sympy.Derivative)) for node in nodes
    ):
        raise OutOfScope("an exponent, a limit or an argument of a function holds a sum")
    choice = next((node for node in nodes if isinstance(node, _CHOICES)), None)
    if choice is not None and sum(part.count(choice) for part in parts) > nodes.count(choice):
        raise OutOfScope(f"{choice} stands both inside and outside a sum, which may bind a name in it")
    return choice


def _chosen(choice: Any, parts: Sequence[Any], build: Callable[..., Tree]) -> Tree:
    """Build a tree from the parts, case by case of a choice in them."""
    tree = _UNDEFINED
    for value, condition in reversed(_branches(choice)):
        with sympy.evaluate(False):
            case = [part.xreplace({choice: value}) for part in parts]
        tree = _if(condition, build(*case), tree)
    return tree


def _linear_factors(factor: Any, index: sympy.Symbol) -> list[tuple[Any, int]]:
    """Factors, each linear in the index or free of it, with their exponents. No pole is cancelled."""
    base, exponent = factor.as_base_exp()
    if not factor.has(index):
        return [(factor, 1)]
    powers = [power for power in base.atoms(sympy.Pow) if power.has(index)]
    plain = (
        exponent.is_Integer and base.is_rational_function(index) and all(p.base.is_polynomial(index) for p in powers)
    )
    if plain and (exponent > 0 or base.is_polynomial(index)):
        found = []
        for part, sign in zip(base.as_numer_denom(), (1, -1), strict=True):
            content, lines = sympy.factor_list(part)
            found += [(line, sign * count * int(exponent)) for line, count in [(content, 1), *lines]]
        if all(not line.diff(index).has(index) for line, _ in found):
            return found
    raise OutOfScope(f"the product of {factor} is not one of linear factors")


def _product(body: Any, index: sympy.Symbol, low: Any, high: Any) -> Tree:
    """A finite product, as rising factorials."""
    whole = (
        c.is_Integer and (x.is_Symbol or x == 1)
        for end in (low, high)
        for x, c in end.expand().as_coefficients_dict().items()
    )
    if not all(whole) or low.is_infinite or high.is_infinite:
        raise OutOfScope("a limit of a product is not a whole linear form")
    length, factors = to_tree(high - low + 1), []
    for line, exponent in (each for factor in sympy.Mul.make_args(body) for each in _linear_factors(factor, index)):
        first = to_tree(line.subs(index, low))
        run = ["rising", first, length, to_tree(line.diff(index))] if line.has(index) else ["^", first, length]
        factors.append(["^", run, int(exponent)])
    return ["if", length, ["*", *factors], _UNDEFINED]


def _sum(kind: Any, body: Any, index: sympy.Symbol, low: Any, high: Any) -> Tree:
    if (choice := _choice_in(low, high)) is not None:
        return _chosen(choice, (low, high), partial(_sum, kind, body, index))
    if kind is sympy.Product and any(part.has(AppliedUndef) for part in (body, low, high)):
        return ["prod", name_of(index), to_tree(low), to_tree(high), to_tree(body)]
    if kind is sympy.Product:
        return _product(body, index, low, high)
    name, term = name_of(index), to_tree(body)
    if low is sympy.oo or high is -sympy.oo:
        return _UNDEFINED
    if low is -sympy.oo:
        downward = [
            "sum",
            name,
            1 if high is sympy.oo else to_tree(-high),
            None,
            renamed(term, {name: ["*", -1, name]}),
        ]
        return ["+", downward, ["sum", name, 0, None, term]] if high is sympy.oo else downward
    return ["sum", name, to_tree(low), None if high is sympy.oo else to_tree(high), term]


def _integral(body: Tree, limit: Any) -> Tree:
    if len(limit) != 3:
        raise OutOfScope("an integral without limits")
    x, low, high = limit
    if low is sympy.oo or high is -sympy.oo:
        return _UNDEFINED if low is high else ["*", -1, _integral(body, (x, high, low))]
    return [
        "integral",
        to_tree(x),
        *(None if end in (sympy.oo, -sympy.oo) else to_tree(end) for end in (low, high)),
        body,
    ]


def _derivative(free: set[str], body: Tree, by: Any) -> Tree:
    if not by[0].is_Symbol:
        raise OutOfScope(f"a derivative by {by[0]}, which is not a symbol")
    x, order = map(to_tree, by)
    return ["derivative", x, order, body] if x in free else ["*", ["^", 0, order], body]


def _incomplete_gamma(a: Tree, low: Tree, high: Tree) -> Tree:
    return ["integral", "%t", low, high, ["*", ["^", "%t", ["+", a, -1]], ["exp", ["*", -1, "%t"]]]]


def _long_product(factors: tuple[Any, ...]) -> Tree:
    """SymPy multiplies out ``ff(n, 5000)``; this gathers runs of consecutive factors again."""
    runs: dict[Any, list[list[Any]]] = defaultdict(list)
    for constant, rest in sorted((factor.as_coeff_Add() for factor in factors), key=lambda pair: pair[0]):
        if runs[rest] and sum(runs[rest][-1]) == constant and rest.is_polynomial() and rest:
            runs[rest][-1][1] += 1
        else:
            runs[rest].append([constant, 1])
    starts = ((to_tree(rest + first), length) for rest, found in runs.items() for first, length in found)
    return ["*", *(start if length == 1 else ["rising", start, length, 1] for start, length in starts)]


def _polygamma(order: Tree, x: Tree) -> Tree:
    """By harmonic numbers, with Euler's constant and the values of zeta as unknown constants."""
    if not isinstance(order, int) or not 0 <= order < 20:
        raise OutOfScope("a polygamma function whose order is not a small whole number")
    return [
        "*",
        (-1) ** order * factorial(order),
        _minus(["harmonic", ["+", x, -1], order + 1], ["call", ZETA, order + 1]),
    ]


def with_real_floors(tree: Tree, parameters: frozenset[str]) -> Tree:
    """The floor of a real number as an unknown function: what holds for every function holds for that one."""
    if not isinstance(tree, list) or tree[0] == "number":
        return tree
    if tree[0] == "floor" and parameters.intersection(names_in(tree)):
        return ["call", FLOOR, with_real_floors(tree[1], parameters)]
    inside = parameters - {tree[1]} if tree[0] in ("sum", "limit", "prod") else parameters
    return [with_real_floors(part, inside) for part in tree]


def to_tree(expr: Any) -> Tree:
    if isinstance(expr, (sympy.Symbol, AppliedUndef)):
        if not expr.is_commutative or expr.is_extended_real is False or expr.is_finite is False:
            raise OutOfScope(f"{expr} is declared not to be a real number")
        if expr.name.startswith(("%", "#")):
            raise OutOfScope(f"the name {expr.name} starts with a sign that certificates keep for their own names")
    if isinstance(expr, sympy.Symbol):
        return name_of(expr)
    if expr.is_Rational or expr.is_Float:
        return number_tree(to_fmpq(exact(expr, "a number")))
    if isinstance(expr, PartitionSum):
        head = "compositions" if isinstance(expr, sum_compositions) else "multiplicities"
        return [head, expr.name, *map(to_tree, expr.args[2:]), to_tree(expr.function)]
    if isinstance(expr, (sympy.Sum, sympy.Product)):
        *inner, outer = expr.limits
        kind = sympy.Sum if isinstance(expr, sympy.Sum) else sympy.Product
        return _sum(kind, expr.func(expr.function, *inner) if inner else expr.function, *outer)
    if isinstance(expr, sympy.Limit) and expr.args[2] is sympy.oo:
        return ["limit", name_of(expr.args[1]), to_tree(expr.args[0])]
    if isinstance(expr, sympy.Integral):
        return reduce(_integral, expr.limits, to_tree(expr.function))
    if isinstance(expr, sympy.Derivative):
        return reduce(partial(_derivative, {*map(name_of, expr.free_symbols)}), expr.variable_count, to_tree(expr.expr))
    if isinstance(expr, sympy.Limit) and not expr.args[1].is_integer and not expr.args[2].has(expr.args[1]):
        point = None if expr.args[2] is -sympy.oo else to_tree(expr.args[2])
        if point is not None and (polynomial := as_polynomial(*expr.args[:2])) is not None:
            return renamed(to_tree(polynomial), {name_of(expr.args[1]): point})
        return limit_at(name_of(expr.args[1]), to_tree(expr.args[0]), point, str(expr.args[3]))
    if isinstance(expr, _CHOICES):
        return _chosen(expr, [expr], to_tree)
    if expr.is_Pow and (choice := _choice_in(expr.exp)) is not None:
        return _chosen(choice, [expr.exp], lambda exponent: to_tree(sympy.Pow(expr.base, exponent, evaluate=False)))
    if isinstance(expr, sympy.Function) and (choice := _choice_in(*expr.args)) is not None:
        return _chosen(choice, [expr], to_tree)
    if expr is sympy.pi or (expr.is_Pow and expr.base is sympy.pi):
        return ["^", ["gamma", ["number", "1/2"]], to_tree(2 * expr.as_base_exp()[1])]
    if expr.is_Mul and len(expr.args) > LONG_PRODUCT:
        return _long_product(expr.args)
    if isinstance(expr, sympy.KroneckerDelta):
        (i, j), ends = expr.args[:2], expr.args[2] if expr.args[2:] else ()
        inside = [compare(end, i, evaluate=False) for compare, end in zip((sympy.Le, sympy.Ge), ends, strict=False)]
        return reduce(lambda yes, condition: _if(condition, yes, 0), [sympy.Eq(i, j, evaluate=False), *inside], 1)
    if (special := special_tree(expr, to_tree)) is not None:
        return special
    if isinstance(expr, AppliedUndef):
        return ["call", expr.name, *map(to_tree, expr.args)]
    if expr.func is sympy.bernoulli and len(expr.args) == 1:  # SymPy's B_1 is +1/2.
        return ["*", ["^", -1, to_tree(expr.args[0])], ["bernoulli", to_tree(expr.args[0])]]
    if expr.func is sympy.log and len(expr.args) == 2:
        raise OutOfScope("a logarithm to another base")
    if (row := ROWS.get(expr.func)) and len(expr.args) == len(row.indices) + len(row.parameters):
        return [row.stored[0], *map(to_tree, expr.args), *row.stored[1:]]
    if expr.func in _NAMES:
        return [_NAMES[expr.func], *map(to_tree, expr.args)]
    if expr.func in _SPELLINGS:
        return _SPELLINGS[expr.func](*map(to_tree, expr.args))
    raise OutOfScope(f"{expr.func.__name__} is not among the functions that the prover knows")


_SPELLINGS: dict[Any, Callable[..., Tree]] = {
    sympy.Pow: lambda base, exponent: ["^", base, exponent],
    sympy.gamma: lambda x: ["gamma", x],
    sympy.factorial: lambda n: ["gamma", ["+", n, 1]],
    sympy.rf: lambda x, n: ["rising", x, n, 1],
    sympy.ff: lambda x, n: ["falling", x, n, 1],
    sympy.harmonic: lambda n, order=1: ["harmonic", n, order],
    sympy.beta: lambda *x: ["*", ["gamma", x[0]], ["gamma", x[-1]], ["^", ["gamma", ["+", x[0], x[-1]]], -1]],
    sympy.catalan: lambda n: ["*", ["binomial", ["*", 2, n], n], ["^", ["+", n, 1], -1]],
    sympy.ceiling: lambda x: ["*", -1, ["floor", ["*", -1, x]]],
    sympy.Mod: lambda a, b: _minus(a, ["*", b, ["floor", ["*", a, ["^", b, -1]]]]),
    sympy.uppergamma: lambda a, x: _incomplete_gamma(a, x, None),
    sympy.lowergamma: lambda a, x: _incomplete_gamma(a, 0, x),
    sympy.polygamma: _polygamma,
    type(sympy.EulerGamma): lambda: ["call", ZETA, 1],
    sympy.UnevaluatedExpr: lambda x: x,
    type(sympy.E): lambda: ["exp", 1],
    type(sympy.zoo): lambda: _UNDEFINED,
    type(sympy.nan): lambda: _UNDEFINED,
}
