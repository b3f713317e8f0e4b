"""Output that any terminal can show, and that no file name or formula can use to steer the terminal."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TextIO

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text with its control characters, but for tabs and line ends, written as escapes."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


class _PlainStream(io.TextIOBase):
    """Passes text on at once, with escapes for controls and for the characters that the stream's encoding lacks."""

    encoding = "utf-8"

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        encoding = self._stream.encoding or self.encoding
        self._stream.write(printable(text).encode(encoding, "backslashreplace").decode(encoding))
        self._stream.flush()
        return len(text)


@contextmanager
def plain_output() -> Iterator[None]:
    """Within the block, standard output is a `_PlainStream`, and whole numbers of any length can be printed."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        with redirect_stdout(_PlainStream(sys.stdout or io.StringIO())):
            yield
    finally:
        sys.set_int_max_str_digits(limit)
