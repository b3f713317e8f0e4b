"""The general Gibbs argument: every law, as an expression, from alpha and the weights V.

Seating m more individuals in a given way, with j new species, has chance V(n+m, k+j)/V(n, k) times a product
over the blocks. Summing that product over the ways gives a generalized Stirling number. Numbers in brackets are
equations of "Bayesian nonparametric analysis for a species sampling model with finitely many types"; those with
a name are of "Yet another application of marginals of multivariate Gibbs distributions".
"""

from dataclasses import dataclass

from sympy import Expr, Mul, Product, S, Sum, binomial, expand, factorial, oo
from sympy import gamma as gamma_function

from ...notation import falling, lah, rising, stirling
from .symbols import a, j, k, m, n, r, s, times, xi


@dataclass(frozen=True)
class Derivation:
    """The laws of the model with this ``alpha`` and the weights ``V``, an expression in n and k.

    ``prior`` is the law of the number xi of species, where alpha < 0 and it is known.
    """

    alpha: Expr
    V: Expr
    prior: Expr | None = None

    def weight(self) -> Expr:
        return self.V

    def ratio(self, more: Expr = m, new: Expr = j) -> Expr:
        """V(n+m, k+j)/V(n, k)."""
        return Mul(*(_growth(factor, {n: n + more, k: k + new}) for factor in Mul.make_args(self.V)))

    def ways(self, individuals: Expr, species: Expr, old: Expr = S.Zero) -> Expr:
        """The sum over the ways to seat individuals in so many new species, and in old ones of mass ``old``."""
        if self.alpha != -1:
            return stirling(individuals, species, self.alpha, -old)
        if old == 0:
            return lah(individuals, species)
        return binomial(individuals, species) * rising(old + species, individuals - species)

    def old(self) -> Expr:
        """The mass of all the species in the sample: the sum of size - alpha."""
        return n - k * self.alpha

    def species(self) -> Expr:
        """P(K_n = k)."""
        return self.V * self.ways(n, k)

    def new_partition(self) -> Expr:
        """(8), without its product over the new blocks."""
        return self.ratio() * binomial(m, s) * rising(self.old(), m - s)

    def new_species_and_individuals(self) -> Expr:
        """(9): P(K_m = j, S = s)."""
        return self.new_partition() * self.ways(s, j)

    def new_individuals(self) -> Expr:
        """(10): P(S = s)."""
        return _sum(self.new_species_and_individuals(), j, 0, s)

    def new_individuals_mean(self) -> Expr:
        """(15): each of the m has the same chance to be of a new species as the first."""
        step = self.ratio(S.One, S.One)
        return m * step.replace(lambda part: isinstance(part, rising), lambda part: part.doit(deep=False))

    def new_individuals_moment(self) -> Expr:
        """The factorial moment of S of order r: any r of the m have the same chance as the first r."""
        return falling(m, r) * _sum(self.ratio(r, j) * self.ways(r, j), j, 0, r)

    def new_individuals_given_species(self) -> Expr:
        """(14): P(S = s | K_m = j), in which the weights cancel."""
        return binomial(m, s) * rising(self.old(), m - s) * self.ways(s, j) / self.ways(m, j, self.old())

    def new_individuals_given_species_mean(self) -> Expr:
        return _sum(s * self.new_individuals_given_species(), s, j, m)

    def new_individuals_given_species_second_moment(self) -> Expr:
        return _sum(s * (s - 1) * self.new_individuals_given_species(), s, j, m)

    def new_individuals_given_species_moment(self) -> Expr:
        return _sum(falling(s, r) * self.new_individuals_given_species(), s, j, m)

    def new_species(self) -> Expr:
        """(11): P(K_m = j)."""
        return self.ratio() * self.ways(m, j, self.old())

    def new_species_mean(self) -> Expr:
        """(12)."""
        return _sum(j * self.new_species(), j, 0, m)

    def new_species_second_moment(self) -> Expr:
        """E[K_m (K_m - 1)]."""
        return _sum(j * (j - 1) * self.new_species(), j, 0, m)

    def new_species_variance(self) -> Expr:
        return self.new_species_second_moment() + self.new_species_mean() - self.new_species_mean() ** 2

    def new_species_moment(self) -> Expr:
        return _sum(falling(j, r) * self.new_species(), j, 0, m)

    def discovery(self) -> Expr:
        """The chance that individual n+m+1 is of a new species."""
        return _sum(self.ratio(m + 1, j + 1) * self.ways(m, j, self.old()), j, 0, m)

    def avoid(self) -> Expr:
        """(16): the chance that none of the m belongs to a given set of old species, of mass a."""
        return _sum(self.ratio() * self.ways(m, j, self.old() - a), j, 0, m)

    def unseen(self) -> Expr:
        """(13): the chance that j species are unseen, by Bayes' rule."""
        assert self.prior is not None
        return (self.prior * fisher_weight(self.alpha)).xreplace({xi: k + j}) / self.V

    def unseen_moment(self) -> Expr:
        return _sum(falling(j, r) * self.unseen(), j, 0, oo)

    def subsets(self) -> Expr:
        """marginals (9): the mean, given K_n = k, of the sum of the products of (size - alpha)_l.

        The sum is over the ordered choices of r old species that hold s individuals in all.
        """
        chosen = rising(1 - self.alpha, times) ** r * stirling(s, r, self.alpha - times)
        return factorial(r) * binomial(n, s) * chosen * self.ways(n - s, k - r) / self.ways(n, k)

    def other_blocks(self) -> Expr:
        """The law of the first r of k blocks in random order, which hold s, without its product over them."""
        return falling(n, s) / falling(k, r) * self.ways(n - s, k - r) / self.ways(n, k)


def fisher_weight(alpha: Expr) -> Expr:
    """(2): the weights when there are exactly xi species."""
    return (-alpha) ** k * falling(xi, k) / rising(-alpha * xi, n)


def _sum(term: Expr, index: Expr, low: Expr, high: Expr) -> Expr:
    """The sum, with the factors that are free of the index in front."""
    outside, inside = term.as_independent(index, as_Add=False)
    return outside * Sum(inside, (index, low, high))


def _growth(factor: Expr, shift: dict[Expr, Expr]) -> Expr:
    """The factor after the shift, over the factor before it: by (18), a rising factorial where it is one."""
    base, power = factor.as_base_exp()
    if not base.has(n, k):
        return base ** expand(power.xreplace(shift) - power)
    if power.has(n, k):
        return factor.xreplace(shift) / factor
    if isinstance(base, rising) and not base.args[0].has(n, k):
        start, length, step = base.args
        return rising(expand(start + length * step), expand(length.xreplace(shift) - length), step) ** power
    if isinstance(base, rising) and base.args[2] == 1 and not base.args[0].xreplace({n: 0, k: 0}).is_Integer:
        start, end = base.args[0], expand(base.args[0] + base.args[1])
        above, below = (rising(x, expand(x.xreplace(shift) - x)) for x in (end, start))
        return (above / below) ** power
    if isinstance(base, factorial | gamma_function):
        start = base.args[0] + (1 if isinstance(base, factorial) else 0)
        return rising(start, expand(start.xreplace(shift) - start)) ** power
    if isinstance(base, Product) and len(base.limits) == 1:
        ((index, low, high),) = base.limits
        if not (base.function.has(n, k) or low.has(n, k)):
            return Product(base.function, (index, high + 1, high.xreplace(shift))) ** power
    return factor.xreplace(shift) / factor
