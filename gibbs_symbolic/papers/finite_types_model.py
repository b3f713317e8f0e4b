"""The models of "Bayesian nonparametric analysis for a species sampling model with finitely many types": (1)-(4)."""

from collections.abc import Iterator
from functools import partial

from sympy import Abs, Eq, Expr, Function, S, Sum, binomial, factorial, oo

from ..errors import OutOfScope
from ..models.families.gnedin_formulas import TWO_ROOTS
from ..models.families.pitman_yor import DIRICHLET, PITMAN_YOR, Fisher
from ..models.formulas.derivation import Derivation, fisher_weight
from ..models.formulas.symbols import alpha, gamma, i, j, k, m, n, xi
from ..notation import falling, lah, rising, stirling
from .block_products import n_i, over
from .common_symbols import (
    GAMMA,
    GENERAL,
    GIBBS,
    GNEDIN,
    GNEDIN_FUTURE,
    GNEDIN_SAMPLE,
    SAMPLE,
    V,
    at,
    b,
    with_weights,
    x,
)
from .inductions import BY_INDIVIDUALS, BY_SAMPLE_SIZE, partition_links, species_links
from .records import Link, Record

EPPF = r"p(n_{1},\dots,n_{k})"
FISHER = (alpha < 0, xi >= k, *SAMPLE)
FISHER_AT_MINUS_ONE = (Eq(alpha, -1), xi >= k, *SAMPLE)
Beta = Function("Beta")


def _fisher(alpha: Expr) -> Derivation:
    """The weights that `Fisher` uses: Pitman and Yor's, at theta = -alpha xi."""
    return Derivation(alpha, at(PITMAN_YOR.derivation.V, alpha=alpha, theta=-alpha * xi))


def _unsigned(formula: Expr) -> Expr:
    return formula.xreplace({Abs(alpha): -alpha})


def gibbs_form(formula: Expr) -> Iterator[Link]:
    return partition_links(formula, GENERAL, GIBBS)


def _recursion(*sides: Expr) -> Iterator[Link]:
    for family in (PITMAN_YOR, DIRICHLET, TWO_ROOTS):
        model, domain = family.derivation, (*SAMPLE, *(condition.holds for condition in family.domain))
        left, right = (with_weights(at(side, alpha=model.alpha), model) for side in sides)
        yield Link(f"The weights of the family {family.name} obey it.", left, right, domain, instance=True)


def _fisher_partition(alpha: Expr, formula: Expr) -> Iterator[Link]:
    return partition_links(_unsigned(formula), _fisher(alpha), (alpha < 0, xi >= 1))


def _one_step_old(model: Derivation, formula: Expr) -> Iterator[Link]:
    derived = (n_i - model.alpha) * at(model.V, n=n + 1) / model.V
    yield Link("It is (n_i - alpha) V(n+1, k)/V(n, k).", _unsigned(formula), derived, instance=True)


def _one_step_new(model: Derivation, formula: Expr) -> Iterator[Link]:
    derived = at(model.V, n=n + 1, k=k + 1) / model.V
    yield Link("It is V(n+1, k+1)/V(n, k).", _unsigned(formula), derived, instance=True)


def _stick_breaking(law: Expr) -> Iterator[Link]:
    if law.func != Beta:
        raise OutOfScope("the formula is not a Beta law")
    (first, second), weight = law.args, fisher_weight(S.NegativeOne)
    moment = rising(first, b - 1) * rising(second, n - b) / rising(first + second, n - 1)
    yield Link(
        "The i-th block to appear takes b of the n individuals that are left, with chance E[W^(b-1) (1-W)^(n-b)].",
        moment * at(weight, xi=xi - i, n=n - b, k=k - 1),
        at(weight, xi=xi - i + 1) * factorial(b),
        (i >= 1, xi > i, k >= 1, b >= 1, n - b >= k - 1),
    )
    used = Fisher(-1, xi).stick_breaking(i)
    yield Link("It has the mean of the law that `Fisher` gives.", first / (first + second), used.a / (used.a + used.b))


def _mixed(prior: Expr) -> Expr:
    return Sum(prior * fisher_weight(S.NegativeOne), (xi, k, oo))


def _mixture(prior: Expr) -> Iterator[Link]:
    why = "Mixing Fisher's weights over it gives the weights that `Gnedin` uses."
    yield Link(why, _mixed(prior), GNEDIN.V, GNEDIN_SAMPLE, instance=True)


