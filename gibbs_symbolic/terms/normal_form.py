"""Reading an expression as a total of terms that are regular on a cell.

A term is regular if, at each point of the cell and for generic parameters, every gamma above the line is off its
poles and no polynomial below the line is zero. It is then an analytic function near that point, with the
expression's value there. So any identity between such functions, such as Gamma(x + 1) = x Gamma(x), may be used.
"""

from __future__ import annotations

from functools import reduce
from math import gcd
from typing import NamedTuple

from flint import fmpq

from ..errors import Inapplicable
from . import gammas
from .cases import Residues, Split, UndefinedOn
from .cells import Cell
from .collect import combined
from .deadline import tick
from .expressions import as_poly, divisors, logarithm, mul, polynomial, variables_of
from .polynomials import Poly
from .sequences import rules_of
from .signs import as_one_term, is_real, positive_part, require_nonzero_total
from .syntax import (
    Add,
    Binder,
    Binomial,
    Call,
    Derivative,
    Entry,
    Exp,
    Expr,
    Falling,
    Gamma,
    Harmonic,
    If,
    Integral,
    Limit,
    Log,
    Mul,
    NestedLog,
    Power,
    Rising,
    Sum,
)
from .term import Term, product, terms_in
from .triangles import indices, multiplied_out, support

# A harmonic number with a numeric index is added up to this size.
MAX_HARMONIC = 20_000
# And any other sequence with one index, up to this one.
MAX_INDEX = 5000

_FORMS = {Rising: gammas.rising_form, Falling: gammas.falling_form, Binomial: gammas.binomial_form}


class Proviso(NamedTuple):
    """The reading takes the subject to be finite or, if it is a `divisor`, not to be zero."""

    subject: Expr
    divisor: bool


