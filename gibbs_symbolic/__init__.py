"""Exact symbolic toolkit for Gibbs-type random partitions and species sampling.

Names load on first use, so that ``gibbs --help`` does not wait for SymPy.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "errors": "FitAtEdge NoMaximum GibbsError NoClosedForm ClosedFormNotFound TooLarge Undefined",
    "notation": "rising falling stirling_row factorial_coefficient bell_polynomial",
    "notation.partition_sums": "sum_compositions sum_multiplicities",
    "arithmetic": "fraction_text size_limit",
    "evaluation": "evaluate",
    "checker": "check",
    "quantities": "prove derive",
    "proving": "closed_form simplify recurrence Verdict Recurrence asymptotic Asymptotic",
    "text": "latex",
    "text.parsing": "parse",
    "display": "init_printing",
    "papers": "verify assert_verified suggest",
    "samples": "read_sample Sample",
}


def _homes() -> dict[str, str]:
    """The module of each public name."""
    from .model_table import MODELS
    from .terms.sequences import SEQUENCES

    homes = {name: module for module, names in _MODULES.items() for name in names.split()}
    homes |= {row.class_name: f"models.families.{row.file}" for row in MODELS.values()}
    return homes | {row.name: "notation" for row in SEQUENCES}


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name not in (homes := _homes()):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{homes[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted(_homes())
