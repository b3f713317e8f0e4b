"""Stirling numbers with symbolic indices: their closed forms as n grows, for SymPy's limits and series.

They follow from the generating function in n, which is (1 - t)**r B(t)**k/k! with B(t) = (1 - (1 - t)**alpha)/alpha.
``stirling2`` has None for alpha.
"""

from collections.abc import Callable
from math import comb, factorial

import sympy
from sympy import Expr, S, gamma, oo

from .base import LimitOf, is_finite
from .factorials import falling, rising

# A closed form has k terms, or 2(n - k). SymPy needs many seconds for the limit of more than so many.
MAX_TERMS = 40

Triangle = Callable[[Expr | int, Expr | int], Expr]


def for_large_n(number: Triangle, n: Expr, k: Expr, alpha: Expr | None, r: Expr, limit_of: LimitOf) -> Expr | None:
    """``number(n, k)`` in factorials and powers, for all large n. None if it has no such form."""
    if any(x.is_negative or limit_of(x) is -oo for x in (k, n - k)):
        return S.Zero
    if (n - k).is_Integer and 2 * (n - k) <= MAX_TERMS:
        return _near_diagonal(number, int(n - k), k)
    if alpha == -1:
        return gamma(n + 1) / (gamma(k + 1) * gamma(n - k + 1)) * rising(k - r, n - k)
    if not (k.is_Integer and k <= MAX_TERMS):
        return None
    if alpha is None:
        return _difference([S.Zero, *(i**n for i in range(1, k + 1))]) / factorial(k)
    if alpha == 0:
        return _first_kind(n, int(k), r)
    return _difference([rising(-i * alpha - r, n) for i in range(k + 1)]) / (factorial(k) * (-alpha) ** k)


def _difference(values: list[Expr]) -> Expr:
    """The highest difference of these values."""
    order = len(values) - 1
    return sympy.Add(*((-1) ** (order - i) * comb(order, i) * value for i, value in enumerate(values)))


def _near_diagonal(number: Triangle, distance: int, k: Expr) -> Expr:
    """S(k + distance, k) is a polynomial in k of twice that degree, which Newton's formula interpolates."""
    values = [number(j + distance, j) for j in range(2 * distance + 1)]
    return sympy.Add(*(_difference(values[: j + 1]) * falling(k, j).doit() / factorial(j) for j in range(len(values))))


def _first_kind(n: Expr, k: int, r: Expr) -> Expr | None:
    """The coefficient of x**k in (x - r)_n, by Newton's identities from the power sums of 1/(i - r)."""
    if r == 0:
        return _first_kind(n - 1, k - 1, S.NegativeOne) if k else S.Zero
    if r.is_integer and r.is_nonnegative:
        return None
    sums = [(sympy.polygamma(i, n - r) - sympy.polygamma(i, -r)) / factorial(i) for i in range(k)]
    terms = [S.One]
    for j in range(1, k + 1):
        terms.append(sympy.Add(*(s * term for s, term in zip(sums, reversed(terms), strict=False))).expand() / j)
    return rising(-r, n) * terms[k]


def is_smooth(n: Expr, k: Expr, alpha: Expr, r: Expr, limit_of: LimitOf) -> bool:
    """Whether only alpha and r move, and to a point where S(n, k) is not zero for all large n."""
    a, b = limit_of(alpha), limit_of(r)
    vanishes = b.is_integer and a.is_integer and (a.is_positive or (k == 0 and b.is_nonnegative))
    return limit_of(n) == n and limit_of(k) == k and is_finite(a, b) and not vanishes
