"""Changes of variable that bring an integral to the range (0, 1) or (0, oo). The new variable keeps the old name."""

from collections.abc import Iterator
from contextlib import suppress
from math import gcd
from typing import Any, NamedTuple

from ..errors import Inapplicable
from .cells import Cell
from .deadline import tick
from .derivatives import derivative
from .expressions import add, as_poly, logarithm, mul, nodes, polynomial, reciprocal, variables_of
from .integrands import Piece, Range, powers_of, sign_of
from .polynomials import Poly
from .syntax import Add, Exp, Expr, If, Integral, Log, Mul, NestedLog, Power


class Change(NamedTuple):
    """After a linear map to u in (0, 1) or (0, oo), the new variable is as its `name` says.

    ``linear``: u. ``power``: u^c. ``exp``: exp(-c u), for an infinite range. ``log``: -log(u), and ``odds``: u/(1 - u),
    for a finite one.
    """

    name: str
    c: Poly


class Span(NamedTuple):
    """A part of an integral's range. The old variable is the first of the `images`, of the second, and so on.

    It rises with the new one if `sign` is 1 and falls if that is -1, counted from the lower limit to the upper.
    """

    range: Range
    images: tuple[Expr, ...]
    sign: int

    def function(self, expr: Expr) -> list[Piece]:
        """A function of the old variable, in the new one."""
        for image in self.images:
            expr = changed(expr, self.range.u, image)
        return self.range.pieces(expr)

    def integrand(self, expr: Expr) -> list[Piece]:
        u = self.range.u
        for image in self.images:
            expr = mul(changed(expr, u, image), derivative(image, u))
        return self.range.pieces(mul(u.ring.number(self.sign), expr))


def _power(base: Expr, exponent: Poly, x: Poly) -> Expr:
    """A power of an image. Where that is a power of x or of e, its base is positive, so the exponents multiply."""
    if isinstance(base, Power) and base.base in (x, x.ring.e):
        return Power(base.base, base.exponent * exponent)
    return Power(base, exponent)


def _composed(poly: Poly, x: Poly, image: Expr) -> Expr:
    ring = x.ring
    parts = []
    for raw in (poly.top, poly.bottom):
        found = enumerate(powers_of(ring.poly(raw), x))
        total = add(ring.zero, *(mul(c, _power(image, ring.number(i), x)) if i else c for i, c in found if c))
        parts.append(total if (flat := as_poly(total)) is None else flat)
    quotient = mul(parts[0], reciprocal(parts[1], ring)) if poly.is_fraction else parts[0]
    return quotient if (flat := as_poly(quotient)) is None else flat


def _with_one_exponential(factors: tuple[Expr, ...], e: Poly) -> list[Expr]:
    exponents = [factor.exponent for factor in factors if isinstance(factor, Power) and factor.base is e]
    others = [factor for factor in factors if not (isinstance(factor, Power) and factor.base is e)]
    return [*others, Power(e, e.ring.total(exponents))] if exponents else others


def changed(expr: Expr, x: Poly, image: Expr) -> Expr:
    """The expression with the image for x. That is a rational function, x^c, exp(-x) or a multiple of log(x)."""
    tick()
    ring = x.ring
    if x.variables[0] not in variables_of(expr):
        return expr

    def inside(part: Expr) -> Any:
        return changed(part, x, image)

    match expr:
        case Poly():
            return _composed(expr, x, image)
        case Add(terms):
            return add(*map(inside, terms))
        case Mul(factors):
            return mul(*map(inside, _with_one_exponential(factors, ring.e)))
        case Power(ring.e, exponent) if isinstance(image, Mul):
            start, rate, *higher = powers_of(exponent, x)
            if not higher:
                return mul(Power(x, rate * polynomial(image.factors[0])), Power(ring.e, start) if start else ring.one)
        case Power(base, exponent):
            power = polynomial(inside(exponent))
            return _power(image, power, x) if base is x else Power(inside(base), power)
        case Log(argument) if argument is x and isinstance(image, Power):
            return mul(image.exponent, ring.one if image.base is ring.e else Log(x))
        case Log(argument) | NestedLog(argument):
            return logarithm(inside(argument))
        case Exp(argument):
            return Exp(new) if (poly := as_poly(new := inside(argument))) is None else Power(ring.e, poly)
        case If(form, yes, no) if isinstance(image, Power) and not (form / x).variables:  # The image is positive.
            return inside(yes if (form / x).constant >= 0 else no)
        case If(form, yes, no):
            return If(polynomial(inside(form)), inside(yes), inside(no))
    raise Inapplicable(f"an integrand with the variable of integration inside {expr.head}")


