"""A user's claim: its sides, which symbols are integers, and what is assumed of them."""

from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ..arithmetic import exact
from ..checker.statements import Rejected, read_statement
from ..errors import GibbsError, OutOfScope, TooLarge
from ..notation import falling, lah, rising, stirling
from ..terms.polynomials import BOUND_INDICES, OPEN_INDICES
from .translation import name_of, to_expr, to_tree
from .trees import Tree

# The papers' longest formulas have about 150 parts, 12 deep.
MAX_PARTS, MAX_DEPTH = 50_000, 100

_SIGNS = {
    "positive": sympy.Gt,
    "nonnegative": sympy.Ge,
    "negative": sympy.Lt,
    "nonpositive": sympy.Le,
    "nonzero": sympy.Ne,
}


def expression_of(value: Any, name: str) -> Any:
    """A caller's side of an equation. Text goes through the grammar."""
    if isinstance(value, str):
        from ..text import parse

        return parse(value)
    if not isinstance(value, sympy.Basic):
        return exact(value, name)
    level, parts = [value], 0
    for _ in range(MAX_DEPTH):
        level = [argument for part in level for argument in part.args]
        if (parts := parts + len(level)) > MAX_PARTS:
            break
    if level:
        raise TooLarge(f"{name} has more than {MAX_PARTS} parts, or is nested more than {MAX_DEPTH} deep")
    if not isinstance(value, (sympy.Expr, sympy.Eq)):
        raise GibbsError(f"{name} must be an expression, not {value}")
    return value.xreplace({x: exact(x, name) for x in value.atoms(sympy.Float)})


def _conditions(assuming: Any) -> Iterator[Any]:
    if isinstance(assuming, str):
        from ..text import parse_conditions

        assuming = parse_conditions(assuming)
    if isinstance(assuming, sympy.And):
        assuming = assuming.args
    if isinstance(assuming, Iterable):
        for each in assuming:
            yield from _conditions(each)
    elif assuming is False or assuming is sympy.false:
        raise GibbsError("an assumption is False, so no point is admissible; write an equation as sympy.Eq(a, b)")
    elif (
        isinstance(assuming, sympy.Rel)
        and assuming.rel_op in "<=>="
        and isinstance(assuming.lts if assuming.rel_op[0] in "<>" else None, sympy.Abs)
    ):
        inside, compare = assuming.lts.args[0], sympy.Le if "=" in assuming.rel_op else sympy.Lt
        yield from _conditions([compare(inside, assuming.gts), compare(-inside, assuming.gts)])
    elif isinstance(assuming, (sympy.Rel, sympy.Or, sympy.Not)):
        yield assuming.xreplace({x: exact(x, "assuming") for x in assuming.atoms(sympy.Float)})
    elif assuming is not True and assuming is not sympy.true:
        raise GibbsError(f"assuming must hold SymPy inequalities, not {assuming!r}")


def _counts(sides: Iterable[Any]) -> tuple[set[str], set[str]]:
    """Names that must be integers for the sides to make sense, and names that stand where a count usually does."""
    needed, usual = [], []
    for part in (part for side in sides for part in sympy.preorder_traversal(side)):
        if isinstance(part, (sympy.Sum, sympy.Product)):
            needed += [end for limit in part.limits for end in limit[1:]]
        elif isinstance(part, (lah, stirling)):
            needed += part.args[:2]
        elif isinstance(part, (rising, falling, sympy.rf, sympy.ff, sympy.binomial)) or (
            part.is_Pow and part.base.is_negative
        ):
            usual.append(part.args[1])
        elif isinstance(part, (sympy.floor, sympy.ceiling, sympy.Mod, sympy.KroneckerDelta, AppliedUndef)):
            usual += part.args
    return tuple({name_of(symbol) for part in parts for symbol in part.free_symbols} for parts in (needed, usual))  # type: ignore[return-value]


