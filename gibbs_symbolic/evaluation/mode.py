"""The two ways of computing, exactly and in balls, as tables of operations. `exact` and `in_balls` fill them in."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import sympy

from ..errors import OutOfScope, Undefined
from .exact_values import Env, Value, is_symbolic, shown
from .nodes import Loop, Node, Sum


@dataclass(frozen=True, eq=False, slots=True)
class Mode:
    """The operations of one kind of number. Arguments, limits and conditions are exact in either mode."""

    certified: bool  # whether the numbers are balls
    value: Callable[[Node, Env], Any]
    argument: Callable[[Node, Env], Value]  # a node's exact value, as an int if it is an integer
    number: Callable[[Value], Any]  # an exact value as this kind of number
    result: Callable[[Any], Any]  # a number as callers get it: a SymPy expression or a ball
    add: Callable[[Iterable[Any]], Any]
    multiply: Callable[[Iterable[tuple[Any, int]]], Any]  # numbers, each to an integer power
    steps: Callable[[Any, Iterable[tuple[int, int]]], Iterator[Any]]  # a number, then each times the next ratio
    stirlings: Callable[[range, range, Value, Value], list[Any] | None]  # a row or a column, if that is quicker

    def limits(self, node: Loop, env: Env) -> tuple[Value, Value]:
        """The limits of a sum or product, checked as far as they are known."""
        low, high = self.argument(node.args[1], env), self.argument(node.args[2], env)
        if (type(low) is int and type(high) is int and high < low - 1) or low is sympy.oo or high is -sympy.oo:
            raise Undefined(f"the {shown('limits ', (low, high))} of {node.symbol.name} are reversed")
        finite = (low,) if high is sympy.oo and type(node) is Sum else (low, high)
        if not all(type(limit) is int or is_symbolic(limit) for limit in finite):
            raise OutOfScope(f"the {shown('limits ', (low, high))} of {node.symbol.name} are not integers")
        return low, high
