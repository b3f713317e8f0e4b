"""The functions that a formula can call. Each stays unevaluated, except where that is safe and quick."""

from collections.abc import Callable
from typing import Any, NamedTuple

import sympy
from sympy import Expr, S

from .. import notation
from ..errors import GibbsError, TooLarge
from ..notation import falling, rising, sums
from ..terms.sequences import SEQUENCES, Sequence
from .algebra import add, multiply, negate, power, reciprocal, with_cases_outside
from .names import is_letter
from .source import UnknownNotation

# A factorial of more than this takes seconds. Given as a symbol's value instead, it meets the evaluator's own limit.
MAX_COUNT = 10**7
_SMALL = 100  # up to this, 5! and binomial(5, 2) are worked out as they are read
OVER_RANGES = {"sum": sympy.Sum, "product": sympy.Product, "integral": sympy.Integral}
RIVAL_MEANINGS = {
    "C": "binomial(n, k), or \\mathcal{C}(n, k; \\alpha) for a generalized factorial coefficient",
    **dict.fromkeys("Ssc", "stirling(n, k, alpha), or S_{n,k}^{-1,-\\alpha}"),
    "L": "lah(n, k), or S_{n,k}^{-1,1}",
    "B": "beta(a, b), or \\mathrm{B}(a, b)",
}


def call(name: str, arguments: list[Expr]) -> Expr:
    """A function by the name that `FUNCTIONS` gives it."""
    least, most, build = _FUNCTIONS[name]
    if not least <= len(arguments) <= most:
        expected = str(least) if least == most else f"{least} to {most}"
        raise GibbsError(f"{name} takes {expected} argument{'s' * (most > 1)}, not {len(arguments)}")
    return build(*arguments)


def unknown_function(name: str, arguments: list[Expr], **kind: bool) -> Expr:
    """An undefined function, such as the weights V(n, k)."""
    if name in RIVAL_MEANINGS and len(arguments) > 1:
        raise UnknownNotation(f"authors use {name} for different numbers: write {RIVAL_MEANINGS[name]}")
    if not is_letter(name.split("_")[0]):
        cause = "one of your own must have a single letter, as in V(n, k)"
        raise UnknownNotation(f"{name} is not a known function; {cause}")
    return sympy.Function(name, **kind)(*arguments)


def over_range(name: str, term: Expr, index: Expr, low: Expr, high: Expr) -> Expr:
    """A sum, a product or an integral."""
    return sums.over_range(OVER_RANGES[name], with_cases_outside(term), (variable(index, name), low, high))


def variable(index: Expr, name: str) -> sympy.Symbol:
    if not index.is_Symbol:
        raise GibbsError(f"the {'index' if name in ('sum', 'product') else 'variable'} of this {name} must be a name")
    return index


def limit(term: Expr, x: Expr, point: Expr, side: str = "+-") -> Expr:
    """A limit. At a finite point it is from both sides, unless `side` is + or -."""
    if variable(x, "limit") in point.atoms(sympy.Symbol):
        raise GibbsError(f"{x} cannot tend to a point that moves with it")
    return sympy.Limit(term, x, point, side)


def derivative(term: Expr, x: Expr, order: Expr = S.One) -> Expr:
    if order.is_number and not (order.is_Integer and 0 <= order <= _SMALL):
        raise GibbsError(f"the order of a derivative must be a whole number from 0 to {_SMALL}")
    return sympy.Derivative(term, (variable(x, "derivative"), order), evaluate=False)


