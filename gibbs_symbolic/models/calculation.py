"""One recipe, three kinds of number.

A recipe combines the values of formulas with ``+``, ``-`` and ``*``. It is run on GMP's rationals where it can
be, on SymPy expressions where it cannot, and on Arb's balls for certified digits.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import flint
import sympy
from gmpy2 import mpq

from gibbs_symbolic.arithmetic import certify, to_ball, to_mpq, to_sympy
from gibbs_symbolic.errors import GibbsError, OutOfScope
from gibbs_symbolic.evaluation import Formula
from gibbs_symbolic.models.symbols import Values


@lru_cache(maxsize=1024)  # A family has a few dozen formulas.
def compiled(expression: sympy.Expr) -> Formula:
    return Formula(expression)


class Numbers:
    """Exact SymPy expressions, and the interface of the other two kinds."""

    certified = False

    def number(self, x: Any) -> Any:
        """A whole number or an exact SymPy expression, as this kind of number."""
        return to_sympy(x)

    def value(self, expression: sympy.Expr, values: Values) -> Any:
        return self.number(compiled(expression).value(values))

    def table(self, expression: sympy.Expr, index: str, low: int, high: int, values: Values) -> Iterator[Any]:
        return map(self.number, compiled(expression).table(index, low, high, values))

    def total(self, terms: Iterable[Any]) -> Any:
        return sympy.Add(*terms)


class NotRational(Exception):
    """A recipe that was tried on rationals met something else."""


class _Rationals(Numbers):
    def number(self, x: Any) -> mpq:
        if not isinstance(x, int | sympy.Rational):
            raise NotRational
        return to_mpq(x)

    def value(self, expression: sympy.Expr, values: Values) -> mpq:
        if not all(isinstance(x, int | sympy.Rational) for x in values.values()):
            raise NotRational  # Known before the work is done, which would be done again.
        return super().value(expression, values)

    def total(self, terms: Iterable[Any]) -> mpq:
        return sum(terms, mpq(0))


class _Balls(Numbers):
    certified = True

    def number(self, x: Any) -> flint.arb:
        return to_ball(x) if isinstance(x, int | sympy.Rational) else self.value(x, {})

    def value(self, expression: sympy.Expr, values: Values) -> flint.arb:
        _require_numbers(values)
        return compiled(expression).ball(values)

    def table(self, expression: sympy.Expr, index: str, low: int, high: int, values: Values) -> Iterator[flint.arb]:
        _require_numbers(values)
        return compiled(expression).balls(index, low, high, values)

    def total(self, terms: Iterable[Any]) -> flint.arb:
        return sum(terms, flint.arb(0))


EXPRESSIONS, RATIONALS, BALLS = Numbers(), _Rationals(), _Balls()
Recipe = Callable[[Numbers], Any]


def calculate(recipe: Recipe, digits: int | None) -> sympy.Expr:
    """The recipe's value: exact, or with so many certified digits."""
    if digits is None:
        with suppress(NotRational):
            return to_sympy(recipe(RATIONALS))
        return to_sympy(recipe(EXPRESSIONS))
    try:
        return certify(lambda: recipe(BALLS), digits)
    except OutOfScope:
        # Terms that cancel to exactly zero leave a ball around zero at every precision.
        with suppress(NotRational):
            value = recipe(RATIONALS)
            return certify(lambda: to_ball(value), digits)
        raise


def calculate_each(recipe: Callable[[Numbers], Iterable[Any]], digits: int | None) -> Iterator[sympy.Expr]:
    """The values of a recipe that gives many, one at a time."""
    done = 0
    if digits is None:
        with suppress(NotRational):
            for value in recipe(RATIONALS):
                yield to_sympy(value)
                done += 1
            return
        yield from (to_sympy(value) for place, value in enumerate(recipe(EXPRESSIONS)) if place >= done)
        return

    @cache
    def all_values(numbers: Numbers, precision: int) -> list[Any]:
        return list(recipe(numbers))

    def entry(place: int) -> Recipe:
        return lambda numbers: all_values(numbers, flint.ctx.prec)[place]

    with suppress(IndexError):
        while True:
            yield calculate(entry(done), digits)
            done += 1


def _require_numbers(values: Values) -> None:
    for name, value in values.items():
        if not isinstance(value, int) and value.free_symbols:
            raise GibbsError(f"certified digits and quantiles need numbers, but {name} = {value} is symbolic")
