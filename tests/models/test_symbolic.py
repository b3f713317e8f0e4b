"""Symbols in, expressions out, which give the same numbers."""

from itertools import combinations

import pytest
import sympy
from sympy import Rational, Symbol, binomial, harmonic, oo, symbols

import gibbs_symbolic as gs
from gibbs_symbolic import rising

n, k, m, j, gamma, alpha, theta = symbols("n k m j gamma alpha theta")

MODELS = {
    "gnedin": (gs.Gnedin, Rational(2, 7)),
    "gnedin-two": (lambda p: gs.Gnedin(1, p), Rational(3, 2)),
    "pitman-yor": (lambda p: gs.PitmanYor(p, 2), Rational(2, 5)),
    "dirichlet": (gs.Dirichlet, Rational(5, 2)),
    "fisher": (lambda p: gs.Fisher(p, 9), Rational(-2, 3)),
    "mixture": (lambda p: gs.Mixture(-2, {4: p, 6: 1 - p}), Rational(1, 4)),
}
CALLS = {
    "weight": lambda post, m, x: post.model.weight(post.n, x),
    "species": lambda post, m, x: post.model.species(post.n).pmf(x),
    "species-variance": lambda post, m, x: post.model.species(post.n).variance(),
    "pmf": lambda post, m, x: post.new_species(m).pmf(x),
    "cdf": lambda post, m, x: post.new_species(m).cdf(x),
    "variance": lambda post, m, x: post.new_species(m).variance(),
    "moment": lambda post, m, x: post.new_species(m).factorial_moment(x),
    "individuals": lambda post, m, x: post.new_individuals(m).pmf(x),
    "conditional": lambda post, m, x: post.new_individuals(m, new_species=x).mean(),
    "joint": lambda post, m, x: post.new_species_and_individuals(m).pmf(x, 3),
    "discovery": lambda post, m, x: post.discovery(m),
    "confined": lambda post, m, x: post.confined_to([x], m),
    "reobserved": lambda post, m, x: post.reobserved(m).variance(),
    "reobserved-times": lambda post, m, x: post.reobserved(m, x).mean(),
}
# Each symbol has the name of another letter or of an index, and its own assumptions.
CLASHING = [Symbol("k"), Symbol("j", positive=True), Symbol("s", integer=True), Symbol("i"), Symbol("n", real=True)]


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("model", MODELS)
def test_symbols_with_any_names_give_the_same_numbers(model, call):
    (make, parameter), call = MODELS[model], CALLS[call]
    numbers = [parameter, 5, 3, 4, 2]

    def result(p, n, k, m, x):
        return call(make(p).given(n=n, k=k), m, x)

    expected = result(*numbers)
    for places in [*combinations(range(5), 1), range(5)]:
        symbolic = result(*(CLASHING[i] if i in places else numbers[i] for i in range(5)))
        assert symbolic.free_symbols <= {CLASHING[i] for i in places}
        assert gs.evaluate(symbolic, **{x.name: numbers[CLASHING.index(x)] for x in symbolic.free_symbols}) == expected


def test_gnedins_laws_are_the_papers():
    post = gs.Gnedin(gamma).given(n=n, k=k)
    step = rising(k, j) * rising(k - gamma, j) * rising(gamma + n - k, m - j) / (rising(n, m) * rising(gamma + n, m))
    assert post.new_species(m).pmf(j) == step * binomial(m, j) * rising(n + k + j, m - j)
    assert sympy.cancel(post.new_individuals(m).mean() - m * k * (k - gamma) / (n * (n + gamma))) == 0


def test_mean_number_unseen():
    assert sympy.cancel(gs.Gnedin(gamma).given(n=5, k=3).unseen_species().mean() - 3 * (3 - gamma) / (1 + gamma)) == 0
    assert gs.Gnedin(gamma).given(n=3, k=3).total_species().mean() is oo
    mean = gs.Gnedin(gamma).given(n=n, k=k).unseen_species().mean()
    assert mean.subs({n: 4, k: 4}) is oo
    assert gs.evaluate(mean, n=5, k=3, gamma="1/2") == 5


def test_closed_forms_come_back():
    post = gs.PitmanYor(alpha, theta).given(n=n, k=k)
    growth = rising(theta + n + alpha, m) / rising(theta + n, m)
    assert sympy.expand(post.new_species(m).mean() - (k + theta / alpha) * (growth - 1)) == 0
    for result in (post.new_species(m).variance(), post.discovery(m), post.model.species(n).variance()):
        assert not result.has(sympy.Sum)
    assert sympy.expand(gs.Dirichlet(1).species(n).mean()) == harmonic(n)
    assert sympy.expand(gs.Dirichlet(1).species(n).variance()) == harmonic(n) - harmonic(n, 2)


