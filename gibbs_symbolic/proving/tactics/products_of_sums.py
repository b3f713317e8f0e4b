"""Goals that hold a product of sums, or a sum over a power of a partial sum."""

from collections.abc import Iterator

from ...checker.rules import Step
from ...summation.absorb import regular_total
from ...summation.sliding import moving_functions
from ...summation.zeilberger import Problem, telescoper
from ...terms.cases import Goal
from ...terms.collect import combined
from ...terms.expressions import add, body_at, flatten, has_sum, integers_in, mul, substitute, subtract, variables_of
from ...terms.normal_form import Reader
from ...terms.polynomials import Poly
from ...terms.syntax import Expr, Power, Sum
from ...terms.term import Term
from ..refuting.points import bounds
from .induction import induction_step
from .inner_sums import factored_out
from .operators import Operator, conditions
from .sum_ranges import ranges_of


def has_product_of_sums(goal: Goal) -> bool:
    return any(has_sum(coefficient) for coefficient, _ in flatten(*goal)[0])


def partial_sum_inductions(goal: Goal) -> Iterator[Step]:
    """Where a variable only lengthens sums, the difference of two values in a row cancels by algebra."""
    ring, parts = goal.cell.ring, flatten(*goal)[0]
    for v in integers_in(goal.expr, ring):
        low = bounds(goal.cell, v)[0]
        if low is not None and not any(v in variables_of(node.body, node.low) for _, node in parts):
            operator = Operator([{}, {v: -1}], [ring.one, ring.minus_one], [])
            if (where := conditions(operator, goal.cell)) is not None:
                yield induction_step(operator, ring.variables[v] - int(low // 1), where)


def summation_by_parts(goal: Goal) -> Iterator[Step]:
    """Telescope away the powers of a partial sum T(k), from the highest down. The terms free of it remain."""
    ring = goal.cell.ring
    for span in ranges_of(goal):
        k, inside = span.variable, span.inside(goal.cell)
        reader = Reader(inside)
        terms = reader.terms(factored_out(span.summand))
        if all(e < 2 for term in terms for _, e in term.of_kind(Sum)):  # Exchanging the sums is then the shorter way.
            continue
        match list({key for term in terms for key in moving_functions(term, k)}):
            case [Sum(high=Poly() as high) as total] if high.slope(k) is ring.one and k not in variables_of(
                total.low, total.body
            ):
                pass
            case _:
                continue
        if found := _by_parts(terms, total, body_at(total, high), k, reader):
            earlier = total._replace(high=high - 1)
            g = add(*(mul(part, Power(earlier, ring.number(power))) for part, power in found[0]))
            yield span.telescope(g, regular_total(ring, found[1]))


def _by_parts(
    terms: list[Term], total: Sum, last: Expr, k: int, reader: Reader
) -> tuple[list[tuple[Expr, int]], list[Term]] | None:
    """The coefficients of the powers of T(k - 1) in an antidifference, and the remainder.

    Each coefficient is known up to a constant, which is chosen so that the next one exists.
    """
    ring, parts = reader.ring, []

    def difference(coefficient: Expr, power: int) -> list[Term]:
        """What ``coefficient(k) T(k - 1)^power`` takes from the summand, in T(k)."""
        now = mul(coefficient, Power(subtract(total, last, ring), ring.number(power)))
        ahead = mul(substitute(coefficient, {k: ring.variables[k] + 1}), Power(total, ring.number(power)))
        return reader.terms(subtract(now, ahead, ring))

    for power in range(max(term.factors.get(total, 0) for term in terms), 0, -1):
        totals = [difference(ring.one, power + 1), terms]
        tops = [[term.without(total) for term in each if term.factors.get(total) == power] for each in totals]
        if (found := telescoper([Problem(tops)], k, reader.cell)) is None:
            return None
        constant, divisor = map(Term.of, found.coefficients)
        for coefficients, e in (([constant], power + 1), (found.antidifferences[0], power)):
            parts.append((regular_total(ring, [each / divisor for each in coefficients if each.scale]), e))
            terms = combined(terms + difference(*parts[-1]))
    return (parts, terms) if parts else None
