"""Read a sample from a file."""

from os import PathLike
from pathlib import Path

from ..errors import GibbsError
from .layouts import histogram, layout_of, observations
from .rows import read_rows
from .sample import Sample
from .sites import at_site, counted
from .table_shape import columns_of

LAYOUTS = ("histogram", "counts", "observations")


def read_sample(
    path: str | PathLike[str],
    layout: str | None = None,
    *,
    site: str | int | None = None,
    total: bool = False,
    sites: str | None = None,
    header: bool | None = None,
    keep_case: bool | None = None,
    sheet: str | int | None = None,
    encoding: str = "utf-8-sig",
) -> Sample:
    """The sample in a text file or a spreadsheet. What the file leaves in doubt is an error that names the option.

    ``layout`` is "histogram" (times seen, number of species), "counts" (one per species) or "observations" (one
    label per individual). From a table of species and sites, read one ``site`` or the ``total``; ``sites`` says
    whether they are its "rows" or its "columns". ``header`` says whether the first row names the columns.
    Labels that differ only in letter case are kept apart if ``keep_case`` is True, and merged if it is False.
    """
    if not isinstance(path, str | PathLike):
        raise GibbsError(f"path must be the name of a file, not this {type(path).__name__}")
    if layout not in (None, *LAYOUTS):
        raise GibbsError(f"layout must be one of {', '.join(LAYOUTS)}, not {layout!r}")
    if sites not in (None, "rows", "columns"):
        raise GibbsError(f'sites must be "rows" or "columns", not {sites!r}')
    if site is not None and total:
        raise GibbsError("give either site or total, not both")
    site, sheet = (None if name is None else str(name) for name in (site, sheet))
    try:
        rows = read_rows(Path(path), sheet, encoding, labels=layout == "observations")
        columns = columns_of(rows, header, layout)
        layout = layout or layout_of(columns, by_site=site is not None or total)
        if layout == "counts":
            return counted(columns, site, total, sites, keep_case)
        columns = columns if site is None else at_site(columns, site)
        return histogram(columns) if layout == "histogram" else observations(columns, keep_case)
    except GibbsError as error:
        raise GibbsError(f"{path}: {error}") from None
