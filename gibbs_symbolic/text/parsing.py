"""Read a formula from plain text or LaTeX. The text is matched against a grammar, and is never run as code."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import sympy

from ..errors import GibbsError, TooLarge
from .algebra import joined
from .chains import Chain, named_quantity, symbols_in, with_names
from .reading.ambiguities import Text, refuse_ambiguous
from .reading.meanings import MEANINGS
from .reading.reader import Reader
from .reading.trees import Node, kind, tokens_of, tree_of, unbraced
from .scanning import plain, tex
from .source import Misread
from .subscripted import unified
from .writing.plain_printing import whole_text

MAX_LENGTH = 20_000  # about ten pages of one formula, which is still read within a second or so
_DEFINING = re.compile(r":=|coloneqq|triangleq|def|(?P<right>=:|eqqcolon)")
Symbols = Mapping[str, sympy.Symbol] | None


def parse(text: str, falling: bool = False, symbols: Symbols = None) -> Any:
    r"""The expression, or the unevaluated equation or inequality, that plain text or LaTeX spells.

    ``(x)_n`` is a rising factorial, unless ``falling``. A name becomes a plain symbol, unless ``symbols`` has one
    for it. A chain such as ``a = b = c`` gives the ``And`` of its links.

    >>> parse(r"\binom{m}{k^{*}} (1-\gamma)_{k-1}")
    binomial(m, k_star)*rising(1 - gamma, k - 1)
    >>> parse("sum(k, k, 0, n) = n(n+1)/2")
    Eq(Sum(k, (k, 0, n)), n*(n + 1)/2)
    """
    with _reading(text, falling, symbols) as (reader, nodes):
        node = _only(nodes)
        parts = unified(reader.relations(node) if kind(node) == "relation" else [reader.limit(node)])
        return joined(sympy.And, parts)


def parse_sides(text: str, falling: bool = False, symbols: Symbols = None) -> list[sympy.Expr]:
    """The sides of ``a = b = c``, in order."""
    chain = parse_chain(text, falling, symbols)
    if set(chain.signs) - {"="}:
        raise GibbsError("an equation was expected, not an inequality")
    return list(chain.sides)


def parse_chain(text: str, falling: bool = False, symbols: Symbols = None) -> Chain:
    """The chain ``a = b <= c``. An expression is one side, and what ``:=`` defines is only a name."""
    with _reading(text, falling, symbols) as (reader, nodes):
        node = _only(nodes)
        sides = unified(reader.sides(node))
        signs = node.children[1::2] if kind(node) == "relation" else []
        for place, sign in enumerate(signs):
            if sign == "!=":
                raise Misread("'not equal' can be a condition, but not a claim", sign.start_pos)
            if defining := _DEFINING.search(text, sign.start_pos, sign.end_pos):
                defined = place + bool(defining["right"])
                sides[defined] = named_quantity(whole_text(sides[defined]))
        # With no harmonic number or sum to go with it, this is the Laplace exponent and not the digamma function.
        if (variable := _argument_of_psi(node)) and not _could_be_digamma(sides[1:]):
            sides[0] = named_quantity(f"psi({variable})")
        return Chain(tuple(sides), tuple(map(str, signs)))


def parse_statement(
    text: str, conditions: Iterable[str], falling: bool, symbols: Mapping[str, sympy.Symbol]
) -> tuple[Chain, list[sympy.Rel]]:
    """The chain of a statement and its conditions, read in the same symbols."""
    sides, signs = parse_chain(text, falling, symbols)
    known = {**symbols_in(sides), **symbols}
    relations = [relation for each in conditions for relation in parse_conditions(each, known, falling)]
    return Chain(tuple(with_names(sides, relations)), signs), relations


def parse_conditions(text: str, symbols: Symbols = None, falling: bool = False) -> list[sympy.Rel]:
    """The inequalities in a comma-separated list. Chains are taken apart.

    >>> parse_conditions("1 <= k <= n, gamma > 0")
    [1 <= k, k <= n, gamma > 0]
    """
    if isinstance(text, str) and not text.strip():
        return []
    with _reading(text, falling, symbols, condition=True) as (reader, nodes):
        return [relation for node in nodes[::2] for relation in reader.relations(node)]


def declared(integer: Iterable[str] = (), real: Iterable[str] = ()) -> dict[str, sympy.Symbol]:
    """The ``symbols`` for `parse` in which these names are integers, or real. An item may list several: "n, k"."""
    return {
        name: sympy.Symbol(name, **{numbers: True})
        for numbers, lists in (("real", real), ("integer", integer))
        for name in map(_name, ",".join(lists).replace(",", " ").split())
    }


def _name(text: str) -> str:
    """The name of a symbol in either notation."""
    if text.isascii() and text.isidentifier():
        return text
    symbol = parse(text)
    if not symbol.is_Symbol:
        raise GibbsError(f"{text!r} is not the name of a symbol")
    return str(symbol.name)


def _argument_of_psi(node: Node) -> str:
    """The u of an equation whose first side is psi(u), or nothing."""
    tokens = tokens_of(node.children[0]) if kind(node) == "relation" else []
    return str(tokens[2]) if len(tokens) == 4 and tokens[0] == "digamma" and kind(tokens[2]) == "NAME" else ""


def _could_be_digamma(others: list[sympy.Expr]) -> bool:
    return any(side.has(sympy.harmonic, sympy.Sum, sympy.EulerGamma) for side in others)


@contextmanager
def _reading(text: str, falling: bool, symbols: Symbols, condition: bool = False) -> Iterator[tuple[Reader, Any]]:
    if not isinstance(text, str):
        raise GibbsError(f"text must be a string, not {type(text).__name__}")
    if len(text) > MAX_LENGTH:
        raise TooLarge(f"the formula is too long: it has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    try:
        is_latex = _is_latex(text)
        tree = tree_of((tex if is_latex else plain).scan(text, condition), text)
        parsed = Text(text, tree, is_latex, falling, symbols or {})
        refuse_ambiguous(parsed)
        yield Reader(MEANINGS, symbols or {}, falling, parsed.e_is_euler), list(map(unbraced, tree.children))
    except Misread as fault:
        raise fault.pointing_into(text) from None


def _is_latex(text: str) -> bool:
    """Both notations have (x)_n. A multiplication sign or a spelled name beside it shows plain text."""
    if re.search(r"[\\${|]|\^\*|\b[CS](?:_\w\^|\^\w_)", text):
        return True
    return ")_" in text and not re.search(r"\*|[A-Za-z]{3}|(rf|ff)\(", text)


def _only(nodes: list[Node]) -> Node:
    if len(nodes) > 1:
        raise Misread("one formula was expected, with nothing after it; give conditions apart", nodes[1].start_pos)
    return nodes[0]
