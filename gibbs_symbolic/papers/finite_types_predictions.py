"""The predictions of the paper on finitely many types: (9)-(16). Here j is the paper's k*."""

from collections.abc import Iterator
from functools import partial

from sympy import Expr, Limit, Product, Sum, binomial, factorial, oo
from sympy import gamma as Gamma

from ..errors import OutOfScope
from ..models.formulas.symbols import gamma, i, j, k, m, n, r, s
from ..notation import falling, rising
from .block_products import s_i, split, summand
from .common_symbols import GNEDIN, GNEDIN_FUTURE, GNEDIN_SAMPLE, V, at, kappa, opens, t, v, with_weights
from .finite_types_allocations import NEW, NEW_BLOCKS, RATIO, prediction
from .inductions import BY_SAMPLE_SIZE, new_species_links
from .records import Link, Record

JOINT = (*GNEDIN_SAMPLE, j >= 1, j <= s, s <= m)
UNSEEN = (*GNEDIN_SAMPLE, j >= 0)
FINITE_MEAN = (*GNEDIN_SAMPLE, k < n)


def _derived(formula: Expr, derived: Expr, what: str = "It is what `Gnedin` derives from its weights.") -> Link:
    return Link(what, formula, derived, instance=True)


def _equal(derived: Expr, *sides: Expr) -> Iterator[Link]:
    return (_derived(side, derived) for side in sides)


def _new_species(formula: Expr) -> Iterator[Link]:
    yield _derived(formula, GNEDIN.new_species())
    yield _derived(formula, Sum(GNEDIN.new_species_and_individuals(), (s, j, m)), "It is the sum of (9) over s.")
    yield Link("It adds up to 1.", Sum(formula, (j, 0, m)), 1, GNEDIN_FUTURE)


def _unseen(formula: Expr) -> Iterator[Link]:
    yield _derived(formula, GNEDIN.unseen(), "It is the posterior that `Gnedin` derives by Bayes' rule.")
    yield _derived(formula, Limit(GNEDIN.new_species(), m, oo), "It is the limit of (11) as m grows.")
    yield Link("It adds up to 1.", Sum(formula, (j, 0, oo)), 1, GNEDIN_SAMPLE)


def _given_species(formula: Expr) -> Iterator[Link]:
    yield _derived(formula, GNEDIN.new_individuals_given_species())
    yield _derived(formula, GNEDIN.new_species_and_individuals() / GNEDIN.new_species(), "It is (9) over (11).")


def _mean_individuals(general: Expr, formula: Expr) -> Iterator[Link]:
    yield _derived(with_weights(general, GNEDIN), formula, "The two forms are equal.")
    part = j * (n + k + m) / (n + k + j) * GNEDIN.new_species()
    yield Link("Add up s times (9) over s.", Sum(s * GNEDIN.new_species_and_individuals(), (s, j, m)), part, NEW)
    yield _derived(formula, Sum(part, (j, 0, m)), "Add that up over j.")
    yield _derived(formula, GNEDIN.new_individuals_mean())


def _confined_to(formula: Expr) -> Iterator[Link]:
    avoided = n + k - r - t
    yield _derived(formula, at(GNEDIN.avoid(), a=avoided), "It is the chance to avoid the other old species.")
    term = summand(formula, j, 0, m)
    yield from new_species_links(term, GNEDIN, avoided, (*GNEDIN_SAMPLE, r >= 0, t >= r))


def _conditional_structure(formula: Expr) -> Iterator[Link]:
    lead, block = split(formula, j)
    sums = list(lead.atoms(Sum))
    if len(sums) != 1:
        raise OutOfScope("the formula does not have one sum")
    total = sums[0]
    yield Link("The factor of a block is that of (8).", block, rising(1 - GNEDIN.alpha, s_i - 1), (s_i >= 1,))
    why = "The rest is that of (8) over (10), with both denominators cleared."
    yield _derived(lead * total * GNEDIN.new_individuals(), GNEDIN.new_partition() * total, why)


