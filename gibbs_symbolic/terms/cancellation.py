"""Deciding by algebra alone that an expression is zero."""

from .asymptotics import limit_terms
from .collect import Group, combined, residual
from .deadline import tick
from .expansions import Expander
from .expressions import SHORT_SUM, add, body_at, fresh_index, mul, written_out
from .majorants import beside_sequences
from .normal_form import Reader
from .polynomials import Poly
from .syntax import Binder, Call, Entry, Expr, Limit, Sum
from .term import MAX_NUMBER, Term, replaced
from .triangles import InTriangle, direction, family, has_triangle, indices, reach, row_relation

# Each row doubles the terms. Over more rows than this, similar terms are added up along the way.
NEAR_ROWS = 3


class Algebra(Reader):
    """A reader that also takes limits and writes out sums of a fixed length."""

    def opaque_terms(self, expr: Binder, power: int) -> list[Term]:
        if isinstance(expr, Limit):
            k = fresh_index(expr, self.cell)
            body = beside_sequences(body_at(expr, self.ring.variables[k]), k, self.cell)
            value = limit_terms(body, Expander(self.cell, k, expr.real), expr.bounded)
            return self._multiplied_out(value, power)
        if expr.length is not None and expr.length <= MAX_NUMBER:
            return self.terms(written_out(expr), power)
        return super().opaque_terms(expr, power)

    def residual(self, expr: Expr) -> list[Group]:
        """What remains of a multiple of the expression. If nothing does, the expression is zero."""
        terms = self.with_equal_ends(self.terms(expr))
        if any(term.of_kind(Entry, Call) for term in terms):
            terms = self.into_one_row(self._with_first_weight(_cleared(terms)))
        return residual(terms)

    def with_equal_ends(self, terms: list[Term]) -> list[Term]:
        """Where two sums differ only by a few last terms, write the longer one by the shorter. Both are defined."""
        sums = dict.fromkeys(node for term in terms for node, _ in term.of_kind(Sum))
        ends = sorted(((node, node.high) for node in sums if node.high is not None), key=lambda pair: pair[1].offset)
        shortest: dict[Sum, tuple[Sum, Poly]] = {}
        for node, high in ends:
            first, end = shortest.setdefault(node._replace(high=high.base), (node, high))
            if 0 < high.offset - end.offset <= SHORT_SUM and self.is_integer(end):
                terms = replaced(terms, node, self.terms(add(first, written_out(node._replace(low=end + 1)))))
        return terms

    def _in_triangles(self, terms: list[Term]) -> list[InTriangle]:
        keys = dict.fromkeys(key for term in terms for key in term.factors)
        return [key for key in keys if has_triangle(key, self.cell)]

    def _with_first_weight(self, terms: list[Term]) -> list[Term]:
        """Where V(1, 1) = 1 is assumed, put V(1, 1) in each term that has no V at numbers."""
        for name, weights in self.cell.weights.items():
            first = Call(name, (self.ring.one, self.ring.one))
            numeric = [family(first) in map(family, self._in_triangles([term])) for term in terms]
            if weights.starts_at_one and any(numeric):
                terms = [term if has else term.copy().include(first) for term, has in zip(terms, numeric, strict=True)]
        return terms

    def into_one_row(self, terms: list[Term]) -> list[Term]:
        """Use the triangles until the related entries stand in one row, where they are independent."""
        done, added = set(), False
        while True:
            tick()
            row = {key: indices(key)[0].offset * direction(key) for key in self._in_triangles(terms)}
            lowest = {family(key): row[key] for key in sorted(row, key=row.__getitem__, reverse=True)}
            if not (ahead := [key for key in row if key not in done and row[key] >= lowest[family(key)] + reach(key)]):
                return terms
            key = max(ahead, key=row.__getitem__)
            if row[key] - lowest[family(key)] > NEAR_ROWS and not added:
                terms, added = combined(terms), True
                continue
            added, ((_, *others), needs) = False, row_relation(key, self.cell)
            if all(map(self.is_nonnegative, needs)):
                terms = replaced(terms, key, self.terms(add(*(mul(*part) for part in others))))
            done.add(key)


def _cleared(terms: list[Term]) -> list[Term]:
    """Multiply through by the named sequences and unknown functions below the line, which are not zero."""
    multiplier = Term(terms[0].ring)
    for term in terms:
        for key, exponent in term.factors.items():
            if isinstance(key, (Entry, Call)) and -exponent > multiplier.factors.get(key, 0):
                multiplier.factors[key] = -exponent
    return [term * multiplier for term in terms]
