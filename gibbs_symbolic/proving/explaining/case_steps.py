"""The sentences for cases and for algebra. Cases that need nothing more are folded into one line."""

from collections.abc import Iterator
from dataclasses import replace

from ...terms.cases import Signed
from ...terms.cells import Cell
from ...terms.expressions import nodes, substitute
from ...terms.syntax import Limit
from ...text.writing.prose import Formula, Part, listed
from .stages import Branch, Stage, Told

_MOST_LISTED = 4


def cases(branch: Branch) -> Iterator[Branch]:
    """The branches that are left after a run of splits, but for those with no points."""
    waiting = [branch]
    while waiting:
        if (branch := waiting.pop()).step["rule"] == "split":
            waiting += reversed(branch.parts)
        elif not branch.goal.cell.is_empty:
            yield branch


def case_words(stage: Stage, cell: Cell) -> list[Part]:
    """What sets a case apart from the rest of the stage's cell."""
    return listed(stage.lettering.conditions(cell, stage.cell))


def _each_case(stage: Stage, some: list[Branch], joint: str) -> list[Part]:
    words = (case_words(stage, branch.goal.cell) for branch in some)
    return [part for each in words for part in (joint, *each)][1:]


def _why(stage: Stage) -> str:
    why = "the signs of the terms show it" if isinstance(stage.goal, Signed) else "the terms cancel"
    return why + ", once each limit is taken from its asymptotic expansion" * any(nodes(stage.goal.expr, Limit))


def routine(stage: Stage) -> Told:
    some = list(cases(stage.branch))
    how: list[Part] = []
    if len(some) > 1:
        few = len(some) <= _MOST_LISTED
        how = [", in each case: ", *_each_case(stage, some, "; ")] if few else [f", in each of {len(some)} cases"]
    elif some and some[0].step["rule"] == "residues":
        how = [", for each remainder of ", replace(stage, branch=some[0]).field("variable")]
        how += [f" modulo {some[0].step['modulus']}"]
    yield stage.say(f"Here {_why(stage)}", *how, ".")


def split(stage: Stage) -> Told:
    some = list(cases(stage.branch))
    easy, hard = [x for x in some if x.is_routine], [x for x in some if not x.is_routine]
    if len(easy) > _MOST_LISTED:
        yield stage.say(f"In {len(easy)} cases, which are all but those below, {_why(stage)}.")
    elif easy:
        yield stage.say("If ", *_each_case(stage, easy, ", or if "), f", {_why(stage)}.")
    for branch in hard:
        words = case_words(stage, branch.goal.cell)
        if len(hard) > 1:
            yield stage.say("Case ", *words, ".")
        elif words:
            yield stage.say("Now let ", *words, ".")
        yield replace(stage, branch=branch, depth=stage.depth + (len(hard) > 1))


def residues(stage: Stage) -> Told:
    x, modulus = stage.field("variable"), stage.step["modulus"]
    known = replace(stage.known, inequalities=tuple(each for each in stage.known.inequalities if each.form.is_constant))
    easy = [modulus * x + r for r, branch in enumerate(stage.branch.parts) if branch.is_routine]
    if easy:
        yield stage.say("With ", *listed(easy, " or "), " in the place of ", x, f", {_why(stage)}.")
    for r, branch in enumerate(stage.branch.parts):
        if not branch.is_routine:
            yield from replace(stage, known=known, moving=()).aside(
                r, "With ", modulus * x + r, " in the place of ", x, ", we need"
            )


def equal(stage: Stage) -> Told:
    v, value = stage.scope.variable(stage.step["variable"]), stage.scope.integer(stage.step["value"])
    yield stage.say("Put ", Formula((stage.field("variable"), stage.field("value"))), ".")
    short = None if stage.short is None or v in stage.hidden else substitute(stage.short, {v: value})
    yield replace(
        stage.then(short=short, is_stated=stage.is_stated), moving=tuple(each for each in stage.moving if each != v)
    )
