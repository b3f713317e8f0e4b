"""Building expressions, and substituting in them.

Nothing here evaluates or cancels, so an expression that is undefined stays undefined under substitution.
A sum's index is numbered above that of every sum inside it, so substitution never captures one.
"""

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any, TypeVar

from ..errors import Inapplicable
from .cells import Cell
from .deadline import tick
from .polynomials import MAX_NESTING, Poly, Ring, raw_power
from .syntax import Add, Binder, Derivative, Expr, If, Integral, Limit, Log, Mul, NestedLog, Power, Sum

T = TypeVar("T")

# A sum of at most this many terms is written out. Certificates of version 1 rely on the figure.
SHORT_SUM = 8


def terms_of(expr: Expr) -> tuple[Expr, ...]:
    return expr.terms if isinstance(expr, Add) else (expr,)


def factors_of(expr: Expr) -> tuple[Expr, ...]:
    return expr.factors if isinstance(expr, Mul) else (expr,)


def add(*parts: Expr) -> Expr:
    flat = [x for part in parts for x in terms_of(part)]
    polys, others = [x for x in flat if isinstance(x, Poly)], [x for x in flat if not isinstance(x, Poly)]
    kept = (*others, total) if polys and ((total := polys[0].ring.total(polys)) or not others) else tuple(others)
    return kept[0] if len(kept) == 1 else Add(kept)


def mul(*parts: Expr) -> Expr:
    flat = [x for part in parts for x in factors_of(part)]
    polys = [x for x in flat if isinstance(x, Poly)]
    kept = (*(x for x in polys if x.whole != 1), *(x for x in flat if not isinstance(x, Poly))) or tuple(polys[:1])
    return kept[0] if len(kept) == 1 else Mul(kept)


def subtract(left: Expr, right: Expr, ring: Ring) -> Expr:
    return add(left, -right if isinstance(right, Poly) else mul(ring.minus_one, right))


def reciprocal(expr: Expr, ring: Ring) -> Expr:
    return Power(expr, ring.minus_one)


def as_poly(expr: Expr) -> Poly | None:
    """The expression multiplied out, if it is a polynomial whose denominators hold parameters only."""
    match expr:
        case Poly():
            return expr
        case Add(parts) | Mul(parts):
            polys = []
            for part in parts:
                if (poly := as_poly(part)) is None:
                    return None
                polys.append(poly)
            return polys[0].ring.total(polys) if isinstance(expr, Add) else reduce(Poly.__mul__, polys)
        case Power(base, exponent) if (power := exponent.whole) is not None and abs(power) <= 64:
            if (poly := as_poly(base)) is not None and (power >= 0 or (poly and poly.is_constant)):
                top, bottom = raw_power(poly.top, abs(power)), raw_power(poly.bottom, abs(power))
                return poly.ring.poly(top, bottom) if power >= 0 else poly.ring.poly(bottom, top)
    return None


def logarithm(expr: Expr) -> Expr:
    return NestedLog(expr) if (poly := as_poly(expr)) is None else Log(poly)


def divisors(expr: Expr) -> list[Expr]:
    """What an expression that `as_poly` accepts divides by. Multiplying it out may cancel these."""
    return [power.base for power in nodes(expr, Power) if power.exponent.constant < 0]


def polynomial(expr: Expr) -> Poly:
    if (poly := as_poly(expr)) is None:
        raise Inapplicable("an exponent, a limit or an argument of a function is not a polynomial")
    return poly


def nodes(expr: Any, *kinds: type[T]) -> Iterator[T]:
    """The parts of these kinds, outer ones first. It looks through tuples of expressions too."""
    waiting = [expr]
    while waiting:
        if isinstance(part := waiting.pop(), kinds):
            yield part
        if isinstance(part, tuple):
            waiting += reversed(part)


def binders(expr: Expr) -> Iterator[Binder]:
    return nodes(expr, Sum, Limit)


def has_sum(expr: Expr) -> bool:
    return any(nodes(expr, Sum))


def variables_of(*exprs: Expr | None) -> set[int]:
    return {variable for poly in nodes(exprs, Poly) for variable in poly.variables}


def integers_in(expr: Expr, ring: Ring) -> list[int]:
    """The free integer variables, in order."""
    return sorted(v for v in variables_of(expr) if v in ring.integers)


