"""Integrals and derivatives from the literature. The search alone proves each, and no near miss."""

# ruff: noqa: E501

import pytest
import sympy

import gibbs_symbolic as gs
from gibbs_symbolic.errors import Inapplicable, Undefined
from gibbs_symbolic.proving.prover import _certificate
from gibbs_symbolic.proving.statements.arguments import statement_of
from gibbs_symbolic.proving.statements.claims import Claim
from gibbs_symbolic.terms.cases import UndefinedOn

X = sympy.Symbol("x")
F = sympy.Function("f")(X)

# Left side = right side; conditions. The letters j to n are integers.
TRUE = """
integrate(x^(a-1)*(1-x)^(b-1), x, 0, 1) = beta(a, b); a > 0, b > 0
integrate(binomial(n,k)*x^k*(1-x)^(n-k)*x^(a-1)*(1-x)^(b-1)/beta(a,b), x, 0, 1) = binomial(n,k)*rising(a,k)*rising(b,n-k)/rising(a+b,n); a > 0, b > 0, k >= 0, n >= k
integrate(x^k*(1-x)^(n-k), x, 0, 1) = 1/((n+1)*binomial(n,k)); k >= 0, n >= k
integrate(exp(-x)*x^k/factorial(k)*b^a*x^(a-1)*exp(-b*x)/gamma(a), x, 0, oo) = rising(a,k)/factorial(k)*(b/(1+b))^a/(1+b)^k; a > 0, b > 0, k >= 0
integrate(x^(a-1)/(1+x)^(a+b), x, 0, oo) = beta(a, b); a > 0, b > 0
integrate((x-s)^(a-1)*(t-x)^(b-1), x, s, t) = (t-s)^(a+b-1)*beta(a,b); a > 0, b > 0, t > s
integrate((1-x^2)^(a-1), x, -1, 1) = sqrt(pi)*gamma(a)/gamma(a+1/2); a > 0
integrate(x^(a-1)*(1-x^c)^(b-1), x, 0, 1) = beta(a/c, b)/c; a > 0, b > 0, c > 0
integrate(x^(a-1)*(1-x)^(b-1)/(1+z*x)^(a+b), x, 0, 1) = beta(a,b)/(1+z)^a; a > 0, b > 0, z > -1
integrate(exp(-a*x)*(1-exp(-x))^(b-1), x, 0, oo) = beta(a, b); a > 0, b > 0
integrate(exp(a*x)/(1+exp(x))^(a+b), x, -oo, oo) = beta(a, b); a > 0, b > 0
integrate(x^(a-1)*(-log(x))^(s-1), x, 0, 1) = gamma(s)/a^s; a > 0, s > 0
integrate(x^(-a-1)*exp(-b/x), x, 0, oo) = gamma(a)/b^a; a > 0, b > 0
integrate(x^r*c*x^(c-1)*exp(-x^c), x, 0, oo) = gamma(1+r/c); c > 0, r > 0
integrate(x^r*c/s*(x/s)^(c-1)*exp(-(x/s)^c), x, 0, oo) = s^r*gamma(1+r/c); c > 0, r > 0, s > 0
integrate(x^r*a*s^a/x^(a+1), x, s, oo) = a*s^r/(a-r); s > 0, a > r
integrate(x^p*exp(-x^2/4)/sqrt(pi), x, 0, oo) = gamma(p+1)/gamma(p/2+1); p > -1
integrate(exp(-(x-u)^2/(2*s^2)), x, -oo, oo) = s*sqrt(2*pi); s > 0
integrate(x^2*exp(-(x-u)^2/2), x, -oo, oo) = (u^2+1)*sqrt(2*pi);
integrate(exp(t*x)*exp(-x^2/2), x, -oo, oo) = sqrt(2*pi)*exp(t^2/2);
integrate(x^(2*n)*exp(-x^2/2), x, -oo, oo) = sqrt(2*pi)*factorial(2*n)/(2^n*factorial(n)); n >= 0
integrate(abs(x)^p*exp(-x^2/2), x, -oo, oo) = 2^((p+1)/2)*gamma((p+1)/2); p > -1
integrate((1+x^2/v)^(-(v+1)/2), x, -oo, oo) = sqrt(v)*beta(1/2, v/2); v > 0
integrate(1/(1+x^2), x, -oo, oo) = pi;
integrate(exp(-t*x)*x^(a-1)*exp(-x), x, 0, oo) = gamma(a)*(1+t)^(-a); a > 0, t >= 0
integrate(u*(1-w)^(u-1)*b^a/gamma(a)*u^(a-1)*exp(-b*u), u, 0, oo) = a*b^a/((1-w)*(b-log(1-w))^(a+1)); a > 0, b > 0, 0 < w, w < 1
k*binomial(n,k)*integrate(x^(k-1)*(1-x)^(n-k), x, 0, p) = sum(binomial(n,j)*p^j*(1-p)^(n-j), j, k, n); k >= 1, n >= k, p > 0, p < 1
integrate(x^n*exp(-x), x, t, oo) = factorial(n)*exp(-t)*sum(t^k/factorial(k), k, 0, n); n >= 0, t >= 0
integrate(x^n*exp(-x), x, 0, t) = factorial(n)*(1-exp(-t)*sum(t^k/factorial(k), k, 0, n)); n >= 0, t > 0
integrate(x^(a-1)*(1-x)^(n-1), x, 0, p) = beta(a,n)*p^a*sum(rising(a,j)*(1-p)^j/factorial(j), j, 0, n-1); n >= 1, a > 0, p > 0, p < 1
uppergamma(n+1, t) = factorial(n)*exp(-t)*sum(t^k/factorial(k), k, 0, n); n >= 0, t > 0
uppergamma(a+1, t) = a*uppergamma(a, t) + t^a*exp(-t); t > 0
lowergamma(a+1, t) = a*lowergamma(a, t) - t^a*exp(-t); a > 0, t > 0
lowergamma(a, t) + uppergamma(a, t) = gamma(a); a > 0, t > 0
lowergamma(a, t) = sum((-1)^k*t^(a+k)/(factorial(k)*(a+k)), k, 0, oo); a > 0, t > 0
integrate(x^(a-1)*exp(-b*x), x, t, oo) = uppergamma(a, b*t)/b^a; b > 0, t > 0
(a+b)*integrate(x^a*(1-x)^(b-1), x, 0, p) = a*integrate(x^(a-1)*(1-x)^(b-1), x, 0, p) - p^a*(1-p)^b; a > 0, b > 0, p > 0, p < 1
integrate(x^(a-1)*(1-x)^(b-1), x, 0, p) + integrate(x^(b-1)*(1-x)^(a-1), x, 0, 1-p) = beta(a,b); a > 0, b > 0, p > 0, p < 1
integrate((1-x^(z-1))/(1-x), x, 0, 1) = digamma(z) + EulerGamma; z > 0
integrate((1-x^n)/(1-x), x, 0, 1) = harmonic(n); n >= 0
integrate((1-(1-x)^n)*t*(1-x)^(t-1)/x, x, 0, 1) = sum(t/(t+i), i, 0, n-1); n >= 1, t > 0
integrate((1-(1-x)^n)*x^(-1-a)*(1-x)^(t+a-1), x, 0, 1) = gamma(1-a)/a*(gamma(t+a+n)/gamma(t+n) - gamma(t+a)/gamma(t)); n >= 0, a > 0, a < 1, t > 0
integrate(1-(1-exp(-x))^n, x, 0, oo) = harmonic(n); n >= 0
integrate(x^(n-1)*log(1-x), x, 0, 1) = -harmonic(n)/n; n >= 1
integrate(x^(n-1)*log(1-x)^2, x, 0, 1) = (harmonic(n)^2+harmonic(n,2))/n; n >= 1
integrate(log(x)*x^(a-1)*(1-x)^(b-1), x, 0, 1) = beta(a,b)*(digamma(a)-digamma(a+b)); a > 0, b > 0
integrate(log(x)*x^(a-1)*exp(-b*x), x, 0, oo) = gamma(a)/b^a*(digamma(a)-log(b)); a > 0, b > 0
integrate(log(x)*exp(-x), x, 0, oo) = -EulerGamma;
integrate(x^(a-1)*log(x)^n, x, 0, 1) = (-1)^n*factorial(n)/a^(n+1); a > 0, n >= 0
integrate(-log(x)*x^(z-1)/(1-x), x, 0, 1) = polygamma(1, z); z > 0
integrate((1-exp(-t*x))*x^(-1-a), x, 0, oo) = gamma(1-a)*t^a/a; a > 0, a < 1, t >= 0
integrate((1-exp(-t*x))*x^(-1-a)*exp(-b*x), x, 0, oo) = gamma(1-a)*((t+b)^a-b^a)/a; a > 0, a < 1, t >= 0, b > 0
integrate((1-exp(-t*x))*exp(-x)/x, x, 0, oo) = log(1+t); t >= 0
integrate((exp(-t*x)-1+t*x)*x^(-1-a), x, 0, oo) = gamma(-a)*t^a; a > 1, a < 2, t > 0
integrate((exp(-a*x)-exp(-b*x))/x, x, 0, oo) = log(b/a); a > 0, b > 0
integrate((x^a-x^b)/log(x), x, 0, 1) = log((a+1)/(b+1)); a > -1, b > -1
integrate(x^(a-1)*(1-x)^(b-1)*exp(t*x), x, 0, 1) = beta(a,b)*sum(rising(a,k)/rising(a+b,k)*t^k/factorial(k), k, 0, oo); a > 0, b > 0
integrate(x^(b-1)*(1-x)^(c-b-1)*(1-z*x)^(-a), x, 0, 1) = beta(b,c-b)*hyper([a,b],[c],z); b > 0, c > b, z > -1, z < 1
integrate(x/(exp(x)-1), x, 0, oo) = pi^2/6;
integrate(exp(-x)/x - exp(-z*x)/(1-exp(-x)), x, 0, oo) = digamma(z); z > 0
integrate(-1/log(x) - x^(z-1)/(1-x), x, 0, 1) = digamma(z); z > 0
integrate((1/x - 1/(1-exp(-x)))*exp(-z*x), x, 0, oo) = digamma(z) - log(z); z > 0
integrate((1/2 - 1/x + 1/(exp(x)-1))*exp(-z*x)/x, x, 0, oo) = log(gamma(z)) - (z-1/2)*log(z) + z - log(2*pi)/2; z > 0
integrate((z - 1 - (1-exp((1-z)*x))/(1-exp(-x)))*exp(-x)/x, x, 0, oo) = log(gamma(z)); z > 0
integrate(x^(s-1)/(exp(x)-1), x, 0, oo) = gamma(s)*zeta(s); s > 1
integrate(x^(s-1)/(exp(x)+1), x, 0, oo) = (1-2^(1-s))*gamma(s)*zeta(s); s > 1
integrate(x^(s-1)*exp(-a*x)/(1-exp(-x)), x, 0, oo) = gamma(s)*sum((k+a)^(-s), k, 0, oo); s > 1, a > 0
integrate(x^(-3/2)*exp(-1/(4*x)-t*x), x, 0, oo) = 2*sqrt(pi)*exp(-sqrt(t)); t >= 0
integrate(x*sqrt(c/(2*pi*x^3))*exp(-c*(x-u)^2/(2*u^2*x)), x, 0, oo) = u; c > 0, u > 0
integrate(exp(-x^2-a^2/x^2), x, 0, oo) = sqrt(pi)/2*exp(-2*a); a > 0
integrate(exp(-x-exp(-x))*exp(t*x), x, -oo, oo) = gamma(1-t); t < 1
integrate((1-x/n)^n*x^(z-1), x, 0, n) = factorial(n)*n^z/rising(z,n+1); n >= 1, z > 0
integrate(t*x^(j-1)*(1-x)^(t-1+c-j), x, 0, 1) = t*beta(j, t+c-j); t > 0, j >= 1, c >= j
integrate(x^(a+k)*(1-x)^(b-1), x, 0, 1)/integrate(x^(a+k-1)*(1-x)^(b-1), x, 0, 1) = (a+k)/(a+b+k); a > 0, b > 0, k >= 0
sum(integrate(exp(-2*x)*x^k/factorial(k), x, 0, oo), k, 0, oo) = 1;
integrate(t/(t+x), x, 0, n) = t*log(1+n/t); t > 0, n >= 0
integrate(b*exp(-b*x), x, 0, t) = 1-exp(-b*t); b > 0, t > 0
integrate(x^c, x, a, b) = (b^(c+1)-a^(c+1))/(c+1); a > 0, b > a
integrate(log(x), x, 1, n) = n*log(n)-n+1; n >= 1
integrate(1/((x+a)*(x+b)), x, 0, oo) = log(a/b)/(a-b); a > 0, b > 0
integrate(t*(1-x)^(t-1), x, 0, p) = 1-(1-p)^t; t > 0, p > 0, p < 1
integrate(x*exp(-x^2/2), x, t, oo) = exp(-t^2/2); t > 0
integrate(sum(x^k, k, 0, n-1), x, 0, 1) = harmonic(n); n >= 0
integrate(x^(a-1)*sum(x^k, k, 1, n), x, 0, 1) = sum(1/(a+k), k, 1, n); n >= 0, a > -1
sum(binomial(n,k)*integrate(x^k*(1-x)^(n-k), x, 0, 1), k, 0, n) = 1; n >= 0
integrate(integrate(x^(a-1)*y^(b-1)*(1-x-y)^(c-1), y, 0, 1-x), x, 0, 1) = gamma(a)*gamma(b)*gamma(c)/gamma(a+b+c); a > 0, b > 0, c > 0
diff(rising(x,n), x) = rising(x,n)*sum(1/(x+i), i, 0, n-1); n >= 0, x > 0
diff(log(gamma(x)), x) = digamma(x); x > 0
diff(sum(binomial(n,k)*x^k, k, 0, n), x) = n*(1+x)^(n-1); n >= 0
diff(exp(-x^2/2), x, 3) = (3*x-x^3)*exp(-x^2/2);
diff(uppergamma(a, x), x) = -x^(a-1)*exp(-x); x > 0
diff(x^a, x, n) = falling(a,n)*x^(a-n); x > 0, n >= 0
diff((1-x)^(-a), x, n) = rising(a,n)*(1-x)^(-a-n); x < 1, n >= 0
diff(log(1+x), x, n) = (-1)^(n-1)*factorial(n-1)/(1+x)^n; x > -1, n >= 1
diff(x*exp(x), x, n) = (x+n)*exp(x); n >= 0
diff(x^n*exp(-x), x, n) = factorial(n)*exp(-x)*sum(binomial(n,k)*(-x)^k/factorial(k), k, 0, n); n >= 0
diff(exp(exp(x)), x, n) = exp(exp(x))*sum(stirling2(n,k)*exp(k*x), k, 0, n); n >= 0
diff(exp(1/x), x, n) = (-1)^n*exp(1/x)*sum(lah(n,k)*x^(-n-k), k, 0, n); n >= 0, x > 0
""".strip().splitlines()

