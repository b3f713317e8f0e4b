"""The papers' symbols, beside those of the models, and the domains that many records share."""

from typing import Any

from sympy import Eq, Expr, Function, S, symbols

from ..models.families.gnedin_formulas import ONE_PARAMETER
from ..models.formulas.derivation import Derivation
from ..models.formulas.symbols import alpha, gamma, k, m, n

# The size of one block, a number of individuals or of blocks, and an index.
b, t, p, v, kappa = symbols("b t p v varkappa", integer=True)
x, y, z, h, eta, beta = symbols("x y z h eta beta", real=True)
V = Function("V")

GENERAL = Derivation(alpha, V(n, k))
GNEDIN = ONE_PARAMETER.derivation

SAMPLE = (k >= 1, k <= n)
GAMMA = (gamma > 0, gamma < 1)
GNEDIN_SAMPLE = (*GAMMA, *SAMPLE)
GNEDIN_FUTURE = (*GNEDIN_SAMPLE, m >= 0)
# Any Gibbs model. The recursion holds for all 1 <= k <= n, whatever n and k stand for in a statement.
GIBBS = (alpha < 1, Eq(V(n, k), (n - k * alpha) * V(n + 1, k) + V(n + 1, k + 1)), Eq(V(1, 1), 1))


def at(expr: Expr, **values: Any) -> Expr:
    """The expression with these values, all at once, for the free symbols of these names."""
    found = {symbol: S(values[symbol.name]) for symbol in expr.free_symbols if symbol.name in values}
    return expr.xreplace(found)


def with_weights(expr: Expr, model: Derivation) -> Expr:
    """The expression with a model's weights in the place of V."""
    return expr.replace(V, lambda individuals, species: at(model.V, n=individuals, k=species))


def joins(model: Derivation, mass: Any, individuals: Any, species: Any) -> Expr:
    """The chance that the next individual joins given blocks, whose sizes less alpha add up to ``mass``."""
    return mass * at(model.ratio(S.One, S.Zero).doit(), n=individuals, k=species)


def opens(model: Derivation, individuals: Any, species: Any) -> Expr:
    """The chance that the next individual opens a block."""
    return at(model.ratio(S.One, S.One).doit(), n=individuals, k=species)
