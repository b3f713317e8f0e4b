"""One recipe, three kinds of number.

A recipe combines the values of formulas with ``+``, ``-`` and ``*``. It is run on GMP's rationals where it can
be, on SymPy expressions where it cannot, and on Arb's balls for certified digits.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from math import comb
from typing import Any

import flint
import sympy
from gmpy2 import gcd, mpq, mpz

from ..arithmetic import to_ball, to_fmpq, to_mpq, to_sympy
from ..arithmetic.balls import certified, checked_digits, working_precision
from ..errors import ClosedFormNotFound, GibbsError, NoClosedForm, OutOfScope, Undefined
from ..evaluation import Formula, in_balls
from ..evaluation.exact import EXACT
from ..evaluation.formula import CHUNK, compiled_formula
from ..evaluation.mode import Mode
from ..evaluation.rational_functions import tidied
from ..numerics.precision import certify, precisions
from .formulas.symbols import Values

# What one term of a recipe's own sum counts against the size limit, exact or certified: it is a few steps in Python.
TERM_BITS = 800

_RATIONAL = (int, sympy.Rational)


class Numbers:
    """The operands of a recipe in one of the evaluator's modes: SymPy expressions, or balls."""

    def __init__(self, mode: Mode) -> None:
        self.mode, self.certified = mode, mode.certified

    def number(self, x: Any) -> Any:
        """A whole number or an exact SymPy expression, as this kind of number."""
        if not self.certified:
            return to_sympy(x)
        return to_ball(x) if isinstance(x, _RATIONAL) else self.value(x, {})

    def value(self, expression: sympy.Expr, values: Values) -> Any:
        return self._formula(expression, values).value_in(self.mode, values)

    def table(self, expression: sympy.Expr, index: str, low: int, high: int, values: Values) -> Iterator[Any]:
        return self._formula(expression, values).table_in(self.mode, index, low, high, values)

    def total(self, terms: Iterable[Any]) -> Any:
        return self.mode.result(self.mode.add(terms))

    def _formula(self, expression: sympy.Expr, values: Values) -> Formula:
        if self.certified:
            _require_numbers(values)
        return compiled_formula(expression)

    def shifted(self, coefficients: list[Any], powers: range) -> list[Any]:
        """The coefficients of these powers of z in p(z - 1), from those of p."""
        terms = list(enumerate(coefficients))
        return [self.total(c * ((-1) ** (r - x) * comb(r, x)) for r, c in terms[x:]) for x in powers]


class NotRational(Exception):
    """A recipe that was tried on rationals met something else."""


class _Rationals(Numbers):
    """The exact mode on GMP's rationals alone, which are far quicker than SymPy's."""

    def number(self, x: Any) -> mpq:
        if not isinstance(x, _RATIONAL):
            raise NotRational
        return to_mpq(x)

    def value(self, expression: sympy.Expr, values: Values) -> mpq:
        for x in values.values():
            if not isinstance(x, _RATIONAL):
                raise NotRational  # Known before the work is done, which would be done again.
        return self.number(compiled_formula(expression).value_in(self.mode, values))

    def table(self, expression: sympy.Expr, index: str, low: int, high: int, values: Values) -> Iterator[mpq]:
        return map(self.number, super().table(expression, index, low, high, values))

    def total(self, terms: Iterable[Any]) -> mpq:
        """Over a common denominator, so that only the last step takes the gcd of a long numerator."""
        above, below = mpz(0), mpz(1)
        for term in terms:
            factor, rest = divmod(below, term.denominator)
            if rest:
                missing = term.denominator // gcd(rest, term.denominator)
                above, below = above * missing, below * missing
                factor = below // term.denominator
            above += term.numerator * factor
        return mpq(above, below)

    def shifted(self, coefficients: list[mpq], powers: range) -> list[mpq]:
        polynomial = flint.fmpq_poly(list(map(to_fmpq, coefficients)))(flint.fmpq_poly([-1, 1]))
        return [to_mpq(polynomial[x]) for x in powers]


EXPRESSIONS, RATIONALS, BALLS = Numbers(EXACT), _Rationals(EXACT), Numbers(in_balls.BALLS)
Recipe = Callable[[Numbers], Any]


def calculate(recipe: Recipe, digits: int | None, skip: int = 0) -> sympy.Expr:
    """The recipe's value: exact, or with so many certified digits. The first ``skip`` precisions are left out."""
    if digits is None:
        try:
            return to_sympy(recipe(RATIONALS))
        except NotRational:
            value = to_sympy(recipe(EXPRESSIONS))
            # Each formula's own value is tidy already, and only their sums are not.
            return tidied(value, from_sum=True) if value.is_Add else value
    try:
        return certify(lambda: recipe(BALLS), digits, skip)
    except OutOfScope:
        # Terms that cancel to exactly zero leave a ball around zero at every precision.
        with suppress(NotRational):
            value = recipe(RATIONALS)
            return certify(lambda: to_ball(value), digits)
        raise


def calculate_each(
    recipe: Callable[[Numbers, int], Iterator[Any]], count: int, digits: int | None
) -> Iterator[sympy.Expr]:
    """The values of a recipe that gives so many, one at a time, from the place that it is given.

    The recipe has one run for each kind of number and precision that some value needs, read as far as that value.
    """
    runs: dict[tuple[Numbers, int], Iterator[tuple[int, Any]]] = {}
    failed: set[Numbers] = set()

    def entry(place: int, numbers: Numbers) -> Any:
        if numbers in failed:
            raise NotRational
        key = numbers, flint.ctx.prec if numbers.certified else 0
        try:
            if key not in runs:
                runs[key] = enumerate(recipe(numbers, place), place)
            return next(value for reached, value in runs[key] if reached == place)
        except NotRational:
            failed.add(numbers)
            raise

    if digits is None:
        yield from (calculate(partial(entry, place), None) for place in range(count))
        return
    digits = checked_digits(digits)
    precision = precisions(digits)[0]
    with working_precision(precision):
        first_run = recipe(BALLS, 0) if count > 0 else iter(())
    for start in range(0, count, CHUNK):
        with working_precision(precision):
            chunk = list(islice(first_run, CHUNK))
        for place, ball in enumerate(chunk, start):
            result = certified(ball, digits)
            yield calculate(partial(entry, place), digits, skip=1) if result is None else result


def vanishes_at_zero(value: sympy.Expr, size: sympy.Expr) -> bool:
    """Whether the value is known to be 0 where a symbolic size is 0."""
    with suppress(Undefined, OutOfScope):
        return bool(size.is_Symbol and tidied(EXPRESSIONS.value(value, {size.name: 0}), from_sum=True) == 0)
    return False


def closed(series: sympy.Expr, assuming: tuple[sympy.Expr, ...] = ()) -> sympy.Expr:
    """The expression without its sum, where that can be proved."""
    from ..proving import closed_form  # The prover is slow to load, and few models need it.

    try:
        return closed_form(series, assuming)
    except (NoClosedForm, ClosedFormNotFound, OutOfScope, Undefined):
        return series


def _require_numbers(values: Values) -> None:
    for name, value in values.items():
        if not isinstance(value, int) and value.free_symbols:
            raise GibbsError(f"certified digits and quantiles need numbers, but {name} = {value} is symbolic")
