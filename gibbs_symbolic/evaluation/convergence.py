"""Infinite series: whether they converge."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import sympy
from gmpy2 import mpq
from sympy.core.function import UndefinedFunction

from ..arithmetic import to_mpq, to_sympy
from ..errors import Divergent, OutOfScope
from ..notation import falling, rising
from . import nodes
from .exact_values import Env, Value, is_rational, is_symbolic, multiply, power
from .forms import Line
from .mode import Mode
from .nodes import Call, Harmonic, Node, Power, compiled, factors_of, key_of, reindexed
from .ratios import as_line
from .segments import Segment, summands

# A series is taken apart into at most this many residue classes.
MAX_STRIDE = 12


class Envelope(NamedTuple):
    """How a factor that is not hypergeometric behaves from ``start`` on, where it is defined and not zero.

    It grows like ``base**j * j**exponent * log(j)**logs``, and its term ratio is at most
    ``abs(base) * (1 + 1/(j - start + 1))**bound``.
    """

    start: int
    base: Value = 1
    exponent: Value = 0
    logs: int = 0
    bound: Value = 0


class Growth(NamedTuple):
    """Terms of the size of ``factorial(j)**order * rate**j * j**exponent * log(j)**logs``."""

    order: int
    rate: sympy.Expr
    exponent: Value
    logs: int
    alternates: bool

    @property
    def converges(self) -> bool:
        return bool(self[:4] < ((0, 1, 0, 0) if self.alternates else (0, 1, -1, -1)))


def series_parts(node: nodes.Sum, low: int, env: Env, mode: Mode) -> tuple[list[Segment], list[Segment]]:
    """Finite segments, and infinite ones that are not zero and have envelopes. Together they are the series."""
    parts = list(summands(factors_of(node.args[0]), node.index, low, math.inf, env, mode))
    stride = math.lcm(*(part.stride for part in parts))
    if 1 < stride <= MAX_STRIDE:
        classes = [reindexed(node.written, node.symbol, stride, low + offset) for offset in range(stride)]
        parts = [
            p for body, i in classes for p in summands(factors_of(compiled(body)), key_of(i), 0, math.inf, env, mode)
        ]
    heads, tails = [part for part in parts if part.high != math.inf], []
    for part in (part for part in parts if part.high == math.inf):
        if all(_always_defined(*other, part) for other in part.others) and part.pure_at(part.low) == 0:
            continue
        start = envelope(part).start
        if start > part.low:
            heads.append(replace(part, high=start - 1))
        is_zero = part.pure_at(start) == 0  # for a ball, this is not the opposite of !=
        if part.polynomial and not is_zero:
            tails.append(replace(part, low=start))
    return heads, tails


def _always_defined(node: Node, exponent: int, segment: Segment) -> bool:
    """Whether a factor is a Stirling number at integers, or an unknown function of linear arguments."""
    if exponent < 0 or not isinstance(node, Call) or any(type(arg) is not nodes.Linear for arg in node.args):
        return False
    if node.function in nodes.TRIANGLES:
        points = ({**segment.env, segment.index: j} for j in (0, 1))
        return all(type(segment.mode.argument(x, env)) is int for env in points for x in node.args[:2])
    return isinstance(node.function, UndefinedFunction)


def require_convergence(tails: list[Segment]) -> None:
    """Raise `Undefined` if the sum of the tails diverges, and `OutOfScope` if that cannot be told."""
    divergent = sorted(((growth(tail), tail) for tail in tails), key=lambda pair: pair[0][:4])
    divergent = [pair for pair in divergent if not pair[0].converges]
    if not divergent:
        return
    largest, tail = divergent[-1]
    rivals = [other for other, _ in divergent[:-1] if other[:4] == largest[:4]]
    is_nonzero = tail.pure_at(tail.low) != 0
    if rivals or not is_nonzero:
        raise OutOfScope("cannot tell whether the series converges: its divergent parts may cancel")
    raise Divergent("the series diverges")


def growth(tail: Segment) -> Growth:
    up, down = tail.ratio
    others = envelope(tail)
    rate = to_sympy(multiply([others.base, mpq(int(up.leading_coefficient()), int(down.leading_coefficient()))]))
    exponent = _root_sum(down) - _root_sum(up) + tail.polynomial.degree() + others.exponent
    return Growth(up.degree() - down.degree(), abs(rate), exponent, others.logs, bool(rate < 0))


def _root_sum(polynomial: Any) -> mpq:
    degree = polynomial.degree()
    return -to_mpq(polynomial[degree - 1]) / to_mpq(polynomial[degree]) if degree else mpq(0)


def envelope(segment: Segment) -> Envelope:
    """The envelope of the product of the other factors."""
    total = Envelope(segment.low)
    for node, exponent in segment.others:
        part = _envelope(node, segment)
        if part is None:
            raise OutOfScope("cannot tell whether the series converges: its terms are not hypergeometric")
        total = Envelope(
            max(total.start, part.start),
            multiply([total.base, power(part.base, exponent)]),
            total.exponent + part.exponent * exponent,
            total.logs + part.logs * exponent,
            total.bound + max(part.bound * exponent, 0),
        )
    return total


def _envelope(node: Node, segment: Segment) -> Envelope | None:
    """For c**(a + bj), and for a power, factorial of fixed length, logarithm or harmonic number of a + bj."""
    if not isinstance(node, (Power, Harmonic, Call)) or not node.args:
        return None
    x, *rest = (as_line(arg, segment.index, segment.env, segment.mode) for arg in node.args)
    if type(node) is Power and isinstance(rest[0], Line) and x is not None and not isinstance(x, Line):
        base = power(x, rest[0].slope)
        real = not is_symbolic(base) and to_sympy(base).is_real and to_sympy(base).is_nonzero
        return Envelope(segment.low, base) if real else None
    if not isinstance(x, Line) or x.slope < 0 or not all(map(is_rational, rest)):
        return None
    function = node.function if isinstance(node, Call) else None
    if type(node) is Power:
        return Envelope(_start(x), exponent=rest[0], bound=rest[0])
    if type(node) is Harmonic and rest[0] >= 1:
        return Envelope(_start(x), logs=int(rest[0] == 1), bound=1)
    if function is sympy.log and not rest:
        return Envelope(_start(x), logs=1, bound=1)
    if type(node) is nodes.Factorial and function in (rising, falling, sympy.rf, sympy.ff, sympy.binomial):
        length, step = (*rest, 1)[:2]
        if type(length) is int and length >= 0:
            grows = step >= 0 and function in (rising, sympy.rf)
            return Envelope(_start(x if grows else x - length * abs(step)), exponent=length, bound=length)
    return None


def _start(x: Line) -> int:
    """A point from which x is at least 3, where its logarithm passes 1, and at least its slope."""
    return int((max(3, x.slope) - x.constant) // x.slope) + 1
