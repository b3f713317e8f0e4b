"""Asymptotic expansions in one variable k, and their arithmetic. Every other variable is held fixed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import lcm
from typing import NamedTuple

from flint import fmpq

from ..errors import Inapplicable
from .collect import combined
from .expressions import as_poly
from .polynomials import Poly, Ring
from .syntax import Expr
from .term import Term, product


class Rate(NamedTuple):
    """A term that can be a key."""

    number: fmpq = fmpq(1)
    factors: frozenset[tuple[Expr, int]] = frozenset()
    powers: frozenset[tuple[Expr, Poly]] = frozenset()

    @staticmethod
    def of(term: Term) -> Rate:
        return Rate(term.scale, frozenset(term.factors.items()), frozenset(term.powers.items()))

    def term(self, ring: Ring) -> Term:
        term = Term(ring, self.number)
        term.factors, term.powers = dict(self.factors), dict(self.powers)
        return term


STEADY = Rate()


class Scale(NamedTuple):
    """``(k/e)**(factorials * k) * rate**k * k**exponent * log(k)**logs``."""

    factorials: Poly
    rate: Rate
    exponent: Poly
    logs: Poly

    @staticmethod
    def power(ring: Ring, exponent: int = 0, logs: int = 0) -> Scale:
        return Scale(ring.zero, STEADY, ring.zero + exponent, ring.zero + logs)

    def times(self, other: Scale, count: int = 1) -> Scale:
        """This scale times a whole power of the other."""
        ring, rate = self.exponent.ring, self.rate
        if other.rate != STEADY:
            rate = Rate.of(rate.term(ring) * other.rate.term(ring) ** count)
        c, a, b = (x if count == 1 or not x else x * count for x in (other.factorials, other.exponent, other.logs))
        return Scale(self.factorials + c, rate, self.exponent + a, self.logs + b)

    def raised_by(self, exponent: int, logs: int = 0) -> Scale:
        """This scale times ``k**exponent * log(k)**logs``."""
        return Scale(self.factorials, self.rate, self.exponent + exponent, self.logs + logs)

    @property
    def is_power(self) -> bool:
        """Whether its size is that of a power of k and of its logarithm. Its sign may alternate."""
        is_sign = abs(self.rate.number) == 1 and all(key is self.logs.ring.minus_one for key, _ in self.rate.powers)
        return is_sign and not (self.factorials or self.rate.factors)

    @property
    def margin(self) -> Poly:
        """The scale tends to 0 where this is positive, and to infinity where it is negative."""
        if self.is_power:
            return -self.exponent or -self.logs
        if self.factorials:
            return -self.factorials
        ring = self.exponent.ring
        rate = self.rate.term(ring)
        rate **= lcm(*(int(power.constant.q) for power in rate.powers.values()))
        rate.powers.pop(ring.minus_one, None)
        if {*rate.factors, *rate.powers} == {ring.e} and abs(rate.scale) == 1:
            return -rate.powers.get(ring.e, ring.zero) - rate.factors.get(ring.e, 0)
        if not rate.is_rational:
            raise Inapplicable("the rate of a term in a limit or a series is not a rational function")
        top, bottom = ring.number(rate.scale), ring.one
        for poly, e in rate.polys():
            for _ in range(abs(e)):
                top, bottom = (top * poly, bottom) if e > 0 else (top, bottom * poly)
        return bottom * bottom - top * top

    @property
    def decay(self) -> Poly:
        """The scale tends to 0 where this is positive. Beyond the `margin`: u exp(1 - u) < 1 for u > 0, but at 1."""
        ring = self.exponent.ring
        rate = self.rate.term(ring)
        exponent = rate.powers.pop(ring.e, ring.zero) + rate.factors.pop(ring.e, 0)
        if exponent and not self.factorials and as_poly(rate.expression()) is 1 - exponent:
            return (1 - exponent) * exponent * exponent
        return self.margin


def _place(scale: Scale) -> tuple[tuple[object, ...], tuple[int, int]]:
    """A family of scales that differ by whole powers of k and of log k, and the rank in it."""
    factorials, rate, exponent, logs = scale
    return (factorials, rate, exponent.base, logs.base), (exponent.offset, logs.offset)


class Expansion:
    """The total of each scale in `terms` times its coefficient, plus O(scale) for each of the `errors`.

    A coefficient is a total of terms that are free of k. It may be zero, at some points or at all.
    """

    def __init__(self, terms: Iterable[tuple[Scale, list[Term]]] = (), errors: Iterable[Scale] = ()) -> None:
        self._largest: dict[tuple[object, ...], tuple[tuple[int, int], Scale]] = {}
        for error in errors:
            if not self.hides(error):
                family, rank = _place(error)
                self._largest[family] = rank, error
        self.errors = [error for _, error in self._largest.values()]
        totals: dict[Scale, list[Term]] = defaultdict(list)
        for scale, coefficient in terms:
            if not self.hides(scale):
                totals[scale] += (term for term in coefficient if term.scale)
        added = ((scale, combined(total) if len(total) > 1 else total) for scale, total in totals.items())
        self.terms = {scale: total for scale, total in added if total}

    @staticmethod
    def of(*coefficient: Term) -> Expansion:
        """A constant."""
        return Expansion((Scale.power(term.ring), [term]) for term in coefficient)

    @staticmethod
    def total(parts: Sequence[Expansion]) -> Expansion:
        if len(parts) == 1:
            return parts[0]
        return Expansion((each for x in parts for each in x.terms.items()), (each for x in parts for each in x.errors))

    def hides(self, scale: Scale) -> bool:
        """Whether the scale is plainly no larger than an error."""
        family, rank = _place(scale)
        return family in self._largest and rank <= self._largest[family][0]

    @property
    def scales(self) -> list[Scale]:
        return [*self.terms, *self.errors]

    def __mul__(self, other: Expansion) -> Expansion:
        rest = Expansion(
            errors=(a.times(b) for x, y in ((self, other), (other, self)) for a in x.errors for b in y.scales)
        )
        pairs = ((a.times(b), x, y) for a, x in self.terms.items() for b, y in other.terms.items())
        return Expansion(((scale, product(x, y)) for scale, x, y in pairs if not rest.hides(scale)), rest.errors)

    def substituted(self, series: Sequence[Poly]) -> Expansion:
        """The value at this expansion, which tends to 0, of a power series that starts with these coefficients."""
        one = Scale.power(series[0].ring)
        rest = Expansion(errors=(one.times(scale, len(series)) for scale in self.scales))
        value = Expansion()
        for coefficient in reversed(series):
            value = Expansion.total([value * self, Expansion.of(Term.of(coefficient)), rest])
        return value
