"""Expressions as the prover holds them: a polynomial, or a tuple ``(head, *arguments)``.

Nothing here evaluates or cancels, so an expression that is undefined stays undefined under substitution.
A sum's index is numbered above that of every sum inside it, so substitution never captures one.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..errors import OutOfScope, TooLarge
from .cells import Cell
from .deadline import tick
from .polynomials import MAX_NESTING, Poly, Ring, raw_power

Expr = Poly | tuple[Any, ...]

# A sum of at most this many terms is written out. Certificates of version 1 rely on the figure.
SHORT_SUM = 8


class Sum(NamedTuple):
    """``high`` is `None` for an infinite sum."""

    head: str
    bound: int
    low: Poly
    high: Poly | None
    body: Expr

    def at(self, value: Poly) -> Expr:
        return substitute(self.body, {self.bound: value})

    @property
    def length(self) -> int | None:
        """The number of terms, if that is a fixed number."""
        count = None if self.high is None or not self.low.is_integer else (self.high - self.low + 1).whole
        return None if count is None or count < 0 else count

    def written_out(self) -> Expr:
        tick()
        return add(self.low.ring.zero, *(self.at(self.low + i) for i in range(self.length or 0)))


def _join(head: str, parts: tuple[Expr, ...]) -> tuple[list[Poly], list[Expr]]:
    flat = [x for part in parts for x in (part[1:] if isinstance(part, tuple) and part[0] == head else (part,))]
    return [x for x in flat if isinstance(x, Poly)], [x for x in flat if not isinstance(x, Poly)]


def add(*parts: Expr) -> Expr:
    polys, others = _join("+", parts)
    if polys and ((total := polys[0].ring.total(polys)) or not others):
        others.append(total)
    return others[0] if len(others) == 1 else ("+", *others)


def mul(*parts: Expr) -> Expr:
    polys, others = _join("*", parts)
    kept = [*(poly for poly in polys if poly.whole != 1), *others] or polys[:1]
    return kept[0] if len(kept) == 1 else ("*", *kept)


def subtract(left: Expr, right: Expr, ring: Ring) -> Expr:
    return add(left, -right if isinstance(right, Poly) else mul(ring.minus_one, right))


def as_poly(expr: Expr) -> Poly | None:
    """The expression multiplied out, if it is a polynomial whose denominators hold parameters only."""
    if isinstance(expr, Poly):
        return expr
    if expr[0] not in ("+", "*", "^"):
        return None
    parts = []
    for argument in expr[1:]:
        if (part := as_poly(argument)) is None:
            return None
        parts.append(part)
    first, ring = parts[0], parts[0].ring
    if expr[0] == "+":
        return ring.total(parts)
    if expr[0] == "*":
        for part in parts[1:]:
            first *= part
        return first
    exponent = parts[1].whole
    if exponent is None or abs(exponent) > 64 or (exponent < 0 and not (first and first.is_constant)):
        return None
    top, bottom = raw_power(first.top, abs(exponent)), raw_power(first.bottom, abs(exponent))
    return ring.poly(top, bottom) if exponent >= 0 else ring.poly(bottom, top)


def divisors(expr: Expr) -> list[Expr]:
    """What an expression that `as_poly` accepts divides by. Multiplying it out may cancel these."""
    return [part[1] for part in walk(expr) if isinstance(part, tuple) and part[0] == "^" and part[2].constant < 0]


def polynomial(expr: Expr) -> Poly:
    if (poly := as_poly(expr)) is None:
        raise OutOfScope("an exponent, a limit or an argument of a function is not a polynomial")
    return poly


def walk(expr: Any) -> Iterator[Expr]:
    """The expression and all its parts."""
    if isinstance(expr, Poly):
        yield expr
    elif isinstance(expr, tuple):
        yield expr
        for argument in expr[1:]:
            yield from walk(argument)


def has_sum(expr: Expr) -> bool:
    return any(isinstance(part, Sum) for part in walk(expr))


def variables_of(expr: Expr) -> set[int]:
    return {variable for part in walk(expr) if isinstance(part, Poly) for variable in part.variables}


def substitute(expr: Any, values: Mapping[int, Poly]) -> Any:
    if isinstance(expr, Poly):
        return expr.substitute(values)
    if not isinstance(expr, tuple):
        return expr
    if expr[0] in ("sum", "limit") and expr[1] in values:
        values = {variable: value for variable, value in values.items() if variable != expr[1]}
    arguments = [substitute(argument, values) for argument in expr[1:]]
    return bound_sum(*arguments) if expr[0] == "sum" else (expr[0], *arguments)


def bound_sum(index: int, low: Poly, high: Poly | None, body: Expr) -> Expr:
    node = Sum("sum", index, low, high, body)
    return node.written_out() if node.length is not None and node.length <= SHORT_SUM else node


def bound_index(ring: Ring, depth: int) -> int:
    if depth >= MAX_NESTING:
        raise TooLarge(f"sums are nested more than {MAX_NESTING} deep")
    return ring.bound[depth]


def _bind(ring: Ring, variable: int, body: Expr) -> tuple[int, Expr]:
    inner = [part[1] for part in walk(body) if isinstance(part, tuple) and part[0] in ("sum", "limit")]
    index = bound_index(ring, max(inner) + 1 - ring.bound.start if inner else 0)
    return index, substitute(body, {variable: ring.variables[index]})


def sum_over(variable: int, low: Poly, high: Poly | None, body: Expr) -> Expr:
    index, body = _bind(low.ring, variable, body)
    return bound_sum(index, low, high, body)


def limit_over(ring: Ring, variable: int, body: Expr) -> Expr:
    """The limit as the variable runs to infinity through the integers."""
    return ("limit", *_bind(ring, variable, body))


def fresh_index(expr: Expr, cell: Cell) -> int:
    used = variables_of(expr) | cell.variables
    for variable in cell.ring.open:
        if variable not in used:
            return variable
    raise TooLarge(f"sums are nested more than {MAX_NESTING} deep")


def flatten(expr: Expr, cell: Cell) -> tuple[list[tuple[Expr, Sum]], Expr]:
    """Write the expression as the total of coefficient times sum, left to right, and a rest."""
    ring = cell.ring
    if isinstance(expr, Poly):
        return [], expr
    if isinstance(expr, Sum):
        return [(ring.one, expr)], ring.zero
    head, *arguments = expr
    if head == "+":
        pieces = [flatten(argument, cell) for argument in arguments]
        return [part for parts, _ in pieces for part in parts], add(*(rest for _, rest in pieces))
    if head == "if" and (cell.implies(expr[1]) or cell.implies(-expr[1], strict=True)):
        return flatten(expr[2] if cell.implies(expr[1]) else expr[3], cell)
    if head == "^" and expr[2].whole in (2, 3):
        head, arguments = "*", [expr[1]] * expr[2].whole
    for i, argument in enumerate(arguments if head == "*" else []):
        parts, rest = flatten(argument, cell)
        if parts:
            others = arguments[:i] + arguments[i + 1 :]
            more, rest = ([], rest) if rest is ring.zero else flatten(mul(rest, *others), cell)
            return [(mul(coefficient, *others), node) for coefficient, node in parts] + more, rest
    return [], expr
