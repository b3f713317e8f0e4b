"""The variables and constants that stand for the unknown sequences of a statement.

An entry such as n(k + 1) and a total such as n(1) + ... + n(k) each become one more variable. Any other sum or product
over the blocks becomes an unknown constant. Whatever the sequences are, they give values to all of these, and those
values obey the inequalities that are derived here. So what is proved for all such values holds for all sequences.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple, TypeVar, cast

from flint import fmpq

from ..errors import Inapplicable
from ..terms.cases import Goal, UndefinedOn
from ..terms.cells import Cell, Inequality
from ..terms.definedness import Binding, require_defined
from ..terms.expressions import reciprocal, substitute, variables_of
from ..terms.normal_form import Reader
from ..terms.polynomials import EULER, Poly, Ring
from ..terms.syntax import Call, Expr, If

T = TypeVar("T")

# By this much a closed bound on a parameter is widened.
SLACK = Fraction(1, 10**6)
MAX_UNKNOWNS = 200
# In an assumption, the index that stands for every integer.
EVERY = "%i"
# The start of the names of the unknown constants, and of the functions that stand for sums over compositions.
BLOCKS = "%blocks "


def at_least_zero(form: Poly, strict: bool) -> Inequality:
    """Parameters are taken as generic, so they need room to move: a closed bound gives a slightly wider, open one."""
    if form.has_parameters and not strict:
        return Inequality(form + form.ring.number(fmpq(SLACK.numerator, SLACK.denominator)), strict=True)
    return Inequality(form, strict)


def spelled(expr: Any) -> str:
    """Text that tells expressions apart, if the names of the variables are words."""
    if isinstance(expr, Poly):
        text = f"({expr.top})/({expr.bottom})" if expr.is_fraction else str(expr.top)
        return re.sub("x([0-9]+)", lambda match: expr.ring.names[int(match[1])], text)
    if isinstance(expr, tuple):
        return f"({', '.join(map(spelled, expr))})"
    return repr(expr)


def divided_by(reader: Reader) -> set[str]:
    """The unknown functions and constants that a reading has taken not to be zero."""
    return {subject.name for subject, divisor in reader.provisos if divisor and isinstance(subject, Call)}


class Again(Exception):
    """The plan has changed, so the statement must be read again."""


@dataclass
class Plan:
    """What the readings so far have found: the new variables, and how far the shortest range of each family runs."""

    is_integer: dict[str, bool] = field(default_factory=dict)
    shortest: dict[str, int] = field(default_factory=dict)

    def names(self, integer: bool) -> list[str]:
        return [name for name, kind in self.is_integer.items() if kind == integer]


class Moving(Inapplicable):
    """Something that must be fixed depends on these indices of enclosing sums."""

    def __init__(self, indices: set[int]) -> None:
        super().__init__("a sum or a product over blocks depends on the index of another")
        self.indices = indices


class Convolution(NamedTuple):
    """W(n, k), the sum over c(1) + ... + c(k) = n with c(i) >= least of the product of the `factor` at i and c(i).

    In the factor, the variables `position` and `part` are i and c(i). The variables `size` and `blocks` are free to
    stand for any n and k. `totals` has, for the variable of each entry a(i) in the factor, one for a(1) + ... + a(k),
    of which `facts` hold. W is written as a call with the arguments n, k and those totals. The positions run
    from 1, and pass over those that are `omitted`.
    """

    factor: Expr
    least: int
    position: int
    part: int
    size: int
    blocks: int
    totals: Mapping[int, int]
    facts: tuple[Inequality, ...]
    omitted: tuple[Poly, ...]


class Condition(NamedTuple):
    """The form, in the entries of some sequences at an index, is at least 0, or above it, at every index."""

    sequences: set[str]
    form_at: Callable[[Poly], Poly]
    strict: bool


class Constant(NamedTuple):
    """The sum or the product, as `kind` says, of the term as the position runs from 1 to the last."""

    kind: str
    term: Expr
    position: Poly
    last: Poly


class Duty(NamedTuple):
    """The expression must be defined wherever the forms are at least 0."""

    expr: Expr
    forms: tuple[Poly, ...]

    def goal(self, cell: Cell) -> Goal:
        return Goal(self.expr, cell.given(*self.forms))


class Unknowns:
    """One reading of a statement. `sequences` says of each unknown sequence whether its entries are integers."""

    def __init__(self, ring: Ring, plan: Plan, sequences: Mapping[str, bool], declared: list[str]) -> None:
        self.ring, self.plan, self.sequences = ring, plan, sequences
        self.inequalities: list[Inequality] = []
        self.duties: list[Duty] = []
        self.convolutions: dict[str, Convolution] = {}
        self.constants: dict[str, Constant] = {}
        self.entries: dict[int, tuple[str, Poly]] = {}
        self.totals: dict[int, tuple[str, Poly]] = {}
        self.monomials: dict[Poly, Poly] = {}  # the variable for each product of two integers
        self.fixed: dict[int, Poly] = {}  # the real totals to which an assumed equation gives a value
        self.conditions: list[Condition] = []
        self._ranges: dict[tuple[Poly, Poly], set[str]] = {}
        self._indices: dict[int, set[int]] = {ring.names.index(name): set() for name in (*declared, EULER)}

    def variable(self, name: str, is_integer: bool, *depends_on: Poly) -> Poly:
        """A new variable, which depends on the same indices as the polynomials do."""
        if name not in self.plan.is_integer:
            if len(self.plan.is_integer) >= MAX_UNKNOWNS:
                raise Inapplicable(f"there are more than {MAX_UNKNOWNS} entries and totals of sequences")
            self.plan.is_integer[name] = is_integer
            raise Again
        v = self.ring.names.index(name)
        self._indices[v] = self.indices(*depends_on)
        return self.ring.variables[v]

    def bound(self, name: str, *depends_on: Poly) -> Poly:
        """A new integer variable that is bound somewhere in the statement, and so is an index itself."""
        bound = self.variable(name, True, *depends_on)
        self._indices[bound.variables[0]].update(bound.variables)
        return bound

    def index(self, depth: int) -> Poly:
        """The variable for the index of any one block."""
        return self.bound("i" + "'" * depth)

    def new_reals(self, expr: Expr) -> set[int]:
        """The variables in an expression for real entries and totals."""
        return {v for v in variables_of(expr) if self.plan.is_integer.get(self.ring.names[v]) is False}

    def indices(self, *exprs: Expr) -> set[int]:
        """The bound variables on which the expressions depend, by themselves or through an entry."""
        return {index for v in variables_of(*exprs) for index in self._indices.get(v, {v})}

    def moving_with(self, index: Poly) -> set[int]:
        return {v for v, indices in self._indices.items() if index.variables[0] in indices}

    def require_fixed(self, expr: Expr, *own: Poly) -> None:
        if others := self.indices(expr) - variables_of(*own):
            raise Moving(others)

    def entry(self, name: str, index: Poly) -> Poly:
        entry = self.variable(f"{name}[{spelled(index)}]", self.sequences[name], index)
        if entry.variables[0] not in self.entries:
            self.entries[entry.variables[0]] = name, index
            for names, form, strict in self.conditions:
                if name in names:
                    self.inequalities.append(at_least_zero(form(index), strict))
        return entry

    def total(self, name: str, count: Poly) -> Poly:
        """The variable for the sum of the first entries."""
        self.require_fixed(count)
        total = self.variable(f"sum({name}, {spelled(count)})", self.sequences[name])
        self.totals[total.variables[0]] = name, count
        return self.fixed.get(total.variables[0], total)

    def linear(self, form: Poly) -> Poly:
        """The form with a new variable for each product of two integer variables."""
        ring = self.ring
        for exponents, _ in form.top.terms():
            if sum(exponents) == 2 and (monomial := ring.poly(ring.context.from_dict({exponents: 1}))).is_integer:
                self.require_fixed(monomial)
                self.monomials[monomial] = self.variable(f"({spelled(monomial)})", True)
        if not (result := self.with_monomials(form)).is_linear:
            raise Inapplicable("a form is not linear, even in products of two integers")
        return result

    def with_monomials(self, expr: T) -> T:
        """The expression with those variables in each polynomial that they make linear."""
        if isinstance(expr, tuple) and self.monomials:
            return tuple.__new__(type(expr), map(self.with_monomials, expr))
        if not isinstance(expr, Poly) or expr.is_linear or expr.is_fraction:
            return expr
        changes = ((variable - x) * expr.top[x.top.monoms()[0]] for x, variable in self.monomials.items())
        return cast(T, result) if (result := self.ring.total([expr, *changes])).is_linear else expr

    def add_monomials(self, cell: Cell) -> None:
        """If x >= a and y >= b, then (x - a)(y - b) >= 0."""
        for monomial, variable in self.monomials.items():
            x, y = (self.ring.variables[monomial.variables[i]] for i in (0, -1))
            for a, b in product((0, 1), repeat=2):
                if cell.implies(x - a) and cell.implies(y - b):
                    self.inequalities.append(Inequality(variable - x * b - y * a + a * b))

    def shortest(self, count: Poly) -> Poly:
        """The least of the statement's counts that differ from this one by a number. The others are taken from it."""
        self.require_fixed(count)
        family = spelled(count.base)
        if count.offset < self.plan.shortest.setdefault(family, count.offset):
            self.plan.shortest[family] = count.offset
            raise Again
        return count.base + self.plan.shortest[family]

    def note_range(self, names: set[str], low: Poly, high: Poly) -> None:
        """The statement adds or multiplies entries of these sequences over this range."""
        self._ranges.setdefault((low, high), set()).update(names)

    def summed_conditions(self, names: set[str], count: Poly, total: Callable[[str], Poly]) -> Iterator[Inequality]:
        """The conditions on the entries of these sequences, each added up over a range of this many."""
        for needed, form_at, strict in self.conditions:
            if needed <= names:
                form = form_at(index := self.index(1))
                moving = {v: self.entries[v][0] for v in self.moving_with(index).intersection(form.variables)}
                rest = form.substitute(dict.fromkeys(moving, self.ring.zero))
                summed = (form - rest).substitute({v: total(name) for v, name in moving.items()}) + rest * count
                if summed.is_linear:
                    yield Inequality(summed, strict)

    def first(self, name: str, count: Poly) -> Poly:
        """The sum of the first entries, with the last ones taken off as far as the shortest range."""
        start = self.shortest(count) if count.variables else self.ring.zero
        more = (self.entry(name, start + i + 1) for i in range((count - start).offset))
        return self.ring.total([self.total(name, start) if count.variables else start, *more])

    def with_short_totals(self, side: Expr, cell: Cell) -> Expr:
        """The side with 0 for a total of no entries, and with the first entry, if that is named, for a total of one.

        A total stays as it is if the cell says something of it.
        """
        firsts = {name: self.ring.variables[v] for v, (name, index) in self.entries.items() if index.whole == 1}
        free = variables_of(side) - cell.variables
        for count in dict.fromkeys(count for _, count in self.totals.values()):
            names = {v: name for v, (name, last) in self.totals.items() if last is count and v in free}
            single = {v: firsts[name] for v, name in names.items() if name in firsts}
            cases = side
            if single and not cell.implies(count - 2):
                cases = If(count - 2, cases, substitute(side, single))
            if names and not cell.implies(count - 1):
                cases = If(count - 1, cases, substitute(side, dict.fromkeys(names, self.ring.zero)))
            side = cases
        return side

    def add_totals(self, cell: Cell) -> None:
        """Add what the conditions say of the totals. The cell holds none of that, and must show the ranges in order."""
        for (low, high), names in self._ranges.items():
            if not (cell.implies(count := high - low + 1) and cell.implies(low - 1)):
                raise UndefinedOn("a range of blocks whose limits are reversed", cell.given(-count - 1))
            totals = {name: self.first(name, high) - self.first(name, low - 1) for name in sorted(names)}
            places = [index for name, index in self.entries.values() if name in names and not self.indices(index)]
            for form, strict in self.summed_conditions(names, count, totals.__getitem__):
                self.inequalities.append(at_least_zero(form, strict and cell.implies(count - 1)))
            for place in (x for x in dict.fromkeys(places) if cell.implies(x - low) and cell.implies(high - x)):
                others = {name: total - self.entry(name, place) for name, total in totals.items()}
                for form, _ in self.summed_conditions(names, count - 1, others.__getitem__):
                    self.inequalities.append(at_least_zero(form, False))

    @property
    def products(self) -> set[str]:
        return {name for name, constant in self.constants.items() if constant.kind == "prod"}

    def require_duties(self, sides: list[Expr], cell: Cell) -> None:
        """Every term that was taken apart is defined, and no factor is zero of a product that is divided by."""
        divisors: set[str] = set()
        sums = self.constants.keys() - self.products

        def listen(reader: Reader, within: tuple[Binding, ...]) -> None:
            if (calls := divided_by(reader)) & sums:
                raise Inapplicable("a division by a sum over blocks or partitions, which may be zero")
            for name in sorted(self.products & calls - divisors):
                divisors.add(name)
                _, factor, i, count = self.constants[name]
                self.duties.append(Duty(reciprocal(factor, self.ring), (i - 1, count - i)))

        if any(self._indices.get(v) for v in variables_of(*sides)):
            raise Inapplicable("a side depends on one block of a range")
        self.duties = list(map(self.with_monomials, self.duties))
        for side in sides if self.constants else ():
            require_defined(side, cell, listen)
        sums.update(self.convolutions)  # No step puts their values into a duty.
        for duty in self.duties:
            require_defined(*duty.goal(cell), listen)
