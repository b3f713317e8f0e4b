"""Quantiles and highest-density sets as exact integers, decided by enclosures of the distribution function.

A `Bounds` encloses one law: `Chain` by a contour integral, `Series` from the ratio of its terms, `Table` entry
by entry, and `Window` by the entries near its peak. A `Judge` turns enclosures into certain answers, and the searches
ask it questions. Nothing here knows of species.
"""

from gibbs_symbolic.quantiles.bounds import Bounds
from gibbs_symbolic.quantiles.chain import Chain
from gibbs_symbolic.quantiles.density import highest_density, joined
from gibbs_symbolic.quantiles.judge import Judge
from gibbs_symbolic.quantiles.search import quantile
from gibbs_symbolic.quantiles.series import Series
from gibbs_symbolic.quantiles.table import Table
from gibbs_symbolic.quantiles.window import Window

__all__ = ["Bounds", "Chain", "Judge", "Series", "Table", "Window", "highest_density", "joined", "quantile"]
