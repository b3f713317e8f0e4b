"""The one derivation of every mean: m more individuals are seated after a sample of n with k species.

A falling factorial of a count of species is the number of ways to choose that many of them in order. So its mean is
found by exchangeability: choose the individuals of those species, weigh their blocks, and seat all the others in every
way, which gives a generalized Stirling number. Before any sample, n and k are 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from sympy import Add, Dummy, Expr, Function, Mul, S, binomial, factorial, oo

from ..errors import OutOfScope
from ..notation import falling, rising, stirling
from ..notation.random_counts import Count, NewSpeciesOfSize, SeenAgainTimes, SpeciesOfSize
from .indicators import ordered, total
from .setting import Setting

SIZE = Function("n")
# The sum over different old species of a given sample has this many nested sums at most.
MOST_CHOSEN = 3


class GrownTo(Count):
    """``GrownTo(l, m, n)`` is the number of old species that have l individuals in all, after the m."""

    letter, looks_ahead = "O", True


class Start(NamedTuple):
    """What is given: n and k, and perhaps the size of each species."""

    n: Any
    k: Any
    has_sizes: bool = False


BEFORE = Start(S.Zero, S.Zero)
Orders = dict[Count, Expr]
Rest = Callable[[Any, Any], Expr]


def index(name: str) -> Dummy:
    return Dummy(name, integer=True)


@dataclass(frozen=True)
class Seating:
    setting: Setting
    start: Start
    m: Any

    @property
    def old(self) -> Expr:
        """The mass of the old species: the sum of size - alpha."""
        return self.start.n - self.start.k * self.setting.alpha

    def _block(self, size: Any) -> Expr:
        return rising(1 - self.setting.alpha, size - 1) / factorial(size)

    def moment(self, orders: Orders, f: Callable[[Any, Any], Expr], by_individuals: bool) -> Expr:
        """The mean of f(new species, their individuals), times a falling factorial of each count in ``orders``.

        The counts are taken to be of different species. Unless ``by_individuals``, f ignores its second argument.
        """
        new = {count: r for count, r in orders.items() if isinstance(count, NewSpeciesOfSize)}
        past = {count: r for count, r in orders.items() if isinstance(count, SpeciesOfSize)}
        old = {count: r for count, r in orders.items() if count not in new | past}
        if old and len({type(count) for count in old | past}) > 1:
            raise OutOfScope(f"{' and '.join(map(str, old | past))} may count the same species")
        species, individuals, blocks = self._chosen(new)

        def rest(seated: Any, mass: Any) -> Expr:
            taken = (individuals + seated).expand()
            others = self._others(self.m - taken, self.old - mass, species, individuals, f, by_individuals)
            return ordered(taken, self.m) * falling(self.m, taken) * blocks * others if taken != 0 else others

        if not old:
            return self._in_the_sample(past) * rest(0, 0)
        if self.start.has_sizes:
            return self._by_sizes(_one_by_one(old), [], rest, 0, 0)
        groups = list(old.items()) if isinstance(next(iter(old)), SeenAgainTimes) else _one_by_one(old)
        return self._by_subsets(groups, *self.start[:2], rest, 0, 0) / self.setting.ways(*self.start[:2])

    def _chosen(self, orders: Orders) -> tuple[Expr, Expr, Expr]:
        """For whole blocks of given sizes: their number, their individuals, and their weight."""
        sizes = [(count.args[0], r) for count, r in orders.items()]
        blocks = Mul(*(self._block(size) ** r for size, r in sizes))
        return Add(*orders.values()), Add(*(size * r for size, r in sizes)).expand(), blocks

    def _in_the_sample(self, orders: Orders) -> Expr:
        """Given n and k, the sizes in the sample are free of the weights, and of the new species to come."""
        if not orders:
            return S.One
        (species, individuals, blocks), (n, k, _), ways = self._chosen(orders), self.start, self.setting.ways
        fits = ordered(individuals, n)
        return fits * falling(n, individuals) * blocks * ways(n - individuals, k - species) / ways(n, k)

    def _others(self, left: Any, mass: Any, chosen: Any, held: Any, f: Rest, by_individuals: bool) -> Expr:
        """Seat those left in old species of this mass, or in new ones beside the chosen, which hold so many."""
        (n, k, _), ways, j, s = self.start, self.setting.ways, index("j"), index("s")
        weight = self.setting.ratio(n, k, self.m, j)
        if by_individuals:
            of_s, of_j = f(j, held + s).as_independent(j, as_Add=False)
            inner = of_s * total(of_j * weight * ways(s, j - chosen), j, chosen, chosen + s)
            return total(binomial(left, s) * rising(mass.expand(), left - s) * inner, s, 0, left)
        term = f(j, None) * weight * ways(left, j - chosen, mass)
        if n == 0 and (chosen == 0 or not (chosen.is_number or self.setting.weighs_no_species)):
            term *= ordered(1, j)  # Before any sample, m is at least 1.
        return total(term, j, chosen, chosen + left)

    def _by_sizes(
        self, groups: list[tuple[Count, Expr]], before: list[Any], rest: Rest, seated: Any, mass: Any
    ) -> Expr:
        """The sum over different old species of known sizes: over all, less those that were chosen before."""
        if not groups:
            return rest(seated, mass)

        def term(i: Any) -> Expr:
            times, own = _times(groups[0][0], SIZE(i)), SIZE(i) - self.setting.alpha
            later = self._by_sizes(groups[1:], [*before, i], rest, seated + times, mass + own)
            return ordered(0, times) * rising(own, times) / factorial(times) * later

        i = index("i")
        return total(term(i), i, 1, self.start.k) - Add(*map(term, before))

    def _by_subsets(self, groups: list[tuple[Count, Expr]], n: Any, k: Any, rest: Rest, seated: Any, mass: Any) -> Expr:
        """The same when only n and k are known: r of the species hold s of the n. This is (9) of the marginals."""
        if not groups:
            return self.setting.ways(n, k) * rest(seated, mass)
        (count, r), alpha, s = groups[0], self.setting.alpha, index("s")
        times = _times(count, s)
        if r == 1:
            chosen = ordered(0, times) * rising(1 - alpha, s + times - 1) / factorial(times)
        else:
            chosen = factorial(r) * (rising(1 - alpha, times) / factorial(times)) ** r * stirling(s, r, alpha - times)
        later = self._by_subsets(groups[1:], n - s, k - r, rest, seated + r * times, mass + s - r * alpha)
        return ordered(r, n) * total(binomial(n, s) * chosen * later, s, r, n)

    def individuals_moment(self, r: Any) -> Expr:
        """The factorial moment of the individuals of new species: any r have the same chance as the first r."""
        j, (n, k, _) = index("j"), self.start
        return falling(self.m, r) * total(self.setting.ratio(n, k, r, j) * self.setting.ways(r, j), j, 0, r)

    def unseen_mean(self, f: Callable[[Any], Expr]) -> Expr:
        """The mean of f(the species that are not in the sample), by Bayes' rule."""
        setting, (n, k, _), j = self.setting, self.start, index("j")
        if len(setting.atoms) == 1:
            return f(setting.atoms[0][0] - k)
        if setting.atoms:
            return Add(*(p * setting.likelihood(x, n, k) * f(x - k) for x, p in setting.atoms))
        if (prior := setting.prior(k + j)) is None:
            raise OutOfScope("the law of the number of species in the population is not known for this model")
        return total(f(j) * prior * setting.likelihood(k + j, n, k), j, int(n == 0), oo)


def _times(count: Count, size: Any) -> Expr:
    """How often a species of this size must be seen again, to be counted."""
    return count.args[0] - size if isinstance(count, GrownTo) else count.args[0]


def _one_by_one(orders: Orders) -> list[tuple[Count, Expr]]:
    if not all(r.is_Integer for r in orders.values()) or sum(orders.values()) > MOST_CHOSEN:
        raise OutOfScope(f"the moments of old species are derived here only up to the order {MOST_CHOSEN}")
    return [(count, S.One) for count, r in orders.items() for _ in range(r)]
