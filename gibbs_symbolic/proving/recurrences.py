"""`recurrence`: the proved linear recurrence of a sum, in the lowest order found."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import sympy

from ..checker.statements import Scope
from ..errors import ClosedFormNotFound, GibbsError, NoClosedForm
from ..summation.absorb import expression
from ..summation.hypergeometric import Hypergeometric
from ..terms.cases import Cases, Goal, Split, rounded, walls
from ..terms.cells import Cell
from ..terms.collect import groups
from ..terms.expressions import has_sum, mul
from ..terms.polynomials import Poly
from ..terms.term import Term
from .claims import Claim
from .closed_forms import by_cases, opened
from .closing import Closer
from .operators import factored
from .prover import TIMEOUT, decide
from .ranges import cut
from .relations import Relation, relations
from .solving import Solver
from .tidy import tidy
from .translation import name_of
from .trees import tree

# A recurrence is first claimed from the start of the domain, then from each of this many later points.
MAX_DELAY = 4


@dataclass(frozen=True)
class Recurrence:
    """``sum(coefficients[i] * S(n + i)) = rhs`` for n from `start` on, where `initial` maps n to S(n)."""

    variable: sympy.Symbol
    coefficients: tuple[sympy.Expr, ...]
    rhs: sympy.Expr
    start: sympy.Expr
    initial: dict[sympy.Expr, sympy.Expr] = field(hash=False)
    certificate: dict[str, Any] = field(hash=False)
    domain: str = ""
    conditions: tuple[str, ...] = ()

    @property
    def order(self) -> int:
        return len(self.coefficients) - 1

    @property
    def equation(self) -> sympy.Eq:
        """The recurrence in an undefined function S."""
        terms = (c * sympy.Function("S")(self.variable + i) for i, c in enumerate(self.coefficients))
        return sympy.Eq(sympy.Add(*terms), self.rhs, evaluate=False)

    def __repr__(self) -> str:
        values = "".join(f", S({n}) = {value}" for n, value in self.initial.items())
        return f"{self.equation.lhs} = {self.rhs} for {self.variable} >= {self.start}{values}"

    def _repr_latex_(self) -> str:
        from ..text import latex

        values = "".join(rf",\quad S({latex(n)}) = {latex(value)}" for n, value in self.initial.items())
        rows = rf"{latex(self.equation)} \\ {latex(self.variable)} \geq {latex(self.start)}{values}"
        return rf"$$\begin{{gathered}}{rows}\end{{gathered}}$$"


def _lowered(relation: Relation, closer: Closer) -> Iterator[Relation]:
    """Relations of first order, where a hypergeometric solution leaves a difference in closed form."""
    ring = closer.ring
    for ratio in Hypergeometric(relation.coefficients, relation.n) if relation.order > 1 else []:
        lower = relation.divided(ratio)
        cell = lower.cell
        for _ in range(MAX_DELAY):
            try:
                difference = Solver(closer.value, closer.reducer).solve(lower._replace(domain=cell))
            except Split as split:
                cell = _ahead(cell, split, relation.n)
            except (Cases, GibbsError):
                break
            else:
                if not has_sum(difference):
                    ((common, cofactors),) = groups([[-ratio], [Term(ring)]])
                    rhs = mul(difference, expression(common**-1))
                    yield relation._replace(coefficients=list(map(ring.poly, cofactors)), rhs=rhs, cell=cell)
                break


def _ahead(cell: Cell, split: Split, n: int) -> Cell:
    """The side of a split that lies toward large n, or else away from the cell's walls."""
    form = rounded(split.form)
    slope = form.slope(n).offset or (-1 if cell.implies(MAX_DELAY - form) else 1)
    return cell.given(form if slope > 0 else -form - 1)


def _normalized(relation: Relation) -> Relation:
    """Coprime coefficients with whole numbers in them, and the last one positive at its head."""
    ring = relation.cell.ring
    common = ring.zero.top
    for c in relation.coefficients:
        common = common.gcd(c.top)
    marker = ring.gens[ring.bound[0]]
    scale = ring.poly(sum(c.top / common * marker**i for i, c in enumerate(relation.coefficients))).factors[0]
    divisor = ring.poly(common * abs(scale) * (1 if relation.coefficients[-1].top.leading_coefficient() > 0 else -1))
    coefficients = [ring.poly(c.top / divisor.top) for c in relation.coefficients]
    relation = relation.clear_of(divisor)
    return relation._replace(
        coefficients=coefficients, rhs=tidy(mul(relation.rhs, ("^", divisor, ring.minus_one)), relation.cell)
    )


