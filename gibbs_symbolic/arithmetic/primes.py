"""Long products of progressions in lowest terms, by adding up the exponent of each prime. No gcd is taken.

A small prime's exponent comes from counting multiples. A large prime divides a factor at most once, as
``cofactor * prime``, so each cofactor brings in all the primes of an interval and a residue class.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, islice, pairwise

from gmpy2 import mpz

from .progress import progress
from .progressions import LEAF, Progression, multiply

# The sieve is used if it takes at most this many of its cheap steps for each factor that a tree would multiply.
STEPS_PER_FACTOR = 30


def can_sieve(runs: Sequence[Progression]) -> bool:
    """Whether the factors are dense enough among the integers."""
    modulus, largest = _modulus(runs), max(run.largest for run in runs)
    steps = modulus * math.isqrt(largest) + largest // modulus
    return steps <= STEPS_PER_FACTOR * sum(run.length for run in runs)


def cancelled(runs: Sequence[Progression]) -> tuple[mpz, mpz]:
    """The numerator and the denominator of a product of positive progressions."""
    modulus = _modulus(runs)
    bound = max(modulus, math.isqrt(max(run.largest for run in runs)))
    small = _primes_to(bound)
    by_exponent: defaultdict[int, list[int]] = defaultdict(list)
    for prime in small:
        by_exponent[sum(run.power * _valuation(run, prime) for run in runs)].append(prime)
    changes = _changes(runs, modulus, bound)
    for residue in progress(changes, len(changes), "sieving"):
        for exponent, primes in _large_primes(residue, modulus, changes[residue], small):
            by_exponent[exponent] += _packed(primes)
    by_exponent.pop(0, None)
    groups = progress(by_exponent.items(), len(by_exponent), "multiplying")
    powers = [(e > 0, multiply(_packed(factors)) ** abs(e)) for e, factors in groups]
    above, below = (multiply(sorted(power for side, power in powers if side == wanted)) for wanted in (True, False))
    return above, below


def _modulus(runs: Sequence[Progression]) -> int:
    return math.lcm(2, *(run.step for run in runs))


def _valuation(run: Progression, prime: int) -> int:
    total, power, largest = 0, prime, run.largest
    while run.step % prime and power <= largest:
        total += len(range(-run.start * pow(run.step, -1, power) % power, run.length, power))
        power *= prime
    return total


def _changes(runs: Sequence[Progression], modulus: int, bound: int) -> dict[int, Counter[int]]:
    """For each residue, by how much the exponent of ``residue + modulus * i`` changes at each i."""
    changes: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for run in runs:
        largest = run.largest
        for cofactor in range(1, largest // bound + 1):
            low, high = max(bound + 1, -(-run.start // cofactor)), largest // cofactor
            if low > high or math.gcd(cofactor, run.step) > 1:
                continue
            for residue in range(run.start * pow(cofactor, -1, run.step) % run.step, modulus, run.step):
                if math.gcd(residue, modulus) == 1:
                    changes[residue][-((residue - low) // modulus)] += run.power
                    changes[residue][(high - residue) // modulus + 1] -= run.power
    return changes


def _large_primes(
    residue: int, modulus: int, changes: Counter[int], small: list[int]
) -> Iterator[tuple[int, Iterator[int]]]:
    """Groups of primes in one residue class, with their exponent."""
    size = max(changes)
    is_prime = bytearray([1]) * size
    for prime in small:
        if prime * prime > residue + modulus * size:
            break
        if modulus % prime:
            first = -residue * pow(modulus, -1, prime) % prime
            is_prime[first::prime] = bytearray(len(range(first, size, prime)))
    exponent = 0
    for low, high in progress(pairwise(sorted(changes)), len(changes) - 1, "primes"):
        exponent += changes[low]
        if exponent:
            candidates = range(residue + modulus * low, residue + modulus * high, modulus)
            yield exponent, compress(candidates, is_prime[low:high])


def _primes_to(limit: int) -> list[int]:
    is_prime = bytearray([0, 0]) + bytearray([1]) * (limit - 1)
    for n in range(2, math.isqrt(limit) + 1):
        is_prime[n * n :: n] = bytearray(len(range(n * n, limit + 1, n)))
    return list(compress(range(limit + 1), is_prime))


def _packed(factors: Iterable[int]) -> list[mpz]:
    """Products of a few factors at a time. No factor is 1, so a product of 1 marks the end."""
    remaining = iter(factors)
    return list(iter(lambda: mpz(math.prod(islice(remaining, LEAF))), 1))
