"""Expressions fit to read: similar terms added, and gammas paired into factorials and binomials."""

from collections.abc import Iterator
from itertools import combinations, islice, permutations

from flint import fmpq

from ...errors import Inapplicable
from ...summation.absorb import absorbed, expression
from ...terms.cancellation import Algebra
from ...terms.cases import Cases
from ...terms.cells import Cell
from ...terms.collect import canonical, combined, reflected
from ...terms.expressions import add, mul
from ...terms.normal_form import Reader
from ...terms.polynomials import Poly
from ...terms.syntax import Binomial, Expr, Falling, Gamma, Harmonic, Rising
from ...terms.term import Term, replaced

# Pairings of gammas that are compared, and the shortest run of consecutive factors that becomes a factorial.
MAX_PAIRINGS = 720
RUN = 5


def _gammas(term: Term, sign: int) -> list[Poly]:
    return [x for x, exponent in term.gammas() for _ in range(min(exponent * sign, 4))]


def _take(term: Term, key: Expr, sign: int, above: list[Poly], below: list[Poly]) -> None:
    """Put a function, to the power 1 or -1, in the place of the gammas that it is made of."""
    term.bump(key, sign)
    for side, exponent in ((above, -sign), (below, sign)):
        for x in side:
            term.bump(Gamma(x), exponent)


def _pairs(above: list[Poly], below: list[Poly], cell: Cell) -> list[tuple[Poly, Poly]]:
    """The pairing whose lengths are simplest, and of one sign on the cell."""

    def cost(pairs: list[tuple[Poly, Poly]]) -> int:
        return sum(
            len((a - b).variables) + 3 * (not cell.implies(a - b + 1) and not cell.implies(b - a + 1)) for a, b in pairs
        )

    if len(above) > len(below):
        return [(a, b) for b, a in _pairs(below, above, cell)]
    orders = islice(permutations(below, len(above)), MAX_PAIRINGS)
    return min((list(zip(above, order, strict=True)) for order in orders), key=cost)


def _as_rising(term: Term, a: Poly, b: Poly, cell: Cell) -> None:
    """Gamma(a)/Gamma(b). A power of -1 that goes with it turns it into a falling factorial, or a binomial."""
    ring, sign = cell.ring, 1 if cell.implies(a - b + 1) or not cell.implies(b - a + 1) else -1
    top, x = (a, b)[::sign]
    length, before = top - x, term.powers.get(ring.minus_one, ring.zero)
    flipped = term.copy().include_power(ring.minus_one, length)
    if x.is_integer or len(flipped.powers.get(ring.minus_one, ring.zero).variables) >= len(before.variables):
        _take(term, Rising(x, length, ring.one), sign, [top], [x])
        return
    term.include_power(ring.minus_one, length)
    if term.factors.get(Gamma(length + 1), 0) * sign < 0:
        _take(term, Binomial(-x, length), sign, [top], [x, length + 1])
    else:
        _take(term, Falling(-x, length, ring.one), sign, [top], [x])


def _binomials(term: Term, cell: Cell) -> None:
    for sign in (1, -1):
        for top in _gammas(term, sign):
            for a, b in combinations(_gammas(term, -sign), 2):
                if a.is_integer and a + b - 1 is top and cell.implies(top - 1):
                    lower = min(a, b, key=lambda x: len(x.variables))
                    _take(term, Binomial(top - 1, lower - 1), sign, [top], [a, b])
                    break


def _runs(term: Term) -> None:
    """x(x - 1)...(x - j) as a falling factorial."""
    for poly, _ in sorted(term.polys(), key=lambda pair: -pair[0].offset):
        length = 0
        while term.factors.get(poly - length, 0) > 0:
            length += 1
        if length >= RUN:
            for i in range(length):
                term.bump(poly - i, -1)
            term.bump(Falling(poly, term.ring.number(length), term.ring.one), 1)


