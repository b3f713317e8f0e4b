"""Exact and certified arithmetic on plain numbers, and the conversions between number types."""

from .balls import to_ball, working_precision
from .conversions import to_fmpq, to_mpq, to_sympy
from .digits import decimal_text, fraction_text
from .inputs import exact, whole
from .limits import require_size, size_limit
from .progress import progress

__all__ = [
    "decimal_text",
    "exact",
    "fraction_text",
    "progress",
    "require_size",
    "size_limit",
    "to_ball",
    "to_fmpq",
    "to_mpq",
    "to_sympy",
    "whole",
    "working_precision",
]
