"""The ways to seat m more individuals, under any weights, as a contour integral.

Let z mark the individuals. An old species of mass a takes them in the ways that (1 - z)^-a counts, and a new one in
those of B(z) = (1 - (1 - z)^alpha)/alpha. So with w_j = m! V(n+m, k+j)/(j! V(n, k)), the chance of any event is the
coefficient of z^m in the sum over j of w_j Old(z) New(z)^j, where Old and New keep only the ways that the event allows.
All coefficients are positive, so the rule of `arithmetic.circles` applies. Neighbouring j share one circle.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar

from flint import acb, arb, ctx

from ...arithmetic import progress, require_size, working_precision
from ...arithmetic.circles import Block, Circle, Point, saddle
from ...numerics.locating import floor
from ...quantiles import Bulk
from ..calculation import BALLS
from ..state import State
from .likely_species import bits_for_moments, likely_ratios, likely_species, sample_only
from .seating_weights import HORNER_STEPS, Weights

T = TypeVar("T")

# The terms on one circle may be e^25 times the sum of all.
_LOSS = 25
# Weights are cut into at most so many pieces at a time, since most of them may be negligible together.
_MOST_PIECES = 6
# Weights as long as this many short pieces are always cut: the m individuals then narrow j to a few of them.
_MANY_PIECES = 8
# A short piece has weights over so many standard deviations of j, and so many more. Its ends are e^-25 of its middle.
_DEVIATIONS, _SHORT = 14, 16
# The work on one point of a circle, and on one coefficient at it, against the size limit.
_POINT_BITS, _COEFFICIENT_BITS = 20_000, 20


class Part(NamedTuple):
    """Some of the weights, their circle, and the logarithm of a bound on their integrand."""

    weights: Weights
    circle: Circle
    log_size: arb


class Integrand(ABC):
    """What an event leaves of Old and New, for m individuals. Its marks u are scaled, if it counts something."""

    m: int
    short = False  # whether each circle takes only a few standard deviations of j

    @abstractmethod
    def size(self, z: Point) -> tuple[arb, arb]:
        """log(Old) and New at a real point."""

    @abstractmethod
    def ceiling(self, z: Point) -> tuple[arb, arb]:
        """Bounds on log |Old| and |New|, on a circle from a point on."""

    def log_size(self, weights: Weights, s: arb) -> arb:
        old, new = self.size(Point.at(s))
        return old + weights.log_bound(new) + self.m * s

    def log_ceiling(self, weights: Weights, z: Point) -> arb:
        old, new = self.ceiling(z)
        return old + weights.log_bound(new) + self.m * z.s.real

    def top(self, weights: Weights) -> tuple[arb, arb]:
        """The saddle point, and there the logarithm of a bound on the whole sum."""
        s = saddle(partial(self.log_size, weights), self.m)
        return s, self.log_size(weights, s)


def cut(
    weights: Weights, top: Callable[[Weights], tuple[T, arb]], log_total: Any, log_error: arb
) -> tuple[list[tuple[Weights, T, arb]], arb]:
    """Pieces whose bound is not far above the sum, with what ``top`` gives for each; and a bound on all the others."""
    found, error, pending = [], arb(0), [weights]
    while pending:
        if not (some := pending.pop()):
            continue
        place, log_size = top(some)
        if log_size < log_error:
            error += log_size.exp()
            continue
        if log_size > log_total + _LOSS:
            # One weight alone has nearly no excess, so it shows whether the sum is greater than was expected.
            alone = top(some.between(middle := (some.first + some.last) // 2, middle + 1))[1] - _LOSS // 2
            log_total = alone if alone > log_total else log_total
        if log_size > log_total + _LOSS and len(some) > 1:
            # The excess grows at most as the square of the length, so no fewer pieces would do.
            pending += some.pieces(min(max(floor(((log_size - log_total) / _LOSS).sqrt()), 2), _MOST_PIECES))
        else:
            found.append((some, place, log_size))
    return found, error


def parts(weights: Weights, integrand: Integrand, bits: int, log_total: Any = 0) -> tuple[list[Part], arb]:
    """The circles for a sum that is about exp(log_total), and a bound on their errors, near 2**-bits of that."""
    found, log_error = [], log_tolerance(bits, log_total)
    pending, error = cut(weights, integrand.top, log_total, log_error)
    while pending:
        some, s, top = pending.pop()
        some = some.those_that_count(integrand.size(Point.at(s))[1], (log_error - top).exp())
        error += log_error.exp()
        if not some:
            continue
        count = -(-len(some) // _short_length(some, integrand, s))
        if count > (1 if integrand.short else _MANY_PIECES):
            for piece in some.pieces(min(count, _MOST_PIECES)):
                shorter, more = cut(piece, integrand.top, top, log_error)
                pending, error = pending + shorter, error + more
        else:
            bounds = partial(integrand.log_size, some), partial(integrand.log_ceiling, some)
            found.append(Part(some, Circle.within(log_error, s, *bounds, integrand.m - some.first), top))
            error += 3 * log_error.exp()
    return found, error


def log_tolerance(bits: int, log_total: Any) -> arb:
    return (log_total - (bits + 4) * arb.const_log2()).mid()


def _short_length(weights: Weights, integrand: Integrand, s: arb) -> int:
    """From the standard deviation of j, which is at most Poisson's, and less if the m individuals all but fix it."""
    j, step = (weights.first + weights.last) // 2, s / 64
    olds, news = zip(*(integrand.size(Point.at(s + i * step)) for i in (-1, 0, 1)), strict=True)
    before, middle, after = (old + j * new.log() for old, new in zip(olds, news, strict=True))
    variance = ((before - 2 * middle + after) * 4 / (news[0] / news[2]).log() ** 2).mid()
    return _SHORT + floor(_DEVIATIONS * (variance if 0 < variance < j else arb(j)).sqrt())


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


@dataclass
class _Avoiding(Integrand):
    """All the ways, which bound those that avoid any of the old species."""

    m: int
    old: arb
    new: Block

    def size(self, z: Point) -> tuple[arb, arb]:
        return self.old * z.L, self.new.value(z)

    def ceiling(self, z: Point) -> tuple[arb, arb]:
        return (self.old * z.L.real).max(0), self.new.ceiling(z)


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
        found, error = parts(weights, _Avoiding(m, old, new), bits)
        require_points(found, lambda part: 10**4)  # Past some thousands of points, the plain sums are as quick.
        nodes = [(z.L, share * (old * z.L).exp()) for part in found for z, share in _weighted_nodes(part, m, new)]
        return nodes, arb(0, (error + likely.error).abs_upper())
