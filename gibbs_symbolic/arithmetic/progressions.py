"""Arithmetic progressions of integers, and product trees."""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from gmpy2 import mpz

from .progress import progress

T = TypeVar("T")

# Up to this many word-sized factors, Python multiplies them in one call faster than a tree does.
LEAF = 32
# Past about this size, factors are no longer short: Python multiplies them far more slowly than GMP.
WORD_BITS = 256
# A long product reports its progress in pieces of this many factors, which take about 20 ms each.
PIECE = 2**16


class Progression(NamedTuple):
    """``(start * (start + step) * ...) ** power``, with ``length`` integer factors."""

    start: int
    step: int
    length: int
    power: int

    @property
    def largest(self) -> int:
        return max(abs(self.start), abs(self.start + self.step * (self.length - 1)))

    @property
    def bits(self) -> int:
        return self.length * (self.largest - 1).bit_length() * abs(self.power)


def fold(items: Iterable[T], combine: Callable[[T, T], T]) -> T:
    """Combine one or more items in order, as a balanced tree, holding only a logarithmic number at a time."""
    stack: list[T] = []
    for count, item in enumerate(items, 1):
        while count % 2 == 0:
            item, count = combine(stack.pop(), item), count // 2
        stack.append(item)
    result = stack.pop()
    while stack:
        result = combine(stack.pop(), result)
    return result


def multiply(factors: Iterable[Any]) -> Any:
    """The product of many factors, by a product tree."""
    return fold([*factors] or [mpz(1)], operator.mul)


def progression(start: int, step: int, length: int) -> mpz:
    """start * (start + step) * ..., with ``length`` factors, by a product tree."""
    if step == 0:
        return mpz(start) ** length
    if length > 2 * PIECE:
        offsets = progress(range(0, length, PIECE), -(-length // PIECE), "multiplying")
        return fold((progression(start + i * step, step, min(PIECE, length - i)) for i in offsets), operator.mul)
    if length <= 1 or (length <= LEAF and start.bit_length() + step.bit_length() <= WORD_BITS):
        return mpz(math.prod(range(start, start + step * length, step)))
    half = length // 2
    return progression(start, step, half) * progression(start + half * step, step, length - half)
