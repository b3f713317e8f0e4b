"""A time limit that long loops poll. It uses no signals, so it works in any thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from numbers import Real
from time import monotonic
from typing import Any

from ..errors import GibbsError

_END: ContextVar[float] = ContextVar("deadline", default=inf)


class OutOfTime(Exception):
    pass


def seconds(timeout: Any) -> float:
    if timeout is None:
        return inf
    if isinstance(timeout, bool) or not isinstance(timeout, Real) or not float(timeout) >= 0:
        raise GibbsError(f"timeout must be a number of seconds, at least 0, or None, not {timeout!r}")
    return float(timeout)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Limit the block's time. An enclosing limit still holds."""
    token = _END.set(min(_END.get(), monotonic() + seconds))
    try:
        yield
    finally:
        _END.reset(token)


def time_left() -> float:
    return _END.get() - monotonic()


def tick() -> None:
    if monotonic() > _END.get():
        raise OutOfTime
