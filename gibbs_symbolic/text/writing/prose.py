"""Sentences with formulas in them, written once and shown as plain text, Markdown or LaTeX."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, TypeAlias

import sympy

from ...notation import lah
from .latex_printing import latex
from .latex_words import ascii_formula, latex_spelled, latex_words
from .line_breaking import rows_of, stacked
from .plain_printing import markdown_text, proof_text

WIDTH = 66  # characters of a formula that fit a line of LaTeX's article on A4, in any size of type
_DEEPEST = 6  # levels of indentation
_SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "~": r"\sim", "->": r"\to", ",": r", \quad"}

# After \begin{document}, LaTeX's \@nodocument is \relax.
_OPENING = r"""% Compile this file by itself, or \input it in a document that uses amsmath and amssymb.
\expandafter\ifx\csname @nodocument\endcsname\relax \def\gibbsend{}\else \def\gibbsend{\end{document}}
\documentclass[a4paper]{article}\usepackage{amsmath,amssymb}\begin{document}\fi
\begingroup\raggedright\allowdisplaybreaks\setlength{\parskip}{2pt}
\setlength{\abovedisplayskip}{4pt}\setlength{\belowdisplayskip}{4pt}\setlength{\belowdisplayshortskip}{4pt}"""
_CLOSING = r"\par\endgroup\gibbsend"


class Spelled(str):
    """Words that hold formulas in plain text, such as a verdict's domain. ``Eq(a, b)`` becomes ``a = b``."""

    def __new__(cls, text: str) -> "Spelled":
        while start := re.search(r"\b(Eq|Ne)\(", text):
            inside = text[start.end() :]
            depths = list(accumulate((sign == "(") - (sign == ")") for sign in inside))
            end = depths.index(-1) if -1 in depths else 0
            if not (comma := next((i for i in range(end) if inside[i] == "," and not depths[i]), 0)):
                break
            sign = "=" if start[1] == "Eq" else "!="
            text = f"{text[: start.start()]}{inside[:comma]} {sign}{inside[comma + 1 : end]}{inside[end + 1 :]}"
        return super().__new__(cls, text)


class Written(str):
    """A side of a formula that the toolkit itself has written in LaTeX. A user's text is never one."""


@dataclass(frozen=True)
class Formula:
    """Sides with signs between them, claimed `where` some conditions hold. The sign ``:=`` defines the first side."""

    sides: tuple[Any, ...]
    signs: tuple[str, ...] = ("=",)
    where: tuple["Formula", ...] = ()

    def _joined(self, sides: Iterable[str], signs: Iterable[str]) -> str:
        first, *rest = sides
        return first + "".join(
            f" {sign} {side}".replace(" ,", ",", sign[0] == ",") for sign, side in zip(signs, rest, strict=True)
        )

    def text(self) -> str:
        return self._joined(map(proof_text, self.sides), self.signs)

    def latex(self) -> str:
        sides = (side if isinstance(side, Written) else latex(side, tidy=False) for side in self.sides)
        return self._joined(sides, (_SIGNS.get(sign, sign) for sign in self.signs))

    @property
    def is_trivial(self) -> bool:
        """Whether it sets a formula equal to itself. In LaTeX a Lah number is written as the Stirling number it is."""
        if not self.signs or not set(self.signs) <= {"=", "<=", ">="}:
            return False
        has_lah = all(isinstance(side, sympy.Basic) for side in self.sides) and sympy.Tuple(*self.sides).has(lah)
        return len(set(map(_inline if has_lah else proof_text, self.sides))) == 1


Part: TypeAlias = str | sympy.Basic | Formula


@dataclass(frozen=True)
class Line:
    """A sentence, which a `display` may end; or a heading, if it has a `level`."""

    parts: tuple[Part, ...]
    display: Formula | None = None
    depth: int = 0
    level: int = 0

    def indented(self, by: int = 1) -> "Line":
        return replace(self, depth=self.depth + by)


def heading(text: str, level: int) -> Line:
    return Line((text,), level=level)


def listed(items: Iterable[Part], last: str = " and ") -> list[Part]:
    """The parts of "a, b and c"."""
    parts = [part for item in items for part in (", ", item)][1:]
    if len(parts) > 1:
        parts[-2] = last
    return parts


def _inline(part: Any) -> str:
    return part.latex() if isinstance(part, Formula) else latex(part, tidy=False)


def _rows(display: Formula) -> list[str]:
    conditions = r",\ ".join(each.latex() for each in display.where)
    return rows_of(display.latex() + (rf", \qquad {conditions}" if conditions else ""), WIDTH)


def _plain(line: Line) -> Iterator[str]:
    indent = "  " * line.depth
    words = (x if isinstance(x, str) else x.text() if isinstance(x, Formula) else proof_text(x) for x in line.parts)
    if line.parts:
        yield indent + "".join(words)
    if line.display:
        conditions = ", ".join(each.text() for each in line.display.where)
        yield f"{indent}    {line.display.text()}" + f",  for {conditions}" * bool(conditions)


def _markdown(line: Line) -> Iterator[str]:
    quoted = "> " * min(line.depth, _DEEPEST)
    words = (markdown_text(x.replace("\n", " ")) if isinstance(x, str) else f"${_inline(x)}$" for x in line.parts)
    if line.parts:
        yield quoted + f"{'#' * line.level} " * bool(line.level) + "".join(words)
    if line.display:
        yield f"{quoted}$${stacked(_rows(line.display))}$$"


def _in_latex(part: Part) -> str:
    if isinstance(part, str):
        return latex_spelled(part) if isinstance(part, Spelled) else latex_words(part)
    rows = rows_of(ascii_formula(_inline(part)), WIDTH - 2 * _DEEPEST)
    return " ".join(f"${row}$" for row in rows)


def _latex(line: Line) -> str:
    words = "".join(map(_in_latex, line.parts))
    if line.level:
        return f"\\{'sub' * (line.level - 1)}section*{{{words}}}"
    if line.display:
        words = words or r"\nopagebreak"
        rows = list(map(ascii_formula, _rows(line.display)))
        aligned = "\\begin{align*}\n& " + " \\\\\n& ".join(rows) + "\n\\end{align*}"
        words += f"\n\\[ {rows[0]} \\]" if len(rows) == 1 else f"\n{aligned}"
    return rf"{{\leftskip={min(line.depth, _DEEPEST)}em {words}\par}}" if line.depth else words.strip()


@dataclass(frozen=True, repr=False)
class Prose:
    """Lines that print as plain text, and show as Markdown in a notebook."""

    lines: tuple[Line, ...]

    def text_lines(self) -> tuple[str, ...]:
        return tuple(text for line in self.lines for text in _plain(line))

    def markdown(self) -> str:
        return "\n\n".join(block for line in self.lines for block in _markdown(line))

    def latex(self) -> str:
        r"""A file that compiles by itself, and that a document with amsmath and amssymb can ``\input``."""
        return "\n\n".join([_OPENING, *map(_latex, self.lines), _CLOSING])

    def __repr__(self) -> str:
        return "\n".join(self.text_lines())

    _repr_markdown_ = markdown
