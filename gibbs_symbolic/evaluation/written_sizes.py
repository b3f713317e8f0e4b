"""How long SymPy's results will be. Its calls cannot be stopped at a time limit, so they are judged beforehand."""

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


def size_of_derivative(expr: sympy.Expr) -> int:
    """About the number of parts of the derivative. The product rule writes each factor once for every other."""
    return sum(len(part.args) ** 2 if part.is_Mul else 1 for part in sympy.preorder_traversal(expr))
