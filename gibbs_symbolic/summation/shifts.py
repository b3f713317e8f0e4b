"""Polynomials under the shift k -> k + 1."""

from collections import defaultdict
from math import comb

from flint import fmpq_mpoly

from ..terms.collect import MAX_GAP
from ..terms.polynomials import Poly, coefficients, raw_power
from ..terms.term import Term


def shift(poly: Poly, k: int, by: int) -> Poly:
    return poly.substitute({k: poly.ring.variables[k] + by})


def position(poly: Poly, k: int) -> tuple[Poly, int]:
    """A polynomial p and a whole h with ``poly(k) = p(k + h)``. All shifts of one polynomial give the same p."""
    parts = coefficients(poly.top, k)
    h = int((parts[-2] // (parts[-1] * (len(parts) - 1)))[(0,) * len(poly.ring.names)].floor())
    return shift(poly, k, -h), h


def orbits(term: Term, k: int) -> dict[Poly, tuple[list[int], list[int]]]:
    """The factors in k, sorted into shifts of one polynomial: the positions above the line and those below."""
    found: dict[Poly, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for poly, exponent in term.polys():
        if k in poly.variables:
            origin, h = position(poly, k)
            found[origin][exponent < 0].extend([h] * abs(exponent))
    return found


def has_wide_gap(term: Term, k: int) -> bool:
    return any(max(ups + downs) - min(ups + downs) > MAX_GAP for ups, downs in orbits(term, k).values())


def fraction(term: Term) -> tuple[fmpq_mpoly, fmpq_mpoly]:
    """The numerator and denominator of a rational term, multiplied out."""
    top, bottom = term.ring.unit * term.scale, term.ring.unit
    for poly, exponent in term.polys():
        if exponent > 0:
            top *= raw_power(poly.top, exponent)
        else:
            bottom *= raw_power(poly.top, -exponent)
    return top, bottom


def degree(raw: fmpq_mpoly, k: int) -> int:
    return int(raw.degrees()[k])


def degree_bound(operator: list[Poly], right_degree: int | None, k: int) -> int:
    """The highest degree of a polynomial y for which ``sum(operator[i] * y(k + i))`` has at most the given degree.

    `None` asks for the homogeneous equation. See Petkovsek, Wilf and Zeilberger, A = B, section 8.3.
    """
    ring = operator[0].ring
    by_difference = [
        sum((p.top * comb(i, j) for i, p in enumerate(operator)), ring.zero.top) for j in range(len(operator))
    ]
    rise = max(degree(q, k) - j for j, q in enumerate(by_difference) if not q.is_zero())
    indicial, falling = ring.zero.top, ring.unit
    for j, q in enumerate(by_difference):
        if not q.is_zero() and degree(q, k) - j == rise:
            indicial += coefficients(q, k)[-1] * falling
        falling *= ring.gens[k] - j
    roots = (factor for factor, _ in ring.poly(indicial).factors[1])
    bounds = [root for factor in roots if (root := (ring.variables[k] - factor).whole) is not None]
    return max([-1, *bounds, *([] if right_degree is None else [right_degree - rise, -rise - 1])])
