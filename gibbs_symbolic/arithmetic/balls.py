"""From Arb's enclosures to SymPy floats whose digits are certain."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

import sympy
from flint import arb, ctx
from gmpy2 import mpq
from mpmath import libmp

from ..errors import GibbsError
from .inputs import whole
from .sympy_internals import float_from

MAX_DIGITS = 100_000

# python-flint keeps one precision for the whole process. Enclosures hold whatever it is, but two threads that
# set it at once could restore each other's value.
_precision_lock = RLock()


def to_ball(x: Any) -> arb:
    """An enclosure of a rational number, at the working precision."""
    p, q = x.numerator, x.denominator
    return _integer_ball(p) / _integer_ball(q) if q != 1 else _integer_ball(p)


def _integer_ball(n: Any) -> arb:
    extra = n.bit_length() - ctx.prec
    return arb(int(n)) if extra < 1000 else arb(int(n >> extra), 1) * arb((1, extra))  # copies only the leading bits


def rising_ball(x: mpq, length: int, step: Any = 1) -> arb:
    """An enclosure of x(x + step)...(x + (length - 1) step)."""
    if step == 0:
        return to_ball(x) ** length
    x, scale = x / step, to_ball(step) ** length
    if not x.is_integer() or x > 0:
        return scale * to_ball(x + length).gamma() * to_ball(x).rgamma()
    return arb(0) if length > -x else scale * (-1) ** length * to_ball(1 - x - length).rising(length)


@contextmanager
def working_precision(precision: int) -> Iterator[None]:
    """Work at this precision, and then go back to the caller's."""
    with _precision_lock, ctx.workprec(precision):
        yield


@contextmanager
def series_length(length: int) -> Iterator[None]:
    """Keep so many terms: python-flint cuts every power series at ctx.cap."""
    before, ctx.cap = ctx.cap, length
    try:
        yield
    finally:
        ctx.cap = before


def certified(ball: arb, digits: int) -> sympy.Float | None:
    """The middle of the ball, if it is narrow enough or exactly zero."""
    bits = libmp.dps_to_prec(digits)
    if not (ball.is_finite() and (ball.is_zero() or ball.rel_accuracy_bits() > bits + 8)):
        return None
    mantissa, exponent = ball.mid().man_exp()
    return float_from(libmp.from_man_exp(int(mantissa), int(exponent), bits, "n"), bits)


def checked_digits(digits: Any) -> int:
    """The argument ``digits`` as an integer."""
    count = whole(digits, "digits", least=1)
    if not isinstance(count, int) or count > MAX_DIGITS:
        raise GibbsError(f"digits must be a whole number from 1 to {MAX_DIGITS:,}, not {digits}")
    return count
