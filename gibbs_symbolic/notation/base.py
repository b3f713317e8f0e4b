"""What the functions of the notation, and the named weights of models, have in common."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import sympy
from mpmath.libmp import prec_to_dps
from sympy.core.parameters import global_parameters

from ..arithmetic import exact, to_ball, to_mpq
from ..arithmetic.sympy_internals import precision_of
from ..errors import GibbsError, OutOfScope, Undefined
from ..numerics.precision import certify

# SymPy calls ``expand`` inside many of its routines, and takes about a second over a product this long.
MAX_EXPANDED = 100

LimitOf = Callable[[sympy.Expr], sympy.Expr]


def evaluator() -> ModuleType:
    """The one import against the layers: the evaluator builds on the notation, which SymPy asks for digits."""
    from ..evaluation import floats

    return floats


class Special(sympy.Function):
    """A function that SymPy does not know. The evaluator gives its digits, and ``near`` its limits and series.

    SymPy would otherwise take it for a continuous function that is not zero and grows slowly, and give wrong limits.
    """

    def __new__(cls, *args: Any, **options: Any) -> Any:
        """A float among numbers gives a float."""
        floats = [x for arg in args if isinstance(arg, sympy.Expr) and arg.is_number for x in _floats(arg)]
        if floats and options.get("evaluate", global_parameters.evaluate):
            written = super().__new__(cls, *args, evaluate=False)
            value = written._eval_evalf(max(map(precision_of, floats)))
            return written if value is None else value or sympy.S.Zero
        return super().__new__(cls, *args, **options)

    def __getnewargs_ex__(self) -> tuple[tuple[sympy.Basic, ...], dict[str, bool]]:
        return self.args, {"evaluate": False}

    def _eval_evalf(self, prec: int) -> sympy.Expr | None:
        try:
            return evaluator().float_value(self, prec) if self.is_number else None
        except OutOfScope:
            return None

    def near(self, limit_of: LimitOf) -> sympy.Expr | None:
        """An equal expression close to a point, where each argument tends to ``limit_of(argument)``.

        The result is the function itself where that is smooth and not zero, and None where nothing is known.
        """
        point = [limit_of(arg) for arg in self.args]
        if not is_finite(*point):
            return None
        try:
            return self if self.func(*point).evalf().is_nonzero else None
        except GibbsError:
            return None

    def _near(self, x: sympy.Symbol, point: sympy.Expr, side: str) -> sympy.Expr:
        def limit_of(arg: sympy.Expr) -> sympy.Expr:
            if x not in arg.free_symbols:
                return arg
            return sympy.nan if isinstance(arg, sympy.Lambda) else sympy.limit(arg, x, point, side)

        form = self.near(limit_of)
        if form is None:
            raise NotImplementedError(f"limits and series of {type(self).__name__} are not known at this point")
        return form

    def _near_zero(self, x: sympy.Symbol, cdir: Any) -> sympy.Expr:
        return self._near(x, sympy.S.Zero, "-" if cdir == -1 else "+")

    def _eval_as_leading_term(self, x: sympy.Symbol, logx: Any, cdir: Any) -> sympy.Expr:
        form = self._near_zero(x, cdir)
        if form == 0:  # SymPy would search a sum of such terms for ever. This sends ``limit`` on to its next method.
            raise sympy.PoleError(f"{self} has no leading term, since it is 0 close to this point")
        if form == self:
            return self.func(*(arg.limit(x, 0) if x in arg.free_symbols else arg for arg in self.args))
        return form.as_leading_term(x, logx=logx, cdir=cdir)

    def _eval_nseries(self, x: sympy.Symbol, n: int, logx: Any, cdir: Any = 0) -> sympy.Expr:
        if x not in self.free_symbols:
            return self
        form = self._near_zero(x, cdir)
        if form != self:
            return form.nseries(x, n=n, logx=logx, cdir=cdir)
        taylor = super()._eval_nseries(x, n, logx, cdir)
        if not is_finite(taylor):
            raise NotImplementedError(f"the derivatives of {type(self).__name__} are not known at this point")
        return taylor

    def _eval_rewrite_as_tractable(self, *args: sympy.Expr, limitvar: Any = None, **hints: Any) -> sympy.Expr:
        """The form that SymPy's ``limit`` works on, as ``limitvar`` goes to infinity."""
        form = self._near(limitvar, sympy.oo, "-") if limitvar in self.free_symbols else self
        return form if form == self else form.rewrite("tractable", deep=True, limitvar=limitvar)


