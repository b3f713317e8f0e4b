"""What `prove` answers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import sympy

from ..checker.rules import cited
from ..text import is_named_quantity, latex, link_text, markdown_text, sign_of, whole_text
from .explaining import explain

_WORST_FIRST = ("refuted", "undecided", "checked", "proved")


@dataclass(frozen=True)
class Verdict:
    """`status` is ``proved``, ``refuted``, ``checked`` or ``undecided``; docs/proving.md says what each promises.

    The verdict on a chain is that on its worst link, and `links` has the verdicts on all of them.
    A statement about a model is first `derived`: written in formulas alone. Its `certificate` may start from that
    with the sums closed, and `lemmas` then has the proved verdict on each sum.
    """

    status: str
    statement: sympy.Rel
    domain: str
    reason: str = ""
    conditions: tuple[str, ...] = ()
    certificate: dict[str, Any] | None = field(default=None, hash=False)
    counterexample: dict[str, Any] | None = field(default=None, hash=False)
    links: tuple["Verdict", ...] = ()
    derived: Any = None
    lemmas: tuple["Verdict", ...] = ()
    unchecked: tuple[str, ...] = ()  # the approximations in the statement, on which the status says nothing

    @cached_property
    def steps(self) -> tuple[str, ...]:
        """The proof in words, one indented line a step; or the reason why there is none."""
        if self.certificate is None:
            return (self.reason,)
        lines = [] if self.derived is None else [f"By the general derivation, this says {link_text(self.derived)}."]
        for lemma in self.lemmas:
            lines += [f"Lemma: {link_text(lemma.statement)}.", *(f"  {step}" for step in lemma.steps)]
        return (*lines, *explain(self.certificate))

    @property
    def cites(self) -> tuple[str, ...]:
        """The classical theorems that the certificate, or that of any link, uses without proving them."""
        parts = [part for link in self.links or [self] for part in (*link.lemmas, link)]
        return cited([step for each in parts if each.certificate for step in each.certificate["proof"]])

    def __bool__(self) -> bool:
        """True only if proved, so that ``assert gs.prove(...)`` means what it says."""
        return self.status == "proved"

    def _notes(self) -> list[tuple[str, str]]:
        point = ", ".join(f"{name} = {value}" for name, value in (self.counterexample or {}).items())
        notes = [
            ("for", self.domain),
            ("provided", "; ".join(self.conditions)),
            ("citing", "; ".join(self.cites)),
            ("at", point),
            ("because", self.reason),
            ("not checked", "; ".join(self.unchecked)),
        ]
        return [(label, text) for label, text in notes if text]

    def __repr__(self) -> str:
        if self.links:
            heading = f"{self.status}, as the worst of {len(self.links)} links"
            return "\n".join([heading, *map(repr, self.links), *(f"not checked: {each}" for each in self.unchecked)])
        sides = (whole_text(side) if is_named_quantity(side) else str(side) for side in self.statement.args)
        lines = (f"  {label}: {text}" for label, text in self._notes())
        return "\n".join([f"{self.status}: {f' {sign_of(self.statement)} '.join(sides)}", *lines])

    def _repr_markdown_(self) -> str:
        if self.links:
            heading = f"**{self.status}**, as the worst of {len(self.links)} links"
            unchecked = (f"Not checked: {markdown_text(each)}" for each in self.unchecked)
            return "\n\n".join([heading, *(link._repr_markdown_() for link in self.links), *unchecked])
        notes = (f"- {label}: {markdown_text(' '.join(text.split()))}" for label, text in self._notes())
        return "\n".join([f"**{self.status}**", "", f"$${latex(self.statement)}$$", "", *notes])


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """The first verdict of those with the worst status."""
    return min(verdicts, key=lambda verdict: _WORST_FIRST.index(verdict.status))
