"""Quantiles and highest-density sets as exact integers, decided by enclosures of the distribution function.

A `Bounds` encloses one law: `Chain` by a contour integral, `Series` from the ratio of its terms, `Table` entry
by entry, `Window` by the entries near its peak, and `Listed` by all its likely values at once. A `Comparer` turns
enclosures into certain comparisons, on which the searches rest. Nothing here knows of species.
"""

from .bounds import Bounds
from .chain import Chain
from .comparisons import Comparer
from .density import highest_density, joined
from .inversion import quantile
from .listed import Bulk, Listed
from .series import Series
from .tabulated import Table
from .window import Window

__all__ = [
    "Bounds",
    "Bulk",
    "Chain",
    "Comparer",
    "Listed",
    "Series",
    "Table",
    "Window",
    "highest_density",
    "joined",
    "quantile",
]
