"""What a row of the table of theorems says."""

from collections.abc import Callable
from typing import NamedTuple

from ...terms.polynomials import Poly
from ...terms.syntax import Expr


class Theorem(NamedTuple):
    """Two sides are equal wherever both are defined, the `whole` arguments are integers and the `conditions` hold.

    `sides` takes a variable that is free to be an index, and then the arguments. `conditions` takes the arguments, and
    gives forms that must be above 0. `name` stands in certificates, and `title` in a verdict's `cites`.
    """

    name: str
    title: str
    arguments: tuple[str, ...]
    sides: Callable[..., tuple[Expr, Expr]]
    conditions: Callable[..., list[Poly]] = lambda *arguments: []
    whole: tuple[str, ...] = ()
