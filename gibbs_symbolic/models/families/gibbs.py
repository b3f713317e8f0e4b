"""A Gibbs model from a user's weights."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import sympy
from sympy import Dummy, Expr, KroneckerDelta, Mul, S, oo
from sympy.core.function import AppliedUndef

from ...errors import GibbsError, OutOfScope
from ...notation import rising
from ..calculation import EXPRESSIONS
from ..formulas import symbols
from ..formulas.derivation import Derivation
from ..formulas.enclosed_weight import EnclosedWeight
from ..formulas.family import Condition
from ..formulas.sizes import are_whole
from ..formulas.symbols import k, n, xi
from ..laws.atomic_law import AtomicLaw
from ..laws.formula_laws import UnseenLaw
from ..laws.law import Law
from ..state import State
from ..user_functions import NoValue, agrees, as_formula
from .recursion import CheckedFamily, Weight, check_sign, check_step, prove_recursion, triangle, turning_points
from .user_model import UserModel, adopt

# The recursion is checked at every n below this, which takes a fraction of a second.
ROWS_CHECKED = 24
# Fewer rows do for a function that takes only numbers, which is checked at each value used, and for a formula with
# symbolic parameters, whose values are slow to expand.
FIRST_ROWS = 6
# SymPy multiplies out the gamma function of a number, which is quick up to here.
_LARGE = 1000


@dataclass(frozen=True, init=False, repr=False)
class Gibbs(UserModel):
    """The model with the weights ``weight(n, k)``, for alpha < 1.

    They must satisfy V(1, 1) = 1 and V(n, k) = (n - k alpha) V(n+1, k) + V(n+1, k+1). A function that accepts
    SymPy symbols gives symbolic results too. An undefined SymPy function stands for general weights.

    >>> model = Gibbs(0, lambda n, k: 2**k / sympy.rf(2, n))
    >>> model.given(n=3, k=2).discovery(1)
    1/3
    >>> Gibbs(0, sympy.Function("V")).given(n=3, k=2).discovery(0)
    V(4, 3)/V(3, 2)
    """

    most_species: Any = field(default=oo, repr=False)

    def __init__(self, alpha: Any, weight: Weight) -> None:
        self._set(alpha=self._exact(alpha, "alpha"))
        Condition(symbols.alpha < 1, "alpha", "it must be less than 1").check({"alpha": self.alpha})
        if not callable(weight):
            raise GibbsError(f"weight must be a function of n and k, not {weight!r}")
        sizes = Dummy("n", integer=True, positive=True), Dummy("k", integer=True, positive=True)
        if (written := as_formula(weight, "weight(n, k)", *sizes)) is not None:
            (alpha, formula), values = adopt([self.alpha, written], dict(zip(sizes, (n, k), strict=True)))
            self._derive(Derivation(alpha, formula, _prior(alpha, formula)), values)
        if written is None or not self._agrees_with(weight):
            self._from_numbers(weight)
            self._check_rows(FIRST_ROWS)
        elif not self.family.derivation.V.has(AppliedUndef):
            self._check_rows(self._rows())
            self._check_formula()

    def __repr__(self) -> str:
        function = self.family.function if isinstance(self.family, CheckedFamily) else None
        weight = getattr(function, "__name__", "a function") if function else self.weight(n, k)
        return f"Gibbs(alpha={self._shown('alpha')}, weight={weight})"

    def _agrees_with(self, weight: Weight) -> bool:
        """Whether the formula that the function gave at symbols has the function's values in the first rows."""
        try:
            return all(agrees(self.weight(*point), weight, *point) for point in triangle(self._rows()))
        except GibbsError:
            return False

    def _from_numbers(self, weight: Weight, prior: Expr | None = None) -> None:
        self._set(family=CheckedFamily.of(self.alpha, weight, prior), values=adopt([self.alpha])[1])

    def _rows(self) -> int:
        return FIRST_ROWS if self.values else ROWS_CHECKED

    def _check_rows(self, rows: int) -> None:
        """Check the first rows, and see whether they bound the species: V(x, x) = 0 rules out x or more of them."""
        weights = cache(self.weight)
        with suppress(NoValue):  # A table of weights may have only a few rows.
            for point in [(0, 0), *triangle(rows)]:
                check_step(self.alpha, weights, *point)
            self._set(most_species=next((x for x in range(1, rows) if weights(x + 1, x + 1) == 0), oo))

    def _check_formula(self) -> None:
        """Prove the recursion past the first rows, or else have it checked at each value that is used."""
        derivation = self.family.derivation
        if not self.values:
            for size, species in turning_points(derivation):
                weight = self.weight(size, species, digits=6)
                check_sign((size, species), weight)
                if weight.is_zero and size == species:
                    self._set(most_species=min(self.most_species, size - 1))
        proved = prove_recursion(derivation, self.alpha, self.weight)
        if not (proved or self.values or derivation.V.has(EnclosedWeight)):
            self._from_numbers(_AtNumbers(derivation.V), derivation.prior)

    def _check_possible(self, n: Any, k: Any) -> None:
        super()._check_possible(n, k)
        if are_whole(n, k) and not self.values and not self.family.derivation.V.has(AppliedUndef):
            with suppress(OutOfScope):
                if self.weight(n, k, digits=1).is_zero:
                    raise GibbsError(f"a sample with n = {n} and k = {k} is impossible under {self}: its weight is 0")

    def _unseen(self, name: str, state: State) -> Law:
        if state["k"] == self.most_species:
            return AtomicLaw.point(name, 0)
        if self.alpha.is_nonnegative:
            return super()._unseen(name, state)
        prior = self.family.derivation.prior
        if isinstance(prior, KroneckerDelta):
            return AtomicLaw.point(name, EXPRESSIONS.value(sum(prior.args) - xi, self.values) - state["k"])
        if prior is None:
            raise OutOfScope(
                f"the number of species under {self} is infinite if alpha >= 0, and otherwise has a prior that "
                "could not be found from the weights: give it, with Mixture(alpha, prior)"
            )
        return UnseenLaw.of(name, state, self.most_species)


