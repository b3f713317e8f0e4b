"""What an expert would write by hand with gmpy2, NumPy and SymPy, one formula at a time."""

import math
from collections.abc import Iterator
from operator import mul

import numpy as np
import sympy
from gmpy2 import comb, lcm, mpq, mpz


def _progression(start: int, step: int, count: int) -> mpz:
    if count <= 16:
        product = 1
        for i in range(count):
            product *= start + i * step
        return mpz(product)
    half = count // 2
    return _progression(start, step, half) * _progression(start + half * step, step, count - half)


def rising(x: mpq | int, count: int) -> mpq:
    p, q = int(x.numerator), int(x.denominator)
    return mpq(_progression(p, q, count), mpz(q) ** count)


def gnedin_mean(n: int, k: int, gamma: mpq, m: int) -> mpq:
    """Eq. (12) by binary splitting, for m >= 1."""
    p, q = int(gamma.numerator), int(gamma.denominator)

    def split(low: int, high: int) -> tuple[mpz, mpz, mpz]:
        if high - low == 1:
            up = mpz((m - low) * (q * (k + low) - p) * (k + low))
            down = mpz((low + 1) * (n + k + low) * (p + q * (n - k + m - low - 1)))
            return up, down, up * (low + 1)
        middle = (low + high) // 2
        (a, b, c), (d, e, f) = split(low, middle), split(middle, high)
        return a * d, b * e, c * e + a * f

    _, down, total = split(0, m)
    first = rising(gamma + n - k, m) / rising(n + gamma, m) * rising(n + k, m) / rising(n, m)
    return first * mpq(total, down)


def stirling_row(n: int, alpha: mpq, r: mpq | int = 0) -> list[mpq]:
    """S(n, 0..n) by the triangle, kept in integers."""
    q = math.lcm(int(alpha.denominator), int(r.denominator))
    p, shift = int(alpha * q), int(r * q)
    row = [mpz(1)]
    for i in range(n):
        base = i * q - shift
        row = [(row[j - 1] if j else 0) + ((base - j * p) * row[j] if j <= i else 0) for j in range(i + 2)]
    return [mpq(value, mpz(q) ** (n - j)) for j, value in enumerate(row)]


def _triangle(n: int, last: int, alpha: mpq) -> Iterator[list[mpz]]:
    """For i = 0..n, S(i, j) q**(i - j) for j = 0..last."""
    p, q = int(alpha.numerator), int(alpha.denominator)
    row = [mpz(1)] + [mpz(0)] * last
    for i in range(n + 1):
        yield row
        row = [(row[j - 1] if j else 0) + (i * q - j * p) * row[j] for j in range(last + 1)]


def gnedin_new_individuals(n: int, k: int, gamma: mpq, m: int) -> list[mpq]:
    """Eq. (10) for s = 0..m, each sum by its term ratio."""
    p, q = int(gamma.numerator), int(gamma.denominator)
    outer = rising(n + k, m) / rising(n, m) / rising(gamma + n, m)
    law = [outer * rising(gamma + n - k, m)]
    first = k * (k - gamma) * rising(gamma + n - k, m - 1)
    for s in range(1, m + 1):
        outer *= mpq(m - s + 1, s * (n + k + m - s))
        first *= s
        term = total = outer * first
        for j in range(1, s):
            term *= mpq((s - j) * (k + j) * (q * (k + j) - p), j * (j + 1) * (p + q * (n - k + m - j - 1)))
            total += term
        law.append(total)
    return law


def reobserved_variance(n: int, k: int, m: int, alpha: mpq, weights: list[mpq]) -> mpq:
    """The variance of the number of old species seen again, from eq. (9) of the marginals paper with l = 0.

    ``weights[j]`` is V(n + m, k + j)/V(n, k). The formula has a non-central row for each s. They are all taken from
    one central triangle by the binomial theorem, which is far less work than a triangle for each.
    """
    p, q = int(alpha.numerator), int(alpha.denominator)
    common = mpz(1)
    for weight in weights:
        common = lcm(common, weight.denominator)
    scaled = [mpz(weight * common) * mpz(q) ** j for j, weight in enumerate(weights)]
    inner = [comb(m, i) * sum(map(mul, row[: i + 1], scaled)) for i, row in enumerate(_triangle(m, m, alpha))]
    small, large = zip(*((row[:3], row[k - 2 :]) for row in _triangle(n, k, alpha)), strict=True)

    def moment(r: int) -> mpq:
        total = mpz(0)
        for s in range(r, n - k + r + 1):
            start, unseen = (n - s) * q - (k - r) * p, mpz(0)
            for i, value in enumerate(inner):
                unseen = unseen * (start + (m - i) * q) + value
            total += comb(n, s) * small[s][r] * large[n - s][2 - r] * unseen
        return mpq(math.factorial(r) * total, large[n][2] * common * mpz(q) ** m)

    first = moment(1)
    return moment(2) + first - first**2


def gnedin_weights(n: int, k: int, gamma: mpq, m: int) -> list[mpq]:
    weights = [rising(gamma + n - k, m) / rising(n, m) / rising(gamma + n, m)]
    for j in range(m):
        weights.append(weights[-1] * (k + j) * (k + j - gamma) / (gamma + n - k + m - j - 1))
    return weights


def pitman_yor_weights(n: int, k: int, alpha: mpq, theta: mpq, m: int) -> list[mpq]:
    weights = [1 / rising(theta + n, m)]
    for j in range(m):
        weights.append(weights[-1] * (theta + (k + j) * alpha))
    return weights


def sympy_probability(n: int, k: int, gamma: sympy.Expr, m: int, j: int) -> sympy.Expr:
    """Eq. (11) as it is typed in SymPy."""
    rf = sympy.rf
    return (
        rf(k - gamma, j) * rf(gamma + n - k, m - j) / rf(n + gamma, m)
        * sympy.binomial(m, j) * rf(n + k + j, m - j) * rf(k, j) / rf(n, m)
    )  # fmt: skip


def sympy_mean(n: int, k: int, gamma: sympy.Symbol, m: int) -> sympy.Expr:
    """Eq. (12) term by term, before it is cancelled."""
    return sympy.Add(*(j * sympy_probability(n, k, gamma, m, j) for j in range(m + 1)))


def pitman_yor_interval(n: int, k: int, alpha: float, theta: float, m: int) -> tuple[int, int]:
    """95% interval for the new species by the Markov chain in floats, with no error bound."""
    law, low = np.array([1.0]), 0
    for t in range(m):
        moved = law * (theta + (k + low + np.arange(len(law))) * alpha) / (theta + n + t)
        law = np.append(law - moved, 0.0)
        law[1:] += moved
        if t % 64 == 0:
            kept = np.flatnonzero(law > 1e-30)
            low, law = low + kept[0], law[kept[0] : kept[-1] + 1]
    lower, upper = low + np.searchsorted(np.cumsum(law), [0.025, 0.975])
    return int(lower), int(upper)
