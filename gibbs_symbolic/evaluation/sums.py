"""Exact sums over one stretch, finite or not."""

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
from . import values
from .nodes import TRIANGLES, Factorial, Loop, Node, term_of
from .polynomials import J
from .rational_functions import FACTORS_PER_NODE, MAX_FACTORS, factor_count
from .series import growth
from .stretches import Stretch
from .tables import cofactors, cores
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


def exact_sum(stretch: Stretch) -> Any:
    """The sum over a finite stretch."""
    if stretch.others:
        return _weighted_sum(stretch)
    first = stretch.core_at(stretch.low)
    if first == 0:
        return 0
    short = telescoped(stretch)
    if short is None and stretch.length > LONG:
        short = completed(stretch)
    if short is not None:
        return short
    ends = [abs(int(p(j))).bit_length() for p in stretch.ratio for j in (stretch.low, stretch.high)]
    require_size(stretch.length * max(STEP_BITS, GCD_COST * sum(ends) // 2), "an exact sum of {} terms", stretch.length)
    weights = islice(polynomial_values(stretch.weight, stretch.low), stretch.length)
    return values.multiply([first, _split(stretch, weights)])


def require_terms(length: int) -> None:
    """Refuse to go through too many terms one by one."""
    require_size(length * OTHER_STEPS * STEP_BITS, "a sum or product of {} terms", length)


def require_nested(stretch: Stretch) -> None:
    """Refuse a sum whose terms each fit but are too much work together, going by the middle one."""
    times = stretch.length // NESTED_DISCOUNT
    middle = {**stretch.env, stretch.index: (stretch.low + stretch.high) // 2}
    for factor, power in stretch.others:
        if times > 1 and _starts_afresh(factor, stretch.index):
            with repeated(times), suppress(Undefined, OutOfScope):  # the sum itself raises these at the right term
                stretch.mode.value(term_of([(factor, power)]), middle)


def _starts_afresh(node: Node, index: str) -> bool:
    """Whether it holds a sum, product or Stirling number that does not follow from that of the term before."""
    if isinstance(node, Loop):
        return index in node.args[0].names - {node.index}
    if type(node) is Factorial and node.function in TRIANGLES:
        return sum(index in arg.names for arg in node.args) > 1
    return any(_starts_afresh(arg, index) for arg in node.args)


def gathered(terms: Iterator[Any], length: int) -> list[Any]:
    """So many terms or factors. It stops as soon as those seen so far show that all of them would be too large."""
    found, bits, factors = [], 0, 0
    for seen, term in enumerate(progress(terms, length, "terms"), 1):
        if values.is_rational(term):
            require_terms(length)
            bits += term.numerator.bit_length() + term.denominator.bit_length()
            require_size(bits * length // seen, "an exact sum or product of {} terms", length, growth=2)
        elif length > MAX_SYMBOLIC_TERMS:
            raise TooManySymbolicTerms
        elif values.is_symbolic(term):
            factors += factor_count(term, FACTORS_PER_NODE)
            if factors * length * repeats() > MAX_FACTORS * seen and length > FEW_TERMS:
                raise TooManySymbolicTerms
        found.append(term)
    return found


def _weighted_sum(stretch: Stretch) -> Any:
    """Binary splitting with the other factors as weights, over their common denominator."""
    require_nested(stretch)
    weights = gathered(cofactors(stretch), stretch.length)
    first = stretch.core_at(stretch.low)
    if first == 0 or not all(map(values.is_rational, weights)):
        terms = zip(cores(stretch, stretch.low, stretch.high), weights, strict=True)
        return values.add(map(values.multiply, terms))
    common = mpz(1)
    for weight in weights:
        common = lcm(common, weight.denominator)
    scaled = (weight.numerator * (common // weight.denominator) for weight in weights)
    return values.multiply([first, _split(stretch, scaled), mpq(1, common)])


def _split(stretch: Stretch, weights: Iterator[Any]) -> mpq:
    ups, downs = (polynomial_values(p, stretch.low) for p in stretch.ratio)
    return split_sum(progress(weights, stretch.length, "summing"), ups, downs)


def telescoped(stretch: Stretch) -> Any:
    """A long sum from its two ends, if it telescopes. Else None."""
    if stretch.length <= LONG:
        return None
    x = _antidifference(stretch)
    if x is None:
        return None
    up, down = stretch.ratio
    low, high, mode = stretch.low, stretch.high, stretch.mode
    ends = ((high, up(high) * x(high + 1)), (low, -down(low - 1) * x(low)))
    return mode.add(mode.multiply([(stretch.core_at(j), 1), (mode.number(to_mpq(c)), 1)]) for j, c in ends)


def exact_tail(tail: Stretch) -> Any:
    """The sum over an infinite stretch that converges, if it telescopes or is Gauss's. Else None."""
    if tail.others:
        return None
    (up, down), x, size = tail.ratio, _antidifference(tail), growth(tail)
    if x is None or (size[:2] == (0, 1) and size.exponent - tail.weight.degree() + up.degree() + x.degree() >= 0):
        return gauss_sum(tail)  # it does not telescope, or its far end does not vanish
    return values.multiply([tail.core_at(tail.low), to_mpq(-down(tail.low - 1) * x(tail.low))])


def _antidifference(stretch: Stretch) -> fmpq_poly | None:
    """A polynomial x with up(j) x(j+1) - down(j-1) x(j) = weight(j), if one is found."""
    up, down = map(fmpq_poly, stretch.ratio)
    down = down(J - 1)
    left, x = fmpq_poly(stretch.weight), 0 * J
    for degree in range(left.degree() + 1, -1, -1):
        image = up * (J + 1) ** degree - down * J**degree
        if image and image.degree() == left.degree():
            factor = left.leading_coefficient() / image.leading_coefficient()
            left, x = left - factor * image, x + factor * J**degree
    return None if left else x
