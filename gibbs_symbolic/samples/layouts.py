"""Which layout a table has, and the sample in a histogram or in a list of observations."""

import unicodedata
from collections import Counter

from ..errors import GibbsError
from .cells import MISSING, Cell, counts, fault
from .headings import is_histogram, is_total
from .sample import Sample, as_sample
from .table import Column


def layout_of(columns: list[Column], by_site: bool) -> str:
    """The layout, where the table leaves no doubt."""
    line = columns[0].cells[0].line
    numeric = [column for column in columns if column.is_numeric()]
    values = [column for column in numeric if column.role != "id"]
    if is_histogram([column.heading or "" for column in values if column.role not in ("", "site")]):
        return "histogram"
    if len(numeric) == len(columns) == 1 and numeric[0].role in ("species", "id"):
        raise _ambiguous(
            line, f"numbers under {numeric[0].heading!r} can be counts or labels", "counts", "observations"
        )
    if not any(column.role != "site" for column in values):
        return "observations"
    if len(values) == 2 and len(numeric) == len(columns) and not _is_plainly_counts(values[0], values[1], by_site):
        raise _ambiguous(line, "two columns of numbers can be a histogram or (id, count)", "histogram", "counts")
    if len(values) == 1 < len(columns) and columns[0] is values[0] and values[0].is_numbering():
        raise _ambiguous(line, "1, 2, 3, ... before the names can be counts or row numbers", "counts", "observations")
    return "counts"


def _is_plainly_counts(first: Column, second: Column, by_site: bool) -> bool:
    if first.heading is None:
        return second.texts == ["0"]  # as a histogram, "5000 0" would be empty
    return by_site or (first.role == "species" and second.role == "count")


def _ambiguous(line: int, cause: str, *layouts: str) -> GibbsError:
    options = " or ".join(f'"{layout}"' for layout in layouts)
    return fault(line, f"the layout is ambiguous, since {cause}: set the option layout (--layout) to {options}")


def histogram(columns: list[Column]) -> Sample:
    named = [column for column in columns if column.role not in ("", "id", "site")]
    if is_histogram([column.heading or "" for column in named]):
        columns = named
    elif (
        len(columns) == 3 and (columns[0].role == "id" or columns[0].is_numbering()) and columns[0].heading is not None
    ):
        columns = columns[1:]
    if len(columns) != 2:
        raise fault(
            columns[0].cells[0].line, f"a histogram has 2 columns (times seen, number of species), not {len(columns)}"
        )
    backwards = columns[0].role == "number of species" or (columns[0].role == "species" and columns[1].role != "count")
    times, species = (column.cells for column in (columns[::-1] if backwards else columns))
    if is_total(times[-1].text):
        times, species = times[:-1], without_total(species)
    lines: dict[int, int] = {}
    pairs = list(zip(counts(times), counts(species), strict=True))
    for cell, (seen, number) in zip(times, pairs, strict=True):
        if seen == 0 and number:
            raise fault(cell.line, f"{number} species are seen 0 times, and such species are not part of a sample")
        if lines.setdefault(seen, cell.line) != cell.line:
            raise fault(cell.line, f"the histogram has a row for {seen} already, on line {lines[seen]}")
    return Sample(pairs)


def without_total(cells: list[Cell]) -> list[Cell]:
    """The cells before the last one, which must be their sum."""
    *parts, total = counts(cells)
    if total != sum(parts):
        raise fault(cells[-1].line, f"this looks like a total, but the counts before it add up to {sum(parts)}")
    return cells[:-1]


def observations(columns: list[Column]) -> Sample:
    """Labels that differ only in letter case, or in how an accent is encoded, are one species."""
    cells = _labels(columns)
    for line, label in cells:
        if label in MISSING:
            raise fault(line, f"a label is missing ({label!r})")
    return as_sample(Counter(unicodedata.normalize("NFKC", label).casefold() for _, label in cells))


def _labels(columns: list[Column]) -> list[Cell]:
    if columns[0].heading is None and len(columns[0].cells) == 1:
        return [column.cells[0] for column in columns]
    for candidates in (
        columns,
        [column for column in columns if column.role == "species"],
        [column for column in columns if column.role not in ("id", "site") and not column.is_numbering()],
        [column for column in columns if column.role not in ("id", "site") and not column.is_numeric()],
    ):
        if len(candidates) == 1:
            return candidates[0].cells
    line = columns[0].cells[0].line
    raise fault(line, f"any of {len(columns)} columns could hold the labels: put the heading 'species' over one")
