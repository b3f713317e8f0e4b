"""Each recorded shortcut equals the general route, at small points of its domain."""

from dataclasses import replace
from itertools import product

import pytest
from sympy import Function, Rational, S, exp, factorial

import gibbs_symbolic as gs
from gibbs_symbolic.models import claims
from gibbs_symbolic.models.formulas.family import FAMILIES
from gibbs_symbolic.models.formulas.symbols import M, alpha

PARAMETERS = {
    "gamma": Rational(2, 7),
    "alpha": Rational(3, 5),
    "theta": Rational(7, 4),
    "zeta": Rational(3, 2),
    "u": Rational(5, 4),
    "v": Rational(5, 3),
}
SIZES = {"n": (1, 4), "k": (1, 2, 4), "m": (0, 1, 5), "j": (0, 1, 3), "s": (0, 1, 4), "r": (0, 1, 3), "a": (0, 1, 2, 4)}


def points(claim):
    letters = sorted((claim.shortcut - claim.general).free_symbols | S(claim.domain).free_symbols, key=str)
    parameters = PARAMETERS | ({"alpha": -Rational(1, 4)} if claim.id.startswith("fisher/") else {})
    for values in product(*(SIZES.get(x.name) or (parameters[x.name],) for x in letters)):
        point = dict(zip(letters, map(S, values), strict=True))
        if all(condition.xreplace(point) for condition in claim.domain):
            yield {x.name: value for x, value in point.items()}


def definite(claim):
    """The mixture's claim is for any prior: take one that falls geometrically, at a negative alpha."""
    if not claim.id.startswith("mixture/"):
        return claim
    shortcut, general, domain = (
        S(part).replace(Function("p"), lambda xi: xi / 2 ** (xi + 1)).xreplace({alpha: -S.Half})
        for part in (claim.shortcut, claim.general, claim.domain)
    )
    return replace(claim, shortcut=shortcut, general=general, domain=domain)


def test_every_model_computes_by_shortcuts_that_are_claimed():
    models = [
        gs.Gnedin("1/2"),
        gs.Gnedin(5, 6),
        gs.Gnedin(1, 3),
        gs.PitmanYor("1/2", 1),
        gs.Dirichlet(1),
        gs.Fisher(-1, 4),
        gs.Mixture(-1, lambda xi: exp(-1) / factorial(xi - 1)),
    ]
    found = {claim.id: claim for claim in claims()}
    for family in (model.family for model in models):
        assert family.shortcuts
        assert all(f"{family.name}/{each.name}" in found for each in (*family.shortcuts, *family.recurrences))
        for shortcut in family.shortcuts if family.name != "mixture" else ():
            assert shortcut.expression.has(M) or found[f"{family.name}/{shortcut.name}"].shortcut == shortcut.expression


def test_a_new_family_enters_itself():
    try:
        replace(gs.Dirichlet(1).family, name="new")
        assert "new/mean" in {claim.id for claim in claims()}
    finally:
        del FAMILIES["new"]


def test_ids_are_distinct():
    assert len({claim.id for claim in claims()}) == len(claims())


@pytest.mark.parametrize("claim", claims(), ids=lambda claim: claim.id)
def test_shortcut_equals_the_general_route(claim):
    checked, claim = 0, definite(claim)
    for point in points(claim):
        shortcut, general = (gs.evaluate(side, **point) for side in (claim.shortcut, claim.general))
        if shortcut != general:
            assert not (shortcut.is_Rational and general.is_Rational), point
            shortcut, general = (gs.evaluate(side, digits=25, **point) for side in (shortcut, general))
            assert abs(shortcut - general) <= abs(general) / 10**22, point
        checked += 1
    assert checked >= 4
