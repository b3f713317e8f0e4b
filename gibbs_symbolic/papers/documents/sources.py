"""The files of a document, as LaTeX tokens that know where they stand."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream, LatexWalkerError
from pylatexenc.macrospec import LatexContextDb

from ...errors import GibbsError, TooLarge

MAX_BYTES = 2_000_000  # of a document with all that it includes; a long paper has a tenth of this
_VERBATIM = {"verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "comment", "alltt", "filecontents"}


class Place(NamedTuple):
    path: Path
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Piece(NamedTuple):
    """A token as it is written. Its `kind` is pylatexenc's, or ``space``, or ``fault`` with a reason for its text."""

    kind: str
    text: str
    place: Place

    @property
    def name(self) -> str:
        """The name of a command or of an environment."""
        return self.text[1:] if self.kind == "macro" else self.text.partition("{")[2].rstrip("}")


def read_text(path: Path, most: int = MAX_BYTES) -> str:
    """Bytes that are not UTF-8 mostly stand in names and prose. In a display, their stand-in leaves it unread."""
    if not path.is_file():
        raise GibbsError(f"{path} is not a file")
    if path.stat().st_size > most:
        raise TooLarge(f"{path}: the document is longer than the limit of {MAX_BYTES:,} bytes")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise GibbsError(f"{path} is not UTF-8 text")
    return text


def pieces(text: str, path: Path) -> Iterator[Piece]:
    """The tokens of a text, without its verbatim parts."""
    walker, position, line = LatexWalker(text, latex_context=LatexContextDb(), tolerant_parsing=False), 0, 1
    while position < len(text):
        try:
            token = walker.get_token(position)
            kind, start, end, argument = token.tok, token.pos, token.pos + token.len, token.arg
        except LatexWalkerEndOfStream:
            return
        except LatexWalkerError:  # such as \begin with no name
            kind, start, end, argument = "char", position, position + 1, text[position]
        if start > position:
            yield Piece("space", " ", Place(path, line))
        line += text.count("\n", position, start)
        written = {"macro": f"\\{argument}", "comment": argument}.get(kind, argument)
        if kind.endswith("_environment"):
            written = f"\\{kind.partition('_')[0]}{{{argument}}}"
        if kind == "begin_environment" and argument in _VERBATIM:
            end = _after(text, f"\\end{{{argument}}}", end)
        elif written == "\\verb":
            end += text[end : end + 1] == "*"
            end = min(_after(text, text[end : end + 1], end + 1), _after(text, "\n", end))
        else:
            yield Piece("paragraph" if written == "\n\n" else kind, written, Place(path, line))
        line, position = line + text.count("\n", start, end), max(end, position + 1)


def _after(text: str, mark: str, start: int) -> int:
    return len(text) if (found := text.find(mark, start)) < 0 else found + len(mark)


def joined(parts: list[Piece]) -> str:
    """The text of some tokens, without comments. A space keeps a command's name apart from what follows."""
    kept = [part for part in parts if part.kind != "comment"]
    is_word = [part.text[:1] not in ("{", "}", "(", ")", "[", "]", "_", "^", ",", " ") for part in kept[1:]] + [False]
    is_command = [part.kind == "macro" and part.text[-1].isalpha() for part in kept]
    return "".join(part.text + " " * (a and b) for part, a, b in zip(kept, is_command, is_word, strict=False))
