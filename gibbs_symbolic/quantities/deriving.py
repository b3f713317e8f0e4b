"""From a quantity to its shortest proved formula."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sympy

from ..errors import GibbsError, OutOfScope
from ..proving import Recurrence, Verdict, recurrence
from ..proving.simplifying.simplifier import Simplifier
from ..terms.deadline import OutOfTime, time_left, time_limit
from .closing import Closing
from .indicators import with_named_indices
from .meaning import Meaning
from .setting import Setting

# The share of the time for closing the sums. The rest is for making the result short.
CLOSING = 0.7


@dataclass(frozen=True)
class Derived:
    """The ``formula`` of a quantity, with the proved steps that lead to it from the general derivation."""

    meaning: Meaning
    formula: sympy.Expr
    lemmas: tuple[Verdict, ...]

    @classmethod
    def of(cls, quantity: sympy.Expr, conditions: list[Any], setting: Setting) -> "Derived":
        """Derive within the time limit that is in force. Where that ends first, the formula is only longer."""
        try:
            meaning = Meaning.of(quantity, conditions, setting, is_claim=False)
            formula = meaning.formula
        except OutOfScope as error:
            raise OutOfScope(f"no formula for {quantity} is derived: {error}") from None
        except OutOfTime:
            raise OutOfScope(f"no formula for {quantity} is derived: out of time") from None
        closing, simplifier = Closing(meaning.names), Simplifier()
        if not meaning.setting.unknown:
            with suppress(OutOfTime), time_limit(time_left() * CLOSING):
                formula = closing.closed(formula, meaning.domain)
        formula = simplifier.simplified(with_named_indices(formula, meaning.names), meaning.domain)
        return cls(meaning, meaning.in_letters(formula), (*closing.lemmas, *simplifier.lemmas))

    def recurrence(self, timeout: float | None) -> Recurrence | None:
        """A proved recurrence in the size of the sample, if the formula has a sum and one is found."""
        limits = sympy.Tuple(*(limit for big in self.formula.atoms(sympy.Sum) for limit in big.limits))
        conditions = [self.meaning.in_letters(each) for each in self.meaning.conditions]
        sizes = sorted(limits.free_symbols & self.formula.free_symbols, key=lambda x: (x.name not in "mn", x.name))
        with suppress(GibbsError):
            return recurrence(self.formula, sizes[0], conditions, timeout) if sizes else None
        return None
