"""A file's rows as columns. A row is left out only if it is the header, or cannot be a row of the table."""

import re
from collections import Counter

from ..errors import GibbsError
from .cell_counts import fault, is_missing, is_number, stands_for_number
from .columns import Column
from .headings import normal, role
from .rows import Row

_TITLE_ROWS = 12  # a header further down than this is taken for data
_ROWS_TRIED = 100
_EVERYDAY_WORDS = ("word", "words", "art", "year")  # headings that a list of words may hold
_SMUDGED = re.compile(r"\W\d+|\d+\D")  # a count such as ~5 or 5?
_TITLE = re.compile(
    r"\b(?:(?:19|20)\d\d|survey|census|table|figure|sheet|sample|site|plot|transect|library|study|data|dataset|"
    r"counts?|abundances?|observations|histogram|frequencies|list|results|year)\b",
    re.IGNORECASE,
)


def columns_of(rows: list[Row], header: bool | None, layout: str | None) -> list[Column]:
    if rows and not any(row.cells[0] for row in rows):  # a table in a spreadsheet need not start in the first column
        indent = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
        rows = [Row(row.line, row.cells[indent:]) for row in rows]
    rows = _without_comments(rows)
    first = 0 if header is False or not rows else _first_data_row(rows, header, layout == "observations")
    data = rows[first:]
    if not data:
        raise GibbsError("the sample is empty: the file has no rows of data")
    width = max(row.width for row in data)
    if first and width < rows[first - 1].width <= len(data[0].cells):  # a column with a heading and no values
        width = rows[first - 1].width
    headings = _headings(rows[first - 1], width, layout) if first else None
    for row in data:
        if len(row.cells) < width:
            cause = "a value is missing" if any(map(stands_for_number, row.cells)) else "this is not a row of the table"
            raise fault(row.line, f"{cause}: it has {len(row.cells)} of {width} columns")
    lines = [row.line for row in data]
    columns = [Column(headings[i] if headings else None, [row.cells[i] for row in data], lines) for i in range(width)]
    return [each for each in columns if any(each.texts) or each.role not in ("", "id", "site") or len(data) == 1]


def _without_comments(rows: list[Row]) -> list[Row]:
    """'#12', '#N/A' and a header like '#OTU ID' are no comments, and '#oak' is one only if it cannot be data."""
    marked = {row for row in rows if re.match(r"#(?!\d)", row.cells[0]) and not is_missing(row.cells[0])}
    marked = {row for row in marked if row.width == 1 or row.line > _TITLE_ROWS or not role(row.cells[0])}
    others = [row for row in rows if row not in marked] if marked else rows
    width, numbers = _shape(others or rows) if marked else (0, ())
    for row in sorted(marked):
        if (len(row.cells), _numbers(row)) == (width, numbers):
            raise fault(
                row.line, f"{row.cells[0]!r} is ambiguous: remove the # from a label, or write '# ' for a comment"
            )
    return others


def _numbers(row: Row) -> tuple[int, ...]:
    return tuple(i for i, cell in enumerate(row.cells) if stands_for_number(cell))


def _shape(rows: list[Row]) -> tuple[int, tuple[int, ...]]:
    """The number of cells in a row of data, and the usual places of its numbers."""
    tried = rows[:_ROWS_TRIED][::-1]
    width = max(len(row.cells) for row in tried[:2])  # the last may be a footer, which is refused later
    shapes = Counter(_numbers(row) for row in tried if len(row.cells) == width and (width == 1 or _numbers(row)))
    return width, max(shapes, key=shapes.__getitem__, default=())