class Reader:
    """Raises `Cases` where the reading differs within the cell, and `UndefinedOn` where there is none.

    Sums and limits are read as opaque factors, and listed in `opaque`. Each appeal to generic parameters is listed in
    `provisos`.
    """

    def __init__(self, cell: Cell) -> None:
        self.cell, self.ring = cell, cell.ring
        self.opaque: list[Binder | Integral | Derivative | Power] = []
        self.provisos: list[Proviso] = []
        self._read: dict[tuple[Expr, int], list[Term]] = {}

    def implies(self, form: Poly, strict: bool = False) -> bool:
        return self.cell.implies(form, strict)

    def is_nonnegative(self, x: Poly) -> bool:
        if self.implies(x):
            return True
        if self.implies(-x, strict=True):
            return False
        raise Split(x)

    def is_integer(self, x: Poly) -> bool:
        if x.has_parameters:
            self.require_generic(x)
            return False
        for monomial, c in [] if x.base.is_integer else x.top.terms():
            if c.q != 1 and any(monomial):
                raise Residues(next(v for v, e in enumerate(monomial) if e), int(c.q))
        return x.is_integer

    def require_generic(self, x: Poly) -> None:
        """At every point, x must really depend on a parameter."""
        if not (x.is_linear or x.is_constant):
            present = (v for v in x.variables if v in self.ring.reals)
            slopes = (x.top.derivative(v) * x.bottom - x.bottom.derivative(v) * x.top for v in present)
            self._require_some_nonzero([c for slope in slopes for c in self.ring.poly(slope).by_parameters()])

    def require_nonzero(self, x: Poly) -> None:
        if not x:
            raise UndefinedOn("a division by zero", self.cell)
        for factor, exponent in x.factors[1]:
            if factor.has_parameters and exponent > 0:
                self.provisos.append(Proviso(factor, True))
            if not (factor.has_parameters and factor.is_linear):
                self._require_some_nonzero(factor.by_parameters())

    def _is_nonzero(self, factor: Poly) -> bool:
        """For an irreducible polynomial in integer variables, whose coefficients are coprime."""
        rootless = gcd(*factor.row[0]) > 1 if factor.is_linear else len(factor.variables) == 1
        return rootless or self.implies(factor, strict=True) or self.implies(-factor, strict=True)

    def _require_some_nonzero(self, candidates: list[Poly]) -> None:
        doubts = [[factor for factor, _ in x.factors[1] if not self._is_nonzero(factor)] for x in candidates]
        if all(doubts):
            factor = next((f for doubt in doubts for f in doubt if f.is_linear), doubts[0][0])
            raise Split(factor - 1 if self.implies(factor) else factor)

    def terms(self, expr: Expr, power: int = 1) -> list[Term]:
        """The expression to a whole power other than 0."""
        if (expr, power) not in self._read:
            tick()
            self._read[expr, power] = [term for term in self._terms(expr, power) if term.scale]
        return self._read[expr, power]

    @property
    def all_terms(self) -> list[Term]:
        """The terms of every part that has been read."""
        return [term for terms in self._read.values() for term in terms]

    def _terms(self, expr: Expr, power: int) -> list[Term]:
        match expr:
            case Poly():
                if power < 0:
                    self.require_nonzero(expr)
                return [Term(self.ring).include(expr, power)]
            case Mul(factors):
                return reduce(product, (self.terms(factor, power) for factor in factors))
            case Add():
                return self._total(expr, power)
            case Power(base, exponent):
                return self._power(base, exponent, power)
            case If(form, yes, no):
                return self.terms(yes if self.is_nonnegative(form) else no, power)
            case Gamma(x):
                return self._gammas(Term(self.ring), gammas.gamma_form(x, self), power)
            case Rising() | Falling() | Binomial():
                return self._factorial(expr, power)
            case Entry():
                return self._entry(expr, power)
            case Call():
                self.provisos += [Proviso(expr, True)] * (power < 0)
                return [Term(self.ring).include(expr, power)]
            case Harmonic() if power > 0:
                return self._harmonic(expr, power)
            case Log() | NestedLog() if power < 0:
                return [self._nonzero_term(self.terms(expr)) ** power]
            case Log(x) | NestedLog(x):
                return self._logarithm(x, power)
            case Exp(x):
                return [self._exponential(x) ** power]
            case Sum() | Limit() if power > 0:
                return self.opaque_terms(expr, power)
            case Integral() | Derivative() if power > 0 or isinstance(expr, Integral):
                self.opaque.append(expr if power > 0 else Power(expr, self.ring.minus_one))
                return [Term(self.ring).include(expr, power)]
        raise Inapplicable(f"a division by a {expr.head}, which may be zero")

    def opaque_terms(self, expr: Binder, power: int) -> list[Term]:
        self.opaque.append(expr)
        return [Term(self.ring).include(expr, power)]

    def _total(self, expr: Add, power: int) -> list[Term]:
        if (poly := as_poly(expr)) is not None:
            for divisor in divisors(expr):
                self.terms(divisor, -1)
            return self.terms(poly, power)
        terms = [term for part in expr.terms for term in self.terms(part)]
        if power < 0:
            return [self._nonzero_term(terms) ** power]
        return self._multiplied_out(terms, power)

    def _multiplied_out(self, terms: list[Term], power: int) -> list[Term]:
        result = terms
        for _ in range(power - 1):
            tick()
            result = product(result, terms)
        return result

    def _nonzero_term(self, terms: list[Term]) -> Term:
        if len(terms) > 1:
            terms = combined(terms)
        if len(terms) > 1:
            terms = [as_one_term(terms, self.implies)]
        if not terms:
            raise UndefinedOn("a division by zero", self.cell)
        for key in terms[0].factors:
            if isinstance(key, Poly):
                self.require_nonzero(key)
            elif isinstance(key, Add):
                require_nonzero_total(key, self.ring, self.implies)
                self.provisos.append(Proviso(key, True))
            elif isinstance(key, Log):
                self.require_nonzero(key.x - 1)
            elif isinstance(key, Exp):
                continue
            elif not isinstance(key, Gamma):
                raise Inapplicable(f"a division by, or a power of, a {key.head}")
            elif gammas.is_pole(key.x, self):
                raise UndefinedOn("a division by zero", self.cell)
            else:
                self.provisos.append(Proviso(key, False))
        self.provisos += [Proviso(key, True) for key in terms[0].powers]
        return terms[0]

    def _power(self, base: Expr, exponent: Poly, power: int) -> list[Term]:
        if exponent.whole is not None:
            if exponent.whole == 0 or (exponent.whole < 0 and power < 0):
                self.terms(base, exponent.whole or 1)
            return self.terms(base, exponent.whole * power) if exponent.whole else [Term(self.ring)]
        terms = self.terms(base)
        if not terms and self.is_integer(exponent):
            if not self.is_nonnegative(exponent) or (power < 0 and self.is_nonnegative(exponent - 1)):
                raise UndefinedOn("a division by zero", self.cell)
            return [] if self.is_nonnegative(exponent - 1) else [Term(self.ring)]
        if not terms and power > 0 and self.implies(exponent, strict=True):
            return []
        if not terms:
            raise Inapplicable("zero to a power that is not whole")
        earlier = len(self.provisos)
        term = self._nonzero_term(terms)
        if exponent.is_integer and len(self.provisos) > earlier and self.implies(exponent * power):
            del self.provisos[earlier:]  # Such a power is continuous where its base is zero.
        if (not term.factors and not term.powers and term.scale > 0) or self.is_integer(exponent):
            return [term.raised(exponent * power)]
        whole = exponent.integer_part
        result, fraction = term.raised(whole * power), (exponent - whole) * power
        positive, rest = positive_part(term, self.implies)
        for key, count in positive:
            whole = (count * fraction).integer_part
            result = (result * Term(self.ring).include(key).raised(whole)).include_power(key, count * fraction - whole)
        return [result if rest is self.ring.one else result.include_power(rest, fraction)]

    def _exponential(self, x: Expr) -> Term:
        """The product, over the terms c M of x with c a polynomial, of exp(M) to the power c. Each M must be real."""
        result = Term(self.ring)
        for term in self.terms(x):
            c, rest = self.ring.number(term.scale), term / Term(self.ring, term.scale)
            for poly, count in term.polys():
                if count > 0 or poly.is_constant:
                    c, rest = c * polynomial(Power(poly, self.ring.number(count))), rest.without(poly)
            if isinstance(key := rest.expression(), (Log, NestedLog)):
                result = result * self.terms(Power(key.x, c))[0] if c.whole is None else result.include(key.x, c.whole)
            elif is_real(rest, self.implies):
                result.include_power(self.ring.e if key is self.ring.one else Exp(key), c)
            else:
                raise Inapplicable("the exponential of a term that may not be real")
        return result

    def _factorial(self, expr: Rising | Falling | Binomial, power: int) -> list[Term]:
        term, x, n = Term(self.ring), expr.x, expr.n
        if not isinstance(expr, Binomial) and expr.step is not self.ring.one:
            if not (expr.step.is_constant and self.is_integer(n)):
                raise Inapplicable("a factorial whose step holds an integer variable, or whose length is not whole")
            if not expr.step:
                return self.terms(Power(x, n), power)
            term, x = Term.of(expr.step).raised(n * power), x / expr.step
        if n.whole is not None and 0 <= n.whole <= 2:  # Short ones are polynomials, which need no cases.
            factors = [x + i if isinstance(expr, Rising) else x - i for i in range(n.whole)]
            term = term.include(Gamma(n + 1), -power) if isinstance(expr, Binomial) else term
            return product([term], self.terms(mul(self.ring.one, *factors), power))
        earlier = len(self.provisos)
        terms = self._gammas(term, _FORMS[type(expr)](x, n, self), power)
        if n.is_integer and not variables_of(expr).isdisjoint(self.ring.reals):
            # With a whole length most poles of the gammas cancel, so the proviso is on the factorial itself.
            self.provisos[earlier:] = [Proviso(expr, power < 0)]
        return terms

    def _gammas(self, term: Term, form: gammas.GammaForm, power: int) -> list[Term]:
        """The term times a power of a quotient of gamma functions."""
        above, below = (form.above, form.below) if power > 0 else (form.below, form.above)
        if any(gammas.is_pole(x, self) for x in above):
            raise UndefinedOn("a pole of a factorial" if power > 0 else "a division by zero", self.cell)
        self.provisos += [Proviso(Gamma(x), False) for x in above if x.has_parameters]
        if any(self.is_integer(x) and self.implies(-x) for x in below):
            return []
        if form.sign:
            term.include_power(self.ring.minus_one, form.sign * power)
        for side, exponent in ((above, abs(power)), (below, -abs(power))):
            for x in side:
                term.include(Gamma(x), exponent)
        return [term]

    def _entry(self, expr: Entry, power: int) -> list[Term]:
        (n, k), rules = indices(expr), rules_of(expr)
        if not (self.is_integer(n) and self.is_integer(k)):
            raise Inapplicable("a named sequence whose indices are not whole")
        if rules.definition and not self.is_nonnegative(n):
            raise UndefinedOn(f"a {expr.head} number with a negative index", self.cell)
        if rules.value and n.whole is not None:
            if abs(n.whole) > MAX_INDEX:
                raise Inapplicable(f"the {expr.head} number of {n.whole} is past the limit of {MAX_INDEX} for proofs")
            return self.terms(self.ring.number(rules.value(n.whole)), power)
        formula = rules.formula(*expr.arguments)
        if any(self.implies(-x - 1) for x in support(expr)) or (formula is not None and not self.is_nonnegative(n)):
            return self.terms(self.ring.zero, power)
        if formula is not None:
            return self.terms(formula, power)
        if n.whole is not None and k.whole is not None:
            return self.terms(multiplied_out(expr), power)
        if power < 0:
            # A polynomial in the parameters that is positive somewhere is not zero for generic ones.
            margin = rules.positive_if(*expr.arguments)
            if margin is None or not (margin.has_parameters or self.implies(margin, strict=True)):
                raise Inapplicable("a division by a named sequence that may be zero")
            self.require_generic(margin)
            if not (self.is_nonnegative(k - 1) and self.is_nonnegative(n - k)):
                raise UndefinedOn("a division by a named sequence that is zero", self.cell)
            self.provisos.append(Proviso(expr, True))
        return [Term(self.ring).include(expr, power)]

    def _harmonic(self, expr: Harmonic, power: int) -> list[Term]:
        x, order = expr.x, expr.order
        if order.whole is None or order.whole < 1:
            raise Inapplicable("a harmonic number whose order is not a positive whole number")
        if gammas.is_pole(x + 1, self):
            raise UndefinedOn("a pole of a harmonic number", self.cell)
        if x.whole is None:
            self.provisos.append(Proviso(expr, False))
            return [Term(self.ring).include(expr, power)]
        if x.whole * order.whole > MAX_HARMONIC:
            raise Inapplicable(f"the harmonic number of {x.whole} is past the limit of {MAX_HARMONIC} for proofs")
        value = sum(fmpq(1, i**order.whole) for i in range(1, x.whole + 1))
        return self.terms(self.ring.number(value), power)

    def _logarithm(self, x: Expr, power: int) -> list[Term]:
        ring = self.ring
        positive, rest = positive_part(self._nonzero_term(self.terms(x)), self.implies)
        terms = [] if rest is ring.one else [Term(ring).include(logarithm(rest))]
        for key, count in positive:
            if isinstance(key, Exp):
                terms += product([Term.of(count)], terms_in(Add((key.x,)), ring))
            else:
                terms.append(Term.of(count) if key is ring.e else Term.of(count).include(logarithm(key)))
        return self._multiplied_out(terms, power)
