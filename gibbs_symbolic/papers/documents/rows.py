"""Dividing a display of several rows into its formulas."""

import re
from itertools import accumulate, zip_longest
from typing import NamedTuple

from .sources import Piece, joined

ENVIRONMENTS = re.compile(
    r"(equation|align|alignat|flalign|eqnarray|gather|multline|displaymath|dmath|IEEEeqnarray)\*?"
)
_INNER = re.compile(rf"split|aligned|alignedat|gathered|{ENVIRONMENTS.pattern}")
_RELATION = (
    r"(?:[=<>:]|\\(?:[lg]eq?(?:slant)?|neq?|approx|propto|sim|simeq|equiv|coloneqq?|triangleq|to|stackrel|overset)\b)"
)
_OPERATION = r"(?:[-+/*]|\\(?:times|cdot|cdots|ldots|dots|right|pm)\b)"
_FILLING = (
    r"(?:[\s&~]|\{\s*\}|\\[,;:! ]|\\(?:q?quad|nonumber|notag|displaystyle)\b|\\h(?:space|phantom)\s*\*?\{[^}]*\})*"
)
_GOES_ON = re.compile(rf"{_FILLING}(?:{_RELATION}|\\(?:text|mbox)\s*\{{\s*(?:for|if|when))")
_IS_OPEN = re.compile(rf"(?:{_RELATION}|{_OPERATION}){_FILLING}$")
_DEPTH = {"brace_open": 1, "begin_environment": 1, "brace_close": -1, "end_environment": -1}


class Formula(NamedTuple):
    parts: list[Piece]
    label: str


def _depths(parts: list[Piece]) -> list[int]:
    return list(accumulate(_DEPTH.get(part.kind, 0) for part in parts))


def _without_commands(parts: list[Piece]) -> Formula:
    """Take out the labels, tags and interjected text. The first label names the formula."""
    kept, labels, i, depths = [], [], 0, _depths(parts)
    while i < len(parts):
        if parts[i].text in ("\\label", "\\tag", "\\intertext", "\\shortintertext", "\\footnote", "\\lefteqn"):
            end = next(
                (j for j in range(i, len(parts)) if parts[j].kind == "brace_close" and depths[j] == depths[i]), i
            )
            labels += [joined(parts[i + 1 : end]).strip("{ ")] * (parts[i].text == "\\label")
            kept += parts[i + 2 : end] * (parts[i].text == "\\lefteqn")
            i = end
        elif parts[i].text not in ("\\nonumber", "\\notag", "\\qedhere", "\\displaybreak", "\\allowdisplaybreaks"):
            kept.append(parts[i])
        i += 1
    return Formula(kept, next(iter(labels), ""))


def _rows(parts: list[Piece]) -> list[list[Piece]]:
    """The rows outside all braces. An environment that only aligns is looked through, unless a bracket holds it."""
    rows: list[list[Piece]] = [[]]
    depth, is_bracketed, skip_to = 0, any(p.text == "\\left" for p in parts[:3]), ""
    for part, following in zip_longest(parts, parts[1:]):
        if skip_to:
            skip_to = "" if part.text == skip_to else skip_to
        elif part.kind.endswith("_environment") and not depth and not is_bracketed and _INNER.fullmatch(part.name):
            skip_to = "}" * (
                part.kind == "begin_environment" and part.name.rstrip("*").endswith(("at", "IEEEeqnarray"))
            )
        elif part.text == "\\\\" and not depth:
            rows.append([])
            is_spacing = following is not None and following.text == "[" and following.place == part.place
            skip_to = "]" * is_spacing
        elif part.kind != "comment":
            depth = max(depth + _DEPTH.get(part.kind, 0), 0)
            rows[-1].append(part)
    return rows


def _has_relation(parts: list[Piece]) -> bool:
    """Whether one stands outside all brackets, and so is not the = in P(K = k)."""
    brackets = accumulate((part.text in "([") - (part.text in ")]") for part in parts)
    outside = (part for part, a, b in zip(parts, _depths(parts), brackets, strict=True) if a <= 0 and b <= 0)
    return any(re.fullmatch(_RELATION, part.text) for part in outside)


def formulas(parts: list[Piece]) -> list[Formula]:
    """A row goes on with the one before, unless each of the two is a whole statement."""
    found: list[Formula] = []
    is_whole = False
    for row in map(_without_commands, _rows(parts)):
        text, has_relation = joined(row.parts), _has_relation(row.parts)
        if not found or (is_whole and has_relation and not _GOES_ON.match(text) and not _is_indented_sum(text)):
            found.append(Formula([], ""))
            is_whole = False
        found[-1].parts.extend(row.parts)
        found[-1] = found[-1]._replace(label=found[-1].label or row.label)
        is_whole = (is_whole or has_relation or _has_relation(found[-1].parts)) and not _IS_OPEN.search(text[-200:])
    return [each for each in found if joined(each.parts).strip(" &\n")]


def _is_indented_sum(text: str) -> bool:
    """As in ``&\\quad + x, \\quad n \\ge 1``. A row that starts at the margin with a minus may be a new equation."""
    match = re.match(rf"{_FILLING}{_OPERATION}", text)
    return match is not None and match[0].strip() != "-"
