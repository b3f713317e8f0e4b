"""Deciding by algebra alone that an expression is zero."""

from typing import Any

from .asymptotics import limit_terms
from .collect import Group, combined, residual
from .deadline import tick
from .expressions import Expr, add, fresh_index, mul, substitute
from .reader import Reader
from .term import MAX_NUMBER, Term, replaced
from .triangles import family, has_triangle, indices, triangle

# Each row doubles the terms. Over more rows than this, similar terms are added up along the way.
NEAR_ROWS = 3


class Algebra(Reader):
    """A reader that also takes limits and writes out sums of a fixed length."""

    def opaque_terms(self, expr: Any, power: int) -> list[Term]:
        if expr[0] == "limit":
            k = fresh_index(expr, self.cell)
            terms = limit_terms(substitute(expr[2], {expr[1]: self.ring.variables[k]}), k, self.cell)
            return self._multiplied_out(terms, power)
        if expr.length is not None and expr.length <= MAX_NUMBER:
            return self.terms(expr.written_out(), power)
        return super().opaque_terms(expr, power)

    def residual(self, expr: Expr) -> list[Group]:
        """What remains of a multiple of the expression. If nothing does, the expression is zero."""
        terms = self.terms(expr)
        if any(True for term in terms for _ in term.functions("stirling", "call")):
            terms = self.into_one_row(self._with_first_weight(_cleared(terms)))
        return residual(terms)

    def _with_first_weight(self, terms: list[Term]) -> list[Term]:
        """Where V(1, 1) = 1 is assumed, put V(1, 1) in each term that has no V at numbers."""
        for name, weights in self.cell.weights.items():
            first = ("call", name, self.ring.one, self.ring.one)
            keys = [[key for key, _ in term.functions("call") if has_triangle(key, self.cell)] for term in terms]
            numeric = [any(family(key) == family(first) for key in found) for found in keys]
            if weights.starts_at_one and any(numeric):
                terms = [term if has else term.copy().include(first) for term, has in zip(terms, numeric, strict=True)]
        return terms

    def into_one_row(self, terms: list[Term]) -> list[Term]:
        """Use the triangles until the related entries stand in one row, where they are independent."""
        stuck, added = set(), False
        while True:
            tick()
            keys = dict.fromkeys(key for term in terms for key, _ in term.functions() if has_triangle(key, self.cell))
            depth = {key: indices(key)[0].offset * (1 if key[0] == "stirling" else -1) for key in keys}
            ahead = [
                key
                for key in keys
                if key not in stuck
                and any(family(key) == family(other) and depth[other] < depth[key] for other in keys)
            ]
            if not ahead:
                return terms
            key = max(ahead, key=depth.__getitem__)
            if depth[key] - min(depth[x] for x in keys if family(x) == family(key)) > NEAR_ROWS and not added:
                terms, added = combined(terms), True
                continue
            added = False
            relation, needs = triangle(key, self.cell)
            if all(map(self.is_nonnegative, needs)):
                terms = replaced(terms, key, self.terms(add(*(mul(*part) for part in relation[1:]))))
            stuck.add(key)


def _cleared(terms: list[Term]) -> list[Term]:
    """Multiply through by the Stirling numbers and unknown functions below the line, which are not zero."""
    below: dict[Any, int] = {}
    for term in terms:
        for key, exponent in term.functions("stirling", "call"):
            below[key] = max(below.get(key, 0), -exponent)
    multiplier = Term(terms[0].ring)
    multiplier.factors = {key: exponent for key, exponent in below.items() if exponent}
    return [term * multiplier for term in terms]
