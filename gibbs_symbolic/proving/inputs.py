"""What callers may pass to the prover."""

from collections.abc import Iterable, Iterator
from typing import Any

import sympy

from ..arithmetic import exact
from ..arithmetic.inputs import without_floats
from ..errors import GibbsError, TooLarge

# The papers' longest formulas have about 150 parts, 12 deep.
MAX_PARTS, MAX_DEPTH = 50_000, 100


def expression_of(value: Any, name: str) -> Any:
    """An expression or an equation. Text goes through the grammar."""
    if isinstance(value, str):
        from ..text import parse

        return parse(value)
    if isinstance(value, bool) or value is sympy.true or value is sympy.false:
        raise GibbsError(f"{name} is {value}, not an expression: pass the two sides of an equation separately")
    if not isinstance(value, sympy.Basic):
        return exact(value, name)
    level, parts = [value], 0
    for _ in range(MAX_DEPTH):
        level = [argument for part in level for argument in part.args]
        if (parts := parts + len(level)) > MAX_PARTS or not level:
            break
    if level:
        raise TooLarge(f"{name} has more than {MAX_PARTS} parts, or is nested more than {MAX_DEPTH} deep")
    if not isinstance(value, (sympy.Expr, sympy.Eq)):
        raise GibbsError(f"{name} must be an expression, not {value}")
    return without_floats(value, name)


def conditions_of(assuming: Any) -> Iterator[Any]:
    """The single conditions in an inequality, a text, or a collection of them."""
    if isinstance(assuming, str):
        from ..text import parse_conditions

        assuming = parse_conditions(assuming)
    if isinstance(assuming, (sympy.And, Iterable)):
        for each in assuming.args if isinstance(assuming, sympy.And) else assuming:
            yield from conditions_of(each)
    elif assuming is False or assuming is sympy.false:
        raise GibbsError("an assumption is False, so no point is admissible; write an equation as sympy.Eq(a, b)")
    elif isinstance(getattr(assuming, "lts", None), sympy.Abs):
        inside, compare = assuming.lts.args[0], sympy.Le if "=" in assuming.rel_op else sympy.Lt
        yield from conditions_of([compare(inside, assuming.gts), compare(-inside, assuming.gts)])
    elif isinstance(assuming, (sympy.Rel, sympy.Or, sympy.Not)):
        yield without_floats(assuming, "assuming")
    elif assuming is not True and assuming is not sympy.true:
        raise GibbsError(f"assuming must hold SymPy inequalities, not {assuming!r}")
