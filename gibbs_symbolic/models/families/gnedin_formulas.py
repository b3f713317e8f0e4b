"""The weights and shortcuts of Gnedin's model.

The model with two parameters is written twice over the same formulas: with the roots u and v of its quadratic,
where every term is a product of rising factorials, and with products of the quadratic itself, for roots that are
irrational, complex or unknown.
"""

from math import isqrt
from typing import Any

import flint
from sympy import Expr, Max, Product, S, Sum, binomial, ceiling, factorial, sqrt, symbols
from sympy import gamma as gamma_function

from ...notation import Special, falling, rising
from ..calculation import BALLS
from ..formulas.derivation import Derivation
from ..formulas.family import Condition, Family, Shortcut, ThreeTerms, between
from ..formulas.sizes import are_whole, is_positive
from ..formulas.symbols import M, Values, a, gamma, i, j, k, m, n, r, s, xi, zeta

u, v = symbols("u v", real=True)

FIRST_NOT_POSITIVE = ceiling(Max(1, (gamma - sqrt(Max(0, gamma**2 - 4 * zeta))) / 2))
"""The least whole i >= 1 at which i^2 - gamma i + zeta can fail to be positive."""


class gamma_pair(Special):
    """``gamma_pair(gamma, zeta)`` is Gamma(1+u) Gamma(1+v), where u + v = gamma and u v = zeta."""

    nargs = 2

    @staticmethod
    def enclose(gamma: Expr, zeta: Expr) -> flint.arb:
        gap = flint.acb(BALLS.number(gamma**2 - 4 * zeta)).sqrt()
        middle = flint.acb(BALLS.number(gamma)) + 2
        return (((middle - gap) / 2).gamma() * ((middle + gap) / 2).gamma()).real


def _one_parameter() -> Family:
    weight = factorial(k - 1) / factorial(n - 1) * rising(1 - gamma, k - 1) * rising(gamma, n - k)
    prior = gamma * rising(1 - gamma, xi - 1) / factorial(xi)
    unseen = rising(gamma + n - k, k) / rising(n, k) * rising(k, j) * rising(k - gamma, j)
    unseen_moment = rising(k, r) * rising(k - gamma, r) / falling(gamma + n - k - 1, r)
    return Family(
        "gnedin",
        Derivation(S.NegativeOne, weight / rising(1 + gamma, n - 1), prior),
        tuple(Condition(holds, "gamma", "it must be in (0, 1) when zeta = 0") for holds in (gamma > 0, gamma < 1)),
        (
            Shortcut("unseen", Derivation.unseen, unseen / (factorial(j) * rising(n + k, j)), between(0, j)),
            Shortcut("unseen-moment", Derivation.unseen_moment, unseen_moment, between(0, r, n - k)),
            *_from_the_mean(gamma, S.Zero),
            *_short_sums(),
            *_given_species(),
        ),
        _recurrences(gamma, S.Zero),
    )


def _two_roots() -> Family:
    weight = rising(1 - u, k - 1) * rising(1 - v, k - 1) / (rising(1 + u, n - 1) * rising(1 + v, n - 1))
    prior = gamma_function(1 + u) * gamma_function(1 + v) * rising(1 - u, xi - 1) * rising(1 - v, xi - 1)
    domain = (Condition(u + v > 0, "u", ""), Condition(u > -1, "u", ""), Condition(v > -1, "v", ""))
    moment, totals = rising(k - u, r) * rising(k - v, r), falling(n + m - 1 + u, j + 1) * falling(n + m - 1 + v, j + 1)
    return _from_quadratics("gnedin-two-roots", u + v, u * v, domain, weight, prior, moment, totals)


def opens(low: Any, high: Expr) -> Expr:
    """The factors by which the species after the low-th, up to the one after the high-th, are opened."""
    return Product(i**2 - gamma * i + zeta, (i, low, high))


def _two_parameters() -> Family:
    weight = opens(1, k - 1) / Product(i**2 + gamma * i + zeta, (i, 1, n - 1))
    first = FIRST_NOT_POSITIVE
    allowed = "i^2 - gamma i + zeta must be positive at i = 1, 2, ..., for ever or until it is exactly 0"
    domain = (
        Condition(gamma > 0, "gamma", "it must be positive"),
        Condition(first**2 - gamma * first + zeta >= 0, "zeta", allowed),
    )
    prior = gamma_pair(gamma, zeta) * opens(1, xi - 1)
    totals = Product((n + m - i) ** 2 + gamma * (n + m - i) + zeta, (i, 1, j + 1))
    return _from_quadratics("gnedin-two-parameters", gamma, zeta, domain, weight, prior, opens(k, k + r - 1), totals)


def _from_quadratics(
    name: str,
    gamma: Expr,
    zeta: Expr,
    domain: tuple[Condition, ...],
    weight: Expr,
    prior: Expr,
    moment: Expr,
    totals: Expr,
) -> Family:
    """A family with two parameters, from the factors that depend on how its quadratics are written."""
    prior = prior / (gamma_function(gamma) * factorial(xi - 1) * factorial(xi))
    moment = moment / falling(gamma + n - k - 1, r)
    term = falling(m - 1, j) * falling(n + k + m - 1, j) / totals
    unrolled = m * (k * (k - gamma) + zeta) * Sum(term, (j, 0, m - 1))
    return Family(
        name,
        Derivation(S.NegativeOne, weight * rising(gamma, n - k), prior),
        domain,
        (
            Shortcut("unseen-moment", Derivation.unseen_moment, moment, (r >= 0, r < gamma + n - k)),
            Shortcut("mean-unrolled", Derivation.new_species_mean, unrolled, when=_unrolled_is_shorter),
            *_from_the_mean(gamma, zeta),
            *_given_species(),
        ),
        _recurrences(gamma, zeta),
    )


