"""The two-parameter family of Pitman and Yor, with Dirichlet's model at alpha = 0 and Fisher's below it."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self

from flint import arb
from sympy import Expr, Ne, S, Sum, binomial, harmonic

from ...arithmetic import to_ball, whole
from ...errors import FitAtEdge, GibbsError
from ...notation import falling, rising
from ...samples import Sample
from ..fitting import MOST_DIGITS, decimal, reciprocals, require_maximum, root, shortest
from ..formulas.derivation import Derivation
from ..formulas.family import Condition, Family, Shortcut, between
from ..formulas.sizes import are_whole
from ..formulas.symbols import Values, a, alpha, i, j, k, m, n, r, s, theta
from ..laws.atomic_law import AtomicLaw
from ..laws.law import Law
from ..model import Model
from ..state import State

NEGATIVE_ALPHA = Condition(alpha < 0, "alpha", "it must be negative when the number of species is finite")
# Up to here, a sum of Stirling polynomials is multiplied out in a fraction of a second.
_SMALL_M = 20
# The profile likelihood of alpha is not known to have one maximum, so its slope is looked at in so many places.
_GRID = 16


def _urn_shortcuts(alpha: Expr) -> tuple[Shortcut, ...]:
    """Any set of species, and the new ones together, fill like one colour of a Polya urn."""
    new = theta + k * alpha
    individuals = binomial(m, s) * rising(new, s) * rising(n - k * alpha, m - s) / rising(theta + n, m)
    discovery = new / (theta + n) * rising(theta + n + alpha, m) / rising(theta + n + 1, m)
    return (
        Shortcut("new-individuals", Derivation.new_individuals, individuals, between(0, s, m)),
        Shortcut("discovery", Derivation.discovery, discovery),
        Shortcut("avoid", Derivation.avoid, rising(theta + n - a, m) / rising(theta + n, m)),
    )


def _given_species(model: Derivation) -> Iterator[Shortcut]:
    """Under (14), the m - S who are of old species have single terms for factorial moments: seat those first."""
    old = model.old()
    total, first, second = (
        falling(m, r).doit() * rising(old, r).doit() * model.ways(m - r, j, old + r) for r in range(3)
    )
    for name, quantity, moment in (
        ("mean", Derivation.new_individuals_given_species_mean, m * total - first),
        (
            "second-moment",
            Derivation.new_individuals_given_species_second_moment,
            (m - 1) * (m * total - 2 * first) + second,
        ),
    ):
        yield Shortcut(f"conditional-{name}", quantity, moment / total, between(1, j, m))


def _may_divide(values: Values, certified: bool) -> bool:
    """Whether to divide by alpha. If it is a symbol and m is small, the general sum is better: it holds at 0 too."""
    return bool(values["alpha"].is_number or not are_whole(values["m"]) or values["m"] > _SMALL_M)


def _pitman_yor_family() -> Family:
    def growth(order: Any) -> Expr:
        return rising(theta + n + order * alpha, m) / rising(theta + n, m)

    scale, nonzero = k + theta / alpha, (Ne(alpha, 0),)
    mean = scale * (growth(1) - 1)
    second = scale * (scale + 1) * (growth(2) - 2 * growth(1) + 1)
    variance = scale * ((scale + 1) * growth(2) - scale * growth(1) ** 2 - growth(1))
    moment = rising(scale, r) * Sum((-1) ** (r - i) * binomial(r, i) * growth(i), (i, 0, r))
    derivation = Derivation(alpha, rising(theta + alpha, k - 1, alpha) / rising(theta + 1, n - 1))
    return Family(
        "pitman-yor",
        derivation,
        (
            Condition(alpha >= 0, "alpha", "it must be in [0, 1); for alpha < 0 use Fisher(alpha, -theta/alpha)"),
            Condition(alpha < 1, "alpha", "it must be in [0, 1)"),
            Condition(theta > -alpha, "theta", "it must be greater than -alpha"),
        ),
        (
            Shortcut("mean", Derivation.new_species_mean, mean, nonzero),
            Shortcut("second-moment", Derivation.new_species_second_moment, second, nonzero),
            Shortcut("variance", Derivation.new_species_variance, variance, nonzero),
            Shortcut("moment", Derivation.new_species_moment, moment, (*nonzero, r >= 0), _may_divide),
            *_urn_shortcuts(alpha),
            *_given_species(derivation),
        ),
        chain=(theta + k * alpha, alpha, theta + n),
    )


def _is_exact_at_whole_m(values: Values, certified: bool) -> bool:
    """Whether to add the terms, for an exact rational: a harmonic number at a fraction is irrational."""
    return not certified and are_whole(values["m"])


def _dirichlet_family() -> Family:
    def by_terms(power: int) -> Expr:
        return theta**power * Sum((theta + n + i) ** -power, (i, 0, m - 1))

    def by_harmonic(power: int) -> Expr:
        return theta**power * (harmonic(theta + n + m - 1, power) - harmonic(theta + n - 1, power))

    derivation = Derivation(S.Zero, theta ** (k - 1) / rising(theta + 1, n - 1))
    mean, second = Derivation.new_species_mean, Derivation.new_species_second_moment
    return Family(
        "dirichlet",
        derivation,
        (Condition(theta > 0, "theta", "it must be positive when alpha = 0"),),
        (
            Shortcut("mean-terms", mean, by_terms(1), when=_is_exact_at_whole_m),
            Shortcut("mean", mean, by_harmonic(1)),
            Shortcut("second-moment-terms", second, by_terms(1) ** 2 - by_terms(2), when=_is_exact_at_whole_m),
            Shortcut("second-moment", second, by_harmonic(1) ** 2 - by_harmonic(2)),
            *_urn_shortcuts(derivation.alpha),
            *_given_species(derivation),
        ),
        chain=(theta, S.Zero, theta + n),
    )


PITMAN_YOR, DIRICHLET = _pitman_yor_family(), _dirichlet_family()
# Fisher's model has the same formulas on another domain, at theta = -alpha xi.
FISHER = replace(
    PITMAN_YOR, name="fisher", domain=(NEGATIVE_ALPHA, Condition(theta > 0, "theta", "it must be positive"))
)


class Beta(NamedTuple):
    """The Beta law with these parameters. With b = 0 it is the point 1."""

    a: Expr
    b: Expr


class _StickBreaking(Model):
    """The models whose frequencies, in order of appearance, break a stick at independent places."""

    theta: Expr

    @property
    def family(self) -> Family:
        return DIRICHLET if self.alpha == 0 else PITMAN_YOR

    @cached_property
    def values(self) -> dict[str, Any]:
        return {"alpha": self.alpha, "theta": self.theta}

    def stick_breaking(self, i: Any) -> Beta:
        """The law of W_i, where the i-th species to appear has frequency W_i (1 - W_1) ... (1 - W_(i-1))."""
        i = whole(i, "i", least=1)
        if are_whole(i, self.most_species) and i > self.most_species:
            raise GibbsError(f"i = {i} is not allowed: {self} has only {self.most_species} species")
        return Beta(1 - self.alpha, self.theta + i * self.alpha)


@dataclass(frozen=True, repr=False)
class PitmanYor(_StickBreaking):
    """A new species has chance (theta + k alpha)/(theta + n), for 0 <= alpha < 1 and theta > -alpha.

    >>> PitmanYor("1/2", 1).given(n=10, k=4).discovery(0)
    3/11
    """

    alpha: Expr
    theta: Expr
    _needs_counts = "alpha cannot be fitted from n and k alone: give the counts, or alpha and theta"

    @classmethod
    def _estimate(cls, sample: Sample) -> "PitmanYor":
        """The best alpha in [0, 1), each taken with its best theta."""
        require_maximum(sample, "theta tends to -alpha", "theta tends to infinity, or alpha to 1")

        def with_best_theta(alpha: Expr) -> "PitmanYor":
            return cls(alpha, decimal(_best_theta(to_ball(alpha), sample), MOST_DIGITS))

        def rounded(best: arb) -> "PitmanYor":
            alpha = S.Zero if best == 0 else shortest(best, with_best_theta, sample).alpha
            return shortest(_best_theta(to_ball(alpha), sample), lambda theta: cls(alpha, theta), sample)

        model = max(map(rounded, _alpha_maxima(sample)), key=lambda each: each.log_likelihood(sample, MOST_DIGITS))
        if model.alpha == 0:
            message = "the likelihood is greatest at the edge of the domain, alpha = 0, where Pitman-Yor is Dirichlet"
            warnings.warn(message, FitAtEdge, stacklevel=4)
        return model


@dataclass(frozen=True, repr=False)
class Dirichlet(_StickBreaking):
    """Ewens's model: a new species has chance theta/(theta + n), for theta > 0.

    >>> Dirichlet(1).species(4).mean()
    25/12
    """

    theta: Expr
    alpha = S.Zero

    @classmethod
    def _estimate(cls, sample: Sample) -> Self:
        """The theta at which k species are expected."""
        require_maximum(sample, one_species="theta tends to 0", all_different="theta tends to infinity")
        return shortest(_best_theta(arb(0), sample), cls, sample)


@dataclass(frozen=True, init=False, repr=False)
class Fisher(_StickBreaking):
    """A known number of species, with symmetric Dirichlet frequencies of parameter -alpha > 0.

    The number is kept as ``xi``, since ``species(n)`` is the law of K_n.

    >>> Fisher(-1, 5).given([2, 1]).unseen_species().mean()
    3
    """

    alpha: Expr
    xi: Any

    def __init__(self, alpha: Any, species: Any) -> None:
        self._set(alpha=self._exact(alpha, "alpha"), xi=whole(species, "species", least=1))
        self._set(theta=-self.alpha * self.xi)
        NEGATIVE_ALPHA.check(self.values)

    def __repr__(self) -> str:
        return f"Fisher(alpha={self._shown('alpha')}, species={self.xi})"

    @property
    def family(self) -> Family:
        return FISHER

    @property
    def most_species(self) -> Any:
        return self.xi

    def _unseen(self, name: str, state: State) -> Law:
        return AtomicLaw.point(name, self.xi - state["k"])


def _alpha_maxima(sample: Sample) -> list[arb]:
    """The local maxima of the profile likelihood, which falls to minus infinity at alpha = 1."""

    def score(alpha: arb) -> arb:
        theta, k = _best_theta(alpha, sample), sample.k
        opening = k * (k - 1) / (2 * theta) if alpha == 0 else (k - 1 - theta * _opening(alpha, theta, k)) / alpha
        return opening - sum(count * reciprocals(1 - alpha, size - 1) for size, count in sample.histogram)

    grid = [arb(i) / _GRID for i in range(_GRID + 1)]
    rises = [*(score(alpha) > 0 for alpha in grid[:-1]), False]
    turns = (ends for ends, (before, after) in zip(pairwise(grid), pairwise(rises), strict=True) if before > after)
    return [*([] if rises[0] else [arb(0)]), *(root(score, low, high, sample) for low, high in turns)]


def _best_theta(alpha: arb, sample: Sample) -> arb:
    """The root of the score in theta, which is sought by log(theta + alpha)."""

    def score(log: arb) -> arb:
        theta = log.exp() - alpha
        return _opening(alpha, theta, sample.k) - reciprocals(theta + 1, sample.n - 1)

    # theta + alpha is at least 1/log(n) and at most about n^2/2.
    reach = 4 + 2 * arb(sample.n).log()
    return (root(score, -reach, reach, sample).exp() - alpha).mid()


def _opening(alpha: arb, theta: arb, k: int) -> arb:
    """1/(theta + alpha) + ... + 1/(theta + (k - 1) alpha)."""
    return (k - 1) / theta if alpha == 0 else reciprocals(theta / alpha + 1, k - 1) / alpha
