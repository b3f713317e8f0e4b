"""Factorials as gamma functions: the one place that knows their zeros, poles, support and shift ratios.

The functions here work on any arguments with ``+``, ``-`` and ``*``: numbers, or forms that are linear in
some integer variables. A `Region` says where those arguments lie.

A gamma form is read factor by factor. At an integer at most 0, a gamma below the line makes the term zero,
and a gamma above the line makes it undefined, even if another factor is zero.
"""

from typing import Any, NamedTuple, Protocol


class Region(Protocol):
    """A point, or a set of points on which every answer is the same. If it is not, the method raises."""

    def is_integer(self, x: Any) -> bool: ...

    def is_nonnegative(self, x: Any) -> bool:
        """Asked of integer arguments only."""


class GammaForm(NamedTuple):
    """``(-1)**sign * prod(Gamma(above)) / prod(Gamma(below))``."""

    sign: Any
    above: tuple[Any, ...]
    below: tuple[Any, ...]


def rising_form(x: Any, n: Any, region: Region) -> GammaForm:
    """x(x+1)...(x+n-1), and 1/((x-1)...(x+n)) for negative n."""
    if region.is_integer(x) and region.is_integer(n) and not region.is_nonnegative(x - 1):
        return GammaForm(n, (1 - x,), (1 - x - n,))
    return GammaForm(0, (x + n,), (x,))


def falling_form(x: Any, n: Any, region: Region) -> GammaForm:
    """x(x-1)...(x-n+1), and 1/((x+1)...(x-n)) for negative n."""
    if region.is_integer(x) and region.is_integer(n) and not region.is_nonnegative(x):
        return GammaForm(n, (n - x,), (-x,))
    return GammaForm(0, (x + 1,), (x + 1 - n,))


def binomial_form(x: Any, k: Any, region: Region) -> GammaForm:
    """falling(x, k)/k!, which is zero for every negative integer k."""
    if region.is_integer(x) and region.is_integer(k) and not region.is_nonnegative(x) and not region.is_nonnegative(k):
        return GammaForm(0, (), (k + 1,))
    sign, above, below = falling_form(x, k, region)
    return GammaForm(sign, above, (*below, k + 1))


def factorial_form(n: Any, region: Region) -> GammaForm:
    return GammaForm(0, (n + 1,), ())


def gamma_form(x: Any, region: Region) -> GammaForm:
    return GammaForm(0, (x,), ())


def is_pole(x: Any, region: Region) -> bool:
    """Whether Gamma has a pole at x."""
    return region.is_integer(x) and not region.is_nonnegative(x - 1)


def shift_ratio(x: Any, shift: int) -> list[tuple[Any, int]]:
    """Gamma(x + shift)/Gamma(x), as linear factors with exponents 1 or -1."""
    if shift >= 0:
        return [(x + i, 1) for i in range(shift)]
    return [(x + i, -1) for i in range(shift, 0)]