def _first_data_row(rows: list[Row], header: bool | None, labels: bool) -> int:
    width, numbers = _shape(rows)
    numbers = () if labels and width == 1 else numbers
    top = rows[:_TITLE_ROWS]
    for place, row in enumerate(top):
        if _is_known_header(row, width, bool(numbers)):
            if any(_is_data(rows, i, width, numbers) and not _is_title(rows, i) for i in range(place)):
                if header or not (numbers or _is_sure(row.cells[0])):  # such as "name" in a list of words
                    continue
                raise fault(row.line, "a header below data is ambiguous: remove what is above it, or give --no-header")
            if header is None and any(below.cells == row.cells for below in rows[place + 1 :]):
                raise _doubt(row)
            return place + 1
    first = next((i for i in range(len(top)) if _is_data(rows, i, width, numbers)), 0)
    # An unknown header is text as wide as the table, above its numbers. Any text between them is faulty data.
    wide = [i for i in range(first) if rows[i].width >= width and (i == first - 1 or not _is_title(rows, i))]
    if wide and not header and (len(wide) > 1 == width or _SMUDGED.fullmatch(rows[wide[0]].cells[-1])):
        raise _doubt(rows[wide[-1]])
    if wide:
        return first if width == 1 else wide[0] + 1
    if header:
        return next((i + 1 for i, row in enumerate(top) if row.width >= width - 1), 1)
    if first and len(rows[first - 1].cells) == width and 0 not in numbers and not _is_title(rows, first - 1):
        return first - 1  # "oak," is a species without its count
    if len(rows) > first + 1 and _may_be_heading(rows[first:]):
        raise _doubt(rows[first])
    return first


def _is_data(rows: list[Row], place: int, width: int, numbers: tuple[int, ...]) -> bool:
    """Whether a row has the shape of the data. One with only some of their numbers is faulty data, or else a title."""
    found = set(numbers) & set(_numbers(rows[place]))
    if not numbers:
        return rows[place].width >= width
    return len(found) == len(numbers) or (bool(found) and not _is_title(rows, place))


def _is_known_header(row: Row, width: int, has_numbers: bool) -> bool:
    cells = row.cells[: row.width]
    if _numbers(row):  # sites may be named by numbers, such as years
        return len(cells) >= max(width, 3) and (not cells[0] or _is_sure(cells[0]))
    if len(cells) == 1:
        return width == 1 and (bool(role(cells[0])) if has_numbers else role(cells[0]) in ("species", "name"))
    return len(cells) >= width - 1 and any(map(role, cells))


def _is_sure(heading: str) -> bool:
    return role(heading) in ("species", "site", "id") and normal(heading) not in _EVERYDAY_WORDS


def _is_title(rows: list[Row], place: int) -> bool:
    """Whether a row reads as a title, or stands apart from a table that has no empty lines."""
    is_apart = place + 2 < len(rows) and rows[place + 1].line - rows[place].line > 1 == rows[-1].line - rows[-2].line
    return is_apart or _reads_as_title(rows[place : place + _ROWS_TRIED])


def _reads_as_title(rows: list[Row]) -> bool:
    """A lone word in lower case may begin a list of words, "Site 1" a list of sites, and 2019 other long numbers."""
    text, below = " ".join(rows[0].cells), " ".join(cell for row in rows[1:] for cell in row.cells)
    is_phrase = sum(not is_number(part) for part in text.split()) > 1 or not text.islower()
    words = _TITLE.findall(text)
    return any(not re.search(r"\d{3}", below) if word.isdigit() else is_phrase and word not in below for word in words)


def _may_be_heading(rows: list[Row]) -> bool:
    """Whether a first row with the shape of data reads as a title or a heading, or is written unlike all others."""
    name, others = rows[0].cells[0], {row.cells[0] for row in rows[1:]}
    if stands_for_number(name) or name.casefold() in map(str.casefold, others):
        return False
    habits = (lambda label: label[:1].islower(), lambda label: any(map(str.isdigit, label)))
    is_odd = rows[0].width == 1 and len(others) > 2 and any(all(map(has, others)) and not has(name) for has in habits)
    is_heading = _is_sure(name) or (bool(role(name)) and rows[0].width > 2) or rows[0].cells == ("x",)  # as R writes
    return is_odd or is_heading or _reads_as_title(rows[:_ROWS_TRIED])


def _doubt(row: Row) -> GibbsError:
    remedy = "set the option header to True (--header) to leave it out, or to False (--no-header) to keep it"
    return fault(row.line, f"{' '.join(row.cells).strip()[:40]!r} is ambiguous, being data or a heading: {remedy}")


def _headings(row: Row, width: int, layout: str | None) -> list[str] | None:
    """The names of the columns, or None if the row is a title. R writes no name over the row names."""
    cells = list(row.cells[: row.width])
    if len(cells) == 1 and width > 1:
        names_values = width == 2 and layout != "histogram" and role(cells[0]) in ("count", "value", "species", "name")
        return ["", *cells] if names_values else None
    if len(cells) == width - 1 and len(_numbers(row)) in (0, len(cells)):
        return ["", *cells] if len(row.cells) < width else list(row.cells[:width])
    return cells if len(cells) == width else None
