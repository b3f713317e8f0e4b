"""Functions that users write: the formula that one gives at symbols, and its exact values at numbers."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import sympy
from sympy import Expr, Integer, Rational

from ..arithmetic import exact, working_precision
from ..errors import GibbsError
from .calculation import BALLS


class NoValue(GibbsError):
    """The error of a user's table that stops short."""


def is_zero(difference: Expr) -> bool:
    """Whether the difference may be 0. Parameters are tried at fractions that no formula treats specially."""
    if difference.is_Rational:
        return difference == 0
    names = sorted(symbol.name for symbol in difference.free_symbols)
    values = {name: Rational(389 + 97 * place, 1009 + 200 * place) for place, name in enumerate(names)}
    with suppress(GibbsError), working_precision(256):
        return bool(BALLS.value(difference, values).contains(0))
    return True


def as_formula(function: Callable[..., Any], name: str, *symbols: Expr) -> Expr | None:
    """What the user's function gives at symbols, or None if it takes only numbers."""
    try:
        return exact(function(*symbols), name)
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, RecursionError):
        return None


def at_numbers(function: Callable[..., Any], name: str, *numbers: int) -> Expr:
    """The exact value of the user's function."""
    name = f"{name}({', '.join(map(str, numbers))})"
    return exact(called(function, name, numbers), name)


def agrees(value: Expr, function: Callable[..., Any], *numbers: int) -> bool:
    """Whether the function gives at numbers what its formula does: a test such as ``n == k`` fails at symbols.

    Decimals in it are read exactly in the formula but give floats at numbers, and then nothing is compared.
    """
    try:
        given = called(function, "", numbers)
        return (isinstance(given, Expr) and given.has(sympy.Float)) or is_zero(value - exact(given, ""))
    except GibbsError:
        return False


def called(function: Callable[..., Any], name: str, numbers: tuple[int, ...]) -> Any:
    """The function's value at SymPy's integers, which keep a division exact, or else at Python's."""
    try:
        try:
            return function(*map(Integer, numbers))
        except (TypeError, AttributeError):
            return function(*numbers)
    except LookupError as error:
        raise NoValue(f"{name} is needed, but the function has no value there") from error
    except (TypeError, ArithmeticError) as error:
        raise GibbsError(f"{name} could not be computed: {error}") from error
