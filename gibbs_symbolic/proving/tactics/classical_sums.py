"""Writing a finite sum by the classical ones whose terms are not hypergeometric: Abel's, Rothe's and sums of powers."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice, permutations, product
from typing import NamedTuple

from ...checker.citing import instance
from ...checker.rules import Step
from ...checker.theorems import THEOREMS
from ...errors import Inapplicable
from ...summation.absorb import expression, regular_total
from ...summation.shifts import fraction
from ...summation.sliding import moving_bases, moving_functions
from ...summation.zeilberger import Problem, telescoper
from ...terms.cases import Cases, Goal
from ...terms.cells import Cell
from ...terms.collect import combined
from ...terms.expressions import body_at, flatten, mul, nodes, variables_of
from ...terms.normal_form import Reader
from ...terms.polynomials import Poly
from ...terms.sequences import rules_of
from ...terms.syntax import Entry, Gamma, Sum
from ...terms.term import Term
from ..statements.json_trees import tree
from .known_series import free_part
from .regions import ensure, interior
from .sum_ranges import SumRange, ranges_of
from .telescoping import Reducer


class Instance(NamedTuple):
    """A theorem at some arguments. Its index is ``sign * k + offset``, for the index k of the goal's sum."""

    name: str
    arguments: list[Poly]
    sign: int
    offset: Poly


def _convolutions(name: str, first: Poly, second: Poly, low: Poly, high: Poly, k: int) -> Iterator[Instance]:
    """Two factors hold `first` and `second`, whose total is free of k, and a binomial ends at low and high."""
    for sign, start, x, y in ((1, low, first, second), (-1, high, second, first)):
        for j in range(2):
            at = {k: start + sign * j}
            arguments = [high - low - j, x.substitute(at), y.substitute(at), x.slope(k) * sign]
            yield Instance(name, arguments, sign, at[k] * -sign)


def _instances(term: Term, span: SumRange) -> Iterator[list[Instance]]:
    """Sets of instances, of which the term may be a combination."""
    k, index = span.variable, term.ring.variables[span.variable]
    bases = [base for base in moving_bases(term, k) if base.degree(k) == 1]
    below = [x for x, exponent in term.gammas() if exponent < 0 and x.is_integer]
    lows = [index - x + 1 for x in below if x.slope(k).whole == 1]
    highs = [index + x - 1 for x in below if x.slope(k).whole == -1]
    if len(bases) == 1 and (m := term.powers[bases[0]]).is_integer and k not in m.variables:
        x, m = bases[0] / bases[0].slope(k), m + term.factors.get(bases[0], 0)
        degree = sum(poly.degree(k) * e for poly, e in term.polys() if e > 0 and poly is not bases[0])
        ends = [("differences", low, high - low) for low, high in product(lows, highs)]
        for name, low, n in ends or [("faulhaber", span.low, high - span.low + 1) for high in [span.high] if high]:
            yield [Instance(name, [n, m + d, x.substitute({k: low})], 1, -low) for d in range(degree + 1)]
    # A base is known only up to a factor, which stands in the term's geometric part.
    rates = (
        Term.of(x) ** power.slope(k).offset
        for x, power in term.powers.items()
        if isinstance(x, Poly) and x not in bases
    )
    top, bottom = map(term.ring.poly, fraction(reduce(Term.__mul__, rates, Term(term.ring))))
    for low, high in product(lows, highs):
        if not (bases or (top * bottom).is_constant):
            yield [Instance("binomial", [high - low - j, top, bottom], 1, -low - j) for j in range(3)]
        for a, b in permutations(bases, 2):
            slopes = [term.powers[a].slope(k).whole, term.powers[b].slope(k).whole]
            if slopes == [1, -1] and not (a * top + b * bottom).slope(k):
                yield list(_convolutions("abel", a * top, b * bottom, low, high, k))
        above = [x for x, exponent in term.gammas() if exponent > 0 and x.slope(k).has_parameters]
        for a, b in permutations(above, 2):
            if not (a + b).slope(k) and Gamma((a - index + low).base) in (Gamma(x.base) for x, _ in term.gammas()):
                nearby = ((a - i, b - j) for i, j in product((0, 1), repeat=2))
                yield [each for x, y in nearby for each in _convolutions("rothe", x, y, low, high, k)]


def _summand(one: Instance, span: SumRange, cell: Cell) -> Term | None:
    """The term of the theorem's sum, in the goal's index and well inside its range."""
    (((coefficient, node),), _) = flatten(THEOREMS[one.name].sides(span.variable, *one.arguments)[0], cell)
    body = body_at(node, cell.ring.variables[span.variable] * one.sign + one.offset)
    terms = Reader(interior(span.inside(cell))).terms(mul(coefficient, body))
    return terms[0] if len(terms) == 1 else None


def _plan(goal: Goal, span: SumRange, term: Term, instances: list[Instance], reducer: Reducer) -> list[Step]:
    k, cell, usable = span.variable, goal.cell, []
    for one in instances:
        with suppress(Cases, Inapplicable, ValueError):
            if (known := _summand(one, span, cell)) and k not in variables_of(
                expression(scale := free_part(term / known, k))
            ):
                usable.append((one, known * scale, scale))
    found = telescoper([Problem([*([known] for _, known, _ in usable), [term]])], k, cell) if usable else None
    plan: list[Step] = []
    for (one, _, scale), c in zip(usable, found.coefficients, strict=False) if found else ():
        if not c:
            continue
        multiple = regular_total(cell.ring, [-scale * Term.of(c) / Term.of(found.coefficients[-1])])  # type: ignore[union-attr]
        if not all(ensure(cell, form - 1) for form in THEOREMS[one.name].conditions(*one.arguments)):
            return []
        left, right = instance(one.name, one.arguments, cell)
        Reader(cell).terms(mul(multiple, right))  # This asks for the cases in which a divisor is zero.
        plan.append(
            {"rule": "cite", "name": one.name, "arguments": list(map(tree, one.arguments)), "multiple": tree(multiple)}
        )
        goal = reducer.after(plan[-1], goal)
        if isinstance(left, Sum) and (one.sign < 0 or one.offset):
            added = next(each for each in reversed(ranges_of(goal)) if each.low is left.low and each.high is left.high)
            low, high = [(end - one.offset) * one.sign for end in left.ends][:: one.sign]
            sums = [[position, one.sign, tree(one.offset)] for position in added.parts]
            plan.append(added._replace(low=low, high=high).step("gather") | {"sums": sums})
            goal = reducer.after(plan[-1], goal)
    return plan


def classical_sums(goal: Goal, reducer: Reducer) -> Iterator[list[Step]]:
    """Steps that cite theorems, and turn their sums so that these cancel one of the goal's, term by term."""
    for span in (span for span in ranges_of(goal) if span.high is not None):
        for term in combined(Reader(span.inside(goal.cell)).terms(span.summand)):
            for instances in () if moving_functions(term, span.variable) else _instances(term, span):
                if plan := _plan(goal, span, term, instances, reducer):
                    yield plan


def definitions(goal: Goal) -> Iterator[Step]:
    """A step that writes a named sequence as the sum that defines it."""
    names = (entry.head for entry in nodes(goal.expr, Entry) if rules_of(entry).definition)
    return ({"rule": "define", "name": name} for name in islice(names, 1))
