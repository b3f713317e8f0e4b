"""Partial Bell polynomials."""

import math
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import sympy
from flint import fmpq_poly, fmpz
from sympy.utilities.iterables import partitions

from ..arithmetic import exact, require_size, to_fmpq, to_sympy, whole
from ..arithmetic.limits import SYMBOLIC_BITS
from ..errors import GibbsError
from .base import rounded


def bell_polynomial(
    n: Any, k: Any, weights: Iterable[Any] | Callable[[int], Any], *, digits: int | None = None
) -> sympy.Expr:
    """The sum, over partitions of n things into k blocks, of the product of a term for each block.

    ``weights`` lists the terms for sizes 1, 2, ..., n - k + 1, or is a function of the size.

    >>> bell_polynomial(4, 2, sympy.symbols("w1:4"))
    4*w1*w3 + 3*w2**2
    >>> bell_polynomial(4, 2, math.factorial)
    36
    """
    n, k = whole(n, "n"), whole(k, "k")
    if not (isinstance(n, int) and isinstance(k, int)):
        raise GibbsError(f"n and k must be whole numbers in a Bell polynomial, not {n} and {k}")
    if not 0 < k <= n:
        return rounded(sympy.Integer(n == k), digits)
    sizes = n - k + 1
    require_size(sizes**2 * n.bit_length() * k.bit_length(), "a Bell polynomial with n - k = {}", n - k, growth=2)
    given = map(weights, range(1, sizes + 1)) if callable(weights) else islice(weights, sizes)
    values = [exact(term, f"the weight of size {size}") for size, term in enumerate(given, 1)]
    if len(values) < sizes:
        raise GibbsError(f"weights must have n - k + 1 = {sizes} entries, not {len(values)}")
    route = _by_series if all(value.is_Rational for value in values) else _by_partitions
    return rounded(route(n, k, values), digits)


def _by_series(n: int, k: int, values: list[sympy.Expr]) -> sympy.Expr:
    series = fmpq_poly([to_fmpq(term) / math.factorial(size) for size, term in enumerate(values, 1)])
    return to_sympy(series.pow_trunc(k, len(values))[n - k] * math.perm(n, n - k))


def _by_partitions(n: int, k: int, values: list[sympy.Expr]) -> sympy.Expr:
    most = min(int(fmpz(n - k).partitions_p()), math.comb(n - 1, k - 1))
    require_size(most * SYMBOLIC_BITS, "a symbolic Bell polynomial of up to {} terms", most)
    terms = []
    for extra in partitions(n - k, m=k):  # how many blocks have each size above 1
        singletons = k - sum(extra.values())
        orders = math.prod(math.factorial(i + 1) ** count * math.factorial(count) for i, count in extra.items())
        powers = (values[i] ** count for i, count in extra.items())
        terms.append(sympy.Mul(math.perm(n, n - singletons) // orders, values[0] ** singletons, *powers))
    return sympy.Add(*terms)
