"""The two-parameter family of Pitman and Yor, with Dirichlet's model at alpha = 0 and Fisher's below it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sympy import Expr, Ne, Sum, binomial, harmonic

from ...arithmetic import exact, to_fmpq, whole
from ...errors import GibbsError
from ...notation import falling, rising
from ...quantiles import Chain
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
    """For a symbolic alpha and a small m, the general sum is a polynomial in alpha, and so holds at alpha = 0 too."""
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
    )


def _dirichlet_family() -> Family:
    def is_finite_sum(values: Values, certified: bool) -> bool:
        """A harmonic number at a fraction is irrational, so an exact rational comes from the terms."""
        return not certified and are_whole(values["m"])

    def by_terms(power: int) -> Expr:
        return theta**power * Sum((theta + n + i) ** -power, (i, 0, m - 1))

    def by_harmonic(power: int) -> Expr:
        return theta**power * (harmonic(theta + n + m - 1, power) - harmonic(theta + n - 1, power))

    derivation = Derivation(exact(0, "alpha"), theta ** (k - 1) / rising(theta + 1, n - 1))
    mean, second = Derivation.new_species_mean, Derivation.new_species_second_moment
    return Family(
        "dirichlet",
        derivation,
        (Condition(theta > 0, "theta", "it must be positive when alpha = 0"),),
        (
            Shortcut("mean-terms", mean, by_terms(1), when=is_finite_sum),
            Shortcut("mean", mean, by_harmonic(1)),
            Shortcut("second-moment-terms", second, by_terms(1) ** 2 - by_terms(2), when=is_finite_sum),
            Shortcut("second-moment", second, by_harmonic(1) ** 2 - by_harmonic(2)),
            *_urn_shortcuts(derivation.alpha),
            *_given_species(derivation),
        ),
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

    @property
    def values(self) -> Values:
        return {"alpha": self.alpha, "theta": self.theta}

    def stick_breaking(self, i: Any) -> Beta:
        """The law of W_i, where the i-th species to appear has frequency W_i (1 - W_1) ... (1 - W_(i-1))."""
        i = whole(i, "i", least=1)
        if are_whole(i, self.most_species) and i > self.most_species:
            raise GibbsError(f"i = {i} is not allowed: {self} has only {self.most_species} species")
        return Beta(1 - self.alpha, self.theta + i * self.alpha)

    def _new_species_chain(self, n: int, k: int, m: int) -> Chain | None:
        if not (self.alpha.is_Rational and self.theta.is_Rational) or k == self.most_species:
            return None
        alpha, theta = to_fmpq(self.alpha), to_fmpq(self.theta)
        return Chain(theta + k * alpha, alpha, theta + n, m)


@dataclass(frozen=True, init=False, repr=False)
class PitmanYor(_StickBreaking):
    """A new species has chance (theta + k alpha)/(theta + n), for 0 <= alpha < 1 and theta > -alpha.

    >>> PitmanYor("1/2", 1).given(n=10, k=4).discovery(0)
    3/11
    """

    alpha: Expr
    theta: Expr

    def __init__(self, alpha: Any, theta: Any) -> None:
        self._set(alpha=exact(alpha, "alpha"), theta=exact(theta, "theta"))
        self._check_domain()


@dataclass(frozen=True, init=False, repr=False)
class Dirichlet(_StickBreaking):
    """Ewens's model: a new species has chance theta/(theta + n), for theta > 0.

    >>> Dirichlet(1).species(4).mean()
    25/12
    """

    theta: Expr

    def __init__(self, theta: Any) -> None:
        self._set(alpha=exact(0, "alpha"), theta=exact(theta, "theta"))
        self._check_domain()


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
        self._set(alpha=exact(alpha, "alpha"), xi=whole(species, "species", least=1))
        self._set(theta=-self.alpha * self.xi)
        NEGATIVE_ALPHA.check(self.values)

    def __repr__(self) -> str:
        return f"Fisher(alpha={self.alpha}, species={self.xi})"

    @property
    def family(self) -> Family:
        return FISHER

    @property
    def most_species(self) -> Any:
        return self.xi

    def _unseen(self, name: str, state: State) -> Law:
        return AtomicLaw.point(name, self.xi - state["k"])
