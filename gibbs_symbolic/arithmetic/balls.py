"""From Arb's enclosures to SymPy floats whose digits are certain."""

from collections.abc import Callable, Iterator
from threading import RLock
from typing import Any

import sympy
from flint import arb, ctx
from mpmath import libmp

from ..errors import GibbsError, OutOfScope
from .inputs import whole

MAX_DIGITS = 100_000
# A gamma function of x loses about log2(x log x) bits, so these cover x up to 10^12 on the first try.
GUARD_BITS = 64
# A ball that has not settled with this many extra bits is taken to hide a zero or a pole.
MAX_EXTRA_BITS = 2**15

# python-flint keeps one precision for the whole process. Enclosures hold whatever it is, but two threads that
# set it at once could restore each other's value.
_precision_lock = RLock()


def to_ball(x: Any) -> arb:
    """An enclosure of a rational number, at the working precision."""
    p, q = int(x.numerator), int(x.denominator)
    return arb(p) / q if q != 1 else +arb(p)


def certify(compute: Callable[[], arb], digits: int) -> sympy.Float:
    """The value that ``compute`` encloses, with relative error below 10**(1 - digits).

    ``compute`` is run at rising precision until its ball is narrow enough, or exactly zero.
    """
    for result in attempts(compute, digits):
        if result is not None:
            return result
    raise OutOfScope(f"{digits} digits could not be certified: the value cannot be told from zero or from a pole")


def attempts(compute: Callable[[], arb], digits: int) -> Iterator[sympy.Float | None]:
    """For each precision in turn, the certified value, or None if the ball is still too wide."""
    digits = checked_digits(digits)
    bits = libmp.dps_to_prec(digits)
    precision = bits + GUARD_BITS
    while precision <= 4 * bits + MAX_EXTRA_BITS:
        with _precision_lock, ctx.workprec(precision):
            ball = compute()
        if ball.is_finite() and (ball.is_zero() or ball.rel_accuracy_bits() > bits + 8):
            mantissa, exponent = ball.mid().man_exp()
            yield sympy.Float._new(libmp.from_man_exp(int(mantissa), int(exponent), bits, "n"), bits, zero=False)
        else:
            yield None
        precision *= 2


def checked_digits(digits: Any) -> int:
    """The argument ``digits`` as an integer."""
    count = whole(digits, "digits", least=1)
    if not isinstance(count, int) or count > MAX_DIGITS:
        raise GibbsError(f"digits must be a whole number from 1 to {MAX_DIGITS:,}, not {digits}")
    return count
