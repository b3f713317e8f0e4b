"""Enclosures of generalized Stirling numbers, at sizes past the exact ones too."""

import math
from collections import deque
from collections.abc import Callable
from itertools import accumulate
from operator import mul
from typing import Any

from flint import acb, arb, arb_poly, ctx
from gmpy2 import mpq

from ..balls import rising_ball, to_ball, working_precision
from ..limits import STEP_BITS, fits, require_size
from ..progress import progress
from . import generalized
from .algorithms import Scaled, diagonals

# An exact number that takes this many bits of work is found in about ten milliseconds.
QUICK_BITS = 10**7
# With fewer blocks the generating function has no sharp peak, and the alternating sum is short.
SADDLE_K = 200
# The integral is given up if it needs more points than this for each bit of precision. It mostly needs two or three.
POINTS_PER_BIT = 100


def number(n: int, k: int, alpha: Any, r: Any) -> arb:
    """S(n, k) for rational alpha and r."""
    if not 0 <= k <= n or n - k <= 50 or generalized.number_bits(n, k, Scaled.of(alpha, r)) <= QUICK_BITS:
        return to_ball(generalized.number(n, k, alpha, r))
    if alpha == -1:  # a Lah number
        return arb(k + 1).rising(n - k) / arb(n - k + 1).gamma() * rising_ball(k - mpq(r), n - k)
    value = by_saddle(n, k, alpha, r) if k >= SADDLE_K and -1 <= alpha < 1 and r <= 0 else None
    if value is not None:
        return value
    if alpha == 0 and r > 0:
        return to_ball(generalized.number(n, k, alpha, r))
    return despite_cancellation(lambda: by_sum(n, k, alpha, r) if alpha else by_series(n, k, r), k)


def lah(n: int, k: int, r: Any) -> arb:
    return number(n, k, -1, r)


