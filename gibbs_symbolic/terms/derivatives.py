"""The derivative of an expression by a real parameter.

Nothing here is simplified or shown to be defined. For generic parameters a defined expression is analytic in each of
them. So on a cell where an expression and the result are both defined, the result is its derivative.
"""

from ..errors import Inapplicable
from .deadline import tick
from .expressions import add, logarithm, mul, reciprocal, substitute, subtract, variables_of
from .polynomials import Poly
from .syntax import (
    Add,
    Binomial,
    Call,
    Exp,
    Expr,
    Falling,
    Gamma,
    Harmonic,
    If,
    Integral,
    Log,
    Mul,
    NestedLog,
    Power,
    Rising,
    Sum,
)


def slope(poly: Poly, v: int) -> Poly:
    """The derivative of a polynomial, whose bottom may hold the variable too."""
    top, bottom = poly.top, poly.bottom
    return poly.ring.poly(top.derivative(v) * bottom - bottom.derivative(v) * top, bottom * bottom)


def zeta(order: Poly) -> Expr:
    """A value of Riemann's function, or Euler's constant for the order 1."""
    return Call("%zeta", (order,))


def derivative(expr: Expr, x: Poly) -> Expr:
    """The derivative by the parameter x. It raises `Inapplicable` for a series, a limit or an unknown function of x."""
    ring, (v,) = x.ring, x.variables
    tick()
    if v not in ring.reals[:-1]:
        raise Inapplicable("a derivative by a variable that is not real")
    if v not in variables_of(expr):
        return ring.zero
    match expr:
        case Poly():
            return slope(expr, v)
        case Add(terms):
            return add(*(derivative(term, x) for term in terms))
        case Mul(factors):
            slopes = ((i, derivative(factor, x)) for i, factor in enumerate(factors))
            return add(ring.zero, *(mul(d, *factors[:i], *factors[i + 1 :]) for i, d in slopes if d is not ring.zero))
        case Power(base, exponent):
            parts: list[Expr] = [ring.zero]
            if exponent and v in variables_of(base):
                parts.append(mul(exponent, Power(base, exponent - 1), derivative(base, x)))
            if v in exponent.variables:
                parts.append(mul(slope(exponent, v), ring.one if base is ring.e else logarithm(base), expr))
            return add(*parts)
        case Exp(argument):
            return mul(derivative(argument, x), expr)
        case Log(argument) | NestedLog(argument):
            return mul(derivative(argument, x), reciprocal(argument, ring))
        case If(form, yes, no) if v not in form.variables:
            return If(form, derivative(yes, x), derivative(no, x))
        case Sum(bound, low, high, body) if high is not None and v not in variables_of(low, high):
            return Sum(bound, low, high, derivative(body, x))
        case Integral(variable, low, high, body) if v not in variables_of(body):
            ends = [(end, sign) for end, sign in ((high, 1), (low, -1)) if end is not None and v in end.variables]
            if all(end.is_constant and not end.is_fraction for end, _ in ends):
                return add(*(mul(slope(end, v) * sign, substitute(body, {variable: end})) for end, sign in ends))
        case Harmonic(argument, order) if v not in order.variables:
            return mul(order * slope(argument, v), subtract(zeta(order + 1), Harmonic(argument, order + 1), ring))
        case Gamma(argument):
            return mul(expr, _digammas([(argument, 1)], v))
        case Binomial(top, n):
            return mul(expr, _digammas([(top + 1, 1), (n + 1, -1), (top - n + 1, -1)], v))
        case Rising(start, n, step) | Falling(start, n, step) if not step:
            return derivative(Power(start, n), x)
        case Rising(start, n, step) | Falling(start, n, step) if step is ring.one or step.is_constant and n.is_integer:
            y = start / step
            gammas = [(y + n, 1), (y, -1)] if isinstance(expr, Rising) else [(y + 1, 1), (y - n + 1, -1)]
            return mul(expr, add(_digammas(gammas, v), n * slope(step, v) / step))
    raise Inapplicable(f"the derivative of this {expr.head} is not known")


def _digammas(gammas: list[tuple[Poly, int]], v: int) -> Expr:
    """The logarithmic derivative of a product of powers of gammas. That of Gamma(y) is H(y - 1) - Euler's constant."""
    ring = gammas[0][0].ring
    rates = [(y, slope(y, v) * exponent) for y, exponent in gammas if v in y.variables]
    total = ring.total(rate for _, rate in rates)
    constant = mul(-total, zeta(ring.one)) if total else ring.zero
    return add(constant, *(mul(rate, Harmonic(y - 1, ring.one)) for y, rate in rates))
