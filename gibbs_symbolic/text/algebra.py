"""Sums, products and powers that keep what the user wrote.

SymPy simplifies as it builds: x/x becomes 1 and 0*(1/x) becomes 0, so a statement that is undefined somewhere turns
into one that is true. Here only polynomials, which are defined everywhere, are left to SymPy. Everything else is put
together unevaluated, in SymPy's own order, so that an ordinary formula still equals the one typed in Python.
"""

from collections.abc import Iterable, Mapping
from functools import cmp_to_key
from typing import Any

import sympy
from sympy import Add, Expr, Mul, Pow, S
from sympy.functions.special.hyper import TupleArg

from ..errors import GibbsError, TooLarge
from ..notation import BigO
from ..notation.partition_sums import PartitionSum
from ..notation.sums import has_inner_cases
from ..terms.letters import unused_names

# About 39,000 digits. Arithmetic on such fractions takes milliseconds, so that a whole formula is still read at once.
MAX_BITS = 2**17


def add(*terms: Expr) -> Expr:
    polynomial, others = _split(part for term in terms for part in Add.make_args(term))
    total = S.Zero
    for number in (term.as_coeff_Mul()[0] for term in polynomial):
        total = _bounded(total + abs(number))
    return _join(Add, [*Add.make_args(Add(*polynomial)), *others])


def multiply(*factors: Expr, distribute: bool = True) -> Expr:
    """As in SymPy, a number times one sum is multiplied out, unless ``distribute`` is false."""
    coefficient, rest = S.One, []
    for factor in (part for whole in factors for part in Mul.make_args(whole)):
        if factor.is_Rational:
            coefficient = _bounded(coefficient * factor)
        else:
            rest.append(factor)
    polynomial, others = _split(rest)
    if coefficient == 0 and not others:
        return S.Zero
    rest = [*(Mul.make_args(Mul(*polynomial)) if polynomial else ()), *others]
    if distribute and len(rest) == 1 and rest[0].is_Add:
        return add(*(multiply(coefficient, term) for term in rest[0].args))
    return _join(Mul, [coefficient, *rest])


def negate(term: Expr) -> Expr:
    return -term if term.is_Number else multiply(S.NegativeOne, term)


def reciprocal(term: Expr) -> Expr:
    return power(term, S.NegativeOne)


def power(base: Expr, exponent: Expr) -> Expr:
    kept = Pow(base, exponent, evaluate=False)
    if base == S.Exp1:
        return base if exponent == 1 else sympy.exp(exponent, evaluate=False)
    if base.is_Rational and exponent.is_Rational:
        return _numeric_power(base, exponent) if base > 0 or (exponent.is_Integer and (base or exponent >= 0)) else kept
    if not exponent.is_Integer:
        return kept
    if exponent == 0:
        return S.One if is_polynomial(base) else kept
    if exponent == 1:
        return base
    if any(_is_divisor(factor) for factor in Mul.make_args(base)) and exponent < 0:
        return kept  # 1/(1/x) is undefined at 0
    if base.is_Mul:
        return multiply(*(power(factor, exponent) for factor in base.args))
    return power(base.base, multiply(base.exp, exponent)) if base.is_Pow else kept


def hypergeometric(above: Iterable[Expr], below: Iterable[Expr], z: Expr) -> Expr:
    """SymPy's `hyper`, whose own constructor cancels parameters and simplifies each."""
    lists = (TupleArg(*sympy.ordered(parameters)) for parameters in (above, below))
    return sympy.Function.__new__(sympy.hyper, *lists, z, evaluate=False)


def joined(operation: type[sympy.Basic], parts: list[sympy.Basic]) -> sympy.Basic:
    """The `And` or the `Or` of conditions."""
    return parts[0] if len(parts) == 1 else operation(*parts, evaluate=False)


def replaced(expr: Any, values: Mapping[Any, Expr]) -> Any:
    """Like SymPy's ``xreplace``, but nothing cancels, and the index of a sum is left to that sum."""
    if not values or expr in values:
        return values.get(expr, expr)
    if isinstance(expr, sympy.Sum | sympy.Product | sympy.Integral):
        limits = []
        for index, *ends in reversed(expr.limits):
            limits.append(sympy.Tuple(index, *(replaced(end, values) for end in ends)))
            values = {old: new for old, new in values.items() if index not in old.free_symbols}
        return rebuilt(expr, [replaced(expr.function, values), *reversed(limits)])
    if isinstance(expr, sympy.Limit):
        term, x, point, side = expr.args
        inside = {old: new for old, new in values.items() if x not in old.free_symbols}
        return rebuilt(expr, [replaced(term, inside), x, replaced(point, values), side])
    arguments = [replaced(argument, values) for argument in expr.args]
    if isinstance(expr, PartitionSum):
        arguments[1] = expr.args[1]
    moving = expr.args[1:] if isinstance(expr, BigO) else [x for x, _ in getattr(expr, "variable_count", ())]
    for x in (x for x in moving if x in values):
        others = replaced(sympy.Tuple(*(expr.free_symbols - {x})), values).free_symbols
        if not values[x].is_Symbol or values[x] in others:
            raise GibbsError("the variable of a derivative or of an O() must stay a letter of its own")
    return rebuilt(expr, arguments)


