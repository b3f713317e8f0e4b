"""Results that are rational functions of symbols, put in lowest terms with FLINT's polynomials."""

import math
from collections import Counter
from typing import NamedTuple

import sympy
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ..arithmetic import to_fmpq, to_sympy
from ..arithmetic.limits import repeats
from ..arithmetic.progressions import fold, multiply
from ..arithmetic.stirling.symbolic import polynomial_expression, stirling_polynomials
from ..errors import Undefined
from ..notation import Notation, falling, rising

# A lone product with more factors than this reads better as rising factorials.
MAX_PRODUCT_FACTORS = 64
# SymPy needs about a second to build a polynomial with this many terms.
MAX_MONOMIALS = 5000
# The coefficients grow with the degree, so that in one symbol a second is reached sooner.
MAX_DEGREE = 500
# Multiplying out so many factors of factorials takes about a second. SymPy builds one node in the time of some dozens.
MAX_FACTORS, FACTORS_PER_NODE = 60_000, 25


class LeftAsWritten(Exception):
    """The expression is not a rational function of a size worth multiplying out."""


class Factored(NamedTuple):
    """A polynomial times powers of monic irreducible polynomials, which are known by their keys in a `Ring`."""

    polynomial: fmpq_mpoly
    powers: Counter[str]


def tidied(expr: sympy.Basic, from_sum: bool) -> sympy.Basic:
    """The expression with its factorials of known length multiplied out and its terms added, where that is short."""
    if expr.is_Atom or not isinstance(expr, sympy.Expr) or not (from_sum or expr.has(Notation)):
        return expr
    if _is_rational_function(expr):
        if factor_count(expr) * repeats() > MAX_FACTORS:
            return expr
        try:
            ring = Ring(expr)
            return ring.expression(ring.read(expr))
        except LeftAsWritten:
            return expr
    if expr.is_Add or expr.is_Mul:
        rational, rest = sympy.sift(expr.args, _is_rational_function, binary=True)
        return expr.func(tidied(expr.func(*rational), from_sum), *(tidied(arg, from_sum) for arg in rest))
    return expr


