"""Factorials and connection coefficients as SymPy functions."""

from ..terms.sequences import SEQUENCES
from . import sympy_hooks
from .base import Notation, Special
from .bell import bell_polynomial
from .coefficients import connection, factorial_coefficient, lah, stirling, stirling2, stirling_row
from .factorials import falling, rising
from .named import NamedSequence

# A row of the table needs a class of its own only for what the row does not say.
for _row in SEQUENCES:
    if _row.name not in globals():
        globals()[_row.name] = type(_row.name, (NamedSequence,), {"__module__": __name__})

__all__ = [
    "NamedSequence",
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
