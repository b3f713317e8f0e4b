"""Predictions from a sample. Equation numbers are those of `derivation`."""

from collections import Counter
from dataclasses import dataclass, field
from math import prod
from typing import Any

from sympy import Expr, oo

from .. import display
from ..arithmetic import require_size, whole
from ..errors import GibbsError
from ..notation import rising
from .calculation import Numbers, calculate
from .formulas import symbols
from .formulas.derivation import Derivation
from .formulas.sizes import are_whole, is_positive, plain, smallest
from .laws.atomic_law import AtomicLaw
from .laws.avoiding import avoiding
from .laws.block_sizes import counts, with_blocks
from .laws.formula_laws import FormulaLaw, IndividualsLaw, ShiftedLaw
from .laws.frequencies import NewFrequencyLaw, OldFrequencyLaw, ReobservedLaw, expected_species
from .laws.law import Law, constant, point
from .laws.likely_species import discovery
from .laws.subsets import Histogram
from .partition import GibbsPartition
from .state import State


@dataclass(frozen=True, repr=False)
class Posterior:
    """A model after n individuals of k species. Under complete information it has their ``histogram``."""

    model: GibbsPartition
    n: Any
    k: Any
    histogram: Histogram | None = None
    _order: tuple[Any, ...] | None = field(default=None, hash=False)

    def __repr__(self) -> str:
        return f"<{self._given}, {'incomplete' if self.histogram is None else 'complete'} information>"

    def _repr_markdown_(self) -> str:
        return display.posterior_markdown(self)

    def plot(self, m: Any, level: Any = "0.95", *, ax: Any = None, path: display.Place = None) -> Any:
        """Draw the discovery curve: the expected new species among up to m more, with its interval as a band."""
        return display.plot_discovery(self, m, level, ax, path)

    @property
    def _given(self) -> str:
        return f"{self.model.label} given n={self.n}, k={self.k}"

    @property
    def state(self) -> State:
        return self.model._at(n=self.n, k=self.k)

    def seating(self, old: Any, new: Any = (), digits: int | None = None) -> Expr:
        """(5)-(7): the chance of one allocation, with ``old[i]`` more in block i and new blocks of sizes ``new``.

        Blocks are in the order in which their sizes were given; those of a `Sample` are from small to large.
        """
        old, new = counts(old, "old", 0), counts(new, "new", 1)
        if old and are_whole(self.k) and len(old) != self.k:
            raise GibbsError(f"old must have one count for each of the k = {self.k} blocks, not {len(old)}")
        grown = Counter(zip(self._block_sizes(), old, strict=True) if any(more != 0 for more in old) else ())
        state = self.state.at(m=plain(sum(old) + sum(new)), j=len(new))

        def chance(numbers: Numbers) -> Any:
            joining = (
                numbers.value(_JOINING, {"a": size - self.model.alpha, "s": more}) ** count
                for (size, more), count in grown.items()
            )
            return prod(joining, start=with_blocks(state, Derivation.ratio, Counter(new).items(), numbers))

        return calculate(chance, digits)

    def new_partition(self, sizes: Any, m: Any, digits: int | None = None) -> Expr:
        """(8): the chance that some sum(sizes) of the m are of new species, and form one given partition."""
        sizes, m = counts(sizes, "sizes", 1), whole(m, "m")
        state = self.state.at(m=m, j=len(sizes), s=plain(sum(sizes)))
        if is_positive(state["s"] - m):
            raise GibbsError(f"the sizes add up to {state['s']}, which is more than the m = {m} individuals")
        blocks = Counter(sizes).items()
        return calculate(lambda numbers: with_blocks(state, Derivation.new_partition, blocks, numbers), digits)

    def new_species_and_individuals(self, m: Any) -> "JointLaw":
        """(9): the joint law of the number of new species among m more individuals, and of their individuals."""
        return JointLaw(self, whole(m, "m"))

    def new_individuals(self, m: Any, new_species: Any = None) -> Law:
        """(10), (15): the law of the number S of the m who are of new species. (14): given so many new species."""
        m = whole(m, "m")
        name, state = f"the number of {m} more individuals of new species, under {self._given}", self.state.at(m=m)
        most = self._most_new(m)
        if new_species is None:
            moments = (Derivation.new_individuals_mean, Derivation.new_individuals_moment)
            return IndividualsLaw(name, 0, m if most != 0 else 0, state, Derivation.new_individuals, symbols.s, moments)
        j = whole(new_species, "new_species")
        if is_positive(j - most):
            raise GibbsError(f"new_species = {j} is impossible: there can be at most {most} among m = {m}")
        self.model._check_possible(self.n + m, self.k + j)
        name = f"{name} and {j} new species"
        if j == 0:
            return AtomicLaw.point(name, 0)
        given = (
            Derivation.new_individuals_given_species_mean,
            Derivation.new_individuals_given_species_second_moment,
            Derivation.new_individuals_given_species_moment,
        )
        return FormulaLaw(name, j, m, state.at(j=j), Derivation.new_individuals_given_species, symbols.s, given)

    def new_species(self, m: Any, times: Any = None) -> Law:
        """(11), (12): the law of the number K_m of new species among m more; or of those seen ``times`` times."""
        m = whole(m, "m")
        if times is not None:
            times = whole(times, "times", least=1)
            name = f"the number of new species seen {times} times among {m} more, under {self._given}"
            high = most_seen(m, times, self._most_new(m))
            return NewFrequencyLaw(name, 0, high, self.state.at(m=m, l=times), self.model.most_species)
        name = f"the number of new species among {m} more, under {self._given}"
        state = self.model._at(n=self.n, k=self.k, m=m)
        moments = (Derivation.new_species_mean, Derivation.new_species_second_moment, Derivation.new_species_moment)
        return FormulaLaw(name, 0, self._most_new(m), state, Derivation.new_species, symbols.j, moments)

    def unseen_species(self) -> Law:
        """(13): the law of the number of species that are not in the sample. It is infinite for alpha >= 0."""
        return self.model._unseen(f"the number of unseen species, under {self._given}", self.state)

    def total_species(self) -> Law:
        """The law of the number of species in all."""
        name, unseen = f"the total number of species, under {self._given}", self.unseen_species()
        if isinstance(unseen, AtomicLaw):
            return AtomicLaw.of(name, [(x if x is oo else x + self.k, p) for x, p in unseen.atoms])
        return ShiftedLaw.of(name, unseen, self.k)

    def confined_to(self, sizes: Any, m: Any, digits: int | None = None) -> Expr:
        """(16): the chance that, of the old species, at most those of these sizes are seen among m more."""
        sizes, state = counts(sizes, "sizes", 1), self.state.at(m=whole(m, "m"))
        self._check_blocks(sizes)
        others = self.n - sum(sizes) - (self.k - len(sizes)) * self.model.alpha
        return calculate(lambda numbers: avoiding(state, [plain(others)], numbers)[0], digits)

    def discovery(self, m: Any = 0, digits: int | None = None, *, times: Any = 0) -> Expr:
        """The chance that individual n+m+1 is of a new species; or of one seen ``times`` times by then."""
        state, times = self.state.at(m=whole(m, "m")), whole(times, "times")
        if times != 0:
            state = state.at(m=state["m"] + 1, l=times + 1)
            return calculate(lambda numbers: expected_species(state, self.histogram, numbers, last=True), digits)
        if self.k == self.model.most_species:
            return constant(0, digits)
        return calculate(lambda numbers: discovery(state, numbers), digits)

    def coverage(self, m: Any = 0, digits: int | None = None) -> Expr:
        """The expected share of the population whose species are among the n + m individuals."""
        state = self.state.at(m=whole(m, "m"))
        return calculate(lambda numbers: 1 - discovery(state, numbers), digits)

    def frequency_count(self, m: Any, times: Any, digits: int | None = None) -> Expr:
        """The expected number of species, old or new, seen exactly ``times`` times among all n + m individuals."""
        state = self.state.at(m=whole(m, "m"), l=whole(times, "times", least=1))
        return calculate(lambda numbers: expected_species(state, self.histogram, numbers, last=False), digits)

    def reobserved(self, m: Any, times: Any = None) -> Law:
        """The law of the number of old species that are seen among m more: at all, or exactly ``times`` times."""
        m = whole(m, "m")
        if times is None:
            name = f"the number of old species seen again among {m} more, under {self._given}"
            return ReobservedLaw(name, 0, smallest(self.k, m), self._seen_again(m, 0))
        return self._seen_again(m, whole(times, "times"))

    def _seen_again(self, m: Any, times: Any) -> OldFrequencyLaw:
        name = f"the number of old species seen {times} times among {m} more, under {self._given}"
        low = max(self.k - m, 0) if times == 0 and are_whole(self.k, m) else 0
        return OldFrequencyLaw(name, low, most_seen(m, times, self.k), self.state.at(m=m, l=times), self.histogram)

    def _most_new(self, m: Any) -> Any:
        most = self.model.most_species
        return m if most is oo else plain(smallest(m, most - self.k))

    def _block_sizes(self) -> list[Any]:
        if self.histogram is None:
            raise GibbsError("seating in old blocks needs their sizes: use given(sizes), not given(n=, k=)")
        if self._order is None:
            return [size for size, count in self.histogram for _ in range(count)]
        return [size for size in counts(self._order, "sizes", 0) if size != 0]

    def _check_blocks(self, sizes: list[Any]) -> None:
        """Raise unless the sample has, or under incomplete information can have, blocks of these sizes."""
        if self.histogram is not None:
            available = dict(self.histogram)
            for size, count in Counter(sizes).items():
                if count > available.get(size, 0):
                    had = available.get(size, 0)
                    raise GibbsError(f"sizes has {count} of size {size}, but the sample has {had} blocks of that size")
        blocks, individuals = self.k - len(sizes), self.n - sum(sizes)
        if is_positive(-blocks) or is_positive(blocks - individuals) or (blocks == 0 and is_positive(individuals)):
            raise GibbsError(f"no sample with n = {self.n} and k = {self.k} has blocks of sizes {sizes}")


