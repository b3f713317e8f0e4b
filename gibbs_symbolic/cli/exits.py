"""Exit codes, and the message that each kind of error gives."""

import errno
from enum import IntEnum
from pathlib import Path

import click

from gibbs_symbolic.errors import GibbsError


class Exit(IntEnum):
    OK = 0
    REFUTED = 1
    BAD_INPUT = 2  # what click gives for a wrong option
    UNDECIDED = 3
    FAULT = 70  # EX_SOFTWARE of sysexits.h
    INTERRUPTED = 130  # what shells give for Ctrl-C


class Failure(click.ClickException):
    """A message for standard error, with an exit code."""

    def __init__(self, message: str, code: Exit) -> None:
        super().__init__(message)
        self.exit_code = int(code)  # type: ignore[misc]

    @classmethod
    def from_error(cls, error: Exception) -> "Failure":
        if isinstance(error, GibbsError):
            return cls(str(error), Exit.BAD_INPUT)
        if isinstance(error, FileExistsError):
            return cls(f"{error.filename} exists already, and is never overwritten", Exit.BAD_INPUT)
        if isinstance(error, OSError) and error.filename:
            return cls(f"{error.filename}: {error.strerror}", Exit.BAD_INPUT)
        fault = f"{type(error).__name__}: {error}"
        return cls(f"a fault in gibbs itself ({fault}); `gibbs --traceback ...` shows where", Exit.FAULT)


def require_new(path: Path) -> None:
    """Refuse before the work, not after it, an output file that exists or has no folder."""
    if path.exists():
        raise FileExistsError(errno.EEXIST, "exists", str(path))
    if not path.parent.is_dir():
        raise GibbsError(f"{path} cannot be written, since there is no folder {path.parent}")
