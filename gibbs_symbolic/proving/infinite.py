"""Steps for infinite series: comparison with a known one, and the limit in a parameter."""

from collections.abc import Iterator
from contextlib import suppress

from ..checker.series import known_series
from ..errors import GibbsError
from ..summation.absorb import expression, regular_total
from ..summation.gosper import polynomial_part, term_ratio
from ..summation.hypergeometric import gamma_product, linear_factors
from ..summation.shifts import fraction
from ..summation.zeilberger import Problem, telescoper
from ..terms.cases import Goal
from ..terms.cells import Cell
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


def _taylor(term: Term, ratio: Term, k: int) -> Iterator[tuple[str, list[Poly]]]:
    ring = term.ring
    top, bottom = (coefficients(raw, k) for raw in fraction(ratio))
    z = ring.poly(top[-1], bottom[-1])
    starts = [key[1] - ring.variables[k] for key, e in term.functions("gamma") if e > 0 and k in key[1].variables]
    if not ring.poly(bottom[-1]).is_constant or any(k in a.variables for a in starts):
        return
    if len(top) < len(bottom):
        yield "exp", [z]
    elif z is not ring.one:
        yield from [("binomial", [z, a]) for a in starts[:1] if not a.is_integer] if starts else [("log", [z])]


def _gauss(term: Term, ratio: Term, k: int) -> Iterator[tuple[str, list[Poly]]]:
    """Where the ratio, less that of a polynomial, is (k + a)(k + b)/((k + c)(k + 1)) after a shift of k."""
    part = polynomial_part(ratio, k)
    rate, roots = linear_factors(ratio * part / part.shifted({k: 1}), k) or (ratio, [])
    above, below = ([x - term.ring.variables[k] for x, e in roots for _ in range(e * sign)] for sign in (1, -1))
    if rate.scale == 1 and not rate.factors and len(above) == len(below) == 2:
        for c, whole in (below, below[::-1]):
            if whole.whole is not None:
                yield "gauss", [x - whole + 1 for x in (*above, c)]


def series_steps(goal: Goal, gauss: bool = False) -> Iterator[Step]:
    """Where a series is one that telescopes plus a multiple of a Taylor series, or else of Gauss's."""
    ring = goal.cell.ring
    for block in (block for block in blocks(goal) if block.high is None):
        k = block.variable
        for term in combined(list(map(canonical, Reader(block.inside(goal.cell)).terms(block.summand)))):
            ratio = term_ratio(term, k)
            for name, arguments in (_gauss if gauss else _taylor)(term, ratio, k) if ratio else ():
                low, known, _ = known_series(name, k, arguments)
                with suppress(GibbsError):
                    for basic in map(canonical, Reader(goal.cell.between(k, low, None)).terms(known)):
                        if multiple := _multiple(term, basic, k, goal.cell):
                            fields = {"name": name, "arguments": list(map(tree, arguments))}
                            yield {"rule": "series", **fields, "multiple": tree(regular_total(ring, [multiple]))}


def _multiple(term: Term, basic: Term, k: int, cell: Cell) -> Term | None:
    """The c, free of k and not zero, for which term - c * basic telescopes."""
    multiple = free_part(term / basic, k)
    found = (
        None
        if k in variables_of(expression(multiple))
        else telescoper([Problem([[basic * multiple], [term]])], k, cell)
    )
    if found is None or not found.coefficients[0]:
        return None
    return -multiple * Term.of(found.coefficients[0]) / Term.of(found.coefficients[1])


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
