"""The evaluator's entry points."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

import sympy
from flint import arb, fmpz_poly
from gmpy2 import mpq

from ..arithmetic import exact, progress, to_sympy
from ..arithmetic.balls import certified, checked_digits, precisions, uncertain, working_precision
from ..arithmetic.inputs import without_floats
from ..arithmetic.long import rational
from ..errors import GibbsError, TooLarge
from ..notation.sums import require_indices_in_place
from .exact import EXACT
from .exact_values import RATIONAL, Env, Value, from_sympy, is_symbolic, normal
from .in_balls import BALLS, ball
from .nodes import compiled, factors_of, key_of
from .rational_functions import tidied
from .ratios import integer_roots
from .segments import segments
from .tables import along

# A ball that is still too wide at this many precisions may hold an exact zero, so the exact value is tried.
ATTEMPTS_BEFORE_EXACT = 3
# Entries of a table that are enclosed under one setting of the precision.
CHUNK = 256


class Formula:
    """An expression compiled once, to be evaluated at many values. Values for other names are ignored."""

    __slots__ = ("_expr", "_has_sum", "_root", "_symbols")

    def __init__(self, expr: Any) -> None:
        if isinstance(expr, str):
            raise GibbsError("expr must be a SymPy expression: read a formula in text with gs.parse first")
        self._expr = without_floats(expr, "a float in expr") if isinstance(expr, sympy.Basic) else exact(expr, "expr")
        require_indices_in_place(self._expr)
        self._root = compiled(self._expr)
        self._has_sum = self._expr.has(sympy.Sum)
        symbols = sorted(self._expr.atoms(sympy.Symbol), key=sympy.default_sort_key)
        symbols.sort(key=self._expr.free_symbols.__contains__)  # of two with one name, the free one is kept
        self._symbols = {key_of(s): s for s in symbols if key_of(s) in self._root.names}

    @property
    def expr(self) -> sympy.Expr:
        return self._expr

    @property
    def names(self) -> frozenset[str]:
        """The names of the free symbols."""
        return frozenset(symbol.name for symbol in self._symbols.values())

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula, (self._expr,)

    def __repr__(self) -> str:
        return f"Formula({self._expr})"

    def value(self, values: Mapping[str, Any], digits: int | None = None) -> sympy.Expr:
        """The exact value, or with ``digits`` a certified float. Symbols with no value stay in the result."""
        env = self._bind(values)
        if digits is None:
            return self._result(EXACT.value(self._root, env))
        return self._digits(self._numeric(env), checked_digits(digits))

    def ball(self, values: Mapping[str, Any]) -> arb:
        """An enclosure at python-flint's working precision."""
        return BALLS.value(self._root, self._numeric(self._bind(values)))

    def table(
        self, index: str, low: int, high: int, values: Mapping[str, Any], digits: int | None = None
    ) -> Iterator[sympy.Expr]:
        """The values at ``index`` = low..high, one at a time."""
        key, env = self._bind_table(index, values)
        entries: Iterator[sympy.Expr]
        if digits is None:
            entries = map(self._result, along(self._root, key, int(low), int(high), env, EXACT))
        else:
            entries = self._digits_table(key, int(low), int(high), self._numeric(env), checked_digits(digits))
        return progress(entries, int(high - low + 1), "table")

    def balls(self, index: str, low: int, high: int, values: Mapping[str, Any]) -> Iterator[arb]:
        """The table in enclosures, at the working precision under which it is read."""
        key, env = self._bind_table(index, values)
        return along(self._root, key, int(low), int(high), self._numeric(env), BALLS)

    def ratio(
        self, index: str, low: int, high: int | None, values: Mapping[str, Any]
    ) -> tuple[fmpz_poly, fmpz_poly] | None:
        """Polynomials with t(j + 1)/t(j) = up(j)/down(j) for low <= j < high, where no t(j) is zero. Else None."""
        key, env = self._bind_table(index, values)
        end = math.inf if high is None else int(high)
        segment = next(segments(factors_of(self._root), key, int(low), end, self._numeric(env), BALLS))
        if segment.high != end or segment.others or not segment.polynomial or segment.pure_at(segment.low).is_zero():
            return None
        return None if any(low <= root <= end for root in integer_roots(segment.rational.above)) else segment.term_ratio

    def _bind(self, values: Mapping[str, Any]) -> Env:
        env = {}
        for key, symbol in self._symbols.items():
            value = values.get(symbol.name, symbol)
            env[key] = normal(value) if type(value) in RATIONAL else from_sympy(exact(value, symbol.name))
        return env

    def _bind_table(self, index: str, values: Mapping[str, Any]) -> tuple[str, Env]:
        name = getattr(index, "name", index)
        key = next((key for key, symbol in self._symbols.items() if symbol.name == name), name)
        return key, self._bind({**values, name: 0})

    def _numeric(self, env: Env) -> Env:
        missing = sorted({str(s) for value in env.values() if is_symbolic(value) for s in value.free_symbols})
        if missing:
            raise GibbsError(f"digits need a number for every symbol, and there is none for {', '.join(missing)}")
        return env

    def _result(self, value: Value) -> sympy.Expr:
        return rational(value) if type(value) is mpq else tidied(to_sympy(value), self._has_sum)

    def _digits(self, env: Env, digits: int) -> sympy.Expr:
        closed_form = None
        for attempt, precision in enumerate(precisions(digits), 1):
            with working_precision(precision):
                enclosure = BALLS.value(self._root, env) if closed_form is None else ball(closed_form)
            result = certified(enclosure, digits)
            if result is not None:
                return result
            if attempt == ATTEMPTS_BEFORE_EXACT:
                closed_form = self._exact_if_it_fits(env)
                if closed_form is sympy.oo or closed_form is -sympy.oo:
                    return closed_form
        raise uncertain(digits)

    def _exact_if_it_fits(self, env: Env) -> Value | None:
        try:
            return EXACT.value(self._root, env)
        except TooLarge:
            return None

    def _digits_table(self, key: str, low: int, high: int, env: Env, digits: int) -> Iterator[sympy.Expr]:
        enclosures = along(self._root, key, low, high, env, BALLS)
        precision = next(precisions(digits)) + (high - low).bit_length()
        for start in range(low, high + 1, CHUNK):
            with working_precision(precision):
                chunk = list(islice(enclosures, CHUNK))
            for j, enclosure in enumerate(chunk, start):
                result = certified(enclosure, digits)
                yield self._digits({**env, key: j}, digits) if result is None else result


_formula = lru_cache(maxsize=256, typed=True)(Formula)


def evaluate(expr: Any, /, digits: int | None = None, **values: Any) -> sympy.Expr:
    """The value of an expression, with its symbols matched by name.

    The result is exact unless ``digits`` is given. A symbol that has no value stays in it.

    >>> n, k = sympy.symbols("n k")
    >>> evaluate(sympy.Sum(sympy.binomial(n, k) / (k + 1), (k, 0, n)), n=10)
    2047/11
    >>> evaluate(sympy.Sum(1 / k**2, (k, 1, sympy.oo)), digits=20)
    1.6449340668482264365
    """
    formula = _formula(expr) if isinstance(expr, sympy.Basic) else Formula(expr)
    unknown, missing = values.keys() - formula.names, formula.names - values.keys()
    if unknown and missing:  # most likely a misspelt name
        raise GibbsError(
            f"the expression has no free symbol named {', '.join(sorted(unknown))}; "
            f"those with no value are {', '.join(sorted(missing))}"
        )
    return formula.value(values, digits)
