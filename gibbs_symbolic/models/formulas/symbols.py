"""The symbols in which every formula of the models is written.

Values are bound to them by name, all at once, so a user's symbols may have any names.
"""

from collections.abc import Mapping
from typing import Any

from sympy import symbols

# The sample has n individuals of k species. Of m more individuals, s belong to j new species.
n, k, m, j, s = symbols("n k m j s", integer=True)
# The order of a factorial moment, a number of times seen, the number of species in all, and an index.
r, times, xi, i = symbols("r l xi i", integer=True)
# The mass of a set of old species: the sum of size - alpha over them.
a = symbols("a", real=True)
alpha, theta, gamma, zeta = symbols("alpha theta gamma zeta", real=True)
# The mean number of new species, for the shortcuts that are linear in it.
M = symbols("M", real=True)

Values = Mapping[str, Any]
"""Whole numbers or SymPy expressions, by the name of the symbol that they stand for."""
