"""Conversions between Python's, SymPy's, GMP's and FLINT's rationals.

They go through Python integers: the libraries' own conversions fail, or give floats, depending on SymPy's
ground types.
"""

from typing import Any

import sympy
from flint import fmpq
from gmpy2 import mpq, mpz

from .long import LongRational, rational
from .sympy_internals import coprime


def to_mpq(x: Any) -> mpq:
    """Any rational number as GMP's."""
    if isinstance(x, LongRational):
        return x.mpq
    if isinstance(x, (mpq, int, mpz)):
        return mpq(x)
    if isinstance(x, sympy.Rational) and x.q.bit_length() <= 64:  # this gcd is quicker than making a Fraction
        return mpq(x.p, x.q)
    return coprime(x.numerator, x.denominator)


def to_fmpq(x: Any) -> fmpq:
    """Any rational number as FLINT's."""
    return fmpq(int(x.numerator), int(x.denominator))


def to_sympy(x: Any) -> sympy.Expr:
    """Any rational number as SymPy's. Other SymPy expressions pass through."""
    if isinstance(x, sympy.Basic):
        return x
    return rational(x if type(x) is mpq else to_mpq(x))
