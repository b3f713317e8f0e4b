"""Creative telescoping: Zeilberger's algorithm (A = B, chapter 6), for several sums at once.

Given summands f_0, ..., f_r, find polynomials c_i free of k, with the last not zero, and a G such that
``sum(c_i * f_i) = G(k + 1) - G(k)``. With one summand this is Gosper's problem.
"""

from collections.abc import Mapping, Sequence
from math import gcd, lcm
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from ..errors import Inapplicable
from ..terms.cells import Cell
from ..terms.collect import Group, combined, groups
from ..terms.expressions import variables_of
from ..terms.polynomials import Poly, coefficients
from ..terms.syntax import Call, Entry, Harmonic
from ..terms.term import Term
from .gosper import abramov_ansatz, gosper_ansatz
from .linear import Row, dependencies
from .shifts import degree
from .sliding import is_explicit, moving_functions, on_one_level, slide

# The linear system has one unknown for each degree; past this its solution takes minutes.
MAX_ANSATZ = 300


class InnerRecurrence(NamedTuple):
    """Terms in successive shifts of an inner sum, and terms free of it, that add up to zero."""

    shifts: list[Term]
    rest: list[Term]


class Problem(NamedTuple):
    """One sum's summands, and the recurrences in k of the inner sums that they name."""

    summands: list[list[Term]]
    recurrences: Mapping[str, InnerRecurrence] = {}


class Telescoper(NamedTuple):
    coefficients: list[Poly]
    antidifferences: list[list[Term]]


class _Unknown(NamedTuple):
    """A polynomial x(k) that adds ``x(k + step) * term`` for each part to the summand, and likewise its share to G."""

    degree: int
    parts: list[tuple[int, Term]]
    share: list[tuple[int, Term]]


def _height(term: Term, k: int) -> int:
    """A shifted harmonic number or inner sum sheds terms of a lower height."""
    return sum(
        exponent for key, exponent in term.functions() if isinstance(key, (Harmonic, Call)) and k in variables_of(key)
    )


def _unknown(common: Term, size: int, k: int, recurrences: Mapping[str, InnerRecurrence]) -> _Unknown | None:
    moving = moving_functions(common, k)
    if not moving:
        harmonics = Term(common.ring)
        harmonics.factors = dict(common.of_kind(Harmonic))
        if found := gosper_ansatz(common / harmonics, size, k):
            base = found.base * harmonics
            return _Unknown(found.degree, [(1, -base.shifted({k: 1})), (0, base)], [(0, base)])
    match moving:
        case [Call(name) as call] if name in recurrences and common.factors[call] == 1:
            return _multiple_of_recurrence(common, call, size, k, recurrences[name])
    return None


def _multiple_of_recurrence(common: Term, key: Call, size: int, k: int, recurrence: InnerRecurrence) -> _Unknown | None:
    """Add y(k) times an inner sum's recurrence, which is zero, and slide each of its terms to the sum's place."""
    ((first, _),) = recurrence.shifts[0].of_kind(Call)
    offset = next(b.offset - a.offset for a, b in zip(first.arguments, key.arguments, strict=True) if k in a.variables)
    slid = [term.shifted({k: offset - i}) for i, term in enumerate(recurrence.shifts)][::-1]
    if key not in slid[0].factors:
        return None
    if (found := abramov_ansatz(common.without(key), size, [term.without(key) for term in slid], k)) is None:
        return None
    order = len(slid) - 1
    parts = [(i, term * found.base.shifted({k: i})) for i, term in enumerate(slid)]
    share = [(i + h, term.shifted({k: h})) for i, term in parts for h in range(order - i)]
    parts += [(order, term.shifted({k: offset}) * found.base.shifted({k: order})) for term in recurrence.rest]
    return _Unknown(found.degree, parts, share)


