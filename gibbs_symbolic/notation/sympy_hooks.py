"""What SymPy must do differently to a whole expression, and offers no method for. Importing this extends its classes.

The changes are to expressions that SymPy would get wrong or could not evaluate; docs/notation.md lists them.
"""

import copyreg
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.printing.pycode import AbstractPythonCodePrinter

from ..arithmetic.long import is_too_long
from ..arithmetic.sympy_numbers import extend
from ..errors import GibbsError
from .base import MAX_EXPANDED, Special

_evalf = import_module("sympy.core.evalf")
_FLOAT_BITS = 1023  # of the largest whole number that NumPy can multiply a float by
# What ``parse`` builds unevaluated.
_KEPT_AS_WRITTEN = (
    "Add Mul Pow Sum Product Piecewise And Or Eq Ne Lt Le Gt Ge Min Max Mod Abs floor ceiling exp log "
    "gamma factorial binomial harmonic KroneckerDelta"
)


def _sum_digits(expr: sympy.Sum, prec: int, options: dict[str, Any]) -> Any:
    """SymPy's ``N`` of a sum stops at the first small term, and guesses the rest from derivatives."""
    if not expr.has(Special):
        return _evalf.evalf_sum(expr, prec, options)
    from ..evaluation.floats import sum_value  # The evaluator builds on this package.

    value = sum_value(expr.subs(options["subs"]) if "subs" in options else expr, prec)
    return _evalf.evalf(value, prec, options)


def _product_digits(expr: sympy.Product, prec: int, options: dict[str, Any]) -> Any:
    """SymPy looks for a closed form, or at a limit such as 5.0 takes ``N`` of the sum of the logarithms."""
    from ..evaluation.floats import float_value

    product = expr.subs(options["subs"]) if "subs" in options else expr
    if not product.free_symbols and not product.has(sympy.oo, -sympy.oo):
        with suppress(GibbsError):
            return _evalf.evalf(float_value(product, prec), prec, options)
    return _evalf.evalf_prod(expr, prec, options)


def _sum_done(own: Callable[..., Any], expr: sympy.Sum, **hints: Any) -> Any:
    """Past 100 terms SymPy looks for a closed form, in ``limit`` and ``simplify`` too, and may not return."""
    _, low, high = expr.limits[-1]
    if not (low.is_Integer and high.is_Integer and high - low >= MAX_EXPANDED and expr.has(Special)):
        return own(expr, **hints)
    from ..evaluation.floats import written_out
    from ..evaluation.formula import evaluate

    return written_out(expr) if expr.has(sympy.Float) else evaluate(expr)


def _near(own: Callable[..., Any], expr: sympy.Sum | sympy.Product, *args: Any, **options: Any) -> Any:
    """SymPy has no series for either, and takes each for its own leading term. So it is written out, or refused."""
    is_finite_product = isinstance(expr, sympy.Product) and all(end.is_Integer for end in expr.limits[-1][1:])
    if not (is_finite_product or expr.has(Special)):
        return own(expr, *args, **options)
    from ..evaluation.floats import written_out

    return getattr(written_out(expr), own.__name__)(*args, **options)


def _code(own: Callable[..., str], printer: Any, expr: Any, **options: Any) -> str:
    """``lambdify`` calls the evaluator for a whole formula, whose factors may each be too large for a float."""
    settings = printer._settings
    if not (isinstance(expr, sympy.Expr) and settings.get("allow_unknown_functions")):
        return own(printer, expr, **options)
    parts = list(sympy.preorder_traversal(expr))
    if not any(map(_needs_evaluator, parts)) or type(expr).__name__ in settings["user_functions"]:
        return own(printer, expr, **options)
    from ..evaluation.floats import call_code

    if not any(_is_foreign(part, settings["user_functions"]) for part in parts):
        symbols = sorted(expr.free_symbols, key=sympy.default_sort_key)
        return call_code(printer, expr, symbols, symbols)
    if isinstance(expr, Special):
        symbols = [sympy.Dummy(f"x{i}") for i in range(len(expr.args))]
        return call_code(printer, expr.func(*symbols), symbols, expr.args)
    return own(printer, expr, **options)


def _needs_evaluator(part: sympy.Basic) -> bool:
    if isinstance(part, sympy.Rational):
        return is_too_long(part) or part.p.bit_length() - part.q.bit_length() >= _FLOAT_BITS
    return isinstance(part, (Special, sympy.harmonic, sympy.Product))


def _is_foreign(part: sympy.Basic, supplied: dict[str, str]) -> bool:
    """Whether only the code that ``lambdify`` writes can evaluate it: an array, or a function of the caller's."""
    arrays = (sympy.Indexed, sympy.MatrixExpr, sympy.MatrixBase, sympy.NDimArray)
    return isinstance(part, (AppliedUndef, *arrays)) or type(part).__name__ in supplied


def _as_written(expr: sympy.Basic) -> tuple[Any, ...]:
    """Pickle and deepcopy would evaluate it, and so turn the k/k that ``parse`` keeps into 1."""
    if isinstance(expr, (sympy.Sum, sympy.Product)):
        return sympy.Basic.__new__, (type(expr), *expr.args), {"is_commutative": expr.is_commutative}
    return vars(copyreg)["__newobj_ex__"], (type(expr), expr.args, {"evaluate": False})


_evalf._create_evalf_table()
_evalf.evalf_table[sympy.Sum] = _sum_digits
_evalf.evalf_table[sympy.Product] = _product_digits
extend(sympy.Sum, "doit", _sum_done)
for _kind in (sympy.Sum, sympy.Product):
    extend(_kind, "_eval_nseries", _near)
    extend(_kind, "_eval_as_leading_term", _near)
extend(AbstractPythonCodePrinter, "_print", _code)
for _name in _KEPT_AS_WRITTEN.split():
    copyreg.pickle(getattr(sympy, _name), _as_written)
