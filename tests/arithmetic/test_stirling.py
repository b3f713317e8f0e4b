import pytest
from gmpy2 import mpq

from gibbs_symbolic.arithmetic import to_ball, working_precision
from gibbs_symbolic.arithmetic.stirling import algorithms
from gibbs_symbolic.arithmetic.stirling import enclosed as stirling_balls
from gibbs_symbolic.arithmetic.stirling import generalized as stirling
from gibbs_symbolic.arithmetic.stirling.generalized import TRIANGLE_N

ALPHAS = [mpq(a) for a in ("0", "1/2", "2/3", "-1", "1", "2", "-7/3", "5/2", "153/250", "16/17", "17/18", "-1/100")]
SHIFTS = [mpq(r) for r in ("0", "3", "-41/3", "70", "1/2")]


def triangle(n, alpha, r):
    rows = [[mpq(1)]]
    for i in range(n):
        pairs = zip([0, *rows[-1]], [*rows[-1], 0], strict=True)
        rows.append([left + (i - k * alpha - r) * above for k, (left, above) in enumerate(pairs)])
    return rows


@pytest.mark.parametrize("alpha", ALPHAS, ids=str)
@pytest.mark.parametrize("r", SHIFTS, ids=str)
def test_every_route_agrees_with_the_triangle(alpha, r):
    rows = triangle(90, alpha, r)
    for n in (0, 1, 2, 7, TRIANGLE_N, TRIANGLE_N + 1, 90):
        assert stirling.row(n, alpha, r) == rows[n]
        assert stirling.row(n, alpha, r, n // 3) == rows[n][: n // 3 + 1]
        for k in {0, min(1, n), n // 2, n * 4 // 5, n * 9 // 10, n}:
            assert stirling.number(n, k, alpha, r) == rows[n][k]
    assert stirling.number(3, 4, alpha, r) == stirling.number(3, -1, alpha, r) == 0
    for k in (0, 2, 31, 32, 45, 64, 65, 90):
        assert stirling.column(k, 90, alpha, r) == [row[k] for row in rows[k:]]


@pytest.mark.parametrize("alpha", [mpq(a) for a in ("0", "2/3", "99/100", "-1/2", "-1", "-3", "7/5")], ids=str)
@pytest.mark.parametrize("r", [mpq(0), mpq(-1000, 3), mpq(5, 2)], ids=str)
def test_enclosures_hold_the_exact_number(alpha, r, monkeypatch):
    monkeypatch.setattr(stirling_balls, "QUICK_BITS", 0)
    for k in (1, 7, stirling_balls.SADDLE_K - 1, stirling_balls.SADDLE_K, 420, 549):
        with working_precision(100):
            enclosure = stirling_balls.number(600, k, alpha, r)
        with working_precision(400):
            assert enclosure.overlaps(to_ball(stirling.number(600, k, alpha, r)))
        assert enclosure.rel_accuracy_bits() > 70


@pytest.mark.parametrize("alpha", [mpq(0), mpq(153, 250), mpq(-1, 2)], ids=str)
def test_enclosures_far_past_exact_sizes_obey_the_triangle(alpha):
    n, k, r = 10**9, 10**7, mpq(-1000)
    with working_precision(100):
        below, left, above = (stirling_balls.number(*at, alpha, r) for at in ((n + 1, k), (n, k - 1), (n, k)))
        assert below.overlaps(left + to_ball(n - k * alpha - r) * above)
        assert below.rel_accuracy_bits() > 80


@pytest.mark.parametrize("alpha", [mpq(-1), mpq(2, 3)], ids=str)
def test_the_one_recurrence_serves_fractions_and_balls(alpha):
    rows = triangle(12, alpha, 0)
    assert stirling.columns([0, 2, 5], 7, alpha) == {k: [row[k] for row in rows[k : k + 8]] for k in (0, 2, 5)}
    with working_precision(100):
        ball = stirling_balls.triangle(12, 5, to_ball(alpha), to_ball(mpq(1, 3)))
        assert ball.overlaps(to_ball(triangle(12, alpha, mpq(1, 3))[12][5])) and ball.rel_accuracy_bits() > 80


@pytest.mark.parametrize("n", [63, 64, 65, 198])
def test_rows_whose_products_share_polynomials(n):
    scaled = algorithms.Scaled.of(mpq(657, 1000), mpq(1, 7))
    assert algorithms.by_differences(n, n, scaled) == list(algorithms.by_triangle(n, n, scaled))[::-1]


@pytest.mark.parametrize(("alpha", "r"), [("657/1000", 0), ("-713/100", "1/7"), ("6123/10000", -5), (0, "2/3")])
def test_a_long_triangle_that_sheds_common_factors(alpha, r):
    n, alpha, r = 430, mpq(alpha), mpq(r)
    scaled = algorithms.Scaled.of(alpha, r)
    expected = (algorithms.by_differences if alpha else algorithms.by_expansion)(n, n, scaled)
    assert list(algorithms.by_triangle(n, n, scaled))[::-1] == expected
    assert stirling.row(n, alpha, r, 400) == [mpq(t, scaled.scale ** (n - k)) for k, t in enumerate(expected[:401])]
