"""Connection coefficients between factorials: generalized Stirling numbers and their relatives."""

from typing import Any

import sympy

from ..arithmetic import exact, to_mpq, to_sympy, whole
from ..arithmetic import stirling as numeric
from ..errors import GibbsError
from .base import Notation


def _expanded(n: sympy.Expr, k: sympy.Expr, alpha: sympy.Expr, r: sympy.Expr) -> sympy.Expr | None:
    for name, index in (("n", n), ("k", k)):
        if index.is_number and not index.is_Integer:
            raise GibbsError(f"{name} must be an integer in a Stirling or Lah number, not {index}")
    if not (n.is_Integer and k.is_Integer):
        return None
    if not 0 <= k <= n:
        return sympy.S.Zero
    if alpha.is_Rational and r.is_Rational:
        return to_sympy(numeric.number(int(n), int(k), to_mpq(alpha), to_mpq(r)))
    return stirling_row(n, alpha, r)[k]


class stirling(Notation):
    """``stirling(n, k, alpha, r=0)`` is the S with (x-r)_n = sum over k of S * rising(x, k, alpha)."""

    nargs = 4
    default = 0

    def __new__(
        cls, n: Any, k: Any, alpha: Any, r: Any = 0, *, digits: int | None = None, evaluate: bool | None = None
    ) -> Any:
        return cls.build({"n": n, "k": k, "alpha": alpha, "r": r}, digits, evaluate)

    @classmethod
    def expanded(cls, *args: sympy.Expr) -> sympy.Expr | None:
        return _expanded(*args)

    def written(self, printer: Any) -> str:
        return _written(printer, *self.args)


class lah(Notation):
    """``lah(n, k, r=0)`` is ``stirling(n, k, -1, r)``: n!/k! * binomial(n-r-1, n-k) for 0 <= k <= n, else 0."""

    nargs = 3
    default = 0

    def __new__(cls, n: Any, k: Any, r: Any = 0, *, digits: int | None = None, evaluate: bool | None = None) -> Any:
        return cls.build({"n": n, "k": k, "r": r}, digits, evaluate)

    @classmethod
    def expanded(cls, *args: sympy.Expr) -> sympy.Expr | None:
        n, k, r = args
        return _expanded(n, k, sympy.S.NegativeOne, r)

    def written(self, printer: Any) -> str:
        n, k, r = self.args
        return _written(printer, n, k, sympy.S.NegativeOne, r)


def _written(printer: Any, n: sympy.Expr, k: sympy.Expr, alpha: sympy.Expr, r: sympy.Expr) -> str:
    above = [sympy.S.NegativeOne, -alpha] + ([] if r == 0 else [r])
    return "S_{{{}}}^{{{}}}".format(*(",".join(map(printer._print, part)) for part in ((n, k), above)))


def stirling_row(n: Any, alpha: Any, r: Any = 0) -> list[sympy.Expr]:
    """``stirling(n, k, alpha, r)`` for k = 0..n."""
    n, alpha, r = whole(n, "n"), exact(alpha, "alpha"), exact(r, "r")
    if alpha.is_Rational and r.is_Rational:
        return [to_sympy(value) for value in numeric.row(n, to_mpq(alpha), to_mpq(r))]
    row = [sympy.S.One]
    for i in range(n):
        row = [sympy.expand(a + (i - k * alpha - r) * b) for k, (a, b) in enumerate(zip([0, *row], [*row, 0]))]
    return row


def factorial_coefficient(n: Any, k: Any, alpha: Any, r: Any = 0) -> sympy.Expr:
    """The generalized factorial coefficient, alpha**k * stirling(n, k, alpha, r)."""
    return exact(alpha, "alpha") ** exact(k, "k") * stirling(n, k, alpha, r)


def connection(n: Any, k: Any, eta: Any, beta: Any) -> sympy.Expr:
    """The S with falling(x, n, eta) = sum over k of S * falling(x, k, beta)."""
    n, k, eta, beta = exact(n, "n"), exact(k, "k"), exact(eta, "eta"), exact(beta, "beta")
    return (-eta) ** (n - k) * stirling(n, k, beta / eta)
