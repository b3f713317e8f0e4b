r"""Sums under an equation, such as n_1 + \dots + n_k = n, and multinomial coefficients."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import sympy
from sympy import Expr, S
from sympy.core.function import AppliedUndef

from ...errors import GibbsError
from ...notation import falling, rising
from ...notation.partition_sums import sum_compositions, sum_multiplicities
from ...notation.random_counts import PartitionChance
from ..algebra import add, multiply, negate, reciprocal
from ..known_functions import call, over_range
from ..scanning.pieces import Piece, Pieces, deferred, enclosed, made, spelled, split, visible
from ..source import Misread
from ..subscripted import entries_in, entry_of, unified
from . import dots
from .analysis import Found
from .ranges import Scope
from .reader import Reader

_MOST_PARTS = 6  # of a sum such as i + j + k = n: each is a level of nesting
_MOST_LISTED = 50  # parts of a multinomial coefficient, each of which is read apart
_EVERY_PART = re.compile(r"(\w+) = 1 , \.\.\. , \w+|1 <= (\w+) <= \w+")
_SHAPES = r"write this range as n_1+\dots+n_k=n or m_1+2m_2+\dots+nm_n=n, with a bound such as n_i \ge 1"


def sum_sign(pieces: Pieces, place: int) -> Found:
    """A sum sign with an equation under it. Its subscript is read as a `Scope`."""
    sign = pieces[place]
    items = _items(sign.below) if sign.is_a("BIG", "sum") and not sign.above else []
    equations = [item for item in items if any(piece.is_a("RELATION", "=") for piece in item)]
    if not any(piece.type in ("SIGN", "BIG") for item in equations for piece in item):
        return None
    script = deferred(sign.below, lambda reader: _parts(reader, items))
    return [sign._replace(head=sign.head._replace(value="parts"), scripts=((sign.scripts[0][0], script),))], place + 1


def _items(below: Pieces) -> list[Pieces]:
    r"""The lines of a \substack, and the items of each."""
    below = [made("COMMA", ",", x) if x.is_a("INFIX", "atop") or x.is_a("UNREAD", ":") else x for x in visible(below)]
    items = [visible(item) for item in split(below, "COMMA", "MID", "WORDS") if item]
    indices = {spelled(piece.below) for item in items for piece in item if piece.is_a("NAME")}
    for place in reversed(range(len(items))):  # The j = 1, ..., k after n_j >= 1 adds nothing.
        for size in (1, 3):
            text = " , ".join(map(spelled, items[place : place + size]))
            if (found := _EVERY_PART.fullmatch(text)) and (found[1] or found[2]) in indices:
                del items[place : place + size]
    return [[_with_limits(piece, item[i:]) for i, piece in enumerate(item)] for item in items]


def _with_limits(piece: Piece, rest: Pieces) -> Piece:
    r"""In \sum j m_j = n the sum goes over every j."""
    index = next((each.below for each in rest if each.is_a("NAME") and each.below), [])
    if not piece.is_a("BIG", "sum") or piece.above or len(piece.below) > 1 or len(index) != 1:
        return piece
    first = enclosed([[*index, made("RELATION", ">=", piece), made("NUMBER", "1", piece)]], piece, "{}")
    return piece._replace(scripts=((made("SUB", "_", piece).head, first),))


def _parts(reader: Reader, items: list[Pieces]) -> Scope:
    if len(items) > 3 * _MOST_PARTS:
        raise GibbsError(_SHAPES)
    equations: list[list[Expr]] = []
    bounds: dict[str, Expr] = {}
    listed: Pieces = []  # the n_1, ..., that share the bound of the n_k after them
    for item in items:
        signs = [piece.value for piece in item if piece.is_a("RELATION")]
        sides = split(item, "RELATION")
        if signs == ["="] and any(piece.type in ("SIGN", "BIG") for piece in item):
            equations.append([reader.read_pieces(side) for side in sides])
        elif len(signs) == 1 and signs[0] in (">=", ">", "<=", "<", "in"):
            part, least = _bound(reader, sides, signs[0])
            bounds |= dict.fromkeys(map(_name, [*listed, *part]), least)
            listed = []
        elif not signs and all(piece.type in ("NAME", "DOTS", "OPEN") for piece in item):
            listed += item
        else:
            raise Misread(_SHAPES, item[0].start)
    letters = {entry.letter for sides in equations for entry in entries_in(sides).values()}
    ranged = [_constraint(*sides) or _constraint(*sides[::-1]) for sides in equations]
    if len(equations) == 1 and not ranged[0]:
        side, n = sorted(equations[0], key=lambda side: -len(sympy.Add.make_args(side)))
        return _few_parts(reader, side, n, bounds)
    constraints = sorted((each for each in ranged if each), key=lambda each: not each.is_weighted)
    if not equations or len(constraints) < len(equations) or len({each.letter for each in constraints} | letters) > 1:
        raise GibbsError(_SHAPES)
    leasts = {least for name, least in bounds.items() if name}
    if len(leasts) > 1 or not _bound_all(bounds, constraints[0]):
        raise GibbsError("every part needs the same bound, as in n_i \\ge 1")
    return _many_parts(reader, constraints, next(iter(leasts), None))


def _name(piece: Piece) -> str:
    r"""The name of a part: n_i, or the n_i of (n_1, \dots, n_k). Dots have none."""
    if piece.is_a("OPEN") and piece.inside:
        return f"{piece.inside[0].value}_i"
    return "_".join(filter(None, [piece.value, spelled(piece.below)])) if piece.is_a("NAME") else ""


def _bound(reader: Reader, sides: list[Pieces], sign: str) -> tuple[Pieces, Expr]:
    part, limit = sides[::-1] if "<" in sign else sides
    if len(part) != 1 or not limit or not _name(part[0]):
        raise GibbsError(_SHAPES)
    if sign != "in":
        return part, add(reader.read_pieces(limit), S(int("=" not in sign)))
    if (least := {"0": S.Zero, "+": S.One}.get(spelled(limit[0].below))) is None or not limit[0].is_a("SET", "N"):
        raise GibbsError("can a part be 0? Write n_i \\ge 0 or n_i \\ge 1")
    return part, least


class _Constraint(NamedTuple):
    """The sum of c(i), or of i c(i) if it `is_weighted`, over i from 1 to `count` is `total`."""

    letter: str
    count: Expr
    total: Expr
    is_weighted: bool


def _constraint(side: Expr, total: Expr) -> _Constraint | None:
    if not isinstance(side, sympy.Sum) or len(side.limits) > 1 or side.limits[0][1] != 1:
        return None
    (index, _, count), term = side.limits[0], side.function
    for entry in term.atoms(AppliedUndef):
        if entry.args == (index,) and term in (entry, multiply(index, entry)):
            return _Constraint(entry.name, count, total, term != entry)
    return None


def _bound_all(bounds: dict[str, Expr], constraint: _Constraint) -> bool:
    """Whether the bounds, if there are any, are on every part and on nothing else."""
    entries = [name.rpartition("_") for name in bounds if name]
    has_general = any(not index.isdigit() and index != str(constraint.count) for _, _, index in entries)
    return not entries or (all(each[0] == constraint.letter for each in entries) and (has_general or "" in bounds))


def _many_parts(reader: Reader, constraints: list[_Constraint], least: Expr | None) -> Scope:
    (letter, count, n, is_weighted), *others = constraints
    if (others or is_weighted) and (not is_weighted or least not in (None, 0) or any(x.is_weighted for x in others)):
        raise GibbsError(_SHAPES)
    # With k blocks in all, none is larger than n - k + 1.
    full = [n, S.Infinity, *(add(n, negate(each.total), S.One) for each in others)]
    if any(each.count not in full for each in constraints) if is_weighted else count is S.Infinity:
        raise GibbsError(_SHAPES)

    def is_bound(factor: Expr) -> bool:
        return any(entry.name == letter for entry in unified([factor], [letter])[0].atoms(AppliedUndef))

    def total(term: Expr) -> Expr:
        term = unified([term, *reader.symbols.values(), *count.free_symbols], [letter])[0]
        if not is_weighted:
            parts = [entry for entry in term.atoms(AppliedUndef) if entry.name == letter]
            return sum_compositions(
                term, letter, n, count, _least(reader, term, letter, parts, n) if least is None else least
            )
        index = dots.unused_index(reader, [term, n])
        blocks = over_range("sum", sympy.Function(letter, **reader.kind_of_entries(letter))(index), index, S.One, n)
        term = multiply(term, *(call("kroneckerdelta", [blocks, each.total]) for each in others))
        return sum_multiplicities(term, letter, n)

    return Scope(reader, is_bound, total)


def _few_parts(reader: Reader, side: Expr, n: Expr, bounds: dict[str, Expr]) -> Scope:
    """The parts of i + j + k = n: the last is what the others leave."""
    parts = sorted(sympy.Add.make_args(side), key=str)
    if not (
        1 < len(parts) <= _MOST_PARTS
        and all(x.is_Symbol and x not in {*n.free_symbols, *reader.indices} for x in parts)
    ):
        raise GibbsError(_SHAPES)
    general = {entry.letter: x for name, x in bounds.items() if (entry := entry_of(name)) and entry.subscript in "ij"}
    leasts = [bounds.get(x.name, general.get(x.name.rpartition("_")[0])) for x in parts]
    if len({*bounds} - {x.name for x in parts}) > len(general):
        raise GibbsError(_SHAPES)
    *free, last = parts
    rest = add(n, *map(negate, free))

    def total(term: Expr) -> Expr:
        letter, _, subscript = last.name.rpartition("_")
        usual = _least(reader, term, letter, free, n) if letter and subscript.isdigit() and None in leasts else S.Zero
        lows = [usual if least is None else least for least in leasts]
        for i in reversed(range(len(free))):
            term = over_range("sum", term, free[i], lows[i], add(n, *map(negate, [*free[:i], *lows[i + 1 :]])))
        return term

    inner = replace(reader, symbols={**reader.symbols, last.name: rest}, indices=[*reader.indices, *free])
    return Scope(inner, lambda factor: not factor.free_symbols.isdisjoint(free), total)


def _least(reader: Reader, term: Expr, letter: str, parts: list[Expr], n: Expr) -> Expr:
    """The least part, where no bound is given. Authors leave out both n_i >= 0 and n_i >= 1."""
    if letter in reader.notation.least_parts:
        return reader.notation.least_parts[letter]
    nodes = list(sympy.preorder_traversal(term))
    if term.has(PartitionChance) or any(_needs_a_positive(node, part) for node in nodes for part in parts):
        return S.One
    if call("factorial", [n]) in nodes and any(call("factorial", [part]) in nodes for part in parts):
        return S.Zero  # as in the multinomial theorem
    raise GibbsError(r"can a part be 0? Add n_i \ge 0 or n_i \ge 1, as in \substack{n_1+\dots+n_k=n \\ n_i \ge 1}")


def _needs_a_positive(expr: Any, part: Expr) -> bool:
    if isinstance(expr, sympy.factorial | rising | falling):
        return bool(expr.args[not isinstance(expr, sympy.factorial)] == part - 1)
    divisor = expr.base if expr.is_Pow and expr.exp == -1 else S.One
    divisor = divisor.function if isinstance(divisor, sympy.Product) else divisor
    return bool(divisor == part or (isinstance(expr, sympy.gamma) and expr.args[0] == part))


def multinomial(pieces: Pieces, place: int) -> Found:
    r"""\binom{n}{n_1, \dots, n_k}, and the same with \choose."""
    piece = pieces[place]
    if piece.is_a("BINARY", "choose") and place + 3 <= len(pieces):
        whole, top, bottom = pieces[place : place + 3], [pieces[place + 1]], visible([pieces[place + 2].base])
    elif piece.is_a("BEGIN") and [x.value for x in piece.inside if x.is_a("INFIX")] == ["choose"]:
        whole, (top, bottom) = [piece], map(visible, split(piece.inside, "INFIX"))
    else:
        return None
    items = [each for item in split(bottom, "COMMA") for each in _around_dots(item)]
    if len(items) < 2 or not all(items):
        return None
    value = deferred(whole, lambda reader: _multinomial(reader, top, items))
    return [value._replace(scripts=whole[-1].scripts)], place + len(whole)


def _around_dots(item: Pieces) -> Iterator[Pieces]:
    r"""n_1 n_2 \cdots n_k is a list too."""
    is_list = any(x.is_a("DOTS") for x in item) and all(x.is_a("DOTS") or (x.is_a("NAME") and x.below) for x in item)
    yield from ([piece] for piece in item) if is_list else [item]


def _multinomial(reader: Reader, top: Pieces, items: list[Pieces]) -> Expr:
    if len(items) > _MOST_LISTED:
        raise GibbsError(f"a multinomial coefficient may list at most {_MOST_LISTED} parts: use dots")
    n = reader.read_pieces(top)
    parts = [dots.DOTS if len(item) == 1 and item[0].is_a("DOTS") else reader.read_pieces(item) for item in items]
    if dots.DOTS not in parts and add(*parts) != n:
        raise GibbsError("the parts of a multinomial coefficient must add up to its top: give all, or use factorials")
    factorials = dots.filled(reader, "product", [x if x is dots.DOTS else call("factorial", [x]) for x in parts])
    return multiply(call("factorial", [n]), *map(reciprocal, factorials))


SPELLINGS = (sum_sign, multinomial)
