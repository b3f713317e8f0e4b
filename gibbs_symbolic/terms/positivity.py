"""The signs that an expression can have on a cell, at every point and not only for generic parameters."""

from collections.abc import Iterable
from functools import reduce
from itertools import product as pairs
from math import comb, lcm

from flint import arb, fmpq

from ..errors import Inapplicable
from .cancellation import Algebra
from .cases import Cases
from .cells import Cell
from .collect import canonical, combined
from .deadline import tick
from .expressions import add, body_at, fresh_index, sum_over, variables_of
from .polynomials import Poly, coefficients
from .sequences import rules_of
from .signs import enclosure, sign_of
from .syntax import Call, Entry, Expr, Gamma, Harmonic, Log, Sum
from .term import Term, product

Signs = frozenset[int]
POSITIVE, ZERO, NEGATIVE = frozenset({1}), frozenset({0}), frozenset({-1})
NONNEGATIVE, ANY = POSITIVE | ZERO, POSITIVE | ZERO | NEGATIVE
# Two totals that hold roots are compared by their powers, up to this one, and for up to this many terms.
MAX_ROOT, MAX_RADICALS = 6, 4
# A polynomial is taken apart in this many variables, one after another.
MAX_ELIMINATED = 4


def _times(a: Signs, b: Signs) -> Signs:
    return frozenset(x * y for x, y in pairs(a, b))


def _total(parts: Iterable[Signs]) -> Signs:
    """The signs of a sum."""

    def plus(a: Signs, b: Signs) -> Signs:
        return ANY if -1 in _times(a, b) else frozenset(x or y for x, y in pairs(a, b))

    return reduce(plus, parts, ZERO)


