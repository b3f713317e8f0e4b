"""`simplify`: write an expression in several ways, and keep the shortest that is proved equal."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import sympy
from sympy import Add, Expr, Mul, Piecewise, Product, S, Sum, Symbol
from sympy.core.function import AppliedUndef

from ...checker.statements import read_statement
from ...errors import GibbsError, Inapplicable
from ...notation import NamedSequence, falling, rising
from ...notation.sums import over_range
from ...terms.cases import Cases, Goal
from ...terms.deadline import OutOfTime, tick, time_left, time_limit
from ...terms.definedness import require_defined
from ...terms.letters import unused_names
from ..piecewise import by_cases
from ..prover import decide
from ..statements.claims import Claim
from ..statements.domains import Domain, at_least, outermost, piecewise, readable
from ..statements.json_trees import tree
from ..verdicts import Verdict
from .layout import factored, gathered, is_rational, laid_out, length, monomials, shortest
from .poles import adds_poles

# So many of the shortest forms are tried, and each proof has this share of the time that is left.
MOST_TRIED, SHARE = 4, 0.25
# Cases within an expression are also taken to its top, if there are no more than this.
MOST_FOLDED = 3

_FACTORIALS = (rising, falling, sympy.rf, sympy.ff, sympy.binomial, sympy.factorial, sympy.gamma, sympy.beta)
_RELATED = (NamedSequence, sympy.harmonic, sympy.polygamma)  # Their values at neighbouring points are related.


@dataclass
class Simplifier:
    """Keeps the verdict on each step in ``lemmas``. Whole numbers must be symbols that are declared so."""

    keeps_terms: bool = False  # whether the terms of sums stay as they are written
    lemmas: list[Verdict] = field(default_factory=list)

    def simplified(self, expr: Expr, domain: Domain) -> Expr:
        """The shortest form that is proved equal before the time is up."""
        with suppress(OutOfTime):
            expr = self._inside(expr, domain)
            expr = self._outside(expr, domain)
            choices = [part for part in sympy.ordered(_hidden(expr, False)) if isinstance(part, Piecewise)]
            if expr not in choices and 0 < len(choices) <= MOST_FOLDED and expr.count(Sum) <= 1:
                expr = shortest(expr, self._inside(_folded(expr, choices[0]), domain))
        return expr

    def _inside(self, expr: Any, domain: Domain) -> Any:
        """The expression with the terms of its sums, and its cases, made simpler."""
        if isinstance(expr, Piecewise):
            cases = piecewise([(self._case(x, holds, part), holds) for x, holds, part in domain.parts(expr)])
            joined = self._joined(list(domain.parts(cases))) if isinstance(cases, Piecewise) else cases
            return _in_one_list(joined, domain)
        choices = [factor for factor in Mul.make_args(expr) if isinstance(factor, Piecewise)]
        if len(choices) == 1 and not (expr / choices[0]).has(Sum):
            return self._inside(_folded(expr, choices[0]), domain)
        if isinstance(expr, Sum | Product) and not self.keeps_terms:
            term, limit = outermost(expr)
            term = self.simplified(term, domain.within(*limit))
            outside, inside = term.as_independent(limit[0], as_Add=False)
            if isinstance(expr, Product) or term.has(Piecewise) or not _may_leave(outside, limit, domain):
                return over_range(Sum if isinstance(expr, Sum) else Product, term, limit)
            return outside * self._widened(inside, limit, domain)
        if expr.is_Pow and not expr.exp.is_number:
            return self.simplified(expr.base, domain) ** expr.exp
        is_plain = expr.is_Add or expr.is_Mul or expr.is_Pow
        return domain.mapped(expr, self._inside) if is_plain else expr

    def _case(self, value: Expr, holds: Any, part: Domain) -> Expr:
        """The simplest form of one case. An equation that fixes a symbol there is put in."""
        if isinstance(holds, sympy.Eq) and holds.lhs.is_Symbol and not holds.rhs.has(holds.lhs):
            value, part = value.subs(*holds.args), Domain(tuple(each for each in part.conditions if each != holds))
        return self.simplified(value, part)

    def _widened(self, term: Expr, limit: tuple[Any, ...], domain: Domain) -> Expr:
        """The sum up to a plain symbol, if the terms that this adds are Stirling numbers outside their triangle."""
        (index, low, high), big = limit, over_range(Sum, term, limit)
        for end in sympy.ordered(high.free_symbols) if high.is_Add and term.has(NamedSequence) else ():
            beyond = domain.within(index, high + 1, end)
            if high.coeff(end) == 1 and domain.implies(at_least(end, high)):
                with suppress(GibbsError), time_limit(time_left() * SHARE):
                    if verdict := decide(Claim(term, S.Zero, _conditions(beyond))):
                        self.lemmas.append(verdict)
                        return over_range(Sum, term, (index, low, end))
        return big

    def _joined(self, cases: list[tuple[Any, Any, Domain]]) -> Expr:
        """The cases, less those that the formula of a neighbour covers."""
        for place in range(len(cases) - 1):
            (one, holds, first), (other, later, second) = cases[place : place + 2]
            if later is not sympy.true and not first.implies(later):
                continue
            wide = Domain(tuple(each for each in first.conditions if each in second.conditions)).given(later)
            for value, covered, part in sorted([(other, one, first), (one, other, second)], key=lambda x: length(x[0])):
                if self.are_equal(covered, value, part):
                    return self._joined([*cases[:place], (value, later, wide), *cases[place + 2 :]])
        return piecewise([self._at_a_point(value, readable(holds), part) for value, holds, part in cases])

    def _at_a_point(self, value: Expr, holds: Any, part: Domain) -> tuple[Expr, Any]:
        """A case that holds at one value of a symbol, with that value put in if that is shorter."""
        for bound in map(readable, part.conditions):
            if isinstance(bound, sympy.Ge) and bound.lhs.is_Symbol and part.implies(at_least(bound.rhs, bound.lhs)):
                point = sympy.Eq(*bound.args, evaluate=False)
                return shortest(value, self._case(value, point, part)), point if holds == bound else holds
        return value, holds

    def _outside(self, expr: Expr, domain: Domain) -> Expr:
        if expr.is_Atom or isinstance(expr, Piecewise | Sum | Product):
            return expr
        forms = [expr]
        with suppress(GibbsError), time_limit(time_left() * (1 - SHARE)), suppress(OutOfTime):
            for form in _forms(expr, domain):
                forms.append(form)
        better = sorted((form for form in dict.fromkeys(forms) if length(form) < length(expr)), key=length)
        safe = [form for form in better if not adds_poles(expr, form, domain)]
        return next((form for form in safe[:MOST_TRIED] if self.are_equal(expr, form, domain)), expr)

    def are_equal(self, old: Expr, new: Expr, domain: Domain) -> bool:
        """Whether it is proved that the new form has the old one's value, wherever that has one."""
        if old == new:
            return True
        if sympy.Tuple(old, new).has(sympy.oo, sympy.zoo) > sympy.Tuple(old, new).has(Sum) or adds_poles(
            old, new, domain
        ):
            return False
        if not all(_is_defined(part, domain) for part in _hidden(new, False) - _hidden(old, False)):
            return False
        verdict = equal_by_parts(old, new, domain)
        self.lemmas += [verdict] if verdict else []
        return bool(verdict)


