"""Which enclosures of `gibbs_symbolic.quantiles` suit a law that has a formula, and from what size on."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from flint import arb, ctx
from sympy import Expr, Sum, oo

from ...errors import TooLarge
from ...notation import stirling
from ...quantiles import Bounds, Chain, Series, Window
from ...quantiles.tabulated import LONGEST_TABLE
from ..calculation import BALLS, compiled
from ..formulas.derivation import Derivation
from ..formulas.enclosed_weight import EnclosedWeight
from ..formulas.sizes import are_whole
from .ranking import entries

if TYPE_CHECKING:
    from .formula_laws import FormulaLaw

# A table of this many entries is as quick as the few contour integrals or roots that a quantile takes.
_SHORT_TABLE = 100
# From here on, one contour integral of some milliseconds is quicker than a Stirling number.
_LONG_CHAIN = 500
# From here on, blocks of a series are quicker than its terms.
_LONG_SERIES = 10**5
# From here on, finding the peak costs less than the entries before it.
_LONG_TABLE = 3000
# Where a recurrence gives the entries, the sums that find the peak cost as much as this many of them.
_LONG_RECURRENCE = 10**5
# An entry with a sum, an integral or a Stirling number takes milliseconds, so this many take a minute or two.
_MOST_DEAR_ENTRIES = 20_000


def best(law: "FormulaLaw") -> Bounds | None:
    """The enclosures for a search, or None where the whole table is best. The ends of the law must be numbers."""
    if chain := _chain(law, _SHORT_TABLE):
        return chain
    if law.high is not oo and law.high - law.low < _SHORT_TABLE:
        return None
    return _series(law) or _window(law)


def far_pmf(law: "FormulaLaw", x: Any) -> arb | None:
    """P(X = x) at the working precision, or None where the formula is the better way."""
    with suppress(TooLarge):
        if are_whole(x) and (chain := _chain(law, _LONG_CHAIN)):
            return chain.pmf(x, ctx.prec)
    return None


def far_cdf(law: "FormulaLaw", x: Any) -> arb | None:
    """P(X <= x) at the working precision, or None where the sum of the probabilities is the better way."""
    if not (are_whole(x, law.low) and (law.high is oo or are_whole(law.high))):
        return None
    with suppress(TooLarge):
        if chain := _chain(law, _LONG_CHAIN):
            return chain.cdf(x, ctx.prec)
        if x - law.low >= _LONG_SERIES and (series := _series(law)) and (ball := series.cdf(x, ctx.prec)) > 0:
            return ball  # Its error is absolute, so it is of no use far out in the lower tail.
    return None


def is_dear(term: Expr) -> bool:
    """Whether a value of this expression takes milliseconds, and not microseconds, in a table or a sum."""
    return bool(term.has(stirling, EnclosedWeight))


def _chain(law: "FormulaLaw", fewest_steps: int) -> Chain | None:
    if law.quantity is not Derivation.new_species:
        return None
    n, k, m = (law.state[size] for size in "nkm")
    return law.state.model._new_species_chain(n, k, m) if are_whole(n, k, m) and m >= fewest_steps else None


def _series(law: "FormulaLaw") -> Series | None:
    formula, high = compiled(law.state.route(law.quantity, BALLS)), None if law.high is oo else law.high
    ratio = formula.ratio(law.index.name, law.low, high, law.state.values)
    return ratio and Series(law.low, high, partial(law._pmf, BALLS, law.low), *ratio)


def _window(law: "FormulaLaw") -> Window | None:
    if law.high is oo or law.high - law.low < _LONG_TABLE:
        return None
    formula = law.state.route(law.quantity, BALLS)
    has_recurrence = law.state.recurrence(law.quantity, BALLS) is not None
    if has_recurrence and law.high < _LONG_RECURRENCE:
        return None
    if has_recurrence and (deviation := int(law.variance(digits=3) ** 0.5)) > LONGEST_TABLE // 2:
        raise TooLarge(
            f"this law must be added up entry by entry; its standard deviation is about {deviation:,}, "
            f"and the limit is {LONGEST_TABLE:,} entries"
        )
    longest = _MOST_DEAR_ENTRIES if (is_dear(formula) or formula.has(Sum)) and not has_recurrence else LONGEST_TABLE
    return Window(law.low, law.high, partial(law._pmf, BALLS), partial(entries, law), longest)
