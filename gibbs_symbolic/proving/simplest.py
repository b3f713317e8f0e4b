"""`simplify` and `closed_form`, whose results are fit for a paper."""

from contextlib import suppress
from typing import Any

import sympy

from ..errors import GibbsError
from ..terms.deadline import seconds, time_left, time_limit
from .closed_forms import proved_form
from .prover import TIMEOUT
from .simplifying.layout import shortest
from .simplifying.poles import adds_poles
from .simplifying.simplifier import Simplifier
from .statements.arguments import conditions_of, expression_of
from .statements.claims import Claim
from .statements.domains import Domain, in_symbols


def simplify(expr: Any, assuming: Any = (), timeout: float | None = TIMEOUT) -> Any:
    """The shortest form that is proved equal on the whole domain; the expression itself if none is shorter.

    >>> simplify("rising(x, n) (x + n) n! / (k! (n - k)!)", "0 <= k <= n")
    binomial(n, k)*rising(x, n + 1)
    """
    expr = expression_of(expr, "expr")
    if not isinstance(expr, sympy.Expr):
        raise GibbsError(f"expr must be an expression, not the statement {expr}")
    claim = Claim(expr, sympy.S.Zero, list(conditions_of(assuming, {x.name: x for x in expr.free_symbols})))
    claim.cell()
    with time_limit(seconds(timeout)):
        forms = [expr]
        if expr.has(sympy.Sum):
            with suppress(GibbsError):
                forms.append(proved_form(expr, claim.assumptions, min(time_left(), TIMEOUT) / 4).statement.rhs)
        return shortest(expr, *(_simplest(form, claim, expr) for form in forms))


def closed_form(expr: Any, assuming: Any = (), timeout: float | None = TIMEOUT) -> Any:
    """An expression proved equal to this one, without its sums or with simpler ones.

    Raises `NoClosedForm` if it is proved that no hypergeometric one exists, and `ClosedFormNotFound` otherwise.

    >>> from sympy import Sum, binomial, symbols
    >>> n, k = symbols("n k", integer=True, nonnegative=True)
    >>> closed_form(Sum(binomial(n, k) ** 2, (k, 0, n)))
    binomial(2*n, n)
    """
    with time_limit(seconds(timeout)):
        expr, value = proved_form(expr, assuming, timeout).statement.args
        return _simplest(value, Claim(expr, sympy.S.Zero, assuming), keeps_terms=True)


def _simplest(expr: sympy.Expr, claim: Claim, first: sympy.Expr | None = None, keeps_terms: bool = False) -> sympy.Expr:
    """The simplest form on the claim's domain, or the ``first`` form if that has fewer poles."""
    indices = {index.name for big in expr.atoms(sympy.Sum, sympy.Product) for index in big.variables}
    whole = {*claim.integers} | (indices - {*claim.symbols})
    symbols = [x for x in sympy.Tuple(expr, *claim.free).atoms(sympy.Symbol) if type(x) is sympy.Symbol]
    ours = {
        x: sympy.Symbol(x.name, integer=True) if x.name in whole else sympy.Symbol(x.name, real=True) for x in symbols
    }
    if any(x.is_extended_real is False or not x.is_commutative for x in symbols):
        return expr
    domain = Domain().given(*(in_symbols(each, ours) for each in claim.assumptions))
    written = _evaluated(in_symbols(expr, ours))
    if first is not None and first != expr and adds_poles(in_symbols(first, ours), written, domain):
        return first
    theirs = {ours[x]: x for x in (*symbols, *claim.lhs.free_symbols) if x in ours}
    return in_symbols(Simplifier(keeps_terms).simplified(written, domain), theirs)


def _evaluated(expr: Any) -> Any:
    """Text is read as it is written. This has its sums and products flat, as SymPy would build them."""
    return expr.func(*map(_evaluated, expr.args)) if expr.is_Add or expr.is_Mul or expr.is_Pow else expr
