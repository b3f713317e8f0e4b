"""What users ask of every Gibbs model: its laws, its posteriors, a fit and a simulation."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

from sympy import Expr

from ..arithmetic import whole
from ..errors import GibbsError, OutOfScope
from . import fitting
from .calculation import calculate
from .formulas.derivation import Derivation
from .formulas.sizes import are_whole, is_positive
from .laws.atomic_law import AtomicLaw
from .laws.block_sizes import BlockSizes, histogram_of, in_order, totals
from .laws.formula_laws import SpeciesLaw
from .laws.frequencies import NewFrequencyLaw
from .laws.law import Law
from .partition import GibbsPartition, sample_sizes
from .posterior import Posterior, most_seen
from .simulation import simulate

_FITTED: list[str] = []


class OneStep(NamedTuple):
    """The chances that the next individual is of one given old species, and of any new one."""

    old: Expr
    new: Expr


@dataclass(frozen=True, repr=False)
class Model(GibbsPartition):
    """A Gibbs-type model, with the laws and posteriors that follow from its weights.

    A family can be fitted if it has a class method ``_estimate(sample)``, written with the tools of `fitting`.
    """

    _needs_counts: ClassVar[str | None] = None
    """The refusal to fit from n and k, if the estimate needs more of the sample."""

    def __init_subclass__(cls) -> None:
        if "_estimate" in vars(cls):
            _FITTED.append(cls.__name__)

    @classmethod
    def fit(cls, sample: Any = None, *, n: Any = None, k: Any = None) -> Self:
        """The model of greatest likelihood, with short decimals for parameters.

        A maximum at the edge of the domain gives the warning `FitAtEdge`; if there is none, `NoMaximum` is raised.
        """
        sample = in_order(sample)
        if (estimate := getattr(cls, "_estimate", None)) is None:
            raise OutOfScope(f"{cls.__name__} cannot be fitted: give its parameters. {', '.join(_FITTED)} can")
        return fitting.fit(estimate, sample, n, k, cls._needs_counts)

    def species(self, n: Any, times: Any = None) -> Law:
        """The law of K_n, the number of species among n individuals; or of those seen exactly ``times`` times."""
        n = whole(n, "n")
        if times is not None:
            times = whole(times, "times", least=1)
            name = f"the number of species seen {times} times among {n}, under {self.label}"
            high = most_seen(n, times, self.most_species)
            return NewFrequencyLaw(name, 0, high, self._at(n=0, k=0, m=n, l=times), self.most_species)
        name = f"the number of species among {n}, under {self.label}"
        if n == 0:
            return AtomicLaw.point(name, 0)
        law = SpeciesLaw.of(name, Posterior(self, 1, 1).new_species(n - 1), 1, self._at(n=n))
        return law if are_whole(n) or n.is_positive else replace(law, low=0)

    def block_sizes(self, n: Any, k: Any = None) -> BlockSizes:
        """The law of the sizes of the blocks of n individuals, in random order; given K_n = k if k is given."""
        if k is not None:
            self.given(n=n, k=k)
        return BlockSizes(self.label, self._at(), whole(n, "n", least=1), None if k is None else whole(k, "k"))

    def given(self, sizes: Any = None, *, n: Any = None, k: Any = None) -> Posterior:
        """The posterior, given a sample or its block sizes (complete information), or only n and k (incomplete)."""
        if (sizes is None) == (n is None) or (n is None) != (k is None):
            raise GibbsError("given needs either the sizes of the blocks, or both n= and k=")
        if sizes is None:
            posterior = Posterior(self, *sample_sizes(n, k))
        else:
            sizes = in_order(sizes)
            histogram = histogram_of(sizes)
            posterior = Posterior(self, *totals(histogram), histogram, sizes if isinstance(sizes, tuple) else None)
        self._check_possible(posterior.n, posterior.k)
        return posterior

    def one_step(self, n: Any, k: Any, size: Any, digits: int | None = None) -> OneStep:
        """The prediction rule after n individuals of k species, for an old species seen ``size`` times."""
        posterior, size = self.given(n=n, k=k), whole(size, "size", least=1)
        if is_positive(size - (posterior.n - posterior.k + 1)):
            raise GibbsError(f"size = {size} is not allowed: with n = {n} and k = {k}, no species has over n - k + 1")

        def step(mass: Any, new: int) -> Expr:
            state = posterior.state.at(m=1, j=new)
            return calculate(lambda numbers: numbers.number(mass) * state.value(Derivation.ratio, numbers), digits)

        return OneStep(step(size - self.alpha, 0), step(1, 1))

    def simulate(self, n: Any, seed: int | None = None) -> list[int]:
        """The block sizes of a random partition of n, in order of appearance. No probability is rounded."""
        return simulate(self._at(), n, seed)