@dataclass(frozen=True)
class _AtNumbers:
    """A formula in n and k, as a function that pickles."""

    formula: Expr

    @property
    def __name__(self) -> str:
        return str(self.formula)

    def __call__(self, n: Any, k: Any) -> Expr:
        return EXPRESSIONS.value(self.formula, {"n": n, "k": k})


def _prior(alpha: Expr, weight: Expr) -> Expr | None:
    """The law of the number of species, if alpha < 0 and the weights are a product of gamma functions of n.

    With b = -alpha, it is the limit in n of P(K_n = xi), and so of V(n, xi) Gamma(n + xi b)/(Gamma(xi b) xi! b^xi).
    A ratio of gammas of n + c tends to 1 if it has as many above as below, and their c add up to the same.
    """
    if not (alpha.is_number and alpha < 0):
        return None
    constant, moving = weight.as_independent(n, as_Add=False)
    moving = _in_gammas(moving) * sympy.gamma(n - k * alpha)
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


def _in_gammas(product: Expr) -> Expr:
    """The product in gamma functions. Gamma(c) at a large number c is written Gamma(c + k)/(c)_k, which SymPy keeps."""
    large = {abs(c) for c in product.atoms(sympy.Rational) if max(abs(c.p), c.q) > _LARGE}
    names = {c: Dummy(positive=True) for c in large}
    written = product.xreplace(names | {-c: -name for c, name in names.items()}).rewrite(sympy.gamma)
    constants = (each for each in written.atoms(sympy.gamma) if each.has(*names.values()) and not each.has(n, k))
    written = written.xreplace({each: sympy.gamma(each.args[0] + k) / rising(each.args[0], k) for each in constants})
    return written.xreplace({name: c for c, name in names.items()})
