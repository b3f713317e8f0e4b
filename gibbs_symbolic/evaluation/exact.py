"""Exact evaluation. What is not a rational number stays a SymPy expression."""

import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import accumulate, starmap
from typing import Any

import sympy
from gmpy2 import mpq
from sympy.core.function import UndefinedFunction

from ..arithmetic import to_sympy, working_precision
from ..arithmetic.stirling import generalized
from ..errors import OutOfScope, TooLarge, Undefined
from ..notation.partition_sums import free_entries
from ..notation.sums import over_range
from ..terms.letters import unused_names
from . import analysis, exact_functions, exact_values, nodes, pfq
from .convergence import require_convergence, series_parts
from .differentiation import derivative, power_series
from .exact_sums import TooManySymbolicTerms, exact_sum, exact_tail, gathered
from .exact_values import RATIONAL, Env, Value, from_sympy, is_rational, is_symbolic, normal
from .forms import GammaProduct
from .mode import Mode
from .nodes import Factorial, Linear, Node, Power, compiled, entries_key, factors_of, key_of
from .partition_convolution import partition_sum
from .segments import summands
from .tables import SHORT, along, pointwise
from .written_sizes import degree_bound, terms_bound

# The precision at which the signs of constants are found.
SIGN_BITS = 200
# An exact integral multiplies out a polynomial of at most this degree, and of so many terms.
MAX_DEGREE, MAX_TERMS = 400, 2000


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
    symbolic = _has_symbols(node, env)
    try:
        heads, tails = series_parts(node, low, env, EXACT)
        if not symbolic:
            require_convergence(tails)
    except OutOfScope:
        if not symbolic:
            with working_precision(SIGN_BITS):
                analysis.require_summable(*function_of(node, env, integer=True))
        return _as_written(node, env)
    total = exact_values.add(map(exact_sum, heads))
    if symbolic:
        return _as_written(node, env) if tails else total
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
    """The sum or product with the values put in."""
    low, high = map(to_sympy, EXACT.limits(node, env))
    if (high - low).is_Integer and high - low < 0:
        if high - low < -1:
            raise Undefined(f"the limits ({low}, {high}) of {node.symbol.name} are reversed")
        return int(type(node) is nodes.Product)
    symbol = _own_symbol(node, env)
    body = _or_nan(node.args[0], {**env, node.index: symbol})
    if body is sympy.nan:
        raise OutOfScope(f"the terms over {symbol.name} are undefined, and it is not known whether there are any")
    if type(node) is nodes.Sum:
        return from_sympy(sympy.Sum(body, (symbol, low, high))) if body != 0 else 0
    return from_sympy(sympy.Product(body, (symbol, low, high)))


def _own_symbol(node: nodes.Loop | nodes.Bound, env: Env) -> sympy.Symbol:
    """The symbol that a node binds, renamed if a value holds a symbol of that name."""
    taken = {key_of(s) for name in node.names if is_symbolic(env[name]) for s in env[name].atoms(sympy.Symbol)}
    if node.index not in taken:
        return node.symbol
    return sympy.Symbol(next(unused_names(taken, f"{node.symbol.name}_", start=1)), **node.symbol.assumptions0)


def function_of(node: nodes.Loop | nodes.Bound, env: Env, **kind: bool) -> tuple[sympy.Expr, sympy.Symbol]:
    """The body of a node with the values put in, and a new symbol of the given kind for the one that it binds."""
    symbol = sympy.Dummy(node.symbol.name, **kind)
    return to_sympy(argument(node.args[0], {**env, node.index: symbol})), symbol


def _has_symbols(node: Node, env: Env) -> bool:
    return any(is_symbolic(env[name]) for name in node.names)


def _integral(node: nodes.Integral, env: Env) -> Value:
    """The integral of a polynomial, or else the integral with the values put in, unless it is seen to diverge."""
    low, high = (to_sympy(argument(end, env)) for end in node.args[1:])
    body, x = function_of(node, env)
    degree = degree_bound(body, x)
    is_short = degree is not None and degree <= MAX_DEGREE and terms_bound(body, x) <= MAX_TERMS
    if is_short and not (low.is_infinite or high.is_infinite):
        primitive = sympy.poly(body, x).integrate().as_expr()
        return from_sympy(primitive.xreplace({x: high}) - primitive.xreplace({x: low}))
    if not _has_symbols(node, env):
        with suppress(OutOfScope), working_precision(SIGN_BITS):
            analysis.require_integrable(body.as_independent(x, as_Add=False)[1] if body else body, x, low, high)
    symbol = _own_symbol(node, env)
    return over_range(sympy.Integral, body.xreplace({x: symbol}), (symbol, low, high))


