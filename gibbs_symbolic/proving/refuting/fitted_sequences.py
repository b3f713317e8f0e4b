"""Definite sequences that obey a claim's hypotheses at one point, such as p_i > 0 with p_1 + ... + p_k = 1."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from random import Random
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ...terms.deadline import tick
from ...text.algebra import replaced
from ..statements.entries import written_out
from ..statements.translation import name_of

# The entries from 1 to a length are chosen one by one, and all others equal the first.
MIN_LENGTH, MAX_LENGTH = 4, 12
# Each attempt draws entries a little above one of these.
FLOORS = (1, 0, 2, 1, 0, 3)

Tables = dict[str, list[sympy.Rational]]
_PLACE = sympy.Dummy("x1")


def fitted_sequences(
    hypotheses: list[Any], is_integer: Mapping[str, bool], values: Mapping[str, Any]
) -> dict[str, sympy.Lambda] | None:
    """A function for each sequence in the hypotheses, which are then all seen to hold, or `None` if none is found."""
    points = ({x: values[name_of(x)] for x in each.free_symbols if name_of(x) in values} for each in hypotheses)
    relations = [written_out(replaced(*pair), MAX_LENGTH) for pair in zip(hypotheses, points, strict=True)]
    calls = sympy.Tuple(*relations).atoms(AppliedUndef)
    if not all(map(_is_plain, relations)):
        return None
    length = max([MIN_LENGTH, *(int(call.args[0]) for call in calls if call.args[0].is_Integer)])
    relations = [instance for each in relations for instance in _at_every_index(each, length)]
    names = sorted({call.name for each in hypotheses for call in each.atoms(AppliedUndef)})
    for seed, floor in enumerate(FLOORS):
        tick()
        random = Random(seed)
        tables = {name: [_drawn(is_integer.get(name, True), floor, random) for _ in range(length)] for name in names}
        for equation in (each for each in relations if isinstance(each, sympy.Eq)):
            _fit(equation, tables, is_integer, floor, random)
        with suppress(TypeError):  # SymPy's refusal to compare a value that is not real
            if all(_value(each, tables) is sympy.true for each in relations):
                return {name: _function(table) for name, table in tables.items()}
    return None


def whole_totals(hypotheses: list[Any], is_integer: Mapping[str, bool]) -> set[str]:
    """The symbols in equations on integer entries alone. They are tried at whole values, as N in n_1 + n_2 = N."""
    equations = (each for each in hypotheses if isinstance(each, sympy.Eq))
    whole = (each for each in equations if all(is_integer.get(call.name) for call in each.atoms(AppliedUndef)))
    return {name_of(symbol) for each in whole for symbol in each.free_symbols}


def _is_plain(relation: Any) -> bool:
    """Whether each index is a small number or the one free symbol, which stands nowhere but as an index."""
    calls, free = relation.atoms(AppliedUndef), relation.free_symbols
    indices = {*free, *map(sympy.Integer, range(1, MAX_LENGTH + 1))}
    if len(free) > 1 or relation.has(sympy.Sum, sympy.Product) or any(x.args[1:] for x in calls):
        return False
    outside = relation.xreplace({call: sympy.Dummy() for call in calls}).free_symbols
    return all(call.args and call.args[0] in indices for call in calls) and free.isdisjoint(outside)


def _at_every_index(relation: Any, length: int) -> Iterator[Any]:
    for i in range(1, length + 1 if relation.free_symbols else 2):
        yield replaced(relation, dict.fromkeys(relation.free_symbols, sympy.Integer(i)))


def _drawn(is_integer: bool, floor: int, random: Random) -> sympy.Rational:
    return floor + (sympy.Integer(random.randrange(3)) if is_integer else sympy.Rational(random.randint(1, 6), 7))


def _value(expr: Any, tables: Tables) -> Any:
    value = expr.xreplace({call: tables[call.name][call.args[0] - 1] for call in expr.atoms(AppliedUndef)})
    return value.doit()


def _fit(equation: sympy.Eq, tables: Tables, is_integer: Mapping[str, bool], floor: int, random: Random) -> None:
    """Give one sequence's entries in the equation the total that it asks for, if it is linear in that total."""
    form = equation.lhs - equation.rhs
    calls = sorted(form.atoms(AppliedUndef), key=sympy.default_sort_key)
    if not calls or not (slope := form.expand().coeff(calls[-1])).is_Rational or not slope:
        return
    name = calls[-1].name
    table, places = tables[name], [int(call.args[0]) - 1 for call in calls if call.name == name]
    present = sum(table[i] for i in places)
    if not (wanted := present - _value(form, tables) / slope).is_Rational:
        return
    if not is_integer.get(name, True):
        for i in places if present else ():
            table[i] *= wanted / present
    elif wanted.is_Integer and (spare := int(wanted) - floor * len(places)) >= 0:
        cuts = [0, *sorted(random.randint(0, spare) for _ in places[1:]), spare]
        for i, low, high in zip(places, cuts, cuts[1:], strict=False):
            table[i] = sympy.Integer(floor + high - low)


def _function(table: list[sympy.Rational]) -> sympy.Lambda:
    deltas = (sympy.KroneckerDelta(i, _PLACE, evaluate=False) for i in range(1, len(table) + 1))
    changes = ((entry - table[0]) * delta for entry, delta in zip(table, deltas, strict=True))
    return sympy.Lambda(_PLACE, sympy.Add(table[0], *changes))
