"""An integrand near the ends of its range: whether the integral converges there, and the limits of a function.

With w for the distance to an end, or for 1/u at infinity, a piece is w^p times powers of log w, with coefficients that
are analytic at w = 0. So it has an expansion by Taylor's theorem, and the first terms of several pieces may cancel.
"""

from collections import defaultdict
from collections.abc import Iterator

from flint import fmpq

from ..errors import Inapplicable
from .cancellation import Algebra
from .cases import Split, UndefinedOn
from .cells import Cell
from .changes_of_variable import changed
from .derivatives import derivative
from .expressions import add, mul, polynomial, substitute, subtract
from .integrands import Piece, Range, powers_of, require_positive, sign_of
from .polynomials import Poly, Ring
from .syntax import Expr, Log, Power

# The real variables that a statement with integrals gains: a bound one for each depth of nesting, one for a proof step
# that looks inside an integral, and a spare one.
INTEGRATION_VARIABLES = ("%x1", "%x2", "%x3")
OPEN_VARIABLE, SPARE = "#x", "%y"
# Terms of an expansion that may have to cancel.
MAX_TERMS = 5

_DIVERGES = "an integral that may diverge"


def spare(ring: Ring) -> Poly:
    return ring.variables[ring.names.index(SPARE)]


def require_decay(piece: Piece, where: Range) -> None:
    """The piece has exponentials, and in the end each must fall."""
    for base, exponent in piece.exponentials.items():
        fall = -powers_of(exponent, where.u)[-1]
        if isinstance(base, Poly) and base is not base.ring.e:
            fall = fall * (sign_of(base - 1, where.cell) or base - 1)
        require_positive(fall, where.cell, _DIVERGES)


def _near(piece: Piece, where: Range, far: bool) -> tuple[Poly, Expr]:
    """The exponent p and the other factor, near 0 or the `far` end. There u stands for w, and `spare` for log w."""
    w, ring = where.u, where.u.ring
    image = 1 - w if far and where.finite else w

    def parts(base: Poly) -> tuple[int, Poly]:
        """The base is w to a whole power, times a polynomial."""
        found = powers_of(polynomial(changed(base, w, image)), w)
        order = next(i for i, c in enumerate(found) if c)
        order, found = (1 - len(found), found[::-1]) if far and not where.finite else (order, found[order:])
        rest = ring.zero
        for c in reversed(found):
            rest = rest * w + c
        return order, rest

    p, factors = ring.zero, [piece.coefficient]
    for base, exponent in piece.powers.items():
        order, rest = parts(base)
        p += exponent * order
        factors += [Power(rest, exponent)] * (rest is not ring.one)
    for base, count in piece.logs.items():
        order, rest = parts(base)
        factors.append(Power(add(spare(ring) * order, Log(rest)), count))
    for exponent in piece.minus_logs.values():
        # Near u = 1, -log u is w times this series, of which no expansion reaches the terms that are left out.
        series = ring.total(polynomial(Power(w, ring.number(i))) * fmpq(1, i + 1) for i in range(MAX_TERMS))
        p, factors = p + exponent * int(far), [*factors, Power(series if far else -spare(ring), exponent)]
    factors += [Power(base, x.substitute({w.variables[0]: image})) for base, x in piece.exponentials.items()]
    return p, mul(*factors, *(Power(ring.e, x * w) for x in piece.inverses.values()))


def _expansion(pieces: list[Piece], where: Range, far: bool, bound: int) -> dict[Poly, Expr]:
    """The coefficients of all powers of w whose exponents may not be above the bound."""
    cell, w, ring = where.cell, where.u, where.u.ring
    found: dict[Poly, list[Expr]] = defaultdict(list)
    for piece in pieces:
        if far and not where.finite and piece.exponentials:
            require_decay(piece, where)
            continue
        if piece.inverses and not far:
            require_positive(-piece.inverses[w], cell, _DIVERGES)
            continue
        p, factor = _near(piece, where, far)
        count = next((j for j in range(MAX_TERMS + 1) if cell.implies(p + j - bound, strict=True)), None)
        if count is None:
            require_positive(p - bound, cell, _DIVERGES)
        for j in range(count or 0):
            factor = mul(ring.number(fmpq(1, j)), derivative(factor, w)) if j else factor
            found[p + j].append(substitute(factor, {w.variables[0]: ring.zero}))
    return {p: add(*parts) for p, parts in found.items()}


def _require_absent(terms: dict[Poly, Expr], bound: int, cell: Cell) -> None:
    for p, coefficient in terms.items():
        if Algebra(cell).residual(coefficient):
            if p.is_linear and not p.has_parameters and not cell.implies(bound - p):
                raise Split(bound - p)
            raise UndefinedOn(_DIVERGES, cell.given(bound - p) if p.is_linear else cell)


def require_integrable(pieces: list[Piece], where: Range) -> None:
    """The integral converges absolutely at an end if what is left is O(w^p) with p > -1, or p > 1 at infinity."""
    for far in (False, True):
        bound = 1 if far and not where.finite else -1
        _require_absent(_expansion(pieces, where, far, bound), bound, where.cell)


def _limits(pieces: list[Piece], where: Range) -> Iterator[Expr]:
    ring = where.u.ring
    for far in (False, True):
        terms = _expansion(pieces, where, far, 0)
        constant = terms.pop(ring.zero, ring.zero)
        limit = substitute(constant, {spare(ring).variables[0]: ring.zero})
        try:
            _require_absent({**terms, ring.zero: subtract(constant, limit, ring)}, 0, where.cell)
        except UndefinedOn:
            raise Inapplicable("an antiderivative may have no limit at an end") from None
        yield limit


def increase(pieces: list[Piece], where: Range) -> Expr:
    """The function's limit at the far end, less that at 0."""
    start, end = _limits(pieces, where)
    return subtract(end, start, where.u.ring)
