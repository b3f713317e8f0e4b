"""The columns of a file's table, and the totals among them."""

import re
from typing import NamedTuple

from .cells import count, fault, is_missing, stands_for_number
from .headings import role

_CELLS_TRIED = 1000  # spread over a column, enough to tell numbers from names
_TOTAL = re.compile(r"^All$|(?i:(?<![^\W_])((grand|sub)?totals?|sum|summe|gesamt)(?![^\W_]))")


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


def without_total_rows(names: list[Column], values: list[Column]) -> tuple[list[Column], list[Column]]:
    labels = list(map(" ".join, zip(*(column.texts for column in names), strict=True)))
    kept = _parts(labels, values, across=False)
    if len(kept) == len(labels):
        return names, values
    return [column.at(kept) for column in names], [column.at(kept) for column in values]


def without_total_columns(values: list[Column]) -> list[Column]:
    return [values[i] for i in _parts([column.heading or "" for column in values], values, across=True)]


def _parts(names: list[str], values: list[Column], across: bool) -> list[int]:
    """The places of the names that are not totals. What is named as a total must be the sum of the rest."""
    named = {i for i, name in enumerate(names) if _TOTAL.search(name)}
    if len(named) in (0, len(names)):
        return list(range(len(names)))
    table: list = [column.counts() for column in values]
    series = list(zip(*table, strict=True)) if across else table
    sums = [sum(numbers) - sum(numbers[i] for i in named) for numbers in series]
    for i in sorted(named):
        wrong = next((j for j, numbers in enumerate(series) if numbers[i] != sums[j]), None)
        is_word = names[i] == "All" or (not across and names[i].islower() and 0 < i < len(names) - 1)
        if wrong is not None and not is_word:
            cause = f"{names[i].strip()!r} looks like a total, but the other counts add up to {sums[wrong]}"
            raise fault(values[0].lines[wrong if across else i], f"{cause}: correct, remove or rename it")
        if wrong is not None:  # a list of words may hold "total" and "sum"
            return _parts([*names[:i], "", *names[i + 1 :]], values, across)
    return [i for i in range(len(names)) if i not in named]
