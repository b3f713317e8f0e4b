"""The value of a convergent integral by Euler's beta and gamma integrals, piece by piece.

A piece may diverge though the total does not, as in (1 - x^z)/(1 - x). So the integrand is multiplied by u^s, and on
(0, 1) by (1 - u)^t too. The total's integral is analytic near s = t = 0. That of each piece, over each half of the
range, has a meromorphic continuation, and together the halves give Euler's formula. So the integral is the total of
the constant terms of the pieces' Laurent series. A logarithm is a derivative by an exponent.
"""

from math import factorial

from flint import fmpq

from ..errors import Inapplicable
from .cases import Cases
from .derivatives import derivative
from .expressions import add, as_poly, fresh_index, logarithm, mul, reciprocal, substitute, sum_over
from .integral_ends import require_decay, spare
from .integrands import Piece, Range, powers_of, sign_of
from .normal_form import Reader
from .polynomials import Poly
from .syntax import Binomial, Exp, Expr, Gamma, Mul, Power, Rising

# The order of the derivative that the logarithms and the poles of a piece may ask for.
MAX_ORDER = 6

_NOT_EULERS = "an integral is not one of Euler's"


def _rate(piece: Piece, u: Poly) -> Expr:
    """The r of exp(r u)."""
    parts: list[Expr] = []
    for base, exponent in piece.exponentials.items():
        if len(line := powers_of(exponent, u)) != 2:
            raise Inapplicable(_NOT_EULERS)
        parts.append(
            mul(line[1], base.x if isinstance(base, Exp) else u.ring.one if base is u.ring.e else logarithm(base))
        )
    return add(*parts)


def constant_term(
    where: Range, factor: Expr, gammas: list[tuple[Poly, Poly, int]], logs: dict[Poly, Poly | None]
) -> Expr:
    """The constant term of derivatives of ``factor * prod(Gamma(x + move)**exponent)``, by each variable of `logs`."""
    ring, reader = where.u.ring, Reader(where.cell)
    counts = {s: count.offset if count else 0 for s, count in logs.items()}
    orders, factors = dict(counts), [factor]
    for x, move, exponent in gammas:
        if not (move and reader.is_integer(x)) or reader.is_nonnegative(x - 1):
            factors.append(Power(Gamma(x + move), ring.number(exponent)))
            continue
        # Gamma(x + m) = (-1)^x Gamma(1 + m) Gamma(1 - m)/(m Gamma(1 - x - m)), for whole x.
        regular = mul(Power(ring.minus_one, x), Gamma(move + 1), Gamma(1 - move), reciprocal(Gamma(1 - x - move), ring))
        if exponent < 0:
            factors += [move, reciprocal(regular, ring)]
        elif (s := move if move in orders else -move) in orders:
            factors += [regular, move / s]
            orders[s] += 1
        else:
            raise Inapplicable(_NOT_EULERS)
    if sum(orders.values()) > MAX_ORDER:
        raise Inapplicable(f"an integrand has more than {MAX_ORDER} logarithms and poles")
    value = mul(*factors)
    for s, order in orders.items():
        for _ in range(order):
            value = derivative(value, s)
        scale = ring.number(fmpq(factorial(counts[s]), factorial(order)))
        value = mul(scale, substitute(value, {s.variables[0]: ring.zero}))
    return value


def _beta(piece: Piece, where: Range) -> Expr:
    u, ring, t = where.u, where.u.ring, spare(where.u.ring)
    a, b = (piece.powers.get(base, ring.zero) + 1 for base in (u, 1 - u))
    logs = {u: piece.logs.get(u), t: piece.logs.get(1 - u)}
    return constant_term(where, ring.one, [(a, u, 1), (b, t, 1), (a + b, u + t, -1)], logs)


def _gamma(piece: Piece, where: Range) -> Expr:
    u, ring = where.u, where.u.ring
    require_decay(piece, where)
    a, rate = piece.powers.get(u, ring.zero) + 1, mul(ring.minus_one, _rate(piece, u))
    return constant_term(where, Power(as_poly(rate) or rate, -a - u), [(a, u, 1)], {u: piece.logs.get(u)})