def _limit(node: nodes.Limit, env: Env) -> Value:
    point = to_sympy(argument(node.args[1], env))
    is_whole = bool(node.through_integers and point.is_infinite)
    body, x = function_of(node, env, **({"integer": True} if is_whole else {}))
    if _has_symbols(node, env):
        symbol = _own_symbol(node, env)
        return sympy.Limit(body.xreplace({x: symbol}), symbol, point, node.sides)
    try:
        with working_precision(SIGN_BITS):
            return analysis.limit_value(body, x, point, node.sides)
    except OutOfScope:
        factor, total = body.as_independent(x, as_Add=False)
        if point is sympy.oo and isinstance(total, sympy.Sum) and total.limits[-1][2].diff(x) == 1:
            series = total.func(total.function, *total.limits[:-1], (*total.limits[-1][:2], sympy.oo))
            with suppress(Undefined):  # The partial sums of a divergent series may still tend to infinity.
                if not series.free_symbols:
                    return argument(compiled(factor * series), {})
        raise


def _derivative(node: nodes.Derivative, env: Env) -> Value:
    point, order = (argument(arg, env) for arg in node.args[1:])
    body, x = function_of(node, env)
    if is_symbolic(order) or (_has_symbols(node, env) and body.has(sympy.Sum, sympy.Product, sympy.Integral)):
        written = sympy.Derivative(body, (x, to_sympy(order)))
        is_new = isinstance(point, sympy.Symbol) and key_of(point) not in map(key_of, written.atoms(sympy.Symbol))
        return written.xreplace({x: point}) if is_new else sympy.Subs(written, x, to_sympy(point))
    if type(order) is not int or order < 0:
        raise Undefined(f"there is no derivative of order {order}")

    def at_the_point(expr: sympy.Expr) -> Value:
        return argument(compiled(expr), {key_of(s): s for s in expr.free_symbols} | {key_of(x): point})

    argument(node.args[0], {**env, node.index: point})  # The function itself must have a value there.
    result = derivative(body, x, order)
    try:
        for wider in power_series(body, x):
            at_the_point(wider)
        return at_the_point(result)
    except Undefined as error:  # The formula may have a pole where the derivative has none, as that of x**2 has at 0.
        raise OutOfScope(f"the rules of calculus give no derivative at this point: {error}") from None


def _over_parts(node: nodes.OverParts, env: Env) -> Value:
    if any(is_symbolic(argument(size, env)) for size in node.args[1:]):
        return _opaque(nodes.Opaque((), node.written), env)
    return partition_sum(node, env, EXACT)


def _hypergeometric(node: nodes.Hypergeometric, env: Env) -> Value:
    *parameters, z = _arguments(node, env)
    above, below = parameters[: node.p], parameters[node.p :]
    written = sympy.hyper(*([*map(to_sympy, row)] for row in (above, below)), to_sympy(z))
    series = pfq.series(above, below, z)
    if series is None or (series[1]["last"] is sympy.oo and (z != 1 or _has_symbols(node, env))):
        return written
    value = argument(*series)
    return value if is_rational(value) or not value.has(sympy.Sum) else written


def _call(node: nodes.Call, env: Env) -> Value:
    args = _arguments(node, env)
    if not isinstance(node.function, UndefinedFunction) or (key := entries_key(node.function.name)) not in env:
        return exact_functions.call(node.function, args)
    entries, shown = env[key], exact_values.shown(node.function.name, args)
    if any(map(is_symbolic, args)):
        raise OutOfScope(f"cannot tell which entry {shown} is")
    if len(args) > 1 or args[0] not in entries:
        raise Undefined(f"there is no entry {shown}")
    return entries[args[0]]


def _opaque(node: nodes.Opaque, env: Env) -> Value:
    if any(entries_key(entry.name) in env for entry in free_entries(node.expr)):
        raise OutOfScope(f"the entries of a sequence cannot be put into {node.expr}")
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
    nodes.Call: _call,
    nodes.Piecewise: _piecewise,
    nodes.Sum: _sum,
    nodes.Product: _product,
    nodes.Integral: _integral,
    nodes.Limit: _limit,
    nodes.Derivative: _derivative,
    nodes.OverParts: _over_parts,
    nodes.Hypergeometric: _hypergeometric,
    nodes.Opaque: _opaque,
}
EXACT = Mode(False, _value, argument, lambda x: x, to_sympy, exact_values.add, _multiply, _steps, generalized.section)
