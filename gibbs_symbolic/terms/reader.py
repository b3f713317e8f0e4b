"""Reading an expression as a total of terms that are regular on a cell.

A term is regular if, at each point of the cell and for generic parameters, every gamma above the line is off its
poles and no polynomial below the line is zero. It is then an analytic function near that point, with the
expression's value there. So any identity between such functions, such as Gamma(x + 1) = x Gamma(x), may be used.
"""

from __future__ import annotations

from collections.abc import Callable
from math import gcd
from typing import Any, NamedTuple

from flint import fmpq

from ..errors import OutOfScope, TooLarge
from . import gammas
from .cases import Residues, Split, UndefinedOn
from .cells import Cell
from .collect import combined
from .deadline import tick
from .expressions import Expr, as_poly, divisors, mul
from .polynomials import Poly
from .term import Term, product
from .triangles import explicit_value

# Harmonic and Stirling numbers with numeric indices are multiplied out up to these sizes.
MAX_HARMONIC = 20_000
MAX_STIRLING = 150

_FORMS: dict[str, Callable[..., gammas.GammaForm]] = {
    "rising": gammas.rising_form,
    "falling": gammas.falling_form,
    "binomial": gammas.binomial_form,
    "gamma": gammas.gamma_form,
}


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
        self.opaque: list[Any] = []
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
            present = (v for v in x.variables if v in self.ring.parameters)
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

    def _terms(self, expr: Expr, power: int) -> list[Term]:
        if isinstance(expr, Poly):
            if power < 0:
                self.require_nonzero(expr)
            return [Term(self.ring).include(expr, power)]
        head, *arguments = expr
        if head == "*":
            result = [Term(self.ring)]
            for argument in arguments:
                result = product(result, self.terms(argument, power))
            return result
        if head == "+":
            return self._total(expr, power)
        if head == "^":
            return self._power(arguments[0], arguments[1], power)
        if head == "if":
            return self.terms(arguments[1] if self.is_nonnegative(arguments[0]) else arguments[2], power)
        if head in _FORMS:
            return self._factorial(head, arguments, power)
        if head in ("lah", "stirling"):
            return self._triangle(expr, power)
        if head == "call":
            self.provisos += [Proviso(expr, True)] * (power < 0)
            return [Term(self.ring).include(expr, power)]
        if power < 0:
            raise OutOfScope(f"a division by a {head}, which may be zero")
        if head == "harmonic":
            return self._harmonic(expr, power)
        if head == "log":
            return self._logarithm(arguments[0], power)
        return self.opaque_terms(expr, power)

    def opaque_terms(self, expr: Any, power: int) -> list[Term]:
        self.opaque.append(expr)
        return [Term(self.ring).include(expr, power)]

    def _total(self, expr: Any, power: int) -> list[Term]:
        if (poly := as_poly(expr)) is not None:
            for divisor in divisors(expr):
                self.terms(divisor, -1)
            return self.terms(poly, power)
        terms = [term for argument in expr[1:] for term in self.terms(argument)]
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
            if not all(term.is_rational for term in terms):
                raise OutOfScope("a division by, or a power of, a total of terms that are not rational")
            terms = combined(terms)
        if not terms:
            raise UndefinedOn("a division by zero", self.cell)
        for key in terms[0].factors:
            if isinstance(key, Poly):
                self.require_nonzero(key)
            elif key[0] != "gamma":
                raise OutOfScope(f"a division by, or a power of, a {key[0]}")
            elif gammas.is_pole(key[1], self):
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
        if not terms:
            raise OutOfScope("zero to a power that is not whole")
        earlier = len(self.provisos)
        term = self._nonzero_term(terms)
        if exponent.is_integer and len(self.provisos) > earlier and self.implies(exponent * power):
            del self.provisos[earlier:]  # Such a power is continuous where its base is zero.
        if (not term.factors and not term.powers and term.scale > 0) or self.is_integer(exponent):
            return [term.raised(exponent * power)]
        if (poly := as_poly(base)) is None:
            raise OutOfScope("a power that is not whole, of a base that is not a polynomial")
        whole = exponent.integer_part
        return [term.raised(whole * power).include_power(poly, (exponent - whole) * power)]

    def _factorial(self, head: str, arguments: list[Poly], power: int) -> list[Term]:
        term, function, is_generic = Term(self.ring), (head, *arguments), any(x.has_parameters for x in arguments)
        if head in ("rising", "falling"):
            x, n, step = arguments
            if step.whole != 1 and not (step.is_constant and self.is_integer(n)):
                raise OutOfScope("a factorial whose step holds an integer variable, or whose length is not whole")
            if not step:
                return self.terms(("^", x, n), power)
            term, arguments = Term.of(step).raised(n * power), [x / step, n]
        if head != "gamma" and (length := arguments[1].whole) is not None and 0 <= length <= 2:
            # Short ones are polynomials, which need no cases.
            x, n = arguments
            factors = [x + i if head == "rising" else x - i for i in range(length)]
            term = term.include(("gamma", n + 1), -power) if head == "binomial" else term
            return product([term], self.terms(mul(self.ring.one, *factors), power))
        sign, above, below = _FORMS[head](*arguments, self)
        if power < 0:
            above, below = below, above
        if any(gammas.is_pole(x, self) for x in above):
            raise UndefinedOn("a pole of a factorial" if power > 0 else "a division by zero", self.cell)
        if is_generic and head != "gamma" and arguments[1].is_integer:
            self.provisos.append(Proviso(function, power < 0))  # With a whole length, most poles of the gammas cancel.
        else:
            self.provisos += [Proviso(("gamma", x), False) for x in above if x.has_parameters]
        if any(self.is_integer(x) and self.implies(-x) for x in below):
            return []
        if sign:
            term.include_power(self.ring.minus_one, sign * power)
        for side, exponent in ((above, abs(power)), (below, -abs(power))):
            for x in side:
                term.include(("gamma", x), exponent)
        return [term]

    def _triangle(self, expr: Any, power: int) -> list[Term]:
        """Lah and Stirling numbers, which are zero unless 0 <= k <= n."""
        _, n, k, *rest = expr
        ring = self.ring
        if not (self.is_integer(n) and self.is_integer(k)):
            raise OutOfScope("a Lah or Stirling number whose indices are not whole")
        explicit = explicit_value(expr)
        if self.implies(-k - 1) or self.implies(k - n - 1) or (explicit is not None and not self.is_nonnegative(n)):
            return self.terms(ring.zero, power)
        if explicit is not None:
            return self.terms(explicit, power)
        if n.whole is not None and k.whole is not None:
            return self.terms(_stirling_number(n.whole, k.whole, *rest), power)
        if power < 0:
            # Central numbers are positive for alpha < step, so they are not zero for generic alpha either.
            alpha, r, step = rest
            self.require_generic(alpha)
            if r or step.whole not in (0, 1) or not (alpha.has_parameters or self.implies(step - alpha, strict=True)):
                raise OutOfScope("a division by a Stirling number that may be zero")
            if not (self.is_nonnegative(k - 1) and self.is_nonnegative(n - k)):
                raise UndefinedOn("a division by a Stirling number that is zero", self.cell)
            self.provisos.append(Proviso(expr, True))
        return [Term(ring).include(expr, power)]

    def _harmonic(self, expr: Any, power: int) -> list[Term]:
        _, x, order = expr
        if order.whole is None or order.whole < 1:
            raise OutOfScope("a harmonic number whose order is not a positive whole number")
        if gammas.is_pole(x + 1, self):
            raise UndefinedOn("a pole of a harmonic number", self.cell)
        if x.whole is None:
            self.provisos.append(Proviso(expr, False))
            return [Term(self.ring).include(expr, power)]
        if x.whole * order.whole > MAX_HARMONIC:
            raise TooLarge(f"the harmonic number of {x.whole} is past the limit of {MAX_HARMONIC} for proofs")
        value = sum(fmpq(1, i**order.whole) for i in range(1, x.whole + 1))
        return self.terms(self.ring.number(value), power)

    def _logarithm(self, x: Poly, power: int) -> list[Term]:
        self.require_nonzero(x)
        if x.variables or x.constant < 0:
            return [Term(self.ring).include(("log", x), power)]
        primes = Term.of(x).raised(self.ring.variables[0]).powers
        terms = [Term.of(exponent.slope(0)).include(("log", prime)) for prime, exponent in primes.items()]
        return self._multiplied_out(terms, power)


def _stirling_number(n: int, k: int, alpha: Poly, r: Poly, step: Poly) -> Poly:
    if n > MAX_STIRLING:
        raise TooLarge(f"row {n} of the Stirling triangle is past the limit of {MAX_STIRLING} for proofs")
    ring, bottom = alpha.ring, alpha.bottom * r.bottom * step.bottom
    slope, start, stride = (x.top * bottom / x.bottom for x in (alpha, r, step))
    row = [ring.unit] + [ring.zero.top] * k
    for i in range(n):
        tick()
        row = [(row[j - 1] if j else 0) + (i * stride - j * slope - start) * row[j] for j in range(k + 1)]
    return ring.poly(row[k], bottom ** (n - k))
