"""Generalized Stirling numbers at rational alpha and r. The entry points pick among the algorithms.

Every algorithm works on the integers T(n, k) = S(n, k) * scale**(n - k), where scale clears the denominators.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice, pairwise
from typing import Any

from flint import fmpq, fmpq_poly, fmpz
from gmpy2 import divexact, gcd, mpq, mpz

from ..conversions import to_fmpq, to_mpq
from ..limits import STEP_BITS, require_size
from ..products import quotient, rising_product
from ..progress import progress
from ..progressions import Progression
from ..sympy_internals import coprime
from .algorithms import Scaled, by_differences, by_expansion, by_recurrence, by_sum, by_triangle, diagonals

# Up to this n the plain triangle takes under a millisecond, which the other routes spend on setting up.
TRIANGLE_N = 60
# The triangle and the differences are level where |p| + q is n^2 over this: about 1,000 at n = 2400.
_CROSSOVER = 5500
# For alpha = p/q the recurrence along a row has order |p| + q. At n = 2586 it is level with the differences here.
MAX_ORDER = 34
# Successive moments of a law share a number and neighbouring columns, so the last two of each are kept if they are at
# most this much work, which is some megabytes.
KEPT_BITS = 10**8

_kept_sum = lru_cache(maxsize=2)(by_sum)


def number(n: int, k: int, alpha: Any, r: Any) -> mpq:
    """S(n, k), which is 0 unless 0 <= k <= n."""
    if not 0 <= k <= n:
        return mpq(0)
    if alpha == -1:  # a Lah number
        return _binomial(n, k) * rising_product(k - mpq(r), n - k)
    if 2 * alpha == 1 and r == 0 and k > 0:  # a coefficient of a Bessel polynomial
        return _binomial(n - 1, k - 1) * rising_product(mpq(n, 4), n - k, mpq(1, 4))
    if is_near_diagonal(n, k):
        return _near_diagonal(n, k, mpq(alpha), mpq(r))
    scaled = Scaled.of(alpha, r)
    bits = number_bits(n, k, scaled)
    require_size(bits, "an exact Stirling number with n = {}", n, growth=2)
    if alpha != 0:
        value = (_kept_sum if bits <= KEPT_BITS else by_sum)(n, k, scaled)
    else:
        value = abs(mpz(int(fmpz.stirling_s1(n, k)))) if r == 0 else by_expansion(n, k, scaled)[k]
    return _unscaled(value, scaled.scale, n - k)


def lah(n: int, k: int, r: Any) -> mpq:
    return number(n, k, -1, r)


def number_bits(n: int, k: int, scaled: Scaled) -> int:
    """The work for one number: k long terms, of which only a few are held at a time."""
    if scaled.alpha == 0:
        return (k + 200) * scaled.bits(n) // (4 if scaled.r else 40)
    return scaled.bits(n) * min(k + 1, scaled.period) + k * n * (scaled.scale.bit_length() + 2) // 4


def row(n: int, alpha: Any, r: Any, last: int | None = None) -> list[mpq]:
    """S(n, 0), ..., S(n, last), or the whole row."""
    last, scaled = n if last is None else last, Scaled.of(alpha, r)
    require_size(row_bits(n, last, scaled), "an exact row of Stirling numbers with n = {}", n, growth=2)
    return [_unscaled(value, scaled.scale, n - k) for k, value in enumerate(scaled_row(n, last, scaled))]


def row_bits(n: int, last: int, scaled: Scaled) -> int:
    return (last + 1) * scaled.bits(n) // 2


def has_short_recurrence(scaled: Scaled) -> bool:
    return scaled.alpha != 0 and scaled.period + abs(scaled.shift) <= MAX_ORDER


def scaled_row(n: int, last: int, scaled: Scaled) -> Iterator[mpz]:
    """T(n, 0), ..., T(n, last)."""
    if n <= TRIANGLE_N or (4 * last > 3 * n and _has_slow_differences(n, scaled)):
        values = list(progress(by_triangle(n, last, scaled), n + 1, "Stirling numbers"))[::-1][: last + 1]
    elif scaled.alpha == 0:
        values = by_expansion(n, last, scaled)
    elif has_short_recurrence(scaled):
        return progress(by_recurrence(n, last, scaled), last + 1, "Stirling numbers")
    else:
        values = by_differences(n, last, scaled)
    return iter(values)


def _has_slow_differences(n: int, scaled: Scaled) -> bool:
    """Whether the triangle is quicker than the differences, whose terms are all long products if p or q is near n."""
    order = scaled.period + abs(scaled.shift)
    return scaled.alpha != 0 and order > max(MAX_ORDER, n * n // _CROSSOVER)


def column(k: int, last: int, alpha: Any, r: Any) -> list[mpq]:
    """S(k, k), ..., S(last, k)."""
    scaled = Scaled.of(alpha, r)
    bits = column_bits(k, last, scaled)
    require_size(bits, "an exact column of Stirling numbers up to n = {}", last, growth=2)
    top = k | 2 ** (k // 32).bit_length() - 1  # the same for most neighbours, and at most a sixteenth above k
    values = (_kept_column if bits <= KEPT_BITS else _scaled_column)(top, last - k + 1, scaled)
    for j in range(top, k, -1):  # the triangle's recurrence, solved for column j - 1
        factors = count(j * (scaled.scale - scaled.alpha) - scaled.r, scaled.scale)
        values = (values[0], *(b - factor * a for (a, b), factor in zip(pairwise(values), factors, strict=False)))
    return [_unscaled(value, scaled.scale, d) for d, value in enumerate(values)]


def columns(ks: list[int], depth: int, alpha: mpq) -> dict[int, list[mpq]]:
    """The central S(k, k), ..., S(k + depth, k) for each k of a rising list, from one triangle."""
    triangle = list(progress(diagonals([alpha**0] * (ks[-1] + 1), depth, alpha, 0), depth + 1, "Stirling numbers"))
    return {k: [diagonal[k] for diagonal in triangle] for k in ks}


def _scaled_column(k: int, length: int, scaled: Scaled) -> tuple[mpz, ...]:
    return tuple(progress(islice(by_triangle(k + length - 1, k, scaled), length), length, "Stirling numbers"))


_kept_column = lru_cache(maxsize=2)(_scaled_column)


def column_bits(k: int, last: int, scaled: Scaled) -> int:
    size = scaled.bits(last)
    return (last - k + 1) * (size + (k + 1) * (STEP_BITS + size // 100) // 4)


def section(ns: range, ks: range, alpha: Any, r: Any) -> list[mpq] | None:
    """Part of one row or of one column, or None if so few are wanted that they are quicker one by one."""
    if is_sparse(ns, ks):
        return None
    if len(ns) == 1:
        values = row(ns[0], alpha, r, max(ks))
        return [values[k] for k in ks]
    values = column(ks[0], max(ns), alpha, r)
    return [values[n - ks[0]] for n in ns]


def is_sparse(ns: range, ks: range) -> bool:
    """A row or column costs about as much as one in a hundred of its numbers do singly."""
    return 100 * len(ns) * len(ks) < (max(ks) if len(ns) == 1 else max(ns) - ks[0])


def is_near_diagonal(n: int, k: int) -> bool:
    """Whether a power series of n - k terms is shorter work than a sum of k terms."""
    return (n - k) ** 2 <= 4 * k


def _binomial(n: int, k: int) -> mpq:
    k = min(k, n - k)
    return quotient([Progression(n - k + 1, 1, k, 1), Progression(1, 1, k, -1)])


def _near_diagonal(n: int, k: int, alpha: mpq, r: mpq) -> mpq:
    """n!/k! times the coefficient of t**(n-k) in (1 - t)**r * ((1 - (1 - t)**alpha)/(alpha t))**k."""
    length = n - k + 1
    bits = Scaled.of(alpha, r).bits(length) * length * k.bit_length() ** 2
    require_size(bits, "an exact Stirling number with n - k = {}", n - k, growth=2)
    blocks = fmpq_poly([to_fmpq(rising_product(1 - alpha, i)) / math.factorial(i + 1) for i in range(length)])
    power = blocks.pow_trunc(k, length)
    total = sum((power[n - k - i] * to_fmpq(rising_product(-r, i)) / math.factorial(i) for i in range(length)), fmpq())
    return to_mpq(total) * rising_product(k + 1, n - k)


def _unscaled(value: mpz, scale: int, exponent: int) -> mpq:
    """value/scale**exponent. They share few factors, so a gcd with a short power of the scale finds them all."""
    if scale == 1 or not value:
        return mpq(value)
    tried, base = min(exponent, 8), mpz(scale)
    # If the gcd stays the same with one more factor of the scale, then it stays so with any number.
    while (common := gcd(value, base ** min(tried + 1, exponent))) != gcd(common, base**tried):
        tried = min(exponent, 4 * tried)
    return coprime(divexact(value, common), divexact(base**exponent, common))
