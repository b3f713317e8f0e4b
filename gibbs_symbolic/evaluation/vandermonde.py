"""Long sums that are most of a Chu-Vandermonde sum with a polynomial weight, as the moments of many laws are.

The terms (i + e)_L (-N)_i (a)_i / (i! (d)_i) for i = 0..N add up to L + 1 terms, whatever N is: write (i + e)_L in
falling factorials of i, and sum each by the theorem. The terms that the stretch lacks are then taken away.
"""

from collections.abc import Iterator
from functools import cache
from itertools import permutations
from typing import NamedTuple

import sympy
from flint import fmpq_poly, fmpz_poly

from ..arithmetic import to_fmpq, to_mpq
from ..notation import rising
from . import values
from .nodes import Node, compiled
from .polynomials import J
from .stretches import Stretch
from .values import Env, Value, normal


class Parts(NamedTuple):
    term: Node  # at i = low
    total: Node  # the sum from low to high, as the whole less its two ends


@cache
def _parts() -> Parts:
    i, low, high, N, L, a, d, e = sympy.symbols("i low high N L a d e")
    shared = rising(-N, i) * rising(a, i)
    term = rising(i + e, L) * shared / (sympy.factorial(i) * rising(d, i))
    short = sympy.binomial(L, i) * rising(e + i, L - i) * shared * rising(d - a, N - i) / rising(d, N)
    total = sympy.Sum(short, (i, 0, L)) - sympy.Sum(term, (i, 0, low - 1)) - sympy.Sum(term, (i, high + 1, N))
    return Parts(compiled(term.xreplace({i: low})), compiled(total))


def completed(stretch: Stretch) -> Value | None:
    """The sum over a stretch with no other factors, if this makes it at most half as long. Else None."""
    for start, env in _matches(stretch):
        terms = env["L"] + env["N"] + 1 - stretch.length + stretch.weight.degree()
        if 2 * terms * (stretch.weight.degree() + 1) >= stretch.length:
            continue
        first = stretch.mode.value(_parts().term, env)
        if first:
            coefficients = _in_risings(fmpq_poly(stretch.weight), start - env["e"] - env["L"])
            sums = (c * stretch.mode.value(_parts().total, {**env, "L": env["L"] + s}) for s, c in coefficients)
            scale = values.multiply([stretch.core_at(stretch.low), values.power(first, -1)])
            return values.multiply([scale, values.add(sums)])
    return None


def _matches(stretch: Stretch) -> Iterator[tuple[int, Env]]:
    """The ways to read the term ratio as that of these terms, with the index at which i = 0."""
    up, down = stretch.ratio
    if up.degree() != down.degree() or up.leading_coefficient() != down.leading_coefficient():
        return
    zeros, poles = _three_roots(up), _three_roots(down)
    if not (zeros and poles):
        return
    for end, a, top in permutations(zeros):
        for before, d, e in permutations(poles):
            start, length = before + 1, normal(e - top)
            if not (type(start) is type(end) is type(length) is int and length >= 0):
                continue
            if start <= stretch.low and stretch.high <= end and not (type(d) is int and start <= d < end):
                ends = {"low": stretch.low - start, "high": stretch.high - start, "N": end - start}
                yield start, {**ends, "L": length, "a": start - a, "d": start - d, "e": start - e}


def _three_roots(polynomial: fmpz_poly) -> list[Value] | None:
    """The roots of a cubic if they are rational. A quadratic gets a third, the same above and below the line."""
    if polynomial.degree() not in (2, 3):
        return None
    roots = [normal(to_mpq(root)) for root, times in fmpq_poly(polynomial).roots() for _ in range(times)]
    return [*roots, -1][:3] if len(roots) == polynomial.degree() else None


def _in_risings(polynomial: fmpq_poly, root: Value) -> Iterator[tuple[int, Value]]:
    """The nonzero c(s) with polynomial(j) = sum over s of c(s) (j - root)_s."""
    for s in range(polynomial.degree() + 1):
        polynomial, remainder = divmod(polynomial, J - to_fmpq(root - s))
        if remainder:
            yield s, to_mpq(remainder[0])