# The right side is what the formula gives where the integral diverges, or is singular inside its range, or is a zero divisor.
DIVERGENT = """
integrate(x^(a-1)*(1-x)^(b-1), x, 0, 1) = beta(a, b); a > -1, b > 0
integrate(x^(a-1)*exp(-b*x), x, 0, oo) = gamma(a)/b^a; a > 0
integrate(x^(a-1), x, 0, oo) = 0; a > 0
integrate(1/x, x, 0, 1) = 0;
sum(integrate(x^k, x, 0, 1), k, 0, oo) = 0;
integrate(x-n/2, x, 0, 1)/integrate(x-n/2, x, 0, 1) = 1; n >= 0
integrate(x^a/log(x), x, 0, 1) = log(a+1); a > 0
integrate(x^(s-1)/(exp(x)-1), x, 0, oo) = gamma(s)*zeta(s); s > 0, s < 1
integrate(exp(b/x-x)/sqrt(x), x, 0, oo) = 0;
integrate(exp(-t*x), x, 0, oo)*t = 1; t >= 0
integrate(1/x^2, x, -1, 1) = -2;
integrate(1/(x-a)^2, x, 0, 1) = 1/(a*(a-1));
integrate(1/(x-k)^2, x, 1/2, oo) = 1/(1/2-k); k >= 0
integrate(x/(1+x^2), x, -oo, oo) = 0;
integrate((1-exp(-x))*x^(-1-a), x, 0, oo) = gamma(1-a)/a; a > 0, a < 2
integrate((1-exp(-x))*x^(-1-a), x, 0, oo) = gamma(1-a)/a; a < 1
integrate((2-x^z)/(1-x), x, 0, 1) = harmonic(z); z > 0
integrate(exp(-k*x), x, 0, oo) = integrate(exp(-k*x), x, 0, oo); k >= 0
integrate(w^x, x, 0, oo) = -1/log(w); w > 0
integrate(sqrt((x-1/2)^2), x, 0, 1) = 0;
integrate(sum(x^(k-1), k, 0, n), x, 0, 1) = harmonic(n); n >= 0
integrate(1/(1-x^c), x, 0, 1) = integrate(1/(1-x^c), x, 0, 1); c > 0
integrate(integrate(1/y^2, y, x, 1), x, 0, 1) = -1;
integrate(sum(k*x^(k-1), k, 1, n)/n, x, 0, 1)*n = n; n >= 0
integrate(sum(k*x^(k-1), k, 1, n)*gamma(n), x, 0, 1) = sum(gamma(n), k, 1, n); n >= 0
""".strip().splitlines()


