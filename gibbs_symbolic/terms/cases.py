"""Goals, and the three ways to divide one into cases."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import gcd
from typing import NamedTuple

from ..errors import Inapplicable
from .cells import Cell
from .expressions import substitute
from .polynomials import Poly
from .syntax import Expr

MAX_MODULUS = 64
# The division into cases need not end by itself. Real statements need a few dozen.
MAX_CASES = 20_000


class Goal(NamedTuple):
    """The claim that an expression is zero on a cell."""

    expr: Expr
    cell: Cell

    def substitute(self, values: Mapping[int, Poly]) -> Goal:
        return type(self)(substitute(self.expr, values), self.cell.substitute(values))


class Signed(Goal):
    """The claim that an expression is at least 0 at every point of a cell."""

    strict = False


class Positive(Signed):
    """The claim that an expression is above 0 at every point of a cell."""

    strict = True


def signed(expr: Expr, cell: Cell, strict: bool) -> Signed:
    return Positive(expr, cell) if strict else Signed(expr, cell)


class UndefinedOn(Inapplicable):
    """The expression could not be shown to have a value on this cell."""

    def __init__(self, reason: str, cell: Cell) -> None:
        super().__init__(reason)
        self.cell = cell


class Cases(Exception):
    """Raised when a question has different answers within a cell."""

    def of(self, goal: Goal) -> list[Goal]:
        """Goals that together amount to this one."""
        raise NotImplementedError


@dataclass
class Split(Cases):
    """Below 0, or at least 0."""

    form: Poly

    def of(self, goal: Goal) -> list[Goal]:
        if self.form.has_parameters or not self.form.is_linear:
            raise Inapplicable("the result turns on the sign of a form that is not linear in the integers")
        cells = goal.cell.given(-self.form, strict=True), goal.cell.given(self.form)
        return [goal._replace(cell=cell) for cell in cells]


@dataclass
class Residues(Cases):
    """Put ``modulus * variable + r`` for the variable, for each remainder r."""

    variable: int
    modulus: int

    def of(self, goal: Goal) -> list[Goal]:
        ring = goal.cell.ring
        if self.variable not in ring.integers or not 2 <= self.modulus <= MAX_MODULUS:
            raise Inapplicable(f"the result turns on remainders by {self.modulus}")
        multiple = ring.variables[self.variable] * self.modulus
        return [goal.substitute({self.variable: multiple + r}) for r in range(self.modulus)]


@dataclass
class Equal(Cases):
    """The cell forces a variable to one value."""

    variable: int
    value: Poly

    def of(self, goal: Goal) -> list[Goal]:
        cell = goal.cell
        gap = cell.ring.variables[self.variable] - self.value
        if not (gap.is_integer and gap.is_linear and cell.implies(gap) and cell.implies(-gap)):
            raise Inapplicable("the cell does not force this value")
        return [goal.substitute({self.variable: self.value})]


def rounded(form: Poly, strict: bool = False) -> Poly:
    """The form with coprime whole slopes that is at least 0 at the same integer points."""
    slopes, constant = form.row
    divisor, ring = gcd(*slopes), form.ring
    return (
        ring.total(ring.variables[v] * (slopes[v] // divisor) for v in form.variables) + (constant - strict) // divisor
    )


def integer_bounds(cell: Cell) -> list[Poly]:
    """The cell's inequalities in integer variables, as rounded forms that are at least 0."""
    linear = (each for each in cell.inequalities if each.form.variables and each.form.is_linear)
    return list(dict.fromkeys(rounded(*each) for each in linear if not each.form.has_parameters))


def toward_unit_slope(form: Poly, variable: int) -> Residues:
    """Cases after which, in the end, the rounded form has slope 1 or -1 in the variable."""
    slopes = form.row[0]
    return Residues(next(v for v in form.variables if slopes[v] % slopes[variable]), abs(slopes[variable]))


def forced(cell: Cell) -> Cases | None:
    """The step that removes an equation hidden among the cell's inequalities."""
    for form in integer_bounds(cell):
        if cell.implies(-form):
            slopes = form.row[0]
            variable = min(reversed(form.variables), key=lambda v: abs(slopes[v]))
            if abs(slopes[variable]) > 1:
                return toward_unit_slope(form, variable)
            return Equal(variable, cell.ring.variables[variable] - form * slopes[variable])
    return None


def in_every_case(goal: Goal, test: Callable[[Goal], None]) -> None:
    """Run the test, dividing the goal for as long as the test asks for cases."""
    waiting = [goal]
    for _ in range(MAX_CASES):
        if not waiting:
            return
        goal = waiting.pop()
        try:
            if not goal.cell.is_empty:
                test(goal)
        except Cases as cases:
            waiting += reversed((forced(goal.cell) or cases).of(goal))
    raise Inapplicable(f"there are more than {MAX_CASES} cases")


def without_floors(cell: Cell) -> Residues | None:
    """The remainders that turn each floor into a linear form."""
    for bound in integer_bounds(cell):
        quotients = [v for v in bound.variables if cell.ring.names[v].startswith("#q")]
        if quotients and any(slope % bound.row[0][quotients[-1]] for slope in bound.row[0]):
            return toward_unit_slope(bound, quotients[-1])
    return None