def equal_by_parts(old: Expr, new: Expr, domain: Domain) -> Verdict | None:
    """A proof that two expressions are equal, whatever the values of their sums and other such parts."""
    most, fewest = (_names(sympy.Tuple(old, new), knows_more) for knows_more in (False, True))
    for names in [most] if most == fewest else [most, fewest]:
        with suppress(GibbsError), time_limit(time_left() * SHARE):
            if verdict := decide(Claim(old.xreplace(names), new.xreplace(names), _conditions(domain))):
                said = (
                    spelled_out(condition, {x: part for part, x in names.items()}) for condition in verdict.conditions
                )
                return replace(verdict, statement=sympy.Eq(old, new, evaluate=False), conditions=tuple(said))
    return None


def spelled_out(text: str, meanings: dict[Symbol, Any]) -> str:
    """The text with what each of these symbols stands for."""
    parts = {name.name: str(part) for name, part in meanings.items()}
    return re.sub(r"\w+", lambda word: parts.get(word[0], word[0]), text)


def _folded(expr: Expr, cases: Piecewise) -> Expr:
    return piecewise([(expr.xreplace({cases: value}), holds) for value, holds in cases.args])


def _in_one_list(expr: Expr, domain: Domain) -> Expr:
    """Cases within cases as one list, in which no condition says what its other parts imply."""

    def listed(value: Expr, holds: Any) -> Iterator[tuple[Expr, Any]]:
        if isinstance(value, Piecewise) and value.args[-1].cond is sympy.true:
            yield from (case for inner, more in value.args for case in listed(inner, holds & more))
            return
        parts = list(sympy.ordered(sympy.And.make_args(holds)))
        for each in list(parts):
            if domain.given(*(other for other in parts if other != each)).implies(each):
                parts.remove(each)
        yield value, sympy.And(*parts)

    cases = list(listed(expr, sympy.true))
    while len(cases) > 1 and cases[-1] == (cases[-2][0], sympy.true):
        del cases[-2]
    return piecewise(cases)


def _may_leave(factor: Expr, limit: tuple[Any, ...], domain: Domain) -> bool:
    """Whether a constant may stand before its sum. An empty sum is 0 even where the constant has no value."""
    _, low, high = limit
    if factor.is_number or high is sympy.oo or domain.implies(at_least(high, low)):
        return True
    empty = domain.given(at_least(low - 1, high))
    return not adds_poles(S.One, factor, empty) and _is_defined(factor, empty)


