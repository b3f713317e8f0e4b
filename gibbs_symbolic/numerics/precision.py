"""The precision loop: a ball is computed at rising precision, until the digits that are asked for are certain."""

from collections.abc import Callable, Iterable

import sympy
from flint import arb
from mpmath.libmp import dps_to_prec

from ..arithmetic.balls import certified, checked_digits, working_precision
from ..errors import OutOfScope

# A gamma function of x loses about log2(x log x) bits, so these cover x up to 10^12 on the first try.
GUARD_BITS = 64
# A ball that has not settled with this many extra bits is taken to hide a zero or a pole.
MAX_EXTRA_BITS = 2**15


def certify(compute: Callable[[], arb], digits: int, skip: int = 0) -> sympy.Float:
    """The value that ``compute`` encloses, with relative error below 10**(1 - digits). ``skip`` tries are left out."""
    digits = checked_digits(digits)
    result = first_certified(compute, digits, precisions(digits)[skip:])
    if result is None:
        raise OutOfScope(
            f"{digits} digits could not be certified: the value is not real, or cannot be told from zero or from a pole"
        )
    return result


def first_certified(compute: Callable[[], arb], digits: int, tries: Iterable[int]) -> sympy.Float | None:
    """The value at the first of these precisions at which its ball is narrow enough or exactly zero, if any."""
    for precision in tries:
        with working_precision(precision):
            if (result := certified(compute(), digits)) is not None:
                return result
    return None


def precisions(digits: int) -> list[int]:
    """The working precisions to try, in bits. Each is twice the one before."""
    bits = int(dps_to_prec(digits))
    first = bits + GUARD_BITS
    return [first << i for i in range(((8 * bits + MAX_EXTRA_BITS) // first).bit_length())]
