"""Fixes for a refuted display. Edits are tried at the counterexamples so far, and those that are left are proved."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from time import monotonic
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ..errors import GibbsError, Undefined
from ..evaluation import Formula
from ..notation.random_counts import ModelSymbol, PartitionChance, Summary, Weight
from ..quantities import prove
from ..terms.deadline import OutOfTime, time_limit
from ..text import symbols_in, whole_text
from ..text.algebra import replaced
from ..text.chains import names_within
from .document_records import parameters_of
from .edits import edits
from .records import Sides
from .results import Result, Suggestion
from .source_edits import source_edits
from .verification import decide

Point = dict[str, Any]

SHARE = 1 / 5  # No one edit may take more than this share of the time, so that a hard one leaves room for the others.
DIGITS = 6  # a wrong edit that agrees so far is rare, and only costs a call of the prover

_compiled = lru_cache(maxsize=8)(Formula)  # the side that an edit leaves alone


def fixes_of_display(result: Result, allowed: float) -> Iterator[Suggestion]:
    """A document's text is edited first, and its formulas only if that gives no fix. Means and probabilities stay."""
    link, end = result.steps[-1].verdict.statement, monotonic() + allowed
    if not link.is_Equality:
        return
    trial, seen, is_found = _Trial(result, allowed * SHARE), {result.sides}, False
    for change, source, sides in chain(_in_the_text(result), _in_the_formulas(result)):
        if monotonic() > end or (is_found and result.record.passage and not source):
            return
        if sides not in seen and (mended := trial.mended(sides)):
            is_found = True
            yield Suggestion(change + mended[1], mended[0], source)
        seen.add(sides)


def _in_the_text(result: Result) -> Iterator[tuple[str, str, Sides]]:
    passage, printed = result.record.passage, result.record.display
    for change, line, display in source_edits(passage) if passage else ():
        if printed and display.with_sides(chain(result.sides, display.sides)) == printed:
            yield change, line, display.sides


def _in_the_formulas(result: Result) -> Iterator[tuple[str, str, Sides]]:
    link = result.steps[-1].verdict.statement
    letters = {name: sympy.Symbol(name) for name in parameters_of(result.record.model or "")} | symbols_in([link])
    for edit in edits(link.args, letters.values()):
        i = int(edit.sides[0] == link.lhs)
        if not isinstance(link.args[i], ModelSymbol):
            yield edit.change, "", tuple(edit.sides[i] if side == link.args[i] else side for side in result.sides)


@dataclass
class _Trial:
    """Tries other sides in the refuted link, and keeps each counterexample to try the next ones at."""

    result: Result
    timeout: float
    points: list[Point] = field(default_factory=list)
    formulas: dict[Any, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.record, self.step = self.result.record, self.result.steps[-1]
        self._keep(self.step.verdict.counterexample)

    def mended(self, sides: Sides) -> tuple[Result, str] | None:
        """The result for these sides if they mend the display, and in words the range that they need."""
        if (display := self.record.display) is None or len(display.with_sides(sides).links) != len(display.links):
            return None
        printed = self.step.verdict.statement
        place = next((i for i, each in enumerate(display.links) if each.statement == printed), None)
        if place is None:
            return None
        link, conditions = display.with_sides(sides).links[place]
        if link == printed or link.lhs == link.rhs or names_within(link) or _random(link) != _random(printed):
            return None
        with suppress(GibbsError, OutOfTime):
            with time_limit(self.timeout):
                left, right = map(self._without_model, link.args)
                if any(differ(left, right, point) for point in self.points):
                    return None
            counts = (x for name, x in symbols_in([link]).items() if name in self.step.verdict.integers)
            from_one = [sympy.Ge(x, 1, evaluate=False) for x in counts]
            verdict = prove(link, assuming=(*conditions, *from_one), timeout=self.timeout, model=self.record.model)
            self._keep(verdict.counterexample)
            # An edit that turns a real parameter into a count is proved on a smaller domain, which is no fix.
            swapped = set(symbols_in([printed])) - set(symbols_in([link]))
            if verdict and (
                {*verdict.integers} <= {*self.step.verdict.integers} or swapped & {*self.step.verdict.integers}
            ):
                return self._as_a_whole(sides, link)
        return None

    def _as_a_whole(self, sides: Sides, link: Any) -> tuple[Result, str] | None:
        """In a document, a link with a name stays unchecked, and a range may be left to the prose."""
        record, where = self.record, ""
        if record.passage is None or (display := record.display) is None:
            return (fixed, where) if (fixed := decide(record, sides, self.timeout)) else None
        record = replace(record, passage=record.passage._replace(share=1))
        fixed = decide(record, sides, self.timeout)
        step = next((step for step in fixed.steps if step.link.lhs == link), None)
        if step and not step.verdict and (usual := (step.link.domain or ())[len(self.step.link.domain or ()) :]):
            chains = tuple(each._replace(conditions=(*each.conditions, *usual)) for each in display.chains)
            fixed = decide(replace(record, display=replace(display, chains=chains)), sides, self.timeout)
            where = f", for {', '.join(map(whole_text, usual))}"
        printed = {each.statement for each in display.links}
        changed = [step for step in fixed.steps if step.link.lhs not in printed and not names_within(step.link.lhs)]
        return (fixed, where) if changed and all(step.verdict for step in changed) else None

    def _keep(self, point: Point | None) -> None:
        """The sizes n(1), n(2), ... of a sample become one function."""
        if point is None:
            return
        i, entries = sympy.Dummy("i"), dict[str, list[Any]]()
        for name, value in point.items():
            letter, _, index = name.rstrip(")").partition("(")
            if index.isdigit():
                entries.setdefault(letter, []).append(value * sympy.KroneckerDelta(i, int(index)))
        kept = {name: value for name, value in point.items() if "(" not in name}
        self.points.insert(0, kept | {f"{x}()": sympy.Lambda(i, sympy.Add(*terms)) for x, terms in entries.items()})

    def _without_model(self, side: Any) -> Any:
        if not side.has(ModelSymbol) or self.record.model is None:
            return side
        from ..quantities.meaning import Meaning
        from ..quantities.model_text import read_model
        from ..quantities.setting import Setting

        for part in side.atoms(Summary, PartitionChance, Weight) - set(self.formulas):
            self.formulas[part] = part
            with suppress(GibbsError):
                setting = Setting.of(read_model(self.record.model))
                formula = Meaning.of(part, (), setting, is_claim=True).formula
                self.formulas[part] = replaced(formula, {x: sympy.Symbol(x.name) for x in formula.free_symbols})
        return side.xreplace(self.formulas)


def _random(link: Any) -> set[Any]:
    return link.atoms(Summary, PartitionChance)


def differ(lhs: Any, rhs: Any, point: Point) -> bool:
    """Whether the sides surely fail to agree. Values that are not rational are compared by certified digits."""
    try:
        sides = [_compiled(_with_sequences(side, point)) for side in (lhs, rhs)]
        left, right = (side.value(point) for side in sides)
        if left.is_Rational and right.is_Rational:
            return bool(left != right)
        left, right = (side.value(point, digits=DIGITS + 2) for side in sides)
        return bool(abs(left - right) * 10**DIGITS > abs(left) + abs(right))
    except GibbsError as error:
        return isinstance(error, Undefined)


def _with_sequences(side: Any, point: Point) -> Any:
    """A sequence of sizes has the letter of their total, so the two cannot both be given by name."""
    return side.replace(
        lambda x: isinstance(x, AppliedUndef) and f"{x.name}()" in point, lambda x: point[f"{x.name}()"](*x.args)
    )
