"""Read a formula from plain text or LaTeX. The text is matched against a grammar, and is never run as code."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import sympy

from ..errors import GibbsError, TooLarge
from .sequences import unified
from .source import Misread

if TYPE_CHECKING:
    from .reader import Reader

MAX_LENGTH = 20_000  # about ten pages of one formula, which is still read within a second or so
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
    from .reader import joined

    with _reading(text, falling, symbols) as (reader, nodes):
        node = _only(nodes)
        parts = unified(reader.relations(node) if _is_relation(node) else [reader.limit(node)])
        return joined(sympy.And, parts)


def parse_sides(text: str, falling: bool = False, symbols: Symbols = None) -> list[sympy.Expr]:
    """The sides of ``a = b = c``, in order. An expression is one side."""
    with _reading(text, falling, symbols) as (reader, nodes):
        node = _only(nodes)
        for sign in node.children[1::2] if _is_relation(node) else ():
            if sign != "=":
                raise Misread("an equation was expected, not an inequality", sign.start_pos)
        return unified(reader.sides(node))


def parse_conditions(text: str, symbols: Symbols = None) -> list[sympy.Rel]:
    """The inequalities in a comma-separated list. Chains are taken apart.

    >>> parse_conditions("1 <= k <= n, gamma > 0")
    [1 <= k, k <= n, gamma > 0]
    """
    if isinstance(text, str) and not text.strip():
        return []
    with _reading(text, False, symbols, condition=True) as (reader, nodes):
        return [relation for node in nodes[::2] for relation in reader.relations(node)]


def declared(integer: Iterable[str] = (), real: Iterable[str] = ()) -> dict[str, sympy.Symbol]:
    """The ``symbols`` for `parse` in which these names are integers, or real. An item may list several: "n, k"."""
    return {
        name: sympy.Symbol(name, **{kind: True})
        for kind, lists in (("real", real), ("integer", integer))
        for name in ",".join(lists).replace(",", " ").split()
    }


@contextmanager
def _reading(text: str, falling: bool, symbols: Symbols, condition: bool = False) -> Iterator[tuple["Reader", Any]]:
    # Imported here so that printing a result does not load the parser.
    from . import plain, tex
    from .reader import Reader
    from .trees import tree_of, unbraced

    if not isinstance(text, str):
        raise GibbsError(f"text must be a string, not {type(text).__name__}")
    if len(text) > MAX_LENGTH:
        raise TooLarge(f"the formula is too long: it has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    try:
        words = tex.words(text) if _is_latex(text) else plain.words(text, condition)
        after_e = [
            following.type
            for word, following in zip(words, words[1:] + words[:1], strict=True)
            if word[:2] == ("NAME", "e")
        ]
        reader = Reader(symbols or {}, falling, e_is_euler=set(after_e) == {"SUP"})
        yield reader, [unbraced(node) for node in tree_of(words, text).children]
    except Misread as fault:
        raise fault.pointing_into(text) from None


def _is_latex(text: str) -> bool:
    """Both notations have (x)_n. A multiplication sign or a spelled name beside it shows plain text."""
    if re.search(r"[\\${|]|\^\*|\b[CS](?:_\w\^|\^\w_)", text):
        return True
    return ")_" in text and not re.search(r"\*|[A-Za-z]{3}|(rf|ff)\(", text)


def _is_relation(node: Any) -> bool:
    return getattr(node, "data", None) == "relation"


def _only(nodes: list[Any]) -> Any:
    if len(nodes) > 1:
        raise Misread("one formula was expected, with nothing after it; give conditions apart", nodes[1].start_pos)
    return nodes[0]