def substitute(expr: Any, values: Mapping[int, Poly]) -> Any:
    if isinstance(expr, Poly):
        return expr.substitute(values)
    if not isinstance(expr, tuple):
        return expr
    if isinstance(expr, (Sum, Limit)) and expr.bound in values:
        values = {variable: value for variable, value in values.items() if variable != expr.bound}
    if isinstance(expr, Integral) and expr.variable in values:
        values = {variable: value for variable, value in values.items() if variable != expr.variable}
    if isinstance(expr, Derivative) and any(v in expr.x.ring.reals or x.has_parameters for v, x in values.items()):
        raise Inapplicable("a substitution of real values in a derivative")
    result = tuple.__new__(type(expr), [substitute(field, values) for field in expr])
    return unless_short(result) if isinstance(result, Sum) else result


def body_at(node: Binder, index: Poly) -> Expr:
    tick()
    return substitute(node.body, {node.bound: index})


def written_out(node: Sum) -> Expr:
    """A sum of a fixed length, term by term."""
    if node.length is None:
        raise Inapplicable("a sum whose length is not fixed cannot be written out")
    return add(node.low.ring.zero, *(body_at(node, node.low + i) for i in range(node.length)))


def unless_short(node: Sum) -> Expr:
    return written_out(node) if node.length is not None and node.length <= SHORT_SUM else node


def bound_index(ring: Ring, depth: int) -> int:
    if depth >= MAX_NESTING:
        raise Inapplicable(f"sums are nested more than {MAX_NESTING} deep")
    return ring.bound[depth]


def _bind(ring: Ring, variable: int, body: Expr) -> tuple[int, Expr]:
    index = bound_index(ring, max((ring.bound.index(inner.bound) + 1 for inner in binders(body)), default=0))
    return index, substitute(body, {variable: ring.variables[index]})


def sum_over(variable: int, low: Poly, high: Poly | None, body: Expr) -> Expr:
    index, body = _bind(low.ring, variable, body)
    return unless_short(Sum(index, low, high, body))


def limit_over(ring: Ring, variable: int, body: Expr, like: Limit | None = None) -> Expr:
    """A limit through the integers, or of the same kind as another."""
    return Limit(*_bind(ring, variable, body), *((like.real, like.bounded) if like else ()))


def _divided_out(expr: Any, v: int) -> Any:
    """The same expression, in which no polynomial has this parameter in its bottom."""
    if not any(poly.is_fraction and poly.bottom.degrees()[v] for poly in nodes(expr, Poly)):
        return expr
    match expr:
        case Poly():
            return mul(expr.ring.poly(expr.top), reciprocal(expr.ring.poly(expr.bottom), expr.ring))
        case Add(parts) | Mul(parts):
            return type(expr)(tuple(_divided_out(part, v) for part in parts))
        case Log(x) | NestedLog(x):
            return NestedLog(_divided_out(x, v))
        case Power(base, exponent) if _divided_out(exponent, v) is exponent:
            return Power(_divided_out(base, v), exponent)
    raise Inapplicable("a limit in a parameter that stands below the line in an argument")


def limit_along(ring: Ring, v: int, index: int, expr: Expr) -> Expr:
    """The limit as a variable goes up in steps of 1. The index is a variable that is not in use."""
    far = {v: ring.variables[v] + ring.variables[index]}
    return limit_over(ring, index, substitute(_divided_out(expr, v), far))


def fresh_index(expr: Expr, cell: Cell) -> int:
    used = variables_of(expr) | cell.variables
    for variable in cell.ring.open:
        if variable not in used:
            return variable
    raise Inapplicable(f"sums are nested more than {MAX_NESTING} deep")


def flatten(expr: Expr, cell: Cell) -> tuple[list[tuple[Expr, Sum]], Expr]:
    """Write the expression as the total of coefficient times sum, left to right, and a rest."""
    ring = cell.ring
    match expr:
        case Sum():
            return [(ring.one, expr)], ring.zero
        case Add(terms):
            pieces = [flatten(term, cell) for term in terms]
            return [part for parts, _ in pieces for part in parts], add(*(rest for _, rest in pieces))
        case If(form, yes, no) if cell.implies(form) or cell.implies(-form, strict=True):
            return flatten(yes if cell.implies(form) else no, cell)
        case Power(base, exponent) if exponent.whole in (2, 3):
            factors = (base,) * exponent.offset
        case Mul(factors):
            pass
        case _:
            factors = ()
    for i, factor in enumerate(factors):
        parts, rest = flatten(factor, cell)
        if parts:
            others = factors[:i] + factors[i + 1 :]
            more, rest = ([], rest) if rest is ring.zero else flatten(mul(rest, *others), cell)
            return [(mul(coefficient, *others), node) for coefficient, node in parts] + more, rest
    return [], expr
