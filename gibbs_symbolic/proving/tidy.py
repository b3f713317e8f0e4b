"""Expressions fit to read: similar terms added, and gammas paired into rising factorials and binomials."""

from itertools import combinations, product

from ..errors import GibbsError
from ..summation.absorb import absorbed, expression
from ..terms.algebra import Algebra
from ..terms.cases import Cases
from ..terms.cells import Cell
from ..terms.collect import canonical, combined
from ..terms.expressions import Expr, add
from ..terms.polynomials import Poly
from ..terms.reader import Reader
from ..terms.term import Term


def _gammas(term: Term, sign: int) -> list[Poly]:
    return [key[1] for key, exponent in term.functions("gamma") if exponent * sign > 0]


def _replace(term: Term, key: Expr, sign: int, above: list[Poly], below: list[Poly]) -> None:
    term.bump(key, sign)
    for side, exponent in ((above, -sign), (below, sign)):
        for x in side:
            term.bump(("gamma", x), exponent)


def paired(term: Term, cell: Cell) -> Term:
    term = term.copy()
    while pairs := [
        (a, b) for a, b in product(_gammas(term, 1), _gammas(term, -1)) if (a - b).is_integer and not a.is_integer
    ]:
        a, b = min(pairs, key=lambda pair: (len((pair[0] - pair[1]).variables), min(len(x.variables) for x in pair)))
        if cell.implies(a - b) or (not cell.implies(b - a) and len(a.variables) > len(b.variables)):
            _replace(term, ("rising", b, a - b, cell.ring.one), 1, [a], [b])
        else:
            _replace(term, ("rising", a, b - a, cell.ring.one), -1, [b], [a])
    for sign in (1, -1):
        for top in _gammas(term, sign):
            below = [x for x in _gammas(term, -sign) for _ in range(min(2, abs(term.factors["gamma", x])))]
            for a, b in combinations(below, 2):
                if a.is_integer and a + b - 1 is top and cell.implies(top - 1):
                    _replace(
                        term, ("binomial", top - 1, min(a, b, key=lambda x: len(x.variables)) - 1), sign, [top], [a, b]
                    )
                    break
    return term


def _size(terms: list[Term]) -> tuple[int, int]:
    return len(terms), sum(len(list(term.functions())) + len(term.powers) for term in terms)


def tidy(expr: Expr, cell: Cell) -> Expr:
    """An equal expression. It is the given one where the simpler forms have a pole on the cell."""
    terms = Algebra(cell).terms(expr)
    forms = sorted([combined(terms), combined([canonical(term) for term in terms])], key=_size)
    for form in (*forms, terms):
        result = add(cell.ring.zero, *(expression(paired(absorbed(term), cell)) for term in form))
        try:
            Reader(cell).terms(result)
        except (Cases, GibbsError):
            continue
        return result
    return expr
