"""Maximum likelihood: the one inexact step. The scores are solved numerically, and the roots rounded.

The arithmetic is Arb's, because in a large sample the digamma functions cancel by more than a float can hold.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar

from flint import arb
from sympy import Expr, Rational, S

from ..arithmetic import to_ball, whole, working_precision
from ..errors import FitAtEdge, GibbsError, NoMaximum, OutOfScope
from ..samples import Sample, as_sample
from .formulas.sizes import are_whole

if TYPE_CHECKING:
    from .model import Model

M = TypeVar("M", bound="Model")

# A parameter gets the fewest digits that lose under 10^-7 of log-likelihood, which is a move of about 1/2000 of
# its standard error. From 6 digits on, a loss of 10^-3 (1/20 of it) is accepted: long fractions slow exact work.
_NEGLIGIBLE_LOSS, _SHORT, _SMALL_LOSS = 1e-7, 6, 1e-3
_MOST_DIGITS = 30
# The profile likelihood of alpha is not known to have one maximum, so its slope is looked at in so many places.
_GRID = 16


def fit(family: type[M], sample: Any, n: Any, k: Any) -> M:
    """The fitted model of this class, from a sample or, where the likelihood needs no more, from n and k."""
    methods = {"Gnedin": _gnedin, "Dirichlet": _dirichlet, "PitmanYor": _pitman_yor}
    method = next((methods[base.__name__] for base in family.__mro__ if base.__name__ in methods), None)
    if method is None:
        raise OutOfScope(f"{family.__name__} cannot be fitted: give its parameters. {', '.join(methods)} can")
    if (sample is None) == (n is None) or (n is None) != (k is None):
        raise GibbsError("fit needs either a sample, or both n= and k=")
    if sample is None and method is _pitman_yor:
        raise GibbsError("alpha cannot be fitted from n and k alone: give the counts, or alpha and theta")
    sample = _any_sample(n, k) if sample is None else as_sample(sample)
    # When theta is near n^2, the score is about 1/n^4 of its terms.
    with working_precision(128 + 6 * sample.n.bit_length()):
        return method(family, sample)


def _any_sample(n: Any, k: Any) -> Sample:
    n, k = whole(n, "n", least=1), whole(k, "k", least=1)
    if not are_whole(n, k) or k > n:
        raise GibbsError(f"fit needs whole numbers with k <= n, not n = {n} and k = {k}")
    return Sample([(1, k - 1), (n - k + 1, 1)])


def _gnedin(build: Callable[..., M], sample: Sample) -> M:
    """The best gamma, with zeta = 0. gamma times its score falls, so there is one root."""
    _require_maximum(sample, one_species="gamma tends to 1", all_different="gamma tends to 0")
    n, k = sample.n, sample.k

    def score(gamma: arb) -> arb:
        return 1 / gamma - _reciprocals(1 - gamma, k - 1) - _reciprocals(gamma + n - k, k)

    return _shortest(_root(score, arb(0), arb(1), sample), build, sample)


def _dirichlet(build: Callable[..., M], sample: Sample) -> M:
    """The theta at which k species are expected."""
    _require_maximum(sample, one_species="theta tends to 0", all_different="theta tends to infinity")
    return _shortest(_best_theta(arb(0), sample), build, sample)


def _pitman_yor(build: Callable[..., M], sample: Sample) -> M:
    """The best alpha in [0, 1), each taken with its best theta."""
    _require_maximum(sample, "theta tends to -alpha", "theta tends to infinity, or alpha to 1")

    def with_best_theta(alpha: Expr) -> M:
        return build(alpha, _decimal(_best_theta(to_ball(alpha), sample), _MOST_DIGITS))

    def rounded(best: arb) -> M:
        alpha = S.Zero if best == 0 else _shortest(best, with_best_theta, sample).alpha
        return _shortest(_best_theta(to_ball(alpha), sample), lambda theta: build(alpha, theta), sample)

    model = max(map(rounded, _alpha_maxima(sample)), key=lambda each: each.log_likelihood(sample, _MOST_DIGITS))
    if model.alpha == 0:
        message = "the likelihood is greatest at the edge of the domain, alpha = 0, where Pitman-Yor is Dirichlet"
        warnings.warn(message, FitAtEdge, stacklevel=4)
    return model


def _require_maximum(sample: Sample, one_species: str, all_different: str) -> None:
    if sample.n == 1:
        raise NoMaximum("no parameters can be fitted to one individual: they all give it likelihood 1")
    if sample.k in (1, sample.n):
        cause, edge = ("is of one species", one_species) if sample.k == 1 else ("is a new species", all_different)
        raise NoMaximum(
            f"the likelihood has no maximum: every individual {cause}, so it keeps rising to the edge of the domain, "
            f"as {edge}. Choose the parameters yourself"
        )


def _alpha_maxima(sample: Sample) -> list[arb]:
    """The local maxima of the profile likelihood, which falls to minus infinity at alpha = 1."""

    def score(alpha: arb) -> arb:
        theta, k = _best_theta(alpha, sample), sample.k
        opening = k * (k - 1) / (2 * theta) if alpha == 0 else (k - 1 - theta * _opening(alpha, theta, k)) / alpha
        return opening - sum(count * _reciprocals(1 - alpha, size - 1) for size, count in sample.histogram)

    grid = [arb(i) / _GRID for i in range(_GRID + 1)]
    rises = [*(score(alpha) > 0 for alpha in grid[:-1]), False]
    turns = (ends for ends, (before, after) in zip(pairwise(grid), pairwise(rises), strict=True) if before > after)
    return [*([] if rises[0] else [arb(0)]), *(_root(score, low, high, sample) for low, high in turns)]


def _best_theta(alpha: arb, sample: Sample) -> arb:
    """The root of the score in theta, which is sought by log(theta + alpha)."""

    def score(log: arb) -> arb:
        theta = log.exp() - alpha
        return _opening(alpha, theta, sample.k) - _reciprocals(theta + 1, sample.n - 1)

    # theta + alpha is at least 1/log(n) and at most about n^2/2.
    reach = 4 + 2 * arb(sample.n).log()
    return (_root(score, -reach, reach, sample).exp() - alpha).mid()


def _opening(alpha: arb, theta: arb, k: int) -> arb:
    """1/(theta + alpha) + ... + 1/(theta + (k - 1) alpha)."""
    return (k - 1) / theta if alpha == 0 else _reciprocals(theta / alpha + 1, k - 1) / alpha


def _reciprocals(x: arb, count: int) -> arb:
    """1/x + ... + 1/(x + count - 1)."""
    return (x + count).digamma() - x.digamma()


def _root(score: Callable[[arb], arb], low: arb, high: arb, sample: Sample) -> arb:
    """Where the score turns from positive to negative, by bisection to far below a standard error."""
    for _ in range(32 + sample.n.bit_length()):
        middle = ((low + high) / 2).mid()
        low, high = (middle, high) if score(middle) > 0 else (low, middle)
    return ((low + high) / 2).mid()


def _shortest(best: arb, build: Callable[[Expr], M], sample: Sample) -> M:
    """The model at the shortest decimal that is legal and as good as ``best``."""
    ideal = build(_decimal(best, _MOST_DIGITS))
    most = ideal.log_likelihood(sample, _MOST_DIGITS)
    for digits in range(1, _MOST_DIGITS):
        with suppress(GibbsError):  # Rounding may leave the domain.
            model = build(_decimal(best, digits))
            if most - model.log_likelihood(sample, _MOST_DIGITS) < (
                _NEGLIGIBLE_LOSS if digits < _SHORT else _SMALL_LOSS
            ):
                return model
    return ideal


def _decimal(x: arb, digits: int) -> Expr:
    return Rational(x.mid().str(digits, radius=False, more=True))
