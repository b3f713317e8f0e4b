"""Exact values of single functions and of products of gamma functions."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import sympy
from gmpy2 import mpq

from ..arithmetic import progress, require_size, to_sympy
from ..arithmetic.limits import STEP_BITS
from ..arithmetic.products import gamma_classes, gamma_quotient, rising_product
from ..arithmetic.progressions import fold
from ..errors import Undefined
from ..notation import STAND_INS, NamedSequence, falling, lah, rising, stirling
from . import exact_values
from .exact_values import RATIONAL, Value, from_sympy, is_rational, is_symbolic, normal, shown
from .forms import GammaProduct
from .nodes import TRIANGLES

# Factorials whose arguments are all below this are kept in a cache, and multiplied as they come.
SMALL = 200
# Gamma(x) is written as a rational multiple of Gamma(x mod 1) up to this size, and past it is left as it is.
REDUCED_GAMMA = 10_000
# At a whole length these are plain products, which have no poles.
_DIRECTIONS = {rising: 1, sympy.rf: 1, falling: -1, sympy.ff: -1, sympy.binomial: -1}
# SymPy writes out the functions of these modules at whole arguments, in about quadratic time.
_EXPANDING = tuple(
    f"sympy.functions.{name}"
    for name in ("combinatorial", "special.gamma_functions", "special.zeta_functions", "special.polynomials")
)


def _truth(test: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args: sympy.true if test(*args) else sympy.false


_ON_RATIONALS: dict[Any, Callable[..., Any]] = {
    sympy.floor: lambda x: int(x // 1),
    sympy.ceiling: lambda x: -int(-x // 1),
    sympy.Mod: operator.mod,
    sympy.Abs: abs,
    sympy.Max: max,
    sympy.Min: min,
    sympy.Eq: _truth(operator.eq),
    sympy.Ne: _truth(operator.ne),
    sympy.Lt: _truth(operator.lt),
    sympy.Le: _truth(operator.le),
    sympy.Gt: _truth(operator.gt),
    sympy.Ge: _truth(operator.ge),
}


def call(function: Any, args: list[Value]) -> Value:
    """Any function, by SymPy unless it is a simple one of rational numbers."""
    if function is sympy.Mod and args[1] == 0:
        raise Undefined("division by zero")
    if function in _ON_RATIONALS and all(map(is_rational, args)):
        return _ON_RATIONALS[function](*args)
    if function in STAND_INS and len(args) == 1 and type(args[0]) is int:
        function = STAND_INS[function]
    if issubclass(function, NamedSequence):
        require_indices(function, args)
    if (function.__module__ or "").startswith(_EXPANDING):
        size = max((int(abs(arg)) for arg in args if is_rational(arg)), default=0)
        require_size(size * size, function.__name__ + " of {}", size, growth=2)
    if function is sympy.catalan and type(n := args[0]) is int and n >= 0:  # SymPy goes round by Gamma(n + 1/2).
        return math.comb(2 * n, n) // (n + 1)
    return from_sympy(function(*map(to_sympy, args)))


@lru_cache(maxsize=2**14)
def small_factorial(function: Any, args: tuple[Value, ...], power: int) -> Value | None:
    """A factorial to a power, if its arguments are small rational numbers."""
    for x in (*args, power):
        if type(x) not in RATIONAL or not -SMALL < x < SMALL or x.denominator > 2**64:
            return None
    if function in _DIRECTIONS and type(length := args[1]) is int and length >= 0 and args[2:] in ((), (1,)):
        value = rising_product(args[0] if _DIRECTIONS[function] > 0 else args[0] - length + 1, length)
        return exact_values.power(value / math.factorial(length) if function is sympy.binomial else value, power)
    product = GammaProduct()
    if not product.include(function, args, power):
        return exact_values.power(function.exact_at(*args), power)
    value = gamma_product(product)
    return value if is_rational(value) else None


def gamma_product(product: GammaProduct) -> Value:
    """The value of a product of forms with rational arguments."""
    plain, rest = [], []
    for base, exponent in product.powers:
        if base and is_rational(base) and type(normal(exponent)) is int:
            plain.append((base, normal(exponent)))
        else:
            rest.append(exact_values.power(base, normal(exponent)))
    if product.is_zero:
        return 0
    gammas = Counter(product.gammas)
    for fraction, members in gamma_classes(product.gammas.items()).items():
        left = sum(exponent for _, exponent in members)
        nearest = min((fraction + shift for shift, _ in members), key=abs)
        anchor = 1 if not fraction else fraction if abs(nearest) < REDUCED_GAMMA else nearest
        gammas[anchor] -= left
        if fraction and left:
            rest.append(sympy.gamma(to_sympy(anchor), evaluate=anchor == fraction) ** left)
    return exact_values.multiply([gamma_quotient(gammas, plain), *rest])


def unexpanded(function: Any, args: tuple[Value, ...]) -> Value:
    """A factorial with an argument that is not a rational number, kept from SymPy's own evaluation."""
    exprs = [to_sympy(arg) for arg in args]
    if function in TRIANGLES:
        n, k = args[:2]
        require_indices(function, args)
        if type(n) is int and type(k) is int and not 0 <= k < n:
            return int(0 <= k == n)
    elif len(args) > 1 and type(args[1]) is int:
        if function is sympy.binomial:
            reciprocal = GammaProduct()
            reciprocal.include(sympy.factorial, args[1:], -1)
            return exact_values.multiply(
                [gamma_product(reciprocal), unexpanded(falling, (args[0], max(args[1], 0), 1))]
            )
        if args[1] in (0, 1):
            return args[0] if args[1] else 1
        function = {sympy.rf: rising, sympy.ff: falling}.get(function, function)
    if function in (rising, falling, lah, stirling) and not any(map(is_symbolic, args)):
        return from_sympy(function(*exprs, evaluate=False).expand(deep=False))  # multiplied out only if it is short
    return function(*exprs, evaluate=False)


