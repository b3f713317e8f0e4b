"""The records that come with the toolkit, by id. Each is read when it is first asked for."""

from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path

from ..errors import GibbsError
from .files import record_readers
from .records import Declarations, Record

PAPERS = {
    "finite-types": "Bayesian nonparametric analysis for a species sampling model with finitely many types",
    "marginals": "Yet another application of marginals of multivariate Gibbs distributions",
}
PARTS = (*PAPERS, "models")
DATA = Path(__file__).parent / "data"


@cache
def _readers(part: str) -> dict[str, Callable[[], Record]]:
    if part in PAPERS:
        return {name: cache(read) for name, read in record_readers(DATA / f"{part}.toml", Declarations()).items()}
    from .model_records import RECORDS  # The models are slow to load.

    return {record.id: partial(RECORDS.__getitem__, place) for place, record in enumerate(RECORDS)}


def _beside(name: str) -> dict[str, Callable[[], Record]]:
    """The readers of the paper that an id belongs to."""
    part = name.partition("/")[0]
    return _readers(part) if part in PARTS else {}


class _Catalogue(Mapping[str, Record]):
    def __getitem__(self, name: str) -> Record:
        return _beside(name)[name]()

    def __iter__(self) -> Iterator[str]:
        return (name for part in PARTS for name in _readers(part))

    def __len__(self) -> int:
        return sum(len(_readers(part)) for part in PARTS)


RECORDS = _Catalogue()


def named(name: str) -> list[Record]:
    """The record with this id, or all those under it, as for ``finite-types`` or ``models/gnedin``."""
    found = [RECORDS[each] for each in _beside(name) if f"{each}/".startswith(f"{name.rstrip('/')}/")]
    if not found:
        close = get_close_matches(name, [*PARTS, *RECORDS])
        hint = f"did you mean {' or '.join(close)}?" if close else "try finite-types/11, marginals or models"
        raise GibbsError(f"{name!r} is not a record, a paper or a file; {hint}")
    return found
