"""A statement whose closed bounds on parameters are cases of their own.

The checker widens ``t >= 0`` a little, and an integral may diverge on the wider domain. So it is proved for t > 0, and
at t = 0. An integer variable that is 0 or 1 chooses between the two.
"""

from typing import Any

from ...checker.statements import read_statement
from .json_trees import number_tree, renamed


def with_edges_apart(statement: dict[str, Any]) -> dict[str, Any]:
    """A statement that implies this one. A point of an edge meets the other, open bounds a little inside it too."""
    scope, result = read_statement(statement)[2], {**statement, "assuming": []}
    if statement["weights"] or "'floor'" in repr(statement):
        return statement
    for i, (relation, tree) in enumerate(statement["assuming"]):
        form = scope.poly(tree)
        if relation == ">=" and form.has_parameters and len(form.variables) == 1:
            (v,), inside, relation = form.variables, f"inside {i}", ">"
            edge = {scope.ring.names[v]: number_tree(-form.constant / form.slope(v).constant)}
            result["integers"] = [*result["integers"], inside]
            result["assuming"] += [[">=", inside], [">=", ["+", 1, ["*", -1, inside]]]]
            for side in ("lhs", "rhs"):
                result[side] = ["if", ["+", inside, -1], result[side], renamed(result[side], edge)]
        result["assuming"].append([relation, tree])
    return result
