"""The cells of a spreadsheet as text, as they would stand in a CSV file."""

from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from ..errors import GibbsError
from .cell_counts import fault

SPREADSHEETS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


def sheet_cells(path: Path, sheet: str | None) -> list[tuple[str, ...]]:
    """The rows of the sheet of that name, or else of the one visible sheet that has cells."""
    try:
        import openpyxl
        import python_calamine as calamine
    except ImportError:
        raise GibbsError("spreadsheets need an extra: pip install 'gibbs_symbolic[spreadsheets]'") from None
    content = path.read_bytes()
    try:
        book = calamine.CalamineWorkbook.from_filelike(BytesIO(content))
        visible = [page.name for page in book.sheets_metadata if page.visible == calamine.SheetVisibleEnum.Visible]
        names = visible if sheet is None else [name for name in book.sheet_names if name.lower() == sheet.lower()]
        pages = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
        pages = [page for page in pages if page.height] or pages[:1]
        if len(pages) != 1:
            raise GibbsError(f"name one of these with the option sheet: {', '.join(book.sheet_names)}")
        rows = pages[0].to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            _check_formulas(openpyxl.load_workbook(BytesIO(content), read_only=True)[pages[0].name], rows)
    except (calamine.CalamineError, OSError, KeyError, BadZipFile) as error:
        raise GibbsError(f"this is not a readable spreadsheet ({error})") from None
    return [tuple(_text(getattr(cell, "value", cell)) for cell in row) for row in rows]


def _check_formulas(page: Any, rows: list[list[Any]]) -> None:
    """Calamine takes a formula that was never calculated for an empty cell, and only openpyxl shows it."""
    page.reset_dimensions()  # some programs state them wrongly
    for cell in (cell for row in page.iter_rows() for cell in row if cell.data_type == "f"):
        if cell.row > len(rows) or cell.column > len(rows[0]) or rows[cell.row - 1][cell.column - 1] is None:
            raise fault(cell.row, f"the formula in {cell.coordinate} has no stored value: open the file and save it")


def _text(value: Any) -> str:
    return "" if value is None else str(value).strip().removesuffix(".0" if isinstance(value, float) else "")
