"""Integrals, limits and slow series of a SymPy expression in one variable, whose other symbols have their values.

All three rest on one tool, `expanding`: an expansion at infinity with a bound on its error. No value is extrapolated.
"""

from .far_values import is_bounded, limit_value
from .improper import enclosed_integral, require_integrable
from .series_tails import enclosed_series, require_summable

__all__ = [
    "enclosed_integral",
    "enclosed_series",
    "is_bounded",
    "limit_value",
    "require_integrable",
    "require_summable",
]