def _weights(first: Expr, second: Expr) -> Iterator[Link]:
    yield Link("The two forms are equal.", first, second, instance=True)
    yield Link("They are the mixture of Fisher's weights.", second, _mixed(GNEDIN.prior), instance=True)
    following = (n + k) * at(first, n=n + 1) + at(first, n=n + 1, k=k + 1)
    yield Link("They obey the backward recursion.", first, following)


def _shifted_weights(formula: Expr) -> Iterator[Link]:
    yield Link("It is V(n, k) times the ratio that every law uses.", formula, GNEDIN.V * GNEDIN.ratio(), instance=True)


def _lah(non_centrality: Expr, formula: Expr) -> Iterator[Link]:
    """`lah` is defined by this very formula, and `stirling` by the triangle's recurrence."""
    number = stirling(n, k, -1, non_centrality)
    yield Link("It is the Stirling number at alpha = -1.", formula, number, instance=True)
    yield Link("So is the toolkit's `lah`.", lah(n, k, non_centrality), number)
    if non_centrality != 0:
        yield Link("It is the count that `Gnedin` uses.", formula, GNEDIN.ways(n, k, -non_centrality), instance=True)


def _species(first: Expr, second: Expr) -> Iterator[Link]:
    yield Link("The two forms are equal.", with_weights(first, GNEDIN), second, instance=True)
    yield Link("It is the law that `Gnedin` derives.", second, GNEDIN.species(), instance=True)
    yield from species_links(second, GNEDIN, GAMMA)


def _fisher_record(name: str, title: str, formula: Expr, at_alpha: Expr, reading: str = "") -> Record:
    domain = FISHER if at_alpha == alpha else FISHER_AT_MINUS_ONE
    argument = partial(_fisher_partition, at_alpha)
    return Record(f"finite-types/{name}", title, (formula,), domain, argument, EPPF, BY_INDIVIDUALS, reading=reading)


def _one_step_records(
    name: str, owner: str, model: Derivation, domain: tuple[Expr, ...], old: Expr, new: Expr
) -> tuple[Record, Record]:
    joining, opening = partial(_one_step_old, model), partial(_one_step_new, model)
    return (
        Record(
            f"finite-types/{name}-old", f"{owner} chance to join block i", (old,), (*domain, n_i >= 1), joining, "p_{i}"
        ),
        Record(f"finite-types/{name}-new", f"{owner} chance to open a block", (new,), domain, opening, "p_{0}"),
    )


_size = Abs(alpha)
_weight_3 = (
    factorial(k - 1) / factorial(n - 1) * rising(1 - gamma, k - 1) * rising(gamma, n - k) / rising(1 + gamma, n - 1)
)
_shifted = factorial(k + j - 1) / factorial(n + m - 1) * rising(1 - gamma, k + j - 1) / rising(1 + gamma, n + m - 1)
_FACTORIAL = (
    "The factor of a block is printed as its size with a lone up arrow. It is read as the factorial of the size."
)

