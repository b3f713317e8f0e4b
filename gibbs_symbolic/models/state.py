"""A family with values for the symbols of its formulas: where a quantity's route is picked and followed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from sympy import Expr

from . import three_terms
from .calculation import EXPRESSIONS, Numbers, calculate
from .formulas.derivation import Derivation
from .formulas.family import Family, Quantity, ThreeTerms, derived, linear_parts

# A certified sum takes some milliseconds, as long as this many steps of a recurrence.
STEPS_PER_SUM = 400


@dataclass(frozen=True)
class State:
    """A family, the value of its alpha, and the ``values`` of its parameters and of the sizes (n, k, m, ...)."""

    family: Family
    alpha: Expr
    values: dict[str, Any] = field(hash=False)

    def at(self, **sizes: Any) -> "State":
        """The state with these sizes added or replaced."""
        return State(self.family, self.alpha, self.values | sizes)

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def route(self, quantity: Quantity, numbers: Numbers) -> Expr:
        return self.family.route(quantity, self.values, numbers.certified)

    def has_shortcut(self, quantity: Quantity, numbers: Numbers) -> bool:
        return self.route(quantity, numbers) != derived(self.family.derivation, quantity)

    def value(self, quantity: Quantity, numbers: Numbers) -> Any:
        """The quantity in this kind of number."""
        constant, slope = linear_parts(self.route(quantity, numbers))
        value = numbers.value(constant, self.values)
        if slope is None:
            return value
        return value + numbers.value(slope, self.values) * self.value(Derivation.new_species_mean, numbers)

    def result(self, quantity: Quantity, digits: int | None) -> Expr:
        """The quantity as users get it: exact, or with so many certified digits."""
        return calculate(lambda numbers: self.value(quantity, numbers), digits)

    def recurrence(self, quantity: Quantity, numbers: Numbers) -> ThreeTerms | None:
        """The quantity's recurrence, for numbers only: it would double the length of expressions at each step."""
        m = self.values.get("m")
        usable = numbers is not EXPRESSIONS and isinstance(m, int) and m > 0
        return self.family.recurrence(quantity) if usable else None

    def table(self, quantity: Quantity, index: str, low: int, high: int, numbers: Numbers) -> Iterator[Any]:
        """The quantity at ``index`` = low, ..., high."""
        recurrence = self.recurrence(quantity, numbers)
        if recurrence is None:
            return numbers.table(self.route(quantity, numbers), index, low, high, self.values)
        start = low if numbers.certified and low > STEPS_PER_SUM else 0
        first = (self.at(**{index: x}).value(quantity, numbers) for x in (start, start + 1))
        run = three_terms.upward(recurrence, first, start, high, self.values, numbers)
        return islice(run, low - start, high + 1 - start)
