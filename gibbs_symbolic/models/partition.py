"""A family with values for its parameters: its weights, and the chance of a partition."""

from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Rational
from typing import TYPE_CHECKING, Any

from sympy import Expr, log, oo

from .. import display
from ..arithmetic import exact, whole
from ..errors import GibbsError, OutOfScope
from ..numerics.precision import certify
from .calculation import BALLS, Numbers, calculate
from .formulas.derivation import Derivation
from .formulas.family import Family
from .formulas.sizes import exceeds
from .laws.atomic_law import AtomicLaw
from .laws.block_sizes import histogram_of, totals, with_blocks
from .laws.law import Law
from .laws.subsets import Histogram
from .state import State


@dataclass(frozen=True, repr=False)
class GibbsPartition:
    """A Gibbs-type random partition. A subclass has its parameters as fields, and gives ``alpha`` and ``family``."""

    if TYPE_CHECKING:

        @property
        def alpha(self) -> Expr: ...

        @property
        def family(self) -> Family: ...

    def __post_init__(self) -> None:
        vars(self).update({name: self._exact(value, name) for name, value in dict(vars(self)).items()})
        self._check_domain()

    @cached_property
    def values(self) -> dict[str, Any]:
        """The parameters, by their names in the family's formulas."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def most_species(self) -> Any:
        """The greatest possible number of species."""
        return oo

    def __repr__(self) -> str:
        shown = ", ".join(f"{field.name}={self._shown(field.name)}" for field in fields(self) if field.repr)
        return f"{type(self).__name__}({shown})"

    def _repr_markdown_(self) -> str:
        return display.model_markdown(self)

    @cached_property
    def label(self) -> str:
        """The repr, kept because every law carries it."""
        return repr(self)

    def weight(self, n: Any, k: Any, digits: int | None = None) -> Expr:
        """V(n, k)."""
        n, k = sample_sizes(n, k)
        return self._at(n=n, k=k).result(Derivation.weight, digits)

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

    def _eppf(self, histogram: Histogram, numbers: Numbers) -> Any:
        n, k = totals(histogram)
        return with_blocks(self._at(n=n, k=k), Derivation.weight, histogram, numbers)

    def _at(self, **sizes: Any) -> State:
        return State(self.family, self.alpha, self.values | sizes)

    def _exact(self, value: Any, name: str) -> Expr:
        """A parameter's exact value. One that is given as a decimal will be printed as it was given."""
        number = exact(value, name)
        if not isinstance(value, Expr | Rational) and "/" not in (text := str(value).strip()):
            vars(self).setdefault("_decimals", {})[name] = text
        return number

    def _shown(self, name: str) -> str:
        return str(vars(self).get("_decimals", {}).get(name, getattr(self, name)))

    def _set(self, **attributes: Any) -> None:
        """Set attributes in a constructor, since models are frozen."""
        for name, value in attributes.items():
            object.__setattr__(self, name, value)

    def _check_domain(self) -> None:
        for condition in self.family.domain:
            condition.check(self.values)

    def _check_possible(self, n: Any, k: Any) -> None:
        if exceeds(k, self.most_species):
            raise GibbsError(f"k = {k} species are impossible under {self}, which has at most {self.most_species}")

    def _unseen(self, name: str, state: State) -> Law:
        """The law of the number of species not among the k of the sample. Models with alpha < 0 override this."""
        return AtomicLaw.point(name, oo)


def sample_sizes(n: Any, k: Any) -> tuple[Any, Any]:
    n, k = whole(n, "n", least=1), whole(k, "k", least=1)
    if exceeds(k, n):
        raise GibbsError(f"k = {k} is not allowed: n = {n} individuals have from 1 to {n} species")
    return n, k
