"""The scale of expansions: exp(growth) X**power log(X)**logs, for a large X."""

from typing import Any, NamedTuple

from flint import arb

from .coefficients import Coefficient, TooCoarse, enclosure, plus, sign_of, times

# A sum of multiples of X**p log(X)**q that outgrow log(X), as ((p, q), exact coefficient), with the largest first.
Growth = tuple[tuple[tuple[Any, Any], Coefficient], ...]


class Monomial(NamedTuple):
    growth: Growth = ()
    power: Any = 0
    logs: Any = 0

    def times(self, other: "Monomial") -> "Monomial":
        growth = _added(self.growth, other.growth) if self.growth and other.growth else self.growth or other.growth
        return Monomial(growth, self.power + other.power, self.logs + other.logs)

    def raised(self, exponent: Any) -> "Monomial":
        """The monomial to a rational power other than 0."""
        growth = tuple((size, times(c, exponent)) for size, c in self.growth)
        return Monomial(growth, self.power * exponent, self.logs * exponent)

    def over(self, other: "Monomial") -> "Monomial":
        return self.times(other.raised(-1))

    def direction(self) -> int:
        """1 if it tends to infinity, -1 if it tends to 0, and 0 if it is 1."""
        size = self.growth[0][1] if self.growth else self.power or self.logs
        return sign_of(size) if size != 0 else 0

    def largest(self, start: int) -> arb:
        """A bound for X >= start >= 3 on a monomial that does not tend to infinity."""
        log, power, logs = arb(start).log(), enclosure(self.power), enclosure(self.logs)
        if not self.growth:
            if self.logs > 0 and not logs < -power * log:  # It may still be rising, to its peak.
                log = logs / -power
            return (power * log).exp() * log**logs
        # The logarithm is at most its leading term times a factor, since log(X) <= X and X**p log(X)**q rises.
        ((p, q), lead), *rest = self.growth
        factor = enclosure(lead)
        for (other_p, other_q), c in (*rest, ((0, 1), self.power + max(self.logs, 0))):
            if c != 0 and sign_of(c) > 0:
                factor += enclosure(c) * Monomial((), other_p - p, other_q - q).largest(start)
        if not factor < 0:
            raise TooCoarse("the terms fall too slowly at first")
        return (factor.upper() * (enclosure(p) * log).exp() * log ** enclosure(q)).exp()


ONE = Monomial()


def _added(first: Growth, second: Growth) -> Growth:
    total = dict(first)
    for size, c in second:
        total[size] = plus(total[size], c) if size in total else c
    return as_growth(total)


def as_growth(terms: dict[tuple[Any, Any], Coefficient]) -> Growth:
    return tuple((size, terms[size]) for size in sorted(terms, reverse=True) if terms[size] != 0)
