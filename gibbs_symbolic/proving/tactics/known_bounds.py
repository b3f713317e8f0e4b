"""Finding the classical inequalities that bear on a goal."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, permutations
from typing import Any

from ...checker.rules import Step
from ...checker.theorems.inequalities import BOUNDS
from ...errors import Inapplicable
from ...terms.cancellation import Algebra
from ...terms.cases import Cases, Goal
from ...terms.collect import combined
from ...terms.deadline import tick
from ...terms.expressions import as_poly, nodes, subtract, variables_of
from ...terms.polynomials import Poly
from ...terms.positivity import NONNEGATIVE, POSITIVE, Signer
from ...terms.syntax import Binomial, Entry, Gamma, Harmonic, Log, Power
from ...terms.term import Term
from ..statements.json_trees import tree

Use = tuple[str, tuple[Poly, ...]]
# Logarithms are joined into one if their coefficients are at most this many times the smallest.
MAX_MULTIPLE = 6
# Powers of more bases than this are compared by their logarithms.
MAX_BASES = 4


def _logarithms(terms: list[Term], one: Poly) -> Iterator[tuple[Poly, Poly]]:
    """The numerators and denominators under a logarithm: all of them joined, and then in pairs."""
    logs = [(key.x, term.without(key)) for term in terms for key, e in term.of_kind(Log) if e == 1]
    for _, unit in logs:
        sides = [one, one]
        for x, coefficient in logs:
            ratio = coefficient / unit
            if not (ratio.factors or ratio.powers) and ratio.scale.q == 1 and abs(ratio.scale) <= MAX_MULTIPLE:
                for _ in range(int(abs(ratio.scale))):
                    sides[ratio.scale < 0] *= x
        yield from permutations(sides, 2)
    yield from permutations(dict.fromkeys([*(x for x, _ in logs), one]), 2)


def _uses(goal: Goal, terms: list[Term]) -> Iterator[Use]:
    ring = goal.cell.ring
    for pair in _logarithms(terms, ring.one):
        yield from ((name, pair) for name in ("logarithm", "midpoint", "trapezoid"))
    powers = {x for x in nodes(goal.expr, Power) if isinstance(x.base, Poly) and x.exponent.whole is None}
    exponents = [term.powers.get(ring.e, ring.zero) + term.factors.get(ring.e, 0) for term in terms]
    yield from (("exponential", (x - y,)) for x, y in permutations(dict.fromkeys(exponents), 2))
    bases = dict.fromkeys(
        [*(x.base for x in nodes(goal.expr, Power) if x in powers and x.base is not ring.e), ring.one]
    )
    is_few = len(bases) <= MAX_BASES and not any(term.powers.get(ring.e) for term in terms)
    for r in dict.fromkeys(
        x.exponent * sign for x in nodes(goal.expr, Power) if x in powers and is_few for sign in (1, -1)
    ):
        for a, b in permutations(bases, 2):
            yield from ((name, (a, b, r)) for name in ("convex_power", "concave_power"))  # type: ignore[misc]
    gammas = list(dict.fromkeys(x for term in Algebra(goal.cell).terms(goal.expr) for x, _ in term.gammas()))
    for x, y in permutations(gammas, 2):
        if not (y - x).is_integer:
            shifts = ((x + i, y - x + j - i) for i in (0, -1, 1) for j in (0, -1, 1))
            yield from ((name, pair) for pair in shifts for name in ("wendel_above", "wendel_below"))
        yield from (("log_convex_gamma", (x, y - x, z - x)) for z in gammas if z is not x and y + z - x in gammas)
    for n, k in dict.fromkeys((each.x, each.n) for each in nodes(goal.expr, Binomial)):
        if n.is_integer and k.is_integer:
            xs, ys = ([x.base for x in nodes(goal.expr, Power) if x.exponent is e] for e in (k, n - k))
            success, failure = (as_poly([*each, ring.one][0]) for each in (xs, ys))
            if success is not None and failure is not None:
                yield "binomial_term", (n, k, success, failure)
    for first, second in permutations(dict.fromkeys(nodes(goal.expr, Harmonic)), 2):
        if first.order is second.order and (first.x - second.x).whole is None:
            yield "rising_harmonic", (first.x, second.x, first.order)
    entries = dict.fromkeys(key for term in terms for key, _ in term.of_kind(Entry))
    for low in entries:
        others = [x for x in entries if x.head == low.head and x != low]
        for p, q in [*zip(others, others, strict=True), *combinations(others, 2)]:
            if low.head == "bell":
                yield "log_convex_bell", (n := low.arguments[0], p.arguments[0] - n, q.arguments[0] - n)
            elif low.head == "stirling":
                n, k, *rest = low.arguments
                yield "log_concave_rows", (n, k, p.arguments[1] - k, q.arguments[1] - k, *rest)


def bound_steps(goal: Goal) -> Iterator[Step]:
    """Multiples of an inequality that cancel a term of the goal, and leave no more terms than there were."""
    algebra, signer, seen = Algebra(goal.cell), Signer(goal.cell), set()
    terms = combined(algebra.terms(goal.expr))
    for name, arguments in dict.fromkeys(_uses(goal, terms)):
        tick()
        smaller, larger, positive, nonnegative, _ = BOUNDS[name].at(*arguments)
        if any(signer.poly(x) != POSITIVE for x in positive) or any(signer.poly(x) - NONNEGATIVE for x in nonnegative):
            continue
        with suppress(Cases, Inapplicable):
            gap = combined(algebra.terms(subtract(larger, smaller, goal.cell.ring)))
            for multiple in (m for term in terms for part in gap for m in combined([term / part])):
                is_plain = not multiple.of_kind(Log, Harmonic) or all(e > 0 for _, e in multiple.functions())
                if is_plain and signer.term(multiple) <= NONNEGATIVE:
                    rest = combined([*terms, *(-multiple * part for part in gap)])
                    key = frozenset(term.expression() for term in rest)
                    if _weight(rest) < _weight(terms) and key not in seen:
                        seen.add(key)
                        fields = {"arguments": list(map(tree, arguments)), "multiple": tree(multiple.expression())}
                        yield {"rule": "bound", "name": name, **fields}


def _weight(terms: list[Term]) -> int:
    """How many functions and powers tell the terms apart. A gamma function counts for more than a power."""
    parts: list[set[Any]] = [{*term.functions(), *term.powers.items()} for term in terms] or [set()]
    apart = [key for key, e in set.union(*parts) - set.intersection(*parts) if variables_of(key, e)]
    return len(terms) + len(apart) + 2 * sum(isinstance(key, Gamma) for key in apart)
