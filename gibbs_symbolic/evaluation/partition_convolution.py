"""Sums over compositions and over multiplicities, built up one part at a time.

A product over the parts is a weight of each part, so the sum is a convolution. What else the term takes from the parts,
such as their sum or the first of them, is a tally that is carried along. A term that does not come apart so is
enumerated.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from flint import arb_poly, fmpq_poly, fmpz

from ..arithmetic import require_size, to_fmpq, to_mpq
from ..arithmetic.limits import STEP_BITS
from ..errors import OutOfScope
from ..terms.deadline import tick
from . import exact_values
from .exact_values import Env, Value, is_rational, normal
from .mode import Mode
from .nodes import Loop, OverParts, entries_key

# One step of the convolution, and one whole term, cost about this many steps of a plain loop.
STEP_COST, TERM_COST = 10, 100

# For each position, the size that an entry there adds for each unit of its value, and the values that it can take.
Places = list[tuple[int, list[int] | range]]
Choice = tuple[int, Any, tuple[Value, ...]]  # the size that an entry adds, its weight, and what it adds to each tally


def partition_sum(node: OverParts, env: Env, mode: Mode) -> Any:
    """The sum at whole sizes."""
    n, *shape = sizes = [mode.argument(arg, env) for arg in node.args[1:]]
    if not all(type(size) is int for size in sizes):
        raise OutOfScope(f"the {exact_values.shown('sizes ', sizes)} of a sum over partitions are not integers")
    # At the least, each part is a step, and each size of a part is a product of polynomials.
    _require_steps(shape[0] * STEP_COST if shape else max(n, 0) ** 2 * STEP_COST, n)
    places, total = _compositions(n, *shape) if shape else _multiplicities(n)
    if places is None:
        return mode.add([])
    least = shape[1] if shape else 0
    loops = [*(product for product, _ in node.weights), *node.tallies.values()]
    ranges = [mode.limits(loop, env) for loop in loops]
    fits = all(type(low) is type(high) is int and low >= 1 and high <= len(places) for low, high in ranges)
    if node.rest is not None and fits:
        return _convolved(node, places, total, least, ranges, env, mode)
    count = math.comb(total + max(len(places) - 1, 0), total) if shape else int(fmpz(n).partitions_p())
    require_size(
        count * TERM_COST * STEP_BITS, "a sum over {} partitions, whose term is not a product over the parts,", count
    )
    terms = []
    for entries in _all_entries(places, total):
        tick()
        parts = {position: x + least for position, x in enumerate(entries, 1)}
        terms.append(mode.value(node.args[0], {**env, entries_key(node.name): parts}))
    return mode.add(terms)


def _require_steps(steps: int, n: int) -> None:
    require_size(steps * STEP_BITS, "a sum over the partitions of {}", n, growth=3)


def _compositions(n: int, k: int, least: int) -> tuple[Places | None, int]:
    """The places of the parts less their least value, and the total of those."""
    total = n - k * least
    if k < 0 or total < 0 or (k == 0 and total):
        return None, 0
    return [(1, range(total if k == 1 else 0, total + 1))] * k, total


def _multiplicities(n: int) -> tuple[Places | None, int]:
    if n <= 0:
        return (None if n else []), 0
    return [(1, [*range(n - 1), n]), *((j, range(n // j + 1)) for j in range(2, n + 1))], n


def _all_entries(places: Places, total: int) -> Iterator[tuple[int, ...]]:
    """The entries with this total. The first place has the unit 1, and so takes up whatever is left."""
    pending: list[tuple[int, int, tuple[int, ...]]] = [(len(places), total, ())] if places else []
    if not places:
        yield ()
    while pending:
        count, left, chosen = pending.pop()
        if count == 1 or not left:
            yield (left, *[0] * (count - 1), *chosen)
        else:
            unit = places[count - 1][0]
            pending += [(count - 1, left - unit * x, (x, *chosen)) for x in range(left // unit + 1)]


def _convolved(
    node: OverParts, places: Places, total: int, least: int, ranges: list[tuple[int, int]], env: Env, mode: Mode
) -> Any:
    assert node.rest is not None
    loops = [*(product for product, _ in node.weights), *node.tallies.values()]
    count = len(node.weights)
    known: dict[Any, list[Choice]] = {}

    def choices(position: int) -> list[Choice]:
        unit, values = places[position - 1]
        active = tuple(low <= position <= high for low, high in ranges)
        key = (unit, active, position if node.names_position else 0)
        if key not in known:
            _require_steps((len(known) + 1) * len(values) * TERM_COST if unit == 1 else 0, total)
            known[key] = [choice(position, unit * x, x + least, active) for x in values]
        return known[key]

    def choice(position: int, size: int, entry: int, active: tuple[bool, ...]) -> Choice:
        def at(loop: Loop) -> Env:
            return {**env, loop.index: position, entries_key(node.name): {position: entry}}

        tick()
        factors = zip(node.weights, active, strict=False)
        weight = mode.multiply((mode.value(loop.args[0], at(loop)), e) for (loop, e), on in factors if on)
        pairs = zip(loops[count:], active[count:], strict=True)
        return size, weight, tuple(mode.argument(loop.args[0], at(loop)) if on else 0 for loop, on in pairs)

    if not node.tallies:
        rows = [choices(position) for position in range(1, len(places) + 1)]
        if mode.certified or all(is_rational(weight) for row in known.values() for _, weight, _ in row):
            return mode.multiply([(_coefficient(rows, total, mode), 1), (mode.value(node.rest, env), 1)])
    states = {(0, (0,) * len(node.tallies)): mode.number(1)}
    for position in range(len(places), 0, -1):
        row = choices(position)
        is_symbolic = not mode.certified and not all(is_rational(weight) for _, weight, _ in row)
        steps = len(states) * sum(len(values) for _, values in places[:position]) // 4  # Most do not fit the total.
        _require_steps(steps * STEP_COST * (TERM_COST if is_symbolic else 1), total)
        states = _extended(states, row, total, position, mode)
    ends = (
        (weight, {**env, **dict(zip(node.tallies, tallies, strict=True))}) for (_, tallies), weight in states.items()
    )
    return mode.add(mode.multiply([(weight, 1), (mode.value(node.rest, end), 1)]) for weight, end in ends)


def _extended(states: dict[Any, Any], choices: list[Choice], total: int, left: int, mode: Mode) -> dict[Any, Any]:
    """The weights of the sizes and tallies after one more place, of so many that are left."""
    found = defaultdict(list)
    for (size, tallies), weight in states.items():
        tick()
        for more, factor, steps in choices:
            if size + more == total or (size + more < total and left > 1):
                after = tuple(normal(exact_values.add(pair)) for pair in zip(tallies, steps, strict=True))
                found[size + more, after].append(mode.multiply([(weight, 1), (factor, 1)]))
    return {state: mode.add(weights) for state, weights in found.items()}


def _coefficient(rows: list[list[Choice]], total: int, mode: Mode) -> Any:
    """The coefficient of z**total in the product of the places' generating polynomials. Equal places make a power."""
    kind, number = (arb_poly, lambda x: x) if mode.certified else (fmpq_poly, to_fmpq)
    counts: dict[int, int] = defaultdict(int)
    for row in rows:
        counts[id(row)] += 1
    distinct = {id(row): row for row in rows}
    products = sum(2 * count.bit_length() - 1 for count in counts.values())
    length = (total + len(rows)) * (total + len(rows)).bit_length()  # about the bits of an exact coefficient
    require_size(
        products * total * (10 * STEP_BITS if mode.certified else length), "a sum over the partitions of {}", total, 2
    )
    result = kind([1])
    for key, row in distinct.items():
        coefficients = [0] * (total + 1)
        for size, weight, _ in row:
            coefficients[size] = number(weight)
        power, count = kind(coefficients), counts[key]
        while count:
            tick()
            result = (result * power).truncate(total + 1) if count % 2 else result
            count //= 2
            power = (power * power).truncate(total + 1) if count else power
    return result[total] if mode.certified else to_mpq(result[total])
