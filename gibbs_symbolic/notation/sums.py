"""Sums and products that keep an inner index inside its own sum.

SymPy's `Sum` moves each `Piecewise` in its term to the top, even out of an inner sum on whose index it turns.
"""

from functools import lru_cache
from typing import Any

import sympy
from sympy.concrete.expr_with_limits import ExprWithLimits

from ..arithmetic.sympy_internals import AsWritten
from ..errors import GibbsError


class OuterSum(AsWritten, sympy.Sum):
    """A sum over a term that holds a sum with cases."""


class OuterProduct(AsWritten, sympy.Product):
    """A product over a term that holds a sum with cases."""


class OuterIntegral(AsWritten, sympy.Integral):
    """An integral of a term that holds a sum with cases."""


@lru_cache(maxsize=4096)
def free_in(expr: Any) -> frozenset[Any]:
    """The free symbols. SymPy rebuilds the term of a sum each time that it is asked for them."""
    return frozenset(expr.free_symbols)


def has_inner_cases(term: Any) -> bool:
    """Whether a sum, a product or an integral within the term has cases."""
    return any(inner.has(sympy.Piecewise) for inner in term.atoms(ExprWithLimits))


def over_range(kind: type, term: Any, limit: tuple[Any, Any, Any]) -> Any:
    """``kind(term, limit)``, for `sympy.Sum`, `sympy.Product` or `sympy.Integral`."""
    if has_inner_cases(term):
        kind = next(outer for outer in (OuterSum, OuterProduct, OuterIntegral) if issubclass(outer, kind))
    return kind(term, limit)


def require_indices_in_place(expr: Any) -> None:
    """Refuse an expression in which SymPy has moved an index out of its sum."""
    for outer in expr.atoms(ExprWithLimits):
        for value, condition in outer.function.args if isinstance(outer.function, sympy.Piecewise) else ():
            inner = {index for part in value.atoms(ExprWithLimits) for index in part.variables}
            if found := inner & condition.free_symbols & expr.free_symbols:
                raise GibbsError(
                    f"SymPy has moved the condition {condition} out of the sum over {min(found, key=str)}: "
                    "write the sums as one Sum with several ranges, or give the formula as text"
                )
