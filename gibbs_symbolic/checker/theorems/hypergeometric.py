"""Sums and transformations of hypergeometric series. See the DLMF, sections 13.2, 15.4, 15.8 and 16.4.

Each condition is that of convergence, under which both sides are analytic in the parameters.
"""

from collections.abc import Sequence

from flint import fmpq

from ...terms.expressions import mul, reciprocal, subtract, sum_over
from ...terms.polynomials import Poly
from ...terms.syntax import Expr, Gamma, NestedLog, Power, Rising
from .theorem import Theorem

HALF = fmpq(1, 2)
Sides = tuple[Expr, Expr]


def hyper(k: int, upper: Sequence[Poly], lower: Sequence[Poly], z: Poly) -> Expr:
    ring, j = z.ring, z.ring.variables[k]
    above, below = ([Rising(x, j, ring.one) for x in side] for side in (upper, (*lower, ring.one)))
    return sum_over(k, ring.zero, None, mul(*above, Power(z, j), reciprocal(mul(*below), ring)))


def _gammas(above: Sequence[Poly], below: Sequence[Poly]) -> Expr:
    return mul(*map(Gamma, above), reciprocal(mul(*map(Gamma, below)), above[0].ring))


def _kummer(k: int, a: Poly, b: Poly) -> Sides:
    h = a * HALF + 1
    return hyper(k, [a, b], [a - b + 1], a.ring.minus_one), _gammas([a - b + 1, h], [a + 1, h - b])


def _gauss_second(k: int, a: Poly, b: Poly) -> Sides:
    half, c = a.ring.number(HALF), (a + b + 1) * HALF
    return hyper(k, [a, b], [c], half), _gammas([half, c], [(a + 1) * HALF, (b + 1) * HALF])


def _bailey(k: int, a: Poly, c: Poly) -> Sides:
    value = _gammas([c * HALF, (c + 1) * HALF], [(c + a) * HALF, (c - a + 1) * HALF])
    return hyper(k, [a, 1 - a], [c], a.ring.number(HALF)), value


def _dixon(k: int, a: Poly, b: Poly, c: Poly) -> Sides:
    h, d, e = a * HALF + 1, a - b + 1, a - c + 1
    return hyper(k, [a, b, c], [d, e], a.ring.one), _gammas([h, d, e, h - b - c], [a + 1, h - b, h - c, d - c])


def _watson(k: int, a: Poly, b: Poly, c: Poly) -> Sides:
    half, d, x, y = a.ring.number(HALF), (a + b + 1) * HALF, (a + 1) * HALF, (b + 1) * HALF
    value = _gammas([half, c + half, d, c - d + 1], [x, y, c - x + 1, c - y + 1])
    return hyper(k, [a, b, c], [d, c * 2], a.ring.one), value


def _whipple(k: int, a: Poly, c: Poly, d: Poly) -> Sides:
    ring, e = a.ring, c * 2 - d + 1
    value = _gammas([ring.number(HALF)] * 2 + [d, e], [(x + y) * HALF for x in (a, 1 - a) for y in (d, e)])
    return hyper(k, [a, 1 - a, c], [d, e], ring.one), mul(Power(ring.number(2), 1 - c * 2), value)


def _dougall(k: int, a: Poly, b: Poly, c: Poly, d: Poly) -> Sides:
    s, h = a + 1, a * HALF
    value = _gammas([s - b, s - c, s - d, s - b - c - d], [s, s - b - c, s - b - d, s - c - d])
    return hyper(k, [a, h + 1, b, c, d], [h, s - b, s - c, s - d], a.ring.one), value


def _catalan(z: Poly) -> Expr:
    """The generating function of the Catalan numbers, at z/4."""
    ring = z.ring
    return mul(ring.number(2), subtract(ring.one, Power(1 - z, ring.number(HALF)), ring), reciprocal(z, ring))


def _lambert(k: int, a: Poly, z: Poly) -> Sides:
    return hyper(k, [a * HALF, (a + 1) * HALF], [a + 1], z), Power(_catalan(z), a)


def _lambert_log(k: int, z: Poly) -> Sides:
    """The derivative of that by a, at 0."""
    one = z.ring.one
    return mul(z * HALF**2, hyper(k, [one, one, one * (HALF + 1)], [one + 1, one + 1], z)), NestedLog(_catalan(z))


def _euler(k: int, a: Poly, b: Poly, c: Poly, z: Poly) -> Sides:
    return hyper(k, [a, b], [c], z), mul(Power(1 - z, c - a - b), hyper(k, [c - a, c - b], [c], z))


def _pfaff(k: int, a: Poly, b: Poly, c: Poly, z: Poly) -> Sides:
    return hyper(k, [a, b], [c], z), mul(Power(1 - z, -a), hyper(k, [a, c - b], [c], z / (z - 1)))


def _confluent(k: int, a: Poly, b: Poly, z: Poly) -> Sides:
    return hyper(k, [a], [b], z), mul(Power(z.ring.e, z), hyper(k, [b - a], [b], -z))


def in_unit_disc(*arguments: Poly) -> list[Poly]:
    """The conditions that the last argument lies between -1 and 1."""
    return [1 - arguments[-1], arguments[-1] + 1]


def _is_left_of_half(a: Poly, b: Poly, c: Poly, z: Poly) -> list[Poly]:
    if not z.is_constant:  # It stands below the line, where a polynomial holds parameters only.
        return [z.ring.zero]
    return [1 - z * 2, z + 1]


_LAMBERT = "Lambert's series for the powers of Catalan's function"
THEOREMS = [
    Theorem("kummer", "Kummer's theorem", ("a", "b"), _kummer, lambda a, b: [1 - b]),
    Theorem("gauss_second", "Gauss's second theorem", ("a", "b"), _gauss_second),
    Theorem("bailey", "Bailey's theorem", ("a", "c"), _bailey),
    Theorem("dixon", "Dixon's theorem", ("a", "b", "c"), _dixon, lambda a, b, c: [a + 2 - (b + c) * 2]),
    Theorem("watson", "Watson's theorem", ("a", "b", "c"), _watson, lambda a, b, c: [c * 2 - a - b + 1]),
    Theorem("whipple", "Whipple's theorem", ("a", "c", "d"), _whipple, lambda a, c, d: [c]),
    Theorem("dougall", "Dougall's theorem", ("a", "b", "c", "d"), _dougall, lambda a, b, c, d: [a + 1 - b - c - d]),
    Theorem("lambert", _LAMBERT, ("a", "z"), _lambert, in_unit_disc),
    Theorem("lambert_log", _LAMBERT, ("z",), _lambert_log, in_unit_disc),
    Theorem("euler_transformation", "Euler's transformation", ("a", "b", "c", "z"), _euler, in_unit_disc),
    Theorem("pfaff_transformation", "Pfaff's transformation", ("a", "b", "c", "z"), _pfaff, _is_left_of_half),
    Theorem("kummer_transformation", "Kummer's transformation", ("a", "b", "z"), _confluent),
]