def section(ns: range, ks: range, alpha: Any, r: Any) -> list[arb] | None:
    """Part of one row or of one column, or None if the numbers are better taken one by one."""
    scaled = Scaled.of(alpha, r)
    if generalized.is_sparse(ns, ks):
        return None
    if len(ns) > 1:
        exact = generalized.section(ns, ks, alpha, r) if fits(generalized.column_bits(ks[0], max(ns), scaled)) else None
        return exact and [to_ball(value) for value in exact]
    n, last = ns[0], max(ks)
    # A recurrence holds only a few exact numbers at a time, and takes a few passes over each.
    if not fits(generalized.row_bits(n, last, scaled) // (50 if generalized.has_short_recurrence(scaled) else 1)):
        return None
    values = [to_ball(t) / arb(scaled.scale) ** (n - k) for k, t in enumerate(generalized.scaled_row(n, last, scaled))]
    return [values[k] for k in ks]


def triangle(n: int, k: int, alpha: arb, r: arb) -> arb:
    """S(n, k) for any real alpha and r, and 0 <= k <= n."""
    require_size((k + 1) * (n - k + 1) * STEP_BITS, "a Stirling number at irrational arguments with n = {}", n, 2)
    steps = progress(diagonals([arb(1)] * (k + 1), n - k, alpha, r), n - k + 1, "Stirling number")
    return deque(steps, maxlen=1)[0][k]


def columns(ks: list[int], depth: int, alpha: arb) -> dict[int, list[arb]]:
    """The central S(j, j), ..., S(j + depth, j) for each j of a rising list.

    S(j + d, j) is (j + d)!/j! times the coefficient of u^d in a j-th power of positive terms.
    """
    block = arb_poly(list(accumulate(range(1, depth + 1), lambda c, i: c * (i - alpha) / (i + 1), initial=arb(1))))
    found: dict[int, list[arb]] = {}
    power = arb_poly([1])
    for j in progress(ks, len(ks), "Stirling numbers"):
        power = (power * block).truncate(depth + 1) if j - 1 in found else _power(block, j, depth + 1)
        found[j] = list(map(mul, power.coeffs(), accumulate(range(j + 1, j + depth + 1), mul, initial=arb(1))))
        found[j] += [arb(0)] * (depth + 1 - len(found[j]))
    return found


def _power(series: arb_poly, exponent: int, length: int) -> arb_poly:
    """The first terms of a power, by squaring."""
    power, bits = arb_poly([1]), f"{exponent:b}"
    for bit in progress(bits, len(bits), "Stirling numbers"):
        power = (power * power).truncate(length)
        power = (power * series).truncate(length) if bit == "1" else power
    return power


def despite_cancellation(compute: Callable[[], arb], terms: int) -> arb:
    """Raise the precision until the result is accurate, or until it is far past what so many terms can lose."""
    wanted = precision = ctx.prec
    while True:
        precision *= 2
        require_size(terms * precision * 8, "a Stirling number with k = {}", terms, growth=2)
        with working_precision(precision):
            value = compute()
        if value.rel_accuracy_bits() >= wanted or precision > 4 * wanted + 100 * terms:
            return +value


def difference(term: Callable[[int], arb], k: int) -> arb:
    """The k-th difference of a sequence at 0, over k!."""
    total, binomial = arb(0), arb((-1) ** k)
    for i in progress(range(k + 1), k + 1, "Stirling number"):
        total += binomial * term(i)
        binomial = binomial * (i - k) / (i + 1)
    return total / arb(k + 1).gamma()


def by_sum(n: int, k: int, alpha: Any, r: Any) -> arb:
    """The k-th difference of (-i alpha - r)_n, over k! (-alpha)**k."""
    return difference(lambda i: rising_ball(-i * mpq(alpha) - r, n), k) / to_ball(-alpha) ** k


def by_series(n: int, k: int, r: Any) -> arb:
    """For alpha = 0 and r <= 0: the coefficient of x**k in (x - r)_n, from the power sums of 1/(i - r)."""
    first, end = to_ball(1 - r), to_ball(n - r)
    sums = [end.digamma() - first.digamma()]
    sums += [(-1) ** (s + 1) * (acb(s).zeta(first) - acb(s).zeta(end)).real for s in range(2, k + 1)]
    coefficients = [first.rising(n - 1)]
    for j in range(1, k + 1):  # Newton's identities
        coefficients.append(sum((s * c for s, c in zip(sums, reversed(coefficients), strict=False)), arb(0)) / j)
    return (arb_poly(coefficients) * arb_poly([to_ball(-r), 1]))[k]


def by_saddle(n: int, k: int, alpha: Any, r: Any) -> arb | None:
    """Cauchy's integral for the generating function F, by the trapezoid rule on a circle through its saddle point.

    For -1 <= alpha < 1 and r <= 0, F is a product of Stieltjes functions. So its coefficients are positive, which
    bounds those that the rule confuses with the wanted one, and |F| falls along the circle, which bounds the points
    that are left out. Returns None if too many points count.
    """
    d, wanted = n - k, ctx.prec
    with working_precision(wanted + 2 * n.bit_length() + 20):
        a, b = to_ball(alpha), to_ball(r)

        def log_term(s: Any) -> Any:
            """log(F(t)/t**d) at t = exp(-s)."""
            log = (-(-s).expm1()).log()
            return b * log + k * (s + (-(a * log).expm1() / a if alpha else -log).log()) + d * s

        s = _minimum(log_term, n)
        peak, negligible = log_term(s), arb(2) ** -wanted / n
        points, aliased = _points(log_term, s, d, negligible)
        total = arb(1)
        for i in range(1, min(POINTS_PER_BIT * wanted, points // 2)):
            value = (log_term(acb(s, 2 * arb.pi() * i / points)) - peak).exp()
            if abs(value) < negligible:
                return (total / points + arb(0, (negligible + aliased).upper())) * peak.exp() * arb(k + 1).rising(d)
            total += 2 * value.real
    return None


def _minimum(convex: Callable[[arb], arb], n: int) -> arb:
    """Near the least point s > 0 of a convex function, by a search on log s. Any s gives a valid enclosure."""
    low, high = -40.0 - 4 * math.log(n), math.log(4.0 + math.log(n))
    for _ in range(40):
        middle = (low + high) / 2
        s = arb(middle).exp().mid()
        low, high = (low, middle) if convex(s) < convex(s * (1 + arb(2) ** -30)) else (middle, high)
    return arb(low).exp().mid()


def _points(log_term: Callable[[arb], arb], s: arb, d: int, negligible: arb) -> tuple[int, arb]:
    """An odd number of points, and Chernoff's bound on the coefficients that many or more away from the d-th."""
    peak, points = log_term(s), 17
    nearby = [s * arb(f) for e in range(1, 40, 2) for f in (1 - 2 ** (-e / 2), 1 + 2 ** (-e / 2))] + [s / 16, s * 4]
    rises = [(t - s, log_term(t) - peak) for t in nearby]
    while True:
        bounds = [(gap > 0, (rise - abs(gap) * points).exp().upper()) for gap, rise in rises]
        later = min(bound for is_earlier, bound in bounds if not is_earlier)
        earlier = min(bound for is_earlier, bound in bounds if is_earlier) if points <= d else arb(0)
        if later + earlier < negligible or not peak.is_finite():
            return points, later + earlier
        points += points // 4 * 2
