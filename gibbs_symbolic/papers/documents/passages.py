"""Finding a document's displays, and following the comments that steer their checking."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ...errors import GibbsError
from .macros import Expander, Macro
from .markdown import as_latex
from .rows import ENVIRONMENTS, formulas
from .sources import Piece, Place, joined, read_text

MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
SUFFIXES = (".tex", ".ltx", *MARKDOWN)

_COMMENT = re.compile(r"%*\s*gibbs:\s*(\S*)\s*(.*)", re.DOTALL)
_CLOSING = {"\\[": "\\]", "$$": "$$"}


class Steering(NamedTuple):
    """What holds for a display: a model, definitions, conditions that `always` hold, and those to `assume` once."""

    model: str = ""
    define: tuple[str, ...] = ()
    always: tuple[str, ...] = ()
    assume: tuple[str, ...] = ()
    skip: bool = False


class Passage(NamedTuple):
    """One formula, with the author's `macros` expanded. With a `fault` it cannot be read.

    It `has_file_model` if no comment names its model, and `lacks_notation` if a definition would let it be read.
    Each of its links has a `share` of the timeout.
    """

    id: str
    text: str
    place: Place
    last_line: int
    steering: Steering
    fault: str = ""
    macros: Mapping[str, Macro] = {}
    has_file_model: bool = False
    lacks_notation: bool = False
    share: float = 1

    def lead_in(self) -> str:
        """The end of the prose before the display, on one line."""
        lines = read_text(self.place.path).split("\n")[max(self.place.line - 5, 0) : self.place.line]
        text = " ".join(re.sub(r"(?<!\\)%.*|<!--.*?-->", "", line) for line in lines)
        openings = list(re.finditer(rf"\$\$|\\\[|\\begin\{{{ENVIRONMENTS.pattern}\}}", text))
        last = [each for each in openings if each.start() >= len(text) - len(lines[-1])][:1] or openings[-1:]
        return " ".join(text[: last[0].start()].split())[-300:] if last else ""

    def with_source(self, source: str) -> str:
        """The text that the display would have, if its lines in the file were these."""
        expander = Expander(source, self.place.path)
        expander.macros = dict(self.macros)
        inside = [piece for piece in expander if piece.kind != "mathmode_display"]
        return " ".join(joined(each.parts) for each in formulas(inside))


def _steered(steering: Steering, comment: Piece, expander: Expander) -> Steering:
    if not (match := _COMMENT.fullmatch(comment.text.strip())):
        return steering
    text = expander.expanded(match[2].strip(), comment.place)
    match match[1], bool(text):
        case "model", _:
            return steering._replace(model=text, always=())
        case "define" | "always" | "assume" as key, True:
            return steering._replace(**{key: (*getattr(steering, key), text)})  # type: ignore[arg-type]
        case "skip", _:
            return steering._replace(skip=True)
    raise GibbsError(f"{comment.place}: after 'gibbs:' write skip, or model, define, always or assume with its text")


def _blocks(expander: Expander) -> Iterator[list[Piece]]:
    """Each display from its opening token on, and each comment or missing file outside one.

    A display that is not closed ends with its paragraph, so that it does not swallow the others.
    """
    block: list[Piece] = []
    closing, is_inline = "", False
    for piece in expander:
        is_environment = piece.kind == "begin_environment" and ENVIRONMENTS.fullmatch(piece.name)
        if block and (piece.text == closing or piece.kind == "paragraph" and closing == "$$"):
            yield block
            block = []
            continue
        if block and (piece.text == "\\[" or (is_environment and block[0].kind == "begin_environment")):
            yield [*block, Piece("fault", f"{closing} is missing", piece.place)]
            block = []
        if block:
            block.append(piece)
        elif is_environment or (
            piece.text in _CLOSING and piece.kind != "comment" and not (is_inline and piece.text == "$$")
        ):
            block, closing, is_inline = [piece], _CLOSING.get(piece.text, f"\\end{{{piece.name}}}"), False
        elif piece.kind in ("comment", "missing"):
            yield [piece]
        elif piece.kind in ("mathmode_inline", "paragraph"):  # In $a$$b$ no display starts.
            is_inline = piece.text == "$" and not is_inline
    if block:
        yield [*block, Piece("fault", f"{closing} is missing", block[-1].place)]


def _passages(expander: Expander, steering: Steering) -> Iterator[Passage]:
    macros: dict[str, Macro] = {}
    for first, *rest in _blocks(expander):
        if first.kind == "comment":
            steering = _steered(steering, first, expander)
        elif first.kind == "missing":
            yield Passage("", "", first.place, first.place.line, Steering(), first.text)
        macros = macros if macros == expander.macros else dict(expander.macros)
        comments = [piece for piece in rest if piece.kind == "comment"]
        found = formulas([first, *rest] if first.kind == "begin_environment" else rest)
        for parts, label in found:
            places = [piece.place for piece in parts if piece.text.strip()]
            before = steering  # What is said before an environment holds for all its formulas.
            # Within a display, a comment steers the formula that follows it or that it interrupts.
            while comments and comments[0].place.line < places[-1].line:
                steering = _steered(steering, comments.pop(0), expander)
            fault = next((piece.text for piece in parts if piece.kind in ("fault", "missing")), "")
            text = " ".join(joined([piece for piece in parts if piece.kind not in ("fault", "missing")]).split())
            yield Passage(
                label, text, first.place if len(found) == 1 else places[0], places[-1].line, steering, fault, macros
            )
            steering = steering._replace(assume=before.assume, skip=before.skip)
        if found:
            steering = steering._replace(assume=(), skip=False)
        for comment in comments:
            steering = _steered(steering, comment, expander)


def read_passages(path: Path, model: str = "") -> list[Passage]:
    """The displays in order. An id is the label, or else ``line-N``; one that comes again is numbered."""
    text = read_text(path)
    found, seen = [], Counter[str]()
    expander = Expander(as_latex(text) if path.suffix.lower() in MARKDOWN else text, path)
    for display in _passages(expander, Steering(model)):
        name = display.id or f"line-{display.place.line}"
        seen[name] += 1
        found.append(display._replace(id=name if seen[name] == 1 else f"{name}~{seen[name]}"))
    return found
