"""Weights that are not rational: exact as named functions, and numbers through their enclosures."""

from flint import arb
from mpmath.libmp import prec_to_dps
from sympy import Expr, Function, S

from gibbs_symbolic.arithmetic import certify


class EnclosedWeight(Function):
    """V(n, k) of a model, whose parameters are the further arguments. ``sympy.N`` gives certified digits of it."""

    is_real = True

    @property
    def is_number(self) -> bool:
        """A parameter may be a function, such as a prior, which SymPy would not take for a number."""
        return not self.free_symbols

    @staticmethod
    def enclose(*arguments: Expr) -> arb:
        raise NotImplementedError

    @classmethod
    def eval(cls, n: Expr, k: Expr, *parameters: Expr) -> Expr | None:
        return S.One if n == k == 1 else None

    def _eval_evalf(self, prec: int) -> Expr | None:
        return certify(lambda: self.enclose(*self.args), prec_to_dps(prec) + 2) if self.is_number else None
