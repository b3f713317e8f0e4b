"""Subscripted letters as entries of one sequence.

By itself n_1 is a symbol. Beside n_i under a sum over i, or beside n_{k+1}, it is n(1), a value of the unknown
function n.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import sympy
from sympy.core.function import AppliedUndef

from ..errors import GibbsError
from ..notation.sums import free_in
from .algebra import replaced
from .names import is_letter

_MARKED = r"([A-Za-z]+)(?:_hat|_tilde|_star|_prime)*"
_ENTRY = re.compile(rf"({_MARKED})_([0-9]+|{_MARKED}|\(.+\))")


class Entry(NamedTuple):
    letter: str
    subscript: str


def entry_of(name: str) -> Entry | None:
    """The two parts of a name such as n_1, n_k, n_(k + 1) or n_star_j. Neither k_star nor n_old is an entry."""
    match = _ENTRY.fullmatch(name)
    if match and all(part is None or is_letter(part) or part == "ell" for part in (match[2], match[4])):
        return Entry(match[1], match[3])
    return None


def entries_in(parts: Iterable[Any]) -> dict[sympy.Symbol, Entry]:
    """The free symbols that are entries."""
    symbols = sorted({symbol for part in parts for symbol in free_in(part)}, key=sympy.default_sort_key)
    return {symbol: entry for symbol in symbols if type(symbol) is sympy.Symbol and (entry := entry_of(symbol.name))}


def unified(parts: Sequence[Any], letters: Collection[str] = ()) -> list[Any]:
    """The parts with each entry as a value of a function, if its letter is one in any part or is among `letters`."""
    entries = entries_in(parts)
    calls = {call for part in parts for call in part.atoms(AppliedUndef)}
    functions = {call.name: call.func for call in calls if len(call.args) == 1}
    symbols = {symbol for part in parts for symbol in part.atoms(sympy.Symbol)}
    for symbol in sorted(symbols, key=sympy.default_sort_key):
        letter, subscript = entry_of(symbol.name) or ("", "")
        if letter in functions and symbol not in entries and type(symbol) is sympy.Symbol:
            raise GibbsError(f"{symbol} is both the index of a sum and an entry of the sequence {letter}: rename it")
        if re.fullmatch("[0-9]{2}", subscript) and any(call.name == letter and call.args[1:] for call in calls):
            raise GibbsError(f"has {symbol} one index or two? For two, write {letter}_{{{','.join(subscript)}}}")
    named = {symbol.name: symbol for symbol in symbols}
    values = {}
    for symbol, (letter, subscript) in entries.items():
        if letter in functions or letter in letters:
            index = sympy.Integer(subscript) if subscript.isdigit() else named.get(subscript, sympy.Symbol(subscript))
            values[symbol] = functions.setdefault(letter, sympy.Function(letter, **kind_of(symbol)))(index)
    return [replaced(part, values) for part in parts]


def kind_of(entry: sympy.Expr) -> dict[str, bool]:
    """What is declared of an entry, for the others of its sequence."""
    return {"integer": True} if entry.is_integer else {"real": True} if entry.is_real else {}
