"""Exact values of the classical sequences beside Stirling's."""

from math import comb

from flint import fmpq, fmpz
from gmpy2 import fac, fib, mpq

from ..errors import Undefined
from .conversions import to_mpq
from .limits import require_size
from .splitting import differences
from .stirling import generalized


def _require_index(name: str, n: int, work: int = 1) -> None:
    """The number has about n log n bits, and takes `work` operations on numbers of that size."""
    if n < 0:
        raise Undefined(f"{name} of the negative number {n}")
    require_size(n * n.bit_length() * work, name + " of {}", n, growth=1 if work == 1 else 2)


def bell(n: int) -> mpq:
    _require_index("bell", n, n // 16 + 2)
    return mpq(int(fmpz.bell_number(n)))


def bernoulli(n: int) -> mpq:
    """B_1 is -1/2."""
    _require_index("bernoulli", n, 0 if n % 2 else n // 4096 + 2)
    return mpq(0) if n % 2 and n > 1 else to_mpq(fmpq.bernoulli(n))


def subfactorial(n: int) -> mpq:
    _require_index("subfactorial", n, n // 64 + 2)
    count = fmpz(1)
    for i in range(1, n + 1):
        count = count * i + (-1 if i % 2 else 1)
    return mpq(int(count))


def fibonacci(n: int) -> mpq:
    require_size(abs(n), "fibonacci of {}", abs(n))
    return mpq(fib(abs(n)) * (-1 if n < 0 and n % 2 == 0 else 1))


def eulerian(n: int, k: int) -> mpq:
    """The permutations of n with k ascents."""
    if not 0 <= k < max(n, 1) or n < 0:
        return mpq(0)
    k = min(k, max(n - 1 - k, 0))
    require_size(n * k * k.bit_length(), "an Eulerian number with n = {}", n, growth=2)
    return mpq(int(sum((-1) ** j * comb(n + 1, j) * fmpz(k + 1 - j) ** n for j in range(k + 1))))


def connection(n: int, k: int, eta: mpq, beta: mpq, r: mpq) -> mpq:
    """Hsu and Shiue's number."""
    eta, beta, r = map(mpq, (eta, beta, r))
    if not 0 <= k <= n:
        return mpq(0)
    if eta:
        return (-eta) ** (n - k) * generalized.number(n, k, beta / eta, r / eta)
    bits = max(abs(x).bit_length() for y in (beta, r, k * beta + r) for x in (y.numerator, y.denominator))
    require_size(
        n * bits * (k + 1) ** 2 if beta else n * (bits + 1), "a connection coefficient with n = {}", n, growth=3
    )
    if not beta:
        return comb(n, k) * r ** (n - k)
    return differences([(i * beta + r) ** n for i in range(k + 1)])[k] / (fac(k) * beta**k)