@dataclass(frozen=True, repr=False)
class JointLaw:
    """The number K_m of new species among m more individuals, with the number S of their individuals."""

    posterior: Posterior
    m: Any

    def __repr__(self) -> str:
        return f"<joint law of new species and their individuals among {self.m} more, under {self.posterior._given}>"

    def pmf(self, j: Any, s: Any, digits: int | None = None) -> Expr:
        """P(K_m = j, S = s)."""
        j, s = point(j, "j"), point(s, "s")
        if j is None or s is None or any(is_positive(x) for x in (-j, -s, j - s, j - self.m, s - self.m)):
            return constant(0, digits)
        state = self.posterior.state.at(m=self.m, j=j, s=s)
        return state.result(Derivation.new_species_and_individuals, digits)

    def table(self, digits: int | None = None) -> dict[tuple[int, int], Expr]:
        """A mapping from (j, s) to its probability."""
        if not are_whole(self.m):
            raise GibbsError(f"a table needs a number for m, not {self.m}: use pmf(j, s)")
        require_size(self.m**3 * self.m.bit_length(), "a joint table for m = {}", self.m, growth=3)
        most = self.posterior._most_new(self.m)
        pairs = ((j, s) for j in range(most + 1) for s in range(j, self.m + 1) if j or not s)
        return {(j, s): self.pmf(j, s, digits) for j, s in pairs}


_JOINING = rising(symbols.a, symbols.s)


def most_seen(individuals: Any, times: Any, species: Any) -> Any:
    """A bound on how many of so many species can each have ``times`` of the individuals."""
    if times == 0 or not are_whole(individuals, times):
        return individuals if species is oo else species
    return plain(smallest(individuals // times, species))
