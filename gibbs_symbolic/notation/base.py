"""What the functions of the notation have in common."""

from typing import Any

import sympy
from sympy.printing.precedence import PRECEDENCE

from ..arithmetic import certify, exact, to_ball, to_mpq
from ..errors import GibbsError, Undefined


class Notation(sympy.Function):
    """A function that gives its value at numbers, and otherwise stays as written until it is expanded.

    Its ``args`` always hold the optional last argument too.
    """

    default: int  # of the last argument

    @classmethod
    def build(cls, arguments: dict[str, Any], digits: int | None, evaluate: bool | None) -> sympy.Expr:
        """The function at a caller's named arguments."""
        args = [exact(value, name) for name, value in arguments.items()]
        if digits is None:
            options = {} if evaluate is None else {"evaluate": evaluate}
            return super().__new__(cls, *args, **options)
        if not all(arg.is_Rational for arg in args):
            raise GibbsError(f"digits= needs rational arguments here, not {args}: use gs.evaluate for other numbers")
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
        if not value.is_Rational:
            raise Undefined(f"{cls.__name__}{args} is not a rational number: use gs.evaluate")
        return to_ball(to_mpq(value))

    def doit(self, **hints: Any) -> sympy.Expr:
        args = [arg.doit(**hints) for arg in self.args] if hints.get("deep", True) else self.args
        value = self.expanded(*args)
        return self.func(*args) if value is None else value

    def _eval_expand_func(self, **hints: Any) -> sympy.Expr:
        return self.doit(deep=False)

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


def operand(printer: Any, expr: sympy.Expr) -> str:
    """LaTeX for an expression, in brackets if it is a sum."""
    return str(printer.parenthesize(expr, PRECEDENCE["Add"], strict=False) if expr.is_Add else printer._print(expr))
