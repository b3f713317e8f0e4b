"""The algebra beneath the checker, piece by piece."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest
from flint import fmpq

import gibbs_symbolic as gs
from gibbs_symbolic.terms.asymptotics import limit_terms, require_convergent
from gibbs_symbolic.terms.cases import Equal, Split, UndefinedOn, forced
from gibbs_symbolic.terms.collect import rational, residual
from gibbs_symbolic.terms.expansions import Expander
from gibbs_symbolic.terms.expressions import as_poly, flatten, substitute, subtract
from gibbs_symbolic.terms.normal_form import Reader
from gibbs_symbolic.terms.polynomials import Ring
from gibbs_symbolic.terms.sequences import SEQUENCES
from gibbs_symbolic.terms.syntax import Entry, Falling, Gamma, Log, Rising
from gibbs_symbolic.terms.triangles import multiplied_out
from tests.proving import direct
from tests.terms.building import EVERYWHERE, RING, K, M, N, at, cell, expr, poly, term


def random_form(random):
    return poly("+".join(f"({random.randint(-3, 3)})*{name}" for name in ("n", "m", "1")))


def test_equal_polynomials_are_one_object_and_factors_multiply_back():
    assert poly("(n+1)**2") is poly("n**2+2*n+1")
    content, factors = poly("(6*n**2-6)/(2*x)").factors
    assert (content, set(factors)) == (3, {(poly("n-1"), 1), (poly("n+1"), 1), (poly("x"), -1)})


def test_the_whole_part_of_a_form():
    form = poly("2*n+m/2+x-Rational(1,2)")
    assert (form.integer_part, form.offset, form.is_integer) == (poly("2*n-1"), -1, False)


def test_a_cell_implies_only_what_holds_at_each_of_its_points():
    random, implied = Random(0), 0
    for _ in range(300):
        forms, claim = [random_form(random) for _ in range(3)], random_form(random)
        claim = claim * random_form(random) if random.random() < 0.3 else claim
        if EVERYWHERE.given(*forms).implies(claim):
            implied += 1
            grid = ({"n": n, "m": m} for n, m in product(range(-6, 7), repeat=2))
            assert all(at(claim, **p) >= 0 for p in grid if all(at(form, **p) >= 0 for form in forms))
    assert implied > 30


def test_a_cell_rounds_for_integers_but_not_for_parameters():
    assert cell("2*n-1", "1-2*n").is_empty and not cell("2*x-1", "1-2*x").is_empty


def test_an_equation_hidden_in_a_cell_is_found():
    assert forced(cell("n-m-1", "m+1-n")) == Equal(M, poly("n-1")) and forced(cell("n-m")) is None


def test_nodes_of_different_kinds_differ():
    assert Gamma(RING.one) != Log(RING.one) and Rising(*[RING.one] * 3) != Falling(*[RING.one] * 3)


def test_substitution_leaves_a_bound_index_alone_and_writes_out_a_short_sum():
    total = expr("Sum(k*x,(k,0,n))")
    assert substitute(total, {K: RING.one}) == total
    assert as_poly(substitute(total, {N: RING.number(3)})) is poly("6*x")


def test_flatten_takes_sums_out_of_products():
    ((coefficient, node),), rest = flatten(expr("m*(1+Sum(k,(k,0,n)))"), EVERYWHERE)
    assert (coefficient, node.high, as_poly(rest)) == (poly("m"), poly("n"), poly("m"))


def test_reading_asks_for_cases_at_a_sign_and_refuses_a_pole():
    with pytest.raises(Split):
        Reader(cell("k")).terms(expr("C(n,k)"))
    with pytest.raises(UndefinedOn):
        Reader(cell("-n")).terms(Gamma(poly("n")))


@pytest.mark.parametrize(
    ("text", "is_zero"),
    [
        ("gamma(x+2)-x*(x+1)*gamma(x)", True),
        ("H(n+1)-H(n)-1/(n+1)", True),
        ("factorial(2*n)-4**n*factorial(n)*rising(Rational(1,2),n)", True),
        ("gamma(x)-gamma(y)", False),
        ("H(n,2)-H(n)", False),
    ],
)
def test_terms_cancel_only_by_identities(text, is_zero):
    assert (not residual(Reader(cell("n")).terms(expr(text)))) == is_zero


def test_limits_and_convergence_follow_the_growth_of_a_term():
    (limit,) = limit_terms(expr("C(2*k,k)**2*k/16**k"), Expander(EVERYWHERE, K))
    assert limit.factors == {Gamma(RING.number(fmpq(1, 2))): -2} and limit.scale == 1
    require_convergent(expr("(-1)**k/k"), K, EVERYWHERE)
    with pytest.raises(UndefinedOn):
        require_convergent(expr("1/k"), K, EVERYWHERE)


def test_a_shift_of_a_term_moves_its_powers_and_gammas():
    one = term("2**k*factorial(k)", "k")
    assert rational(one.shifted({K: 1}) / one).factors == {poly("k+1"): 1}


@pytest.mark.parametrize("row", SEQUENCES, ids=lambda row: row.name)
def test_the_rules_of_a_sequence_agree_with_the_evaluator(row):
    random = Random(1)
    for indices in product(range(0 if row.rules.definition else -3, 6), repeat=len(row.indices)):
        arguments = [*indices, *(Fraction(random.randint(-4, 4), 2) for _ in row.parameters)]
        entry = Entry(tuple(RING.number(fmpq(str(x))) for x in (*arguments, *row.stored[1:])), row.stored[0])
        value = RING.number(fmpq(str(getattr(gs, row.name)(*arguments))))
        assert not residual(Reader(EVERYWHERE).terms(subtract(entry, value, RING)))


def test_a_triangle_multiplies_out_with_fractions_of_parameters():
    entry = Entry(tuple(map(poly, ["5", "2", "x/y", "1/x", "1"])), "stirling")
    assert str(at(multiplied_out(entry), x=2, y=3)) == str(direct.stirling(5, 2, Fraction(2, 3), Fraction(1, 2)))


def test_a_long_polynomial_that_splits_only_at_small_values_is_factored():
    ring = Ring(["n"], ["x"])
    n, x = ring.variables[0], ring.variables[ring.parameters[0]]
    run = ring.one
    for i in range(44):
        run *= n + i
    content, parts = ((run + x) * (n - x) * (n - x) * -3).factors
    assert (content, dict(parts)) == (-3, {run + x: 1, n - x: 2})
