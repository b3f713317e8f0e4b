"""Polynomials along the integers, and sums of hypergeometric terms by binary splitting."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice, pairwise, repeat
from typing import Any

from flint import fmpz_poly
from gmpy2 import mpq, mpz

from .progressions import fold

# Terms are joined one at a time in runs of this length, where the numbers are still a few words long.
RUN = 24


def differences(row: list[Any]) -> list[Any]:
    """The forward differences of every order at the first of these values."""
    found = []
    while row:
        found.append(row[0])
        row = [b - a for a, b in pairwise(row)]
    return found


def polynomial_values(polynomial: fmpz_poly, low: int) -> Iterator[int]:
    """The values at low, low + 1, ..., by adding up differences."""
    *lower, highest = differences([int(polynomial(low + i)) for i in range(max(polynomial.degree(), 0) + 1)])
    values: Iterator[int] = repeat(highest)
    for first in reversed(lower):
        values = accumulate(values, initial=first)
    return values


def split_sum(coefficients: Iterable[Any], ups: Iterable[int], downs: Iterable[int]) -> mpq:
    """c0 + c1 u0/d0 + c2 u0 u1/(d0 d1) + ..., over one or more integer coefficients."""
    terms = zip(coefficients, chain([1], ups), chain([1], downs), strict=False)
    runs = iter(lambda: list(islice(terms, RUN)), [])
    _, down, total = fold(map(_run, runs), _join)
    return mpq(total, down)


def _run(terms: list[tuple[Any, int, int]]) -> tuple[mpz, mpz, mpz]:
    up, down, total = mpz(1), mpz(1), mpz(0)
    for c, u, d in terms:
        up *= u
        down *= d
        total = total * d + c * up
    return up, down, total


def _join(left: tuple[mpz, mpz, mpz], right: tuple[mpz, mpz, mpz]) -> tuple[mpz, mpz, mpz]:
    return left[0] * right[0], left[1] * right[1], left[2] * right[1] + left[0] * right[2]
