"""Which known series may span a term, up to one that telescopes. These are guesses, which `known_series` tries out."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from flint import fmpq

from ...checker.theorems.zeta import DIGAMMA_AT_FRACTIONS
from ...summation.hypergeometric import linear_factors
from ...terms.collect import combined
from ...terms.expressions import as_poly, nodes, variables_of
from ...terms.polynomials import Poly
from ...terms.syntax import Entry, Expr, Gamma, Harmonic
from ...terms.term import Term

HALF = fmpq(1, 2)
# The name of a Taylor series or of a theorem, and then its arguments.
Known = tuple


class Shape(NamedTuple):
    """A term is ``rate^k prod((upper)_k)/prod((lower)_k)`` times a rational function and its other moving parts.

    `poles` are the a of its factors (k + a) below the line, with their orders, and `degree` is that of those above it.
    `powers` are the a and m of its factors (k + a)^m whose exponent is not a number. The rate has the factor
    ``exp(-damping)``.
    """

    rate: Expr
    upper: list[Poly]
    lower: list[Poly]
    poles: dict[Poly, int]
    degree: int
    functions: list[Expr]
    powers: list[tuple[Poly, Poly]]
    damping: Poly
    k: Poly


def shape_of(term: Term, k: int) -> Shape | None:
    ring, index = term.ring, term.ring.variables[k]
    core, powers = term.copy(), []
    functions: list[Expr] = []
    for key, e in term.functions():
        if k in variables_of(key) and not isinstance(key, Gamma):
            core, functions = core.without(key), functions + [key] * e
    for key in (key for key in term.powers if k in variables_of(key)):
        if not (isinstance(key, Poly) and key.slope(k).is_constant):
            return None
        powers.append((key / key.slope(k) - index, core.powers.pop(key) + core.factors.pop(key, 0)))
    (ratio,) = combined([core.shifted({k: 1}) / core])
    geometric = Term(ring)
    geometric.powers, ratio.powers = ratio.powers, {}
    if not ratio.is_rational or k in variables_of(geometric.expression()):
        return None
    curved = [(poly, e) for poly, e in ratio.polys() if poly.degree(k) > 1]
    for poly, _ in curved:
        ratio = ratio.without(poly)
    if (found := linear_factors(ratio, k)) is None:
        return None
    upper, lower = ([x - index for x, e in found[1] for _ in range(e * sign)] for sign in (1, -1))
    poles: dict[Poly, int] = {}
    degree = sum(poly.degree(k) for poly, e in curved if e > 0)
    while pairs := [(a, b) for a in upper for b in lower if (a - b).whole is not None]:
        a, b = min(pairs, key=lambda pair: abs((pair[0] - pair[1]).offset))
        upper.remove(a)
        lower.remove(b)
        degree += max((a - b).offset, 0)
        for i in range((b - a).offset):
            poles[a + i] = poles.get(a + i, 0) + 1
    rate = (found[0] * geometric).expression()
    rate, damping = rate if (z := as_poly(rate)) is None else z, -term.powers.get(ring.e, ring.zero).slope(k)
    return Shape(rate, upper, lower, poles, degree, functions, powers, damping, index)


def _are_whole(*gaps: Poly) -> bool:
    return all(gap.whole is not None for gap in gaps)


def _parameters(shape: Shape, one: Poly) -> tuple[list[Poly], list[Poly]]:
    """Those of a series pFq in a shifted index. Its factorial is taken out of the lower ones, or a 1 is put above."""
    factorial = min((b for b in shape.lower if b.whole is not None), key=lambda b: abs(b.offset - 1), default=None)
    if factorial is None:
        return [*shape.upper, one], shape.lower
    lower = list(shape.lower)
    lower.remove(factorial)
    return [a - factorial + 1 for a in shape.upper], [b - factorial + 1 for b in lower]


def _with_poles(shape: Shape) -> list[Shape]:
    """The shape; and, since 1/(k + a) is (a)_k/(a + 1)_k but for a constant, that with its poles as parameters."""
    poles = [a for a, order in shape.poles.items() for _ in range(order)]
    wider = shape._replace(upper=[*shape.upper, *poles], lower=[*shape.lower, *(a + 1 for a in poles)], poles={})
    return [shape, wider] if poles else [shape]


def _square_root(z: Poly) -> Poly | None:
    content, factors = z.factors
    (p, wide), (q, deep) = abs(content.p).sqrtrem(), content.q.sqrtrem()
    if content < 0 or wide or deep or any(e % 2 for _, e in factors):
        return None
    root = Term(z.ring, fmpq(p, q))
    root.factors = {factor: e // 2 for factor, e in factors}
    return as_poly(root.expression())


def _pole_classes(shape: Shape) -> Iterator[tuple[Poly, int]]:
    """One pole, as far right as any, for all that differ by whole numbers; and the highest order among them."""
    for base in dict.fromkeys(a.base for a in shape.poles):
        near = [a for a in shape.poles if a.base is base]
        x = max(near, key=lambda a: a.offset) if base.variables else base or base + 1
        yield x, max(shape.poles[a] for a in near)


def _rational(shape: Shape, z: Poly) -> Iterator[Known]:
    ring = z.ring
    for x, order in _pole_classes(shape):
        if z is ring.one:
            yield from [("digamma", x)] * (x is not ring.one)
            yield from (("hurwitz", x, ring.number(m)) for m in range(2, order + 1))
        elif z is ring.minus_one:
            yield ("log", z) if x is ring.one else ("alternating", x, ring.one)
            yield from (("alternating", x, ring.number(m)) for m in range(2, order + 1))
        elif x is ring.one:
            yield from [("log", z), *[("dilogarithm", z)] * (order > 1 and z * 2 is ring.one)]
        elif x * 2 is ring.one and (root := _square_root(z)) is not None:
            yield "artanh", root


def _with_harmonic_numbers(shape: Shape, z: Poly) -> Iterator[Known]:
    ring = z.ring
    orders = [key.order.offset for key in nodes(tuple(shape.functions), Harmonic)]
    if shape.upper or shape.lower:
        upper, lower = _parameters(shape, ring.one)
        if len(upper) == 1 and not lower:
            yield from [("harmonic_series", upper[0], z), ("binomial", z, upper[0])]
    elif z is not ring.one:
        yield from [("log", z), *[("log_squared", z)] * bool(shape.poles)]
        yield from _rational(shape._replace(poles={ring.one: 2}), z)
    else:
        weight = sum(orders) + max(shape.poles.values(), default=0)
        yield from _rational(shape, z)
        yield from (("hurwitz", ring.one, ring.number(m)) for m in range(2, weight + 1))
        yield from (("euler_sum", ring.number(m)) for m in range(2, weight))
        pairs = ((p, q) for p in range(2, weight) for q in range(p, weight - p + 1))
        yield from (("euler_reflection", ring.number(p), ring.number(q)) for p, q in pairs)


def _with_entry(shape: Shape, z: Poly, entry: Entry) -> Iterator[Known]:
    ring, shifts = z.ring, range(shape.degree + 1)
    if entry.head == "stirling" and z is ring.one and not entry.arguments[2] and len(shape.lower) == 1:
        yield "factorial_series", entry.arguments[1], shape.lower[0]
    if entry.head == "bernoulli" and len(shape.lower) == 2 and (root := _square_root(z * 4)) is not None:
        yield "even_bernoulli_series", root
    if shape.upper or len(shape.lower) != 1 or shape.lower[0].whole is None:
        return
    ahead = max(entry.arguments[0].offset - shape.lower[0].offset + 1, 0)
    if entry.head == "stirling":
        column, *rest = entry.arguments[1:]
        yield from (("stirling_series", column - i, *rest, z) for i in range(shape.degree + ahead + 1))
    elif entry.head == "bell":
        yield from (("bell_series", ring.number(m), z) for m in range(len(shifts) + ahead))
    elif entry.head == "fibonacci":
        yield from (("fibonacci_series", m, z) for m in (ring.zero, ring.one))
    elif entry.head != "eulerian":
        yield f"{entry.head}_series", z


def _with_power(shape: Shape, z: Poly, eulerian: bool) -> Iterator[Known]:
    """A term with (k + r)^m. The whole part of r has been shifted away."""
    ring, ((r, m),) = z.ring, shape.powers
    upper, lower = _parameters(shape, ring.one)
    geometric = not (shape.upper or shape.lower)
    if geometric and z is ring.one:
        yield from [("zeta_odd_terms" if r else "zeta", -m)] * (not r or r * 2 is ring.one)
    elif geometric and z is ring.minus_one:
        yield from [("zeta_alternating", -m)] * (not r)
    for i in range(0 if lower or shape.poles else shape.degree + 1 + max([0, *(1 - b.offset for b in shape.lower)])):
        if not upper:
            yield "dobinski", m + i, r, z
        elif geometric and eulerian and not r:
            yield "eulerian_series", m + i, z
        elif len(upper) == 1:
            yield "grunert", m + i, r, upper[0], z


def _tree_function(shape: Shape) -> Iterator[Known]:
    """A term with (k + r)^k exp(-x k)/(k - start)!. Where k + r is 0 at the start, the next term is the first."""
    if len(shape.powers) == len(shape.lower) == 1 and not (shape.upper or shape.functions):
        ((r, exponent),), start, x = shape.powers, 1 - shape.lower[0], shape.damping
        m = exponent - shape.k + start
        start = start if r + start else start + 1
        yield from (("tree_function", m + i, start, r * x, x) for i in range(shape.degree + 1))


def _elementary(shape: Shape, z: Expr, one: Poly) -> Iterator[Known]:
    upper, lower = _parameters(shape, one)
    if not (upper or lower):
        yield "exp", z
    elif len(upper) == 1 and not lower and z is not one:
        yield "binomial", z, upper[0]
    elif not upper and [b.base * 2 for b in lower] == [one] and isinstance(z, Poly):
        root = _square_root(z * 4)
        yield from [] if root is None else [("cosh", root), ("sinh", root)]


def _inverse_binomial(shape: Shape, z: Poly) -> Iterator[Known]:
    """A term with a factorial above the line, and another gamma function below it."""
    ring = z.ring
    if len(shape.upper) == len(shape.lower) == 1 and shape.upper[0].whole is not None:
        if z is ring.one and shape.poles:
            yield "factorial_series", ring.one, shape.lower[0] - shape.upper[0]
        for q, (square, *_) in DIGAMMA_AT_FRACTIONS.items():
            if z * (square + 1) is ring.one:
                yield from (("arcsine", ring.number(q), ring.number(power)) for power in (1, 2))


def _summation_theorems(shape: Shape, z: Poly) -> Iterator[list[Known]]:
    """Each with a second instance, since the two span the contiguous series."""
    one, half = z.ring.one, z.ring.number(HALF)
    upper, lower = _parameters(shape, one)
    if len(upper) != len(lower) + 1 or len(upper) > 4:
        return
    for above, below in ((x, y) for x in permutations(upper) for y in permutations(lower)):
        match (*above, *below):
            case (a, b, c):
                if z is -one and _are_whole(a - b - c):
                    yield [("kummer", b + c - 1 + i, b) for i in (0, 1)]
                    yield [("kummer", a + i, b) for i in (0, 1)]
                if z is half and _are_whole(c * 2 - a - b):
                    yield [("gauss_second", c * 2 - b - 1 + i, b + i) for i in (0, 1)]
                if z is half and _are_whole(a + b):
                    yield [("bailey", a, c + i) for i in (0, 1)]
                if _are_whole(b - a - half, c - a * 2):
                    yield [("lambert", c - i, z) for i in (1, 0)]
            case (a, b, c, d, e) if z is one:
                if _are_whole(a - b - d, a - c - e):
                    yield [("dixon", a + i, b, c) for i in (0, 1)]
                if _are_whole(d * 2 - a - b, e - c * 2):
                    yield [("watson", d * 2 - b - 1 + i, b - i, c) for i in (0, 1)]
                if _are_whole(a + b, d + e - c * 2):
                    yield [("whipple", a, c, d + i) for i in (0, 1)]
            case (a, b, c, d, x, y, w) if z is one and _are_whole(a - b - x, a - c - y, a - d - w):
                yield [("dougall", a, b, c, d)]


def bases(shape: Shape, one: Poly, eulerian: bool) -> Iterator[list[Known]]:
    """Sets of series to try, but for Gauss's. `eulerian` says that the goal is written in Eulerian numbers."""
    z = shape.rate
    entries = [key for key in shape.functions if isinstance(key, Entry)]
    if any(shape.k.variables[0] in exponent.variables for _, exponent in shape.powers):
        yield [*_tree_function(shape)]
    elif not isinstance(z, Poly):
        if not (shape.functions or shape.powers):
            yield [*_elementary(shape, z, one), *[("log", z)] * bool(shape.poles and not shape.lower)]
    elif shape.powers:
        yield [*_with_power(shape, z, eulerian)] if len(shape.powers) == 1 and not shape.functions else []
    elif entries:
        yield [*_with_entry(shape, z, entries[0])] if len(shape.functions) == 1 else []
    elif shape.functions:
        yield [*_with_harmonic_numbers(shape, z)]
    elif not (shape.upper or shape.lower):
        yield [*_rational(shape, z)]
    else:
        yield [*_elementary(shape, z, one)]
        yield [*_inverse_binomial(shape, z)]
        if shape.poles and [a.base * 2 for a in shape.upper] == [one] and len(shape.lower) == 1:
            yield [*_elementary(shape, z, one), ("lambert_log", z)]
        for each in _with_poles(shape):
            yield from _summation_theorems(each, z)


def gauss(shape: Shape, one: Poly, eulerian: bool) -> Iterator[list[Known]]:
    for upper, lower in (_parameters(each, one) for each in _with_poles(shape)):
        if shape.rate is one and (len(upper), len(lower)) == (2, 1) and not (shape.functions or shape.powers):
            yield [("gauss", *upper, *lower)]


def transformations(shape: Shape, one: Poly) -> Iterator[list[Known]]:
    z, (upper, lower) = shape.rate, _parameters(shape, one)
    if isinstance(z, Poly) and len(lower) == 1 and not (shape.functions or shape.powers):
        if len(upper) == 1:
            yield [("kummer_transformation", upper[0] + i, *lower, z) for i in (0, 1)]
        for a, b in permutations(upper) if len(upper) == 2 else ():
            for name in ("euler_transformation", "pfaff_transformation"):
                yield [(name, a + i, b, *lower, z) for i in (0, 1)]
