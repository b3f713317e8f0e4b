"""What every Gibbs model can do, from its family's formulas and the values of its parameters."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from sympy import Expr, log, oo

from .. import display
from ..arithmetic import certify, whole
from ..errors import GibbsError, OutOfScope
from ..quantiles import Chain
from . import fitting
from .calculation import BALLS, Numbers, calculate
from .formulas.derivation import Derivation
from .formulas.family import Family
from .formulas.sizes import are_whole, exceeds, is_positive
from .formulas.symbols import Values
from .laws.atomic_law import AtomicLaw
from .laws.block_sizes import BlockSizes, block_product, histogram_of, in_order, totals
from .laws.formula_laws import SpeciesLaw
from .laws.frequencies import NewFrequencyLaw
from .laws.law import Law
from .laws.subsets import Histogram
from .posterior import Posterior, most_seen
from .simulation import simulate
from .state import State


class OneStep(NamedTuple):
    """The chances that the next individual is of one given old species, and of any new one."""

    old: Expr
    new: Expr


@dataclass(frozen=True, repr=False)
class Model:
    """A Gibbs-type random partition. A subclass gives ``alpha``, its `family` and its parameters' `values`."""

    if TYPE_CHECKING:

        @property
        def alpha(self) -> Expr: ...

    @property
    def family(self) -> Family:
        raise NotImplementedError

    @property
    def values(self) -> Values:
        """The parameters, by their names in the family's formulas."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def most_species(self) -> Any:
        """The greatest possible number of species."""
        return oo

    def __repr__(self) -> str:
        shown = ", ".join(f"{field.name}={getattr(self, field.name)}" for field in fields(self) if field.repr)
        return f"{type(self).__name__}({shown})"

    def _repr_markdown_(self) -> str:
        return display.model_markdown(self)

    @cached_property
    def label(self) -> str:
        """The repr, kept because every law carries it."""
        return repr(self)

    def weight(self, n: Any, k: Any, digits: int | None = None) -> Expr:
        """V(n, k)."""
        n, k = _sizes(n, k)
        return calculate(lambda numbers: State(self).at(n=n, k=k).value(Derivation.weight, numbers), digits)

    def eppf(self, sizes: Any, digits: int | None = None) -> Expr:
        """The chance of one particular partition into blocks of these sizes."""
        histogram = histogram_of(sizes)
        return calculate(lambda numbers: self._eppf(histogram, numbers), digits)

    def log_likelihood(self, sizes: Any, digits: int | None = None) -> Expr:
        """The logarithm of `eppf`, by which models are compared on one sample."""
        if digits is None:
            chance = self.eppf(sizes)
            return -oo if chance == 0 else log(chance, evaluate=chance == 1)
        histogram = histogram_of(sizes)
        try:
            return certify(lambda: self._eppf(histogram, BALLS).log(), digits)
        except OutOfScope:  # A chance of exactly 0 or 1 has no digits to find.
            if (value := self.log_likelihood(sizes)) in (0, -oo):
                return value
            raise

    @classmethod
    def fit(cls, sample: Any = None, *, n: Any = None, k: Any = None) -> Self:
        """The model of greatest likelihood, with short decimals for parameters.

        A maximum at the edge of the domain gives the warning `FitAtEdge`; if there is none, `NoMaximum` is raised.
        """
        return fitting.fit(cls, in_order(sample), n, k)

    def _eppf(self, histogram: Histogram, numbers: Numbers) -> Any:
        n, k = totals(histogram)
        return State(self).at(n=n, k=k).value(Derivation.weight, numbers) * block_product(self, histogram, numbers)

    def species(self, n: Any, times: Any = None) -> Law:
        """The law of K_n, the number of species among n individuals; or of those seen exactly ``times`` times."""
        n = whole(n, "n")
        if times is not None:
            times = whole(times, "times", least=1)
            name = f"the number of species seen {times} times among {n}, under {self.label}"
            high = most_seen(n, times, self.most_species)
            return NewFrequencyLaw(name, 0, high, State(self).at(n=0, k=0, m=n, l=times))
        name = f"the number of species among {n}, under {self.label}"
        if n == 0:
            return AtomicLaw.point(name, 0)
        law = SpeciesLaw.of(name, Posterior(self, 1, 1).new_species(n - 1), 1, State(self).at(n=n))
        return law if are_whole(n) or n.is_positive else replace(law, low=0)

    def block_sizes(self, n: Any, k: Any = None) -> BlockSizes:
        """The law of the sizes of the blocks of n individuals, in random order; given K_n = k if k is given."""
        if k is not None:
            self.given(n=n, k=k)
        return BlockSizes(self, whole(n, "n", least=1), None if k is None else whole(k, "k"))

    def given(self, sizes: Any = None, *, n: Any = None, k: Any = None) -> Posterior:
        """The posterior, given a sample or its block sizes (complete information), or only n and k (incomplete)."""
        if (sizes is None) == (n is None) or (n is None) != (k is None):
            raise GibbsError("given needs either the sizes of the blocks, or both n= and k=")
        if sizes is None:
            posterior = Posterior(self, *_sizes(n, k))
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

        def step(weight: Any, new: int) -> Expr:
            state = posterior.state.at(m=1, j=new)
            return calculate(lambda numbers: numbers.number(weight) * state.value(Derivation.ratio, numbers), digits)

        return OneStep(step(size - self.alpha, 0), step(1, 1))

    def simulate(self, n: Any, seed: int | None = None) -> list[int]:
        """The block sizes of a random partition of n, in order of appearance. No probability is rounded."""
        return simulate(self, n, seed)

    def _set(self, **attributes: Any) -> None:
        """For constructors: models are frozen."""
        for name, value in attributes.items():
            object.__setattr__(self, name, value)

    def _check_domain(self) -> None:
        for condition in self.family.domain:
            condition.check(self.values)

    def _check_possible(self, n: Any, k: Any) -> None:
        if exceeds(k, self.most_species):
            raise GibbsError(f"k = {k} species are impossible under {self}, which has at most {self.most_species}")

    def _new_species_chain(self, n: int, k: int, m: int) -> Chain | None:
        """The new species as a chain, if the chance of one more is linear in their number."""
        return None

    def _unseen(self, name: str, state: State) -> Law:
        """The law of the number of species not among the k of the sample. Models with alpha < 0 override this."""
        return AtomicLaw.point(name, oo)


def _sizes(n: Any, k: Any) -> tuple[Any, Any]:
    n, k = whole(n, "n", least=1), whole(k, "k", least=1)
    if exceeds(k, n):
        raise GibbsError(f"k = {k} is not allowed: n = {n} individuals have from 1 to {n} species")
    return n, k
