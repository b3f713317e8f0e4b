"""`prove`: from a claim to a verdict."""

from contextlib import suppress
from typing import Any

import sympy

from ..checker import replay
from ..checker.rules import apply
from ..checker.statements import FORMAT, VERSION, goal_of, read_statement
from ..errors import GibbsError, Inapplicable
from ..terms.cases import Goal, UndefinedOn
from ..terms.deadline import OutOfTime, time_left, time_limit
from .links import decide_links
from .piecewise import by_cases, under_limits
from .refuting.refuter import Refuted, Refuter
from .search import Search, Stuck
from .statements.claims import Claim
from .statements.conditions import conditions
from .statements.edges import with_edges_apart
from .statements.json_trees import tree
from .verdicts import Verdict

TIMEOUT = 20
# Points tried before the search, which spare it most false claims, and after it fails.
FIRST_POINTS, LAST_POINTS = 6, 80
# The share of the time that is kept for those last points.
RESERVE = 0.1


def prove(lhs: Any, rhs: Any = None, assuming: Any = (), timeout: float | None = TIMEOUT) -> Verdict:
    """Prove or refute ``lhs = rhs`` for all admissible values. `lhs` may also be a whole equation, or a chain.

    >>> from sympy import Sum, binomial, symbols
    >>> n, k = symbols("n k", integer=True, nonnegative=True)
    >>> prove(Sum(binomial(n, k) ** 2, (k, 0, n)), binomial(2 * n, n)).status
    'proved'
    >>> prove(Sum((-1) ** k * binomial(n, k), (k, 0, n)), 0).counterexample
    {'n': 0}
    """
    return decide_links(lhs, rhs, assuming, timeout, decide)


def decide(claim: Claim) -> Verdict:
    """The verdict, within the time limit that is in force."""

    def verdict(status: str, **fields: Any) -> Verdict:
        return Verdict(status, claim.as_written, claim.domain, **fields)

    if claim.relation != "=":  # The refuter compares the sides as those of an equation.
        return verdict("undecided", reason="out of scope: an inequality")
    failure: Exception = OutOfTime()
    agreed: list[dict[str, Any]] = []
    try:
        with suppress(OutOfTime):
            refuter = Refuter(claim)
            try:
                with time_limit(time_left() * (1 - RESERVE)):
                    certificate = _certificate(claim, refuter)
                    return verdict(
                        "proved",
                        certificate=certificate,
                        conditions=(
                            *claim.readings,
                            *conditions(claim, certificate["statement"], certificate["proof"]),
                        ),
                    )
            except (GibbsError, Inapplicable, OutOfTime, RecursionError) as error:
                failure, agreed = error, refuter.agreed
            _look_further(claim, refuter, failure)
    except Refuted as refuted:
        return verdict("refuted", counterexample=refuted.point, reason=refuted.reason)
    if isinstance(failure, Stuck) and agreed and not refuter.is_partial:
        points = "; ".join(", ".join(f"{name} = {x}" for name, x in each.items()) for each in agreed)
        return verdict("checked", reason=f"no proof found: {failure}; the sides are equal at {points}")
    if isinstance(failure, OutOfTime):
        return verdict("undecided", reason="out of time: a larger timeout may decide it")
    kinds = {UndefinedOn: "a side could not be shown to be defined", Stuck: "no proof found"}
    kind = kinds.get(type(failure), "out of scope")
    return verdict("undecided", reason=f"{kind}: {failure}")


def _is_infinite(claim: Claim) -> bool:
    return bool(claim.lhs.has(sympy.oo) or claim.rhs.has(sympy.oo))


def _look_further(claim: Claim, refuter: Refuter, failure: Exception) -> None:
    """The last search for a counterexample, once no proof has come."""
    if isinstance(failure, UndefinedOn):
        refuter.scan(failure.cell, LAST_POINTS // 4)
    if not isinstance(failure, OutOfTime):
        refuter.scan(refuter.cell, LAST_POINTS)
        places = ("negative", "low", "high") if _is_infinite(claim) else ("negative",)
        for place in places if refuter.is_partial else ():
            Refuter(claim, place).scan(refuter.cell, FIRST_POINTS)
    if isinstance(failure, (Stuck, OutOfTime)) and (refuter.gave_up or _is_infinite(claim)):
        _refute_by_closed_forms(claim)
    if isinstance(failure, OutOfTime):  # Little time is left, so the closed forms went first.
        refuter.scan(refuter.cell, LAST_POINTS)


def _refute_by_closed_forms(claim: Claim) -> None:
    """The evaluator takes no limits, and not every series or huge sum; it can evaluate what they are proved to be."""
    sides, cell, scope = read_statement(claim.statement())
    with suppress(GibbsError, Inapplicable):
        closed = claim.about(*(claim.expr(tree(by_cases(Goal(side, cell), scope))) for side in sides))
        for side, value in ((claim.lhs, closed.lhs), (claim.rhs, closed.rhs)):
            _certificate(claim.about(side, value))
        _certificate(closed, Refuter(closed))


def _certificate(claim: Claim, refuter: Refuter | None = None) -> dict[str, Any]:
    statement = claim.statement()
    try:
        return _certified(claim, statement, refuter)
    except UndefinedOn:
        if "'integral'" in repr(statement) and (apart := with_edges_apart(statement)) != statement:
            with suppress(GibbsError, Inapplicable):
                return _certified(claim, apart, None)
        raise


def _certified(claim: Claim, statement: dict[str, Any], refuter: Refuter | None) -> dict[str, Any]:
    sides, cell, scope = read_statement(statement)
    opening = under_limits(sides, cell, scope)
    if refuter and not _is_infinite(claim):  # A series takes longer to evaluate than to prove.
        refuter.scan(cell, FIRST_POINTS)
    search, goal = Search(scope, refuter.suspect if refuter else None), goal_of(sides, cell)
    goals = apply(goal, opening[0], scope) if opening else [goal]
    proof = [*opening, *(step for each in goals for step in search.prove(each))]
    certificate = {"format": FORMAT, "version": VERSION, "statement": statement, "proof": proof}
    replay(certificate)
    return certificate
