"""Conditions on SymPy symbols, and what follows from them. Whole numbers are the symbols declared to be so."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import lcm
from typing import Any

import sympy

from ...notation.sums import over_range
from ...terms.cells import project
from ...text.algebra import replaced


def at_least(x: Any, bound: Any) -> Any:
    """The condition x >= bound, which SymPy is asked to decide only for numbers."""
    return sympy.Ge(x, bound, evaluate=bool(sympy.S(x - bound).is_number))


@lru_cache(maxsize=4096)
def readable(condition: Any) -> Any:
    """The condition with no minus sign: l < n, and not l - n <= -1."""
    if isinstance(condition, sympy.And | sympy.Or):
        return condition.func(*map(readable, condition.args))
    if not condition.is_Relational or condition.has(sympy.Mod):
        return condition
    is_order = condition.rel_op[0] in "<>"
    form = (condition.gts - condition.lts if is_order else condition.lhs - condition.rhs).expand()
    if not form.free_symbols or not form.is_integer:
        return condition
    form -= int(is_order and "=" not in condition.rel_op)
    constant, rest = form.as_coeff_Add()
    high = sympy.Add(*(term for term in sympy.Add.make_args(rest) if not term.could_extract_minus_sign()))
    low = high - rest
    if not is_order:
        pair = (low, high + constant) if high == 0 or (constant > 0 and low != 0) else (high, low - constant)
        return condition.func(*pair, evaluate=False)
    if low == 0 or high == 0:
        return sympy.Le(low, constant, evaluate=False) if low else sympy.Ge(high, -constant, evaluate=False)
    if constant == -1:
        return sympy.Lt(low, high, evaluate=False)
    return sympy.Le(low + max(-constant, 0), high + max(constant, 0), evaluate=False)


@dataclass(frozen=True)
class Domain:
    """The points at which all the conditions hold. Only the linear ones are reasoned with."""

    conditions: tuple[Any, ...] = ()

    def given(self, *conditions: Any) -> "Domain":
        parts = (part for each in conditions for part in sympy.And.make_args(each) if part is not sympy.true)
        return Domain(tuple(dict.fromkeys((*self.conditions, *parts))))

    def within(self, index: sympy.Symbol, low: Any, high: Any) -> "Domain":
        """The domain of the term of a sum. What is known of an outer symbol of the same name does not hold there."""
        outer = Domain(tuple(each for each in self.conditions if not each.has(index)))
        if sympy.Tuple(low, high).has(index):
            return outer
        if isinstance(high, sympy.floor):
            above, below = high.args[0].as_numer_denom()
            if self.implies(at_least(below, 1)):
                return outer.given(at_least(index, low), at_least(above, below * index))
        return outer.given(at_least(index, low), *([] if high is sympy.oo else [at_least(high, index)]))

    @property
    def is_empty(self) -> bool:
        """Whether the domain is known to have no point."""
        return _is_empty(frozenset(self.conditions))

    def excludes(self, condition: Any) -> bool:
        if isinstance(condition, sympy.Or):
            return all(map(self.excludes, condition.args))
        return self._states(~condition) or self.given(condition).is_empty

    def _states(self, condition: Any) -> bool:
        return condition is sympy.true or readable(condition) in map(readable, self.conditions)

    def implies(self, condition: Any) -> bool:
        if isinstance(condition, sympy.And):
            return all(map(self.implies, condition.args))
        if isinstance(condition, sympy.Eq) and not condition.has(sympy.Mod):
            return self.implies(at_least(*condition.args)) and self.implies(at_least(*condition.args[::-1]))
        return self._states(condition) or self.excludes(sympy.to_nnf(~condition, simplify=False))

    def cases(self, condition: Any, yes: Callable[["Domain"], Any], no: Callable[["Domain"], Any]) -> Any:
        """One value where the condition holds and another elsewhere, each worked out on its part of the domain."""
        needed = sympy.And(*(part for part in sympy.And.make_args(condition) if not self.implies(part)))
        if needed is sympy.true or self.excludes(needed):
            return yes(self) if needed is sympy.true else no(self)
        return piecewise([(yes(self.given(needed)), readable(needed)), (no(self.given(~needed)), sympy.true)])

    def parts(self, cases: sympy.Piecewise) -> Iterator[tuple[Any, Any, "Domain"]]:
        """Each value that the cases can take here, with its condition and the domain on which it is taken."""
        rest = self
        for value, condition in cases.args:
            if rest.implies(condition):
                yield value, sympy.true, rest
                return
            if not rest.excludes(condition):
                yield value, condition, rest.given(condition)
                rest = rest.given(~condition)

    def mapped(self, expr: Any, change: Callable[[Any, "Domain"], Any]) -> Any:
        """The expression with each of its arguments changed on that argument's own domain."""
        if isinstance(expr, sympy.Piecewise):
            return piecewise([(change(value, part), condition) for value, condition, part in self.parts(expr)])
        if isinstance(expr, sympy.Sum | sympy.Product):
            term, limit = outermost(expr)
            kind = sympy.Sum if isinstance(expr, sympy.Sum) else sympy.Product
            changed = change(term, self.within(*limit))
            return expr if changed == term else over_range(kind, changed, limit)
        changed = [change(argument, self) for argument in expr.args]
        if tuple(changed) == expr.args:
            return expr
        return expr.func(*changed, evaluate=False) if expr.is_Relational else expr.func(*changed)


