"""Generalized Stirling numbers as polynomials in symbolic alpha and r."""

import math
from collections.abc import Iterable, Sequence

import sympy
from flint import fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from ..conversions import to_fmpq, to_sympy
from ..limits import SYMBOLIC_BITS, require_size
from . import generalized


def stirling_polynomials(n: int, ks: range, alpha: fmpq_mpoly, r: fmpq_mpoly) -> list[fmpq_mpoly]:
    """S(n, k) for k in ks. Expand (x - r)_n in powers of x, and those by Stirling numbers of the second kind."""
    first_kind, powers = [int(c) for c in generalized.row(n, 0, 0)], {}
    for j in range(ks[0], n + 1):
        degrees = range(j, n + 1) if r else [j]
        powers[j] = _horner([first_kind[i] * math.comb(i, j) for i in degrees], -r)
    return [_horner([powers[j] * fmpz.stirling_s2(j, k) for j in range(k, n + 1)], -alpha) for k in ks]


def _horner(coefficients: Sequence[fmpq_mpoly | int], x: fmpq_mpoly) -> fmpq_mpoly:
    total = 0 * x
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def stirling_expressions(n: int, ks: range, alpha: sympy.Expr, r: sympy.Expr) -> list[sympy.Expr]:
    """S(n, k) in SymPy, as polynomials in whichever of alpha and r is not a rational number."""
    symbols = (not alpha.is_Rational) + (not r.is_Rational)
    terms = len(ks) * math.comb(n - ks[len(ks) // 2] + symbols, symbols)
    require_size(terms * SYMBOLIC_BITS, "a polynomial Stirling number with n = {}", n, growth=symbols + (len(ks) > 1))
    context = fmpq_mpoly_ctx.get(("x", 2), "lex")
    a, b = (context.constant(to_fmpq(x)) if x.is_Rational else context.gen(i) for i, x in enumerate((alpha, r)))
    return [polynomial_expression(p, (alpha, r)) for p in stirling_polynomials(n, ks, a, b)]


def connection_expression(n: int, k: int, eta: sympy.Expr, beta: sympy.Expr) -> sympy.Expr:
    """(-eta)**(n - k) S(n, k, beta/eta), as a homogeneous polynomial."""
    require_size((n - k + 1) * SYMBOLIC_BITS, "a polynomial connection coefficient with n = {}", n)
    first_kind = generalized.row(n, 0, 0)
    coefficients = {j: (-1) ** (n - j) * int(first_kind[j]) * fmpz.stirling_s2(j, k) for j in range(k, n + 1)}
    return sympy.Add(*(sympy.Mul(to_sympy(c), beta ** (j - k), eta ** (n - j)) for j, c in coefficients.items()))


def polynomial_expression(polynomial: fmpq_mpoly, symbols: Iterable[sympy.Expr]) -> sympy.Expr:
    """One of FLINT's polynomials as a SymPy expression."""
    return sympy.Add(
        *(
            sympy.Mul(to_sympy(coefficient), *(x ** int(e) for x, e in zip(symbols, exponents, strict=True) if e))
            for exponents, coefficient in polynomial.terms()
        )
    )
