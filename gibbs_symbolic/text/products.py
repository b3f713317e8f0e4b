"""Factors that stand side by side, and how far a slash, a sum sign or a product sign reaches among them."""

from typing import TYPE_CHECKING, NamedTuple

from sympy import Expr, Product, S, Sum

from .algebra import add, multiply, negate, reciprocal
from .functions import over_range
from .source import Misread
from .tokens import MAX_DEPTH, too_deep
from .trees import Node, end, is_bare_call, kind, opener, scripts, start, unbraced

if TYPE_CHECKING:
    from .reader import Reader


_ATOMS = ("NAME", "NUMBER")


class _Item(NamedTuple):
    operator: str  # "*", "/", or "" when it only stands beside the item before it
    negative: bool
    node: Node


class _Factor(NamedTuple):
    value: Expr
    node: Node


def read(reader: "Reader", children: list[Node], distribute: bool = True) -> Expr:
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
    for before, item in zip(items, items[1:], strict=False):
        if not item.operator:
            _check_neighbours(before, item)
    return multiply(*(factor.value for factor in _factors(reader, items)), distribute=distribute)


def is_big(node: Node) -> bool:
    """Whether a node is a sum or product sign with its limits."""
    return kind(node) == "suffixed" and kind(node.children[0]) == "BIG"


def open_indices(node: Node, term: Expr) -> set[Expr]:
    """The indices in a term, if it has a sum or product sign whose reach no bracket ends."""
    if kind(node) != "product" or not any(map(is_big, node.children)):
        return set()
    return {index for big in term.atoms(Sum, Product) for index in big.variables}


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
    elif _is_scripted_letter(before.node) and opener(item.node) == "(" and kind(item.node.children[1]) in _ATOMS:
        cause = "is this a factor, or the argument of a function? For a factor, drop the brackets"
    elif kind(before.node) == "NUMBER" and (kind(first) == "NUMBER" or _is_common_fraction(first)):
        cause = "two numbers side by side are ambiguous: put a sign between them"
    elif kind(before.node) == "power" and end(before.node) == start(first) and not _ends_in_bracket(before.node):
        cause = "is this factor part of the exponent? Add brackets or a multiplication sign"
    else:
        return
    raise Misread(cause, start(item.node))


def _is_scripted_letter(node: Node) -> bool:
    return kind(node) == "suffixed" and kind(node.children[0]) == "NAME" and kind(node.children[-1]) != "BANG"


def _is_common_fraction(node: Node) -> bool:
    if kind(node) != "command" or node.children[0] != "frac":
        return False
    return all(kind(unbraced(part)) == "NUMBER" for part in node.children[1:])


def _ends_in_bracket(power: Node) -> bool:
    return kind(power.children[-1]) in ("bracket", "group")


def _factors(reader: "Reader", items: list[_Item]) -> list[_Factor]:
    factors: list[_Factor] = []
    for position, item in enumerate(items):
        if is_big(item.node):
            value, outside = _big(reader, item.node, items[position + 1 :])
            return [*factors, _factor(item, value), *outside]
        factors.append(_factor(item, reader.operand(item.node)))
    return factors


def _factor(item: _Item, value: Expr) -> _Factor:
    value = negate(value) if item.negative else value
    return _Factor(reciprocal(value) if item.operator == "/" else value, item.node)


def _big(reader: "Reader", sign: Node, following: list[_Item]) -> tuple[Expr, list[_Factor]]:
    """The sum or product that starts at a sign, and then the factors that it does not reach."""
    if not following or following[0].operator == "/":
        raise Misread("the term after this sign is missing; if it starts with a minus, bracket it", start(sign))
    if len(reader.indices) > MAX_DEPTH // 4:  # each sign costs several levels of the expression
        raise too_deep(start(sign))
    name = str(sign.children[0])
    index, low, high = _range(reader, sign)
    reader.indices.append(index)
    factors = _factors(reader, following)
    reader.indices.pop()
    reach = 1 + max((i for i, factor in enumerate(factors) if index in factor.value.free_symbols), default=0)
    if reach < len(factors) and not is_big(factors[reach].node):
        if name == "product":
            raise Misread("is this factor inside the product before it? Add brackets", start(factors[reach].node))
        reach = len(factors)
    term = multiply(*(factor.value for factor in factors[:reach]))
    return over_range(name, term, index, low, high), factors[reach:]


def _range(reader: "Reader", sign: Node) -> tuple[Expr, Expr, Expr]:
    """The index and limits, from k=a and b, from k>=a, or from a<=k<=b."""
    below, above = scripts(sign)
    parts = unbraced(below).children if below is not None and kind(unbraced(below)) == "relation" else []
    signs = [str(part) for part in parts[1::2]]
    if all(kind(child) != "BANG" for child in sign.children):
        if (signs == ["="] and above is not None) or signs in ([">="], [">"]):
            low = reader.limit(parts[2])
            high = (
                S.Infinity if above is None else (reader.argument if kind(above) == "NUMBER" else reader.limit)(above)
            )
            return reader.read(parts[0]), _moved(low, signs[0], 1), high
        if len(signs) == 2 and set(signs) <= {"<", "<="} and above is None:
            low, high = reader.limit(parts[0]), reader.limit(parts[4])
            return reader.read(parts[2]), _moved(low, signs[0], 1), _moved(high, signs[1], -1)
    raise Misread("give both limits, as in \\sum_{k=0}^{n}, \\sum_{0\\le k\\le n} or \\sum_{k\\ge 0}", start(sign))


def _moved(limit: Expr, sign: str, step: int) -> Expr:
    """The nearest value that a strict inequality allows."""
    return add(limit, S(step)) if sign in ("<", ">") and limit not in (S.Infinity, -S.Infinity) else limit
