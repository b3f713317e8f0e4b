"""Series that equal their limit in a parameter, as Gauss's does."""

from collections.abc import Iterator

from ...checker.rules import Step
from ...summation.absorb import expression
from ...summation.hypergeometric import gamma_product
from ...terms.cases import Goal
from ...terms.expressions import substitute, variables_of
from ...terms.normal_form import Reader
from ...terms.term import Term
from ..statements.json_trees import tree
from .operators import Operators
from .sum_ranges import ranges_of, shared_ranges


def far_limit_steps(goal: Goal) -> Iterator[Step]:
    """Where the series obey a recurrence of first order in a variable that may grow without bound."""
    ring, cell = goal.cell.ring, goal.cell
    if any(span.high is not None for span in shared_ranges(goal)):
        return
    for span in ranges_of(goal):
        if not Reader(cell).terms(substitute(span.summand, {span.variable: span.low})):
            yield span._replace(low=span.low + 1).step("gather")  # The limit is taken relative to the first term.
            return
    operators = Operators(goal)
    for v in sorted(v for v in variables_of(goal.expr) if v in ring.parameters or v in ring.integers):
        if all(form.slope(v).constant >= 0 for form, _ in cell.inequalities):
            operator = operators.find([{v: 1}, {}])
            if operator is not None and len(operator.shifts) == 2:
                here, ahead = map(Term.of, operator.coefficients)
                if (scale := gamma_product(-ahead / here, v)) is not None:
                    yield {"rule": "far_limit", "variable": ring.names[v], "scale": tree(expression(scale))}
