"""Products of arithmetic progressions, which is what ratios of factorials come to."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from gmpy2 import mpq, mpz

from .limits import require_size

# Up to this many word-sized factors, Python multiplies them in one call faster than a tree does.
LEAF = 32


class Progression(NamedTuple):
    """``(start * (start + step) * ...) ** power``, with ``count`` integer factors."""

    start: int
    step: int
    count: int  # type: ignore[assignment]
    power: int

    @property
    def largest(self) -> int:
        return max(abs(self.start), abs(self.start + self.step * (self.count - 1)))

    @property
    def bits(self) -> int:
        return self.count * self.largest.bit_length() * abs(self.power)


def progression(start: int, step: int, count: int) -> mpz:
    """start * (start + step) * ..., with ``count`` factors, by a product tree."""
    if step == 0:
        return mpz(start) ** count
    if count <= LEAF:
        return mpz(math.prod(range(start, start + step * count, step)))
    half = count // 2
    return progression(start, step, half) * progression(start + half * step, step, count - half)


def multiply(factors: Sequence[Any]) -> Any:
    """The product of many factors of about the same size, by a product tree."""
    if len(factors) <= 8:
        return math.prod(factors)
    half = len(factors) // 2
    return multiply(factors[:half]) * multiply(factors[half:])


def quotient(progressions: Sequence[Progression]) -> mpq:
    """The product of progressions of positive integers, in lowest terms."""
    count = max((p.count for p in progressions), default=0)
    require_size(sum(p.bits for p in progressions), "an exact product of {} factors", count)
    above = multiply([progression(*p[:3]) ** p.power for p in progressions if p.power > 0])
    below = multiply([progression(*p[:3]) ** -p.power for p in progressions if p.power < 0])
    return mpq(above, below)


def rising_product(x: Any, count: int, step: Any = 1) -> mpq:
    """x(x + step)...(x + (count - 1) step) for rational x and step."""
    scale = math.lcm(int(x.denominator), int(step.denominator))
    run = Progression(int(x * scale), int(step * scale), count, 1)
    if run.step and run.start % run.step == 0 and 0 <= -run.start // run.step < count:
        return mpq(0)
    require_size(run.bits + count * (scale.bit_length() - 1), "an exact product of {} factors", count)
    return mpq(progression(*run[:3]), mpz(scale) ** count)
