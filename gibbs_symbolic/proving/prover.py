"""`prove`: from a claim to a verdict."""

from contextlib import suppress
from typing import Any

from ..checker import replay
from ..checker.rules import apply
from ..checker.statements import FORMAT, VERSION, goal_of, read_statement
from ..errors import GibbsError, Inapplicable, OutOfScope
from ..notation import BigO
from ..terms.cases import Goal, UndefinedOn
from ..terms.deadline import OutOfTime, time_left, time_limit
from .inequalities import SignSearch
from .links import decide_links
from .piecewise import by_cases, under_limits
from .refuting.probing import FIRST_POINTS, LAST_POINTS, is_infinite, probe_early, probe_first, probe_widely, stage
from .refuting.refuter import Refuted, Refuter
from .search import Search, Stuck
from .statements.claims import Claim
from .statements.conditions import conditions
from .statements.edges import with_edges_apart
from .statements.json_trees import tree
from .verdicts import Cause, Verdict

TIMEOUT = 20
# The share of the time that is kept for points after the search. A series, limit or integral is not evaluated before.
RESERVE, INFINITE_RESERVE = 0.1, 0.3
# For what ends a search: the cause, and the words for it.
_FAILURES: dict[type, tuple[Cause, str]] = {
    UndefinedOn: ("not shown to be defined", "a side could not be shown to be defined"),
    Stuck: ("no proof", "no proof found"),
    OutOfTime: ("out of time", "out of time"),
}


def prove(lhs: Any, rhs: Any = None, assuming: Any = (), timeout: float | None = TIMEOUT, define: Any = ()) -> Verdict:
    """Prove or refute ``lhs = rhs`` for all admissible values. `lhs` may also be a whole equation, or a chain.

    >>> from sympy import Sum, binomial, symbols
    >>> n, k = symbols("n k", integer=True, nonnegative=True)
    >>> prove(Sum(binomial(n, k) ** 2, (k, 0, n)), binomial(2 * n, n)).status
    'proved'
    >>> prove(Sum((-1) ** k * binomial(n, k), (k, 0, n)), 0).counterexample
    {'n': 0}
    """
    return decide_links(lhs, rhs, assuming, timeout, decide, define)


def decide(claim: Claim) -> Verdict:
    """The verdict, within the time limit that is in force."""

    def verdict(status: str, **fields: Any) -> Verdict:
        return Verdict(status, claim.as_written, claim.domain, integers=tuple(claim.integers), **fields)

    try:
        claim.require_free_growth()
    except OutOfScope as error:
        return verdict("undecided", reason=f"out of scope: {error}", cause="out of scope")
    failure: Exception = OutOfTime()
    refuter = None
    try:
        with suppress(OutOfTime):
            refuter = Refuter(claim)
            try:
                with time_limit(time_left() * (1 - (INFINITE_RESERVE if is_infinite(claim) else RESERVE))):
                    probe_early(claim, refuter)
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
                failure = error
            _look_further(claim, refuter, failure)
    except Refuted as refuted:
        kind = "undefined" if refuted.undefined else "false"
        return verdict("refuted", counterexample=refuted.point, reason=refuted.reason, cause=kind)
    cause, words = _FAILURES.get(type(failure), ("out of scope", "out of scope"))
    reason = f"{words}: {'a larger timeout may decide it' if isinstance(failure, OutOfTime) else failure}"
    if refuter and (evidence := refuter.evidence()):
        return verdict("checked", reason=f"{reason}; {evidence}", cause=cause)
    return verdict("undecided", reason=reason, cause=cause)


def _look_further(claim: Claim, refuter: Refuter, failure: Exception) -> None:
    """The last search for a counterexample, once no proof has come."""
    if isinstance(failure, UndefinedOn):
        with stage():
            refuter.scan(failure.cell, LAST_POINTS // 4)
    probe_first(refuter)
    probe_widely(claim, refuter)
    if (refuter.gave_up or is_infinite(claim)) and not any(side.has(BigO) for side in (claim.lhs, claim.rhs)):
        _look_at_closed_forms(claim, refuter)


def _look_at_closed_forms(claim: Claim, refuter: Refuter) -> None:
    """The evaluator does not take every series, limit or huge sum; it can evaluate what they are proved to be."""
    if claim.sequences:  # A closed form need not show that their entries are integers.
        return
    with suppress(GibbsError, Inapplicable, RecursionError):
        sides, cell, scope = read_statement(claim.about(claim.lhs, claim.rhs).statement())
        closed = claim.about(*(claim.expr(tree(by_cases(Goal(side, cell), scope))) for side in sides))
        for side, value in ((claim.lhs, closed.lhs), (claim.rhs, closed.rhs)):
            _certificate(claim.about(side, value))
        closed.relation, closed.is_swapped = claim.relation, claim.is_swapped
        other = Refuter(closed)
        other.agreed, other.outcomes = refuter.agreed, refuter.outcomes  # What holds for one claim holds for both.
        probe_first(other)
        probe_widely(closed, other)
        _certificate(closed, other)


def _certificate(claim: Claim, refuter: Refuter | None = None) -> dict[str, Any]:
    """A certificate that the checker has accepted. Without one, this raises what was in the way."""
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
    if refuter and not is_infinite(claim):
        refuter.scan(cell, FIRST_POINTS)
    search = Search(scope, refuter.suspect if refuter else None) if scope.relation == "=" else SignSearch(scope)
    goal = goal_of(sides, cell, scope.relation)
    goals = apply(goal, opening[0], scope) if opening else [goal]
    proof = [*opening, *(step for each in goals for step in search.prove(each))]
    certificate = {"format": FORMAT, "version": VERSION, "statement": statement, "proof": proof}
    replay(certificate)
    return certificate
