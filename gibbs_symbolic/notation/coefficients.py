"""Connection coefficients between factorials: generalized Stirling numbers and their relatives."""

from typing import Any

import sympy

from ..arithmetic import exact, to_ball, to_mpq, to_sympy, whole
from ..arithmetic.products import rising_product
from ..arithmetic.stirling import generalized
from ..arithmetic.stirling.symbolic import connection_expression, stirling_expressions
from ..errors import GibbsError
from ..numerics.precision import certify
from . import stirling_calculus
from .base import LimitOf, Notation, require_rational, rounded
from .factorials import rising
from .named import NamedSequence

# Past this row, a Stirling number is too long to read as a polynomial, and stays as written until it is expanded.
MAX_POLYNOMIAL = 100


class Triangle(NamedSequence):
    """A Stirling or Lah number, which is 0 unless 0 <= k <= n."""

    multiplies_out = True
    described_as = "a Stirling or Lah number"
    fixed: tuple[Any, ...] = ()  # those of alpha and r that are not among its arguments

    @classmethod
    def alpha_and_r(cls, *parameters: Any) -> tuple[Any, ...]:
        """The parameters of the generalized Stirling number that this one is. The second kind has no alpha."""
        return cls.fixed + parameters

    @classmethod
    def expanded(cls, *args: sympy.Expr) -> sympy.Expr | None:
        if all(arg.is_Rational for arg in args) or not cls.has_known_indices(args):
            return super().expanded(*args)
        (n, k), (alpha, r) = args[:2], cls.alpha_and_r(*args[2:])
        if not 0 <= k <= n:
            return sympy.S.Zero
        if alpha == -1:
            return sympy.binomial(n, k) * rising(k - r, n - k).doit(deep=False)
        return stirling_expressions(int(n), range(k, k + 1), alpha, r)[0]

    def _at(self, n: Any, k: Any) -> sympy.Expr:
        return self.func(n, k, *self.args[2:])

    def near(self, limit_of: LimitOf) -> sympy.Expr | None:
        (n, k), (alpha, r) = self.counts, self.alpha_and_r(*self.args[2:])
        if n.is_Integer and k.is_Integer:
            return self.doit(deep=False)
        if limit_of(n) is sympy.oo:
            return stirling_calculus.for_large_n(self._at, n, k, alpha, r, limit_of)
        return self if alpha is not None and stirling_calculus.is_smooth(n, k, alpha, r, limit_of) else None

    def derivative(self, symbol: sympy.Symbol) -> sympy.Expr | None:
        """The generating function in n is a product, so each derivative is a binomial convolution with a column."""
        (n, k), (alpha, r) = self.counts, self.alpha_and_r(*self.args[2:])
        if alpha is None or symbol in n.free_symbols | k.free_symbols:
            return None
        i = sympy.Dummy("i", integer=True)
        by_r = sympy.factorial(i - 1) * self._at(n - i, k)
        by_alpha = stirling(i - 1, 1, 0, alpha - 1) * self._at(n - i, k - 1)
        slopes = ((r.diff(symbol), by_r), (alpha.diff(symbol), by_alpha))
        sums = (slope * sympy.Sum(sympy.binomial(n, i) * term, (i, 1, n)) for slope, term in slopes if slope)
        return -sympy.Add(*sums)


class stirling(Triangle):
    """``stirling(n, k, alpha, r=0)`` is the S with (x-r)_n = sum over k of S * rising(x, k, alpha)."""

    @classmethod
    def eval(cls, *args: sympy.Expr) -> sympy.Expr | None:
        """At small whole indices the number is a polynomial in a symbolic alpha."""
        small = all(index.is_Integer and index <= MAX_POLYNOMIAL for index in args[:2])
        return cls.expanded(*args) if small and args[2].free_symbols else super().eval(*args)


class lah(Triangle):
    """``lah(n, k, r=0)`` is ``stirling(n, k, -1, r)``: n!/k! * binomial(n-r-1, n-k) for 0 <= k <= n, else 0."""

    fixed = (sympy.S.NegativeOne,)


class stirling2(Triangle):
    """``stirling2(n, k)`` is the Stirling number of the second kind: the number of partitions of n into k blocks.

    >>> stirling2(4, 2), stirling2(10**6, 500, digits=5)
    (7, 8.2780e+2697835)
    """

    fixed = (None, sympy.S.Zero)


