"""The rows of a text file or a spreadsheet, as cells of text with their line numbers."""

import bz2
import csv
import gzip
import lzma
import re
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import GibbsError
from .cell_counts import fault, is_number, stands_for_number
from .headings import is_histogram
from .spreadsheets import SPREADSHEETS, sheet_cells

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_LINES_TRIED = 50  # enough to outvote a title when choosing the separator
_COMMENT = re.compile(r'\s*"?#[# ]')  # any other line with a # first is told by its shape


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]

    @property
    def width(self) -> int:
        """The number of cells up to the last that is not empty."""
        return len(self.cells) if self.cells[-1] else max(i for i, cell in enumerate(self.cells, 1) if cell)


def read_rows(path: Path, sheet: str | None, encoding: str, labels: bool) -> list[Row]:
    """The rows that are not empty or comments. With ``labels``, a space is part of a label."""
    if path.suffix.lower() in SPREADSHEETS:
        numbered = enumerate(sheet_cells(path, sheet), 1)
        return [Row(line, cells) for line, cells in numbered if any(cells) and not _COMMENT.match(cells[0])]
    if sheet is not None:
        raise GibbsError("sheet was given, but this is not a spreadsheet")
    return [row for row in _text_rows(_lines(path, encoding), labels) if any(row.cells)]


def _lines(path: Path, encoding: str) -> list[str]:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding=encoding) as file:
            return [_uncommented(line) if _COMMENT.match(line) else line for line in file.read().split("\n")]
    except LookupError:
        raise GibbsError(f"the encoding {encoding!r} is not known") from None
    except UnicodeError:
        raise GibbsError(
            f"this is not {encoding.removesuffix('-sig')} text: save it as UTF-8, or name its encoding "
            "with the option encoding (such as cp1252 or utf-16)"
        ) from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        if getattr(error, "errno", None):
            raise
        raise GibbsError(f"this is not a whole {path.suffix} file ({error})") from None


def _uncommented(comment: str) -> str:
    """NumPy writes a header as a comment."""
    text = comment.lstrip("# ")
    return text if is_histogram(re.split(r"[\s,;]+", text.strip())) else ""


def _text_rows(lines: list[str], labels: bool) -> Iterator[Row]:
    separator = _separator(list(islice(filter(str.strip, lines), _LINES_TRIED)), labels)
    if separator == " ":
        lines = [line.strip() for line in lines]
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for fields in reader:
            # A quoted cell may hold a line break, but not as many separators as a row has.
            if any("\n" in field and field.count(separator) >= len(fields) - 1 for field in fields):
                raise fault(line, 'a quotation mark is not closed on its line: write "a as """a" if it is a label')
            if lines[line - 1] == '""':  # how pandas writes a missing value in a lone column
                raise fault(line, "a value is missing")
            cells = tuple(map(str.strip, fields))
            yield Row(line, _name_joined(cells) if separator == " " and not labels else cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise fault(line, f"this is not a table ({error})") from None


def _separator(lines: list[str], labels: bool) -> str:
    unquoted = [re.sub(r'"[^"]*"', '""', line) for line in lines]
    for separator in "\t;,|":
        if 2 * sum(separator in line for line in unquoted) >= len(lines):
            return separator
    words = [line.split() for line in unquoted]
    quoted = sum(len(line) > 1 and set(line) == {'""'} for line in words)
    if labels or 2 * quoted >= len(lines):
        return " " if 2 * quoted >= len(lines) or len(lines) == 1 else "\t"
    numeric = [line for line in words if any(map(is_number, line))]
    spaced = 2 * len(numeric) >= len(lines) and 2 * sum(len(line) > 1 for line in numeric) >= len(numeric)
    return " " if spaced else "\t"


def _name_joined(cells: tuple[str, ...]) -> tuple[str, ...]:
    """Between spaces, the words before a row's numbers are one name, and so are those after a leading count."""
    numbers = [position for position, cell in enumerate(cells) if stands_for_number(cell)]
    if numbers == [0] and len(cells) > 2:
        return cells[0], " ".join(cells[1:])
    return (" ".join(cells[: numbers[0]]), *cells[numbers[0] :]) if numbers and numbers[0] else cells
