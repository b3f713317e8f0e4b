"""A progress bar for work that turns out to be long."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

# Shorter work shows nothing, and does not pay for importing tqdm.
DELAY_SECONDS = 2.0

_started: ContextVar[float | None] = ContextVar("started", default=None)


@contextmanager
def stages() -> Iterator[None]:
    """The loops within this block are stages of one job, so the delay counts from its start."""
    token = _started.set(_started.get() or time.monotonic())
    try:
        yield
    finally:
        _started.reset(token)


def progress(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """The items. After a while, show a bar if there is a terminal or a notebook to show it on."""
    visible = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
    return _watched(iter(items), total, label) if visible else iter(items)


def _watched(items: Iterator[T], total: int, label: str) -> Iterator[T]:
    deadline = (_started.get() or time.monotonic()) + DELAY_SECONDS
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() > deadline:
            from tqdm import tqdm

            yield from tqdm(items, desc=label, total=total, initial=done, leave=False)
