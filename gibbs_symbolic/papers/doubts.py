"""Why a display that is false as an identity may still be right in its paper, whose prose has not been read."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import AppliedUndef

from ..errors import GibbsError
from ..notation.random_counts import GivenSample, ModelSymbol, PartitionChance, Summary
from ..proving import Verdict
from ..text import assignments_text, symbols_in, whole_text
from ..text.algebra import replaced
from ..text.chains import Link
from ..text.subscripted import entry_of
from .document_records import as_display, parameters_of
from .documents import Passage

DEFINE, ASSUME = "declare it with 'gibbs: define'", "state the domain with 'gibbs: assume'"
_HOLDS = {"proved": "is proved", "checked": "holds at the points tried"}
_SIZES, _COUNTS = ("n", "N", "J", "m", "M"), ("k", "j", "i", "l", "ell", "r")
_SPECIAL_VALUES = (sympy.S.Zero, sympy.S.Half, sympy.S.One, sympy.S.NegativeOne)
_MOST_NARROWINGS = 4
# The end of a sentence that announces an equation to be solved, or a supposition.
_POSES = re.compile(
    r"\b(?:(?:solves?|solution (?:of|to)|roots? of|values? (?:\S+ ){0,3}(?:where|at which|for which))\b[^.]*"
    r"(?<! is)(?<! gives)(?<! yields)(?<! get)(?<! obtain)(?<! as)(?<! given by)"
    r"|solving|such that|if and only if|iff|(?:suppose|assume|provided|requires?)(?: that)?)[\s:,]*$",
    re.IGNORECASE,
)


@dataclass
class Suspect:
    """The link at some `place` of a passage, with the `verdict` that refutes it. `prove` judges others like it."""

    passage: Passage
    place: int
    link: Link
    verdict: Verdict
    prove: Callable[[Link], Verdict]

    def judged(self) -> tuple[Link, Verdict]:
        """The link as it is best understood, and the verdict that a reader of the paper should be given."""
        if reason := self._is_no_claim():
            return self.link, self._undecided(reason)
        if found := self._with_positive_parts():
            return found
        if reason := self._as_falling() or self._for_another_model():
            return self.link, self._undecided(reason)
        return self._on_usual_ranges()

    @cached_property
    def _statement(self) -> Any:
        return self.link.statement

    @cached_property
    def _parameters(self) -> frozenset[str]:
        return parameters_of(self.passage.steering.model)

    def _undecided(self, reason: str) -> Verdict:
        return replace(self.verdict, status="undecided", reason=reason, counterexample=None, cause="no proof")

    def _tried(self, statement: Any, *more: Any) -> Verdict:
        try:
            return self.prove(Link(statement, (*self.link.conditions, *more)))
        except GibbsError as error:
            return self._undecided(str(error))

    def _is_no_claim(self) -> str:
        """Whether it may be a definition, a condition, an equation to solve, or a rounded value."""
        link = self._statement
        if name := _undefined(link, bool(self.passage.steering.model)):
            return f"{name} has no definition: {DEFINE}"
        if _POSES.search(self.passage.lead_in()):
            return "it is no identity, and the sentence before it seems to pose it as a condition"
        if re.search(r"[0-9]\.[0-9]", self.passage.text):
            return f"its decimals may be rounded: {self._failure(self.verdict)}"
        left, right = (set(symbols_in([side])) for side in link.args)
        if link.has(ModelSymbol):
            is_target = any(isinstance(a, Summary) and b.is_Rational for a, b in (link.args, link.args[::-1]))
            if is_target and self._parameters:
                return "it is no identity, and may be a condition on the model's parameters"
            if (strays := (left ^ right) - self._known_letters()) and not self._is_misprint(strays):
                return f"the model says nothing of {', '.join(sorted(strays))}: {DEFINE}, or name it in the model"
            return ""
        if lone := next((side for side in link.args if side.is_Symbol and side.name not in left & right), None):
            return f"it may define or restrict {whole_text(lone)}, since it is no identity: write := for a definition"
        is_elementary = not link.has(ExprWithLimits, sympy.Limit, sympy.Function)
        is_apart = left - right and right - left and not self._is_misprint(right - left)
        if (is_elementary and left != right) or is_apart:
            return "it is no identity, and may be a condition on its letters"
        return ""

    def _known_letters(self) -> set[str]:
        """Those of the model, of its counts and of a given sample, and those that a condition gives a value."""
        link = self._statement
        known = {*self._parameters, *symbols_in(link.atoms(Summary if link.has(GivenSample) else ModelSymbol))}
        known |= set(symbols_in(each for each in self.link.conditions if each.is_Equality))
        if link.has(GivenSample, PartitionChance):
            sizes = {"n", *(chance.args[0].name for chance in link.atoms(PartitionChance))}
            known |= {"k", *sizes, *(name for name in symbols_in([link]) if name.partition("_")[0] in sizes)}
        return known

    def _is_misprint(self, strays: set[str]) -> bool:
        """Whether one stray letter stands for another of the same formula, or for one of the counts' own."""
        symbols = symbols_in([self._statement])
        if len(strays) > 1:
            return False
        stray = symbols[min(strays)]
        others = (x for name, x in sorted(symbols.items()) if name not in strays)
        forms = (
            self._statement.func(*(replaced(side, {stray: x}) for side in self._statement.args), evaluate=False)
            for x in others
        )
        return any(form.lhs != form.rhs and self._tried(form) for form in forms)

    def _reread(self, *conditions: str, falling: bool = False) -> tuple[Link, Verdict] | None:
        """The link in another reading of the text, if that is different and holds."""
        with suppress(GibbsError, IndexError):
            statement = as_display(self.passage, self.passage.text, conditions, falling).links[self.place].statement
            as_printed = as_display(self.passage, self.passage.text).links[self.place].statement
            if as_printed == self._statement != statement and (verdict := self._tried(statement)).status in _HOLDS:
                return Link(statement, self.link.conditions), verdict
        return None

    def _with_positive_parts(self) -> tuple[Link, Verdict] | None:
        r"""Under n_1 + \dots + n_k = n, authors leave out n_i >= 1 as often as n_i >= 0."""
        letters = set(re.findall(r"\\sum[^=]{0,30}?([a-z])_\{?1\}?\s*\+", self.passage.text))
        if found := letters and self._reread(*(f"{letter}_i >= 1" for letter in letters)):
            return found[0], replace(
                found[1], conditions=(*found[1].conditions, "understood: every part is at least 1")
            )
        return None

    def _as_falling(self) -> str:
        if self._statement.has(ModelSymbol) or not (found := self._reread(falling=True)):
            return ""
        return f"it {_HOLDS[found[1].status]} if (x)_n falls: say so with 'gibbs: define (x)_n := falling(x, n)'"

    def _for_another_model(self) -> str:
        """One model for a whole file may not be that of each section, as where a discount is 0."""
        if not (self.passage.has_file_model and self._statement.has(ModelSymbol)):
            return ""
        for name in sorted(self._parameters - set(symbols_in([self._statement]))):
            for value in _SPECIAL_VALUES:
                verdict = self._tried(self._statement, sympy.Eq(sympy.Symbol(name), value, evaluate=False))
                if verdict.status in _HOLDS:
                    holds = f"it {_HOLDS[verdict.status]} for {name} = {value}, but not for every {name}"
                    return f"{holds}: if the text is about that case, say so with 'gibbs: model'"
        return ""

    def _on_usual_ranges(self) -> tuple[Link, Verdict]:
        """Exclude one by one the counterexamples that prose is apt to exclude. One that is left stands."""
        verdict, usual, standing = self.verdict, list[Any](), None
        while verdict.status == "refuted" and len(usual) < _MOST_NARROWINGS:
            if (condition := next(self._usual_conditions(verdict), None)) is None:
                standing = verdict if standing is None else standing
                if (condition := next(self._larger_sizes(verdict), None)) is None:
                    break
            usual.append(condition)
            verdict = self._tried(self._statement, *usual)
        link, ranges = Link(self._statement, (*self.link.conditions, *usual)), ", ".join(map(whole_text, usual))
        are_sizes = all(each.rhs == 1 and str(each.lhs) in _SIZES for each in usual)
        if verdict.status in _HOLDS and are_sizes and self.passage.steering.model:
            return link, replace(verdict, conditions=(*verdict.conditions, f"understood: {ranges}"))
        if verdict.status in _HOLDS:
            reason = f"it {_HOLDS[verdict.status]} for {ranges}, but {self._failure(self.verdict)}: {ASSUME}"
            return link, self._undecided(reason)
        if standing is None or self._may_be_excluded(standing):
            return self.link, self._undecided(f"{self._failure(self.verdict)}, which the text may exclude: {ASSUME}")
        return self.link, standing

    def _values(self, verdict: Verdict) -> Iterator[tuple[sympy.Symbol, Any]]:
        """The counterexample's letters that no condition bounds by a number: sizes first."""
        symbols, point = symbols_in([self._statement]), verdict.counterexample or {}
        alone = (each for each in self.link.conditions if len(each.free_symbols) == 1)
        free = set(symbols) & set(point) - set(symbols_in(alone))
        return ((symbols[name], point[name]) for name in sorted(free, key=lambda name: (name not in _SIZES, name)))

    def _usual_conditions(self, verdict: Verdict) -> Iterator[Any]:
        """Those that the counterexample breaks: counts start at 1, k is at most n, and parameters are positive."""
        values, integers = dict(self._values(verdict)), verdict.integers
        for x, value in values.items():
            if x.name in integers and value < 1:
                yield sympy.Ge(x, 1, evaluate=False)
            elif x.name not in integers and value <= 0:
                yield sympy.Gt(x, 0, evaluate=False)
        size = next((x for x in values if x.name in _SIZES), None)
        related = symbols_in(self.link.conditions)
        for x, value in values.items() if size is not None and not self._statement.has(ModelSymbol) else ():
            if x.name in _COUNTS and x.name not in related and value > values[size]:
                yield sympy.Le(x, size, evaluate=False)

    def _larger_sizes(self, verdict: Verdict) -> Iterator[Any]:
        sizes = (x for x, value in self._values(verdict) if x.name in _SIZES and value == 1)
        return (sympy.Ge(x, 2, evaluate=False) for x in sizes if x.name in verdict.integers)

    def _may_be_excluded(self, verdict: Verdict) -> bool:
        """A side that is undefined, or a bound that fails at some real value, mostly lacks only its domain."""
        point = verdict.counterexample or {}
        is_real = any(not getattr(value, "is_Integer", False) for value in point.values())
        has_domain = self.link.conditions or self._statement.has(ModelSymbol)
        is_bound = not self._statement.is_Equality and is_real and not has_domain
        return bool(point) and (verdict.cause == "undefined" or is_bound)

    def _failure(self, verdict: Verdict) -> str:
        shown = symbols_in([self._statement]).keys() | (self._parameters if self._statement.has(ModelSymbol) else set())
        point = {name: x for name, x in (verdict.counterexample or {}).items() if name in shown}
        return f"at {where}, {verdict.reason}" if (where := assignments_text(point)) else verdict.reason


def _undefined(link: sympy.Basic, has_model: bool) -> str:
    """A function or a subscripted letter with no meaning. One that is summed on both sides is arbitrary data."""
    summed = {
        call.name
        for binder in link.atoms(ExprWithLimits)
        for call in binder.atoms(AppliedUndef)
        if all(side.has(call.func) or side.has(GivenSample) for side in link.args)
    }
    summed |= {chance.args[0].name for chance in link.atoms(PartitionChance)}
    names = [call.name for call in link.atoms(AppliedUndef) if not (has_model and call.name == "V")]
    blocks = symbols_in(link.atoms(ModelSymbol))
    entries = ((x.name, entry_of(x.name)) for x in link.free_symbols if x.name not in blocks)
    names += [name for name, entry in entries if entry and not entry.subscript.isdigit() and entry.letter not in summed]
    return min((name for name in names if name not in summed), default="")
