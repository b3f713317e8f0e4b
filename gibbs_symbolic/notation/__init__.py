"""Factorials and connection coefficients as SymPy functions."""

from .base import Notation
from .coefficients import connection, factorial_coefficient, lah, stirling, stirling_row
from .factorials import falling, rising

__all__ = ["Notation", "connection", "factorial_coefficient", "falling", "lah", "rising", "stirling", "stirling_row"]
