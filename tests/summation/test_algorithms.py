"""Each algorithm on the examples of Petkovsek, Wilf and Zeilberger's A = B, and on planted solutions."""

from random import Random

import pytest

from gibbs_symbolic.summation.absorb import absorbed
from gibbs_symbolic.summation.hypergeometric import Hypergeometric
from gibbs_symbolic.summation.linear import dependencies
from gibbs_symbolic.summation.shifts import degree_bound, fraction, position
from gibbs_symbolic.summation.sliding import slide
from gibbs_symbolic.summation.zeilberger import Problem, telescoper
from gibbs_symbolic.terms.collect import residual
from gibbs_symbolic.terms.syntax import Gamma
from gibbs_symbolic.terms.term import Term
from tests.terms.building import EVERYWHERE, RING, K, N, at, poly, term

INSIDE = ("k", "n-k")


def test_the_position_of_a_polynomial_among_its_shifts():
    (one, here), (other, there) = position(poly("k**2+1"), K), position(poly("(k+5)**2+1"), K)
    assert one is other and there - here == 5


def test_the_degree_bound_sees_cancelling_leading_terms():
    assert degree_bound([poly("-(k+7)"), poly("k")], None, K) == 7


@pytest.mark.parametrize("seed", range(12))
def test_gosper_finds_a_planted_antidifference(seed):
    random = Random(seed)
    choices = ["2**k", "factorial(k)", "1/(k+2)", "(k**2+x)", "rising(x,k)", "1/rising(y,k)", "C(n,k)", "(-1)**k"]
    planted = term("*".join(random.sample(choices, 3)), *INSIDE)
    summand = [planted.shifted({K: 1}), -planted]
    found = telescoper([Problem([summand])], K, EVERYWHERE)
    g = [each / Term.of(found.coefficients[0]) for each in found.antidifferences[0]]
    assert not residual([*summand, *g, *(-each.shifted({K: 1}) for each in g)])


@pytest.mark.parametrize("text", ["factorial(k)", "1/(k+1)", "C(n,k)"])
def test_gosper_finds_none_where_there_is_none(text):
    assert telescoper([Problem([[term(text, *INSIDE)]])], K, EVERYWHERE) is None


def test_zeilberger_finds_aperys_recurrence_and_none_of_lower_order():
    summand = term("C(n,k)**2*C(n+k,k)**2", *INSIDE)
    shifts = [[summand.shifted({N: i})] for i in range(3)]
    assert telescoper([Problem(shifts[:2])], K, EVERYWHERE) is None
    expected = ["(n+1)**3", "-(2*n+3)*(17*n**2+51*n+39)", "(n+2)**3"]
    assert telescoper([Problem(shifts)], K, EVERYWHERE).coefficients == list(map(poly, expected))


def test_petkovsek_finds_all_hypergeometric_solutions_and_knows_when_it_has():
    solutions = Hypergeometric(list(map(poly, ["2*n*(n+1)", "-(n**2+3*n-2)", "n-1"])), N)
    assert {at(RING.poly(*fraction(ratio)), n=9) for ratio in solutions} == {2, 10} and solutions.complete
    fibonacci = Hypergeometric(list(map(poly, ["1", "1", "-1"])), N)
    assert not list(fibonacci) and not fibonacci.complete


def test_a_dependency_among_columns_adds_up_to_zero():
    rows = [{0: poly("n").top, 1: poly("1").top, 2: poly("n*x+m").top}, {0: poly("1").top, 2: poly("x").top}]
    (solution,) = dependencies(RING, rows, 3)
    assert solution[2] != 0 and all(sum(x * solution[j] for j, x in row.items()) == 0 for row in rows)


def test_a_linear_factor_is_absorbed_into_a_gamma_function():
    assert absorbed(term("1/((k+1)*factorial(k))", "k")).factors == {Gamma(poly("k+2")): -1}


def test_sliding_brings_shifts_of_an_unknown_function_to_one_place():
    (rest,), (antidifference,) = slide([[term("V(k+2)"), -term("V(k)")]], K)
    assert not residual(rest) and len(antidifference) == 2
