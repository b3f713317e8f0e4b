"""The sentences for steps that bring in an equation: a theorem, a lemma, a limit, or the value of a convolution."""

from ...checker.citing import instance
from ...checker.series_rules import known_series
from ...checker.theorems import THEOREMS
from ...terms.expressions import fresh_index, sum_over
from ...terms.syntax import Expr, Mul
from ...text.writing.prose import Formula
from .stages import Stage, Told

_SERIES = {
    "exp": "the exponential series",
    "binomial": "the binomial series",
    "log": "the logarithmic series",
    "gauss": "Gauss's theorem",
}


def _by(stage: Stage, title: str, sides: tuple[Expr, Expr]) -> Told:
    if not ((display := stage.formula(sides)) and display.is_trivial):
        yield stage.show(f"By {title},", display=display)
        if (multiple := stage.field("multiple")) not in (1, -1):
            yield stage.say("Use this, multiplied by ", multiple, ".")
    yield stage.then()


def cite(stage: Stage) -> Told:
    name, arguments = stage.step["name"], list(map(stage.scope.poly, stage.step["arguments"]))
    return _by(stage, THEOREMS[name].title, instance(name, arguments, stage.cell))


def series(stage: Stage) -> Told:
    name, arguments = stage.step["name"], list(map(stage.scope.argument, stage.step["arguments"]))
    k = fresh_index(Mul(tuple(arguments)), stage.cell)
    low, term, value = known_series(name, k, arguments)
    return _by(stage, _SERIES[name], (sum_over(k, low, None, term), value))


def rewrite(stage: Stage) -> Told:
    yield from stage.aside(0, "First we show")
    yield stage.say("Take that equation from the one to be proved.")
    yield stage.then()


def replace(stage: Stage) -> Told:
    yield from stage.aside(0, "One of the sums has a value:")
    yield stage.say("Put that value in its place.")
    yield stage.then()


def define(stage: Stage) -> Told:
    yield stage.say(f"Write each term of the {stage.step['name'].capitalize()} sequence as the sum that defines it.")
    yield stage.then()


def limit(stage: Stage) -> Told:
    yield stage.say("Take each limit from the asymptotic expansion of its terms.")
    yield stage.then()


def under_limit(stage: Stage) -> Told:
    for position in range(len(stage.branch.parts) - 1):
        yield from stage.aside(position, "For large ", stage.field("index"), ", a sum under the limit has a value:")
    yield stage.say("Put that under the limit.")
    yield stage.then()


def compositions(stage: Stage) -> Told:
    assert stage.scope.unknowns
    pairs = zip(stage.scope.unknowns.convolutions.items(), stage.step["values"], strict=True)
    for i, ((name, sum_), entry) in enumerate(pair for pair in pairs if pair[1] is not None):
        size, blocks = (stage.cell.ring.variables[v] for v in (sum_.size, sum_.blocks))
        cell = stage.cell.given(blocks - 1, size - blocks * sum_.least)
        whole = stage.lettering.of_tree(["call", name, *(cell.ring.names[v] for v in (sum_.size, sum_.blocks))])
        value = stage.of(stage.scope.expr(entry["value"]), cell)
        claim = Formula((whole, value), where=stage.lettering.conditions(cell, stage.known))
        yield stage.show("By induction on the number of parts,", display=claim)
        yield from stage.aside(2 * i, "For one part this is")
        weighted = ", which may be weighted by its size, as the parts are alike" * bool(entry["by_size"])
        yield from stage.aside(2 * i + 1, f"For one part more, add up over the last part{weighted}:")
    yield stage.say("Put that value in.")
    yield stage.then()
