"""Exact evaluation. What is not a rational number stays a SymPy expression."""

import operator
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, count, starmap
from typing import Any

import sympy
from gmpy2 import mpq

from ..arithmetic import to_sympy
from ..arithmetic.stirling import generalized
from ..errors import OutOfScope, TooLarge, Undefined
from . import exact_functions, exact_values, nodes
from .convergence import require_convergence, series_parts
from .exact_sums import TooManySymbolicTerms, exact_sum, exact_tail, gathered
from .exact_values import RATIONAL, Env, Value, from_sympy, is_rational, is_symbolic, normal
from .forms import GammaProduct
from .mode import Mode
from .nodes import Factorial, Linear, Node, Power, factors_of, key_of
from .segments import summands
from .tables import SHORT, along, pointwise


def _value(node: Node, env: Env) -> Value:
    return _RULES[type(node)](node, env)


def _multiply(factors: Iterable[tuple[Value, int]]) -> Value:
    return exact_values.multiply(x if power == 1 else exact_values.power(x, power) for x, power in factors)


def _steps(first: Value, ratios: Iterable[tuple[int, int]]) -> Iterator[Value]:
    if is_rational(first):
        return accumulate(starmap(mpq, ratios), operator.mul, initial=first)
    return (exact_values.multiply([first, scale]) for scale in _steps(1, ratios))


def argument(node: Node, env: Env) -> Value:
    return _linear(node, env) if type(node) is Linear else normal(_RULES[type(node)](node, env))


def _linear(node: Linear, env: Env) -> Value:
    total = node.constant
    for name, coefficient in node.terms:
        value = env[name]
        if type(value) not in RATIONAL:
            return normal(
                exact_values.add([node.constant, *(exact_values.multiply([c, env[x]]) for x, c in node.terms)])
            )
        total += coefficient * value
    return total if type(total) is int else normal(total)


def _mul(node: nodes.Mul, env: Env) -> Value:
    small, factors = _small_factorials(node, env)
    if not factors:
        return small
    large, rest = None, []
    for factor, power in factors:
        if type(factor) is Power:
            factor, power = resolved_power(factor, power, env)
        if type(factor) is not Factorial:
            value = argument(factor, env)
            rest.append(value if power == 1 else exact_values.power(value, power))
            continue
        args = tuple([argument(arg, env) for arg in factor.args])
        value = exact_functions.small_factorial(factor.function, args, power)
        if value is not None:
            small *= value
        elif not all(map(is_rational, args)):
            rest.append(exact_values.power(exact_functions.unexpanded(factor.function, args), power))
        else:
            large = large or GammaProduct()
            if not large.include(factor.function, args, power):
                rest.append(exact_values.power(factor.function.exact_at(*args), power))
    if not all(map(is_rational, rest)):
        rest = exact_functions.paired(rest)
    value = exact_values.multiply([small, *rest]) if rest else small
    if large is None:
        return value
    large.is_zero |= value == 0
    return exact_values.multiply([value, exact_functions.gamma_product(large)])


def _small_factorials(node: nodes.Mul, env: Env) -> tuple[mpq, nodes.Factors]:
    """The product of the small factorials of a term, and its other factors. Small lookups spend their time here."""
    arguments, factorials, rest = node.layout
    product, points = mpq(1), []
    for total, terms in arguments:
        for name, coefficient in terms:
            value = env[name]
            if type(value) not in RATIONAL:
                return product, node.factors
            total += coefficient * value
        points.append(total if type(total) is int else normal(total))
    for factor, pick, power in factorials:
        value = exact_functions.small_factorial(factor.function, pick(points), power)
        if value is None:
            rest = [*rest, (factor, power)]
        else:
            product *= value
    return product, rest


def resolved_power(node: Power, power: int, env: Env) -> tuple[Node, int]:
    """A factorial to an exponent that turns out to be an integer is a factor like any other."""
    (base, inner), *more = factors_of(node.args[0])
    exponent = argument(node.args[1], env) if type(base) is Factorial and inner == 1 and not more else None
    if type(exponent) is int and exponent and (exponent > 0 or power > 0):
        return base, exponent * power
    return node, power


def _piecewise(node: nodes.Piecewise, env: Env) -> Value:
    pending: list[tuple[Value, Value]] = []
    for branch, condition in node.branches:
        holds = argument(condition, env)
        if holds is sympy.true and not pending:
            return argument(branch, env)
        if holds is not sympy.false:
            pending.append((_or_nan(branch, env), holds))
        if holds is sympy.true:
            break
    if not pending:
        raise Undefined("no case of the piecewise expression applies")
    return from_sympy(sympy.Piecewise(*pending))


