"""Long products in lowest terms without a gcd: sieve each progression, add up the exponents, multiply once."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from gmpy2 import mpz

from .products import LEAF, Progression, multiply
from .progress import progress

# Factors sieved at a time. A block of this size stays in the processor's cache.
BLOCK = 2**17


def cancelled(runs: Sequence[Progression]) -> tuple[list[mpz], list[mpz]]:
    """The factors of the numerator and of the denominator, coprime, of a product of positive progressions."""
    primes, exponents = _exponents(runs)
    above, below = [], []
    for exponent in np.unique(exponents).tolist():
        if exponent:
            power = _product(primes[exponents == exponent]) ** abs(exponent)
            (above if exponent > 0 else below).append(power)
    return sorted(above), sorted(below)


def _exponents(runs: Sequence[Progression]) -> tuple[np.ndarray, np.ndarray]:
    """Distinct primes, and the exponent of each in the product."""
    small = _primes_to(math.isqrt(max(run.largest for run in runs)))
    totals = [0] * len(small)
    found, weights = [np.array(small, dtype=np.int64)], []
    blocks = [block for run in runs for block in _blocks(run)]
    for block in progress(blocks, len(blocks), "cancelling"):
        large = _sieve(block, small, totals)
        found.append(large)
        weights.append(np.full(len(large), block.power, dtype=np.int64))
    primes = np.concatenate(found)
    order = np.argsort(primes)
    primes = primes[order]
    starts = np.flatnonzero(np.diff(primes, prepend=0))
    return primes[starts], np.add.reduceat(np.concatenate([np.array(totals, dtype=np.int64), *weights])[order], starts)


def _blocks(run: Progression) -> Iterator[Progression]:
    for done in range(0, run.length, BLOCK):
        yield Progression(run.start + done * run.step, run.step, min(BLOCK, run.length - done), run.power)


def _sieve(run: Progression, primes: list[int], totals: list[int]) -> np.ndarray:
    """Add the exponents of the small primes to ``totals``. Returns the large primes that are left."""
    smooth = np.ones(run.length, dtype=np.int64)
    largest = run.largest
    for position, prime in enumerate(primes):
        modulus = prime
        while run.step % prime and modulus <= largest:
            multiples = smooth[-run.start * pow(run.step, -1, modulus) % modulus :: modulus]
            if not len(multiples):
                break
            multiples *= prime
            totals[position] += run.power * len(multiples)
            modulus *= prime
    left = np.arange(run.start, largest + 1, run.step, dtype=np.int64) // smooth
    return left[left > 1]


def _primes_to(limit: int) -> list[int]:
    is_prime = np.ones(limit + 1, dtype=bool)
    is_prime[:2] = False
    for n in range(2, math.isqrt(limit) + 1):
        is_prime[n * n :: n] = False
    return list(np.flatnonzero(is_prime).tolist())


def _product(factors: np.ndarray) -> mpz:
    values = factors.tolist()
    return multiply(mpz(math.prod(values[i : i + LEAF])) for i in range(0, len(values), LEAF))
