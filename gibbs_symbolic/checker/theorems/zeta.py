"""Series that add up to values of zeta and polygamma, and relations among those. See the DLMF, 5.4, 5.5, 5.7 and 25.

The harmonic number H(x, m) is zeta(m) - zeta(m, x + 1), and H(x, 1) is digamma(x + 1) + Euler's constant.
"""

from flint import fmpq, fmpq_poly

from ...errors import Inapplicable
from ...terms.derivatives import zeta
from ...terms.expressions import add, mul, reciprocal, subtract, sum_over
from ...terms.polynomials import Poly
from ...terms.syntax import Entry, Expr, Gamma, Harmonic, If, Log, Power, Rising
from .hypergeometric import HALF, Sides, hyper
from .theorem import Theorem

# For the q at which it has a short form: cot(pi/q)^2, and the multiples of log 2 and log 3 in -H(1/q - 1).
DIGAMMA_AT_FRACTIONS = {3: (fmpq(1, 3), 0, fmpq(3, 2)), 4: (1, 3, 0), 6: (3, 2, fmpq(3, 2))}
# That of a polygamma function whose reflection formula is multiplied out.
MAX_ORDER = 100


def _series(k: int, low: Poly, *factors: Expr) -> Expr:
    return sum_over(k, low, None, mul(*factors))


def _hurwitz(k: int, x: Poly, m: Poly) -> Sides:
    ring = x.ring
    return _series(k, ring.zero, Power(x + ring.variables[k], -m)), subtract(zeta(m), Harmonic(x - 1, m), ring)


def _digamma(k: int, x: Poly) -> Sides:
    ring, j = x.ring, x.ring.variables[k]
    return _series(k, ring.zero, x - 1, reciprocal(mul(j + 1, j + x), ring)), Harmonic(x - 1, ring.one)


def _alternating(k: int, x: Poly, m: Poly) -> Sides:
    ring, j = x.ring, x.ring.variables[k]
    value = mul(Power(ring.number(2), -m), subtract(Harmonic((x - 1) * HALF, m), Harmonic(x * HALF - 1, m), ring))
    return _series(k, ring.zero, Power(ring.minus_one, j), Power(x + j, -m)), value


def _dirichlet(k: int, s: Poly) -> Sides:
    return _series(k, s.ring.one, Power(s.ring.variables[k], -s)), zeta(s)


def _odd(k: int, s: Poly) -> Sides:
    ring = s.ring
    value = mul(subtract(ring.one, Power(ring.number(2), -s), ring), zeta(s))
    return _series(k, ring.zero, Power(ring.variables[k] * 2 + 1, -s)), value


def _eta(k: int, s: Poly) -> Sides:
    ring, j = s.ring, s.ring.variables[k]
    value = mul(add(Power(ring.number(2), 1 - s), ring.minus_one), zeta(s))
    return _series(k, ring.one, Power(ring.minus_one, j), Power(j, -s)), value


def _even(k: int, n: Poly) -> Sides:
    ring = n.ring
    two_pi = mul(Power(ring.number(2), n * 2 - 1), Power(Gamma(ring.number(HALF)), n * 4))
    value = mul(Power(ring.minus_one, n + 1), Entry((n * 2,), "bernoulli"), two_pi, reciprocal(Gamma(n * 2 + 1), ring))
    return zeta(n * 2), value


def _duplication(k: int, x: Poly, m: Poly) -> Sides:
    ring, two = x.ring, x.ring.number(2)
    constant = If(m - 2, mul(subtract(two, Power(two, m), ring), zeta(m)), mul(-two, Log(two)))
    left = add(Harmonic(x, m), Harmonic(x - ring.number(HALF), m))
    return left, add(mul(Power(two, m), Harmonic(x * 2, m)), constant)


def _gauss_digamma(k: int, q: Poly, side: Poly) -> Sides:
    """At 1/q if the side is positive, and else at 1 - 1/q."""
    if q.whole not in DIGAMMA_AT_FRACTIONS or side.whole is None:
        raise Inapplicable("the digamma function has no short form at this fraction")
    ring, sign = q.ring, 1 if side.whole > 0 else -1
    (square, twos, threes), half = DIGAMMA_AT_FRACTIONS[q.whole], ring.number(HALF)
    parts = [mul(half * sign, Gamma(half), Gamma(half), Power(ring.number(square), half))]
    parts += [mul(ring.number(twos), Log(ring.number(2))), mul(ring.number(threes), Log(ring.number(3)))]
    x = ring.number(fmpq(sign % q.whole, q.whole))
    return Harmonic(x - 1, ring.one), mul(ring.minus_one, add(*parts))