def _backward_recursion(equation: Any) -> tuple[str, Any] | None:
    """The function's name and alpha, if the equation is ``V(n, k) = (n - k alpha) V(n + 1, k) + V(n + 1, k + 1)``."""
    difference = sympy.expand(equation.lhs - equation.rhs)
    for first in (call for call in difference.atoms(AppliedUndef) if len(call.args) == 2):
        (n, k), scale = first.args, difference.coeff(first)
        stay, move = first.func(n + 1, k), first.func(n + 1, k + 1)
        if (
            scale.is_Rational
            and scale
            and len(n.free_symbols) == len(k.free_symbols) == 1
            and n.free_symbols != k.free_symbols
        ):
            alpha = sympy.cancel((n + difference.coeff(stay) / scale) / k)
            rest = sympy.expand(difference / scale - first + (n - k * alpha) * stay + move)
            if (
                rest == 0
                and not alpha.has(*n.free_symbols, *k.free_symbols)
                and all(x.as_coeff_Add()[1].is_Symbol for x in (n, k))
            ):
                return first.name, alpha
    return None


class Claim:
    """``lhs = rhs`` under assumptions, with every symbol sorted into integers and real parameters."""

    def __init__(self, lhs: Any, rhs: Any, assuming: Any) -> None:
        self.lhs, self.rhs = lhs, rhs
        given = list(_conditions(assuming))
        self.hypotheses = [each for each in given if each.has(AppliedUndef)]
        self.assumptions = [each for each in given if each not in self.hypotheses]
        self.weights = dict(filter(None, (_backward_recursion(h) for h in self.hypotheses if isinstance(h, sympy.Eq))))
        parts = (lhs, rhs, *self.assumptions, *self.weights.values())
        self.free = sorted({symbol for part in parts for symbol in part.free_symbols}, key=sympy.default_sort_key)
        self.symbols = {name_of(symbol): symbol for symbol in self.free}
        needed, usual = _counts((lhs, rhs))
        declared = {name_of(symbol) for symbol in self.free if symbol.is_integer}
        plain = {name for name, symbol in self.symbols.items() if symbol.is_real is None and self._may_be_whole(symbol)}
        self.inferred = sorted(((needed & set(self.symbols)) | (usual & plain)) - declared)
        self.integers = sorted(declared | set(self.inferred))
        self.assumptions = [*self._declared(), *self.assumptions]

    def about(self, lhs: Any, rhs: Any, *more: Any) -> "Claim":
        """Another claim in the same symbols and on the same domain, or a part of it."""
        claim = copy(self)
        claim.lhs, claim.rhs, claim.assumptions = lhs, rhs, [*self.assumptions, *_conditions(more)]
        vars(claim).pop("domain_statement", None)
        return claim

    def _bounds(self, symbol: sympy.Symbol) -> Any:
        """What the assumptions on this symbol alone leave of the real line."""
        own = [
            a for a in self.assumptions if a.free_symbols == {symbol} and isinstance(a, sympy.Rel) and symbol in a.args
        ]
        return sympy.Intersection(sympy.Reals, *(each.as_set() for each in own if all(x.is_Atom for x in each.args)))

    def _may_be_whole(self, symbol: sympy.Symbol) -> bool:
        return not self._bounds(symbol).intersect(sympy.Integers).is_empty

    def _declared(self) -> Iterator[Any]:
        for symbol in self.free:
            sign = next((sign for sign in _SIGNS if getattr(symbol, f"is_{sign}")), None)
            if sign is not None:
                yield _SIGNS[sign](symbol, 0, evaluate=False)
            elif (
                name_of(symbol) in self.inferred
                and (room := self._bounds(symbol))
                and room.inf is -sympy.oo
                and room.sup > 0
            ):
                yield sympy.Ge(symbol, 0, evaluate=False)
            if symbol.is_even or symbol.is_odd:
                yield sympy.Eq(sympy.Mod(symbol, 2, evaluate=False), int(bool(symbol.is_odd)), evaluate=False)

    @cached_property
    def solved(self) -> dict[str, Any]:
        """Parameters that an assumed equation fixes, in terms of the other symbols."""
        found: dict[sympy.Symbol, Any] = {}
        for equation in (each for each in self.assumptions if isinstance(each, sympy.Eq)):
            difference = (equation.lhs - equation.rhs).xreplace(found)
            for symbol in sorted(difference.free_symbols, key=name_of):
                slope = difference.diff(symbol) if name_of(symbol) not in self.integers else sympy.S.Zero
                if slope.is_Rational and slope and difference.is_polynomial():
                    value = sympy.expand(symbol - difference / slope)
                    found = {key: each.xreplace({symbol: value}) for key, each in found.items()} | {symbol: value}
                    break
        return {name_of(symbol): value for symbol, value in found.items()}

    def _tree(self, expr: Any) -> Tree:
        values = {name: to_tree(value) for name, value in self.solved.items()}

        def put(tree: Tree) -> Tree:
            if isinstance(tree, list) and tree[0] != "number":
                named = 2 if tree[0] in ("sum", "limit", "call") else 1
                if named == 2 and tree[0] != "call" and tree[1] in self.symbols and values:
                    raise OutOfScope("an index has the name of a free symbol, and an equation is assumed")
                return [*tree[:named], *map(put, tree[named:])]
            return values.get(tree, tree) if isinstance(tree, str) else tree

        return put(to_tree(expr))

    def _inequalities(self) -> Iterator[list[Any]]:
        """The linear assumptions. Leaving the others out can only make the statement stronger."""
        for each in self.assumptions:
            if not isinstance(each, sympy.Rel):
                continue
            difference = sympy.Add(each.rhs, -each.lhs) if each.rel_op[0] == "<" else sympy.Add(each.lhs, -each.rhs)
            whole = all(name_of(symbol) in self.integers for symbol in difference.free_symbols)
            if each.rel_op in ("==", "!=") and not whole:
                continue
            forms = [difference, -difference] if each.rel_op == "==" else [difference]
            relation = {"<": ">", "<=": ">=", "==": ">="}.get(each.rel_op, each.rel_op)
            try:
                found = [[relation, self._tree(form)] for form in forms]
                read_statement(self._statement(0, 0, found))
            except (OutOfScope, Rejected) as error:
                if "admissible" not in str(error):
                    continue
            yield from found

    def _statement(self, lhs: Tree, rhs: Tree, assuming: list[Any]) -> dict[str, Any]:
        first = [h for h in self.hypotheses if isinstance(h, sympy.Eq) and sympy.S.One in h.args]
        starts = {x.name for h in first for x in h.args if isinstance(x, AppliedUndef) and x.args == (1, 1)}
        return {
            "integers": self.integers,
            "parameters": [name for name in self.symbols if name not in self.integers and name not in self.solved],
            "assuming": assuming,
            "weights": {
                name: {"alpha": self._tree(alpha), "starts_at_one": name in starts}
                for name, alpha in self.weights.items()
            },
            "lhs": lhs,
            "rhs": rhs,
        }

    @cached_property
    def domain_statement(self) -> dict[str, Any]:
        """The statement 0 = 0 on the claim's domain."""
        return self._statement(0, 0, list(self._inequalities()))

    def statement(self) -> dict[str, Any]:
        return self.domain_statement | {"lhs": self._tree(self.lhs), "rhs": self._tree(self.rhs)}

    @property
    def domain(self) -> str:
        kinds = {"integer": self.integers, "real": [name for name in self.symbols if name not in self.integers]}
        parts = [f"{', '.join(names)} {kind}" for kind, names in kinds.items() if names]
        return "; ".join(filter(None, [*parts, ", ".join(dict.fromkeys(map(str, self.assumptions + self.hypotheses)))]))

    def expr(self, tree: Tree) -> Any:
        """A tree in the claim's own symbols, with its own indices where it has them."""
        sides = sympy.Tuple(self.lhs, self.rhs)
        own = [
            limit[0]
            for node in sympy.postorder_traversal(sides)
            if isinstance(node, sympy.Sum)
            for limit in node.limits
        ]
        spare = map(sympy.Symbol, [*"ijlpquvw", *(f"i{i}" for i in range(len(self.symbols) + 4))])
        by_name = {each.name: each for each in reversed([*own, *spare]) if each.name not in self.symbols}
        indices = [
            by_name[name]
            for name in dict.fromkeys(each.name for each in (*own, *reversed(by_name.values())))
            if name in by_name
        ]
        symbols = self.symbols | dict(zip((*BOUND_INDICES, *OPEN_INDICES), indices, strict=False))
        symbols |= {f"{call.name}()": call.func for call in sides.atoms(AppliedUndef)}
        return to_expr(tree, symbols, frozenset(self.integers))
