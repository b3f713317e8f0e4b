"""Verifying by name: records, whole papers, and users' files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ..errors import GibbsError
from ..proving.prover import TIMEOUT
from ..terms.deadline import seconds
from .catalogue import PAPERS, RECORDS, named
from .files import read_records
from .records import Record
from .results import Result
from .suggestions import fixes
from .verification import verify_each

Name = str | PathLike[str]


def is_file(name: Name) -> bool:
    """Whether a name stands for a file. The toolkit's own ids come first."""
    if not isinstance(name, str):
        return True
    return name not in (*RECORDS, *PAPERS, "models") and (name.lower().endswith(".toml") or Path(name).is_file())


def selected(names: Sequence[Name]) -> list[Record]:
    """The records of these ids, papers and files, each once. No names select all the toolkit's own."""
    for name in names:
        if not isinstance(name, str | PathLike):
            raise GibbsError(f"a name must be an id, a paper or the path of a file, not {name!r}")
    found = (each for name in names for each in (read_records(Path(name)) if is_file(name) else named(str(name))))
    return list(dict.fromkeys(found) if names else RECORDS.values())


def results(records: Sequence[Record], suggest: bool, timeout: float | None) -> Iterator[Result]:
    """The results one by one, as they are found."""
    seconds(timeout)
    for result in verify_each(records, RECORDS, timeout):
        yield replace(result, suggestions=fixes(result, timeout)) if suggest else result


def verify(*names: Name, suggest: bool = False, timeout: float | None = TIMEOUT) -> tuple[Result, ...]:
    """Verify records by id, by paper or from TOML files; with no names, all that the toolkit has.

    With ``suggest``, a refuted result also has the small edits that are proved. ``timeout`` is for each identity.

    >>> (result,) = verify("finite-types/discovery")
    >>> result.status, result.counterexample, result.correction.status
    ('refuted', {'k': 1, 'm': 1, 'n': 1, 'gamma': 1/2}, 'proved')
    """
    return tuple(results(selected(names), suggest, timeout))


def assert_verified(*names: Name, timeout: float | None = TIMEOUT) -> None:
    """Fail a test, with counterexamples and suggested fixes, unless each record has the status that it expects."""
    __tracebackhide__ = True
    wrong = [result for result in verify(*names, timeout=timeout) if not result.as_recorded]
    if wrong:
        reports = (repr(replace(result, suggestions=fixes(result, timeout))) for result in wrong)
        raise AssertionError("\n".join(["some records are not as expected:", *reports]))
