"""Counterexamples. Each is confirmed by the evaluator, on the user's own expressions."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ..arithmetic import to_sympy
from ..errors import GibbsError, Undefined
from ..evaluation import Formula
from ..notation import rising
from ..terms.cells import Cell
from ..terms.deadline import tick
from .claims import Claim
from .points import Point, at, integer_points, parameter_point
from .translation import name_of

DIGITS = 30
# Points that a failed proof may suggest, before it is left to run without them.
MAX_SUSPECTS = 200


@dataclass
class Refuted(Exception):
    point: dict[str, Any]
    reason: str


def _brief(value: Any) -> str:
    return (
        str(value)
        if not value.is_Rational or max(abs(value.p), value.q) < 10**30
        else f"about {sympy.Float(value, DIGITS)}"
    )


class Refuter:
    """Raises `Refuted` at a counterexample, and keeps the points at which the sides agreed."""

    def __init__(self, claim: Claim, cell: Cell) -> None:
        self.claim, self.cell = claim, cell
        self.tried: set[tuple[int, ...]] = set()
        self.agreed: list[dict[str, Any]] = []
        self.expects_undefined = self.searched = False
        self.exactly = True

    @cached_property
    def functions(self) -> dict[Any, sympy.Lambda]:
        """A definite function for each unknown one: Pitman-Yor weights if it must obey the backward recursion."""
        found = {}
        for call in sorted(sympy.Tuple(self.claim.lhs, self.claim.rhs).atoms(AppliedUndef), key=sympy.default_sort_key):
            xs = sympy.symbols(f"x1:{len(call.args) + 1}", cls=sympy.Dummy)
            if (alpha := self.claim.weights.get(call.name)) is not None:
                theta = sympy.Rational(1008, 1009)
                body = rising(theta + alpha, xs[1] - 1, alpha) / rising(theta + 1, xs[0] - 1)
            else:
                body = 1 / (len(found) + 1 + sum((i + 2) * x**2 + x for i, x in enumerate(xs)))
            found.setdefault(call.func, sympy.Lambda(xs, body))
        return found

    def _definite(self, expr: Any) -> Any:
        return (
            expr.replace(lambda x: isinstance(x, AppliedUndef), lambda x: self.functions[x.func](*x.args))
            if self.functions
            else expr
        )

    @cached_property
    def sides(self) -> list[Formula] | None:
        understood = sum(
            isinstance(h, sympy.Eq) and any(getattr(x, "args", ()) == (1, 1) for x in h.args) and sympy.S.One in h.args
            for h in self.claim.hypotheses
        )
        if len(self.claim.hypotheses) > len(self.claim.weights) + understood:
            return None
        try:
            return [Formula(self._definite(side)) for side in (self.claim.lhs, self.claim.rhs)]
        except GibbsError:
            return None

    def _admissible(self, values: dict[str, Any]) -> bool:
        point = {symbol: values[name_of(symbol)] for symbol in self.claim.free}
        kinds = (getattr(x, f"is_{kind}") == holds for s, x in point.items() for kind, holds in s.assumptions0.items())
        return all(kinds) and all(each.xreplace(point) is sympy.true for each in self.claim.assumptions)

    def _values(self, whole: tuple[int, ...], generic: bool) -> dict[str, Any] | None:
        ring = self.cell.ring
        fixed = at(self.cell, dict(enumerate(whole)))
        if fixed.is_empty:
            return None
        values = dict(zip(self.claim.integers, map(sympy.Integer, whole), strict=True))
        values |= {ring.names[v]: to_sympy(x) for v, x in parameter_point(fixed, generic).items()}
        known = {symbol: values[name_of(symbol)] for symbol in self.claim.free if name_of(symbol) in values}
        values |= {name: value.xreplace(known) for name, value in self.claim.solved.items()}
        return values if self._admissible(values) else None

    def _difference(self, values: dict[str, Any], may_be_undefined: bool) -> str | None:
        """How the sides fail to agree at this point, if they surely do."""
        tick()
        found = []
        for name, side in zip(("left", "right"), self.sides or [], strict=False):
            try:
                found.append(side.value(values))
            except Undefined as error:
                return f"the {name} side is undefined ({error})" if may_be_undefined else None
        if not found:
            return None
        if all(value.is_Rational for value in found):
            differ = found[0] != found[1]
        else:
            self.exactly = False
            left, right = (sympy.Rational(side.value(values, digits=DIGITS + 2)) for side in self.sides or [])
            differ = abs(left - right) * 10**DIGITS > abs(left) + abs(right)
            found = [x if x.is_Rational else sympy.Float(y, 15) for x, y in zip(found, (left, right), strict=True)]
        if differ:
            return f"the left side is {_brief(found[0])} and the right side is {_brief(found[1])}"
        self.agreed.append(values)
        return None

    def _failure(self, whole: tuple[int, ...]) -> Refuted | None:
        """An undefined side counts only at generic parameters, since an isolated pole is no counterexample."""
        if whole in self.tried:
            return None
        self.tried.add(whole)
        found = None
        for generic in (True, False):
            try:
                values = self._values(whole, generic)
                reason = values is not None and self._difference(
                    values, self.expects_undefined and (generic or "undefined" in str(found))
                )
            except GibbsError:
                reason = None
            if not reason or values is None:
                break
            found = Refuted(values | {f.name: body for f, body in self.functions.items()}, reason)
        return found

    def _test(self, whole: tuple[int, ...]) -> None:
        """Raise the counterexample at this point, or at one just below it."""
        if (failure := self._failure(whole)) is None:
            return
        for _ in range(20):
            lower = ((*whole[:i], x - (1 if x > 0 else -1), *whole[i + 1 :]) for i, x in enumerate(whole) if x)
            if (found := next(((each, f) for each in lower if (f := self._failure(each))), None)) is None:
                break
            whole, failure = found
        raise failure

    def suspect(self, cell: Cell, point: Point) -> None:
        """Test the statement's point that lies under a point of one of the proof's cells."""
        origin = [poly.whole for poly in at(cell, point).origin]
        if None not in origin and len(self.tried) < MAX_SUSPECTS:
            self._test(tuple(x or 0 for x in origin))

    def scan(self, cell: Cell, count: int) -> None:
        """Test the first points of a cell."""
        present = cell.variables | {v for poly in cell.origin for v in poly.variables}
        for point in islice(integer_points(cell, sorted(v for v in present if v < cell.ring.open.stop)), count):
            self.suspect(cell, point)
