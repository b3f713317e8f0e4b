"""Writing the prover's expressions as the JSON trees of a certificate."""

from collections.abc import Mapping, Sequence
from typing import Any

from flint import fmpq, fmpq_mpoly

from ...checker.statements import names_in
from ...errors import OutOfScope
from ...terms.expressions import nodes
from ...terms.polynomials import EULER, Poly
from ...terms.syntax import Add, ByRemainder, Call, Entry, Expr, Integral, Limit, Mul, Power, Sum

Tree = Any


def number_tree(value: fmpq) -> Tree:
    """Large and fractional numbers are text, which every JSON reader keeps whole."""
    return int(value.p) if value.q == 1 and value.p.bit_length() < 53 else ["number", str(value)]


def joined(head: str, parts: list[Tree], empty: int) -> Tree:
    return empty if not parts else parts[0] if len(parts) == 1 else [head, *parts]


def _raw_tree(raw: fmpq_mpoly, names: Sequence[Tree]) -> Tree:
    monomials = []
    for exponents, c in raw.terms():
        powers = [name if e == 1 else ["^", name, int(e)] for name, e in zip(names, exponents, strict=True) if e]
        monomials.append(joined("*", powers if c == 1 else [number_tree(c), *powers], 1))
    return joined("+", monomials, 0)


def tree(expr: Expr) -> Tree:
    match expr:
        case Poly():
            names = [["exp", 1] if name == EULER else name for name in expr.ring.names]
            top = _raw_tree(expr.top, names)
            return ["*", top, ["^", _raw_tree(expr.bottom, names), -1]] if expr.is_fraction else top
        case Power(Poly() as base, exponent) if base is base.ring.e:
            return ["exp", tree(exponent)]
        case Call(name, arguments):
            return [expr.head, name, *map(tree, arguments)]
        case Sum(bound, low, high, body):
            return [expr.head, low.ring.names[bound], tree(low), None if high is None else tree(high), tree(body)]
        case Integral(variable, low, high, body):
            ends = (None if end is None else tree(end) for end in (low, high))
            return [expr.head, next(nodes(body, Poly)).ring.names[variable], *ends, tree(body)]
        case Limit(bound, body, real, bounded):
            kind = [real, bounded] if real or bounded else []
            return [expr.head, next(nodes(body, Poly)).ring.names[bound], tree(body), *kind]
        case ByRemainder(x, values):
            return [expr.head, *map(tree, (x, *values))]
        case Add(parts) | Mul(parts) | Entry(parts):
            return [expr.head, *map(tree, parts)]
    return [expr.head, *(tree(field) for field in expr if isinstance(field, Expr))]


def renamed(node: Tree, values: Mapping[str, Tree]) -> Tree:
    """Put trees in the place of names."""
    if not isinstance(node, list) or node[0] == "number" or not values:
        return values.get(node, node) if isinstance(node, str) else node
    binds = node[0] in ("sum", "prod", "limit", "integral", "derivative")
    if binds and any(node[1] in (name, *names_in(value)) for name, value in values.items()):
        raise OutOfScope(f"{node[1]} is used both as a bound variable and as another symbol")
    kept = 2 if binds or node[0] in ("call", "compositions", "multiplicities") else 1
    return [*node[:kept], *(renamed(part, values) for part in node[kept:])]


def size(node: Tree, known: dict[int, int]) -> int:
    """The number of parts when written out. A branch that several cases share is counted once, and then recalled."""
    if isinstance(node, list) and id(node) not in known:
        known[id(node)] = sum(size(part, known) for part in node)
    return known[id(node)] if isinstance(node, list) else 1
