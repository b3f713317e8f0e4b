"""`closed_form`: guess the value case by case, merge the cases that agree, and prove the result."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sympy
from flint import fmpq

from ..checker.statements import Scope, read_statement
from ..errors import ClosedFormNotFound, GibbsError, OutOfScope, TooLarge, Undefined
from ..terms.algebra import require_defined
from ..terms.cases import Cases, Goal, Residues, Split, UndefinedOn, forced, rounded
from ..terms.deadline import OutOfTime, time_limit
from ..terms.expressions import Expr, substitute, subtract, walk
from .claims import Claim, expression_of
from .closing import Closer
from .prover import TIMEOUT, decide, domain_of, seconds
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
        return Closer(scope, lambda claim: provable(claim, scope)).value(goal)
    except Cases as raised:
        cases = forced(goal.cell) or raised
    ring, goals = scope.ring, cases.of(goal)
    if not isinstance(cases, (Split, Residues)):
        return by_cases(goals[0], scope, depth + 1)
    values = [None if each.cell.is_empty else by_cases(each, scope, depth + 1) for each in goals]
    if isinstance(cases, Residues):
        x = ring.variables[cases.variable]
        back = ({cases.variable: (x - r) * fmpq(1, cases.modulus)} for r in range(cases.modulus))
        values = [None if value is None else substitute(value, each) for value, each in zip(values, back, strict=True)]
    present = [value for value in values if value is not None]
    if len(set(present)) == 1:
        return present[0]
    if isinstance(cases, Residues):
        return ("remainder", x, *(ring.zero if value is None else value for value in values))
    # The wider case comes first: its formula often covers the other too.
    for wide in (0, 1) if goals[1].cell.implies(THIN - cases.form) else (1, 0):
        plain = not any(isinstance(part, tuple) and part[0] == "remainder" for part in walk(("+", *present)))
        if plain and provable(Goal(subtract(present[wide], present[1 - wide], ring), goals[1 - wide].cell), scope):
            return present[wide]
    return ("if", rounded(cases.form), present[1], present[0])


@contextmanager
def opened(expr: Any, assuming: Any, timeout: Any, sought: str) -> Iterator[tuple[Claim, Goal, Scope]]:
    """An expression that has a value on its whole domain, under a time limit and with plain errors."""
    expr = expression_of(expr, "expr")
    if not isinstance(expr, sympy.Expr):
        raise GibbsError(f"expr must be an expression, not the equation {expr}")
    try:
        with time_limit(seconds(timeout)):
            claim = Claim(expr, sympy.S.Zero, assuming)
            domain_of(claim)
            (side, _), cell, scope = read_statement(claim.statement())
            try:
                require_defined(side, cell)
            except UndefinedOn as error:
                _raise_if_undefined(claim, error)
                raise OutOfScope(f"the expression could not be shown to be defined: {error}") from None
            yield claim, Goal(side, cell), scope
    except OutOfTime:
        raise ClosedFormNotFound(f"no {sought} found: out of time; a larger timeout may find one") from None
    except (ClosedFormNotFound, OutOfScope, TooLarge, UndefinedOn, RecursionError) as error:
        raise ClosedFormNotFound(f"no {sought} found: {error}") from None


def _raise_if_undefined(claim: Claim, error: UndefinedOn) -> None:
    refuter = Refuter(claim.about(claim.lhs, claim.lhs), domain_of(claim))
    refuter.expects_undefined = True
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
        if len(goal.cell.origin) < scope.ring.open.start:
            raise OutOfScope("the expression holds a floor or a remainder")
        result = claim.expr(tree(by_cases(goal, scope)))
        verdict = decide(claim.about(claim.lhs, result))
        if verdict.status != "proved":
            raise ClosedFormNotFound(f"a candidate could not be proved ({verdict.reason})")
        return result
