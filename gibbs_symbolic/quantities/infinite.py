"""Where the series of a moment of the number of species in the population converges."""

from typing import Any

import sympy
from sympy import Expr, Mul, Sum, Symbol, oo

from ..errors import OutOfScope
from ..proving.simplifying.layout import is_rational
from ..proving.statements.domains import Domain, at_least, outermost

# The parameters may move the edge of convergence by up to this many whole steps.
_REACH = 3


def where_finite(value: Expr, highest: Expr, domain: Domain, is_signed: bool) -> Expr:
    """The value where the series in the highest moment converge, and infinity elsewhere."""
    if infinite := [term for term in sympy.Add.make_args(highest) if _has_infinity(term)]:
        if infinite == [oo] and not is_signed:
            return oo
        raise OutOfScope("the moment is not finite, or its sign is not known")
    edges = {big: _converges(big, domain) for big in highest.atoms(Sum) if outermost(big)[1][2] is oo}
    edges = {big: edge for big, edge in edges.items() if edge is not None and not domain.implies(edge)}
    if not edges or is_signed or not all(_grows_upward(highest, big, domain) for big in edges):
        return value
    return domain.cases(sympy.And(*edges.values()), lambda _: value, lambda _: oo)


def _has_infinity(expr: Any) -> bool:
    """Whether infinity stands as a value, and not only as the end of a sum."""
    return expr in (oo, -oo) or any(map(_has_infinity, expr.args[:1] if isinstance(expr, Sum) else expr.args))


def _grows_upward(moment: Expr, big: Sum, domain: Domain) -> bool:
    """Whether the series is a mean of a polynomial with a positive leading coefficient, and enters with a plus sign."""
    name, (term, (j, _, _)) = sympy.Dummy(), outermost(big)
    factors = [f for f in Mul.make_args(moment.xreplace({big: name}).diff(name) * term) if is_rational(f)]
    leading = (sympy.Poly(f, j).LC() if f.is_polynomial(j) else f for f in factors)
    return all(domain.implies(f.as_base_exp()[0] > 0) for f in leading)


def _converges(big: Sum, domain: Domain) -> Any:
    """The condition on whole numbers under which the term falls faster than 1/j, if one is found."""
    term, (j, _, _) = outermost(big)
    if (power := _growth(term, j)) is None:
        return None
    margin = (-1 - power).expand()
    whole = sympy.Add(*(x for x in sympy.Add.make_args(margin) if x.is_integer))
    for step in range(-_REACH, _REACH + 1):
        edge = at_least(whole, step)
        if domain.given(edge).excludes(margin <= 0) and domain.given(~edge).excludes(margin > 0):
            return edge
    return None


def _growth(term: Expr, j: Symbol) -> Expr | None:
    """The s for which the term goes like j^s, by Stirling's formula."""
    gammas = power = sympy.S.Zero
    for factor in Mul.make_args(term.rewrite(sympy.gamma)):
        base, exponent = factor.as_base_exp()
        if not factor.has(j):
            continue
        if exponent.has(j):
            return None
        if isinstance(base, sympy.gamma) and not (shift := base.args[0] - j).has(j):
            gammas, power = gammas + exponent, power + exponent * shift
        elif base.is_polynomial(j):
            power += exponent * sympy.degree(base, j)
        else:
            return None
    return power if gammas == 0 else None