RECORDS = (
    Record(
        "finite-types/1",
        "The Gibbs form of a partition's chance",
        (V(n, k) * over(k, rising(1 - alpha, n_i - 1)),),
        (*GIBBS, *SAMPLE),
        gibbs_form,
        EPPF,
        "The steps show that the toolkit's one-step rules build this form.",
        expected="definition",
    ),
    Record(
        "finite-types/backward-recursion",
        "The condition on Gibbs weights",
        (V(n, k), (n - alpha * k) * V(n + 1, k) + V(n + 1, k + 1)),
        (alpha < 1, *SAMPLE),
        _recursion,
        expected="definition",
    ),
    _fisher_record(
        "2",
        "Fisher's model",
        falling(xi * _size - _size, k - 1, _size) / rising(xi * _size + 1, n - 1) * over(k, rising(1 + _size, n_i - 1)),
        alpha,
    ),
    _fisher_record(
        "fisher-second-form",
        "Fisher's model, second form",
        falling(xi, k) / rising(_size * xi, n) * over(k, rising(_size, n_i)),
        alpha,
    ),
    *_one_step_records(
        "fisher-one-step",
        "Fisher's",
        _fisher(alpha),
        FISHER,
        (n_i + _size) / (n + _size * xi),
        _size * (xi - k) / (xi * _size + n),
    ),
    _fisher_record(
        "uniform",
        "Fisher's model at alpha = -1",
        rising(xi - 1, k - 1, -1) / rising(xi + 1, n - 1) * over(k, factorial(n_i)),
        S.NegativeOne,
        _FACTORIAL,
    ),
    _fisher_record(
        "uniform-second-form",
        "Fisher's model at alpha = -1, second form",
        falling(xi, k) / rising(xi, n) * over(k, factorial(n_i)),
        S.NegativeOne,
        _FACTORIAL,
    ),
    *_one_step_records(
        "uniform-one-step",
        "At alpha = -1, the",
        _fisher(S.NegativeOne),
        FISHER_AT_MINUS_ONE,
        (n_i + 1) / (n + xi),
        (xi - k) / (n + xi),
    ),
    Record(
        "finite-types/stick-breaking",
        "The breaks of the stick at alpha = -1",
        (Beta(2, xi - i),),
        (i >= 1, i < xi),
        _stick_breaking,
        r"\mathrm{law}(W_{i})",
        "Induction on the blocks, in order of appearance: independent breaks with this law give Fisher's chance to "
        "every partition, and those chances fix the law of the frequencies.",
    ),
    Record(
        "finite-types/mixture",
        "The law of the number of species that gives (3)",
        (gamma * rising(1 - gamma, xi - 1) / factorial(xi),),
        (*GAMMA, xi >= 1),
        _mixture,
        r"P(K = \xi)",
        "At n = k = 1 the identity says that the law adds up to 1.",
    ),
    Record(
        "finite-types/3",
        "Gnedin's weights",
        (_weight_3, factorial(k - 1) / factorial(n - 1) * gamma * rising(1 - gamma, k - 1) / rising(gamma + n - k, k)),
        GNEDIN_SAMPLE,
        _weights,
        "V_{n,k}",
        follows_from=("finite-types/mixture",),
    ),
    Record(
        "finite-types/4",
        "Gnedin's chance of a partition",
        (_weight_3 * over(k, factorial(n_i)),),
        GNEDIN_SAMPLE,
        partial(partition_links, model=GNEDIN, parameters=GAMMA),
        EPPF,
        BY_INDIVIDUALS,
        ("finite-types/3",),
        "The product's lower limit is printed as j-1. It is read as j = 1.",
    ),
    *_one_step_records(
        "one-step",
        "Gnedin's",
        GNEDIN,
        GNEDIN_SAMPLE,
        (n - k + gamma) * (n_i + 1) / (n * (n + gamma)),
        k * (k - gamma) / (n * (n + gamma)),
    ),
    Record(
        "finite-types/shifted-weights",
        "The weights after m more individuals and j new species",
        (_shifted * rising(gamma, n + m - k + j),),
        (*GNEDIN_FUTURE, j >= 0, j <= m),
        _shifted_weights,
        "V_{n+m,k+j}",
        expected="refuted",
        fault="The length n+m-k+j should be n+m-k-j.",
        correction=(_shifted * rising(gamma, n + m - k - j),),
    ),
    Record(
        "finite-types/lah",
        "Lah numbers",
        (binomial(n - 1, k - 1) * factorial(n) / factorial(k),),
        SAMPLE,
        partial(_lah, S.Zero),
        "S_{n,k}^{-1,1}",
    ),
    Record(
        "finite-types/lah-connection",
        "Lah numbers connect rising with falling factorials",
        (rising(x, n), Sum(factorial(n) / factorial(k) * binomial(n - 1, n - k) * rising(x, k, -1), (k, 0, n))),
        (n >= 0,),
    ),
    Record(
        "finite-types/species",
        "The law of the number of species in the sample",
        (
            V(n, k) * stirling(n, k, -1),
            binomial(n, k) * rising(1 - gamma, k - 1) * rising(gamma, n - k) / rising(1 + gamma, n - 1),
        ),
        GNEDIN_SAMPLE,
        _species,
        r"P(K_{n} = k)",
        BY_SAMPLE_SIZE,
    ),
    Record(
        "finite-types/non-central-lah",
        "Non-central Lah numbers",
        (factorial(n) / factorial(k) * binomial(n - x - 1, n - k),),
        (k >= 0, k <= n),
        partial(_lah, x),
        "S_{n,k}^{-1,1,x}",
    ),
)
