"""The sum or the integral of an expansion, from the start of its frame to infinity."""

from flint import arb, arb_series, ctx

from ...errors import Divergent, OutOfScope, TooLarge
from .coefficients import enclosure
from .expansions import Expansion
from .monomials import Monomial

# The work grows about as the cube of the precision, and takes some seconds at this one.
MAX_BITS = 1400
# Of the precision, this much is left for rounding.
SLACK_BITS = 40


def accuracy() -> int:
    """The bits to aim for."""
    if ctx.prec > MAX_BITS:
        raise TooLarge(
            "an integral or a slowly converging series is certified to at most 400 digits, "
            "and not at all if its value cannot be told from zero"
        )
    return max(ctx.prec - SLACK_BITS, 20)


def require_decay(expansion: Expansion, what: str) -> None:
    """Raise `Divergent` unless the sum and the integral of the expansion converge."""
    if expansion.terms:
        lead = expansion.leading()[0]
        if lead.direction() > 0 if lead.growth else (lead.power, lead.logs) >= (-1, -1):
            expansion.sign()  # A term that may be zero, or may change its sign, settles nothing.
            raise Divergent(f"the {what} diverges")


def remainder(expansion: Expansion, is_sum: bool) -> arb:
    """The sum over the integers, or the integral. Monomials are positive, so each ball of coefficients comes out."""
    start = expansion.frame.start
    return sum((enclosure(c) * _beyond(m, start, is_sum) for m, c in expansion.terms.items()), arb(0))


def _beyond(monomial: Monomial, start: int, is_sum: bool) -> arb:
    if monomial.growth:  # at most a multiple of X**-2
        return (monomial.times(Monomial((), 2)).largest(start) / (start - 1)).union(0)
    logs, s = monomial.logs, -enclosure(monomial.power)
    if not is_sum:
        log, a = arb(start).log(), enclosure(logs + 1)
        return log**a / -a if monomial.power == -1 else ((s - 1) * log).gamma_upper(a) / (s - 1) ** a
    if logs < 0 or logs.denominator != 1:
        raise OutOfScope("no bound is known for the tail of a negative or fractional power of a logarithm")
    if not logs:
        return s.zeta(start)
    cap, ctx.cap = ctx.cap, int(logs) + 1  # python-flint cuts every series to this length
    try:
        return arb_series([s, -1], prec=ctx.cap).zeta(start)[int(logs)] * arb.fac_ui(int(logs))
    finally:
        ctx.cap = cap
