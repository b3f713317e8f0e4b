"""From records to verdicts. Nothing is stored between runs."""

from collections.abc import Callable
from dataclasses import replace

from ..errors import GibbsError, OutOfScope
from ..proving.prover import TIMEOUT
from ..proving.verdicts import worst
from ..quantities import prove
from ..text import is_named_quantity, links_of
from .document_verdicts import decide_display
from .records import Link, Record, Sides, chain
from .results import Result, Step


class Unreadable(GibbsError):
    """The prover refuses a record, as when its conditions leave no point."""


def verified(record: Record, timeout: float | None) -> Result:
    """The result of a record and of its correction, whatever becomes of those that it follows from."""
    try:
        result = _with_also(decide(record, record.printed, timeout), timeout)
    except Unreadable as error:
        return Result(record, record.printed, "unread", reason=str(error))
    if not record.correction:
        return result
    corrected = decide(replace(record, display=record.corrected), record.correction, timeout)
    return replace(result, correction=_with_also(corrected, timeout))


def _with_also(result: Result, timeout: float | None) -> Result:
    """A further claim that fails does not refute the formula, but leaves it undecided."""
    for number, (claim, domain) in enumerate(result.record.also, 1):
        if result:
            step = _step(result.record, Link("This holds too.", claim, None, domain), timeout)
            result = replace(result, steps=(*result.steps, step))
            if not step.verdict:
                reason = f"claim {number} of 'also' is {step.verdict.status}: {step.verdict.reason}"
                result = replace(result, status="undecided", reason=reason)
    return result


def grounded(result: Result, is_sound: Callable[[str], bool]) -> Result:
    """The result, left undecided if a record that it follows from does not hold, and its correction does not either."""
    if result.correction is not None:
        result = replace(result, correction=grounded(result.correction, is_sound))
    if result and (missing := [name for name in result.record.follows_from if not is_sound(name)]):
        return replace(result, status="undecided", reason=f"it follows from {missing[0]}, which is not proved")
    return result


def decide(record: Record, sides: Sides, timeout: float | None = TIMEOUT) -> Result:
    """Put these sides through the record's argument, up to the first link that is not proved."""
    if record.passage:
        return decide_display(record, sides, timeout)
    if record.unread:
        return Result(record, sides, "unread", reason=record.unread)
    if record.display:
        claims = record.display.with_sides(sides).links
        if record.display.definitions:  # What a definition names is not in question.
            claims = [claim for claim in claims if not any(map(is_named_quantity, claim.statement.args))]
        if not claims:
            return Result(record, sides, "definition")
        links = [
            Link(f"Link {i} of the display holds.", claim, None, domain, True)
            for i, (claim, domain) in enumerate(claims, 1)
        ]
        return _decide_chain(record, sides, links, timeout)
    if record.argument is chain and len(sides) > 2:
        links = [Link(f"Side {i + 1} equals side {j + 1}.", sides[i], sides[j], None, True) for i, j in links_of(sides)]
        return _decide_chain(record, sides, links, timeout)
    steps: list[Step] = []
    try:
        for link in record.argument(*sides):
            steps.append(_step(record, link, timeout))
            if not steps[-1].verdict:
                break
    except OutOfScope as error:
        return _with_witness(Result(record, sides, "undecided", tuple(steps), str(error)), timeout)
    if not steps:
        return Result(record, sides, "undecided", reason="there is nothing to prove")
    link, verdict = steps[-1].link, steps[-1].verdict
    if verdict:
        return Result(record, sides, "definition" if record.expected == "definition" else "proved", tuple(steps))
    if link.instance and verdict.status == "refuted":
        return Result(record, sides, "refuted", tuple(steps), verdict.reason)
    status = verdict.status if record.argument is chain else "undecided"
    reason = verdict.reason if link.instance else f"step {len(steps)} is {verdict.status}: {verdict.reason}"
    return _with_witness(Result(record, sides, status, tuple(steps), reason), timeout)


def _decide_chain(record: Record, sides: Sides, links: list[Link], timeout: float | None) -> Result:
    """Every link of a = b = c is tried, up to one that is refuted. The reason names each that is not proved."""
    steps: list[Step] = []
    for link in links:
        steps.append(_step(record, link, timeout))
        if steps[-1].verdict.status == "refuted":
            break
    status = worst(step.verdict for step in steps).status
    if status == "proved" and record.expected == "definition":
        status = "definition"
    failed = [(number, step.verdict) for number, step in enumerate(steps, 1) if not step.verdict]
    failed.sort(key=lambda pair: pair[1].status != "refuted")  # so that it follows the counterexample
    reasons = [f"in step {number}, " * (len(links) > 1) + verdict.reason for number, verdict in failed]
    reasons += [f"{each} was not checked" for each in (record.display.unchecked if record.display else ())]
    return Result(record, sides, status, tuple(steps), "; ".join(reasons))


def _step(record: Record, link: Link, timeout: float | None) -> Step:
    domain = record.domain if link.domain is None else link.domain
    try:
        verdict = prove(link.lhs, link.rhs, assuming=domain, timeout=timeout, model=record.model)
    except GibbsError as error:
        raise Unreadable(str(error)) from None
    return Step(link, verdict)


def _with_witness(result: Result, timeout: float | None) -> Result:
    if result.record.witness is None:
        return result
    step = _step(result.record, result.record.witness(*result.sides), timeout)
    if step.verdict.status != "refuted":
        return result
    return replace(result, status="refuted", steps=(step,), reason=step.verdict.reason)