def _discovery(formula: Expr) -> Iterator[Link]:
    yield _derived(formula, GNEDIN.discovery())
    averaged = Sum(GNEDIN.new_species() * opens(GNEDIN, n + m, k + j), (j, 0, m))
    yield _derived(formula, averaged, "It is the mean, under (11), of the chance to open a block.")


def _total(name: str, title: str, formula: Expr) -> Record:
    quantity, argument = r"P(\Xi = \varkappa \mid K_{n} = k)", partial(_equal, at(GNEDIN.unseen(), j=kappa - k))
    return prediction(name, title, quantity, formula, (*GNEDIN_SAMPLE, kappa >= k), argument, "mixture")


_opening = rising(k - gamma, j) * rising(gamma + n - k, m - j)
_lah = binomial(s, j) * factorial(s - 1) / factorial(j - 1)
_first = factorial(n - 1) / factorial(k - 1)
_total_mean = (
    _first
    * falling(n + gamma - 1, k)
    / factorial(k - gamma - 1)
    * Sum(factorial(kappa - gamma - 1) / factorial(kappa - k - 1) / rising(kappa, n), (kappa, k, oo))
)
_confined = RATIO * binomial(m, j) / rising(r + t + m, j - m)
_discovering = (
    rising(k, j + 1)
    / rising(n, m + 1)
    * rising(k - gamma, j + 1)
    * rising(gamma + n - k, m - j)
    / rising(gamma + n, m + 1)
) * binomial(m, j)
_AT_ZERO = "At j = s = 0 the printed form is undefined or 0. That point has mass, since the Lah number L(0, 0) is 1."

