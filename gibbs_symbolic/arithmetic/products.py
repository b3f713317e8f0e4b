"""Products of arithmetic progressions, which is what ratios of factorials come to."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from gmpy2 import mpq, mpz
from sympy import Expr

from .limits import GCD_COST, require_size
from .primes import can_sieve, cancelled
from .progress import stages
from .progressions import LEAF, WORD_BITS, Progression, multiply, progression
from .sympy_internals import coprime

# With this many bits both above and below the line, product trees and their gcd take as long as the sieve.
SIEVE_BITS = 100_000


def gamma_classes(gammas: Iterable[tuple[Any, ...]]) -> dict[Any, list[tuple[Any, ...]]]:
    """Gamma functions, as tuples (argument, exponent, ...), grouped where their arguments differ by integers.

    An argument is a rational number or a SymPy expression. It is split into the key of its group and an integer, which
    takes its place in the tuple.
    """
    classes: dict[Any, list[tuple[Any, ...]]] = {}
    for x, *rest in gammas:
        shift = int((x.as_coeff_Add()[0] if isinstance(x, Expr) else x) // 1)
        classes.setdefault(x - shift, []).append((shift, *rest))
    return classes


def gamma_quotient(gammas: Mapping[Any, int], powers: Iterable[tuple[Any, int]] = ()) -> mpq:
    """The product of Gamma(x)**e and of base**e, for rational x off the poles and nonzero rational bases.

    Among arguments that differ by integers, the exponents must add up to zero.
    """
    runs = [run for base, exponent in powers for run in _power_runs(base, exponent)]
    for fraction, members in gamma_classes(gammas.items()).items():
        p, q, power = int(fraction.numerator), int(fraction.denominator), 0
        for (low, exponent), (high, _) in pairwise(sorted(members)):
            power -= exponent
            runs += [Progression(p + low * q, q, high - low, power), Progression(q, 1, 1, (low - high) * power)]
    return quotient(runs)


def _power_runs(base: Any, exponent: int) -> list[Progression]:
    return [Progression(int(base.numerator), 1, 1, exponent), Progression(int(base.denominator), 1, 1, -exponent)]


def quotient(runs: Iterable[Progression]) -> mpq:
    """The product of progressions with no zero factor, in lowest terms. Steps are positive and coprime to starts."""
    powers: dict[tuple[int, int, int], int] = {}
    for run in runs:
        for part in _positive_parts(run):
            powers[part[:3]] = powers.get(part[:3], 0) + part.power
    sign = -1 if powers.pop((-1, 1, 1), 0) % 2 else 1
    parts = [Progression(*key, power) for key, power in powers.items() if power and key[2] and key != (1, 1, 1)]
    above, below = [p for p in parts if p.power > 0], [p for p in parts if p.power < 0]
    bits = [sum(p.bits for p in side) for side in (above, below)]
    size = max((p.length * abs(p.power) for p in parts), default=0)
    sieved = min(bits) > SIEVE_BITS and can_sieve(parts)
    require_size(sum(bits) + (0 if sieved else 2 * GCD_COST * min(bits)), "an exact product of {} factors", size)
    with stages():
        if sieved:
            numerator, denominator = cancelled(parts)
            return coprime(sign * numerator, denominator)
        return mpq(sign * _multiplied(above), _multiplied(below))


def _positive_parts(run: Progression) -> Iterator[Progression]:
    if run.start > 0:
        yield run
        return
    negative = min(run.length, -run.start // run.step + 1)
    turn = run.start + negative * run.step
    yield Progression(-1, 1, 1, negative * run.power)
    yield Progression(run.step - turn, run.step, negative, run.power)
    yield Progression(turn, run.step, run.length - negative, run.power)


def _multiplied(runs: Sequence[Progression]) -> mpz:
    return multiply(progression(*run[:3]) ** abs(run.power) for run in runs)


def rising_product(x: Any, length: int, step: Any = 1) -> mpq:
    """x(x + step)...(x + (length - 1) step) for rational x and step."""
    p, q = int(x.numerator), int(x.denominator)
    if step == 1 and length <= 4 * LEAF and (abs(p) | q).bit_length() <= WORD_BITS:  # needs no estimate or sieve
        return mpq(progression(p, q, length), q**length)
    if step == 0:
        return gamma_quotient({}, [(x, length)]) if x else mpq(length == 0)
    start = mpq(x) / step
    if start.is_integer() and 0 <= -start < length:
        return mpq(0)
    p, q = int(start.numerator), int(start.denominator)
    return quotient([Progression(p, q, length, 1), *_power_runs(mpq(step) / q, length)])
