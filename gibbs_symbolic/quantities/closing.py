"""The sums of a derivation, closed one by one from the inside out. Each closed form is a proved lemma."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import sympy
from sympy import Add, Dummy, Expr, Mul, S, Sum, Symbol, binomial, factorial, oo, polygamma
from sympy.core.function import AppliedUndef

from ..errors import GibbsError
from ..notation import falling, rising, stirling
from ..proving import Verdict
from ..proving.closed_forms import proved_form
from ..proving.prover import decide
from ..proving.statements.claims import Claim
from ..proving.statements.domains import Domain, at_least, outermost
from ..terms.deadline import OutOfTime, tick, time_left, time_limit
from ..terms.letters import unused_names
from .indicators import settled, total, with_named_indices
from .means import as_factorials, terms_of

# The share of the time that is left which one sum may take.
SHARE = 0.25


@dataclass
class Closing:
    """``names`` are the letters that a new index may not have. ``size`` gives the sizes of a sample, if any."""

    names: set[str]
    size: Any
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
        values = [self._connected(inside, limit, domain) for _, inside in parts]
        if None not in values:
            return Add(*(outside * value for (outside, _), value in zip(parts, values, strict=True)))
        outside, inside = (S.One, term) if term.has(sympy.Piecewise) else term.as_independent(limit[0], as_Add=False)
        value = None if inside.has(stirling, Sum) else self._proved(inside, limit, domain)
        if value is None or value == total(inside, *limit):
            return expr
        is_simpler = all(outermost(each)[1][1:] == limit[1:] for each in value.atoms(Sum))
        return outside * (self.closed(value, domain) if is_simpler else value)

    def _connected(self, term: Expr, limit: tuple[Any, ...], domain: Domain) -> Expr | None:
        """A sum over a row of Stirling numbers, which is closed for any row and any mass of old species."""
        j, low, high = limit
        numbers = [factor for factor in Mul.make_args(term) if isinstance(factor, stirling) and factor.has(j)]
        if len(numbers) != 1 or high is oo:
            return None
        n, k, alpha, r = numbers[0].args
        least = next((least for least in (1, 0) if domain.implies(at_least(n, least))), None)
        if least is None or sympy.Tuple(n, k - j, alpha, r).has(j) or (high + k - j - n).expand() != 0:
            return None
        row, mass = self._fresh("N", integer=True), self._fresh("a", real=True) if r != 0 else r
        rest, number, limit = term / numbers[0], stirling(row, k, alpha, mass), (j, low, row + j - k)
        if (guess := _by_connection(rest, number, j, low)) is None:
            return None
        value = self._proved(rest * number, limit, domain.given(at_least(row, least)), guess)
        return None if value is None else value.xreplace({row: n} | ({mass: r} if r != 0 else {}))

    def _fresh(self, name: str, **kind: bool) -> Symbol:
        return Symbol(next(unused_names(self.names, name, [name, f"{name}_star"])), **kind)

    def _proved(self, term: Expr, limit: tuple[Any, ...], domain: Domain, *guess: Expr) -> Expr | None:
        """The sum's closed form: the guess if there is one, or else whatever the prover finds."""
        tick()
        taken = self.names | {symbol.name for symbol in sympy.Tuple(term, *limit).atoms(Symbol)}
        sides = [with_named_indices(side, taken) for side in (total(term, *limit), *guess)]
        sides, domain, names = with_linear_counts(sides, domain, taken, self.size)
        with suppress(GibbsError, OutOfTime), time_limit(time_left() * SHARE):
            lemma = _lemma(domain, *sides)
            self.lemmas += [lemma] * (lemma not in self.lemmas)
            value = settled(_with_dummies(lemma.statement.rhs), domain).xreplace(names)
            outer = self.names | {x.name for each in domain.conditions for x in each.free_symbols}
            return with_named_indices(value, outer)
        return None


def with_linear_counts(
    sides: list[Any], domain: Domain, taken: set[str], size: Any
) -> tuple[list[Any], Domain, dict[Any, Any]]:
    """More general sides, with a symbol for each ``size`` of a block and each product of counts, and what those are."""
    parts = sympy.Tuple(*sides)
    counts = (factor.expand() for each in parts.atoms(rising, falling, factorial, stirling) for factor in each.args)
    terms = {term.as_coeff_Mul()[1] for each in counts for term in Add.make_args(each)}
    bound = {index for big in parts.atoms(Sum) for index in big.variables}
    sizes = {call for call in parts.atoms(AppliedUndef) if call.func == size}
    found = [x for x in sympy.ordered(sizes | {x for x in terms if x.is_Mul and x.is_integer}) if not x.has(*bound)]
    letters = (Symbol(name, integer=True) for name in unused_names(taken, "T"))
    names = dict(zip(found, letters, strict=False))
    known = [at_least(name, 1) for part, name in names.items() if part in sizes]
    for part, name in names.items():
        for factor in part.args if part.is_Mul and all(domain.implies(at_least(x, 0)) for x in part.args) else ():
            known += [at_least(name, factor if domain.implies(at_least(part / factor, 1)) else 0)]
    conditions = (
        each.subs(names) if each.has(*(x for part in found for x in part.free_symbols)) else each
        for each in domain.conditions
    )
    return (
        [side.subs(names) if names else side for side in sides],
        Domain().given(*conditions, *known),
        {x: part for part, x in names.items()},
    )


@lru_cache(maxsize=1024)
def _lemma(domain: Domain, big: Expr, guess: Expr | None = None) -> Verdict:
    """A proved verdict on the value of a sum. A failure is raised, and so is not remembered."""
    conditions = [each for each in domain.conditions if not each.has(AppliedUndef)]
    verdict = proved_form(big, conditions, None) if guess is None else decide(Claim(big, guess, conditions))
    if not verdict:
        raise GibbsError(verdict.reason)
    return verdict


def _with_dummies(expr: Expr) -> Expr:
    indices = {index for big in expr.atoms(Sum) for index in big.variables} - expr.free_symbols
    return expr.xreplace({index: Dummy(index.name, integer=True) for index in indices})


def _by_connection(rest: Expr, number: stirling, j: Symbol, low: Any) -> Expr | None:
    """A guess from the definition of the Stirling numbers, as the coefficients of rising(x, j, alpha)."""
    n, k, alpha, r = number.args
    term = rest.xreplace({j: 2 * j - k})
    if any(each.args[1] == j - 1 for each in term.atoms(rising)) and r == 0 and k.xreplace({j: low}) == 1:
        # The first individual opens the first block. This keeps the formula from dividing by theta.
        return _in_moments(term.xreplace({j: j + 1}), j, n - 1, alpha, alpha - 1) or _in_moments(term, j, n, alpha, r)
    return _in_moments(term, j, n, alpha, r)


def _in_moments(term: Expr, j: Symbol, n: Expr, alpha: Expr, r: Expr) -> Expr | None:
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
