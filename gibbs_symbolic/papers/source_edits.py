"""The small edits of a display in its author's own LaTeX: a sign, a number or a letter off by one, another letter."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..errors import GibbsError
from ..text.displays import Display
from ..text.names import LETTERS
from .document_records import as_display, parameters_of
from .documents import Passage
from .documents.sources import read_text

_TOKEN = re.compile(r"%.*|\\(?:label|begin|end|text\w*|tag|math\w+|operatorname)\{[^}]*\}|\\[A-Za-z]+|\\.|\d+|.")
_SIGN_GOES = re.compile(r"[=(]\s*&?\s*(?=[^-+\s])")


class SourceEdit(NamedTuple):
    """The `change` in words, the changed `line` of the file after its number, and what the display then claims."""

    change: str
    line: str
    display: Display


def source_edits(passage: Passage) -> Iterator[SourceEdit]:
    """Each that can be read, the likelier ones first."""
    first = passage.place.line
    source = "\n".join(read_text(passage.place.path).split("\n")[first - 1 : passage.last_line])
    for start, stop, new in _changes(source, passage):
        changed, old = source[:start] + new + source[stop:], source[start:stop].strip()
        with suppress(GibbsError):
            display = as_display(passage, passage.with_source(changed))
            line = changed.count("\n", 0, start)
            shown = re.sub(r"(?<!\\)%.*", "", changed.split("\n")[line]).strip()
            change = f"write {new.strip()} for {old}" if old and new else f"drop {old}" if old else f"put in {new}"
            yield SourceEdit(change, f"line {first + line}: {shown}", display)


def _changes(source: str, passage: Passage) -> Iterator[tuple[int, int, str]]:
    """A part of the text and what to put there. Later ones come first, since the formula mostly stands last."""
    tokens = list(_TOKEN.finditer(source))[::-1]
    letters = [token for token in tokens if _is_letter(token[0], passage)]
    yield from ((*found.span(), "") for found in reversed(list(re.finditer(r"[ \t]*[-+][ \t]*1(?![\d.]\d)", source))))
    for token in tokens:
        if token[0] in "+-":
            yield *token.span(), "+" if token[0] == "-" else "-"
        elif token[0].isdecimal() and len(token[0]) < 9:
            yield from ((*token.span(), str(int(token[0]) + step)) for step in (1, -1))
    for token in letters:
        before, after = source[: token.start()].rstrip()[-1:], source[token.end() :].lstrip()[:1]
        is_term = before in ("{", "(", "+", ",", "=") and after in ("}", ")", "+", "-", ",")
        form = "{%s}" if before in ("_", "^") else "%s" if is_term else "(%s)"
        yield from ((*token.span(), form % f"{token[0]}{step}") for step in ("-1", "+1"))
    written = dict.fromkeys(token[0] for token in letters)
    spelled = (f"\\{name}" if name in LETTERS else name for name in sorted(parameters_of(passage.steering.model)))
    for token, letter in ((token, x) for x in written | dict.fromkeys(spelled) for token in letters if x != token[0]):
        follows_command = re.search(r"\\[A-Za-z]+$", source[: token.start()][-30:]) and len(letter) == 1
        needs_space = len(letter) > 1 and source[token.end() :][:1].isalpha()
        yield *token.span(), " " * bool(follows_command) + letter + " " * needs_space
    yield from ((found.end(), found.end(), "-") for found in reversed(list(_SIGN_GOES.finditer(source))))


def _is_letter(text: str, passage: Passage) -> bool:
    """Whether it is one, or a macro that stands for one."""
    if (macro := passage.macros.get(text)) is not None:
        text = "".join(piece.text for piece in macro.body).strip("{} ")
    return text in (*(f"\\{name}" for name in LETTERS), r"\ell") or (len(text) == 1 and text.isalpha())
