"""From the JSON trees of a certificate back to SymPy expressions."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import sympy

from ...arithmetic import exact
from ...notation import connection
from ...notation.partition_sums import sum_compositions, sum_multiplicities
from ...notation.sums import over_range
from .json_trees import Tree
from .translation import FLOOR, HEADS, ROWS, ZETA


@lru_cache(maxsize=4096)
def _both(holds: Any, condition: Any) -> Any:
    """Two conditions, as one if one implies the other. SymPy is slow to find that, so it is asked only where it may."""
    if condition is not sympy.true and holds.free_symbols != condition.free_symbols and holds.free_symbols:
        return holds & condition
    return (holds & condition).simplify()


def _piecewise(form: Any, yes: Any, no: Any) -> Any:
    """One flat list of cases, unless that would join conditions."""
    constant, rest = form.as_coeff_Add()
    holds = rest >= -constant
    first, second = (part.args if isinstance(part, sympy.Piecewise) else [(part, sympy.true)] for part in (yes, no))
    cases = [(value, _both(holds, condition)) for value, condition in first]
    if any(isinstance(condition, (sympy.And, sympy.Or)) for _, condition in cases):
        cases = [(yes, holds)]
    return sympy.Piecewise(*cases, *second)


def to_expr(tree: Tree, symbols: Mapping[str, sympy.Symbol], integers: frozenset[str]) -> Any:
    """The SymPy expression of a tree. A gamma of integer variables is written as a factorial."""
    if isinstance(tree, (int, str)):
        # The checker's names for entries and totals of sequences, such as n[k + 1], speak for themselves.
        return sympy.Integer(tree) if isinstance(tree, int) else symbols.get(tree, sympy.Symbol(tree.lstrip("%")))
    head, *arguments = tree
    if head == "number":
        return exact(arguments[0], "a number")
    if head == "integral":
        name, low, high, body = arguments
        x = sympy.Dummy("x") if name[0] == "%" else sympy.Symbol(name)
        ends = (
            sign * sympy.oo if end is None else to_expr(end, symbols, integers) for sign, end in ((-1, low), (1, high))
        )
        return sympy.Integral(to_expr(body, {**symbols, name: x}, integers - {name}), (x, *ends))
    if head in ("sum", "limit", "prod"):
        symbols = {arguments[0]: sympy.Symbol(arguments[0]), **symbols}
        integers |= {arguments[0]}
    parts = [sympy.oo if part is None else to_expr(part, symbols, integers) for part in arguments[head == "call" :]]
    for function, row in ROWS.items():
        count = len(row.indices) + len(row.parameters)
        if (head, *parts[count:]) == row.stored:
            return function(*parts[:count])
    match head:
        case "stirling":
            n, k, alpha, r, step = parts
            return connection(n, k, -step, -alpha, -r)
        case "call" if arguments[0] == ZETA:
            is_large = parts[0].is_Integer and abs(parts[0]) > 1000  # SymPy would write out a Bernoulli number.
            return sympy.EulerGamma if parts[0] == 1 else sympy.zeta(parts[0], evaluate=not is_large)
        case "call" if arguments[0] == FLOOR:
            return sympy.floor(*parts)
        case "call":
            return symbols.get(f"{arguments[0]}()", sympy.Function(arguments[0]))(*parts)
        case "sum":
            return over_range(sympy.Sum, parts[3], (parts[0], parts[1], parts[2]))
        case "derivative":
            return sympy.Derivative(parts[2], (parts[0], parts[1]))
        case "prod":
            return over_range(sympy.Product, parts[3], (parts[0], parts[1], parts[2]))
        case "compositions":
            return sum_compositions(parts[4], arguments[0], *parts[1:4])
        case "multiplicities":
            return sum_multiplicities(parts[2], arguments[0], parts[1])
        case "limit":
            return sympy.Limit(parts[1], parts[0], sympy.oo)
        case "if":
            return _piecewise(*parts)
        case "remainder":
            cases = [(part, sympy.Eq(sympy.Mod(parts[0], len(parts) - 1), r)) for r, part in enumerate(parts[1:-1])]
            return sympy.Piecewise(*cases, (parts[-1], True))
        case "gamma":
            whole = all(c.is_Integer for c in parts[0].as_coefficients_dict().values())
            counts = {symbols[name] for name in integers if name in symbols}
            return sympy.factorial(parts[0] - 1) if whole and parts[0].free_symbols <= counts else sympy.gamma(parts[0])
    return {**HEADS, "^": sympy.Pow, "harmonic": sympy.harmonic}[head](*parts)
