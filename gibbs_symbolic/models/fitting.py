"""Maximum likelihood: the one inexact step. A family's scores are solved numerically, and the roots rounded.

The arithmetic is Arb's, because in a large sample the digamma functions cancel by more than a float can hold.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from decimal import Context
from typing import Any, TypeVar

from flint import arb
from sympy import Expr, Rational

from ..arithmetic import whole, working_precision
from ..errors import GibbsError, NoMaximum
from ..samples import Sample, as_sample
from .formulas.sizes import are_whole
from .partition import GibbsPartition

M = TypeVar("M", bound=GibbsPartition)

# A parameter gets the fewest digits that lose under 10^-7 of log-likelihood, which is a move of about 1/2000 of
# its standard error. From 6 digits on, a loss of 10^-3 (1/20 of it) is accepted: long fractions slow exact work.
_NEGLIGIBLE_LOSS, _SHORT, _SMALL_LOSS = 1e-7, 6, 1e-3
MOST_DIGITS = 30


def fit(estimate: Callable[[Sample], M], sample: Any, n: Any, k: Any, needs_counts: str | None) -> M:
    """A family's estimate, from a sample or, where the likelihood needs no more, from n and k."""
    if (sample is None) == (n is None) or (n is None) != (k is None):
        raise GibbsError("fit needs either a sample, or both n= and k=")
    if sample is None and needs_counts:
        raise GibbsError(needs_counts)
    sample = _any_sample(n, k) if sample is None else as_sample(sample)
    # When theta is near n^2, the score is about 1/n^4 of its terms.
    with working_precision(128 + 6 * sample.n.bit_length()):
        return estimate(sample)


def _any_sample(n: Any, k: Any) -> Sample:
    n, k = whole(n, "n", least=1), whole(k, "k", least=1)
    if not are_whole(n, k) or k > n:
        raise GibbsError(f"fit needs whole numbers with k <= n, not n = {n} and k = {k}")
    return Sample([(1, k - 1), (n - k + 1, 1)])


def require_maximum(sample: Sample, one_species: str, all_different: str) -> None:
    if sample.n == 1:
        raise NoMaximum("no parameters can be fitted to one individual: they all give it likelihood 1")
    if sample.k in (1, sample.n):
        cause, edge = ("is of one species", one_species) if sample.k == 1 else ("is a new species", all_different)
        raise NoMaximum(
            f"the likelihood has no maximum: every individual {cause}, so it keeps rising to the edge of the domain, "
            f"as {edge}. Choose the parameters yourself"
        )


def reciprocals(x: arb, count: int) -> arb:
    """1/x + ... + 1/(x + count - 1)."""
    return (x + count).digamma() - x.digamma()


def root(score: Callable[[arb], arb], low: arb, high: arb, sample: Sample) -> arb:
    """Where the score turns from positive to negative, by bisection to far below a standard error."""
    for _ in range(32 + sample.n.bit_length()):
        middle = ((low + high) / 2).mid()
        low, high = (middle, high) if score(middle) > 0 else (low, middle)
    return ((low + high) / 2).mid()


def shortest(best: arb, build: Callable[[Expr], M], sample: Sample) -> M:
    """The model at the shortest decimal that is legal and as good as ``best``."""
    ideal = build(decimal(best, MOST_DIGITS))
    most = ideal.log_likelihood(sample, MOST_DIGITS)
    for digits in range(1, MOST_DIGITS):
        with suppress(GibbsError):  # Rounding may leave the domain.
            model = build(decimal(best, digits))
            loss = most - model.log_likelihood(sample, MOST_DIGITS)
            if loss < (_NEGLIGIBLE_LOSS if digits < _SHORT else _SMALL_LOSS):
                return _in_decimals(model)
    return _in_decimals(ideal)


def _in_decimals(model: M) -> M:
    """The same model, which prints its estimates as decimals."""
    exactly = Context(prec=MOST_DIGITS)
    values = {field.name: getattr(model, field.name) for field in fields(model)}
    return type(model)(**{name: exactly.divide(int(x.p), int(x.q)) for name, x in values.items()})


def decimal(x: arb, digits: int) -> Expr:
    return Rational(x.mid().str(digits, radius=False, more=True))