class Notation(Special):
    """A function that gives its value at numbers, and otherwise stays as written until it is expanded.

    Its ``args`` always hold the optional arguments too.
    """

    defaults: tuple[int | None, ...]  # of all the arguments
    multiplies_out = True  # whether it is a polynomial in the other arguments once its counts are known

    @classmethod
    def build(cls, arguments: dict[str, Any], digits: int | None, evaluate: bool | None) -> sympy.Expr:
        """The function at a caller's named arguments."""
        if digits is None:
            if any(isinstance(x, sympy.Expr) and x.has(sympy.zoo) for x in arguments.values()):
                return sympy.nan  # SymPy's series put 0 for x in 1/x, to see whether that gives a value.
            options = {} if evaluate is None else {"evaluate": evaluate}
            return super().__new__(cls, *(argument(value, name) for name, value in arguments.items()), **options)
        args = [exact(value, name) for name, value in arguments.items()]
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
        """The arguments that must be known integers for the function to be multiplied out."""
        raise NotImplementedError

    @property
    def is_short(self) -> bool:
        """Whether the function is quickly multiplied out."""
        return self.multiplies_out and all(count.is_Integer and abs(count) <= MAX_EXPANDED for count in self.counts)

    def doit(self, **hints: Any) -> sympy.Expr:
        args = [arg.doit(**hints) for arg in self.args] if hints.get("deep", True) else self.args
        value = self.expanded(*args)
        return self.func(*args) if value is None else value

    def _eval_expand_func(self, **hints: Any) -> sympy.Expr:
        return self.doit(deep=False)

    def _eval_expand_basic(self, **hints: Any) -> sympy.Expr:
        """``expand``, and so ``Poly`` and ``cancel``, multiply out what is short."""
        return self.doit(deep=False) if self.is_short else self

    def _eval_is_polynomial(self, symbols: set[sympy.Symbol]) -> bool | None:
        known = self.multiplies_out and all(count.is_Integer and count >= 0 for count in self.counts)
        return (known and all(arg._eval_is_polynomial(symbols) for arg in self.args)) or None

    def _eval_derivative(self, symbol: sympy.Symbol) -> sympy.Expr | None:
        return self.doit(deep=False).diff(symbol) if self.is_short else self.derivative(symbol)

    def derivative(self, symbol: sympy.Symbol) -> sympy.Expr | None:
        """The derivative, without multiplying out. None leaves it unevaluated."""
        return None

    def _eval_evalf(self, prec: int) -> sympy.Expr | None:
        """The evaluator knows real arguments. Complex ones are multiplied out."""
        try:
            value = super()._eval_evalf(prec)
        except Undefined:
            if self.expanded(*(sympy.nsimplify(arg, rational=True) for arg in self.args)) is sympy.zoo:
                return sympy.zoo
            raise
        if value is None and self.is_number:
            plain = self.expanded(*(sympy.Rational(x) if x.is_Float else x for x in self.args))
            return None if plain is None else plain.evalf(prec_to_dps(prec))
        return value

    def _sympystr(self, printer: Any) -> str:
        args = list(self.args)
        while args[-1] == self.defaults[len(args) - 1]:
            args.pop()
        return f"{type(self).__name__}({printer.stringify(args, ', ')})"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = self.written(printer)
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"

    def written(self, printer: Any) -> str:
        """The LaTeX that the literature uses."""
        raise NotImplementedError


def argument(value: Any, name: str) -> sympy.Expr:
    """A caller's value, read exactly. SymPy's floats stay, since they are how ``subs`` puts a float in a formula."""
    is_float = isinstance(value, sympy.Expr) and _floats(value)
    return value if is_float and is_finite(value) else exact(value, name)


def _floats(expr: sympy.Expr) -> set[sympy.Float]:
    return set() if expr.is_Rational or expr.is_Symbol else expr.atoms(sympy.Float)


def is_finite(*values: sympy.Expr) -> bool:
    """Whether each of these values or limits is known and finite."""
    unknown = (sympy.oo, -sympy.oo, sympy.zoo, sympy.nan, sympy.Limit, sympy.AccumBounds)
    return not any(value.has(*unknown) for value in values)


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