def _unknowns(totals: list[list[Term]], k: int, problem: Problem) -> tuple[list[_Unknown], list[Group]]:
    """The groups are taken from the greatest height down, since each sheds terms into those below."""
    unknowns: list[_Unknown] = []
    found = groups(totals)
    for level in range(max((_height(group.common, k) for group in found), default=-1), -1, -1):
        extra = [0] * len(totals) + [unknown.degree for unknown in unknowns for _ in unknown.parts]
        for common, cofactors in found:
            if _height(common, k) == level:
                size = max(degree(c, k) + more for c, more in zip(cofactors, extra, strict=True) if not c.is_zero())
                if (unknown := _unknown(common, size, k, problem.recurrences)) and unknown.degree >= 0:
                    if unknown.degree > MAX_ANSATZ:
                        raise Inapplicable(f"an antidifference may need a polynomial of degree {unknown.degree}")
                    unknowns.append(unknown)
        found = groups(totals + [[term] for unknown in unknowns for _, term in unknown.parts])
    return unknowns, found


def equations(columns: Mapping[int, fmpq_mpoly], k: int) -> list[Row]:
    rows: dict[int, Row] = {}
    for column, raw in columns.items():
        for power, entry in enumerate(coefficients(raw, k)):
            if not entry.is_zero():
                rows.setdefault(power, {})[column] = entry
    return list(rows.values())


def telescoper(problems: Sequence[Problem], k: int, cell: Cell, alone: Sequence[list[Term]] = ()) -> Telescoper | None:
    """One set of coefficients for all the problems.

    The named sequences in `alone`, one total for each coefficient, must cancel with no telescoping.
    """
    ring, count = cell.ring, len(problems[0].summands) if problems else len(alone)
    index = ring.gens[k]
    rows: list[Row] = []
    layouts, width = [], 0
    for problem in problems:
        totals, slid = slide(on_one_level(problem.summands, k, cell), k)
        unknowns, found = _unknowns(totals, k, problem)
        starts = [width + sum(each.degree + 1 for each in unknowns[:i]) for i in range(len(unknowns))]
        width += sum(unknown.degree + 1 for unknown in unknowns)
        layouts.append((slid, list(zip(starts, unknowns, strict=True))))
        for _, cofactors in found:
            # The coefficients' columns are numbered from the end until the width is known.
            columns, images = {i - count: cofactors[i] for i in range(count)}, iter(cofactors[count:])
            for start, unknown in layouts[-1][1]:
                parts = [(index + step, next(images)) for step, _ in unknown.parts]
                for j in range(unknown.degree + 1):
                    columns[start + j] = sum(x**j * image for x, image in parts)
            rows += equations(columns, k)
    for common, cofactors in groups(on_one_level(list(alone), None, cell)):
        if any(not is_explicit(key) for key, _ in common.of_kind(Entry)):
            rows += equations({i - count: cofactor for i, cofactor in enumerate(cofactors)}, k)
    width += count
    rows = [{column % width: entry for column, entry in row.items()} for row in rows]
    if (solution := next(dependencies(ring, rows, width, last_only=True), None)) is None:
        return None
    numbers = [c for j, x in solution.items() if j >= width - count for c in x.coeffs()]
    scale = fmpq(lcm(*(int(c.q) for c in numbers)), gcd(*(int(c.p) for c in numbers)))
    scale *= 1 if solution[width - 1].leading_coefficient() > 0 else -1
    solution = {j: x * scale for j, x in solution.items()}
    multipliers = [ring.poly(solution[j]) if j in solution else ring.zero for j in range(width - count, width)]
    antidifferences = []
    for slid, placed in layouts:
        terms = [term * Term.of(c) for c, total in zip(multipliers, slid, strict=True) for term in total]
        for start, unknown in placed:
            for step, share in unknown.share:
                x = sum(
                    (solution.get(start + j, 0) * (index + step) ** j for j in range(unknown.degree + 1)), ring.zero.top
                )
                terms.append(share * Term.of(ring.poly(x)))
        antidifferences.append(combined(terms))
    return Telescoper(multipliers, antidifferences)
