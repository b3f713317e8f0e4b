"""Adding terms. Those whose ratio is rational go over a common factor; all steps are identities between functions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly

from .deadline import tick
from .gammas import shift_ratio
from .polynomials import Poly, raw_power, raw_product
from .term import Term, replaced

# Gammas further apart than this count as unrelated, since their ratio is a polynomial of that degree.
MAX_GAP = 100


class Group(NamedTuple):
    """Similar terms from several totals: total i holds ``common * cofactors[i]``."""

    common: Term
    cofactors: list[fmpq_mpoly]


def _anchors(keys: Iterable[Any]) -> dict[Any, Any]:
    """Map each function to the lowest one whose first argument is a nearby whole number away."""
    families = defaultdict(list)
    for key in dict.fromkeys(keys):
        families[key[0], key[1].base, *key[2:]].append(key)
    anchors: dict[Any, Any] = {}
    for family in families.values():
        family.sort(key=lambda key: key[1].offset)
        for before, key in zip([None, *family], family, strict=False):
            near = before is not None and key[1].offset - before[1].offset <= MAX_GAP
            anchors[key] = anchors[before] if near else key
    return anchors


def _align_harmonics(totals: Sequence[list[Term]]) -> Sequence[list[Term]]:
    keys = (key for total in totals for term in total for key, _ in term.functions("harmonic"))
    for key, anchor in _anchors(keys).items():
        if key != anchor:
            ring, steps = key[1].ring, shift_ratio(anchor[1] + 1, key[1].offset - anchor[1].offset)
            value = [Term(ring).include(anchor), *(Term(ring).include(x, -key[2].whole) for x, _ in steps)]
            totals = [replaced(total, key, value) for total in totals]
    return totals


def _align_gammas(term: Term, anchors: dict[Any, Any]) -> Term:
    result = term.copy()
    for key, exponent in term.functions("gamma"):
        if (anchor := anchors[key]) != key:
            result.bump(key, -exponent)
            result.bump(anchor, exponent)
            for factor, _ in shift_ratio(anchor[1], key[1].offset - anchor[1].offset):
                result.include(factor, exponent)
    return result


def _over_common_factor(members: list[tuple[int, Term]], count: int) -> Group:
    first = members[0][1]
    common = first.copy()
    common.scale = fmpq(1)
    polys = dict.fromkeys(key for _, term in members for key, _ in term.polys())
    for poly in polys:
        common.bump(poly, min(term.factors.get(poly, 0) for _, term in members) - first.factors.get(poly, 0))
    cofactors = [first.ring.zero.top] * count
    for position, term in members:
        cofactor = first.ring.unit * term.scale
        for poly in polys:
            if extra := term.factors.get(poly, 0) - common.factors.get(poly, 0):
                tick()
                cofactor = raw_product(cofactor, raw_power(poly.top, extra))
        cofactors[position] = cofactors[position] + cofactor
    return Group(common, cofactors)


def groups(totals: Sequence[list[Term]]) -> list[Group]:
    """Sort the terms of several totals into groups of similar ones, leaving out groups that cancel."""
    totals = _align_harmonics(totals)
    anchors = _anchors(key for total in totals for term in total for key, _ in term.functions("gamma"))
    similar = defaultdict(list)
    for position, total in enumerate(totals):
        for term in total:
            tick()
            if term.scale:
                term = _align_gammas(term, anchors)
                similar[frozenset(term.functions()), frozenset(term.powers.items())].append((position, term))
    found = (_over_common_factor(members, len(totals)) for members in similar.values())
    return [group for group in found if not all(cofactor.is_zero() for cofactor in group.cofactors)]


def combined(terms: list[Term]) -> list[Term]:
    """One factored term for each group."""
    return [common.include(common.ring.poly(cofactor)) for common, (cofactor,) in groups([terms])]


def rational(term: Term) -> Term | None:
    """The term as a rational function, if it is one."""
    anchors = _anchors(key for key, _ in term.functions("gamma"))
    term = _align_gammas(term, anchors)
    return term if term.is_rational else None


def reflected(term: Term, key: Any) -> Term:
    """Rewrite Gamma(c + L), for whole L and c not whole, as (-1)^L Gamma(c) Gamma(1 - c)/Gamma(1 - c - L)."""
    x, exponent = key[1], term.factors[key]
    c = x - x.integer_part
    result = term.without(key).include_power(term.ring.minus_one, x.integer_part * exponent)
    return (
        result.include(("gamma", c), exponent).include(("gamma", 1 - c), exponent).include(("gamma", 1 - x), -exponent)
    )


def _multiplied(term: Term, key: Any, moving: Poly, count: int) -> Term:
    """Gauss's multiplication formula: Gamma(x) by `count` gammas, each with that share of the moving part of x."""
    x, exponent, ring = key[1], term.factors.get(key, 0), term.ring
    if not (1 < count <= MAX_GAP and (x - moving).is_constant and exponent):
        return term
    start = (x - moving).base or ring.one
    result = term.without(key).include(("gamma", start), exponent) * Term(ring, count).raised((x - start) * exponent)
    for i in range(count):
        result.include(("gamma", (x + i) * fmpq(1, count)), exponent)
        result.include(("gamma", (start + i) * fmpq(1, count)), -exponent)
    return result


def canonical(term: Term) -> Term:
    """The same value at every integer point, with each gamma's integer slopes coprime and, where possible, upward."""
    for key, _ in list(term.functions("gamma")):
        x, moving = key[1], key[1].integer_part.base
        rest = x - x.integer_part
        if moving and rest and rest.is_constant and moving.top.leading_coefficient() < 0 and key in term.factors:
            term = reflected(term, key)
    for key, _ in list(term.functions("gamma")):
        moving = key[1].integer_part.base
        term = _multiplied(term, key, moving, int(abs(moving.factors[0]).p))
    return term


def _with_equal_slopes(terms: list[Term]) -> list[Term]:
    """Bring gammas of parameters such as Gamma(a) and Gamma(a/2) to one slope."""
    lines: dict[Any, tuple[Poly, fmpq]] = {}
    units: dict[Poly, fmpq] = {}
    for key in dict.fromkeys(key for term in terms for key, _ in term.functions("gamma")):
        if key[1].variables and key[1].is_constant and key[1].is_linear:
            moving = key[1] - key[1].ring.number(key[1].constant)
            size = abs(moving.factors[0])
            lines[key] = moving * (1 / size), size
            units[lines[key][0]] = size.gcd(units.get(lines[key][0], size))
    for key, (line, size) in lines.items():
        terms = [_multiplied(term, key, line * size, int(size / units[line])) for term in terms]
    return terms


def residual(terms: list[Term]) -> list[Group]:
    """What is left when the terms are added. If nothing is, their total is zero."""
    return groups([terms]) and groups([_with_equal_slopes([canonical(term) for term in terms])])
