"""A fix in the author's own LaTeX: the smallest change to the file's text that reads as the fixed formula."""

import re
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic

import sympy

from ..errors import GibbsError
from .document_records import as_display
from .documents.sources import read_text
from .records import Record, Sides

_LETTER = r"\\(?:alpha|beta|gamma|delta|theta|vartheta|sigma|lambda|mu|nu|kappa|ell|tau|xi|zeta|eta|rho)\b"
_TOKEN = re.compile(
    rf"%.*|\\(?:label|begin|end|text|tag)\{{[^}}]*\}}|(?P<letter>{_LETTER}|[A-Za-z])|\\[A-Za-z]+|\\.|\d+|."
)


def _changes(source: str) -> Iterator[tuple[int, int, str]]:
    """A part of the text and what to put there. Later ones come first, since the formula mostly stands last."""
    tokens = list(_TOKEN.finditer(source))[::-1]
    yield from ((*found.span(), "") for found in reversed(list(re.finditer(r"\s*[-+]\s*1(?![\d.]\d)", source))))
    for token in tokens:
        if token[0] in "+-":
            yield *token.span(), "+" if token[0] == "-" else "-"
        elif token[0].isdigit():
            yield from ((*token.span(), str(int(token[0]) + step)) for step in (1, -1) if len(token[0]) < 9)
    for token in (token for token in tokens if token["letter"]):
        is_script = source[token.start() - 1 : token.start()] in ("_", "^")
        forms = ["{%s}"] if is_script else ["%s", "(%s)"]
        yield from ((*token.span(), form % f"{token[0]}{step}") for form in forms for step in ("+1", "-1"))
    letters = dict.fromkeys(token[0] for token in tokens if token["letter"])
    for token in (token for token in tokens if token["letter"]):
        before = " " * source[token.start() - 1 : token.start()].isalpha()
        yield from ((*token.span(), before + x + " " * (len(x) > 1)) for x in letters if x != token[0])


def _plain(sides: Sides) -> list[sympy.Basic]:
    """With sums and products worked out, so that the order of their parts does not count."""
    return [side.replace(lambda x: x.is_Add or x.is_Mul, lambda x: x.func(*x.args)) for side in sides]


def as_written(record: Record, sides: Sides, seconds: float) -> str:
    """The changed line of the record's file, after its number; nothing if no small change gives these sides."""
    if (passage := record.passage) is None:
        return ""
    first, end, wanted = passage.place.line, monotonic() + seconds, _plain(sides)
    source = "\n".join(read_text(passage.place.path).split("\n")[first - 1 : passage.last_line])
    for start, stop, new in _changes(source):
        if monotonic() > end:
            break
        changed = source[:start] + new + source[stop:]
        with suppress(GibbsError):
            if _plain(as_display(passage, passage.with_source(changed)).sides) == wanted:
                line = changed.count("\n", 0, start)
                return f"line {first + line}: " + re.sub(r"(?<!\\)%.*", "", changed.split("\n")[line]).strip()
    return ""
