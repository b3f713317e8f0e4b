"""Stirling numbers of the second kind, exact and enclosed.

k! S(n, k) is the k-th difference of i**n at 0.
"""

from math import comb

from flint import arb, fmpz
from gmpy2 import mpq

from ..balls import to_ball
from ..limits import fits, require_size
from ..splitting import differences
from .algorithms import row_of_differences
from .enclosed import QUICK_BITS, despite_cancellation, difference
from .generalized import is_sparse

# FLINT takes indices in machine words, and near the diagonal its work grows with n.
_FLINT_N = 2**31


def number(n: int, k: int) -> mpq:
    """S(n, k), which is 0 unless 0 <= k <= n."""
    if not 0 <= k <= n:
        return mpq(0)
    if k in (0, 1, n):
        return mpq(k > 0 or n == 0)
    require_size(_number_bits(n, k), "an exact Stirling number with n = {}", n, growth=2)
    if n > _FLINT_N:  # Only a number near the diagonal fits. It is a polynomial in k, of degree 2(n - k).
        values = [int(fmpz.stirling_s2(j + n - k, j)) for j in range(2 * (n - k) + 1)]
        return mpq(sum(comb(k, j) * c for j, c in enumerate(differences(values))))
    return mpq(int(fmpz.stirling_s2(n, k)))


def _number_bits(n: int, k: int) -> int:
    """FLINT adds up k powers, or near the diagonal takes a power of a series of n - k terms."""
    size = min(n * max(k - 1, 0).bit_length(), 2 * (n - k) * n.bit_length())
    return size * max(min(k // 4, 2 * (n - k)), 1)


def enclosure(n: int, k: int) -> arb:
    """S(n, k) at the working precision."""
    if not 0 <= k <= n or _number_bits(n, k) <= QUICK_BITS or (n < 2 * k and fits(_number_bits(n, k))):
        return to_ball(number(n, k))
    return despite_cancellation(lambda: [difference(lambda i: arb(i) ** n, k)], k)[0]


def section(ns: range, ks: range) -> list[mpq] | None:
    """Part of one row, or None if the numbers are better taken one by one."""
    n, last = ns[0], max(ks)
    if len(ns) > 1 or is_sparse(ns, ks) or not fits(2 * last * n * last.bit_length()):
        return None
    row = row_of_differences([fmpz.bin_uiui(last, i) * fmpz(i) ** n for i in range(last + 1)], -1)
    return [mpq(row[k]) for k in ks]
