"""The isolated values of the parameters that a proof leaves out."""

from collections.abc import Iterator
from typing import Any

from ..checker.statements import Scope
from ..errors import GibbsError
from ..terms.cells import Cell
from ..terms.polynomials import Poly
from .claims import Claim
from .translation import to_expr
from .trees import Tree


class Poles:
    """Walks a statement's tree for the factors that can be zero or infinite in a parameter, within the assumptions."""

    def __init__(self, claim: Claim, scope: Scope, cell: Cell, indices: tuple[Tree, ...] = ()) -> None:
        self.claim, self.scope, self.cell, self.indices = claim, scope, cell, indices

    def _poly(self, tree: Tree) -> Poly | None:
        try:
            return self.scope.poly(tree)
        except (GibbsError, KeyError):
            return None

    def _mentions(self, tree: Tree, names: set[str]) -> bool:
        return any(self._mentions(part, names) for part in tree[1:]) if isinstance(tree, list) else tree in names

    def _say(self, tree: Tree, what: str) -> str:
        used = [each for each in self.indices if self._mentions(tree, {each[1]})]
        shown = ["call", "_", tree, *(each[1] for each in used), *(end or 0 for each in used for end in each[2:4])]
        for each in reversed(self.indices):
            shown = ["sum", each[1], 0, None, shown]
        names = {name: self.claim.symbols.get(name) for name in self.claim.symbols}
        text = to_expr(shown, names, frozenset(self.claim.integers))
        text = text.function if self.indices else text
        ranges = [
            f"{text.args[1 + i]} = {text.args[1 + len(used) + 2 * i]}..{'oo' if each[3] is None else text.args[2 + len(used) + 2 * i]}"
            for i, each in enumerate(used)
        ]
        return f"{text.args[0]} {what}" + (f" for {', '.join(ranges)}" if ranges else "")

    def _positive(self, *trees: Tree) -> bool:
        return all((poly := self._poly(tree)) is not None and self.cell.implies(poly, strict=True) for tree in trees)

    def of(self, tree: Any, below: bool = False) -> Iterator[str]:
        ring = self.cell.ring
        if isinstance(tree, list) and tree[0] == "call" and below:
            yield self._say(tree, "!= 0")
        if not self._mentions(tree, {ring.names[v] for v in ring.parameters}) and "call" not in str(tree):
            return
        head, *arguments = tree if isinstance(tree, list) else ["+"]
        if head in ("sum", "limit"):
            k = ring.open[len(self.indices)]
            scope = Scope(ring, {**self.scope.names, arguments[0]: ring.variables[k]}, {})
            low, high = [self._poly(end) if end is not None else None for end in arguments[1:-1]] or [None, None]
            cell = self.cell if low is None else self.cell.between(k, low, high)
            node = tree if head == "sum" else ["sum", arguments[0], 0, None]
            yield from Poles(self.claim, scope, cell, (*self.indices, node)).of(arguments[-1])
            return
        if head == "^":
            exponent = self._poly(arguments[1])
            if exponent is None or not (exponent.is_integer and self.cell.implies(-exponent if below else exponent)):
                yield from self.of(arguments[0], True)
            if exponent is None or not self.cell.implies(exponent if below else -exponent):
                yield from self.of(arguments[0], False)
            yield from self.of(arguments[1])
            return
        if head in ("*", "if"):
            yield from (line for part in arguments for line in self.of(part, below))
            return
        yield from (line for part in arguments[head == "call" :] for line in self.of(part))
        yield from self._own(tree, head, arguments, below)

    def _own(self, tree: Tree, head: str, arguments: list[Tree], below: bool) -> Iterator[str]:
        if head in ("gamma", "harmonic", "log"):
            if not self._positive(["+", arguments[0], int(head == "harmonic")]) and not (below and head == "gamma"):
                yield self._say(tree, "is finite")
        elif head in ("rising", "falling", "binomial"):
            x, n, step = (*arguments, 1)[:3]
            step = step if head == "rising" else ["*", -1, step]
            length = self._poly(n)
            if length is not None and length.has_parameters:
                for end in [x, ["+", x, n]] if head == "rising" else [["+", x, 1], ["+", x, 1, ["*", -1, n]]]:
                    yield from self._own(["gamma", end], "gamma", [end], False)
            elif below and not self._positive(x, ["+", x, ["*", step, ["+", n, -1]]]) and not self._positive(x, step):
                yield self._say(tree, "!= 0")
            elif not below and head != "binomial" and not self._positive(["+", n, 1]):
                yield self._say(tree, "is finite")
        elif (
            below and head != "call" and head != "exp" and not (self._positive(tree) or self._positive(["*", -1, tree]))
        ):
            yield self._say(tree, "!= 0")
