"""The weights of a mixture over infinitely many numbers of species, when their sum does not close.

V(n, k) is the sum over xi of prior(xi) w(xi), where w is Fisher's weight. Each factor xi - i of w, and each factor
1/(|alpha| xi + i), is log-concave in log(xi). So past any point X, w(xi + 1)/w(xi) is at most the greater of 1 and
its last value. With a bound below 1 on the ratio of the prior, the rest of the sum is under a geometric series.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import accumulate, chain, repeat
from operator import mul, sub, truediv
from typing import Any, NamedTuple

from flint import arb, arb_poly, ctx, fmpq, fmpz_poly
from sympy import Expr, Function, Lambda, S, Sum, oo
from sympy.core.function import AppliedUndef

from ...arithmetic import working_precision
from ...errors import GibbsError, OutOfScope, TooLarge
from ...evaluation.formula import compiled_formula
from ...numerics.locating import first_true, floor
from ...numerics.tails import geometric_tail, ratio_bound
from ...quantiles.analytic_term import AnalyticTerm
from ..calculation import BALLS
from ..formulas import symbols
from ..formulas.derivation import Derivation, fisher_weight
from ..formulas.enclosed_weight import EnclosedWeight
from ..formulas.family import Family, Shortcut, always, never
from ..formulas.symbols import k, n, r, xi

# Terms are kept in blocks, which all the weights of a row share. The caches hold about 100 MB at most.
_BLOCK, _REMEMBERED = 128, 4096
# A million terms take some ten seconds. None is taken past this many blocks.
_MOST_TERMS, _FURTHEST = 2**20, 2**40
# So many weights of a row are taken at once.
_STRETCH = 256
# A term that does not follow from its neighbour takes as long as this many that do.
_LEAST_STRIDE = 3
# A product of polynomials takes as long as so many sums.
_FEW_SUMS = 24
# So many factors are quicker than two logarithms of gamma functions.
_FEW_FACTORS = 40


class mixture_weight(EnclosedWeight):
    """``mixture_weight(n, k, alpha, Lambda(xi, prior))``. ``.rewrite(Sum)`` writes it out."""

    nargs = 4

    def _eval_rewrite_as_Sum(self, size: Expr, blocks: Expr, alpha: Expr, prior: Lambda, **hints: Any) -> Expr:
        (species,) = prior.variables
        fisher = fisher_weight(symbols.alpha).xreplace({n: size, k: blocks, xi: species, symbols.alpha: alpha})
        return Sum(prior.expr * fisher, (species, blocks, oo))

    @classmethod
    def enclose_row(cls, n: Expr, ks: range, *parameters: Expr) -> Iterator[arb]:
        alpha, prior = parameters
        cls.require(n, S(ks[0]), -alpha)
        if _prior_ratio(prior) is None:
            return (BALLS.number(cls(n, k, alpha, prior).rewrite(Sum)) for k in ks)
        size = BALLS.number(-alpha)
        stretches = (ks[start : start + _STRETCH] for start in range(0, len(ks), _STRETCH))
        totals = chain.from_iterable(_kept_row(int(n), stretch, alpha, prior, ctx.prec) for stretch in stretches)
        return (size**k * total for k, total in zip(ks, totals, strict=True))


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


@lru_cache(maxsize=256)  # Every ratio of weights divides by the sample's.
def _kept_row(n: int, ks: range, alpha: Expr, prior: Lambda, precision: int) -> list[arb]:
    return list(_row(n, ks, alpha, prior))


def _row(n: int, ks: range, alpha: Expr, prior: Lambda) -> Iterator[arb]:
    """For neighbouring k, the sums of f(xi) = prior(xi) falling(xi, k)/(|alpha| xi)_n.

    A greater k weighs large xi more. So the share that is left out below is greatest for the first k, and that above
    for the last. Where f is smooth, every h-th term is enough: see `_stride`.
    """
    first, last = (_extent(n, k, alpha, prior, ctx.prec) for k in (ks[0], ks[-1]))
    low, end = min(first.blocks[0], last.blocks[0]) * _BLOCK, max(first.blocks.stop, last.blocks.stop) * _BLOCK
    share, h = first.below + last.above, _stride(low, n, ks[-1], alpha, prior)
    if (end - low) // h > _MOST_TERMS:
        raise TooLarge(f"certifying this weight would take over {_MOST_TERMS:,} terms of the prior")
    sums: Iterator[tuple[arb, Any]]
    if h == 1:
        sums = _by_every_term(n, ks, range(low, end), alpha, prior)
    else:
        sums = _by_stride(n, ks, range(low + h // 2, end + h, h), alpha, prior)
        share += 12 * arb(2) ** -_accuracy()
    return (total + arb(0, (2 * share * (total + 3 * edges) + 3 * edges).abs_upper()) for total, edges in sums)


def _by_every_term(n: int, ks: range, species: range, alpha: Expr, prior: Lambda) -> Iterator[tuple[arb, int]]:
    """The sums of `_terms` over (xi - k)!. For many k they are one product of polynomials."""
    blocks = (_terms(n, alpha, prior, start // _BLOCK, ctx.prec) for start in species[::_BLOCK])
    terms, least = list(chain.from_iterable(blocks)), max(species[0] - ks[-1], 0)
    reciprocals = list(accumulate(range(least + 1, species.stop - ks[0]), truediv, initial=1 / arb.fac_ui(least)))
    if len(ks) < _FEW_SUMS:
        starts = (species[0] - k - least for k in ks)
        return ((sum(map(mul, terms[max(-i, 0) :], reciprocals[max(i, 0) :]), arb(0)), 0) for i in starts)
    product = arb_poly(terms[::-1]) * arb_poly(reciprocals)
    return ((product[species[-1] - k - least], 0) for k in ks)


def _by_stride(n: int, ks: range, species: range, alpha: Expr, prior: Lambda) -> Iterator[tuple[arb, arb]]:
    """h times the sum of every h-th term, and h times the terms at the two ends of their range."""
    h, k = species.step, ks[0]
    points = [*species, species[0] - fmpq(h, 2), species[-1] + fmpq(h, 2)]
    chance, size, factors = _analytic(prior, ctx.prec), BALLS.number(-alpha), list(map(arb, points))
    terms = [h * chance.value(x) * _rising(arb(x - k + 1), k) / _rising(size * x, n) for x in points]
    for k in ks:
        yield sum(terms[:-2]), terms[-2] + terms[-1]
        if k < ks[-1]:
            terms = list(map(mul, terms, map(sub, factors, repeat(arb(k)))))


def _accuracy() -> int:
    return int(3 * ctx.prec // 4 + 12)


def _stride(low: int, n: int, k: int, alpha: Expr, prior: Lambda) -> int:
    """An odd h for which h times every h-th term from ``low`` on has nearly the sum of all the terms.

    Both sums are midpoint rules for the integral of f from A = low - 1/2 to some B. There |f(x + iy)| is at most
    f(x) exp(C y^2/2). To C, each factor x - i adds 1/(A - i)^2, its partner 1/(x + i/|alpha|) takes 1/(A + i/|alpha|)^2
    away, and the prior adds its curvature. By residues on the rectangle of height 2 pi/(C h), either rule is within
    3 exp(-2 pi^2/(C h^2)) of the integral, relatively, plus h (f(A) + f(B)).
    """
    if low <= max(k + 1, _BLOCK):
        return 1
    x, partners = arb(low - 1), min(k, n)
    curvature = k / ((x - k) * x) - partners / ((x + partners / BALLS.number(-alpha)) * x)
    curvature += _analytic(prior, ctx.prec).curvature(low - 1)
    longest = (arb.pi() * (2 / (curvature * _accuracy() * arb.const_log2())).sqrt()).lower()
    return (floor(longest) - 1) | 1 if longest >= _LEAST_STRIDE else 1


@lru_cache(maxsize=64)
def _analytic(prior: Lambda, precision: int) -> AnalyticTerm:
    return AnalyticTerm(_BLOCK, BALLS.value(_in_xi(prior), {"xi": _BLOCK}), *_ratio_of(prior))


class _Extent(NamedTuple):
    """The blocks of terms that count, and bounds on the terms below and above them, relative to the sum of those."""

    blocks: range
    below: arb
    above: arb


@lru_cache(maxsize=2**12)
def _extent(n: int, k: int, alpha: Expr, prior: Lambda, precision: int) -> _Extent:
    """Found from the last term of some blocks. The peak is only guessed, since any term is a lower bound on the sum."""
    first = k // _BLOCK

    @cache
    def fisher(block: int) -> arb:
        return _last_term(n, alpha, prior, block, precision)[1] / arb.fac_ui(_last(block) - k)

    def chance(block: int) -> arb:
        return abs(_last_term(n, alpha, prior, block, precision)[0])

    def term(block: int) -> arb:
        return chance(block) * fisher(block)

    peak = first + first_true(lambda i: not term(first + i + 1) > term(first + i), None)
    least = term(peak).lower()
    if peak == first:  # A small sample has all its sum here.
        least = least.max(_terms(n, alpha, prior, max(k, 1) // _BLOCK, precision)[k % _BLOCK]).lower()
    small = least * arb(2) ** -_accuracy()

    def ends(block: int) -> bool:
        return block > 0 and _last(block) > k and term(block) < small and ratio_from(block) < 1

    def ratio_from(block: int) -> arb:
        return _ratio_from(_last(block), n, k, alpha, prior)

    if (top := peak + first_true(lambda i: ends(peak + i), None)) > _FURTHEST:
        raise TooLarge(f"this weight has terms that count past {_FURTHEST * _BLOCK:,} species, which is the limit")

    def is_skipped(mass: arb, start: int, i: int) -> bool:
        """Where w still rises, the terms before add up to at most w times the mass that the prior has left."""
        return bool(fisher(start + i) < fisher(start + i + 1) and fisher(start + i) * mass < small)

    low, below, mass = first, arb(0), arb(1)
    while skipped := first_true(lambda i: not is_skipped(mass, low, i), peak - low):  # noqa: B023
        low += skipped
        below += fisher(low - 1) * mass
        if low == 1 or not (ratio := ratio_bound(*_ratio_of(prior), _last(low - 1))) < 1 or 8 * skipped < peak - low:
            break
        mass = geometric_tail(chance(low - 1), ratio).abs_upper().min(1)
    return _Extent(range(low, top + 1), below / least, geometric_tail(term(top), ratio_from(top)) / least)


def _last(block: int) -> int:
    return (block + 1) * _BLOCK - 1


@lru_cache(maxsize=2 * _REMEMBERED)
def _last_term(n: int, alpha: Expr, prior: Lambda, block: int, precision: int) -> tuple[arb, arb]:
    x = _last(block)
    return BALLS.value(_in_xi(prior), {"xi": x}), arb.fac_ui(x) / _rising(BALLS.number(-alpha) * x, n)


@lru_cache(maxsize=_REMEMBERED)
def _terms(n: int, alpha: Expr, prior: Lambda, block: int, precision: int) -> list[arb]:
    species, size = range(max(block * _BLOCK, 1), (block + 1) * _BLOCK), BALLS.number(-alpha)
    chances = BALLS.table(_in_xi(prior), "xi", species[0], species[-1], {})
    factorials = accumulate(species[1:], mul, initial=arb.fac_ui(species[0]))
    terms = [p * f / _rising(size * x, n) for x, p, f in zip(species, chances, factorials, strict=True)]
    return [arb(0)] * (block == 0) + terms


@lru_cache(maxsize=64)
def _in_xi(prior: Lambda) -> Expr:
    return prior(xi)


def _rising(x: arb, n: int) -> arb:
    return x.rising(n) if n <= _FEW_FACTORS else ((x + n).lgamma() - x.lgamma()).exp()


def _ratio_from(x: int, n: int, k: int, alpha: Expr, prior: Lambda) -> arb:
    """A bound on the ratio of each term after x to the one before."""
    size = BALLS.number(-alpha)
    fisher = x * _rising(size * (x - 1), n) / ((x - k) * _rising(size * x, n))
    return ratio_bound(*_ratio_of(prior), x) * fisher.max(1)


def _ratio_of(prior: Lambda) -> tuple[fmpz_poly, fmpz_poly]:
    polynomials = _prior_ratio(prior)
    assert polynomials is not None
    return polynomials


@lru_cache(maxsize=64)
def _prior_ratio(prior: Lambda) -> tuple[fmpz_poly, fmpz_poly] | None:
    """The term ratio of the prior past its first block, if it is rational and tends to less than 1."""
    ratio = compiled_formula(prior(xi)).ratio("xi", _BLOCK, None, {})
    if ratio is None:
        return None
    up, down = ((polynomial.degree(), abs(polynomial.leading_coefficient())) for polynomial in ratio)
    return ratio if up < down else None


ANY_MIXTURE = open_family(symbols.alpha, Function("p")(xi))
