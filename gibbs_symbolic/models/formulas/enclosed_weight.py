"""Weights that are not rational: exact as named functions, and numbers through their enclosures."""

from collections.abc import Iterator

from flint import arb
from sympy import Expr, S

from ...errors import Undefined
from ...notation import Special


class EnclosedWeight(Special):
    """V(n, k) of a model, whose parameters are the further arguments. ``sympy.N`` gives certified digits of it."""

    is_real = True

    @property
    def is_number(self) -> bool:
        """A parameter may be a function, such as a prior, which SymPy would not take for a number."""
        return not self.free_symbols

    @classmethod
    def enclose(cls, n: Expr, k: Expr, *parameters: Expr) -> arb:
        cls.require(n, k)
        return arb(1) if n == k == 1 else next(cls.enclose_row(n, range(k, k + 1), *parameters))

    @classmethod
    def enclose_row(cls, n: Expr, ks: range, *parameters: Expr) -> Iterator[arb]:
        """V(n, k) for these neighbouring k."""
        raise NotImplementedError

    @classmethod
    def eval(cls, n: Expr, k: Expr, *parameters: Expr) -> Expr | None:
        return S.One if n == k == 1 else None

    @classmethod
    def require(cls, n: Expr, k: Expr, *positive: Expr) -> None:
        """The bounds hold only on the model's domain, and values put into a symbolic result may lie outside it."""
        if not (n.is_Integer and k.is_Integer and all(x.is_positive for x in (n, k, *positive))):
            raise Undefined(f"{cls.__name__} has no value at n = {n} and k = {k} with these parameters")
