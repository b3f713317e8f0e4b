"""Series whose terms are not hypergeometric: the first terms are added, and an expansion takes the rest."""

from collections.abc import Callable

import sympy
from flint import arb

from ...errors import Divergent, OutOfScope
from .coefficients import TooCoarse
from .expanding import Expander, X, by_residues, eventually
from .expansions import Expansion, Frame
from .remainders import accuracy, remainder, require_decay

# The tail starts at one of these powers of two. One that stays too wide is not followed past `FAIR_BITS`.
START_BITS, FAIR_BITS = range(6, 18), 11
# Terms that fall geometrically need only a bound, and so few terms of their expansion.
LOW_ORDER, MAX_ORDER = 3, 100


def _grouped(parts: list[sympy.Expr], m: sympy.Symbol, frame: Frame) -> tuple[list[Expansion], Expansion]:
    """The expansions of consecutive terms, and of their sum, in which alternating signs cancel."""
    terms = list(map(Expander(m, frame.term(1, X)), parts))
    return terms, sum(terms[1:], terms[0])


def _falls_geometrically(parts: list[sympy.Expr], m: sympy.Symbol) -> bool:
    """Whether a series does so. Raises `Divergent` if it does not converge at all."""

    def answer(frame: Frame) -> bool:
        terms, total = _grouped(parts, m, frame)
        if any(term.direction() >= 0 and term.sign() for term in terms):
            raise Divergent("the series diverges")
        require_decay(total, "series")
        return all(monomial.growth for monomial in total.terms)

    try:
        return eventually(answer)
    except TooCoarse as error:
        raise OutOfScope(f"cannot tell whether the series converges: {error}") from None


def require_summable(term: sympy.Expr, n: sympy.Symbol) -> None:
    """Raise `Divergent` if the series diverges, and `OutOfScope` if that cannot be told."""
    by_residues(term, n, _falls_geometrically)


def enclosed_series(term: sympy.Expr, n: sympy.Symbol, low: int, head: Callable[[int, int], arb]) -> arb:
    """An enclosure of the sum from n = low on, where ``head`` encloses the sum between two integers."""

    def total(parts: list[sympy.Expr], m: sympy.Symbol) -> arb:
        is_fast, bits, stride = _falls_geometrically(parts, m), accuracy(), len(parts)
        first = max(low, 0) + 2 ** START_BITS[0] - 1
        beginning = head(low, first)
        tolerance = abs(beginning.mid()) / arb(2) ** bits
        best: tuple[int, arb] | None = None
        for log_start in START_BITS if is_fast else START_BITS[3::2]:
            start = first // stride + 2**log_start
            order = LOW_ORDER if is_fast else min(bits // (log_start - 2) + 2, MAX_ORDER)
            try:
                rest = remainder(_grouped(parts, m, Frame(start, order))[1], is_sum=True)
            except TooCoarse:
                continue
            is_narrow = rest.rad() <= tolerance.max(abs(rest.mid()) / arb(2) ** bits)
            if best is None or is_narrow or log_start <= FAIR_BITS:
                best = start, rest
            if is_narrow:
                break
        if best is None:
            raise OutOfScope("no bound was found for the tail of this series")
        return beginning + head(first + 1, best[0] * stride - 1) + best[1]

    return by_residues(term, n, total)
