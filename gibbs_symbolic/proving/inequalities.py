"""The search for a proof of an inequality. The equations that it needs go to the search for those."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ..checker.rules import Step, apply
from ..checker.statements import Scope
from ..errors import Inapplicable, NoClosedForm
from ..terms.cancellation import Algebra
from ..terms.cases import Cases, Goal, Signed, Split, forced, integer_bounds, without_floors
from ..terms.collect import combined, rational
from ..terms.deadline import tick
from ..terms.expressions import add, flatten, has_sum, nodes, reciprocal, substitute, variables_of
from ..terms.polynomials import Poly
from ..terms.positivity import NEGATIVE, NONNEGATIVE, POSITIVE, ZERO, Signer
from ..terms.syntax import Entry, Limit
from ..terms.term import Term
from .refuting.points import at, integer_points, parameter_point
from .search import Search, Stuck, case_step
from .solving.closing import Closer
from .statements.json_trees import tree
from .tactics.known_bounds import bound_steps
from .tactics.regions import SLICE_WIDTH, interior, slices
from .tactics.sum_ranges import shared_ranges

# Steps on one branch that are not cases, and steps of any kind.
MAX_MOVES, MAX_DEPTH = 4, 60
# The steps that are tried in all.
MAX_TRIALS = 500
# The first values that an induction may leave to be proved one by one, and the end terms kept apart from a sum.
MAX_STARTS, MAX_ENDS = 8, 2
_CASES, _INDUCTIONS = ("split", "residues", "equal"), ("ascend", "descend")


def _holds(goal: Signed) -> bool:
    return Signer(goal.cell).of(goal.expr) <= (POSITIVE if goal.strict else NONNEGATIVE)


def _seems_false(goal: Signed) -> bool:
    """A quick trial at a few points, to spare the search a false goal."""
    ring, cell = goal.cell.ring, goal.cell
    variables = sorted(v for v in variables_of(goal.expr) | cell.variables if v in ring.integers)
    for i, point in enumerate(islice(integer_points(cell, variables), 13)):
        if i < 3 or i % 6 == 0:
            with suppress(Cases, Inapplicable):
                point |= parameter_point(at(cell, point), generic=True)
                signs = Signer(cell).of(substitute(goal.expr, {v: ring.number(x) for v, x in point.items()}))
                if signs == NEGATIVE or (goal.strict and signs == ZERO):
                    return True
    return False


def _moving_gammas(term: Term) -> bool:
    return any(x.variables for x, _ in term.gammas())


class SignSearch:
    """Tries the proofs of few moves first."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.ring, self.equations = scope, scope.ring, Search(scope)
        self._trials = 0
        self._proved: dict[object, list[Step]] = {}
        self._failed: dict[object, int] = {}

    def prove(self, goal: Goal) -> list[Step]:
        for moves in range(MAX_MOVES + 1):
            if (proof := self._within(goal, moves, 0)) is not None:
                return proof
        raise Stuck("no comparison, induction or classical inequality leads to one")

    def _within(self, goal: Goal, moves: int, depth: int, moved: frozenset[str] = frozenset()) -> list[Step] | None:
        """`moved` holds the variables of the inductions on this branch, so that none is used twice."""
        tick()
        if not isinstance(goal, Signed):
            return self.equations.prove(goal)
        key = goal.expr, goal.cell.inequalities, goal.strict, moved
        if key in self._proved or self._failed.get(key, -1) >= moves or depth > MAX_DEPTH or self._trials > MAX_TRIALS:
            return self._proved.get(key)
        for step in self._steps(goal, moves, key not in self._failed, moved):
            self._trials += 1
            if self._trials > MAX_TRIALS:
                return None
            with suppress(Cases, Inapplicable):
                goals, proof = [] if step["rule"] == "signs" else apply(goal, step, self.scope), [step]
                is_case = step["rule"] in _CASES
                if is_case or not any(isinstance(each, Signed) and _seems_false(each) for each in goals):
                    parts, inside = [], moved | {step["variable"]} if step["rule"] in _INDUCTIONS else moved
                    for each in reversed(goals):
                        parts.append(self._within(each, moves - (not is_case), depth + 1, inside))
                        if parts[-1] is None:
                            break
                    else:
                        self._proved[key] = proof + [x for part in reversed(parts) for x in part or ()]
                        return self._proved[key]
        self._failed[key] = moves
        return None

    def _steps(self, goal: Signed, moves: int, is_new: bool, moved: frozenset[str]) -> Iterator[Step]:
        cell = goal.cell
        try:
            if not cell.is_empty and (cases := forced(cell)):
                raise cases
            if cell.is_empty or (is_new and _holds(goal)):
                yield {"rule": "signs"}
                return
            if cases := without_floors(cell):
                raise cases
            slices(goal, SLICE_WIDTH)
            terms = combined(Algebra(cell).terms(goal.expr))
            yield from (case_step(Split(form), cell) for form in islice(self._edges(goal, terms), 1))
            free = [v for v in sorted(variables_of(goal.expr)) if self.ring.names[v] not in moved]
            direct = self._by_sums(goal), self._by_bounds(goal, terms)
            for method in (
                (*direct, self._ascents(goal, terms, free), self._descents(goal, terms, free)) if moves else ()
            ):
                with suppress(Inapplicable):
                    yield from method
            if moves and goal.strict:  # It may be strict for another reason at the start, or within reach past it.
                bounds = (x for x in integer_bounds(cell) if {*x.variables} & variables_of(goal.expr))
                firsts = (
                    x - 1 for x in bounds if len(x.variables) == 1 and x.constant >= -2 and not cell.implies(x - 1)
                )
                yield from (case_step(Split(form), cell) for form in islice(firsts, 1))
        except Cases as cases:
            yield case_step(cases, cell)
        except Inapplicable:
            return

    def _edges(self, goal: Signed, terms: list[Term]) -> Iterator[Poly]:
        """Forms at which a factor may change its sign or vanish; then the next slice, if the interior is plain."""
        cell = goal.cell
        for term in terms:
            forms = [*(x - i for x, _ in term.polys() for i in (0, 1)), *(x - 1 for x, _ in term.gammas())]
            for key, _ in term.of_kind(Entry):
                forms += [x for k in key.arguments[1:2] for x in (k - 1, key.arguments[0] - k)] * goal.strict
            for form in forms if len(terms) == 1 else ():
                if form.is_integer and form.is_linear and not (cell.implies(form) or cell.implies(-form - 1)):
                    yield form
        bounds = [
            x for x in integer_bounds(cell) if {*x.variables} & variables_of(goal.expr) and not cell.implies(x - 1)
        ]
        with suppress(Cases):
            if bounds and not (inner := interior(cell)).is_empty and _holds(goal._replace(cell=inner)):
                yield min(bounds, key=lambda x: abs(x.constant)) - 1

    def _by_sums(self, goal: Signed) -> Iterator[Step]:
        """Compare term by term, with a few terms at the ends apart; or close the sums."""
        if not flatten(*goal)[0]:
            return
        for span in shared_ranges(goal):
            for early, late in ((i, j) for i in range(MAX_ENDS + 1) for j in range(1 if span.high is None else 2)):
                part = span._replace(low=span.low + early, high=None if span.high is None else span.high - late)
                if part.high is None or goal.cell.implies(part.high - part.low + 1):
                    yield from (part.step("compare", strict=strict) for strict in {False, goal.strict})
        with suppress(NoClosedForm, Inapplicable):
            if not has_sum(value := Closer(self.scope).value(Goal(*goal))):
                yield {"rule": "restate", "value": tree(value)}

    def _by_bounds(self, goal: Signed, terms: list[Term]) -> Iterator[Step]:
        if any(nodes(goal.expr, Limit)):
            yield {"rule": "restate", "value": tree(add(self.ring.zero, *(term.expression() for term in terms)))}
            return
        yield from bound_steps(goal)
        if len(terms) == 2 and any(term.powers for term in terms) and not _moving_gammas(terms[0] / terms[1]):
            left = [term for term in terms if Signer(goal.cell).term(term) == POSITIVE]
            yield from ({"rule": "logarithms", "left": tree(term.expression())} for term in left)

    def _ascents(self, goal: Signed, terms: list[Term], free: list[int]) -> Iterator[Step]:
        """By the difference, or by the ratio of one of the terms. The induction starts where its step seems to hold."""
        for v in (v for v in free if v in self.ring.integers):
            lows = [x - x.slope(v) for x in integer_bounds(goal.cell) if x.slope(v).constant > 0]
            ratios = (rational(term / term.shifted({v: -1})) for term in terms if lows)
            for ratio in dict.fromkeys([self.ring.one] * bool(lows) + [x.expression() for x in ratios if x]):
                for strict in sorted({False, goal.strict}):
                    fields = {"variable": self.ring.names[v], "ratio": tree(ratio), "strict": strict}
                    for start in range(MAX_STARTS if len(lows) == 1 else 2):
                        step = {"rule": "ascend", "where": [tree(x - start) for x in lows], **fields}
                        with suppress(Cases, Inapplicable):
                            if not any(map(_seems_false, apply(goal, step, self.scope)[-2:])):  # type: ignore[arg-type]
                                yield step
                                break

    def _descents(self, goal: Signed, terms: list[Term], free: list[int]) -> Iterator[Step]:
        """Toward the limit: of the expression itself, or of its ratio to one of two terms."""
        ring, signer = self.ring, Signer(goal.cell)
        sizes = (x for term in terms for x in (term, -term) if len(terms) == 2 and signer.term(x) == POSITIVE)
        scales = [ring.one, *(reciprocal(term.expression(), ring) for term in sizes)]
        for v in (v for v in free if v in ring.integers or v in ring.parameters):
            if all(form.slope(v).constant >= 0 for form, _ in goal.cell.inequalities):
                yield from ({"rule": "descend", "variable": ring.names[v], "scale": tree(scale)} for scale in scales)
