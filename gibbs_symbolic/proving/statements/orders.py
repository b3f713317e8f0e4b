"""Limits through the reals, and claims with O(), as a certificate holds them. A proved verdict trusts this file."""

from collections.abc import Collection
from typing import Any

import sympy

from ...errors import OutOfScope
from ...notation import BigO
from .json_trees import Tree


def through_the_reals(tree: Tree, names: Collection[str]) -> Tree:
    """The tree with its limits in these variables marked as limits through the reals."""
    if not names or not isinstance(tree, list):
        return tree
    parts = [through_the_reals(part, names) for part in tree]
    return [*parts, True, False] if tree[0] == "limit" and len(tree) == 3 and tree[1] in names else parts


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
