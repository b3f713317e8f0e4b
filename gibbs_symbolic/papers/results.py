"""What verifying a record gives, and how it reads."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import sympy

from ..proving import Verdict
from ..proving.explaining.narration import claim_lines
from ..proving.verdicts import beyond_the_domain
from ..text import assignments_text, markdown_text, whole_text
from ..text.writing.plain_printing import one_line
from ..text.writing.prose import Formula, Line, Prose, Spelled, Written, heading
from .records import Link, Record, Sides, chain

HOLDS = ("proved", "definition")


@dataclass(frozen=True)
class Step:
    """A link, with the prover's verdict on it."""

    link: Link
    verdict: Verdict


@dataclass(frozen=True, repr=False)
class Result:
    """The verdict on a record's formula, or on other ``sides`` in its place."""

    record: Record
    sides: Sides
    status: str
    steps: tuple[Step, ...] = ()
    reason: str = ""
    correction: "Result | None" = None
    suggestions: "tuple[Suggestion, ...]" = ()

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def line(self) -> int | None:
        """Where a document's display starts, in the `file` that holds it."""
        return self.record.passage.place.line if self.record.passage else None

    @property
    def file(self) -> str | None:
        return str(self.record.passage.place.path) if self.record.passage else None

    @property
    def domain(self) -> str:
        """In words. A plain identity has the prover's account, which says what it took for integers."""
        if self.record.argument is chain:
            domains = (step.verdict.domain for step in self.steps if step.link.instance)
            return " and ".join(dict.fromkeys(filter(None, domains)))
        return ", ".join(map(whole_text, self.record.domain))

    @property
    def conditions(self) -> tuple[str, ...]:
        """What any step had to provide, such as that a parameter is not at a pole."""
        return tuple(dict.fromkeys(each for step in self.steps for each in step.verdict.conditions))

    @property
    def counterexample(self) -> dict[str, Any] | None:
        return self.steps[-1].verdict.counterexample if self.status == "refuted" else None

    @property
    def certificates(self) -> tuple[dict[str, Any], ...]:
        """One for each step that is proved."""
        return tuple(step.verdict.certificate for step in self.steps if step.verdict.certificate)

    @property
    def as_recorded(self) -> bool:
        """Whether the status is the one on record, and a correction, if there is one, holds."""
        return self.status == self.record.expected and (self.correction is None or self.is_sound)

    @property
    def is_sound(self) -> bool:
        """Whether other records may rest on this one, or on its correction."""
        return bool(self if self.correction is None else self.correction)

    def __bool__(self) -> bool:
        """True only if it holds, so that ``assert result`` means what it says."""
        return self.status in HOLDS

    def __repr__(self) -> str:
        return "\n".join(summary_lines(self))

    @property
    def proof(self) -> Prose:
        """The formula, its status and its proof, and the same for its fixes. It has `latex()` and `markdown()`."""
        return Prose(tuple(result_lines(self, proof_lines)))

    def _repr_markdown_(self) -> str:
        return Prose(tuple(result_lines(self, lambda result: (), level=4))).markdown()


class Results(tuple[Result, ...]):
    """A tuple of results, which a notebook shows as a table."""

    def _repr_markdown_(self) -> str:
        rows = [["id", "status", "subject", "remarks"], ["---"] * 4]
        for result in self:
            remarks = "; ".join(line.strip() for line in list(summary_lines(result))[1:])
            cells = (result.id, _status_text(result), result.record.title, remarks)
            rows.append([markdown_text(one_line(cell)) for cell in cells])
        counts = Counter(result.status for result in self).most_common()
        table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
        return f"{table}\n\n{', '.join(f'{count} {status}' for status, count in counts)}"


@dataclass(frozen=True, repr=False)
class Suggestion:
    """A small edit of a refuted formula, in words, and the proof of what it gives.

    `source` is the line of the document with that edit made, where a small change to its text does it.
    """

    change: str
    result: Result
    source: str = ""

    @property
    def verdict(self) -> Verdict:
        """The verdict on the first step: for an equation of two sides, the only one."""
        return self.result.steps[0].verdict

    @property
    def statement(self) -> sympy.Eq:
        return self.verdict.statement

    def __repr__(self) -> str:
        return f"{self.change}: {formula_text(self.result)}"


def formula_text(result: Result) -> str:
    if not result.sides:
        return result.record.passage.text if result.record.passage else ""
    return result.record.joined(map(whole_text, result.sides), {})