def double_factorial(x: Expr) -> Expr:
    """x!!, where the form of x shows whether it is even or odd."""
    constant, rest = x.as_coeff_Add()
    halves = [term / 2 for term in sympy.Add.make_args(rest)]
    if not (constant.is_Integer and all(half.as_coeff_Mul()[0].is_Integer for half in halves)):
        raise GibbsError("a double factorial is read only if it is plainly even or odd, as in (2n)!! or (2n-1)!!")
    count = add(*halves, (constant + 1) // 2)
    rest = call("rising", [S.Half, count]) if constant % 2 else call("factorial", [count])
    return multiply(power(S(2), count), rest)


def _counting(function: Any, *counts: int) -> Callable[..., Expr]:
    """A function whose cost grows with its arguments at these positions."""

    def build(*arguments: Expr) -> Expr:
        sizes = [arguments[position] for position in counts]
        if any(size.is_Rational and abs(size) > MAX_COUNT for size in sizes):
            raise TooLarge(
                f"{function.__name__} of more than {MAX_COUNT:,} is too large to write out: "
                "use a symbol, and give its value when you evaluate"
            )
        small = all(argument.is_Rational and max(abs(argument.p), argument.q) <= _SMALL for argument in arguments)
        least = 1 if function is sympy.gamma else 0
        return function(*arguments, evaluate=small and all(size.is_Integer and size >= least for size in sizes))

    return build


def _unevaluated(function: Any) -> Callable[..., Expr]:
    return lambda *arguments: function(*arguments, evaluate=False)


def _beta(a: Expr, b: Expr) -> Expr:
    return multiply(call("gamma", [a]), call("gamma", [b]), reciprocal(call("gamma", [add(a, b)])))


def _factorial_coefficient(n: Expr, k: Expr, alpha: Expr, r: Expr = S.Zero) -> Expr:
    return multiply(power(alpha, k), call("stirling", [n, k, alpha, r]))


def _connection(n: Expr, k: Expr, eta: Expr, beta: Expr, r: Expr = S.Zero) -> Expr:
    if r != 0:
        return _counting(notation.connection, 0, 1)(n, k, eta, beta, r)
    base = beta if eta == 0 else negate(eta)
    scale = S.One if base == 1 else power(base, add(n, negate(k)))
    if eta != 0:
        return multiply(scale, call("stirling", [n, k, multiply(beta, reciprocal(eta))]))
    return multiply(scale, call("stirling2", [n, k]))


class _Function(NamedTuple):
    least: int
    most: int
    build: Callable[..., Expr]


def _sequence(row: Sequence) -> _Function:
    most = len(row.indices) + len(row.parameters)
    least = most - sum(default is not None for default in row.parameters.values())
    return _Function(least, most, _counting(getattr(notation, row.name), *range(len(row.indices))))


_FUNCTIONS = {
    **{row.name: _sequence(row) for row in SEQUENCES},
    "rising": _Function(2, 3, _counting(rising, 1)),
    "falling": _Function(2, 3, _counting(falling, 1)),
    "binomial": _Function(2, 2, _counting(sympy.binomial, 1)),
    "factorial": _Function(1, 1, _counting(sympy.factorial, 0)),
    "gamma": _Function(1, 1, _counting(sympy.gamma, 0)),
    "harmonic": _Function(1, 2, lambda n, *order: _counting(sympy.harmonic, *range(1 + len(order)))(n, *order)),
    "factorial_coefficient": _Function(3, 4, _factorial_coefficient),
    "connection": _Function(4, 5, _connection),
    "digamma": _Function(1, 1, lambda x: add(call("harmonic", [add(x, S.NegativeOne)]), -S.EulerGamma)),
    "catalan": _Function(1, 1, _unevaluated(sympy.catalan)),
    "zeta": _Function(1, 2, _unevaluated(sympy.zeta)),
    "polygamma": _Function(2, 2, _unevaluated(sympy.polygamma)),
    "trigamma": _Function(1, 1, lambda x: call("polygamma", [S.One, x])),
    "uppergamma": _Function(2, 2, _unevaluated(sympy.uppergamma)),
    "lowergamma": _Function(2, 2, _unevaluated(sympy.lowergamma)),
    "BigO": _Function(2, 2, lambda h, n: notation.BigO(h, variable(n, "O"))),
    "beta": _Function(2, 2, _beta),
    "rational": _Function(2, 2, lambda p, q: multiply(p, reciprocal(q))),
    "sqrt": _Function(1, 1, lambda x: power(x, S.Half)),
    "exp": _Function(1, 1, lambda x: power(S.Exp1, x)),
    "log": _Function(1, 1, _unevaluated(sympy.log)),
    "abs": _Function(1, 1, lambda x: sympy.Abs(x, evaluate=bool(x.is_Rational))),
    "floor": _Function(1, 1, lambda x: sympy.floor(x, evaluate=bool(x.is_Rational))),
    "ceiling": _Function(1, 1, lambda x: sympy.ceiling(x, evaluate=bool(x.is_Rational))),
    "mod": _Function(2, 2, _unevaluated(sympy.Mod)),
    "min": _Function(2, 4, _unevaluated(sympy.Min)),
    "max": _Function(2, 4, _unevaluated(sympy.Max)),
    "kroneckerdelta": _Function(2, 2, _unevaluated(sympy.KroneckerDelta)),
}
_SYNONYMS = """binomial binom choose comb, ceiling ceil, falling ff fallingfactorial, harmonic harmonicnumber, log ln,
    product prod, rising rf risingfactorial pochhammer poch, sum summation, integral integrate,
    derivative diff, limit lim, hyper, sum_compositions, sum_multiplicities"""
# Each spelling of a function, in lower case, with its name. zeta is one only where it is not also a variable.
FUNCTIONS = {name.lower(): name for name in _FUNCTIONS if name != "zeta"}
FUNCTIONS |= {spelling: group.split()[0] for group in _SYNONYMS.split(",") for spelling in group.split()}
