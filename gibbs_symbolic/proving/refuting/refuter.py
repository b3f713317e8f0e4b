"""Counterexamples. Each is confirmed by the evaluator, on the user's expressions."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import eq, ge, gt, le, lt, ne
from typing import Any

import sympy
from flint import fmpq
from sympy.core.function import AppliedUndef

from ...arithmetic import size_limit, to_sympy
from ...errors import Divergent, GibbsError, Undefined
from ...evaluation import Formula
from ...notation import BigO, rising
from ...notation.partition_sums import PartitionSum, free_entries
from ...terms.cells import Cell
from ...terms.deadline import OutOfTime, tick, time_left, time_limit
from ..statements.claims import Claim
from ..statements.hypotheses import backward_recursion, first_weight
from ..statements.translation import name_of
from .comparing import DIGITS, Outcome, Values, compare
from .error_terms import ErrorTerm
from .fitted_sequences import fitted_sequences, whole_totals
from .points import Place, Point, Scatter, at, integer_points, parameter_point

# The evaluator's limit of size for one point, about a second of work, and the share of the time that it may take.
WORKING_DIGITS, POINT_SHARE = 30_000_000, 0.25
# Once the claim has held at some point, no other point gets more seconds than this.
LATER_SECONDS = 1.0
# Points that a failed proof may suggest, and steps from a counterexample toward a smaller one.
MAX_SUSPECTS, MAX_DESCENT = 300, 40
# Points that a verdict names.
MAX_NAMED = 12
_COMPARISONS = {"<": lt, "<=": le, ">": gt, ">=": ge, "==": eq, "!=": ne}

Whole = tuple[int, ...]  # the values of the integer symbols


@dataclass
class Refuted(Exception):
    point: Values
    reason: str
    undefined: Undefined | None = None


class Refuter:
    """Raises `Refuted` at a counterexample, and keeps the points at which the claim held."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self.cell = claim, claim.cell()
        self.place: Place = "positive"  # where the parameters are being tried
        self.tried: set[tuple[Whole, Place]] = set()
        self.outcomes: set[Outcome] = set()
        self.agreed: list[Values] = []
        self.gave_up = False  # on a point that could not be evaluated
        self.has_compared = False  # the values of the sides at some point

    @property
    def is_partial(self) -> bool:
        """Whether agreement at a point leaves parameters at that size untried."""
        return len(self.claim.integers) < len(self.claim.symbols)

    @cached_property
    def _calls(self) -> list[Any]:
        return sorted(free_entries(sympy.Tuple(self.claim.lhs, self.claim.rhs)), key=sympy.default_sort_key)

    @cached_property
    def _functions(self) -> dict[str, sympy.Lambda]:
        """A definite function for each unknown one: Pitman-Yor weights if it must obey the backward recursion."""
        found: dict[str, sympy.Lambda] = {}
        for call in self._calls:
            xs = sympy.symbols(f"x1:{len(call.args) + 1}", cls=sympy.Dummy)
            if (alpha := self.claim.weights.get(call.name)) is not None and len(xs) == 2:
                theta = sympy.Rational(1008, 1009)
                body = rising(theta + alpha, xs[1] - 1, alpha) / rising(theta + 1, xs[0] - 1)
            elif len(xs) == 1 and self._could_count(call.name):
                body = (len(found) + 1) * xs[0] ** 2 + 1
            else:
                body = sympy.S(len(found) + 1) / (1 + sum((i + 2) * (x - 1) ** 2 + x - 1 for i, x in enumerate(xs)))
            found.setdefault(call.name, sympy.Lambda(xs, body))
        return found

    def _could_count(self, name: str) -> bool:
        """Whether a sequence may be one of whole numbers, as n_i is in n_i!, in x^(n_i) or under n_i >= 1."""
        sides, parts = sympy.Tuple(self.claim.lhs, self.claim.rhs), [*self.claim.hypotheses]
        parts += [power.exp for power in sides.atoms(sympy.Pow)]
        parts += [argument for call in sides.atoms(sympy.Function) for argument in call.args]
        parts += [limit for big in sides.atoms(sympy.Sum, sympy.Product) for limit in big.limits]
        return any(call.name == name for part in parts for call in part.atoms(AppliedUndef))

    def _obeys(self, hypothesis: Any) -> bool:
        """Whether the definite functions plainly obey a hypothesis, for all values of its symbols."""
        general = hypothesis.xreplace({symbol: sympy.Dummy(real=True) for symbol in hypothesis.free_symbols})
        for call in general.atoms(AppliedUndef) if isinstance(general, sympy.Rel) else ():
            if len(call.args) == 1 and (function := self._functions.get(call.name)) and len(function.variables) == 1:
                general = general.xreplace({call: function(*call.args)})
        return general is sympy.true

    @cached_property
    def _hypotheses(self) -> list[Any]:
        """Those that the weights do not meet by their making."""
        claim = self.claim
        return [x for x in claim.hypotheses if not (backward_recursion(x) or first_weight(x) in claim.weights)]

    @cached_property
    def _sides(self) -> list[Formula]:
        """None at all if a definite function may not obey what is assumed."""
        return self._sides_with(self._functions) if all(map(self._obeys, self._hypotheses)) else []

    @cached_property
    def _sequences(self) -> dict[str, bool] | None:
        """The kinds of the claim's sequences, if these must be fitted to the hypotheses at each point."""
        is_needed = self._hypotheses and not self._sides and not sympy.Tuple(self.claim.lhs, self.claim.rhs).has(BigO)
        return self.claim.sequences if is_needed else None

    def _sides_with(self, functions: dict[str, sympy.Lambda]) -> list[Formula]:
        claim = self.claim
        bound = {total.name for total in sympy.Tuple(claim.lhs, claim.rhs).atoms(PartitionSum)}
        if bound & functions.keys():
            return []
        for call in (*self._calls, *free_entries(sympy.Tuple(*self._hypotheses))):
            is_declared = call.func.default_assumptions.keys() - {"commutative"} or hasattr(call, "_imp_")
            if is_declared or call.name not in functions or len(call.args) != len(functions[call.name].variables):
                return []
        named = {symbol: sympy.Symbol(name_of(symbol)) for symbol in claim.free if isinstance(symbol, sympy.Dummy)}
        sides = [side.xreplace(named) if named else side for side in (claim.lhs, claim.rhs)]
        for function in dict.fromkeys(call.func for call in self._calls):
            sides = [side.replace(function, functions[function.name]) for side in sides]
        return list(map(Formula, sides))

    def _origin(self, region: Cell) -> Whole:
        """The values that a region fixes of the claim's integers. It may have the index of a sum after them."""
        return tuple(x for poly in region.origin[: len(self.claim.integers)] if (x := poly.whole) is not None)

    def _values(self, whole: Whole, generic: int, region: Cell, place: Place | None = None) -> Values | None:
        """An admissible point with these integers, if there is one, and with its parameters in the region."""
        claim, fixed = self.claim, at(self.cell, dict(enumerate(whole)))
        if fixed.is_empty:
            return None
        fixed = region if whole == self._origin(region) else fixed
        values = dict(zip(claim.integers, map(sympy.Integer, whole), strict=True))
        parameters = parameter_point(fixed, generic, self.place if place is None else place)
        values |= {
            fixed.ring.names[v]: to_sympy(x) for v, x in parameters.items() if fixed.ring.names[v] in claim.symbols
        }
        for name in whole_totals(self._hypotheses, self._sequences or {}) & values.keys() - {*claim.integers}:
            values[name] = sympy.ceiling(values[name]) + sum(whole)
        point = {symbol: values[name_of(symbol)] for symbol in claim.free if name_of(symbol) in values}
        values |= {name: value.xreplace(point) for name, value in claim.solved.items()}
        point = {symbol: values[name_of(symbol)] for symbol in claim.free}
        kinds = (
            getattr(x, f"is_{kind}", None) == holds for s, x in point.items() for kind, holds in s.assumptions0.items()
        )
        with suppress(TypeError):  # SymPy's refusal to compare a value that is not real
            if all(kinds) and all(_holds(each, point) for each in claim.assumptions):
                return values
        return None

    @cached_property
    def _error_term(self) -> ErrorTerm | None:
        sides = [side.expr for side in self._sides]
        return ErrorTerm(self.claim, *sides) if any(side.has(BigO) for side in sides) else None

    def _compare(self, values: Values) -> Refuted | None:
        tick()
        sides, functions = self._sides, self._functions
        if self._sequences and (fitted := fitted_sequences(self._hypotheses, self._sequences, values)):
            sides = self._sides_with(functions := functions | fitted)
        if not sides:
            return None
        if self._error_term:
            if (others := self._error_term.others(values)) in self.agreed:
                return None
            result, values = self._error_term.compare(values), others
        else:
            names = ("right", "left") if self.claim.is_swapped else ("left", "right")
            result = compare(sides, self.claim.relation, values, names)
        self.has_compared |= not result.undefined
        self.outcomes.add(result.outcome)
        if result.outcome in (Outcome.EXACT, Outcome.CLOSE) and values not in self.agreed:
            self.agreed.append(values)
        if result.outcome is not Outcome.FAILS or (result.undefined and self._functions):
            return None
        named = {f"{name}()" if name in values else name: each for name, each in functions.items()}
        return Refuted(values | named, result.reason, result.undefined)

    def evidence(self) -> str | None:
        """Where the claim was seen to hold, if that is enough to call it checked."""
        if not self.agreed or self._functions or Outcome.TIED in self.outcomes:
            return None
        if self._error_term or self.claim.relation != "=":
            finding = "it holds" + f" to {DIGITS} digits" * (Outcome.CLOSE in self.outcomes)
        else:
            finding = f"the sides agree to {DIGITS} digits" if Outcome.CLOSE in self.outcomes else "the sides are equal"
        points = [", ".join(f"{name} = {x}" for name, x in each.items()) for each in self.agreed[:MAX_NAMED]]
        more = len(self.agreed) - len(points)
        return finding + f" at {'; '.join(points)}" * any(points) + f"; and at {more} more points" * (more > 0)

    def _failure(self, whole: Whole, region: Cell) -> Refuted | None:
        """Generic parameters decide, since an isolated pole is no counterexample. Plain ones are shown if they can."""
        if (whole, self.place) in self.tried:
            return None
        tick()
        self.tried.add((whole, self.place))
        seconds = min(time_left() * POINT_SHARE, LATER_SECONDS) if self.agreed else time_left() * 2 * POINT_SHARE
        found = None
        try:
            with time_limit(seconds), size_limit(int(WORKING_DIGITS * min(max(time_left(), 0.03), 1))):
                values = self._values(whole, 1, region)
                first = None if values is None else self._compare(values)
                if first and first.undefined and not isinstance(first.undefined, Divergent):
                    # A pole counts only if it is there for other values of the parameters too.
                    is_spread = self.place == "negative" or isinstance(self.place, Scatter)
                    other = self._values(whole, 2, region, self.place if is_spread else "positive")
                    first = first if other in (None, values) else self._compare(other)
                found = first
                if found and (plain := self._values(whole, 0, region)) and plain != values:
                    nicer = self._compare(plain)
                    found = nicer if nicer and type(nicer.undefined) is type(found.undefined) else found
        except (GibbsError, OutOfTime, RecursionError):
            self.gave_up = True
        return found

    def _test(self, region: Cell, nearby: bool) -> None:
        """Test the statement's point under a region whose integers are fixed, and from a failure go down."""
        whole = self._origin(region)
        if len(whole) < len(self.claim.integers) or (nearby and len(self.tried) >= MAX_SUSPECTS):
            return
        found = self._first_failure([whole, *_below(whole)] if nearby else [whole], region)
        with suppress(OutOfTime):
            for _ in range(MAX_DESCENT):
                if found is None or (lower := self._first_failure(_far_below(found[0]), region)) is None:
                    break
                found = lower
        if found:
            raise found[1]

    def _first_failure(self, points: list[Whole], region: Cell) -> tuple[Whole, Refuted] | None:
        return next(((whole, found) for whole in points if (found := self._failure(whole, region))), None)

    def suspect(self, cell: Cell, point: Point) -> None:
        """A step of a proof fails at this point of a cell, so the claim fails there or just before."""
        self.place = "positive"
        self._test(at(cell, point), nearby=True)

    def scan_near(self, sizes: Iterable[int]) -> None:
        """Test points at which one integer variable has one of these sizes, and at which all have it or its half."""
        variables = range(len(self.claim.integers))
        for size in sizes:
            halved = {v: fmpq(size >> (v % 2)) for v in variables}, {v: fmpq(size >> (1 - v % 2)) for v in variables}
            for point in (*({v: fmpq(size)} for v in variables), *halved[: 2 * (len(variables) > 1)]):
                if not (cell := at(self.cell, point)).is_empty:
                    self.scan(cell, 2)

    def scan(self, cell: Cell, count: int, place: Place = "positive") -> None:
        """Test the first points of a cell, with the parameters in a place that `parameter_point` knows."""
        self.place = place
        present = cell.variables | {v for poly in cell.origin for v in poly.variables}
        for point in islice(integer_points(cell, sorted(v for v in present if v in cell.ring.integers)), count):
            self._test(at(cell, point), nearby=False)


def _holds(assumption: Any, point: dict[Any, Any]) -> bool:
    """Rationals are compared here, since SymPy takes long to build a relation between them."""
    if assumption.is_Relational:
        left, right = (side.xreplace(point) for side in assumption.args)
        if left.is_Rational and right.is_Rational:
            return bool(_COMPARISONS[assumption.rel_op](left.p * right.q, right.p * left.q))
    return assumption.xreplace(point) is sympy.true


def _far_below(whole: Whole) -> list[Whole]:
    """The points a half, a quarter and so on of the way to 0 in one variable, which makes a descent a bisection."""
    steps = ((i, abs(x) >> shift) for i, x in enumerate(whole) for shift in range(1, abs(x).bit_length() - 1))
    far = [(*whole[:i], whole[i] - (step if whole[i] > 0 else -step), *whole[i + 1 :]) for i, step in steps]
    return [*far, *_below(whole)]


def _below(whole: Whole) -> list[Whole]:
    return [(*whole[:i], x - (1 if x > 0 else -1), *whole[i + 1 :]) for i, x in enumerate(whole) if x]
