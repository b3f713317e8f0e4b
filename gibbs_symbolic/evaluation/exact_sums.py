"""Exact sums over one segment, finite or not."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from flint import fmpq_poly
from gmpy2 import lcm, mpq, mpz

from ..arithmetic import progress, require_size, to_mpq
from ..arithmetic.limits import GCD_COST, STEP_BITS, repeated, repeats
from ..arithmetic.splitting import polynomial_values, split_sum
from ..errors import OutOfScope, Undefined
from . import exact_values
from .convergence import growth
from .nodes import TRIANGLES, Factorial, Loop, Node, mul_of
from .rational_functions import FACTORS_PER_NODE, MAX_FACTORS, factor_count
from .ratios import J
from .segments import Segment
from .tables import cofactors, pure_values
from .vandermonde import completed, gauss_sum

# Up to this many terms, adding them all is quick and no short cut is looked for.
LONG = 2000
# SymPy takes about a millisecond for each term that is not a rational number.
MAX_SYMBOLIC_TERMS = 2000
# So few terms are written out however long each is.
FEW_TERMS = 12
# A term that is not hypergeometric costs about this many steps of a plain loop.
OTHER_STEPS = 10
# Many short inner sums are never held together, and are far quicker than one long sum of as many terms. So one in
# this many counts towards the limit, which nested sums then reach after some minutes of work.
NESTED_DISCOUNT = 20


class TooManySymbolicTerms(Exception):
    """The sum or product is better left as it is written."""


def exact_sum(segment: Segment) -> Any:
    """The sum over a finite segment."""
    if segment.others:
        return _sum_with_others(segment)
    first = segment.pure_at(segment.low)
    if first == 0:
        return 0
    short = telescoped(segment)
    if short is None and segment.length > LONG:
        short = completed(segment)
    if short is not None:
        return short
    ends = [abs(int(p(j))).bit_length() for p in segment.ratio for j in (segment.low, segment.high)]
    require_size(segment.length * max(STEP_BITS, GCD_COST * sum(ends) // 2), "an exact sum of {} terms", segment.length)
    coefficients = islice(polynomial_values(segment.polynomial, segment.low), segment.length)
    return exact_values.multiply([first, _split(segment, coefficients)])


def require_terms(length: int) -> None:
    """Refuse to go through too many terms one by one."""
    require_size(length * OTHER_STEPS * STEP_BITS, "a sum or product of {} terms", length)


def require_nested(segment: Segment) -> None:
    """Refuse a sum whose terms each fit but are too much work together, going by the middle one."""
    times = segment.length // NESTED_DISCOUNT
    middle = {**segment.env, segment.index: (segment.low + segment.high) // 2}
    for factor, power in segment.others:
        if times > 1 and _starts_afresh(factor, segment.index):
            with repeated(times), suppress(Undefined, OutOfScope):  # the sum itself raises these at the right term
                segment.mode.value(mul_of([(factor, power)]), middle)


def _starts_afresh(node: Node, index: str) -> bool:
    """Whether a node holds a sum, product or Stirling number that does not follow from that of the term before."""
    if isinstance(node, Loop):
        return index in node.args[0].names - {node.index}
    if type(node) is Factorial and node.function in TRIANGLES:
        return sum(index in arg.names for arg in node.args) > 1
    return any(_starts_afresh(arg, index) for arg in node.args)


def gathered(terms: Iterator[Any], length: int) -> list[Any]:
    """The terms or factors as a list, refused as soon as the first ones show that all would be too large."""
    found, bits, factors = [], 0, 0
    for seen, term in enumerate(progress(terms, length, "terms"), 1):
        if exact_values.is_rational(term):
            require_terms(length)
            bits += term.numerator.bit_length() + term.denominator.bit_length()
            require_size(bits * length // seen, "an exact sum or product of {} terms", length, growth=2)
        elif length > MAX_SYMBOLIC_TERMS:
            raise TooManySymbolicTerms
        elif exact_values.is_symbolic(term):
            factors += factor_count(term, FACTORS_PER_NODE)
            if factors * length * repeats() > MAX_FACTORS * seen and length > FEW_TERMS:
                raise TooManySymbolicTerms
        found.append(term)
    return found


def _sum_with_others(segment: Segment) -> Any:
    """Binary splitting with the other factors as coefficients, over their common denominator."""
    require_nested(segment)
    coefficients = gathered(cofactors(segment), segment.length)
    first = segment.pure_at(segment.low)
    if first == 0 or not all(map(exact_values.is_rational, coefficients)):
        terms = zip(pure_values(segment, segment.low, segment.high), coefficients, strict=True)
        return exact_values.add(map(exact_values.multiply, terms))
    common = mpz(1)
    for c in coefficients:
        common = lcm(common, c.denominator)
    scaled = (c.numerator * (common // c.denominator) for c in coefficients)
    return exact_values.multiply([first, _split(segment, scaled), mpq(1, common)])


def _split(segment: Segment, coefficients: Iterator[Any]) -> mpq:
    ups, downs = (polynomial_values(p, segment.low) for p in segment.ratio)
    return split_sum(progress(coefficients, segment.length, "summing"), ups, downs)


def telescoped(segment: Segment) -> Any:
    """A long sum from its two ends, if it telescopes. Else None."""
    if segment.length <= LONG:
        return None
    x = _antidifference(segment)
    if x is None:
        return None
    up, down = segment.ratio
    low, high, mode = segment.low, segment.high, segment.mode
    ends = ((high, up(high) * x(high + 1)), (low, -down(low - 1) * x(low)))
    return mode.add(mode.multiply([(segment.pure_at(j), 1), (mode.number(to_mpq(c)), 1)]) for j, c in ends)


def exact_tail(tail: Segment) -> Any:
    """The sum over an infinite segment that converges, if it telescopes or is Gauss's. Else None."""
    if tail.others:
        return None
    (up, down), x, size = tail.ratio, _antidifference(tail), growth(tail)
    if x is None or (size[:2] == (0, 1) and size.exponent - tail.polynomial.degree() + up.degree() + x.degree() >= 0):
        return gauss_sum(tail)  # it does not telescope, or its far end does not vanish
    return exact_values.multiply([tail.pure_at(tail.low), to_mpq(-down(tail.low - 1) * x(tail.low))])


def _antidifference(segment: Segment) -> fmpq_poly | None:
    """A polynomial x with up(j) x(j+1) - down(j-1) x(j) = polynomial(j), if one is found."""
    up, down = map(fmpq_poly, segment.ratio)
    down = down(J - 1)
    left, x = fmpq_poly(segment.polynomial), 0 * J
    for degree in range(left.degree() + 1, -1, -1):
        image = up * (J + 1) ** degree - down * J**degree
        if image and image.degree() == left.degree():
            factor = left.leading_coefficient() / image.leading_coefficient()
            left, x = left - factor * image, x + factor * J**degree
    return None if left else x