def _beta_on_half_line(piece: Piece, where: Range, base: Poly) -> Expr:
    """The integral of u^(a - 1) (A + B u)^c is A^(c + a) B^(-a) Gamma(a) Gamma(-c - a)/Gamma(-c)."""
    u, ring = where.u, where.u.ring
    if len(line := powers_of(base, u)) != 2 or not where.is_positive(base):
        raise Inapplicable(_NOT_EULERS)
    t = spare(ring) if base in piece.logs else ring.zero
    a, c = piece.powers.get(u, ring.zero) + 1, piece.powers.get(base, ring.zero)
    factor = mul(Power(line[0], c + t + a + u), Power(line[1], -a - u))
    logs = {u: piece.logs.get(u)} | ({t: piece.logs[base]} if t else {})
    return constant_term(where, factor, [(a, u, 1), (-c - a, -u - t, 1), (-c, -t, -1)], logs)


def _expanded(piece: Piece, where: Range, base: Poly | None, series: bool) -> Expr:
    """Expand the power of a linear base, or else the exponential, in powers of u, and integrate term by term.

    A series converges uniformly on (0, 1), and the rest of the piece is integrable. Abel's theorem admits (1 + u)^c.
    """
    u, ring, cell = where.u, where.u.ring, where.cell
    v = fresh_index(Mul((piece.coefficient, *(x for part in piece[1:] for pair in part.items() for x in pair))), cell)
    k, high = ring.variables[v], None
    if base is None:
        term, rest = mul(Power(_rate(piece, u), k), reciprocal(Gamma(k + 1), ring)), piece._replace(exponentials={})
    else:
        if len(line := powers_of(base, u)) != 2 or base in piece.logs:
            raise Inapplicable(_NOT_EULERS)
        (a, b), c = line, piece.powers[base]
        rest = piece._replace(powers={x: exponent for x, exponent in piece.powers.items() if x is not base})
        if where.is_natural(c):
            term, high = mul(Binomial(c, k), Power(a, c - k), Power(b, k)), c
        elif sign_of(a + b, cell) > 0 and sign_of(a, cell) > 0 and cell.implies(a - b):
            powers = Power(a, c), Power(a, -k), Power(-b, k)
            term = mul(Rising(-c, k, ring.one), *powers, reciprocal(Gamma(k + 1), ring))
        else:
            raise Inapplicable(_NOT_EULERS)
    if high is None:
        integrable = all(sign_of(piece.powers.get(end, ring.zero) + 1, cell) > 0 for end in (u, 1 - u))
        if not (series and where.finite and integrable):
            raise Inapplicable(_NOT_EULERS)
    inner = rest._replace(coefficient=term).times(Piece(ring.one, {u: k}))
    try:
        return sum_over(v, ring.zero, high, piece_value(inner, where._replace(cell=cell.between(v, ring.zero, high))))
    except Cases:
        raise Inapplicable("the terms of an expanded integrand need cases") from None


def piece_value(piece: Piece, where: Range, series: bool = False) -> Expr:
    """The constant term for one piece. It may hold one infinite series, if `series` allows that."""
    ring = where.u.ring
    if piece.minus_logs or piece.inverses:
        raise Inapplicable(_NOT_EULERS)
    others = [base for base in {**piece.powers, **piece.logs} if not where.is_end(base)]
    natural = [base for base in others if base not in piece.logs and where.is_natural(piece.powers[base])]
    if natural or (where.finite and (others or piece.exponentials)):
        value = _expanded(piece, where, next(iter(natural + others), None), series)
    elif where.finite:
        value = _beta(piece, where)
    elif not others:
        value = _gamma(piece, where) if piece.exponentials else ring.zero  # The two halves of a power cancel.
    elif len(others) == 1 and not piece.exponentials:
        value = _beta_on_half_line(piece, where, others[0])
    else:
        raise Inapplicable(_NOT_EULERS)
    return mul(piece.coefficient, value)
