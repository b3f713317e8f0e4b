"""Limits of expressions and convergence of series, read off their asymptotic expansions."""

from collections.abc import Callable

from flint import fmpq

from .cases import Cases
from .cells import Cell
from .collect import residual
from .eventually import Unordered
from .expansions import Expander
from .scales import Expansion, Rate, Scale
from .syntax import Expr
from .term import Term

# The orders that are tried in turn while the leading terms cancel.
ORDERS = (1, 2, 3, 4, 6, 8, 12)
_GEOMETRIC = "terms that may grow geometrically or faster"


def _expansion(expander: Expander, body: Expr, require: Callable[[Scale, bool], None]) -> Expansion:
    """The first expansion of which every scale passes the test. That is told whether the scale is an error."""
    failures: list[Exception] = []
    for order in ORDERS:
        x = expander.expansion(body, order)
        for scale, total in x.terms.items():
            try:
                require(scale, False)
            except (Cases, Unordered):
                if residual(total):
                    raise
        try:
            for scale in x.errors:
                require(scale, True)
            return x
        except (Cases, Unordered) as failure:
            failures.append(failure)
            if not scale.is_power and len(failures) > 1:  # No number of powers of k makes up for a rate.
                break
    raise failures[-1]


def require_convergent(body: Expr, k: int, cell: Cell, absolutely: bool = False) -> None:
    """By comparison with k^a log(k)^b for a < -1. Such a term is monotone, so if it alternates a < 0 is enough."""
    expander = Expander(cell, k)

    def require(scale: Scale, is_error: bool) -> None:
        if not scale.is_power:
            expander.require_positive(scale.decay, _GEOMETRIC)
        else:
            alternates = scale.rate == Rate(fmpq(-1)) and not (absolutely or is_error)
            expander.require_positive(-scale.exponent - (not alternates), "a series that may diverge")

    _expansion(expander, body, require)


def limit_terms(body: Expr, expander: Expander, bounded: bool = False) -> list[Term]:
    """The limit. If the body need only be `bounded`, this shows that it is, and gives 0."""

    def require(scale: Scale, is_error: bool) -> None:
        if bounded and scale.is_power and expander.implies(-scale.exponent) and expander.implies(-scale.logs):
            return
        if is_error or scale != expander.one:
            what = "a ratio that may not be bounded" if bounded else "a limit that may not exist"
            expander.require_positive(scale.decay, what if scale.is_power else _GEOMETRIC)

    x = _expansion(expander, body, require)
    return [] if bounded else x.terms.get(expander.one, [])
