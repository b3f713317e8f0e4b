"""From the links of a statement, as its author wrote them, to claims and one verdict."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import sympy

from ..terms.deadline import seconds, time_limit
from ..text import is_named_quantity, link_text, sign_of, whole_text
from ..text.displays import Display
from .statements.arguments import statement_of
from .statements.claims import Claim
from .statements.entries import forms
from .verdicts import Verdict, worst

Decide = Callable[[Claim], Verdict]


def decide_links(
    lhs: Any, rhs: Any, assuming: Any, timeout: float | None, decide: Decide, define: Sequence[str] = ()
) -> Verdict:
    display = statement_of(lhs, rhs, assuming, define)
    return worst_link(display, timeout, lambda link, conditions: decide_link(link, conditions, decide))


def worst_link(display: Display, timeout: float | None, judge: Callable[[sympy.Rel, list[Any]], Verdict]) -> Verdict:
    """The verdict on the worst link, with those on all the links of a chain. Each link has the whole time."""
    verdicts = []
    for link, conditions in display.links:
        with time_limit(seconds(timeout)):
            if name := next(filter(is_named_quantity, sympy.preorder_traversal(link)), None):
                reason = f"the link {link_text(link)} was not checked, since {whole_text(name)} is only a name"
                verdicts.append(Verdict("undecided", link, "", reason, cause="out of scope"))
            else:
                verdicts.append(judge(link, list(conditions)))
    return replace(worst(verdicts), links=tuple(verdicts) if len(verdicts) > 1 else (), unchecked=display.unchecked)


def decide_link(link: sympy.Rel, conditions: list[Any], decide: Decide) -> Verdict:
    exact = []
    for form in forms(link.lhs, link.rhs, conditions):
        verdict = decide(Claim(form.lhs, form.rhs, form.conditions, sign_of(link)))
        if verdict or (form.is_exact and verdict.status == "refuted"):
            return verdict
        exact += [verdict] * form.is_exact
    return exact[0]
