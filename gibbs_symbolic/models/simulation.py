"""Exact simulation of a partition, one individual at a time."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import pairwise
from math import lcm
from random import Random
from typing import Any

import sympy
from flint import arb, fmpz_poly

from ..arithmetic import progress, whole, working_precision
from ..errors import GibbsError, TooLarge
from ..numerics.locating import first_true
from .calculation import BALLS, EXPRESSIONS
from .formulas import symbols
from .formulas.derivation import Derivation
from .formulas.enclosed_weight import EnclosedWeight
from .state import State

# The quickest models take some seconds for this many, and the slowest some minutes.
MOST_INDIVIDUALS = 10_000_000
# Random bits drawn at a time. A second draw is needed about once in 2^60 individuals.
BITS = 64
# One row of weights serves so many individuals. Longer rows would cost more in the recursion than they save.
_STEPS_PER_ROW = 48
# The chances of fewer than 2^17 species are added up one by one, in under a second.
_LISTED_POWERS = 17

Opens = Callable[[int, int], bool]
"""Draws whether the individual after n, of k species, is of a new one."""


def simulate(state: State, n: Any, seed: int | None) -> list[int]:
    n = whole(n, "n")
    if not (isinstance(n, int) and state.alpha.is_Rational):
        raise GibbsError(f"simulation needs a number for n and a rational alpha, not {n} and {state.alpha}")
    if n > MOST_INDIVIDUALS:
        raise TooLarge(f"n = {n:,} is too many to simulate: the limit is {MOST_INDIVIDUALS:,}")
    random, model = Random(None if seed is None else whole(seed, "seed")), state.family.derivation
    if n == 0:
        return []
    if state.family.chain:
        theta = EXPRESSIONS.value(state.family.chain[2], state.at(n=0).values)
        if theta.is_Rational:
            return _seat(n, state.alpha, random, theta)
    if model.prior is not None and model.V.has(EnclosedWeight):
        return _seat(n, state.alpha, random, -state.alpha * _draw_species(state, random))
    return _seat(n, state.alpha, random, opens=_by_fraction(state, random) or _by_rows(state, n, random))


def _seat(n: int, alpha: sympy.Rational, random: Random, theta: Any = None, opens: Opens | None = None) -> list[int]:
    """The sizes of the blocks. A new species has the mass theta + k alpha, or else is drawn by ``opens``.

    In whole units, a block has one mass for each individual who joined it, and a smaller for the one who opened it.
    """
    unit = alpha.q if opens else lcm(alpha.q, theta.q)
    opener, total = int(unit * (1 - alpha)), 0 if opens else int(unit * theta) + unit
    sizes, draw, joined_mass, old_mass = [1], random.getrandbits, 0, opener
    joined: list[int] = []  # The block of each individual who did not open it.
    for seated in progress(range(1, n), n - 1, "seating"):
        if opens and opens(seated, len(sizes)):
            ticket = old_mass
        else:
            tickets = old_mass if opens else total
            while (ticket := draw(tickets.bit_length())) >= tickets:
                pass
        total += unit
        if ticket >= old_mass:
            sizes.append(1)
            old_mass += opener
            continue
        block = joined[ticket // unit] if ticket < joined_mass else (ticket - joined_mass) // opener
        sizes[block] += 1
        joined.append(block)
        joined_mass += unit
        old_mass += unit
    return sizes


def _by_fraction(state: State, random: Random) -> Opens | None:
    """The draw, if the chance of a new species is a quotient of polynomials in n and k."""
    sizes = symbols.n, symbols.k
    chance = EXPRESSIONS.value(state.route(Derivation.new_individuals_mean, BALLS), state.values | {"m": 1})
    chance = chance.replace(lambda part: isinstance(part, sympy.Product), _single_factor)
    if chance.free_symbols - set(sizes) or not chance.is_rational_function(*sizes):
        return None
    parts = [sympy.Poly(part, *sizes) for part in chance.as_numer_denom()]
    if not all(part.domain.is_ZZ for part in parts):
        return None
    by_power_of_n = [
        [_in_k(each) for each in reversed(sympy.Poly(part.as_expr(), symbols.n).all_coeffs())] for part in parts
    ]

    @lru_cache(maxsize=1)
    def in_n(k: int) -> list[fmpz_poly]:
        return [fmpz_poly([in_k(k) for in_k in rows]) for rows in by_power_of_n]

    def opens(n: int, k: int) -> bool:
        up, down = in_n(k)
        if total := abs(int(down(n))):
            return random.randrange(total) < abs(int(up(n)))
        return _Uniform(random).is_below(partial(_chance, state, n, k))

    return opens


def _in_k(polynomial: sympy.Expr) -> fmpz_poly:
    return fmpz_poly([int(c) for c in reversed(sympy.Poly(polynomial, symbols.k).all_coeffs())])


def _single_factor(product: sympy.Product) -> sympy.Expr:
    (index, low, high), *others = product.limits
    return product.function.xreplace({index: low}) if low == high and not others else product


def _by_rows(state: State, last: int, random: Random) -> Opens:
    """The draw under any weights. Those of the next individuals follow from one row by the backward recursion."""
    rows: list[list[arb]] = []
    first_k = 0

    def opens(n: int, k: int) -> bool:
        nonlocal first_k
        with working_precision(2 * BITS):
            if len(rows) < 2:
                steps, alpha, first_k = min(_STEPS_PER_ROW, last - n), BALLS.number(state.alpha), k
                rows[:] = [list(state.at(n=n + steps).table(Derivation.weight, "k", k, k + steps, BALLS))]
                masses = [-(k + j) * alpha for j in range(steps)]
                for size in reversed(range(n, n + steps)):
                    rows.append(
                        [(size + mass) * x + y for mass, (x, y) in zip(masses, pairwise(rows[-1]), strict=False)]
                    )
            here = rows.pop()[k - first_k]
            chance = rows[-1][k - first_k + 1] / here
        return _Uniform(random).is_below(partial(_chance, state, n, k), chance)

    return opens


def _chance(state: State, n: int, k: int) -> arb:
    return state.at(n=n, k=k, m=1).value(Derivation.new_individuals_mean, BALLS)


def _draw_species(state: State, random: Random) -> int:
    """The number of species of a mixture, from its prior: term by term at first, and then by bisection on its sums."""
    prior, uniform, total = state.family.derivation.prior, _Uniform(random), arb(0)
    up_to = sympy.Sum(prior, (symbols.xi, 1, symbols.j))

    def is_at_most(species: int, chance: arb | None = None) -> bool:
        return uniform.is_below(partial(BALLS.value, up_to, state.values | {"j": species}), chance)

    with working_precision(2 * BITS):
        for first in (2**power for power in range(_LISTED_POWERS)):
            for species, chance in enumerate(BALLS.table(prior, "xi", first, 2 * first - 1, state.values), first):
                if is_at_most(species, total := total + chance):
                    return species
    return 2**_LISTED_POWERS + first_true(lambda more: is_at_most(2**_LISTED_POWERS + more), None)


class _Uniform:
    """A uniform number from 0 to 1, which is drawn to as many bits as its comparisons take."""

    def __init__(self, random: Random) -> None:
        self._random, self._drawn, self._bits = random, random.getrandbits(BITS), BITS

    def is_below(self, enclose: Callable[[], arb], known: arb | None = None) -> bool:
        """Whether it is below a number, of which a ball may be known."""
        while True:
            if known is not None:
                if known <= arb((self._drawn, -self._bits)):
                    return False
                if known >= arb((self._drawn + 1, -self._bits)):
                    return True
            self._drawn, self._bits = self._drawn << BITS | self._random.getrandbits(BITS), self._bits + BITS
            with working_precision(self._bits + BITS):
                known = enclose()