def test_symbolic_block_sizes():
    a, b = symbols("a b")
    symbolic, numeric = gs.Gnedin("1/3").given([a, b, 2]), gs.Gnedin("1/3").given([4, 1, 2])
    for call in (lambda post: post.seating([1, 0, 2], [2]), lambda post: post.reobserved(3, 1).variance()):
        assert gs.evaluate(call(symbolic), a=4, b=1) == call(numeric)
    assert gs.evaluate(symbolic.model.eppf([a, b, 2]), a=4, b=1) == numeric.model.eppf([4, 1, 2])


def test_general_weights():
    V = sympy.Function("V")
    post = gs.Gibbs(alpha, V).given(n=n, k=k)
    assert post.new_species(m).pmf(j) == V(n + m, k + j) / V(n, k) * gs.stirling(m, j, alpha, k * alpha - n)
    assert post.new_individuals(m).mean() == m * V(n + 1, k + 1) / V(n, k)
    general = gs.Gibbs("1/2", V).given(n=4, k=2).reobserved(3).variance()
    model = gs.PitmanYor("1/2", 3)
    assert general.replace(V, model.weight) == model.given(n=4, k=2).reobserved(3).variance()


@pytest.mark.parametrize("model", [gs.Gnedin("1/2"), gs.Dirichlet(1)], ids=repr)
def test_a_symbolic_m_may_be_too_few_for_the_times_asked(model):
    for post in (model.given([2, 1]), model.given(n=3, k=2)):
        for law in (post.reobserved, post.new_species):
            variance = law(m, 2).variance()
            assert [gs.evaluate(variance, m=size) for size in range(5)] == [
                law(size, 2).variance() for size in range(5)
            ]


def substituted(expression, **values):
    """By the evaluator and by SymPy."""
    used = {symbol: values[symbol.name] for symbol in expression.free_symbols}
    return {gs.evaluate(expression, **{x.name: v for x, v in used.items()}), expression.subs(used).doit().expand()}


@pytest.mark.parametrize(
    "model", [gs.Gnedin("1/2"), gs.Gnedin(2, 3), gs.PitmanYor("1/2", 0), gs.Dirichlet(1)], ids=repr
)
def test_a_symbolic_sample_size_may_be_zero(model):
    law = model.species(n)
    for size in (0, 1, 3):
        known = model.species(size)
        assert substituted(law.mean(), n=size) == {known.mean()}
        assert substituted(law.variance(), n=size) == {known.variance()}
        assert substituted(law.cdf(0), n=size) == {known.cdf(0)}
        assert substituted(law.pmf(k), n=size, k=size) == {known.pmf(size)}
    assert not model.species(Symbol("n", positive=True)).mean().has(sympy.Piecewise)


def test_a_symbolic_zeta_may_bound_the_species():
    zeta, half = Symbol("zeta"), Rational(1, 2)
    post = gs.Gnedin(gamma, zeta).given([1])
    assert substituted(post.unseen_species().mean(), gamma=half, zeta=-half) == {0}
    assert substituted(post.total_species().mean(), gamma=half, zeta=-half) == {1}
    assert substituted(post.unseen_species().mean(), gamma=half, zeta=half) == {oo}
    variance = gs.Gnedin(2, zeta).given([1]).total_species().variance()
    assert [substituted(variance, zeta=value) for value in (1, 3)] == [{0}, {oo}]


def test_a_symbolic_alpha_may_be_zero_when_m_is_a_number():
    law, dirichlet = (model.given([2, 1]).new_species(4) for model in (gs.PitmanYor(alpha, 1), gs.Dirichlet(1)))
    for order in range(1, 5):
        assert substituted(law.factorial_moment(order), alpha=0) == {dirichlet.factorial_moment(order)}


@pytest.mark.parametrize("model", [gs.Gnedin("1/2"), gs.PitmanYor("1/2", 1), gs.Fisher(-1, 4)], ids=repr)
def test_a_symbolic_order_or_value(model):
    complete, incomplete = model.given([4, 2, 1]), model.given(n=7, k=3)
    laws = [
        post.reobserved(size, times) for post in (complete, incomplete) for size in (2, 4) for times in (None, 0, 1)
    ]
    for law in (*laws, model.species(4), complete.total_species()):
        for call in (law.factorial_moment, law.pmf):
            formula = call(j)
            points = range(3) if call == law.factorial_moment else range(law.low, law.low + 2) if law.low < oo else ()
            assert [gs.evaluate(formula, j=x) for x in points] == [call(x) for x in points]
