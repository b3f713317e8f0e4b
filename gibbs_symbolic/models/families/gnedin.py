"""Gnedin's model of finitely many species, with one parameter or two."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from flint import arb, fmpz
from sympy import Expr, S, oo

from ...samples import Sample
from ..fitting import reciprocals, require_maximum, root, shortest
from ..formulas.family import Family
from ..formulas.symbols import Values, gamma, k, r, zeta
from ..laws.formula_laws import UnseenLaw
from ..laws.law import Law
from ..model import Model
from ..state import State
from .gnedin_formulas import FIRST_NOT_POSITIVE, ONE_PARAMETER, TWO_PARAMETERS, TWO_ROOTS, opens


@dataclass(frozen=True, repr=False)
class Gnedin(Model):
    """alpha = -1, and a new species has chance (k^2 - gamma k + zeta)/(n^2 + gamma n + zeta).

    With zeta = 0 it needs 0 < gamma < 1. Otherwise gamma > 0, and i^2 - gamma i + zeta must be positive at
    i = 1, 2, ..., for ever or up to a root, which is then the greatest possible number of species.

    >>> Gnedin("1/2").given(n=4, k=2).new_species(2).table()
    {0: 49/66, 1: 7/33, 2: 1/22}
    """

    gamma: Expr
    zeta: Expr = S.Zero
    alpha = S.NegativeOne

    def __repr__(self) -> str:
        return f"Gnedin(gamma={self._shown('gamma')})" if self.zeta is S.Zero else super().__repr__()

    @cached_property
    def _roots(self) -> Values:
        """The two roots of i^2 - gamma i + zeta, if zeta is not 0 and they are rational."""
        if self.zeta is S.Zero or not (self.gamma.is_Rational and self.zeta.is_Rational):
            return {}
        square = self.gamma**2 - 4 * self.zeta
        if square < 0 or not fmpz(square.p * square.q).is_square():
            return {}
        return {"u": (self.gamma - square**S.Half) / 2, "v": (self.gamma + square**S.Half) / 2}

    @property
    def family(self) -> Family:
        if self.zeta is S.Zero:
            return ONE_PARAMETER
        return TWO_ROOTS if self._roots else TWO_PARAMETERS

    @cached_property
    def values(self) -> dict[str, Any]:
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
        """The law of the number j unseen, which falls like j^-(1 + gamma + n - k) unless the species are bounded."""
        repeats, most = state["n"] - state["k"], self.most_species
        if self.zeta is S.Zero:
            return UnseenLaw.of(name, state, tail=repeats + 1)  # Below 1, any gamma gives the same whole orders.
        if self.gamma.is_number and self.zeta.is_number:
            return UnseenLaw.of(name, state, most, tail=repeats + self.gamma if most is oo else oo)
        return UnseenLaw.of(name, state, tail=repeats + self.gamma, unless=opens(k, k + r - 1))

    @classmethod
    def _estimate(cls, sample: Sample) -> Self:
        """The best gamma, with zeta = 0. gamma times its score falls, so there is one root."""
        require_maximum(sample, one_species="gamma tends to 1", all_different="gamma tends to 0")
        n, k = sample.n, sample.k

        def score(gamma: arb) -> arb:
            return 1 / gamma - reciprocals(1 - gamma, k - 1) - reciprocals(gamma + n - k, k)

        return shortest(root(score, arb(0), arb(1), sample), cls, sample)
