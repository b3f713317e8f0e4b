"""Which unknown functions of a claim are sequences over its blocks, and what is assumed of their entries."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ...checker.statements import names_in
from ...checker.unknowns import BLOCKS, Unknowns
from ...notation import falling, rising
from ...notation.partition_sums import PartitionSum, free_entries
from ...terms.polynomials import BOUND_INDICES, Poly
from .json_trees import Tree, tree
from .translation import ROWS, is_over_blocks, name_of

_FACTORIALS = (rising, falling, sympy.rf, sympy.ff, sympy.binomial)


def _entries(*exprs: Any) -> set[Any]:
    return {entry for expr in exprs for entry in free_entries(expr) if len(entry.args) == 1}


def _arguments(node: Any) -> tuple[Any, ...]:
    """The parts of a node in which the prover can hold a variable, but no value of an unknown function."""
    if isinstance(node, sympy.Product):
        return node.args
    if isinstance(node, (sympy.Sum, PartitionSum)):
        return node.args[1:]
    if isinstance(node, sympy.Piecewise):
        return tuple(condition for _, condition in node.args)
    if node.is_Pow:
        return () if node.exp.is_Integer else node.args
    return node.args if isinstance(node, sympy.Function) else ()


def _counts(node: Any, weights: Collection[str]) -> tuple[Any, ...]:
    """The parts of a node that stand where a count does."""
    if isinstance(node, _FACTORIALS) or (node.is_Pow and node.base.is_negative):
        return node.args[1:2]
    if isinstance(node, (sympy.Sum, sympy.Product, PartitionSum)):
        return node.args[1:]
    if isinstance(node, sympy.factorial) or (isinstance(node, AppliedUndef) and node.name in weights):
        return node.args
    return node.args[: len(row.indices)] if (row := ROWS.get(node.func)) else ()


def sequences_of(sides: Any, hypotheses: list[Any], weights: Collection[str]) -> dict[str, bool] | None:
    """Whether the entries of each sequence are integers, or `None` if the claim is not about blocks or partitions."""
    nodes, free = list(sympy.preorder_traversal(sides)), _entries(sides)
    totals = [total for each in hypotheses for total in each.atoms(sympy.Sum)]
    inside = free & _entries(*(part for node in nodes for part in _arguments(node))) | _entries(*totals)
    indices = {
        index for node in [*nodes, *totals] if isinstance(node, sympy.Sum | sympy.Product) for index in node.variables
    }
    is_running = any(entry.free_symbols & indices for entry in inside)
    if not (is_running or any(isinstance(node, PartitionSum) or is_over_blocks(node) for node in nodes)):
        return None
    counts = {entry.name for node in nodes for entry in _entries(*_counts(node, weights)) if entry.is_real is None}
    plain = (entry for entry in inside if not entry.args[0].has(AppliedUndef))
    return {entry.name: bool(entry.is_integer) or entry.name in counts for entry in sorted(plain, key=str)}


def _is_linear(form: Any, sequences: Collection[str]) -> bool:
    def plain(part: Any) -> bool:
        if isinstance(part, sympy.Sum):
            return len(part.limits) == 1 and _is_linear(part.function, sequences) and not part.function.has(sympy.Sum)
        if isinstance(part, AppliedUndef):
            return part.name in sequences and len(part.args) == 1 and _is_linear(part.args[0], ())
        return bool(part.is_Symbol or part is sympy.S.One)

    return all(c.is_Rational and plain(part) for part, c in form.as_coefficients_dict().items())


def assumed_of_entries(
    hypotheses: list[Any], sequences: Collection[str], variables: Collection[str]
) -> Iterator[tuple[str, Any, sympy.Symbol | None]]:
    """The linear hypotheses on entries and totals: a relation to 0, a form, and any index that stands for all."""
    for each in hypotheses:
        if not isinstance(each, sympy.Rel) or each.rel_op == "!=":
            continue
        form = each.rhs - each.lhs if each.rel_op[0] == "<" else each.lhs - each.rhs
        index, *more = [x for x in form.free_symbols if name_of(x) not in variables] or [None]
        if index is not None:
            at_index = {entry: sympy.S.Zero for entry in _entries(form) if entry.args[0] == index}
            if more or form.has(sympy.Sum) or form.xreplace(at_index).has(index, AppliedUndef):
                continue
        if _is_linear(form, sequences):
            if each.rel_op == "==" and index is None:
                yield "=", form, index
                continue
            for signed in [form, -form] if each.rel_op == "==" else [form]:
                yield ">=" if "=" in each.rel_op else ">", signed, index


def _is_past(j: str, place: Poly, omitted: tuple[Poly, ...]) -> Tree:
    """1 if the j-th of the positions that are not omitted comes after this omitted one, and 0 if not."""
    before = (["if", tree(place - other - 1), 1, 0] for other in omitted if other is not place)
    return ["if", ["+", j, tree(-place), *before], 1, 0]


def restored(node: Tree, unknowns: Unknowns | None) -> Tree:
    """The tree with entries, sums and products in the place of the variables and constants that stand for them."""
    if unknowns is None:
        return node
    names, i = unknowns.ring.names, BOUND_INDICES[0]
    meanings = {names[v]: ["call", name, tree(index)] for v, (name, index) in unknowns.entries.items()}
    meanings |= {names[v]: ["sum", i, 1, tree(k), ["call", name, i]] for v, (name, k) in unknowns.totals.items()}
    meanings |= {tree(variable): tree(monomial) for monomial, variable in unknowns.monomials.items()}

    def written(part: Tree, indices: Mapping[str, Tree]) -> Tree:
        match part:
            case str() if part in meanings:
                return written(meanings[part], indices)
            case str():
                return indices.get(part, part)
            case ["call", str(name)] if name in unknowns.constants:
                kind, term, index, count = unknowns.constants[name]
                return [kind, i, 1, written(tree(count), indices), written(tree(term), {tree(index): i})]
            case ["call", str(name), n, k, *_] if name.startswith(BLOCKS):
                sum_, c = unknowns.convolutions[name], "c" + "_" * len(unknowns.sequences)
                n, k = written(n, indices), written(k, indices)
                j = next(index for index in BOUND_INDICES if index not in names_in(k))
                position = ["+", j, *(_is_past(j, x, sum_.omitted) for x in sum_.omitted)] if sum_.omitted else j
                term = written(tree(sum_.factor), {names[sum_.position]: position, names[sum_.part]: ["call", c, j]})
                return ["compositions", c, n, k, sum_.least, ["prod", j, 1, k, term]]
            case [head, *parts]:
                return [head, *(written(each, indices) for each in parts)]
        return part

    return written(node, {"i" + "'" * (depth + 1): name for depth, name in enumerate(BOUND_INDICES)})
