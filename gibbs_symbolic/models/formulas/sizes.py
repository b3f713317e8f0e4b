"""Comparing sizes, each of which may be a whole number or a symbolic expression."""

from typing import Any

from sympy import oo


def are_whole(*values: Any) -> bool:
    """Whether all these sizes are known numbers."""
    return all(isinstance(value, int) for value in values)


def smallest(*bounds: Any) -> Any:
    """The least of some upper bounds that are known numbers; the first bound if none is."""
    return min((bound for bound in bounds if isinstance(bound, int)), default=bounds[0])


def plain(x: Any) -> Any:
    """A SymPy integer as Python's; anything else as it is."""
    return int(x) if getattr(x, "is_Integer", False) else x


def is_positive(x: Any) -> bool:
    """Whether x is a number, and positive. Symbols are not, whatever their assumptions."""
    return x > 0 if isinstance(x, int) else bool(x.is_number and x.is_extended_positive)


def exceeds(x: Any, bound: Any) -> bool:
    """Whether x is certainly above the bound, which may be ``oo``."""
    if type(x) is type(bound) is int:
        return x > bound
    return bound is not oo and is_positive(x - bound)