def outermost(total: sympy.Sum | sympy.Product) -> tuple[Any, tuple[Any, Any, Any]]:
    """The term of the outer sum, and its index and limits. SymPy holds nested sums as one."""
    *inner, limit = total.limits
    return (total.func(total.function, *inner) if inner else total.function), tuple(limit)


def piecewise(cases: Iterable[tuple[Any, Any]]) -> Any:
    """The cases as one flat list. SymPy's own evaluation would turn the conditions round."""
    *first, (last, condition) = (pair for case in cases for pair in _flat(*case))
    return last if not first and condition is sympy.true else sympy.Piecewise(*first, (last, condition), evaluate=False)


def _flat(value: Any, condition: Any) -> list[tuple[Any, Any]]:
    """The cases within one case, if each of their conditions is narrower than its own."""
    *first, (last, otherwise) = value.args if isinstance(value, sympy.Piecewise) else [(value, sympy.true)]
    if otherwise is sympy.true and all(Domain().given(inner).implies(condition) for _, inner in first):
        return [*map(tuple, first), (last, condition)]
    return [(value, condition)]


def in_symbols(expr: Any, rule: dict[Any, Any]) -> Any:
    """The expression in other symbols. Nothing is evaluated, and conditions stay as they are written."""
    if expr in rule or not expr.args:
        return rule.get(expr, expr)
    if isinstance(expr, sympy.Piecewise):
        return sympy.Piecewise(*((in_symbols(x, rule), in_symbols(c, rule)) for x, c in expr.args), evaluate=False)
    parts = [in_symbols(part, rule) for part in expr.args]
    if tuple(parts) == expr.args:
        return expr
    if isinstance(expr, sympy.Add | sympy.Mul | sympy.Pow):
        return replaced(expr, dict(zip(expr.args, parts, strict=True)))
    is_call = isinstance(expr, sympy.Rel | sympy.Function) and not isinstance(expr, sympy.hyper)
    return expr.func(*parts, evaluate=False) if is_call else expr.func(*parts)


@lru_cache(maxsize=4096)
def _lines(condition: Any) -> tuple[tuple[dict[Any, int], bool], ...]:
    """A linear condition as forms with whole coefficients that are at least 0, or above 0 if they are strict."""
    if not condition.is_Relational or isinstance(condition, sympy.Ne):
        return ()
    is_equation = isinstance(condition, sympy.Eq)
    form = (condition.lhs - condition.rhs if is_equation else condition.gts - condition.lts).expand()
    terms = form.as_coefficients_dict()
    # A product of whole numbers, such as l*r, is taken as one more unknown.
    if not all(c.is_Rational and (x.is_Symbol or x == 1 or (x.is_Mul and x.is_integer)) for x, c in terms.items()):
        return ()
    scale = lcm(*(c.q for c in terms.values()))
    signs = (1, -1) if is_equation else (1,)
    return tuple(({x: int(c * scale * sign) for x, c in terms.items()}, "=" not in condition.rel_op) for sign in signs)


@lru_cache(maxsize=4096)
def _is_empty(conditions: frozenset[Any]) -> bool:
    if sympy.false in conditions:
        return True
    lines = [line for each in conditions for line in _lines(each)]
    symbols = sorted({x for form, _ in lines for x in form if x != 1}, key=lambda x: not x.is_integer)
    for x in symbols:
        signs = ((1, x.is_nonnegative), (-1, x.is_nonpositive))
        lines += [({x: sign}, bool(x.is_nonzero)) for sign, is_declared in signs if is_declared]
    rows = [(tuple(form.get(x, 0) for x in symbols), form.get(sympy.S.One, 0), strict) for form, strict in lines]
    if project(rows, sum(bool(x.is_integer) for x in symbols)) is None:
        return True
    for each in (each for each in conditions if isinstance(each, sympy.Ne)):
        sides = (compare(*each.args, evaluate=False) for compare in (sympy.Lt, sympy.Gt))
        return all(_is_empty(conditions - {each} | {side}) for side in sides)
    return False
