"""Read a formula from plain text or LaTeX. The text is matched against a grammar, and is never run as code."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy

from ..errors import GibbsError
from .algebra import joined
from .displays import chain_of, read_conditions, with_quantities_named, without_growth
from .reading.formulas import Source, definitions_of, pointing_into
from .reading.reader import Notation
from .reading.trees import kind
from .source import Misread
from .subscripted import unified

Symbols = Mapping[str, sympy.Symbol] | None


def parse(
    text: str, falling: bool = False, symbols: Symbols = None, define: Sequence[str] | str = (), has_model: bool = False
) -> Any:
    r"""The expression, or the unevaluated equation or inequality, that plain text or LaTeX spells.

    ``(x)_n`` is a rising factorial, unless ``falling``. A name becomes a plain symbol, unless ``symbols`` has one
    for it. A chain such as ``a = b = c`` gives the ``And`` of its links. ``define`` has texts ``left := right``.
    P, E, Var, Cov and a model's random counts are read as such only if it ``has_model``.

    >>> parse(r"\binom{m}{k^{*}} (1-\gamma)_{k-1}")
    binomial(m, k_star)*rising(1 - gamma, k - 1)
    >>> parse("sum(k, k, 0, n) = n(n+1)/2")
    Eq(Sum(k, (k, 0, n)), n*(n + 1)/2)
    """
    notation = Notation(falling, definitions_of(define, has_model), has_model)
    with pointing_into(text):
        source = Source.scanned(text, notation)
        pieces = without_growth(source, source.pieces)
        if any(piece.is_a("RELATION", "~", "->") for piece in pieces):
            return joined(sympy.And, [link.statement for link in chain_of(source, pieces, symbols or {}).links])
        reader, (node, *rest) = source.parsed(with_quantities_named(source, pieces), source.reader(symbols or {}))
        if rest:
            raise Misread("one formula was expected, with nothing after it; give conditions apart", rest[0].start_pos)
        return joined(sympy.And, unified(reader.relations(node) if kind(node) == "relation" else [reader.limit(node)]))


def parse_sides(text: str, falling: bool = False, symbols: Symbols = None) -> list[sympy.Expr]:
    """The sides of ``a = b = c``, in order. An expression is one side."""
    with pointing_into(text):
        source = Source.scanned(text, Notation(falling))
        chain = chain_of(source, without_growth(source, source.pieces), symbols or {})
    if set(chain.signs) - {"="}:
        raise GibbsError("an equation was expected, not an inequality or a limit")
    return list(chain.sides)


def parse_conditions(
    text: str, symbols: Symbols = None, falling: bool = False, define: Sequence[str] | str = ()
) -> list[sympy.Rel]:
    """The inequalities in a comma-separated list. Chains and ranges are taken apart.

    >>> parse_conditions("1 <= k <= n, gamma > 0")
    [1 <= k, k <= n, gamma > 0]
    """
    return read_conditions(text, symbols or {}, Notation(falling, definitions_of(define, has_model=False)))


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
