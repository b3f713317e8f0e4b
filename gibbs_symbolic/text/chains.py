"""Chains of equations and inequalities: their links, and the sides that only name a quantity."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import sympy
from sympy.core.function import AppliedUndef

from .algebra import multiply, reciprocal
from .little_o import LITTLE_O, vanishing
from .subscripted import entry_of
from .writing.plain_printing import one_line, whole_text

RELATIONS = {"=": sympy.Eq, "!=": sympy.Ne, "<": sympy.Lt, "<=": sympy.Le, ">": sympy.Gt, ">=": sympy.Ge}


class Link(NamedTuple):
    """An unevaluated equation or inequality, and the conditions under which it is claimed."""

    statement: sympy.Rel
    conditions: tuple[Any, ...]


class Chain(NamedTuple):
    """The sides of ``a = b <= c``, and the signs between them. ``~`` and ``->`` claim a limit as `growing` grows."""

    sides: tuple[sympy.Expr, ...]
    signs: tuple[str, ...]
    conditions: tuple[Any, ...] = ()
    growing: sympy.Symbol | None = None

    @property
    def links(self) -> list[Link]:
        signs = ((i, j, _combined(self.signs[i:j])) for i, j in links_of(self.sides))
        return [Link(self._claim(self.sides[i], sign, self.sides[j]), self.conditions) for i, j, sign in signs if sign]

    def _claim(self, left: sympy.Expr, sign: str, right: sympy.Expr) -> sympy.Rel:
        if self.growing is not None and (left.has(LITTLE_O) or right.has(LITTLE_O)):
            left, right = vanishing(left, right), sympy.S.Zero
        elif sign in RELATIONS:
            return RELATIONS[sign](left, right, evaluate=False)
        if sign == "~":
            left, right = multiply(left, reciprocal(right)), sympy.S.One
        return sympy.Eq(sympy.Limit(left, self.growing, sympy.oo), right, evaluate=False)


def _combined(signs: Sequence[str]) -> str:
    """The sign between the ends of a chain. There is none if the chain goes both up and down."""
    others = set(signs) - {"="}
    return min(others, key=len, default="=") if len({sign[0] for sign in others}) < 2 else ""


def sign_of(link: sympy.Rel) -> str:
    return "=" if link.rel_op == "==" else str(link.rel_op)


def link_text(link: sympy.Rel) -> str:
    """An equation or an inequality in plain text, with every digit."""
    return f" {sign_of(link)} ".join(map(whole_text, link.args))


def named_quantity(text: str) -> sympy.Expr:
    """A side such as ``Pr(K_n = k)``: an undefined function of no arguments, whose name is one printable line."""
    return sympy.Function(one_line(text))()


def is_named_quantity(side: sympy.Basic) -> bool:
    """Whether a side is only a name, with no formula that could be checked."""
    return isinstance(side, AppliedUndef) and not side.args


def names_within(expr: sympy.Basic) -> list[sympy.Expr]:
    return [part for part in sympy.preorder_traversal(expr) if is_named_quantity(part)]


def with_names(sides: Sequence[sympy.Expr], conditions: Sequence[Any]) -> list[sympy.Expr]:
    """The sides, with a first one such as S_n as a name if nothing else speaks of its letter.

    A letter with no subscript is a name only before two more sides, so that ``x = y`` is still a claim.
    """
    first, *rest = sides
    others = {_letter(atom) for part in (*rest, *conditions) for atom in part.atoms(sympy.Symbol, AppliedUndef)}
    is_lone = isinstance(first, AppliedUndef) or (first.is_Symbol and (len(rest) > 1 or entry_of(first.name)))
    return [named_quantity(whole_text(first)) if is_lone and _letter(first) not in others else first, *rest]


def links_of(sides: Sequence[sympy.Expr]) -> list[tuple[int, int]]:
    """The places of the sides to compare: neighbours, and formulas that have only names between them."""
    formulas = [place for place, side in enumerate(sides) if not names_within(side)]
    return sorted({*pairwise(range(len(sides))), *pairwise(formulas)})


def symbols_in(parts: Iterable[Any]) -> dict[str, sympy.Symbol]:
    """The free symbols, by name."""
    return {symbol.name: symbol for part in parts for symbol in part.free_symbols if type(symbol) is sympy.Symbol}


def _letter(atom: Any) -> str:
    entry = entry_of(atom.name)
    return entry.letter if entry else str(atom.name)
