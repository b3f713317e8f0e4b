"""Models whose formulas come from the user, and so may use any names."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import sympy
from sympy import Expr, Integer, Rational, Symbol

from ...arithmetic import exact, working_precision
from ...errors import GibbsError
from ...notation import falling, rising
from ..calculation import BALLS
from ..formulas.derivation import Derivation
from ..formulas.family import Family
from ..formulas.symbols import Values
from ..model import Model


class NoValue(GibbsError):
    """The error of a user's table that stops short."""


@dataclass(frozen=True, init=False, repr=False)
class UserModel(Model):
    """A model whose family is built from the user's formulas."""

    alpha: Expr
    family: Family = field(repr=False)
    values: dict[str, Any] = field(repr=False, hash=False)

    def _derive(self, derivation: Derivation, values: Values) -> None:
        self._set(family=Family(type(self).__name__.lower(), derivation), values=values)


def adopt(expressions: list[Expr], arguments: Mapping[Expr, Expr] | None = None) -> tuple[list[Expr], Values]:
    """A user's expressions in our notation, with names that none of our symbols has, and what those stand for.

    ``arguments`` maps the symbols that the user's function was called with to ours.
    """
    arguments = dict(arguments or {})
    together = sympy.Tuple(*expressions).replace(sympy.rf, rising).replace(sympy.ff, falling)
    free = sorted(together.free_symbols - set(arguments), key=sympy.default_sort_key)
    bound = sorted(together.atoms(Symbol) - together.free_symbols, key=sympy.default_sort_key)
    parameters = {symbol: Symbol(f"p{place}") for place, symbol in enumerate(free)}
    indices = {symbol: Symbol(f"i{place}", integer=True) for place, symbol in enumerate(bound)}
    values = {ours.name: theirs for theirs, ours in parameters.items()}
    return list(together.xreplace(arguments | parameters | indices)), values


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
    return exact(_called(function, name, numbers), name)


def agrees(value: Expr, function: Callable[..., Any], *numbers: int) -> bool:
    """Whether the function gives at numbers what its formula does: a test such as ``n == k`` fails at symbols.

    Decimals in it are read exactly in the formula but give floats at numbers, and then nothing is compared.
    """
    try:
        given = _called(function, "", numbers)
        return (isinstance(given, Expr) and given.has(sympy.Float)) or is_zero(value - exact(given, ""))
    except GibbsError:
        return False


def _called(function: Callable[..., Any], name: str, numbers: tuple[int, ...]) -> Any:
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
