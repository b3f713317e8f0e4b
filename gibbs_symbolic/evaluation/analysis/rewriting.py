"""Factorials, named sequences and partial sums, written in gamma functions, powers and Hurwitz's zeta function."""

from collections.abc import Callable
from typing import Any

import sympy
from sympy import Add, Mul, Pow, S

from ...errors import OutOfScope, Undefined
from ...notation import falling, lah, rising, stirling, stirling2
from ...terms.gammas import Region, is_pole
from ..forms import form_of
from ..written_sizes import degree_bound

# A factorial or a column of a triangle is written out up to this length.
MAX_LENGTH = 200
# A divisor is factored up to this degree.
MAX_DEGREE = 20
FACTORIALS = (rising, falling, sympy.rf, sympy.ff, sympy.binomial, sympy.factorial, lah)


class Between(sympy.Function):
    """A function that is only known to lie between two constants."""


class Hurwitz(sympy.Function):
    """zeta(s, x), and -digamma(x) at s = 1. So its difference at x and x + 1 is x**-s for every s."""


class Periodic(OutOfScope):
    """An expression must be taken apart into residue classes of its variable."""


def in_gammas(expr: Any, region: Region) -> sympy.Expr:
    """One of `FACTORIALS` as a product, or in gamma functions."""
    function, args = expr.func, expr.args
    if function not in (sympy.factorial, lah) and args[1].is_Integer and 0 <= args[1] <= MAX_LENGTH:
        step = (*args, 1)[2] * (1 if function in (rising, sympy.rf) else -1)
        product = Mul(*(args[0] + i * step for i in range(args[1])))
        return product / sympy.factorial(args[1]) if function is sympy.binomial else product
    form = form_of(function, args, region)
    assert form is not None
    sign, above, below = form.gammas
    if any(is_pole(S(x), region) for x in above):
        raise Undefined(f"{expr} is a pole")
    if any(is_pole(S(x), region) for x in below):
        return S.Zero
    gammas = (Pow(sympy.gamma(x, evaluate=False), e) for xs, e in ((above, 1), (below, -1)) for x in xs)
    return Mul(S.NegativeOne**sign, S(form.base) ** form.exponent, *gammas)


def in_hurwitz(expr: Any) -> sympy.Expr:
    """A harmonic number, a polygamma function or a zeta function of two arguments."""
    if isinstance(expr, sympy.harmonic):
        s = (*expr.args, S.One)[1]
        return (S.EulerGamma if s == 1 else sympy.zeta(s, evaluate=bool(s.is_Integer and s <= MAX_LENGTH))) - Hurwitz(
            s, expr.args[0] + 1
        )
    order, x = expr.args
    if isinstance(expr, sympy.zeta) and order != 1:
        return Hurwitz(order, x)
    if isinstance(expr, sympy.polygamma) and order.is_Integer and order >= 0:
        return -((-1) ** order) * sympy.factorial(order) * Hurwitz(order + 1, x)
    raise OutOfScope(f"no expansion is known for {expr}")


def far_sequence(expr: Any, radius: int) -> sympy.Expr:
    """A named sequence whose first index is at least 2, and at least the others. ``radius`` is any positive number."""
    n, *rest = expr.args
    name = expr.func.__name__
    if name in _SEQUENCES and not rest:
        return _SEQUENCES[name](n)
    if name == "bell" and not rest:  # Cauchy's bound on a coefficient of exp(exp(x) - 1)
        return Between(0, sympy.exp(sympy.exp(radius) - 1)) * sympy.factorial(n) / S(radius) ** n
    if name in _COLUMNS and rest[0].is_Integer and rest[0] <= MAX_LENGTH:
        return _COLUMNS[name](n, *rest) if rest[0] >= 0 else S.Zero
    if name in ("stirling", "stirling2") and (gap := n - rest[0]).is_Integer and gap <= MAX_LENGTH // 20:
        # A diagonal is a polynomial of twice that degree.
        points = [(i, expr.func(i, i - gap, *rest[1:])) for i in range(gap, 3 * gap + 1)]
        return sympy.interpolate(points, y := sympy.Dummy()).xreplace({y: n}) if gap >= 0 else S.Zero
    raise OutOfScope(f"no expansion is known for {expr}")


def _bernoulli(n: sympy.Expr) -> sympy.Expr:
    if n.is_odd:
        return S.Zero
    if not n.is_even:
        raise Periodic("the Bernoulli numbers alternate")
    zeta = 1 + Between(1, 3) / 2**n
    return -2 * S.NegativeOne ** (n / 2) * sympy.factorial(n) * zeta / (2 * S.Pi) ** n


