"""Factors that stand side by side, and how far a slash, or the sign of a sum, product or limit, reaches among them."""

from itertools import pairwise
from typing import NamedTuple

from sympy import Expr, Limit, Product, Sum

from ..algebra import multiply, negate, reciprocal
from ..names import could_name_family
from ..scanning.tokens import MAX_DEPTH, too_deep
from ..source import Misread, UnknownNotation
from . import dots, ranges
from .reader import Reader
from .trees import Node, end, is_bare_call, kind, opener, start, unbraced

_ATOMS = ("NAME", "NUMBER")


class _Item(NamedTuple):
    operator: str  # "*", "/", or "" when it only stands beside the item before it
    negative: bool
    node: Node


class _Factor(NamedTuple):
    value: Expr
    node: Node


def read(reader: Reader, children: list[Node], distribute: bool = True) -> Expr:
    items, operator, negative = [], "", False
    for position, child in enumerate(children):
        if kind(child) in ("TIMES", "SLASH"):
            operator = str(child)
        elif kind(child) == "SIGN":
            _check_sign(*children[position - 2 : position + 1])
            negative = child == "-"
        else:
            items.append(_Item(operator, negative, child))
            operator, negative = "", False
    for before, item in pairwise(items):
        if not item.operator:
            _check_neighbours(before, item)
    return _product(reader, _factors(reader, items), distribute)


def _product(reader: Reader, factors: list[_Factor], distribute: bool = True) -> Expr:
    return multiply(*dots.filled(reader, "product", [factor.value for factor in factors]), distribute=distribute)


def is_big(node: Node) -> bool:
    """Whether a node is a sum or product sign with its limits."""
    node = unbraced(node)
    return kind(node) == "suffixed" and kind(node.children[0]) == "BIG"


def open_indices(node: Node, term: Expr) -> set[Expr]:
    """The indices in a term, if it has a sum or product sign whose reach no bracket ends."""
    if kind(node) != "product" or not any(map(is_big, node.children)):
        return set()
    indices = {index for big in term.atoms(Sum, Product) for index in big.variables}
    return indices | {each.args[1] for each in term.atoms(Limit)}


def _check_sign(factor: Node, operator: Node, sign: Node) -> None:
    is_attached = end(factor) == start(operator) and end(operator) < start(sign)
    if (
        kind(factor) == "NAME"
        and end(operator) - start(operator) == 1
        and operator == "*"
        and (sign == "+" or is_attached)
    ):
        raise Misread(
            f"is this star part of the name? Write {factor}_star, or bracket the next factor", start(operator)
        )


def _check_neighbours(before: _Item, item: _Item) -> None:
    first = item.node.children[0] if kind(item.node) in ("suffixed", "power") else item.node
    if is_big(before.node):
        return
    if before.operator == "/":
        cause = "is this factor above or below the slash? Add brackets or a multiplication sign"
    elif is_bare_call(before.node):
        cause = "is this factor inside the function before it? Add brackets"
    elif _is_scripted_letter(before.node) and _could_be_argument(before.node.children[0], item.node):
        cause = "is this a factor, or the argument of a function? For a factor, put a multiplication sign before it"
        raise Misread(cause, start(item.node), UnknownNotation)
    elif kind(before.node) == "NUMBER" and (kind(first) == "NUMBER" or _is_common_fraction(first)):
        cause = "two numbers side by side are ambiguous: put a sign between them"
    elif kind(before.node) == "power" and end(before.node) == start(first) and not _ends_in_bracket(before.node):
        cause = "is this factor part of the exponent? Add brackets or a multiplication sign"
    else:
        return
    raise Misread(cause, start(item.node))


def _is_scripted_letter(node: Node) -> bool:
    return kind(node) == "suffixed" and kind(node.children[0]) == "NAME" and kind(node.children[-1]) != "BANG"


def _could_be_argument(letter: Node, node: Node) -> bool:
    if kind(node) == "suffixed" and len(node.children) == 3 and kind(node.children[1]) == "SUP":
        node = node.children[0]
    return opener(node) == "(" and (kind(node.children[1]) in _ATOMS or could_name_family(str(letter)))


def _is_common_fraction(node: Node) -> bool:
    if kind(node) != "command" or node.children[0] != "frac":
        return False
    return all(kind(unbraced(part)) == "NUMBER" for part in node.children[1:])


def _ends_in_bracket(power: Node) -> bool:
    return kind(power.children[-1]) in ("bracket", "group")


def _factors(reader: Reader, items: list[_Item]) -> list[_Factor]:
    factors: list[_Factor] = []
    for position, item in enumerate(items):
        if is_big(item.node):
            value, outside = _big(reader, unbraced(item.node), items[position + 1 :])
            return [*factors, _factor(item, value), *outside]
        factors.append(_factor(item, dots.DOTS if kind(item.node) == "DOTS" else reader.operand(item.node)))
    return factors


def _factor(item: _Item, value: Expr) -> _Factor:
    value = negate(value) if item.negative else value
    return _Factor(reciprocal(value) if item.operator == "/" else value, item.node)


def _big(reader: Reader, sign: Node, following: list[_Item]) -> tuple[Expr, list[_Factor]]:
    """The sum or product that starts at a sign, and then the factors that it does not reach."""
    if not following or following[0].operator == "/":
        raise Misread("the term after this sign is missing; if it starts with a minus, bracket it", start(sign))
    if len(reader.indices) > MAX_DEPTH // 4:  # each sign costs several levels of the expression
        raise too_deep(start(sign))
    name = str(sign.children[0])
    scope = ranges.scope(reader, sign)
    factors = _factors(scope.reader, following)
    reach = 1 + max((i for i, factor in enumerate(factors) if scope.is_bound(factor.value)), default=0)
    if reach < len(factors) and not is_big(factors[reach].node):
        if name == "product":
            raise Misread("is this factor inside the product before it? Add brackets", start(factors[reach].node))
        reach = len(factors)
    return scope.total(_product(scope.reader, factors[:reach])), factors[reach:]
