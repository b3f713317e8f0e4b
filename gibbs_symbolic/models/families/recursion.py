"""Whether a user's weights are those of a Gibbs model: not negative, and obeying the backward recursion."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from sympy import Expr, Mul, Product, S, binomial, factorial, gamma

from ...errors import GibbsError
from ...notation import Special, falling, rising
from ..formulas.derivation import Derivation
from ..formulas.family import Family
from ..formulas.sizes import is_positive
from ..formulas.symbols import k, n
from ..user_functions import at_numbers, is_zero
from .user_model import adopt

Weight = Callable[..., Any]

# Usual weights are proved in a tenth of a second.
PROOF_SECONDS = 3
# Up to here, a value is also linked to V(1, 1) through the first column. That takes under a second even if each
# weight is a product of n fractions.
ROWS_LINKED = 300


def triangle(rows: int) -> list[tuple[int, int]]:
    return [(n, k) for n in range(1, rows) for k in range(1, n + 1)]


def check_step(alpha: Expr, weights: Weight, n: int, k: int) -> None:
    """The backward recursion at (n, k); at n = 0, that V(1, 1) = 1."""
    if n == 0:
        if not is_zero(weights(1, 1) - 1):
            raise GibbsError(f"weight(1, 1) must be 1, not {weights(1, 1)}")
        return
    for point in ((n + 1, k), (n + 1, k + 1)):
        check_sign(point, weights(*point))
    right = weights(n + 1, k) * (n - k * alpha) + weights(n + 1, k + 1)
    if not is_zero(weights(n, k) - right):
        raise GibbsError(
            f"the weights break the backward recursion V(n, k) = (n - k alpha) V(n+1, k) + V(n+1, k+1) at "
            f"n = {n}, k = {k}: the left side is {_shown(weights(n, k))} and the right side is {_shown(right)}"
        )


@dataclass(frozen=True, kw_only=True)
class CheckedFamily(Family):
    """The family of a ``function`` that gives the weights only at numbers. It pickles if the function does."""

    alpha: Expr
    function: Weight = field(hash=False)

    @classmethod
    def of(cls, alpha: Expr, function: Weight, prior: Expr | None) -> "CheckedFamily":
        (renamed,), _ = adopt([alpha])
        return cls("gibbs", Derivation(renamed, _checked(alpha, function)(n, k), prior), alpha=alpha, function=function)

    def __reduce__(self) -> Any:
        return self.of, (self.alpha, self.function, self.derivation.prior)


def _checked(alpha: Expr, weight: Weight) -> type[Special]:
    """A SymPy function for weights that are taken only at numbers. Each is checked against the row above it."""
    linked = 1

    @lru_cache(maxsize=4096)  # Two rows of a law, which are read in order.
    def weights(n: int, k: int) -> Expr:
        return at_numbers(weight, "weight", n, k)

    class V(Special):
        @classmethod
        def eval(cls, n: Expr, k: Expr) -> Expr | None:
            nonlocal linked
            if not (n.is_Integer and k.is_Integer):
                return None
            if not 1 <= k <= n:
                return S.Zero
            for row in range(linked, min(int(n), ROWS_LINKED)):
                check_step(alpha, weights, row, 1)
                linked = row + 1
            check_step(alpha, weights, int(n) - 1, int(min(k, n - 1)))
            return weights(int(n), int(k))

    return V


def prove_recursion(model: Derivation, alpha: Expr, weights: Weight) -> bool:
    """Try to prove the recursion for all n and k, and tell if that worked. Raise at a counterexample."""
    from ...proving import prove  # The prover is slow to load, and few models need it.

    right = model.old() * model.V.xreplace({n: n + 1}) + model.V.xreplace({n: n + 1, k: k + 1})
    verdict = prove(model.V, right, assuming=(k >= 1, n >= k), timeout=PROOF_SECONDS)
    if point := verdict.counterexample:
        check_step(alpha, weights, int(point.get("n", 1)), int(point.get("k", 1)))
    return bool(verdict.status == "proved")


def turning_points(model: Derivation) -> Iterator[tuple[int, int]]:
    """The (n, k) around which the weights on the two edges of the triangle can change sign or become 0.

    They are found for weights that are products, from the roots of the factors.
    """
    for new in (0, 1):
        for factor in Mul.make_args(model.V):
            last = _last_factor(factor.as_base_exp()[0]).xreplace({k: n if new else S.One}).as_poly(n)
            if last and (last.domain.is_ZZ or last.domain.is_QQ):
                roots = (int(low // 1) for (low, _), _ in last.intervals(eps=1))
                sizes = (root + i for root in roots for i in range(-1, 4) if root + i >= 1)
                yield from ((size, size if new else 1) for size in sizes)


def _last_factor(product: Expr) -> Expr:
    """The factor by which a product grows, give or take a step. Any other expression is left as it is."""
    if isinstance(product, rising | falling):
        start, length, step = product.args
        return start + product.direction * length * step
    if isinstance(product, binomial):
        return product.args[0] - product.args[1]
    if isinstance(product, Product):
        index, _, high = product.limits[0]
        return product.function.xreplace({index: high})
    return product.args[0] if isinstance(product, gamma | factorial) else product


def check_sign(point: tuple[int, int], weight: Expr) -> None:
    if is_positive(-weight):
        raise GibbsError(f"weight{point} = {_shown(weight)} is negative")


def _shown(value: Expr) -> str:
    """A long fraction as a decimal."""
    return str(value.n(15) if value.is_Rational and max(abs(value.p), value.q) > 10**15 else value)
