"""Rewrite ratios of gamma functions as binomial coefficients, rising factorials and factorials, for printing.

Each rewriting has the same value wherever the ratio is defined.
"""

from itertools import permutations

import sympy
from sympy import Expr

from ...notation import rising
from ..algebra import is_polynomial

_COUNT_NAMES = set("ijklmnrs")  # by custom these letters are whole numbers, unless the symbol says otherwise
_MOST_GAMMAS = 24  # the search is cubic in their number


def tidied(above: list[Expr], below: list[Expr]) -> tuple[list[Expr], list[Expr]]:
    """The factors above and below a fraction's line."""
    above, below = list(above), list(below)
    if sum(_argument(factor) is not None for factor in above + below) <= _MOST_GAMMAS:
        while _take_binomial(above, below) or _take_binomial(below, above) or _take_rising(above, below):
            pass
    return [_as_factorial(factor) for factor in above], [_as_factorial(factor) for factor in below]


def _argument(factor: Expr) -> Expr | None:
    """The x of a factor that is Gamma(x)."""
    if not isinstance(factor, sympy.gamma | sympy.factorial) or not is_polynomial(factor.args[0]):
        return None
    return factor.args[0] + int(isinstance(factor, sympy.factorial))


def _gammas(factors: list[Expr]) -> list[tuple[Expr, Expr]]:
    return [(factor, x) for factor in factors if (x := _argument(factor)) is not None]


def _is_count(expr: Expr) -> bool:
    """Whether an expression is a sum of whole multiples of whole numbers."""
    for term in sympy.Add.make_args(expr):
        coefficient, symbol = term.as_coeff_Mul()
        by_custom = symbol.is_Symbol and symbol.is_integer is None and symbol.name.split("_")[0] in _COUNT_NAMES
        if not (coefficient.is_Integer and (symbol.is_integer or by_custom)):
            return False
    return True


def _take_binomial(tops: list[Expr], bottoms: list[Expr]) -> bool:
    choices = [
        (top, first, second, x - 1, y - 1)
        for top, x in _gammas(tops)
        for (first, y), (second, z) in permutations(_gammas(bottoms), 2)
        if x + 1 == y + z and _is_count(y) and (_is_count(x) or _is_factorials(top))
    ]
    if not choices:
        return False
    top, first, second, n, k = min(choices, key=lambda choice: _length(choice[-1]))
    tops[tops.index(top)] = sympy.binomial(n, k, evaluate=False)
    bottoms.remove(first)
    bottoms.remove(second)
    return True


def _take_rising(above: list[Expr], below: list[Expr]) -> bool:
    choices = [
        (tops, bottoms, top, bottom, y, x - y)
        for tops, bottoms in ((above, below), (below, above))
        for top, x in _gammas(tops)
        for bottom, y in _gammas(bottoms)
        if x != y and _is_count(x - y) and not (_is_count(x) and _is_factorials(top, bottom))
    ]
    if not choices:
        return False
    tops, bottoms, top, bottom, x, n = min(choices, key=lambda choice: _length(choice[-1]))
    tops[tops.index(top)] = x if n == 1 else rising(x, n, evaluate=False)
    bottoms.remove(bottom)
    return True


def _is_factorials(*factors: Expr) -> bool:
    return all(isinstance(factor, sympy.factorial) for factor in factors)


def _length(count: Expr) -> tuple[int, int]:
    """Prefers few symbols, and then few minus signs."""
    terms = sympy.Add.make_args(count)
    minus = sum((2 if term.free_symbols else 1) for term in terms if term.could_extract_minus_sign())
    return len(count.free_symbols), minus + len(terms)


def _as_factorial(factor: Expr) -> Expr:
    x = _argument(factor)
    return sympy.factorial(x - 1, evaluate=False) if x is not None and _is_count(x) else factor
