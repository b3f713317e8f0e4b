"""From a verdict to the lines of its proof.

The certificate is replayed, so each equation that is shown is a goal of the checker's, or follows from one by naming
its parts. Nothing here is trusted: the certificate is the proof, and this is how it reads.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Protocol

import sympy

from ...checker.statements import goal_of, quotients, read_statement
from ...notation.random_counts import ModelSymbol
from ...text import sign_of
from ...text.writing.prose import Formula, Line, Spelled
from . import calculus_steps, case_steps, citing_steps, sign_steps, sum_steps
from .lettering import Lettering
from .stages import Stage, Told, branches

BY_DERIVATION = "By the general derivation for Gibbs partitions, with the weights of the model,"

# These steps speak of parts of their goal, so it is shown first.
_ON_THE_GOAL = [sum_steps.telescope, sum_steps.gather, sum_steps.swap, citing_steps.rewrite, citing_steps.replace]
_ON_THE_GOAL += [citing_steps.limit, sign_steps.compare, sign_steps.restate, sign_steps.logarithms]
_OTHERS = [case_steps.split, case_steps.residues, case_steps.equal, sum_steps.induction, sum_steps.far_limit]
_OTHERS += [citing_steps.cite, citing_steps.series, citing_steps.define, citing_steps.under_limit]
_OTHERS += [citing_steps.compositions, sign_steps.bound, sign_steps.ascend, sign_steps.descend]
_OTHERS += [calculus_steps.integrate, calculus_steps.exchange, calculus_steps.restart, calculus_steps.rescale]
_OTHERS += [calculus_steps.antiderivative, calculus_steps.differentiate, calculus_steps.derivatives]
SENTENCES: dict[str, Callable[[Stage], Told]] = {tell.__name__: tell for tell in (*_ON_THE_GOAL, *_OTHERS)}
SENTENCES |= {"algebra": case_steps.routine, "signs": case_steps.routine}


class Proved(Protocol):
    """What the proof needs of a verdict."""

    @property
    def statement(self) -> sympy.Rel: ...
    @property
    def domain(self) -> str: ...
    @property
    def certificate(self) -> dict[str, Any] | None: ...


def formula_of(statement: sympy.Rel) -> Formula:
    return Formula(statement.args, (sign_of(statement),))


def _told(stage: Stage) -> Told:
    if stage.cell.is_empty:
        return
    tell = case_steps.routine if stage.branch.is_routine else SENTENCES[stage.step["rule"]]
    if tell is case_steps.routine or tell in _ON_THE_GOAL:
        if (statement := stage.statement()) and statement.is_trivial:
            yield from [] if stage.is_stated else [stage.say("Then the two sides are the same.")]
            return
        if not stage.is_stated:
            yield stage.show("It remains to show", display=statement)
    yield from tell(stage)


def certificate_lines(certificate: dict[str, Any], is_stated: bool = True) -> Iterator[Line]:
    """The proof of a certificate's statement, which the reader may have seen already."""
    statement = certificate["statement"]
    sides, cell, scope = read_statement(statement)
    lettering = Lettering(statement, scope)
    root = branches(goal_of(sides, cell, scope.relation), certificate["proof"], scope)
    stage = Stage(root, lettering, cell, is_stated=is_stated)
    if not root.is_routine:
        yield Line(("Both sides are defined on the whole domain.",))
        for name, floor in quotients(statement).items():
            yield Line(("Write ", lettering.of_tree(name), " for ", lettering.of_tree(floor), "."))
        if floors := len(quotients(statement)):  # Their bounds are then shown with each equation.
            stage = replace(stage, known=replace(cell, inequalities=cell.inequalities[2 * floors :]))
    if is_stated and (shown := stage.statement()) and shown.is_trivial:
        yield Line(("The two sides are the same, once they are written out.",))
    waiting: list[Line | Stage] = [stage]
    while waiting:
        if isinstance(each := waiting.pop(), Line):
            yield each
        else:
            waiting += reversed(list(_told(each)))


def claim_lines(title: str, verdict: Proved) -> Iterator[Line]:
    if (claim := formula_of(verdict.statement)).is_trivial:
        yield Line((title, " The two sides are the same formula."))
        return
    yield Line((title,), claim)
    if verdict.domain:
        yield Line(("for ", Spelled(verdict.domain), "."))


def lemma_lines(lemmas: Sequence[Proved]) -> Iterator[Line]:
    shown = (lemma for lemma in lemmas if not formula_of(lemma.statement).is_trivial)
    for number, lemma in enumerate(shown, 1):
        yield from claim_lines(f"Lemma {number}.", lemma)
        if lemma.certificate:
            yield from (line.indented() for line in certificate_lines(lemma.certificate))


def derivation_lines(statement: sympy.Rel, derived: sympy.Rel) -> Iterator[Line]:
    """What each side that speaks of a model is, in formulas."""
    for pair in zip(statement.args, derived.args, strict=True):
        if not (meaning := Formula(pair)).is_trivial and pair[0].has(ModelSymbol):
            yield Line((BY_DERIVATION,), meaning)
