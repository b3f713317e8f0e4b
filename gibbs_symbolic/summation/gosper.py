"""The shape of an antidifference: Gosper's algorithm, and Abramov's extension to recurrences of higher order.

See Petkovsek, Wilf and Zeilberger, A = B, chapter 5.
"""

from typing import NamedTuple

from ..terms.collect import MAX_GAP, groups, rational
from ..terms.polynomials import Poly
from ..terms.term import Term
from .shifts import degree_bound, fraction, orbits, shift


class Ansatz(NamedTuple):
    """The unknown is `base` times a polynomial of at most this degree."""

    base: Term
    degree: int


def term_ratio(term: Term, k: int) -> Term | None:
    """t(k + 1)/t(k), if the term is hypergeometric in k."""
    return rational(term.shifted({k: 1}) / term)


def polynomial_part(ratio: Term, k: int) -> Term:
    """The c of Gosper's form ``a(k)/b(k) * c(k + 1)/c(k)``, in which a(k) and b(k + h) are coprime for h >= 0."""
    part = Term(ratio.ring)
    for origin, (ups, downs) in orbits(ratio, k).items():
        for up in sorted(ups):
            if lower := [down for down in downs if up - MAX_GAP <= down < up]:
                downs.remove(max(lower))
                for h in range(max(lower), up):
                    part.bump(shift(origin, k, h), 1)
    return part


def _degree(term: Term, k: int) -> int:
    return sum(poly.degree(k) * exponent for poly, exponent in term.polys())


def gosper_ansatz(term: Term, degree: int, k: int) -> Ansatz | None:
    """Every hypergeometric antidifference of the term times a polynomial of this degree has this shape."""
    if (ratio := term_ratio(term, k)) is None:
        return None
    ring, c = term.ring, polynomial_part(ratio, k)
    reduced = ratio * c / c.shifted({k: 1})
    a, b = map(ring.poly, fraction(reduced))
    below = Term(ring)
    below.factors = {shift(poly, k, -1): -e for poly, e in reduced.polys() if e < 0 and k in poly.variables}
    return Ansatz(term * below / c, degree_bound([-shift(b, k, -1), a], degree + _degree(c, k), k))


def abramov_ansatz(term: Term, degree: int, operator: list[Term], k: int) -> Ansatz | None:
    """The shape of a y with ``sum(operator[i] * y(k + i))`` equal to the term times a polynomial of this degree."""

    def equation(base: Term) -> tuple[list[Poly], int] | None:
        found = groups([*([each * base.shifted({k: i})] for i, each in enumerate(operator)), [term]])
        if len(found) != 1:
            return None
        *left, right = map(term.ring.poly, found[0].cofactors)
        return left, right.degree(k) + degree

    if (first := equation(term)) is None:
        return None
    left, base = first[0], term.copy()
    # A pole of y/term runs from a root of the last coefficient to one of the first.
    for origin, (ends, starts) in orbits(Term.of(left[0]), k).items():
        starts = orbits(Term.of(shift(left[-1], k, 1 - len(left))), k)[origin][0]
        for h in range(min(starts, default=0), max(ends) + 1 if starts else 0)[:MAX_GAP]:
            base.bump(shift(origin, k, h), -min(sum(s <= h for s in starts), sum(e >= h for e in ends)))
    second = equation(base)
    return None if second is None else Ansatz(base, degree_bound(*second, k))
