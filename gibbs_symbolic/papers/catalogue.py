"""The records that come with the toolkit, by id."""

from collections.abc import Mapping
from difflib import get_close_matches
from types import MappingProxyType

from ..errors import GibbsError
from . import (
    finite_types_allocations,
    finite_types_appendix,
    finite_types_model,
    finite_types_predictions,
    marginals_moments,
    marginals_partitions,
    model_records,
)
from .records import Record

PAPERS = {
    "finite-types": "Bayesian nonparametric analysis for a species sampling model with finitely many types",
    "marginals": "Yet another application of marginals of multivariate Gibbs distributions",
}
_PARTS = (
    finite_types_model,
    finite_types_allocations,
    finite_types_predictions,
    finite_types_appendix,
    marginals_partitions,
    marginals_moments,
    model_records,
)
RECORDS: Mapping[str, Record] = MappingProxyType({record.id: record for part in _PARTS for record in part.RECORDS})


def named(name: str) -> list[Record]:
    """The record with this id, or all those under it, as for ``finite-types`` or ``models/gnedin``."""
    found = [record for record in RECORDS.values() if f"{record.id}/".startswith(f"{name.rstrip('/')}/")]
    if not found:
        close = get_close_matches(name, [*PAPERS, "models", *RECORDS])
        hint = f"did you mean {' or '.join(close)}?" if close else "try finite-types/11, marginals or models"
        raise GibbsError(f"{name!r} is not a record, a paper or a file; {hint}")
    return found
