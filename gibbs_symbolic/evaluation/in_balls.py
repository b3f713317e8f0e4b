"""Evaluation in ball arithmetic, at python-flint's working precision. Every ball holds the true value."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import sympy
from flint import acb, arb

from ..arithmetic import progress, to_ball, to_mpq, to_sympy
from ..arithmetic.stirling import enclosed
from ..errors import OutOfScope, Undefined
from ..notation import NamedSequence
from . import analysis, exact_functions, nodes, pfq
from .analysis.complex_balls import CONSTANTS
from .ball_sums import ball_sum, tail_sum
from .convergence import require_convergence, series_parts
from .exact import EXACT, argument, function_of, resolved_power
from .exact_sums import require_terms
from .exact_values import Env, Value, from_sympy, is_rational, normal
from .forms import GammaProduct
from .mode import Mode
from .nodes import Factorial, Node, Power, compiled, factors_of
from .partition_convolution import partition_sum
from .ratios import as_ratio, integer_roots, is_algebraic
from .segments import summands
from .tables import SHORT, along, pointwise

_CONSTANTS = {**CONSTANTS, sympy.oo: arb.pos_inf, -sympy.oo: arb.neg_inf}
_SAME_NAME = ("sin", "cos", "tan", "cot", "asin", "acos", "atan", "sinh", "cosh", "tanh", "erf", "erfc", "zeta")
_FUNCTIONS: dict[Any, Callable[..., arb]] = {
    **{getattr(sympy, name): getattr(arb, name) for name in _SAME_NAME},
    sympy.Abs: abs,
    sympy.log: lambda x, base=None: x.log() if base is None else x.log() / base.log(),
    sympy.loggamma: arb.lgamma,
    sympy.Ei: arb.ei,
    sympy.LambertW: lambda x, branch=0: x.lambertw() if branch == 0 else arb.nan(),
    sympy.expint: lambda s, x: x.expint(s),
    sympy.uppergamma: lambda s, x: x.gamma_upper(s),
    sympy.lowergamma: lambda s, x: x.gamma_lower(s),
    sympy.polygamma: lambda order, x: _real(acb(x).polygamma(order)),
    sympy.besseli: lambda order, x: x.bessel_i(order),
    sympy.besselk: lambda order, x: x.bessel_k(order),
}


def _value(node: Node, env: Env) -> arb:
    if type(node) is nodes.Linear or (is_algebraic(node) and _is_rational_in(node, env)):
        return ball(argument(node, env))  # so that a zero is known to be one
    return _RULES[type(node)](node, env)


def _add(values: Iterable[arb]) -> arb:
    return sum(values, arb(0))


def _multiply(factors: Iterable[tuple[arb, int]]) -> arb:
    total = arb(1)
    for factor, power in factors:
        if power < 0 and factor.is_zero():
            raise Undefined("division by zero")
        factor = factor if power == 1 else factor**power
        total *= factor if factor.is_finite() else arb.nan()
    return total


def _steps(first: arb, ratios: Iterable[tuple[int, int]]) -> Iterator[arb]:
    yield first
    for up, down in ratios:
        first = first * up / down
        yield first


def _is_rational_in(node: Node, env: Env) -> bool:
    """Whether an algebraic node has a rational value of modest size."""
    if type(node) is nodes.Mul and max(map(abs, node.powers), default=0) > 100:
        return False
    return all(is_rational(env[name]) for name in node.names) and all(_is_rational_in(x, env) for x in node.args)


def ball(value: Value) -> arb:
    """An enclosure of an exact value."""
    if is_rational(value):
        return to_ball(value)
    if value.free_symbols:
        raise OutOfScope(f"{value} is not a number")
    return _value(compiled(value), {})


def _real(value: acb) -> arb:
    return value.real if value.imag.contains(0) else arb.nan()


def _mul(node: nodes.Mul, env: Env) -> arb:
    product, factors = GammaProduct(), []
    for factor, power in node.factors:
        if type(factor) is Power:
            factor, power = resolved_power(factor, power, env)
        if type(factor) is not Factorial:
            factors.append((_value(factor, env), power))
            continue
        args = tuple(argument(arg, env) for arg in factor.args)
        if all(map(is_rational, args)):
            if not product.include(factor.function, args, power):
                factors.append((factor.function.enclosure_at(*args), power))
        elif (irrational := GammaProduct()).include(factor.function, tuple(map(to_sympy, args)), power):
            factors.append((_gamma_product(irrational), 1))
        else:
            factors.append((enclosed.triangle(*args[:2], *map(ball, args[2:])), power))
    return _multiply([*factors, (_gamma_product(product), 1)])


def _gamma_product(product: GammaProduct) -> arb:
    factors = [(_raised(ball(_exact(base)), _exact(exponent)), 1) for base, exponent in product.powers]
    if product.is_zero:
        return _multiply([*factors, (arb(0), 1)])
    return _multiply(factors + [(ball(_exact(x)).gamma(), e) for x, e in product.gammas.items() if e])


def _exact(x: Any) -> Value:
    return from_sympy(x) if isinstance(x, sympy.Basic) else normal(x)


def _raised(base: arb, exponent: Value) -> arb:
    if type(exponent) is int:
        return _multiply([(base, exponent)]) if base.is_finite() else arb.nan()
    return base ** ball(exponent)


def _power(node: Power, env: Env) -> arb:
    base, exponent = node.args
    if is_algebraic(exponent):
        return _raised(_value(base, env), argument(exponent, env))
    return _value(base, env) ** _value(exponent, env)


def _harmonic(node: nodes.Harmonic, env: Env) -> arb:
    x, order = (argument(arg, env) for arg in node.args)
    exact_functions.require_harmonic(x, order)
    if x == 0:
        return arb(0)
    if order == 1:
        return (ball(x) + 1).digamma() + arb.const_euler()
    return ball(order).zeta() - _real(acb(ball(order)).zeta(ball(x) + 1))


def _call(node: nodes.Call, env: Env) -> arb:
    if node.function in _FUNCTIONS:
        return _FUNCTIONS[node.function](*(_value(arg, env) for arg in node.args))
    args = [argument(arg, env) for arg in node.args]
    if issubclass(node.function, NamedSequence):
        exact_functions.require_indices(node.function, args)
        if all(map(is_rational, args)):
            return node.function.enclosure_at(*args)
    elif hasattr(node.function, "enclose"):
        return node.function.enclose(*map(to_sympy, args))
    value = argument(node, env)
    if isinstance(value, node.function):
        raise OutOfScope(f"no certified digits are known for {value}")
    return ball(value)


def _piecewise(node: nodes.Piecewise, env: Env) -> arb:
    for branch, condition in node.branches:
        holds = argument(condition, env)
        if holds is sympy.true:
            return _value(branch, env)
        if holds is not sympy.false:
            raise OutOfScope(f"cannot tell whether {holds}")
    raise Undefined("no case of the piecewise expression applies")


def _sum(node: nodes.Sum, env: Env) -> arb:
    low, high = BALLS.limits(node, env)
    if high is not sympy.oo:
        return _finite_sum(node, env, low, high)
    with suppress(OutOfScope):
        heads, tails = series_parts(node, low, env, BALLS)
        require_convergence(tails)
        return _add([*map(tail_sum, tails), *map(ball_sum, heads)])
    term, n = function_of(node, env, integer=True)
    return analysis.enclosed_series(term, n, low, partial(_finite_sum, node, env))


def _finite_sum(node: nodes.Sum, env: Env, low: int, high: int) -> arb:
    if high - low < SHORT // 4:
        return _add(pointwise(node.args[0], node.index, low, high, env, BALLS))
    return _add(map(ball_sum, summands(factors_of(node.args[0]), node.index, low, high, env, BALLS)))


def _product(node: nodes.Product, env: Env) -> arb:
    low, high = BALLS.limits(node, env)
    length = high - low + 1
    ratio = as_ratio(node.args[0], node.index, env, EXACT) if length > SHORT else None
    if ratio and ratio.above and ratio.below:
        return _multiply([(_polynomial_product(p, low, high), e) for p, e in zip(ratio, (1, -1), strict=True)])
    require_terms(length)
    factors = progress(along(node.args[0], node.index, low, high, env, BALLS), length, "factors")
    return _multiply((factor, 1) for factor in factors)


def _polynomial_product(polynomial: Any, low: int, high: int) -> arb:
    """The product of a polynomial's values, as rising factorials at its complex roots."""
    if any(low <= root <= high for root in integer_roots(polynomial)):
        return arb(0)
    length = high - low + 1
    risings = (acb(low - root).rising(length) ** multiplicity for root, multiplicity in polynomial.complex_roots())
    return to_ball(to_mpq(polynomial.leading_coefficient())) ** length * math.prod(risings, start=acb(1)).real


