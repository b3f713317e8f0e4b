"""Factorials and connection coefficients as SymPy functions."""

from . import sympy_hooks
from .base import Notation, Special
from .bell import bell_polynomial
from .coefficients import connection, factorial_coefficient, lah, stirling, stirling2, stirling_row
from .factorials import falling, rising

__all__ = [
    "Notation",
    "Special",
    "bell_polynomial",
    "connection",
    "factorial_coefficient",
    "falling",
    "lah",
    "rising",
    "stirling",
    "stirling2",
    "stirling_row",
    "sympy_hooks",
]
