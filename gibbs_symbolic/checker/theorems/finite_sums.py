"""Finite sums whose terms are not hypergeometric. See Riordan, Combinatorial Identities, chapters 1 and 4."""

from ...terms.expressions import add, mul, sum_over
from ...terms.polynomials import Poly
from ...terms.syntax import Binomial, Expr, Power
from .theorem import Theorem


def _abel(k: int, n: Poly, x: Poly, y: Poly, z: Poly) -> tuple[Expr, Expr]:
    """The term k = 0 stands apart, so that it holds at x = 0 too."""
    i = n.ring.variables[k]
    term = mul(Binomial(n, i), x, Power(x + i * z, i - 1), Power(y - i * z, n - i))
    return add(Power(y, n), sum_over(k, n.ring.one, n, term)), Power(x + y, n)


def _hurwitz(k: int, n: Poly, x: Poly, y: Poly, z: Poly) -> tuple[Expr, Expr]:
    """The inner terms of the convolution of Abel's polynomials x (x + k z)^(k - 1)."""
    i = n.ring.variables[k]

    def abel(start: Poly, degree: Poly) -> Expr:
        return mul(start, Power(start + degree * z, degree - 1))

    inner = sum_over(k, n.ring.one, n - 1, mul(Binomial(n, i), abel(x, i), abel(y, n - i)))
    return add(abel(x, n), inner, abel(y, n)), abel(x + y, n)


THEOREMS = [
    Theorem("abel", "Abel's binomial theorem", ("n", "x", "y", "z"), _abel, lambda n, *_: [n + 1], ("n",)),
    Theorem("hurwitz", "the Abel-Hurwitz convolution", ("n", "x", "y", "z"), _hurwitz, lambda n, *_: [n], ("n",)),
]
