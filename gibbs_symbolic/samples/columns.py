"""One column of a file's table."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

from .cells import counts, fault, is_missing, stands_for_number
from .headings import role

_CELLS_TRIED = 1000  # spread over a column, enough to tell numbers from names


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
        return 2 * sum(map(stands_for_number, filled)) >= len(filled)

    def is_numbering(self) -> bool:
        """Whether the cells are the numbers of their rows."""
        start = int(self.texts[0] != "0")
        return self.role != "count" and all(text == str(row) for row, text in enumerate(self.texts, start))

    def counts(self) -> list[int]:
        return counts(self.texts, self.lines)

    def at(self, rows: list[int]) -> "Column":
        return Column(self.heading, [self.texts[row] for row in rows], [self.lines[row] for row in rows])

    def without_last(self) -> "Column":
        return Column(self.heading, self.texts[:-1], self.lines[:-1])

    def without_total(self) -> "Column":
        check_total(self.counts(), self.lines[-1])
        return self.without_last()


def counts_by_row(columns: list[Column]) -> Iterator[list[int]]:
    rows = zip(*(column.texts for column in columns), strict=True)
    return (counts(row, repeat(line)) for row, line in zip(rows, columns[0].lines, strict=True))


def check_total(numbers: Iterable[int], line: int) -> None:
    """The last must be the sum of the others."""
    *parts, total = numbers
    if total != sum(parts):
        raise fault(line, f"this looks like a total, but the counts before it add up to {sum(parts)}")
