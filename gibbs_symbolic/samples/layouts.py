"""Which layout a table has, and the sample in a histogram or in a list of observations."""

import unicodedata
from collections import Counter
from itertools import pairwise

from ..errors import GibbsError
from .cell_counts import NO_LABEL, fault
from .columns import Column, joined, without_total_rows
from .headings import is_histogram, normal
from .sample import Sample, as_sample


def layout_of(columns: list[Column], by_site: bool) -> str:
    """The layout, where the table leaves no doubt."""
    line = columns[0].lines[0]
    numeric = [column for column in columns if column.is_numeric() and column.role != "site"]
    if pair := _histogram_columns(numeric):
        ids = pair[1].texts
        is_rising = len(ids) > 2 and all((len(a), a) < (len(b), b) for a, b in pairwise(ids))
        if pair[1] is columns[0] and pair[1].role == "species" and is_rising:
            raise _choice(line, "the species may be numbered, not counted", "histogram", "counts")
        return "histogram"
    has_names = any(not column.is_numeric() and column.role not in ("id", "site") for column in columns)
    if all(column.role in ("species", "name", "id") for column in numeric):
        if not numeric or (has_names and all(column.role == "id" for column in numeric)):
            return "observations"
        raise _choice(line, f"numbers under {numeric[-1].heading!r} can be counts or labels", "counts", "observations")
    if not has_names and numeric[0].heading == "" and (len(numeric) > 2 or numeric[0].is_numbering()):
        numeric = numeric[1:]  # row names
    if not has_names and len(numeric) == 2 and not _is_plainly_counts(columns[0], numeric, by_site):
        raise _choice(line, "two columns of numbers can be a histogram or (id, count)", "histogram", "counts")
    if has_names and len(numeric) == 1 and columns[0] is numeric[0] and numeric[0].is_numbering():
        raise _choice(line, "1, 2, 3, ... before the names can be counts or row numbers", "counts", "observations")
    return "counts"


def _is_plainly_counts(corner: Column, pair: list[Column], by_site: bool) -> bool:
    first, second = pair
    if first.heading is None:
        return second.texts == ["0"]  # as a histogram, "5000 0" would be empty
    if first.role == "id" or second.role == "id":
        return not {normal(first.heading), normal(second.heading or "")} & {"", "index"}
    if first.role in ("species", "name") and second.role in ("count", "value"):
        return True
    return not second.role and (by_site or corner.role == "site" or not corner.is_numeric())


def _choice(line: int, cause: str, *layouts: str) -> GibbsError:
    options = " or ".join(f'"{layout}"' for layout in layouts)
    return fault(line, f"the layout is ambiguous, since {cause}: set the option layout (--layout) to {options}")


def _histogram_columns(columns: list[Column]) -> list[Column]:
    """Times seen and number of species, if the header names them."""
    for others in (("", "site", "id"), ("", "site")):
        named = [column for column in columns if column.heading and column.role not in others]
        if is_histogram([column.heading or "" for column in named]):
            order = ("times", "j", "id", "count", "value", "species", "n_j", "number of species")
            return sorted(named, key=lambda column: order.index(column.role))
    return []


def histogram(columns: list[Column]) -> Sample:
    columns = _histogram_columns(columns) or columns
    if len(columns) == 3 and columns[0].heading is not None and (columns[0].role == "id" or columns[0].is_numbering()):
        columns = columns[1:]
    if len(columns) != 2:
        raise fault(columns[0].lines[0], f"a histogram has 2 columns (times seen, species), not {len(columns)}")
    if columns[0].role in ("species", "n_j", "number of species") or columns[1].role in ("times", "j"):
        columns = columns[::-1]
    (times,), (species,) = without_total_rows(columns[:1], columns[1:])
    lines: dict[int, int] = {}
    pairs = list(zip(times.counts(), species.counts(), strict=True))
    for line, (seen, number) in zip(times.lines, pairs, strict=True):
        if seen == 0 and number:
            raise fault(line, f"{number} species are seen 0 times, and such species are not part of a sample")
        if lines.setdefault(seen, line) != line:
            cause = f"the histogram has a row for {seen} already, on line {lines[seen]}"
            raise fault(line, f'{cause}: if each row is one species, set the option layout (--layout) to "counts"')
    return Sample(pairs)


def observations(columns: list[Column], keep_case: bool | None) -> Sample:
    line = columns[0].lines[0]
    if columns[0].heading is None and len(columns[0].texts) == 1:
        columns = [Column(None, [column.texts[0] for column in columns], [line] * len(columns))]
    if len(columns) > 1 and any(column.role == "count" for column in columns):
        raise fault(line, 'the table has a column of counts: set the option layout (--layout) to "counts"')
    labels = label_columns(columns)
    if len(labels) > 1 and not labels[0].role:
        raise fault(line, f"any of {len(labels)} columns could hold the labels: put the heading 'species' over one")
    for label in filter(NO_LABEL.fullmatch, dict.fromkeys(labels[0].texts)):
        raise fault(labels[0].lines[labels[0].texts.index(label)], f"a label is missing ({label!r})")
    return by_label(Counter(joined(labels)), keep_case)


def label_columns(columns: list[Column]) -> list[Column]:
    """The columns that together name a species: those that the header says do, or else those that can."""
    others = [column for column in columns if column.role not in ("id", "site") and not column.is_numbering()]
    headed = [[column for column in columns if column.role == role] for role in ("species", "name")]
    return headed[0] or headed[1] or [column for column in others if not column.is_numeric()] or others or columns


def by_label(tally: Counter[str], keep_case: bool | None) -> Sample:
    """Labels that differ only in spaces or in an accent's code are one species. "Aa" and "aa" may be one or two."""
    species: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for text, count in tally.items():
        label = unicodedata.normalize("NFC", " ".join(text.split()))
        key = label if keep_case else label.casefold()
        if keep_case is None and spellings.setdefault(key, label) != label:
            raise GibbsError(
                f"{spellings[key]!r} and {label!r} are ambiguous, since they differ only in letter case: set the "
                "option keep_case to True (--keep-case) for two species, or to False (--no-keep-case) for one"
            )
        species[key] += count
    return as_sample(species.values())
