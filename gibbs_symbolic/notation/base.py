"""What the functions of the notation have in common."""

from typing import Any

import sympy

from ..arithmetic import certify, exact, to_ball, to_mpq
from ..errors import GibbsError, Undefined

# SymPy calls ``expand`` inside many of its routines, and takes about a second over a product this long.
MAX_EXPANDED = 100


class Notation(sympy.Function):
    """A function that gives its value at numbers, and otherwise stays as written until it is expanded.

    Its ``args`` always hold the optional last argument too.
    """

    default: int | None = None  # of the last argument

    @classmethod
    def build(cls, arguments: dict[str, Any], digits: int | None, evaluate: bool | None) -> sympy.Expr:
        """The function at a caller's named arguments."""
        args = [exact(value, name) for name, value in arguments.items()]
        if digits is None:
            options = {} if evaluate is None else {"evaluate": evaluate}
            return super().__new__(cls, *args, **options)
        require_rational(*args)
        return certify(lambda: cls.enclose(*args), digits)

    @classmethod
    def eval(cls, *args: sympy.Expr) -> sympy.Expr | None:
        return cls.expanded(*args) if all(arg.is_number for arg in args) else None

    @classmethod
    def expanded(cls, *args: sympy.Expr) -> sympy.Expr | None:
        """The value in plain SymPy, or None if the counts are not known."""
        raise NotImplementedError

    @classmethod
    def enclose(cls, *args: sympy.Expr) -> Any:
        """An enclosure of the value at rational arguments."""
        value = cls(*args)
        if value is sympy.zoo:
            raise Undefined(f"{cls.__name__}{args} is a pole")
        if not value.is_Rational:
            raise GibbsError(f"{cls.__name__}{args} is not a rational number: gs.evaluate gives its digits")
        return to_ball(to_mpq(value))

    @property
    def counts(self) -> tuple[sympy.Expr, ...]:
        """The arguments that must be known integers for it to be multiplied out."""
        return self.args[:2]

    def doit(self, **hints: Any) -> sympy.Expr:
        args = [arg.doit(**hints) for arg in self.args] if hints.get("deep", True) else self.args
        value = self.expanded(*args)
        return self.func(*args) if value is None else value

    def _eval_expand_func(self, **hints: Any) -> sympy.Expr:
        return self.doit(deep=False)

    def _eval_expand_basic(self, **hints: Any) -> sympy.Expr:
        """``expand``, and so ``Poly`` and ``cancel``, multiply out what is short."""
        short = all(count.is_Integer and abs(count) <= MAX_EXPANDED for count in self.counts)
        return self.doit(deep=False) if short else self

    def _eval_is_polynomial(self, symbols: set[sympy.Symbol]) -> bool | None:
        known = all(count.is_Integer and count >= 0 for count in self.counts)
        return (known and all(arg._eval_is_polynomial(symbols) for arg in self.args)) or None

    def _eval_derivative(self, symbol: sympy.Symbol) -> sympy.Expr | None:
        value = self.expanded(*self.args)
        return None if value is None else value.diff(symbol)

    def _eval_evalf(self, prec: int) -> None:
        """SymPy would look for a function of the same name in mpmath."""

    def _sympystr(self, printer: Any) -> str:
        args = self.args[:-1] if self.args[-1] == self.default else self.args
        return f"{type(self).__name__}({printer.stringify(args, ', ')})"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = self.written(printer)
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"

    def written(self, printer: Any) -> str:
        """The LaTeX that the literature uses."""
        raise NotImplementedError


def require_rational(*values: sympy.Expr) -> None:
    for value in values:
        if not value.is_Rational:
            raise GibbsError(f"digits= needs rational numbers here, not {value}: gs.evaluate takes any real number")


def rounded(value: sympy.Expr, digits: int | None) -> sympy.Expr:
    """An exact value, or its digits if they are asked for."""
    if digits is None:
        return value
    require_rational(value)
    return certify(lambda: to_ball(to_mpq(value)), digits)


def operand(printer: Any, expr: sympy.Expr) -> str:
    """LaTeX for an expression, in brackets if it is a sum."""
    return rf"\left({printer._print(expr)}\right)" if expr.is_Add else str(printer._print(expr))
