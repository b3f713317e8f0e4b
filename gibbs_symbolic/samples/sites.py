"""Counts, one per species: in a column, in a row, or in a table of species and sites."""

from collections import Counter
from typing import NamedTuple

from ..errors import GibbsError
from .cells import fault
from .columns import Column, check_total, counts_by_row
from .headings import all_numbered, is_total
from .layouts import by_label
from .sample import Sample, as_sample

_NAME_ROLES = ("species", "site", "id")


class Choice(NamedTuple):
    """The options of `read_sample` that say which sites to read, and how to add them up."""

    site: str | None
    total: bool
    sites: str | None
    keep_case: bool


def at_site(columns: list[Column], site: str) -> list[Column]:
    """The rows whose first column, or column of sites, names this site."""
    names = next((column for column in columns if column.role == "site"), columns[0])
    rows = _matches(names.texts, site)
    if not rows or names.role == "species" or len(columns) == 1:
        known = [column.heading for column in columns[1:] if column.heading and column.is_numeric()]
        known = names.texts if names.role == "site" else known + ([] if names.role == "species" else names.texts)
        raise GibbsError(f"no site is named {site!r}; the file has: {', '.join(list(dict.fromkeys(known))[:12])}")
    return [column.at(rows) for column in columns if column is not names]


def _matches(names: list[str], site: str) -> list[int]:
    exact = [i for i, name in enumerate(names) if name == site]
    return exact or [i for i, name in enumerate(names) if name.casefold() == site.casefold()]


def counted(columns: list[Column], choice: Choice) -> Sample:
    names, values = _names_and_values(columns)
    if choice.site is not None:
        return _one_site(columns, names, values, choice.site, choice.sites)
    has_sites = any(column.role == "site" and len(set(column.texts)) > 1 for column in names)
    if len(values) == 1 and (choice.total or not has_sites):
        tally = _down(names, values, merge=choice.total)
        return by_label(tally, choice.keep_case) if choice.total else as_sample(tally)
    if len(values[0].texts) == 1 and _sites_are(names, values, choice.sites) != "columns":
        return _across(values)
    if not choice.total:
        raise fault(
            values[0].lines[0],
            "these are counts at several sites: name one with the option site (--site), or add them up with total",
        )
    sites = _sites_are(names, values, choice.sites)
    if sites is None:
        raise GibbsError(
            'the header does not say which way the table lies: set the option sites to "rows" or "columns"'
        )
    return _across(values) if sites == "rows" else as_sample(_down(names, values, merge=True))


def _names_and_values(columns: list[Column]) -> tuple[list[Column], list[Column]]:
    values = [column for column in columns if column.is_numeric()]
    if len(columns) > 2 and len(columns[0].texts) == 1:  # in a lone row, only the first cell can be a name
        values = columns[0 if columns[0].is_numeric() else 1 :]
    if len(values) > 1:
        values = [column for column in values if column.role not in _NAME_ROLES] or values
    named = [column for column in values if column.role == "count" and len(column.heading or "") > 1]
    if len(named) == 1 and len(named[0].texts) > 1:  # beside it are other measurements, not other sites
        values = named
    if (
        len(values) == len(columns) == 2
        and len(values[0].texts) > 1
        and (values[0].heading is None or values[0].is_numbering())
    ):
        values = values[1:]  # (id, count)
    if not values:
        columns[-1].counts()  # raises, naming the first cell that is not a count
    chosen = {id(column) for column in values}
    names = [column for column in columns if id(column) not in chosen]
    if len(values) > 1 and is_total(values[-1].heading or ""):
        for row, line in zip(counts_by_row(values), values[0].lines, strict=True):
            check_total(row, line)
        values = values[:-1]
    if names and is_total(names[0].texts[-1]):
        values = [column.without_total() for column in values]
        names = [column.without_last() for column in names]
    return names, values


def _sites_are(names: list[Column], values: list[Column], given: str | None) -> str | None:
    """Whether the sites are the "rows" or the "columns", if the caller or the header says."""
    headings, labels = [column.heading or "" for column in values], names[0].texts if names else []
    roles = {column.role for column in names}
    if given:
        return given
    if "species" in roles or all_numbered(headings, "site") or all_numbered(labels, "species"):
        return "columns"
    return "rows" if "site" in roles or all_numbered(labels, "site") or all_numbered(headings, "species") else None


def _one_site(columns: list[Column], names: list[Column], values: list[Column], site: str, sites: str | None) -> Sample:
    found = [] if sites == "rows" else _matches([column.heading or "" for column in values], site)
    lie = _sites_are(names, values, sites)
    if len(found) > 1 or (found and lie is None and names and _matches(names[0].texts, site)):
        raise GibbsError(f"more than one row or column is named {site!r}")
    if found and lie != "rows":
        return as_sample(_down(names, [values[found[0]]], merge=False))
    names, values = _names_and_values(at_site(columns, site))
    return as_sample(_down(names, values, merge=False)) if len(values) == 1 else _across(values)


def _across(values: list[Column]) -> Sample:
    """Each column is a species."""
    return as_sample(map(sum, zip(*counts_by_row(values), strict=True)))


def _down(names: list[Column], values: list[Column], merge: bool) -> Counter[str]:
    """Each row is a species. Rows of one name are added up only if that was asked for."""
    sizes = map(sum, zip(*(column.counts() for column in values), strict=True))
    keys = [
        column.texts
        for column in names
        if column.role != "site" and (column.role == "species" or not merge or not column.is_numeric())
    ]
    if not keys:
        return Counter(dict(zip(map(str, values[0].lines), sizes, strict=True)))
    tally: Counter[str] = Counter()
    for line, name, size in zip(values[0].lines, map("\t".join, zip(*keys, strict=True)), sizes, strict=True):
        _check_name(line, name, is_repeated=name in tally and not merge)
        tally[name] = tally.get(name, 0) + size
    return tally


def _check_name(line: int, name: str, is_repeated: bool) -> None:
    if not name.strip():
        raise fault(line, "a count has no name beside it, so it may be a total")
    if is_repeated:
        raise fault(
            line,
            f"{name.expandtabs(1)!r} has a row already: add such rows up with the option total (--total), "
            'or set layout to "observations" if each row is one individual',
        )
