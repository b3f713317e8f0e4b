"""Bad input is refused with its cause."""

import pytest
import sympy

import gibbs_symbolic as gs


def post():
    return gs.Gnedin("1/2").given([3, 1, 1])


def ewens(n, k):
    return 2**k / sympy.rf(2, n)


REFUSED = [
    (lambda: gs.Gnedin(0), "gamma = 0"),
    (lambda: gs.Gnedin(1), "gamma = 1"),
    (lambda: gs.Gnedin(float("nan")), "gamma"),
    (lambda: gs.Gnedin(sympy.I), "gamma"),
    (lambda: gs.Gnedin(1 / 3), "1/3"),
    (lambda: gs.Gnedin(-1, 5), "gamma = -1"),
    (lambda: gs.Gnedin(7, 11), "zeta = 11"),
    (lambda: gs.Gnedin("1/2", -1), "zeta = -1"),
    (lambda: gs.PitmanYor(1, 1), "alpha = 1"),
    (lambda: gs.PitmanYor(-1, 3), "Fisher"),
    (lambda: gs.PitmanYor("1/2", "-1/2"), "theta = -1/2"),
    (lambda: gs.Dirichlet(0), "theta = 0"),
    (lambda: gs.Fisher(0, 3), "alpha = 0"),
    (lambda: gs.Fisher(-1, 2.5), "species"),
    (lambda: gs.Fisher(-1, 2).given([1, 1, 1]), "impossible"),
    (lambda: gs.Fisher(-1, 2).stick_breaking(3), "only 2"),
    (lambda: gs.Fisher(-1, 3).given([1, 1]).new_individuals(5, new_species=2), "impossible"),
    (lambda: gs.Gnedin(7, 12).given(n=9, k=4), "at most 3"),
    (lambda: gs.Mixture(-1, {2: "1/2"}), "add up to 1/2"),
    (lambda: gs.Mixture(-1, {2: 2, 3: -1}), "negative"),
    (lambda: gs.Mixture(-1, {0: 1}), "number of species"),
    (lambda: gs.Mixture("1/2", {2: 1}), "alpha = 1/2"),
    (lambda: gs.Mixture(-1, [1]), "prior"),
    (lambda: gs.Gibbs(1, ewens), "alpha = 1"),
    (lambda: gs.Gibbs("1/2", ewens), "recursion"),
    (lambda: gs.Gibbs(0, lambda n, k: 2 * ewens(n, k)), r"weight\(1, 1\)"),
    (lambda: gs.Gibbs(0, lambda n, k: sympy.Symbol("t") ** (k - 1) / sympy.factorial(n)), "recursion"),
    (lambda: gs.Gibbs(0, lambda n, k: sympy.Rational(-1, 2) ** k / sympy.rf("-1/2", n)), "negative"),
    (lambda: gs.Gibbs(0, lambda n, k: ewens(n, k) * (2 if n > 40 else 1)).given(n=39, k=5).discovery(1), "recursion"),
    (lambda: gs.Gibbs(-1, lambda n, k: sympy.ff(2, k) / sympy.rf(2, n)).given(n=5, k=3), "impossible"),
    (lambda: post().model.given(n=3, k=4), "k = 4"),
    (lambda: post().model.given(n=3, k=0), "k must"),
    (lambda: post().model.given(n=3), "both"),
    (lambda: post().model.given([1], n=1, k=1), "either"),
    (lambda: post().model.given([]), "empty"),
    (lambda: post().model.given([2, -1]), "sizes"),
    (lambda: post().model.given(n=5, k=3).seating([1, 0, 0], []), "sizes"),
    (lambda: post().model.given(n=5, k=3).confined_to([4], 2), "no sample"),
    (lambda: post().new_species(-1), "m must"),
    (lambda: post().new_species(2.5), "m must"),
    (lambda: post().new_species(10**12).pmf(10**11), "too large"),
    (lambda: post().new_species(10**12).mean(), "too large"),
    (lambda: post().new_species(10**12).table(), "too large"),
    (lambda: post().new_individuals(10**12).table(), "too large"),
    (lambda: post().reobserved(10**12).mean(), "too large"),
    (lambda: gs.NormalizedGeneralizedGamma("1/2", 1).given([2]).new_species(10**12).mean(digits=5), "too large"),
    (lambda: post().new_individuals(10**8).interval(), "standard deviation"),
    (lambda: post().new_species(3).quantile("1/2", digits=0), "digits"),
    (lambda: gs.Dirichlet(1).given(n=9, k=4).reobserved(3, sympy.Symbol("l")).mean(digits=5), "number"),
    (lambda: post().new_species(3).quantile(2), "q must"),
    (lambda: post().new_species(3).interval(95), "level must"),
    (lambda: post().new_species(3).mean(digits=0), "digits"),
    (lambda: post().new_species(sympy.Symbol("m")).mean(digits=5), "symbolic"),
    (lambda: post().new_species(sympy.Symbol("m")).table(), "symbolic"),
    (lambda: post().unseen_species().table(), "high="),
    (lambda: post().new_individuals(3, new_species=4), "new_species = 4"),
    (lambda: post().new_partition([2, 2], 3), "m = 3"),
    (lambda: post().seating([1, 1], []), "k = 3"),
    (lambda: post().seating([0, 0, 0], [0]), "new"),
    (lambda: post().confined_to([2], 4), "size 2"),
    (lambda: post().confined_to([3, 3], 4), "size 3"),
]


@pytest.mark.parametrize(("call", "cause"), REFUSED)
def test_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
