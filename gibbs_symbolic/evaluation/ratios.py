"""Nodes as rational functions of a running index, when everything else in them is a rational number."""

from typing import Any, NamedTuple

import sympy
from flint import fmpq_poly, fmpz_poly

from ..arithmetic import to_fmpq, to_mpq
from .exact_values import Env, is_rational, normal
from .forms import Line
from .mode import Mode
from .nodes import Add, Call, Linear, Mul, Node, Power

# Past this degree a factor is cheaper to evaluate point by point than to multiply out.
MAX_DEGREE = 200

J = fmpq_poly([0, 1])
ONE = fmpq_poly([1])
_ROUNDING = (sympy.floor, sympy.ceiling, sympy.Mod, sympy.Max, sympy.Min)


class Ratio(NamedTuple):
    """A quotient of polynomials. It is never cancelled, so it has no value exactly where ``below`` is zero."""

    above: fmpq_poly
    below: fmpq_poly = ONE

    def times(self, other: "Ratio", power: int = 1) -> "Ratio":
        if power > 0:
            return Ratio(self.above * other.above**power, self.below * other.below**power)
        return Ratio(self.above * other.below ** (1 - power), self.below * other.above**-power * other.below)

    def plus(self, other: "Ratio") -> "Ratio":
        return Ratio(self.above * other.below + other.above * self.below, self.below * other.below)

    def degree(self) -> int:
        return int(max(self.above.degree(), self.below.degree()))

    def reduced(self) -> tuple[fmpz_poly, fmpz_poly]:
        """The same function as a quotient of coprime integer polynomials."""
        up, down = self.above.numer() * self.below.denom(), self.below.numer() * self.above.denom()
        common = up.gcd(down)
        return up // common, down // common


def as_ratio(node: Node, index: str, env: Env, mode: Mode) -> Ratio | None:
    """The node as a rational function of the index, if it is one."""
    if index not in node.names:
        return _constant(mode.argument(node, env)) if is_algebraic(node) else None
    if type(node) is Linear:
        constant = _constant(mode.argument(node, {**env, index: 0}))
        slope = sum(coefficient for name, coefficient in node.terms if name == index)
        return constant and Ratio(constant.above + to_fmpq(slope) * J)
    if type(node) is Add:
        total = Ratio(0 * ONE)
        for term in node.args:
            ratio = as_ratio(term, index, env, mode)
            if ratio is None or total.degree() > MAX_DEGREE:
                return None
            total = total.plus(ratio)
        return total
    if type(node) is Mul:
        return _product(node.factors, index, env, mode)
    if type(node) is Power and index not in node.args[1].names:
        exponent = mode.argument(node.args[1], env)
        return _product([(node.args[0], exponent)], index, env, mode) if type(exponent) is int else None
    return None


def _product(factors: list[tuple[Node, int]], index: str, env: Env, mode: Mode) -> Ratio | None:
    total = Ratio(ONE)
    for factor, power in factors:
        ratio = as_ratio(factor, index, env, mode)
        if ratio is None or max(ratio.degree(), 1) * abs(power) > MAX_DEGREE:
            return None
        total = total.times(ratio, power) if power else total.times(Ratio(ratio.below, ratio.below))
    return total


def _constant(value: Any) -> Ratio | None:
    return Ratio(fmpq_poly([to_fmpq(value)])) if is_rational(value) else None


def is_algebraic(node: Node) -> bool:
    """Whether the node is built by +, *, / and rounding alone, so that its exact value is cheap."""
    plain = type(node) in (Linear, Add, Mul) or (type(node) is Call and node.function in _ROUNDING)
    return plain and all(map(is_algebraic, node.args))


def as_line(node: Node, index: str, env: Env, mode: Mode) -> Any:
    """The node as a `Line` in the index, as its exact value if it is constant, or else None."""
    if index not in node.names:
        return mode.argument(node, env)
    ratio = as_ratio(node, index, env, mode)
    if ratio is None or ratio.above.degree() > 1 or ratio.below.degree() != 0:
        return None
    constant, slope = (normal(to_mpq(ratio.above[i] / ratio.below[0])) for i in (0, 1))
    return Line(constant, slope) if slope else constant


def line_polynomial(line: Line) -> fmpq_poly:
    return fmpq_poly([to_fmpq(line.constant), to_fmpq(line.slope)])


def integer_roots(polynomial: fmpq_poly) -> list[int]:
    return [int(root) for root, _ in polynomial.numer().roots()] if polynomial.degree() > 0 else []
