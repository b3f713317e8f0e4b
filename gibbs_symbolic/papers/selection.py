"""Verifying by name: records, whole papers, and users' files."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from ..arithmetic import progress
from ..errors import GibbsError
from ..proving.prover import TIMEOUT
from ..quantities.model_text import read_model
from ..terms.deadline import seconds
from .catalogue import PARTS, RECORDS, named
from .document_records import document_records
from .documents import SUFFIXES
from .files import read_records
from .records import Declarations, Record
from .results import Result, Results
from .suggestions import fixes
from .verification import grounded, verified

Name = str | PathLike[str]

# Fewer records than this are verified in the time that it takes to start more processes.
FEWEST_TO_SHARE = 8


def is_file(name: Name) -> bool:
    """Whether a name stands for a file. The toolkit's own ids come first."""
    if not isinstance(name, str):
        return True
    is_own = name in PARTS or name in RECORDS
    return not is_own and (name.lower().endswith((".toml", *SUFFIXES)) or Path(name).is_file())


def declarations(model: Any, define: Any, assume: Any) -> Declarations:
    """From a caller's options, each of which may be one text."""
    texts = [(each,) if isinstance(each, str) else tuple(each) for each in (model or (), define, assume)]
    if not all(isinstance(text, str) for each in texts for text in each):
        raise GibbsError("for a file, model, define and assuming must be text")
    if model:
        read_model(model)
    return Declarations(model or "", *texts[1:])


def selected(names: Sequence[Name], declared: Declarations) -> list[Record]:
    """The records of these ids, papers and files, each once. No names select all the toolkit's own."""
    for name in names:
        if not isinstance(name, str | PathLike):
            raise GibbsError(f"a name must be an id, a paper or the path of a file, not {name!r}")
    if declared != Declarations() and not (names and all(map(is_file, names))):
        raise GibbsError("a model, definitions and assumptions can be given only for files")

    def records(name: Name) -> Iterable[Record]:
        if not is_file(name):
            return named(str(name))
        return (document_records if Path(name).suffix.lower() in SUFFIXES else read_records)(Path(name), declared)

    return list(dict.fromkeys(each for name in names for each in records(name)) if names else RECORDS.values())


def _alone(record: Record, suggest: bool, timeout: float | None) -> Result:
    result = verified(record, timeout)
    return replace(result, suggestions=fixes(result, timeout)) if suggest else result


def results(
    records: Sequence[Record], suggest: bool, timeout: float | None, is_command: bool = False
) -> Iterator[Result]:
    """The results one by one, as they are found."""
    seconds(timeout)
    sound: dict[str, bool] = {}

    def is_sound(name: str) -> bool:
        if name not in sound:  # Only of the toolkit's own records can one be chosen without the earlier ones.
            sound[name] = name in RECORDS and grounded(verified(RECORDS[name], timeout), is_sound).is_sound
        return sound[name]

    for result in _shared(partial(_alone, suggest=suggest, timeout=timeout), records, is_command):
        result = grounded(result, is_sound)
        sound[result.id] = result.is_sound
        yield result


def _shared(work: Callable[[Record], Result], records: Sequence[Record], is_command: bool) -> Iterator[Result]:
    """The work on each record, shared among the processor's cores.

    Except on Linux, a new process starts by running the caller's script again, so there only the command shares them.
    """
    cores = min(os.cpu_count() or 1, len(records) // FEWEST_TO_SHARE + 1)
    may_start = (is_command or sys.platform == "linux") and not multiprocessing.current_process().daemon
    if cores == 1 or not may_start:
        yield from map(work, records)
        return
    with multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn").Pool(
        cores, _end_with_parent
    ) as pool:
        yield from pool.imap(work, records)


def _end_with_parent() -> None:
    """End at once on Ctrl-C, with no traceback, and whenever the process that started this one has ended."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def verify(
    *names: Name,
    suggest: bool = False,
    timeout: float | None = TIMEOUT,
    model: str | None = None,
    define: Sequence[str] = (),
    assuming: Sequence[str] = (),
) -> Results:
    """Verify records by id or by paper, or a file in TOML, LaTeX or Markdown; with no names, all that the toolkit has.

    With ``suggest``, a refuted result also has the small edits that are proved. ``timeout`` is for each identity.
    ``model``, ``define`` and ``assuming`` hold for a whole file.

    >>> (result,) = verify("finite-types/discovery")
    >>> result.status, result.counterexample, result.correction.status
    ('refuted', {'k': 1, 'm': 1, 'n': 1, 'gamma': 1/2}, 'proved')
    """
    records = selected(names, declarations(model, define, assuming))
    return Results(progress(results(records, suggest, timeout), len(records), "displays"))


def assert_verified(*names: Name, timeout: float | None = TIMEOUT) -> None:
    """Fail a test, with counterexamples and suggested fixes, unless each record has the status that it expects."""
    __tracebackhide__ = True
    wrong = [result for result in verify(*names, timeout=timeout) if not result.as_recorded]
    if wrong:
        reports = (repr(replace(result, suggestions=fixes(result, timeout))) for result in wrong)
        raise AssertionError("\n".join(["some records are not as expected:", *reports]))
