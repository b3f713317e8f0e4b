"""`asymptotic`: the first terms of an expression as one variable grows, with a proved order of the rest."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from itertools import product
from typing import Any

import sympy

from ..checker.limit_rules import outermost
from ..checker.statements import Scope, read_statement
from ..errors import GibbsError, Inapplicable, OutOfScope
from ..notation import BigO
from ..terms.cases import Cases, Goal, Split, forced, integer_bounds
from ..terms.cells import Cell
from ..terms.collect import residual
from ..terms.deadline import OutOfTime, seconds, time_limit
from ..terms.eventually import Unordered
from ..terms.expansions import Expander
from ..terms.expressions import add, body_at, fresh_index, variables_of
from ..terms.polynomials import Poly
from ..terms.scales import Expansion, Scale
from ..terms.syntax import Expr, Limit, Sum
from ..terms.term import Term
from ..text import latex, symbols_in
from .piecewise import by_cases
from .prover import TIMEOUT, decide
from .solving.tidy import tidy
from .statements.arguments import conditions_of, expression_of
from .statements.claims import Claim
from .statements.domains import in_symbols
from .statements.json_trees import tree
from .statements.translation import name_of
from .tactics.limits import closing_step

MAX_TERMS = 20
# The series are taken this much further than the terms asked for, in case the first ones cancel.
SPARE_ORDERS = 6
COUNTS = frozenset("ijklmnrs")


@dataclass(frozen=True)
class Asymptotic:
    """As `variable` grows and all else is fixed, the expression is `expr` plus O(`error`). `certificate` proves that.

    `terms` holds the terms of `expr`, the largest first. `whole` names the letters that had to be taken as integers.
    """

    variable: sympy.Symbol
    terms: tuple[sympy.Expr, ...]
    error: sympy.Expr
    certificate: dict[str, Any] = field(hash=False)
    domain: str
    conditions: tuple[str, ...]
    whole: tuple[str, ...] = ()

    @property
    def expr(self) -> sympy.Expr:
        return sympy.Add(*self.terms)

    def _written(self, show: Any, rest: str) -> str:
        texts = [f"({show(x)})" if x.is_Add else show(x) for x in self.terms] + [rest] * (self.error != 0)
        signed = (f" - {text[1:].lstrip()}" if text[0] == "-" else f" + {text}" for text in texts[1:])
        return "".join([*texts[:1], *signed]) or "0"

    def __repr__(self) -> str:
        note = f", for whole {', '.join(self.whole)}" if self.whole else ""
        return f"{self._written(str, f'O({self.error})')} as {self.variable} -> oo{note}"

    def _repr_latex_(self) -> str:
        text = self._written(latex, rf"O\left({latex(self.error)}\right)")
        note = rf",\quad {', '.join(self.whole)} \in \mathbb{{Z}}" if self.whole else ""
        return rf"$\displaystyle {text},\quad {latex(self.variable)} \to \infty{note}$"


def asymptotic(expr: Any, n: Any, terms: int = 1, assuming: Any = (), timeout: float | None = TIMEOUT) -> Asymptotic:
    """The first terms of an expression as `n` grows, and a proved order of the rest.

    >>> asymptotic("sum(theta/(theta + i), i, 0, n - 1)", "n", terms=2, assuming="theta > 0")
    theta*log(n) - theta*polygamma(0, theta) + O(1/n) as n -> oo
    """
    expr = expression_of(expr, "expr")
    if not isinstance(expr, sympy.Expr):
        raise GibbsError(f"expr must be an expression, not {expr}")
    if isinstance(terms, bool) or not isinstance(terms, (int, sympy.Integer)) or not 0 <= terms <= MAX_TERMS:
        raise GibbsError(f"terms must be a whole number from 0 to {MAX_TERMS}, not {terms!r}")
    name = name_of(n) if isinstance(n, sympy.Symbol) else n
    if (variable := next((x for x in expr.free_symbols if name_of(x) == name), None)) is None:
        raise GibbsError(f"n must be one of the expression's symbols {sorted(map(str, expr.free_symbols))}, not {n!r}")
    conditions = list(conditions_of(assuming, symbols_in([expr])))
    try:
        with time_limit(seconds(timeout)):
            return _for_counts_at_least(expr, variable, conditions, int(terms))
    except OutOfTime:
        raise OutOfScope("no expansion found: out of time; a larger timeout may find one") from None
    except (Inapplicable, RecursionError) as error:
        raise OutOfScope(f"no expansion found: {error}") from None


def _for_counts_at_least(expr: sympy.Expr, n: sympy.Symbol, conditions: list[Any], count: int) -> Asymptotic:
    """The expansion; or, if that needs an assumption, the one for whole values of the letters that usually count."""
    claim = Claim(expr, BigO(1, n), conditions)
    try:
        return _asymptotic(claim, n, count)
    except OutOfScope as error:
        letters = [x for x in expr.free_symbols - {n} if x.name in COUNTS and x == sympy.Symbol(x.name)]
        whole = {x: sympy.Symbol(x.name, integer=True) for x in letters if x.name not in claim.integers}
        if not whole:
            raise
        expr, *conditions = (in_symbols(each, whole) for each in (expr, *conditions))
        try:
            found = _asymptotic(Claim(expr, BigO(1, n), conditions), n, count)
        except OutOfScope:
            raise error from None
    *terms, rest = (x.xreplace({ours: theirs for theirs, ours in whole.items()}) for x in (*found.terms, found.error))
    return replace(found, terms=tuple(terms), error=rest, whole=tuple(sorted(x.name for x in whole)))


def _asymptotic(claim: Claim, n: sympy.Symbol, count: int) -> Asymptotic:
    (limit, _), cell, scope = read_statement(claim.statement())
    goal = Goal(limit, cell)
    while (cases := forced(goal.cell)) and len(parts := cases.of(goal)) == 1:
        (goal,) = parts
    limit, cell = goal
    if not isinstance(limit, Limit):
        raise GibbsError("assuming must not exclude single values here: give bounds instead")
    k = fresh_index(limit, cell)
    expander = Expander(cell, k, limit.real)
    try:
        found, rest = _first_terms(_closed_body(limit, k, cell, scope), expander, count)
    except Unordered as doubt:
        raise OutOfScope(_needed(claim, doubt.form, f"{doubt}", strict=True)) from None
    except Split as cases:
        raise OutOfScope(_needed(claim, cases.form, "cases that differ", strict=False)) from None
    except Cases:
        raise OutOfScope("the expansion depends on the remainder of another integer: fix that integer") from None
    terms = tuple(_coefficient(total, claim, cell) * _size(scale, n, claim) for scale, total in found)
    total, verdict, error = sympy.Add(*terms), None, sympy.S.Zero
    if rest is None:  # The terms are all there are, though perhaps only from some point on.
        rest = (found[-1][0] if found else expander.one).raised_by(-1)
        verdict = decide(claim.about(claim.lhs, total))
    if not verdict:
        error = _size(rest._replace(rate=rest.rate._replace(number=abs(rest.rate.number))), n, claim)
        verdict = decide(claim.about(claim.lhs, total + BigO(error, n)))
    if verdict.certificate is None:
        raise Inapplicable(f"a candidate could not be proved ({verdict.reason})")
    return Asymptotic(n, terms, error, verdict.certificate, verdict.domain, verdict.conditions)


def _needed(claim: Claim, form: Poly, reason: str, strict: bool) -> str:
    factors = [x for x, e in form.factors[1] if e % 2]
    x = claim.expr(tree(form if len(factors) != 1 else factors[0]))
    constant, rest = x.as_coeff_Add()
    if rest.could_extract_minus_sign():
        constant, rest = -constant - (not strict), -rest
    slope, rest = rest.as_coeff_Mul()
    edge = -constant / slope
    choice = f"{rest} {'>' if strict else '>='} {edge} or {rest} < {edge}"
    return f"the expansion needs an assumption, because of {reason}: assume {choice}"


def _closed_body(limit: Limit, k: int, cell: Cell, scope: Scope) -> Expr:
    """With closed forms for the sums that have one."""
    body = body_at(limit, cell.ring.variables[k])
    if (step := closing_step(Goal(limit, cell), scope, lambda goal: by_cases(goal, scope))) is None:
        return body
    values = iter(step["values"])

    def closed(node: Sum) -> Expr:
        return node if k not in variables_of(node) or (value := next(values)) is None else scope.expr(value)

    result: Expr = outermost(body, Sum, closed)
    return result


def _common_bound(scales: list[Scale], below: Scale, expander: Expander) -> Scale | None:
    """Where the largest scale depends on other integers: one of them, taken at the edge where it is largest."""
    for scale, edge in product(scales, integer_bounds(expander.cell)):
        for v in {*edge.variables} & {*scale.exponent.variables}:
            bound = scale._replace(exponent=scale.exponent - edge * scale.exponent.slope(v) / edge.slope(v))
            if expander.falls(bound.times(below, -1)) and all(
                expander.implies(x.times(bound, -1).margin) for x in scales
            ):
                return bound
    return None


def _in_order(x: Expansion, expander: Expander, count: int) -> Iterator[tuple[Scale, list[Term] | None]]:
    """The terms, the largest first, and then the largest error, whose coefficient is `None`."""
    left: dict[Scale, list[Term] | None] = {scale: total for scale, total in x.terms.items() if residual(total)}
    left |= dict.fromkeys(x.errors)
    passed: list[Scale] = []
    while left:
        top = reduce(lambda a, b: b if expander.falls(a.times(b, -1)) else a, left)
        is_largest = all(x == top or expander.falls(x.times(top, -1)) for x in left)
        if 0 < count == len(passed) and not is_largest and (bound := _common_bound(list(left), passed[-1], expander)):
            yield bound, None
            return
        passed.append(top)
        total = left.pop(top)
        for ratio in (scale.times(top, -1) for scale in left):
            if ratio.margin:
                expander.require_positive(ratio.margin, "two terms whose order depends on it")
        yield top, total
        if total is None:
            return


def _first_terms(body: Expr, expander: Expander, count: int) -> tuple[list[tuple[Scale, list[Term]]], Scale | None]:
    """The terms, and the scale of the rest if there is one. That is the next term's, if the next term is found."""
    best, doubt = None, None
    for order in range(max(count, 1), count + SPARE_ORDERS):
        x, found = expander.expansion(body, order), list[tuple[Scale, list[Term]]]()
        try:
            for scale, total in _in_order(x, expander, count):
                if len(found) == count:
                    if total is not None or (best and best[1] == scale):
                        return found, scale
                    best = found, scale
                if total is None:
                    break
                found.append((scale, total))
            else:
                return found, None
        except (Unordered, Split) as error:  # It may be an error that is in the way, and that a higher order removes.
            if doubt is not None and doubt.form is error.form:
                raise
            doubt = error
    if best is None:
        raise doubt or Inapplicable(f"only {len(found)} of its terms can be told from the rest")
    return best


