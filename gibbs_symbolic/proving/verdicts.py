"""What `prove` answers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import sympy

from ..checker.rules import cited
from ..text import assignments_text, is_named_quantity, latex, markdown_text, sign_of, whole_text
from ..text.writing.prose import Line, Prose, Spelled
from .explaining.narration import certificate_lines, claim_lines, derivation_lines, formula_of, lemma_lines

_WORST_FIRST = ("refuted", "undecided", "checked", "proved")

Cause = Literal["", "false", "undefined", "not shown to be defined", "no proof", "out of scope", "out of time"]


@dataclass(frozen=True)
class Verdict:
    """`status` is ``proved``, ``refuted``, ``checked`` or ``undecided``; docs/proving.md says what each promises.

    `cause` is the kind of `reason`, for programs, and `integers` are the symbols that `domain` takes as whole.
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
    cause: Cause = ""
    integers: tuple[str, ...] = ()

    @property
    def proof(self) -> Prose:
        """The claim and its proof, or the reason why there is none. It has `latex()` and `markdown()`."""
        unchecked = [Line(("Not checked: ", each)) for each in self.unchecked]
        if self.links:
            return Prose((*(line for link in self.links for line in link.proof.lines), *unchecked))
        conditions = "; ".join(beyond_the_domain(self.conditions))
        provided = [Line(("Provided: ", Spelled(conditions), "."))] * bool(conditions)
        return Prose((*claim_lines("Claim.", self), *provided, *self.argument(), *unchecked))

    @property
    def certificates(self) -> tuple[dict[str, Any], ...]:
        """All that a proof rests on: those of the lemmas and then its own, for each link that is proved."""
        parts = (part for link in self.links or [self] for part in (*link.lemmas, link))
        return tuple(part.certificate for part in parts if part.certificate)

    def argument(self) -> Iterator[Line]:
        """The lines of `proof` that follow the claim."""
        if self.certificate is None:
            point = assignments_text(self.counterexample or {})
            yield Line((f"{self.status.capitalize()}: ", Spelled(f"at {point}, " * bool(point) + self.reason), "."))
            return
        if formula_of(self.statement).is_trivial:
            return
        if self.derived is not None:
            yield from derivation_lines(self.statement, self.derived)
        yield from lemma_lines(self.lemmas)
        if self.lemmas:
            yield Line(("Put the values from the lemmas in the claim.",))
        yield from certificate_lines(self.certificate, is_stated=self.derived is None)

    @cached_property
    def steps(self) -> tuple[str, ...]:
        """The claim and its proof as lines of plain text; or the reason why there is none."""
        return (self.reason,) if self.certificate is None else replace(self, links=(), unchecked=()).proof.text_lines()

    @property
    def cites(self) -> tuple[str, ...]:
        """The classical theorems that the certificate, or that of any link, uses without proving them."""
        return cited([step for each in self.certificates for step in each["proof"]])

    def __bool__(self) -> bool:
        """True only if proved, so that ``assert gs.prove(...)`` means what it says."""
        return self.status == "proved"

    def _notes(self) -> list[tuple[str, str]]:
        point = assignments_text(self.counterexample or {})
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


def beyond_the_domain(conditions: Iterable[str]) -> list[str]:
    """The conditions, but for those that only repeat which symbols are integers."""
    return [each for each in conditions if not each.endswith("is taken to be an integer")]


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """The first verdict of those with the worst status."""
    return min(verdicts, key=lambda verdict: _WORST_FIRST.index(verdict.status))
