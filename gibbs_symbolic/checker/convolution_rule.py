"""The rule that gives sums over compositions their values."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..terms.block_factors import moves
from ..terms.cases import Goal
from ..terms.cells import Cell
from ..terms.definedness import Binding, Listener, require_defined
from ..terms.expressions import binders, mul, nodes, substitute, subtract, sum_over
from ..terms.normal_form import Reader
from ..terms.polynomials import Poly
from ..terms.syntax import Binomial, Call, Expr, Falling, If, Mul, Power, Rising
from .statements import Rejected, Scope, require
from .unknowns import BLOCKS, Convolution, divided_by


def convolution_goals(sum_: Convolution, value: Expr, by_size: bool, goal: Goal) -> list[Goal]:
    """The goals from which W(N, K) = value follows by induction on K, for K >= 1 and N >= least K.

    One part gives the factor itself. With more, W(N, K + 1) is the sum over the last part c of f(c) W(N - c, K).
    If the parts are alike, each has the mean N/(K + 1), so the terms may be weighted `by_size`, with (K + 1) c/N.
    """
    ring, least = goal.cell.ring, sum_.least
    n, k, c = (ring.variables[v] for v in (sum_.size, sum_.blocks, sum_.part))
    entries = {total: ring.variables[entry] for entry, total in sum_.totals.items()}
    alone = substitute(value, {sum_.blocks: ring.one, **entries})
    start = subtract(alone, substitute(sum_.factor, {sum_.position: ring.one, sum_.part: n}), ring)
    longer = substitute(value, {sum_.blocks: k + 1, **{v: ring.variables[v] + x for v, x in entries.items()}})
    term = mul(substitute(sum_.factor, {sum_.position: k + 1}), substitute(value, {sum_.size: n - c}))
    if by_size:
        longer, term = mul(n, longer), mul(k + 1, c, term)
    step = subtract(longer, sum_over(sum_.part, ring.number(least), n - k * least, term), ring)
    cell = goal.cell.given(k - 1, n - (k + 1) * least)
    for form, strict in sum_.facts:
        cell = cell.given(form, strict=strict)
    goals = [Goal(start, goal.cell.given(n - least)), Goal(step, cell)]
    for each in goals:
        require_defined(*each)
    return goals


def with_value(expr: Any, name: str, sum_: Convolution, value: Expr) -> Any:
    """The expression with a value for each call of one convolution. With no parts, only n = 0 has a composition."""
    if isinstance(expr, Call) and expr.name == name:
        n, k = expr.arguments[:2]
        zero, one = n.ring.zero, n.ring.one
        there = substitute(
            value, dict(zip((sum_.size, sum_.blocks, *sum_.totals.values()), expr.arguments, strict=True))
        )
        return If(k - 1, If(n - k * sum_.least, there, zero), If(n, If(-n, one, zero), zero))
    if isinstance(expr, tuple):
        return tuple.__new__(type(expr), [with_value(field, name, sum_, value) for field in expr])
    return expr


def _is_polynomial(expr: Expr, variables: set[int], cell: Cell) -> bool:
    """Whether the expression is a polynomial in these variables at each point of the cell."""
    match expr:
        case _ if not moves(expr, variables):
            return True
        case Poly():
            return not expr.is_fraction
        case Mul(factors):
            return all(_is_polynomial(factor, variables, cell) for factor in factors)
        case Power(x, n) | Binomial(x, n) | Rising(x, n) | Falling(x, n):
            is_counted = n.is_integer and cell.implies(n) and not moves(expr[2:], variables)  # type: ignore[arg-type]
            return is_counted and _is_polynomial(x, variables, cell)
    return False


def against_unknown_divisors(scope: Scope, proof: Sequence[Mapping[str, Any]]) -> Listener | None:
    """A convolution may be zero, so a side may divide by one only if the first step gives it a value."""
    if scope.unknowns is None:
        return None
    unknown = set(names := scope.unknowns.convolutions)
    if proof and proof[0]["rule"] == "compositions":
        unknown = {name for name, entry in zip(names, proof[0]["values"], strict=True) if entry is None}

    def listen(reader: Reader, within: tuple[Binding, ...]) -> None:
        require(unknown.isdisjoint(divided_by(reader)), "a division by a sum over partitions, which may be zero")

    return listen


def compositions(goal: Goal, step: Mapping[str, Any], scope: Scope) -> list[Goal]:
    """Prove a value for each of the statement's convolutions, and put it in. A null leaves one an unknown function.

    Other rules take an unknown function to be arbitrary, and not zero, so this one must be the first of a proof.
    """
    unknowns, ring = scope.unknowns, scope.ring
    if unknowns is None or goal != scope.first_goal:
        raise Rejected("the rule must come first, in a statement with sums over partitions")
    expr, goals = goal.expr, []
    for (name, sum_), entry in zip(unknowns.convolutions.items(), step["values"], strict=True):
        if entry is not None:
            value, by_size = scope.expr(entry["value"]), entry["by_size"]
            own = {sum_.size, sum_.blocks, *sum_.totals.values()}
            require(not any(binders(value)), "the value holds a sum")
            require(not unknowns.indices(value), "the value depends on one block")
            require(not any(call.name.startswith(BLOCKS) for call in nodes(value, Call)), "the value is not explicit")
            # The induction is for generic real entries, so no others may be tied to them.
            is_tied = unknowns.new_reals(value) - own and not own.isdisjoint(ring.reals)
            require(not is_tied, "the value holds other real entries")
            # Where an equation fixes a real total, the value must be continuous in it.
            region = goal.cell.given(ring.variables[sum_.size] - ring.variables[sum_.blocks] * sum_.least)
            is_continuous = not unknowns.fixed or _is_polynomial(value, own.intersection(ring.reals), region)
            require(is_continuous, "the value may not be continuous in a total that is fixed")
            is_alike = not moves(sum_.factor, unknowns.moving_with(ring.variables[sum_.position]))
            require(not by_size or (is_alike and sum_.least > 0), "the terms cannot be weighted by size")
            goals += convolution_goals(sum_, value, by_size, goal)
            expr = with_value(expr, name, sum_, value)
    require_defined(expr, goal.cell)
    return [*goals, Goal(expr, goal.cell)]
