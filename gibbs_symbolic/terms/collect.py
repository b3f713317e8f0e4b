"""Adding terms. Those whose ratio is rational go over a common factor; all steps are identities between functions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from .deadline import tick
from .gammas import shift_ratio
from .polynomials import Poly, raw_power, raw_product
from .syntax import Add, Gamma, Harmonic
from .term import Term, product, replaced, spelling, terms_in

# Gammas further apart than this count as unrelated, since their ratio is a polynomial of that degree.
MAX_GAP = 100


class Group(NamedTuple):
    """Similar terms from several totals: total i holds ``common * cofactors[i]``."""

    common: Term
    cofactors: list[fmpq_mpoly]


def _anchors(arguments: Iterable[Poly]) -> dict[Poly, Poly]:
    """Map each argument to the lowest one that is a nearby whole number away."""
    families = defaultdict(list)
    for x in dict.fromkeys(arguments):
        families[x.base].append(x)
    anchors: dict[Poly, Poly] = {}
    for family in families.values():
        family.sort(key=lambda x: x.offset)
        for before, x in zip([None, *family], family, strict=False):
            anchors[x] = anchors[before] if before is not None and x.offset - before.offset <= MAX_GAP else x
    return anchors


def _align_harmonics(totals: Sequence[list[Term]]) -> Sequence[list[Term]]:
    keys = [key for total in totals for term in total for key, _ in term.of_kind(Harmonic)]
    for order in dict.fromkeys(key.order for key in keys):
        for x, anchor in _anchors(key.x for key in keys if key.order is order).items():
            if x is not anchor:
                between = shift_ratio(anchor + 1, x.offset - anchor.offset)
                steps = (Term(x.ring).include(y, -order.offset) for y, _ in between)
                value = [Term(x.ring).include(Harmonic(anchor, order)), *steps]
                totals = [replaced(total, Harmonic(x, order), value) for total in totals]
    return totals


def _align_totals(totals: Sequence[list[Term]]) -> Sequence[list[Term]]:
    """Where powers of a total differ by whole numbers, multiply out all but the lowest. Outer totals go first."""
    done: set[Add] = set()
    while keys := {x for terms in totals for t in terms for x in (*t.factors, *t.powers) if isinstance(x, Add)} - done:
        done.add(key := max(keys, key=lambda x: (len(spelling(x)), spelling(x))))
        lowest: dict[Poly | None, int] = {}
        for term in (term for total in totals for term in total):
            count, power = term.factors.get(key, 0), term.powers.get(key)
            lowest[power] = min(count, lowest.get(power, count))
        totals = [[x for term in total for x in _lowered(term, key, lowest[term.powers.get(key)])] for total in totals]
    return totals


def _lowered(term: Term, key: Add, count: int) -> list[Term]:
    extra = term.factors.get(key, 0) - count
    terms = [term.copy().include(key, -extra)]
    for _ in range(extra):
        terms = product(terms, terms_in(key, term.ring))
    return terms


def _align_gammas(term: Term, anchors: dict[Poly, Poly]) -> Term:
    result = term.copy()
    for x, exponent in term.gammas():
        if (anchor := anchors[x]) is not x:
            result.bump(Gamma(x), -exponent)
            result.bump(Gamma(anchor), exponent)
            for factor, _ in shift_ratio(anchor, x.offset - anchor.offset):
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
    totals = _align_harmonics(_align_totals(totals))
    anchors = _anchors(x for total in totals for term in total for x, _ in term.gammas())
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
    anchors = _anchors(x for x, _ in term.gammas())
    term = _align_gammas(term, anchors)
    return term if term.is_rational else None


def reflected(term: Term, x: Poly) -> Term:
    """Rewrite Gamma(c + L), for whole L and c not whole, as (-1)^L Gamma(c) Gamma(1 - c)/Gamma(1 - c - L)."""
    c, exponent = x - x.integer_part, term.factors[Gamma(x)]
    result = term.without(Gamma(x)).include_power(term.ring.minus_one, x.integer_part * exponent)
    return result.include(Gamma(c), exponent).include(Gamma(1 - c), exponent).include(Gamma(1 - x), -exponent)


def _multiplied(term: Term, x: Poly, moving: Poly, count: int) -> Term:
    """Gauss's multiplication formula: Gamma(x) by `count` gammas, each with that share of the moving part of x."""
    if not (1 < count <= MAX_GAP and (x - moving).is_constant and (exponent := term.factors.get(Gamma(x)))):
        return term
    start = (x - moving).base or x.ring.one
    result = term.without(Gamma(x)).include(Gamma(start), exponent) * Term(x.ring, count).raised((x - start) * exponent)
    for i in range(count):
        result.include(Gamma((x + i) * fmpq(1, count)), exponent)
        result.include(Gamma((start + i) * fmpq(1, count)), -exponent)
    return result


def canonical(term: Term) -> Term:
    """The same value at every integer point, with each gamma's integer slopes coprime and, where possible, upward."""
    for x, _ in term.gammas():
        moving, rest = x.integer_part.base, x - x.integer_part
        if moving and rest and rest.is_constant and moving.top.leading_coefficient() < 0 and Gamma(x) in term.factors:
            term = reflected(term, x)
    for x, _ in term.gammas():
        moving = x.integer_part.base
        term = _multiplied(term, x, moving, int(abs(moving.factors[0]).p))
    return term


def _with_equal_slopes(terms: list[Term]) -> list[Term]:
    """Bring gammas of parameters such as Gamma(a) and Gamma(a/2) to one slope."""
    lines: dict[Poly, tuple[Poly, fmpq]] = {}
    units: dict[Poly, fmpq] = {}
    for x in dict.fromkeys(x for term in terms for x, _ in term.gammas()):
        if x.variables and x.is_constant and x.is_linear:
            moving = x - x.ring.number(x.constant)
            size = abs(moving.factors[0])
            lines[x] = (line := moving * (1 / size)), size
            units[line] = size.gcd(units.get(line, size))
    for x, (line, size) in lines.items():
        terms = [_multiplied(term, x, line * size, int(size / units[line])) for term in terms]
    return terms


def _with_aligned_powers(terms: list[Term]) -> list[Term]:
    """Bring whole powers such as Gamma(a + 1)^k and Gamma(a)^k to one gamma. None of them is zero or at a pole."""
    whole = [
        [key for key, power in term.powers.items() if isinstance(key, Gamma) and power.is_integer] for term in terms
    ]
    anchors, result = _anchors(key.x for keys in whole for key in keys), []
    for term, keys in zip(terms, whole, strict=True):
        for key in (key for key in keys if anchors[key.x] is not key.x):
            term = term.copy()
            power = term.powers.pop(key)
            term *= _align_gammas(Term(term.ring).include(key), anchors).raised(power)
        result.append(term)
    return result


def residual(terms: list[Term]) -> list[Group]:
    """What is left when the terms are added. If nothing is, their total is zero."""
    return groups([terms]) and groups([_with_equal_slopes(list(map(canonical, _with_aligned_powers(terms))))])
