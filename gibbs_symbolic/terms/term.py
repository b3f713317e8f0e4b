"""A term: a number times irreducible polynomials, gammas, other functions and powers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

from flint import fmpq, fmpz

from ..errors import Inapplicable
from .deadline import tick
from .expressions import factors_of, mul, substitute
from .polynomials import Poly, Ring, require_short
from .syntax import Add, Expr, Gamma, Power

T = TypeVar("T")

# 10^5! takes 10 ms; a proof that needs far larger numbers multiplies thousands of them.
MAX_NUMBER = 100_000


class Term:
    """``scale * prod(key**e for factors) * prod(key**exponent for powers)``.

    A key is a polynomial or a function such as `Gamma`. The exponent of a power has its
    constant term in [0, 1). The ``include`` methods change the term in place, and serve to build one.
    """

    __slots__ = ("ring", "scale", "factors", "powers")

    def __init__(self, ring: Ring, scale: fmpq | int = 1) -> None:
        self.ring, self.scale = ring, fmpq(scale)
        self.factors: dict[Expr, int] = {}
        self.powers: dict[Expr, Poly] = {}

    @staticmethod
    def of(poly: Poly) -> Term:
        return Term(poly.ring).include(poly)

    def copy(self) -> Term:
        term = Term(self.ring, self.scale)
        term.factors, term.powers = self.factors.copy(), self.powers.copy()
        return term

    def bump(self, key: Expr, exponent: int) -> None:
        if total := self.factors.get(key, 0) + exponent:
            self.factors[key] = total
        else:
            self.factors.pop(key, None)

    def include(self, key: Expr, exponent: int = 1) -> Term:
        if isinstance(key, Poly):
            content, parts = key.factors
            self._rescale(content, exponent)
            for part, multiplicity in parts:
                self.bump(part, multiplicity * exponent)
        elif isinstance(key, Gamma) and (whole := key.x.whole) is not None and whole <= MAX_NUMBER:
            self._rescale(fmpq(fmpz.fac_ui(whole - 1) if whole > 1 else 1), exponent)
            if whole <= 0:
                self._rescale(fmpq(0), -exponent)
        else:
            self.bump(key, exponent)
        return self

    def _rescale(self, number: fmpq, exponent: int) -> None:
        if exponent < 0 and number == 0:
            raise Inapplicable("a division by zero")
        if abs(exponent) > MAX_NUMBER and abs(number) != 1:
            raise Inapplicable(f"the exponent {exponent} is past the limit of {MAX_NUMBER} for proofs")
        if exponent != 1 and abs(number) != 1:
            require_short(abs(exponent) * number.height_bits())
        self.scale *= number if exponent == 1 else number**exponent

    def include_power(self, key: Expr, exponent: Poly) -> Term:
        """Multiply by a power of one key, which is not factored."""
        if key in self.powers:
            exponent += self.powers.pop(key)
        if exponent.offset:
            self.include(key, exponent.offset)
        exponent = exponent.base
        if key is self.ring.minus_one and exponent.is_integer:
            odd = {monomial: 1 for monomial, c in exponent.top.terms() if c.p % 2}
            exponent = self.ring.poly(self.ring.context.from_dict(odd))
        if exponent:
            self.powers[key] = exponent
        return self

    def raised(self, exponent: Poly) -> Term:
        """This term, which is not zero, to a power that is whole unless the term is a positive number."""
        ring, result = self.ring, Term(self.ring)
        if self.scale < 0:
            result.include_power(ring.minus_one, exponent)
        for number, sign in ((abs(self.scale.p), 1), (self.scale.q, -1)):
            for prime, count in number.factor() if number.bit_length() < 80 else [(number, 1)]:
                result.include_power(ring.number(prime), exponent * (sign * int(count)))
        for key, count in [*self.factors.items(), *self.powers.items()]:
            result.include_power(key, exponent * count)
        return result

    def __mul__(self, other: Term) -> Term:
        result = self.copy()
        result.scale *= other.scale
        for key, exponent in other.factors.items():
            result.bump(key, exponent)
        for key, power in other.powers.items():
            result.include_power(key, power)
        return result

    def __pow__(self, exponent: int) -> Term:
        result = Term(self.ring)
        result._rescale(self.scale, exponent)
        result.factors = {key: count * exponent for key, count in self.factors.items()}
        for key, power in self.powers.items():
            result.include_power(key, power * exponent)
        return result

    def __neg__(self) -> Term:
        result = self.copy()
        result.scale = -self.scale
        return result

    def __truediv__(self, other: Term) -> Term:
        return self * other**-1

    def shifted(self, shift: Mapping[int, int]) -> Term:
        """The term with whole numbers added to variables, as a formal expression."""
        values = {variable: self.ring.variables[variable] + step for variable, step in shift.items()}
        result = Term(self.ring, self.scale)
        for key, exponent in self.factors.items():
            result.bump(substitute(key, values), exponent)
        for key, power in self.powers.items():
            result.include_power(substitute(key, values), power.substitute(values))
        return result

    def expression(self) -> Expr:
        """The same for equal terms, in whatever order they were built."""
        factors = (key if e == 1 else Power(key, self.ring.number(e)) for key, e in self.factors.items())
        powers = (Power(key, exponent) for key, exponent in self.powers.items())
        return mul(self.ring.number(self.scale), *sorted([*factors, *powers], key=spelling))

    def without(self, key: Expr) -> Term:
        result = self.copy()
        del result.factors[key]
        return result

    def polys(self) -> list[tuple[Poly, int]]:
        return [(key, exponent) for key, exponent in self.factors.items() if isinstance(key, Poly)]

    def functions(self) -> list[tuple[Expr, int]]:
        """The factors that are not polynomials."""
        return [(key, exponent) for key, exponent in self.factors.items() if not isinstance(key, Poly)]

    def of_kind(self, *kinds: type[T]) -> list[tuple[T, int]]:
        return [(key, exponent) for key, exponent in self.factors.items() if isinstance(key, kinds)]

    def gammas(self) -> list[tuple[Poly, int]]:
        """The arguments of the gamma functions, with their exponents."""
        return [(key.x, exponent) for key, exponent in self.factors.items() if isinstance(key, Gamma)]

    @property
    def is_rational(self) -> bool:
        return not self.powers and all(isinstance(key, Poly) for key in self.factors)


def spelling(expr: object) -> str:
    """A text by which expressions are put in order."""
    if isinstance(expr, Poly):
        return f"{expr.top}|{expr.bottom}"
    return f"({' '.join(map(spelling, expr))})" if isinstance(expr, tuple) else str(expr)


def terms_in(total: Add, ring: Ring) -> list[Term]:
    """The terms whose `expression`s make up a key."""
    terms = [Term(ring) for _ in total.terms]
    for term, part in zip(terms, total.terms, strict=True):
        for factor in factors_of(part):
            term.include_power(*((factor.base, factor.exponent) if isinstance(factor, Power) else (factor, ring.one)))
    return terms


def product(left: list[Term], right: list[Term]) -> list[Term]:
    """Multiply out two totals of terms."""
    if len(left) * len(right) > MAX_NUMBER:
        raise Inapplicable(f"a product has more than {MAX_NUMBER} terms when multiplied out")
    tick()
    return [a * b for a in left for b in right]


def replaced(terms: list[Term], key: Expr, value: list[Term]) -> list[Term]:
    """Put a total of terms for the positive powers of one factor."""
    result = []
    for term in terms:
        count = term.factors.get(key, 0)
        expanded = [term.without(key) if count > 0 else term]
        for _ in range(count):
            expanded = product(expanded, value)
        result += expanded
    return result
