"""Exit codes, and the message that each kind of error gives."""

import errno
import os
from enum import IntEnum
from pathlib import Path

import click

from ..errors import GibbsError
from .output import printable


class Exit(IntEnum):
    OK = 0
    REFUTED = 1
    BAD_INPUT = 2  # what click gives for a wrong option
    UNDECIDED = 3
    FAULT = 70  # EX_SOFTWARE of sysexits.h
    INTERRUPTED = 130  # what shells give for Ctrl-C
    CLOSED_PIPE = 141  # what shells give for SIGPIPE


class Failure(click.ClickException):
    """A message for standard error, with an exit code."""

    def __init__(self, message: str, code: Exit) -> None:
        super().__init__(printable(message))
        self.exit_code = int(code)  # type: ignore[misc]

    @classmethod
    def from_error(cls, error: Exception) -> "Failure":
        if isinstance(error, GibbsError):
            return cls(str(error), Exit.BAD_INPUT)
        if isinstance(error, FileExistsError):
            return cls(f"{error.filename} exists already, and is never overwritten", Exit.BAD_INPUT)
        if isinstance(error, OSError):
            code = Exit.CLOSED_PIPE if isinstance(error, BrokenPipeError) else Exit.BAD_INPUT
            return cls(f"{error.filename or 'cannot read or write'}: {error.strerror or error}", code)
        if isinstance(error, MemoryError | OverflowError | RecursionError):
            return cls(f"the input is too large for this calculation ({error!r})", Exit.BAD_INPUT)
        fault = f"{type(error).__name__}: {error}"
        return cls(f"a fault in gibbs itself ({fault}); `gibbs --traceback ...` shows where", Exit.FAULT)


def require_new(path: Path) -> None:
    """Refuse before the work, not after it, an output file that exists or cannot be made."""
    if os.path.lexists(path):
        raise FileExistsError(errno.EEXIST, "exists", str(path))
    if not path.parent.is_dir():
        raise GibbsError(f"{path} cannot be written, since there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK):
        raise GibbsError(f"{path} cannot be written, since its folder is read-only")


def write_new(path: Path, text: str) -> None:
    """Write a new file whole, or leave none."""
    file = path.open("x", encoding="utf-8", errors="backslashreplace")
    try:
        with file:
            file.write(text)
    except OSError as error:
        path.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from None
