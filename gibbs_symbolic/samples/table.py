"""A file's rows as columns, without the titles above them."""

from typing import NamedTuple

from ..errors import GibbsError
from .cells import Cell, fault, is_missing, is_number, stands_for_number
from .headings import normal, role
from .rows import Row

_TITLE_ROWS = 12  # a header further down than this is taken for data
_CELLS_TRIED = 1000  # spread over a column, enough to tell numbers from names
_SURE_HEADINGS = ("species", "taxon", "label", "observation")


class Column(NamedTuple):
    heading: str | None  # None in a file with no header, and "" over a column of row names
    cells: list[Cell]

    @property
    def role(self) -> str:
        return "id" if self.heading == "" else role(self.heading or "")

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]

    def is_numeric(self) -> bool:
        """A few cells that are not numbers are faults in a column of numbers."""
        filled = [cell.text for cell in self.cells[:: 1 + len(self.cells) // _CELLS_TRIED] if not is_missing(cell.text)]
        return 2 * sum(map(stands_for_number, filled)) >= len(filled)

    def is_numbering(self) -> bool:
        """Whether the cells are the numbers of their rows."""
        start = int(self.cells[0].text != "0")
        return self.role != "count" and all(cell.text == str(row) for row, cell in enumerate(self.cells, start))


def columns_of(rows: list[Row], header: bool | None, layout: str | None) -> list[Column]:
    rows = _without_empty_columns(rows)
    first = _first_data_row(rows, header, layout == "observations")
    if first == len(rows):
        raise GibbsError("the sample is empty: the file has no rows of data")
    data = rows[first:]
    width = max(map(_width, data))
    if first and width < _width(rows[first - 1]) <= len(data[0].cells):  # a column with a heading and no values
        width = _width(rows[first - 1])
    headings = _headings(rows[first - 1], width, layout) if first else None
    for row in data:
        if len(row.cells) < width:
            cause = "a value is missing" if any(map(stands_for_number, row.cells)) else "this is not a row of the table"
            raise fault(row.line, f"{cause}: it has {len(row.cells)} of {width} columns")
    columns = [
        Column(headings[i] if headings else None, [Cell(row.line, row.cells[i]) for row in data]) for i in range(width)
    ]
    return [
        column for column in columns if any(column.texts) or column.role not in ("", "id", "site") or len(data) == 1
    ]


def _width(row: Row) -> int:
    """The number of cells up to the last that is not empty."""
    width = len(row.cells)
    while not row.cells[width - 1]:
        width -= 1
    return width


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    """A table in a spreadsheet need not start in the first column."""
    if not rows or any(row.cells[0] for row in rows):
        return rows
    indent = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
    return [Row(row.line, row.cells[indent:]) for row in rows]


def _first_data_row(rows: list[Row], header: bool | None, labels: bool) -> int:
    if header is False or not rows:
        return 0
    if len(rows) == 1 and all(map(role, rows[0].cells)):
        return 1
    top = rows[:_TITLE_ROWS]
    numeric = [position for position, row in enumerate(top) if any(map(stands_for_number, row.cells))]
    for position, row in enumerate(top):
        following = rows[position + 1 :]
        if _is_known_header(row, following) and _are_titles(top[:position], row, following):
            return position + 1
    if header:
        return next((position + 1 for position, row in enumerate(top) if _width(row) >= _width(rows[-1]) - 1), 1)
    return 0 if labels or not _has_numbers(rows) else _after_titles(rows, numeric[0] if numeric else 0)


def _has_numbers(rows: list[Row]) -> bool:
    tried = rows[-_TITLE_ROWS:]
    return any(is_number(cell) for cell in tried[-1].cells) or 2 * sum(
        any(map(is_number, row.cells)) for row in tried
    ) >= len(tried)


def _are_titles(above: list[Row], header: Row, data: list[Row]) -> bool:
    """Whether the rows above a likely header are titles. They may be data, with the header among them by chance."""
    if _width(header) == 1 and not _has_numbers(data):  # a list of words may hold "name" or "x"
        label = header.cells[0]
        return role(label) == "species" and (not above or normal(label).startswith(_SURE_HEADINGS))
    is_sure = len(above) <= 2 and all(map(role, header.cells[: _width(header)]))
    return is_sure or not any(_is_like(row, data[0]) for row in above)


def _is_like(row: Row, data: Row) -> bool:
    """Whether a row has numbers just where a row of data has."""
    numbers = [[position for position, cell in enumerate(each.cells) if is_number(cell)] for each in (row, data)]
    return bool(numbers[0]) and numbers[0] == numbers[1]


def _is_known_header(row: Row, following: list[Row]) -> bool:
    cells = row.cells[: _width(row)]
    if not following or len(cells) < _width(following[0]) - 1 or any(other.cells == row.cells for other in following):
        return False
    if any(map(stands_for_number, cells)):  # sites may be named by numbers, such as years
        return len(cells) > 2 and (not cells[0] or role(cells[0]) in ("species", "site")) and not is_number(cells[0])
    if len(cells) == 1:
        return _width(following[0]) == 1 and bool(role(cells[0])) and not _width(following[-1]) > 1
    return any(role(cell) not in ("", "total") for cell in cells)


def _after_titles(rows: list[Row], first_numeric: int) -> int:
    """Text above the numbers is titles and then a header. Text below a header is a faulty row of data."""
    width = _width(rows[first_numeric])
    for position, (row, after) in enumerate(zip(rows[:first_numeric], rows[1:], strict=False), 1):
        is_title = position < first_numeric and (_width(after) < width or after.line > row.line + 1)
        if _width(row) == width > 1 and not is_title:
            return position
    above = rows[first_numeric - 1]
    if first_numeric and _width(above) == 1 < len(above.cells) and not is_number(rows[first_numeric].cells[0]):
        return first_numeric - 1  # "oak," may be a species without its count
    return first_numeric


def _headings(row: Row, width: int, layout: str | None) -> list[str] | None:
    """The names of the columns, or None if the row is a title. R writes no name over the row names."""
    cells = row.cells[: _width(row)]
    if len(cells) == 1 and width > 1:
        names_values = width == 2 and layout != "histogram" and role(cells[0]) in ("count", "species")
        return ["", *cells] if names_values else None
    if len(cells) == width - 1:
        return ["", *cells] if len(row.cells) < width else row.cells[:width]
    return cells if len(cells) == width else None
