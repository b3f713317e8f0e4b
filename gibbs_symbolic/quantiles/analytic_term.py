"""A positive term t with a rational ratio, as an analytic function: its values, and bounds on long sums of it."""

from collections.abc import Callable

from flint import acb, acb_series, arb, arb_poly, arb_series, fmpq, fmpz_poly

from ..arithmetic.balls import series_length
from ..numerics.locating import floor

# On the disc around a block, log t may move by this much. A larger value gives longer blocks but costs
# 0.72 more Taylor coefficients for each unit; blocks are then about one standard deviation long.
_GROWTH = 40


class AnalyticTerm:
    """t(low) = first and t(x + 1)/t(x) = up(x)/down(x), at the working precision."""

    def __init__(self, low: int, first: arb, up: fmpz_poly, down: fmpz_poly) -> None:
        self._low, self._first = low, first
        self._roots = [*up.complex_roots(), *((root, -power) for root, power in down.complex_roots())]
        self._log_base = abs(arb(up.leading_coefficient()) / down.leading_coefficient()).log()

    def value(self, x: int | fmpq) -> arb:
        log = (x - self._low) * self._log_base
        for root, power in self._roots:
            if root.real > x - 1:
                log += power * ((root - self._low + 1).lgamma() - (root - x + 1).lgamma()).real
            elif x > self._low:
                log += power * ((x - root).lgamma() - (self._low - root).lgamma()).real
        return self._first * log.exp()

    def curvature(self, x: int) -> arb:
        """A bound on the size of the second derivative of log t, right of x. It is finite if the roots lie left."""
        if not all(root.real < x - 1 for root, _ in self._roots):
            return arb.pos_inf()
        return sum((abs(power) / (x - 1 - root.real) for root, power in self._roots), arb(0))

    def partial_sums(
        self, start: int, longest: int, shortest: int, bits: int
    ) -> tuple[int, Callable[[int], arb]] | None:
        """A length between the two given, and the sum of up to that many terms from ``start``, as a function.

        Take R = 4*length, at most half the distance D to the nearest pole of the gamma functions. The coefficient
        of h^i in the logarithm of one of them is at most (1 + D)/D^i, so on |h| <= R the series of
        log(t(start + h)/t(start)) is bounded by some G. By Cauchy's estimate, its exponential is within
        2 e^G/4^degree of its Taylor polynomial for 0 <= h <= length.
        """
        arguments = [self._gamma(start, root, power) for root, power in self._roots]
        distance = min([8 * longest, *(floor(z.real) - 1 for z, _, _ in arguments)])
        length = distance // 8
        if length <= shortest:
            return None
        degree = bits // 2 + _GROWTH + distance.bit_length()
        with series_length(degree):
            logs = (power * acb_series([z, sign]).lgamma() for z, sign, power in arguments)
            log = [coefficient.real for coefficient in sum(logs, acb_series([0, self._log_base])).coeffs()[1:]]
            taylor = arb_series([0, *log]).exp().coeffs()
        beyond = sum(abs(power) for _, power in self._roots) * (1 + distance) * arb(2) ** (1 - degree)
        majorant = arb_poly([beyond, *map(abs, log)])
        while not majorant(4 * length) < _GROWTH:
            length = 3 * length // 4
            if length <= shortest:
                return None
        error = arb(0, (2 * majorant(4 * length).exp() / arb(4) ** degree).abs_upper())
        sums, first = _antidifference(taylor), self.value(start)
        return length, lambda count: first * (sums(count) + count * error)

    @staticmethod
    def _gamma(x: int, root: acb, power: int) -> tuple[acb, int, int]:
        """(z, sign, p) such that this root gives t(x + h) the factor Gamma(z + sign*h)^p."""
        return (root - x + 1, -1, -power) if root.real > x else (x - root, 1, power)


def _antidifference(coefficients: list[arb]) -> arb_poly:
    """The polynomial whose value at n is the sum of the given one from 0 to n - 1, by Faulhaber's formula."""
    size = len(coefficients)
    factorials = [arb.fac_ui(i) for i in range(size + 1)]
    derivatives = arb_poly([coefficients[i] * factorials[i] for i in reversed(range(size))])
    product = derivatives * arb_poly([arb.bernoulli(i) / factorials[i] for i in range(size)])
    return arb_poly([0, *(product[size - i] / factorials[i] for i in range(1, size + 1))])