def _relations(goal: Goal, n: int, scope: Scope) -> Iterator[Relation]:
    """Found where the sums have one form, which may be a part of the domain."""
    closer, whole = Closer(scope), goal.expr
    for _ in range(4 * MAX_DELAY):
        try:
            while step := cut(goal):
                goal = closer.reducer.after(step, goal)
            for relation in list(relations(goal, closer.reducer, only=n)):
                for each in (*_lowered(relation, closer), relation):
                    yield _normalized(each)._replace(sequence=whole)
            return
        except Split as split:
            goal = Goal(goal.expr, _ahead(goal.cell, split, n))
        except Cases:
            raise ClosedFormNotFound("the sum has different forms by a remainder") from None


def _first(cell: Cell, n: int) -> Poly:
    index = cell.ring.variables[n]
    starts = [index - wall for wall in walls(cell) if wall.slope(n).whole == 1]
    for start in starts:
        if all(cell.implies(start - other) for other in starts):
            return start
    raise GibbsError(f"{cell.ring.names[n]} has no first value: bound it from below with assuming")


def _starting_value(goal: Goal, n: int, index: Poly, scope: Scope, claim: Claim) -> Any:
    """The closed form at one index if it can be proved, and else the sum as it stands."""
    symbol, at = claim.symbols[scope.ring.names[n]], claim.expr(tree(index))
    there = goal.substitute({n: index})
    with suppress(ClosedFormNotFound, NoClosedForm):
        value = claim.expr(tree(by_cases(there, scope)))
        if decide(claim.about(claim.lhs, value, sympy.Eq(symbol, at, evaluate=False))):
            return value
    return claim.expr(tree(there.expr))


def recurrence(expr: Any, n: Any, assuming: Any = (), timeout: float | None = TIMEOUT) -> Recurrence:
    """A proved linear recurrence in `n`, with its right-hand side and starting values.

    >>> from sympy import Sum, binomial, symbols
    >>> n, k = symbols("n k", integer=True, nonnegative=True)
    >>> recurrence(Sum(binomial(n, k) ** 3, (k, 0, n)), n).coefficients
    (-8*(n + 1)**2, -7*n**2 - 21*n - 16, (n + 2)**2)
    """
    with opened(expr, assuming, timeout, "recurrence") as (claim, goal, scope):
        name = name_of(n) if isinstance(n, sympy.Symbol) else n
        if name not in claim.integers:
            raise GibbsError(f"n must be one of the expression's integer variables {claim.integers}, not {n}")
        v, symbol = scope.variable(name), claim.symbols[name]
        first = _first(goal.cell, v)
        for relation in _relations(goal, v, scope):
            coefficients = [claim.expr(tree(factored(c))) for c in relation.coefficients]
            rhs = claim.expr(tree(relation.rhs))
            for start in _starts(first, relation):
                within = [
                    claim.expr(tree(wall + wall.slope(v).offset * relation.order)) >= 0
                    for wall in walls(goal.cell)
                    if wall.slope(v).offset < 0
                ]
                lhs = sympy.Add(
                    *(
                        c * claim.expr(tree(relation.at(scope.ring.variables[v] + i)))
                        for i, c in enumerate(coefficients)
                    )
                )
                if verdict := decide(claim.about(lhs, rhs, symbol >= claim.expr(tree(start)), *within)):
                    indices = [first + i for i in range(_determined_from(relation, start, first) + relation.order)]
                    initial = {claim.expr(tree(i)): _starting_value(goal, v, i, scope, claim) for i in indices}
                    proof = verdict.certificate or {}
                    return Recurrence(
                        symbol,
                        tuple(coefficients),
                        rhs,
                        claim.expr(tree(start)),
                        initial,
                        proof,
                        verdict.domain,
                        verdict.conditions,
                    )
        raise ClosedFormNotFound("none of low order could be proved")


def _starts(first: Poly, relation: Relation) -> list[Poly]:
    index = first.ring.variables[relation.n]
    later = [index - wall for wall in walls(relation.cell) if wall.slope(relation.n).whole == 1]
    return list(dict.fromkeys([*(first + i for i in range(MAX_DELAY)), *later]))


def _determined_from(relation: Relation, start: Poly, first: Poly) -> int:
    """How far past the first index the recurrence holds and has a leading coefficient that is not zero."""
    index = first.ring.variables[relation.n]
    roots = [index - factor + 1 for factor, _ in relation.coefficients[-1].factors[1]]
    return max(0, *(gap for x in (start, *roots) if (gap := (x - first).whole) is not None and gap <= 100), 0)
