"""Errors that point at a place in the text."""

from ..errors import GibbsError

_CONTEXT = 40  # characters shown on each side, so that the excerpt fits a terminal's line


class ParseError(GibbsError):
    """The text is not a formula, or could mean more than one."""


class UnknownNotation(ParseError):
    """The text has a function or a sign that only its author can give a meaning."""


class Misread(Exception):
    """A fault at an offset in the text. It leaves this package as the error that `pointing_into` makes."""

    def __init__(self, cause: str, position: int, kind: type[GibbsError] = ParseError) -> None:
        super().__init__(cause, position, kind)
        self.cause, self.position, self.kind = cause, position, kind

    def pointing_into(self, text: str) -> GibbsError:
        before = text[: self.position].split("\n")
        after = text[self.position :].split("\n")[0]
        place = f"column {len(before[-1]) + 1}"
        if "\n" in text.strip():
            place = f"line {len(before)}, {place}"
        shown = before[-1][-_CONTEXT:]
        excerpt = "".join(sign if sign.isprintable() else " " for sign in shown + after[:_CONTEXT])
        return self.kind(f"{self.cause} ({place})\n  {excerpt}\n  {' ' * len(shown)}^")
