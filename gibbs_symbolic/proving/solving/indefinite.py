"""Indefinite sums, and the proof that one has no hypergeometric closed form."""

from ...summation.gosper import term_ratio
from ...summation.shifts import has_wide_gap
from ...summation.zeilberger import Problem, telescoper
from ...terms.cases import integer_bounds
from ...terms.cells import Cell
from ...terms.collect import combined
from ...terms.expressions import variables_of
from ...terms.polynomials import Poly
from ...terms.syntax import Gamma, Sum
from .simpler_sums import summand_of

# A cell that holds points this far from its whole boundary is taken to be unbounded.
FAR = 10**30


def free_ends(node: Sum) -> list[Poly]:
    """The limits that some variable moves without touching the summand. A sum that has one is indefinite."""
    return [end for end in node.ends if {*end.variables} - variables_of(node.body)]


def has_no_antidifference(node: Sum, cell: Cell) -> bool:
    """Whether Gosper's algorithm, which is complete, fails on a summand that is not zero far into the range.

    That rules out a closed form only if some variable adds one term at a time, at one end and to nothing else.
    """
    movers = variables_of(*free_ends(node)) - variables_of(node.body)
    if node.high is None or not any(
        {abs(x.slope(v).constant) for x in (node.low, node.high)} == {0, 1} for v in movers
    ):
        return False
    span, terms = summand_of(node, cell)
    k, terms = span.variable, combined(terms)
    ratio = term_ratio(terms[0], k) if len(terms) == 1 else None
    if ratio is None or has_wide_gap(ratio, k):
        return False
    if not all(isinstance(key, Gamma) for key, _ in terms[0].functions()):
        return False
    support = (x.substitute({k: end}) for x, _ in terms[0].gammas() if x.is_integer for end in free_ends(node))
    far = cell.given(*(form - FAR for form in (*integer_bounds(cell), node.high - node.low, *support)))
    return not far.is_empty and telescoper([Problem([terms])], k, cell) is None
