"""Algorithms for the integers T(n, k) = S(n, k, alpha, r) * scale**(n - k).

Putting x = -i alpha into the defining identity shows that k! (-alpha)**k S(n, k) is the k-th difference at 0 of
a(i) = (-i alpha - r)_n. For alpha = p/q, a(i + q)/a(i) is a rational function of i.
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, count
from operator import iadd, imul, mul
from typing import Any, NamedTuple

from flint import fmpz, fmpz_poly
from gmpy2 import divexact, fac, gcd, mpq, mpz, xmpz

from ..progress import progress
from ..progressions import fold, multiply, progression
from ..splitting import polynomial_values

K = fmpz_poly([0, 1])
# From so many long products on, the polynomials that they share are worth making. Longer runs are slower to evaluate.
_MANY_PRODUCTS, _PAIRS_PER_RUN = 64, 48
_DIAGONALS_PER_DIVISION = 200


class Scaled(NamedTuple):
    """alpha and r, times their common denominator."""

    alpha: int
    r: int
    scale: int

    @classmethod
    def of(cls, alpha: Any, r: Any) -> "Scaled":
        scale = math.lcm(int(alpha.denominator), int(r.denominator))
        return cls(int(alpha * scale), int(r * scale), scale)

    @property
    def period(self) -> int:
        """The q of alpha = p/q."""
        return int(mpq(self.alpha, self.scale).denominator)

    @property
    def shift(self) -> int:
        """The p of alpha = p/q."""
        return self.alpha * self.period // self.scale

    def bits(self, n: int) -> int:
        """About the largest size of T(n, k)."""
        return n * (n * (self.scale + abs(self.alpha)) + abs(self.r)).bit_length()

    def start(self, i: Any) -> Any:
        """The first factor of a(i), scaled."""
        return -i * self.alpha - self.r

    def ratio_starts(self, n: int, i: Any) -> tuple[Any, Any]:
        """a(i + q)/a(i) is a quotient of two progressions of |p| factors. These are their first factors."""
        if self.shift > 0:
            later = self.start(i + self.period)
            return later, later + n * self.scale
        return self.start(i) + n * self.scale, self.start(i)


def diagonals(diagonal: list[Any], depth: int, alpha: Any, r: Any) -> Iterator[list[Any]]:
    """From a list of ones, S(j + d, j) at [j] for each d = 0..depth, by the triangle's recurrence in any arithmetic."""
    yield diagonal
    for d in range(depth):
        yield (diagonal := list(accumulate(map(mul, diagonal, count(d - r, 1 - alpha)))))


def by_triangle(n: int, last: int, scaled: Scaled) -> Iterator[mpz]:
    """Down the column T(last..n, last), and then back along the row T(n, last - 1..0).

    It is `diagonals` in place, which takes under half the time: each ``xmpz`` is multiplied, and gains its neighbour.
    The part of d! that is coprime to alpha and the scale divides all of diagonal d, so a long one is kept without it.
    """
    diagonal, common, (alpha, r, scale) = [xmpz(1) for _ in range(last + 1)], mpz(1), scaled
    for d in range(n + 1):
        if d % _DIAGONALS_PER_DIVISION == 0 < d and 2 * last > n:
            more = divexact(_common_factor(d, alpha * scale), common)
            diagonal, common = [xmpz(divexact(value, more)) for value in diagonal], common * more
        yield common * diagonal[-1]
        del diagonal[n - d :]
        deque(map(iadd, map(imul, diagonal, count(d * scale - r, scale - alpha)), [0, *diagonal]), maxlen=0)


def by_expansion(n: int, last: int, scaled: Scaled) -> list[mpz]:
    """For alpha = 0, T(n, 0..last) are the coefficients of the product of the x + i - r."""
    factors = (K + (i * scaled.scale - scaled.r) for i in range(n))
    product = fold(factors, lambda a, b: a.mul_low(b, last + 1)) if n else K**0
    return [mpz(int(product[k])) for k in range(last + 1)]


def by_sum(n: int, k: int, scaled: Scaled) -> mpz:
    """T(n, k) as one k-th difference."""
    common = _common_factor(n, scaled.scale)
    terms = progress(_binomial_terms(n, k, scaled, common), k + 1, "Stirling number")
    total = sum(term if (k - i) % 2 == 0 else -term for i, term in enumerate(terms))
    return divexact(total * common, fac(k) * mpz(-scaled.alpha) ** k)


def by_differences(n: int, last: int, scaled: Scaled) -> list[mpz]:
    """T(n, 0..last) from all the differences at once."""
    common = _common_factor(n, scaled.scale)
    terms = progress(_binomial_terms(n, last, scaled, common), last + 1, "Stirling numbers")
    return row_of_differences([*map(int, terms)], scaled.alpha, common)