def _paired(term: Term, cell: Cell) -> Term:
    term = absorbed(term)
    for kind in dict.fromkeys(x - x.integer_part for x in _gammas(term, 1) if not x.is_integer):
        above, below = ([x for x in _gammas(term, sign) if x - x.integer_part is kind] for sign in (1, -1))
        for a, b in _pairs(above, below, cell):
            _as_rising(term, a, b, cell)
    _binomials(term, cell)
    above, below = ([x for x in _gammas(term, sign) if x.is_integer] for sign in (1, -1))
    for a, b in _pairs(above, below, cell):
        if len((a - b).variables) == 1 and len(a.variables) + len(b.variables) > 2:
            if cell.implies(a - b) and len(a.variables) < len(b.variables):
                _take(term, Falling(a - 1, a - b, cell.ring.one), 1, [a], [b])
            elif cell.implies(b - 1) and (cell.implies(a - b) or cell.implies(b - a)):
                _as_rising(term, a, b, cell)
    _runs(term)
    for poly, exponent in term.polys():
        if poly.is_linear and cell.implies(-poly):
            term.bump(poly, -exponent)
            term.bump(-poly, exponent)
            term.scale *= (-1) ** (exponent % 2)
    for base, power in list(term.powers.items()):
        if isinstance(base, Poly) and base.variables and power.is_integer and cell.implies(-base):
            del term.powers[base]
            term.include_power(-base, power).include_power(cell.ring.minus_one, power)
    return term


def _doubled(term: Term) -> Term:
    """Legendre's formula: Gamma(x + 1/2) is Gamma(1/2) Gamma(2x + 1)/(4^x Gamma(x + 1)), for whole x."""
    half = term.ring.number(fmpq(1, 2))
    for key, e in term.of_kind(Gamma):
        if (x := key.x - half).is_integer and x.variables:
            term = term.without(key) * Term(term.ring, 4).raised(x * -e)
            term.include(Gamma(half), e).include(Gamma(x * 2 + 1), e).include(Gamma(x + 1), -e)
    return term


def _whole_harmonics(terms: list[Term], cell: Cell) -> list[Term]:
    """H(x + 1/2) - H(-1/2) is 2^p H(2x + 2) - H(x + 1), for whole x and order p."""
    ring = cell.ring
    half = ring.number(fmpq(1, 2))
    for key in dict.fromkeys(key for term in terms for key, _ in term.of_kind(Harmonic)):
        x, order = key.x - half, key.order
        if x.is_integer and x.variables and cell.implies(x + 1):
            twice = mul(ring.number(2**order.offset), Harmonic(x * 2 + 2, order))
            value = add(twice, mul(ring.minus_one, Harmonic(x + 1, order)), Harmonic(-half, order))
            terms = replaced(terms, key, Reader(cell).terms(value))
    return terms


def _upward(term: Term, cell: Cell) -> Term:
    """Reflect the gammas whose arguments fall with the integer variables."""
    for x, _ in term.gammas():
        moving = x.integer_part.base
        is_falling = moving and cell.implies(2 - moving) and not cell.implies(moving)
        if is_falling and not x.is_integer and (x - moving).is_constant:
            term = reflected(term, x)
    return term


def _forms(terms: list[Term], cell: Cell) -> Iterator[list[Term]]:
    split = combined([canonical(term) for term in terms])
    upward = combined([_upward(term, cell) for term in split])
    for form in (upward, combined(terms), split, combined([_doubled(term) for term in split]), terms):
        yield [_paired(term, cell) for term in form]


def _size(terms: list[Term]) -> tuple[int, int]:
    sizes = (
        2 if isinstance(key, Binomial) and not key.x.is_integer else 1 for term in terms for key, _ in term.functions()
    )
    return len(terms), sum(sizes) + sum(len(term.powers) for term in terms)


def tidy(expr: Expr, cell: Cell) -> Expr:
    """An equal expression. It is the given one where the simpler forms have a pole on the cell."""
    reader = Algebra(cell)
    for form in sorted(_forms(_whole_harmonics(reader.into_one_row(reader.terms(expr)), cell), cell), key=_size):
        result = add(cell.ring.zero, *map(expression, form))
        try:
            Reader(cell).terms(result)
        except (Cases, Inapplicable):
            continue
        return result
    return expr
