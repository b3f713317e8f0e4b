"""From the links of a statement, as its author wrote them, to claims and one verdict."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import sympy

from ..terms.deadline import seconds, time_limit
from ..text import is_named_quantity, whole_text
from .statements.arguments import statement_of
from .statements.claims import Claim
from .statements.entries import forms
from .verdicts import Verdict, worst

Decide = Callable[[Claim], Verdict]


def decide_links(lhs: Any, rhs: Any, assuming: Any, timeout: float | None, decide: Decide) -> Verdict:
    """The verdict on the worst link, with those on all the links of a chain. Each link has the whole time."""
    links, conditions = statement_of(lhs, rhs, assuming)
    verdicts = []
    for left, right in links:
        with time_limit(seconds(timeout)):
            verdicts.append(_decide_link(left, right, conditions, decide))
    return replace(worst(verdicts), links=tuple(verdicts)) if len(verdicts) > 1 else verdicts[0]


def _decide_link(lhs: Any, rhs: Any, conditions: list[Any], decide: Decide) -> Verdict:
    if name := next(
        (call for side in (lhs, rhs) for call in sympy.preorder_traversal(side) if is_named_quantity(call)), None
    ):
        link = f"{whole_text(lhs)} = {whole_text(rhs)}"
        reason = f"the link {link} was not checked, since {whole_text(name)} is only a name"
        return Verdict("undecided", sympy.Eq(lhs, rhs, evaluate=False), "", reason)
    exact = []
    for form in forms(lhs, rhs, conditions):
        verdict = decide(Claim(form.lhs, form.rhs, form.conditions))
        if verdict or (form.is_exact and verdict.status == "refuted"):
            return verdict
        exact += [verdict] * form.is_exact
    return exact[0]
