"""Steps for infinite series: comparison with a Taylor series, and the limit in a parameter."""

from collections.abc import Iterator

from ..checker.series import taylor_series
from ..summation.absorb import expression, regular_total
from ..summation.gosper import term_ratio
from ..summation.hypergeometric import gamma_product
from ..summation.shifts import fraction
from ..summation.zeilberger import Problem, telescoper
from ..terms.cases import Goal
from ..terms.collect import canonical, combined
from ..terms.expressions import substitute, variables_of
from ..terms.polynomials import Poly, coefficients
from ..terms.reader import Reader
from ..terms.term import Term
from .operators import Operators
from .ranges import Step, blocks, singles
from .trees import tree


def free_part(term: Term, k: int) -> Term:
    """The term without its polynomial factors in k, and with nearby gammas in k cancelled."""
    (term,) = combined([term])
    term.factors = {key: e for key, e in term.factors.items() if not (isinstance(key, Poly) and k in key.variables)}
    return term


def taylor_steps(goal: Goal) -> Iterator[Step]:
    """Where a series is a multiple of a Taylor series plus one that telescopes."""
    ring = goal.cell.ring
    for block in blocks(goal):
        k = block.variable
        terms = Reader(block.inside(goal.cell)).terms(block.summand) if block.high is None else []
        for term in combined(list(map(canonical, terms))):
            if (ratio := term_ratio(term, k)) is None:
                continue
            top, bottom = (coefficients(raw, k) for raw in fraction(ratio))
            if not ring.poly(bottom[-1]).is_constant:
                continue
            z, moving = (
                ring.poly(top[-1], bottom[-1]),
                [key[1] for key, e in term.functions("gamma") if e > 0 and k in key[1].variables],
            )
            name = "exp" if len(top) < len(bottom) else "binomial" if moving else "log"
            a = moving[0] - ring.variables[k] if moving else ring.zero
            if (
                k in a.variables
                or (name != "exp" and z is ring.one)
                or (name == "binomial" and not (a - a.integer_part))
            ):
                continue
            low, known, _ = taylor_series(name, k, z, a)
            (basic,) = Reader(goal.cell.between(k, low, None)).terms(known)
            multiple = free_part(term / basic, k)
            if k in variables_of(expression(multiple)):
                continue
            found = telescoper([Problem([[basic * multiple], [term]])], k, goal.cell)
            if found and found.coefficients[0]:
                multiple *= -Term.of(found.coefficients[0]) / Term.of(found.coefficients[1])
                fields = {"series": name, "z": tree(z), "a": tree(a), "multiple": tree(regular_total(ring, [multiple]))}
                yield {"rule": "taylor", **fields}


def far_limit_steps(goal: Goal) -> Iterator[Step]:
    """Where the series obey a recurrence of first order in a variable that may grow without bound."""
    ring, cell = goal.cell.ring, goal.cell
    if any(block.high is not None for block in blocks(goal)):
        return
    for block in singles(goal):
        if not Reader(cell).terms(substitute(block.summand, {block.variable: block.low})):
            yield block._replace(low=block.low + 1).step("gather")  # The limit is taken relative to the first term.
            return
    operators = Operators(goal)
    for v in sorted(v for v in variables_of(goal.expr) if v in ring.parameters[:-1] or v < ring.open.stop):
        if all(form.slope(v).constant >= 0 for form, _ in cell.inequalities):
            operator = operators.find([{v: 1}, {}])
            if operator is not None and len(operator.shifts) == 2:
                here, ahead = map(Term.of, operator.coefficients)
                if (scale := gamma_product(-ahead / here, v)) is not None:
                    yield {"rule": "far_limit", "variable": ring.names[v], "scale": tree(expression(scale))}
