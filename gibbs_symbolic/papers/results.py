"""What verifying a record gives, and how it reads as plain text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import sympy

from ..proving import Verdict
from ..text import sign_of, whole_text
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
            return " and ".join(dict.fromkeys(filter(None, (step.verdict.domain for step in self.steps))))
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
    point = ", ".join(f"{name} = {whole_text(value)}" for name, value in (result.counterexample or {}).items())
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


def summary_lines(result: Result, width: int = 0) -> Iterator[str]:
    """One line with the status, and more only if the formula does not hold."""
    surprise = "" if result.status == result.record.expected else f" (expected {result.record.expected})"
    yield f"{result.id:{width}}  {result.status + surprise:10}  {result.record.title}".rstrip()
    if result.reason:
        yield from (f"    {line}" for line in point_text(result).split("\n"))
    if result.correction is not None:
        fix = result.record.fault or formula_text(result.correction)
        yield f"    correction, {result.correction.status}: {fix}"
        if result.correction.reason:
            yield f"      {point_text(result.correction)}"
    yield from (f"    suggestion, proved: {suggestion}" for suggestion in result.suggestions)


def proof_lines(result: Result) -> Iterator[str]:
    """Each link with its verdict, and the prover's steps under it."""
    for number, step in enumerate(result.steps, 1):
        yield f"{number}. {step.link.why} [{step.verdict.status}]"
        for lead, side in zip(
            ("     ", f"{sign_of(step.verdict.statement):>4} "), step.verdict.statement.args, strict=True
        ):
            yield lead + ("the formula" if (side,) == result.sides and not lead.strip() else whole_text(side))
        if step.verdict.domain:
            yield f"   for {step.verdict.domain}"
        yield from (f"     {line}" for line in step.verdict.steps)


def detail_lines(result: Result) -> Iterator[str]:
    """The summary, the formula and its proof, and the same for its correction."""
    yield from summary_lines(result)
    for label, each in (("formula", result), ("corrected", result.correction)):
        if each is not None:
            yield from ("", f"  {label}: {formula_text(each)}")
            yield from (f"  {name}: {text}" for name, text in notes(each))
            yield from (f"  {line}" for line in proof_lines(each))
