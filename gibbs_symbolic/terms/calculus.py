"""Integrals and derivatives as wholes: when one is defined, and where it stands in an expression."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from ..errors import Inapplicable
from .cases import Cases, Split, UndefinedOn
from .cells import Cell
from .changes_of_variable import Change, changes, spans
from .euler_integrals import piece_value
from .expressions import add, body_at, flatten, fresh_index, mul, nodes, sum_over, variables_of
from .integral_ends import require_integrable
from .integrands import sign_of
from .normal_form import Reader
from .polynomials import Poly
from .special_integrals import by_bessel, by_logarithm
from .syntax import Add, Call, Derivative, Expr, If, Integral, Limit, Mul, Power, Sum

T = TypeVar("T")

# The formulas that give an integral its value: their names in certificates, and in a verdict's `cites`.
FORMULAS = {
    "euler": "Euler's beta and gamma integrals",
    "series": "Euler's beta integral, term by term with Abel's limit theorem",
    "hurwitz": "the integrals of Euler's gamma and Hurwitz's zeta function, with Lerch's formulas",
    "bessel": "the integral of Bessel's function K, with its finite form at half an odd order",
}


def has_calculus(expr: Expr) -> bool:
    return any(nodes(expr, Integral, Derivative))


def inside_of(node: Integral, cell: Cell) -> Cell:
    """The cell with the variable of integration between the limits, if their order is known and they are linear."""
    x = cell.ring.variables[node.variable]
    low, high = node.low, node.high
    if low is not None and high is not None and not sign_of(high - low, cell) > 0:
        if not sign_of(high - low, cell):
            return cell
        low, high = high, low
    return cell.given(*([] if low is None else [x - low]), *([] if high is None else [high - x]), strict=True)


def _is_free_inside(node: object, x: Poly) -> bool:
    """Whether it is a single integral that holds x in its limits at most. Its derivative needs no value for it."""
    return isinstance(node, Integral) and not has_calculus(node.body) and x.variables[0] not in variables_of(node.body)


def with_first(expr: Expr, cell: Cell, replace: Callable[[Any, Cell], Expr]) -> Expr:
    """Replace the first integral or derivative that holds no other, by what it equals on the cell where it stands.

    The two agree for generic parameters. That is enough inside another integral, and inside another derivative.
    """
    match expr:
        case Integral() | Derivative() if not has_calculus(expr.body):
            return replace(expr, cell)
        case Derivative(x, _, body) if all(_is_free_inside(inner, x) for inner in nodes(body, Integral, Derivative)):
            return replace(expr, cell)
        case Integral():
            return expr._replace(body=with_first(expr.body, inside_of(expr, cell), replace))
        case Derivative():
            return expr._replace(body=with_first(expr.body, cell, replace))
        case Add(parts) | Mul(parts):
            i = next(i for i, part in enumerate(parts) if has_calculus(part))
            new = (*parts[:i], with_first(parts[i], cell, replace), *parts[i + 1 :])
            return add(*new) if isinstance(expr, Add) else mul(*new)
        case Power(base, exponent):
            return Power(with_first(base, cell, replace), exponent)
        case If(form, yes, no):
            if not (cell.implies(form) or cell.implies(-form, strict=True)):
                raise Split(form)
            branch = yes if cell.implies(form) else no
            return with_first(branch, cell, replace) if has_calculus(branch) else branch
        case Sum(_, low, high, _):
            k = fresh_index(expr, cell)
            try:
                body = with_first(body_at(expr, cell.ring.variables[k]), cell.between(k, low, high), replace)
            except Cases:
                raise Inapplicable("an integral or a derivative under a sum needs cases") from None
            return sum_over(k, low, high, body)
    raise Inapplicable(f"an integral or a derivative inside a {getattr(expr, 'head', 'polynomial')}")


def exchanged(node: Integral, cell: Cell) -> Expr | None:
    """The integral with its finite sums outside it, if it has any. The two are equal where this one is defined."""
    parts, rest = flatten(node.body, cell)
    if not any(node.variable in variables_of(inner) for _, inner in parts):
        return None
    found: list[Expr] = [] if rest is cell.ring.zero else [node._replace(body=rest)]
    for coefficient, inner in parts:
        if inner.high is None or node.variable in variables_of(*inner.ends):
            raise Inapplicable("an integral of a series")
        k = fresh_index(node, cell)
        body = mul(coefficient, body_at(inner, cell.ring.variables[k]))
        found.append(sum_over(k, inner.low, inner.high, node._replace(body=body)))
    return add(*found)


def value(node: Integral, change: Change, cell: Cell, by: str = "euler") -> Expr:
    """The integral by one of the `FORMULAS`, after this change. It is right on the cell if it is defined there."""
    parts: list[Expr] = [cell.ring.zero]
    for span in spans(node, change, cell):
        require_integrable(pieces := span.integrand(node.body), span.range)
        if by in ("hurwitz", "bessel"):
            parts += [(by_logarithm if by == "hurwitz" else by_bessel)(piece, span.range) for piece in pieces]
        else:
            parts += [piece_value(piece, span.range, series=by == "series") for piece in pieces]
    return add(*parts)


def _after_some_change(node: Integral, cell: Cell, attempt: Callable[[Change], T]) -> T:
    obstacles = []
    for change in changes(node, cell):
        try:
            return attempt(change)
        except Inapplicable as error:
            obstacles.append(error)
    raise next((error for error in obstacles if isinstance(error, UndefinedOn)), obstacles[0])


def _require_analytic(node: Derivative, cell: Cell) -> None:
    """Where it is defined, an expression is analytic in a generic parameter, unless one of these parts holds that."""
    ring, reader = cell.ring, Reader(cell)
    if not any(node.x is ring.variables[v] for v in ring.parameters) or cell.weights:
        raise Inapplicable("a derivative by a variable that is not real, or on which the weights may depend")
    if not (reader.is_integer(node.order) and reader.is_nonnegative(node.order)):
        raise UndefinedOn("a derivative whose order is not a natural number", cell)
    series = [inner for inner in nodes(node.body, Sum) if inner.high is None]
    parts: list[Any] = [*nodes(node.body, Call, Limit), *series, *(choice.form for choice in nodes(node.body, If))]
    if node.x.variables[0] in variables_of(*parts):
        raise Inapplicable("a derivative of an unknown function, a series, a limit or a function in cases")


def _closed(node: Integral | Derivative, cell: Cell) -> Expr:
    if isinstance(node, Derivative):
        raise Inapplicable("a derivative in an integral or a series")
    return _after_some_change(node, cell, lambda change: value(node, change, cell))


def _beside_empty_sums(node: Integral, cell: Cell) -> Iterator[Expr]:
    """What multiplies a sum must have a value even where the sum is empty. Its own integral need not converge."""
    zero = cell.ring.zero
    for coefficient, inner in flatten(node.body, cell)[0]:
        yield If(inner.ends[-1] - inner.low, zero, node._replace(body=mul(zero, coefficient)))


def needed_by(node: Integral | Derivative | Power | Sum, cell: Cell) -> Expr:
    """Raise unless the node is defined wherever the expression returned is.

    An integral must converge absolutely. One in another, in a series or in a divisor is judged by its value.
    """
    if isinstance(node, Derivative):
        _require_analytic(node, cell)
        return node.body
    if isinstance(node, (Power, Sum)) or has_calculus(node.body):
        return with_first(node, cell, _closed)
    if (outside := exchanged(node, cell)) is not None:
        return add(outside, *_beside_empty_sums(node, cell))

    def coefficients(change: Change) -> Expr:
        found: list[Expr] = [cell.ring.zero]
        for span in spans(node, change, cell):
            require_integrable(pieces := span.integrand(node.body), span.range)
            found += [piece.coefficient for piece in pieces]
        return add(*found)

    return _after_some_change(node, cell, coefficients)