RECORDS = (
    prediction(
        "9",
        "The joint law of new species and their individuals",
        r"P(K_{m} = j, S = s \mid K_{n} = k)",
        RATIO * binomial(m, s) * rising(n + k, m - s) * _lah,
        JOINT,
        partial(_equal, GNEDIN.new_species_and_individuals()),
        "8",
        "22",
        scheme="The derivation adds up (8) over the partitions of s into j blocks, by (22).",
        reading=_AT_ZERO,
    ),
    prediction(
        "10",
        "The law of the number of individuals of new species",
        r"P(S = s \mid K_{n} = k)",
        binomial(m, s)
        * rising(n + k, m - s)
        / (rising(n, m) * rising(gamma + n, m))
        * Sum(_lah * rising(k, j) * _opening, (j, 0, s)),
        (*GNEDIN_SAMPLE, s >= 1, s <= m),
        partial(_equal, GNEDIN.new_individuals()),
        "9",
        reading=_AT_ZERO,
    ),
    prediction(
        "11",
        "The law of the number of new species",
        r"P(K_{m} = j \mid K_{n} = k)",
        _opening / rising(n + gamma, m) * binomial(m, j) * rising(n + k + j, m - j) * rising(k, j) / rising(n, m),
        NEW,
        _new_species,
        "9",
    ),
    prediction(
        "12",
        "The mean number of new species",
        r"E(K_{m} \mid K_{n} = k)",
        rising(k, n + m)
        / rising(n + gamma, m)
        * Sum(binomial(m, j) * j / rising(k + j, n) * _opening / rising(n, m), (j, 0, m)),
        GNEDIN_FUTURE,
        partial(_equal, GNEDIN.new_species_mean()),
        "11",
    ),
    prediction(
        "13",
        "The law of the number of unseen species",
        r"P(K = j \mid K_{n} = k)",
        _first * rising(gamma + n - k, k) * rising(k - gamma, j) * Gamma(k + j) / (Gamma(j + 1) * Gamma(n + k + j)),
        UNSEEN,
        _unseen,
        "mixture",
        "11",
    ),
    _total(
        "total",
        "The law of the total number of species",
        _first
        / factorial(kappa + n - 1)
        * Product(kappa - i, (i, 1, k - 1))
        * Product(gamma + n - i, (i, 1, k))
        * Product(i - gamma, (i, k, kappa - 1)),
    ),
    _total(
        "total-second-form",
        "The law of the total number of species, in factorials",
        _first
        / factorial(kappa + n - 1)
        * falling(kappa - 1, k - 1)
        * rising(k - gamma, kappa - k)
        * rising(gamma + n - k, k),
    ),
    prediction(
        "unseen-second-form",
        "The law of the number of unseen species, from that of the total",
        r"P(K = j \mid K_{n} = k)",
        _first * rising(gamma + n - k, k) * Gamma(j + k) / Gamma(k + j + n) * rising(k - gamma, j) / factorial(j),
        UNSEEN,
        partial(_equal, GNEDIN.unseen()),
        "mixture",
    ),
    prediction(
        "unseen-mean",
        "The mean number of unseen species",
        r"E(K \mid K_{n} = k)",
        _first
        * falling(n + gamma - 1, k)
        * Sum(rising(k - gamma, j) / factorial(j - 1) / rising(k + j, n), (j, 0, oo)),
        FINITE_MEAN,
        partial(_equal, Sum(j * GNEDIN.unseen(), (j, 0, oo))),
        "mixture",
        reading="(k-1!) is read as (k-1)!, and the limits of the sum as 0 and infinity. At k = n the series diverges.",
    ),
    prediction(
        "total-mean",
        "The mean total number of species",
        r"E(\Xi \mid K_{n} = k)",
        _total_mean,
        FINITE_MEAN,
        partial(_equal, Sum((k + j) * GNEDIN.unseen(), (j, 0, oo))),
        "mixture",
        expected="refuted",
        fault="It is the mean number unseen. The k species of the sample must be added.",
        correction=(k + _total_mean,),
    ),
    prediction(
        "14",
        "The law of the individuals of new species, given their number",
        r"P(S = s \mid K_{m} = j, K_{n} = k)",
        binomial(s - 1, j - 1) * binomial(n + k + m - s - 1, m - s) / binomial(n + k + m - 1, m - j),
        JOINT,
        _given_species,
        "11",
        reading=_AT_ZERO,
    ),
    Record(
        "finite-types/15",
        "The mean number of individuals of new species",
        (m * V(n + 1, k + 1) / V(n, k), m * k / n * (k - gamma) / (n + gamma)),
        GNEDIN_FUTURE,
        _mean_individuals,
        r"E(S \mid K_{n} = k)",
        follows_from=("finite-types/9",),
    ),
    prediction(
        "16",
        "The chance that, of the old species, only r given ones are seen again",
        "",
        Sum(_confined, (j, 1, m)),
        (*GNEDIN_SAMPLE, m >= 1, r >= 0, r <= k, t >= r, t <= n - k + r),
        _confined_to,
        "3",
        scheme=f"Term j is the chance of that event with j new species. {BY_SAMPLE_SIZE}",
        reading="The sum of the sizes is written t, and runs over the r blocks kept. (x)_k^* is read as (x)_(k*).",
        expected="refuted",
        fault="The sum should start at 0: there may be no new species.",
        correction=(Sum(_confined, (j, 0, m)),),
    ),
    prediction(
        "conditional-structure",
        "One partition of the individuals of new species, given their number s",
        r"p(s_{1},\dots,s_{j} \mid \mathbf{m}, \mathbf{n})",
        Gamma(k + j)
        * Gamma(k + j - gamma)
        * Gamma(gamma + n + m - k - j)
        / Sum(binomial(s, v) * rising(v, k) * Gamma(s) * Gamma(k + v - gamma) * Gamma(gamma + n + m - k - v), (v, 1, m))
        * NEW_BLOCKS,
        JOINT,
        _conditional_structure,
        "8",
        "10",
        scheme="The numerator and (10) are positive, so the printed denominator is not 0.",
        reading="The denominator's first Gamma is a stray: that factor is read as (v)_k, with v as the index.",
    ),
    prediction(
        "discovery",
        "The chance that individual n+m+1 is of a new species",
        r"\hat{D}_{m}^{n,k}",
        Sum(_discovering * factorial(m + n + j - 1) / factorial(n - 1), (j, 0, m)),
        GNEDIN_FUTURE,
        _discovery,
        "11",
        reading="The last numerator is read as (m+n+j-1)!.",
        expected="refuted",
        fault="The last factor should be (n+k+j)_(m-j).",
        correction=(Sum(_discovering * rising(n + k + j, m - j), (j, 0, m)),),
    ),
)