def _from_the_mean(gamma: Expr, zeta: Expr) -> tuple[Shortcut, ...]:
    """The mean obeys M_(m+1) = (m+1)((m+n+k) M_m + new)/total, so its neighbours need no second sum."""
    new, total = k * (k - gamma) + zeta, (n + m) * (n + m + gamma) + zeta
    discovery = (m + 1) * ((m + n + k) * M + new) / total - M
    second = (m * (2 * k - gamma) - new - (n + k - 1) * (gamma + n - k + m) - 1) * M + m * new
    avoid = (n + k - 1 + M) / (n + k + m - 1)
    return (
        Shortcut("discovery", Derivation.discovery, discovery, when=_is_whole_m),
        Shortcut("second-moment", Derivation.new_species_second_moment, second),
        Shortcut("avoid-none", Derivation.avoid, S.One, only_at=((a, 0),)),
        Shortcut("avoid-one", Derivation.avoid, avoid, only_at=((a, 1),)),
    )


def _given_species() -> tuple[Shortcut, ...]:
    """Under (14), S - j is beta-binomial."""
    mean, domain = j * (n + k + m) / (n + k + j), between(1, j, m)
    second = mean * ((j + 1) * (n + k + m + 1) / (n + k + j + 1) - 2)
    return (
        Shortcut("conditional-mean", Derivation.new_individuals_given_species_mean, mean, domain),
        Shortcut("conditional-second-moment", Derivation.new_individuals_given_species_second_moment, second, domain),
    )


def _recurrences(gamma: Expr, zeta: Expr) -> tuple[ThreeTerms, ...]:
    """Both quantities are a terminating 3F2 at 1, and these are its contiguous relations."""
    shape = gamma + n - k
    below, above = (n - a) * (n - a + gamma) + zeta, a * (a + 1 - m - n - k)
    avoid = (below, -below - above - m * shape, above)
    ahead = (s + 1) * (shape + m - s - 1)
    middle = (s - 1) * (n + k + m - s) + ahead + (k + 1) * (k + 1 - gamma) + zeta
    individuals = ((1 - s) * (m - s + 1) * (m - s), middle * (m - s), -ahead * (n + k + m - s - 1))
    return (
        ThreeTerms("avoid-recurrence", Derivation.avoid, a, *avoid),
        ThreeTerms("new-individuals-recurrence", Derivation.new_individuals, s, *individuals, between(1, s, m - 1)),
    )


def _short_sums() -> tuple[Shortcut, ...]:
    """Sums of n terms, or of positive terms that soon fall away, in place of sums of m."""
    growth = factorial(n - 1) * rising(n + k, m) / (rising(m + 1, n - 1) * rising(n + gamma, m))
    term = rising(1 - n, i) * rising(n + m + gamma, i) / (rising(m + 1, i) * rising(gamma - k + 1, i))
    n_terms = k * rising(k + 1, n - 1) / falling(k - gamma - 1, n - 1) * growth - k * Sum(term, (i, 0, n - 1))
    term = falling(m - 1, i) * rising(k + 1 - gamma, i) / (rising(n + 1, i) * falling(n + m + gamma - 2, i))
    series = m * k * (k - gamma) / (n * (n + m + gamma - 1)) * Sum(term, (i, 0, m - 1))
    term = binomial(m, i) * rising(a, i) * rising(n + gamma - a, m - i) * rising(k - gamma, i) / rising(n, i)
    avoid = Sum(term, (i, 0, m)) / rising(n + gamma, m)
    return (
        Shortcut("mean-n-terms", Derivation.new_species_mean, n_terms, when=_n_terms_are_fewer),
        Shortcut("mean-series", Derivation.new_species_mean, series, when=_is_certified),
        Shortcut("avoid-series", Derivation.avoid, avoid, when=_has_positive_terms),
    )


def _is_whole_m(values: Values, certified: bool) -> bool:
    return are_whole(values["m"])


def _is_certified(values: Values, certified: bool) -> bool:
    return certified


def _has_positive_terms(values: Values, certified: bool) -> bool:
    """Whether to take the series for the chance to avoid a mass a, whose terms cancel once a is past n."""
    return certified and not is_positive(values["a"] - values["n"])


def _unrolled_is_shorter(values: Values, certified: bool) -> bool:
    """Whether the mean's recurrence, unrolled from m down, has fewer terms that count than the peak of (12) has."""
    n, k, m = values["n"], values["k"], values["m"]
    if not (certified and are_whole(n, k, m)):
        return False
    spread = n * n + m * (n - k)
    return 100 * (n + m) ** 2 // spread < 30 * isqrt(k * k * m // spread)


def _n_terms_are_fewer(values: Values, certified: bool) -> bool:
    n, k, m = values["n"], values["k"], values["m"]
    if not are_whole(n, k, m):
        return n == 1  # The sum has one term: the mean of K_n is a closed form.
    if m <= n or not certified:
        return m > n
    # The series falls by k m/(n (n+m)) a term, and about 100 powers of e are needed. The n terms cancel, by about
    # as many bits as the estimate below, and every 100 bits cost about as much as one more pass.
    series = min(m, 100 * n * (n + m) // (n * n + m * (n - k)))
    return n * (1 + (min(k, n - k) + n * n // m) // 100) < series


ONE_PARAMETER, TWO_ROOTS, TWO_PARAMETERS = _one_parameter(), _two_roots(), _two_parameters()
