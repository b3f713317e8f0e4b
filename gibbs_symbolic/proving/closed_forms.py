"""A closed form: guess the value, and prove the guess."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sympy

from ..checker.rules import apply
from ..checker.statements import Scope, read_statement
from ..errors import ClosedFormNotFound, GibbsError, Inapplicable, NoClosedForm, OutOfScope, TooLarge, Undefined
from ..notation.partition_sums import PartitionSum
from ..terms.cases import Goal, UndefinedOn
from ..terms.deadline import OutOfTime, seconds, time_limit
from .piecewise import by_cases, under_limits
from .prover import decide
from .refuting.refuter import Refuted, Refuter
from .statements.arguments import expression_of
from .statements.claims import Claim
from .statements.json_trees import tree
from .tactics.convolutions import with_convolutions_summed
from .verdicts import Verdict

_CALCULUS = (sympy.Integral, sympy.Derivative, sympy.uppergamma, sympy.lowergamma)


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
            (side, zero), cell, scope = read_statement(claim.statement())
            try:
                for step in under_limits([side, zero], cell, scope):
                    side = apply(Goal(side, cell), step, scope)[-1].expr
            except UndefinedOn as error:
                _raise_if_undefined(refuter, error)
                raise OutOfScope(f"the expression could not be shown to be defined: {error}") from None
            yield claim, with_convolutions_summed(Goal(side, cell), scope), scope
    except OutOfTime:
        raise ClosedFormNotFound(f"no {sought} found: out of time; a larger timeout may find one") from None
    except (ClosedFormNotFound, Inapplicable, OutOfScope, TooLarge, RecursionError) as error:
        raise ClosedFormNotFound(f"no {sought} found: {error}") from None


def _raise_if_undefined(refuter: Refuter, error: UndefinedOn) -> None:
    try:
        refuter.scan(error.cell, 20)
    except Refuted as refuted:
        point = ", ".join(f"{name} = {value}" for name, value in refuted.point.items())
        reason = refuted.reason.replace("the left side", "the expression")
        raise Undefined(f"{reason}{' at ' * bool(point)}{point}; narrow the domain with assuming") from None


def proved_form(expr: Any, assuming: Any, timeout: float | None) -> Verdict:
    """The proved verdict that the expression equals its closed form, as the solver writes that."""
    with opened(expr, assuming, timeout, "closed form") as (claim, goal, scope):
        try:
            result = claim.expr(tree(by_cases(goal, scope)))
        except NoClosedForm as error:
            if not claim.is_wide:
                raise ClosedFormNotFound("there is none in general, but there may be on this narrow domain") from None
            raise NoClosedForm(f"{error}{' (for general parameters)' * any(scope.ring.parameters)}") from None
        if len(result.atoms(sympy.Sum)) > len(claim.lhs.atoms(sympy.Sum, PartitionSum, *_CALCULUS)):
            raise ClosedFormNotFound("its recurrence only leads to more sums")
        if isinstance(result, sympy.Piecewise) and any(isinstance(each, sympy.Ne) for each in claim.assumptions):
            # The cases may only tell the excluded points from the others.
            result = next((case for case, _ in result.args if decide(claim.about(claim.lhs, case))), result)
        verdict = decide(claim.about(claim.lhs, result))
        if verdict.status != "proved":
            raise ClosedFormNotFound(f"a candidate could not be proved ({verdict.reason})")
        return verdict
