"""Results as an appendix in LaTeX or Markdown, with their certificates. All prose is escaped, so it stays text."""

import json
from collections.abc import Iterable, Iterator
from textwrap import wrap
from typing import Any

from ..text import latex, markdown_text
from ..text.names import GREEK
from .records import Record, Sides
from .results import Result, notes, point_text, proof_lines

WIDTH = 100  # characters of small type that fit a page


class Markdown:
    opening = "# Verified formulas"

    def escaped(self, text: str) -> str:
        return markdown_text(text)

    def heading(self, text: str, level: int = 2) -> str:
        return f"{'#' * level} {self.escaped(text)}"

    def formula(self, text: str) -> str:
        return f"$$\n{text}\n$$"

    def verbatim(self, lines: Iterable[str], language: str) -> str:
        return "\n".join([f"```{language}", *(line.replace("`", "'") for line in lines), "```"])


class Latex:
    opening = "% To be input by a document that uses amsmath and amssymb.\n\\section*{Verified formulas}"
    _SIGNS = {
        **{letter: f"$\\{name}$" for letter, name in GREEK.items()},
        **{sign: f"\\{sign}" for sign in "#$%&_{}"},
        **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"},
        **{"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}"},
    }

    def escaped(self, text: str) -> str:
        return text.translate(str.maketrans(self._SIGNS))

    def heading(self, text: str, level: int = 2) -> str:
        return f"\\{'sub' * (level - 1)}section*{{{self.escaped(text)}}}"

    def formula(self, text: str) -> str:
        return f"\\[\n{text}\n\\]"

    def verbatim(self, lines: Iterable[str], language: str) -> str:
        inert = (line.replace(r"\end{", r"\end {") for line in lines)  # a quantity's name is its author's text
        return "\n".join([r"{\scriptsize\begin{verbatim}", *inert, r"\end{verbatim}}"])


def formula_latex(record: Record, sides: Sides) -> str:
    if not sides:
        return ""
    signs = {"<=": r"\le", ">=": r"\ge", "~": r"\sim", "->": r"\to"}
    return " = ".join(filter(None, [record.quantity, record.joined((latex(x, tidy=False) for x in sides), signs)]))


def appendix(results: Iterable[Result], style: Markdown | Latex) -> str:
    return "\n\n".join([style.opening, *(block for result in results for block in _blocks(result, style))]) + "\n"


def _blocks(result: Result, style: Markdown | Latex) -> Iterator[str]:
    record = result.record
    yield style.heading(f"{result.id}: {result.status}")
    if record.title:
        yield style.escaped(f"Subject: {record.title}")
    yield from _proof(result, style)
    if result.correction is not None:
        yield style.heading(f"Correction: {result.correction.status}", 3)
        if record.fault:
            yield style.escaped(record.fault)
        yield from _proof(result.correction, style)
    for suggestion in result.suggestions:
        yield style.heading(f"Suggestion, proved: {suggestion.change}", 3)
        yield from _proof(suggestion.result, style)


def _proof(result: Result, style: Markdown | Latex) -> Iterator[str]:
    if result.sides:
        yield style.formula(formula_latex(result.record, result.sides))
    yield from (style.escaped(f"{label.capitalize()}: {text}") for label, text in notes(result))
    if not result:
        yield style.escaped(f"{result.status.capitalize()}: {point_text(result)}")
        if result.status == "refuted" or not result.certificates:
            return
    indented = ((line, " " * (len(line) - len(line.lstrip()) + 4)) for line in proof_lines(result))
    yield style.verbatim(
        (part for line, indent in indented for part in wrap(line, WIDTH, subsequent_indent=indent)), "text"
    )
    for number, step in enumerate(result.steps, 1):
        if step.verdict.certificate:
            yield f"Certificate of step {number}:"
            yield style.verbatim(_json_lines(step.verdict.certificate), "json")


def _json_lines(certificate: dict[str, Any]) -> list[str]:
    """Lines break only after a comma between values. JSON escapes a tab inside a string, so a tab marks the places."""
    lines = [""]
    for piece in json.dumps(certificate, separators=(",\t", ":")).split("\t"):
        if lines[-1] and len(lines[-1]) + len(piece) > WIDTH:
            lines.append("")
        lines[-1] += piece
    return lines