def paired(factors: list[Value]) -> list[Value]:
    """The factors, with quotients of gamma functions whose arguments differ by integers as rising factorials."""
    gammas, rest = [], []
    for factor in factors:
        base, exponent = (None, sympy.S.One) if is_rational(factor) else factor.as_base_exp()
        if isinstance(base, (sympy.gamma, sympy.factorial)) and exponent.is_Integer:
            gammas.append((base.args[0] + int(isinstance(base, sympy.factorial)), int(exponent), factor))
        else:
            rest.append(factor)
    for x, members in gamma_classes(gammas).items():
        if sum(exponent for _, exponent, _ in members):
            rest += [factor for _, _, factor in members]
        else:
            least = min(shift for shift, _, _ in members)
            rest += [
                exact_values.power(unexpanded(rising, (x + least, shift - least, 1)), e) for shift, e, _ in members
            ]
    return rest


def harmonic(x: Value, order: Value) -> Value:
    """A harmonic number. At a fraction it is a rational number plus the harmonic number of x mod 1."""
    require_harmonic(x, order)
    if not (is_rational(x) and type(order) is int):
        return _written_harmonic(x, order)
    fraction, length = x % 1, abs(int(x // 1))
    bits = length * (abs(order) * x.numerator.bit_length() + STEP_BITS)
    require_size(bits, "an exact harmonic number of {} terms", length)
    start = mpq(min(x, fraction))
    terms = ((start + i) ** -order for i in range(1, length + 1))
    total = fold(progress(terms, length, "summing"), operator.add) if length else 0
    return exact_values.add([total if x > 0 else -total, _written_harmonic(fraction, order) if fraction else 0])


def _written_harmonic(x: Value, order: Value) -> sympy.Expr:
    return sympy.harmonic(*map(to_sympy, (x,) if order == 1 else (x, order)), evaluate=False)


def require_harmonic(x: Value, order: Value) -> None:
    if type(x) is int and x < 0:
        raise Undefined(f"{shown('harmonic', (x,) if order == 1 else (x, order))} is a pole")


def require_indices(sequence: type[NamedSequence], args: Iterable[Value]) -> None:
    """Raise if an index of a named sequence is a fraction."""
    if any(type(index) is mpq for index, _ in zip(args, sequence.row.indices, strict=False)):
        raise Undefined(f"the indices of {sequence.described_as or sequence.__name__} must be integers")
