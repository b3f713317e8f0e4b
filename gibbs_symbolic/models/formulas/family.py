"""A family of models as data: its weights, the domain of its parameters, and its shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sympy import Expr, Ge, Le, S, Symbol, oo

from ...errors import GibbsError
from .derivation import Derivation
from .symbols import M, Values

Quantity = Callable[[Derivation], Expr]
"""A method of `Derivation`, which stands for the quantity that it derives."""


@dataclass(frozen=True)
class Condition:
    """One inequality of a family's domain, with the parameter to blame and the words for what is allowed."""

    holds: Expr
    parameter: str
    allowed: str

    def allows(self, values: Values) -> bool:
        """Whether these values meet the condition. Symbols pass, whatever their assumptions."""
        return _allows(self.holds, *(values[symbol.name] for symbol in _parameters(self.holds)))

    def check(self, values: Values) -> None:
        if not self.allows(values):
            raise GibbsError(f"{self.parameter} = {values[self.parameter]} is not allowed: {self.allowed}")


@lru_cache(maxsize=64)
def _parameters(holds: Expr) -> tuple[Symbol, ...]:
    return tuple(holds.free_symbols)


@lru_cache(maxsize=256)  # SymPy takes longer over one comparison than a small lookup takes in all.
def _allows(holds: Expr, *values: Expr) -> bool:
    if not all(value.is_number for value in values):
        return True
    bound = dict(zip(_parameters(holds), values, strict=True))
    return all(value.is_real for value in values) and holds.xreplace(bound) == S.true


def between(low: Any, symbol: Expr, high: Any = oo) -> tuple[Expr, ...]:
    """low <= symbol <= high, for a domain. SymPy would spend milliseconds on trying to decide each."""
    return (Ge(symbol, low, evaluate=False), *(() if high is oo else (Le(symbol, high, evaluate=False),)))


def always(values: Values, certified: bool) -> bool:
    return True


def never(values: Values, certified: bool) -> bool:
    return False


@dataclass(frozen=True)
class Shortcut:
    """An expression equal to a quantity's general one, on the family's domain and where ``domain`` holds.

    It may be linear in M, the mean number of new species. It is taken ``when(values, certified)``, and only
    at the values of ``only_at``.
    """

    name: str
    quantity: Quantity
    expression: Expr
    domain: tuple[Expr, ...] = ()
    when: Callable[[Values, bool], bool] = always
    only_at: tuple[tuple[Symbol, int], ...] = ()

    def applies(self, values: Values, certified: bool) -> bool:
        return self.when(values, certified) and all(values[symbol.name] == x for symbol, x in self.only_at)


@dataclass(frozen=True)
class ThreeTerms:
    """The recurrence below f(x-1) + at f(x) + above f(x+1) = 0 of a quantity f, for x = ``index`` >= 1."""

    name: str
    quantity: Quantity
    index: Expr
    below: Expr
    at: Expr
    above: Expr
    domain: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class Family:
    """What a model supplies. The first shortcut that applies is taken, else the general derivation.

    ``chain`` is (start, step, total), if a new species has chance (start + j step)/(total + i) after j among i more.

    A family with shortcuts or recurrences enters itself in `FAMILIES`, and so in `gibbs verify`. Its module builds it
    on import. Later families of that name must be instances of it, as each mixture is of the one with any prior.
    """

    name: str
    derivation: Derivation
    domain: tuple[Condition, ...] = ()
    shortcuts: tuple[Shortcut, ...] = ()
    recurrences: tuple[ThreeTerms, ...] = ()
    chain: tuple[Expr, Expr, Expr] | None = None

    def __post_init__(self) -> None:
        if self.shortcuts or self.recurrences:
            FAMILIES.setdefault(self.name, self)

    def route(self, quantity: Quantity, values: Values, certified: bool) -> Expr:
        """The expression by which to compute the quantity at these values."""
        for shortcut in self.shortcuts:
            if shortcut.quantity is quantity and shortcut.applies(values, certified):
                return shortcut.expression
        return derived(self.derivation, quantity)

    def recurrence(self, quantity: Quantity) -> ThreeTerms | None:
        return next((each for each in self.recurrences if each.quantity is quantity), None)


FAMILIES: dict[str, Family] = {}


@lru_cache(maxsize=1024)
def linear_parts(expression: Expr) -> tuple[Expr, Expr | None]:
    """The part that is free of the mean M, and the coefficient of M if there is one."""
    return (expression.xreplace({M: 0}), expression.diff(M)) if expression.has(M) else (expression, None)


@lru_cache(maxsize=512)  # A family has about twenty quantities; each mixture is a separate family.
def derived(derivation: Derivation, quantity: Quantity) -> Expr:
    """The general expression of a quantity."""
    return quantity(derivation)
