"""The values of a node along a running index, each from the one before where that is possible."""

from collections.abc import Iterator
from itertools import accumulate, chain, islice, repeat
from typing import Any

from ..arithmetic import to_sympy
from ..arithmetic.splitting import polynomial_values
from ..arithmetic.stirling import second_kind
from ..notation import stirling, stirling2
from ..terms.deadline import tick
from .exact_values import Env, is_rational
from .forms import Line
from .mode import Mode
from .nodes import Add, Call, Factorial, Harmonic, Linear, Mul, Node, Power, Sum, factors_of, mul_of
from .ratios import as_line
from .segments import Segment, segments

# Finding the term ratio costs about as much as evaluating this many small terms directly.
SHORT = 12


def along(node: Node, index: str, low: int, high: int, env: Env, mode: Mode) -> Iterator[Any]:
    """The values at index = low..high."""
    if high - low < SHORT // 4:
        return pointwise(node, index, low, high, env, mode)
    return chain.from_iterable(map(entries, segments(factors_of(node), index, low, high, env, mode)))


def pointwise(node: Node, index: str, low: int, high: int, env: Env, mode: Mode) -> Iterator[Any]:
    for j in range(low, high + 1):
        tick()  # the prover's time limit, when it tries a point
        yield mode.value(node, {**env, index: j})


def entries(segment: Segment) -> Iterator[Any]:
    """The values along a finite segment."""
    values = pure_values(segment, segment.low, segment.high)
    if not segment.others and segment.polynomial.is_one():
        return values
    mode = segment.mode
    return (mode.multiply([(pure, 1), (rest, 1)]) for pure, rest in zip(values, cofactors(segment), strict=True))


def pure_values(segment: Segment, low: int, high: int) -> Iterator[Any]:
    """The pure part of a segment at low..high."""
    first = segment.pure_at(low)
    if first == 0:
        return repeat(first, high - low + 1)
    up, down = segment.ratio
    ratios = zip(polynomial_values(up, low), polynomial_values(down, low), strict=False)
    return segment.mode.steps(first, islice(ratios, high - low))


def cofactors(segment: Segment) -> Iterator[Any]:
    """The polynomial times the other factors, along a finite segment."""
    mode = segment.mode
    columns = [_other(factor, power, segment) for factor, power in segment.others]
    if not (columns and segment.polynomial.is_one()):
        values = islice(polynomial_values(segment.polynomial, segment.low), segment.length)
        columns.append(zip(map(mode.number, values), repeat(1)))
    return map(mode.multiply, zip(*columns, strict=True))


def _other(node: Node, power: int, segment: Segment) -> Iterator[tuple[Any, int]]:
    """A factor that is not hypergeometric, with the power that is still to be taken."""
    place = (segment.index, segment.low, segment.high, segment.env, segment.mode)
    values: Iterator[Any] | None = None
    if type(node) is Add:
        values = map(segment.mode.add, zip(*(along(term, *place) for term in node.args), strict=True))
    elif type(node) is Factorial and node.function in (stirling, stirling2):
        values = _stirlings(node, segment)
    elif type(node) is Call and segment.mode.certified and hasattr(node.function, "enclose_row"):
        values = _weights(node, segment)
    elif type(node) in (Harmonic, Sum):
        values = _partial_sums(node, segment)
    if values is None:
        return zip(pointwise(mul_of([(node, power)]), *place), repeat(1))
    return zip(values, repeat(power))


def _stirlings(node: Factorial, segment: Segment) -> Iterator[Any] | None:
    """Stirling numbers that lie in one row or in one column."""
    n, k, *parameters = (as_line(arg, segment.index, segment.env, segment.mode) for arg in node.args)
    ns, ks = _indices(n, segment), _indices(k, segment)
    if not (all(map(is_rational, parameters)) and ns and ks) or min(len(ns), len(ks)) > 1:
        return None
    if min(ks) < 0 or max(ks) > min(ns):
        return None
    if node.function is stirling2:
        row = second_kind.section(ns, ks)
        values = row and list(map(segment.mode.number, row))
    else:
        values = segment.mode.stirlings(ns, ks, *parameters)
    return iter(values) if values is not None and len(values) == segment.length else None


def _weights(node: Call, segment: Segment) -> Iterator[Any] | None:
    """The weights V(n, k) of a model along one row, which share their quadrature or their series."""
    n, k, *parameters = node.args
    if any(segment.index in arg.names for arg in (n, *parameters)):
        return None
    ks = _indices(as_line(k, segment.index, segment.env, segment.mode), segment)
    if not ks or ks.step != 1 or len(ks) != segment.length:
        return None
    size, *values = (to_sympy(segment.mode.argument(arg, segment.env)) for arg in (n, *parameters))
    return iter(node.function.enclose_row(size, ks, *values))


def _indices(x: Any, segment: Segment) -> range | None:
    if type(x) is int:
        return range(x, x + 1)
    if isinstance(x, Line) and type(x.constant) is int and type(x.slope) is int:
        return range(x.at(segment.low), x.at(segment.high + 1), x.slope)
    return None


def _partial_sums(node: Node, segment: Segment) -> Iterator[Any] | None:
    """A harmonic number or a sum whose upper limit alone runs, upwards."""
    index, env, mode = segment.index, segment.env, segment.mode
    if isinstance(node, Sum):
        (body, fixed, upper), inner = node.args, node.index
        if index in body.names - {inner}:
            return None
    else:
        (upper, fixed), inner = node.args, "#"
        exponent = Mul((Linear((), -1), fixed), (1, 1))
        body = Power((Linear((), 0, ((inner, 1),)), exponent))
    limits = _indices(as_line(upper, index, env, mode), segment)
    if index in fixed.names or not limits or limits.step < 0 or len(limits) != segment.length:
        return None
    first = mode.value(node, {**env, index: segment.low})
    terms = along(body, inner, limits[0] + 1, limits[-1], env, mode)
    return islice(accumulate(terms, lambda a, b: mode.add([a, b]), initial=first), 0, None, limits.step)
