"""The generalized hypergeometric function: its series where that converges, and its continuation to z < -1."""

from collections.abc import Callable
from functools import cache

import sympy
from flint import arb

from ..arithmetic import to_sympy
from ..errors import Divergent, OutOfScope, Undefined
from ..notation import rising
from . import exact_values
from .exact_values import Env, Value, is_symbolic
from .nodes import Node, compiled


@cache
def _series(p: int, q: int) -> Node:
    j, z, last = sympy.symbols("j z last")
    xs = sympy.symbols(f"x:{p + q}")
    term = sympy.Mul(*(rising(x, j) ** (1 if i < p else -1) for i, x in enumerate(xs))) * z**j / sympy.factorial(j)
    return compiled(sympy.Sum(term, (j, 0, last)))


def series(above: list[Value], below: list[Value], z: Value) -> tuple[Node, Env] | None:
    """The series with its values, which include its ``last`` index. None where it is not known to be the function."""
    last = min((-a for a in above if type(a) is int and a <= 0), default=0 if z == 0 else sympy.oo)
    if any(type(b) is int and 0 <= -b < last for b in below):
        raise Undefined("a lower parameter of a hypergeometric function is 0 or a negative integer")
    if last is sympy.oo:
        if any(map(is_symbolic, (*above, *below, z))):
            return None
        if len(above) > len(below) + 1:
            raise Divergent("the hypergeometric series diverges")
        if len(above) > len(below) and (abs(to_sympy(z)) > 1 or (z == -1 and not _excess(above, below) > -1)):
            return None
    values = {f"x{i}": x for i, x in enumerate((*above, *below))}
    return _series(len(above), len(below)), {**values, "z": z, "last": last}


def _excess(above: list[Value], below: list[Value]) -> sympy.Expr:
    return to_sympy(exact_values.add(below)) - to_sympy(exact_values.add(above))


def by_arb(above: list[Value], below: list[Value], z: Value, ball: Callable[[Value], arb]) -> arb:
    """Arb's enclosure of a function whose series does not end. It is not finite where Arb has none."""
    if len(above) > len(below) and to_sympy(z) > 1:
        raise OutOfScope("the hypergeometric function is not real past z = 1")
    if (len(above), len(below)) != (2, 1):
        if len(above) == 1 and not below:
            return (1 - ball(z)) ** -ball(above[0])
        return ball(z).hypgeom([*map(ball, above)], [*map(ball, below)])
    (a, b), (c,) = above, below
    gaps = {"ab": ([a], [b]), "ac": ([a], [c]), "bc": ([b], [c]), "abc": ([a, b], [c])}
    whole = {name: bool(_excess(*pair).is_Integer) for name, pair in gaps.items()}  # which no ball would show
    return ball(z).hypgeom_2f1(ball(a), ball(b), ball(c), **whole)
