"""The checker. It trusts this package and `terms`, and imports nothing of the search."""

import json
from typing import Any

from ..terms.deadline import seconds, tick, time_limit
from .convolution_rule import against_unknown_divisors
from .limit_rules import require_sides_defined
from .rules import apply
from .statements import FORMAT, VERSION, goal_of, read_statement, require

# Seconds. Checking a proof takes a fraction of the time that finding it did.
TIMEOUT = 20


def replay(certificate: Any) -> None:
    """Follow the proof, depth first, and raise at the first step that fails."""
    require(set(certificate) == {"format", "version", "statement", "proof"}, "unknown or missing fields")
    require(certificate["format"] == FORMAT, "not a certificate")
    require(type(certificate["version"]) is int and 1 <= certificate["version"] <= VERSION, "an unknown version")
    sides, cell, scope = read_statement(certificate["statement"])
    require_sides_defined(
        sides, cell, scope, certificate["proof"], against_unknown_divisors(scope, certificate["proof"])
    )
    waiting = [goal_of(sides, cell, scope.relation)]
    for step in certificate["proof"]:
        require(waiting, "steps follow the end of the proof")
        tick()
        waiting += reversed(apply(waiting.pop(), step, scope))
    require(not waiting, "the proof stops with goals open")


def check(certificate: Any, timeout: float | None = TIMEOUT) -> bool:
    """Whether this JSON-ready certificate is seen, within `timeout` seconds, to prove the statement that it holds.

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
    with time_limit(seconds(timeout)):
        try:
            replay(json.loads(json.dumps(certificate)))
        except Exception:  # Whatever goes wrong with a malformed certificate, it proves nothing.
            return False
    return True