def row_of_differences(terms: list[Any], alpha: int, common: Any = 1) -> list[mpz]:
    """From the binomial(last, i) a(i)/common, the k-th differences of a over k! (-alpha)**k, by one Taylor shift."""
    shifted, last = fmpz_poly(terms[::-1])(K - 1), len(terms) - 1
    result, factor = [], mpq(common)
    for k in range(last + 1):
        result.append(divexact(int(shifted[last - k]), factor.denominator) * factor.numerator)
        factor /= -alpha * max(last - k, 1)
    return result


def by_recurrence(n: int, last: int, scaled: Scaled) -> Iterator[mpz]:
    """T(n, 0..last) by a recurrence of order |p| + q."""
    order = scaled.period + abs(scaled.shift)
    window = deque(by_differences(n, min(last, order - 1), scaled), maxlen=order)
    yield from window
    coefficients = zip(*(polynomial_values(c, 0) for c in _recurrence(n, scaled)), strict=False)
    for k, (*earlier, leading) in zip(range(order, last + 1), coefficients, strict=False):
        total = sum(c * value for c, value in zip(earlier, window, strict=True))
        window.append(divexact(total, -leading) if leading else by_sum(n, k, scaled))
        yield window[-1]


def _recurrence(n: int, scaled: Scaled) -> list[fmpz_poly]:
    """c such that c[0](k) T(n, k) + c[1](k) T(n, k + 1) + ... = 0.

    Write down(i) a(i + q) = up(i) a(i) for the differences b(k) of a: a shift of i turns b(k) into
    b(k) + b(k + 1), and a factor i turns it into k (b(k) + b(k - 1)).
    """
    p, q = abs(scaled.shift), scaled.period
    up, down = scaled.ratio_starts(n, K)
    shifted = _times_progression({s: K**0 * math.comb(q, s) for s in range(q + 1)}, down, p, scaled.scale)
    plain = _times_progression({0: K**0}, up, p, scaled.scale)
    factors = accumulate((-scaled.alpha * (K + s) for s in range(1, p + q + 1)), lambda a, b: a * b, initial=K**0)
    return [(shifted[s] - plain[s])(K + p) * factor for s, factor in enumerate(factors, -p)]


def _times_progression(operator: dict[int, Any], start: fmpz_poly, length: int, step: int) -> dict[int, Any]:
    """An operator on b, as coefficients by shift, followed by the factors start(i), start(i) + step, ..."""
    for t in range(length):
        product: defaultdict[int, Any] = defaultdict(fmpz_poly)
        for shift, c in operator.items():
            product[shift] += (start + t * step) * c
            product[shift - 1] += start[1] * K * c(K - 1)
        operator = product
    return operator


def _common_factor(n: int, scale: int) -> mpz:
    """The part of n! that is coprime to the scale divides every a(i). Taking it out halves their size."""
    factorial = fac(n)
    return divexact(factorial, gcd(factorial, mpz(scale) ** n))


def _products(n: int, step: int) -> Callable[[int], mpz]:
    """x(x + step)...(x + (n - 1) step), as a function that is quick at many x.

    Factors at equal distances from the ends pair off into y + t(n - 1 - t) step^2, with y = x(x + (n - 1) step). Their
    products in runs are polynomials in y, which are made once.
    """
    pairs = [K + t * (n - 1 - t) * step**2 for t in range(n // 2)]
    runs = [multiply(pairs[start : start + _PAIRS_PER_RUN]) for start in range(0, len(pairs), _PAIRS_PER_RUN)]

    def product(x: int) -> mpz:
        y = fmpz(x * (x + (n - 1) * step))
        return mpz(int(multiply(run(y) for run in runs))) * (x + n // 2 * step) ** (n % 2)

    return product


def _binomial_terms(n: int, last: int, scaled: Scaled, common: mpz) -> Iterator[mpz]:
    """binomial(last, i) * a(i) for i = 0..last, scaled to integers and divided by their common factor."""
    period, length = scaled.period, abs(scaled.shift)
    window: deque[mpz] = deque(maxlen=min(period, last + 1))
    binomial, shares = mpz(1), min(period, last) >= _MANY_PRODUCTS
    product = _products(n, scaled.scale) if shares else partial(progression, step=scaled.scale, length=n)
    for i in range(last + 1):
        up = down = 0
        if i >= period and (5 if shares else 2) * length < n:
            up, down = (progression(x, scaled.scale, length) for x in scaled.ratio_starts(n, i - period))
        if down:
            window.append(divexact(window[0] * up, down))
        else:
            window.append(divexact(product(scaled.start(i)), common))
        yield binomial * window[-1]
        binomial = binomial * (last - i) // (i + 1)