def _integral(node: nodes.Integral, env: Env) -> arb:
    body, x = function_of(node, env)
    factor, f = body.as_independent(x, as_Add=False) if body != 0 else (1, body)
    low, high = (to_sympy(argument(end, env)) for end in node.args[1:])
    if not f.has(sympy.Integral):
        return _multiply([(ball(_exact(factor)), 1), (analysis.enclosed_integral(f, x, low, high), 1)])
    raise OutOfScope("no certified digits are known for an integral of an integral, unless that is of a polynomial")


def _hypergeometric(node: nodes.Hypergeometric, env: Env) -> arb:
    *parameters, z = (argument(arg, env) for arg in node.args)
    above, below = parameters[: node.p], parameters[node.p :]
    series = pfq.series(above, below, z)
    if series is None or (series[1]["last"] is sympy.oo and z != 1):
        value = pfq.by_arb(above, below, z, ball)
        if value.is_finite() or series is None:
            return value
    return _value(*series)


def _exactly(node: Node, env: Env) -> arb:
    """A limit or a derivative, whose exact value is an expression without one."""
    return ball(argument(node, env))


def _opaque(node: nodes.Opaque, env: Env) -> arb:
    value = argument(node, env)
    if is_rational(value):
        return to_ball(value)
    if value not in _CONSTANTS:
        raise OutOfScope(f"no certified digits are known for {value}")
    return _CONSTANTS[value]()


_RULES: dict[type, Callable[[Any, Env], arb]] = {
    nodes.Mul: _mul,
    nodes.Add: lambda node, env: _add(_value(arg, env) for arg in node.args),
    Power: _power,
    nodes.Harmonic: _harmonic,
    nodes.Call: _call,
    nodes.Piecewise: _piecewise,
    nodes.Sum: _sum,
    nodes.Product: _product,
    nodes.Integral: _integral,
    nodes.Limit: _exactly,
    nodes.Derivative: _exactly,
    nodes.OverParts: lambda node, env: partition_sum(node, env, BALLS),
    nodes.Hypergeometric: _hypergeometric,
    nodes.Opaque: _opaque,
}
BALLS: Mode = Mode(True, _value, argument, ball, lambda x: x, _add, _multiply, _steps, enclosed.section)
