"""Cells: the points that satisfy some linear inequalities, and what holds on all of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice, permutations
from math import gcd
from typing import NamedTuple

from .deadline import tick
from .polynomials import Poly, Ring

# Elimination can square the number of rows at each step. Past this it stops and claims nothing.
MAX_ROWS = 2000

Row = tuple[tuple[int, ...], int, bool]  # slopes, constant, strict: slopes . x + constant >= 0, or > 0


class Inequality(NamedTuple):
    """``form >= 0``, or ``form > 0`` if strict."""

    form: Poly
    strict: bool = False


class Weights(NamedTuple):
    """An unknown function that obeys the Gibbs backward recursion for 1 <= k <= n."""

    alpha: Poly
    starts_at_one: bool


def project(rows: Iterable[Row], first_real: int, keep: int | None = None) -> Sequence[Row] | None:
    """Fourier-Motzkin elimination of all variables but one. `None` means that no point satisfies the rows.

    A row in integer variables alone is rounded, so this sees more than the real relaxation does.
    """
    tick()
    return _projected(tuple(rows), first_real, keep)


@lru_cache(maxsize=8192)  # The search, the refuter and the checker each ask about the same cells.
def _projected(rows: Sequence[Row], first_real: int, keep: int | None) -> Sequence[Row] | None:
    while True:
        tick()
        best: dict[tuple[int, ...], tuple[int, bool]] = {}
        for slopes, constant, strict in rows:
            divisor = gcd(*slopes)
            if not divisor:
                if constant - strict < 0:
                    return None
                continue
            if any(slopes[first_real:]):
                divisor = gcd(divisor, constant)
            else:
                constant, strict = constant - strict, False
            if divisor > 1:
                slopes, constant = tuple(s // divisor for s in slopes), constant // divisor
            if slopes not in best or (constant, not strict) < (best[slopes][0], not best[slopes][1]):
                best[slopes] = constant, strict
        rows = [(slopes, *rest) for slopes, rest in best.items()]
        cost = {
            variable: (up := len([s for s in column if s > 0])) * (len(column) - column.count(0) - up)
            for variable, column in enumerate(zip(*best, strict=True))
            if variable != keep and any(column)
        }
        if not cost:
            return rows
        if one_sided := [variable for variable in cost if not cost[variable]]:
            rows = [row for row in rows if not any(row[0][variable] for variable in one_sided)]
            continue
        v = min(cost, key=cost.__getitem__)
        if cost[v] > MAX_ROWS:
            return []
        rows = [row for row in rows if not row[0][v]] + [
            (tuple(y * a[v] - x * b[v] for x, y in zip(a, b, strict=True)), d * a[v] - c * b[v], s or t)
            for a, c, s in rows
            if a[v] > 0
            for b, d, t in rows
            if b[v] < 0
        ]


@dataclass(frozen=True, eq=False)
class Cell:
    """Every answer errs on one side only: `implies` and `is_empty` may miss a fact, and never invent one."""

    ring: Ring
    inequalities: tuple[Inequality, ...]
    weights: Mapping[str, Weights]
    # The statement's integer variables in terms of the present ones. It serves to report a point, not to prove.
    origin: tuple[Poly, ...]
    _implied: dict[Row, bool] = field(default_factory=dict, init=False)
    _parts: dict[tuple[Inequality, ...], Cell] = field(default_factory=dict, init=False)

    def given(self, *forms: Poly, strict: bool = False) -> Cell:
        """The part where each of these linear forms is at least 0."""
        if (more := tuple(Inequality(form, strict) for form in forms)) not in self._parts:
            self._parts[more] = replace(self, inequalities=self.inequalities + more)
        return self._parts[more]

    def between(self, variable: int, low: Poly, high: Poly | None) -> Cell:
        index = self.ring.variables[variable]
        return self.given(index - low) if high is None else self.given(index - low, high - index)

    def substitute(self, values: Mapping[int, Poly]) -> Cell:
        moved = (Inequality(form.substitute(values), strict) for form, strict in self.inequalities)
        kept = (each for each in moved if each.form.variables or each.form.constant < each.strict)
        origin = tuple(poly.substitute(values) for poly in self.origin)
        return replace(self, inequalities=tuple(dict.fromkeys(kept)), origin=origin)

    @cached_property
    def rows(self) -> list[Row]:
        return [(*form.row, strict) for form, strict in self.inequalities if form.is_linear]

    @cached_property
    def variables(self) -> frozenset[int]:
        return frozenset(variable for form, _ in self.inequalities for variable in form.variables)

    @cached_property
    def is_empty(self) -> bool:
        return project(self.rows, self.ring.reals.start) is None

    def implies(self, form: Poly, strict: bool = False) -> bool:
        """Whether the form is at least 0, or above 0, on the whole cell."""
        if not form.variables:
            return bool(form.constant > 0 if strict else form.constant >= 0)
        if not form.is_linear:
            return self._nonlinear(form, strict)
        if (key := (*form.row, strict)) not in self._implied:
            self._implied[key] = self._linear(form, key)
        return self._implied[key]

    def _linear(self, form: Poly, row: Row) -> bool:
        """Elimination is spared where a row says it outright, or where a variable is free to make it false."""
        slopes, constant, strict = row
        if any(s == slopes and (c < constant or (c == constant and t >= strict)) for s, c, t in self.rows):
            return True
        if not all(any(s[v] * slopes[v] > 0 for s, _, _ in self.rows) for v in form.variables):
            return False
        return project([*self.rows, (*(-form).row, not strict)], self.ring.reals.start) is None

    def _nonlinear(self, form: Poly, strict: bool) -> bool:
        content, factors = form.factors
        positive = content > 0
        for factor, exponent in factors:
            holds = self.implies if factor.is_linear else self._has_positive_coefficients
            if holds(factor, strict or exponent < 0):
                continue
            if not holds(-factor, strict or exponent < 0):
                return False
            positive ^= exponent % 2 == 1
        return bool(positive)

    def _has_positive_coefficients(self, form: Poly, strict: bool) -> bool:
        """Take some of the cell's forms as coordinates, and see whether every monomial is then at least 0."""
        near = [
            each for each in self.inequalities if each.form.is_linear and {*each.form.variables} & {*form.variables}
        ]
        for order in [(), *islice(permutations(near), 24)]:
            poly, rest = form, list(order)
            signed: dict[int, bool] = {}
            while rest:
                line, is_strict = rest.pop()
                for v in [v for v in line.variables if v not in signed][:1]:
                    x = self.ring.variables[v]
                    change = {v: x + (x - line) / line.slope(v)}
                    poly, rest = poly.substitute(change), [Inequality(f.substitute(change), s) for f, s in rest]
                    signed[v] = is_strict
            terms = list(poly.top.terms())
            if all(c > 0 and all(v in signed or e % 2 == 0 for v, e in enumerate(m)) for m, c in terms) and (
                not strict or any(all(signed.get(v) or not e for v, e in enumerate(m)) for m, _ in terms)
            ):
                return True
        return False
