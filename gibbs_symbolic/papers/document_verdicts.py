"""The verdict on one display of a document."""

from functools import partial

import sympy

from ..errors import GibbsError
from ..proving import Verdict
from ..proving.verdicts import worst
from ..quantities import prove
from ..text import chains
from ..text.scanning.quantities import names_quantity
from .doubts import DEFINE, Suspect
from .records import Link, Record, Sides
from .results import Result, Step


def decide_display(record: Record, sides: Sides, timeout: float | None) -> Result:
    """Every link is tried, up to one that is refuted and that no doubt excuses."""
    passage, display = record.passage, record.display
    if passage is None or display is None:
        is_skipped = record.expected == "skipped"
        status = "skipped" if is_skipped else "undecided" if passage and passage.lacks_notation else "unread"
        return Result(record, sides, status, reason=record.unread)
    judge = partial(_verdict, model=record.model, timeout=timeout and timeout * passage.share)
    steps: list[Step] = []
    for place, link in enumerate(display.with_sides(sides).links):
        if display.definitions and any(map(chains.is_named_quantity, link.statement.args)):
            continue  # What a definition names is not in question.
        try:
            verdict = judge(link)
            if verdict.status == "refuted":
                link, verdict = Suspect(passage, place, link, verdict, judge).judged()
        except GibbsError as error:
            return Result(record, sides, "unread", reason=str(error))
        steps.append(Step(Link(f"Link {place + 1} of the display holds.", link[0], None, link[1], True), verdict))
        if verdict.status == "refuted":
            break
    status = worst(step.verdict for step in steps).status if steps else "proved"
    status = "definition" if status == "proved" and display.definitions else status
    unchecked = [f"{each} was not checked" for each in display.unchecked]
    return Result(record, sides, status, tuple(steps), "; ".join([*_reasons(steps, bool(record.model)), *unchecked]))


def _verdict(link: chains.Link, model: str | None, timeout: float | None) -> Verdict:
    return prove(link.statement, assuming=link.conditions, timeout=timeout, model=model)


def _reasons(steps: list[Step], has_model: bool) -> list[str]:
    """What is refuted; or else the names with no meaning, what else is open, and how much is proved."""

    def numbered(number: int, step: Step) -> str:
        return f"in step {number}, " * (len(steps) > 1) + step.verdict.reason

    if steps and steps[-1].verdict.status == "refuted":
        return [numbered(len(steps), steps[-1])]
    names = dict.fromkeys(x.name for step in steps for x in chains.names_within(sympy.Tuple(*step.link.lhs.args)))
    random = [name for name in names if names_quantity(name, 0)]
    others = [name for name in names if name not in random]
    lacks = f"is not about the model's counts: if it is, {DEFINE}" if has_model else "needs a model"
    reasons = [f"{random[0]} {lacks}"] if random else []
    reasons += [f"{', '.join(others[:4])} {'have' if others[1:] else 'has'} no definition: {DEFINE}"] if others else []
    checked = [(number, step) for number, step in enumerate(steps, 1) if not chains.names_within(step.link.lhs)]
    reasons += [numbered(number, step) for number, step in checked if not step.verdict]
    if reasons and (proved := [str(number) for number, step in checked if step.verdict]):
        reasons.append(f"steps {', '.join(proved)} are proved" if proved[1:] else f"step {proved[0]} is proved")
    return reasons
