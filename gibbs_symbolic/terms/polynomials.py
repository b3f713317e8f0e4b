"""Polynomials in integer variables and real parameters, on python-flint."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from math import comb, gcd, lcm, prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ..errors import Inapplicable
from .deadline import tick

MAX_NESTING = 5
# One FLINT call cannot be interrupted. These sizes keep a power, and its factorization, to about a second.
MAX_DEGREE = 600
MAX_MONOMIALS = 200_000
MAX_BITS = 30_000_000
# Below these degrees FLINT factors quickly anywhere, and above them moving a polynomial is itself slow.
MOVED_DEGREES = 16, 120

# Indices of sums while a proof step looks inside them, and while they are bound.
OPEN_INDICES = tuple(f"#{i + 1}" for i in range(MAX_NESTING))
BOUND_INDICES = tuple(f"%{i + 1}" for i in range(MAX_NESTING))
# Euler's number is transcendental, so it behaves as one more generic parameter.
EULER = "%e"


class Ring:
    """The variables of one statement, known by their positions.

    The `integers` come first, and end with the `open` indices. Then come the `bound` indices, and the `reals`: any
    variables of integration, the `parameters` and Euler's number `e`.
    """

    def __init__(self, integers: Sequence[str], parameters: Sequence[str], integration: Sequence[str] = ()) -> None:
        self.names = (*integers, *OPEN_INDICES, *BOUND_INDICES, *integration, *parameters, EULER)
        self.open = range(len(integers), len(integers) + MAX_NESTING)
        self.bound = range(self.open.stop, self.open.stop + MAX_NESTING)
        self.integers, self.reals = range(self.open.stop), range(self.bound.stop, len(self.names))
        self.parameters = self.reals[len(integration) : -1]
        self.context = fmpq_mpoly_ctx.get(("x", len(self.names)), "lex")
        self.unit = self.context.constant(1)
        self.gens = self.context.gens()
        self._known: dict[str, Poly] = {}
        self.variables = [self.poly(gen) for gen in self.gens]
        self.e = self.variables[-1]
        self.zero, self.one, self.minus_one = map(self.number, (0, 1, -1))

    def poly(self, top: fmpq_mpoly, bottom: fmpq_mpoly | None = None) -> Poly:
        """Equal polynomials are one object, so they compare and hash by identity."""
        if bottom is not None:
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        if bottom is None or bottom.is_one():
            key, bottom = str(top), self.unit
        else:
            key = f"{top}|{bottom}"
        if key not in self._known:
            self._known[key] = Poly(self, top, bottom)
        return self._known[key]

    def number(self, value: int | fmpq) -> Poly:
        return self.poly(self.context.constant(value))

    def total(self, polys: Iterable[Poly]) -> Poly:
        top, fractions = self.zero.top, self.zero
        for poly in polys:
            if poly.is_fraction:
                fractions += poly
            else:
                top = top + poly.top
        return self.poly(top) + fractions


def raw_power(raw: fmpq_mpoly, exponent: int) -> fmpq_mpoly:
    if exponent == 1:
        return raw
    degree, count = int(raw.total_degree()) * exponent, sum(d > 0 for d in raw.degrees())
    if len(raw) > 1:
        _require_room(degree, count, comb(min(exponent, MAX_DEGREE) + len(raw), len(raw)))
    elif degree > MAX_MONOMIALS:
        raise Inapplicable(f"a power of degree {degree} is too large")
    require_short(exponent * max((c.height_bits() for c in raw.coeffs()), default=0))
    return raw**exponent


def raw_product(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    if len(a) * len(b) > MAX_MONOMIALS:
        tick()
        count = sum(x + y > 0 for x, y in zip(a.degrees(), b.degrees(), strict=True))
        _require_room(int(a.total_degree() + b.total_degree()), count, len(a) * len(b))
    return a * b


def _require_room(degree: int, variables: int, monomials: int) -> None:
    if degree > MAX_DEGREE or min(comb(degree + variables, variables), monomials) > MAX_MONOMIALS:
        raise Inapplicable(f"a polynomial of degree {degree} in {variables} variables is too large to multiply out")


def require_short(bits: int) -> None:
    if bits > MAX_BITS:
        raise Inapplicable(f"a number of about {bits:,} bits is past the limit of {MAX_BITS:,} for proofs")


def _factored(raw: fmpq_mpoly) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
    """FLINT's factors. A long polynomial in two variables is moved away from the origin for it.

    FLINT puts a small number for one variable, and tries the subsets of the factors there. A difference of factorials
    has many factors at small numbers though it has none in general, and at degree 42 that takes minutes.
    """
    degrees, gens = raw.degrees(), raw.context().gens()
    if not MOVED_DEGREES[0] <= raw.total_degree() <= MOVED_DEGREES[1] or sum(d > 0 for d in degrees) != 2:
        return raw.factor()
    steps = [1009 * (place + 1) for place in range(len(gens))]
    content, parts = raw.compose(*(x + step for x, step in zip(gens, steps, strict=True))).factor()
    back = [x - step for x, step in zip(gens, steps, strict=True)]
    return content, [(part.compose(*back), exponent) for part, exponent in parts]


def coefficients(raw: fmpq_mpoly, variable: int) -> list[fmpq_mpoly]:
    """The coefficients of the powers of one variable, lowest first."""
    gen, found = raw.context().gen(variable), []
    while not raw.is_zero():
        tick()
        raw, low = divmod(raw, gen)
        found.append(low)
    return found


class Poly:
    """``top/bottom``, where the bottom holds parameters only. Made by `Ring.poly`."""

    def __init__(self, ring: Ring, top: fmpq_mpoly, bottom: fmpq_mpoly) -> None:
        self.ring, self.top, self.bottom = ring, top, bottom
        self.is_fraction = bottom is not ring.unit
        # The same few sums and substitutions are asked for again and again.
        self._sums: dict[Poly | int, Poly] = {0: self}
        self._images: dict[tuple[tuple[int, Poly], ...], Poly] = {}

    def __add__(self, other: Poly | int) -> Poly:
        if other not in self._sums:
            if isinstance(other, int):
                total = self._like(self.top + other * self.bottom)
            elif self.is_fraction or other.is_fraction:
                total = self.ring.poly(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)
            else:
                total = self.ring.poly(self.top + other.top)
            self._sums[other] = total
        return self._sums[other]

    def __mul__(self, other: Poly | int | fmpq) -> Poly:
        if not isinstance(other, Poly):
            return self._like(self.top * other)
        if other.is_fraction:
            return self.ring.poly(raw_product(self.top, other.top), raw_product(self.bottom, other.bottom))
        return self._like(raw_product(self.top, other.top))

    def __neg__(self) -> Poly:
        return self._negated

    def __sub__(self, other: Poly | int) -> Poly:
        return self + -other

    def __rsub__(self, other: int) -> Poly:
        return -self + other

    def __truediv__(self, other: Poly) -> Poly:
        return self.ring.poly(self.top * other.bottom, self.bottom * other.top)

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def _like(self, top: fmpq_mpoly) -> Poly:
        return self.ring.poly(top, self.bottom if self.is_fraction else None)

    @cached_property
    def _negated(self) -> Poly:
        return self._like(-self.top)

    def substitute(self, values: Mapping[int, Poly]) -> Poly:
        """Replace variables, all at once, by polynomials without a bottom."""
        if values.keys().isdisjoint(self.variables):
            return self
        if (key := tuple(values.items())) not in self._images:
            self._images[key] = self._composed(values)
        return self._images[key]

    def _composed(self, values: Mapping[int, Poly]) -> Poly:
        if self.is_linear:  # Most are, and this takes a third of the time of a composition.
            top = self.top
            for variable, slope in zip(self.variables, top.coeffs(), strict=False):
                if variable in values:
                    top = top + (values[variable].top - self.ring.gens[variable]) * slope
            return self.ring.poly(top)
        images = list(self.ring.gens)
        for variable, value in values.items():
            images[variable] = value.top
        if (degree := int(self.top.total_degree())) > 8:  # Below that, no composition is large.
            tick()
            used = [values[v].variables if v in values else (v,) for v in self.variables]
            spread = prod(comb(self.degree(v) + len(x.top), len(x.top)) for v, x in values.items() if len(x.top) > 1)
            if spread > 1:
                _require_room(degree, len(set().union(*used)), len(self.top) * spread)
        bottom = self.bottom.compose(*images) if self.is_fraction else None
        if bottom is not None and bottom.is_zero():
            raise Inapplicable("a division by zero")
        return self.ring.poly(self.top.compose(*images), bottom)

    @cached_property
    def variables(self) -> tuple[int, ...]:
        both = self.top * self.bottom if self.is_fraction else self.top
        return tuple(compress(range(len(self.ring.names)), both.degrees())) if self else ()

    @cached_property
    def has_parameters(self) -> bool:
        return bool(self.variables) and self.variables[-1] in self.ring.reals

    @cached_property
    def is_constant(self) -> bool:
        """Whether it is free of integer variables."""
        return not self.variables or self.variables[0] in self.ring.reals

    @cached_property
    def is_integer(self) -> bool:
        """Whether it has whole coefficients and no parameters."""
        return not self.has_parameters and all(c.q == 1 for c in self.top.coeffs())

    @cached_property
    def is_linear(self) -> bool:
        return not self.is_fraction and self.top.total_degree() <= 1

    @cached_property
    def constant(self) -> fmpq:
        """The constant term; of the quotient, if there is a bottom."""
        return (self.top // self.bottom if self.is_fraction else self.top)[(0,) * len(self.ring.names)]

    @cached_property
    def whole(self) -> int | None:
        """The value, if this is a whole number."""
        return self.offset if self.is_integer and not self.variables else None

    @cached_property
    def offset(self) -> int:
        return int(self.constant.floor())

    @cached_property
    def base(self) -> Poly:
        """The same for all polynomials that differ by whole numbers."""
        return self - self.offset

    @cached_property
    def integer_part(self) -> Poly:
        """The monomials with whole coefficients and no parameters, and the floor of the constant."""
        first = self.ring.reals.start
        kept = {m: c for m, c in (self.top // self.bottom).terms() if c.q == 1 and any(m) and not any(m[first:])}
        return self.ring.poly(self.ring.context.from_dict(kept)) + self.offset

    @cached_property
    def row(self) -> tuple[tuple[int, ...], int]:
        """A positive multiple of a linear polynomial: a whole coefficient for each variable, and the constant."""
        values = self.top.coeffs()
        scale = lcm(*(int(c.q) for c in values))
        slopes = [0] * len(self.ring.names)
        for variable, value in zip(self.variables, values, strict=False):
            slopes[variable] = int((value * scale).p)
        return tuple(slopes), int((self.constant * scale).p)

    @cached_property
    def factors(self) -> tuple[fmpq, list[tuple[Poly, int]]]:
        """The content, and the irreducible factors with their exponents."""
        if self.is_linear and self.variables:
            slopes, constant = self.row
            content = self.top.leading_coefficient() * gcd(*slopes, constant) / abs(slopes[self.variables[0]])
            return content, [(self if content == 1 else self.ring.poly(self.top / content), 1)]
        tick()
        if self.top.total_degree() > MAX_DEGREE and len(self.top) > 1:
            raise Inapplicable(f"a polynomial of degree {self.top.total_degree()} is too large to factor")
        content, parts = _factored(self.top)
        found = [(self.ring.poly(part), int(exponent)) for part, exponent in parts]
        if self.is_fraction:
            below, parts = self.bottom.factor()
            return content / below, found + [(self.ring.poly(part), -int(exponent)) for part, exponent in parts]
        return content, found

    def degree(self, variable: int) -> int:
        return int(self.top.degrees()[variable])

    def slope(self, variable: int) -> Poly:
        """The derivative by an integer variable; by any variable if there is no bottom."""
        return self._like(self.top.derivative(variable))

    def lead(self, variable: int) -> Poly:
        """The coefficient of the highest power of an integer variable."""
        return self._like(coefficients(self.top, variable)[-1])

    def by_parameters(self) -> list[Poly]:
        """The coefficients of the top's monomials in the parameters: polynomials in the integer variables."""
        parts = [self.top]
        for variable in self.variables:
            if variable in self.ring.reals:
                parts = [c for part in parts for c in coefficients(part, variable) if not c.is_zero()]
        return [self.ring.poly(part) for part in parts]
