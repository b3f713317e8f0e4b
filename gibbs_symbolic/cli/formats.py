"""Values and verdicts as text and as JSON."""

from typing import Any

import sympy

import gibbs_symbolic as gs

from ..arithmetic import decimal_text
from ..text import link_text, whole_text

_DECIMAL_DIGITS = 15
_LONGEST_SHOWN = 1000  # characters of a fraction: a dozen lines of a terminal
_END_DIGITS = 12


def value_record(value: Any, digits: int | None) -> dict[str, str | None]:
    """Both fields are text, because a reader of floats would lose digits, and turn 1e-5000 into 0."""
    value = sympy.Integer(value) if isinstance(value, int) else value
    if value.is_Float:
        return {"exact": None, "decimal": decimal_text(value, digits or _DECIMAL_DIGITS)}
    return {"exact": whole_text(value), "decimal": _decimal(value)}


def value_text(value: Any, digits: int | None, full: bool) -> str:
    """The exact value with a decimal beside it. Unless ``full``, the middle of a very long fraction is left out."""
    exact, decimal = value_record(value, digits).values()
    if exact is None:
        return str(decimal)
    if not full and len(exact) > _LONGEST_SHOWN and (isinstance(value, int) or value.is_Rational):
        return f"{'/'.join(map(_shortened, exact.split('/')))}  ({decimal}; --full shows every digit)"
    return exact if decimal in (None, "inf", f"{exact}.0") else f"{exact}  ({decimal})"


def point_record(point: dict[str, Any] | None) -> dict[str, str] | None:
    return None if point is None else {str(name): whole_text(x) for name, x in point.items()}


def verdict_record(verdict: Any, with_steps: bool = False) -> dict[str, Any]:
    return {
        "status": verdict.status,
        "read_as": link_text(verdict.statement),
        "latex": gs.latex(verdict.statement, tidy=False),
        "domain": verdict.domain,
        "conditions": list(verdict.conditions),
        "counterexample": point_record(verdict.counterexample),
        "reason": verdict.reason,
        "steps": list(verdict.steps) if verdict.certificate and with_steps else [],
        "certificate": verdict.certificate,
    }


def _decimal(value: sympy.Expr) -> str | None:
    if value.is_Rational:
        return decimal_text(value, _DECIMAL_DIGITS)
    if value in (sympy.oo, -sympy.oo):
        return str(float(value))
    if value.free_symbols:
        return None
    try:
        return decimal_text(gs.evaluate(value, digits=_DECIMAL_DIGITS), _DECIMAL_DIGITS)
    except gs.GibbsError:  # the exact expression is still the answer
        return None


def _shortened(number: str) -> str:
    if len(number) <= 4 * _END_DIGITS:
        return number
    return f"{number[:_END_DIGITS]}...[{len(number.lstrip('-')):,} digits]...{number[-_END_DIGITS:]}"
