"""Equal expressions in the notations that some authors prefer, for printing."""

from typing import Any

import sympy

from ...notation import stirling


class FactorialCoefficient(sympy.Function):
    """`factorial_coefficient(n, k, alpha, r)`, kept as it is written."""


def _with_parts_replaced(expr: Any, replace: Any) -> Any:
    """From the leaves up. An equation stays one, even if its sides become the same."""
    if isinstance(expr, sympy.Rel):
        return expr.func(*(_with_parts_replaced(side, replace) for side in expr.args), evaluate=False)
    return expr.replace(lambda part: True, replace)


def in_polygammas(expr: Any) -> Any:
    """H(x) is psi(x + 1) - psi(1), and a higher order has a derivative of psi. Constants cancel if they can."""
    constants: dict[Any, Any] = {}

    def replace(part: Any) -> Any:
        if isinstance(part, sympy.harmonic) and (order := (*part.args, sympy.S.One)[1]).is_Integer and order > 0:
            constant = constants.setdefault(
                order, sympy.EulerGamma if order == 1 else sympy.zeta(order, evaluate=False)
            )
            slope = sympy.polygamma(order - 1, part.args[0] + 1, evaluate=False)
            return constant - (-1) ** order * slope / sympy.factorial(order - 1)
        for constant in constants.values() if part.is_Add else ():
            if part.has(constant) and sympy.expand_mul(part.xreplace({constant: (c := sympy.Dummy())}).diff(c)) == 0:
                part = part.xreplace({constant: 0})
        return part

    return _with_parts_replaced(expr, replace)


def in_factorial_coefficients(expr: Any) -> Any:
    """A Stirling number is a factorial coefficient over alpha^k. For alpha = 0 it stays."""

    def replace(part: Any) -> Any:
        if isinstance(part, stirling) and part.args[2] != 0:
            return FactorialCoefficient(*part.args) * part.args[2] ** -part.args[1]
        return sympy.powsimp(part, combine="exp") if part.is_Mul and part.has(FactorialCoefficient) else part

    return _with_parts_replaced(expr, replace)
