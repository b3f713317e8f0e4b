"""The contour integrals against the chain itself, stepped in exact fractions."""

from itertools import accumulate, pairwise

import pytest
from flint import arb, ctx, fmpq
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gibbs_symbolic.quantiles import Chain


def stepped(chain):
    law = [fmpq(1)]
    for t in range(chain.steps):
        moved = [chance * (chain.first + j * chain.slope) / (chain.total + t) for j, chance in enumerate(law)]
        law = [here - out + come for here, out, come in zip([*law, 0], [*moved, 0], [0, *moved], strict=True)]
    return law[: chain.high + 1]


@st.composite
def chains(draw):
    slope = fmpq(draw(st.sampled_from([-2500, -1000, -300, 0, 1, 250, 500, 612, 900, 990])), 1000)
    if slope < 0:
        first = -slope * draw(st.integers(1, 300))
    else:
        first = fmpq(draw(st.integers(1, 50)) * 10 ** draw(st.integers(0, 6)), 100)
    old = (1 - slope) * draw(st.sampled_from([1, 2, 30])) + draw(st.sampled_from([0, 1, 7, 1000]))
    return Chain(first, slope, first + old, draw(st.integers(1, 70)))


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(chains(), st.integers(0, 10**6))
def test_enclosures_hold_the_exact_law_with_relative_accuracy(chain, place):
    law = stepped(chain)
    x = place % len(law)
    pairs = [(chain.pmf(x, 48), law[x])]
    if x < chain.high:
        pairs.append((chain.cdf(x, 48), list(accumulate(law))[x]))
    with ctx.workprec(1000):
        for ball, value in pairs:
            assert ball.contains(arb(value))
            assert ball.rel_accuracy_bits() > 16


@pytest.mark.parametrize("bits", [1, 3, 6, 10])
def test_the_error_bounds_hold_where_they_are_most_of_the_radius(bits):
    chain = Chain(fmpq(50), fmpq(3, 5), fmpq(80), 150)
    law = stepped(chain)
    with ctx.workprec(200):
        for x in range(1, 149, 7):
            assert chain.pmf(x, bits).contains(arb(law[x]))
            assert chain.cdf(x, bits).contains(arb(sum(law[: x + 1])))


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(chains())
@example(Chain(fmpq(1, 100), fmpq(9, 10), fmpq(11, 100), 17))  # It falls, rises and falls.
def test_the_slopes_of_a_law_cover_it_and_never_rise(chain):
    if not chain.has_slopes():
        return
    law = stepped(chain)
    slopes = [[each.at(i) for i in range(each.length)] for each in chain.slopes(lambda x: law[x + 1] > law[x], 0)]
    assert sorted(x for values in slopes for x in values) == list(range(len(law)))
    assert all(law[x] >= law[y] for values in slopes for x, y in pairwise(values))


def test_the_callers_precision_is_untouched():
    before = ctx.prec, ctx.cap
    Chain(fmpq(50), fmpq(3, 5), fmpq(80), 10**9).cdf(10**6, 64)
    assert (ctx.prec, ctx.cap) == before
