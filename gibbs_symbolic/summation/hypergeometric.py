"""Hypergeometric solutions of a recurrence: Petkovsek's algorithm (A = B, chapter 8)."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, product
from math import comb

from flint import fmpq

from ..errors import Inapplicable
from ..terms.collect import groups
from ..terms.deadline import tick
from ..terms.expressions import mul
from ..terms.polynomials import Poly, coefficients
from ..terms.syntax import Expr, Gamma, Power, Rising
from ..terms.term import Term
from .gosper import polynomial_part
from .linear import dependencies
from .shifts import degree_bound, orbits, shift
from .zeilberger import MAX_ANSATZ, equations


def _rational_part(ratio: Term, n: int) -> tuple[Term, Term]:
    """An r, and what is left of the ratio after dividing by r(n + 1)/r(n)."""
    part = polynomial_part(ratio, n)
    part = part / polynomial_part((ratio * part / part.shifted({n: 1})) ** -1, n)
    return part, ratio * part / part.shifted({n: 1})


def linear_factors(ratio: Term, n: int) -> tuple[Term, list[tuple[Poly, int]]] | None:
    """The ratio as a rate free of n times powers of (n + root), if it is one."""
    rate, roots = Term(ratio.ring, ratio.scale), []
    for poly, exponent in ratio.polys():
        if n not in poly.variables:
            rate.bump(poly, exponent)
        elif poly.degree(n) == 1 and (lead := ratio.ring.poly(poly.top.derivative(n))).is_constant:
            rate.include(lead, exponent)
            roots.append((poly / lead, exponent))
        else:
            return None
    return rate, roots


def gamma_product(ratio: Term, n: int) -> Term | None:
    """A formal term h with ``h(n + 1)/h(n)`` equal to the ratio."""
    part, rest = _rational_part(ratio, n)
    if (found := linear_factors(rest, n)) is None:
        return None
    term = part * found[0].raised(ratio.ring.variables[n])
    for x, exponent in found[1]:
        term.bump(Gamma(x), exponent)
    return term


def rising_product(ratio: Term, n: int, start: Poly) -> Expr | None:
    """The product of the ratio over ``start, ..., n - 1``, in rising factorials."""
    ring, part = ratio.ring, Term(ratio.ring)
    if (found := linear_factors(ratio, n)) is None:
        part, rest = _rational_part(ratio, n)
        if (found := linear_factors(rest, n)) is None:
            return None
    (rate, roots), length = found, ring.variables[n] - start
    powers = [Power(ring.number(rate.scale), length), *(Power(poly, length * e) for poly, e in rate.polys())]
    risings = [(Rising(x.substitute({n: start}), length, ring.one), e) for x, e in roots]
    ends = [each for poly, e in part.polys() for each in ((poly, e), (poly.substitute({n: start}), -e))]
    return mul(*powers, *(Power(base, ring.number(e)) for base, e in risings + ends))


def _choices(operator: list[Poly], n: int) -> Iterator[list[tuple[Poly, int]]]:
    """Factors of the first coefficient over factors of the last, one choice for each count in each orbit.

    The lowest factors above and the highest below make any other choice a polynomial multiple (van Hoeij).
    """
    firsts, lasts = (orbits(Term.of(poly), n) for poly in (operator[0], shift(operator[-1], n, 2 - len(operator))))
    options = []
    for origin in dict.fromkeys([*firsts, *lasts]):
        ups, downs, found = sorted(firsts[origin][0]), sorted(lasts[origin][0], reverse=True), []
        for net in sorted(range(-len(downs), len(ups) + 1), key=abs):
            i, j = max(net, 0), max(-net, 0)
            while i < len(ups) and j < len(downs) and ups[i] < downs[j]:
                i, j = i + 1, j + 1
            found.append([(shift(origin, n, h), e) for hs, e in ((ups[:i], 1), (downs[:j], -1)) for h in hs])
        options.append(found)
    return (list(chain.from_iterable(choice)) for choice in product(*options))


def _twisted(operator: list[Poly], ratio: Term, n: int) -> list[Poly]:
    """The operator that y obeys if y times a term of this ratio obeys the given one."""
    totals, running = [], Term(ratio.ring)
    for i, coefficient in enumerate(operator):
        totals.append([running * Term.of(coefficient)])
        running = running * ratio.shifted({n: i})
    return [ratio.ring.poly(cofactor) for cofactor in groups(totals)[0].cofactors]


def _polynomial_solutions(operator: list[Poly], n: int) -> Iterator[Poly]:
    ring, size = operator[0].ring, degree_bound(operator, None, n) + 1
    if size > MAX_ANSATZ:
        raise Inapplicable(f"a solution may be a polynomial of degree {size - 1}")
    index = ring.gens[n]
    columns = {j: sum(p.top * (index + i) ** j for i, p in enumerate(operator)) for j in range(size)}
    for solution in dependencies(ring, equations(columns, n), size) if size else []:
        yield ring.poly(sum(x * index**j for j, x in solution.items()))


class Hypergeometric:
    """The ratios h(n + 1)/h(n) of solutions of ``sum(operator[i] * h(n + i)) = 0``.

    After a full pass, `complete` says that there is no other solution, with algebraic numbers in it or not.
    """

    def __init__(self, operator: list[Poly], n: int) -> None:
        self.operator, self.n = operator, n
        ends = (factor for end in (operator[0], operator[-1]) for factor, _ in end.factors[1])
        self.complete = all(factor.degree(n) <= 1 for factor in ends)

    def __iter__(self) -> Iterator[Term]:
        operator, n, ring = self.operator, self.n, self.operator[0].ring
        rates = cache(self._rates)
        for choice in _choices(operator, n):
            tick()
            for rate, exponents in rates(sum(poly.degree(n) * e for poly, e in choice)):
                exponent = ring.total(_second_coefficient(poly, n) * e for poly, e in choice)
                if exponents is not None and not any(
                    (d := (x - exponent).whole) is not None and d >= 0 for x in exponents
                ):
                    continue
                if rate is None:
                    self.complete = False
                    continue
                ratio = rate.copy()
                for poly, e in choice:
                    ratio.include(poly, e).include(poly.lead(n), -e)
                if self._has_special_solution(ratio):
                    for poly in _polynomial_solutions(_twisted(operator, ratio, n), n):
                        yield ratio * Term.of(shift(poly, n, 1)) / Term.of(poly)

    def _has_special_solution(self, ratio: Term) -> bool:
        """A solution remains one when the other variables become numbers, and that is far quicker to rule out."""
        ring = ratio.ring
        values = {v: ring.number(fmpq(7 * v + 2, 1013) ** 3) for v in range(len(ring.names)) if v != self.n}
        polys = [(poly.substitute(values), e) for poly, e in ratio.polys()]
        operator = [p.substitute(values) for p in self.operator]
        if not (operator[-1] and all(poly for poly, _ in polys)):
            return True
        special = Term(ring, ratio.scale)
        for poly, e in polys:
            special.include(poly, e)
        return any(_polynomial_solutions(_twisted(operator, special, self.n), self.n))

    def _rates(self, d: int) -> list[tuple[Term | None, list[Poly] | None]]:
        """The z and s with which a solution's ratio can be ``z n^d (1 + s/n + ...)``.

        The z is `None` if it is irrational. The list of rational s is `None` at a multiple root, where any may do.
        """
        n, ring = self.n, self.operator[0].ring
        z, s = ring.bound[:2]
        top = max(p.degree(n) + d * i for i, p in enumerate(self.operator) if p)
        leading = following = ring.zero.top
        for i, p in enumerate(self.operator):
            by_power = {power + d * i: c * ring.gens[z] ** i for power, c in enumerate(coefficients(p.top, n))}
            leading = leading + by_power.get(top, 0)
            following = (
                following + by_power.get(top - 1, 0) + by_power.get(top, 0) * (i * ring.gens[s] + d * comb(i, 2))
            )
        found = []
        for factor, count in ring.poly(leading).factors[1]:
            if z in factor.variables and factor is not ring.variables[z]:
                lines = (f for f, _ in ring.poly(following.resultant(factor.top, z)).factors[1] if f.degree(s) == 1)
                rate = Term.of(_root(factor, z)) if factor.degree(z) == 1 else None
                found.append((rate, [_root(line, s) for line in lines] if count == 1 else None))
        return found


def _root(line: Poly, variable: int) -> Poly:
    low, high = coefficients(line.top, variable)
    return line.ring.poly(-low, high)


def _second_coefficient(poly: Poly, n: int) -> Poly:
    return poly.ring.poly(*coefficients(poly.top, n)[-2:])