def _size(scale: Scale, n: sympy.Symbol, claim: Claim) -> Any:
    rate = scale.rate.term(scale.logs.ring).expression()
    c, rho, a, b = (claim.expr(tree(x)) for x in (scale.factorials, rate, scale.exponent, scale.logs))
    return n ** (c * n) * (rho * sympy.exp(-c)) ** n * n**a * sympy.log(n) ** b


def _coefficient(total: list[Term], claim: Claim, cell: Cell) -> Any:
    """Tidy, and with polygamma functions for the harmonic numbers of parameters."""
    x = claim.expr(tree(tidy(add(*(term.expression() for term in total)), cell)))

    def polygamma(back: int, y: Any, r: Any = sympy.S.One) -> Any:
        if all(name_of(symbol) in claim.integers for symbol in y.free_symbols):
            return sympy.harmonic(y, r)
        constant = sympy.EulerGamma if r == 1 else sympy.zeta(r)
        value = sympy.polygamma(r - 1, y + 1 - back) / ((-1) ** (r - 1) * sympy.factorial(r - 1))
        return constant + value + (y**-r if back else 0)

    def factored(y: Any) -> Any:
        inert = {each: sympy.Dummy() for each in y.atoms(sympy.Function, sympy.Sum)}
        return sympy.factor(y.xreplace(inert)).xreplace({dummy: each for each, dummy in inert.items()})

    forms = dict.fromkeys(x.replace(sympy.harmonic, partial(polygamma, back)) for back in (0, 1))
    return min([*forms, *map(factored, forms)], key=sympy.count_ops)
