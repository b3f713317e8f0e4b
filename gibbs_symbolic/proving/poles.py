"""The isolated values of the parameters that a proof leaves out."""

from collections.abc import Iterator
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ..checker.statements import Scope
from ..errors import GibbsError
from ..notation import falling, rising
from ..terms.cells import Cell
from ..terms.polynomials import Poly
from .translation import name_of, to_tree


class Poles:
    """Walks a side for the factors that can be zero or infinite in a parameter, within the assumptions."""

    def __init__(self, parameters: set[str], scope: Scope, cell: Cell, limits: tuple[Any, ...] = ()) -> None:
        self.parameters, self.scope, self.cell, self.limits = parameters, scope, cell, limits

    def _poly(self, expr: Any) -> Poly | None:
        try:
            return self.scope.poly(to_tree(expr))
        except (GibbsError, KeyError):
            return None

    def _positive(self, *exprs: Any) -> bool:
        return all((poly := self._poly(expr)) is not None and self.cell.implies(poly, strict=True) for expr in exprs)

    def _moves(self, expr: Any) -> bool:
        return any(name_of(symbol) in self.parameters for symbol in expr.free_symbols)

    def _say(self, expr: Any, what: str) -> str:
        ranges = [f"{index} = {low}..{high}" for index, low, high in self.limits if expr.has(index)]
        return f"{expr} {what}" + (f" for {', '.join(ranges)}" if ranges else "")

    def _inside(self, index: sympy.Symbol, low: Any, high: Any) -> "Poles":
        ring, name, cell = self.cell.ring, name_of(index), self.cell
        names = {key: poly for key, poly in self.scope.names.items() if key != name}
        if len(self.limits) < len(ring.open) and (start := self._poly(low)) is not None:
            k = ring.open[len(self.limits)]
            names[name], cell = ring.variables[k], cell.between(k, start, self._poly(high))
        return Poles(self.parameters - {name}, Scope(ring, names, {}), cell, (*self.limits, (index, low, high)))

    def of(self, expr: Any, below: bool = False) -> Iterator[str]:
        """Conditions for the expression to be finite or, if it stands `below` the line, not to be zero."""
        if not (self._moves(expr) or expr.has(AppliedUndef, sympy.Limit)):
            return
        if isinstance(expr, (sympy.Sum, sympy.Product)):
            inner = self
            for limit in reversed(expr.limits):
                inner = inner._inside(*limit)
            yield from inner.of(expr.function, below)
        elif isinstance(expr, sympy.Limit):
            if not expr.args[1].is_integer:
                yield f"{expr.args[1]} runs through the integers"
            yield from self._inside(expr.args[1], sympy.S.Zero, sympy.oo).of(expr.args[0])
        elif expr.is_Pow:
            same, opposite = (self._positive(sign * expr.exp + 1) for sign in (1, -1))
            whole = not self._moves(expr.exp) and (poly := self._poly(expr.exp)) is not None and poly.is_integer
            for flipped in [False] if whole and same else [True] if whole and opposite else [False, True]:
                yield from self.of(expr.base, below != flipped)
            yield from self.of(expr.exp)
        elif expr.is_Mul or isinstance(expr, sympy.Piecewise):
            for part in expr.args if expr.is_Mul else (value for value, _ in expr.args):
                yield from self.of(part, below)
        else:
            for part in expr.args:
                yield from self.of(part)
            yield from self._own(expr, below)

    def _own(self, expr: Any, below: bool) -> Iterator[str]:
        if not (self._moves(expr) or isinstance(expr, AppliedUndef)):
            return
        if isinstance(
            expr, (sympy.gamma, sympy.factorial, sympy.harmonic, sympy.log, sympy.beta, sympy.polygamma, sympy.catalan)
        ):
            shift = isinstance(expr, (sympy.factorial, sympy.harmonic))
            if not self._positive(*(x + int(shift) for x in expr.args[isinstance(expr, sympy.polygamma) :])) and (
                not below or isinstance(expr, (sympy.beta, sympy.catalan))
            ):
                yield self._say(expr, "is finite" + " and not 0" * below)
        elif isinstance(expr, (rising, falling, sympy.rf, sympy.ff, sympy.binomial)):
            x, n, step = (*expr.args, sympy.S.One)[:3]
            step = step if isinstance(expr, (rising, sympy.rf)) else -step
            last = x + step * (n - 1)
            if self._moves(n):
                for end in (
                    (x, x + n)
                    if step == 1
                    else (x + 1, x + 1 - n, n + 1)[: 3 if isinstance(expr, sympy.binomial) else 2]
                ):
                    yield from self.of(sympy.gamma(end, evaluate=False))
            elif below and not (self._positive(x, last) or self._positive(x, step)):
                yield self._say(expr, "!= 0")
            elif not (
                below
                or isinstance(expr, sympy.binomial)
                or self._positive(n + 1)
                or self._positive(x - step, last + step)
            ):
                yield self._say(expr, "is finite")
        elif below and not (isinstance(expr, sympy.exp) or self._positive(expr) or self._positive(-expr)):
            yield self._say(expr, "!= 0")
