"""Counts, one per species: in a column, in a row, or in a table of species and sites."""

from collections import Counter

from ..errors import GibbsError
from .cell_counts import fault, is_number
from .columns import Column, joined, without_total_columns, without_total_rows
from .headings import all_numbered, normal
from .layouts import by_label, label_columns
from .sample import Sample, as_sample

_NAME_ROLES = ("species", "name", "site", "id", "number of species")


def at_site(columns: list[Column], site: str) -> list[Column]:
    """The rows whose column of sites, or else whose first column, names this site."""
    places = [column for column in columns if column.role == "site"] or columns[: columns[0].role != "species"]
    for names in places if len(columns) > 1 else ():
        if rows := _matches(names.texts, site):
            return [column.at(rows) for column in columns if column is not names]
    known = [column.heading for column in columns[1:] if column.heading and column.is_numeric()]
    known = (known if not places or places[0].role != "site" else []) + (places[0].texts if places else [])
    raise GibbsError(f"no site is named {site!r}; the file has: {', '.join(list(dict.fromkeys(known))[:12])}")


def _matches(names: list[str], site: str) -> list[int]:
    exact = [i for i, name in enumerate(names) if name == site]
    return exact or [i for i, name in enumerate(names) if name.casefold() == site.casefold()]


def counted(columns: list[Column], site: str | None, total: bool, sites: str | None, keep_case: bool | None) -> Sample:
    columns = _without_mothur_columns(columns)
    is_table = bool(sites) or (columns[0].heading is not None and (total or site is not None))
    names, values = _names_and_values(columns, is_table)
    sites = sites or _sites_are(names, values)
    if site is not None:
        found = [] if sites == "rows" else _matches([column.heading or "" for column in values], site)
        if len(found) > 1 or (found and sites is None and names and _matches(names[0].texts, site)):
            raise GibbsError(f"more than one row or column is named {site!r}")
        names, values = (names, [values[found[0]]]) if found else _names_and_values(at_site(columns, site), is_table)
        sites = "columns" if found else sites or "rows"
    names, values = without_total_rows(names, _counts_among(without_total_columns(values), names, total))
    line, is_one_row = values[0].lines[0], len(values[0].lines) == 1
    if len(values) == 1 and (sites != "rows" or values[0].role or not values[0].heading):
        sites = "columns"
    elif is_one_row and (sites is None or site is not None):
        sites = "rows"
    is_several = len(values) > 1 if sites == "columns" else not is_one_row
    is_several |= any(column.role == "site" and len(set(column.texts)) > 1 for column in names)
    if is_several and not total:
        remedy = "name one with the option site (--site), or add them up with total (--total)"
        raise fault(line, f"these are counts at several sites, or in several rows and columns: {remedy}")
    if sites is None:
        raise fault(line, 'the table can lie either way: set the option sites (--sites) to "rows" or "columns"')
    if sites == "rows":
        labels = [column.heading for column in values]
        return _tally(labels, [sum(column.counts()) for column in values], [line] * len(values), total, keep_case)
    keys = label_columns([column for column in names if column.role != "site"])
    if is_several and len(values) == 1 and not keys:
        raise fault(line, "the sites cannot be added up, since no column names the species")
    if len(keys) > 1 and not keys[0].role and all(len(set(key.texts)) < len(key.texts) for key in keys):
        raise fault(line, f"any of {len(keys)} columns could name the species: put the heading 'species' over one")
    sizes = list(map(sum, zip(*(column.counts() for column in values), strict=True)))
    return _tally(joined(keys), sizes, values[0].lines, total, keep_case)


def _without_mothur_columns(columns: list[Column]) -> list[Column]:
    """A shared file of mothur begins with the distance that defines its OTUs, the site, and the number of OTUs."""
    if len(columns) < 4 or [normal(column.heading or "")[:3] for column in columns[:3]] != ["lab", "gro", "num"]:
        return columns
    for line, label in zip(columns[0].lines, columns[0].texts, strict=True):
        if label != columns[0].texts[0]:
            raise fault(line, f"the label {label} begins another clustering of the same reads: keep one label's rows")
    return [columns[1]._replace(heading="site"), *columns[3:]]


