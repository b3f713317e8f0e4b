"""Sequences that obey a linear recurrence with polynomial coefficients."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

import sympy

from ..arithmetic import to_mpq, to_sympy
from ..errors import Undefined
from .formula import Formula


def recurrence_values(
    coefficients: Sequence[Formula], index: str, start: int, initial: Sequence[Any], values: Mapping[str, Any]
) -> Iterator[sympy.Rational]:
    """u(start), u(start + 1), ... without end, where c0(n) u(n) + ... + cr(n) u(n + r) = 0 for n >= start.

    ``initial`` holds the first r values, and all values are rational. Raises `Undefined` where cr(n) is zero.

    >>> from itertools import islice
    >>> n = sympy.Symbol("n")
    >>> derangements = recurrence_values([Formula(n + 1), Formula(n + 1), Formula(-1)], "n", 0, [1, 0], {})
    >>> list(islice(derangements, 7))
    [1, 0, 1, 2, 9, 44, 265]
    """
    window = deque(map(to_mpq, initial), maxlen=len(initial))
    yield from map(to_sympy, window)
    for n in count(start):
        *earlier, leading = (to_mpq(c.value({**values, index: n})) for c in coefficients)
        if leading == 0:
            raise Undefined(f"the leading coefficient of the recurrence is zero at {index} = {n}")
        window.append(sum(-c / leading * u for c, u in zip(earlier, window, strict=True)))
        yield to_sympy(window[-1])
