"""Rising and falling factorials with a step."""

from typing import Any

import sympy
from flint import arb

from ..arithmetic import require_size, to_mpq, to_sympy
from ..arithmetic.balls import rising_ball
from ..arithmetic.limits import SYMBOLIC_BITS
from ..arithmetic.products import rising_product
from .base import Notation, operand


class Factorial(Notation):
    """x(x+h)...(x+(n-1)h), where h is the step times the direction."""

    nargs = 3
    default = 1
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
    def _as_gammas(cls, x: sympy.Expr, n: sympy.Expr, step: sympy.Expr) -> sympy.Expr:
        low = x / step if cls.direction > 0 else x / step - n + 1
        return step**n * sympy.gamma(low + n) / sympy.gamma(low)

    def _eval_rewrite_as_gamma(self, x: sympy.Expr, n: sympy.Expr, step: sympy.Expr, **hints: Any) -> sympy.Expr:
        return x**n if step == 0 else self._as_gammas(x, n, step)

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
