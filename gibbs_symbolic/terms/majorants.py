"""Bounds on the growth of the named sequences, which show terms of a series or of a limit to be negligible.

For a fixed column and a row n that grows, an entry is at most a constant times a power of log n times the largest of
its majorants. A power of log n changes nothing where a series converges, or a term tends to 0, by a power of n.
"""

from collections.abc import Callable

from flint import fmpq

from ..errors import Inapplicable
from .asymptotics import limit_terms, require_convergent
from .cells import Cell
from .eventually import Eventually
from .expansions import Expander
from .expressions import add, mul, nodes, variables_of
from .polynomials import Poly
from .syntax import Entry, Expr, Gamma, Harmonic, Power
from .term import Term


def _stirling(n: Poly, k: Poly, alpha: Poly, r: Poly, step: Poly) -> list[Expr]:
    """A column is a combination of rising(-r - j alpha, n, step) for j = 0..k, or a limit of such combinations.

    The size of that is largest at the first j or the last, and where r is 0 the first is 1.
    """
    if step.variables:
        raise Inapplicable("the growth of a triangle whose step is not a number")
    ends = [r or alpha, r + k * alpha]
    if step:
        return [mul(Power(step, n), Gamma(n - c / step)) for c in ends]
    return [mul(Power(c, n), Gamma(n + k + 1), Power(Gamma(n + 1), n.ring.minus_one)) for c in ends]


# By the head of an entry, from its arguments. The numbers are just above 1/(2 pi) and the golden ratio.
MAJORANTS: dict[str, Callable[..., list[Expr]]] = {
    "stirling": _stirling,
    "eulerian": lambda n, k: [Power(k + 1, n)],
    "bell": lambda n: [mul(Gamma(n + 1), Power(n.ring.number(fmpq(1, 1000)), n))],
    "bernoulli": lambda n: [mul(Gamma(n + 1), Power(n.ring.number(fmpq(1000, 6283)), n))],
    "subfactorial": lambda n: [Gamma(n + 1)],
    "fibonacci": lambda n: [Power(n.ring.number(fmpq(161804, 100000)), n)],
}


def _majorants(term: Term, k: int) -> list[Expr]:
    """Terms free of named sequences that move with the index, or none if no bound is known."""
    entries = [(entry, e) for entry, e in term.of_kind(Entry) if k in variables_of(entry)]
    others = [(key, e) for key, e in term.functions() if k in variables_of(key) and not isinstance(key, (Gamma, Entry))]
    if any(e < 0 or not isinstance(key, Harmonic) for key, e in others):
        return []
    if any(k in variables_of(key) and not isinstance(key, Poly) for key in term.powers):
        return []
    rest = term.copy()
    found: list[list[Expr]] = [[]]
    for entry, e in entries:
        n, *fixed = entry.arguments
        if entry.head not in MAJORANTS or e < 0 or k in variables_of(*fixed) or (n.slope(k).whole or 0) <= 0:
            return []
        if entry.head == "bell":  # Its generating function is entire, so its bound holds with any geometric factor.
            rest.powers = {key: x for key, x in rest.powers.items() if k in variables_of(key) or x.degree(k) > 1}
        rest = rest.without(entry)
        bounds = MAJORANTS[entry.head](*entry.arguments)
        found = [[*factors, Power(bound, term.ring.number(e))] for factors in found for bound in bounds]
    return [mul(rest.expression(), *factors) for factors in found] if entries else []


def _is_negligible(term: Term, k: int, cell: Cell, in_series: bool) -> bool:
    try:
        majorants = _majorants(term, k)
        for majorant in majorants:
            if in_series:
                require_convergent(majorant, k, cell, absolutely=True)
            elif limit_terms(majorant, Expander(cell, k)):
                return False
    except Inapplicable:
        return False
    return bool(majorants)


def beside_sequences(body: Expr, k: int, cell: Cell, in_series: bool = False) -> Expr:
    """For large k, the body less its terms with named sequences that tend to 0, or are summable absolutely."""
    if not any(k in variables_of(entry) for entry in nodes(body, Entry)):
        return body
    terms = Eventually(cell, k).terms(body)
    kept = [term for term in terms if not _is_negligible(term, k, cell, in_series)]
    return body if len(kept) == len(terms) else add(cell.ring.zero, *(term.expression() for term in kept))
