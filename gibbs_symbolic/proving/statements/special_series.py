"""Special functions as the series and the gamma functions that define them. A proved verdict trusts this file.

Where a series diverges the checker finds the statement undefined, so no analytic continuation is claimed.
"""

from collections.abc import Callable
from typing import Any

import sympy

from ...checker.statements import names_in
from ...errors import OutOfScope
from ...terms.letters import unused_names
from .json_trees import Tree

ZETA = "%zeta"
_PI: Tree = ["^", ["gamma", ["number", "1/2"]], 2]


def _over(x: Tree) -> Tree:
    return ["^", x, -1]


def _index(*trees: Tree) -> str:
    return next(unused_names(set(names_in(["+", *trees])), "j", "j", start=1))


def _hyper(upper: list[Tree], lower: list[Tree], z: Tree) -> Tree:
    j = _index(*upper, *lower, z)
    factors = [*(["rising", a, j, 1] for a in upper), *(_over(["rising", b, j, 1]) for b in (*lower, 1))]
    return ["sum", j, 0, None, ["*", *factors, ["^", z, j]]]


def _hurwitz(s: Tree, x: Tree = 1) -> Tree:
    if x == 1 and isinstance(s, int) and s >= 2:
        return ["call", ZETA, s]
    j, minus_s = _index(s, x), ["*", -1, s]
    return ["sum", j, 1, None, ["^", j, minus_s]] if x == 1 else ["sum", j, 0, None, ["^", ["+", j, x], minus_s]]


def _polygamma(m: Tree, x: Tree) -> Tree:
    """Of an order that is not a number. As the sum over the one index m, it is undefined unless m is an integer."""
    value = ["*", ["^", -1, ["+", m, 1]], ["gamma", ["+", m, 1]], _hurwitz(["+", m, 1], x)]
    return ["sum", _index(value), m, m, value]


def _sine(x: Tree, shift: Tree = 0) -> Tree:
    """sin(pi (x + shift)), by the reflection formula."""
    y = ["+", x, shift]
    return ["*", _PI, _over(["gamma", y]), _over(["gamma", ["+", 1, ["*", -1, y]]])]


def _cosine(x: Tree) -> Tree:
    return _sine(x, ["number", "1/2"])


def _hyperbolic(x: Tree, sign: int) -> Tree:
    return ["*", ["number", "1/2"], ["+", ["exp", x], ["*", sign, ["exp", ["*", -1, x]]]]]


_OF_HALF_TURNS: dict[Any, Callable[[Tree], Tree]] = {
    sympy.sin: _sine,
    sympy.cos: _cosine,
    sympy.tan: lambda x: ["*", _sine(x), _over(_cosine(x))],
    sympy.cot: lambda x: ["*", _cosine(x), _over(_sine(x))],
}
_OF_ARGUMENTS: dict[Any, Callable[..., Tree]] = {
    sympy.zeta: _hurwitz,
    sympy.cosh: lambda x: _hyperbolic(x, 1),
    sympy.sinh: lambda x: _hyperbolic(x, -1),
    sympy.tanh: lambda x: ["*", _hyperbolic(x, -1), _over(_hyperbolic(x, 1))],
}


def special_tree(expr: Any, to_tree: Callable[[Any], Tree]) -> Tree | None:
    """The tree of one of these functions, or `None` for any other expression."""
    if isinstance(expr, sympy.hyper):
        return _hyper(list(map(to_tree, expr.ap)), list(map(to_tree, expr.bq)), to_tree(expr.argument))
    if expr.func is sympy.polygamma and not expr.args[0].is_number:
        return _polygamma(*map(to_tree, expr.args))
    if expr.func in _OF_HALF_TURNS:
        if (turns := sympy.expand_mul(expr.args[0] / sympy.pi)).has(sympy.pi):
            raise OutOfScope(f"the argument of {expr} is not pi times a polynomial")
        return _OF_HALF_TURNS[expr.func](to_tree(turns))
    return _OF_ARGUMENTS[expr.func](*map(to_tree, expr.args)) if expr.func in _OF_ARGUMENTS else None