def point_text(result: Result) -> str:
    """The counterexample, and what the sides are there."""
    point = assignments_text(result.counterexample or {})
    reason = result.reason
    if len(result.sides) == 1:
        reason = reason.replace("the left side", "the formula").replace("the right side", "the derivation")
    return f"at {point}, {reason}" if point else reason


def notes(result: Result) -> Iterator[tuple[str, str]]:
    """What the record says beside its formula, by label."""
    record = result.record
    labelled = {
        "model": record.model or "",
        "for": result.domain,
        "provided": "; ".join(result.conditions),
        "note": record.reading,
        "follows from": ", ".join(record.follows_from),
        "argument": record.scheme,
    }
    return ((label, text) for label, text in labelled.items() if text)


def _status_text(result: Result) -> str:
    return result.status + ("" if result.status == result.record.expected else f" (expected {result.record.expected})")


def summary_lines(result: Result, width: int = 0) -> Iterator[str]:
    """One line with the status, and more only if the formula does not hold."""
    yield f"{result.id:{width}}  {_status_text(result):10}  {result.record.title}".rstrip()
    if result.reason:
        yield from (f"    {line}" for line in point_text(result).split("\n"))
    if result.correction is not None:
        fix = result.record.fault or formula_text(result.correction)
        yield f"    correction, {result.correction.status}: {fix}"
        if result.correction.reason:
            yield f"      {point_text(result.correction)}"
    yield from (f"    suggestion, proved: {suggestion}" for suggestion in result.suggestions)


def claim_of(record: Record, sides: Sides) -> Formula:
    """The whole display, from the quantity that it gives."""
    named = (Written(record.quantity),) * bool(record.quantity)
    signs = [sign for each in record.display.chains for sign in (",", *each.signs)] if record.display else []
    return Formula((*named, *sides), (*"=" * len(named), *(signs[1:] or "=" * (len(sides) - 1))))


def formula_latex(record: Record, sides: Sides) -> str:
    return claim_of(record, sides).latex() if sides else ""


def proof_lines(result: Result) -> Iterator[Line]:
    """The proof of each link. A link that is the whole formula is not stated again."""
    if len(result.steps) == 1 and result.steps[0].verdict.statement.args == result.sides:
        yield from result.steps[0].verdict.argument() if result.steps[0].verdict else ()
        return
    for number, step in enumerate(result.steps, 1):
        yield from claim_lines(f"Step {number}. {step.link.why}", step.verdict)
        yield from (line.indented() for line in step.verdict.argument())


def _statement_lines(result: Result, proof: Callable[[Result], Iterable[Line]]) -> Iterator[Line]:
    if (claim := claim_of(result.record, result.sides)).is_trivial:
        yield Line(("Each side is ", result.sides[0], "."))
    elif result.sides:
        yield Line((), claim)
    labelled = dict(notes(result)) | {"provided": "; ".join(beyond_the_domain(result.conditions))}
    for label, text in ((label, text) for label, text in labelled.items() if text):
        yield Line((f"{label.capitalize()}: ", Spelled(text) if label in ("model", "for", "provided") else text))
    if not result and result.reason:
        yield Line((f"{result.status.capitalize()}: ", (Spelled if result.steps else str)(point_text(result))))
    if result.status != "refuted" and result.certificates:
        yield from proof(result)


def result_lines(result: Result, proof: Callable[[Result], Iterable[Line]], level: int = 2) -> Iterator[Line]:
    """A section on a result and on each of its fixes, with the lines that `proof` gives for them."""
    yield heading(f"{result.id}: {result.status}", level)
    if result.record.title:
        yield Line((f"Subject: {result.record.title}",))
    yield from _statement_lines(result, proof)
    if result.correction is not None:
        yield heading(f"Correction: {result.correction.status}", level + 1)
        yield from [Line((result.record.fault,))] * bool(result.record.fault)
        yield from _statement_lines(result.correction, proof)
    for suggestion in result.suggestions:
        yield heading(f"Suggestion, proved: {suggestion.change}", level + 1)
        yield from _statement_lines(suggestion.result, proof)


def detail_lines(result: Result) -> Iterator[str]:
    """The summary, the formula and its proof, and the same for its correction."""
    yield from summary_lines(result)
    for label, each in (("formula", result), ("corrected", result.correction)):
        if each is not None:
            yield from ("", f"  {label}: {formula_text(each)}")
            yield from (f"  {name}: {text}" for name, text in notes(each))
            yield from (f"  {line}" for line in Prose(tuple(proof_lines(each))).text_lines())
