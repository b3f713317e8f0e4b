"""Weights that are integrals or series, against mpmath on their definitions and against the backward recursion."""

import pickle

import mpmath
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, exp, factorial

import gibbs_symbolic as gs


def poisson(rate):
    return lambda xi: exp(-rate) * rate ** (xi - 1) / factorial(xi - 1)


def geometric(p):
    return lambda xi: p * (1 - p) ** (xi - 1)


def agree(value, reference, digits):
    return abs(sympy.Float(reference, 50) / value - 1) < 10.0**-digits


@pytest.mark.parametrize("n, k, alpha, beta", [(2, 1, "1/2", 1), (9, 4, "1/4", "1/10"), (12, 9, "4/5", 20)])
def test_the_generalized_gamma_weight_is_its_integral(n, k, alpha, beta):
    model = gs.NormalizedGeneralizedGamma(alpha, beta)
    assert agree(model.weight(n, k, digits=30), model.weight(n, k).rewrite(sympy.Integral).evalf(30), 27)


@pytest.mark.parametrize("n, k, t", [(2, 2, 1), (7, 3, "1/5"), (12, 11, 30)])
def test_the_stable_weight_is_its_integral_over_levys_density(n, k, t):
    with mpmath.workdps(40):
        total, old = mpmath.mpf(Rational(t).p) / Rational(t).q, n - mpmath.mpf(k) / 2

        def density(x):
            return x**-1.5 * mpmath.exp(-1 / (4 * x))

        integral = mpmath.quad(lambda q: (1 - q) ** (old - 1) * density(q * total), [0, 0.001, 0.01, 0.1, 0.5, 1])
        weight = integral / (2**k * total ** (mpmath.mpf(k) / 2) * mpmath.gamma(old) * density(total))
    assert agree(gs.StablePoissonKingman("1/2", t).weight(n, k, digits=25), weight, 22)


def test_the_stable_weight_is_its_series():
    weight = gs.StablePoissonKingman("2/3", 2).weight(6, 3)
    cut = weight.rewrite(sympy.Sum).subs(sympy.oo, 60)
    assert agree(sympy.N(weight, 20), gs.evaluate(cut, digits=20), 18)


@pytest.mark.parametrize("alpha", ["-1", "-0.37"])
@pytest.mark.parametrize(
    "prior", [poisson(sympy.Integer(150)), geometric(Rational(1, 4))], ids=["Poisson", "geometric"]
)
def test_a_mixture_is_the_sum_over_its_prior(alpha, prior):
    model, size = gs.Mixture(alpha, prior), -Rational(alpha)
    with mpmath.workdps(30):
        chances = {x: mpmath.mpf(prior(sympy.Integer(x)).evalf(30)) for x in range(5, 400)}
        joint = {x: p * mpmath.ff(x, 5) / mpmath.rf(mpmath.mpf(size.p) * x / size.q, 12) for x, p in chances.items()}
        total = sum(joint.values())
        mean = sum(x * p for x, p in joint.items()) / total
    assert agree(model.weight(12, 5, digits=25) / size**5, total, 22)
    assert agree(model.given(n=12, k=5).total_species().mean(digits=25), mean, 22)
    median = model.given(n=12, k=5).total_species().quantile("1/2")
    assert sum(joint[x] for x in range(5, median)) < total / 2 < sum(joint[x] for x in range(5, median + 1))


def test_a_prior_must_add_up_to_one():
    with pytest.raises(ValueError, match="add up to 0.9502"):
        gs.Mixture(-1, lambda xi: exp(-3) * 3**xi / factorial(xi))


alphas, scales = st.integers(1, 9).map(lambda i: Rational(i, 10)), st.integers(-2, 4).map(lambda i: Rational(5) ** i)
models = st.builds(gs.NormalizedGeneralizedGamma, alphas, scales) | st.builds(gs.StablePoissonKingman, alphas, scales)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(models, st.sampled_from([1, 2, 9, 500, 20_000]), st.fractions(0, 1))
def test_the_weights_obey_the_backward_recursion(model, n, share):
    k = max(1, int(share * n))
    here, old, new = (model.weight(*sizes, digits=30) for sizes in ((n, k), (n + 1, k), (n + 1, k + 1)))
    assert agree(here, (n - k * model.alpha) * old + new, 28)


@pytest.mark.parametrize(
    "model",
    [
        gs.NormalizedGeneralizedGamma("1/2", 2),
        gs.StablePoissonKingman("1/3", 1),
        gs.Mixture("-1/2", poisson(sympy.Integer(6))),
    ],
    ids=lambda model: type(model).__name__,
)
def test_the_general_laws_apply(model):
    post = pickle.loads(pickle.dumps(model)).given([3, 1, 1])
    for law in (post.new_species(6), post.new_individuals(4), post.reobserved(4)):
        table = law.table(digits=20)
        assert agree(sum(table.values()), 1, 18)
        assert agree(law.mean(digits=20), sum(x * p for x, p in table.items()), 18)
        assert not law.mean().has(sympy.Float) and agree(sympy.N(law.mean(), 20), law.mean(digits=20), 18)
        assert law.cdf(law.quantile("1/2") - 1, digits=10) < 0.5 < law.cdf(law.quantile("1/2"), digits=10)


@pytest.mark.parametrize("family", [gs.NormalizedGeneralizedGamma, gs.StablePoissonKingman])
@pytest.mark.parametrize("alpha, scale, cause", [(0, 1, "alpha"), (1, 1, "alpha"), ("1/2", 0, "positive")])
def test_parameters_outside_the_domain(family, alpha, scale, cause):
    with pytest.raises(ValueError, match=cause):
        family(alpha, scale)


@pytest.mark.parametrize("values", [{"n": 2, "a": "1/2"}, {"n": "7/2", "a": "1/2"}, {"n": 4, "a": 2}])
def test_values_put_into_a_symbolic_weight_are_checked(values):
    n, a = sympy.symbols("n a")
    weight = gs.NormalizedGeneralizedGamma(a, 1).weight(n, 3)
    assert gs.evaluate(weight, 10, n=4, a="1/2") == gs.NormalizedGeneralizedGamma("1/2", 1).weight(4, 3, digits=10)
    with pytest.raises(gs.Undefined):
        gs.evaluate(weight, 10, **values)


def test_a_prior_with_a_power_tail_may_leave_an_infinite_mean():
    unseen = gs.Mixture(-1, lambda xi: 6 / (sympy.pi * xi) ** 2).given([1, 1]).unseen_species()
    assert unseen.mean() is unseen.mean(digits=5) is sympy.oo
    assert unseen.cdf(unseen.quantile("0.9") - 1, digits=10) < 0.9 < unseen.cdf(unseen.quantile("0.9"), digits=10)
