"""Verdicts as JSON."""

from typing import Any

from ..text import latex, whole_text


def verdict_record(verdict: Any) -> dict[str, Any]:
    point = verdict.counterexample
    return {
        "status": verdict.status,
        "read_as": " = ".join(map(whole_text, verdict.statement.args)),
        "latex": latex(verdict.statement, tidy=False),
        "domain": verdict.domain,
        "conditions": list(verdict.conditions),
        "counterexample": None if point is None else {str(name): whole_text(x) for name, x in point.items()},
        "reason": verdict.reason,
        "steps": list(verdict.steps) if verdict.certificate else [],
        "certificate": verdict.certificate,
    }
