"""A verdict's conditions: the checker's provisos on the parameters, in words, less those that the domain meets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...checker.limit_rules import require_sides_defined
from ...checker.statements import read_statement
from ...terms.cells import Cell
from ...terms.definedness import Binding, require_defined
from ...terms.expressions import reciprocal, substitute, variables_of
from ...terms.normal_form import Reader
from ...terms.regularity import is_met
from ...terms.syntax import Call, Expr, Sum
from .claims import Claim
from .json_trees import tree


def _as_stated(expr: Expr, cell: Cell, within: tuple[Binding, ...]) -> Expr:
    """Undo the substitutions of cases, which put ``a v + b`` for a variable v, and name indices as their sums do."""
    variables = cell.ring.variables
    back = {v: variables[v] + (variables[v] - x) / x.slope(v) for v, x in enumerate(cell.origin) if x.variables == (v,)}
    return substitute(substitute(expr, back), {each.variable: variables[each.node.bound] for each in within})


def with_ranges(condition: str, ranges: Sequence[tuple[Any, Any, Any]]) -> str:
    """A condition on the term of a sum, with the ranges of the indices that it holds. The outermost comes first."""
    needed, said = set(re.findall(r"\w+", condition)), list[str]()
    for index, low, high in reversed(ranges):
        if index.name in needed:
            needed |= {x.name for x in low.free_symbols | high.free_symbols}
            said.insert(0, f"{index} = {low}..{high}")
    return condition + (", " if " for " in condition else " for ") * bool(said) + ", ".join(said)


def conditions(claim: Claim, statement: dict[str, Any], proof: Sequence[Any] = ()) -> tuple[str, ...]:
    if not (statement["parameters"] or "'call'" in repr(statement)):
        return ()
    return _provisos(claim, statement, proof)


def provisos_of(claim: Claim) -> tuple[str, ...]:
    """The conditions under which the sides of a claim with no proof are defined. Raises if that is not shown."""
    return _provisos(claim, claim.statement(), ())


def _provisos(claim: Claim, statement: dict[str, Any], proof: Sequence[Any]) -> tuple[str, ...]:
    sides, cell, scope = read_statement(statement)
    cell = replace(cell, origin=tuple(cell.ring.variables[v] for v in cell.ring.integers))
    found: list[str] = []
    products = scope.unknowns.products if scope.unknowns else set()

    def text(expr: Expr) -> str:
        return str(claim.expr(tree(expr)))

    def ranges(subject: Expr, within: tuple[Binding, ...]) -> Iterator[str]:
        """Those of the indices in the subject, and of the indices in their limits, from the inside out."""
        needed = variables_of(subject)
        for i, (node, _, outside) in reversed(list(enumerate(within))):
            if node.bound in needed:
                index = text(cell.ring.variables[node.bound])
                if isinstance(node, Sum):
                    ends = [_as_stated(end, outside, within[:i]) for end in node.ends]
                    needed |= variables_of(*ends)
                    yield f"{index} = {'..'.join([*map(text, ends), 'oo'][:2])}"
                else:
                    yield f"large {index}"

    def listen(reader: Reader, within: tuple[Binding, ...]) -> None:
        for proviso in dict.fromkeys(reader.provisos):
            # The duties give the provisos of a product over blocks.
            is_product = isinstance(proviso.subject, Call) and proviso.subject.name in products
            if not (is_product or is_met(proviso, reader)):
                subject = _as_stated(proviso.subject, reader.cell, within)
                where = ", ".join(reversed(list(ranges(subject, within))))
                found.append(f"{text(subject)} {'!= 0' if proviso.divisor else 'is finite'}{where and ' for '}{where}")

    for divisor in scope.divisors:
        require_defined(reciprocal(divisor, cell.ring), cell, listen)
    for duty in scope.unknowns.duties if scope.unknowns else ():
        require_defined(*duty.goal(cell), listen)
    require_sides_defined(sides, cell, scope, proof, listen)
    return tuple(dict.fromkeys(found))
