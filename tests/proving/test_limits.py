"""Limits, ~ and O(): each true statement is proved, and the search alone does not prove its near miss."""

import copy

import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.errors import GibbsError, Inapplicable
from gibbs_symbolic.proving.links import decide_links
from gibbs_symbolic.proving.prover import _certificate
from gibbs_symbolic.proving.verdicts import Verdict

# The body, its limit as n grows, and the assumptions.
LIMITS = """
(1+x/n)^n; exp(x)
binomial(n,k)*(l/n)^k*(1-l/n)^(n-k); exp(-l)*l^k/factorial(k); l>0
sum(binomial(n,j)*(l/n)^j*(1-l/n)^(n-j),j,0,k); sum(exp(-l)*l^j/factorial(j),j,0,k); l>0
factorial(n)/(sqrt(2*pi*n)*(n/exp(1))^n); 1
sum(t/(t+i),i,0,n-1)/log(n); t; t>0
sum(t/(t+i),i,0,n-1)-t*log(n); -t*polygamma(0,t); t>0
sum(1/k^2,k,1,n); pi^2/6
sum(k^p,k,1,n)/n^(p+1); 1/(p+1); p>0
sum(1/(n+k),k,1,n); log(2)
sum(1/binomial(n,k),k,0,n); 2
stirling2(n,k)/k^n; 1/factorial(k); k>=1
stirling(n,k,0)/(gamma(n)*log(n)^(k-1)); 1/factorial(k-1); k>=1
stirling(n,k,a)*n^a/gamma(n); a^(1-k)/(factorial(k-1)*gamma(1-a)); k>=1; a>0; a<1
(t/s)*(rising(t+s,n)/rising(t,n)-1)/n^s; gamma(t+1)/(s*gamma(t+s)); s>0; s<1; t>0
n*(a^(1/n)-1); log(a); a>0
sqrt(n^2+n)-n; 1/2
gamma((n+1)/2)/gamma(n/2)/sqrt(n); 1/sqrt(2)
n*(harmonic(n)-log(n)+polygamma(0,1)); 1/2
n*polygamma(1,n+a); 1
prod(4*k^2/(4*k^2-1),k,1,n); pi/2
gamma(p*n+a)/(gamma(p*n)*n^a); p^a; p>0
n*(1-rising(t-t/n,m)/rising(t,m)); sum(t/(t+i),i,0,m-1); t>0
n*rising(t/n,m); t*factorial(m-1); m>=1; t>0
factorial(n)^(1/n)/n; exp(-1)
x^n+1; 1; x>-1; x<1
"""


def is_found(statement, assuming=()):
    """Whether the search finds a proof when no counterexample stops it."""

    def decide(claim):
        try:
            return Verdict("proved", claim.as_written, "", certificate=_certificate(claim))
        except (GibbsError, Inapplicable):
            return Verdict("undecided", claim.as_written, "")

    return bool(decide_links(statement, None, assuming, 60, decide))


@pytest.mark.parametrize("line", LIMITS.strip().splitlines())
def test_a_limit_is_proved_and_its_near_miss_is_not(line):
    body, value, *assuming = line.split(";")
    verdict = gs.prove(f"limit({body}, n, oo) = {value}", assuming=assuming)
    assert verdict and verdict.steps and gs.check(verdict.certificate)
    assert not is_found(f"limit({body}, n, oo) = 2*({value})", assuming)


@pytest.mark.parametrize(
    "line",
    [
        "limit(1/gamma(-x), x, oo) = 0",  # It is 0 at the integers only.
        "limit(gamma(1/2-x)^2*gamma(1/2+x)^2, x, oo) = pi^2",
        "limit(n^(-a), n, oo) = 0; a>=0",
        "limit((a*n+1)/(a*n+2), n, oo) = 1; a>=0",
        "limit((j*log(n)+1)/(j*log(n)+2)+binomial(2,j), n, oo) = 1+binomial(2,j)",
        "limit(sum((-1)^k,k,0,2*n)-sum((-1)^k,k,0,2*n+1), n, oo) = 0",
        "limit(sum(1/(k-5)^2,k,0,n)-sum(1/(k-5)^2,k,0,n+1), n, oo) = 0",
        "limit(sum(k^(-p),k,1,n)/n^(1-p), n, oo) = 1/(1-p); p>0",
        "limit((-1)^(j*n), n, oo) = 1",
        "limit(sqrt(x^2)/x, x, 0) = 1",
        "limit(sum(1/gamma(-x),j,0,m), x, oo) = 0",  # A closed form of the sum at the integers only.
        "limit(sum(binomial(m,j)*exp(x*log(-1))^2,j,0,m), x, oo) = 2^m",
        "limit(x*gamma(a+x), x, 0) = 0; a>=0",
        "limit(k*rising(t/k,n), k, oo) = t*gamma(n); t>0",
        "limit(gamma(x)/gamma(2*x), x, 0) = 1",
    ],
)
def test_a_limit_that_fails_somewhere_is_not_proved(line):
    statement, *assuming = line.split(";")
    assert not is_found(statement, assuming)


