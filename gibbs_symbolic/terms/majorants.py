"""Bounds on the growth of the named sequences, which show terms of a series or of a limit to be negligible.

For a fixed column and a row n that grows, an entry is at most a constant times a power of log n times the largest of
its majorants. A power of log n changes nothing where a series converges, or a term tends to 0, by a power of n.
"""

from collections.abc import Callable
from typing import NamedTuple

from flint import fmpq

from ..errors import Inapplicable
from .asymptotics import limit_terms, require_convergent
from .cases import Cases
from .cells import Cell
from .eventually import Eventually
from .expansions import Expander
from .expressions import add, as_poly, body_at, fresh_index, mul, nodes, variables_of
from .normal_form import Reader
from .polynomials import Poly
from .syntax import Entry, Expr, Gamma, Harmonic, Power, Sum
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


def _less_geometric(term: Term, k: int) -> Term:
    """Where a generating function is entire, the bound on its coefficients holds with any geometric factor."""
    rest = term.copy()
    rest.powers = {key: x for key, x in term.powers.items() if k in variables_of(key) or x.degree(k) > 1}
    return rest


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
        rest = (_less_geometric(rest, k) if entry.head == "bell" else rest).without(entry)
        bounds = MAJORANTS[entry.head](*entry.arguments)
        found = [[*factors, Power(bound, term.ring.number(e))] for factors in found for bound in bounds]
    return [mul(rest.expression(), *factors) for factors in found] if entries else []


class Row(NamedTuple):
    """The sum over j of ``entry * y**j * rest``, times a polynomial in j. The entry has j as its column."""

    entry: Entry
    y: Expr
    rest: Term


def rows_in(term: Term, k: int, cell: Cell) -> list[Row]:
    """A term that holds a sum along a row of a triangle, as a total of such sums; none if it is not of that form."""
    ring, sums = cell.ring, [(node, e) for node, e in term.of_kind(Sum) if k in variables_of(node)]
    if len(sums) != 1 or sums[0][1] != 1 or (node := sums[0][0]).high is None:
        return []
    j = ring.variables[v := fresh_index(mul(node, ring.variables[k]), cell)]
    try:
        parts = Reader(cell.between(v, node.low, node.high)).terms(body_at(node, j))
    except Cases:
        return []
    rows = []
    for part in parts:
        moving = [(key, e) for key, e in part.factors.items() if v in variables_of(key)]
        match [(key, e) for key, e in moving if e < 0 or not isinstance(key, Poly)]:
            case [(Entry([n, column, *fixed], "stirling" | "eulerian") as entry, 1)] if column is j:
                if v in n.variables or (n.slope(k).whole or 0) <= 0 or {v, k} & variables_of(*fixed):
                    return []
            case _:
                return []
        y, rest = Term(ring), Term(ring, part.scale)
        rest.factors = {key: e for key, e in part.factors.items() if v not in variables_of(key)}
        for key, exponent in part.powers.items():
            slope = exponent.slope(v)
            if v in variables_of(key) or (slope and {v, k} & variables_of(key, slope)):
                return []
            y, rest = y.include_power(key, slope), rest.include_power(key, exponent - j * slope)
        rows.append(Row(entry, y.expression(), rest * term.without(node)))
    return rows


def _row_majorants(row: Row, k: int, cell: Cell) -> list[Expr]:
    """Bounds on the total of the sizes of the terms, up to a factor that grows more slowly than any geometric one.

    The Eulerian numbers of row n add up to n!. The Stirling numbers are at most those with the parameters -|alpha|,
    -|r| and |step|, and for every y the generating function of those rows is analytic for |step x| < 1.
    """
    ring, (n, _, *fixed) = cell.ring, row.entry.arguments
    if row.entry.head == "eulerian":
        is_small = (y := as_poly(row.y)) is not None and cell.implies(1 - y) and cell.implies(y + 1)
        rest, rates = row.rest, [ring.one] if is_small else [ring.one, row.y]
    elif (step := fixed[-1]).variables:
        raise Inapplicable("the growth of a triangle whose step is not a number")
    elif step:
        rest, rates = row.rest, [step]
    else:
        rest, rates = _less_geometric(row.rest, k), [ring.number(fmpq(1, 2))]
    return [mul(rest.expression(), Gamma(n + 1), Power(rate, n)) for rate in rates]


def _falls_geometrically(majorant: Expr, k: int, cell: Cell) -> bool:
    expander = Expander(cell, k)
    return all(not scale.is_power and expander.falls(scale) for scale in expander.expansion(majorant, 1).scales)


def _is_negligible(term: Term, k: int, cell: Cell, in_series: bool) -> bool:
    try:
        if rows := rows_in(term, k, cell):
            return all(_falls_geometrically(x, k, cell) for row in rows for x in _row_majorants(row, k, cell))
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
