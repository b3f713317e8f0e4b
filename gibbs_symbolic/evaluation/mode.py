"""What the two ways of evaluating, exact and in balls, have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

import sympy

from ..errors import OutOfScope, Undefined
from .exact_values import Env, Value, is_symbolic, shown
from .nodes import Loop, Node, Sum


class Mode(ABC):
    """An arithmetic. Arguments, limits and conditions are exact in either."""

    @abstractmethod
    def value(self, node: Node, env: Env) -> Any: ...

    @abstractmethod
    def argument(self, node: Node, env: Env) -> Value:
        """The exact value, as an ``int`` if it is an integer."""

    @abstractmethod
    def add(self, values: Iterable[Any]) -> Any: ...

    @abstractmethod
    def multiply(self, factors: Iterable[tuple[Any, int]]) -> Any:
        """The product of values to integer powers."""

    @abstractmethod
    def number(self, value: Value) -> Any:
        """An exact value in this arithmetic."""

    @abstractmethod
    def steps(self, first: Any, ratios: Iterable[tuple[int, int]]) -> Iterator[Any]:
        """``first``, then each value times the next ratio."""

    @abstractmethod
    def stirlings(self, ns: range, ks: range, alpha: Value, r: Value) -> list[Any] | None:
        """Part of a row or of a column of Stirling numbers, or None if they are better taken one by one."""

    def limits(self, node: Loop, env: Env) -> tuple[Value, Value]:
        """The limits of a sum or product, checked as far as they are known."""
        low, high = self.argument(node.args[1], env), self.argument(node.args[2], env)
        if (type(low) is int and type(high) is int and high < low - 1) or low is sympy.oo or high is -sympy.oo:
            raise Undefined(f"the {shown('limits ', (low, high))} of {node.symbol.name} are reversed")
        finite = (low,) if high is sympy.oo and type(node) is Sum else (low, high)
        if not all(type(limit) is int or is_symbolic(limit) for limit in finite):
            raise OutOfScope(f"the {shown('limits ', (low, high))} of {node.symbol.name} are not integers")
        return low, high
