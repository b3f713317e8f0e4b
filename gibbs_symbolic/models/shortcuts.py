"""Every shortcut of every model, as a statement to be proved against the general derivation."""

from dataclasses import dataclass
from functools import cache

from sympy import Expr, Function, S

from .derivation import Derivation
from .family import Family, derived
from .gnedin_formulas import one_parameter, two_roots
from .pitman_yor import dirichlet_family, pitman_yor_family
from .symbols import M, alpha, k, m, n

SIZES = (k >= 1, n >= k, m >= 0)


@dataclass(frozen=True)
class Claim:
    """``shortcut = general`` wherever all of ``domain`` holds: the arguments of ``gs.prove``, with an id.

    For a recurrence, ``general`` is its left side, on the general expression, and ``shortcut`` is 0.
    """

    id: str
    shortcut: Expr
    general: Expr
    domain: tuple[Expr, ...]


@cache
def claims() -> tuple[Claim, ...]:
    """The shortcuts of all the families.

    Fisher's model takes Pitman-Yor's, which are rational in alpha and theta. Gnedin's model with two parameters
    is stated through the roots u and v of its quadratic, in which its shortcuts are symmetric and rational.
    """
    families = (one_parameter(), two_roots(), pitman_yor_family(), dirichlet_family())
    return (*(claim for family in families for claim in claims_of(family)), _species_after_the_first())


def _species_after_the_first() -> Claim:
    """In every model, the moments and tables of K_n are those of the new species after one individual."""
    model = Derivation(alpha, Function("V")(n, k))
    later = model.ways(n - 1, k - 1, 1 - alpha)
    return Claim("gibbs/species", later, model.ways(n, k), (k >= 1, n >= k))


def claims_of(family: Family) -> list[Claim]:
    domain = (*SIZES, *(condition.holds for condition in family.domain))
    mean = {M: family.derivation.new_species_mean()}
    found = []
    for shortcut in family.shortcuts:
        point = {letter: S(x) for letter, x in shortcut.only_at}
        pairs = shortcut.lemmas or ((shortcut.expression, derived(family.derivation, shortcut.quantity)),)
        for place, pair in enumerate(pairs, 1):
            name = f"{family.name}/{shortcut.name}" + (f"-{place}" if len(pairs) > 1 else "")
            left, right = (side.xreplace(mean).xreplace(point) for side in pair)
            found.append(Claim(name, left, right, (*domain, *shortcut.domain)))
    for each in family.recurrences:
        general, x = derived(family.derivation, each.quantity), each.index
        left = each.below * general.xreplace({x: x - 1}) + each.at * general + each.above * general.xreplace({x: x + 1})
        found.append(Claim(f"{family.name}/{each.name}", S.Zero, left, (*domain, x >= 1, *each.domain)))
    return found
