"""The parse tree, and questions about its shape."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import lark
from lark import Tree

from ..scanning.tokens import MAX_DEPTH, Token, too_deep, with_calls_marked
from ..source import Misread

Node = Any  # a Tree or a Token


class _Lexer(lark.lexer.Lexer):
    def __init__(self, configuration: Any) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token(each.type, each.value, start_pos=each.start, end_pos=each.end) for each in tokens)


@cache
def _parser() -> lark.Lark:
    return lark.Lark.open("grammar.lark", rel_to=__file__, parser="lalr", lexer=_Lexer, maybe_placeholders=False)


def tree_of(tokens: list[Token], text: str) -> Tree:
    if not tokens:
        raise Misread("the formula is empty", 0)
    try:
        tree = _parser().parse(with_calls_marked(tokens))
    except lark.UnexpectedToken as error:
        token = error.token
        if token.type == "$END":
            raise Misread("the formula ends too early", tokens[-1].end) from None
        found = repr(text[token.start_pos : token.end_pos]) if token.end_pos > token.start_pos else "this"
        raise Misread(f"{found} was not expected here", token.start_pos) from None
    level = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level:
        raise too_deep(start(level[0]))
    return tree


def kind(node: Node) -> str:
    """The name of a node's rule or terminal."""
    return str(node.data if isinstance(node, Tree) else node.type)


def start(node: Node) -> int:
    while isinstance(node, Tree):
        node = node.children[0]
    return int(node.start_pos)


def end(node: Node) -> int:
    while isinstance(node, Tree):
        node = node.children[-1]
    return int(node.end_pos)


def tokens_of(node: Node) -> list[Node]:
    return list(node.scan_values(lambda _: True)) if isinstance(node, Tree) else [node]


def contents(node: Node) -> list[Node]:
    """The comma-separated items inside brackets or braces."""
    return list(node.children[1:-1:2])


def unbraced(node: Node) -> Node:
    """A node without the invisible braces around it."""
    while kind(node) == "group" and len(node.children) == 3:
        node = node.children[1]
    return node


def items(node: Node) -> list[Node]:
    """The comma-separated items of a subscript or superscript."""
    node = unbraced(node)
    return contents(node) if kind(node) == "group" else [node]


def opener(node: Node) -> str:
    """The visible bracket that a node opens with, or nothing."""
    return str(node.children[0]) if kind(node) == "bracket" else ""


def scripts(suffixes: list[Node]) -> tuple[Node | None, Node | None]:
    """The subscript and the superscript among the children of a `suffixed` node."""
    found: dict[str, Node] = {}
    for position, mark in enumerate(suffixes):
        if kind(mark) in ("SUB", "SUP"):
            if kind(mark) in found:
                raise Misread("a second subscript or superscript needs brackets", start(mark))
            found[kind(mark)] = suffixes[position + 1]
    return found.get("SUB"), found.get("SUP")


def is_argument_list(node: Node) -> bool:
    return opener(unbraced(node)) in ("(", "[", r"\{")


def is_bare_call(node: Node) -> bool:
    """Whether a node is like \\log x, where no bracket shows the end of the argument."""
    return kind(node) == "call" and not is_argument_list(node.children[-1])
