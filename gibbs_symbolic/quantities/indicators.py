"""Indicators, with which a derivation is written before its domain is looked at, and the cases that they become."""

from collections.abc import Collection
from typing import Any

import sympy
from sympy import Add, Dummy, Expr, Mul, Product, S, Sum, Symbol, oo

from ..errors import OutOfScope
from ..notation import falling, rising
from ..notation.sums import over_range
from ..proving.statements.domains import Domain, at_least, outermost
from ..terms.letters import unused_names

# A sum or a factorial with no more terms than this is written out.
SHORT = 3


class Indicator(Expr):
    """1 where a relation holds. Elsewhere it makes its product 0, even if another factor has no value there."""

    is_commutative, is_number = True, False

    def __new__(cls, relation: Any) -> Any:
        if relation.is_Relational and (relation.lhs - relation.rhs).is_number:
            relation = relation.func(relation.lhs - relation.rhs, 0)
        return super().__new__(cls, relation) if relation.is_Relational else S(int(bool(relation)))

    def _eval_power(self, exponent: Expr) -> Expr | None:
        return self if exponent.is_positive else None


def indicator(event: Any) -> Expr:
    """The indicator of an event, as a polynomial in those of equations and inequalities."""
    if isinstance(event, sympy.And):
        return Mul(*map(indicator, event.args))
    if isinstance(event, sympy.Or):
        return 1 - Mul(*(1 - indicator(part) for part in event.args))
    if isinstance(event, sympy.Not | sympy.Ne):
        return 1 - indicator(~event)
    if not (event.is_Relational or event in (sympy.true, sympy.false)):
        raise OutOfScope(f"{event} is not an event: write an equation or an inequality")
    return Indicator(event)


def equal(x: Any, y: Any) -> Expr:
    return Indicator(sympy.Eq(x, y, evaluate=False))


def ordered(low: Any, high: Any) -> Expr:
    return Indicator(at_least(high, low))


def total(term: Expr, index: Symbol, low: Any, high: Any) -> Expr:
    """The sum, left as it is written until it is settled. An indicator that is free of the index stands in front."""
    guards, rest = sympy.sift(Mul.make_args(term), lambda x: isinstance(x, Indicator) and not x.has(index), binary=True)
    return Mul(*guards) * over_range(Sum, Mul(*rest), (index, S(low), S(high)))


def settled(expr: Any, domain: Domain) -> Any:
    """The expression with no indicator. Each is decided by the domain, or narrows a sum, or becomes a case."""
    if isinstance(expr, Sum):
        term, (index, low, high) = outermost(expr)
        return _sum(term, index, low, high, domain)
    if isinstance(expr, Indicator) or expr.is_Mul:
        guards, rest = sympy.sift(Mul.make_args(expr), lambda factor: isinstance(factor, Indicator), binary=True)
        if guards:
            holds = sympy.And(*(guard.args[0] for guard in guards))
            return domain.cases(holds, lambda part: settled(Mul(*rest), part), lambda _: S.Zero)
    if isinstance(expr, Product):
        term, (index, low, high) = outermost(expr)
        if (length := (high - low + 1).expand()) in range(SHORT + 1):
            return Mul(*(settled(term.xreplace({index: low + i}), domain) for i in range(length)))
    expr = domain.mapped(expr, settled)
    if isinstance(expr, rising) and expr.args[2] == 0:
        return expr.args[0] ** expr.args[1]
    return (
        expr.doit(deep=False)
        if isinstance(expr, rising | falling) and expr.args[1] in range(-SHORT, SHORT + 1)
        else expr
    )


def _sum(term: Expr, index: Symbol, low: Any, high: Any, domain: Domain) -> Expr:
    outside, inside = term.as_independent(index, as_Add=False)
    if outside.has(Indicator):
        return settled(outside * total(inside, index, low, high), domain)
    for guard in Mul.make_args(inside):
        if isinstance(guard, Indicator) and (ends := _ends(guard.args[0], index)):
            return _narrowed(term.xreplace({guard: S.One}), index, low, high, *ends, domain)
    if (length := (high - low + 1).expand()).is_Integer and 0 <= length <= SHORT:
        return Add(*(settled(term.xreplace({index: low + i}), domain) for i in range(length)))
    term = settled(term, domain.within(index, low, high))
    outside, inside = (S.One, term) if term.has(sympy.Piecewise) else term.as_independent(index, as_Add=False)
    return S.Zero if term == 0 else outside * total(inside, index, low, high)


def _ends(relation: Any, index: Symbol) -> tuple[Any, Any] | None:
    """The least and the greatest value of the index that a relation between whole numbers allows."""
    is_equation = isinstance(relation, sympy.Eq)
    form = (relation.lhs - relation.rhs if is_equation else relation.gts - relation.lts).expand()
    slope = form.coeff(index)
    if abs(slope) != 1 or (rest := (form - slope * index).expand()).has(index) or not rest.is_integer:
        return None
    end = -(rest - int("=" not in relation.rel_op)) * slope
    return (end, end) if is_equation else (end, None) if slope > 0 else (None, end)


def _narrowed(term: Expr, index: Symbol, low: Any, high: Any, least: Any, most: Any, domain: Domain) -> Expr:
    def between(first: Any, last: Any) -> Any:
        def on(part: Domain) -> Expr:
            fits = last is oo or part.implies(at_least(last + 1, first))
            return settled((S.One if fits else ordered(first, last)) * total(term, index, first, last), part)

        return on

    if least == most:
        inside = ordered(low, least) * (1 if high is oo else ordered(least, high))
        return settled(inside * term.xreplace({index: least}), domain)
    if most is None:
        if domain.implies(at_least(low, least)):
            return between(low, high)(domain)
        return domain.cases(at_least(least, low), between(least, high), between(low, high))
    if high is not oo and domain.implies(at_least(most, high)):
        return between(low, high)(domain)
    return domain.cases(sympy.true if high is oo else at_least(high, most), between(low, most), between(low, high))


def with_named_indices(expr: Any, taken: Collection[str]) -> Any:
    """The expression with a letter that is not taken for each dummy index, so that equal sums look the same."""
    if not isinstance(expr, Sum | Product):
        return Domain().mapped(expr, lambda part, _: with_named_indices(part, taken)) if expr.has(Dummy) else expr
    term, (index, low, high) = outermost(expr)
    if isinstance(index, Dummy):
        letter = Symbol(next(unused_names(taken, "i", [index.name, *"ijsrt"])), integer=True)
        term, index = term.xreplace({index: letter}), letter
    kind = Sum if isinstance(expr, Sum) else Product
    return over_range(kind, with_named_indices(term, {*taken, index.name}), (index, low, high))


def with_one_index(expr: Any, taken: Collection[str]) -> Any:
    """The expression with the same letter for the index of each outer sum, and so on inward."""
    indices = {index for big in expr.atoms(Sum, Product) for index in big.variables} - expr.free_symbols
    return with_named_indices(expr.xreplace({index: Dummy("j", integer=True) for index in indices}), taken)
