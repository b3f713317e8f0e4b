"""From a formal term back to an expression that has as few poles as possible."""

from ..terms.collect import MAX_GAP
from ..terms.expressions import add, mul
from ..terms.polynomials import Poly, Ring
from ..terms.syntax import Expr, Gamma, Power
from ..terms.term import Term


def _count(term: Term, x: Poly) -> int:
    """How often the linear polynomial stands in the term, above the line or below."""
    parts = [poly for poly, exponent in x.factors[1] if exponent > 0]
    return term.factors.get(parts[0], 0) if len(parts) == 1 else 0


def _move(term: Term, x: Poly, exponent: int, step: int) -> Poly:
    """Put Gamma(x + step), for a step of 1 or -1, in the place of one Gamma(x) above or below the line."""
    term.bump(Gamma(x), -exponent)
    term.bump(Gamma(x + step), exponent)
    term.include(x if step > 0 else x - 1, -exponent * step)
    return x + step


def absorbed(term: Term) -> Term:
    """Take linear factors into the gammas: 1/(x Gamma(x)) is 1/Gamma(x + 1), which has a value at x = 0."""
    term = term.copy()
    places = [(x, 1 if e > 0 else -1) for x, e in term.gammas() for _ in range(min(abs(e), MAX_GAP))]
    for i, (x, exponent) in enumerate(places):
        if exponent < 0 and x.base.is_integer:
            poles = [poly for poly, e in term.polys() if e < 0 and poly.is_linear]
            gaps = [gap for pole in poles if (gap := _gap(pole, x)) is not None and 0 <= gap <= MAX_GAP]
            for _ in range(max(gaps, default=-1) + 1):
                x = _move(term, x, exponent, 1)
        places[i] = x, exponent
    for x, exponent in places:
        while _count(term, x) * exponent > 0:
            x = _move(term, x, exponent, 1)
        while _count(term, x - 1) * exponent < 0:
            x = _move(term, x, exponent, -1)
    return term


def _gap(pole: Poly, x: Poly) -> int | None:
    """The whole h for which x + h is a multiple of the pole."""
    if pole.variables != x.variables or not x.is_linear:
        return None
    v = x.variables[0]
    return (pole * (x.slope(v) / pole.slope(v)) - x).whole


def expression(term: Term) -> Expr:
    ring = term.ring
    factors = (key if exponent == 1 else Power(key, ring.number(exponent)) for key, exponent in term.factors.items())
    return mul(ring.number(term.scale), *factors, *(Power(key, power) for key, power in term.powers.items()))


def regular_total(ring: Ring, terms: list[Term]) -> Expr:
    return add(ring.zero, *(expression(absorbed(term)) for term in terms))
