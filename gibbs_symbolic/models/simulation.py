"""Exact simulation of a partition, one individual at a time."""

from contextlib import suppress
from random import Random
from typing import Any

from ..arithmetic import progress, whole, working_precision
from ..errors import GibbsError, TooLarge
from .calculation import BALLS, RATIONALS, NotRational
from .formulas.derivation import Derivation
from .state import State

# Each individual costs one evaluation of the one-step rule: this many take some minutes.
MOST_INDIVIDUALS = 10_000_000
# Random bits drawn at a time. A second draw is needed about once in 2^60 individuals.
BITS = 64


def simulate(state: State, n: Any, seed: int | None) -> list[int]:
    n = whole(n, "n")
    if not (isinstance(n, int) and state.alpha.is_Rational):
        raise GibbsError(f"simulation needs a number for n and a rational alpha, not {n} and {state.alpha}")
    if n > MOST_INDIVIDUALS:
        raise TooLarge(f"n = {n:,} is too many to simulate: the limit is {MOST_INDIVIDUALS:,}")
    random = Random(None if seed is None else whole(seed, "seed"))
    p, q = state.alpha.p, state.alpha.q
    sizes: list[int] = []
    joined: list[int] = []  # The block of each individual who did not open it.
    for seated in progress(range(n), n, "seating"):
        if not seated or _draw_new_species(state.at(n=seated, k=len(sizes), m=1), random):
            sizes.append(1)
            continue
        # In units of 1/q, a block has mass q for each who joined it, and q - p for the one who opened it.
        ticket = random.randrange(q * seated - p * len(sizes))
        block = joined[ticket // q] if ticket < q * len(joined) else (ticket - q * len(joined)) // (q - p)
        sizes[block] += 1
        joined.append(block)
    return sizes


def _draw_new_species(state: State, random: Random) -> bool:
    """Draw a uniform number, to as many bits as it takes, and tell if it is below the chance of a new species."""
    with suppress(NotRational):
        exact = state.value(Derivation.new_individuals_mean, RATIONALS)
        return bool(random.randrange(int(exact.denominator)) < exact.numerator)
    drawn = bits = 0
    while True:
        drawn, bits = drawn << BITS | random.getrandbits(BITS), bits + BITS
        with working_precision(bits + BITS):
            chance = state.value(Derivation.new_individuals_mean, BALLS) * 2**bits
            if chance >= drawn + 1 or chance <= drawn:
                return bool(chance > drawn)
