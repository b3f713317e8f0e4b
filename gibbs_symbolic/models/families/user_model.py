"""Models whose formulas come from the user, and so may use any names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import sympy
from sympy import Expr, Symbol

from ...notation import falling, rising
from ..formulas.derivation import Derivation
from ..formulas.family import Family
from ..formulas.symbols import Values
from ..model import Model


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