def _or_nan(node: Node, env: Env) -> sympy.Expr:
    """The value of a part that may never be reached, or NaN if it has none."""
    try:
        return to_sympy(argument(node, env))
    except Undefined:
        return sympy.nan


def _sum(node: nodes.Sum, env: Env) -> Value:
    low, high = EXACT.limits(node, env)
    body = node.args[0]
    try:
        if type(low) is int and high is sympy.oo:
            return _series(node, low, env)
        if type(low) is not int or type(high) is not int:
            return _as_written(node, env)
        if high - low < SHORT:
            return exact_values.add(pointwise(body, node.index, low, high, env, EXACT))
        return exact_values.add(map(exact_sum, summands(factors_of(body), node.index, low, high, env, EXACT)))
    except TooManySymbolicTerms:
        return _as_written(node, env)


def _series(node: nodes.Sum, low: int, env: Env) -> Value:
    symbolic = any(is_symbolic(env[name]) for name in node.names)
    try:
        heads, tails = series_parts(node, low, env, EXACT)
    except OutOfScope:
        if symbolic:
            return _as_written(node, env)
        raise
    total = exact_values.add(map(exact_sum, heads))
    if symbolic:
        return _as_written(node, env) if tails else total
    require_convergence(tails)
    try:
        rests = [exact_tail(tail) for tail in tails]
    except TooLarge:
        return _as_written(node, env)
    return _as_written(node, env) if any(rest is None for rest in rests) else exact_values.add([total, *rests])


def _product(node: nodes.Product, env: Env) -> Value:
    low, high = EXACT.limits(node, env)
    if type(low) is not int or type(high) is not int:
        return _as_written(node, env)
    try:
        return exact_values.multiply(gathered(along(node.args[0], node.index, low, high, env, EXACT), high - low + 1))
    except TooManySymbolicTerms:
        return _as_written(node, env)


def _as_written(node: nodes.Loop, env: Env) -> Value:
    """The sum or product with the values put in, and its index renamed if a value holds a symbol of that name."""
    low, high = map(to_sympy, EXACT.limits(node, env))
    if (high - low).is_Integer and high - low < 0:
        if high - low < -1:
            raise Undefined(f"the limits ({low}, {high}) of {node.symbol.name} are reversed")
        return int(type(node) is nodes.Product)
    taken = {key_of(s) for name in node.names if is_symbolic(env[name]) for s in env[name].atoms(sympy.Symbol)}
    symbol = node.symbol
    if node.index in taken:
        name = next(name for i in count(1) if (name := f"{symbol.name}_{i}") not in taken)
        symbol = sympy.Symbol(name, **symbol.assumptions0)
    body = _or_nan(node.args[0], {**env, node.index: symbol})
    if body is sympy.nan:
        raise OutOfScope(f"the terms over {symbol.name} are undefined, and it is not known whether there are any")
    if type(node) is nodes.Sum:
        return from_sympy(sympy.Sum(body, (symbol, low, high))) if body != 0 else 0
    return from_sympy(sympy.Product(body, (symbol, low, high)))


def _opaque(node: nodes.Opaque, env: Env) -> Value:
    if not node.names:
        return from_sympy(node.expr)
    replacements = {s: to_sympy(env[key_of(s)]) for s in node.expr.free_symbols if s.is_Symbol}
    return from_sympy(node.expr.subs(replacements, simultaneous=True))


def _arguments(node: Node, env: Env) -> list[Value]:
    return [argument(arg, env) for arg in node.args]


_RULES: dict[type, Callable[[Any, Env], Value]] = {
    Linear: _linear,
    nodes.Mul: _mul,
    nodes.Add: lambda node, env: exact_values.add([_RULES[type(arg)](arg, env) for arg in node.args]),
    Power: lambda node, env: exact_values.power(*_arguments(node, env)),
    nodes.Harmonic: lambda node, env: exact_functions.harmonic(*_arguments(node, env)),
    nodes.Call: lambda node, env: exact_functions.call(node.function, _arguments(node, env)),
    nodes.Piecewise: _piecewise,
    nodes.Sum: _sum,
    nodes.Product: _product,
    nodes.Opaque: _opaque,
}
EXACT = Mode(False, _value, argument, lambda x: x, to_sympy, exact_values.add, _multiply, _steps, generalized.section)
