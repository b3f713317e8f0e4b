"""How long SymPy's results will be. Its calls cannot be stopped at a time limit, so they are judged beforehand."""

import math
from typing import Any

import sympy


def degree_bound(expr: Any, x: sympy.Symbol) -> int | None:
    """A bound on the degree of a polynomial in x that is not multiplied out. None for any other expression."""
    if not expr.has(x) or expr == x:
        return int(expr == x)
    is_power = expr.is_Pow and expr.exp.is_Integer and expr.exp >= 0
    if not (is_power or expr.is_Add or expr.is_Mul):
        return None
    degrees: list[Any] = [degree_bound(part, x) for part in expr.args]
    if None in degrees:
        return None
    return degrees[0] * int(expr.exp) if is_power else max(degrees) if expr.is_Add else sum(degrees)


def terms_bound(expr: Any, x: sympy.Symbol) -> int:
    """A bound on the terms of a polynomial in x of modest degree, once its coefficients too are multiplied out."""
    if not expr.has(x) or expr == x:
        return len(sympy.Add.make_args(expr))
    if all(part.is_Rational for part in _coefficients(expr, x)):
        return 1 + (degree_bound(expr, x) or 0)
    counts = [terms_bound(part, x) for part in expr.args]
    if expr.is_Pow:
        return math.comb(counts[0] + int(expr.exp) - 1, int(expr.exp))
    return sum(counts) if expr.is_Add else math.prod(counts)


def _coefficients(expr: Any, x: sympy.Symbol) -> list[sympy.Expr]:
    return [each for part in expr.args for each in _coefficients(part, x)] if expr.has(x) else [expr]


def size_of_derivative(expr: sympy.Expr) -> int:
    """About the number of parts of the derivative. The product rule writes each factor once for every other."""
    return sum(len(part.args) ** 2 if part.is_Mul else 1 for part in sympy.preorder_traversal(expr))