def test_limits_at_a_finite_point():
    assert gs.prove("limit((1-(1-x)^n)/x, x, 0) = n")
    assert gs.prove("limit((1+a*x)^(1/x), x, 0) = exp(a)")
    assert not is_found("limit(log(1+x)/x, x, 0) = 0")


@pytest.mark.parametrize(
    "line",
    [
        "limit(t/s*(rising(t+s,n)/rising(t,n)-1), s, 0) = sum(t/(t+i),i,0,n-1); t>0",
        "limit(rising(t+s,k-1,s)/rising(t+1,n-1), s, 0) = t^k/rising(t,n); t>0; s>0; n>=1; k>=1",
        "limit((gamma(a+x)+gamma(a-x)-2*gamma(a))/x^2, x, 0) = gamma(a)*(polygamma(1,a)+polygamma(0,a)^2); a>0",
        "limit((x+2)*gamma(x), x, -2) = 1/2",
        "limit(falling(3+x,2,1/x)*x, x, 0) = -3; x<0",
        "limit(1+exp(-1/x), x, 0) = 1; x>0",
        "limit(sum(x^j/j,j,1,oo)/x, x, 0) = 1",
    ],
)
def test_a_limit_of_factorials_or_from_the_assumed_side(line):
    statement, *assuming = line.split(";")
    assert gs.prove(statement, assuming=assuming)
    assert not is_found(f"{statement} + 1", assuming)


def test_the_series_of_gamma_near_a_point_agrees_with_mpmath():
    (a, n), point = sympy.symbols("a n"), {"a": sympy.Rational(7, 5)}
    for c, terms in ((a, 4), (0, 2), (-1, 2)):
        found = gs.asymptotic(sympy.gamma(c + 1 / n), n, terms=terms, assuming=a > 0)
        rest = ((sympy.gamma(c + 1 / n) - found.expr) / found.error).subs(point)
        near, far = (rest.evalf(30, subs={n: size}) for size in (1000, 2000))
        assert abs(near / far - 1) < 0.01


@pytest.mark.parametrize("line", ["m/n = O(1/n); m>=n", "limit(m/n, n, oo) = 0; m>n^2", "limit(m/n, n, oo) = 2; m=2*n"])
def test_a_symbol_that_must_grow_too_is_not_held_fixed(line):
    verdict = gs.prove(*line.split(";")[:1], assuming=line.split(";")[1])
    assert verdict.status == "undecided" and "free to grow" in verdict.reason


def test_an_order_that_is_not_uniform_says_what_is_fixed():
    assert gs.prove("k/n = O(1/n)", assuming="k <= n").conditions == ("k stays fixed as n grows",)


def test_the_order_of_a_rest():
    claim = r"\sum_{i=0}^{n-1} \frac{t}{t+i} = t \log n - t \psi(t) + O(%s)"
    verdict = gs.prove(claim % "1/n", assuming="t > 0")
    assert verdict and verdict.steps
    assert not is_found(claim % "1/n^2", "t > 0")
    forged = copy.deepcopy(verdict.certificate)
    forged["statement"]["lhs"][2] = ["*", ["log", "n"], forged["statement"]["lhs"][2]]
    assert gs.check(verdict.certificate) and not gs.check(forged)


def test_a_wrong_closed_form_under_a_limit_is_rejected():
    certificate = gs.prove("limit(sum(binomial(n,k),k,0,n)/2^n, n, oo) = 1").certificate
    assert certificate["proof"][0]["rule"] == "under_limit"
    certificate["proof"][0]["values"] = [["+", ["^", 2, "#1"], 1]]
    assert not gs.check(certificate)


def test_the_growth_of_a_models_mean():
    claim = r"\mathbb{E}[K_n] \sim \frac{\Gamma(\theta+%d)}{\sigma\Gamma(\theta+\sigma)} n^{\sigma}"
    assert gs.prove(claim % 1, assuming="sigma > 0", model="PitmanYor(sigma, theta)")
    assert not gs.prove(claim % 2, assuming="sigma > 0", model="PitmanYor(sigma, theta)")


@pytest.mark.parametrize(
    ("body", "point", "value", "holds"),
    [
        ("stirling(n, j, a)", "-1", "lah(n, j)", True),
        ("factorial_coefficient(n, j, a)/a^j", "0", "stirling(n, j, 0)", True),
        ("factorial_coefficient(n, j, a)", "0", "stirling(n, j, 0)", False),
        ("stirling(n, j, a)/a", "0", "stirling(n, j, 0)", False),
        ("stirling(n, j, 1/a)", "0", "stirling(n, j, 0)", False),
        ("stirling(n, j, a)", "1", "stirling(n, j, 0)", False),
    ],
)
def test_a_stirling_number_is_continuous_in_its_parameter(body, point, value, holds):
    assert bool(gs.prove(f"limit({body}, a, {point}) = {value}", assuming="1 <= j <= n", timeout=5)) == holds
