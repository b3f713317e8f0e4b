"""Lagrange's series for exp(a T), where T = z exp(T) is the tree function, and those that follow by differentiation.

They give the total and the moments of the Borel-Tanner and generalized Poisson laws. See Corless, Gonnet, Hare,
Jeffrey and Knuth, On the Lambert W function (1996), and Consul, Generalized Poisson Distributions (1989).
"""

from itertools import pairwise

from ...errors import Inapplicable
from ...terms.expressions import mul, reciprocal, subtract, sum_over
from ...terms.polynomials import Poly
from ...terms.syntax import Expr, Gamma, Power
from .hypergeometric import Sides
from .theorem import Theorem

# The work of writing out the value grows as the factorial of m.
MAX_EXCESS = 4


def _polynomial(m: int, a: Poly, x: Poly) -> Poly:
    """P(m, a) for m >= 0. The recurrence is solved by the differences, with step x, of a P(m - 1, a)."""
    points = [a + x * i for i in range(m + 1)]
    values = [b * _polynomial(m - 1, b, x) if m else a.ring.one for b in points]
    total, weight = a.ring.zero, a.ring.one / (1 - x)
    while values:
        total, weight = total + weight * values[0], weight * x / (1 - x)
        values = [after - before for before, after in pairwise(values)]
    return total


def _value(m: int, a: Poly, x: Poly) -> Expr:
    """P(m, a), from P(-1, a) = 1/a and P(m, a) - x P(m, a + x) = a P(m - 1, a)."""
    ring = a.ring
    if m >= 0:
        return _polynomial(m, a, x)
    above = ring.one if m == -1 else subtract(_value(m + 1, a, x), mul(x, _value(m + 1, a + x, x)), ring)
    return mul(above, reciprocal(a, ring))


def _lagrange(k: int, m: Poly, start: Poly, b: Poly, x: Poly) -> Sides:
    """The sum over j >= 0 of (a + x j)^(j + m) exp(-x j)/j! is exp(a) P(m, a). Its index is k = j + start."""
    if m.whole is None or abs(m.whole) > MAX_EXCESS or not x.is_constant:
        raise Inapplicable("this series of the tree function has no short form")
    ring, i = x.ring, x.ring.variables[k]
    term = mul(Power(b + x * i, i - start + m), Power(ring.e, -x * i), reciprocal(Gamma(i - start + 1), ring))
    return sum_over(k, start, None, term), mul(Power(ring.e, b), _value(m.whole, b + x * start, x))


def _conditions(m: Poly, start: Poly, b: Poly, x: Poly) -> list[Poly]:
    """For these x, T(x exp(-x)) is x. At x = 1 the terms are of the size k^(m - 1/2), and Abel's theorem applies."""
    return [x, 1 - x] if 1 - x else [-m]


THEOREMS = [
    Theorem(
        "tree_function",
        "Lagrange's series of the tree function",
        ("m", "start", "b", "x"),
        _lagrange,
        _conditions,
        ("m", "start"),
    )
]
