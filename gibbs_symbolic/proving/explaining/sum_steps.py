"""The sentences for recurrences and for sums that telescope."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from ...checker.rules import gathered
from ...errors import Inapplicable
from ...terms.cancellation import Algebra
from ...terms.cases import Goal, in_every_case
from ...terms.cells import Cell
from ...terms.expressions import (
    add,
    body_at,
    factors_of,
    flatten,
    fresh_index,
    has_sum,
    limit_over,
    mul,
    nodes,
    substitute,
    subtract,
    sum_over,
    terms_of,
    variables_of,
)
from ...terms.polynomials import Poly
from ...terms.syntax import Call, Expr, Power, Sum
from ...text.writing.prose import Formula, Part, listed
from .case_steps import cases
from .stages import Stage, Told, is_negative, tidied

Operator = list[tuple[Expr, Mapping[int, Poly]]]
"""The coefficients of a recurrence, each with the point at which it takes the sequence."""


def _applied(operator: Operator, expr: Expr) -> Expr:
    return add(*(mul(coefficient, substitute(expr, point)) for coefficient, point in operator))


def _vanishes(expr: Expr, cell: Cell) -> bool:
    def require_zero(goal: Goal) -> None:
        if Algebra(goal.cell).residual(goal.expr):
            raise Inapplicable("the terms do not cancel")

    with suppress(Inapplicable):
        in_every_case(Goal(expr, cell), require_zero)
        return True
    return False


def _why_not_zero(stage: Stage, lead: Expr, cell: Cell) -> list[Part]:
    """The end of a sentence: the sign of each factor, or else what the checker has found of it."""
    bases = (x.base if isinstance(x, Power) else x for x in factors_of(lead))
    factors = dict.fromkeys(y for x in bases for y in ([f for f, _ in x.factors[1]] if isinstance(x, Poly) else [x]))
    generic: list[Part] = []
    others: list[Part] = []
    signs, unknown = [], []
    for x in factors:
        if isinstance(x, Poly) and (cell.implies(x, strict=True) or cell.implies(-x, strict=True)):
            sign = ">" if cell.implies(x, strict=True) else "<"
            signs.append(stage.formula((x, cell.ring.zero), sign, cell))
        elif isinstance(x, Call):
            unknown.append(stage.of(x, cell))
        else:
            (generic if isinstance(x, Poly) and x.has_parameters else others).append(stage.of(x, cell))
    reasons: list[list[Part]] = [listed(filter(None, signs))] if signs else []
    if unknown:
        reasons.append(["we assume that of ", *listed(unknown)])
    if others:
        reasons.append(["no such point is a zero of ", *listed(others, " or ")])
    if generic:
        reasons.append(
            ["only isolated values of the parameters, which continuity covers, are zeros of ", *listed(generic, " or ")]
        )
    return [part for i, reason in enumerate(reasons) for part in (", and " if i else ", since ", *reason)] + ["."]


def starts(stage: Stage, count: int, short: Expr | None, sides: tuple[Expr, ...] = ()) -> Told:
    """The first goals that an induction leaves. `sides` are the names of its two sides, and then the second's value."""
    for position in range(count):
        start = stage.then(position, short)
        if start.cell.is_empty:
            continue
        some = list(cases(start.branch))
        if not (sides and start.branch.is_routine and len(some) == 1):
            yield from stage.aside(position, "At the start we need", short=short)
            continue
        *names, value = sides
        branch = some[0]
        while branch.step["rule"] == "equal":
            value = substitute(
                value, {stage.scope.variable(branch.step["variable"]): stage.scope.integer(branch.step["value"])}
            )
            branch = branch.parts[0]
        yield start.show(
            "At the start the terms cancel, and", display=start.formula((*names, tidied(value, branch.goal.cell)))
        )


def _with_named_terms(stage: Stage, sums: list[tuple[Expr, Sum]]) -> tuple[Stage, list[Expr], list[Formula | None]]:
    """The sums with a name for each summand, and the definitions of those names."""
    short, definitions = [], []
    for coefficient, node in sums:
        k = fresh_index(stage.goal.expr, stage.cell)
        body = body_at(node, stage.cell.ring.variables[k])
        stage, call, definition = stage.define("F", (*stage.moving, k), body)
        short.append(mul(sum_over(k, node.low, node.high, call), coefficient))
        definitions.append(definition)
    return stage, short, definitions


