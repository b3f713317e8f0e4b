"""Sums that are most of a Chu-Vandermonde or Gauss sum with a polynomial factor, as the moments of many laws are.

The terms (i + e)_L (-N)_i (a)_i / (i! (d)_i) for i = 0..N add up to L + 1 terms, whatever N is: write (i + e)_L in
falling factorials of i, and sum each by the theorem. The terms that the segment lacks are then taken away. Gauss's
terms (a)_i (b)_i / (i! (d)_i) absorb a factor (i + a)_L as a shift of a.
"""

from collections.abc import Iterator
from functools import cache
from itertools import permutations
from typing import NamedTuple

import sympy
from flint import fmpq_poly
from sympy import gamma

from ..arithmetic import to_fmpq, to_mpq
from ..notation import rising
from . import exact_values
from .exact_values import Env, Value, normal
from .nodes import Node, compiled
from .ratios import J
from .segments import Segment

# A series that starts later than this is left as written, which is shorter than its first terms added up.
MAX_LACKING = 100


class Parts(NamedTuple):
    term: Node  # at i = low
    total: Node  # the sum from low to high, as the whole less its two ends


@cache
def _vandermonde() -> Parts:
    i, low, high, N, L, a, d, e = sympy.symbols("i low high N L a d e")
    shared = rising(-N, i) * rising(a, i)
    term = rising(i + e, L) * shared / (sympy.factorial(i) * rising(d, i))
    short = sympy.binomial(L, i) * rising(e + i, L - i) * shared * rising(d - a, N - i) / rising(d, N)
    total = sympy.Sum(short, (i, 0, L)) - sympy.Sum(term, (i, 0, low - 1)) - sympy.Sum(term, (i, high + 1, N))
    return Parts(compiled(term.xreplace({i: low})), compiled(total))


@cache
def _gauss() -> Parts:
    i, low, L, a, b, d = sympy.symbols("i low L a b d")
    term = rising(a, L) * rising(a + L, i) * rising(b, i) / (sympy.factorial(i) * rising(d, i))
    whole = rising(a, L) * gamma(d) * gamma(d - a - L - b) / (gamma(d - a - L) * gamma(d - b))
    return Parts(compiled(term.xreplace({i: low})), compiled(whole - sympy.Sum(term, (i, 0, low - 1))))


def gauss_sum(tail: Segment) -> Value | None:
    """The sum over a convergent tail with no other factors, if it lacks only a few terms of Gauss's. Else None."""
    zeros, poles = _roots(tail, degrees=(2,))
    for before, d in permutations(poles, 2):
        start = before + 1
        if type(start) is int and 0 <= tail.low - start <= MAX_LACKING and not (type(d) is int and start <= d):
            env = {"low": tail.low - start, "L": 0, "a": start - zeros[0], "b": start - zeros[1], "d": start - d}
            if (total := _with_polynomial(tail, _gauss(), env, zeros[0])) is not None:
                return total
    return None


def completed(segment: Segment) -> Value | None:
    """The sum over a segment with no other factors, if this makes it at most half as long. Else None."""
    for start, env in _matches(segment):
        terms = env["L"] + env["N"] + 1 - segment.length + segment.polynomial.degree()
        if 2 * terms * (segment.polynomial.degree() + 1) >= segment.length:
            continue
        if (total := _with_polynomial(segment, _vandermonde(), env, start - env["e"] - env["L"])) is not None:
            return total
    return None


def _with_polynomial(segment: Segment, parts: Parts, env: Env, root: Value) -> Value | None:
    """The sum with the segment's polynomial and scale, where a factor (j - root)_s adds s to L."""
    first = segment.mode.value(parts.term, env)
    if first == 0:
        return None
    scale = exact_values.multiply([segment.pure_at(segment.low), exact_values.power(first, -1)])
    return exact_values.add(
        exact_values.multiply([scale, c, segment.mode.value(parts.total, {**env, "L": env["L"] + s})])
        for s, c in _in_risings(fmpq_poly(segment.polynomial), root)
    )


def _matches(segment: Segment) -> Iterator[tuple[int, Env]]:
    """The ways to read the term ratio as that of these terms, with the index at which i = 0."""
    zeros, poles = ([*roots, -1][:3] for roots in _roots(segment, degrees=(2, 3)))  # with two roots, L = 0
    for end, a, top in permutations(zeros, 3):
        for before, d, e in permutations(poles, 3):
            start, length = before + 1, normal(e - top)
            if not (type(start) is type(end) is type(length) is int and length >= 0):
                continue
            if start <= segment.low and segment.high <= end and not (type(d) is int and start <= d < end):
                ends = {"low": segment.low - start, "high": segment.high - start, "N": end - start}
                yield start, {**ends, "L": length, "a": start - a, "d": start - d, "e": start - e}


def _roots(segment: Segment, degrees: tuple[int, ...]) -> tuple[list[Value], list[Value]]:
    """The zeros and poles of a term ratio of such a degree that tends to 1, if they are rational. Else none."""
    up, down = segment.ratio
    if up.degree() not in degrees or (up - down).degree() >= up.degree():
        return [], []
    zeros, poles = ([normal(to_mpq(x)) for x, times in fmpq_poly(p).roots() for _ in range(times)] for p in (up, down))
    return (zeros, poles) if len(zeros) == len(poles) == up.degree() else ([], [])


def _in_risings(polynomial: fmpq_poly, root: Value) -> Iterator[tuple[int, Value]]:
    """The nonzero c(s) with polynomial(j) = sum over s of c(s) (j - root)_s."""
    for s in range(polynomial.degree() + 1):
        polynomial, remainder = divmod(polynomial, J - to_fmpq(root - s))
        if remainder:
            yield s, to_mpq(remainder[0])
