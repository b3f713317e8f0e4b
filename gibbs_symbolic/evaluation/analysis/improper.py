"""Definite integrals over the real line.

The range is cut at the integrand's corners and poles, and each piece is halved. Each half runs from a regular point at
X = 1 to an end at X = infinity. Arb's quadrature takes it in log(X) as far as some large X, and an expansion takes
the rest.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import sympy
from flint import acb, arb, ctx

from ...arithmetic import working_precision
from ...errors import OutOfScope
from ...terms.deadline import tick
from ..exact_values import from_sympy
from ..written_sizes import degree_bound
from .coefficients import TooCoarse, enclosure, sign_of
from .complex_balls import on_balls
from .expanding import Expander, X, eventually
from .expansions import Expansion, Frame
from .remainders import accuracy, remainder, require_decay

# The terms that an expansion at an end keeps, and how often its start is squared before it is given up.
ORDER, SQUARINGS = 6, 8
# Values of the integrand on one half, for each bit of precision.
POINTS_PER_BIT = 200
# Corners are sought among the roots of polynomials up to this degree.
MAX_DEGREE = 40


class Half(NamedTuple):
    """The points x = origin + scale X**power for X >= 1, where power is 1 or -1."""

    origin: sympy.Expr
    scale: sympy.Expr
    power: int

    def expansion(self, f: sympy.Expr, x: sympy.Symbol, frame: Frame) -> Expansion:
        """That of f |dx/dX|."""
        path = frame.term(from_sympy(self.scale), X.raised(self.power)) + from_sympy(self.origin)
        slope = frame.term(from_sympy(self.scale * sign_of(from_sympy(self.scale))), X.raised(self.power).over(X))
        return Expander(x, path)(f) * slope


def _halves(f: sympy.Expr, x: sympy.Symbol, low: sympy.Expr, high: sympy.Expr) -> Iterator[Half]:
    cuts = sorted({cut for cut in _corners(f, x) if _is_below(low, cut) and _is_below(cut, high)})
    if low.is_infinite and high.is_infinite and not cuts:
        cuts = [sympy.S.Zero]
    for a, b in pairwise([low, *cuts, high]):
        if a.is_infinite or b.is_infinite:
            end, side = (b, -sympy.S.One) if a.is_infinite else (a, sympy.S.One)
            yield from (Half(end, side, -1), Half(end, side, 1))
        else:
            yield from (Half(a, (b - a) / 2, -1), Half(b, (a - b) / 2, -1))


def _is_below(a: sympy.Expr, b: sympy.Expr) -> bool:
    if a == b or a.is_infinite or b.is_infinite:
        return a != b and (a is -sympy.oo or b is sympy.oo)
    return sign_of(from_sympy(b - a)) > 0


def _corners(f: sympy.Expr, x: sympy.Symbol) -> Iterator[sympy.Expr]:
    """The points at which the integrand may have a pole, a corner or a jump, as far as they are plain to see."""
    parts = [power.base for power in f.atoms(sympy.Pow) if not (power.exp.is_Integer and power.exp > 0)]
    parts += [x] * any(part.has(x) and not part.is_polynomial(x) for part in parts)
    parts += [call.args[0] - 1 for call in f.atoms(sympy.log)]
    parts += [call.args[0] for call in f.atoms(sympy.log, sympy.Abs, sympy.sign)]
    parts += [each.args[0] - each.args[1] for each in f.atoms(sympy.Rel, sympy.Max, sympy.Min)]
    for part in parts:
        if 0 < (degree_bound(part, x) or 0) <= MAX_DEGREE:
            polynomial = sympy.poly(part, x)
            if polynomial.domain in (sympy.ZZ, sympy.QQ):
                factors = (factor for factor, _ in polynomial.factor_list()[1] if factor.degree() <= 2)
                yield from (root for factor in factors for root in sympy.roots(factor) if root.is_real)


def _convergent_halves(f: sympy.Expr, x: sympy.Symbol, low: sympy.Expr, high: sympy.Expr) -> list[Half]:
    halves = list(_halves(f, x, *((low, high) if _is_below(low, high) else (high, low)))) if low != high else []
    unknown = None
    for half in halves:
        try:
            eventually(lambda frame: require_decay(half.expansion(f, x, frame), "integral"))  # noqa: B023
        except OutOfScope as error:
            unknown = error  # Another end may still be seen to diverge.
    if unknown:
        raise OutOfScope(f"cannot tell whether the integral converges: {unknown}")
    return halves


def require_integrable(f: sympy.Expr, x: sympy.Symbol, low: sympy.Expr, high: sympy.Expr) -> None:
    """Raise `Divergent` if the integral diverges at an end, or at a pole that is plain to see."""
    _convergent_halves(f, x, low, high)


def enclosed_integral(f: sympy.Expr, x: sympy.Symbol, low: sympy.Expr, high: sympy.Expr) -> arb:
    """An enclosure of the integral. With its limits reversed it changes its sign."""
    halves, bits = _convergent_halves(f, x, low, high), accuracy()
    size = max((_size(f, x, half) for half in halves), default=arb(0))
    tolerance = (size if size > 0 else arb(1)) / arb(2) ** bits
    total = sum((_over_half(f, x, half, bits, tolerance) for half in halves), arb(0))
    return total if _is_below(low, high) else -total


def _integrand(f: sympy.Expr, x: sympy.Symbol, half: Half) -> Any:
    """f |dx/du| as a function of u = log(X)."""
    function, (origin, scale) = on_balls(f, x), (enclosure(from_sympy(c)) for c in half[:2])

    def value(u: acb, analytic: bool) -> acb:
        distance = (half.power * u).exp()
        return function(origin + scale * distance, analytic) * distance * abs(scale)

    return value


def _size(f: sympy.Expr, x: sympy.Symbol, half: Half) -> arb:
    """The largest of some values of the integrand. It only sets the tolerance."""
    integrand = _integrand(f, x, half)
    values = (integrand(acb(i) / 4, False).real for i in range(60))
    return max((value.abs_lower() for value in values if value.is_finite()), default=arb(0))


def _reaches(f: sympy.Expr, x: sympy.Symbol, half: Half, bits: int) -> Iterator[int]:
    """The logarithms to base 2 of the starts to try. An integrand that falls exponentially is soon negligible."""
    usual = bits // ORDER + 2
    if all(monomial.growth for monomial in eventually(lambda frame: half.expansion(f, x, frame)).terms):
        yield from range(2, usual, 2)
    yield from (usual << i for i in range(SQUARINGS))


def _over_half(f: sympy.Expr, x: sympy.Symbol, half: Half, bits: int, tolerance: arb) -> arb:
    rest, reach = None, 0
    for log_start in _reaches(f, x, half, bits):
        order = 2 if log_start <= bits // ORDER else ORDER + log_start // bits
        try:
            finer = remainder(half.expansion(f, x, Frame(2**log_start, min(order, 3 * ORDER))), is_sum=False)
        except TooCoarse:
            continue
        if rest is None or finer.rad() < rest.rad() / 2:
            rest, reach = finer, log_start
        if rest.rad() <= tolerance.max(abs(rest.mid()) / arb(2) ** bits):
            break
    if rest is None:
        raise OutOfScope("no bound was found for the integral near an end of its range")
    # Near an end that is not 0, the distance from it is lost in the rounding of x.
    with working_precision(ctx.prec + (reach if half.power < 0 else 0)):
        return rest + _quadrature(_integrand(f, x, half), reach * arb.const_log2(), bits, tolerance)


def _quadrature(integrand: Any, end: arb, bits: int, tolerance: arb) -> arb:
    stopped: list[BaseException] = []

    def guarded(u: acb, analytic: bool) -> acb:
        """An exception cannot pass through Arb, so it is kept, and the integrand becomes trivial."""
        try:
            tick()
            return acb(0) if stopped else integrand(u, analytic)
        except BaseException as error:
            stopped.append(error)
            return acb(0)

    value = acb.integral(
        guarded, 0, end, rel_tol=arb(2) ** -bits, abs_tol=tolerance, eval_limit=POINTS_PER_BIT * bits, use_heap=True
    )
    if stopped:
        raise stopped[0]
    if not value.is_finite():
        raise OutOfScope("the integrand has a singularity inside its range, or is not real there")
    return value.real
