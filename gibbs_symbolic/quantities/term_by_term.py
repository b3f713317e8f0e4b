"""Equations between multiples of sums that are beyond the prover as wholes, but agree in every term."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import sympy
from sympy import Eq, Expr, Mul, S, Sum, Symbol

from ..errors import OutOfScope
from ..proving import Verdict
from ..proving.simplifying.simplifier import spelled_out
from ..proving.statements.conditions import with_ranges
from ..proving.statements.domains import Domain, at_least, outermost
from ..terms.letters import unused_names
from .closing import with_linear_counts

Ranges = tuple[tuple[Symbol, Any, Any], ...]


def equal_term_by_term(
    formula: Eq, domain: Domain, taken: set[str], decide: Callable[[Eq, Domain], Verdict]
) -> Verdict | None:
    """The verdict that the terms are equal. Its lemmas show that those which only one side has are 0."""
    taken = taken | {symbol.name for symbol in formula.atoms(Symbol)}
    sides, domain, products = with_linear_counts(list(formula.args), domain, taken, size=None)
    indices = (Symbol(name, integer=True) for name in unused_names(taken, "i", start=1))
    try:
        claims = list(_claims(sides, domain, indices, ()))
    except OutOfScope:
        return None
    verdicts, conditions = [], list[str]()
    for equation, part, ranges in claims:
        verdicts.append(verdict := decide(equation, part))
        if not verdict:
            return None
        conditions += (spelled_out(with_ranges(each, ranges), products) for each in verdict.conditions)
    return replace(verdicts[0], lemmas=tuple(verdicts[1:]), conditions=tuple(dict.fromkeys(conditions)))


def _claims(
    sides: list[Expr], domain: Domain, indices: Iterator[Symbol], ranges: Ranges
) -> Iterator[tuple[Eq, Domain, Ranges]]:
    """What makes two sides equal, or one side 0. The sums must start alike, and must have a term."""
    if not all(map(is_multiple_of_a_sum, sides)):
        yield Eq(*[*sides, S.Zero][:2], evaluate=False), domain, ranges
        return
    index = next(indices)
    terms, lows, highs = zip(*(_opened(side, index) for side in sides), strict=True)
    high = next((x for x in highs if all(domain.implies(at_least(other, x)) for other in highs)), None)
    if high is None or len(set(lows)) > 1 or not domain.implies(at_least(high, lows[0])):
        raise OutOfScope("the ranges of the sums cannot be compared")
    yield from _claims(list(terms), domain.within(index, lows[0], high), indices, (*ranges, (index, lows[0], high)))
    for term, end in zip(terms, highs, strict=True):
        if not (beyond := domain.within(index, high + 1, end)).is_empty:
            yield from _claims([term], beyond, indices, (*ranges, (index, high + 1, end)))


def is_multiple_of_a_sum(side: Expr) -> bool:
    return any(map(_is_sum, Mul.make_args(side)))


def _is_sum(factor: Expr) -> bool:
    return isinstance(factor, Sum)


def _opened(side: Expr, index: Symbol) -> tuple[Expr, Any, Any]:
    """For a multiple of a finite sum, the same multiple of its term in this index, and its limits."""
    (big, *others), rest = sympy.sift(Mul.make_args(side), _is_sum, binary=True)
    term, (old, low, high) = outermost(big)
    is_rebound = any(old in inner.variables for inner in term.atoms(Sum, sympy.Product))
    if others or is_rebound or not (low.is_integer and high.is_integer) or term.has(sympy.Limit, sympy.Integral):
        raise OutOfScope("the side is not a multiple of one finite sum")
    return Mul(*rest, *Mul.make_args(term.xreplace({old: index})), evaluate=False), low, high


def without_dividing_sums(formula: Eq) -> tuple[Eq, list[Expr]]:
    """The equation times each sum by which a whole side is divided, and those sums."""
    (first, left), (second, right) = (
        sympy.sift(Mul.make_args(side), lambda x: x.is_Pow and x.exp == -1 and _is_sum(x.base), binary=True)
        for side in formula.args
    )
    below = [[power.base for power in powers] for powers in (first, second)]
    sides = Mul(*left, *below[1], evaluate=False), Mul(*right, *below[0], evaluate=False)
    return Eq(*sides, evaluate=False), [*below[0], *below[1]]
