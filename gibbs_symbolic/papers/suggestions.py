"""Fixes for a refuted formula: the small edits that survive exact evaluation, and are then proved."""

from contextlib import suppress
from itertools import islice
from time import monotonic
from typing import Any

from ..errors import GibbsError
from ..proving import prove
from ..proving.prover import TIMEOUT
from ..proving.statements.arguments import statement_of
from ..proving.statements.claims import Claim
from ..terms.deadline import seconds
from ..text import is_named_quantity
from .display_fixes import SHARE, Point, differ, fixes_of_display
from .edits import edits
from .records import Link, Record, Sides
from .results import Result, Step, Suggestion
from .verification import decide

# The least counterexample lets many wrong edits through. At counts larger by this much, few agree by chance.
FURTHER = 2
MOST = 3  # fixes of a display


def suggest(lhs: Any, rhs: Any = None, assuming: Any = (), timeout: float | None = TIMEOUT) -> tuple[Suggestion, ...]:
    """The small edits of a false equation that are proved. The arguments are those of `prove`.

    It is empty if the equation is not refuted, or if no fix is found within ``timeout`` seconds.

    >>> for each in suggest("sum(binomial(n, k), k, 1, n) = 2^n"):
    ...     print(each.change)
    write 0 for 1 as the lower limit of the sum over k
    subtract 1 from the right side
    add 1 to the left side
    """
    for statement, conditions in statement_of(lhs, rhs, assuming).links:
        if (verdict := prove(statement, None, conditions, timeout)).status == "refuted" and statement.is_Equality:
            break
    else:
        return ()
    record = Record("the equation", "", verdict.statement.args, conditions)
    step = Step(Link("", verdict.statement.lhs, verdict.statement.rhs, instance=True), verdict)
    return fixes(Result(record, record.printed, verdict.status, (step,)), timeout)


def fixes(result: Result, timeout: float | None = TIMEOUT) -> tuple[Suggestion, ...]:
    """The edits of a refuted result's formula that pass the whole of its record's argument."""
    if result.status != "refuted":
        return ()
    if result.record.display:
        return tuple(islice(fixes_of_display(result, seconds(timeout)), MOST))
    record, link, allowed = result.record, result.steps[-1].link, seconds(timeout)
    end, found = monotonic() + allowed, []
    domain = record.domain if link.domain is None else link.domain
    claim = Claim(link.lhs, link.rhs, domain)
    reals = set(claim.symbols) - set(claim.integers)
    points = _counterexamples(claim, domain, result.counterexample or {}, allowed * SHARE)
    # A side that is only a name can be neither edited nor proved, so the fixes are of the other sides.
    sides = tuple(side for side in result.sides if not is_named_quantity(side))
    place = sum(not any(map(is_named_quantity, step.verdict.statement.args)) for step in result.steps)
    for edit in edits(sides):
        if (left := end - monotonic()) <= 0:
            break
        with suppress(GibbsError):
            if _survives(record, edit.sides, place, points):
                fixed = decide(record, edit.sides, min(left, allowed * SHARE))
                # An edit that turns a real parameter into a count is proved on a smaller domain, which is no fix.
                if fixed and reals.isdisjoint(fixed.certificates[place - 1]["statement"]["integers"]):
                    found.append(Suggestion(edit.change, fixed))
    return tuple(found)


def _counterexamples(claim: Claim, domain: Any, least: Point, timeout: float) -> list[Point]:
    """The counterexample, after one with larger counts if there is one."""
    larger = [claim.symbols[name] >= least[name] + FURTHER for name in claim.integers if name in least]
    with suppress(GibbsError):
        if further := prove(claim.lhs, claim.rhs, (*domain, *larger), timeout).counterexample:
            return [further, least]
    return [least]


def _survives(record: Record, sides: Sides, place: int, points: list[Point]) -> bool:
    """False only if the link at this place, which the formula failed, certainly fails with these sides too."""
    links = iter(record.argument(*sides))
    link = record.witness(*sides) if record.witness else [next(links) for _ in range(place)][-1]
    return not any(differ(link.lhs, link.rhs, point) for point in points)
