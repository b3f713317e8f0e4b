"""A goal of a proof, with what the reader has been told on the way to it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import sympy

from ...checker.rules import Step, apply
from ...checker.statements import Scope
from ...errors import GibbsError, Inapplicable
from ...notation import BigO
from ...terms.cases import Cases, Goal, Signed
from ...terms.cells import Cell
from ...terms.deadline import OutOfTime, time_limit
from ...terms.expressions import add, factors_of, mul, nodes, terms_of, variables_of
from ...terms.polynomials import Poly
from ...terms.syntax import Add, Call, Derivative, Expr, Integral, Limit, Sum
from ...text.writing.prose import Formula, Line, Part
from ..solving.tidy import tidy
from .lettering import Lettering

CLOSING_RULES = ("algebra", "signs")
CASE_RULES = ("split", "residues", "equal")
_MOST_NODES = 1500  # of a formula that is shown: about half a page
_TIDYING = 2  # seconds


@dataclass
class Branch:
    """A goal, its step, and the branches for the goals that the step leaves."""

    goal: Goal
    step: Step = field(default_factory=dict)
    parts: list["Branch"] = field(default_factory=list)
    is_routine: bool = True  # It needs no more than cases and algebra.


def branches(goal: Goal, proof: list[Step], scope: Scope) -> Branch:
    """The steps of a certificate as a tree."""
    waiting, done = [Branch(goal)], []
    for step in proof:
        done.append(branch := waiting.pop())
        branch.step = step
        branch.parts = [] if step["rule"] in CLOSING_RULES else list(map(Branch, apply(branch.goal, step, scope)))
        waiting += reversed(branch.parts)
    for branch in reversed(done):
        is_plain = branch.step["rule"] in (*CLOSING_RULES, *CASE_RULES)
        branch.is_routine = is_plain and all(part.is_routine for part in branch.parts)
    return done[0]


def is_negative(term: Expr) -> bool:
    """Whether a product is written with a minus sign in front."""
    return sum(x.top.leading_coefficient() < 0 for x in factors_of(term) if isinstance(x, Poly) and x) % 2 == 1


def tidied(expr: Expr, cell: Cell) -> Expr:
    """A neater form, if one is soon found that holds on the whole cell."""
    with suppress(Cases, Inapplicable, GibbsError, OutOfTime), time_limit(_TIDYING):
        return tidy(expr, cell)
    return expr


@dataclass(frozen=True)
class Stage:
    """`known` is the cell that goes without saying, and `short` is the goal's expression in the `names` defined so far.

    Each name is mapped to whether it belongs on the left of an equation. Their definitions hold the variables that
    are `hidden`, beside their arguments, of which `moving` are those of the induction.
    """

    branch: Branch
    lettering: Lettering
    known: Cell
    depth: int = 0
    is_stated: bool = False
    short: Expr | None = None
    names: Mapping[str, bool] = field(default_factory=dict)
    hidden: frozenset[int] = frozenset()
    moving: tuple[int, ...] = ()

    @property
    def goal(self) -> Goal:
        return self.branch.goal

    @property
    def cell(self) -> Cell:
        return self.branch.goal.cell

    @property
    def step(self) -> Step:
        return self.branch.step

    @property
    def scope(self) -> Scope:
        return self.lettering.scope

    def of(self, expr: Expr, cell: Cell | None = None) -> Any:
        return self.lettering.of(expr, cell or self.cell, self.cell.variables | self.hidden)

    def field(self, key: str) -> Any:
        """A field of the step, as a SymPy expression."""
        return self.of(self.scope.expr(self.step[key]))

    def say(self, *parts: Part, display: Formula | None = None) -> Line:
        return Line(parts, display, self.depth)

    def formula(self, sides: Iterable[Expr], sign: str = "=", cell: Cell | None = None) -> Formula | None:
        """The sides with their conditions; `None` if they are too long to show, or SymPy cannot write them."""
        sides, cell = tuple(sides), cell or self.cell
        if sum(1 for _ in nodes(sides, tuple, Poly)) + sum(len(x.top) for x in nodes(sides, Poly)) > _MOST_NODES:
            return None
        written = tuple(self._in_order(side, cell) for side in sides)
        if any(limit.bounded for limit in nodes(sides, Limit)):  # Such a limit says that its body is bounded.
            if not (isinstance(written[0], sympy.Limit) and written[1] == 0):
                return None
            written = (written[0].args[0], BigO(1, written[0].args[1]))
        if any(side.has(sympy.nan, sympy.zoo) for side in written):
            return None
        where = () if sign == ":=" else self.lettering.conditions(cell, self.known)
        return Formula(written, (sign,) * (len(written) - 1), where)

    def _in_order(self, side: Expr, cell: Cell) -> Any:
        """The terms stay in their order, unless some can be joined."""
        terms = [x for term in terms_of(side) for x in sympy.Add.make_args(self.of(term, cell)) if x != 0]
        total = sympy.Add(*terms)
        return sympy.Add(*terms, evaluate=False) if total.is_Add and len(total.args) == len(terms) else total

    def show(self, *parts: Part, display: Formula | None) -> Line:
        """A sentence that leads up to a formula."""
        if display is None:
            return self.say(*parts, " [a formula that is too long to show; the certificate gives it].")
        if display.is_trivial:
            return self.say(*parts, " a statement that holds as it stands.")
        return self.say(*parts, display=display)

    def _is_left(self, term: Expr) -> bool:
        return any(nodes(term, Sum, Limit, Integral, Derivative)) or any(
            self.names.get(call.name) for call in nodes(term, Call)
        )

    def _terms(self, expr: Expr) -> Iterator[Expr]:
        """The terms, with brackets opened that have only a sign before them or that hold parts of both sides."""
        for term in terms_of(expr):
            factors = factors_of(term)
            totals = [x for x in factors if isinstance(x, Add)]
            others = [x for x in factors if not isinstance(x, Add)]
            is_signed = all(isinstance(x, Poly) and x.whole in (1, -1) for x in others)
            if len(totals) == 1 and (is_signed or self._is_left(totals[0])):
                yield from (each for inner in totals[0].terms for each in self._terms(mul(*others, inner)))
            elif term is not self.cell.ring.zero:
                yield term

    def _without_opposites(self, terms: list[Expr]) -> list[Expr]:
        kept: list[tuple[Expr, Any]] = []
        for term, value in zip(terms, map(self.of, terms), strict=True):
            opposite = next((pair for pair in kept if pair[1] == -value), None)
            if opposite is None:
                kept.append((term, value))
            else:
                kept.remove(opposite)
        return [term for term, _ in kept]

    def statement(self) -> Formula | None:
        """The goal with its sums on the left, or else with its negative terms on the right."""
        ring, terms = self.cell.ring, list(self._terms(self.goal.expr if self.short is None else self.short))
        is_signed = isinstance(self.goal, Signed)
        if is_signed:  # A term and its opposite would stand on both sides.
            terms = self._without_opposites(terms)
        on_left = list(map(self._is_left, terms))
        is_named = any(call.name in self.names for call in nodes(tuple(terms), Call))
        rest = add(ring.zero, *(term for term in terms if not self._is_left(term)))
        if is_signed or not any(on_left) or (not is_named and self.of(rest) == 0):
            on_left = [not is_negative(term) for term in terms]
        left, right = ([x for x, place in zip(terms, on_left, strict=True) if place is side] for side in (True, False))
        signs = [ring.one, ring.minus_one]
        if not is_signed and not left:
            left, right = right, left
        if left and is_negative(left[0]) and not is_signed:
            signs.reverse()
        sides = (add(ring.zero, *(mul(sign, x) for x in side)) for sign, side in zip(signs, (left, right), strict=True))
        return self.formula(sides, (">" if self.goal.strict else ">=") if isinstance(self.goal, Signed) else "=")

    def define(
        self, choices: str, variables: Iterable[int], value: Expr, is_left: bool = True, cell: Cell | None = None
    ) -> tuple["Stage", Call, Formula | None]:
        """A name for a function of some variables: the stage that knows it, its call, and its definition."""
        variables = tuple(variables)
        name = self.lettering.shorthand(choices, self.names)
        call = Call(name, tuple(self.cell.ring.variables[v] for v in variables))
        hidden = self.hidden | (variables_of(value) - {*variables})
        anywhere = cell or replace(self.cell, inequalities=())
        definition = self.formula((call, value), ":=", anywhere)
        return replace(self, names={**self.names, name: is_left}, hidden=hidden), call, definition

    def then(self, position: int = -1, short: Expr | None = None, is_stated: bool = False) -> "Stage":
        """The stage at one of the goals that the step leaves."""
        return replace(self, branch=self.branch.parts[position], short=short, is_stated=is_stated)

    def aside(self, position: int, *parts: Part, short: Expr | None = None) -> Iterator["Line | Stage"]:
        """One of those goals, shown after a sentence and then proved by itself."""
        stage = self.then(position, short, is_stated=True)
        if not stage.cell.is_empty:
            yield stage.show(*parts, display=stage.statement())
            yield replace(stage, depth=self.depth + 1)


Told = Iterator[Line | Stage]
"""The lines for a step, and in their places the stages that are still to be told."""
