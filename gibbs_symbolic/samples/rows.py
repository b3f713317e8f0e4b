"""The rows of a text file or a spreadsheet, as cells of text with their line numbers."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..errors import GibbsError
from .cells import fault, is_number, stands_for_number
from .headings import is_histogram

SPREADSHEETS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_LINES_TRIED = 50  # enough to outvote a title when choosing the separator
# Neither #12 nor a spreadsheet's #N/A or #REF! is a comment, and #OTU ID is the header of a BIOM table.
_COMMENT = re.compile(r'\s*"?#(?![0-9]|N/A|[A-Z/0]+[!?]|OTU)')


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]

    @property
    def width(self) -> int:
        """The number of cells up to the last that is not empty."""
        width = len(self.cells)
        while not self.cells[width - 1]:
            width -= 1
        return width


def read_rows(path: Path, sheet: str | None, encoding: str, labels: bool) -> list[Row]:
    """The rows that are not empty or comments. With ``labels``, a space is part of a label."""
    if path.suffix.lower() in SPREADSHEETS:
        rows = [row for row in _sheet_rows(path, sheet) if row.cells and not _COMMENT.match(row.cells[0])]
    elif sheet is not None:
        raise GibbsError("sheet was given, but this is not a spreadsheet")
    else:
        rows = list(_text_rows(_lines(path, encoding), labels))
    return [row for row in rows if any(row.cells)]


def _lines(path: Path, encoding: str) -> list[str]:
    try:
        lines = path.read_text(encoding=encoding).split("\n")
    except LookupError:
        raise GibbsError(f"the encoding {encoding!r} is not known") from None
    except UnicodeError:
        raise GibbsError(
            f"this is not {encoding.removesuffix('-sig')} text: save it as UTF-8, or name its encoding "
            "with the option encoding (such as cp1252 or utf-16)"
        ) from None
    return [_uncommented(line) if "#" in line and _COMMENT.match(line) else line for line in lines]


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
            if reader.line_num > line and reader.line_num == len(lines):
                raise fault(line, "a quotation mark is never closed")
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


def _sheet_rows(path: Path, sheet: str | None) -> list[Row]:
    try:
        from python_calamine import CalamineError, CalamineWorkbook
    except ImportError:
        raise GibbsError(
            "to read spreadsheets, install the extra: pip install 'gibbs_symbolic[spreadsheets]'"
        ) from None
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names = [name for name in book.sheet_names if sheet is None or name.casefold() == sheet.casefold()]
        filled = [page for page in map(book.get_sheet_by_name, names) if page.height]
    except CalamineError as error:
        raise GibbsError(f"this is not a readable spreadsheet ({error})") from None
    if len(filled) > 1 or not names:
        raise GibbsError(f"name one of these with the option sheet: {', '.join(book.sheet_names)}")
    rows = filled[0].to_python(skip_empty_area=False) if filled else []
    return [
        Row(line, tuple(str(cell).strip().removesuffix(".0" * isinstance(cell, float)) for cell in row))
        for line, row in enumerate(rows, 1)
    ]
