"""The evaluator's entry points."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from typing import Any

import sympy
from flint import arb, fmpz_poly
from gmpy2 import mpq

from ..arithmetic import exact, progress, to_sympy
from ..arithmetic.balls import certified, checked_digits, working_precision
from ..arithmetic.inputs import without_floats
from ..arithmetic.long import rational
from ..errors import GibbsError, TooLarge
from ..notation.partition_sums import PartitionSum, free_entries
from ..notation.sums import require_indices_in_place
from ..numerics.precision import certify, first_certified, precisions
from .exact import EXACT
from .exact_values import RATIONAL, Env, from_sympy, is_symbolic, normal
from .in_balls import BALLS, ball
from .mode import Mode
from .nodes import compiled, entries_key, factors_of, key_of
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

    __slots__ = ("_expr", "_has_sum", "_root", "_sequences", "_symbols")

    def __init__(self, expr: Any) -> None:
        if isinstance(expr, str):
            raise GibbsError("expr must be a SymPy expression: read a formula in text with gs.parse first")
        self._expr = without_floats(expr, "a float in expr") if isinstance(expr, sympy.Basic) else exact(expr, "expr")
        require_indices_in_place(self._expr)
        self._root = compiled(self._expr)
        self._has_sum = self._expr.has(sympy.Sum, PartitionSum)
        self._sequences = frozenset(entry.name for entry in free_entries(self._expr))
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

    @property
    def sequences(self) -> frozenset[str]:
        """The names of the unknown functions. A list gives one its values at 1, 2, and so on."""
        return self._sequences

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula, (self._expr,)

    def __repr__(self) -> str:
        return f"Formula({self._expr})"

    def value(self, values: Mapping[str, Any], digits: int | None = None) -> sympy.Expr:
        """The exact value, or with ``digits`` a certified float. Symbols with no value stay in the result."""
        if digits is None:
            return self.value_in(EXACT, values)
        return self._digits(self._bind(values, BALLS), checked_digits(digits))

    def table(
        self, index: str, low: int, high: int, values: Mapping[str, Any], digits: int | None = None
    ) -> Iterator[sympy.Expr]:
        """The values at ``index`` = low..high, one at a time."""
        if digits is None:
            return self.table_in(EXACT, index, low, high, values)
        key, env = self._bind_table(index, values, BALLS)
        entries = self._digits_table(key, int(low), int(high), env, checked_digits(digits))
        return progress(entries, int(high - low + 1), "table")

    def value_in(self, mode: Mode, values: Mapping[str, Any]) -> Any:
        """The exact value, or an enclosure at python-flint's working precision."""
        return self._result(mode.value(self._root, self._bind(values, mode)))

    def table_in(self, mode: Mode, index: str, low: int, high: int, values: Mapping[str, Any]) -> Iterator[Any]:
        """The exact table, or the table in enclosures at the working precision under which it is read."""
        key, env = self._bind_table(index, values, mode)
        entries = along(self._root, key, int(low), int(high), env, mode)
        return entries if mode.certified else progress(map(self._result, entries), int(high - low + 1), "table")

    def ratio(
        self, index: str, low: int, high: int | None, values: Mapping[str, Any]
    ) -> tuple[fmpz_poly, fmpz_poly] | None:
        """Polynomials with t(j + 1)/t(j) = up(j)/down(j) for low <= j < high, where no t(j) is zero. Else None."""
        key, env = self._bind_table(index, values, BALLS)
        end = math.inf if high is None else int(high)
        segment = next(segments(factors_of(self._root), key, int(low), end, env, BALLS))
        if segment.high != end or segment.others or not segment.polynomial or segment.pure_at(segment.low).is_zero():
            return None
        return None if any(low <= root <= end for root in integer_roots(segment.rational.above)) else segment.term_ratio

    def _bind(self, values: Mapping[str, Any], mode: Mode) -> Env:
        env = {}
        for key, symbol in self._symbols.items():
            value = values.get(symbol.name, symbol)
            value = symbol if symbol.name in self._sequences and isinstance(value, (list, tuple)) else value
            env[key] = normal(value) if type(value) in RATIONAL else from_sympy(exact(value, symbol.name))
        if mode.certified and (missing := _symbol_names(env)):
            raise GibbsError(f"digits need a number for every symbol, and there is none for {', '.join(missing)}")
        for name in self._sequences:
            if isinstance(entries := values.get(name), (list, tuple)):
                env[entries_key(name)] = {i: from_sympy(exact(x, name)) for i, x in enumerate(entries, 1)}
        return env

    def _bind_table(self, index: str, values: Mapping[str, Any], mode: Mode) -> tuple[str, Env]:
        name = getattr(index, "name", index)
        key = next((key for key, symbol in self._symbols.items() if symbol.name == name), name)
        return key, self._bind({**values, name: 0}, mode)

    def _result(self, value: Any) -> Any:
        if type(value) is mpq:
            return rational(value)
        return value if type(value) is arb else tidied(to_sympy(value), self._has_sum)

    def _digits(self, env: Env, digits: int) -> sympy.Expr:
        compute = partial(BALLS.value, self._root, env)
        if (result := first_certified(compute, digits, precisions(digits)[:ATTEMPTS_BEFORE_EXACT])) is not None:
            return result
        with suppress(TooLarge):
            closed_form = EXACT.value(self._root, env)
            if closed_form is sympy.oo or closed_form is -sympy.oo:
                return closed_form
            compute = partial(ball, closed_form)
        return certify(compute, digits, skip=ATTEMPTS_BEFORE_EXACT)

    def _digits_table(self, key: str, low: int, high: int, env: Env, digits: int) -> Iterator[sympy.Expr]:
        enclosures = along(self._root, key, low, high, env, BALLS)
        precision = precisions(digits)[0] + (high - low).bit_length()
        for start in range(low, high + 1, CHUNK):
            with working_precision(precision):
                chunk = list(islice(enclosures, CHUNK))
            for j, enclosure in enumerate(chunk, start):
                result = certified(enclosure, digits)
                yield self._digits({**env, key: j}, digits) if result is None else result


compiled_formula = lru_cache(maxsize=1024, typed=True)(Formula)  # A family of models has a few dozen formulas.


def _symbol_names(env: Env) -> list[str]:
    return sorted({str(s) for value in env.values() if is_symbolic(value) for s in value.free_symbols})


def evaluate(expr: Any, /, digits: int | None = None, **values: Any) -> sympy.Expr:
    """The value of an expression, with its symbols matched by name.

    The result is exact unless ``digits`` is given. A symbol that has no value stays in it.

    >>> n, k = sympy.symbols("n k")
    >>> evaluate(sympy.Sum(sympy.binomial(n, k) / (k + 1), (k, 0, n)), n=10)
    2047/11
    >>> evaluate(sympy.Sum(1 / k**2, (k, 1, sympy.oo)), digits=20)
    1.6449340668482264365
    """
    formula = compiled_formula(expr) if isinstance(expr, sympy.Basic) else Formula(expr)
    unknown, missing = values.keys() - formula.names - formula.sequences, formula.names - values.keys()
    if unknown and missing:  # most likely a misspelt name
        raise GibbsError(
            f"the expression has no free symbol named {', '.join(sorted(unknown))}; "
            f"those with no value are {', '.join(sorted(missing))}"
        )
    return formula.value(values, digits)
