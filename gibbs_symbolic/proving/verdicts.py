"""What `prove` answers."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import sympy

from .explaining import explain


@dataclass(frozen=True)
class Verdict:
    """`status` is ``proved``, ``refuted``, ``checked`` or ``undecided``; docs/proving.md says what each promises."""

    status: str
    statement: sympy.Eq
    domain: str
    reason: str = ""
    conditions: tuple[str, ...] = ()
    certificate: dict[str, Any] | None = field(default=None, hash=False)
    counterexample: dict[str, Any] | None = field(default=None, hash=False)

    @cached_property
    def steps(self) -> tuple[str, ...]:
        """The proof in words, one indented line a step; or the reason why there is none."""
        return (self.reason,) if self.certificate is None else tuple(explain(self.certificate))

    def __bool__(self) -> bool:
        """True only if proved, so that ``assert gs.prove(...)`` means what it says."""
        return self.status == "proved"

    def _notes(self) -> list[tuple[str, str]]:
        point = ", ".join(f"{name} = {value}" for name, value in (self.counterexample or {}).items())
        notes = [
            ("for", self.domain),
            ("provided", "; ".join(self.conditions)),
            ("at", point),
            ("because", self.reason),
        ]
        return [(label, text) for label, text in notes if text]

    def __repr__(self) -> str:
        lines = (f"  {label}: {text}" for label, text in self._notes())
        return "\n".join([f"{self.status}: {self.statement.lhs} = {self.statement.rhs}", *lines])

    def _repr_markdown_(self) -> str:
        from ..text import latex, markdown_text

        notes = (f"- {label}: {markdown_text(' '.join(text.split()))}" for label, text in self._notes())
        return "\n".join([f"**{self.status}**", "", f"$${latex(self.statement)}$$", "", *notes])