def _reflection(k: int, q: Poly, m: Poly) -> Sides:
    """zeta(m, x) + (-1)^m zeta(m, 1 - x) is a derivative of pi cot(pi x), a polynomial in the cotangent; x is 1/q."""
    if q.whole not in DIGAMMA_AT_FRACTIONS or m.whole is None or m.whole > MAX_ORDER:
        raise Inapplicable("the polygamma function has no short form at this fraction")
    ring, half, x = q.ring, q.ring.number(HALF), q.ring.number(fmpq(1, q.whole))
    polynomial = fmpq_poly([0, 1])
    for i in range(1, m.whole):
        polynomial = polynomial.derivative() * fmpq_poly([1, 0, 1]) / i
    square = ring.number(DIGAMMA_AT_FRACTIONS[q.whole][0])
    value = add(*(mul(ring.number(c), Power(square, half * i)) for i, c in enumerate(polynomial.coeffs())))
    near, far = (subtract(zeta(m), Harmonic(y, m), ring) for y in (x - 1, -x))
    return add(far, mul(Power(ring.minus_one, m), near)), mul(
        Power(ring.minus_one, m), Power(Gamma(half), m * 2), value
    )


def _dilogarithm(k: int, x: Poly) -> Sides:
    ring, j = x.ring, x.ring.variables[k]
    left = _series(k, ring.one, add(Power(x, j), Power(1 - x, j)), Power(j, ring.number(-2)))
    return left, subtract(zeta(ring.number(2)), mul(Log(x), Log(1 - x)), ring)


def _arcsine(k: int, q: Poly, power: Poly) -> Sides:
    """The series of t/(sin t cos t) or, for the power 2, of (t/sin t)^2, in z = sin(t)^2, at the angle t = pi/q."""
    if q.whole not in DIGAMMA_AT_FRACTIONS:
        raise Inapplicable("the sine has no short form at this angle")
    ring, half = q.ring, q.ring.number(HALF)
    z = ring.one / (ring.number(DIGAMMA_AT_FRACTIONS[q.whole][0]) + 1)
    angle = mul(Gamma(half), Gamma(half), ring.one / q)
    if power.whole == 2:
        return hyper(k, [ring.one] * 3, [half + 1, power], z), mul(angle, angle, ring.one / z)
    return hyper(k, [ring.one] * 2, [half + 1], z), mul(angle, Power(z * (1 - z), -half))


def _euler_sum(k: int, m: Poly) -> Sides:
    ring, j = m.ring, m.ring.variables[k]
    products = sum_over(k, ring.one, m - 2, mul(zeta(j + 1), zeta(m - j)))
    value = add(mul(m * HALF + 1, zeta(m + 1)), mul(ring.number(-HALF), products))
    return _series(k, ring.one, Harmonic(j, ring.one), Power(j, -m)), value


def _euler_reflection(k: int, p: Poly, q: Poly) -> Sides:
    j = p.ring.variables[k]
    term = add(mul(Harmonic(j, p), Power(j, -q)), mul(Harmonic(j, q), Power(j, -p)))
    return _series(k, p.ring.one, term), add(mul(zeta(p), zeta(q)), zeta(p + q))


def _factorial_series(k: int, m: Poly, x: Poly) -> Sides:
    ring, n = m.ring, m.ring.variables[k]
    cycles = Entry((n, m, ring.zero, ring.zero, ring.one), "stirling")
    left = _series(k, m, cycles, reciprocal(mul(n, Rising(x, n, ring.one)), ring))
    return left, _series(k, ring.zero, Power(x + n, -m - 1))


def _are_above_one(*orders: Poly) -> list[Poly]:
    return [s - 1 for s in orders]


_POLYGAMMA, _ZETA = "the series of the polygamma functions", "the series of the zeta function"
THEOREMS = [
    Theorem("hurwitz", _POLYGAMMA, ("x", "m"), _hurwitz, lambda x, m: [m - 1], ("m",)),
    Theorem("digamma", _POLYGAMMA, ("x",), _digamma),
    Theorem("alternating", _POLYGAMMA, ("x", "m"), _alternating, lambda x, m: [m], ("m",)),
    Theorem("zeta", _ZETA, ("s",), _dirichlet, _are_above_one),
    Theorem("zeta_odd_terms", _ZETA, ("s",), _odd, _are_above_one),
    Theorem("zeta_alternating", _ZETA, ("s",), _eta, _are_above_one),
    Theorem("zeta_even", "Euler's formula for zeta at even integers", ("n",), _even, lambda n: [n], ("n",)),
    Theorem("duplication", "the duplication formula of polygamma", ("x", "m"), _duplication, lambda x, m: [m], ("m",)),
    Theorem("gauss_digamma", "Gauss's digamma theorem", ("q", "side"), _gauss_digamma, whole=("q", "side")),
    Theorem(
        "reflection", "the reflection formula of polygamma", ("q", "m"), _reflection, lambda q, m: [m - 1], ("q", "m")
    ),
    Theorem("dilogarithm", "Euler's reflection formula of the dilogarithm", ("x",), _dilogarithm, lambda x: [x, 1 - x]),
    Theorem("arcsine", "Euler's series of the arcsine", ("q", "power"), _arcsine, whole=("q", "power")),
    Theorem("euler_sum", "Euler's formula for harmonic sums", ("m",), _euler_sum, _are_above_one, ("m",)),
    Theorem(
        "euler_reflection",
        "Euler's reflection formula for harmonic sums",
        ("p", "q"),
        _euler_reflection,
        _are_above_one,
        ("p", "q"),
    ),
    Theorem(
        "factorial_series",
        "Stirling's factorial series of the Hurwitz zeta function",
        ("m", "x"),
        _factorial_series,
        lambda m, x: [m, x],
        ("m",),
    ),
]
