"""The small edits of a formula: a sign, an index or a limit off by one, a swapped symbol."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from sympy import Add, Expr, Function, Piecewise, Pow, Product, Rational, S, Sum, Symbol, Tuple, default_sort_key

from ..errors import GibbsError
from ..notation import Notation
from ..text import whole_text
from .records import Sides


class Edit(NamedTuple):
    """``kind`` is sign, index, limit, symbol or term."""

    kind: str
    change: str
    sides: Sides


class _Change(NamedTuple):
    """A part of an expression, what it becomes, where it stands, and the whole expression after the change."""

    kind: str
    old: Expr
    new: Expr
    place: str
    result: Expr


def edits(sides: Sides, letters: Iterable[Symbol] = ()) -> Iterator[Edit]:
    """Each different formula that is one edit away: first inside the sides, from the last, and then of whole sides.

    A symbol is swapped for another of the sides, or for one of these `letters`.
    """
    scope, seen = sorted(Tuple(*sides, *letters).free_symbols, key=default_sort_key), {sides}
    for changes in (_inside, _of_the_whole):
        for position, side in reversed(list(enumerate(sides))):
            for kind, change, result in changes(side, _name(position, len(sides)), scope):
                if (edited := (*sides[:position], result, *sides[position + 1 :])) not in seen:
                    seen.add(edited)
                    yield Edit(kind, change, edited)


def _name(position: int, count: int) -> str:
    if count == 2:
        return ("the left side", "the right side")[position]
    return "the formula" if count == 1 else f"side {position + 1}"


def _inside(side: Expr, name: str, scope: Sequence[Symbol]) -> Iterator[tuple[str, str, Expr]]:
    for kind, old, new, place, result in _changes(side, scope):
        yield kind, f"write {whole_text(new)} for {whole_text(old)} {place or f'in {name}'}", result


def _of_the_whole(side: Expr, name: str, scope: Sequence[Symbol]) -> Iterator[tuple[str, str, Expr]]:
    yield "sign", f"change the sign of {name}", -side
    for term in (S.One, *scope):
        yield "term", f"add {term} to {name}", side + term
        yield "term", f"subtract {term} from {name}", side - term


def _changes(node: Expr, scope: Sequence[Symbol], is_term: bool = False) -> Iterator[_Change]:
    """A term of a sum of terms has no edits of its own but its symbols: its sign and constant are the sum's."""
    for kind, new in _replacements(node, scope, is_term):
        yield _Change(kind, node, new, "", new)
    if isinstance(node, Sum | Product):
        yield from _in_range(node, scope)
    elif node.is_Add or node.is_Mul or node.is_Pow or (isinstance(node, Function) and not isinstance(node, Piecewise)):
        yield from _in_arguments(node, scope)


def _replacements(node: Expr, scope: Sequence[Symbol], is_term: bool) -> Iterator[tuple[str, Expr]]:
    if node.is_Add:
        terms = node.args
        yield from (("sign", Add(*terms[:i], -term, *terms[i + 1 :])) for i, term in enumerate(terms))
    if not is_term and (node.is_Rational or (node.free_symbols and _is_polynomial(node))):
        yield from (("index", node + 1), ("index", node - 1), ("sign", -node))
    if not is_term and node.is_Rational and node.q > 1:
        yield from (("index", Rational(node.p + up, node.q + down)) for up, down in ((1, 0), (-1, 0), (0, 1), (0, -1)))
    if node.is_Symbol:
        yield from (("symbol", other) for other in scope if other != node and (other.is_integer or not node.is_integer))


def _is_polynomial(node: Expr) -> bool:
    return not node.has(Function, Sum, Product) and all(
        power.exp.is_Integer and power.exp > 0 for power in node.atoms(Pow)
    )


def _in_arguments(node: Expr, scope: Sequence[Symbol]) -> Iterator[_Change]:
    arguments = node.args
    place = "" if node.is_Mul else f"in {whole_text(node)}"
    unwritten = isinstance(node, Notation) and arguments[-1] == node.defaults[-1]
    for position, argument in enumerate(arguments):
        for change in _changes(argument, scope, is_term=node.is_Add):
            if unwritten and position == len(arguments) - 1 and change.kind != "sign":
                continue
            with suppress(GibbsError):
                edited = (*arguments[:position], change.result, *arguments[position + 1 :])
                # A function or a power of numbers stays as it is, since working it out may take long.
                is_numeric = not (node.is_Add or node.is_Mul) and all(each.is_number for each in edited)
                result = node.func(*edited, evaluate=False) if is_numeric else node.func(*edited)
                yield change._replace(place=change.place or place, result=result)


def _in_range(node: Expr, scope: Sequence[Symbol]) -> Iterator[_Change]:
    limits, kind = list(node.limits), type(node).__name__.lower()
    for change in _changes(node.function, [*scope, *(x for x in node.variables if x not in scope)]):
        yield change._replace(
            place=change.place or f"in the {kind} over {limits[0][0]}", result=node.func(change.result, *limits)
        )
    for position, (index, *ends) in enumerate(limits):
        outer = [*(x for x in scope if x != index), *node.variables[position + 1 :]]
        for end, name in enumerate(("lower", "upper")):
            for change in _changes(ends[end], outer):
                if change.kind == "sign" and change.old == ends[end]:
                    continue  # A negated limit mostly adds terms that are 0, which only repeats a simpler fix.
                limit = (index, *ends[:end], change.result, *ends[end + 1 :])
                result = node.func(node.function, *limits[:position], limit, *limits[position + 1 :])
                yield _Change(
                    "limit", ends[end], change.result, f"as the {name} limit of the {kind} over {index}", result
                )
