"""A first row that would pass for data, such as "Survey 2019" above "oak 5", and yet may be a title or a heading."""

import re

from .cells import fault, is_number, stands_for_number
from .rows import Row

_ROWS_TRIED = 1000
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_TITLE_WORD = re.compile(
    r"\b(?:survey|census|table|figure|sheet|sample|site|plot|transect|library|study|data|dataset|counts?|"
    r"abundances?|observations|histogram|frequencies|list|results|year)\b",
    re.IGNORECASE,
)
# So many different labels, all written alike, are a pattern that a heading can break.
_PATTERN = 3


def starts_with_title(rows: list[Row]) -> bool:
    """Whether the first row shows two signs of a title. One sign leaves a doubt, which is an error."""
    if len(rows) < 2 or stands_for_number(rows[0].cells[0]):
        return False
    first, rest = rows[0], rows[1 : _ROWS_TRIED + 1]
    name = first.cells[0].casefold()
    if any(row.cells[0].casefold() == name for row in rows[1:]):
        return False
    text, below = " ".join(first.cells), [" ".join(row.cells) for row in rest]
    signs = _has_title_word(text, below) + _has_year(text, below)
    stands_apart = rest[0].line > first.line + 1 and rest[-1].line - rest[0].line == len(rest) - 1
    is_odd = _breaks_pattern(first, rest)
    if signs and signs + stands_apart + (is_odd or _differs_in_form(first, rest)) > 1:
        return True
    if signs or is_odd:
        raise fault(
            first.line,
            f"{text.strip()[:40]!r} is ambiguous, since it can be data or a heading: "
            "set the option header to True (--header) to leave it out, or to False (--no-header) to keep it",
        )
    return False


def _has_title_word(text: str, below: list[str]) -> bool:
    """A lone word in lower case may begin a list of words, and "Site 1" a list of sites."""
    word = _TITLE_WORD.search(text)
    is_phrase = sum(not is_number(part) for part in text.split()) > 1 or not text.islower()
    return bool(word and is_phrase and not any(word[0] in line for line in below))


def _has_year(text: str, below: list[str]) -> bool:
    """Among other numbers of three digits or more, 2019 is just one more."""
    return bool(_YEAR.search(text)) and not any(re.search(r"\d{3}", line) for line in below)


def _differs_in_form(first: Row, rest: list[Row]) -> bool:
    """Whether no other row has its numbers and its text in the same places."""

    def form(row: Row) -> list[bool]:
        return [stands_for_number(cell) for cell in row.cells[: row.width]]

    return form(first) not in map(form, rest)


def _breaks_pattern(first: Row, rest: list[Row]) -> bool:
    """In a column of labels: whether all the others, but not the first, have a digit, or begin in lower case."""
    labels = {row.cells[0] for row in rest}
    if any(row.width > 1 for row in (first, *rest)) or len(labels) < _PATTERN:
        return False
    tests = (lambda label: label[:1].islower(), lambda label: any(map(str.isdigit, label)))
    return any(all(map(test, labels)) and not test(first.cells[0]) for test in tests)
