"""A file's rows as columns, without the titles above them."""

from ..errors import GibbsError
from .cells import fault, is_number, stands_for_number
from .columns import Column
from .headings import normal, role
from .rows import Row
from .titles import starts_with_title

_TITLE_ROWS = 12  # a header further down than this is taken for data
_SURE_HEADINGS = ("species", "taxon", "label", "observation")


def columns_of(rows: list[Row], header: bool | None, layout: str | None) -> list[Column]:
    rows = _without_empty_columns(rows)
    first = _first_data_row(rows, header, layout == "observations")
    if header is None and _has_no_header(rows, first) and starts_with_title(rows[first:]):
        rows = rows[first + 1 :]
        first = _first_data_row(rows, header, layout == "observations")
    if first == len(rows):
        raise GibbsError("the sample is empty: the file has no rows of data")
    data = rows[first:]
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
    return [
        column for column in columns if any(column.texts) or column.role not in ("", "id", "site") or len(data) == 1
    ]


def _has_no_header(rows: list[Row], first: int) -> bool:
    if first == 0 or first == len(rows):
        return first < len(rows)
    above = rows[first - 1]
    return above.width == 1 < rows[first].width and not role(above.cells[0])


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
        return next((position + 1 for position, row in enumerate(top) if row.width >= rows[-1].width - 1), 1)
    return 0 if labels or not _has_numbers(rows) else _after_titles(rows, numeric[0] if numeric else 0)


def _has_numbers(rows: list[Row]) -> bool:
    tried = rows[-_TITLE_ROWS:]
    return any(is_number(cell) for cell in tried[-1].cells) or 2 * sum(
        any(map(is_number, row.cells)) for row in tried
    ) >= len(tried)


def _are_titles(above: list[Row], header: Row, data: list[Row]) -> bool:
    """Whether the rows above a likely header are titles. They may be data, with the header among them by chance."""
    if header.width == 1 and not _has_numbers(data):  # a list of words may hold "name" or "x"
        label = header.cells[0]
        is_below_title = len(above) == 1 and (header.line > above[0].line + 1 or " " in above[0].cells[0])
        return role(label) == "species" and (not above or is_below_title or normal(label).startswith(_SURE_HEADINGS))
    is_sure = len(above) <= 2 and all(map(role, header.cells[: header.width]))
    return is_sure or not any(_is_like(row, data[0]) for row in above)


def _is_like(row: Row, data: Row) -> bool:
    """Whether a row has numbers just where a row of data has."""
    numbers = [[position for position, cell in enumerate(each.cells) if is_number(cell)] for each in (row, data)]
    return bool(numbers[0]) and numbers[0] == numbers[1]


def _is_known_header(row: Row, following: list[Row]) -> bool:
    cells = row.cells[: row.width]
    if not following or len(cells) < following[0].width - 1 or any(other.cells == row.cells for other in following):
        return False
    if any(map(stands_for_number, cells)):  # sites may be named by numbers, such as years
        return len(cells) > 2 and (not cells[0] or role(cells[0]) in ("species", "site")) and not is_number(cells[0])
    if len(cells) == 1:
        return following[0].width == 1 and bool(role(cells[0])) and not following[-1].width > 1
    return any(role(cell) not in ("", "total") for cell in cells)


def _after_titles(rows: list[Row], first_numeric: int) -> int:
    """Text above the numbers is titles and then a header. Text below a header is a faulty row of data."""
    width = rows[first_numeric].width
    for position, (row, after) in enumerate(zip(rows[:first_numeric], rows[1:], strict=False), 1):
        is_title = position < first_numeric and (after.width < width or after.line > row.line + 1)
        if row.width == width > 1 and not is_title:
            return position
    above = rows[first_numeric - 1]
    if first_numeric and above.width == 1 < len(above.cells) and not is_number(rows[first_numeric].cells[0]):
        return first_numeric - 1  # "oak," may be a species without its count
    return first_numeric


def _headings(row: Row, width: int, layout: str | None) -> list[str] | None:
    """The names of the columns, or None if the row is a title. R writes no name over the row names."""
    cells = list(row.cells[: row.width])
    if len(cells) == 1 and width > 1:
        names_values = width == 2 and layout != "histogram" and role(cells[0]) in ("count", "species")
        return ["", *cells] if names_values else None
    if len(cells) == width - 1:
        return ["", *cells] if len(row.cells) < width else list(row.cells[:width])
    return cells if len(cells) == width else None
