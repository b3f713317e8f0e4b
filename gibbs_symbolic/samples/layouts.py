"""Which layout a table has, and the sample in a histogram or in a list of observations."""

import unicodedata
import warnings
from collections import Counter

from ..errors import GibbsError
from .cells import MISSING, fault
from .columns import Column
from .headings import is_histogram, is_total
from .sample import Sample, as_sample


def layout_of(columns: list[Column], by_site: bool) -> str:
    """The layout, where the table leaves no doubt."""
    line = columns[0].lines[0]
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
            columns[0].lines[0], f"a histogram has 2 columns (times seen, number of species), not {len(columns)}"
        )
    backwards = columns[0].role == "number of species" or (columns[0].role == "species" and columns[1].role != "count")
    times, species = columns[::-1] if backwards else columns
    if is_total(times.texts[-1]):
        times, species = times.without_last(), species.without_total()
    lines: dict[int, int] = {}
    pairs = list(zip(times.counts(), species.counts(), strict=True))
    for line, (seen, number) in zip(times.lines, pairs, strict=True):
        if seen == 0 and number:
            raise fault(line, f"{number} species are seen 0 times, and such species are not part of a sample")
        if lines.setdefault(seen, line) != line:
            raise fault(line, f"the histogram has a row for {seen} already, on line {lines[seen]}")
    return Sample(pairs)


def observations(columns: list[Column], keep_case: bool) -> Sample:
    labels = _labels(columns)
    tally = Counter(labels.texts)
    for label in tally:
        if label in MISSING:
            raise fault(labels.lines[labels.texts.index(label)], f"a label is missing ({label!r})")
    return by_label(tally, keep_case)


def by_label(tally: Counter[str], keep_case: bool) -> Sample:
    """Labels that differ only in how an accent is encoded are one species; by default, so are "Oak" and "oak"."""
    species: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    merged = []
    for text, count in tally.items():
        label = unicodedata.normalize("NFC", text)
        key = label if keep_case else label.casefold()
        if spellings.setdefault(key, label) != label:
            merged.append(f"{spellings[key]!r} and {label!r}")
        species[key] += count
    if merged:
        warnings.warn(
            f"labels that differ only in letter case were read as one species, such as {merged[0]} "
            f"({len(merged)} in all); the option keep_case (--keep-case) keeps them apart",
            stacklevel=4,
        )
    return as_sample(species)


def _labels(columns: list[Column]) -> Column:
    if columns[0].heading is None and len(columns[0].texts) == 1:
        return Column(None, [column.texts[0] for column in columns], columns[0].lines * len(columns))
    for candidates in (
        columns,
        [column for column in columns if column.role == "species"],
        [column for column in columns if column.role not in ("id", "site") and not column.is_numbering()],
        [column for column in columns if column.role not in ("id", "site") and not column.is_numeric()],
    ):
        if len(candidates) == 1:
            return candidates[0]
    line = columns[0].lines[0]
    raise fault(line, f"any of {len(columns)} columns could hold the labels: put the heading 'species' over one")
