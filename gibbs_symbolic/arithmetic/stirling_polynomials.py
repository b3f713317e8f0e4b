"""Generalized Stirling numbers as polynomials in symbolic alpha and r."""

from collections.abc import Sequence

import sympy
from flint import fmpq_mpoly

from .conversions import to_sympy


def stirling_polynomials(n: int, ks: range, alpha: fmpq_mpoly, r: fmpq_mpoly) -> list[fmpq_mpoly]:
    values = [alpha**0]
    for i in range(n):
        values = [a + (i - k * alpha - r) * b for k, (a, b) in enumerate(zip([0, *values], [*values, 0], strict=True))]
    return [values[k] for k in ks]


def polynomial_expression(polynomial: fmpq_mpoly, symbols: Sequence[sympy.Expr]) -> sympy.Expr:
    """One of FLINT's polynomials as a SymPy expression."""
    return sympy.Add(
        *(
            sympy.Mul(to_sympy(coefficient), *(x ** int(e) for x, e in zip(symbols, exponents, strict=True) if e))
            for exponents, coefficient in polynomial.terms()
        )
    )
