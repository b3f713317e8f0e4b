"""A sample, held as its histogram, so that its size in memory does not grow with the number of species."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Any

from ..arithmetic import whole
from ..errors import GibbsError

_MOST_SHOWN = 12  # columns of the histogram in a notebook


@dataclass(frozen=True, init=False)
class Sample:
    """``n`` individuals of ``k`` species. The histogram holds sorted (times seen, number of species) pairs.

    >>> sample = Sample({1: 2, 5: 1})
    >>> sample.n, sample.k, sample.histogram
    (7, 3, ((1, 2), (5, 1)))
    """

    histogram: tuple[tuple[int, int], ...]

    def __init__(self, histogram: Mapping[Any, Any] | Iterable[tuple[Any, Any]]) -> None:
        species_seen: Counter[int] = Counter()
        for times, species in histogram.items() if isinstance(histogram, Mapping) else histogram:
            species_seen[_count(times, "times seen")] += _count(species, "number of species")
        if species_seen[0]:
            raise GibbsError(f"{species_seen[0]} species are seen 0 times: such species are not part of a sample")
        if not species_seen.total():
            raise GibbsError("the sample is empty: at least one count must be positive")
        object.__setattr__(self, "histogram", tuple(sorted((+species_seen).items())))

    @cached_property
    def n(self) -> int:
        """The number of individuals."""
        return sum(times * species for times, species in self.histogram)

    @cached_property
    def k(self) -> int:
        """The number of species."""
        return sum(species for _, species in self.histogram)

    def __repr__(self) -> str:
        return f"Sample(n={self.n}, k={self.k})"

    def _repr_markdown_(self) -> str:
        cells = [(f"{times:,}", f"{species:,}") for times, species in self.histogram]
        if len(cells) > _MOST_SHOWN:
            cells = [*cells[: _MOST_SHOWN - 2], ("…", "…"), cells[-1]]
        rows = zip(("times seen", "species"), *cells, strict=True)
        times, species = (f"| {' | '.join(row)} |" for row in rows)
        rule = "| :--- |" + " ---: |" * len(cells)
        return f"A sample of {self.n:,} individuals of {self.k:,} species\n\n{times}\n{rule}\n{species}"


def as_sample(counts: Any) -> Sample:
    """The sample with one count per species: a list, a NumPy array, a pandas Series, or a mapping's values.

    Species with a count of zero are left out.

    >>> as_sample({"oak": 5000, "ash": 0})
    Sample(n=5000, k=1)
    """
    if isinstance(counts, Sample):
        return counts
    if isinstance(counts, str | bytes | PathLike):
        raise GibbsError(f"sizes must be one count per species, not {counts!r}; read a file with read_sample")
    if getattr(counts, "ndim", 1) != 1 or isinstance(counts, Set) or not isinstance(counts, Iterable):
        raise GibbsError(f"sizes must be a flat list with one count per species, not this {type(counts).__name__}")
    if isinstance(counts, Mapping):
        counts = counts.values()
    try:
        tally = Counter(counts.tolist() if hasattr(counts, "tolist") else counts)
    except TypeError:
        raise GibbsError("sizes must be a flat list with one count per species, not a list of lists") from None
    pairs = ((_count(size, "each count in sizes"), species) for size, species in tally.items())
    return Sample((size, species) for size, species in pairs if size)


def _count(value: Any, name: str) -> int:
    count = whole(value, name)
    if not isinstance(count, int):
        raise GibbsError(f"{name} must be a whole number, not {value}")
    return count
