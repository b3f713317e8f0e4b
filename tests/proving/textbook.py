"""True identities beyond identities.json, by kind: left side, right side and assumptions.

The letters n, m, k, j, i, r, s and l are integers from 0; the others are real. V is an unknown function.
"""

import sympy

import gibbs_symbolic as gs

NAMES = {name: sympy.Symbol(name, integer=True, nonnegative=True) for name in "nmkjirsl"}
NAMES |= {name: sympy.Symbol(name, real=True) for name in "abcdghtxyz"}
NAMES |= {"S": gs.stirling, "L": gs.lah, "rising": gs.rising, "falling": gs.falling}
NAMES |= {"C": sympy.binomial, "H": sympy.harmonic, "V": sympy.Function("V"), "w": sympy.Symbol("w", integer=True)}
GIBBS = "Eq(V(n,k), (n-k*a)*V(n+1,k)+V(n+1,k+1))"
PITMAN_YOR = "rising(t+a,k-1,a)/rising(t+1,n-1)*S(n,k,a)"


def read(text):
    return sympy.sympify(text, locals=NAMES)


TRUE = {
    "hockey stick": ("Sum(C(k,r),(k,0,n))", "C(n+1,r+1)"),
    "parallel summation": ("Sum(C(x+k,k),(k,0,n))", "C(x+n+1,n)"),
    "integer Vandermonde": ("Sum(C(m,k)*C(n,r-k),(k,0,r))", "C(m+n,r)"),
    "Vandermonde on its support": ("Sum(C(m,k)*C(n,r-k),(k,Max(0,r-n),Min(m,r)))", "C(m+n,r)", "r<=m+n"),
    "upper Vandermonde": ("Sum(C(l-k,m)*C(s+k,n),(k,0,l))", "C(l+s+1,m+n+1)", "s<=n"),
    "Knuth 5.24": ("Sum((-1)**k*C(l,m+k)*C(x+k,n),(k,-m,l-m))", "(-1)**(l+m)*C(x-m,n-l)"),
    "negative tops": ("Sum(C(-n,k)*C(-m,r-k),(k,0,r))", "C(-n-m,r)"),
    "any integer top": ("Sum(C(w,k)*C(m,n-k),(k,0,n))", "C(w+m,n)"),
    "top that changes sign": ("Sum(C(m-k,r),(k,0,n))", "C(m+1,r+1)-C(m-n,r+1)"),
    "upper negation": ("C(w,k)", "(-1)**k*C(k-w-1,k)"),
    "Pascal": ("C(w+1,k+1)", "C(w,k)+C(w,k+1)"),
    "duplication": ("rf(Rational(1,2),n)", "factorial(2*n)/(4**n*factorial(n))"),
    "reflection": ("rf(-x,n)", "(-1)**n*ff(x,n)"),
    "multiplicative law": ("rising(x,n+r,h)", "rising(x,n,h)*rising(x+n*h,r,h)"),
    "binomial theorem with a step": ("Sum(C(n,k)*rising(x,k,h)*rising(y,n-k,h),(k,0,n))", "rising(x+y,n,h)"),
    "product": ("Product(x+i*h,(i,0,n-1))", "h**n*rising(x/h,n)"),
    "even binomials": ("Sum(C(n,2*k),(k,0,floor(n/2)))", "2**(n-1)", "n>=1"),
    "even binomials, long range": ("Sum(C(n,2*k),(k,0,n))", "2**(n-1)", "n>=1"),
    "Chebyshev": ("Sum((-1)**k*C(n-k,k)*2**(n-2*k),(k,0,floor(n/2)))", "n+1"),
    "by parity": ("Sum((-1)**k*C(n,k)**2,(k,0,n))", "Piecewise(((-1)**(n/2)*C(n,n/2),Eq(Mod(n,2),0)),(0,True))"),
    "Dixon cubes": ("Sum((-1)**k*C(2*n,k)**3,(k,0,2*n))", "(-1)**n*factorial(3*n)/factorial(n)**3"),
    "central convolution": ("Sum(C(2*k,k)*C(2*n-2*k,n-k),(k,0,n))", "4**n"),
    "Catalan convolution": ("Sum(catalan(k)*catalan(n-k),(k,0,n))", "catalan(n+1)"),
    "Banach": ("Sum(C(n+k,k)/2**k,(k,0,n))", "2**n"),
    "reciprocal binomials": ("Sum(1/C(n,k),(k,0,n))", "(n+1)/2**(n+1)*Sum(2**k/k,(k,1,n+1))"),
    "mean deviation": ("Sum(C(2*n,k)*Abs(n-k),(k,0,2*n))", "n*C(2*n,n)"),
    "integer base": ("Sum(C(n,k)*m**k,(k,0,n))", "(m+1)**n"),
    "quadratic pole": ("Sum((2*k+1)/((k**2+1)*(k**2+2*k+2)),(k,0,n))", "1-1/(n**2+2*n+2)"),
    "power sum": ("Sum(k**3,(k,1,n))", "Sum(k,(k,1,n))**2"),
    "Kummer": ("Sum(rf(a,k)*rf(-n,k)*(-1)**k/(rf(1+a+n,k)*factorial(k)),(k,0,n))", "rf(1+a,n)/rf(1+a/2,n)"),
    "Pfaff": (
        "Sum(rf(-n,k)*rf(b,k)*x**k/(rf(c,k)*factorial(k)),(k,0,n))",
        "Sum(rf(-n,k)*rf(c-b,k)*(-x)**k*(1-x)**(n-k)/(rf(c,k)*factorial(k)),(k,0,n))",
    ),
    "Delannoy": ("Sum(C(n,k)*C(n+k,k),(k,0,n))", "Sum(C(n,k)**2*2**k,(k,0,n))"),
    "binomial tail": (
        "Sum(C(n,k)*x**k*(1-x)**(n-k),(k,r,n))",
        "Sum(C(k-1,r-1)*x**r*(1-x)**(k-r),(k,r,n))",
        "r>=1",
        "r<=n",
    ),
    "a long numeric sum": ("Sum(k*C(3000,k),(k,0,3000))", "3000*2**2999"),
    "sum of harmonics": ("Sum(H(k),(k,1,n))", "(n+1)*H(n)-n"),
    "squared harmonics": ("Sum(H(k)**2,(k,1,n))", "(n+1)*H(n)**2-(2*n+1)*H(n)+2*n"),
    "harmonic over k": ("Sum(H(k)/k,(k,1,n))", "(H(n)**2+H(n,2))/2"),
    "binomial harmonic": ("Sum(C(k,m)*H(k),(k,0,n-1))", "C(n,m+1)*(H(n)-1/(m+1))"),
    "alternating harmonic": ("Sum((-1)**k*C(n,k)*H(k),(k,0,n))", "-1/n", "n>=1"),
    "squares and harmonics": ("Sum(C(n,k)**2*H(k),(k,0,n))", "C(2*n,n)*(2*H(n)-H(2*n))"),
    "row of harmonics": ("Sum(C(n,k)*H(k),(k,0,n))", "2**n*(H(n)-Sum(1/(k*2**k),(k,1,n)))"),
    "Paule-Schneider": ("Sum((1+3*(n-2*k)*H(k))*C(n,k)**3,(k,0,n))", "(-1)**n"),
    "harmonic convolution": ("Sum(H(k)/(n+1-k),(k,1,n))", "H(n+1)**2-H(n+1,2)"),
    "second order Euler": ("Sum((-1)**(k+1)*C(n,k)/k**2,(k,1,n))", "(H(n)**2+H(n,2))/2"),
    "odd reciprocals": ("Sum(1/(2*k-1),(k,1,n))", "H(2*n)-H(n)/2"),
    "alternating reciprocals": ("Sum((-1)**(k+1)/k,(k,1,2*n))", "H(2*n)-H(n)"),
    "Dirichlet variance": ("Sum(t*i/(t+i)**2,(i,0,n-1))", "t*(H(t+n-1)-H(t-1))-t**2*(H(t+n-1,2)-H(t-1,2))", "t>0"),
    "trinomial": ("Sum(C(n,k)*C(k,j),(j,0,k),(k,0,n))", "3**n"),
    "partial rows": ("Sum(C(n,j),(j,0,k),(k,0,n))", "(n+2)*2**(n-1)"),
    "double harmonic": ("Sum(1/(j*k),(j,1,k),(k,1,n))", "(H(n)**2+H(n,2))/2"),
    "rectangle": ("Sum(C(n,i)*C(m,j)*(i+j),(i,0,n),(j,0,m))", "(n+m)*2**(n+m-1)"),
    "triple": ("Sum(1,(i,0,j),(j,0,k),(k,0,n))", "C(n+3,3)"),
    "Andrews-Paule": ("Sum(C(i+j,i)**2*C(4*n-2*i-2*j,2*n-2*i),(j,0,n),(i,0,n))", "(2*n+1)*C(2*n,n)**2"),
    "geometric": ("Sum(x**k,(k,0,oo))", "1/(1-x)", "Abs(x)<1"),
    "negative binomial": ("Sum(C(n+k,k)*x**k,(k,0,oo))", "(1-x)**(-n-1)", "x>0", "x<1"),
    "binomial series": ("Sum(k*rf(a,k)*x**k/factorial(k),(k,0,oo))", "a*x*(1-x)**(-a-1)", "x>0", "x<1"),
    "Poisson moment": ("Sum(k**2*exp(-x)*x**k/factorial(k),(k,0,oo))", "x**2+x"),
    "Poisson factorial moments": ("Sum(ff(k,r)*x**k/factorial(k),(k,0,oo))", "x**r*exp(x)"),
    "logarithm": ("Sum(1/(k*2**k),(k,1,oo))", "log(2)"),
    "alternating logarithm": ("Sum((-1)**(k+1)/k,(k,1,oo))", "log(2)"),
    "infinite rational": ("Sum(1/(k*(k+n)),(k,1,oo))", "H(n)/n", "n>=1"),
    "infinite binomials": ("Sum(1/C(n+k,k),(k,0,oo))", "n/(n-1)", "n>=2"),
    "Catalan series": ("Sum(catalan(k)/4**k,(k,0,oo))", "2"),
    "Waring": ("Sum(rf(a,k)/rf(b,k),(k,0,oo))", "(b-1)/(b-a-1)", "a>0", "b>a+1"),
    "beta negative binomial": (
        "Sum(rf(x,k)/factorial(k)*gamma(a+x)*gamma(b+k)/gamma(a+b+x+k),(k,0,oo))",
        "gamma(a)*gamma(b)/gamma(a+b)",
        *("a>0", "b>0", "x>0"),
    ),
    "over all integers": ("Sum(C(n,w)*C(m,w+r),(w,-oo,oo))", "C(n+m,n+r)"),
    "central binomial series": ("Sum(C(2*k,k)*x**k,(k,0,oo))", "1/sqrt(1-4*x)", "x>0", "x<Rational(1,4)"),
    "digamma": ("Sum(1/(t+k),(k,0,n-1))", "polygamma(0,t+n)-polygamma(0,t)", "t>0"),
    "Legendre": ("gamma(2*x)", "2**(2*x-1)*gamma(x)*gamma(x+Rational(1,2))/sqrt(pi)"),
    "Whipple": (
        "Sum(rf(-n,k)*rf(n+1,k)*rf(c,k)/(rf(a,k)*rf(2*c+1-a,k)*factorial(k)),(k,0,n))",
        "2**(1-2*c)*pi*gamma(a)*gamma(2*c+1-a)"
        "/(gamma((a-n)/2)*gamma((2*c+1-a-n)/2)*gamma((a+n+1)/2)*gamma((2*c+2-a+n)/2))",
    ),
    "Dixon": (
        "Sum(rf(a,k)*rf(b,k)*rf(-n,k)/(rf(1+a-b,k)*rf(1+a+n,k)*factorial(k)),(k,0,n))",
        "rf(1+a,n)*rf(1+a/2-b,n)/(rf(1+a/2,n)*rf(1+a-b,n))",
    ),
    "terminating series": ("Sum(C(n,k)*x**k,(k,0,oo))", "(1+x)**n"),
    "harmonic series": ("Sum(H(k)/((k+1)*(k+2)),(k,1,oo))", "1"),
    "Gnedin's mixture": (
        "Sum(g*rf(1-g,i-1)/factorial(i)*ff(i,k)/rf(i,n),(i,1,oo))",
        "factorial(k-1)/factorial(n-1)*rf(1-g,k-1)*rf(g,n-k)/rf(1+g,n-1)",
        *("g>0", "g<1", "k>=1", "k<=n"),
    ),
    "limit": ("Limit(rf(a,m)*rf(b+n,m)/(rf(a+n,m)*rf(b,m)),m,oo)", "rf(a,n)/rf(b,n)", "a>0", "b>0"),
    "connection": ("Sum(S(n,k,a,x)*rising(y,k,a),(k,0,n))", "rising(y-x,n)"),
    "first kind": ("Sum(S(n,k,0)*x**k,(k,0,n))", "rf(x,n)"),
    "triangle": ("S(n+1,k+1,a,x)", "S(n,k,a,x)+(n-(k+1)*a-x)*S(n,k+1,a,x)"),
    "first column": ("S(n,1,a)", "rising(1-a,n-1)", "n>=1"),
    "second diagonal": ("S(n+1,n,a)", "(1-a)*C(n+1,2)"),
    "second column": ("S(n+1,2,0)", "factorial(n)*H(n)"),
    "Lah": ("S(n,k,-1,x)", "L(n,k,x)"),
    "Bessel": ("S(n,k,Rational(1,2))", "factorial(2*n-k-1)/(factorial(k-1)*factorial(n-k))/4**(n-k)", "k>=1", "k<=n"),
    "non-central": ("Sum(C(n,s)*S(s,k,a)*rising(-x,n-s),(s,k,n))", "S(n,k,a,x)", "k<=n"),
    "non-central from 0": ("Sum(C(n,s)*S(s,k,a)*rising(-x,n-s),(s,0,n))", "S(n,k,a,x)"),
    "convolution": ("Sum(C(n,s)*S(s,r,a)*S(n-s,j-r,a),(s,r,n-j+r))", "C(j,r)*S(n,j,a)", "r<=j", "j<=n"),
    "non-central convolution": ("Sum(C(n,s)*S(s,r,a,x)*S(n-s,k,a,y),(s,0,n))", "C(k+r,r)*S(n,k+r,a,x+y)"),
    "non-central from 1": ("Sum(C(n,s)*rf(-x,s)*S(n-s,k,a,y),(s,0,n-k))", "S(n,k,a,x+y)", "k>=1", "k<=n"),
    "inner convolution": ("Sum(C(n,s)*S(s,r,a)*S(n-s,j-r,a),(s,r,n-j+r))", "C(j,r)*S(n,j,a)", "r>=1", "r<j", "j<=n"),
    "edge of the triangle": ("Sum(C(n,s)*S(s,k,a)*S(n-s,0,a,g),(s,0,n))", "S(n,k,a,g)", "k<=n"),
    "one more block": ("Sum(C(n,i)*rising(1-a,i-1)*S(n-i,k-1,a),(i,1,n))", "k*S(n,k,a)", "k>=1"),
    "the first block": ("Sum(C(n-1,i-1)*rising(1-a,i-1)*S(n-i,k-1,a),(i,1,n))", "S(n,k,a)", "n>=1"),
    "explicit": ("Sum((-1)**i*C(k,i)*rising(-i*a-x,n),(i,0,k))", "a**k*factorial(k)*S(n,k,a,x)"),
    "composition": ("Sum(S(n,j,a)*a**(j-k)*S(j,k,b/a),(j,k,n))", "S(n,k,b)", "k<=n"),
    "orthogonality": ("Sum(S(n,j,a)*a**(j-k)*S(j,k,1/a),(j,k,n))", "KroneckerDelta(n,k)", "k<=n"),
    "binomial transform": ("Sum(S(n,j,0)*C(j,k),(j,0,n))", "S(n+1,k+1,0)"),
    "non-central shift": ("S(n+1,k+1,a)", "S(n,k,a,a-1)"),
    "shift in r": ("S(n+1,k,a,x+1)", "S(n,k-1,a,x)-(k*a+x+1)*S(n,k,a,x)"),
    "Pitman-Yor total": (f"Sum({PITMAN_YOR},(k,1,n))", "1", "n>=1"),
    "Pitman-Yor mean": (f"Sum(k*{PITMAN_YOR},(k,1,n))", "rf(t+a,n)/(a*rf(t+1,n-1))-t/a", "n>=1"),
    "Pitman-Yor moments": (
        f"Sum(rising(t/a+k,r)*{PITMAN_YOR},(k,1,n))",
        "rising(t/a+1,r)*rising(t+r*a+1,n-1)/rising(t+1,n-1)",
        "n>=1",
    ),
    "Dirichlet mean": ("Sum(k*t**k*S(n,k,0)/rf(t,n),(k,0,n))", "t*(H(t+n-1)-H(t-1))", "t>0"),
    "Gibbs total": ("Sum(V(n,k)*S(n,k,a),(k,1,n))", "1", "n>=1", GIBBS, "Eq(V(1,1),1)"),
    "Gibbs posterior": ("Sum(V(n+m,k+j)/V(n,k)*S(m,j,a,k*a-n),(j,0,m))", "1", "k>=1", "k<=n", GIBBS),
    "any V": ("Sum(V(k)*S(n+1,k,a),(k,0,n+1))", "Sum((V(k+1)+(n-k*a)*V(k))*S(n,k,a),(k,0,n))"),
    "any V, reversed": ("Sum(V(k)*C(n,k),(k,0,n))", "Sum(V(n-k)*C(n,k),(k,0,n))"),
    "any V, shifted": ("Sum(V(k),(k,m,m+n))", "Sum(V(k+m),(k,0,n))"),
    "any V, exchanged": (
        "Sum(C(m,s)*rising(x,m-s)*Sum(V(n+m,k+j)*S(s,j,a),(j,0,s)),(s,0,m))",
        "Sum(V(n+m,k+j)*S(m,j,a,-x),(j,0,m))",
    ),
    "inversion": ("Sum((-1)**(n-k)*C(n,k)*Sum(C(k,j)*V(j),(j,0,k)),(k,0,n))", "V(n)"),
}
