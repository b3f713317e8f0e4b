"""Assumed equations: those that make an unknown function Gibbs weights, and those that fix a parameter."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from .translation import name_of


@lru_cache(maxsize=256)
def backward_recursion(equation: Any) -> tuple[str, Any] | None:
    """The function's name and alpha, if this is ``V(n, k) = (n - k alpha) V(n + 1, k) + V(n + 1, k + 1)``."""
    difference = sympy.expand(equation.lhs - equation.rhs) if isinstance(equation, sympy.Eq) else sympy.S.Zero
    for first in (call for call in difference.atoms(AppliedUndef) if len(call.args) == 2):
        (n, k), scale = first.args, difference.coeff(first)
        variables = {x.as_coeff_Add()[1] for x in (n, k)}
        if scale.is_Rational and scale and len(variables) == 2 and all(x.is_Symbol for x in variables):
            stay, move = first.func(n + 1, k), first.func(n + 1, k + 1)
            alpha = sympy.cancel((n + difference.coeff(stay) / scale) / k)
            if (
                not alpha.has(*variables)
                and sympy.expand(difference / scale - first + (n - k * alpha) * stay + move) == 0
            ):
                return first.name, alpha
    return None


def first_weight(equation: Any) -> str | None:
    """The function's name, if this is ``V(1, 1) = 1``."""
    calls = (side for side in equation.args if isinstance(side, AppliedUndef) and side.args == (1, 1))
    return next((call.name for call in calls), None) if isinstance(equation, sympy.Eq) and 1 in equation.args else None


def fixed_parameters(assumptions: Iterable[Any], integers: Collection[str]) -> dict[str, Any]:
    """The parameters that linear equations fix, in terms of the other symbols."""
    found: dict[sympy.Symbol, Any] = {}
    for equation in (each for each in assumptions if isinstance(each, sympy.Eq)):
        difference = (equation.lhs - equation.rhs).xreplace(found)
        for symbol in sorted(difference.free_symbols, key=name_of):
            if name_of(symbol) not in integers and difference.is_polynomial():
                slope = difference.diff(symbol)
                if slope.is_Rational and slope:
                    value = sympy.expand(symbol - difference / slope)
                    found = {key: each.xreplace({symbol: value}) for key, each in found.items()} | {symbol: value}
                    break
    return {name_of(symbol): value for symbol, value in found.items()}
