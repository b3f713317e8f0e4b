"""Powers of rational numbers, at exponents where SymPy would not finish."""

import sympy

from .conversions import to_mpq
from .long import LONG_BITS, rational

# SymPy writes b**(p/q) as one q-th root, of a number with up to q times as many digits as b.
MAX_ROOT = 100
_SYMPY_FACTOR_LIMIT = 2**15


def raised(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    """``base**exponent``. A high root is taken prime by prime, a form that SymPy then leaves alone."""
    coefficient, rest = base.as_coeff_Mul()
    if not (coefficient.is_Rational and coefficient and exponent.is_Rational and exponent.q > MAX_ROOT):
        return base**exponent
    size = abs(coefficient)
    if max(size.p, size.q).bit_length() > LONG_BITS:
        powers = {rational(to_mpq(size)): 1}
    else:
        powers = sympy.factorrat(size, limit=_SYMPY_FACTOR_LIMIT)
    roots = (sympy.Pow(prime, count * exponent) for prime, count in powers.items())
    return sympy.Mul(*roots, (sympy.sign(coefficient) * rest) ** exponent)
