"""False claims that break other provers. Each must be refuted, and must also fail with no point tried."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import gibbs_symbolic as gs
from tests.proving import direct
from tests.proving.identities import PROBLEMS
from tests.proving.identities import read as read_problem
from tests.proving.random_sums import looks_hypergeometric, proved_without_trying_points, trial
from tests.proving.textbook import GIBBS, read

# Left side, right side, assumptions, and where it first fails.
FALSE = {
    "late by a binomial": ("Sum(C(n,k),(k,0,n))", "2**n+C(n,30)", [], {"n": 30}),
    "very late": ("Sum(C(n,k),(k,0,n))", "2**n+falling(n,5000)", [], {"n": 5000}),
    "very late, with parameters": ("Sum(C(a,k)*C(b,n-k),(k,0,n))", "C(a+b,n)+C(n,700)", [], {"n": 700}),
    "at one point": ("Sum(C(n,k)**2,(k,0,n))", "C(2*n,n)+C(0,n-5000)", [], {"n": 5000}),
    "late leading coefficient": ("Sum(C(n,k)*C(k,5000),(k,0,n))", "C(n,5000)*2**(n-4999)", [], {"n": 5000}),
    "late pole": ("Sum(1/((k-5001)*(k-5000)),(k,0,n))", "-(n+1)/(5001*(n-5000))", [], {"n": 5000}),
    "late end of support": ("Sum((-1)**k*C(300,k),(k,0,n))", "(-1)**n*C(299,n)+C(n-1,300)*n", [], {"n": 301}),
    "late in two variables": ("Sum(C(n,k)*C(m,k),(k,0,n))", "C(n+m,n)+C(n,40)*C(m,50)", [], {"n": 40, "m": 50}),
    "on a far line": ("Sum(C(n,k)*C(m,k),(k,0,n))", "C(n+m,n)+C(0,n-2*m-77)", [], {"n": 77, "m": 0}),
    "late for one parity": ("Sum(C(n,k),(k,0,n))", "2**n+(1-(-1)**n)*C(n,100)", [], {"n": 101}),
    "late polynomial": ("Sum(k,(k,0,n))", "n*(n+1)/2+expand_func(ff(n,40))", [], {"n": 40}),
    "late double sum": ("Sum(C(n,k)*C(k,j),(j,0,k),(k,0,n))", "3**n+C(n,60)", [], {"n": 60}),
    "late harmonic": ("Sum(H(k),(k,1,n))", "(n+1)*H(n)-n+C(n,90)", [], {"n": 90}),
    "late Stirling": ("Sum(S(n,k,0),(k,0,n))", "factorial(n)+C(n,45)", [], {"n": 45}),
    "removable pole": ("(n**2-900)/(n-30)", "n+30", [], {"n": 30}),
    "zero times a pole": (
        "Sum(C(n,k)*factorial(n-k)*k,(k,0,n+1))",
        "Sum(ff(n,k)*k/factorial(k),(k,0,n))",
        [],
        {"n": 0},
    ),
    "symmetry at a negative top": ("C(w,k)", "C(w,w-k)", [], {"w": -1, "k": 0}),
    "gamma form of a binomial": ("C(w,k)", "gamma(w+1)/(gamma(k+1)*gamma(w-k+1))", [], {"w": -1, "k": 0}),
    "gamma form of a rising factorial": ("rf(w,k)", "gamma(w+k)/gamma(w)", [], {"w": 0, "k": 0}),
    "zero to the zero": ("Sum(C(n,k)*(m-1)**k,(k,1,n))", "m**n-1+0**n*0**m", [], {"n": 0, "m": 0}),
    "reversed limits": ("Sum(k,(k,m,n))", "(n+m)*(n-m+1)/2", [], {"n": 0, "m": 2}),
    "a sign of the non-centrality": (
        "Sum(C(n,s)*S(s,k,a)*rf(x,n-s),(s,k,n))",
        "S(n,k,a,x)",
        ["k<=n"],
        {"n": 1, "k": 0},
    ),
}
FALSE_SERIES = {
    "outside the disc": ("Sum(x**k,(k,0,oo))", "1/(1-x)", ["x>0"]),
    "Gauss past its domain": (
        "Sum(rf(a,k)*rf(b,k)/(rf(c,k)*factorial(k)),(k,0,oo))",
        "gamma(c)*gamma(c-a-b)/(gamma(c-a)*gamma(c-b))",
        ["c>0"],
    ),
    "Gauss times two": (
        "Sum(rf(a,k)*rf(b,k)/(rf(c,k)*factorial(k)),(k,0,oo))",
        "2*gamma(c)*gamma(c-a-b)/(gamma(c-a)*gamma(c-b))",
        ["c>0", "c>a+b"],
    ),
    "a surviving end": ("Sum(1/((k+1)*(k+2)),(k,0,oo))", "0", []),
    "late divergence": ("Sum(rf(n+1,k)/rf(50,k),(k,0,oo))", "49/(48-n)", []),
    "only at a closed end": ("Sum(g*rf(1-g,i-1)/factorial(i),(i,1,oo))", "1", ["g>=0", "g<1"]),
    "divergent at a closed end": ("Sum(x**k,(k,0,oo))", "1/(1-x)", ["x>=-1", "x<1"]),
    "harmonic numbers that do not cancel": ("Sum(1/k-1/(2*k+1),(k,1,oo))", "1-log(2)", []),
    "weights, late": ("Sum(V(n+m,k+j)*S(m,j,a,k*a-n),(j,0,m))", "V(n,k)+C(m,37)", ["k>=1", "k<=n", GIBBS]),
    "Grandi": ("Sum((-1)**k,(k,0,oo))", "Rational(1,2)", []),
    "weights that are not normalized": ("Sum(V(n,k)*S(n,k,a),(k,1,n))", "1", ["n>=1"]),
    "weights of another alpha": ("Sum(V(n,k)*S(n,k,b),(k,1,n))", "V(1,1)", ["n>=1", GIBBS]),
}


@pytest.mark.parametrize("name", FALSE)
def test_refuted_where_it_first_fails(name):
    lhs, rhs, assuming, first = FALSE[name]
    claim = read(lhs), read(rhs), list(map(read, assuming))
    verdict = gs.prove(*claim, timeout=120)
    assert verdict.status == "refuted"
    assert {key: verdict.counterexample[key] for key in first} == first
    if max(first.values()) < 400:
        assert not direct.agree(*claim[:2], {key: Fraction(x.p, x.q) for key, x in verdict.counterexample.items()})
    assert not proved_without_trying_points(*claim)


@pytest.mark.parametrize("name", FALSE_SERIES)
def test_false_series_or_weights_are_refuted(name):
    lhs, rhs, assuming = FALSE_SERIES[name]
    claim = read(lhs), read(rhs), list(map(read, assuming))
    assert gs.prove(*claim, timeout=120).status == "refuted"
    assert not proved_without_trying_points(*claim)


@pytest.mark.parametrize(
    "texts",
    [
        # A limit jumps where a leading coefficient or a step is zero.
        ["Sum(x/((1+k*x)*(1+(k+1)*x)),(k,0,oo))", "1"],
        ["Limit(1/(x**2*m+1),m,oo)", "0"],
        ["Sum(k*x/rising(1,k+1,x),(k,0,oo))", "1"],
        # The limit of a sum is outside the scope of its index.
        ["Sum(Max(k,20),(k,0,Max(k,20)))", "Piecewise((420,k<=20),(k*(k+1)/2,True))"],
        ["C(m,30)*Product(sqrt(1-5/i),(i,1,2))", "C(m,30)*sqrt(6)"],
        ["Product(i/(i-30)-30/(i-30),(i,1,n))", "1"],
        ["C(n,31)*Product(i,(i,1,n/2))", "C(n,31)*gamma(n/2+1)"],
        ["Product((1+1/i)**i,(i,1,n))", "(n+1)**n/factorial(n)+C(n,99)"],
    ],
)
def test_subtly_false_claims_are_not_proved(texts):
    assert gs.prove(*map(read, texts), timeout=120).status != "proved"


def test_the_rules_alone_prove_no_false_problem_and_do_prove_a_true_one():
    assert not any(proved_without_trying_points(*read_problem(each)) for each in PROBLEMS if not each["truth"])
    assert proved_without_trying_points(read("Sum(k,(k,0,n))"), read("n*(n+1)/2"), [])


@pytest.mark.parametrize("first", range(0, 120, 20))
def test_random_sums_and_near_misses_agree_with_direct_summation(first):
    outcomes = [outcome for seed in range(first, first + 20) for outcome in trial(seed)]
    assert {"closed", "proved", "refuted"} <= set(outcomes)


def test_the_guess_that_checks_none_exists_can_tell():
    assert looks_hypergeometric(read("Sum(C(n,k)**2,(k,0,n))"))
    assert not looks_hypergeometric(read("Sum(C(n,k)**3,(k,0,n))"))


def test_a_time_limit_holds_off_the_main_thread():
    lhs = read("Sum(C(n,k)**9*rf(a,k)*rf(b,k)*rf(c,k),(k,0,n))")
    with ThreadPoolExecutor() as pool:
        verdict = pool.submit(gs.prove, lhs, lhs.xreplace({read("k"): read("j")}) + read("C(n,40)"), timeout=0).result()
    assert verdict.status == "undecided" and "out of time" in verdict.reason
