"""The weights of a mixture over infinitely many numbers of species, when their sum does not close.

V(n, k) is the sum over xi of prior(xi) w(xi), where w is Fisher's weight. Each factor xi - i of w, and each factor
1/(|alpha| xi + i), is log-concave in log(xi). So past any point X, w(xi + 1)/w(xi) is at most the greater of 1 and
its last value. With a bound below 1 on the ratio of the prior, the rest of the sum is under a geometric series.
"""

from contextlib import suppress
from functools import lru_cache
from operator import mul
from typing import Any

from flint import arb, ctx, fmpz_poly
from sympy import Expr, Function, Lambda, Sum, oo
from sympy.core.function import AppliedUndef

from ...arithmetic import working_precision
from ...errors import GibbsError, OutOfScope, TooLarge
from ...evaluation.formula import compiled_formula
from ...numerics.tails import geometric_tail, ratio_bound
from ..calculation import BALLS
from ..formulas import symbols
from ..formulas.derivation import Derivation, fisher_weight
from ..formulas.enclosed_weight import EnclosedWeight
from ..formulas.family import Family, Shortcut, always, never
from ..formulas.symbols import k, n, r, xi

# Terms are kept in blocks, which all the weights of a row share. The caches hold about 100 MB at most.
_BLOCK, _REMEMBERED = 128, 4096
# A million terms take some ten seconds.
_MOST_BLOCKS = 2**13
# After this many blocks, a dozen more that are spread out to the limit tell whether the sum will end in time.
_LOOK_AHEAD = 64


class mixture_weight(EnclosedWeight):
    """``mixture_weight(n, k, alpha, Lambda(xi, prior))``. ``.rewrite(Sum)`` writes it out."""

    nargs = 4

    def _eval_rewrite_as_Sum(self, size: Expr, blocks: Expr, alpha: Expr, prior: Lambda, **hints: Any) -> Expr:
        (species,) = prior.variables
        fisher = fisher_weight(symbols.alpha).xreplace({n: size, k: blocks, xi: species, symbols.alpha: alpha})
        return Sum(prior.expr * fisher, (species, blocks, oo))

    @staticmethod
    def enclose(n: Expr, k: Expr, alpha: Expr, prior: Lambda) -> arb:
        mixture_weight.require(n, k, -alpha)
        if _prior_ratio(prior) is None:
            return BALLS.number(mixture_weight(n, k, alpha, prior).rewrite(Sum))
        return BALLS.number(-alpha) ** int(k) * _summed(int(n), int(k), alpha, prior, ctx.prec)


def open_family(alpha: Expr, prior: Expr) -> Family:
    """The mixture with this prior, an expression in xi.

    falling(xi, k) falling(xi - k, r) = falling(xi, k + r), so a moment of the number unseen is one more weight.
    That is used where the prior falls geometrically, and so every moment is finite.
    """
    weight = mixture_weight(n, k, alpha, Lambda(xi, prior))
    moment = weight.xreplace({k: k + r}) / ((-alpha) ** r * weight)
    is_known = prior.free_symbols == {xi} and not prior.has(AppliedUndef)
    when = always if is_known and _prior_ratio(Lambda(xi, prior)) is not None else never
    shortcut = Shortcut("unseen-moment", Derivation.unseen_moment, moment, (alpha < 0, r >= 0), when)
    return Family("mixture", Derivation(alpha, weight, prior), shortcuts=(shortcut,))


def check_series(prior: Expr) -> None:
    """Raise if an enclosure shows that the prior does not add up to 1."""
    if prior.free_symbols - {xi}:
        return
    with suppress(OutOfScope, TooLarge), working_precision(128):
        total = BALLS.number(Sum(prior, (xi, 1, oo)))
        if not total.contains(1):
            shown = total.str(15, radius=False)
            raise GibbsError(f"the probabilities in prior add up to {shown} over 1, 2, ... species, not to 1")


@lru_cache(maxsize=2**15)  # The mean, the variance and the quantiles of a law use the same row of weights.
def _summed(n: int, k: int, alpha: Expr, prior: Lambda, precision: int) -> arb:
    """The sum of prior(xi) xi!/(|alpha| xi)_n times 1/(xi - k)!."""

    def products(block: int) -> list[arb]:
        place, offset = divmod(block * _BLOCK - k, _BLOCK)
        second = (_reciprocals(place, precision) + _reciprocals(place + 1, precision))[offset : offset + _BLOCK]
        return list(map(mul, _terms(n, alpha, prior, block, precision), second))

    total, first = arb(0), k // _BLOCK
    for block in range(first, first + _MOST_BLOCKS):
        terms, last = products(block), (block + 1) * _BLOCK - 1
        total += sum(terms)
        if last > max(k, _BLOCK) and terms[-1] < total * arb(2) ** -precision:
            ratio = _ratio_from(last, n, k, alpha, prior)
            if ratio < 1:
                return total + geometric_tail(terms[-1] * ratio, ratio)
        if block == first + _LOOK_AHEAD:
            ahead = [sum(products(first + 2**i)) for i in range(_MOST_BLOCKS.bit_length())]
            if ahead[-1] > _MOST_BLOCKS * _BLOCK * (total + sum(ahead)) * arb(2) ** -precision:
                break
    raise TooLarge(f"certifying this weight would take over {_MOST_BLOCKS * _BLOCK:,} terms of the prior")


@lru_cache(maxsize=_REMEMBERED)
def _terms(n: int, alpha: Expr, prior: Lambda, block: int, precision: int) -> list[arb]:
    species, size = range(max(block * _BLOCK, 1), (block + 1) * _BLOCK), BALLS.number(-alpha)
    chances = BALLS.table(prior(xi), "xi", species[0], species[-1], {})
    terms = [p * arb.fac_ui(x) / _rising(size * x, n) for x, p in zip(species, chances, strict=True)]
    return [arb(0)] * (block == 0) + terms


@lru_cache(maxsize=_REMEMBERED)
def _reciprocals(block: int, precision: int) -> list[arb]:
    """1/i!, which is 0 for negative i."""
    return [arb(i + 1).rgamma() for i in range(block * _BLOCK, (block + 1) * _BLOCK)]


def _rising(x: arb, n: int) -> arb:
    return ((x + n).lgamma() - x.lgamma()).exp()


def _ratio_from(x: int, n: int, k: int, alpha: Expr, prior: Lambda) -> arb:
    """A bound on the ratio of each term after x to the one before."""
    size, polynomials = BALLS.number(-alpha), _prior_ratio(prior)
    assert polynomials is not None
    fisher = x * _rising(size * (x - 1), n) / ((x - k) * _rising(size * x, n))
    return ratio_bound(*polynomials, x) * fisher.max(1)


@lru_cache(maxsize=64)
def _prior_ratio(prior: Lambda) -> tuple[fmpz_poly, fmpz_poly] | None:
    """The term ratio of the prior past its first block, if it is rational and tends to less than 1."""
    ratio = compiled_formula(prior(xi)).ratio("xi", _BLOCK, None, {})
    if ratio is None:
        return None
    up, down = ((polynomial.degree(), abs(polynomial.leading_coefficient())) for polynomial in ratio)
    return ratio if up < down else None


ANY_MIXTURE = open_family(symbols.alpha, Function("p")(xi))
