"""What callers may pass to the prover."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import sympy

from ...arithmetic import exact
from ...arithmetic.inputs import without_floats
from ...errors import GibbsError, TooLarge
from ...text import sign_of, symbols_in
from ...text.chains import Chain
from ...text.displays import Display, read_display
from ...text.parsing import parse, parse_conditions

# The papers' longest formulas have about 150 parts, 12 deep.
MAX_PARTS, MAX_DEPTH = 50_000, 100


def expression_of(value: Any, name: str, define: Sequence[str] | str = (), has_model: bool = False) -> Any:
    """An expression, an equation or an inequality. Text goes through the grammar."""
    if isinstance(value, str):
        return parse(value, define=define, has_model=has_model)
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
    if not isinstance(value, (sympy.Expr, sympy.Rel)) or isinstance(value, sympy.Ne):
        raise GibbsError(f"{name} must be an expression, not {value}")
    return without_floats(value, name)


def statement_of(
    lhs: Any,
    rhs: Any,
    assuming: Any,
    define: Sequence[str] | str = (),
    has_model: bool = False,
    parameters: Collection[str] | None = None,
) -> Display:
    """What is claimed by two sides, by a relation or an `And` of them, or by the text of a display."""
    if rhs is None and isinstance(lhs, str):
        parts = list(_parts(assuming))
        given = list(conditions_of(each for each in parts if not isinstance(each, str)))
        texts = [each for each in parts if isinstance(each, str)]
        display = read_display(lhs, texts, define, has_model, given=given, parameters=parameters)
        chains = [chain._replace(conditions=tuple(conditions_of(chain.conditions))) for chain in display.chains]
    else:
        display, chains = Display(()), list(_chains(lhs, rhs, define, has_model))
        known = symbols_in(side for chain in chains for side in chain.sides)
        read = (parse_conditions(x, known, define=define) if isinstance(x, str) else x for x in _parts(assuming))
        conditions = tuple(conditions_of(read))
        chains = [chain._replace(conditions=conditions) for chain in chains]
    if not all(chain.signs and all(isinstance(side, sympy.Expr) for side in chain.sides) for chain in chains):
        raise GibbsError("prove needs two expressions, or one equation or inequality")
    return replace(display, chains=tuple(chains))


def _chains(lhs: Any, rhs: Any, define: Sequence[str] | str, has_model: bool) -> Iterator[Chain]:
    if rhs is not None:
        yield Chain(
            (expression_of(lhs, "lhs", define, has_model), expression_of(rhs, "rhs", define, has_model)), ("=",)
        )
        return
    for part in lhs.args if isinstance(lhs, sympy.And) else [lhs]:
        each = expression_of(part, "lhs")
        yield Chain(each.args, (sign_of(each),)) if each.is_Relational else Chain((each,), ())


def _parts(assuming: Any) -> Iterator[Any]:
    if isinstance(assuming, Iterable) and not isinstance(assuming, str):
        yield from (part for each in assuming for part in _parts(each))
    else:
        yield assuming


def conditions_of(assuming: Any, symbols: Mapping[str, sympy.Symbol] | None = None) -> Iterator[Any]:
    """The single conditions in an inequality, a text, or a collection of them. Text is read in these symbols."""
    if isinstance(assuming, str):
        assuming = parse_conditions(assuming, symbols)
    if isinstance(assuming, (sympy.And, Iterable)):
        for each in assuming.args if isinstance(assuming, sympy.And) else assuming:
            yield from conditions_of(each, symbols)
    elif assuming is False or assuming is sympy.false:
        raise GibbsError("an assumption is False, so no point is admissible; write an equation as sympy.Eq(a, b)")
    elif isinstance(getattr(assuming, "lts", None), sympy.Abs):
        inside, compare = assuming.lts.args[0], sympy.Le if "=" in assuming.rel_op else sympy.Lt
        yield from conditions_of([compare(inside, assuming.gts), compare(-inside, assuming.gts)])
    elif isinstance(assuming, (sympy.Rel, sympy.Or, sympy.Not)):
        yield without_floats(assuming, "assuming")
    elif assuming is not True and assuming is not sympy.true:
        raise GibbsError(f"assuming must hold SymPy inequalities, not {assuming!r}")
