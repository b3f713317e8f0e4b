"""Guessing the values of sums over compositions. The checker's rule proves a guess by taking off the last part."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

from ...checker.convolution_rule import convolution_goals, with_value
from ...checker.rules import Step
from ...checker.statements import Scope
from ...checker.unknowns import Convolution
from ...errors import Inapplicable
from ...terms.block_factors import by_monomials, moves, normal_terms
from ...terms.cases import Cases, Goal
from ...terms.collect import rational
from ...terms.expressions import factors_of, mul, nodes, reciprocal, substitute
from ...terms.polynomials import Poly
from ...terms.syntax import Call, Entry, Expr, Falling, Gamma, Power, Rising
from ..statements.json_trees import tree
from .termwise import seems_zero


def _ratio(sum_: Convolution, goal: Goal) -> tuple[Poly, Poly] | None:
    """The top and the bottom of f(c + 1)/f(c), if that is rational."""
    ring = goal.cell.ring
    cell = goal.cell.given(ring.variables[sum_.part] - sum_.least, ring.variables[sum_.position] - 1)
    terms = normal_terms(sum_.factor, cell, ()) or []
    if len(terms) != 1 or (ratio := rational(terms[0].shifted({sum_.part: 1}) / terms[0])) is None:
        return None
    top, bottom = ring.number(ratio.scale), ring.one
    for poly, exponent in ratio.polys():
        for _ in range(abs(exponent)):
            top, bottom = (top * poly, bottom) if exponent > 0 else (top, bottom * poly)
    return top, bottom


def _total(sum_: Convolution, x: Poly) -> Poly | None:
    """The sum over the blocks of something linear in their entries."""
    ring = x.ring
    totals = {ring.variables[entry]: ring.variables[total] for entry, total in sum_.totals.items()}
    totals[ring.one] = ring.variables[sum_.blocks]
    parts = by_monomials(x, {*sum_.totals, sum_.position})
    return ring.total(c * totals[monomial] for monomial, c in parts.items()) if parts.keys() <= totals.keys() else None


def _from_ratio(sum_: Convolution, goal: Goal) -> Iterator[Expr]:
    """With d = c - least and g(d) = u(u + h)...(u + (d - 1)h), the factors g(d)/d! and g(d)/(d + 1)! are known.

    The first is the binomial or exponential series, whose powers are of its kind. The second gives Stirling numbers.
    """
    if (ratio := _ratio(sum_, goal)) is None:
        return
    ring, (top, bottom), c = goal.cell.ring, ratio, sum_.part
    least, k = ring.number(sum_.least), ring.variables[sum_.blocks]
    spare, d = ring.variables[sum_.size] - k * least, ring.variables[c] - least
    first = Power(substitute(sum_.factor, {c: least}), k)
    if (terms := normal_terms(first.base, goal.cell, ())) and not (terms[0].factors or terms[0].powers or terms[1:]):
        first = Power(ring.number(terms[0].scale), k)
    for offset in (1, 2):
        line = top * (d + offset) / bottom
        if moves(ring.poly(line.bottom), ring.integers) or line.degree(c) > 1:
            continue
        u, h = line.substitute({c: least}), line.slope(c)
        if offset == 1 and (total := _total(sum_, u)) is not None:
            power = Falling(total, spare, ring.one) if h.whole == -1 else Rising(total, spare, h)
            yield mul(first, power, reciprocal(Gamma(spare + 1), ring))
        elif offset == 2 and h.is_constant:
            scale, alpha, step = (h, 1 - u / h, ring.one) if h else (u, ring.minus_one, ring.zero)
            number = Entry((spare + k, k, alpha, ring.zero, step), "stirling")
            yield mul(first, Power(scale, spare), Gamma(k + 1), number, reciprocal(Gamma(spare + k + 1), ring))


def _for_trees(sum_: Convolution, goal: Goal) -> Iterator[Expr]:
    """The factor c^(c - 1) x^c/c! counts rooted trees, and its convolution counts forests."""
    ring = goal.cell.ring
    if sum_.least == 1 and any(
        moves(x.base, [sum_.part]) and moves(x.exponent, [sum_.part]) for x in nodes(sum_.factor, Power)
    ):
        n, k = ring.variables[sum_.size], ring.variables[sum_.blocks]
        first, second = (substitute(sum_.factor, {sum_.part: ring.number(c)}) for c in (1, 2))
        growth = Power(mul(n, second, reciprocal(first, ring)), n - k)
        yield mul(Power(first, k), growth, k, reciprocal(mul(n, Gamma(n - k + 1)), ring))


def _from_other_side(name: str, sum_: Convolution, scope: Scope) -> Iterator[Expr]:
    """If one side is a multiple of the sum, and each of its arguments holds a variable of its own."""
    ring = scope.ring
    for side, other in (scope.sides, scope.sides[::-1]):
        factors = factors_of(side)
        call = next((x for x in factors if isinstance(x, Call) and x.name == name), None)
        if call is None:
            continue
        value, arguments = mul(other, *(reciprocal(x, ring) for x in factors if x is not call)), list(call.arguments)
        new = [sum_.size, sum_.blocks, *sum_.totals.values()]
        for place in reversed(range(len(new))):
            x = arguments[place]
            if (v := next((v for v in x.variables if v not in new and x.slope(v).whole == 1), None)) is not None:
                change = {v: ring.variables[v] - x + ring.variables[new[place]]}
                value, arguments = substitute(value, change), [each.substitute(change) for each in arguments]
        yield value


def _guesses(name: str, sum_: Convolution, goal: Goal, scope: Scope) -> list[Expr]:
    """Those that obey the recurrence at a few points."""
    found = []
    for guesses in (_from_ratio(sum_, goal), _for_trees(sum_, goal), _from_other_side(name, sum_, scope)):
        with suppress(Cases, Inapplicable):
            for value in guesses:
                if all(map(seems_zero, convolution_goals(sum_, value, False, goal))):
                    found.append(value)
    return found


def _entry(sum_: Convolution, value: Expr, is_usual: bool) -> dict[str, Any]:
    """Weighting by size is the usual way for Stirling numbers, and the second one for the rest."""
    return {"value": tree(value), "by_size": sum_.least > 0 and is_usual == any(nodes(value, Entry))}


def convolution_steps(goal: Goal, scope: Scope) -> Iterator[Step]:
    """The first step of a proof about sums over partitions."""
    if scope.unknowns is None or goal != scope.first_goal:
        return
    found = [(sum_, _guesses(name, sum_, goal, scope)) for name, sum_ in scope.unknowns.convolutions.items()]
    for is_usual, choice in product((True, False), (0, -1)) if any(values for _, values in found) else ():
        entries = [_entry(sum_, values[choice], is_usual) if values else None for sum_, values in found]
        yield {"rule": "compositions", "values": entries}


def with_convolutions_summed(goal: Goal, scope: Scope) -> Goal:
    """An expression with a guess for each sum over partitions. Nothing is proved."""
    expr = goal.expr
    for name, sum_ in scope.unknowns.convolutions.items() if scope.unknowns else ():
        if any(call.name == name for call in nodes(expr, Call)):
            if not (values := _guesses(name, sum_, goal, scope)):
                raise Inapplicable("the factor of a sum over partitions is not of a kind that is known")
            expr = with_value(expr, name, sum_, values[0])
    return Goal(expr, goal.cell)
