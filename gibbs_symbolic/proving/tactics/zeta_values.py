"""Putting their known values for zeta at even integers, and for harmonic numbers at simple fractions."""

from collections.abc import Iterator

from ...checker.rules import Step
from ...checker.theorems.zeta import DIGAMMA_AT_FRACTIONS
from ...summation.absorb import regular_total
from ...terms.cancellation import Algebra
from ...terms.cases import Goal
from ...terms.collect import combined
from ...terms.expressions import has_sum, nodes
from ...terms.polynomials import Poly
from ...terms.syntax import Call, Expr, Harmonic
from ...terms.term import Term
from ..statements.json_trees import tree
from ..statements.special_series import ZETA
from .series_table import HALF


def may_hold_values(goal: Goal) -> bool:
    zetas = (key.name == ZETA for key in nodes(goal.expr, Call))
    return not has_sum(goal.expr) and (any(zetas) or any(not key.x.is_integer for key in nodes(goal.expr, Harmonic)))


def _theorem(key: Expr, present: list[Harmonic]) -> tuple[str, list[Poly], Term] | None:
    """A theorem that removes the key, its arguments, and the key's coefficient in its left side less its right."""
    match key:
        case Call(name, (s,)) if name == ZETA and (s * HALF).is_integer:
            return "zeta_even", [s * HALF], Term(s.ring)
        case Harmonic(x, m) if not x.variables:
            ring, q = x.ring, int(x.constant.q)
            if q == 2:
                return "duplication", [ring.zero, m], Term(ring)
            if q in DIGAMMA_AT_FRACTIONS and m is ring.one:
                return "gauss_digamma", [ring.number(q), ring.number(int(x.base.constant.p == 1))], Term(ring)
            if q in DIGAMMA_AT_FRACTIONS and x.base.constant.p > 1:
                return "reflection", [ring.number(q), m], Term(ring, -1)
        case Harmonic(x, m):
            halves = [(x * HALF).base, ((x + 1) * HALF).base]
            if any(each.order is m and each.x.base in halves for each in present):
                return "duplication", [x * HALF, m], Term(x.ring, -(2**m.offset))
    return None


def value_steps(goal: Goal) -> Iterator[Step]:
    """A step that lowers the highest power of one such value."""
    terms = combined(Algebra(goal.cell).terms(goal.expr))
    present = [key for term in terms for key, _ in term.of_kind(Harmonic)]
    for key in dict.fromkeys(key for term in terms for key, e in term.functions() if e > 0):
        if found := _theorem(key, present):
            name, arguments, coefficient = found
            top = max(term.factors.get(key, 0) for term in terms)
            multiples = [term.copy().include(key, -1) / coefficient for term in terms if term.factors.get(key) == top]
            multiple = tree(regular_total(goal.cell.ring, multiples))
            yield {"rule": "cite", "name": name, "arguments": list(map(tree, arguments)), "multiple": multiple}
            return
