"""Sums of geometric sequences: one quadrature rule, applied to a whole row of integrals."""

from collections.abc import Sequence
from math import isqrt
from typing import Any

from flint import acb, acb_mat, arb, arb_mat


def power_sums(firsts: Sequence[Any], ratios: Sequence[Any], count: int) -> list[arb]:
    """The real part of the sum of first * ratio**t, for t = 0, ..., count - 1.

    With t = a + width * b, all the sums are one product of matrices. That is quickest if the ratios are near 1 in size.
    """
    width = isqrt(count - 1) + 1
    small = [powers_of(ratio, width + 1) for ratio in ratios]
    large = [
        [first * x for x in powers_of(row.pop(), -(-count // width))] for first, row in zip(firsts, small, strict=True)
    ]
    if not isinstance(ratios[0], acb):
        return (arb_mat(large).transpose() * arb_mat(small)).entries()[:count]
    left, right = acb_mat(large).transpose(), acb_mat(small)
    return (left.real * right.real - left.imag * right.imag).entries()[:count]


def powers_of(x: Any, count: int) -> list[Any]:
    """1, x, x^2, ..., each from two halves: a complex ball widens by up to sqrt(2) in each product."""
    powers = [x**0, x]
    for i in range(2, count):
        powers.append(powers[i // 2] * powers[i - i // 2])
    return powers[:count]