def substituted(expr: Any, values: Mapping[Any, Expr]) -> Any:
    """`replaced`, where an index is renamed if a value has its letter."""
    brought = {symbol.name for value in values.values() for symbol in value.free_symbols}
    symbols = sorted(expr.atoms(sympy.Symbol), key=str)
    taken = brought | {symbol.name for symbol in symbols}
    spare = map(sympy.Symbol, unused_names(taken, "i", "ijlrstuv"))
    free = {symbol: sympy.Dummy() for symbol in expr.free_symbols}
    indices = {symbol: next(spare) for symbol in symbols if symbol.name in brought}
    expr = _renamed(replaced(expr, free), indices)
    return replaced(expr, {dummy: values.get(symbol, symbol) for symbol, dummy in free.items()})


def _renamed(expr: Any, names: Mapping[Any, Expr]) -> Any:
    arguments = [_renamed(argument, names) for argument in expr.args]
    if isinstance(expr, PartitionSum):
        arguments[1] = expr.args[1]
    return names[expr] if expr in names else rebuilt(expr, arguments)


def rebuilt(expr: Any, arguments: list[Any]) -> Any:
    """The same operation on other arguments, unevaluated."""
    if tuple(arguments) == expr.args:
        return expr
    if expr.is_Add or expr.is_Mul or expr.is_Pow:
        return (add if expr.is_Add else multiply if expr.is_Mul else power)(*arguments)
    if isinstance(expr, sympy.hyper):
        return hypergeometric(*arguments)
    if isinstance(expr, sympy.Sum | sympy.Product | sympy.Integral):
        return expr.func(with_cases_outside(arguments[0]), *arguments[1:])
    is_call = isinstance(expr, sympy.core.function.Application | sympy.Rel)
    return expr.func(*arguments, evaluate=False) if is_call else expr.func(*arguments)


def with_cases_outside(term: Expr) -> Expr:
    """The term with its cases at the top. SymPy's `Sum` would move them there itself, and cancel x/x as it does so."""
    if not term.has(sympy.Piecewise) or has_inner_cases(term):
        return term
    parts: dict[Expr, Expr] = {}

    def hidden(part: Any) -> Any:
        if isinstance(part, sympy.Piecewise):
            return sympy.Piecewise(*((hidden(value), holds) for value, holds in part.args), evaluate=False)
        if part.has(sympy.Piecewise):
            return rebuilt(part, [hidden(each) for each in part.args])
        if not isinstance(part, Expr) or is_polynomial(part):
            return part
        parts[name := sympy.Dummy()] = part
        return name

    return replaced(sympy.piecewise_fold(hidden(term)), parts)


def is_polynomial(expr: Expr) -> bool:
    if expr.is_Pow:
        return bool(expr.exp.is_Integer and expr.exp > 0 and is_polynomial(expr.base))
    if expr.is_Add or expr.is_Mul:
        return all(map(is_polynomial, expr.args))
    return bool(expr.is_Symbol or expr.is_Rational or expr is S.EulerGamma)


def _is_divisor(factor: Expr) -> bool:
    """Whether a factor divides by something that may be zero."""
    is_below = factor.is_Pow and factor.exp.is_Rational and factor.exp < 0
    return bool(is_below and not isinstance(factor.base, sympy.gamma | sympy.factorial))


def _split(parts: Iterable[Expr]) -> tuple[list[Expr], list[Expr]]:
    polynomial: list[Expr] = []
    others: list[Expr] = []
    for part in parts:
        (polynomial if is_polynomial(part) else others).append(part)
    return polynomial, others


def _join(operation: type[Add] | type[Mul], parts: list[Expr]) -> Expr:
    numbers = [part for part in parts if part.is_Rational and part != operation.identity]
    others = sorted((part for part in parts if not part.is_Rational), key=cmp_to_key(sympy.Basic.compare))
    return operation(*numbers, *others, evaluate=False)


def _numeric_power(base: sympy.Rational, exponent: sympy.Rational) -> Expr:
    if exponent.is_Integer:
        if base in (0, 1, -1):
            return base ** (exponent % 2 + 2) if exponent else S.One
        _require_bits((_bits(base) - 1) * abs(exponent.p))
        return base**exponent
    # SymPy looks for perfect powers by factoring, which is quick only for small numbers.
    return Pow(base, exponent, evaluate=_bits(base) <= 32 and _bits(exponent) <= 6)


def _bits(number: sympy.Rational) -> int:
    return int(max(number.p.bit_length(), number.q.bit_length()))


def _bounded(number: sympy.Rational) -> sympy.Rational:
    _require_bits(_bits(number))
    return number


def _require_bits(bits: int) -> None:
    if bits > MAX_BITS:
        raise TooLarge(f"a number here is too large to write out: the limit in a formula is {MAX_BITS:,} bits")