def claim(line):
    text, _, conditions = line.partition(";")
    ((link, assuming),) = statement_of(text, None, conditions).links
    whole = {x: sympy.Symbol(x.name, integer=True) for x in link.free_symbols if x.name in "jklmn"}
    with sympy.evaluate(False):
        sides = [side.xreplace(whole) for side in link.args]
    return Claim(*sides, [each.xreplace(whole) for each in assuming])


@pytest.mark.parametrize("line", TRUE)
def test_a_statement_is_proved_and_its_proof_fits_no_near_miss(line):
    certificate = _certificate(claim(line))
    statement = certificate["statement"]
    assert not gs.check({**certificate, "statement": {**statement, "rhs": ["*", 2, statement["rhs"]]}})


@pytest.mark.parametrize("line", [line for line in TRUE if "sum(" not in line and "ergamma" not in line][::2])
def test_the_search_alone_proves_no_near_miss(line):
    true = claim(line)
    with pytest.raises(Inapplicable):
        _certificate(true.about(true.lhs, 2 * true.rhs))


@pytest.mark.parametrize("line", DIVERGENT)
def test_an_integral_that_may_diverge_equals_nothing(line):
    with pytest.raises(UndefinedOn):
        _certificate(claim(line))


def test_a_divergent_integral_is_undefined():
    with pytest.raises(Undefined, match="diverges"):
        gs.closed_form("integrate(x^(a-1), x, 0, 1)")


