"""Two models with 0 < alpha < 1 whose weights are integrals. They stay as named functions until digits are asked."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from flint import arb, ctx
from sympy import Dummy, Expr, Integral, S, Sum, Symbol, exp, factorial, oo
from sympy import gamma as gamma_function

from ..calculation import BALLS
from ..formulas.derivation import Derivation
from ..formulas.enclosed_weight import EnclosedWeight
from ..formulas.family import Condition, Family
from ..formulas.symbols import alpha, k, n
from ..model import Model
from .integrals import stable_integral, tilted_integral


class ngg_weight(EnclosedWeight):
    """``ngg_weight(n, k, alpha, beta)``. ``.rewrite(Integral)`` writes it out."""

    nargs = 4

    def _eval_rewrite_as_Integral(self, n: Expr, k: Expr, alpha: Expr, beta: Expr, **hints: Any) -> Expr:
        u = Dummy("u", positive=True)
        integral = Integral((1 - (beta / u) ** (1 / alpha)) ** (n - 1) * u ** (k - 1) * exp(-u), (u, beta, oo))
        return exp(beta) * alpha ** (k - 1) / gamma_function(n) * integral

    @staticmethod
    def enclose(n: Expr, k: Expr, alpha: Expr, beta: Expr) -> arb:
        """The integral, after the substitution u = beta (1 + e^y)^alpha."""
        ngg_weight.require(n, k, n - k + 1, alpha, 1 - alpha, beta)
        return _ngg(int(n), int(k), alpha, beta, ctx.prec)


class stable_weight(EnclosedWeight):
    """``stable_weight(n, k, alpha, t)``. ``.rewrite(Sum)`` writes it out, from the series of the stable density."""

    nargs = 4

    def _eval_rewrite_as_Sum(self, n: Expr, k: Expr, alpha: Expr, t: Expr, **hints: Any) -> Expr:
        i = Dummy("i", integer=True)
        term = (-(t**-alpha)) ** i / factorial(i)
        above, below = (Sum(term / gamma_function(order - i * alpha), (i, 0, oo)) for order in (n - k * alpha, 0))
        return (alpha * t**-alpha) ** k * above / below

    @staticmethod
    def enclose(n: Expr, k: Expr, alpha: Expr, t: Expr) -> arb:
        """The integral over p is t^(k alpha - n) Gamma(n - k alpha) times the density integrated n - k alpha times."""
        stable_weight.require(n, k, n - k + 1, alpha, 1 - alpha, t)
        above, below = (_stable(order, alpha, t, ctx.prec) for order in (n - k * alpha, S.Zero))
        return BALLS.number(alpha) ** int(k) / BALLS.number(t) ** int(n) * above / below


# The mean, the variance and the quantiles of a law use the same row of weights. This holds a few such rows.
_REMEMBERED = 2**15


@lru_cache(maxsize=_REMEMBERED)
def _ngg(n: int, k: int, alpha: Expr, beta: Expr, precision: int) -> arb:
    a, b = BALLS.number(alpha), BALLS.number(beta)
    return (a * b) ** k / arb(n).gamma() * tilted_integral(n, k, a, b)


@lru_cache(maxsize=_REMEMBERED)
def _stable(order: Expr, alpha: Expr, t: Expr, precision: int) -> arb:
    return stable_integral(*map(BALLS.number, (order, alpha, t)))


def _family(name: str, weight: type[EnclosedWeight], second: str) -> Family:
    parameter = Symbol(second, real=True)
    domain = (
        Condition(alpha > 0, "alpha", "it must be in (0, 1)"),
        Condition(alpha < 1, "alpha", "it must be in (0, 1)"),
        Condition(parameter > 0, second, "it must be positive"),
    )
    return Family(name, Derivation(alpha, weight(n, k, alpha, parameter)), domain)


@dataclass(frozen=True, repr=False)
class NormalizedGeneralizedGamma(Model):
    """The stable partition, tilted by exp(-beta^(1/alpha) T), for 0 < alpha < 1 and beta > 0.

    >>> model = NormalizedGeneralizedGamma("0.8", "1.2")
    >>> model.weight(3, 2), model.species(500).pmf(10, digits=10)
    (ngg_weight(3, 2, 4/5, 6/5), 8.984618038e-11)
    """

    alpha: Expr
    beta: Expr
    family = _family("normalized-generalized-gamma", ngg_weight, "beta")


@dataclass(frozen=True, repr=False)
class StablePoissonKingman(Model):
    """The partition of a stable subordinator, given that its total mass is t, for 0 < alpha < 1 and t > 0.

    >>> StablePoissonKingman("1/2", 1).weight(2, 2, digits=10)
    0.5456413608
    """

    alpha: Expr
    t: Expr
    family = _family("stable-poisson-kingman", stable_weight, "t")
