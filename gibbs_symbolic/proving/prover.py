"""`prove`: from a claim to a verdict."""

from contextlib import suppress
from math import isnan
from numbers import Real
from typing import Any

import sympy

from ..checker import replay
from ..checker.statements import FORMAT, VERSION, Rejected, goal_of, read_statement
from ..errors import GibbsError
from ..terms.algebra import require_defined
from ..terms.cases import UndefinedOn
from ..terms.deadline import OutOfTime, time_limit
from .claims import Claim, expression_of
from .poles import Poles
from .refuting import Refuted, Refuter
from .search import Search
from .verdicts import Verdict

TIMEOUT = 20
# Points tried before the search, which spare it most false claims, and after it fails.
FIRST_POINTS, LAST_POINTS = 6, 80


def seconds(timeout: Any) -> float:
    if timeout is None:
        return float("inf")
    if isinstance(timeout, bool) or not isinstance(timeout, Real) or isnan(timeout) or float(timeout) < 0:
        raise GibbsError(f"timeout must be a number of seconds, at least 0, or None, not {timeout!r}")
    return float(timeout)


def prove(lhs: Any, rhs: Any = None, assuming: Any = (), timeout: float | None = TIMEOUT) -> Verdict:
    """Prove or refute ``lhs = rhs`` for all admissible values. `lhs` may also be a whole equation.

    >>> from sympy import Sum, binomial, symbols
    >>> n, k = symbols("n k", integer=True, nonnegative=True)
    >>> prove(Sum(binomial(n, k) ** 2, (k, 0, n)), binomial(2 * n, n)).status
    'proved'
    >>> prove(Sum((-1) ** k * binomial(n, k), (k, 0, n)), 0).counterexample
    {'n': 0}
    """
    sides = [expression_of(lhs, "lhs")] + ([] if rhs is None else [expression_of(rhs, "rhs")])
    if len(sides) == 1 and isinstance(sides[0], sympy.Eq):
        sides = list(sides[0].args)
    if len(sides) != 2 or not all(isinstance(side, sympy.Expr) for side in sides):
        raise GibbsError("prove needs two expressions, or one equation")
    with time_limit(seconds(timeout)):
        return decide(Claim(sides[0], sides[1], assuming))


def domain_of(claim: Claim) -> Any:
    try:
        return read_statement(claim.domain_statement)[1]
    except Rejected as error:
        raise GibbsError(f"{error}: {claim.domain}") from None


def decide(claim: Claim) -> Verdict:
    """The verdict, within the time limit that is in force."""

    def verdict(status: str, **fields: Any) -> Verdict:
        return Verdict(status, sympy.Eq(claim.lhs, claim.rhs, evaluate=False), claim.domain, **fields)

    try:
        refuter = Refuter(claim, domain_of(claim))
        try:
            certificate, conditions = _certificate(claim, refuter)
            return verdict("proved", certificate=certificate, conditions=conditions)
        except (GibbsError, RecursionError) as error:
            reason = str(error)
            if isinstance(error, UndefinedOn):
                refuter.scan(error.cell, LAST_POINTS // 4)
                reason = f"a side could not be shown to be defined: {error}"
            with suppress(OutOfTime):
                refuter.scan(refuter.cell, LAST_POINTS)
        if refuter.searched and refuter.agreed and not any(refuter.cell.ring.parameters[:-1]) and refuter.exactly:
            points = "; ".join(", ".join(f"{name} = {x}" for name, x in each.items()) for each in refuter.agreed)
            return verdict("checked", reason=f"{reason}. The sides are equal at {points}")
        return verdict("undecided", reason=reason)
    except Refuted as refuted:
        return verdict("refuted", counterexample=refuted.point, reason=refuted.reason)
    except OutOfTime:
        return verdict("undecided", reason="out of time: a larger timeout may decide it")


def _certificate(claim: Claim, refuter: Refuter) -> tuple[dict[str, Any], tuple[str, ...]]:
    refuter.expects_undefined = True
    statement = claim.statement()
    sides, cell, scope = read_statement(statement)
    for side in sides:
        require_defined(side, cell)
    refuter.expects_undefined = False
    if "None" not in str(statement):
        refuter.scan(cell, FIRST_POINTS)
    refuter.searched = True
    proof = Search(scope, refuter.suspect).prove(goal_of(sides, cell))
    certificate = {"format": FORMAT, "version": VERSION, "statement": statement, "proof": proof}
    replay(certificate)
    walker = Poles(set(claim.symbols) - set(claim.integers), scope, cell)
    poles = [*walker.of(claim.lhs), *walker.of(claim.rhs)]
    taken = [f"{name} is taken to be an integer" for name in claim.inferred]
    return certificate, tuple(dict.fromkeys([*taken, *poles]))
