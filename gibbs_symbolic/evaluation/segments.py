"""A product along a running index, cut into segments on which its zeros and poles do not change.

On a segment the product is ``pure * polynomial * others``, as in Gosper's form. The pure hypergeometric part has a
rational term ratio, and is zero everywhere, undefined everywhere, or neither anywhere. The other factors are whatever
is left: Stirling numbers, inner sums, factors with symbols in them.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import sympy
from flint import fmpq_poly, fmpz_poly

from ..arithmetic import to_fmpq, to_mpq
from ..errors import Undefined
from ..notation import falling, rising
from ..terms.gammas import shift_ratio
from .exact_values import Env, is_rational, power
from .forms import POINT, Form, Line, form_of
from .mode import Mode
from .nodes import Add, Call, Factorial, Factors, Linear, Node, Piecewise, Power, Product, factors_of, mul_of
from .ratios import MAX_DEGREE, ONE, J, Ratio, as_line, as_ratio, integer_roots, line_polynomial

# A product of sums is multiplied out into at most this many terms.
MAX_TERMS = 64


class NotHypergeometric(Exception):
    """A factor has no rational term ratio. An argument, if given, is the stride at which it would have one."""


class SignChanges(Exception):
    """A line, which is the argument, does not keep its sign along a segment."""


@dataclass
class Segment:
    """A product from low to high. As a `Region`, it raises `SignChanges` where an answer varies along it."""

    index: str
    low: int
    high: Any  # an int, or math.inf
    env: Env
    mode: Mode
    pure: Factors = field(default_factory=list)
    others: Factors = field(default_factory=list)
    rational: Ratio = Ratio(ONE)  # its numerator is the polynomial, and its denominator belongs to the pure part
    step: Ratio = Ratio(ONE)
    stride: int = 1  # taking only every so many points would make more factors hypergeometric

    @property
    def length(self) -> Any:
        return self.high - self.low + 1

    @property
    def polynomial(self) -> fmpz_poly:
        return self.rational.above.numer()

    @cached_property
    def ratio(self) -> tuple[fmpz_poly, fmpz_poly]:
        """The pure part at j + 1 over the pure part at j, for low <= j < high."""
        below = self.rational.below
        return self.step.times(Ratio(below, below(J + 1))).reduced()

    @cached_property
    def term_ratio(self) -> tuple[fmpz_poly, fmpz_poly]:
        """The ratio of the pure part times the polynomial."""
        polynomial = self.rational.above
        return Ratio(*map(fmpq_poly, self.ratio)).times(Ratio(polynomial(J + 1), polynomial)).reduced()

    def pure_at(self, j: int) -> Any:
        scale = Linear((), to_mpq(self.rational.below(j) * self.rational.above.denom()))
        return self.mode.value(mul_of([*self.pure, (scale, -1)]), {**self.env, self.index: j})

    def term_at(self, j: int) -> Any:
        return self.pure_at(j) * self.polynomial(j)

    def is_integer(self, x: Any) -> bool:
        if not isinstance(x, Line):
            return POINT.is_integer(x)
        self._whole_slope(x)
        return POINT.is_integer(x.constant)

    def is_nonnegative(self, x: Any) -> bool:
        if _last_with_sign(x, self.low) < self.high:
            raise SignChanges(x)
        return POINT.is_nonnegative(x.at(self.low) if isinstance(x, Line) else x)

    def _shorten(self, *lines: Any) -> None:
        """End the segment so that each line is negative all along it, or nowhere on it."""
        for x in lines:
            self.high = min(self.high, _last_with_sign(x, self.low))

    def line(self, node: Node) -> Any:
        """The node as a `Line` or a rational number."""
        line = as_line(node, self.index, self.env, self.mode)
        if not (isinstance(line, Line) or is_rational(line)):
            raise NotHypergeometric
        return line

    def include(self, factor: Node, exponent: int) -> None:
        """Multiply by a factor to a power, and end the segment before the zeros or poles of the factor change."""
        try:
            if type(factor) is Piecewise and exponent > 0:
                for inner in factors_of(self._choose_branch(factor), exponent):
                    self.include(*inner)
            elif self.index not in factor.names:
                self.pure.append((factor, exponent))
            elif ratio := as_ratio(mul_of([(factor, exponent)]), self.index, self.env, self.mode):
                self._include_rational(ratio)
            else:
                self.step = self.step.times(self._step_of(factor, exponent), exponent)
                self.pure.append((factor, exponent))
        except NotHypergeometric as reason:
            self.stride = math.lcm(self.stride, *reason.args)
            self.others.append((factor, exponent))
        except Undefined:  # point by point, the factor raises this error at the right place
            self.others.append((factor, exponent))

    def _include_rational(self, ratio: Ratio) -> None:
        if ratio.below.is_zero():
            raise NotHypergeometric
        for root in integer_roots(ratio.below):
            if root >= self.low:
                self.high = min(self.high, max(root - 1, self.low))
        self.rational = self.rational.times(ratio)

    def _choose_branch(self, factor: Piecewise) -> Node:
        """The case that holds at the start of the segment, which is shortened so that it holds all along."""
        for branch, condition in factor.branches:
            self._shorten_for(condition)
            holds = self.mode.argument(condition, {**self.env, self.index: self.low})
            if holds is sympy.true:
                return branch
            if holds is not sympy.false:
                break
        raise NotHypergeometric

    def _shorten_for(self, condition: Node) -> None:
        if self.index not in condition.names:
            return
        if type(condition) is not Call:
            raise NotHypergeometric
        if issubclass(condition.function, sympy.Rel):
            difference = self.line(condition.args[0]) - self.line(condition.args[1])
            self._shorten(difference, -difference)
        else:
            for part in condition.args:
                self._shorten_for(part)

    def _step_of(self, factor: Node, exponent: int) -> Ratio:
        """The term ratio of one factor."""
        if abs(exponent) > MAX_DEGREE:
            raise NotHypergeometric
        if type(factor) is Power:
            return self._geometric_step(*map(self.line, factor.args))
        if type(factor) is Product:
            return self._product_step(factor)
        if type(factor) is not Factorial:
            raise NotHypergeometric
        args = tuple(map(self.line, factor.args))
        if factor.function in (rising, falling) and isinstance(args[2], Line):
            raise NotHypergeometric
        while True:
            try:
                return self._form_step(form_of(factor.function, args, self))
            except SignChanges as change:
                self._shorten(*change.args)

    def _form_step(self, form: Form | None) -> Ratio:
        if form is None:
            raise NotHypergeometric
        sign, above, below = form.gammas
        step = self._geometric_step(-1, sign).times(self._geometric_step(form.base, form.exponent))
        for arguments, side in ((above, 1), (below, -1)):
            for x in arguments:
                if self.is_integer(x):  # a pole all along the segment, or nowhere on it
                    self._shorten(x - 1)
                for line, exponent in shift_ratio(x, self._short_slope(x)):
                    step = step.times(Ratio(line_polynomial(line)), side * exponent)
        return step

    def _geometric_step(self, base: Any, exponent: Any) -> Ratio:
        if isinstance(base, Line):
            raise NotHypergeometric
        if base == 0:
            self._shorten(exponent, -exponent)
            return Ratio(ONE)
        return Ratio(fmpq_poly([to_fmpq(power(base, self._whole_slope(exponent)))]))

    def _product_step(self, product: Product) -> Ratio:
        """The term ratio of a product of a rational function, which gains and loses factors at its ends."""
        body = product.args[0]
        fixed = self.index not in body.names or self.index == product.index
        ratio = as_ratio(body, product.index, self.env, self.mode) if fixed else None
        low, high = map(self.line, product.args[1:])
        if not (ratio and ratio.above and ratio.below and self.is_integer(low) and self.is_integer(high)):
            raise NotHypergeometric
        self._shorten(high - low + 1)
        step = Ratio(ONE)
        for end, side in ((high + 1, 1), (low, -1)):
            self._shorten(*(root - end for root in integer_roots(ratio.above * ratio.below)))
            for line, exponent in shift_ratio(end, self._short_slope(end)):
                inner = line_polynomial(line)
                step = step.times(Ratio(ratio.above(inner), ratio.below(inner)), side * exponent)
        return step

    def _whole_slope(self, x: Any) -> int:
        slope = x.slope if isinstance(x, Line) else 0
        if slope.denominator != 1:
            raise NotHypergeometric(int(slope.denominator))
        return int(slope)

    def _short_slope(self, x: Any) -> int:
        slope = self._whole_slope(x)
        if abs(slope) > MAX_DEGREE:
            raise NotHypergeometric
        return slope


def _last_with_sign(x: Any, low: int) -> float:
    """The last point from low on at which x is on the same side of "at least 0" as at low."""
    if not isinstance(x, Line) or (x.at(low) >= 0) == (x.slope > 0):
        return math.inf
    return int(x.constant // -x.slope if x.slope < 0 else -(x.constant // x.slope) - 1)


def segments(factors: Factors, index: str, low: int, high: Any, env: Env, mode: Mode) -> Iterator[Segment]:
    """The segments of a product from low to high, in order."""
    while low <= high:
        segment = Segment(index, low, high, env, mode)
        for factor in factors:
            segment.include(*factor)
        yield segment
        if segment.high == high:
            return
        low = segment.high + 1


def summands(
    factors: Factors, index: str, low: int, high: Any, env: Env, mode: Mode, budget: int = MAX_TERMS
) -> Iterator[Segment]:
    """Segments that add up to a product, with the sums among its factors multiplied out."""
    for segment in segments(factors, index, low, high, env, mode):
        bracket = next((f for f in segment.others if type(f[0]) is Add and f[1] == 1), None)
        if bracket is None or len(bracket[0].args) > budget:
            yield segment
            continue
        terms = bracket[0].args
        segment.others.remove(bracket)
        for term in terms:
            expanded = [*segment.pure, *segment.others, *factors_of(term)]
            for part in summands(expanded, index, segment.low, segment.high, env, mode, budget // len(terms)):
                part.rational = part.rational.times(segment.rational)
                yield part