def test_a_verdict_cites_eulers_integrals_and_explains_itself():
    verdict = gs.prove("integrate(x^p*exp(-x^2), x, 0, oo) = gamma((p+1)/2)/2", assuming="p > -1")
    assert verdict.cites == ("Euler's beta and gamma integrals",)
    assert "with a change of variable from u to u**2" in "".join(verdict.steps)


@pytest.mark.parametrize(
    ("text", "assuming", "point", "value"),
    [
        ("integrate(x^(n+1)*(1-x)^2, x, 0, 1)", "n >= 0", {"n": 1}, "1/30"),
        ("integrate(t/(t+x)^2, x, 0, 3)", "t > 0", {"t": 1}, "3/4"),
        (
            sympy.uppergamma(sympy.Symbol("n", integer=True) + 1, X) * sympy.exp(X),
            "n >= 0, x > 0",
            {"n": 2, "x": 1},
            "5",
        ),
        ("diff(1/(1-x), x, n)", "x < 1", {"x": -1, "n": 3}, "3/8"),
    ],
)
def test_closed_forms(text, assuming, point, value):
    found = gs.closed_form(text, assuming=assuming)
    assert not found.has(sympy.Integral, sympy.Derivative)
    assert gs.evaluate(found.subs({x: point[x.name] for x in found.free_symbols})) == sympy.Rational(value)


