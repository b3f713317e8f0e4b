"""A moment at symbolic sizes, in the shortest form that is proved equal on the model's domain."""

from contextlib import suppress
from typing import Any

from sympy import Expr, Ge, Mul, Product, S, Sum, preorder_traversal, true

from ...errors import GibbsError
from ..state import State

# Seconds for the search. Past them the moment is only longer.
TIMEOUT = 6
# A larger moment, or one with a sum in a sum, would keep the caller waiting. It is left as it is.
MOST_SUMS, MOST_PARTS = 2, 400


def shortened(value: Expr, state: State | None, least_times: int) -> Expr:
    """``least_times`` is the least l for which the law is defined."""
    sizes = {name: S(x) for name, x in (state.values if state else {}).items() if name in ("n", "k", "m", "l")}
    if state is None or not any(size.free_symbols & value.free_symbols for size in sizes.values()):
        return value
    weight, sums = state.family.derivation.V, value.atoms(Sum)
    if weight.has(Sum, Product) or any(factor.is_Add for factor in Mul.make_args(weight)):
        return value  # The prover would seldom close a sum over such weights, and would look for long.
    is_nested = any(len(each.limits) > 1 or each.function.has(Sum) for each in sums)
    if is_nested or len(sums) > MOST_SUMS or sum(1 for _ in preorder_traversal(value)) > MOST_PARTS:
        return value
    from ...proving import simplify  # The prover is slow to load, and few laws need it.

    least: dict[str, Any] = {"n": sizes.get("k", 0), "k": int(sizes.get("k", 0) != 0), "m": 0, "l": least_times}
    conditions = [Ge(size, least[name]) for name, size in sizes.items()]
    for holds in (condition.holds for condition in state.family.domain):
        conditions.append(holds.xreplace({x: S(state[x.name]) for x in holds.free_symbols}))
    with suppress(GibbsError):
        return simplify(value, [each for each in conditions if each is not true], TIMEOUT)
    return value
