"""`closed_form`: guess the value case by case, merge the cases that agree, and prove the result."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sympy
from flint import fmpq

from ..checker.statements import Scope, read_statement
from ..errors import ClosedFormNotFound, GibbsError, OutOfScope, TooLarge, Undefined
from ..terms.algebra import require_defined
from ..terms.cases import Cases, Goal, Residues, Split, UndefinedOn, forced, rounded, toward_unit_slope, walls
from ..terms.cells import Cell
from ..terms.deadline import OutOfTime, time_limit
from ..terms.expressions import Expr, substitute, subtract, walk
from .claims import Claim
from .closing import Closer
from .inputs import expression_of, seconds
from .prover import TIMEOUT, decide
from .ranges import THIN
from .refuting import Refuted, Refuter
from .search import Search
from .trees import tree

# Answers with more nested cases than this are no closed forms.
MAX_CASES = 24


def provable(goal: Goal, scope: Scope) -> bool:
    try:
        require_defined(*goal)
        Search(scope, lambda cell, point: None).prove(goal)
    except GibbsError:
        return False
    return True


def by_cases(goal: Goal, scope: Scope, depth: int = 0) -> Expr:
    """The value, with ``if`` and ``remainder`` nodes where it has several forms."""
    if depth > MAX_CASES:
        raise ClosedFormNotFound("the value has too many cases")
    try:
        _remove_floors(goal.cell)
        return Closer(scope, lambda claim: provable(claim, scope)).value(goal)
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
    for wide in (0, 1) if goals[1].cell.implies(THIN - cases.form) else (1, 0):
        if _agree(present[wide], present[1 - wide], goals[1 - wide].cell, scope):
            return present[wide]
    return ("if", rounded(cases.form), present[1], present[0])


def _remove_floors(cell: Cell) -> None:
    """Ask for the remainders that turn each floor into a linear form."""
    for wall in walls(cell):
        quotients = [v for v in wall.variables if len(cell.origin) <= v < cell.ring.open.start]
        if quotients and any(slope % wall.row[0][quotients[-1]] for slope in wall.row[0]):
            raise toward_unit_slope(wall, quotients[-1])


def _agree(one: Expr, other: Expr, cell: Cell, scope: Scope) -> bool:
    plain = not any(isinstance(part, tuple) and part[0] == "remainder" for part in walk(("+", one, other)))
    return one == other or (plain and provable(Goal(subtract(one, other, cell.ring), cell), scope))


def _by_remainder(cases: Residues, goals: list[Goal], values: list[Expr | None], scope: Scope) -> Expr:
    v, q, x = cases.variable, cases.modulus, scope.ring.variables[cases.variable]
    present = {r: value for r, value in enumerate(values) if value is not None}
    back = {r: substitute(value, {v: (x - r) * fmpq(1, q)}) for r, value in present.items()}
    for one in back.values():
        if all(_agree(substitute(one, {v: x * q + r}), value, goals[r].cell, scope) for r, value in present.items()):
            return one
    return ("remainder", x, *(back.get(r, scope.ring.zero) for r in range(q)))


@contextmanager
def opened(expr: Any, assuming: Any, timeout: Any, sought: str) -> Iterator[tuple[Claim, Goal, Scope]]:
    """An expression that has a value on its whole domain, under a time limit and with plain errors."""
    expr = expression_of(expr, "expr")
    if not isinstance(expr, sympy.Expr):
        raise GibbsError(f"expr must be an expression, not the equation {expr}")
    try:
        with time_limit(seconds(timeout)):
            claim = Claim(expr, sympy.S.Zero, assuming)
            refuter = Refuter(claim.about(expr, expr))
            (side, _), cell, scope = read_statement(claim.statement())
            try:
                require_defined(side, cell)
            except UndefinedOn as error:
                _raise_if_undefined(refuter, error)
                raise OutOfScope(f"the expression could not be shown to be defined: {error}") from None
            yield claim, Goal(side, cell), scope
    except OutOfTime:
        raise ClosedFormNotFound(f"no {sought} found: out of time; a larger timeout may find one") from None
    except (ClosedFormNotFound, OutOfScope, TooLarge, UndefinedOn, RecursionError) as error:
        raise ClosedFormNotFound(f"no {sought} found: {error}") from None


def _raise_if_undefined(refuter: Refuter, error: UndefinedOn) -> None:
    try:
        refuter.scan(error.cell, 20)
    except Refuted as refuted:
        point = ", ".join(f"{name} = {value}" for name, value in refuted.point.items())
        reason = refuted.reason.replace("the left side", "the expression")
        raise Undefined(f"{reason}{' at ' * bool(point)}{point}; narrow the domain with assuming") from None


def closed_form(expr: Any, assuming: Any = (), timeout: float | None = TIMEOUT) -> Any:
    """An expression proved equal to this one, without its sums or with simpler ones.

    Raises `NoClosedForm` if it is proved that no hypergeometric one exists, and `ClosedFormNotFound` otherwise.

    >>> from sympy import Sum, binomial, symbols
    >>> n, k = symbols("n k", integer=True, nonnegative=True)
    >>> closed_form(Sum(binomial(n, k) ** 2, (k, 0, n)))
    binomial(2*n, n)
    """
    with opened(expr, assuming, timeout, "closed form") as (claim, goal, scope):
        result = claim.expr(tree(by_cases(goal, scope)))
        verdict = decide(claim.about(claim.lhs, result))
        if verdict.status != "proved":
            raise ClosedFormNotFound(f"a candidate could not be proved ({verdict.reason})")
        return result
