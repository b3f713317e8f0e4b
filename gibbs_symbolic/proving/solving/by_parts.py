"""The recurrence of an integral, from a total of its shifted integrands that is a derivative."""

from contextlib import suppress

from ...checker.rules import apply
from ...checker.statements import Scope
from ...errors import Inapplicable
from ...summation.absorb import expression
from ...terms.calculus import has_calculus
from ...terms.cancellation import Algebra
from ...terms.cases import Goal
from ...terms.cells import Cell
from ...terms.changes_of_variable import changes
from ...terms.collect import groups
from ...terms.expressions import add, factors_of, mul, substitute, variables_of
from ...terms.syntax import Expr, Integral
from ...terms.term import Term
from ..statements.json_trees import tree
from ..tactics.antiderivatives import antiderivative_fields
from .relations import NoSolution, Relation

MAX_ORDER = 3


def _by_earlier(integrals: list[Expr], last: Integral, cell: Cell, scope: Scope) -> list[Term]:
    """The last integral, as multiples of the earlier ones and terms from its limits."""
    if fields := antiderivative_fields(Goal(add(*integrals), cell), last, cell, scope):
        for name, c in changes(last, cell):
            with suppress(Inapplicable):
                step = {"rule": "antiderivative", "change": [name, tree(c)], **fields}
                return Algebra(cell).terms(apply(Goal(last, cell), step, scope)[-1].expr)
    raise NoSolution("no total of the integrands is a derivative")


def integral_relation(sequence: Expr, n: int, cell: Cell, scope: Scope) -> Relation | None:
    """A guess of the lowest order, for one term times a single integral whose limits do not move with n."""
    ring, (node, *others) = cell.ring, sorted(factors_of(sequence), key=has_calculus, reverse=True)
    if not isinstance(node, Integral) or has_calculus(mul(node.body, *others)):
        return None
    factors = Algebra(cell).terms(mul(ring.one, *others))
    if len(factors) != 1 or n in variables_of(node.low, node.high) or n not in variables_of(node.body):
        return None
    for order in range(1, MAX_ORDER + 1):
        *earlier, last = (substitute(node, {n: ring.variables[n] + i}) for i in range(order + 1))
        with suppress(Inapplicable):
            terms = [term * factors[0].shifted({n: order}) for term in _by_earlier(earlier, last, cell, scope)]
            multiples = [
                [-term.without(each) / factors[0].shifted({n: i}) for term in terms if each in term.factors]
                for i, each in enumerate(earlier)
            ]
            if multiples[0] and len(found := groups([*multiples, [Term(ring)]])) == 1:
                ((common, cofactors),) = found
                ends = add(ring.zero, *(expression(term / common) for term in terms if not term.of_kind(Integral)))
                return Relation(sequence, n, list(map(ring.poly, cofactors)), ends, cell, cell)
    return None
