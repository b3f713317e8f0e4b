"""Expansions at infinity with bounds on their errors, and their arithmetic."""

import math
from collections.abc import Callable, Iterable
from functools import cmp_to_key
from typing import Any, NamedTuple

from flint import arb
from gmpy2 import mpq

from ...errors import OutOfScope, Undefined
from ...terms.deadline import tick
from ..exact_values import RATIONAL, is_rational
from . import coefficients
from .coefficients import Coefficient, TooCoarse, enclosure, is_exact, plus, sign_of, times
from .monomials import ONE, Growth, Monomial, as_growth

# A product of two expansions may take this many products of terms, which is about a second of work.
MAX_PRODUCTS = 100_000


class Frame(NamedTuple):
    """Expansions hold for X >= start. They keep ``order`` powers of X, the first ``exact`` with no rounding."""

    start: int
    order: int
    exact: int = 2

    def term(self, c: Coefficient, monomial: Monomial = ONE) -> "Expansion":
        return Expansion(self, [(monomial, c)])


class Expansion:
    """A function of X as a sum of coefficients times monomials.

    A coefficient that is a ball stands for a function of X whose values lie in it. So an error is a term like any
    other, and every operation holds at each X >= start by itself.
    """

    def __init__(self, frame: Frame, terms: Iterable[tuple[Monomial, Coefficient]]) -> None:
        merged = _merged(terms)
        tops: dict[Growth, Any] = {}
        for monomial in merged:
            tops[monomial.growth] = max(monomial.power, tops.get(monomial.growth, monomial.power))
        kept = []
        for monomial, c in merged.items():
            depth = tops[monomial.growth] - monomial.power
            if depth > frame.order:
                c = enclosure(c) * (arb(frame.start) ** enclosure(frame.order - depth)).union(0)
                monomial = monomial._replace(power=tops[monomial.growth] - frame.order)
            elif depth > frame.exact and type(c) not in RATIONAL:
                c = enclosure(c)
            if type(c) is arb and not c.is_finite():
                raise TooCoarse("an expansion has no bound")
            kept.append((monomial, c))
        self.frame, self.terms = frame, _merged(kept)

    def __add__(self, other: Any) -> "Expansion":
        more = other.terms.items() if isinstance(other, Expansion) else [(ONE, other)]
        return Expansion(self.frame, [*self.terms.items(), *more])

    def __sub__(self, other: "Expansion") -> "Expansion":
        return self + other * -1

    def __mul__(self, other: Any) -> "Expansion":
        tick()
        right = (other if isinstance(other, Expansion) else self.frame.term(other)).terms
        if len(self.terms) * len(right) > MAX_PRODUCTS:
            raise OutOfScope("an expansion has too many terms")
        products = ((m.times(n), times(a, b)) for m, a in self.terms.items() for n, b in right.items())
        return Expansion(self.frame, products)

    def leading(self) -> tuple[Monomial, Coefficient]:
        """The largest term of an expansion that is not zero."""
        monomial = max(self.terms, key=cmp_to_key(_compared))
        return monomial, self.terms[monomial]

    def direction(self) -> int:
        """That of the leading monomial, and -1 for zero."""
        return self.leading()[0].direction() if self.terms else -1

    def values(self) -> arb:
        """A ball that holds all the values of an expansion with no growing term."""
        sizes = ((c, 1 if m == ONE else m.largest(self.frame.start).union(0)) for m, c in self.terms.items())
        return sum((enclosure(c) * size for c, size in sizes), arb(0))

    def factored(self) -> tuple[Coefficient, Monomial, "Expansion"]:
        """The c, m and u of c m (1 + u), where c is not zero, 1 + u is positive and u tends to 0."""
        monomial, c = self.leading()
        sign_of(c)
        inverse = coefficients.raised(c, -1)
        rest = ((m.over(monomial), times(a, inverse)) for m, a in self.terms.items() if m != monomial)
        small = Expansion(self.frame, rest)
        if not small.values() > -1:
            raise TooCoarse("the leading term of an expansion does not yet outweigh the others")
        return c, monomial, small

    def sign(self) -> int:
        """The sign, which is the same for all X >= start."""
        return sign_of(self.factored()[0]) if self.terms else 0

    def split(self) -> tuple["Expansion", Coefficient, "Expansion"]:
        """The terms that grow, the constant, and the terms that tend to 0."""
        parts = ([term for term in self.terms.items() if term[0].direction() == side] for side in (1, -1))
        growing, small = (Expansion(self.frame, part) for part in parts)
        return growing, self.terms.get(ONE, 0), small

    def into(self, taylor: Callable[[int, Coefficient], Coefficient]) -> "Expansion":
        """f of an expansion that tends to 0, with Lagrange's remainder. ``taylor(i, u)`` is f's coefficient i at u."""
        if not self.terms:
            return self.frame.term(taylor(0, 0))
        lead, order = self.leading()[0], self.frame.order
        is_power = lead.power and not lead.growth
        count = min(int(-(order // lead.power)), 4 * order) if is_power else min(order, 6)
        total = self.frame.term(enclosure(taylor(count + 1, self.values().union(0))))
        for i in range(count, -1, -1):
            total = total * self + taylor(i, 0)
        return total

    def raised(self, exponent: Any) -> "Expansion":
        """The expansion to a rational power."""
        if exponent.denominator == 1 and exponent >= 0:
            if exponent < 2:
                return self if exponent else self.frame.term(1)
            half = self.raised(exponent // 2)
            return half * half * self if exponent % 2 else half * half
        if not self.terms:
            if exponent < 0:
                raise Undefined("division by zero")
            return self
        c, monomial, small = self.factored()
        if exponent.denominator != 1 and sign_of(c) < 0:
            raise OutOfScope("a power of a negative number is not real")

        def taylor(i: int, u: Coefficient) -> Coefficient:
            binomial = math.prod((mpq(exponent - j, j + 1) for j in range(i)), start=mpq(1))
            return times(binomial, coefficients.raised(plus(u, 1), exponent - i))

        return small.into(taylor) * self.frame.term(coefficients.raised(c, exponent), monomial.raised(exponent))

    def log(self) -> "Expansion":
        if not self.terms:
            raise Undefined("the logarithm of zero")
        c, monomial, small = self.factored()
        if sign_of(c) < 0 or monomial.logs:
            raise OutOfScope("no expansion is known for the logarithm of a logarithm, or of a negative number")

        def taylor(i: int, u: Coefficient) -> Coefficient:
            return times(mpq((-1) ** (i + 1), i), coefficients.raised(plus(u, 1), -i)) if i else 0

        large = [(Monomial((), *size), a) for size, a in (*monomial.growth, ((0, 1), monomial.power))]
        return small.into(taylor) + Expansion(self.frame, [*large, (ONE, coefficients.logarithm(c))])

    def exp(self) -> "Expansion":
        growing, c, small = self.split()
        if any(monomial.growth for monomial in growing.terms):
            return self._doubly_small()
        if not all(map(is_exact, growing.terms.values())):
            raise TooCoarse("an exponent is not known well enough")
        sizes = {(m.power, m.logs): a for m, a in growing.terms.items()}
        power = sizes.pop((0, 1), 0)
        if not is_rational(power) or any(size < (0, 1) or size[1] < 0 for size in sizes):
            raise OutOfScope("no expansion is known for an irrational power, or for this exponential")
        series = small.into(lambda i, u: times(coefficients.exponential(u), mpq(1, math.factorial(i))))
        return series * self.frame.term(coefficients.exponential(c), Monomial(as_growth(sizes), power))

    def _doubly_small(self) -> "Expansion":
        """The exponential of what grows exponentially, bounded by exp(-X**2) if it is negative."""
        if (self + self.frame.term(1, Monomial((), 2))).sign() >= 0:
            raise OutOfScope("no expansion is known for the exponential of an exponential")
        return self.frame.term(arb(0).union(1), Monomial((((2, 0), -1),)))


def _compared(first: Monomial, second: Monomial) -> int:
    return first.over(second).direction()


def _merged(terms: Iterable[tuple[Monomial, Coefficient]]) -> dict[Monomial, Coefficient]:
    merged: dict[Monomial, Coefficient] = {}
    for monomial, c in terms:
        merged[monomial] = plus(merged[monomial], c) if monomial in merged else c
    return {monomial: c for monomial, c in merged.items() if not c == 0}  # noqa: SIM201  (a ball's != means less)
