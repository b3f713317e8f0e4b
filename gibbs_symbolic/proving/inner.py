"""Double sums: an inner sum stands as a named function of the outer variables, with its recurrences."""

from collections.abc import Mapping
from typing import Any

from ..errors import OutOfScope
from ..summation.sequences import moving_functions
from ..summation.zeilberger import Problem, telescoper
from ..terms.cases import Cases, Goal
from ..terms.cells import Cell
from ..terms.expressions import Expr, Sum, mul, substitute, variables_of
from ..terms.reader import Reader
from ..terms.term import Term, replaced
from .ranges import singles

# Recurrences of inner sums past this order lead to systems that take minutes.
MAX_INNER_ORDER = 3


def factored_out(expr: Any) -> Any:
    """Move the factors that are free of its index out of each sum."""
    if not isinstance(expr, tuple) or expr[0] not in ("+", "*", "sum"):
        return expr
    if not isinstance(expr, Sum):
        return (expr[0], *map(factored_out, expr[1:]))
    factors = expr.body[1:] if isinstance(expr.body, tuple) and expr.body[0] == "*" else [expr.body]
    kept = [factor for factor in factors if expr.bound in variables_of(factor)]
    return mul(*(factor for factor in factors if factor not in kept), expr._replace(body=mul(expr.low.ring.one, *kept)))


class InnerSums:
    """The inner sums of one summand. Their recurrences are taken to be homogeneous; the checker finds out if not."""

    def __init__(self, summand: Expr, k: int, cell: Cell) -> None:
        self.k, self.cell, self.ring = k, cell, cell.ring
        self.terms = Reader(cell).terms(factored_out(summand))
        self.nodes: dict[str, tuple[Sum, list[int]]] = {}
        self.recurrences: dict[str, list[Term]] = {}
        for node in dict.fromkeys(key for term in self.terms for key in moving_functions(term, k) if key[0] == "sum"):
            name = f"#{len(self.nodes)}"
            self.nodes[name] = node, sorted(v for v in variables_of(node) if v not in self.ring.bound)
            self.terms = replaced(self.terms, node, [self._call(name, {})])
            orders = range(1, MAX_INNER_ORDER + 1)
            relations = (self._relation(name, [{k: i} for i in range(order + 1)]) for order in orders)
            if (relation := next(filter(None, relations), None)) and all(
                term.scale for term in (relation[0], relation[-1])
            ):
                self.recurrences[name] = relation

    def _call(self, name: str, shift: Mapping[int, int]) -> Term:
        arguments = (self.ring.variables[v] + shift.get(v, 0) for v in self.nodes[name][1])
        return Term(self.ring).include(("call", name, *arguments))

    def _relation(self, name: str, shifts: list[dict[int, int]]) -> list[Term] | None:
        """Terms in these shifts of an inner sum that add up to zero, with the last one present."""
        (block,) = singles(Goal(self.nodes[name][0], self.cell))
        try:
            terms = Reader(block.inside(self.cell)).terms(block.summand)
        except Cases:
            raise OutOfScope("an inner summand changes form within its range") from None
        summands = [[term.shifted(shift) for term in terms] for shift in shifts]
        if (found := telescoper([Problem(summands)], block.index, self.cell)) is None:
            return None
        return [self._call(name, shift).include(c) for shift, c in zip(shifts, found.coefficients, strict=True)]

    def problem(self, shifts: list[dict[int, int]]) -> Problem:
        """The shifted summands, with each shifted inner sum expressed by shifts in the outer index alone."""
        summands = []
        for shift in shifts:
            terms = [term.shifted(shift) for term in self.terms]
            for name, recurrence in self.recurrences.items():
                if any(shift.get(v) for v in self.nodes[name][1]):
                    along = [{self.k: i} for i in range(len(recurrence) - 1)]
                    if relation := self._relation(name, [*along, shift]):
                        key = next(relation[-1].functions("call"))[0]
                        terms = replaced(terms, key, [-term / relation[-1].without(key) for term in relation[:-1]])
            summands.append([term for term in terms if term.scale])
        return Problem(summands, self.recurrences)

    def restored(self, terms: list[Term]) -> list[Term]:
        """Put the sums back for their names."""
        for key in dict.fromkeys(key for term in terms for key, _ in term.functions("call") if key[1] in self.nodes):
            node, variables = self.nodes[key[1]]
            value = Term(self.ring).include(substitute(node, dict(zip(variables, key[2:], strict=True))))
            terms = replaced(terms, key, [value])
        return terms
