"""Limits through the reals, and claims with O(), as a certificate holds them. A proved verdict trusts this file."""

from collections.abc import Collection
from typing import Any

import sympy

from ...errors import OutOfScope
from ...notation import BigO, stirling
from .json_trees import Tree, renamed


def through_the_reals(tree: Tree, names: Collection[str]) -> Tree:
    """The tree with its limits in these variables marked as limits through the reals."""
    if not names or not isinstance(tree, list):
        return tree
    parts = [through_the_reals(part, names) for part in tree]
    return [*parts, True, False] if tree[0] == "limit" and len(tree) == 3 and tree[1] in names else parts


def from_assumed_side(expr: Any, assumptions: Collection[Any]) -> Any:
    """A limit at a finite point is one from above if its variable is assumed to lie above, and likewise below."""
    gaps = [each.gts - each.lts for each in assumptions if getattr(each, "rel_op", "")[:1] in ("<", ">")]
    sided = {}
    for limit in expr.atoms(sympy.Limit):
        body, x, point, direction = limit.args
        for sign, side in ((1, "+"), (-1, "-")) if str(direction) == "+-" and x not in expr.free_symbols else ():
            distance = sign * (x - point)
            ratios = ((gap / distance).cancel() for gap in gaps)
            if distance.is_nonnegative or any(ratio.is_Rational and ratio > 0 for ratio in ratios):
                sided[limit] = sympy.Limit(body, x, point, side)
    with sympy.evaluate(False):
        return expr.xreplace(sided)


def limit_at(name: str, body: Tree, point: Tree | None, direction: str) -> Tree:
    """A limit at a finite point, or at minus infinity for `None`, as one at infinity through the reals.

    From both sides it is the limit from above plus a term that is 0 if the sides meet as fast as a small power.
    """
    if point is None:
        return ["limit", name, renamed(body, {name: ["*", -1, name]}), True, False]
    above, below = (renamed(body, {name: ["+", point, ["*", sign, ["^", name, -1]]]}) for sign in (1, -1))
    limit = ["limit", name, below if direction == "-" else above, True, False]
    gap = ["*", ["+", above, ["*", -1, below]], ["^", name, ["number", "1/100"]]]
    return ["+", limit, ["limit", name, gap, True, True]] if direction == "+-" else limit


def as_polynomial(body: Any, x: sympy.Symbol) -> Any:
    """A product with a Stirling number in x, as the polynomial that it equals wherever x is not 0; or else `None`.

    A polynomial is continuous, so its value is the limit. Each Stirling number is a polynomial in its parameters.
    """
    factors = list(sympy.Mul.make_args(body))
    powers = [each for each in factors if each == x or (each.is_Pow and each.base == x and not each.exp.has(x))]
    exponents = [each.as_base_exp()[1] for each in powers]
    rest = [each for each in factors if each not in powers]
    moving = [each for each in rest if each.has(x)]
    if sympy.Add(*exponents) != 0 or not moving or not all(isinstance(each, stirling) for each in moving):
        return None
    arguments = [*exponents, *(argument for each in moving for argument in each.args)]
    nodes = (node for argument in arguments for node in sympy.preorder_traversal(argument))
    is_plain = all(node.is_Add or node.is_Mul or node.is_Symbol or node.is_Rational for node in nodes)
    if not is_plain or any(count.has(x) for each in moving for count in each.args[:2]):
        return None
    return sympy.Mul(*rest, evaluate=False)


def bounded_ratio(lhs: Any, rhs: Any) -> tuple[Any, sympy.Symbol]:
    """For ``f = g + O(h)``, the ratio (f - g)/h that must be bounded, and the variable that grows."""
    sides = [sympy.Add.make_args(side) for side in (lhs, rhs)]
    orders = [term.as_coeff_Mul()[1] for terms in sides for term in terms if term.has(BigO)]
    if len(orders) != 1 or not isinstance(orders[0], BigO) or orders[0].args[0].has(BigO):
        raise OutOfScope("O() must stand once, as a term of one side")
    left, right = ([term for term in terms if not term.has(BigO)] for terms in sides)
    size, variable = orders[0].args
    with sympy.evaluate(False):
        return sympy.Mul(sympy.Add(*left, *(sympy.Mul(-1, term) for term in right)), sympy.Pow(size, -1)), variable
