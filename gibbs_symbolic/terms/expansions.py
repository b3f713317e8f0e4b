"""The asymptotic expansion of an expression, by Stirling's series and the Euler-Maclaurin formula."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from math import comb, factorial

from flint import fmpq

from ..errors import Inapplicable
from .cases import Cases
from .cells import Cell
from .collect import groups, reflected, residual
from .deadline import tick
from .derivatives import zeta
from .eventually import Eventually
from .expressions import (
    add,
    body_at,
    factors_of,
    fresh_index,
    logarithm,
    mul,
    polynomial,
    reciprocal,
    subtract,
    sum_over,
    variables_of,
)
from .normal_form import Reader
from .polynomials import Poly, coefficients
from .scales import STEADY, Expansion, Rate, Scale
from .sequences import rules_of
from .syntax import Add, Entry, Exp, Expr, Gamma, Harmonic, Log, NestedGamma, NestedLog, Power, Rising, Sum
from .term import Term

# This many leading terms of a divisor may cancel.
MAX_CANCELLED = 6
# A sum up to a multiple of the variable is taken in blocks of that many terms.
MAX_BLOCK = 8


def _bernoulli(n: int, x: Poly) -> Poly:
    """Bernoulli's polynomial."""
    return reduce(lambda value, i: value * x + x.ring.number(comb(n, i) * fmpq.bernoulli(i)), range(n + 1), x.ring.zero)


def _derivative(x: Expansion) -> Expansion:
    """Of terms with no error, leaving their factors ``rate**k`` as they are."""
    parts = ((s.raised_by(-1, -i), c, by) for s, c in x.terms.items() for i, by in enumerate((s.exponent, s.logs)))
    return Expansion((scale, [term * Term.of(by) for term in total]) for scale, total, by in parts)


