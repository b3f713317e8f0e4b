"""Which points a claim is tried at, before the search for a proof and after it has failed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction

import sympy

from ...terms.deadline import OutOfTime, time_left, time_limit
from ..statements.claims import Claim
from .points import Place, Scatter
from .refuter import Refuter

# The smallest points: so many are tried before the search, which spares it most false claims, and after it.
FIRST_POINTS, LAST_POINTS = 6, 80
# Of a claim's own numbers, at most so many suggest sizes. Before the search only those in this range do.
MAX_NUMBERS, EARLY_SIZES, MAX_SIZE = 6, range(LAST_POINTS, 20_000), 10**12
# Sizes past the smallest, at which an inequality that is false for large n mostly fails.
LARGE_SIZES = (30, 300, 3000)
# The most seconds for each kind of point.
STAGE_SECONDS = 1.5


def is_infinite(claim: Claim) -> bool:
    """Whether a claim has a series, a limit or an integral, which takes longer to evaluate than to prove."""
    return any(side.has(sympy.oo, -sympy.oo, sympy.Integral, sympy.Limit) for side in (claim.lhs, claim.rhs))


@contextmanager
def stage(share: float = 0.5, seconds: float = STAGE_SECONDS) -> Iterator[None]:
    """A block that ends quietly when it has used a share of the time that is left."""
    with suppress(OutOfTime), time_limit(min(time_left() * share, seconds)):
        yield


def _numbers(claim: Claim) -> set[sympy.Rational]:
    return {abs(x) for part in (claim.lhs, claim.rhs) for x in part.atoms(sympy.Rational)}


def _sizes(numbers: list[int]) -> list[int]:
    """A sum that stops at N, or a factor that vanishes there, shows at N + 1 or at N, or at half or twice that."""
    return [size for x in sorted(numbers)[-MAX_NUMBERS:] for size in (x + 1, x, x // 2 + 1, 2 * x + 2)]


def probe_early(claim: Claim, refuter: Refuter) -> None:
    """Try the sizes that a large limit of a sum, or a large argument of a function, suggests."""
    sides = sympy.Tuple(claim.lhs, claim.rhs)
    parts = [limit for big in sides.atoms(sympy.Sum, sympy.Product) for limit in big.limits]
    parts += sides.atoms(sympy.Function)
    if numbers := {abs(x.p) for part in parts for x in part.atoms(sympy.Integer) if abs(x.p) in EARLY_SIZES}:
        with stage(0.1):
            refuter.scan(refuter.cell, FIRST_POINTS)
            refuter.scan_near(_sizes(list(numbers)))


def probe_first(refuter: Refuter) -> None:
    """Try the smallest points. Until one has a value, they may take most of the time."""
    with stage(0.9, time_left()):
        refuter.scan(refuter.cell, 1)
    with stage(0.5, 2 * STAGE_SECONDS):
        refuter.scan(refuter.cell, FIRST_POINTS)


def probe_widely(claim: Claim, refuter: Refuter) -> None:
    """Try other parameters, more of the smallest points, the sizes that the claim suggests, and large ones."""
    count = LAST_POINTS // 4 if is_infinite(claim) else LAST_POINTS
    with stage():
        refuter.scan(refuter.cell, count)
    for points in (2, FIRST_POINTS, count // 4) if refuter.is_partial else ():
        with stage():
            for place in _places(claim):
                refuter.scan(refuter.cell, points, place)
    with stage():
        refuter.scan_near(_sizes([x.p for x in _numbers(claim) if x.is_Integer and FIRST_POINTS <= x <= MAX_SIZE]))
    with stage():
        refuter.scan_near(LARGE_SIZES[: 1 if claim.relation == "=" else None])


def _places(claim: Claim) -> list[Place]:
    """An inequality can fail on a small region, or at one point, so it gets more places."""
    places: list[Place] = ["negative"]
    if is_infinite(claim) or claim.relation != "=":
        places += ["low", "high"]
    if claim.relation == "=":
        return [*places, *map(Scatter, range(5))]
    own = sorted(Fraction(x.p, x.q) for x in _numbers(claim))[:MAX_NUMBERS]
    large = (Fraction(10) ** exponent for exponent in (2, -3, 5))
    values = dict.fromkeys(
        sign * x for x in (Fraction(0), Fraction(1), Fraction(1, 2), *own, *large) for sign in (1, -1)
    )
    return [*places, *map(Scatter, range(5)), *values, *map(Scatter, range(5, 20))]
