"""Gnedin's model of finitely many species, with one parameter or two."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import flint
from sympy import Expr, S, oo

from ...arithmetic import exact
from ..formulas.family import Family
from ..formulas.symbols import Values, gamma, k, r, zeta
from ..laws.formula_laws import UnseenLaw
from ..laws.law import Law
from ..model import Model
from ..state import State
from .gnedin_formulas import FIRST_NOT_POSITIVE, ONE_PARAMETER, TWO_PARAMETERS, TWO_ROOTS, opens


@dataclass(frozen=True, init=False, repr=False)
class Gnedin(Model):
    """alpha = -1, and a new species has chance (k^2 - gamma k + zeta)/(n^2 + gamma n + zeta).

    With zeta = 0 it needs 0 < gamma < 1. Otherwise gamma > 0, and i^2 - gamma i + zeta must be positive at
    i = 1, 2, ..., for ever or up to a root, which is then the greatest possible number of species.

    >>> Gnedin("1/2").given(n=4, k=2).new_species(2).table()
    {0: 49/66, 1: 7/33, 2: 1/22}
    """

    gamma: Expr
    zeta: Expr
    alpha = S.NegativeOne

    def __init__(self, gamma: Any, zeta: Any = 0) -> None:
        self._set(gamma=exact(gamma, "gamma"), zeta=exact(zeta, "zeta"))
        self._check_domain()

    def __repr__(self) -> str:
        return f"Gnedin(gamma={self.gamma})" if self.zeta is S.Zero else super().__repr__()

    @cached_property
    def _roots(self) -> Values:
        """The two roots of i^2 - gamma i + zeta, if zeta is not 0 and they are rational."""
        if self.zeta is S.Zero or not (self.gamma.is_Rational and self.zeta.is_Rational):
            return {}
        square = self.gamma**2 - 4 * self.zeta
        if square < 0 or not flint.fmpz(square.p * square.q).is_square():
            return {}
        return {"u": (self.gamma - square**S.Half) / 2, "v": (self.gamma + square**S.Half) / 2}

    @property
    def family(self) -> Family:
        if self.zeta is S.Zero:
            return ONE_PARAMETER
        return TWO_ROOTS if self._roots else TWO_PARAMETERS

    @property
    def values(self) -> Values:
        return {"gamma": self.gamma, "zeta": self.zeta, **self._roots}

    def _check_domain(self) -> None:
        for condition in (ONE_PARAMETER if self.zeta is S.Zero else TWO_PARAMETERS).domain:
            condition.check(self.values)

    @cached_property
    def most_species(self) -> Any:
        if self.zeta is S.Zero or not (self.gamma.is_number and self.zeta.is_number):
            return oo
        first = FIRST_NOT_POSITIVE.xreplace({gamma: self.gamma, zeta: self.zeta})
        return int(first) if first**2 - self.gamma * first + self.zeta == 0 else oo

    def _unseen(self, name: str, state: State) -> Law:
        """The chance of j unseen falls like j^-(1 + gamma + n - k), unless the number of species is bounded."""
        spare = state["n"] - state["k"]
        if self.zeta is S.Zero:
            return UnseenLaw.of(name, state, spare + 1)  # Below 1, any gamma gives the same whole orders.
        if self.gamma.is_number and self.zeta.is_number:
            return UnseenLaw.of(name, state, spare + self.gamma if self.most_species is oo else oo)
        return UnseenLaw.of(name, state, spare + self.gamma, unless=opens(k, k + r - 1))
