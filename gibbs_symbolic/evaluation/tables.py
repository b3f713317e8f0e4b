"""The values of a node along a running index, each from the one before where that is possible."""

from collections.abc import Iterator
from itertools import accumulate, chain, islice, repeat
from typing import Any

from ..arithmetic import second_kind
from ..arithmetic.splitting import polynomial_values
from ..notation import stirling, stirling2
from ..terms.deadline import tick
from .forms import Line
from .mode import Mode
from .nodes import Add, Factorial, Harmonic, Linear, Node, Power, Sum, Term, factors_of, term_of
from .polynomials import as_line
from .stretches import Stretch, stretches
from .values import Env, is_rational

# Finding the term ratio costs about as much as evaluating this many small terms directly.
SHORT = 12


def along(node: Node, index: str, low: int, high: int, env: Env, mode: Mode) -> Iterator[Any]:
    """The values at index = low..high."""
    if high - low < SHORT // 4:
        return pointwise(node, index, low, high, env, mode)
    return chain.from_iterable(map(entries, stretches(factors_of(node), index, low, high, env, mode)))


def pointwise(node: Node, index: str, low: int, high: int, env: Env, mode: Mode) -> Iterator[Any]:
    for j in range(low, high + 1):
        tick()  # the prover's time limit, when it tries a point
        yield mode.value(node, {**env, index: j})


def entries(stretch: Stretch) -> Iterator[Any]:
    """The values along a finite stretch."""
    values = cores(stretch, stretch.low, stretch.high)
    if not stretch.others and stretch.weight.is_one():
        return values
    mode = stretch.mode
    return (mode.multiply([(core, 1), (rest, 1)]) for core, rest in zip(values, cofactors(stretch), strict=True))


def cores(stretch: Stretch, low: int, high: int) -> Iterator[Any]:
    """The core of a stretch at low..high."""
    first = stretch.core_at(low)
    if first == 0:
        return repeat(first, high - low + 1)
    up, down = stretch.ratio
    ratios = zip(polynomial_values(up, low), polynomial_values(down, low), strict=False)
    return stretch.mode.steps(first, islice(ratios, high - low))


def cofactors(stretch: Stretch) -> Iterator[Any]:
    """The weight times the other factors, along a finite stretch."""
    mode = stretch.mode
    columns = [_other(factor, power, stretch) for factor, power in stretch.others]
    if not (columns and stretch.weight.is_one()):
        weights = islice(polynomial_values(stretch.weight, stretch.low), stretch.length)
        columns.append(zip(map(mode.number, weights), repeat(1)))
    return map(mode.multiply, zip(*columns, strict=True))


def _other(node: Node, power: int, stretch: Stretch) -> Iterator[tuple[Any, int]]:
    """A factor that is not hypergeometric, with the power that is still to be taken."""
    place = (stretch.index, stretch.low, stretch.high, stretch.env, stretch.mode)
    values: Iterator[Any] | None = None
    if type(node) is Add:
        values = map(stretch.mode.add, zip(*(along(term, *place) for term in node.args), strict=True))
    elif type(node) is Factorial and node.function in (stirling, stirling2):
        values = _stirlings(node, stretch)
    elif type(node) in (Harmonic, Sum):
        values = _partial_sums(node, stretch)
    if values is None:
        return zip(pointwise(term_of([(node, power)]), *place), repeat(1))
    return zip(values, repeat(power))


def _stirlings(node: Factorial, stretch: Stretch) -> Iterator[Any] | None:
    """Stirling numbers that lie in one row or in one column."""
    n, k, *parameters = (as_line(arg, stretch.index, stretch.env, stretch.mode) for arg in node.args)
    ns, ks = _indices(n, stretch), _indices(k, stretch)
    if not (all(map(is_rational, parameters)) and ns and ks) or min(len(ns), len(ks)) > 1:
        return None
    if min(ks) < 0 or max(ks) > min(ns):
        return None
    if node.function is stirling2:
        row = second_kind.section(ns, ks)
        values = row and list(map(stretch.mode.number, row))
    else:
        values = stretch.mode.stirlings(ns, ks, *parameters)
    return iter(values) if values is not None and len(values) == stretch.length else None


def _indices(x: Any, stretch: Stretch) -> range | None:
    if type(x) is int:
        return range(x, x + 1)
    if isinstance(x, Line) and type(x.constant) is int and type(x.slope) is int:
        return range(x.at(stretch.low), x.at(stretch.high + 1), x.slope)
    return None


def _partial_sums(node: Node, stretch: Stretch) -> Iterator[Any] | None:
    """A harmonic number or a sum whose upper limit alone runs, upwards."""
    index, env, mode = stretch.index, stretch.env, stretch.mode
    if isinstance(node, Sum):
        (body, fixed, upper), inner = node.args, node.index
        if index in body.names - {inner}:
            return None
    else:
        (upper, fixed), inner = node.args, "#"
        exponent = Term((Linear((), -1), fixed), (1, 1))
        body = Power((Linear((), 0, ((inner, 1),)), exponent))
    limits = _indices(as_line(upper, index, env, mode), stretch)
    if index in fixed.names or not limits or limits.step < 0 or len(limits) != stretch.length:
        return None
    first = mode.value(node, {**env, index: stretch.low})
    terms = along(body, inner, limits[0] + 1, limits[-1], env, mode)
    return islice(accumulate(terms, lambda a, b: mode.add([a, b]), initial=first), 0, None, limits.step)
