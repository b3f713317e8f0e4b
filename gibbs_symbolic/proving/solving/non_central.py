"""The binomial convolution of a Stirling number with a rising factorial, which is a non-central Stirling number."""

from contextlib import suppress

from ...errors import Inapplicable
from ...summation.absorb import expression
from ...terms.cases import Cases
from ...terms.cells import Cell
from ...terms.collect import combined
from ...terms.expressions import mul, variables_of
from ...terms.normal_form import Reader
from ...terms.sequences import STIRLING, rules_of
from ...terms.syntax import Binomial, Entry, Expr, Rising, Sum
from .simpler_sums import summand_of


def as_non_central(node: Sum, cell: Cell) -> Expr | None:
    """The sum over s of ``C(n, s) (x)_(n-s) S(s, j, alpha, r)`` is ``S(n, j, alpha, r - x)``."""
    (span, terms), n = summand_of(node, cell), node.high
    entries = [entry for term in terms for entry, _ in term.of_kind(Entry) if span.variable in variables_of(entry)]
    if n is None or len(terms) != 1 or len(entries) != 1 or rules_of(entries[0]) is not STIRLING:
        return None
    (term,), (entry,), s = terms, entries, cell.ring.variables[span.variable]
    row, j, alpha, r, step = entry.arguments
    if row is not s or not cell.implies(j - node.low):
        return None
    for x in (top - n + s for top, exponent in term.gammas() if exponent > 0):  # (x)_(n-s) has Gamma(x + n - s) on top.
        if span.variable not in variables_of(x, j, alpha, r):
            with suppress(Cases, Inapplicable):
                for known in Reader(span.inside(cell)).terms(mul(Binomial(n, s), Rising(x, n - s, s.ring.one), entry)):
                    if span.variable not in variables_of(multiple := expression(combined([term / known])[0])):
                        return mul(multiple, entry._replace(arguments=(n, j, alpha, r - x, step)))
    return None
