"""Integers found by search: where a test turns true, and where a polynomial has its roots."""

from collections.abc import Callable

from flint import arb, fmpz_poly

from ..arithmetic import working_precision


def first_true(test: Callable[[int], bool], end: int | None) -> int:
    """The least i >= 0 that passes a test which stays true once it is true; ``end`` passes untested.

    It tries 0, then doubles if there is no end, and then bisects.
    """
    below, above = -1, 0
    while above != end and not test(above):
        below, above = above, 2 * above + 1 if end is None else end
    while above - below > 1:
        middle = (below + above) // 2
        below, above = (below, middle) if test(middle) else (middle, above)
    return above


def floor(x: arb) -> int:
    """The floor of the ball's midpoint."""
    mantissa, exponent = map(int, x.mid().man_exp())
    return mantissa << exponent if exponent >= 0 else mantissa >> -exponent


def around_roots(polynomial: fmpz_poly) -> set[int]:
    """Four integers around each real root of a polynomial. The first is below the root, and the last is above it."""
    with working_precision(64 + polynomial.height_bits()):  # enough to hold each root within a half of its midpoint
        real = [root.real for root, _ in polynomial.complex_roots() if root.imag.contains(0)]
        return {floor(root) + i for root in real for i in range(-1, 3)}


def largest_root(*polynomials: fmpz_poly) -> int:
    """An integer that no complex root of the polynomials exceeds in size by as much as 1."""
    return max((floor(root.abs_upper()) for p in polynomials for root, _ in p.complex_roots()), default=0)
