"""Linear dependencies among columns of polynomials."""

from collections.abc import Iterator
from random import Random

from flint import fmpq, fmpq_mat, fmpq_mpoly

from ..errors import Inapplicable
from ..terms.deadline import tick
from ..terms.polynomials import Ring

Row = dict[int, fmpq_mpoly]


def _pivots(matrix: fmpq_mat) -> tuple[fmpq_mat, list[int]]:
    reduced, rank = matrix.rref()
    return reduced, [next(j for j in range(i, matrix.ncols()) if reduced[i, j] != 0) for i in range(rank)]


def dependencies(ring: Ring, rows: list[Row], width: int, last_only: bool = False) -> Iterator[Row]:
    """For each column that depends on those before it, polynomial multipliers that make them add up to zero.

    The rank at one random point tells which columns and rows matter. It is never above the true rank,
    so no dependency is missed.
    """
    random = Random(0)
    point = [fmpq(random.getrandbits(24)) for _ in ring.names]
    rows = sorted(rows, key=lambda row: sum(map(len, row.values())))
    values = [[row[j](*point) if j in row else 0 for j in range(width)] for row in rows]
    reduced, pivots = _pivots(fmpq_mat(values or [[0] * width]))
    for column in [width - 1] if last_only else range(width):
        if column in pivots:
            continue
        support = [j for i, j in enumerate(pivots) if reduced[i, column] != 0]
        chosen = _pivots(fmpq_mat([[row[j] for row in values] for j in support]))[1] if support else []
        kept = [{j: rows[i][j] for j in (*support, column) if j in rows[i]} for i in chosen]
        solution = _kernel(ring, kept, [*support, column])
        if not last_only and any(sum(row[j] * x for j, x in solution.items() if j in row) != 0 for row in rows):
            raise Inapplicable("a linear system lost rank at the trial point")
        yield solution


def _primitive(row: Row) -> Row:
    content, *entries = sorted(row.values(), key=len)
    for entry in entries:
        tick()
        content = content if content.is_constant() else content.gcd(entry)
    return row if content.is_constant() else {j: entry / content for j, entry in row.items()}


def _kernel(ring: Ring, rows: list[Row], columns: list[int]) -> Row:
    """Fraction-free elimination of independent rows, one fewer than the columns."""
    done = []
    rows = [_primitive(row) for row in rows]
    while rows:
        users = {j: sum(j in row for row in rows) for j in columns}
        _, i, column = min(
            (((len(row) - 1) * (users[j] - 1), len(entry)), i, j)
            for i, row in enumerate(rows)
            for j, entry in row.items()
        )
        pivot = rows.pop(i)
        done.append((column, pivot))
        for i, row in enumerate(rows):
            if column in row:
                tick()
                common = pivot[column].gcd(row[column])
                a, b = pivot[column] / common, row[column] / common
                mixed = {j: a * row.get(j, 0) - b * pivot.get(j, 0) for j in row | pivot if j != column}
                rows[i] = _primitive({j: entry for j, entry in mixed.items() if not entry.is_zero()})
    solution = dict.fromkeys(set(columns) - {column for column, _ in done}, ring.unit)
    for column, row in reversed(done):
        tick()
        total = sum((row[j] * x for j, x in solution.items() if j in row), ring.zero.top)
        common = total.gcd(row[column]) * row[column].leading_coefficient()
        scale = row[column] / common
        solution = {j: x * scale for j, x in solution.items()} | {column: -total / common}
    return solution
