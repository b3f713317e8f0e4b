"""The value of an expression case by case, with the cases that are proved to agree merged."""

from flint import fmpq

from ..checker.limit_rules import require_sides_defined
from ..checker.rules import Step
from ..checker.statements import Scope, goal_of
from ..errors import Inapplicable, NoClosedForm
from ..terms.cases import (
    Cases,
    Goal,
    Residues,
    Split,
    forced,
    rounded,
    without_floors,
)
from ..terms.cells import Cell
from ..terms.definedness import require_defined
from ..terms.expressions import nodes, substitute, subtract
from ..terms.syntax import ByRemainder, Expr, If, Sum
from .search import Search
from .solving.closing import Closer
from .solving.relations import NoSolution
from .tactics.integration import without_calculus
from .tactics.limits import closing_step
from .tactics.regions import SLICE_WIDTH

# Answers with more nested cases than this are no closed forms.
MAX_CASES = 24


def provable(goal: Goal, scope: Scope) -> bool:
    try:
        require_defined(*goal)
        Search(scope).prove(goal)
    except Inapplicable:
        return False
    return True


def under_limits(sides: list[Expr], cell: Cell, scope: Scope) -> list[Step]:
    """Show that the sides are defined. If for that the sums under their limits must be closed, give that step."""
    try:
        require_sides_defined(sides, cell, scope, [])
    except Inapplicable:
        if scope.relation == "=" and (
            step := closing_step(goal_of(sides, cell), scope, lambda goal: by_cases(goal, scope))
        ):
            return [step]
        raise
    return []


def _value(goal: Goal, scope: Scope) -> Expr:
    """A finite sum is simpler than an integral or a derivative, even if it has no closed form."""
    plain = without_calculus(goal, scope)
    try:
        return Closer(scope, proves=lambda claim: provable(claim, scope)).value(plain)
    except (NoSolution, NoClosedForm):
        if plain is goal or any(node.high is None for node in nodes(plain.expr, Sum)):
            raise
    return plain.expr


def by_cases(goal: Goal, scope: Scope, depth: int = 0) -> Expr:
    """The value, with `If` and `ByRemainder` nodes where it has several forms."""
    if depth > MAX_CASES:
        raise NoSolution("the value has too many cases")
    cases: Cases | None = without_floors(goal.cell)
    if cases is None:
        try:
            return _value(goal, scope)
        except Cases as raised:
            cases = forced(goal.cell) or raised
    goals = cases.of(goal)
    values = [None if each.cell.is_empty else by_cases(each, scope, depth + 1) for each in goals]
    if isinstance(cases, Residues):
        return _by_remainder(cases, goals, values, scope)
    present = [value for value in values if value is not None]
    if not isinstance(cases, Split) or len(present) == 1:
        return present[0]
    # The wider case comes first: its formula often covers the other too.
    for wide in (0, 1) if goals[1].cell.implies(SLICE_WIDTH - cases.form) else (1, 0):
        if _agree(present[wide], present[1 - wide], goals[1 - wide].cell, scope):
            return present[wide]
    return If(rounded(cases.form), present[1], present[0])


def _agree(one: Expr, other: Expr, cell: Cell, scope: Scope) -> bool:
    plain = not any(nodes((one, other), ByRemainder))
    return one == other or (plain and provable(Goal(subtract(one, other, cell.ring), cell), scope))


def _by_remainder(cases: Residues, goals: list[Goal], values: list[Expr | None], scope: Scope) -> Expr:
    v, q, x = cases.variable, cases.modulus, scope.ring.variables[cases.variable]
    present = {r: value for r, value in enumerate(values) if value is not None}
    back = {r: substitute(value, {v: (x - r) * fmpq(1, q)}) for r, value in present.items()}
    for one in back.values():
        if all(_agree(substitute(one, {v: x * q + r}), value, goals[r].cell, scope) for r, value in present.items()):
            return one
    return ByRemainder(x, tuple(back.get(r, scope.ring.zero) for r in range(q)))