def _names_and_values(columns: list[Column], is_table: bool) -> tuple[list[Column], list[Column]]:
    places = [i for i, column in enumerate(columns) if column.is_numeric()]
    if len(columns) > 2 and len(columns[0].texts) == 1:  # in a lone row, text with no known heading is a fault
        places = [i for i, column in enumerate(columns) if i in places or (i and column.heading is None)]
    numeric, places = places, [i for i in places if columns[i].role not in _NAME_ROLES] or places[-1:]
    if len(places) == 2 == len(columns) - (columns[0].heading == "") and len(columns[0].texts) > 1:
        first, second = columns[-2:]
        is_id = first.heading is None or first.is_numbering() or (not first.role and second.role == "count")
        places = places[is_id and not is_table :]  # (id, count)
    if not places:
        columns[-1].counts()  # raises, naming the first cell that is not a count
    for i, column in enumerate(columns):
        is_stray = len(places) > 1 and i in numeric and i > places[0] and i not in places
        is_numbering = len(places) > 2 and i == places[0] == 0 and len(column.texts) > 2 and column.is_numbering()
        if is_numbering or (is_stray and not any(columns[j].role == "count" for j in places)):
            remedy = "rename it if they are counts, and else put it first, under the heading 'id'"
            raise fault(column.lines[0], f"the numbers in column {i + 1} can be counts or names: {remedy}")
        if i > places[0] > 0 and i not in numeric and not column.role and any(map(is_number, column.texts)):
            column.counts()  # a site with many faulty cells is no column of notes
    chosen = set(places)
    return [column for i, column in enumerate(columns) if i not in chosen], [columns[i] for i in places]


def _counts_among(values: list[Column], names: list[Column], total: bool) -> list[Column]:
    """Beside the one column that is headed as counts stand other measurements, unless they are to be added up."""
    headed = [column for column in values if column.role == "count"]
    word = normal(headed[0].heading or "") if headed else ""
    if len(values) == 1 or not names or not word or sum(word in normal(each.heading or "") for each in values) > 1:
        return values
    if total and not any(column.role == "site" for column in names):
        remedy = f"read it alone with the option site (--site {word}), or rename it to add it to them"
        raise fault(values[0].lines[0], f"the columns beside {headed[0].heading!r} may not be counts: {remedy}")
    return headed


def _sites_are(names: list[Column], values: list[Column]) -> str | None:
    """Whether the sites are the "rows" or the "columns", if the header says."""
    headings, labels = [column.heading or "" for column in values], names[0].texts if names else []
    roles = {column.role for column in names}
    if "species" in roles or all_numbered(headings, "site") or all_numbered(labels, "species"):
        return None if all_numbered(headings, "species") else "columns"
    return "rows" if "site" in roles or all_numbered(labels, "site") or all_numbered(headings, "species") else None


def _tally(labels: list, sizes: list[int], lines: list[int], total: bool, keep_case: bool | None) -> Sample:
    """Counts of one name are added up only if that was asked for. Otherwise names are taken as they are written."""
    if not labels or labels[0] is None:
        return as_sample(sizes)
    tally: Counter[str] = Counter()
    for line, label, size in zip(lines, labels, sizes, strict=True):
        if not label.strip():
            raise fault(line, "a count has no name beside it, so it may be a total")
        if label in tally and not total:
            remedy = 'add them up with the option total (--total), or set layout to "observations" for one a row'
            raise fault(line, f"{label!r} has a {'row' if lines.count(line) == 1 else 'column'} already: {remedy}")
        tally[label] += size
    return by_label(tally, keep_case) if total or keep_case is False else as_sample(tally.values())
