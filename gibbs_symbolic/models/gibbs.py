"""A Gibbs model from a user's own weights."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import sympy
from sympy import Dummy, Expr, Function, Integer, KroneckerDelta, Mul, Rational, S, oo
from sympy.core.function import AppliedUndef

from ..arithmetic import exact
from ..arithmetic.balls import working_precision
from ..errors import GibbsError, OutOfScope
from . import symbols
from .calculation import BALLS, EXPRESSIONS
from .derivation import Derivation
from .family import Condition
from .law import Law, is_positive
from .laws import AtomicLaw, UnseenLaw
from .own import OwnModel, adopt
from .symbols import are_whole, k, n, xi

Weight = Callable[[Any, Any], Any]

# The recursion is checked at every n below this, which takes a fraction of a second.
ROWS_CHECKED = 24
# A formula is also checked far out, where no special case that was written for small n can hide a fault.
FAR_POINTS = ((101, 1), (101, 37), (101, 101))
# Fewer rows do for a function that takes only numbers, which is checked at each value used, and for a formula with
# symbolic parameters, whose values are slow to expand.
FIRST_ROWS = 6


class _NoWeight(GibbsError):
    """The user's table of weights stops short."""


@dataclass(frozen=True, init=False, repr=False)
class Gibbs(OwnModel):
    """The model with the weights ``weight(n, k)``, for alpha < 1.

    They must satisfy V(1, 1) = 1 and V(n, k) = (n - k alpha) V(n+1, k) + V(n+1, k+1). A function that accepts
    SymPy symbols gives symbolic results too. An undefined SymPy function stands for general weights.

    >>> model = Gibbs(0, lambda n, k: 2**k / sympy.rf(2, n))
    >>> model.given(n=3, k=2).discovery(1)
    1/3
    >>> Gibbs(0, sympy.Function("V")).given(n=3, k=2).discovery(0)
    V(4, 3)/V(3, 2)
    """

    _numeric: Weight | None = field(repr=False)

    def __init__(self, alpha: Any, weight: Weight) -> None:
        self._set(alpha=exact(alpha, "alpha"))
        Condition(symbols.alpha < 1, "alpha", "it must be less than 1").check({"alpha": self.alpha})
        if not callable(weight):
            raise GibbsError(f"weight must be a function of n and k, not {weight!r}")
        if self._from_formula(weight):
            self._set(_numeric=None)
            points = [*self._first_points(), *FAR_POINTS]
        else:
            self._set(_numeric=weight)
            (alpha,), values = adopt([self.alpha])
            self._derive(Derivation(alpha, _checked_function(self.alpha, weight)(n, k)), values)
            points = _triangle(FIRST_ROWS)
        if not self.family.derivation.V.has(AppliedUndef):
            weights = lru_cache(maxsize=None)(self.weight)
            with suppress(_NoWeight):  # A table of weights may have only a few rows.
                for point in [(0, 0), *points]:
                    _check_step(self.alpha, weights, *point)

    def __repr__(self) -> str:
        weight = getattr(self._numeric, "__name__", "a function") if self._numeric else self.weight(n, k)
        return f"Gibbs(alpha={self.alpha}, weight={weight})"

    def __reduce_ex__(self, protocol: Any) -> Any:
        return (Gibbs, (self.alpha, self._numeric)) if self._numeric else super().__reduce_ex__(protocol)

    def _from_formula(self, weight: Weight) -> bool:
        """Take the weights as a formula, if the function gives one at symbols that agrees with it at numbers."""
        sizes = Dummy("n", integer=True, positive=True), Dummy("k", integer=True, positive=True)
        try:
            written = exact(weight(*sizes), "weight(n, k)")
        except (TypeError, ValueError, LookupError, AttributeError, RecursionError):
            return False
        (alpha, formula), values = adopt([self.alpha, written], dict(zip(sizes, (n, k), strict=True)))
        self._derive(Derivation(alpha, formula, _prior(alpha, formula)), values)
        try:
            return all(_is_zero(self.weight(*point) - _call(weight, *point)) for point in self._first_points())
        except GibbsError:
            return False

    def _first_points(self) -> list[tuple[int, int]]:
        return _triangle(FIRST_ROWS if self.values else ROWS_CHECKED)

    def _check_possible(self, n: Any, k: Any) -> None:
        if are_whole(n, k) and not self.values and not self.family.derivation.V.has(AppliedUndef):
            with suppress(OutOfScope):
                if self.weight(n, k, digits=1).is_zero:
                    raise GibbsError(f"a sample with n = {n} and k = {k} is impossible under {self}: its weight is 0")

    def _unseen(self, name: str, n: Any, k: Any) -> Law:
        if self.alpha.is_nonnegative:
            return super()._unseen(name, n, k)
        prior = self.family.derivation.prior
        if isinstance(prior, KroneckerDelta):
            return AtomicLaw.point(name, EXPRESSIONS.value(sum(prior.args) - xi, self.values) - k)
        if prior is None:
            raise OutOfScope(
                f"the number of species under {self} is infinite if alpha >= 0, and otherwise has a prior that "
                "could not be found from the weights: give it, with Mixture(alpha, prior)"
            )
        return UnseenLaw.of(name, self, n, k, oo)


