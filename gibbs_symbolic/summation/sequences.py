"""Summands that hold Stirling numbers, unknown functions or inner sums.

Modulo differences G(k + 1) - G(k), such a term can be slid along k. With the triangles, that brings every
term to one standard position, where the coefficients must simply cancel.
"""

from typing import Any

from ..terms.cells import Cell
from ..terms.collect import MAX_GAP
from ..terms.expressions import variables_of
from ..terms.polynomials import Poly
from ..terms.term import Term, replaced
from ..terms.triangles import explicit_value, family, has_triangle, indices, moved, triangle


def _level(key: Any, k: int | None) -> int:
    """A height that sliding along k keeps, and on which the triangle has one entry alone at the top."""
    row, column = indices(key)
    down, across = (None, None) if k is None else (row.slope(k).whole, column.slope(k).whole)
    if down and not across:
        return -column.offset if key[0] == "stirling" else column.offset
    if down and down == across:
        return (column.offset - row.offset) * (1 if key[0] == "stirling" else -1)
    return row.offset if key[0] == "stirling" else -row.offset


def on_one_level(totals: list[list[Term]], k: int | None, cell: Cell) -> list[list[Term]]:
    while True:
        keys = {key: None for total in totals for term in total for key, e in term.functions() if e > 0}
        levels = {key: _level(key, k) for key in keys if has_triangle(key, cell)}
        high = [key for key in levels if any(family(key) == family(x) and levels[x] < levels[key] for x in levels)]
        if not high:
            return totals
        key = max(high, key=levels.__getitem__)
        relations = (triangle(moved(key, rows, columns), cell)[0] for rows in (0, 1, -1) for columns in (0, 1, -1))
        relation = next(
            (each for each in relations if [x for _, x in each if _level(x, k) >= levels[key]] == [key]), None
        )
        pivot = next((c for c, x in relation or [] if x == key), None)
        if relation is None or not pivot:
            return totals
        value = [-Term.of(c).include(x) / Term.of(pivot) for c, x in relation if x != key and c]
        totals = [replaced(total, key, value) for total in totals]


def is_explicit(key: Any) -> bool:
    """Whether a Stirling number has a formula, or lies outside its triangle."""
    return explicit_value(key) is not None or any((x.whole or 0) < 0 for x in (key[2], key[1] - key[2]))


def moving_functions(term: Term, k: int) -> list[Any]:
    return [key for key, _ in term.functions("stirling", "call", "sum") if k in variables_of(key)]


def _place(term: Term, k: int) -> tuple[Any, int] | None:
    """What a term's first moving function is when slid to position 0, and its position."""
    places = []
    for key in moving_functions(term, k):
        for x in key[1:] if key[0] != "sum" else ():
            if isinstance(x, Poly) and (slope := x.slope(k).whole):
                shape = tuple(str(y.base.top) if isinstance(y, Poly) else y for y in key)
                places.append((shape, x.offset // slope))
                break
    return min(places, default=None)


def slide(totals: list[list[Term]], k: int) -> tuple[list[list[Term]], list[list[Term]]]:
    """Write each total as ``rest + G(k + 1) - G(k)`` with the rest in standard position: the rests and the Gs."""
    lowest: dict[Any, int] = {}
    for shape, position in filter(None, (_place(term, k) for total in totals for term in total)):
        lowest[shape] = min(position, lowest.get(shape, position))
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
