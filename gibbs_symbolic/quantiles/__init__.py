"""Quantiles and highest-density sets as exact integers, decided by enclosures of the distribution function.

A `Bounds` encloses one law: `Chain` by a contour integral, `Series` from the ratio of its terms, `Table` entry
by entry, and `Window` by the entries near its peak. A `Judge` turns enclosures into certain answers, and the searches
ask it questions. Nothing here knows of species.
"""

from .bounds import Bounds
from .chain import Chain
from .density import highest_density, joined
from .judge import Judge
from .search import quantile
from .series import Series
from .table import Table
from .window import Window

__all__ = ["Bounds", "Chain", "Judge", "Series", "Table", "Window", "highest_density", "joined", "quantile"]
