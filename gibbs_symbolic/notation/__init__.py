"""Factorials and connection coefficients as SymPy functions."""

from typing import Any

import sympy

from ..terms.sequences import SEQUENCES
from . import sympy_hooks
from .base import Notation, Special
from .bell_polynomials import bell_polynomial
from .coefficients import connection, factorial_coefficient, lah, stirling, stirling2, stirling_row
from .factorials import falling, rising
from .named import NamedSequence
from .orders import BigO

STAND_INS: dict[type, Any] = {}  # For the function of a row, the class that evaluates it.
# A row of the table needs a class of its own only for what the row does not say.
for _row in SEQUENCES:
    if _row.name not in globals():
        _ours = type(_row.name, (NamedSequence,), {"__module__": __name__})
        globals()[_row.name] = getattr(sympy, _row.name) if _row.is_sympys else _ours
        STAND_INS[globals()[_row.name]] = _ours

__all__ = [
    "BigO",
    "STAND_INS",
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
