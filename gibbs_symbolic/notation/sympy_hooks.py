"""Which whole expressions SymPy would get wrong or could not evaluate, and so leaves to the evaluator."""

from contextlib import suppress
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ..arithmetic.long import is_too_long
from ..arithmetic.sympy_internals import install_hooks
from ..errors import GibbsError
from .base import MAX_EXPANDED, Special, evaluator

_FLOAT_BITS = 1023  # of the largest whole number that NumPy can multiply a float by


def _digits(expr: sympy.Sum | sympy.Product, subs: Any, prec: int) -> sympy.Expr | None:
    """SymPy's ``N`` of a sum stops at the first small term, and guesses the rest. A product it takes as such a sum."""
    if isinstance(expr, sympy.Sum):
        return evaluator().sum_value(expr.subs(subs), prec) if expr.has(Special) else None
    product = expr.subs(subs)
    if not product.free_symbols and not product.has(sympy.oo, -sympy.oo):
        with suppress(GibbsError):
            return evaluator().float_value(product, prec)
    return None


def _total(expr: sympy.Sum) -> sympy.Expr | None:
    """Past 100 terms SymPy looks for a closed form, in ``limit`` and ``simplify`` too, and may not return."""
    _, low, high = expr.limits[-1]
    if not (low.is_Integer and high.is_Integer and high - low >= MAX_EXPANDED and expr.has(Special)):
        return None
    return evaluator().added_up(expr)


def _terms(expr: sympy.Sum | sympy.Product) -> sympy.Expr | None:
    """SymPy has no series for a sum or product, and takes it for its leading term. It is written out, or refused."""
    is_finite_product = isinstance(expr, sympy.Product) and all(end.is_Integer for end in expr.limits[-1][1:])
    return evaluator().written_out(expr) if is_finite_product or expr.has(Special) else None


def _code(printer: Any, expr: sympy.Expr, supplied: dict[str, str]) -> str | None:
    """``lambdify`` calls the evaluator for a whole formula, whose factors may each be too large for a float."""
    parts = list(sympy.preorder_traversal(expr))
    if not any(map(_needs_evaluator, parts)) or type(expr).__name__ in supplied:
        return None
    if not any(_is_foreign(part, supplied) for part in parts):
        symbols = sorted(expr.free_symbols, key=sympy.default_sort_key)
        return evaluator().call_code(printer, expr, symbols, symbols)
    if isinstance(expr, Special):
        symbols = [sympy.Dummy(f"x{i}") for i in range(len(expr.args))]
        return evaluator().call_code(printer, expr.func(*symbols), symbols, expr.args)
    return None


def _needs_evaluator(part: sympy.Basic) -> bool:
    if isinstance(part, sympy.Rational):
        return is_too_long(part) or part.p.bit_length() - part.q.bit_length() >= _FLOAT_BITS
    return isinstance(part, (Special, sympy.harmonic, sympy.Product))


def _is_foreign(part: sympy.Basic, supplied: dict[str, str]) -> bool:
    """Whether only the code that ``lambdify`` writes can evaluate it: an array, or a function of the caller's."""
    arrays = (sympy.Indexed, sympy.MatrixExpr, sympy.MatrixBase, sympy.NDimArray)
    return isinstance(part, (AppliedUndef, *arrays)) or type(part).__name__ in supplied


install_hooks(digits=_digits, total=_total, terms=_terms, code=_code)
