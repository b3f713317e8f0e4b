"""Counterexamples. Each is confirmed by the evaluator, on the user's expressions."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ...arithmetic import decimal_text, size_limit, to_sympy
from ...errors import Divergent, GibbsError, Undefined
from ...evaluation import Formula
from ...notation import rising
from ...notation.partition_sums import free_entries
from ...terms.cells import Cell
from ...terms.deadline import OutOfTime, tick, time_left, time_limit
from ..statements.claims import Claim
from ..statements.hypotheses import backward_recursion, first_weight
from ..statements.translation import name_of
from .points import Point, at, integer_points, parameter_point

# Values that are not rational differ if they do within this many certified digits.
DIGITS = 30
# The evaluator's limit of size for one point, about a second of work, and the share of the time that it may take.
WORKING_DIGITS, POINT_SHARE = 30_000_000, 0.25
# Points that a failed proof may suggest, and steps from a counterexample toward a smaller one.
MAX_SUSPECTS, MAX_DESCENT = 200, 40

Values = dict[str, Any]
Whole = tuple[int, ...]  # the values of the integer symbols


@dataclass
class Refuted(Exception):
    point: Values
    reason: str
    undefined: Undefined | None = None


def _brief(value: Any) -> str:
    """A rational in full if it is short; anything else to 15 digits."""
    if value.is_Rational and max(abs(value.p), value.q) < 10**DIGITS:
        return str(value)
    return f"about {decimal_text(sympy.Rational(value), 15)}"


class Refuter:
    """Raises `Refuted` at a counterexample, and keeps the points at which the sides were exactly equal."""

    def __init__(self, claim: Claim, place: str = "positive") -> None:
        """`place` says where the parameters are tried, as for `parameter_point`."""
        self.claim, self.cell, self.place = claim, claim.cell(), place
        self.tried: set[Whole] = set()
        self.agreed: list[Values] = []
        self.gave_up = False  # on a point that could not be evaluated
        self.has_compared = False  # the values of the sides at some point

    @property
    def is_partial(self) -> bool:
        """Whether agreement at a point leaves parameters or functions at that size untried."""
        return len(self.claim.integers) < len(self.claim.symbols) or bool(self._functions)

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
    def _sides(self) -> list[Formula]:
        """None at all if a side is infinity itself, or if a definite function may not obey what is assumed."""
        claim = self.claim
        understood = [
            each
            for each in claim.hypotheses
            if backward_recursion(each) or first_weight(each) in claim.weights or self._obeys(each)
        ]
        if len(understood) < len(claim.hypotheses) or {claim.lhs, claim.rhs} & {sympy.oo, -sympy.oo}:
            return []
        for call in self._calls:
            is_declared = call.func.default_assumptions.keys() - {"commutative"} or hasattr(call, "_imp_")
            if is_declared or len(call.args) != len(self._functions[call.name].variables):
                return []
        named = {symbol: sympy.Symbol(name_of(symbol)) for symbol in claim.free if isinstance(symbol, sympy.Dummy)}
        sides = [side.xreplace(named) if named else side for side in (claim.lhs, claim.rhs)]
        for function in dict.fromkeys(call.func for call in self._calls):
            sides = [side.replace(function, self._functions[function.name]) for side in sides]
        return list(map(Formula, sides))

    def _values(self, whole: Whole, generic: int, region: Cell, place: str = "") -> Values | None:
        """An admissible point with these integers, if there is one, and with its parameters in the region."""
        claim, fixed = self.claim, at(self.cell, dict(enumerate(whole)))
        if fixed.is_empty:
            return None
        fixed = region if whole == tuple(poly.whole for poly in region.origin) else fixed
        values = dict(zip(claim.integers, map(sympy.Integer, whole), strict=True))
        parameters = parameter_point(fixed, generic, place or self.place)
        values |= {
            fixed.ring.names[v]: to_sympy(x) for v, x in parameters.items() if fixed.ring.names[v] in claim.symbols
        }
        point = {symbol: values[name_of(symbol)] for symbol in claim.free if name_of(symbol) in values}
        values |= {name: value.xreplace(point) for name, value in claim.solved.items()}
        point = {symbol: values[name_of(symbol)] for symbol in claim.free}
        kinds = (
            getattr(x, f"is_{kind}", None) == holds for s, x in point.items() for kind, holds in s.assumptions0.items()
        )
        with suppress(TypeError):  # SymPy's refusal to compare a value that is not real
            if all(kinds) and all(each.xreplace(point) is sympy.true for each in claim.assumptions):
                return values
        return None

    def _compare(self, values: Values) -> Refuted | None:
        tick()
        functions = {f"{name}()" if name in values else name: each for name, each in self._functions.items()}
        point, found = values | functions, []
        for name, side in zip(("left", "right"), self._sides, strict=False):
            try:
                found.append(side.value(values))
            except Undefined as error:
                return None if self._functions else Refuted(point, f"the {name} side is undefined ({error})", error)
        self.has_compared |= bool(found)
        if not all(value.is_Rational for value in found):
            found = [side.value(values, digits=DIGITS + 2) for side in self._sides]
            if not all(value.is_finite for value in found):
                return None
            left, right = map(sympy.Rational, found)
            if abs(left - right) * 10**DIGITS <= abs(left) + abs(right):
                return None
        elif len(set(found)) < 2:
            self.agreed += [values] * bool(found)
            return None
        left, right = map(_brief, found)
        close = f", and they differ by {_brief(found[0] - found[1])}" if left == right else ""
        return Refuted(point, f"the left side is {left} and the right side is {right}{close}")

    def _failure(self, whole: Whole, region: Cell) -> Refuted | None:
        """Generic parameters decide, since an isolated pole is no counterexample. Plain ones are shown if they can."""
        if whole in self.tried:
            return None
        tick()
        self.tried.add(whole)
        found = None
        try:
            with time_limit(time_left() * POINT_SHARE), size_limit(WORKING_DIGITS):
                values = self._values(whole, 1, region)
                first = None if values is None else self._compare(values)
                if first and first.undefined and not isinstance(first.undefined, Divergent):
                    # A pole counts only if it is there for other values of the parameters too.
                    other = self._values(whole, 2, region, "negative" if self.place == "negative" else "positive")
                    first = first if other in (None, values) else self._compare(other)
                found = first
                if found and (plain := self._values(whole, 0, region)) and plain != values:
                    nicer = self._compare(plain)
                    found = nicer if nicer and type(nicer.undefined) is type(found.undefined) else found
        except (GibbsError, OutOfTime):
            self.gave_up = True
        return found

    def _test(self, region: Cell, nearby: bool) -> None:
        """Test the statement's point under a region whose integers are fixed, and from a failure go down."""
        whole = tuple(x for poly in region.origin if (x := poly.whole) is not None)
        if len(whole) < len(region.origin) or len(self.tried) >= MAX_SUSPECTS:
            return
        found = self._first_failure([whole, *_below(whole)] if nearby else [whole], region)
        with suppress(OutOfTime):
            for _ in range(MAX_DESCENT):
                if found is None or (lower := self._first_failure(_below(found[0]), region)) is None:
                    break
                found = lower
        if found:
            raise found[1]

    def _first_failure(self, points: list[Whole], region: Cell) -> tuple[Whole, Refuted] | None:
        return next(((whole, found) for whole in points if (found := self._failure(whole, region))), None)

    def suspect(self, cell: Cell, point: Point) -> None:
        """A step of a proof fails at this point of a cell, so the claim fails there or just before."""
        self._test(at(cell, point), nearby=True)

    def scan(self, cell: Cell, count: int) -> None:
        """Test the first points of a cell."""
        present = cell.variables | {v for poly in cell.origin for v in poly.variables}
        for point in islice(integer_points(cell, sorted(v for v in present if v in cell.ring.integers)), count):
            self._test(at(cell, point), nearby=False)


def _below(whole: Whole) -> list[Whole]:
    return [(*whole[:i], x - (1 if x > 0 else -1), *whole[i + 1 :]) for i, x in enumerate(whole) if x]
