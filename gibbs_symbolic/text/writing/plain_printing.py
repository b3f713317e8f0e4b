"""Plain text out."""

import re
from collections.abc import Mapping
from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from ...arithmetic import fraction_text
from ...terms.letters import unused_names
from ..algebra import replaced


class _WholePrinter(StrPrinter):
    def _print(self, expr: Any, **options: Any) -> str:
        """A long rational would print itself briefly."""
        return fraction_text(expr) if isinstance(expr, sympy.Rational) else str(super()._print(expr, **options))

    def _print_AppliedUndef(self, call: Any) -> str:
        """A name such as E[K_n] has no arguments, and needs no brackets."""
        return str(self._print_Function(call) if call.args else call.name)

    def _print_hyper(self, series: Any) -> str:
        above, below = (self.stringify(parameters, ", ") for parameters in series.args[:2])
        return f"hyper([{above}], [{below}], {self._print(series.argument)})"

    def _print_Limit(self, limit: Any) -> str:
        *arguments, side = limit.args
        is_plain = arguments[2].is_infinite or side.name == "+-"
        return f"limit({self.stringify(arguments, ', ')})" if is_plain else str(super()._print_Limit(limit))


class _ProofPrinter(_WholePrinter):
    def _print_Exp1(self, expr: Any) -> str:
        return "exp(1)"

    def _as_ordered_terms(self, expr: Any, order: Any = None) -> list[Any]:
        is_arranged = any(getattr(call, "is_shorthand", False) for call in expr.atoms(sympy.Function))
        terms = list(expr.args if is_arranged else expr.as_ordered_terms())
        first = next((term for term in terms if not term.could_extract_minus_sign()), terms[0])
        terms.remove(first)
        return [first, *terms]


def proof_text(expr: Any) -> str:
    """`whole_text`, with n - k for -k + n, and with the terms of a recurrence in the order that they were given in."""
    return str(_ProofPrinter().doprint(expr))


def whole_text(expr: Any) -> str:
    """Plain text with every digit."""
    return str(_WholePrinter().doprint(expr))


def assignments_text(point: Mapping[str, Any]) -> str:
    """The values at a point, as in ``n = 2, V(n, k) = 1/n``."""
    return ", ".join(" = ".join(_assignment(name, value)) for name, value in point.items())


def _assignment(name: str, value: Any) -> tuple[str, str]:
    if not isinstance(value, sympy.Lambda):
        return name, whole_text(value)
    taken = {x.name for x in value.expr.atoms(sympy.Symbol) - {*value.variables}}
    letters = unused_names(taken, "i", "nk" if len(value.variables) == 2 else "ij")
    variables = {x: sympy.Symbol(next(letters)) for x in value.variables}
    return f"{name.removesuffix('()')}({', '.join(map(str, variables.values()))})", whole_text(
        replaced(value.expr, variables)
    )


def one_line(text: str) -> str:
    """The text with no character that could start a line of a report, or steer a terminal."""
    return "".join(sign if sign.isprintable() else "?" for sign in " ".join(text.split()))


def markdown_text(text: str) -> str:
    """Words that Markdown shows as they are."""
    return re.sub(r"[\\`*_\[\]<>&$|#~{}]", r"\\\g<0>", text)
