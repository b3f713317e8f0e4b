"""Reading an integrand on (0, 1) or (0, oo) as a total of pieces, each of which is analytic inside the range.

The variable of integration is not generic: a polynomial in it that is divided by, or stands in a logarithm or under a
power that is not whole, must keep its sign inside the range for every point of the cell.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from math import comb
from typing import Any, NamedTuple

from ..errors import Inapplicable
from .cases import Split, UndefinedOn
from .cells import Cell
from .collect import combined
from .deadline import tick
from .expressions import as_poly, mul, nodes, variables_of
from .normal_form import Reader
from .polynomials import Poly, coefficients
from .signs import term_sign
from .syntax import Add, Exp, Expr, If, Log, Mul, Power

MAX_PIECES = 2000


class Piece(NamedTuple):
    """``coefficient * prod(base**exponent for powers and exponentials) * prod(log(base)**count for logs)``.

    The bases of `powers` and `logs` are irreducible polynomials in u. Each is positive inside the range and, but for u
    and 1 - u, at its ends, unless its exponent is a natural number. In `exponentials` the exponent is a polynomial
    multiple of u, and the base is free of u: a positive polynomial, or the `Exp` of something positive.
    Two more factors have u for their one key: (-log u)^x for `minus_logs` on (0, 1), and exp(x/u) for `inverses` on
    (0, oo).
    """

    coefficient: Expr
    powers: Mapping[Poly, Poly] = {}
    logs: Mapping[Poly, Poly] = {}
    exponentials: Mapping[Expr, Poly] = {}
    minus_logs: Mapping[Poly, Poly] = {}
    inverses: Mapping[Poly, Poly] = {}

    def times(self, other: Piece) -> Piece:
        def merged(a: Any, b: Any) -> dict[Any, Poly]:
            totals = {**a, **{base: x + a.get(base, 0) for base, x in b.items()}}
            return {base: x for base, x in totals.items() if x}

        return Piece(mul(self.coefficient, other.coefficient), *map(merged, self[1:], other[1:]))


def powers_of(poly: Poly, u: Poly) -> list[Poly]:
    """The coefficients of the powers of u, lowest first."""
    (v,) = u.variables
    if poly.bottom.degrees()[v]:
        raise Inapplicable("a division by the variable of integration, where a polynomial in it is needed")
    return [u.ring.poly(c, poly.bottom) for c in coefficients(poly.top, v)] or [poly]


def sign_of(x: Poly, cell: Cell) -> int:
    """1 or -1, where the cell settles that, and else 0."""
    return 1 if x is x.ring.e or cell.implies(x, strict=True) else -1 if cell.implies(-x, strict=True) else 0


def require_positive(x: Poly, cell: Cell, what: str) -> None:
    if sign_of(x, cell) <= 0:
        for factor, _ in x.factors[1]:
            if factor.is_linear and not factor.has_parameters and not sign_of(factor, cell):
                raise Split(factor - 1 if cell.implies(factor) else factor)
        raise UndefinedOn(what, cell.given(-x) if x.is_linear else cell)


class Range(NamedTuple):
    """The variable u on (0, 1) if the range is `finite`, and else on (0, oo), for the points of a cell."""

    u: Poly
    finite: bool
    cell: Cell

    def holds(self, expr: Expr) -> bool:
        return self.u.variables[0] in variables_of(expr)

    def is_natural(self, x: Poly) -> bool:
        return x.is_integer and self.cell.implies(x)

    def is_end(self, base: Poly) -> bool:
        return base is self.u or (self.finite and base is 1 - self.u)

    def is_positive(self, base: Poly) -> bool:
        """By the signs of its coefficients, which on (0, 1) are those of u^j (1 - u)^(degree - j)."""
        found = powers_of(base, self.u)
        if self.finite:
            top, total = len(found) - 1, base.ring.total
            found = [total(found[i] * comb(top - i, j - i) for i in range(j + 1)) for j in range(top + 1)]
        at_ends = sign_of(found[0], self.cell) > 0 and sign_of(found[-1], self.cell) > 0
        return self.is_end(base) or (at_ends and all(map(self.cell.implies, found[1:-1])))

    def _factored(self, poly: Poly, any_sign: bool = False) -> tuple[Poly, list[tuple[Poly, int]]]:
        """The factor that is free of u, and the others, which are positive. With `any_sign`, only divisors are."""
        content, factors = poly.factors
        free, bases = poly.ring.number(content), []
        for factor, count in factors:
            if not self.holds(factor):
                for _ in range(abs(count)):
                    free = free * factor if count > 0 else free / factor
            elif self.is_positive(-factor):
                free = -free if count % 2 else free
                bases.append((-factor, count))
            elif (any_sign and count > 0) or self.is_positive(factor):
                bases.append((factor, count))
            else:
                raise UndefinedOn("an integrand that may be singular, or not real, inside the range", self.cell)
        return free, bases

    def pieces(self, expr: Expr) -> list[Piece]:
        """The expression as a total. Whether the coefficients are defined is left to the caller."""
        tick()
        ring = self.u.ring
        if not self.holds(expr):
            return [Piece(expr)]
        match expr:
            case Add(terms):
                return [piece for term in terms for piece in self.pieces(term)]
            case Mul(factors):
                return reduce(_product, map(self.pieces, factors))
            case Power(base, exponent) if exponent.whole is not None and 0 < exponent.whole <= MAX_PIECES:
                return reduce(_product, [self.pieces(base)] * exponent.whole)
            case Power(base, exponent):
                return [self._raised(base, exponent, not exponent.is_integer)]
            case Poly():
                free, bases = self._factored(expr, any_sign=True)
                totals = (self._multiplied_out(base, count) for base, count in bases)
                return reduce(_product, totals, [Piece(free)])
            case Log(x):
                free, bases = self._factored(x)
                require_positive(free, self.cell, "a logarithm of a number that may not be positive")
                return [Piece(Log(free)), *(Piece(ring.number(count), logs={base: ring.one}) for base, count in bases)]
            case If():
                return self.pieces(self._branch(expr))
            case Exp(x):
                return [reduce(Piece.times, map(self._exponential, self.pieces(x)))]
        raise Inapplicable(f"an integrand with the variable of integration inside {expr.head}")

    def _sign(self, constant: Expr) -> int:
        terms = Reader(self.cell).terms(constant)
        return term_sign(terms[0], self.cell.implies) if len(terms) == 1 else 0

    def _branch(self, choice: If) -> Expr:
        free = self._factored(choice.form)[0]
        if not (self.cell.implies(free) or sign_of(free, self.cell)):
            raise Split(free)
        return choice.yes if self.cell.implies(free) else choice.no

    def _exponential(self, piece: Piece) -> Piece:
        """The exponential of a constant, of c log(u), or of c u for a c whose sign is known."""
        ring, c = self.u.ring, piece.coefficient
        if not any(piece[1:]):
            return Piece(Exp(c))
        if piece == Piece(c, logs={self.u: ring.one}) and (power := as_poly(c)) is not None:
            return Piece(Power(c, ring.zero), {self.u: power} if power else {})
        if not (sign := self._sign(c)) or piece != Piece(c, {self.u: ring.one}):
            raise Inapplicable("an integrand with an exponent that is not a polynomial")
        return Piece(Power(c, ring.zero), exponentials={Exp(mul(ring.number(sign), c)): self.u * sign})

    def _multiplied_out(self, base: Poly, count: int) -> list[Piece]:
        ring = base.ring
        if count < 0 or self.is_end(base):
            return [Piece(ring.one, {base: ring.number(count)})]
        monomials = [
            Piece(c, {self.u: ring.number(i)} if i else {}) for i, c in enumerate(powers_of(base, self.u)) if c
        ]
        return reduce(_product, [monomials] * count)

    def _raised(self, base: Expr, exponent: Poly, positive: bool) -> Piece:
        """A power of a product. The laws of exponents need it to be whole, or else each factor to be `positive`."""
        ring, poly = exponent.ring, as_poly(base)
        if not (positive or self.holds(base) or self.holds(exponent)):
            return Piece(Power(base, exponent))
        if base is ring.e and not self.finite and exponent.bottom.degrees()[self.u.variables[0]]:
            inverse = powers_of(exponent * self.u, self.u)[0]
            return self._raised(base, exponent - inverse / self.u, positive)._replace(inverses={self.u: inverse})
        if poly is not None:
            free, bases = self._factored(poly, any_sign=not positive and self.is_natural(exponent))
            if positive or self.holds(exponent):
                require_positive(free, self.cell, "a power of a number that may not be positive")
            start = powers_of(exponent, self.u)[0]
            if bases and start is not exponent:
                raise Inapplicable("an integrand with a power whose base and exponent both vary")
            powers = {x: exponent * count for x, count in bases if exponent}
            if free is ring.one:
                return Piece(free, powers)
            return Piece(Power(free, start), powers, exponentials={} if start is exponent else {free: exponent - start})
        match base:
            case Mul(factors):
                poly = reduce(Poly.__mul__, (x for x in factors if isinstance(x, Poly)), ring.one)
                parts = [poly, *(x for x in factors if not isinstance(x, Poly))]
                if self.finite and parts[1:] == [Log(self.u)] and not self.holds(exponent):
                    return self._raised(-poly, exponent, positive)._replace(minus_logs={self.u: exponent})
                return reduce(Piece.times, (self._raised(part, exponent, positive) for part in parts))
            case Log(self.u) if self.finite and not self.holds(exponent):
                return self._raised(Mul((base,)), exponent, positive)
            case Add() if all(type(part) in (tuple, Add, Mul, Power) for part in nodes(base, tuple)):
                # A sum or a function could cancel here, and so would never be shown to be defined.
                if len(terms := combined(Reader(self.cell).terms(base))) == 1 and terms[0].is_rational:
                    return self._raised(terms[0].expression(), exponent, positive)
            case If():
                return self._raised(self._branch(base), exponent, positive)
            case Power(inner, power):
                # The inner power is read for its own sake too: a second exponent must not hide its poles.
                alone = self._raised(inner, power, positive or not power.is_integer)
                both = self._raised(inner, power * exponent, positive or not power.is_integer)
                return both.times(Piece(Power(alone.coefficient, ring.zero)))
        if not (self.holds(base) or self.holds(exponent)) and self._sign(base) > 0:
            return Piece(Power(base, exponent))
        raise Inapplicable("an integrand with a power of a total or of a function")


def _product(left: list[Piece], right: list[Piece]) -> list[Piece]:
    """Multiply out, and add the pieces that differ only by a polynomial coefficient."""
    if len(left) * len(right) > MAX_PIECES:
        raise Inapplicable(f"an integrand has more than {MAX_PIECES} terms when multiplied out")
    tick()
    others, similar = [], dict[tuple[frozenset[tuple[Expr, Poly]], ...], tuple[Poly, Piece]]()
    for piece in (a.times(b) for a in left for b in right):
        factors = piece.coefficient.factors if isinstance(piece.coefficient, Mul) else (piece.coefficient,)
        if len(polys := [x for x in factors if isinstance(x, Poly)]) < len(factors):
            others.append(piece)
        else:
            key, c = tuple(frozenset(part.items()) for part in piece[1:]), reduce(Poly.__mul__, polys)
            similar[key] = (c + similar[key][0] if key in similar else c), piece
    return [piece._replace(coefficient=c) for c, piece in similar.values()] + others
