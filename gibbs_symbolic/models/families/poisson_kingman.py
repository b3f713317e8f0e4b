"""Two models with 0 < alpha < 1 whose weights are integrals. They stay as named functions until digits are asked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import isqrt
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
from .integrals import stable_integrals, tilted_integrals


class ngg_weight(EnclosedWeight):
    """``ngg_weight(n, k, alpha, beta)``. ``.rewrite(Integral)`` writes it out."""

    nargs = 4

    def _eval_rewrite_as_Integral(self, n: Expr, k: Expr, alpha: Expr, beta: Expr, **hints: Any) -> Expr:
        u = Dummy("u", positive=True)
        integral = Integral((1 - (beta / u) ** (1 / alpha)) ** (n - 1) * u ** (k - 1) * exp(-u), (u, beta, oo))
        return exp(beta) * alpha ** (k - 1) / gamma_function(n) * integral

    @classmethod
    def enclose_row(cls, n: Expr, ks: range, *parameters: Expr) -> Iterator[arb]:
        """The integrals, after the substitution u = beta (1 + e^y)^alpha."""
        alpha, beta = parameters
        cls.require(n, S(ks[0]), n - ks[-1] + 1, alpha, 1 - alpha, beta)
        for stretch in _stretches(ks, lambda k: k):
            yield from _ngg(int(n), stretch, alpha, beta, ctx.prec)


class stable_weight(EnclosedWeight):
    """``stable_weight(n, k, alpha, t)``. ``.rewrite(Sum)`` writes it out, from the series of the stable density."""

    nargs = 4

    def _eval_rewrite_as_Sum(self, n: Expr, k: Expr, alpha: Expr, t: Expr, **hints: Any) -> Expr:
        i = Dummy("i", integer=True)
        term = (-(t**-alpha)) ** i / factorial(i)
        above, below = (Sum(term / gamma_function(order - i * alpha), (i, 0, oo)) for order in (n - k * alpha, 0))
        return (alpha * t**-alpha) ** k * above / below

    @classmethod
    def enclose_row(cls, n: Expr, ks: range, *parameters: Expr) -> Iterator[arb]:
        """The integral over p is t^(k alpha - n) Gamma(n - k alpha) times the density integrated n - k alpha times."""
        alpha, t = parameters
        cls.require(n, S(ks[0]), n - ks[-1] + 1, alpha, 1 - alpha, t)
        for stretch in _stretches(ks, lambda k: int(n - k * alpha) // 2):
            a, below = BALLS.number(alpha), BALLS.number(t) ** int(n) * _stable(0, range(1), alpha, t, ctx.prec)[0]
            integrals = _stable(int(n), stretch, alpha, t, ctx.prec)
            yield from (a**k * integral / below for k, integral in zip(stretch, integrals, strict=True))


def _stretches(ks: range, size: Callable[[int], int]) -> Iterator[range]:
    """Parts of a row whose integrands peak within a few widths of each other. That width goes as the root of a size."""
    while ks:
        length = 1 + 8 * isqrt(max(size(ks[0]) - 16, 0))
        yield ks[:length]
        ks = ks[length:]


# The mean, the variance and the quantiles of a law use the same stretches of weights.
_REMEMBERED = 256


@lru_cache(maxsize=_REMEMBERED)
def _ngg(n: int, ks: range, alpha: Expr, beta: Expr, precision: int) -> list[arb]:
    a, b, below = BALLS.number(alpha), BALLS.number(beta), arb(n).gamma()
    return [(a * b) ** k / below * integral for k, integral in zip(ks, tilted_integrals(n, ks, a, b), strict=True)]


@lru_cache(maxsize=_REMEMBERED)
def _stable(n: int, ks: range, alpha: Expr, t: Expr, precision: int) -> list[arb]:
    return stable_integrals(n, ks, BALLS.number(alpha), BALLS.number(t))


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
