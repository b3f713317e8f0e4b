"""Hypergeometric solutions of a recurrence: Petkovsek's algorithm (A = B, chapter 8)."""

from collections.abc import Iterator
from itertools import product

from ..errors import OutOfScope
from ..terms.collect import groups
from ..terms.deadline import tick
from ..terms.expressions import Expr, mul
from ..terms.polynomials import Poly, coefficients
from ..terms.term import Term
from .gosper import polynomial_part
from .linear import dependencies
from .shifts import degree_bound, shift
from .zeilberger import MAX_ANSATZ, equations


def _rational_part(ratio: Term, n: int) -> tuple[Term, Term]:
    """An r, and what is left of the ratio after dividing by r(n + 1)/r(n)."""
    part = polynomial_part(ratio, n)
    part = part / polynomial_part((ratio * part / part.shifted({n: 1})) ** -1, n)
    return part, ratio * part / part.shifted({n: 1})


def _linear_factors(ratio: Term, n: int) -> tuple[Term, list[tuple[Poly, int]]] | None:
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
    if (found := _linear_factors(rest, n)) is None:
        return None
    term = part * found[0].raised(ratio.ring.variables[n])
    for x, exponent in found[1]:
        term.bump(("gamma", x), exponent)
    return term


def rising_product(ratio: Term, n: int, start: Poly) -> Expr | None:
    """The product of the ratio over ``start, ..., n - 1``, in rising factorials."""
    ring, part = ratio.ring, Term(ratio.ring)
    if (found := _linear_factors(ratio, n)) is None:
        part, rest = _rational_part(ratio, n)
        if (found := _linear_factors(rest, n)) is None:
            return None
    (rate, roots), length = found, ring.variables[n] - start
    powers = [("^", ring.number(rate.scale), length), *(("^", poly, length * e) for poly, e in rate.polys())]
    risings = [(("rising", x.substitute({n: start}), length, ring.one), e) for x, e in roots]
    ends = [each for poly, e in part.polys() for each in ((poly, e), (poly.substitute({n: start}), -e))]
    return mul(*powers, *(("^", base, ring.number(e)) for base, e in risings + ends))


def _divisors(poly: Poly, n: int) -> Iterator[Term]:
    factors = [(factor, count) for factor, count in poly.factors[1] if n in factor.variables]
    for counts in product(*(range(count + 1) for _, count in factors)):
        divisor = Term(poly.ring)
        divisor.factors = {factor: count for (factor, _), count in zip(factors, counts, strict=True) if count}
        yield divisor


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
        raise OutOfScope(f"a solution may be a polynomial of degree {size - 1}")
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
        for above, below in product(
            _divisors(operator[0], n), list(_divisors(shift(operator[-1], n, 2 - len(operator)), n))
        ):
            tick()
            twisted = _twisted(operator, above / below, n)
            top = max(p.degree(n) for p in twisted)
            layers = [
                [
                    [ring.zero.top, ring.zero.top, *coefficients(p.top, n), *[ring.zero.top] * (top + 1)][d + 2]
                    for p in twisted
                ]
                for d in (top, top - 1)
            ]
            # The variable n stands for the rate z in these two polynomials.
            leading, following = (sum(c * ring.gens[n] ** i for i, c in enumerate(layer)) for layer in layers)
            for factor, count in ring.poly(leading).factors[1]:
                if factor.degree(n) > 1:
                    self.complete &= count == 1 and not _has_whole_degree(
                        factor, ring.poly(leading), ring.poly(following), n
                    )
                elif factor.degree(n) == 1 and factor is not ring.variables[n]:
                    low, high = map(ring.poly, coefficients(factor.top, n))
                    ratio = -Term.of(low) / Term.of(high) * above / below
                    for poly in _polynomial_solutions(_twisted(operator, ratio, n), n):
                        yield ratio * Term.of(shift(poly, n, 1)) / Term.of(poly)


def _has_whole_degree(minimal: Poly, leading: Poly, following: Poly, z: int) -> bool:
    """Whether a polynomial times z^n can be a solution, for a simple irrational root z of `leading`.

    Its degree d must satisfy ``d * z * leading'(z) + following(z) = 0``.
    """
    ring = minimal.ring
    d = next(v for v in ring.bound if v not in (*leading.variables, *following.variables))
    condition = ring.gens[d] * ring.gens[z] * leading.top.derivative(z) + following.top
    factors = ring.poly(condition.resultant(minimal.top, z)).factors[1]
    return any((root := (ring.variables[d] - factor).whole) is not None and root >= 0 for factor, _ in factors)
