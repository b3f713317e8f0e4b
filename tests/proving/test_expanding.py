"""`asymptotic`, against published expansions and against certified values at large n."""

from random import Random

import pytest
from sympy import Rational, Sum, binomial, gamma, harmonic, log, polygamma, symbols

import gibbs_symbolic as gs

n, m, k = symbols("n m k", integer=True, positive=True)
theta, sigma, g = symbols("theta sigma gamma")


def test_the_mean_number_of_species_under_dirichlet():
    found = gs.asymptotic(gs.Dirichlet(theta).species(n).mean(), n, terms=2, assuming=theta > 0)
    assert (found.expr, found.error) == (theta * log(n) - theta * polygamma(0, theta), 1 / n)
    assert gs.check(found.certificate) and r"O\left(\frac{1}{n}\right)" in found._repr_latex_()


def test_pitman_yor_to_three_terms():
    law, domain = gs.PitmanYor(sigma, theta).species(n), [sigma > 0, sigma < 1, theta > -sigma]
    mean, variance = (gs.asymptotic(x, n, 3, domain) for x in (law.mean(), law.variance()))
    assert mean.terms[:2] == (n**sigma * gamma(theta + 1) / (sigma * gamma(sigma + theta)), -theta / sigma)
    assert (mean.error, variance.error) == (n ** (sigma - 2), n ** (sigma - 1))
    _assert_order(law.variance(), variance, {sigma: Rational(1, 3), theta: 2})
    with pytest.raises(gs.GibbsError, match="assume sigma > 0 or sigma < 0"):
        gs.asymptotic(law.mean(), n, 3, domain[1:])


def test_gnedins_mean_nears_the_mean_number_unseen():
    mean = gs.Gnedin(g).given(n=n, k=k).new_species(m).mean()
    found = gs.asymptotic(mean, m, 2, [g > 0, g < 1, k < n - 1])
    assert (found.terms[0] - k * (k - g) / (n - k + g - 1)).cancel() == 0 and found.error == m ** (-g - 1)
    _assert_order(mean, found, {g: Rational(1, 2), n: 5, k: 3}, (1000, 8000))


def test_an_expansion_that_ends_has_no_error():
    found = gs.asymptotic("sum(k, k, 1, n)", "n", terms=3)
    assert found.error == 0 and str(found) == "n**2/2 + n/2 as n -> oo"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("n^a + n^b", "n"), "assume a - b > 0 or a - b < 0"),
        (("n", "m"), "one of the expression's symbols"),
        (("n", "n", 1.5), "terms must be a whole number"),
        (("bell(n)", "n"), "no expansion found"),
    ],
)
def test_errors_name_the_cause(arguments, message):
    with pytest.raises(gs.GibbsError, match=message):
        gs.asymptotic(*arguments)


def _assert_order(expr, found, values, sizes=(200, 3200)):
    """The rest over the error does not grow with n, as it would if a term were wrong or missing."""
    ratios = []
    for size in sizes:
        point = {x.name: value for x, value in (values | {found.variable: size}).items()}

        def at(x, point=point):
            return gs.evaluate(x, digits=50, **{s.name: point[s.name] for s in x.free_symbols})

        ratios.append(abs((at(expr) - at(found.expr)) / at(found.error)))
    assert ratios[1] < 1.4 * ratios[0], (expr, found, ratios)


@pytest.mark.parametrize("seed", range(24))
def test_expansions_agree_with_certified_values(seed):
    random = Random(seed)
    a, b = (Rational(random.randint(1, 9), random.choice([2, 3, 5])) for _ in "ab")
    parts = [
        gamma(n + a) / gamma(n + b + 5),
        gamma(a * n + b) / gamma(a * n),
        binomial(2 * n, n) / 4**n,
        (1 + a / n) ** n,
        (n**2 + a * n + 1) ** b,
        1 / (gs.rising(a + 1, n) / gs.rising(a, n) + n ** Rational(1, 2)),
        harmonic(n + a, 2) - harmonic(2 * n, 2),
        log(1 + b / n),
        Sum(k ** (a + 3), (k, 1, n)),
        Sum(2**k / (k + a), (k, 1, n)) / 2**n,
        gs.stirling(n, 2, Rational(1, 2)) / gamma(n),
        gs.stirling(n, 3, -2) / gamma(n),
    ]
    expr = parts[seed % len(parts)] * (random.choice(parts) if seed >= len(parts) else 1)
    found = gs.asymptotic(expr, n, random.randint(1, 3))
    assert found.error != 0 and gs.check(found.certificate)
    _assert_order(expr, found, {})
