"""Models whose formulas come from the user, and so may use any names."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import sympy
from sympy import Expr, Symbol

from ..notation import falling, rising
from .derivation import Derivation
from .family import Family
from .model import Model
from .symbols import Values


@dataclass(frozen=True, init=False, repr=False)
class OwnModel(Model):
    """A model that is a family of its own."""

    alpha: Expr
    _family: Family = field(repr=False)
    _values: tuple[tuple[str, Expr], ...] = field(repr=False)

    @property
    def family(self) -> Family:
        return self._family

    @property
    def values(self) -> Values:
        return dict(self._values)

    def _derive(self, derivation: Derivation, values: Values) -> None:
        self._set(_family=Family(type(self).__name__.lower(), derivation), _values=tuple(values.items()))


def adopt(expressions: list[Expr], letters: Mapping[Expr, Expr] | None = None) -> tuple[list[Expr], Values]:
    """A user's expressions in our notation, with names that no letter of ours has, and what those stand for.

    ``letters`` maps the symbols that the user's function was called with to ours.
    """
    letters = dict(letters or {})
    together = sympy.Tuple(*expressions).replace(sympy.rf, rising).replace(sympy.ff, falling)
    free = sorted(together.free_symbols - set(letters), key=sympy.default_sort_key)
    bound = sorted(together.atoms(Symbol) - together.free_symbols, key=sympy.default_sort_key)
    parameters = {symbol: Symbol(f"p{place}") for place, symbol in enumerate(free)}
    indices = {symbol: Symbol(f"i{place}", integer=True) for place, symbol in enumerate(bound)}
    values = {ours.name: theirs for theirs, ours in parameters.items()}
    return list(together.xreplace(letters | parameters | indices)), values
