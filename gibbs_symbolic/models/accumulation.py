"""Quantiles and highest-density sets of any law, by adding up its probabilities.

Balls decide almost every comparison. Exact arithmetic decides the rest, which are ties or very nearly.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import flint
from sympy import Expr, oo

from gibbs_symbolic.arithmetic import progress
from gibbs_symbolic.errors import GibbsError, OutOfScope, TooLarge
from gibbs_symbolic.models.calculation import BALLS, RATIONALS, NotRational, Numbers
from gibbs_symbolic.models.symbols import are_whole

if TYPE_CHECKING:
    from gibbs_symbolic.models.law import Law

T = TypeVar("T")

# Adding up this many probabilities takes some tens of seconds.
MOST_VALUES = 5_000_000
# Bits. The first is enough unless the law's own formula cancels, or a level is very close to 0 or 1.
PRECISIONS = (128, 1024, 8192)


class _TooClose(Exception):
    """Two balls overlap."""


def quantiles(law: "Law", levels: list[Expr]) -> list[Any]:
    """For each of the rising levels q, the least x with cdf(x) >= q."""

    def find(numbers: Numbers) -> list[Any]:
        masses, total, x, found = _masses(law, numbers), numbers.number(0), None, []
        for level in levels:
            goal = numbers.number(level)
            if level == 1 and law.high is oo:
                x = oo
            while x is None or (x != law.high and not _reaches(total, goal, level == 0)):
                x, mass = next(masses)
                total += mass
            found.append(x)
        return found

    return _decided(find)


def highest_density(law: "Law", level: Expr) -> tuple[int, ...]:
    """The most probable values, as few as reach the level."""
    if level == 1 and law.high is oo:
        raise GibbsError(f"level must be below 1, since {law.name} has no greatest value")

    def find(numbers: Numbers) -> tuple[int, ...]:
        seen, left, goal = [], numbers.number(1), numbers.number(level)
        for x, mass in _masses(law, numbers):
            seen.append((x, mass))
            left -= mass
            # Sorting at each doubling keeps the whole cost near that of one sort.
            if x == law.high or (len(seen).bit_count() == 1 and 1 - left > goal):
                chosen, least = _most_probable(seen, goal, numbers)
                if x == law.high or least > left:
                    break
        return chosen

    return () if level == 0 else _decided(find)


def _most_probable(seen: list[tuple[int, Any]], goal: Any, numbers: Numbers) -> tuple[tuple[int, ...], Any]:
    """The most probable of these values that reach the goal, and the least probability among them."""
    ranked = sorted(seen, key=lambda pair: -(pair[1].mid() if numbers.certified else pair[1]))
    total, taken = numbers.number(0), 0
    while not _reaches(total, goal):
        total += ranked[taken][1]
        taken += 1
    inside, outside = ranked[:taken], ranked[taken:]
    if numbers.certified and outside and min(p.lower() for _, p in inside) <= max(p.upper() for _, p in outside):
        raise _TooClose
    return tuple(sorted(x for x, _ in inside)), inside[-1][1]


def _reaches(total: Any, goal: Any, trivially: bool = False) -> bool:
    if trivially or total >= goal:
        return True
    if total < goal:
        return False
    raise _TooClose


def _masses(law: "Law", numbers: Numbers) -> Iterator[tuple[int, Any]]:
    if not (are_whole(law.low) and (law.high is oo or are_whole(law.high))):
        raise GibbsError(f"quantiles need numbers, but {law.name} lies between {law.low} and {law.high}")
    low, high = law._range(None, law.low + MOST_VALUES)
    yield from enumerate(progress(law._probabilities(numbers, low, high), high - low + 1, "adding up"), low)
    raise TooLarge(f"this needs over {MOST_VALUES:,} probabilities of {law.name}; its mean and variance do not")


def _decided(find: Callable[[Numbers], T]) -> T:
    for precision in PRECISIONS:
        with suppress(_TooClose), flint.ctx.workprec(precision):
            return find(BALLS)
    with suppress(NotRational):
        return find(RATIONALS)
    raise OutOfScope("two irrational probabilities agree to 2,000 digits, and cannot be put in order")
