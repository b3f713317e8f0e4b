"""The expansion of a SymPy expression, as its variable runs along an expansion such as X, or 1 - 1/X."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import sympy
from flint import arb
from sympy import S, exp

from ...errors import OutOfScope, Undefined
from ...notation import STAND_INS, NamedSequence
from ..exact_values import from_sympy, is_rational
from . import far_functions, rewriting
from .coefficients import TooCoarse, enclosure, gamma_constant
from .expansions import Expansion, Frame
from .far_functions import Y, about_a_point
from .monomials import Monomial
from .rewriting import Between, Hurwitz, Periodic

T = TypeVar("T")
X = Monomial((), 1)
# The moduli of the residue classes that are tried, for signs that alternate and for floors.
STRIDES = (1, 2, 4, 6, 12)

_SPELLINGS: dict[Any, Callable[..., sympy.Expr]] = {
    sympy.tan: lambda x: sympy.sin(x) / sympy.cos(x),
    sympy.cot: lambda x: sympy.cos(x) / sympy.sin(x),
    sympy.sinh: lambda x: (exp(x) - exp(-x)) / 2,
    sympy.cosh: lambda x: (exp(x) + exp(-x)) / 2,
    sympy.tanh: lambda x: (exp(2 * x) - 1) / (exp(2 * x) + 1),
    sympy.coth: lambda x: (exp(2 * x) + 1) / (exp(2 * x) - 1),
    sympy.erf: lambda x: 1 - sympy.erfc(x),
    sympy.catalan: lambda n: sympy.binomial(2 * n, n) / (n + 1),
    sympy.beta: lambda x, y: sympy.gamma(x) * sympy.gamma(y) / sympy.gamma(x + y),
    sympy.loggamma: lambda x: sympy.log(sympy.gamma(x)),
    sympy.lowergamma: lambda a, x: sympy.gamma(a) - sympy.uppergamma(a, x, evaluate=False),
    sympy.expint: lambda s, x: x ** (s - 1) * sympy.uppergamma(1 - s, x, evaluate=False),
}


class Expander:
    """Expands expressions in one variable. As a `Region`, it answers for all X from the start of its frame on."""

    def __init__(self, variable: sympy.Symbol, path: Expansion) -> None:
        self.variable, self.frame = variable, path.frame
        self.known: dict[sympy.Expr, Expansion] = {variable: path}

    def __call__(self, expr: Any) -> Expansion:
        if expr not in self.known:
            self.known[expr] = self._expand(S(expr))
        return self.known[expr]

    def is_integer(self, x: Any) -> bool:
        x = S(x)
        if x.is_integer is None and self.variable.is_integer and x.has(self.variable) and self(x).sign() < 0:
            fraction = x.as_independent(self.variable, as_Add=True)[1]
            if not fraction.is_integer:
                raise Periodic(f"{x} is an integer at some points only")
        return bool(x.is_integer)

    def is_nonnegative(self, x: Any) -> bool:
        return self(x).sign() >= 0

    def _expand(self, expr: Any) -> Expansion:
        function, args = expr.func, expr.args
        if function is Between:
            return self.frame.term(enclosure(from_sympy(args[0])).union(enclosure(from_sympy(args[1]))))
        if expr.is_Add or expr.is_Mul:
            total = self(args[0])
            for part in map(self, args[1:]):
                total = total + part if expr.is_Add else total * part
            return total
        if expr.is_Pow:
            return self._power(*args)
        if function in (sympy.gamma, Hurwitz):
            return self._gamma(args[0], 1) if function is sympy.gamma else self._hurwitz(*args)
        if not expr.has(self.variable):
            return self.frame.term(from_sympy(expr))
        if (spelled := self._spelled(expr)) is not None:
            return self(spelled)
        return self._function(expr)

    def _power(self, base: Any, exponent: Any) -> Expansion:
        if exponent.is_Integer and isinstance(base, sympy.gamma):
            return self._gamma(base.args[0], int(exponent))
        if exponent.is_Rational:
            return self(base).raised(from_sympy(exponent))
        sign = self(base).sign()
        if sign == 0:
            return self(base).raised(self(exponent).sign())
        if sign < 0 and not (exponent.is_even or exponent.is_odd):
            raise Periodic("a power of a negative number has no fixed sign")
        size = (self(exponent) * (self(base) * sign).log()).exp()
        return size * sign if exponent.is_odd else size

    def _gamma(self, x: Any, power: int) -> Expansion:
        if not x.has(self.variable):
            return self.frame.term(gamma_constant(x)).raised(power)
        if self(x).direction() <= 0 or self(x).sign() > 0:
            return far_functions.gamma(self(x), power)
        constant, whole = x.as_independent(self.variable, as_Add=True)
        if not (whole.is_even or whole.is_odd):
            raise Periodic("the gamma function of a negative number has no fixed sign")
        if constant.is_Integer:
            return self.frame.term(0).raised(-power)
        # Gamma(c - m) Gamma(1 - c + m) = (-1)**m Gamma(c) Gamma(1 - c)
        ends = self._gamma(constant, power) * self._gamma(1 - constant, power)
        return ends * self._gamma(1 - x, -power) * (-1 if whole.is_odd and power % 2 else 1)

    def _hurwitz(self, s: Any, x: Any) -> Expansion:
        if s.is_Rational and self(x).direction() > 0:
            return far_functions.hurwitz(from_sympy(s), self(x))
        if s.has(self.variable):
            raise OutOfScope("no expansion is known for a zeta function of a variable order")
        at = self(x).split()[1]
        if s > 0 and x.is_Integer and x <= 0:
            raise OutOfScope("a zeta function or a sum may have a pole")
        if is_rational(at) and -rewriting.MAX_LENGTH < at <= 0:
            return self(x).raised(from_sympy(-s)) + self._hurwitz(s, x + 1)
        function = -sympy.polygamma(0, Y) if s == 1 else sympy.zeta(s, Y)
        return about_a_point(function, self(x))

    def _spelled(self, expr: Any) -> sympy.Expr | None:
        """The expression in simpler functions."""
        function, args = expr.func, expr.args
        if function in _SPELLINGS:
            return _SPELLINGS[function](*args)
        if function in rewriting.FACTORIALS:
            return rewriting.in_gammas(expr, self)
        if function in (sympy.harmonic, sympy.polygamma) or (function is sympy.zeta and len(args) == 2):
            return rewriting.in_hurwitz(expr)
        if isinstance(expr, NamedSequence) or function in STAND_INS:
            return self._sequence(expr)
        if isinstance(expr, (sympy.Sum, sympy.Product)) and len(expr.limits) == 1:
            index, low, high = expr.limits[0]
            if low.is_integer and high.is_integer and self(high - low + 1).sign() >= 0:
                rewriting.require_no_pole(expr.function, index, low, high, self)
                if isinstance(expr, sympy.Sum):
                    return rewriting.partial_sum(expr.function, index, low, high, self)
                return rewriting.partial_product(expr.function, index, low, high)
        if function is sympy.Piecewise:
            for value, condition in args:
                if self._holds(condition):
                    return value
            raise Undefined("no case of the piecewise expression applies")
        if function in (sympy.Max, sympy.Min):
            first, rest = args[0], function(*args[1:])
            return first if (self(first - rest).sign() > 0) == (function is sympy.Max) else rest
        if function is sympy.Mod or (function in (sympy.floor, sympy.ceiling) and self._is_periodic(args[0])):
            raise Periodic(f"no expansion is known for {expr}")
        return None

    def _is_periodic(self, x: Any) -> bool:
        slope = x.diff(self.variable)
        return bool(self.variable.is_integer and slope.is_Rational and STRIDES[-1] % slope.q == 0)

    def _sequence(self, expr: Any) -> sympy.Expr:
        n = expr.args[0]
        if not n.has(self.variable) and n.is_Integer and n <= rewriting.MAX_LENGTH and expr.doit() != expr:
            return expr.doit()
        if not (n.is_integer and self(n).direction() > 0 and self(n).sign() > 0):
            raise OutOfScope(f"no expansion is known for {expr}")
        least = max([2, *(int(k) for k in expr.args[1:2] if k.is_Integer)])
        if self(n - least).sign() < 0 or any(self(k).sign() < 0 for k in expr.args[1:2] if k.has(self.variable)):
            raise OutOfScope(f"no expansion is known for {expr}")
        return rewriting.far_sequence(expr, min(max(self.frame.start.bit_length() * 2 // 3 - 2, 1), 12))

    def _holds(self, condition: Any) -> bool:
        if isinstance(condition, sympy.Rel):
            return bool(condition.func(self(condition.lhs - condition.rhs).sign(), 0))
        return bool(condition.func(*map(self._holds, condition.args)) if condition.args else condition)

    def _function(self, expr: Any) -> Expansion:
        """A function of which only the last argument varies."""
        function, fixed = expr.func, expr.args[:-1]
        if not isinstance(expr, sympy.Function) or any(arg.has(self.variable) for arg in fixed):
            raise OutOfScope(f"no expansion is known for {expr}")
        x = self(expr.args[-1])
        if function in (exp, sympy.log) and not fixed:
            return x.exp() if function is exp else x.log()
        if function in (sympy.Abs, sympy.sign):
            return x * x.sign() if function is sympy.Abs else self.frame.term(x.sign())
        if function in (sympy.sin, sympy.cos):
            return far_functions.wave(function, x)
        if function in (sympy.floor, sympy.ceiling):
            return x + arb(0).union(-1 if function is sympy.floor else 1)
        if function is sympy.uppergamma and fixed[0].is_Rational and x.sign() > 0:
            return far_functions.upper_gamma(from_sympy(fixed[0]), x)
        if x.direction() > 0 and function is sympy.erfc:
            tail = far_functions.upper_gamma(from_sympy(S.Half), x * x) * (x.sign() / sympy.sqrt(S.Pi))
            return tail + (1 - x.sign())
        if x.direction() > 0 and function is sympy.atan:
            return about_a_point(-function(Y), x.raised(-1)) + x.sign() * S.Pi / 2
        if x.direction() > 0 and function is sympy.zeta and (x + -2).sign() > 0:
            return (x * -sympy.log(2)).exp() * arb(1).union(3) + 1
        return about_a_point(function(*fixed, Y), x)


def at_infinity(expr: sympy.Expr, variable: sympy.Symbol, frame: Frame) -> Expansion:
    return Expander(variable, frame.term(1, X))(expr)


def by_residues(expr: sympy.Expr, n: sympy.Symbol, work: Callable[[list[sympy.Expr], sympy.Symbol], T]) -> T:
    """The work on the expression at s m, s m + 1, ..., s m + s - 1, for the least stride s at which it can be done."""
    m = sympy.Dummy("m", integer=True)

    def attempt(stride: int) -> T:
        return work([expr.xreplace({n: stride * m + offset}) for offset in range(stride)], m)

    for stride in STRIDES[:-1]:
        try:
            return attempt(stride)
        except Periodic:
            continue
    return attempt(STRIDES[-1])


def finer_frames() -> Iterator[Frame]:
    """Frames for a question about the leading terms alone."""
    for order, bits in ((2, 64), (5, 256), (12, 4096), (24, 65536)):
        yield Frame(2**bits, order, exact=min(order, 8))


def eventually(question: Callable[[Frame], T]) -> T:
    """The answer in the first frame that is fine enough."""
    *frames, last = finer_frames()
    for frame in frames:
        try:
            return question(frame)
        except TooCoarse:
            continue
    return question(last)
