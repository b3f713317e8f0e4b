"""The checker. It trusts this package and `terms`, and imports nothing of the search."""

import json
from typing import Any

from ..terms.algebra import require_defined
from .rules import RULES
from .statements import FORMAT, VERSION, goal_of, read_statement, require


def replay(certificate: Any) -> None:
    """Follow the proof, depth first, and raise at the first step that fails."""
    require(set(certificate) == {"format", "version", "statement", "proof"}, "unknown or missing fields")
    require(certificate["format"] == FORMAT, "not a certificate")
    require(certificate["version"] == VERSION and certificate["version"] is not True, "an unknown version")
    sides, cell, scope = read_statement(certificate["statement"])
    for side in sides:
        require_defined(side, cell)
    waiting = [goal_of(sides, cell)]
    for step in certificate["proof"]:
        require(waiting, "steps follow the end of the proof")
        waiting += reversed(RULES[step["rule"]](waiting.pop(), step, scope))
    require(not waiting, "the proof stops with goals open")


def check(certificate: Any) -> bool:
    """Whether this JSON-ready certificate proves the statement that it holds.

    >>> import gibbs_symbolic as gs
    >>> from sympy import Sum, Symbol, binomial
    >>> n, k = Symbol("n", integer=True, nonnegative=True), Symbol("k")
    >>> certificate = gs.prove(Sum(binomial(n, k), (k, 0, n)), 2**n).certificate
    >>> gs.check(certificate)
    True
    >>> certificate["statement"]["rhs"] = ["^", 3, "n"]
    >>> gs.check(certificate)
    False
    """
    try:
        replay(json.loads(json.dumps(certificate)))
    except Exception:  # Whatever goes wrong with a malformed certificate, it proves nothing.
        return False
    return True