@pytest.mark.parametrize(
    ("text", "assuming"),
    [
        ("diff(x*y, x) = 0", "x = 1"),
        ("diff(x*y, x) = 2*x", "y = x"),
        (sympy.Eq(sympy.Derivative(F, X), 0, evaluate=False), ()),
        ("diff(x + gamma(-n), x) = 1", "n = 2"),
        ("integrate(floor(n), n, 0, 1) = n", ()),
        (sympy.Eq(sympy.Integral(F, (X, 0, 1)), F), ()),
    ],
)
def test_a_variable_is_not_taken_for_a_constant(text, assuming):
    assert not gs.prove(text, assuming=assuming, timeout=2)


def test_a_variable_that_an_integral_binds_is_not_differentiated():
    assert gs.prove(sympy.Derivative(sympy.Integral(X, (X, 0, 1)), X), 0)


def test_a_closed_bound_beside_an_unknown_sequence_gives_a_verdict():
    (i, k), t, a = sympy.symbols("i k", integer=True), sympy.Symbol("t"), sympy.Function("a")
    lhs = a(1) * sympy.Sum(a(i), (i, 1, k)) * sympy.Integral(sympy.exp(-t * X), (X, 0, sympy.oo))
    with pytest.raises(UndefinedOn):
        _certificate(Claim(lhs, 1 / t, [k >= 1, t >= 0, a(i) >= 0, sympy.Sum(a(i), (i, 1, k)) >= 1]))