def factor_count(expr: sympy.Basic, per_node: int = 0) -> int:
    """The number of factors in an expression's factorials. A Stirling number counts as part of its triangle."""
    total = per_node + sum(factor_count(arg, per_node) for arg in expr.args)
    if isinstance(expr, Notation) and expr.multiplies_out and all(count.is_Integer for count in expr.counts):
        length, *column = (int(count) for count in expr.counts)
        total += max(0, length * (length - column[0]) // 2) if column else abs(length)
    return total


def _is_rational_function(expr: sympy.Expr) -> bool:
    if isinstance(expr, Notation) and expr.multiplies_out:
        return all(count.is_Integer for count in expr.counts) and all(map(_is_rational_function, expr.args))
    if expr.is_Pow:
        return bool(expr.exp.is_Integer and _is_rational_function(expr.base))
    if expr.is_Add or expr.is_Mul:
        return all(map(_is_rational_function, expr.args))
    return bool(expr.is_Symbol or expr.is_Rational)


class Ring:
    """The rational functions in the symbols of one expression."""

    def __init__(self, expr: sympy.Expr) -> None:
        self.symbols = sorted(expr.free_symbols, key=sympy.default_sort_key)
        if not self.symbols:
            raise LeftAsWritten
        self.context = fmpq_mpoly_ctx.get(("x", len(self.symbols)), "lex")
        self.one = self.context.constant(1)
        self.irreducibles: dict[str, fmpq_mpoly] = {}
        self.runs: dict[tuple[str, str], list[Factored]] = {}
        self.is_product = True

    def read(self, expr: sympy.Expr) -> Factored:
        if expr.is_Rational:
            return Factored(self.one * to_fmpq(expr), Counter())
        if expr.is_Symbol:
            return Factored(self.context.gen(self.symbols.index(expr)), Counter())
        if expr.is_Add:
            self.is_product &= not expr.has(Notation)
            return fold(map(self.read, expr.args), self._add)
        if expr.is_Mul:
            return self._multiply([self._factored(self.read(arg)) for arg in expr.args])
        if expr.is_Pow:
            return self._power(self.read(expr.base), int(expr.exp))
        if isinstance(expr, (rising, falling)):
            x, n, step = expr.args
            return self._factorial(self._polynomial(x), int(n), self._polynomial(expr.direction * step))
        (n, k), (alpha, r) = expr.counts, expr.alpha_and_r(*expr.args[2:])
        self._require_degree(int(n - k), len(sympy.Tuple(alpha, r).free_symbols))
        self.is_product = False
        alpha, r = self._polynomial(sympy.S(alpha)), self._polynomial(r)
        return Factored(stirling_polynomials(int(n), range(k, k + 1), alpha, r)[0], Counter())

    def expression(self, x: Factored) -> sympy.Expr:
        polynomial, powers = x.polynomial, Counter(x.powers)
        for key, factor in ((key, self.irreducibles[key]) for key in powers):
            while powers[key] < 0 and polynomial and not (division := divmod(polynomial, factor))[1]:
                polynomial, powers[key] = division[0], powers[key] + 1
        if self.is_product and len(powers) > MAX_PRODUCT_FACTORS:
            raise LeftAsWritten
        factors = [(polynomial, 1), *((self.irreducibles[key], power) for key, power in powers.items() if power)]
        scale, written = fmpq(1), []
        for factor, power in factors:
            content = _content(factor) * (-1 if _sign_votes(factor) < 0 else 1)
            scale *= content**power
            written.append(polynomial_expression(factor / content, self.symbols) ** power)
        differences = [i for i, (factor, power) in enumerate(factors) if power % 2 and _sign_votes(factor) == 0]
        if scale < 0 and differences:
            base, power = written[differences[0]].as_base_exp()
            scale, written[differences[0]] = -scale, (-base) ** power
        return sympy.Mul(to_sympy(scale), *written)

    def _polynomial(self, expr: sympy.Expr) -> fmpq_mpoly:
        x = self.read(expr)
        if any(power < 0 for power in x.powers.values()):
            raise LeftAsWritten
        return self._expanded(x.polynomial, x.powers)

    def _factored(self, x: Factored, always: bool = False) -> Factored:
        """The function x with its polynomial split into irreducibles, if it is linear or if ``always``."""
        degree = x.polynomial.total_degree()
        if degree < 1 or (degree > 1 and not always):
            return x
        powers, rest = Counter(x.powers), x.polynomial.leading_coefficient()
        for factor, power in x.polynomial.factor()[1] if degree > 1 else [(x.polynomial, 1)]:
            monic = factor / factor.leading_coefficient()
            self.irreducibles[key := str(monic)] = monic
            powers[key] += int(power)
        return Factored(self.one * rest, powers)

    def _factorial(self, x: fmpq_mpoly, n: int, step: fmpq_mpoly) -> Factored:
        if n < 0:
            return self._power(self._factorial(x + n * step, -n, step), -1)
        self._require_degree(n, 1)
        run = self.runs.setdefault((str(x), str(step)), [])  # the terms of a sum mostly share their factors
        run += [self._factored(Factored(x + i * step, Counter())) for i in range(len(run), n)]
        return self._multiply(run[:n])

    def _multiply(self, factors: list[Factored]) -> Factored:
        powers: Counter[str] = Counter()
        for factor in factors:
            for key, power in factor.powers.items():
                powers[key] += power
        polynomials = [factor.polynomial for factor in factors if not factor.polynomial.is_one()]
        self._require_room([(polynomial, 1) for polynomial in polynomials])
        return Factored(multiply([self.one, *polynomials]), powers)

    def _power(self, x: Factored, exponent: int) -> Factored:
        if exponent < 0 and not x.polynomial:
            raise Undefined("division by zero")
        if abs(exponent) > MAX_MONOMIALS:
            raise LeftAsWritten
        polynomial, powers = self._factored(x, always=True)
        scale = (self.one / polynomial if exponent < 0 else polynomial) ** abs(exponent)
        return Factored(scale, Counter({key: power * exponent for key, power in powers.items()}))

    def _add(self, x: Factored, y: Factored) -> Factored:
        """The sum x + y. Only the factors that the two do not share are multiplied out."""
        common = Counter({key: min(x.powers[key], y.powers[key]) for key in x.powers.keys() | y.powers.keys()})
        left, right = (
            self._expanded(z.polynomial, Counter({k: z.powers[k] - common[k] for k in common})) for z in (x, y)
        )
        return Factored(left + right, common)

    def _expanded(self, polynomial: fmpq_mpoly, powers: Counter[str]) -> fmpq_mpoly:
        factors = [(self.irreducibles[key], power) for key, power in powers.items() if power]
        self._require_room([(polynomial, 1), *factors])
        return polynomial * multiply([self.one, *(factor**power for factor, power in factors)])

    def _require_room(self, factors: list[tuple[fmpq_mpoly, int]]) -> None:
        """Refuse a product that may have too many terms, going by its degree and by its factors' terms."""
        factors = [(factor, power) for factor, power in factors if len(factor) > 1]
        if sum(int(factor.total_degree()) * power for factor, power in factors) > MAX_DEGREE and len(factors) > 1:
            raise LeftAsWritten
        if sum(power * math.log(len(factor)) for factor, power in factors) > math.log(MAX_MONOMIALS):
            symbols = {i for factor, _ in factors for i, degree in enumerate(factor.degrees()) if degree}
            self._require_degree(sum(int(factor.total_degree()) * power for factor, power in factors), len(symbols))

    def _require_degree(self, degree: int, symbols: int) -> None:
        if math.comb(degree + symbols, symbols) > MAX_MONOMIALS:
            raise LeftAsWritten


def _sign_votes(polynomial: fmpq_mpoly) -> int:
    """Positive terms less negative ones, with a constant counted twice: 2 - x reads better than x - 2."""
    return sum((1 if c > 0 else -1) * (1 if any(exponents) else 2) for exponents, c in polynomial.terms())


def _content(polynomial: fmpq_mpoly) -> fmpq:
    """The rational number that leaves coprime integer coefficients."""
    content = fmpq(0)
    for coefficient in polynomial.coeffs():
        content = content.gcd(coefficient)
    return content or fmpq(1)
