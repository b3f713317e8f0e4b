"""A claim f = g + O(h) at fixed values of its other symbols: whether (f - g)/h stays bounded."""

import sympy

from ...arithmetic import working_precision
from ...errors import OutOfScope, Undefined
from ...evaluation import Formula
from ...evaluation.analysis import is_bounded
from ...evaluation.nodes import is_a_count
from ...notation import BigO
from ..statements.claims import Claim
from ..statements.translation import name_of
from .comparing import PRECISIONS, Comparison, Outcome, Values

# The assumptions must still hold at this value of the variable. They are linear, so they then hold from there on.
FAR = sympy.Integer(10) ** 100


class ErrorTerm:
    """An equation with terms `BigO` in one variable on one side, which may have factors."""

    def __init__(self, claim: Claim, lhs: sympy.Expr, rhs: sympy.Expr) -> None:
        terms = {term: sympy.Dummy() for term in sympy.Tuple(lhs, rhs).atoms(BigO)}
        difference = (lhs - rhs).xreplace(terms)
        bound = sympy.Add(*(abs(difference.diff(mark) * term.args[0]) for term, mark in terms.items()))
        variables = {term.args[1] for term in terms}
        is_linear = not bound.has(BigO, *terms.values())
        inside = any(big.has(BigO) for big in (lhs - rhs).atoms(sympy.Sum, sympy.Product, sympy.Integral, sympy.Limit))
        if claim.relation != "=" or len(variables) > 1 or (lhs.has(BigO) and rhs.has(BigO)) or inside or not is_linear:
            raise OutOfScope("a term O() can be tested only as a term of one side of an equation")
        (variable,) = variables
        self.claim, self.name = claim, name_of(variable)
        self.is_whole = self.name in claim.integers or is_a_count(variable, difference)
        self.ratio = Formula(difference.xreplace(dict.fromkeys(terms.values(), sympy.S.Zero)) / bound)

    def others(self, values: Values) -> Values:
        return {name: value for name, value in values.items() if name != self.name}

    def compare(self, values: Values) -> Comparison:
        claim, far = self.claim, {**values, self.name: FAR}
        point = {symbol: far[name_of(symbol)] for symbol in claim.free}
        for each in claim.assumptions:
            if self.name in map(name_of, each.free_symbols) and (
                claim.leaves_gaps(each) or each.xreplace(point) is not sympy.true
            ):
                raise OutOfScope(f"{self.name} cannot grow freely under the assumptions")
        x = sympy.Dummy(self.name, **({"integer": True} if self.is_whole else {}))
        try:
            with working_precision(PRECISIONS[0]):
                holds = is_bounded(self.ratio.value({**values, self.name: x}), x)
        except Undefined as error:  # The bound may be zero, with the claim true.
            raise OutOfScope(str(error)) from None
        reason = f"the difference of the sides, divided by its stated order, is not bounded as {self.name} grows"
        return Comparison(Outcome.EXACT) if holds else Comparison(Outcome.FAILS, reason)