def stirling_row(n: Any, alpha: Any, r: Any = 0, *, digits: int | None = None) -> list[sympy.Expr]:
    """``stirling(n, k, alpha, r)`` for k = 0..n.

    >>> stirling_row(3, sympy.Symbol("alpha"))
    [0, alpha**2 - 3*alpha + 2, 3 - 3*alpha, 1]
    """
    n, alpha, r = whole(n, "n"), exact(alpha, "alpha"), exact(r, "r")
    if not isinstance(n, int):
        raise GibbsError(f"n must be a whole number for a row, not {n}: stirling(n, k, alpha) takes a symbolic n")
    if digits is not None:
        require_rational(alpha, r)
    if not (alpha.is_Rational and r.is_Rational):
        return stirling_expressions(n, range(n + 1), alpha, r)
    return [rounded(to_sympy(value), digits) for value in generalized.row(n, to_mpq(alpha), to_mpq(r))]


def factorial_coefficient(n: Any, k: Any, alpha: Any, r: Any = 0, *, digits: int | None = None) -> sympy.Expr:
    """The generalized factorial coefficient, ``alpha**k * stirling(n, k, alpha, r)``.

    >>> factorial_coefficient(4, 2, "1/2")
    15/16
    """
    n, k, alpha, r = exact(n, "n"), exact(k, "k"), exact(alpha, "alpha"), exact(r, "r")
    return _scaled(alpha, k, stirling(n, k, alpha, r, evaluate=False), digits)


class connection(NamedSequence):
    """``connection(n, k, eta, beta, r=0)`` is the S with falling(x, n, eta) = sum of S * falling(x - r, k, beta).

    These are Hsu and Shiue's numbers. For r = 0 they are given as a multiple of a Stirling number.

    >>> connection(4, 2, 0, 1), connection(4, 2, 1, 0), connection(4, 2, -1, 1), connection(4, 2, 0, 1, 1)
    (7, 11, 36, 25)
    """

    def __new__(
        cls, n: Any, k: Any, eta: Any, beta: Any, r: Any = 0, *, digits: int | None = None, evaluate: bool | None = None
    ) -> Any:
        if exact(r, "r") == 0 and evaluate is not False:
            return _central(n, k, eta, beta, digits)
        return super().__new__(cls, n, k, eta, beta, r, digits=digits, evaluate=evaluate)

    @classmethod
    def expanded(cls, *args: sympy.Expr) -> sympy.Expr | None:
        n, k, eta, beta, r = args
        if all(arg.is_Rational for arg in args) or not cls.has_known_indices(args):
            return super().expanded(*args)
        parts = (sympy.binomial(n, j) * rising(r, n - j, -eta).doit() * _central(j, k, eta, beta) for j in range(n + 1))
        return sympy.Add(*parts)


def _central(n: Any, k: Any, eta: Any, beta: Any, digits: int | None = None) -> sympy.Expr:
    n, k, eta, beta = exact(n, "n"), exact(k, "k"), exact(eta, "eta"), exact(beta, "beta")
    if eta == 0:
        return _scaled(beta, n - k if beta else abs(n - k), stirling2(n, k, evaluate=False), digits)
    if n.is_Integer and k.is_Integer and 0 <= k <= n and not (eta.is_Rational and beta.is_Rational):
        return rounded(connection_expression(int(n), int(k), eta, beta), digits)  # it has no pole at eta = 0
    return _scaled(-eta, n - k, stirling(n, k, beta / eta, evaluate=False), digits)


def _scaled(base: sympy.Expr, exponent: sympy.Expr, written: Notation, digits: int | None) -> sympy.Expr:
    """base**exponent times a Stirling number that is not yet evaluated."""
    if digits is not None:
        require_rational(*written.args, base)
        if written.func(*written.args, digits=1).is_zero:
            return rounded(sympy.S.Zero, digits)
        return certify(lambda: to_ball(base) ** int(exponent) * written.enclose(*written.args), digits)
    number = written.func(*written.args)
    if number == 0:
        return number
    if number.is_Rational and base.is_Rational:  # SymPy's own product would take a slow gcd
        return to_sympy(to_mpq(number) * rising_product(to_mpq(base), int(exponent), 0))
    return base**exponent * number
