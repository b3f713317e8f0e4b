"""Double sums: an inner sum stands as a named function of the outer variables, with its recurrences.

So does a sequence such as Fibonacci's, whose recurrence is along the index.
"""

from collections.abc import Mapping

from ...errors import Inapplicable
from ...summation.absorb import regular_total
from ...summation.sliding import moving_functions
from ...summation.zeilberger import InnerRecurrence, Problem, telescoper
from ...terms.cancellation import Algebra
from ...terms.cases import Cases, Goal
from ...terms.cells import Cell
from ...terms.collect import combined, residual
from ...terms.expressions import add, factors_of, limit_over, mul, substitute, variables_of
from ...terms.normal_form import Reader
from ...terms.sequences import rules_of
from ...terms.syntax import Add, Call, Entry, Expr, Mul, Sum
from ...terms.term import Term, replaced
from .cutting import narrow, reading
from .regions import interior
from .sum_ranges import ranges_of, shared_ranges

# Recurrences of inner sums past this order lead to systems that take minutes.
MAX_INNER_ORDER = 3


def factored_out(expr: Expr) -> Expr:
    """Move the factors that are free of its index out of each sum."""
    match expr:
        case Add(parts) | Mul(parts):
            return type(expr)(tuple(map(factored_out, parts)))
        case Sum(bound, low, _, body):
            kept = [factor for factor in factors_of(body) if bound in variables_of(factor)]
            return mul(*(x for x in factors_of(body) if x not in kept), expr._replace(body=mul(low.ring.one, *kept)))
    return expr


class InnerSums:
    """The inner sums of one summand. Their recurrences are found for points well inside the cell."""

    def __init__(self, summand: Expr, k: int, cell: Cell) -> None:
        self.k, self.cell, self.ring = k, cell, cell.ring
        self.terms = Reader(cell).terms(factored_out(summand))
        self.nodes: dict[str, tuple[Sum | Entry, list[int]]] = {}
        self.recurrences: dict[str, InnerRecurrence] = {}
        for node in dict.fromkeys(key for term in self.terms for key in moving_functions(term, k)):
            if isinstance(node, Sum) or (isinstance(node, Entry) and rules_of(node).constants):
                self.terms = replaced(self.terms, node, [self._named(node)])

    def _named(self, node: Sum | Entry) -> Term:
        for name, (known, _) in self.nodes.items():
            for step in range(-MAX_INNER_ORDER, MAX_INNER_ORDER + 1):
                if substitute(known, {self.k: self.ring.variables[self.k] + step}) == node:
                    return self._call(name, {self.k: step})
        name = f"#{len(self.nodes)}"
        self.nodes[name] = node, sorted(v for v in variables_of(node) if v not in self.ring.bound)
        for order in range(1, MAX_INNER_ORDER + 1):
            if (found := self._relation(name, [{self.k: i} for i in range(order + 1)])) and found.shifts[0].scale:
                self.recurrences[name] = found
                break
        return self._call(name, {})

    def _call(self, name: str, shift: Mapping[int, int]) -> Term:
        arguments = (self.ring.variables[v] + shift.get(v, 0) for v in self.nodes[name][1])
        return Term(self.ring).include(Call(name, tuple(arguments)))

    def _relation(self, name: str, shifts: list[dict[int, int]]) -> InnerRecurrence | None:
        """A relation among these shifts of an inner sum, in which the last one is present."""
        ring, node = self.ring, self.nodes[name][0]
        try:
            if isinstance(node, Entry):
                entries = [[Term(ring).include(node).shifted(shift)] for shift in shifts]
                found, rest = telescoper([], self.k, self.cell, entries), []
            else:
                (span,) = ranges_of(Goal(node, self.cell))
                terms = Reader(span.inside(self.cell)).terms(span.summand)
                summands = [[term.shifted(shift) for term in terms] for shift in shifts]
                found = telescoper([Problem(summands)], span.variable, self.cell)
                moved = (substitute(node, {v: ring.variables[v] + by for v, by in shift.items()}) for shift in shifts)
                rest = self._ends(add(*map(mul, found.coefficients, moved)), found.antidifferences[0]) if found else []
        except (Cases, Inapplicable):
            return None
        if found is None:
            return None
        calls = [self._call(name, shift).include(c) for shift, c in zip(shifts, found.coefficients, strict=True)]
        return InnerRecurrence(calls, [-term for term in rest])

    def _ends(self, total: Expr, antidifference: list[Term]) -> list[Term]:
        """What is left of sums that telescope together."""
        inner = interior(self.cell)
        found = shared_ranges(Goal(total, inner))
        if len(found) != 1 or inner.is_empty:
            raise Inapplicable("an inner sum moves too far")
        g = regular_total(self.ring, antidifference)
        span, _ = narrow(found[0], inner, reading(g), overshoot=1) or (found[0], None)
        k, low, high = span.variable, span.low, span.high
        left = [limit_over(self.ring, k, g) if high is None else substitute(g, {k: high + 1})]
        left.append(mul(self.ring.minus_one, substitute(g, {k: low})))
        for c, node in span.parts.values():
            left.append(mul(c, node._replace(high=low - 1)))
            left += [] if high is None else [mul(c, node._replace(low=high + 1))]
        terms = combined(Algebra(inner).terms(add(*left)))
        if any(term.of_kind(Sum) for term in terms):
            raise Inapplicable("the recurrence of an inner sum holds another sum")
        return terms if residual(terms) else []

    def problem(self, shifts: list[dict[int, int]]) -> Problem:
        """The shifted summands, with each shifted inner sum expressed by shifts in the outer index alone."""
        summands = []
        for shift in shifts:
            terms = [term.shifted(shift) for term in self.terms]
            for name, recurrence in self.recurrences.items():
                along = [{self.k: i} for i in range(len(recurrence.shifts) - 1)]
                if any(shift.get(v) for v in self.nodes[name][1]) and (found := self._relation(name, [*along, shift])):
                    *others, last = found.shifts
                    ((key, _),) = last.of_kind(Call)
                    terms = replaced(terms, key, [-term / last.without(key) for term in others + found.rest])
            summands.append([term for term in terms if term.scale])
        return Problem(summands, self.recurrences)

    def restored(self, terms: list[Term]) -> list[Term]:
        """Put the sums back for their names."""
        for key in dict.fromkeys(key for term in terms for key, _ in term.of_kind(Call) if key.name in self.nodes):
            node, variables = self.nodes[key.name]
            value = Term(self.ring).include(substitute(node, dict(zip(variables, key.arguments, strict=True))))
            terms = replaced(terms, key, [value])
        return terms
