"""The columns of a file's table, and the totals among them."""

import re
from typing import NamedTuple

from .cell_counts import count, fault, is_missing, stands_for_number
from .headings import role

_CELLS_TRIED = 1000  # spread over a column, enough to tell numbers from names
_TOTAL = re.compile(r"(\b|_)((grand|sub)?total(s|counts?|reads)?|sum|summe|gesamt|mean|average)(\b|_)", re.IGNORECASE)
_MAYBE_TOTAL = re.compile(r"all( .*)?|overall|n", re.IGNORECASE)  # a total only if it is the sum of the rest


class Column(NamedTuple):
    heading: str | None  # None in a file with no header, and "" over a column of row names
    texts: list[str]
    lines: list[int]

    @property
    def role(self) -> str:
        return "id" if self.heading == "" else role(self.heading or "")

    def is_numeric(self) -> bool:
        """A few cells that are not numbers are faults in a column of numbers."""
        filled = [text for text in self.texts[:: 1 + len(self.texts) // _CELLS_TRIED] if not is_missing(text)]
        return self.role == "count" or 2 * sum(map(stands_for_number, filled)) >= len(filled)

    def is_numbering(self) -> bool:
        """Whether the cells are the numbers of their rows."""
        start = int(self.texts[0] != "0")
        return self.role != "count" and all(text == str(row) for row, text in enumerate(self.texts, start))

    def counts(self) -> list[int]:
        return list(map(count, self.lines, self.texts))

    def at(self, rows: list[int]) -> "Column":
        return Column(self.heading, [self.texts[row] for row in rows], [self.lines[row] for row in rows])


def joined(columns: list[Column]) -> list[str]:
    return list(map(" ".join, zip(*(column.texts for column in columns), strict=True)))


def without_total_rows(names: list[Column], values: list[Column]) -> tuple[list[Column], list[Column]]:
    kept = _parts(joined(names), values, across=False)
    if not names or len(kept) == len(values[0].texts):
        return names, values
    return [column.at(kept) for column in names], [column.at(kept) for column in values]


def without_total_columns(values: list[Column]) -> list[Column]:
    return [values[i] for i in _parts([column.heading or "" for column in values], values, across=True)]


def _parts(names: list[str], values: list[Column], across: bool) -> list[int]:
    """The places of the names that are not totals. What is named as a total must be the sum of the rest."""
    named = {i for i, name in enumerate(names) if _TOTAL.search(name) or _MAYBE_TOTAL.fullmatch(name)}
    if len(named) in (0, len(names)):
        return list(range(len(names)))
    table: list = [column.counts() for column in values]
    series = list(zip(*table, strict=True)) if across else table
    sums = [sum(numbers) for numbers in series]
    for i in sorted(named):
        wrong = next((j for j, numbers in enumerate(series) if 2 * numbers[i] != sums[j]), None)
        is_word = not across and names[i].islower() and 0 < i < len(names) - 1  # a list of words may hold "total"
        if wrong is None and (len(names) > 2 or _TOTAL.search(names[i])):
            return [place for place in range(len(names)) if place != i]
        if wrong is not None and not is_word and _TOTAL.search(names[i]):
            rest = sums[wrong] - series[wrong][i]
            cause = f"{names[i].strip()!r} looks like a total or a mean, but the other counts add up to {rest}"
            raise fault(values[0].lines[wrong if across else i], f"{cause}: correct, remove or rename it")
    return list(range(len(names)))
