"""Enclosures of generalized Stirling numbers, at sizes past the exact ones too."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, chain, repeat
from operator import mul, sub, truediv
from typing import Any

from flint import acb, arb, arb_poly, ctx
from gmpy2 import mpq

from ..balls import rising_ball, to_ball, working_precision
from ..limits import STEP_BITS, fits, require_size
from ..progress import progress
from . import generalized
from .algorithms import Scaled, diagonals
from .saddle import Line

# An exact number that takes this many bits of work is found in about ten milliseconds.
QUICK_BITS = 10**7
# With fewer blocks the generating function has no sharp peak, and the alternating sum is short.
SADDLE_K = 200
# A column has no short sum to take instead, so circles are tried from here on.
FEWEST_IN_COLUMN = 16
# An alternating sum is not cut before so many terms.
_FEWEST_TERMS = 16


def number(n: int, k: int, alpha: Any, r: Any) -> arb:
    """S(n, k) for rational alpha and r."""
    quick = QUICK_BITS // (20 if alpha == 0 else 1)  # That exact route is slow for its size.
    if not 0 <= k <= n or n - k <= 50 or generalized.number_bits(n, k, Scaled.of(alpha, r)) <= quick:
        return to_ball(generalized.number(n, k, alpha, r))
    if alpha == -1:  # a Lah number
        return arb(k + 1).rising(n - k) / arb(n - k + 1).gamma() * rising_ball(k - mpq(r), n - k)
    if k >= SADDLE_K and alpha < 1 and r <= 0 and (values := next(Line(n, k, True, alpha, r).stretches(1))[1]):
        return values[0]
    if alpha == 0 and r > 0:
        return to_ball(generalized.number(n, k, alpha, r))
    return despite_cancellation(lambda: [by_sum(n, k, alpha, r)] if alpha else by_series(n, k, r)[k:], k)[0]


def lah(n: int, k: int, r: Any) -> arb:
    return number(n, k, -1, r)


def section(ns: range, ks: range, alpha: Any, r: Any) -> list[arb] | None:
    """Part of one row or of one column, or None if the numbers are better taken one by one."""
    scaled = Scaled.of(alpha, r)
    bits = (
        generalized.column_bits(ks[0], max(ns), scaled) if len(ns) > 1 else generalized.row_bits(ns[0], max(ks), scaled)
    )
    if alpha < 1 and r <= 0 and bits > QUICK_BITS:
        if len(ns) > 1:
            column = _column(range(min(ns), max(ns) + 1), ks[0], alpha, r)
            return [column[n - min(ns[0], ns[-1])] for n in ns]
        row = _row(ns[0], range(min(ks), max(ks) + 1), alpha, r)
        return [row[k - min(ks[0], ks[-1])] for k in ks]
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


def _row(n: int, ks: range, alpha: Any, r: Any) -> list[arb]:
    """Neighbours in a row of positive numbers: by circles from the last down, and by differences where those end."""
    require_size(len(ks) * STEP_BITS, "a row of {} Stirling numbers", len(ks))
    parts, left = [], len(ks)
    for ts, values in Line(n, ks[0], True, alpha, r).stretches(len(ks)) if ks[-1] >= SADDLE_K else ():
        if values is None:
            break
        parts.append(values)
        left = ts[0]
    if left:
        last, first = ks[left - 1], ks[0]
        count = _negligible_from(n, last, alpha, r)[0]
        # Each term takes gamma functions of about two bits for each term, at a cost that grows as their square.
        require_size(count * (2 * count + ctx.prec) ** 2 // 500, "a row of Stirling numbers from {} terms", count, 3)
        route = partial(by_differences, n, last, alpha, r) if alpha else partial(by_series, n, last, r)
        parts.append(despite_cancellation(lambda: route()[first:], last))
    row = list(chain.from_iterable(reversed(parts)))
    return [arb(0), *row[1:]] if r == ks[0] == 0 < n else row


def _column(ns: range, k: int, alpha: Any, r: Any) -> list[arb]:
    """Neighbours in a column of positive numbers: by circles, or else as a power of a series."""
    require_size(len(ns) * STEP_BITS, "a column of {} Stirling numbers", len(ns))
    parts = []
    for _, values in Line(ns[0], k, False, alpha, r).stretches(len(ns)) if k >= FEWEST_IN_COLUMN else [(ns, None)]:
        if values is None:
            return _whole_column(k, ns[-1] - k, alpha, r)[ns[0] - k :]
        parts.append(values)
    return list(chain.from_iterable(reversed(parts)))


def _whole_column(k: int, depth: int, alpha: Any, r: Any) -> list[arb]:
    require_size(depth * (k.bit_length() + 1) * ctx.prec, "a column of {} Stirling numbers", depth)
    return columns([k], depth, to_ball(alpha), to_ball(r))[k]


def triangle(n: int, k: int, alpha: arb, r: arb) -> arb:
    """S(n, k) for any real alpha and r, and 0 <= k <= n."""
    require_size((k + 1) * (n - k + 1) * STEP_BITS, "a Stirling number at irrational arguments with n = {}", n, 2)
    steps = progress(diagonals([arb(1)] * (k + 1), n - k, alpha, r), n - k + 1, "Stirling number")
    return deque(steps, maxlen=1)[0][k]


def columns(ks: list[int], depth: int, alpha: arb, r: Any = 0) -> dict[int, list[arb]]:
    """S(j, j), ..., S(j + depth, j) for each j of a rising list.

    S(j + d, j) is (j + d)!/j! times the coefficient of u^d in a j-th power of positive terms, times (1 - u)^r.
    """
    block = arb_poly(list(accumulate(range(1, depth + 1), lambda c, i: c * (i - alpha) / (i + 1), initial=arb(1))))
    old = arb_poly(list(accumulate(range(0 if r == 0 else depth), lambda c, i: c * (i - r) / (i + 1), initial=arb(1))))
    found: dict[int, list[arb]] = {}
    power = arb_poly([1])
    for j in progress(ks, len(ks), "Stirling numbers"):
        power = power * block if j - 1 in found else _power(block, j, depth + 1) * old
        power = power.truncate(depth + 1)
        found[j] = list(map(mul, power.coeffs(), accumulate(range(j + 1, j + depth + 1), mul, initial=arb(1))))
        found[j] += [arb(0)] * (depth + 1 - len(found[j]))
    return found


def rows(ns: range, last: int, alpha: mpq, r: Any = 0) -> Iterator[list[arb]]:
    """S(n, 0), ..., S(n, last) for neighbouring n, with alpha < 1 and r <= 0. Each row follows from the one before."""
    ks, slope = range(min(last, ns[0]) + 1), to_ball(alpha)
    row = section(ns[:1], ks, alpha, mpq(r)) or [number(ns[0], k, alpha, mpq(r)) for k in ks]
    masses = list(accumulate(repeat(slope, last), sub, initial=to_ball(-r)))
    yield (row := row + [arb(0)] * (last - ks[-1]))
    for n in progress(ns[:-1], len(ns) - 1, "Stirling numbers"):
        yield (row := [(n + mass) * x + left for mass, x, left in zip(masses, row, [0, *row], strict=False)])


def _power(series: arb_poly, exponent: int, length: int) -> arb_poly:
    """The first terms of a power, by squaring."""
    power, bits = arb_poly([1]), f"{exponent:b}"
    for bit in progress(bits, len(bits), "Stirling numbers"):
        power = (power * power).truncate(length)
        power = (power * series).truncate(length) if bit == "1" else power
    return power


def despite_cancellation(compute: Callable[[], list[arb]], terms: int) -> list[arb]:
    """Raise the precision until the results are accurate, or until it is far past what so many terms can lose."""
    wanted = precision = ctx.prec
    while True:
        precision *= 2
        require_size(terms * precision * 8, "a Stirling number with k = {}", terms, growth=2)
        with working_precision(precision):
            values = compute()
        if all(x.is_zero() or x.rel_accuracy_bits() >= wanted for x in values) or precision > 4 * wanted + 100 * terms:
            return [+x for x in values]


def difference(term: Callable[[int], arb], k: int, count: int | None = None) -> arb:
    """The k-th difference of a sequence at 0, over k!. Only ``count`` terms are taken, if that is given."""
    total, binomial = arb(0), arb((-1) ** k)
    for i in progress(range(count := count or k + 1), count, "Stirling number"):
        total += binomial * term(i)
        binomial = binomial * (i - k) / (i + 1)
    return total / arb(k + 1).gamma()


def by_sum(n: int, k: int, alpha: Any, r: Any) -> arb:
    """The k-th difference of a(i) = (-i alpha - r)_n, over k! (-alpha)**k."""
    terms = _first_terms(n, k, alpha, r)
    return difference(terms.__getitem__, k, len(terms)) / to_ball(-alpha) ** k


def by_differences(n: int, last: int, alpha: Any, r: Any) -> list[arb]:
    """`by_sum` for k = 0, ..., last, as one product of polynomials."""
    reciprocals = list(accumulate(range(1, last + 1), truediv, initial=arb(1)))
    terms = arb_poly(list(map(mul, _first_terms(n, last, alpha, r), reciprocals)))
    product, scale = terms * arb_poly([-c if i % 2 else c for i, c in enumerate(reciprocals)]), to_ball(-alpha)
    return [product[k] / scale**k for k in range(last + 1)]


def _first_terms(n: int, k: int, alpha: Any, r: Any) -> list[arb]:
    """a(0), a(1), ..., as far as they count up to the k-th difference. The last may be a ball for all the rest."""
    count, rest = _negligible_from(n, k, alpha, r)
    return [rising_ball(-i * mpq(alpha) - r, n) for i in progress(range(count), count, "Stirling numbers")] + rest


def _negligible_from(n: int, k: int, alpha: Any, r: Any) -> tuple[int, list[arb]]:
    """If k is not far above n^alpha, the terms soon fall away: the first that is lost in rounding, and that ball.

    With x = i alpha + r >= 0, |a(i)| is at most Gamma(x + 1) Gamma(n - x). By Gautschi's inequality, binomial(k, i)
    times that has a ratio under (k - i)/(i + 1) ((i alpha + 1)/(n - i alpha - 1))^alpha, which falls with i.
    """
    if not (0 < alpha < 1 and r <= 0 and k < n):
        return k + 1, []
    small, count = arb(2) ** -ctx.prec, max(int(-r / mpq(alpha)) + 1, _FEWEST_TERMS)
    with working_precision(64 + 2 * n.bit_length()):
        slope, small = to_ball(alpha), small * to_ball(n - r - 1).gamma()
        while count < k:
            x, ratio = count * slope + to_ball(r), ((count * slope + 1) / (n - count * slope - 1)) ** slope
            if (ratio := ratio * (k - count) / (count + 1)) < 1:
                rest = (x + 1).gamma() * (n - x).gamma() / (1 - ratio)
                if rest * arb.bin_uiui(k, count) < small:
                    return count, [arb(0, rest.abs_upper())]
            count += count // 8
    return k + 1, []


def by_series(n: int, k: int, r: Any) -> list[arb]:
    """For alpha = 0 and r <= 0: the coefficients up to x**k in (x - r)_n, from the power sums of 1/(i - r)."""
    first, end = to_ball(1 - r), to_ball(n - r)
    sums = [end.digamma() - first.digamma()]
    sums += [(-1) ** (s + 1) * (acb(s).zeta(first) - acb(s).zeta(end)).real for s in range(2, k + 1)]
    coefficients = [first.rising(n - 1)]
    for j in range(1, k + 1):  # Newton's identities
        coefficients.append(sum((s * c for s, c in zip(sums, reversed(coefficients), strict=False)), arb(0)) / j)
    product = arb_poly(coefficients) * arb_poly([to_ball(-r), 1])
    return [product[j] for j in range(k + 1)]