class Signer:
    """Each answer holds every sign that occurs on the cell, and may hold more.

    The expression must be regular there. Its terms may be rewritten as functions, so each one is shown to have no pole.
    """

    def __init__(self, cell: Cell) -> None:
        self.cell, self.ring = cell, cell.ring
        self._polys: dict[tuple[Poly, frozenset[int]], Signs] = {}

    def of(self, expr: Expr) -> Signs:
        """Term by term as it stands; else with similar terms added, and with the triangles' recurrences."""
        algebra = Algebra(self.cell)
        found = _total(map(self.term, terms := algebra.terms(expr)))
        if len(found) > 1:
            found &= self._added(combined(terms))
        if len(found) > 2 and any(term.gammas() for term in terms):
            found &= self._added(combined(list(map(canonical, terms))))
        if len(found) > 2 and any(term.of_kind(Entry) for term in terms):
            found &= self._added(combined(algebra.into_one_row(terms)))
        return found

    def _added(self, terms: list[Term]) -> Signs:
        """Numbers are enclosed. For P and N at least 0, P - N has the sign of P^q - N^q, which may hold fewer roots."""
        signs = list(map(self.term, terms))
        if len(found := _total(signs)) < 3 or ANY in signs:
            return found if len(found) < 3 else self._number(terms)
        q = lcm(*(int(power.constant.q) for term in terms for power in term.powers.values()))
        if 1 < q <= MAX_ROOT and len(terms) <= MAX_RADICALS and all(s != POSITIVE | NEGATIVE for s in signs):
            above = [term for term, sign in zip(terms, signs, strict=True) if sign <= NONNEGATIVE]
            below = [-term for term, sign in zip(terms, signs, strict=True) if not sign <= NONNEGATIVE]
            powers = [*reduce(product, [above] * q), *(-term for term in reduce(product, [below] * q))]
            if len(fewer := combined(powers)) < len(terms):
                return self._added(fewer)
        return self._number(terms)

    def _number(self, terms: list[Term]) -> Signs:
        total = add(*(term.expression() for term in terms))
        if variables_of(total) <= {*self.ring.e.variables}:
            try:
                ball = enclosure(total, [arb.const_e()] * len(self.ring.names))
            except Inapplicable:
                return ANY
            return POSITIVE if ball > 0 else NEGATIVE if ball < 0 else ANY
        return ANY

    def term(self, term: Term) -> Signs:
        """`ANY` if a factor may have a pole. A base that may not be positive must have a whole exponent."""
        found = POSITIVE if term.scale > 0 else NEGATIVE
        for key in dict.fromkeys([*term.factors, *term.powers]):
            count = term.factors.get(key, 0)
            if key in term.powers:
                base, exponent = self.factor(key), term.powers[key] + count
                if base == NONNEGATIVE and exponent.is_integer and self.cell.implies(exponent):
                    found = _times(found, NONNEGATIVE)
                elif base != POSITIVE:
                    return ANY
                continue
            if isinstance(key, Gamma) and not self.cell.implies(key.x, strict=True):
                if count > 0:
                    return ANY
                signs = NONNEGATIVE if key.x.is_integer or self.cell.implies(key.x) else ANY
            elif 0 in (signs := self.factor(key)) and count < 0:
                return ANY
            if signs == ANY and not isinstance(key, (Poly, Gamma, Entry, Sum, Log)):
                return ANY
            found = _times(found, signs if count % 2 else frozenset(map(abs, signs)))
        return found

    def factor(self, key: Expr) -> Signs:
        match key:
            case Poly():
                return self.poly(key)
            case Harmonic(x) if self.cell.implies(x + 1, strict=True):
                return self.poly(x)
            case Log(x) if self.cell.implies(x, strict=True):
                return self.poly(x - 1)
            case Call("%zeta", [order]) if order.whole is not None and order.whole > 0:
                return POSITIVE
            case Entry():
                return self._entry(key)
            case Sum():
                return self._sum(key)
        return {1: POSITIVE, -1: NEGATIVE, 0: ANY}[sign_of(key, self.ring, self.cell.implies)]

    def _entry(self, key: Entry) -> Signs:
        """A triangle's entries are polynomials, so they are at least 0 on the edge of where they are positive."""
        rules, (n, *rest) = rules_of(key), key.arguments
        if rules.definition is not None:
            j = fresh_index(key, self.cell)
            return self.of(sum_over(j, self.ring.zero, n, rules.definition(n, self.ring.variables[j])))
        if (margin := rules.positive_if(*key.arguments)) is None or not self.cell.implies(margin):
            return ANY
        is_inside = all(self.cell.implies(x, strict=True) for x in (margin, rest[0], n - rest[0] + 1))
        return POSITIVE if is_inside else NONNEGATIVE

    def _sum(self, node: Sum) -> Signs:
        k = fresh_index(node, self.cell)
        try:
            found = Signer(self.cell.between(k, node.low, node.high)).of(body_at(node, self.ring.variables[k]))
        except Cases:
            return ANY
        found = _total([found, found])
        return found if node.high is None or self.cell.implies(node.high - node.low) else found | ZERO

    def poly(self, x: Poly, done: frozenset[int] = frozenset()) -> Signs:
        """Factor by factor. The variables that are `done` have been taken out on the way here."""
        if not x.variables:
            return POSITIVE if x.constant > 0 else NEGATIVE if x else ZERO
        if (x, done) not in self._polys:
            content, factors = x.factors
            found = POSITIVE if content > 0 else NEGATIVE
            for factor, count in factors:
                signs = self._irreducible(factor, done)
                if count < 0 and 0 in signs:
                    return ANY
                found = _times(found, signs if count % 2 else frozenset(map(abs, signs)))
            self._polys[x, done] = found
        return self._polys[x, done]

    def _irreducible(self, x: Poly, done: frozenset[int]) -> Signs:
        tick()
        if x is self.ring.e:
            return POSITIVE
        found, implies = ANY, self.cell.implies
        for sign in (1, -1) if x.is_linear else ():
            if implies(x * sign):
                found &= frozenset({sign} if implies(x * sign, strict=True) else {sign, 0})
        for v in () if x.is_linear or len(done) >= MAX_ELIMINATED else x.variables:
            if len(found := found & self._in_variable(x, v, done | {v})) == 1:
                break
        return found

    def _in_variable(self, x: Poly, v: int, done: frozenset[int]) -> Signs:
        """By the coefficients at a bound of the variable, by Bernstein's between two, or by the discriminant."""
        ring, variable, found = self.ring, self.ring.variables[v], ANY
        lines = (form for form, _ in self.cell.inequalities if form.is_linear and done & {*form.variables} == {v})
        gaps = {form * (1 / abs(form.slope(v).constant)): None for form in lines}
        for gap in gaps:  # The variable is end + way * gap, with gap >= 0.
            end, way = variable - gap * gap.slope(v), gap.slope(v)
            taylor = [ring.poly(c) for c in coefficients(x.substitute({v: end + way * variable}).top, v)]
            near = self.poly(gap)
            found &= _total(_times(self.poly(c, done), near if i else POSITIVE) for i, c in enumerate(taylor))
            for other in (other for other in gaps if other.slope(v).constant < 0 < way.constant and len(found) > 1):
                found &= self._bernstein(taylor, gap, other, done)
            if len(found) == 1:
                return found
        if x.degree(v) == 2:
            c, b, a = (ring.poly(c) for c in coefficients(x.top, v))
            if len(lead := self.poly(a, done)) == 1 and (margin := self.poly(a * c * 4 - b * b, done)) <= NONNEGATIVE:
                found &= _times(lead, margin | POSITIVE) if lead != ZERO else ANY
        return found

    def _bernstein(self, taylor: list[Poly], near: Poly, far: Poly, done: frozenset[int]) -> Signs:
        """With t = near/(near + far), the polynomial is the sum of b_i C(d, i) t^i (1 - t)^(d - i)."""
        scaled: list[Poly] = []
        d, power = len(taylor) - 1, self.ring.one
        for c in taylor:
            scaled, power = [*scaled, c * power], power * (near + far)
        weighted = ([c * fmpq(comb(i, j), comb(d, j)) for j, c in enumerate(scaled)] for i in range(d + 1))
        signs = [self.poly(self.ring.total(parts), done) for parts in weighted]
        if all(each == signs[0] for each in signs):
            return _total(signs[:1] * 2)
        t, rest = self.poly(near), self.poly(far)
        weights = (_times(t if i else POSITIVE, rest if i < d else POSITIVE) for i in range(d + 1))
        return _total(_times(sign, weight | POSITIVE) for sign, weight in zip(signs, weights, strict=True))
