"""Two classical integrals beyond Euler's: that of Hurwitz's zeta function, and Bessel's K of half an odd order.

See the DLMF, 25.11.25, 25.11.13 and 25.11.18; and 10.32.10 and 10.49.12.
"""

from math import comb

from flint import fmpq

from ..errors import Inapplicable
from .derivatives import zeta
from .euler_integrals import MAX_ORDER, constant_term
from .expressions import add, fresh_index, mul, reciprocal, subtract, sum_over
from .integrands import Piece, Range, powers_of, require_positive
from .normal_form import Reader
from .polynomials import Poly
from .syntax import Exp, Expr, Gamma, Harmonic, Log, Mul, NestedLog, Power

HALF = fmpq(1, 2)

_UNKNOWN = "an integral is none of the classical ones"


def _hurwitz(s: Poly, a: Poly, where: Range) -> Expr:
    """The constant term in t of Gamma(s + t) zeta(s + t, a)."""
    ring = s.ring
    if s.whole == 0:  # zeta(0, a) = 1/2 - a, and the slope there is log(Gamma(a)) - log(2 pi)/2.
        root = add(mul(ring.number(HALF), Log(ring.number(2))), NestedLog(Gamma(ring.number(HALF))))
        gamma = mul(a - 1, Gamma(a - 1)) if where.cell.implies(a - 1, strict=True) else Gamma(a)  # As users write it.
        return add(subtract(NestedLog(gamma), root, ring), mul(a - ring.number(HALF), zeta(ring.one)))
    if s.whole == 1:  # zeta(1 + t, a) = 1/t - digamma(a) + O(t).
        return mul(ring.minus_one, Harmonic(a - 1, s))
    require_positive(s - 1, where.cell, _UNKNOWN)
    if s.whole is not None or a is ring.one:
        return mul(Gamma(s), zeta(s) if a is ring.one else subtract(zeta(s), Harmonic(a - 1, s), ring))
    return mul(Gamma(s), _dirichlet(s, a, ring.one, where))


def _dirichlet(s: Poly, a: Poly, sign: Poly, where: Range) -> Expr:
    ring, k = s.ring, fresh_index(Mul((s, a)), where.cell)
    index = ring.variables[k]
    return sum_over(k, ring.zero, None, mul(sign if sign is ring.one else Power(sign, index), Power(a + index, -s)))


def by_logarithm(piece: Piece, where: Range) -> Expr:
    """The constant term in t of the integral over (0, 1) of the piece times (-log u)^t.

    This stands for the factors u^s (1 - u)^t of `euler_integrals`, in all the pieces of an integrand or in none.
    Each piece must converge at 0, and is u^(a - 1) (-log u)^(s - 1) times a power of 1 - u, or over 1 + u.
    """
    u, ring = where.u, where.u.ring
    count = piece.logs.get(u, ring.zero)
    a, s = piece.powers.get(u, ring.zero) + 1, piece.minus_logs.get(u, ring.zero) + count + 1
    others = {base: x.whole for base, x in piece.powers.items() if base is not u}
    if not where.finite or piece.exponentials or {*piece.logs} - {u} or len(others) > 1:
        raise Inapplicable(_UNKNOWN)
    require_positive(a, where.cell, _UNKNOWN)
    if others == {1 - u: -1}:
        value = _hurwitz(s, a, where)
    elif others == {u + 1: -1}:
        require_positive(s - 1, where.cell, _UNKNOWN)
        value = mul(Gamma(s), _dirichlet(s, a, ring.minus_one, where))
    elif {*others} <= {1 - u} and (m := others.get(1 - u, 0)) is not None and 0 <= m <= MAX_ORDER:
        powers = add(*(mul(ring.number((-1) ** i * comb(m, i)), Power(a + i, -s - u)) for i in range(m + 1)))
        value = constant_term(where, powers, [(s, u, 1)], {u: None})
    else:
        raise Inapplicable(_UNKNOWN)
    return mul(piece.coefficient, Power(ring.minus_one, count), value)


def by_bessel(piece: Piece, where: Range) -> Expr:
    """The integral of u^(p - 1) exp(-A u - B/u) is 2 (B/A)^(p/2) K_p(z), with z = 2 sqrt(A B).

    Such a piece converges by itself, so it needs no continuation.
    """
    u, ring, cell = where.u, where.u.ring, where.cell
    half, line = ring.number(HALF), powers_of(piece.exponentials.get(ring.e, ring.zero), u)
    p = piece.powers.get(u, ring.zero) + 1
    if not piece.inverses or piece.logs or {*piece.powers} - {u} or len(piece.exponentials) != 1 or len(line) != 2:
        raise Inapplicable(_UNKNOWN)
    if not (reader := Reader(cell)).is_integer(p - half):
        raise Inapplicable(_UNKNOWN)
    a, b, m = -line[1], -piece.inverses[u], p - half if reader.is_nonnegative(p - half) else -p - half
    for rate in (a, b):
        require_positive(rate, cell, _UNKNOWN)
    v = fresh_index(Mul((piece.coefficient, p, a, b)), cell)
    k, z = ring.variables[v], mul(ring.number(2), Power(a, half), Power(b, half))
    term = mul(
        Gamma(m + k + 1), reciprocal(mul(Gamma(k + 1), Gamma(m - k + 1)), ring), Power(mul(ring.number(2), z), -k)
    )
    scale = mul(Gamma(half), Power(b, (p - half) * HALF), Power(a, (-p - half) * HALF), Exp(mul(ring.minus_one, z)))
    return mul(piece.coefficient, scale, sum_over(v, ring.zero, m, term))
