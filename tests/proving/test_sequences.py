"""Classical identities in powers, Stirling numbers, named sequences, Abel's sums and products of sums.

Each line of sequence_identities.txt is a statement, with its assumptions after bars.
"""

from pathlib import Path

import pytest
import sympy

import gibbs_symbolic as gs
from tests.proving.random_sums import proved_without_trying_points

LINES = Path(__file__).with_name("sequence_identities.txt").read_text().splitlines()
SYMBOLS = {name: sympy.Symbol(name, integer=True, nonnegative=True) for name in "nmklr"}
SYMBOLS |= {name: sympy.Symbol(name, real=True) for name in "abcxyz"}


def read(line):
    text, *assuming = line.split(" | ")
    return (*gs.parse(text, symbols=SYMBOLS).args, assuming)


@pytest.mark.parametrize("line", LINES)
def test_it_is_proved(line):
    assert gs.prove(*read(line), timeout=60).status == "proved"


@pytest.mark.parametrize("line", LINES[::4])
def test_the_rules_alone_do_not_prove_it_with_a_late_error(line):
    lhs, rhs, assuming = read(line)
    assert not proved_without_trying_points(lhs, rhs + sympy.binomial(SYMBOLS["n"], 23), assuming)


def test_a_verdict_names_the_theorem_that_it_cites():
    assert gs.prove("sum(binomial(n,k)*(k+1)^(k-1)*(n-k+1)^(n-k),k,0,n) = (n+2)^n").cites == (
        "Abel's binomial theorem",
    )
    assert gs.prove("sum(binomial(n,k),k,0,n) = 2^n").cites == ()
    assert gs.prove("bernoulli(n) = sum((-1)^j*factorial(j)*stirling2(n,j)/(j+1),j,0,n)").cites == (
        "the formula for Bernoulli numbers in Stirling numbers",
    )


def test_closed_forms_in_stirling_numbers_and_of_abel_sums():
    n, m = SYMBOLS["n"], SYMBOLS["m"]
    closed = gs.closed_form(gs.parse("sum(binomial(n,k)*stirling2(k,m),k,0,n)", symbols=SYMBOLS))
    assert closed == gs.stirling2(n + 1, m + 1)
    closed = gs.closed_form(gs.parse("sum(binomial(n,k)*k^(k-1)*(n-k)^(n-k),k,1,n)", symbols=SYMBOLS), n >= 1)
    assert not closed.has(sympy.Sum) and gs.evaluate(closed, n=7) == 7**7


def test_the_first_values_of_the_sequences():
    assert [gs.bernoulli(i) for i in range(5)] == [1, -sympy.S.Half, sympy.Rational(1, 6), 0, sympy.Rational(-1, 30)]
    assert [gs.eulerian(4, i) for i in range(5)] == [1, 11, 11, 1, 0] and gs.eulerian(0, 0) == 1
    assert gs.prove(sympy.bernoulli(SYMBOLS["n"]), gs.bernoulli(SYMBOLS["n"])).counterexample == {"n": 1}
