"""A model with values for the letters of its formulas: where a quantity's route is picked and followed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from sympy import Expr

from gibbs_symbolic.arithmetic import progress
from gibbs_symbolic.models.calculation import EXPRESSIONS, Numbers
from gibbs_symbolic.models.derivation import Derivation
from gibbs_symbolic.models.family import Quantity, ThreeTerms
from gibbs_symbolic.models.symbols import M, Values, are_whole

if TYPE_CHECKING:
    from gibbs_symbolic.models.model import Model

# A recurrence loses a few bits of a ball at each step, so past this many steps separate sums are quicker.
LONGEST_CERTIFIED_RECURRENCE = 2000


@dataclass(frozen=True)
class State:
    """A model, and the sizes (n, k, m, ...) by name."""

    model: "Model"
    sizes: tuple[tuple[str, Any], ...] = ()

    def at(self, **sizes: Any) -> "State":
        """The same, with these sizes added or replaced."""
        return State(self.model, tuple((dict(self.sizes) | sizes).items()))

    def __getitem__(self, name: str) -> Any:
        return dict(self.sizes)[name]

    @property
    def values(self) -> Values:
        return {**self.model.values, **dict(self.sizes)}

    def route(self, quantity: Quantity, numbers: Numbers) -> Expr:
        return self.model.family.route(quantity, self.values, numbers.certified)

    def value(self, quantity: Quantity, numbers: Numbers) -> Any:
        expression, values = self.route(quantity, numbers), self.values
        if M not in expression.free_symbols:
            return numbers.value(expression, values)
        constant, slope = (numbers.value(part, values) for part in _linear_parts(expression))
        return constant + slope * self.value(Derivation.new_species_mean, numbers)

    def table(self, quantity: Quantity, index: str, low: int, high: int, numbers: Numbers) -> Iterator[Any]:
        """The quantity at ``index`` = low, ..., high."""
        recurrence = self.recurrence(quantity, numbers)
        if recurrence is None or (numbers.certified and high > LONGEST_CERTIFIED_RECURRENCE):
            return numbers.table(self.route(quantity, numbers), index, low, high, self.values)
        return islice(self._run(recurrence, high, numbers), low, high + 1)

    def avoiding(self, weights: Sequence[Any], numbers: Numbers) -> list[Any]:
        """For each weight a, the chance that none of the m belongs to a given set of old species of that weight."""
        if self.recurrence(Derivation.avoid, numbers) and all(are_whole(a) or a.is_Integer for a in weights):
            steps = int(max(weights, default=0))
            # An exact step costs about as much as a term of each separate sum.
            if steps <= (LONGEST_CERTIFIED_RECURRENCE if numbers.certified else len(weights) * self["m"]):
                chances = list(self.table(Derivation.avoid, "a", 0, steps, numbers))
                return [chances[a] for a in weights]
        each = progress(weights, len(weights), "sets of species")
        return [self.at(a=a).value(Derivation.avoid, numbers) for a in each]

    def recurrence(self, quantity: Quantity, numbers: Numbers) -> ThreeTerms | None:
        """On expressions a recurrence would double their length at each step, so it is kept for numbers."""
        m = self.values.get("m")
        usable = numbers is not EXPRESSIONS and isinstance(m, int) and m > 0
        return self.model.family.recurrence(quantity) if usable else None

    def _run(self, recurrence: ThreeTerms, high: int, numbers: Numbers) -> Iterator[Any]:
        index = recurrence.index.name
        before, current = (self.at(**{index: x}).value(recurrence.quantity, numbers) for x in (0, 1))
        yield from (before, current)
        parts = (recurrence.below, recurrence.at, recurrence.above)
        columns = (numbers.table(part, index, 1, high - 1, self.values) for part in parts)
        for below, at, above in progress(zip(*columns, strict=True), high - 1, "recurrence"):
            before, current = current, -(below / above * before + at / above * current)
            yield current


@lru_cache(maxsize=64)  # Each family of Gnedin's has three.
def _linear_parts(expression: Expr) -> tuple[Expr, Expr]:
    return expression.xreplace({M: 0}), expression.diff(M)