@pytest.mark.parametrize(
    ("text", "assuming", "order"),
    [
        ("integrate(x^(a+n-1)*(1-x)^(t-1), x, 0, 1)", "a > 0, t > 0", 1),
        ("integrate(x^n/(1+x), x, 0, 1)", (), 1),
        ("integrate(x^n*exp(-x^2/2), x, 0, oo)", (), 2),
        ("integrate(x^n*log(1-x), x, 0, 1)", (), 1),
        ("integrate(x^(n+a)*exp(-x-t/x), x, 0, oo)", "t > 0", 2),
        ("uppergamma(a+n, t)/gamma(a+n)", "a > 0, t > 0", 1),
        ("integrate(x^2, x, 0, n)", (), 1),
    ],
)
def test_the_recurrence_of_an_integral_fits_its_values(text, assuming, order):
    n = sympy.Symbol("n", integer=True, nonnegative=True)
    expr = gs.parse(text, symbols={"n": n})
    found = gs.recurrence(expr, n, assuming)
    assert found.order == order and gs.check(found.certificate)

    def at(formula, index):
        point = {"n": index, "a": sympy.Rational(3, 2), "t": sympy.Rational(5, 2)}
        return formula.subs({x: point[x.name] for x in formula.free_symbols}).evalf(12)

    assert abs(sum(at(c, 2) * at(expr, 2 + i) for i, c in enumerate(found.coefficients)) - at(found.rhs, 2)) < 1e-8
    assert found.initial and all(abs(at(value, i) - at(expr, i)) < 1e-8 for i, value in found.initial.items())


def test_a_verdict_cites_the_fundamental_theorem():
    verdict = gs.prove("uppergamma(a+1, t) = a*uppergamma(a, t) + t^a*exp(-t)", assuming="t > 0")
    assert verdict.cites == ("the fundamental theorem of calculus",)
