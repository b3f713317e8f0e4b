"""Summands that hold named sequences, unknown functions, inner sums, or powers of the index.

Modulo differences G(k + 1) - G(k), such a term can be slid along k. With the triangles, that brings every
term to one standard position, where the coefficients must simply cancel.
"""

from ..terms.cells import Cell
from ..terms.collect import MAX_GAP
from ..terms.expressions import variables_of
from ..terms.polynomials import Poly
from ..terms.sequences import rules_of
from ..terms.syntax import Call, Entry, Sum
from ..terms.term import Term, replaced
from ..terms.triangles import InTriangle, direction, family, has_triangle, indices, moved, reach, row_relation, support
from .shifts import position


def _level(key: InTriangle, k: int | None) -> int:
    """A height that sliding along k keeps, and on which the triangle has one entry alone at the top."""
    row, column = indices(key)
    down, across = (None, None) if k is None else (row.slope(k).whole, column.slope(k).whole)
    if down and not across and key.arguments[1:]:
        return -column.offset * direction(key)
    if down and down == across:
        return (column.offset - row.offset) * direction(key)
    return row.offset * direction(key)


def on_one_level(totals: list[list[Term]], k: int | None, cell: Cell) -> list[list[Term]]:
    while True:
        keys = {key: None for total in totals for term in total for key, e in term.functions() if e > 0}
        levels = {key: _level(key, k) for key in keys if has_triangle(key, cell)}
        lowest = {family(key): levels[key] for key in sorted(levels, key=levels.__getitem__, reverse=True)}
        high = [key for key in levels if levels[key] >= lowest[family(key)] + reach(key)]
        if not high:
            return totals
        key = max(high, key=levels.__getitem__)
        relations = (row_relation(moved(key, i, j), cell).terms for i in (0, 1, -1) for j in (0, 1, -1))
        relation = next(
            (each for each in relations if [x for _, x in each if _level(x, k) >= levels[key]] == [key]), None
        )
        pivot = next((c for c, x in relation or [] if x == key), None)
        if relation is None or not pivot:
            return totals
        value = [-Term.of(c).include(x) / Term.of(pivot) for c, x in relation if x != key and c]
        totals = [replaced(total, key, value) for total in totals]


def is_explicit(key: Entry) -> bool:
    """Whether an entry has a formula, or lies outside its triangle."""
    return rules_of(key).formula(*key.arguments) is not None or any((x.whole or 0) < 0 for x in support(key))


def moving_functions(term: Term, k: int) -> list[Entry | Call | Sum]:
    return [key for key in term.factors if isinstance(key, (Entry, Call, Sum)) and k in variables_of(key)]


def moving_bases(term: Term, k: int) -> list[Poly]:
    """The bases of the powers such as (k + x)^m, which are not hypergeometric in k."""
    return [base for base in term.powers if isinstance(base, Poly) and k in base.variables]


def _place(term: Term, k: int) -> tuple[tuple[str, ...], int] | None:
    """What a term's first moving function or power is when slid to position 0, and its position."""
    places = []
    for key in (key for key in moving_functions(term, k) if not isinstance(key, Sum)):
        for x in key.arguments:
            if slope := x.slope(k).whole:
                shape = (key.head, key.name if isinstance(key, Call) else "", *(str(y.base.top) for y in key.arguments))
                places.append((shape, x.offset // slope))
                break
    for origin, h in () if places else (position(base, k) for base in moving_bases(term, k)):
        places.append((("^", str(origin.top)), h))
    return min(places, default=None)


def slide(totals: list[list[Term]], k: int) -> tuple[list[list[Term]], list[list[Term]]]:
    """Write each total as ``rest + G(k + 1) - G(k)`` with the rest in standard position: the rests and the Gs."""
    lowest: dict[tuple[str, ...], int] = {}
    for shape, h in filter(None, (_place(term, k) for total in totals for term in total)):
        lowest[shape] = min(h, lowest.get(shape, h))
    rests: list[list[Term]] = [[] for _ in totals]
    antidifferences: list[list[Term]] = [[] for _ in totals]
    for total, rest, antidifference in zip(totals, rests, antidifferences, strict=True):
        for term in total:
            place = _place(term, k)
            for _ in range(min(place[1] - lowest[place[0]], MAX_GAP) if place else 0):
                term = term.shifted({k: -1})
                antidifference.append(term)
            rest.append(term)
    return rests, antidifferences


def one_row_back(terms: list[Term], k: int, cell: Cell) -> list[Term] | None:
    """A lone entry that moves along its row, by those of the row before. There the sum may telescope."""
    keys = {key for term in terms for key in moving_functions(term, k)}
    if len(keys) != 1 or not isinstance(key := keys.pop(), Entry) or not has_triangle(key, cell):
        return None
    (_, *others), needs = row_relation(key, cell)
    if k in indices(key)[0].variables or not all(map(cell.implies, needs)):
        return None
    return replaced(terms, key, [Term.of(c).include(entry) for c, entry in others if c])
