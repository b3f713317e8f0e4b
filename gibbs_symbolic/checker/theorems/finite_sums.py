"""Finite sums whose terms are not hypergeometric. See Riordan, Combinatorial Identities, chapters 1 and 4."""

from ...terms.expressions import mul, reciprocal, subtract, sum_over
from ...terms.polynomials import Poly
from ...terms.syntax import Binomial, Entry, Expr, Gamma, Power
from .theorem import Theorem


def _binomial(k: int, n: Poly, x: Poly, y: Poly) -> tuple[Expr, Expr]:
    """Zeilberger's algorithm proves this, unless x or y holds n."""
    i = n.ring.variables[k]
    return sum_over(k, n.ring.zero, n, mul(Binomial(n, i), Power(x, i), Power(y, n - i))), Power(x + y, n)


def _abel(k: int, n: Poly, x: Poly, y: Poly, z: Poly) -> tuple[Expr, Expr]:
    """Divided by x, and without the term k = 0, so that it has a limit at x = 0."""
    ring, i = n.ring, n.ring.variables[k]
    total = sum_over(k, ring.one, n, mul(Binomial(n, i), Power(x + i * z, i - 1), Power(y - i * z, n - i)))
    if not x:
        return total, mul(n, Power(y, n - 1))
    return total, mul(subtract(Power(x + y, n), Power(y, n), ring), reciprocal(x, ring))


def _rothe(k: int, n: Poly, x: Poly, y: Poly, z: Poly) -> tuple[Expr, Expr]:
    ring, i = n.ring, n.ring.variables[k]
    term = mul(Binomial(x + i * z - 1, i - 1), reciprocal(i, ring), Binomial(y - i * z, n - i))
    return sum_over(k, ring.one, n, term), mul(subtract(Binomial(x + y, n), Binomial(y, n), ring), reciprocal(x, ring))


def _differences(k: int, n: Poly, m: Poly, x: Poly) -> tuple[Expr, Expr]:
    ring, i = n.ring, n.ring.variables[k]
    total = sum_over(k, ring.zero, n, mul(Power(ring.minus_one, n - i), Binomial(n, i), Power(x + i, m)))
    return total, mul(Gamma(n + 1), Entry((m, n, ring.minus_one, -x, ring.zero), "stirling"))


def _faulhaber(k: int, n: Poly, m: Poly, x: Poly) -> tuple[Expr, Expr]:
    ring, i = n.ring, n.ring.variables[k]
    powers = subtract(Power(x + n, m + 1 - i), Power(x, m + 1 - i), ring)
    term = mul(Binomial(m + 1, i), Entry((i,), "bernoulli"), powers, reciprocal(m + 1, ring))
    return sum_over(k, ring.zero, n - 1, Power(x + i, m)), sum_over(k, ring.zero, m, term)


def _are_counts(n: Poly, m: Poly, x: Poly) -> list[Poly]:
    return [n + 1, m + 1]


THEOREMS = [
    Theorem("binomial", "the binomial theorem", ("n", "x", "y"), _binomial, lambda n, *_: [n + 1], ("n",)),
    Theorem("abel", "Abel's binomial theorem", ("n", "x", "y", "z"), _abel, lambda n, *_: [n], ("n",)),
    Theorem("rothe", "the Rothe-Hagen identity", ("n", "x", "y", "z"), _rothe, lambda n, *_: [n], ("n",)),
    Theorem(
        "differences",
        "Euler's formula for the differences of a power",
        ("n", "m", "x"),
        _differences,
        _are_counts,
        ("n", "m"),
    ),
    Theorem(
        "faulhaber", "Bernoulli's formula for sums of powers", ("n", "m", "x"), _faulhaber, _are_counts, ("n", "m")
    ),
]
