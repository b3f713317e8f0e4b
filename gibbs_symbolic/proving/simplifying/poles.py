"""Whether one form of an expression has a pole in a parameter where another has none.

A proof takes parameters as generic, so it would let (x)_n/(x + 1)_n become x/(x + n), which is 0/0 at x = n = 0.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import sympy
from sympy import Expr, Mul, S, oo

from ...notation import falling, rising
from ..statements.domains import Domain, at_least, outermost
from .layout import factored, is_rational


class Run(NamedTuple):
    """There is a pole where one of start, start + step, ... is 0. There are ``count`` of those, or else none."""

    start: Expr
    step: Expr
    count: Expr
    domain: Domain


def adds_poles(old: Any, new: Any, domain: Domain) -> bool:
    """Whether the new form may have no value at a point of the domain at which the old one has."""
    if not (runs := [run for run in _runs(new, domain) if not _is_harmless(run)]):
        return False
    known = list(_runs(old, domain))
    return not all(_is_covered(run, known) for run in runs)


def _runs(expr: Any, domain: Domain) -> Iterator[Run]:
    if isinstance(expr, sympy.Piecewise):
        for value, _, part in domain.parts(expr):
            yield from _runs(value, part)
        return
    if isinstance(expr, sympy.Sum | sympy.Product):
        term, limit = outermost(expr)
        yield from _runs(term, domain.within(*limit))
        return
    for part in expr.args:
        yield from _runs(part, domain)
    if expr.is_Pow and not domain.implies(at_least(expr.exp, 0)):
        inside = domain if expr.exp.is_number else domain.given(at_least(-1, expr.exp))
        yield from _zeros(expr.base, inside)
    elif factors := _factors(expr):
        x, step, count = factors
        yield from [] if isinstance(expr, sympy.binomial) else [Run(x + count * step, step, -count, domain)]
    elif isinstance(expr, sympy.gamma | sympy.polygamma):
        yield Run(expr.args[-1], S.One, oo, domain)
    elif isinstance(expr, sympy.factorial | sympy.harmonic):
        yield Run(expr.args[0] + 1, S.One, oo, domain)


def _factors(expr: Any) -> tuple[Expr, Expr, Expr] | None:
    """The first factor of a factorial, the step from each to the next, and their number."""
    if not isinstance(expr, rising | falling | sympy.rf | sympy.ff | sympy.binomial):
        return None
    x, count, step = (*expr.args, S.One)[:3]
    return (x if isinstance(expr, rising | sympy.rf) else x - (count - 1) * step), step, count


def _zeros(expr: Expr, domain: Domain) -> Iterator[Run]:
    for base, power in (x.as_base_exp() for x in Mul.make_args(factored(expr) if is_rational(expr) else expr)):
        if factors := _factors(base):
            yield Run(*factors, domain)
        elif not (power.is_negative or isinstance(base, sympy.gamma | sympy.factorial) or base is S.Exp1):
            yield Run(base, S.One, S.One, domain)


def _is_harmless(run: Run) -> bool:
    """Whether no factor is 0. The prover itself looks at those that hold only whole numbers."""
    start, step, count, domain = run
    if count is not oo:
        domain = domain.given(at_least(count, 1))
    if all(x.is_integer for x in sympy.Tuple(start, step).free_symbols) and is_rational(start) or domain.is_empty:
        return True

    def positive(x: Expr) -> bool:
        return x.is_positive or domain.excludes(at_least(0, x))

    for sign in (1, -1):
        grows = domain.implies(at_least(sign * step, 0))
        if positive(sign * start) and (grows or (count is not oo and positive(sign * (start + (count - 1) * step)))):
            return True
    return count is not oo and domain.implies(at_least(step, 0)) and positive(-start - (count - 1) * step)


def _is_covered(run: Run, known: list[Run]) -> bool:
    """Whether the known runs, one after another, hold every factor of this one."""
    if _is_harmless(run):
        return True
    domain = run.domain if run.count is oo else run.domain.given(at_least(run.count, 1))
    for other in known:
        if not all(map(domain.implies, set(other.domain.conditions) - set(domain.conditions))):
            continue
        if run.count == other.count == 1 and sympy.cancel(run.start / other.start).is_Rational:
            return True
        step = other.step if run.count == 1 else run.step
        if (other.count != 1 and other.step != step) or step == 0:
            continue
        for start in (run.start, -run.start)[: 1 + (run.count == 1)]:
            skipped = ((start - other.start) / step).expand()
            if skipped.is_integer and domain.implies(at_least(skipped, 0)):
                if other.count is oo:
                    return True
                held = (other.count - skipped).expand()
                rest = Run(start + held * step, step, run.count - held, domain)
                others = [each for each in known if each is not other]
                if domain.implies(at_least(held, 0)) and held != 0 and _is_covered(rest, others):
                    return True
    return False
