"""The sign of a term, and whether a total of unlike terms can be divided by.

A total that is divided by, or raised to a power that is not a whole number, stands in a term as one key: an `Add` of
the expressions of its terms.
"""

from collections.abc import Callable
from math import prod
from random import Random

from flint import arb, fmpq, fmpq_mpoly

from ..errors import Inapplicable
from .expressions import as_poly, nodes, variables_of
from .polynomials import Poly, Ring
from .syntax import Add, Call, Exp, Expr, Gamma, Harmonic, Log, Mul, Power
from .term import Term, spelling, terms_in

# Whether a form is at least 0, or with `True` above 0, wherever the terms are read.
Implies = Callable[[Poly, bool], bool]
# Points drawn to find one at which a total is not zero.
TRIAL_POINTS = 200


def sign_of(key: Expr, ring: Ring, implies: Implies) -> int:
    """1 or -1 if a term's key is real, is nowhere zero and has that sign; 0 if that is not known."""
    match key:
        case Poly():
            return 1 if key in (ring.e, ring.e - 1) or implies(key, True) else -implies(-key, True)
        case Gamma(x):
            return int(implies(x, True))
        case Exp():
            return 1
        case Log(x) if implies(x, True):
            return sign_of(x - 1, ring, implies)
        case Add():
            return _sign_of_total(terms_in(key, ring), implies)
    return 0


def term_sign(term: Term, implies: Implies) -> int:
    if any(sign_of(key, term.ring, implies) != 1 for key in term.powers):
        return 0
    signs = (sign_of(key, term.ring, implies) ** abs(e) for key, e in term.factors.items())
    return prod(signs, start=1 if term.scale > 0 else -1)


def _sign_of_total(terms: list[Term], implies: Implies) -> int:
    """Terms of one sign; or s (1 - r), where each part of the logarithm of r has one sign."""
    signs, ring = [term_sign(term, implies) for term in terms], terms[0].ring
    if len(set(signs)) == 1:
        return signs[0]
    if sorted(signs) != [-1, 1]:
        return 0
    ratio = -terms[1] / terms[0]
    powers, ratio.powers = ratio.powers, {}
    parts = set()
    for base, exponent in [(as_poly(ratio.expression()), ring.one), *powers.items()]:
        if not isinstance(base, Poly):
            return 0
        if base is not ring.one:
            parts.add(sign_of(base - 1, ring, implies) * sign_of(exponent, ring, implies))
    return -signs[0] * parts.pop() if len(parts) == 1 else 0


def is_real(term: Term, implies: Implies) -> bool:
    def real(key: Expr) -> bool:
        if isinstance(key, Add):
            return all(is_real(part, implies) for part in terms_in(key, term.ring))
        return isinstance(key, (Poly, Gamma, Harmonic, Exp)) or (isinstance(key, Log) and implies(key.x, True))

    return all(map(real, term.factors)) and all(sign_of(key, term.ring, implies) == 1 for key in term.powers)


def positive_part(term: Term, implies: Implies) -> tuple[list[tuple[Expr, Poly]], Expr]:
    """Positive bases with real exponents, and a key for what is left of a term that is not zero.

    Powers and logarithms, on their principal branches, distribute over such a product.
    """
    ring = term.ring
    rest = Term(ring, 1 if term.scale > 0 else -1)
    primes = Term(ring, abs(term.scale)).raised(ring.variables[0]).powers
    found = [(prime, exponent.slope(0)) for prime, exponent in primes.items()]
    for key, count in term.factors.items():
        if (sign := sign_of(key, ring, implies)) == 1:
            found.append((key, ring.number(count)))
        elif sign and isinstance(key, Poly):
            found.append((-key, ring.number(count)))
            rest.scale *= (-1) ** abs(count)
        else:
            rest.bump(key, count)
    for key, exponent in term.powers.items():
        if sign_of(key, ring, implies) == 1:
            found.append((key, exponent))
        else:
            rest.powers[key] = exponent
    left = rest.expression()
    poly = as_poly(left)
    return found, poly if poly is not None else left if isinstance(left, Add) else Add((left,))


def as_one_term(terms: list[Term], implies: Implies) -> Term:
    """A total of unlike terms, as their common polynomial factors times one key that is not known to be negative."""
    ring = terms[0].ring
    common = Term(ring)
    for poly in {poly for term in terms for poly, _ in term.polys()}:
        common.bump(poly, min(term.factors.get(poly, 0) for term in terms))
    parts = sorted((term / common for term in terms), key=lambda x: spelling((x / Term(ring, x.scale)).expression()))
    scale = parts[0].scale
    if _sign_of_total([part / Term(ring, scale) for part in parts], implies) < 0:
        scale = -scale
    return (common * Term(ring, scale)).include(Add(tuple((part / Term(ring, scale)).expression() for part in parts)))


def require_nonzero_total(key: Add, ring: Ring, implies: Implies) -> None:
    """Raise unless the total is not zero for generic parameters.

    Either it has one sign, or it holds parameters alone, and the bases of its powers and logarithms are linear and
    positive. It is then meromorphic on the convex set where they are, so one point at which it is not zero is enough.
    """
    if sign_of(key, ring, implies):
        return
    bases = [power.base for power in nodes(key, Power) if power.exponent.whole is None]
    bases = [base for base in (*bases, *(log.x for log in nodes(key, Log))) if not isinstance(base, Exp)]
    lines = [x for x in bases if isinstance(x, Poly) and x.is_linear and sign_of(x, ring, implies) == 1]
    if len(lines) == len(bases) and variables_of(key) <= {*ring.reals}:
        random = Random(0)
        for _ in range(TRIAL_POINTS):
            reach = 10 ** random.randint(2, 5)
            point = [*(arb(fmpq(random.randint(-reach, reach), 1009)) for _ in ring.names[:-1]), arb.const_e()]
            if all(enclosure(line, point) > 0 for line in lines) and abs(enclosure(key, point)) > 0:
                return
    raise Inapplicable("a division by, or a power or logarithm of, a total that may be zero")


def _polynomial(raw: fmpq_mpoly, point: list[arb]) -> arb:
    terms = (prod((x ** int(e) for x, e in zip(point, m, strict=True) if e), start=arb(c)) for m, c in raw.terms())
    return sum(terms, arb(0))


def enclosure(expr: Expr, point: list[arb]) -> arb:
    match expr:
        case Poly():
            return _polynomial(expr.top, point) / _polynomial(expr.bottom, point)
        case Add(terms):
            return sum((enclosure(term, point) for term in terms), arb(0))
        case Mul(factors):
            return prod((enclosure(factor, point) for factor in factors), start=arb(1))
        case Power(base, exponent):
            return enclosure(base, point) ** enclosure(exponent, point)
        case Gamma(x):
            return enclosure(x, point).gamma()
        case Log(x):
            return enclosure(x, point).log()
        case Exp(x):
            return enclosure(x, point).exp()
        case Call("%zeta", [order]) if order.whole is not None and order.whole > 0:
            return arb.const_euler() if order.whole == 1 else arb(order.whole).zeta()
    raise Inapplicable(f"a division by, or a power or logarithm of, a total that holds a {expr.head}")
