"""Every shortcut of every model, as a statement to be proved against the general derivation."""

from dataclasses import dataclass

from sympy import Expr, Function, S

from .derivation import Derivation
from .family import FAMILIES, Family, derived, linear_parts
from .symbols import alpha, k, m, n

SIZES = (k >= 1, n >= k, m >= 0)


@dataclass(frozen=True)
class Claim:
    """``shortcut = general`` wherever all of ``domain`` holds: the arguments of ``gs.prove``, with an id.

    ``shortcut`` is the expression that is evaluated. For a recurrence, ``general`` is its left side, on the
    general expression, and ``shortcut`` is 0.
    """

    id: str
    shortcut: Expr
    general: Expr
    domain: tuple[Expr, ...]


def claims() -> tuple[Claim, ...]:
    """The shortcuts and recurrences of all the families."""
    return (*(claim for family in FAMILIES.values() for claim in claims_of(family)), _species_after_the_first())


def _species_after_the_first() -> Claim:
    """In every model, the moments and tables of K_n are those of the new species after one individual."""
    model = Derivation(alpha, Function("V")(n, k))
    later = model.ways(n - 1, k - 1, 1 - alpha)
    return Claim("gibbs/species", later, model.ways(n, k), (k >= 1, n >= k))


def claims_of(family: Family) -> list[Claim]:
    domain = (*SIZES, *(condition.holds for condition in family.domain))
    found = []
    for shortcut in family.shortcuts:
        point = {symbol: S(x) for symbol, x in shortcut.only_at}
        constant, slope = linear_parts(shortcut.expression)
        evaluated = constant if slope is None else constant + slope * family.derivation.new_species_mean()
        left, right = (side.xreplace(point) for side in (evaluated, derived(family.derivation, shortcut.quantity)))
        found.append(Claim(f"{family.name}/{shortcut.name}", left, right, (*domain, *shortcut.domain)))
    for each in family.recurrences:
        general, x = derived(family.derivation, each.quantity), each.index
        left = each.below * general.xreplace({x: x - 1}) + each.at * general + each.above * general.xreplace({x: x + 1})
        found.append(Claim(f"{family.name}/{each.name}", S.Zero, left, (*domain, x >= 1, *each.domain)))
    return found