def _centre(body: Expr, x: Poly) -> Poly:
    """Where to cut the whole line: at the vertex of a quadratic exponent or base. Any point would be right."""
    powers = [power for power in nodes(changed(body, x, x), Power) if power.exponent.whole not in (1, 2)]
    for poly in [power.exponent for power in powers] + [as_poly(power.base) for power in powers]:
        with suppress(Inapplicable):
            if poly and len(found := powers_of(poly, x)) == 3 and found[2].is_constant:
                return found[1] / (found[2] * -2)
    return x.ring.zero


def spans(node: Integral, change: Change, cell: Cell) -> list[Span]:
    """Ranges that together make up that of the integral. Each map is smooth and one to one, or else constant."""
    ring, (name, c), low, high = cell.ring, change, node.low, node.high
    u = ring.variables[node.variable]
    if node.variable in variables_of(c, low, high) or node.variable in cell.variables:
        raise Inapplicable("the variable of integration is in use")
    finite, direction = low is not None and high is not None, sign_of(c, cell) if c.is_constant else 0
    then: tuple[Expr, ...]
    if name == "linear":
        then, sign = (), 1
    elif name == "power" and (direction > 0 or (direction < 0 and not finite)):
        then, sign = (Power(u, ring.one / c),), direction
    elif name == "exp" and direction > 0 and not finite:
        then, sign, finite = (Mul((ring.minus_one / c, Log(u))),), -1, True
        if low is None and high is None:
            return [Span(Range(u, False, cell), then, sign)]
    elif name == "log" and finite:
        then, sign, finite = (Power(ring.e, -u),), -1, False
    elif name == "odds" and finite:
        then, sign, finite = (u / (u + 1),), 1, False
    else:
        raise Inapplicable("the change of variable does not suit the range")
    if low is None and high is None:
        centre = _centre(node.body, u)
        maps = [(centre + u, 1), (centre - u, -1)]
    elif low is None or high is None:
        maps = [(low + u, 1)] if low is not None else [(high - u, -1)] if high is not None else []
    else:
        maps = [(low + (high - low) * u, 1)] if high is not low else []
    return [Span(Range(u, finite, cell), (first, *then), sign * turn) for first, turn in maps]


def changes(node: Integral, cell: Cell) -> Iterator[Change]:
    """The changes that are worth a try. Soundness does not rest on this choice."""
    ring, v = cell.ring, node.variable
    x, found = ring.variables[v], [Change("linear", ring.one)]
    powers = [power for power in nodes(node.body, Power) if v in variables_of(power)]
    for power in (power for total in nodes(node.body, Add, Exp) for power in nodes(total, Power) if power in powers):
        if v in variables_of(power.base) and power.exponent.whole not in (1, -1):
            found.append(Change("power", power.exponent))
        elif power.base is ring.e and not power.exponent.bottom.degrees()[v]:
            rate = powers_of(power.exponent, x)[1]
            found.append(Change("exp", rate * sign_of(rate, cell)))
    for poly in (
        [power.exponent for power in powers] + [as_poly(power.base) for power in powers] + [*nodes(node.body, Poly)]
    ):
        if poly is not None and poly is not x and v in poly.variables:
            step = gcd(*(int(m[v]) for raw in (poly.top, poly.bottom) for m in raw.monoms()))
            sizes = [step, max(poly.degree(v), 1), -step if poly.bottom.degrees()[v] else 1]
            found += [Change("power", ring.number(size)) for size in sizes if size != 1]
    if node.low is not None and node.high is not None:
        found += [Change("odds", ring.one), *[Change("log", ring.one)] * any(nodes(node.body, Log))]
    yield from dict.fromkeys(found)
