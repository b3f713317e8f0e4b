"""The limit on the size of exact work."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from gmpy2 import mpfr, mpz

from ..errors import TooLarge
from .inputs import whole

# Decimal digits of all the numbers that a request multiplies out, before they cancel. This many take some
# hundreds of megabytes, and between seconds and minutes.
DEFAULT_DIGITS = 500_000_000
# One step of a loop in Python takes about as long as this many bits of a long product do.
STEP_BITS = 160
# A gcd of two long numbers takes about this many times as long as the product trees that made them.
GCD_COST = 4
# One term or factor that SymPy builds takes about as long as this many bits do.
SYMBOLIC_BITS = 20_000

_limit: ContextVar[int] = ContextVar("size_limit", default=DEFAULT_DIGITS)
_repeats: ContextVar[int] = ContextVar("repeats", default=1)


@contextmanager
def size_limit(digits: int) -> Iterator[None]:
    """Within this block, allow exact work on numbers of so many decimal digits in all."""
    token = _limit.set(int(whole(digits, "digits", least=1)))
    try:
        yield
    finally:
        _limit.reset(token)


@contextmanager
def repeated(times: int) -> Iterator[None]:
    """Within this block, all work counts so many times over."""
    token = _repeats.set(_repeats.get() * times)
    try:
        yield
    finally:
        _repeats.reset(token)


def repeats() -> int:
    """How many times over the present work counts."""
    return _repeats.get()


def fits(bits: int) -> bool:
    """Whether work on so many bits is within the limit."""
    return bits * 3 // 10 <= _limit.get()


def require_size(bits: int, what: str, count: int, growth: float = 1) -> None:
    """Refuse work past the limit. ``what`` has a ``{}`` for ``count``, and bits grow like ``count**growth``."""
    bits *= _repeats.get()
    if fits(bits):
        return
    if _repeats.get() > 1:
        what += ", once for each term of a sum around it,"
    digits, limit = mpz(bits * 3 // 10), _limit.get()
    fitting = (mpz(count) ** growth * limit // digits) ** (1 / mpfr(growth))
    raise TooLarge(
        f"{what.format(_rounded(count))} is too large: it needs about {_rounded(digits)} digits of working, and the "
        f"limit is {_rounded(limit)}. A size of about {_rounded(int(fitting))} would fit. Certified digits "
        f"(digits=) often reach further than exact values. To raise the limit: "
        f"with gs.size_limit(10**{digits.num_digits(10)}): ..., or gibbs --size-limit"
    )


def _rounded(n: int) -> str:
    return f"{int(n):,}" if n < 10**15 else f"10^{mpz(n).num_digits(10) - 1}"
