"""Rising and falling factorials with a step."""

from typing import Any

import sympy
from flint import arb

from ..arithmetic import require_size, to_mpq, to_sympy
from ..arithmetic.balls import rising_ball
from ..arithmetic.limits import SYMBOLIC_BITS
from ..arithmetic.powers import raised
from ..arithmetic.products import rising_product
from .base import LimitOf, Notation, is_finite, operand


class Factorial(Notation):
    """x(x+h)...(x+(n-1)h), where h is the step times the direction."""

    nargs = 3
    defaults = (None, None, 1)
    direction: int

    def __new__(cls, x: Any, n: Any, step: Any = 1, *, digits: int | None = None, evaluate: bool | None = None) -> Any:
        return cls.build({"x": x, "n": n, "step": step}, digits, evaluate)

    @classmethod
    def expanded(cls, *args: sympy.Expr) -> sympy.Expr | None:
        x, n, step = args
        h = cls.direction * step
        if not n.is_Integer:
            return cls._as_gammas(x, n, step) if n.is_number and x.is_number and step.is_positive else None
        if n < 0:
            return sympy.S.One / cls.expanded(x + n * h, -n, step)
        if x.is_Rational and h.is_Rational:
            return to_sympy(rising_product(to_mpq(x), int(n), to_mpq(h)))
        require_size(int(n) * SYMBOLIC_BITS, "a symbolic product of {} factors", int(n))
        return sympy.Mul(*(x + i * h for i in range(n)))

    @property
    def counts(self) -> tuple[sympy.Expr, ...]:
        return self.args[1:2]

    @classmethod
    def enclose(cls, *args: sympy.Expr) -> arb:
        x, n, step = map(to_mpq, args)
        h = cls.direction * step
        if not n.is_integer():
            return super().enclose(*args)
        if n >= 0:
            return rising_ball(x, int(n), h)
        reciprocal = rising_ball(x + n * h, int(-n), h)
        return super().enclose(*args) if reciprocal.is_zero() else 1 / reciprocal

    @classmethod
    def _lowest(cls, x: sympy.Expr, n: sympy.Expr, step: sympy.Expr) -> sympy.Expr:
        """The y with which the factorial is step**n Gamma(y + n)/Gamma(y)."""
        return x / step if cls.direction > 0 else x / step - n + 1

    @classmethod
    def _as_gammas(cls, x: sympy.Expr, n: sympy.Expr, step: sympy.Expr) -> sympy.Expr:
        low = cls._lowest(x, n, step)
        return raised(step, n) * sympy.gamma(low + n) / sympy.gamma(low)

    def _eval_rewrite_as_gamma(self, x: sympy.Expr, n: sympy.Expr, step: sympy.Expr, **hints: Any) -> sympy.Expr:
        """Where one of the gamma functions is a pole for all n, the factors are taken with their signs changed."""
        if step == 0:
            return x**n
        low = self._lowest(x, n, step)
        if any(end.is_Integer and end <= 0 for end in (low, low + n)):
            return (-step) ** n * sympy.gamma(1 - low) / sympy.gamma(1 - low - n)
        return self._as_gammas(x, n, step)

    def near(self, limit_of: LimitOf) -> sympy.Expr | None:
        """The factorial stays one where it can, so that SymPy sees it cancel against those that do not move."""
        x, n, step = self.args
        if self.is_short:
            return self.doit(deep=False)
        if step == 0:
            return x**n
        x0, n0, step0 = map(limit_of, self.args)
        if is_finite(x0, n0, step0) and (step0 or x0):
            if not step0:
                return self
            if n == n0 and not n.is_number:
                return self._around_factor(-x0 / (self.direction * step0), self.direction * step0)
            low = self._lowest(x0, n0, step0)
            if not (_is_pole(low) or _is_pole(low + n0)):
                return self
        start, low = x / (self.direction * step), self._lowest(x, n, step)
        if _is_pole(start) and limit_of(n + start) is sympy.oo:
            return sympy.S.Zero  # One of the factors is 0.
        if any(limit_of(end) is -sympy.oo or _is_pole(end) for end in (low, low + n)):
            return self.expanded(*self.args)  # The gamma functions would meet their poles.
        return self._as_gammas(x, n, step)

    def _around_factor(self, place: sympy.Expr, h: sympy.Expr) -> sympy.Expr | None:
        """For a symbolic length: the factorial with the factor at this place, which tends to 0, taken out."""
        x, n, step = self.args
        if not (place.is_Integer and place >= 0) or (n - place).is_nonpositive:
            return self
        if not (n - place).is_positive and (place or h.is_negative):  # It may not be among the factors.
            return self if h.is_negative else None
        rest = self.func(x + (place + 1) * self.direction * step, n - place - 1, step)
        return self.expanded(x, place + 1, step) * rest

    def derivative(self, symbol: sympy.Symbol) -> sympy.Expr:
        """The derivative of the form in gamma functions, with the factorial kept whole."""
        x, n, step = self.args
        if step == 0:
            return (x**n).diff(symbol)
        low = self._lowest(x, n, step)
        return self * (n * sympy.log(step) + sympy.loggamma(low + n) - sympy.loggamma(low)).diff(symbol)

    def _eval_rewrite_as_RisingFactorial(
        self, x: sympy.Expr, n: sympy.Expr, step: sympy.Expr, **hints: Any
    ) -> sympy.Expr:
        h = self.direction * step
        return x**n if h == 0 else h**n * sympy.rf(x / h, n)

    def written(self, printer: Any) -> str:
        x, n, step = self.args
        if self.direction > 0 and step == 1:
            index = printer._print(n)
        else:
            arrow = r"\uparrow" if self.direction > 0 else r"\downarrow"
            index = f"{printer._print(n)} {arrow}" + ("" if step == 1 else f" {operand(printer, step)}")
        return rf"\left({printer._print(x)}\right)_{{{index}}}"


def _is_pole(x: sympy.Expr) -> bool:
    """Whether the gamma function is known to have a pole there."""
    return bool(x.is_integer and x.is_nonpositive)


class rising(Factorial):
    """``rising(x, n, step=1)`` is x(x+step)...(x+(n-1)step), and 1/((x-step)...(x+n step)) for negative n.

    >>> rising("1/2", 3)
    15/8
    >>> x = sympy.Symbol("x")
    >>> rising(x, 3, 2), rising(x, 3, 2).doit()
    (rising(x, 3, 2), x*(x + 2)*(x + 4))
    """

    direction = 1


class falling(Factorial):
    """``falling(x, n, step=1)`` is x(x-step)...(x-(n-1)step), and 1/((x+step)...(x-n step)) for negative n.

    >>> falling(5, 2), falling(5, -2)
    (20, 1/42)
    """

    direction = -1
