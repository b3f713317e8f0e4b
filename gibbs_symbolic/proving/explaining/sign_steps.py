"""The sentences for the steps of an inequality."""

from ...checker.theorems.inequalities import BOUNDS
from ...terms.expressions import mul, substitute, subtract
from .stages import Stage, Told
from .sum_steps import span, starts


def compare(stage: Stage) -> Told:
    yield from stage.aside(0, "Compare the sums term by term:")
    yield from stage.aside(1, "Beside the terms with ", span(stage), ", this is left:")


def restate(stage: Stage) -> Told:
    yield from stage.aside(0, "The difference of the sides can be written otherwise, since")
    yield stage.then()


def logarithms(stage: Stage) -> Told:
    yield from stage.aside(0, "One side is positive:")
    yield from stage.aside(1, "So is the other:")
    yield stage.say("So compare their logarithms.")
    yield stage.then()


def bound(stage: Stage) -> Told:
    row = BOUNDS[stage.step["name"]]
    smaller, larger, *_ = row.at(*map(stage.scope.poly, stage.step["arguments"]))
    yield stage.show(f"By {row.title},", display=stage.formula((smaller, larger), "<="))
    multiple = stage.field("multiple")
    times = [] if multiple == 1 else [", multiplied by ", multiple, ", which is not negative"]
    is_strict = getattr(stage.goal, "strict", False) and not getattr(stage.then().goal, "strict", False)
    yield stage.say("Use this", *times, "." + " Here it is strict." * is_strict)
    yield stage.then()


def ascend(stage: Stage) -> Told:
    v, ratio = stage.scope.variable(stage.step["variable"]), stage.scope.expr(stage.step["ratio"])
    stage, call, definition = stage.define("D", [v], stage.goal.expr)
    yield stage.show(
        "Use induction on ", stage.field("variable"), ", with the difference of the sides", display=definition
    )
    yield from starts(stage, len(stage.step["where"]), call)
    earlier = mul(ratio, substitute(call, {v: call.arguments[0] - 1}))
    if stage.field("ratio").free_symbols:
        yield from stage.aside(-2, "The step has a factor of the right sign:")
    yield from stage.aside(-1, "The step is", short=subtract(call, earlier, stage.cell.ring))


def descend(stage: Stage) -> Told:
    v, scale = stage.scope.variable(stage.step["variable"]), stage.scope.expr(stage.step["scale"])
    if stage.field("scale").free_symbols:
        yield from stage.aside(0, "This factor is positive:")
    stage, call, definition = stage.define("D", [v], mul(scale, stage.goal.expr))
    yield stage.show("Write, for a positive multiple of the difference of the sides,", display=definition)
    yield from stage.aside(1, "Its limit as ", stage.field("variable"), " grows is not negative:")
    ahead = substitute(call, {v: call.arguments[0] + 1})
    yield from stage.aside(2, "It falls toward that limit:", short=subtract(call, ahead, stage.cell.ring))
