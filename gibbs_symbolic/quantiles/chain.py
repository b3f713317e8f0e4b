"""The count of a chain that goes from j to j + 1, at step t, with chance (first + j*slope)/(total + t).

Write p_j = first + j*slope and f(s) = (total + s)_m/(total)_m. By induction on m, the law of the count K after m
steps is the list of coefficients in Newton's expansion f(s) = sum_j P(K = j) prod_{i<j} (p_i + s)/p_i. They are
divided differences of f, and so contour integrals. With H(s) = f(s) p_0...p_{x-1}/((s + p_0)...(s + p_x)),

    P(K = x)  =  1/(2 pi i) times the integral of H(s) ds around the poles -p_0, ..., -p_x,
    P(K > x)  =  that of H(s) p_x/s around these poles and 0,
    P(K <= x) = -that of H(s) p_x/s around these poles alone.

H is a ratio of four gamma functions, so the work does not grow with m.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from flint import arb, ctx, fmpq

from ..numerics.locating import first_true, floor
from .bounds import Bounds, Rises, Slope
from .contour import Annulus, Progression, Quotient

# A lower tail under e^-17, some 6 standard deviations out, is integrated itself and not taken from 1.
# Nearer the middle, its circle would pass so close to the pole at 0 that it would need more nodes.
_FAR_TAIL = -17
# The exact steps that the test for a single mode may take: a few hundredths of a second.
_MOST_EXACT_STEPS = 200
# The values at which a rise is looked for, each a quarter below the last.
_MOST_TRIES = 24


@dataclass(frozen=True)
class Chain(Bounds):
    """The law of the count after ``steps`` steps, for 0 < first < total and slope < 1.

    A negative slope must divide ``first``. Enclosures are accurate relative to the value, however small.
    """

    first: fmpq
    slope: fmpq
    total: fmpq
    steps: int

    def __post_init__(self) -> None:
        most = self.steps if self.slope >= 0 else min(self.steps, int((self.first / -self.slope).floor()))
        object.__setattr__(self, "low", 0)
        object.__setattr__(self, "high", most)

    def pmf(self, x: int, bits: int) -> arb:
        with ctx.workprec(bits + self._guard):
            if x == 0:
                return (Progression(self.total - self.first, fmpq(1), self.steps).log() - self._log_total()).exp()
            if x == self.steps:
                return (self._poles(x).log() - self._log_total()).exp()
            integrand = self._integrand(x, cumulative=False)
            return Annulus(integrand, self._spread(x), None).mean(bits)

    def cdf(self, x: int, bits: int) -> arb:
        with ctx.workprec(bits + self._guard):
            if x == 0:
                return self.pmf(x, bits)
            if x == self.steps - 1:
                return 1 - self.pmf(x + 1, bits)
            integrand = self._integrand(x, cumulative=True)
            inside = Annulus(integrand, self._spread(x), self._centre(x))
            if inside.log_size() < _FAR_TAIL:
                return -inside.mean(bits)
            return 1 - Annulus(integrand, self._centre(x), None).mean(bits)

    def start(self) -> int:
        """The path of the chain if it moved by its drift alone."""
        with ctx.workprec(self._guard):
            time = arb(self.steps / self.total).log1p()
            return floor(self.first * ((self.slope * time).expm1() / self.slope if self.slope else time))

    def slopes(self, rises: Rises, spare: fmpq) -> list[Slope]:
        assert self.high is not None and self._turn is not None
        turn = self._turn
        valley = first_true(rises, turn) if self.first < self.slope else 0
        mode = turn + first_true(lambda i: not rises(turn + i), self.high - turn)
        pieces = ((0, valley - 1, False), (valley, mode, True), (mode + 1, self.high, False))
        return [Slope.between(first, last, rising) for first, last, rising in pieces if first <= last]

    def has_slopes(self) -> bool:
        return self._turn is not None

    @cached_property
    def _turn(self) -> int | None:
        """A value up to which the pmf falls and then rises, and from which it rises and then falls, if one is known.

        A step takes the differences D_j = P(j + 1) - P(j) to (1 - c_{j+1}) D_j + c_{j-1} D_{j-1}, where c_j is
        the chance of moving from j. While those factors are not negative, this adds no change of sign. If first < slope
        then c_{-1} is negative, and the same holds with -D_{-1} for D_{-1}: as though the pmf fell into 0. The first
        steps, in which c can exceed 1 just past the top of the support, are taken exactly.
        """
        early = min(self.steps, max(0, int(((self.first + self.slope - self.total) / (1 - self.slope)).ceil())))
        if early > _MOST_EXACT_STEPS:
            return None
        law = [fmpq(1)]
        for t in range(early):
            moved = [chance * (self.first + j * self.slope) / (self.total + t) for j, chance in enumerate(law)]
            law = [here - out + come for here, out, come in zip([*law, 0], [*moved, 0], [0, *moved], strict=True)]
        rising = [self.first >= self.slope, *(after > here for here, after in pairwise(law) if after != here), False]
        changes = sum(before != after for before, after in pairwise(rising))
        if changes != 2:
            return 0 if changes < 2 else None
        # There may be a valley. Only a value at which the pmf is seen to rise tells it from the fall after the mode.
        tried = (x for x in (8 * self.start() * 3**i // 4**i for i in range(_MOST_TRIES)) if x < self.steps)
        return next((x for x in tried if self.pmf(x + 1, 64) > self.pmf(x, 64)), None)

    @cached_property
    def _guard(self) -> int:
        """The bits lost when logarithms of gamma functions cancel, and again as many to place the circles."""
        size = (self.total + self.steps) / min(abs(self.slope) or 1, self.first, 1)
        return 32 + 2 * size.floor().bit_length()

    def _poles(self, count: int) -> Progression:
        return Progression(self.first, self.slope, count)

    def _log_total(self) -> arb:
        return Progression(self.total, fmpq(1), self.steps).log()

    def _centre(self, x: int) -> fmpq:
        return self.first + self.slope * x / 2

    def _spread(self, x: int) -> fmpq:
        return abs(self.slope) * x / 2

    def _integrand(self, x: int, cumulative: bool) -> Quotient:
        """H, or H p_x/s, in the variable w = s + centre, in which the poles lie evenly on both sides of 0."""
        centre = self._centre(x)
        return Quotient(
            log_scale=self._poles(x + cumulative).log() - self._log_total(),
            above=Progression(self.total - centre, fmpq(1), self.steps),
            below=Progression(-self._spread(x), abs(self.slope), x + 1),
            pole=centre if cumulative else None,
        )
