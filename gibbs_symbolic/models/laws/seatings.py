"""The ways to seat m more individuals, under any weights, as a contour integral.

Let z mark the individuals. An old species of mass a takes them in the ways that (1 - z)^-a counts, and a new one in
those of B(z) = (1 - (1 - z)^alpha)/alpha. So with w_j = m! V(n+m, k+j)/(j! V(n, k)), the chance of any event is the
coefficient of z^m in the sum over j of w_j Old(z) New(z)^j, where Old and New keep only the ways that the event allows.
All coefficients are positive, so the rule of `arithmetic.circles` applies. Neighbouring j share one circle.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import accumulate, repeat
from operator import mul
from typing import Any, NamedTuple

from flint import acb, arb, arb_poly, ctx

from ...arithmetic import progress, require_size, working_precision
from ...arithmetic.circles import Block, Circle, Point, saddle
from ...numerics.locating import floor
from ...quantiles import Bulk
from ..calculation import BALLS
from ..formulas.derivation import Derivation
from ..state import State
from .likely_species import bits_for_moments, likely_ratios, likely_species, sample_only

Sizes = Callable[[Point], tuple[arb, arb]]
"""log(Old) and New at a real point; or bounds on their sizes, on a circle from a point on."""

# The terms on one circle may be e^25 times the sum of all.
_LOSS = 25
HORNER_STEPS = 64
# The work on one point of a circle, and on one coefficient at it, against the size limit.
_POINT_BITS, _COEFFICIENT_BITS = 20_000, 20


class Weights(NamedTuple):
    """w_j for j from ``first`` on."""

    first: int
    polynomial: arb_poly

    @classmethod
    def of(cls, state: State, js: range) -> "Weights":
        if state["n"] == 0:
            js = range(max(js[0], 1), js[-1] + 1)
            ratios = state.at(n=state["m"]).table(Derivation.weight, "k", js[0], js[-1], BALLS)
        else:
            ratios = state.table(Derivation.ratio, "j", js[0], js[-1], BALLS)
        return cls.from_ratios(state, js, ratios)

    @classmethod
    def from_ratios(cls, state: State, js: range, ratios: Iterable[arb]) -> "Weights":
        factors = accumulate(js[1:], lambda x, j: x / j, initial=arb.fac_ui(state["m"]) / arb.fac_ui(js[0]))
        return cls(js[0], arb_poly(list(map(mul, ratios, factors))))

    @property
    def last(self) -> int:
        """The last j whose weight is not exactly 0."""
        return self.first + len(self.polynomial) - 1

    def log(self, y: Any) -> Any:
        """The logarithm of the sum of w_j y^j."""
        return self.first * y.log() + self.polynomial(y).log()

    def value(self, y: acb) -> acb:
        """The sum of w_j y^j. It is taken in pieces, since a complex ball may lose half a bit in each Horner step."""
        if len(self.polynomial) > HORNER_STEPS:
            return sum(piece.value(y) for piece in self.pieces(min(len(self.polynomial) // HORNER_STEPS + 1, 16)))
        return y**self.first * self.polynomial(y)

    def those_that_count(self, y: arb, share: arb) -> "Weights":
        """Without terms at the two ends that add up to at most this share of the sum of w_j y^j."""
        terms = list(map(mul, self.polynomial.coeffs(), accumulate(repeat(y), mul, initial=arb(1))))
        least = share * self.polynomial(y) / len(terms)
        kept = [place for place, term in enumerate(terms) if not term < least] or [0]
        return self.between(self.first + kept[0], self.first + kept[-1] + 1)

    def between(self, first: int, stop: int) -> "Weights":
        """Those from ``first`` to just before ``stop``."""
        return Weights(first, self.polynomial.truncate(stop - self.first).right_shift(first - self.first))

    def pieces(self, count: int) -> list["Weights"]:
        length = -(-len(self.polynomial) // count)
        return [self.between(first, first + length) for first in range(self.first, self.last + 1, length)]


class Part(NamedTuple):
    """Some of the weights, their circle, and the logarithm of a bound on their integrand."""

    weights: Weights
    circle: Circle
    log_size: arb


def parts(
    weights: Weights, m: int, size: Sizes, ceiling: Sizes, bits: int, log_total: Any = 0
) -> tuple[list[Part], arb]:
    """The circles for a sum that is about exp(log_total), and a bound on their errors, near 2**-bits of that."""
    found, error, pending = [], arb(0), [weights]
    log_error = (log_total - (bits + 4) * arb.const_log2()).mid()

    def logarithm(some: Weights, sizes: Sizes, z: Point) -> arb:
        old, new = sizes(z)
        return old + some.log(new) + m * z.s.real

    def log_size(some: Weights, s: arb) -> arb:
        return logarithm(some, size, Point.at(s))

    while pending:
        if not len((some := pending.pop()).polynomial):
            continue

        s = saddle(partial(log_size, some), m)
        top = log_size(some, s)
        if top < log_error:
            error += top.exp()
        elif top > log_total + _LOSS and len(some.polynomial) > 1:
            # The excess grows at most as the square of the length, so no fewer pieces would do.
            pending += some.pieces(max(floor(((top - log_total) / _LOSS).sqrt()), 2))
        else:
            some = some.those_that_count(size(Point.at(s))[1], (log_error - top).exp())
            bounds = partial(log_size, some), partial(logarithm, some, ceiling)
            found.append(Part(some, Circle.within(log_error, s, *bounds, m - some.first), top))
            error += 4 * log_error.exp()  # Three for the circle, and one for the weights left out.
    return found, error


def likely_weights(state: State, bits: int) -> tuple[Weights, Bulk]:
    """The weights of the numbers of new species that count, and the law of that number."""
    is_first = int(state["n"] == 0)
    later = state.at(n=1, k=1, m=state["m"] - 1) if is_first else state
    bulk = likely_species(later, bits)
    bulk = bulk._replace(first=bulk.first + is_first)
    return Weights.from_ratios(state, bulk.values, likely_ratios(later, bits)), bulk


@contextmanager
def precision_for(state: State, bits: int) -> Iterator[None]:
    """Leave room for weights that are integrals, for terms that cancel, and for large logarithms."""
    with working_precision(4 * bits // 3 + 2 * _LOSS + 2 * (state["n"] + state["m"]).bit_length() + HORNER_STEPS // 2):
        yield


def require_points(found: list[Part], work: Callable[[Part], int]) -> None:
    """Refuse circles that are too much work, given the number of coefficients that each point takes."""
    bits = sum(part.circle.kept * (_POINT_BITS + _COEFFICIENT_BITS * work(part)) for part in found)
    points = sum(part.circle.kept for part in found)
    require_size(bits * (1 + (ctx.prec // 256) ** 2), "a contour integral over {} points", points)


def _weighted_nodes(part: Part, m: int, new: Block) -> list[tuple[Point, acb]]:
    """The points of a circle, each with its share of the integrand but for Old."""
    nodes = progress(part.circle.nodes(), part.circle.kept, "points of an integral")
    return [(z, share * (m * z.s).exp() * part.weights.value(new.value(z))) for z, share in nodes]


def masses_of(state: State) -> tuple[arb, Block]:
    """The mass of the old species, and the block of a new one."""
    return BALLS.number(state["n"] - state["k"] * state.alpha), Block(BALLS.number(-state.alpha))


def avoid_chances(state: State, masses: list[Any]) -> list[arb]:
    """`Derivation.avoid` at each mass a, with Old = (1 - z)^(a - old). The error is absolute."""
    nodes, error = _avoiding_nodes(sample_only(state), bits := bits_for_moments(state))
    with precision_for(state, bits):
        balls = progress(map(BALLS.number, masses), len(masses), "sets of species")
        return [sum((share * (-a * log).exp()).real for log, share in nodes) + error for a in balls]


@lru_cache(maxsize=16)
def _avoiding_nodes(state: State, bits: int) -> tuple[list[tuple[acb, acb]], arb]:
    with precision_for(state, bits):
        (weights, likely), m, (old, new) = likely_weights(state, bits), state["m"], masses_of(state)
        found, error = parts(
            weights, m, lambda z: (old * z.L, new.value(z)), lambda z: ((old * z.L.real).max(0), new.ceiling(z)), bits
        )
        require_points(found, lambda part: 10**4)  # Past some thousands of points, the plain sums are as quick.
        nodes = [(z.L, share * (old * z.L).exp()) for part in found for z, share in _weighted_nodes(part, m, new)]
        return nodes, arb(0, (error + likely.error).abs_upper())
