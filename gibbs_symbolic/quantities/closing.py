"""The sums of a derivation, closed one by one from the inside out. Each closed form is a proved lemma."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import sympy
from sympy import Add, Dummy, Expr, Mul, S, Sum, Symbol, binomial, factorial, oo, polygamma
from sympy.core.function import AppliedUndef

from ..errors import GibbsError
from ..notation import rising, stirling
from ..proving import Verdict
from ..proving.closed_forms import proved_form
from ..proving.prover import decide
from ..proving.statements.claims import Claim
from ..proving.statements.domains import Domain, at_least, outermost
from ..terms.deadline import OutOfTime, tick, time_left, time_limit
from .indicators import settled, total, with_named_indices
from .means import as_factorials, terms_of

# The share of the time that is left which one sum may take.
SHARE = 0.25


@dataclass
class Closing:
    """``names`` are the letters that a new index may not have."""

    names: set[str]
    lemmas: list[Verdict] = field(default_factory=list)

    def closed(self, expr: Any, domain: Domain) -> Any:
        """The expression with each sum closed, or made simpler, where that is proved."""
        if not expr.has(Sum):
            return expr
        expr = domain.mapped(expr, self.closed)
        if not isinstance(expr, Sum):
            return expr
        term, limit = outermost(expr)
        if any(call.has(limit[0]) for call in term.atoms(AppliedUndef)):
            return expr
        parts = [each.as_independent(limit[0], as_Add=False) for each in terms_of(term, limit[0])]
        values = [self._proved(inside, limit, domain, _by_connection(inside, *limit)) for _, inside in parts]
        if None not in values:
            return Add(*(outside * value for (outside, _), value in zip(parts, values, strict=True)))
        outside, inside = (S.One, term) if term.has(sympy.Piecewise) else term.as_independent(limit[0], as_Add=False)
        value = None if inside.has(stirling, Sum) else self._proved(inside, limit, domain)
        if value is None or value == total(inside, *limit):
            return expr
        is_simpler = all(outermost(each)[1][1:] == limit[1:] for each in value.atoms(Sum))
        return outside * (self.closed(value, domain) if is_simpler else value)

    def _proved(self, term: Expr, limit: tuple[Any, ...], domain: Domain, *guess: Expr | None) -> Expr | None:
        """The sum's closed form: the guess if there is one, or else whatever the prover finds."""
        if guess == (None,):
            return None
        tick()
        calls = sympy.ordered(sympy.Tuple(term, *limit).atoms(AppliedUndef))
        sizes = {call: Symbol(f"{call.name}_{'_'.join(map(str, call.args))}", integer=True) for call in calls}
        taken = self.names | {symbol.name for symbol in sympy.Tuple(term, *limit).atoms(Symbol)}
        sides = (with_named_indices(side, taken).xreplace(sizes) for side in (total(term, *limit), *guess))
        known = (each.xreplace(sizes) for each in domain.conditions)
        domain = Domain().given(*known, *(at_least(size, 1) for size in sizes.values()))
        with suppress(GibbsError, OutOfTime), time_limit(time_left() * SHARE):
            lemma = _lemma(domain, *sides)
            self.lemmas += [lemma] * (lemma not in self.lemmas)
            value = _with_dummies(lemma.statement.rhs).xreplace({size: call for call, size in sizes.items()})
            outer = self.names | {x.name for each in domain.conditions for x in each.free_symbols}
            return with_named_indices(settled(value, domain), outer)
        return None


@lru_cache(maxsize=1024)
def _lemma(domain: Domain, big: Sum, guess: Expr | None = None) -> Verdict:
    """A proved verdict on the value of a sum. A failure is raised, and so is not remembered."""
    conditions = [each for each in domain.conditions if not each.has(AppliedUndef)]
    verdict = proved_form(big, conditions, None) if guess is None else decide(Claim(big, guess, conditions))
    if not verdict:
        raise GibbsError(verdict.reason)
    return verdict


def _with_dummies(expr: Expr) -> Expr:
    indices = {index for big in expr.atoms(Sum) for index in big.variables} - expr.free_symbols
    return expr.xreplace({index: Dummy(index.name, integer=True) for index in indices})


def _by_connection(term: Expr, j: Symbol, low: Any, high: Any) -> Expr | None:
    """A guess from the definition of the Stirling numbers, as the coefficients of rising(x, j, alpha)."""
    numbers = [factor for factor in Mul.make_args(term) if isinstance(factor, stirling) and factor.has(j)]
    if len(numbers) != 1 or high is oo or (shift := numbers[0].args[1] - j).has(j):
        return None
    n, _, alpha, r = numbers[0].args
    if sympy.Tuple(n, alpha, r).has(j) or (high + shift - n).expand() != 0:
        return None
    term = (term / numbers[0]).xreplace({j: j - shift})
    if any(each.args[1] == j - 1 for each in term.atoms(rising)) and r == 0 and (low + shift).expand() == 1:
        term, n, r = term.xreplace({j: j + 1}), n - 1, alpha - 1  # The first individual opens the first block.
    constant, x, rest = S.One, S.One if alpha == 0 else None, S.One
    for factor in Mul.make_args(term):
        base, exponent = factor.as_base_exp()
        if isinstance(factor, rising) and factor.args[2] == alpha and not (more := factor.args[1] - j).has(j) and not x:
            constant, x = constant * rising(factor.args[0], more, alpha), factor.args[0] + more * alpha
        elif alpha == 0 and exponent.has(j) and not (base.has(j) or exponent.diff(j).has(j)):
            constant, x = constant * base ** exponent.subs(j, 0), x * base ** exponent.diff(j)
        else:
            rest *= factor
    orders = [as_factorials(each, j) if each.has(j) else {S.Zero: each} for each in terms_of(rest, j)]
    if x is None or x.has(j) or None in orders:
        return None
    moments = (c * _moment(q, x.expand(), n, alpha, r) for each in orders for q, c in (each or {}).items())
    return constant * Add(*moments)


def _moment(q: Expr, x: Expr, n: Expr, alpha: Expr, r: Expr) -> Expr:
    """The sum over j of falling(j, q) rising(x, j, alpha) S(n, j, alpha, r): a difference, or a derivative, in x."""
    if alpha != 0:
        i = Dummy("i", integer=True)
        term = (-1) ** (q - i) * binomial(q, i) * rising((x - r).expand() + i * alpha, n)
        difference = Add(*(term.subs(i, at) for at in range(q + 1))) if q.is_Integer else Sum(term, (i, 0, q))
        return (rising(x / alpha, q).doit(deep=False) if q.is_Integer else rising((x / alpha).expand(), q)) * difference
    if not q.is_Integer:
        return factorial(q) * x**q * stirling(n, q, 0, r - x)
    y, growth = Dummy(), S.One
    for _ in range(q):
        growth = growth * (polygamma(0, y + n) - polygamma(0, y)) + growth.diff(y)
    return x**q * rising(x - r, n) * growth.xreplace({y: x - r})
