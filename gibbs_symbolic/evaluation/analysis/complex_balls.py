"""A real expression in one variable as a function of complex balls, as Arb's quadrature needs it.

The function takes a ball and a flag. If the flag is set, its value is finite only where the expression is analytic on
the ball. It is never finite where the expression is not real on the real line.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import sympy
from flint import acb, arb, ctx

from ...arithmetic import to_ball
from ...errors import OutOfScope
from ...notation import NamedSequence
from .rewriting import FACTORIALS, MAX_LENGTH, Hurwitz, in_gammas, in_hurwitz

Function = Callable[[acb, bool], acb]
NAN = acb(arb.nan(), arb.nan())

CONSTANTS: dict[Any, Callable[[], arb]] = {
    sympy.pi: arb.pi,
    sympy.E: arb.const_e,
    sympy.EulerGamma: arb.const_euler,
    sympy.Catalan: arb.const_catalan,
    sympy.GoldenRatio: lambda: (1 + arb(5).sqrt()) / 2,
}
_SAME_NAME = ("exp", "sin", "cos", "tan", "cot", "sinh", "cosh", "tanh", "coth", "erf", "erfc", "gamma", "zeta")
_MEROMORPHIC: dict[Any, Callable[..., acb]] = {
    **{getattr(sympy, name): getattr(acb, name) for name in _SAME_NAME},
    sympy.beta: lambda x, y: x.gamma() * y.gamma() * (x + y).rgamma(),
}
# These are analytic, and real on the real line, where their last argument has a positive real part.
_ON_THE_RIGHT: dict[Any, Callable[..., acb]] = {
    sympy.Pow: lambda exponent, base: base**exponent,
    sympy.log: acb.log,
    sympy.loggamma: acb.lgamma,
    sympy.LambertW: acb.lambertw,
    sympy.expint: lambda s, x: x.expint(s),
    sympy.uppergamma: lambda s, x: x.gamma_upper(s),
    sympy.lowergamma: lambda s, x: x.gamma_lower(s),
    sympy.besseli: lambda order, x: x.bessel_i(order),
    sympy.besselk: lambda order, x: x.bessel_k(order),
    Hurwitz: lambda s, x: -x.digamma() if s == 1 else s.zeta(x),
}
# Each of these comes with a test that a ball is off its branch cuts.
_OFF_THE_CUTS: dict[Any, tuple[Callable[[acb], acb], Callable[[acb], bool]]] = {
    sympy.asin: (acb.asin, lambda z: abs(z.real) < 1),
    sympy.acos: (acb.acos, lambda z: abs(z.real) < 1),
    sympy.atan: (acb.atan, lambda z: abs(z.imag) < 1 or not z.real.contains(0)),
}
_WITH_CORNERS = {
    sympy.Abs: acb.real_abs,
    sympy.sign: acb.real_sgn,
    sympy.floor: acb.real_floor,
    sympy.ceiling: acb.real_ceil,
}


class _AlmostEverywhere:
    """The region of a real variable, on which only a constant is an integer."""

    def is_integer(self, x: Any) -> bool:
        return bool(sympy.S(x).is_Integer)

    def is_nonnegative(self, x: Any) -> bool:
        return bool(x >= 0)


def constant_ball(expr: sympy.Expr) -> arb:
    """An enclosure of an expression with no symbols."""
    return _constant_ball(expr, ctx.prec)


@lru_cache(maxsize=4096)
def _constant_ball(expr: sympy.Expr, precision: int) -> arb:
    if expr.is_Rational:
        return to_ball(expr)
    return CONSTANTS[expr]() if expr in CONSTANTS else _built(expr, None)(NAN, False).real


def on_balls(expr: sympy.Expr, x: sympy.Symbol | None) -> Function:
    """The expression as a function of x, at the working precision under which it is made."""
    if expr == x:
        return lambda z, analytic: z
    if expr.free_symbols:
        return _built(expr, x)
    value = acb(constant_ball(expr))
    return lambda z, analytic: value


def _built(expr: Any, x: sympy.Symbol | None) -> Function:
    function, args = expr.func, expr.args
    if function in FACTORIALS:
        return on_balls(in_gammas(expr, _AlmostEverywhere()), x)
    if function in (sympy.harmonic, sympy.polygamma) or (function is sympy.zeta and len(args) == 2):
        return on_balls(in_hurwitz(expr), x)
    is_short = isinstance(expr, NamedSequence) and all(i.is_Integer and i <= MAX_LENGTH for i in expr.counts)
    if is_short and (polynomial := expr.doit()) != expr:
        return on_balls(polynomial, x)
    if function is sympy.Piecewise:
        return _by_cases(expr, x)
    if function is sympy.hyper:
        return _hypergeometric(expr, x)
    if function is sympy.Pow and args[1].is_Integer:
        reciprocal = args[1] < 0 and isinstance(args[0], sympy.gamma)  # which is analytic at the poles
        base, power = on_balls(args[0].args[0] if reciprocal else args[0], x), int(args[1])
        if reciprocal:
            return lambda z, analytic: base(z, analytic).rgamma() ** -power
        return lambda z, analytic: base(z, analytic) ** power
    apply = _operation(function, len(args))
    if apply is None:
        raise OutOfScope(f"no certified digits are known for an integral, limit or series that holds {expr}")
    parts = [on_balls(arg, x) for arg in (args[::-1] if function is sympy.Pow else args)]

    def value(z: acb, analytic: bool) -> acb:
        values = [part(z, analytic) for part in parts]
        return apply(values, analytic) if all(each.is_finite() for each in values) else NAN

    return value


def _operation(function: Any, count: int) -> Callable[[list[acb], bool], acb] | None:
    if function in (sympy.Add, sympy.Mul):
        combine: Any = sum if function is sympy.Add else math.prod
        return lambda values, analytic: combine(values)
    if function in _MEROMORPHIC:
        return lambda values, analytic: _MEROMORPHIC[function](*values)
    if function in _ON_THE_RIGHT and not (function in (sympy.log, sympy.LambertW) and count > 1):
        return lambda values, analytic: _ON_THE_RIGHT[function](*values) if values[-1].real > 0 else NAN
    if function in _OFF_THE_CUTS:
        apply, is_clear = _OFF_THE_CUTS[function]
        return lambda values, analytic: apply(values[0]) if is_clear(values[0]) else NAN
    if function in _WITH_CORNERS:
        return lambda values, analytic: _WITH_CORNERS[function](values[0], analytic)
    if function in (sympy.Max, sympy.Min) and count == 2:
        choose = acb.real_max if function is sympy.Max else acb.real_min
        return lambda values, analytic: choose(*values, analytic)
    return None


def _by_cases(expr: sympy.Piecewise, x: sympy.Symbol | None) -> Function:
    """The case that holds on the whole ball, or else any that may."""
    cases = [(on_balls(value, x), _condition(condition, x)) for value, condition in expr.args]

    def value(z: acb, analytic: bool) -> acb:
        found = None
        for case, condition in cases:
            holds = condition(z)
            if holds is None and analytic:
                break
            if holds is not False:
                found = case(z, analytic) if found is None else found.union(case(z, analytic))
            if holds:
                return found
        return NAN

    return value


def _condition(condition: Any, x: sympy.Symbol | None) -> Callable[[acb], bool | None]:
    """Whether a condition holds on all or on none of the real part of a ball, if that can be told."""
    if condition is sympy.true:
        return lambda z: True
    if isinstance(condition, (sympy.And, sympy.Or)):
        parts, deciding = [_condition(part, x) for part in condition.args], isinstance(condition, sympy.Or)

        def joined(z: acb) -> bool | None:
            answers = {part(z) for part in parts}
            return deciding if deciding in answers else None if None in answers else not deciding

        return joined
    if not isinstance(condition, sympy.Rel):
        raise OutOfScope(f"cannot tell where {condition}")
    difference = on_balls(condition.lhs - condition.rhs, x)

    def holds(z: acb) -> bool | None:
        value = difference(z, False).real
        return bool(condition.func(1 if value > 0 else -1, 0)) if value > 0 or value < 0 else None

    return holds


def _hypergeometric(expr: sympy.hyper, x: sympy.Symbol | None) -> Function:
    above, below = ([on_balls(each, x) for each in row] for row in (expr.ap, expr.bq))
    argument, excess = on_balls(expr.argument, x), len(above) - len(below)

    def value(z: acb, analytic: bool) -> acb:
        at = argument(z, analytic)
        if excess > 1 or (excess == 1 and not at.real < 1):
            return NAN
        return at.hypgeom([a(z, analytic) for a in above], [b(z, analytic) for b in below])

    return value