class Expander(Eventually):
    """An `order` is the number of terms taken of each series. Whatever it is, the errors of the result hold.

    `inner` lists the sums of a fixed range that were expanded term by term, with their indices and their readers.
    `series` lists those whose partial sums were expanded. Their early terms are not shown to be defined.
    """

    def __init__(self, cell: Cell, index: int, real: bool = False) -> None:
        super().__init__(cell, index, real)
        self.one = Scale.power(self.ring)
        self.inner: list[tuple[Sum, int, Expander]] = []
        self.series: list[Sum] = []
        self._factors: dict[tuple[Expr, int, int], Expansion] = {}

    def falls(self, scale: Scale) -> bool:
        return self.implies(scale.margin, strict=True)

    def expansion(self, expr: Expr, order: int) -> Expansion:
        """Similar terms are added first, so that what cancels exactly leaves no error."""
        similar = groups([self.terms(expr)])
        while self.unread:  # Each must have a value, even if it has cancelled.
            self._factor(*self.unread.pop(), 1)
        return Expansion.total([self._term(common.include(self.ring.poly(x)), order) for common, (x,) in similar])

    def _upward(self, term: Term) -> Term:
        """Reflect the gammas whose arguments fall."""
        for x, _ in term.gammas():
            if (slope := x.slope(self.index).whole) is not None and slope < 0:
                if x.is_integer or self.index in (x - x.integer_part).variables:
                    raise Inapplicable("a term of a limit or a series is not hypergeometric")
                term = reflected(term, x)
        return term

    def _term(self, term: Term, order: int) -> Expansion:
        """The leading parts of the polynomials, gammas and exponentials, times the corrections and other factors.

        Gamma(sk + b) is sqrt(2 pi) (sk)^(sk + b - 1/2) exp(-sk) times the exponential of Stirling's series.
        A polynomial's leading coefficient must be nowhere zero if it is below the line, however it got there.
        """
        ring, k, term = self.ring, self.index, self._upward(term)
        half, others, gammas = ring.number(fmpq(1, 2)), [], []
        lead, rate, factorials, exponent, is_exact = Term(ring, term.scale), Term(ring), ring.zero, ring.zero, True
        for key, e in term.factors.items():
            if k not in variables_of(key):
                lead.bump(key, e)
            elif isinstance(key, Poly) and order == 1:
                if e < 0:
                    self.require_nonzero(key)
                lead.include(key.lead(k), e)
                exponent, is_exact = exponent + key.degree(k) * e, is_exact and key is ring.variables[k]
            elif isinstance(key, Gamma):
                s = self.rising_slope(key.x)
                gammas.append((s, b := key.x - ring.variables[k] * s, e))
                factorials, exponent, is_exact = factorials + s * e, exponent + (power := (b - half) * e), False
                if s is not ring.one:
                    rate, lead = rate * self.raised(Term.of(s), s * e), lead * self.raised(Term.of(s), power)
            else:
                others.append(self._factor(key, e, order))
        for key, power in term.powers.items():
            if k in variables_of(key):
                others.append(self._expanded_power(key, power, order))
                continue
            slope, start = self._linear(power)
            if not slope.is_integer:
                self.positive(Term(ring).include(key))
            rate.include_power(key, slope)
            lead.include_power(key, start)
        if count := sum(e for _, _, e in gammas):
            lead = lead.include(Gamma(half), count) * Term(ring, 2).raised(half * count)
        if gammas and order > 1:
            others.append(self._expanded_exponential(self._stirling_series(gammas, order), order))
        scale = Scale(factorials, Rate.of(rate), exponent, ring.zero)
        first = Expansion([(scale, [lead])], [] if is_exact else [scale.raised_by(-order)])
        return reduce(Expansion.__mul__, others, first)

    def _linear(self, exponent: Poly) -> tuple[Poly, Poly]:
        if self.index not in exponent.variables:
            return self.ring.zero, exponent
        if self.index in (slope := exponent.slope(self.index)).variables:
            raise Inapplicable("an exponent in a limit or a series is not linear in the index")
        return slope, exponent - self.ring.variables[self.index] * slope

    def _stirling_series(self, gammas: list[tuple[Poly, Poly, int]], order: int) -> Expansion:
        """For each Gamma(sk + b)^e, e times the sum of (-1)^(i + 1) B_(i + 1)(b)/(i (i + 1) (sk)^i): DLMF 5.11.8."""

        def coefficient(i: int, s: Poly, b: Poly, e: int) -> Term:
            return Term.of(_bernoulli(i + 1, b) * fmpq(e * (-1) ** (i + 1), i * (i + 1))).include(s, -i)

        terms = ((self.one.raised_by(-i), [coefficient(i, *each) for each in gammas]) for i in range(1, order))
        return Expansion(terms, [self.one.raised_by(-order)])

    def _factor(self, key: Expr, count: int, order: int) -> Expansion:
        """A whole power of one factor that holds the variable."""
        if (key, count, order) not in self._factors:
            tick()
            if isinstance(key, Power):
                value = self._expanded_power(key.base, key.exponent * count, order)
            elif count < 0:
                value = self._expanded_power(key, self.ring.number(count), order)
            else:
                value = reduce(Expansion.__mul__, [self._function(key, order)] * count)
            self._factors[key, count, order] = value
        return self._factors[key, count, order]

    def _function(self, key: Expr, order: int) -> Expansion:
        ring, k = self.ring, self.index
        match key:
            case Poly():
                parts = [ring.poly(c, key.bottom) for c in coefficients(key.top, k)]
                errors = [self.one.raised_by(len(parts) - 1 - order)] if any(parts[:-order]) else []
                return Expansion(((self.one.raised_by(i), [Term.of(c)]) for i, c in enumerate(parts)), errors)
            case Add():
                return self.expansion(key, order)
            case Exp(x):
                return self._expanded_exponential(self.expansion(x, order + 1), order)
            case Log(x) | NestedLog(x):
                return self._expanded_logarithm(x, order)
            case NestedGamma(x):
                return self._gamma_near_a_point(x, order)
            case Harmonic(x, r):
                return self._harmonic_number(x, r.offset, order)
            case Entry(arguments, "stirling") if k not in variables_of(*arguments[1:]):
                return self._stirling_column(key, order)
            case Entry([n]) if (definition := rules_of(key).definition) is not None:
                j = fresh_index(key, self.cell)
                return self.expansion(sum_over(j, ring.zero, n, definition(n, ring.variables[j])), order)
            case Sum() if not self.real or k not in variables_of(*key.ends):
                if not all(end.is_integer and end.is_linear for end in key.ends):
                    raise Inapplicable("a limit of a sum is not a whole linear form")
                if key.high is not None and k not in variables_of(*key.ends):
                    return self._fixed_sum(key, key.high, order)
                outside = [x for x in factors_of(key.body) if key.bound not in variables_of(x)]
                body = mul(ring.one, *(x for x in factors_of(key.body) if key.bound in variables_of(x)))
                if key.high is not None and k not in variables_of(key.low, body):
                    partial = self._partial_sum(key._replace(body=body), key.high, order)
                    return self.expansion(mul(ring.one, *outside), order) * partial
        raise Inapplicable(f"the growth of a {key.head} in a limit or a series is not known")

    def _leading(self, expr: Expr, order: int) -> tuple[Term, Scale, Expansion]:
        """The expression as ``coefficient * scale * (1 + u)``: the coefficient is nowhere zero, and u tends to 0."""
        for more in range(MAX_CANCELLED):
            x = self._function(expr, order + more) if isinstance(expr, Poly) else self.expansion(expr, order + more)
            terms = {scale: total for scale, total in x.terms.items() if residual(total)}
            if not terms:
                continue
            top = reduce(lambda a, b: b if self.falls(a.times(b, -1)) else a, terms)
            lead = self.leading_coefficient(terms.pop(top))
            self.leading_coefficient([top.rate.term(self.ring)])
            for scale in terms:
                self.require_positive(scale.times(top, -1).margin, "a divisor whose leading term is not known")
            if all(self.falls(error.times(top, -1)) for error in x.errors):
                over = Expansion([(self.one.times(top, -1), [lead**-1])])
                return lead, top, Expansion(terms.items(), x.errors) * over
        raise Inapplicable("the leading term of a divisor or of a base in a limit or a series was not found")

    def _expanded_logarithm(self, x: Expr, order: int) -> Expansion:
        lead, (factorials, rate, exponent, logs), u = self._leading(x, order)
        if logs:
            raise Inapplicable("the logarithm of a logarithm in a limit or a series")
        terms = [(self.one.raised_by(i, j), [Term.of(c)]) for i, j, c in ((1, 1, factorials), (1, 0, -factorials))]
        terms.append((self.one.raised_by(0, 1), [Term.of(exponent)]))
        for i, term in enumerate((lead, rate.term(self.ring))):
            self.positive(term)
            terms.append((self.one.raised_by(i), self.terms(logarithm(term.expression()))))
        return Expansion.total([Expansion(terms), self._logarithm_near_one(u, order)])

    def _logarithm_near_one(self, u: Expansion, order: int) -> Expansion:
        return u.substituted([self.ring.number(fmpq((-1) ** (i + 1), i) if i else 0) for i in range(order)])

    def _expanded_exponential(self, x: Expansion, order: int) -> Expansion:
        """Of a constant, plus a multiple of log k, plus something that tends to 0."""
        plain = [self.one, self.one.raised_by(0, 1)]
        constant, logs = (add(self.ring.zero, *map(Term.expression, x.terms.get(scale, []))) for scale in plain)
        small = Expansion((each for each in x.terms.items() if each[0] not in plain), x.errors)
        if not all(map(self.falls, small.scales)):
            raise Inapplicable("a power in a limit or a series whose growth is not known")
        series = small.substituted([self.ring.number(fmpq(1, factorial(i))) for i in range(order)])
        return series * Expansion([(self.one._replace(exponent=polynomial(logs)), self.terms(Exp(constant)))])

    def _expanded_power(self, base: Expr, exponent: Poly, order: int) -> Expansion:
        """By the binomial series; or, if the variable is in the exponent, as the exponential of a logarithm."""
        ring, (slope, start) = self.ring, self._linear(exponent)
        lead, scale, u = self._leading(base, order + bool(slope))
        if slope and scale._replace(exponent=ring.zero) != self.one:
            raise Inapplicable("a power in a limit or a series whose growth is not known")
        if slope and self.real:
            self.positive(lead)
        rate = self.raised(scale.rate.term(ring), start)
        if slope:  # k^(ak) is (k/e)^(ak) e^(ak).
            rate = self.raised(lead, slope).include_power(ring.e, scale.exponent * slope)
            series = self._expanded_exponential(
                self._logarithm_near_one(u, order + 1) * self._function(exponent, 2), order
            )
        else:
            binomials = [ring.one]
            for i in range(1, order):
                binomials.append(binomials[-1] * (start - i + 1) * fmpq(1, i))
            series = u.substituted(binomials)
        factorials = scale.factorials * start + scale.exponent * slope
        scale = Scale(factorials, Rate.of(rate), scale.exponent * start, scale.logs * start)
        return Expansion([(scale, [self.raised(lead, start)])]) * series

    def _gamma_near_a_point(self, x: Expr, order: int) -> Expansion:
        """For x = c + u with c > 0, by Taylor's series of log Gamma: u^i has (-1)^i (zeta(i) - H(c - 1, i))/i.

        A pole at c is taken out by Gamma(x) = Gamma(x + 1)/x.
        """
        ring, whole = self.ring, self.expansion(x, order + 1)
        c = polynomial(add(ring.zero, *map(Term.expression, whole.terms.get(self.one, []))))
        u = Expansion((each for each in whole.terms.items() if each[0] != self.one), whole.errors)
        if not all(map(self.falls, u.scales)):
            raise Inapplicable("an argument in a limit neither grows linearly nor tends to a point")
        if c.whole is not None and -MAX_BLOCK <= c.whole <= 0:
            return self._gamma_near_a_point(add(x, ring.one), order) * self.expansion(reciprocal(x, ring), order)
        self.require_positive(c, "a gamma function in a limit, of what may not tend to a positive number")
        parts, power = [Expansion(errors=(self.one.times(scale, order) for scale in u.scales))], u
        for i in range(1, order):
            tail = subtract(zeta(ring.number(i)), Harmonic(c - 1, ring.number(i)), ring)
            parts.append(power * Expansion.of(*self.terms(mul(ring.number(fmpq((-1) ** i, i)), tail))))
            power *= u
        return Expansion.of(*self.terms(Gamma(c))) * self._expanded_exponential(Expansion.total(parts), order)

    def _harmonic_number(self, x: Poly, r: int, order: int) -> Expansion:
        """A constant, the integral of x^-r, and the terms (-1)^i B_i/i! times its derivatives: DLMF 5.11.2, 5.15.8."""
        ring = self.ring
        self.rising_slope(x)
        parts: list[Expr] = [zeta(ring.number(r))]
        parts.append(Log(x) if r == 1 else mul(ring.number(fmpq(1, 1 - r)), Power(x, ring.number(1 - r))))
        for i in range(1, order):
            weight = -fmpq.bernoulli(i) * fmpq(factorial(r + i - 2), factorial(r - 1) * factorial(i))
            parts.append(mul(ring.number(weight), Power(x, ring.number(1 - r - i))))
        rest = Expansion(errors=[self.one.raised_by(1 - r - order)])
        return Expansion.total([*(self.expansion(part, order) for part in parts), rest])

    def _stirling_column(self, entry: Entry, order: int) -> Expansion:
        """S(n, k) is the sum over j = 0..k of (-1)^j rising(-r - j alpha, n, step)/(alpha^k j! (k - j)!).

        The factorials grow with their first argument, so the terms are taken from the end where that is largest.
        For the numbers of the first kind this has Jordan's leading term, (n - 1)! log(n)^(k - 1)/(k - 1)!.
        """
        ring, (n, k, alpha, r, step) = self.ring, entry.arguments
        self.rising_slope(n)
        if not (alpha or r) and step is ring.one:
            if not self.is_nonnegative(k - 1):
                return Expansion()
            logs = self.one._replace(logs=k - 1)
            first = Expansion([(logs, [Term(ring).include(Gamma(k), -1)])], [logs.raised_by(0, -1)])
            return first * self.expansion(Gamma(n), 1)
        downward = self.implies(-alpha, strict=True)
        if not downward:
            self.require_positive(alpha, "Stirling numbers whose parameter may be zero")
        if step is not ring.one and (step or not downward or not self.implies(-r)):
            raise Inapplicable("the growth of these Stirling numbers is not known")
        parts = []
        for i in range(order + 2):
            if self.implies(i - k - 1) or not (step or self.is_nonnegative(k - i)):
                break
            j = k - i if downward else ring.number(i)
            x, below = -r - j * alpha, mul(Power(alpha, k), Gamma(j + 1), Gamma(k - j + 1))
            if i <= order:
                term = mul(Power(ring.minus_one, j), Rising(x, n, step), reciprocal(below, ring))
                parts.append(self.expansion(term, order))
            else:
                parts.append(Expansion(errors=self.expansion(Gamma(x + n) if step else Power(x, n), 1).scales))
        return Expansion.total(parts)

    def _fixed_sum(self, node: Sum, high: Poly, order: int) -> Expansion:
        """Term by term. A scale that moves with the index counts as an error, at the end where it is largest."""
        ring, j = self.ring, fresh_index(mul(node, self.ring.variables[self.index]), self.cell)
        if not self.is_nonnegative(high - node.low + 1):
            raise Inapplicable("a sum whose limits are reversed")
        inside = Expander(self.cell.between(j, node.low, high), self.index, self.real)
        try:
            x = inside.expansion(body_at(node, ring.variables[j]), order)
            kept = {s: add(*map(Term.expression, total)) for s, total in x.terms.items() if j not in _variables(s)}
            Reader(inside.cell).terms(add(ring.zero, *kept.values()))
        except Cases:
            raise Inapplicable("the terms of a sum in a limit change their form along its range") from None
        if inside.opaque:
            raise Inapplicable("a limit of a double sum")
        self.inner.append((node, j, inside))
        errors = []
        for scale in (*(s for s in x.terms if s not in kept), *x.errors):
            ends = (scale._replace(exponent=scale.exponent.substitute({j: end})) for end in node.ends)
            fixed = (end for end in ends if j not in _variables(end))
            if (top := next((s for s in fixed if inside.implies(s.exponent - scale.exponent)), None)) is None:
                raise Inapplicable("the terms of a sum in a limit have no common bound")
            errors.append(top)
        sums = ((s, Reader(self.cell).terms(sum_over(j, node.low, high, body))) for s, body in kept.items())
        return Expansion(sums, errors)

    def _partial_sum(self, node: Sum, high: Poly, order: int) -> Expansion:
        """A constant plus an antidifference of each scale. If these all tend to 0, the constant is the series."""
        size = self.rising_slope(high).offset
        if size > MAX_BLOCK:
            raise Inapplicable("a sum in a limit grows by too many terms at a time")
        self.series.append(series := node._replace(high=None))
        steps = [body_at(node, high + 1 + i) for i in range(size)]
        block = self.expansion(add(*steps), order)
        parts = [part for each in block.terms.items() for part in self._antidifference(*each, order)]
        x = Expansion.total([*parts, *map(self._summed_error, block.errors)])
        if all(map(self.falls, x.scales)) and all(
            self.falls(s) for step in steps for s in self.expansion(step, order).scales
        ):
            return Expansion.total([x, Expansion.of(Term(self.ring).include(series))])
        return Expansion.total([x, Expansion(errors=[self.one])])

    def _summed_error(self, scale: Scale) -> Expansion:
        """Up to a constant, the size of the sum over i < k of terms that are O(scale at i)."""
        if not scale.is_power:
            if not self.implies(-scale.margin, strict=True):
                self.require_positive(scale.margin, "a sum in a limit whose terms may grow or fall")
            return Expansion(errors=[scale])
        up = scale._replace(rate=STEADY).raised_by(1)
        if any(self.implies(side, strict=True) for side in (up.exponent, -up.exponent)):
            return Expansion(errors=[up])
        return Expansion(errors=[up.raised_by(0, 1), up._replace(logs=self.ring.one)])

    def _antidifference(self, scale: Scale, total: list[Term], order: int) -> Iterator[Expansion]:
        """Of rate^k f(k): rate^k times 1/(rate exp(D) - 1) applied to f. D is the derivative, 1/D the integral."""
        ring, rate, f = self.ring, scale.rate.number, Expansion([(scale, total)])
        logs, up = scale.logs.whole, scale.exponent + 1
        if scale.factorials or scale.rate != Rate(rate) or logs is None or logs < 0:
            yield self._summed_error(scale)
            return
        if rate != 1:
            weights = [1 / (rate - 1)]
            for i in range(1, order + 1):
                weights.append(-rate * weights[0] * sum(w / factorial(i - j) for j, w in enumerate(weights)))
        else:
            weights = [fmpq.bernoulli(i) / factorial(i) for i in range(1, order + 2)]
            if not up:
                yield f * Expansion([(self.one.raised_by(1, 1), [Term(ring, fmpq(1, logs + 1))])])
            elif any(self.implies(side, strict=True) for side in (up, -up)):
                for i in range(logs + 1):
                    weight = Term(ring, (-1) ** i * comb(logs, i) * factorial(i)).include(up, -i - 1)
                    yield f * Expansion([(self.one.raised_by(1, -i), [weight])])
            else:
                yield self._summed_error(scale)
                return
        for weight in weights:
            yield f * Expansion.of(Term(ring, weight))
            f = _derivative(f)
        yield Expansion(errors=f.terms)


def _variables(scale: Scale) -> set[int]:
    return variables_of(scale.factorials, scale.exponent, scale.logs, scale.rate.term(scale.logs.ring).expression())