def _is_defined(expr: Expr, domain: Domain) -> bool:
    with suppress(GibbsError, Inapplicable):
        (side, _), cell, _ = read_statement(Claim(expr, S.Zero, _conditions(domain)).statement())
        require_defined(side, cell)
        return True
    return False


def _conditions(domain: Domain) -> list[Any]:
    return [each for each in domain.conditions if not each.has(AppliedUndef)]


def _forms(expr: Expr, domain: Domain) -> Iterator[Expr]:
    """Other ways to write the expression, none of them proved."""
    yield laid_out(expr, domain)
    by_terms = Add(*_terms(expr, domain))
    wholes = [_tidied(expr, domain, knows_more) for knows_more in (False, True)[: 1 + expr.has(*_RELATED)]]
    for form in dict.fromkeys([by_terms, *wholes]):
        yield laid_out(form, domain)
        yield gathered(_terms(form, domain), domain)
    yield from _squares(by_terms, domain)


def _terms(expr: Expr, domain: Domain) -> list[Expr]:
    """The expression multiplied out, with like terms added and the factorials of each term merged."""
    terms = (factored(c) * key for key, c in monomials(expr).items())
    forms = ((laid_out(_tidied(term, domain, False), domain), laid_out(term, domain)) for term in terms if term != 0)
    return [shortest(*pair) if not adds_poles(pair[1], pair[0], domain) else pair[1] for pair in forms]


def _squares(expr: Expr, domain: Domain) -> Iterator[Expr]:
    """A quadratic in a sum with the square completed, so that the sum stands once."""
    for big in sympy.ordered(part for part in _hidden(expr, False) if isinstance(part, Sum)):
        parts = [S.Zero] * 3
        for key, coefficient in monomials(expr).items():
            if (power := key.as_powers_dict().get(big, 0)) not in range(3):
                return
            parts[power] += coefficient * key / big**power
        c, b, a = parts
        sign, square = factored(a).as_coeff_Mul() if is_rational(a) else laid_out(a, domain).as_coeff_Mul()
        powers = square.as_powers_dict()
        if b != 0 and abs(sign) == 1 and all(power % 2 == 0 or base == 1 for base, power in powers.items()):
            root = Mul(*(base ** (power // 2) for base, power in powers.items() if base != 1))
            parts = [b / (sign * root), c, c - b**2 / (4 * a)]
            slope, plain, constant = (shortest(x, *_forms(x, domain)) for x in parts)
            square = (2 * laid_out(root * big, domain) + slope) ** 2
            yield constant + sign * square / 4
            yield plain + sign * square / 4 - sign * slope**2 / 4


@lru_cache(maxsize=4096)
def _tidied(expr: Expr, domain: Domain, knows_more: bool) -> Expr:
    """The prover's normal form, with its gamma functions paired into factorials."""
    tick()
    names = _names(expr, knows_more)
    if is_rational(hidden := expr.xreplace(names)):
        return expr
    with suppress(GibbsError, Inapplicable, Cases):
        claim = Claim(hidden, S.Zero, _conditions(domain))
        (side, _), cell, scope = read_statement(claim.statement())
        require_defined(side, cell)
        return claim.expr(tree(by_cases(Goal(side, cell), scope))).xreplace({x: part for part, x in names.items()})
    return expr


def _names(expr: Any, knows_more: bool) -> dict[Any, Symbol]:
    """A symbol for each part that is to be left as it is. What holds for any value of it holds for that part."""
    taken = {x.name for x in expr.atoms(Symbol)}
    letters = (Symbol(name, real=True) for name in unused_names(taken, "U"))
    return dict(zip(sympy.ordered(_hidden(expr, knows_more)), letters, strict=False))


def _hidden(expr: Any, knows_more: bool) -> set[Any]:
    if expr.is_Atom:
        return set()
    is_arithmetic = expr.is_Add or expr.is_Mul or isinstance(expr, sympy.Tuple) or (expr.is_Pow and expr.exp.is_Integer)
    if is_arithmetic:
        return set().union(*(_hidden(part, knows_more) for part in expr.args))
    is_known = expr.is_Pow or isinstance(expr, _FACTORIALS + _RELATED * knows_more)
    has_step = isinstance(expr, rising | falling) and expr.args[2] != 1
    is_power_of_count = expr.is_Pow and any(x.is_integer for x in expr.base.free_symbols)
    is_linear = is_known and all(is_rational(x) and x.is_polynomial() and _degree(x) <= 1 for x in expr.args)
    return set() if is_linear and (knows_more or not (has_step or is_power_of_count)) else {expr}


def _degree(polynomial: Expr) -> int:
    whole = [x for x in polynomial.free_symbols if x.is_integer]
    return sympy.total_degree(polynomial, *whole) if whole else 0