def _stirling(n: sympy.Expr, k: int, alpha: sympy.Expr, r: sympy.Expr) -> sympy.Expr:
    if alpha != 0:
        terms = ((-1) ** j * sympy.binomial(k, j) * rising(-j * alpha - r, n) for j in range(k + 1))
        return Add(*terms) / (alpha**k * sympy.factorial(k))
    if r == 0:
        return _stirling(n - 1, k - 1, alpha, S.NegativeOne) if k else S.Zero
    if (r.is_Integer and r > 0) or k > MAX_LENGTH // 20:
        raise OutOfScope("no expansion is known for these Stirling numbers")
    # The coefficient of x**k in rising(x - r, n), from the power sums of its reciprocal roots, by Newton's identities.
    sums = [(-1) ** i * (Hurwitz(i + 1, -r) - Hurwitz(i + 1, n - r)) for i in range(k)]
    symmetric = [S.One]
    for size in range(1, k + 1):
        symmetric.append(Add(*(x * y for x, y in zip(sums, reversed(symmetric), strict=False))) / size)
    return rising(-r, n) * symmetric[k]


def _stirling2(n: sympy.Expr, k: int) -> sympy.Expr:
    return Add(*((-1) ** (k - j) * sympy.binomial(k, j) * j**n for j in range(1, k + 1))) / sympy.factorial(k)


_SEQUENCES: dict[str, Callable[..., sympy.Expr]] = {
    "bernoulli": _bernoulli,
    "fibonacci": lambda n: (S.GoldenRatio**n - S.NegativeOne**n / S.GoldenRatio**n) / sympy.sqrt(5),
    "subfactorial": lambda n: sympy.factorial(n) / S.Exp1 + S.NegativeOne**n / (n + Between(1, 2)),
}
_COLUMNS: dict[str, Callable[..., sympy.Expr]] = {
    stirling.__name__: _stirling,
    stirling2.__name__: _stirling2,
    "eulerian": lambda n, k: Add(*((-1) ** j * sympy.binomial(n + 1, j) * (k + 1 - j) ** n for j in range(k + 1))),
}


def require_no_pole(term: Any, index: sympy.Symbol, low: sympy.Expr, high: sympy.Expr, region: Region) -> None:
    """Raise if a rational term divides by zero within the range. Cancelling its factors could hide that."""
    if term.is_rational_function(index):
        for base in (power.base for power in term.atoms(sympy.Pow) if power.exp.is_negative and power.has(index)):
            divisor = sympy.numer(sympy.together(base))
            if (degree_bound(divisor, index) or 0) > MAX_DEGREE:
                raise OutOfScope(f"no expansion is known for a sum or product over {base}")
            for root in sympy.roots(divisor, index, cubics=False, quartics=False):
                if root.is_integer and region.is_nonnegative(root - low) and region.is_nonnegative(high - root):
                    raise Undefined("division by zero")


def partial_sum(term: Any, index: sympy.Symbol, low: sympy.Expr, high: sympy.Expr, region: Region) -> sympy.Expr:
    """A sum of powers of linear functions of the index, which any rational function with rational poles is."""
    total = S.Zero
    for part in Add.make_args(sympy.apart(term, index) if term.is_rational_function(index) else term):
        factor, power = part.as_independent(index, as_Add=False)
        base, exponent = power.as_base_exp()
        if power == 1:
            total += factor * (high - low + 1)
            continue
        slope, start = _line(base, index)
        if not (exponent.is_Rational and (exponent.is_Integer or slope.is_positive)):
            raise OutOfScope(f"no expansion is known for a sum of {term}")
        first, last = low + start, high + start
        if exponent.is_Integer and not region.is_nonnegative(last):
            slope, first, last = -slope, -last, -first
        ends = Hurwitz(-exponent, first) - Hurwitz(-exponent, last + 1)
        total += factor * slope**exponent * ends
    return total


def partial_product(term: Any, index: sympy.Symbol, low: sympy.Expr, high: sympy.Expr) -> sympy.Expr:
    """A product of a rational function with rational zeros and poles."""
    total = S.One
    for part in Mul.make_args(sympy.factor(term)):
        base, exponent = part.as_base_exp()
        if not part.has(index):
            total *= part ** (high - low + 1)
        elif exponent.is_Integer:
            slope, start = _line(base, index)
            total *= rising(slope * (low + start), high - low + 1, slope) ** exponent
        else:
            raise OutOfScope(f"no expansion is known for a product of {term}")
    return total


def _line(expr: Any, index: sympy.Symbol) -> tuple[sympy.Expr, sympy.Expr]:
    """The a and b of a (index + b)."""
    line = expr.as_poly(index)
    if line is None or line.degree() != 1:
        raise OutOfScope(f"no expansion is known for a sum or product over {expr}")
    slope, constant = line.all_coeffs()
    return slope, constant / slope
