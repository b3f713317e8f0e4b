"""A statement whose closed bounds on parameters are cases of their own.

The checker widens ``t >= 0`` a little, and an integral may diverge on the wider domain. So it is proved for t > 0, and
at t = 0. An integer variable that is 0 or 1 chooses between the two.
"""

from typing import Any

from ...checker.statements import read_statement
from ...terms.polynomials import Poly
from .json_trees import renamed
from .json_trees import tree as json_tree


def with_edges_apart(statement: dict[str, Any]) -> dict[str, Any]:
    """A statement that implies this one. A point of an edge meets the other, open bounds a little inside it too."""
    scope, result = read_statement(statement)[2], {**statement, "assuming": []}
    if statement["weights"] or "sequences" in statement or "'floor'" in repr(statement):
        return statement
    closed = [scope.poly(tree) for relation, tree in statement["assuming"] if relation == ">="]
    for i, (relation, tree) in enumerate(statement["assuming"]):
        form = scope.poly(tree)
        if relation == ">=" and (v := _movable(form, closed)) is not None:
            name, inside, relation = scope.ring.names[v], f"{scope.ring.names[v]}_is_off_bound_{i + 1}", ">"
            edge = {name: json_tree(scope.ring.variables[v] - form / form.slope(v))}
            result["integers"] = [*result["integers"], inside]
            result["assuming"] += [[">=", inside], [">=", ["+", 1, ["*", -1, inside]]]]
            for side in ("lhs", "rhs"):
                result[side] = ["if", ["+", inside, -1], result[side], renamed(result[side], edge)]
        result["assuming"].append([relation, tree])
    return result


def _movable(form: Poly, closed: list[Poly]) -> int | None:
    """The bound's one parameter. Bounds from both sides must be numbers, or they might leave it no room."""
    real = [v for v in form.variables if v in form.ring.reals]
    if len(real) != 1 or (v := real[0]) not in form.ring.parameters:
        return None
    is_lower = form.slope(v).constant > 0
    return v if is_lower or all(other.variables == (v,) for other in closed if v in other.variables) else None