def induction(stage: Stage) -> Told:
    scope, step, ring, inner = stage.scope, stage.step, stage.cell.ring, stage.branch.parts[-1].goal.cell
    lead = scope.expr(step["lead"])
    operator: Operator = [(lead, {})]
    for coefficient, shift in step["earlier"]:
        point = {scope.variable(name): scope.names[name] + scope.integer(by) for name, by in shift.items()}
        operator.append((scope.expr(coefficient), point))
    if len(operator) == 1:
        yield from starts(stage, len(step["where"]), None)
        yield stage.say("Multiply by ", stage.of(lead), ", which is not zero", *_why_not_zero(stage, lead, inner))
        yield stage.then()
        return

    moving = tuple(sorted({v for _, point in operator for v in point}))
    parts, rest = flatten(stage.goal.expr, replace(stage.cell, inequalities=()))
    if not parts:
        rest = ring.zero
    sign = ring.minus_one if parts and all(is_negative(c) for c, _ in parts) else ring.one
    stage, sums, definitions = _with_named_terms(replace(stage, moving=moving), [(mul(sign, c), x) for c, x in parts])
    value, total = mul(ring.minus_one, sign, rest), add(*sums) if sums else stage.goal.expr
    is_stirling = "stirling" in {getattr(node, "head", "") for node in nodes(stage.goal.expr, tuple)}
    stage, left, definition = stage.define("UA" if is_stirling else "SUA", moving, total)
    definitions.append(definition)
    right: Expr = value
    if variables_of(value).intersection(moving):
        stage, right, definition = stage.define("TWZ", moving, value, is_left=False)
        definitions.append(definition)
    for i, definition in enumerate(definitions):
        yield stage.show(*["Write"] * (not i), display=definition)
    measure = stage.field("measure").as_coeff_Add()[1]
    yield stage.say("We show ", stage.formula((left, right)) or "that they agree", " by induction on ", measure, ".")
    names = (left, right) if isinstance(right, Call) and right is not value else (left,)
    yield from starts(stage, len(step["where"]), subtract(left, right, ring), (*names, value))

    driven = _applied(operator, right)
    if not has_sum(value) and _vanishes(_applied(operator, value), inner):
        driven = ring.zero
        if len(names) > 1:
            yield stage.show("By algebra,", display=stage.formula((_applied(operator, right), driven), cell=inner))
    recurrence = stage.formula((_applied(operator, left), driven), cell=inner)
    yield stage.show("The step is the recurrence", display=recurrence)
    if stage.of(lead).is_Number:
        why: list[Part] = [" is ", stage.of(lead), "."]
    else:
        why = [" is not zero", *_why_not_zero(stage, lead, inner)]
    yield stage.say("It gives ", stage.of(left), " from earlier values, as its leading coefficient", *why)
    if not stage.branch.parts[-1].is_routine:
        yield stage.say("To prove the recurrence:")
    short = mul(sign, subtract(_applied(operator, total), driven, ring))
    yield replace(stage.then(short=short, is_stated=True), depth=stage.depth + 1)


def _in_names(stage: Stage) -> Goal:
    """The goal in the names that are defined, if its sums stand there as they do in the goal itself."""
    if stage.short is not None:
        ranges = ([(x.low, x.high) for _, x in flatten(expr, stage.cell)[0]] for expr in (stage.short, stage.goal.expr))
        if next(ranges) == next(ranges):
            return stage.goal._replace(expr=stage.short)
    return stage.goal


def span(stage: Stage) -> Formula:
    """The range of a step's index."""
    if stage.step["high"] is None:
        return Formula((stage.field("index"), stage.field("low")), (">=",))
    return Formula((stage.field("low"), stage.field("index"), stage.field("high")), ("<=", "<="))


def telescope(stage: Stage) -> Told:
    ring, scope = stage.cell.ring, stage.scope
    k, low, high, summand, rest = gathered(_in_names(stage), stage.step, scope)
    inside, index = stage.cell.between(k, low, high), ring.variables[k]
    sign = ring.minus_one if is_negative(terms_of(summand)[0]) else ring.one
    g, remainder = scope.expr(stage.step["antidifference"]), scope.expr(stage.step["remainder"])
    remainder = tidied(remainder, inside) if remainder is not ring.zero and not has_sum(remainder) else remainder
    right, ends = mul(sign, remainder), [] if remainder is ring.zero else [sum_over(k, low, high, remainder)]
    if g is not ring.zero:
        wider = stage.cell.between(k, low, None if high is None else high + 1)
        stage, call, definition = stage.define("G", (*stage.moving, k), tidied(mul(sign, g), wider), cell=wider)
        yield stage.show("Take the certificate", display=definition)
        right = add(right, subtract(substitute(call, {k: index + 1}), call, ring))
        end = limit_over(ring, k, call) if high is None else substitute(call, {k: high + 1})
        ends.append(mul(sign, subtract(end, substitute(call, {k: low}), ring)))
    if not inside.is_empty:
        first = stage.then(0, subtract(summand, mul(sign, right), ring), is_stated=True)
        termwise = (
            first.statement()
            if g is ring.zero and remainder is ring.zero
            else stage.formula((mul(sign, summand), right), cell=inside)
        )
        if not (termwise and termwise.is_trivial):
            yield stage.show("Term by term," if g is ring.zero else "Then the summands telescope:", display=termwise)
            yield replace(first, depth=stage.depth + 1)
        else:
            yield stage.say("Term by term, the two sides are the same.")
    after = stage.then(short=add(*ends, rest), is_stated=True)
    if (left := after.statement()) and left.is_trivial:
        yield stage.say("Add this up over ", span(stage), ". Nothing else is left.")
        return
    words = " At the ends it remains to show" if g is not ring.zero else " It remains to show"
    yield stage.show("Add this up over ", span(stage), f".{words}", display=left)
    yield after


def gather(stage: Stage) -> Told:
    yield stage.say("Take the terms with ", span(stage), " as one sum.")
    yield stage.then()


def swap(stage: Stage) -> Told:
    yield stage.say("Exchange the sum over ", span(stage), " with the finite sum inside it.")
    yield stage.then()


def far_limit(stage: Stage) -> Told:
    v, scale = stage.scope.variable(stage.step["variable"]), stage.scope.expr(stage.step["scale"])
    x = stage.field("variable")
    stage, call, definition = stage.define("D", [v], mul(scale, stage.goal.expr))
    yield stage.show("Multiply the difference of the sides by a factor that is not zero, and write", display=definition)
    ahead = substitute(call, {v: call.arguments[0] + 1})
    yield from stage.aside(0, "This has period 1 in ", x, ":", short=subtract(ahead, call, stage.cell.ring))
    yield stage.say(
        "So it equals its limit as ", x, " grows. There each series is its first term, by dominated convergence."
    )
    yield stage.then()
