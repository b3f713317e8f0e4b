"""A user's claim: its sides, which symbols are integers, and what is assumed of them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from itertools import chain, count
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ..checker.statements import Rejected, read_statement
from ..errors import GibbsError, OutOfScope, TooLarge
from ..notation import falling, lah, rising, stirling, stirling2
from ..terms.cells import Cell
from ..terms.polynomials import BOUND_INDICES
from .hypotheses import backward_recursion, first_weight, fixed_parameters
from .inputs import MAX_PARTS, conditions_of
from .readback import to_expr
from .translation import name_of, to_tree
from .trees import Tree, renamed, size

_SIGNS = {
    "positive": sympy.Gt,
    "nonnegative": sympy.Ge,
    "negative": sympy.Lt,
    "nonpositive": sympy.Le,
    "nonzero": sympy.Ne,
}
_FACTORIALS = (rising, falling, sympy.rf, sympy.ff, sympy.binomial)


def _names(exprs: Iterable[Any]) -> set[str]:
    return {name_of(symbol) for expr in exprs for symbol in expr.free_symbols}


def _counts(sides: Iterable[Any]) -> tuple[set[str], set[str]]:
    """Names that must be integers for the sides to make sense, and names that stand where a count usually does."""
    needed, usual = [], []
    for part in chain.from_iterable(map(sympy.preorder_traversal, sides)):
        if isinstance(part, (sympy.Sum, sympy.Product)):
            needed += [end for limit in part.limits for end in limit[1:]]
        elif isinstance(part, (lah, stirling, stirling2)):
            needed += part.args[:2]
        elif isinstance(part, _FACTORIALS) or (part.is_Pow and part.base.is_negative):
            usual.append(part.args[1])
        elif isinstance(part, (sympy.floor, sympy.ceiling, sympy.Mod, sympy.KroneckerDelta, AppliedUndef)):
            usual += part.args
    return _names(needed), _names(usual)


def _form(relation: Any) -> Any:
    """What the relation compares with 0: it is above it, or at least it, or equal to it, or not."""
    return relation.rhs - relation.lhs if relation.rel_op[0] == "<" else relation.lhs - relation.rhs


class Claim:
    """``lhs = rhs`` under assumptions, with every symbol sorted into integers and real parameters."""

    def __init__(self, lhs: Any, rhs: Any, assuming: Any) -> None:
        self.lhs, self.rhs = lhs, rhs
        given = list(conditions_of(assuming))
        self.hypotheses = [each for each in given if each.has(AppliedUndef)]
        self.assumptions = [each for each in given if not each.has(AppliedUndef)]
        self.weights = dict(filter(None, map(backward_recursion, self.hypotheses)))
        parts = (lhs, rhs, *self.assumptions, *self.weights.values())
        self.free = sorted({symbol for part in parts for symbol in part.free_symbols}, key=sympy.default_sort_key)
        self.symbols = {name_of(symbol): symbol for symbol in self.free}
        needed, usual = _counts((lhs, rhs))
        declared = _names(symbol for symbol in self.free if symbol.is_integer)
        plain = {name for name in usual & {*self.symbols} if self._may_be_a_count(name)}
        self.inferred = sorted((needed & {*self.symbols} | plain) - declared)
        self.integers = sorted(declared.union(self.inferred))
        self.assumptions = [*self._declared(), *self.assumptions]
        self.solved = fixed_parameters(self.assumptions, self.integers)

    def about(self, lhs: Any, rhs: Any, *more: Any) -> "Claim":
        """Another claim in the same symbols, on the same domain or on a part of it."""
        claim = copy(self)
        claim.lhs, claim.rhs, claim.assumptions = lhs, rhs, [*self.assumptions, *conditions_of(more)]
        return claim

    def _bounds(self, name: str) -> tuple[Any, Any]:
        """The least and the greatest integer that the assumptions on this symbol alone allow."""
        low, high = -sympy.oo, sympy.oo
        for each in self.assumptions:
            if isinstance(each, sympy.Rel) and each.rel_op != "!=" and _names([each]) == {name}:
                constant, rest = _form(each).as_coeff_Add()
                slope, symbol = rest.as_coeff_Mul()
                for sign in ([1, -1] if each.rel_op == "==" else [1]) if symbol.is_Symbol else []:
                    root = -sign * constant / abs(slope)
                    least = sympy.ceiling(root) if "=" in each.rel_op else sympy.floor(root) + 1
                    low, high = (max(low, least), high) if sign * slope > 0 else (low, min(high, -least))
        return low, high

    def _may_be_a_count(self, name: str) -> bool:
        low, high = self._bounds(name)
        return self.symbols[name].is_real is None and bool(low <= high)

    def _declared(self) -> Iterator[Any]:
        """What the symbols' own assumptions say. A count with no lower bound starts at 0."""
        for symbol in self.free:
            if sign := next((sign for sign in _SIGNS if getattr(symbol, f"is_{sign}")), None):
                yield _SIGNS[sign](symbol, 0, evaluate=False)
            elif name_of(symbol) in self.inferred:
                low, high = self._bounds(name_of(symbol))
                if low is -sympy.oo and high > 0:
                    yield sympy.Ge(symbol, 0, evaluate=False)
            if symbol.is_even or symbol.is_odd:
                yield sympy.Eq(sympy.Mod(symbol, 2, evaluate=False), int(bool(symbol.is_odd)), evaluate=False)

    def _tree(self, expr: Any) -> Tree:
        if size(tree := to_tree(expr), {}) > 4 * MAX_PARTS:
            raise TooLarge("the expression has too many cases")
        return renamed(tree, {name: to_tree(value) for name, value in self.solved.items()})

    def _inequalities(self) -> Iterator[list[Any]]:
        """The linear assumptions. Leaving the others out can only make the statement stronger."""
        for each in self.assumptions:
            if isinstance(each, sympy.Rel) and (each.rel_op[0] in "<>" or _names([each]) <= {*self.integers}):
                form, relation = _form(each), {"<": ">", "<=": ">=", "==": ">="}.get(each.rel_op, each.rel_op)
                if self._is_linear(form) and (relation != "!=" or form.as_content_primitive()[0].is_Integer):
                    yield from ([relation, self._tree(x)] for x in ([form, -form] if each.rel_op == "==" else [form]))

    def _is_linear(self, form: Any) -> bool:
        def plain(part: Any) -> bool:
            if isinstance(part, (sympy.floor, sympy.ceiling, sympy.Mod)):
                fixed = all(x.is_Integer for x in part.args[1:])
                return fixed and _names([part]) <= {*self.integers} and self._is_linear(part.args[0])
            return bool(part.is_Symbol or part is sympy.S.One)

        return all(c.is_Rational and plain(part) for part, c in form.expand().as_coefficients_dict().items())

    def statement(self) -> dict[str, Any]:
        """The claim as a certificate holds it."""
        starts = set(map(first_weight, self.hypotheses))
        return {
            "integers": self.integers,
            "parameters": [name for name in self.symbols if name not in self.integers and name not in self.solved],
            "assuming": list(self._inequalities()),
            "weights": {
                name: {"alpha": self._tree(x), "starts_at_one": name in starts} for name, x in self.weights.items()
            },
            "lhs": self._tree(self.lhs),
            "rhs": self._tree(self.rhs),
        }

    def cell(self) -> Cell:
        """The admissible points, as far as linear assumptions tell."""
        try:
            return read_statement(self.about(sympy.S.Zero, sympy.S.Zero).statement())[1]
        except (Rejected, OutOfScope) as error:
            raise GibbsError(f"{error}: {self.domain}") from None

    @property
    def is_wide(self) -> bool:
        """Whether the domain is no thinner than its cell. Only then does "none exists" on the cell hold for it."""
        narrowing = [each for each in self.assumptions if getattr(each, "rel_op", "") != "!="]
        if not all(isinstance(each, sympy.Rel) and self._is_linear(_form(each)) for each in narrowing):
            return False
        bounds = [
            each for each in narrowing if each.rel_op != "==" and not _names([each]) <= {*self.integers, *self.solved}
        ]
        with suppress(GibbsError):
            return bool(
                self.about(self.lhs, self.rhs, *(sympy.Gt(_form(each), 0, evaluate=False) for each in bounds)).cell()
            )
        return False

    @property
    def domain(self) -> str:
        kinds = {"integer": self.integers, "real": [name for name in self.symbols if name not in self.integers]}
        parts = [f"{', '.join(names)} {kind}" for kind, names in kinds.items() if names]
        return "; ".join(filter(None, [*parts, ", ".join(dict.fromkeys(map(str, self.assumptions + self.hypotheses)))]))

    def expr(self, tree: Tree) -> Any:
        """A tree in the claim's own symbols, with its own indices where it has them."""
        sides = sympy.Tuple(self.lhs, self.rhs)
        sums = (node for node in sympy.postorder_traversal(sides) if isinstance(node, sympy.Sum))
        spare = map(sympy.Symbol, chain("ijl", (f"i{i}" for i in count())))
        symbols, taken = dict(self.symbols), {symbol.name for symbol in self.free}
        indices = chain((limit[0] for node in sums for limit in node.limits), spare)
        for name in BOUND_INDICES:
            symbols[name] = next(index for index in indices if index.name not in taken)
            taken.add(symbols[name].name)
        symbols |= {f"{call.name}()": call.func for call in sides.atoms(AppliedUndef)}
        return to_expr(tree, symbols, frozenset(self.integers))
