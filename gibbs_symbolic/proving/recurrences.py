"""`recurrence`: the proved linear recurrence of a sum or an integral, in the lowest order found."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import sympy

from ..checker.statements import Scope, read_statement
from ..errors import ClosedFormNotFound, GibbsError, Inapplicable, NoClosedForm
from ..terms.cases import Goal, integer_bounds
from ..terms.cells import Cell
from ..terms.definedness import require_defined
from ..terms.polynomials import Poly
from ..text.subscripted import entries_in, unified
from .closed_forms import opened
from .piecewise import by_cases
from .prover import TIMEOUT, decide
from .refuting.probing import FIRST_POINTS
from .refuting.refuter import Refuted, Refuter
from .solving.lowering import MAX_DELAY, lowest_relations
from .solving.relations import Relation
from .statements.arguments import expression_of
from .statements.claims import Claim
from .statements.json_trees import tree
from .statements.translation import name_of
from .tactics.convolutions import with_convolutions_summed
from .tactics.operators import factored

# Starting values are listed past the zeros of the leading coefficient, up to this far from the first index.
MAX_STARTING_VALUES = 100

_SEQUENCE = sympy.Function("S")


@dataclass(frozen=True)
class Recurrence:
    """``sum(coefficients[i] * S(n + i)) = rhs`` for n from `start` on, where `initial` maps n to S(n)."""

    variable: sympy.Symbol
    coefficients: tuple[sympy.Expr, ...]
    rhs: sympy.Expr
    start: sympy.Expr
    initial: dict[sympy.Expr, sympy.Expr] = field(hash=False)
    certificate: dict[str, Any] | None = field(hash=False)
    domain: str
    conditions: tuple[str, ...]

    @property
    def order(self) -> int:
        return len(self.coefficients) - 1

    @property
    def equation(self) -> sympy.Eq:
        """The recurrence in an undefined function S."""
        terms = (c * _SEQUENCE(self.variable + i) for i, c in enumerate(self.coefficients))
        return sympy.Eq(sympy.Add(*terms), self.rhs, evaluate=False)

    def __repr__(self) -> str:
        values = "".join(f", S({n}) = {value}" for n, value in self.initial.items())
        return f"{self.equation.lhs} = {self.rhs} for {self.variable} >= {self.start}{values}"

    def _repr_latex_(self) -> str:
        from ..text import latex

        values = "".join(rf",\quad {latex(_SEQUENCE(n))} = {latex(value)}" for n, value in self.initial.items())
        rows = rf"{latex(self.equation)} \\ {latex(self.variable)} \geq {latex(self.start)}{values}"
        return rf"$$\begin{{gathered}}{rows}\end{{gathered}}$$"


def recurrence(expr: Any, n: Any, assuming: Any = (), timeout: float | None = TIMEOUT) -> Recurrence:
    """A proved linear recurrence in `n`, with its right-hand side and starting values.

    >>> from sympy import Sum, binomial, symbols
    >>> n, k = symbols("n k", integer=True, nonnegative=True)
    >>> recurrence(Sum(binomial(n, k) ** 3, (k, 0, n)), n).coefficients
    (-8*(n + 1)**2, -7*n**2 - 21*n - 16, (n + 2)**2)
    """
    name, expr = name_of(n) if isinstance(n, sympy.Symbol) else n, expression_of(expr, "expr")
    # An entry such as a_n moves with n, so it is no constant here.
    (expr,) = unified([expr], {letter for letter, subscript in entries_in([expr]).values() if subscript == name})
    with opened(expr, assuming, timeout, "recurrence") as (claim, _, _):
        if name not in claim.integers:
            raise GibbsError(f"n must be one of the expression's integer variables {claim.integers}, not {n}")
        claim = _without_gaps(claim, claim.symbols[name])
        (side, _), cell, scope = read_statement(claim.about(_without_floors(claim.lhs), claim.rhs).statement())
        goal, v = with_convolutions_summed(Goal(side, cell), scope), scope.variable(name)
        starts = _starts(cell, v)
        first = next((start for start in starts if all(cell.implies(start - other) for other in starts)), None)
        if first is None:
            raise GibbsError(f"{name} has no single first value: bound it from below with assuming")
        for relation in lowest_relations(goal, v, scope):
            for start in dict.fromkeys([*(first + i for i in range(MAX_DELAY)), *_starts(relation.cell, v)]):
                if found := _proved(claim, goal, scope, relation, first, start):
                    return found
        raise ClosedFormNotFound("none of low order could be proved")


def _without_gaps(claim: Claim, n: sympy.Symbol) -> Claim:
    """A recurrence needs every n in turn. So gaps are filled, or else n starts past them."""
    gaps = [each for each in claim.assumptions if each.has(n) and claim.leaves_gaps(each)]
    lines = [(each.lhs - each.rhs).expand() for each in gaps if isinstance(each, sympy.Ne)]
    past = [sympy.Gt(line * line.coeff(n), 0) for line in lines if abs(line.coeff(n)) == 1]
    for wider in [claim.without(gaps), claim.without(gaps).about(claim.lhs, claim.rhs, *past)] if gaps else [claim]:
        with suppress(GibbsError, Inapplicable):
            (side, _), cell, _ = read_statement(wider.statement())
            require_defined(side, cell)
            return wider
    raise ClosedFormNotFound(f"the expression does not have a value at each {n} in turn")


def _at(claim: Claim, n: sympy.Symbol, value: Any) -> Any:
    return claim.lhs.subs({x: value for x in claim.free if name_of(x) == name_of(n)}, simultaneous=True)


def _is_confirmed(claim: Claim) -> bool:
    """Whether the claim is proved, and the evaluator finds it true at its first points."""
    refuter = Refuter(claim)
    with suppress(Refuted):
        refuter.scan(refuter.cell, FIRST_POINTS)
        return refuter.has_compared and bool(decide(claim))
    return False


def _without_floors(expr: Any) -> Any:
    """For the guess alone: a sum up to floor(n/2) mostly has zero terms from there to n."""
    return expr.replace(
        lambda x: isinstance(x, (sympy.floor, sympy.ceiling)), lambda x: sympy.numer(x.args[0].together())
    )


def _starts(cell: Cell, n: int) -> list[Poly]:
    return [cell.ring.variables[n] - bound for bound in integer_bounds(cell) if bound.slope(n).whole == 1]


def _proved(claim: Claim, goal: Goal, scope: Scope, relation: Relation, first: Poly, start: Poly) -> Recurrence | None:
    def shown(expr: Any) -> Any:
        return claim.expr(tree(expr))

    v, n = relation.n, claim.symbols[scope.ring.names[relation.n]]
    coefficients, rhs = tuple(shown(factored(c)) for c in relation.coefficients), shown(relation.rhs)
    lhs = sympy.Add(*(c * _at(claim, n, n + i) for i, c in enumerate(coefficients)))
    ends = [
        bound + slope * relation.order for bound in integer_bounds(goal.cell) if (slope := bound.slope(v).offset) < 0
    ]
    verdict = decide(claim.about(lhs, rhs, n >= shown(start), *(shown(end) >= 0 for end in ends)))
    if not verdict:
        return None
    zeros = (scope.ring.variables[v] - factor for factor, _ in relation.coefficients[-1].factors[1])
    delays = ((x - first).whole or 0 for x in (start, *(zero + 1 for zero in zeros)))
    count = relation.order + max(0, *(delay for delay in delays if delay <= MAX_STARTING_VALUES), 0)
    initial = {}
    for index in dict.fromkeys([*(first + i for i in range(count)), *(start + i for i in range(relation.order))]):
        if goal.substitute({v: index}).cell.is_empty:
            continue
        initial[shown(index)] = _at(claim, n, shown(index))
        with suppress(Inapplicable, NoClosedForm):
            value = shown(by_cases(goal.substitute({v: index}), scope))
            if _is_confirmed(claim.about(claim.lhs, value, sympy.Eq(n, shown(index), evaluate=False))):
                initial[shown(index)] = value
    return Recurrence(
        n, coefficients, rhs, shown(start), initial, verdict.certificate, verdict.domain, verdict.conditions
    )
