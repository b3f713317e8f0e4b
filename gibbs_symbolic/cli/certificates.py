"""Files of certificates: one certificate, or a list with one for each link of a chain of equations."""

import json
from pathlib import Path
from typing import Any

import sympy

import gibbs_symbolic as gs

from ..errors import GibbsError
from ..proving.statements.readback import to_expr
from ..text import whole_text
from .exits import write_new


def save(certificates: list[Any], path: Path) -> None:
    text = json.dumps(certificates[0] if len(certificates) == 1 else certificates)
    write_new(path, text + "\n")


def checked(path: Path) -> list[dict[str, str]] | None:
    """What the file proves, or None if it is rejected."""
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise GibbsError(f"{path} is not a certificate, since it cannot be read as JSON: {error}") from None
    certificates = content if isinstance(content, list) and content else [content]
    return [_claim(each["statement"]) for each in certificates] if all(map(gs.check, certificates)) else None


def _claim(statement: dict[str, Any]) -> dict[str, str]:
    """Read from the certificate itself, since a valid one may prove something other than its file's name says."""
    symbols = {name: sympy.Symbol(name) for name in statement["integers"] + statement["parameters"]}

    def text(tree: Any) -> str:
        return whole_text(to_expr(tree, symbols, frozenset(statement["integers"])))

    domain = [f"{name} {'integer' if name in statement['integers'] else 'real'}" for name in symbols]
    domain += [f"the entries of {name} {kind}" for name, kind in statement.get("sequences", {}).items()]
    domain += [f"{text(form)} {relation} 0" for relation, form in statement["assuming"]]
    for name, known in statement["weights"].items():
        domain.append(f"{name} obeys the backward recursion for alpha = {text(known['alpha'])}")
        domain += [f"{name}(1, 1) = 1"] * known["starts_at_one"]
    sign = statement.get("relation", "=")
    return {"statement": f"{text(statement['lhs'])} {sign} {text(statement['rhs'])}", "domain": ", ".join(domain)}
