"""A claim about the entries of sequences, in the two forms that the prover can work on.

With an unknown function for each sequence, the claim is exact, but the prover takes no factorial of an entry. With a
symbol for each entry it does, but it no longer knows that n_k is n_1 at k = 1. That can only make the claim stronger.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import sympy
from sympy.core.function import AppliedUndef

from ...notation import BigO
from ...notation.partition_sums import PartitionSum
from ...notation.sums import free_in
from ...text.algebra import add, multiply, rebuilt, replaced
from ...text.subscripted import entries_in, entry_of, kind_of, unified

MAX_TERMS = 100  # that nested sums and products with numeric limits are written out to
_RUNNING = {*"ijklmnqrst", "ell"}  # the subscripts that stand for any index


class Form(NamedTuple):
    """A claim whose proof proves the given one. Only if it `is_exact` does its counterexample refute the given one."""

    lhs: Any
    rhs: Any
    conditions: list[Any]
    is_exact: bool = True


def forms(lhs: Any, rhs: Any, conditions: list[Any]) -> Iterator[Form]:
    """The forms to try, the one that is nearest to the given claim first."""
    growing = {order.args[1].name for side in (lhs, rhs) for order in side.atoms(BigO)}
    moving = {letter for letter, subscript in entries_in([lhs, rhs]).values() if subscript in growing}
    lhs, rhs, *conditions = unified([lhs, rhs, *conditions], moving)
    given = _for_every_entry(Form(lhs, rhs, conditions))
    if tied := _tied(given):
        yield given._replace(is_exact=False)
    left, right, *rest = unified([given.lhs, given.rhs, *given.conditions], tied)
    yield Form(left, right, rest)
    if with_symbols := _with_symbols([lhs, rhs, *conditions]):
        yield with_symbols


def _variables(parts: list[Any]) -> set[str]:
    return {symbol.name for part in parts for symbol in free_in(part)}


def _for_every_entry(form: Form) -> Form:
    """A condition on n_i is put on each entry that the claim has, unless i is one of its variables."""
    stated, assumed = entries_in([form.lhs, form.rhs]), entries_in(form.conditions)
    variables = _variables([form.lhs, form.rhs, *form.conditions])
    known = {entry: symbol for symbol, entry in (assumed | stated).items()}
    conditions = []
    for condition in form.conditions:
        general = {symbol: entry for symbol, entry in entries_in([condition]).items() if not entry.subscript.isdigit()}
        letters = {entry.letter for entry in general.values()}
        # Conditions on both n_i and n_j tell two entries apart.
        indices = {index for letter, index in assumed.values() if letter in letters and not index.isdigit()}
        is_running = indices <= _RUNNING or not general.keys() & stated.keys()
        subscripts = dict.fromkeys(subscript for letter, subscript in stated.values() if letter in letters)
        if len(indices) != 1 or indices & variables or not is_running or not subscripts:
            conditions.append(condition)
            continue
        for subscript in subscripts:
            values = {
                symbol: known.get(
                    entry._replace(subscript=subscript), sympy.Symbol(f"{entry.letter}_{subscript}", **kind_of(symbol))
                )
                for symbol, entry in general.items()
            }
            conditions.append(replaced(condition, values))
    return form._replace(conditions=conditions)


def _tied(form: Form) -> set[str]:
    """The letters whose entries are not independent: two may be the same one, or a condition may be on any."""
    parts = [form.lhs, form.rhs, *form.conditions]
    entries, stated, variables = entries_in(parts), entries_in(parts[:2]), _variables(parts)
    letters = [entry.letter for entry in entries.values()]
    return {
        letter
        for symbol, (letter, subscript) in entries.items()
        if letters.count(letter) > 1 and (subscript in variables or not (subscript.isdigit() or symbol in stated))
    }


def _with_symbols(parts: list[Any]) -> Form | None:
    """The claim with symbols for the values of each unknown function that no sum runs over, if there is one."""
    parts = [written_out(part, MAX_TERMS) for part in parts]
    calls = {call for part in parts for call in _calls(part)}
    bound = {index for part in parts for big in part.atoms(sympy.Sum, sympy.Product) for index in big.variables}
    bound |= {limit.args[1] for part in parts for limit in part.atoms(sympy.Limit, BigO)}
    bound |= {limit[0] for part in parts for integral in part.atoms(sympy.Integral) for limit in integral.limits}
    bound |= {x for part in parts for derivative in part.atoms(sympy.Derivative) for x, _ in derivative.variable_count}
    partitions = {total for part in parts for total in part.atoms(PartitionSum)}
    running = {call.name for call in calls if call.free_symbols & bound or any(x.binds(call) for x in partitions)}
    symbols = {call: _symbol(call) for call in calls if call.name not in running}
    if not symbols:
        return None
    lhs, rhs, *conditions = (replaced(part, symbols) for part in parts)
    form = _for_every_entry(Form(lhs, rhs, conditions))
    is_plain = not any("(" in symbol.name for symbol in symbols.values())
    return form._replace(is_exact=is_plain and not _tied(form))


def _calls(expr: Any) -> set[Any]:
    numbers = (call for call in expr.atoms(AppliedUndef) if call.is_commutative and call.is_extended_real is not False)
    return {call for call in numbers if len(call.args) == 1 and entry_of(f"{call.name}_1")}


def _symbol(call: Any) -> sympy.Symbol:
    name = f"{call.name}_{call.args[0]}"
    return sympy.Symbol(name if entry_of(name) else f"{call.name}_({call.args[0]})", **kind_of(call))


def written_out(expr: Any, most: int) -> Any:
    """Sums and products of entries, term by term where their limits are numbers."""
    if not _calls(expr):
        return expr
    if isinstance(expr, sympy.Sum | sympy.Product):
        *inner, (index, low, high) = expr.limits
        if low.is_Integer and high.is_Integer and 0 <= (count := int(high - low + 1)) <= most:
            term = expr.func(expr.function, *inner) if inner else expr.function
            terms = (replaced(term, {index: low + step}) for step in range(count))
            join = add if isinstance(expr, sympy.Sum) else multiply
            return join(*(written_out(each, most // count) for each in terms))
    return rebuilt(expr, [written_out(argument, most) for argument in expr.args])
