"""From a quantity to its shortest proved formula."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ..errors import GibbsError, Inapplicable, OutOfScope
from ..evaluation import evaluate
from ..notation.random_counts import Count, GivenSample
from ..proving import Recurrence, Verdict, recurrence
from ..proving.simplifying.simplifier import Simplifier
from ..proving.statements.claims import Claim
from ..proving.statements.conditions import conditions as provisos_of
from ..proving.statements.domains import Domain, at_least, in_symbols
from ..terms.deadline import OutOfTime, time_left, time_limit
from ..terms.letters import unused_names
from ..text import is_named_quantity, whole_text
from .claims_on_models import as_stated
from .closing import Closing, with_linear_counts
from .indicators import SHORT, with_named_indices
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
        if name := next(filter(is_named_quantity, sympy.preorder_traversal(quantity)), None):
            raise OutOfScope(f"{whole_text(name)} is not a quantity of the model's counts: define what it stands for")
        general, sizes = _at_any_size(quantity)
        if sizes:
            with suppress(OutOfScope):
                Meaning.of(quantity, conditions, setting, is_claim=False)  # It refuses sizes that are impossible.
                bounds = [at_least(b - a, sizes[b] - sizes.get(a, 0)) for a, b in pairwise([sympy.S.Zero, *sizes])]
                return cls.of(general, [*conditions, *bounds], setting)._at(sizes)
        try:
            meaning = Meaning.of(quantity, conditions, setting, is_claim=False)
            formula = meaning.formula
        except OutOfScope as error:
            raise OutOfScope(f"no formula for {quantity} is derived: {error}") from None
        except OutOfTime:
            raise OutOfScope(f"no formula for {quantity} is derived: out of time") from None
        if formula.has(sympy.zoo, sympy.nan):
            raise OutOfScope(f"{quantity} has no value on a part of the domain: what is given may have no chance")
        closing, simplifier = Closing(meaning.names, meaning.size), Simplifier()
        if not meaning.setting.unknown:
            with suppress(OutOfTime), time_limit(time_left() * CLOSING):
                formula = closing.closed(formula, meaning.domain)
        formula = with_named_indices(formula, meaning.names)
        (formula,), domain, products = with_linear_counts([formula], meaning.domain, meaning.names, None)
        formula = in_symbols(simplifier.simplified(formula, domain), products)
        return cls(meaning, meaning.in_letters(formula), (*closing.lemmas, *simplifier.lemmas))

    @property
    def verdict(self) -> Verdict:
        """The statement that the quantity is the formula, with its domain and provisos. Its proof is the lemmas."""
        statement = sympy.Eq(self.meaning.in_letters(self.meaning.expr), self.formula, evaluate=False)
        provisos: tuple[str, ...] = ()
        with suppress(GibbsError, Inapplicable):
            claim = Claim(self.formula, sympy.S.Zero, list(map(self.meaning.in_letters, self.meaning.conditions)))
            provisos = provisos_of(claim, claim.statement())
        verdict = Verdict("proved", statement, "", conditions=provisos, lemmas=self.lemmas)
        return as_stated(verdict, self.meaning, statement)

    def _at(self, sizes: dict[Any, Any]) -> "Derived":
        domain = Domain().given(*(each.xreplace(sizes) for each in self.meaning.conditions))
        if domain.is_empty:
            raise OutOfScope("what is given has no chance")
        formula = self.formula.xreplace(sizes)
        if not (formula.free_symbols or formula.has(AppliedUndef, sympy.oo)):
            formula = evaluate(formula)
        meaning = replace(self.meaning, expr=self.meaning.expr.xreplace(sizes), domain=domain)
        return replace(self, meaning=meaning, formula=formula)

    def recurrence(self, timeout: float | None) -> Recurrence | None:
        """A proved recurrence in the size of the sample, if the formula has a sum and one is found."""
        limits = sympy.Tuple(*(limit for big in self.formula.atoms(sympy.Sum) for limit in big.limits))
        conditions = [self.meaning.in_letters(each) for each in self.meaning.conditions]
        sizes = sorted(limits.free_symbols & self.formula.free_symbols, key=lambda x: (x.name not in "mn", x.name))
        with suppress(GibbsError):
            return recurrence(self.formula, sizes[0], conditions, timeout) if sizes else None
        return None


def _at_any_size(quantity: sympy.Expr) -> tuple[sympy.Expr, dict[Any, Any]]:
    """The quantity with a symbol for each size of a sample that is a number, and those numbers in rising order."""

    def first_size(part: Any) -> int:
        return len(part.args) - 1 - int(getattr(part, "looks_ahead", False))

    parts, taken = quantity.atoms(Count, GivenSample), {x.name for x in quantity.atoms(sympy.Symbol)}
    numbers = sorted({x for part in parts for x in part.args[first_size(part) :] if x.is_Integer and x > SHORT})
    letters = (sympy.Symbol(name, integer=True) for name in unused_names(taken, "size"))
    names = dict(zip(numbers, letters, strict=False))
    general = {
        part: part.func(*(names.get(x, x) if i >= first_size(part) else x for i, x in enumerate(part.args)))
        for part in parts
    }
    return quantity.xreplace(general), {name: number for number, name in names.items()}
