"""Each recorded shortcut equals the general route, at small points of its domain."""

from itertools import product

import pytest
from sympy import Rational, S

import gibbs_symbolic as gs
from gibbs_symbolic.models import claims

PARAMETERS = {
    "gamma": Rational(2, 7),
    "alpha": Rational(3, 5),
    "theta": Rational(7, 4),
    "u": Rational(5, 4),
    "v": Rational(5, 3),
}
SIZES = {"n": (1, 4), "k": (1, 2, 4), "m": (0, 1, 5), "j": (0, 1, 3), "s": (0, 1, 4), "r": (0, 1, 3), "a": (0, 1, 2, 4)}


def points(claim):
    letters = sorted((claim.shortcut - claim.general).free_symbols | S(claim.domain).free_symbols, key=str)
    for values in product(*(SIZES.get(x.name) or (PARAMETERS[x.name],) for x in letters)):
        point = dict(zip(letters, map(S, values), strict=True))
        if all(condition.xreplace(point) for condition in claim.domain):
            yield {x.name: value for x, value in point.items()}


def test_the_variance_and_moments_that_rest_on_lemmas_equal_the_general_route():
    model, values = gs.PitmanYor("3/5", "7/4"), {"alpha": "3/5", "theta": "7/4", "n": 4, "k": 2, "m": 6}
    law, general = model.given(n=4, k=2).new_species(6), model.family.derivation
    assert law.variance() == gs.evaluate(general.new_species_variance(), **values)
    for r in range(7):
        assert law.factorial_moment(r) == gs.evaluate(general.new_species_moment(), r=r, **values)


def test_ids_are_distinct():
    assert len({claim.id for claim in claims()}) == len(claims())


@pytest.mark.parametrize("claim", claims(), ids=lambda claim: claim.id)
def test_shortcut_equals_the_general_route(claim):
    checked = 0
    for point in points(claim):
        shortcut, general = (gs.evaluate(side, **point) for side in (claim.shortcut, claim.general))
        if shortcut != general:
            assert not (shortcut.is_Rational and general.is_Rational), point
            shortcut, general = (gs.evaluate(side, digits=25, **point) for side in (shortcut, general))
            assert abs(shortcut - general) <= abs(general) / 10**22, point
        checked += 1
    assert checked >= 4