def _triangle(rows: int) -> list[tuple[int, int]]:
    return [(n, k) for n in range(1, rows) for k in range(1, n + 1)]


def _call(weight: Weight, n: int, k: int) -> Expr:
    """SymPy's integers keep a division exact; a function that cannot take them gets Python's."""
    try:
        try:
            value = weight(Integer(n), Integer(k))
        except TypeError:
            value = weight(n, k)
    except LookupError as error:
        raise _NoWeight(f"weight({n}, {k}) is needed, but the function has no value there") from error
    return exact(value, f"weight({n}, {k})")


def _checked_function(alpha: Expr, weight: Weight) -> type[Function]:
    """A SymPy function for weights that exist only at numbers. Each is checked against the row above it."""

    @lru_cache(maxsize=4096)  # Two rows of a law, which are read in order.
    def weights(n: int, k: int) -> Expr:
        return _call(weight, n, k)

    class V(Function):
        @classmethod
        def eval(cls, n: Expr, k: Expr) -> Expr | None:
            if not (n.is_Integer and k.is_Integer):
                return None
            if not 1 <= k <= n:
                return S.Zero
            _check_step(alpha, weights, int(n) - 1, int(min(k, n - 1)))
            return weights(int(n), int(k))

    return V


def _check_step(alpha: Expr, weights: Callable[[int, int], Expr], n: int, k: int) -> None:
    """The backward recursion at (n, k); at n = 0, that V(1, 1) = 1."""
    if n == 0:
        if not _is_zero(weights(1, 1) - 1):
            raise GibbsError(f"weight(1, 1) must be 1, not {weights(1, 1)}")
        return
    for point in ((n + 1, k), (n + 1, k + 1)):
        if is_positive(-weights(*point)):
            raise GibbsError(f"weight{point} = {weights(*point)} is negative")
    right = (n - k * alpha) * weights(n + 1, k) + weights(n + 1, k + 1)
    if not _is_zero(weights(n, k) - right):
        raise GibbsError(
            f"the weights break the backward recursion V(n, k) = (n - k alpha) V(n+1, k) + V(n+1, k+1) at "
            f"n = {n}, k = {k}: the left side is {weights(n, k)} and the right side is {right}"
        )


def _is_zero(difference: Expr) -> bool:
    """False only if it certainly is not. Parameters are tried at fractions that no formula treats specially."""
    if difference.is_Rational:
        return difference == 0
    names = sorted(symbol.name for symbol in difference.free_symbols)
    values = {name: Rational(389 + 97 * place, 1009 + 200 * place) for place, name in enumerate(names)}
    with suppress(GibbsError), working_precision(256):
        return bool(BALLS.value(difference, values).contains(0))
    return True


def _prior(alpha: Expr, weight: Expr) -> Expr | None:
    """The law of the number of species, if alpha < 0 and the weights are a product of gamma functions of n.

    With b = -alpha, it is the limit in n of P(K_n = xi), and so of V(n, xi) Gamma(n + xi b)/(Gamma(xi b) xi! b^xi).
    A ratio of gammas of n + c tends to 1 if it has as many above as below, and their c add up to the same.
    """
    if not (alpha.is_number and alpha < 0):
        return None
    constant, moving = weight.as_independent(n, as_Add=False)
    moving = moving.rewrite(sympy.gamma) * sympy.gamma(n - k * alpha)
    count = growth = S.Zero
    for factor in Mul.make_args(moving):
        base, power = factor.as_base_exp()
        if not factor.has(n):
            constant *= factor
        elif isinstance(base, sympy.gamma) and not (base.args[0] - n).has(n):
            count, growth = count + power, growth + power * (base.args[0] - n)
        elif not (base - n).has(n):
            growth += power
        else:
            return None
    fixed = (k + growth / alpha).expand()
    if count != 0 or growth.expand() != 0:
        # If P(K_n = k) goes like n^(b (k - fixed)), then there are exactly that many species.
        return KroneckerDelta(xi, fixed) if count == 0 and not fixed.has(k) else None
    return (constant / (sympy.gamma(-k * alpha) * sympy.factorial(k) * (-alpha) ** k)).xreplace({k: xi})
