"""A model with values for the letters of its formulas: where a quantity's route is picked and followed."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

import flint
from sympy import Expr

from ..arithmetic import progress, working_precision
from ..arithmetic.limits import repeated
from .calculation import EXPRESSIONS, Numbers
from .formulas import symbols
from .formulas.derivation import Derivation
from .formulas.family import Quantity, ThreeTerms, derived, linear_parts
from .formulas.sizes import are_whole, plain
from .formulas.symbols import Values

if TYPE_CHECKING:
    from .model import Model

# Upward, the chances to avoid lose a bit or so at each step, so past this many steps separate sums are quicker.
BITS_PER_STEP, LONGEST_CERTIFIED_RECURRENCE = 1, 2000
# So few steps lose under a thousand bits at any real size.
FEW_STEPS = 16
# A certified sum takes some milliseconds, as long as this many steps of a recurrence.
STEPS_PER_SUM = 400
# A step by the term ratio is at least this many times quicker than a product from scratch.
STEPS_PER_VALUE = 2


@dataclass(frozen=True)
class State:
    """A model, and the sizes (n, k, m, ...) by name."""

    model: "Model"
    sizes: dict[str, Any] = field(default_factory=dict, hash=False)

    def at(self, **sizes: Any) -> "State":
        """The same, with these sizes added or replaced."""
        return State(self.model, self.sizes | sizes)

    def __getitem__(self, name: str) -> Any:
        return self.sizes[name]

    @property
    def values(self) -> Values:
        return {**self.model.values, **self.sizes}

    def route(self, quantity: Quantity, numbers: Numbers) -> Expr:
        return self.model.family.route(quantity, self.values, numbers.certified)

    def has_shortcut(self, quantity: Quantity, numbers: Numbers) -> bool:
        return self.route(quantity, numbers) != derived(self.model.family.derivation, quantity)

    def value(self, quantity: Quantity, numbers: Numbers) -> Any:
        values = self.values
        constant, slope = linear_parts(self.model.family.route(quantity, values, numbers.certified))
        value = numbers.value(constant, values)
        if slope is None:
            return value
        return value + numbers.value(slope, values) * self.value(Derivation.new_species_mean, numbers)

    def table(self, quantity: Quantity, index: str, low: int, high: int, numbers: Numbers) -> Iterator[Any]:
        """The quantity at ``index`` = low, ..., high."""
        recurrence = self.recurrence(quantity, numbers)
        if recurrence is None:
            return numbers.table(self.route(quantity, numbers), index, low, high, self.values)
        start = low if numbers.certified and low > STEPS_PER_SUM else 0
        return islice(self._run(recurrence, start, high, numbers), low - start, high + 1 - start)

    def avoiding(self, totals: Collection[Any], numbers: Numbers, extra: Any = 0) -> list[Any]:
        """For each a = total + extra, the chance that none of the m is of a given set of old species of weight a."""
        recurrence = self.recurrence(Derivation.avoid, numbers)
        if recurrence and are_whole(extra, *totals):
            chances = self._avoiding_by_recurrence(recurrence, {total + extra for total in totals}, numbers)
            if chances:
                return [chances[total + extra] for total in totals]
        elif are_whole(*totals) and 1 < max(totals) - min(totals) < STEPS_PER_VALUE * (len(totals) - 1):
            low, along = min(totals), _along(self.at(a=symbols.a).route(Derivation.avoid, numbers))
            column = list(numbers.table(along, "s", low, max(totals), self.at(a=extra).values))
            return [column[total - low] for total in totals]
        each = progress(totals, len(totals), "sets of species")
        # Formulas in symbols share one allowance for being multiplied out.
        with repeated(len(totals) if numbers is EXPRESSIONS else 1):
            return [self.at(a=plain(total + extra)).value(Derivation.avoid, numbers) for total in each]

    def _avoiding_by_recurrence(self, recurrence: ThreeTerms, wanted: set[int], numbers: Numbers) -> dict[int, Any]:
        """The chances by weight, or nothing if separate sums are quicker."""
        steps = max(wanted)
        if numbers.certified and not self._is_quick_upward(steps):
            return self._run_downward(recurrence, wanted, numbers)
        # An exact sum of m terms takes as long as m/20 steps, and never much longer than a hundred.
        if numbers.certified or steps <= len(wanted) * (2 + min(self["m"] // 20, 100)):
            with working_precision(flint.ctx.prec + BITS_PER_STEP * steps):
                run = self.table(Derivation.avoid, "a", 0, steps, numbers)
                return {a: chance for a, chance in enumerate(run) if a in wanted}
        return {}

    def recurrence(self, quantity: Quantity, numbers: Numbers) -> ThreeTerms | None:
        """On expressions a recurrence would double their length at each step, so it is kept for numbers."""
        m = self.sizes.get("m")
        usable = numbers is not EXPRESSIONS and isinstance(m, int) and m > 0
        return self.model.family.recurrence(quantity) if usable else None

    def _run(self, recurrence: ThreeTerms, low: int, high: int, numbers: Numbers) -> Iterator[Any]:
        """Balls go by the ratio of neighbours. Two values at a time would widen them by 1 + sqrt(2) at each step."""
        first = (self.at(**{recurrence.index.name: x}).value(recurrence.quantity, numbers) for x in (low, low + 1))
        yield (before := next(first))
        yield (current := next(first))
        coefficients = self._coefficients(recurrence, low + 1, high - 1, numbers)
        if numbers.certified:
            ratio = current / before
            for below, at, above in coefficients:
                ratio = -(below / ratio + at) / above
                yield (current := current * ratio)
        else:
            for below, at, above in coefficients:
                before, current = current, -(below / above * before + at / above * current)
                yield current

    def _is_quick_upward(self, steps: int) -> bool:
        """Upward, balls lose many bits a step; but the sums that start a run downward are long as a nears n - k."""
        return steps <= FEW_STEPS or self["n"] - self["k"] < 2 * steps <= 2 * LONGEST_CERTIFIED_RECURRENCE

    def _run_downward(self, recurrence: ThreeTerms, wanted: set[int], numbers: Numbers) -> dict[int, Any]:
        """The chances to avoid these weights. Downward the recurrence adds positive terms, and so loses no bits."""
        found: dict[int, Any] = {}
        order = sorted(wanted, reverse=True)
        for top, low in zip(order, order[1:] + order[-1:], strict=True):
            # The coefficient to divide by can vanish from a = n on.
            steps = range(top, low, -1) if top - low <= STEPS_PER_SUM and top < self["n"] else range(0)
            for a in {top, top + 1} if steps else {top}:
                if a not in found:
                    found[a] = self.at(a=a).value(Derivation.avoid, numbers)
            coefficients = list(self._coefficients(recurrence, top + 1 - len(steps), top, numbers))
            for a, (below, at, above) in zip(steps, reversed(coefficients), strict=True):
                found[a - 1] = -(at * found[a] + above * found[a + 1]) / below
        return found

    def _coefficients(self, recurrence: ThreeTerms, low: int, high: int, numbers: Numbers) -> Iterator[tuple[Any, ...]]:
        parts = (recurrence.below, recurrence.at, recurrence.above)
        columns = (numbers.table(part, recurrence.index.name, low, high, self.values) for part in parts)
        return zip(*columns, strict=True)


@lru_cache(maxsize=64)
def _along(avoid: Expr) -> Expr:
    return avoid.xreplace({symbols.a: symbols.a + symbols.s})
