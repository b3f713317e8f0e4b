"""Rationals as text, at sizes where Python's own ``str`` refuses and ``float`` underflows."""

from typing import Any

from gmpy2 import mpq, mpz
from mpmath import libmp


def fraction_text(x: Any) -> str:
    """Every digit of a rational number, as ``p/q`` or ``p``."""
    return f"{mpz(int(x.numerator))}/{mpz(int(x.denominator))}".removesuffix("/1")


def decimal_text(x: Any, digits: int = 15) -> str:
    """A rational number or a SymPy ``Float``, rounded to so many significant digits.

    >>> from fractions import Fraction
    >>> decimal_text(Fraction(2, 3 * 10**5000), 5)
    '6.6667e-5001'
    """
    if hasattr(x, "_mpf_"):  # mpmath's protocol for floats
        return str(libmp.to_str(x._mpf_, digits))
    return str(libmp.to_str(binary_float(int(x.numerator), int(x.denominator), 4 * digits + 64), digits))


def binary_float(p: Any, q: Any, bits: int) -> tuple[Any, ...]:
    """p/q as a raw mpmath float. One short division does it, however long p and q are."""
    shift = bits + 8 - p.bit_length() + q.bit_length()
    p, q = (mpz(p) << shift, q) if shift > 0 else (p, mpz(q) << -shift)
    quotient, remainder = divmod(p, q)
    return libmp.from_man_exp(2 * int(quotient) + bool(remainder), -shift - 1, bits, "n")


def brief_parts(x: mpq) -> tuple[str, str]:
    """A long rational as a decimal, and a note of its length."""
    decimal = libmp.to_str(binary_float(x.numerator, x.denominator, 128), 15, strip_zeros=False)
    above, below = (_digit_count(part) for part in (x.numerator, x.denominator))
    if x.denominator == 1:
        return decimal, f"exact integer of {above:,} digits"
    return decimal, f"exact fraction of {above:,} over {below:,} digits"


def _digit_count(n: mpz) -> int:
    count = n.num_digits(10)  # GMP's count is right or one too large
    return int(count - (abs(n) < mpz(10) ** (count - 1)))
