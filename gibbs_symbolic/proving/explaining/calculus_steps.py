"""The sentences for integrals and derivatives. Each shows the one that its step replaces, and what that equals."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import sympy

from ...checker.rules import apply
from ...errors import Inapplicable
from ...terms.calculus import FORMULAS, with_first
from ...terms.cases import Cases, Goal
from ...terms.cells import Cell
from ...terms.syntax import Expr
from ...text.writing.prose import Part
from .stages import Stage, Told, tidied


def _replacement(stage: Stage, *words: Part, is_value: bool = False) -> Told:
    found: list[Goal] = []

    def note(node: Any, cell: Cell) -> Expr:
        found.append(Goal(node, cell))
        return node

    display = None
    with suppress(Cases, Inapplicable):
        with_first(stage.goal.expr, stage.cell, note)
        node, cell = found[0]
        value = apply(found[0], stage.step, stage.scope)[-1].expr
        display = stage.formula((node, tidied(value, cell) if is_value else value), cell=cell)
    if not (display and display.is_trivial):
        yield stage.show(*words, display=display)
    yield stage.then()


def _new_variable(stage: Stage) -> list[Part]:
    name, power = stage.step["change"]
    u, c = sympy.Symbol("u"), stage.of(stage.scope.poly(power))
    new = {"power": u**c, "exp": sympy.exp(-c * u), "log": -sympy.log(u), "odds": u / (1 - u)}
    return [", with a change of variable from ", u, " to ", new[name]] if name in new else []


def integrate(stage: Stage) -> Told:
    return _replacement(stage, f"By {FORMULAS[stage.step['by']]}", *_new_variable(stage), ",", is_value=True)


def exchange(stage: Stage) -> Told:
    return _replacement(stage, "Integrate a finite sum term by term:")


def restart(stage: Stage) -> Told:
    return _replacement(stage, "Take both limits of an integral from ", stage.field("start"), ":")


def rescale(stage: Stage) -> Told:
    return _replacement(stage, "By a linear change of variable,")


def antiderivative(stage: Stage) -> Told:
    scope, x = stage.scope, stage.scope.variable("#x")
    if stage.step["antiderivative"] == 0:
        if not stage.branch.parts[0].is_routine:
            yield from stage.aside(0, "The integrands are related by")
        yield from _replacement(stage, "By linearity,")
        return
    named, _, definition = stage.define("G", [x], scope.expr(stage.step["antiderivative"]))
    yield stage.show("Take the antiderivative", display=definition)
    rest = ", but for multiples of other integrands" * bool(stage.step["others"])
    yield from named.aside(0, f"Its derivative is the integrand{rest}:")
    yield from _replacement(replace(stage, names=named.names), "So, from its values at the limits,", is_value=True)


def differentiate(stage: Stage) -> Told:
    return _replacement(stage, "Differentiate:", is_value=True)


def derivatives(stage: Stage) -> Told:
    j = stage.scope.variable(stage.step["index"])
    stage, call, definition = stage.define("G", [j], stage.scope.expr(stage.step["value"]))
    yield stage.show("Write", display=definition)
    yield stage.say("By induction, ", stage.of(call), " is the derivative of order ", stage.field("index"), ".")
    yield from stage.aside(0, "The start is at order ", stage.field("start"), ":")
    yield from stage.aside(1, "The derivative of each is the next:")
    yield from _replacement(stage, "So")
