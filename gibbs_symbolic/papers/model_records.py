"""What the models compute by: the general laws, from the one-step rules, and every shortcut, from the general laws."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from sympy import Eq, Expr, Function, Mul, S, Sum, binomial, oo
from sympy import gamma as gamma_function

from ..errors import OutOfScope
from ..models import claims
from ..models.families.gnedin_formulas import TWO_PARAMETERS, TWO_ROOTS, gamma_pair, u, v
from ..models.families.mixture_weights import ANY_MIXTURE, mixture_weight
from ..models.formulas.derivation import Derivation
from ..models.formulas.family import FAMILIES, Family
from ..models.formulas.shortcuts import Claim
from ..models.formulas.symbols import a, alpha, gamma, i, j, k, m, n, r, theta, xi, zeta
from ..notation import rising, stirling
from .records import Domain, Link, Record

V = Function("V")
GENERAL = Derivation(alpha, V(n, k))
# A sample from any Gibbs model. The recursion holds for all 1 <= k <= n, whatever n and k stand for in a statement.
GIBBS = (alpha < 1, Eq(V(n, k), (n - k * alpha) * V(n + 1, k) + V(n + 1, k + 1)), Eq(V(1, 1), 1), k >= 1, k <= n)
BY_SAMPLE_SIZE = (
    "Induction on the individuals: the number of species is a Markov chain whose steps are the one-step rules."
)


def _summand(formula: Expr, index: Expr, high: Expr) -> Expr:
    """For a multiple of one sum from 0 to ``high``, the same multiple of its term."""
    sums = [part for part in Mul.make_args(formula) if isinstance(part, Sum) and part.limits[-1][0] == index]
    if len(sums) != 1 or sums[0].limits != ((index, 0, high),):
        raise OutOfScope(f"the formula is not a sum over {index} from 0 to {high}")
    return formula / sums[0] * sums[0].function


def _new_species(law: Expr, avoided: Expr = S.Zero) -> Iterator[Link]:
    """The law is the chance that m more individuals bring j species, and miss old ones of mass ``avoided``."""
    stays = (GENERAL.old() - avoided + m - j * alpha) * V(n + m + 1, k + j) / V(n + m, k + j)
    later, kept, grown = law.xreplace({m: m + 1}), law * stays, law * V(n + m + 1, k + j + 1) / V(n + m, k + j)
    above, kept_above = (each.xreplace({j: j + 1}) for each in (later, kept))
    yield Link("Base: the first state is certain.", law, 1, (*GIBBS, Eq(m, 0), Eq(j, 0)), instance=True)
    yield Link("Step, to the least count.", later, kept, (*GIBBS, m >= 0, Eq(j, 0)))
    yield Link("Step, to a count between.", above, grown + kept_above, (*GIBBS, j >= 0, j < m))
    yield Link("Step, to the greatest count.", above, grown, (*GIBBS, j >= 0, Eq(j, m)))


def _avoid(formula: Expr) -> Iterator[Link]:
    return _new_species(_summand(formula, j, m), a)


def _equal(general: Expr, shortcut: Expr) -> Link:
    return Link("The two sides are equal.", general, shortcut, instance=True)


def _by_moments(family: Family, general: Expr, shortcut: Expr) -> Iterator[Link]:
    """Each sum of a variance is replaced by the closed form that the family has for it."""
    closed = {}
    for each in family.shortcuts:
        if each.quantity in (Derivation.new_species_mean, Derivation.new_species_second_moment):
            factor, total = each.quantity(family.derivation).as_independent(Sum, as_Add=False)
            closed[total] = each.expression / factor
            yield Link(f"The sum in the {each.name.replace('-', ' ')} closes.", total, closed[total])
    yield Link("With those closed forms, the two sides are equal.", general.xreplace(closed), shortcut, instance=True)


def _by_rising_moments(family: Family, domain: Domain, general: Expr, shortcut: Expr) -> Iterator[Link]:
    """The rising moments of k + theta/alpha + K_m are single terms, and (19) writes falling(K_m, r) in those."""
    scale = k + theta / alpha
    term = (-1) ** (r - i) * binomial(r, i) * rising(scale + i, r - i) * rising(scale + j, i)
    term *= family.derivation.new_species()
    over_j, over_i = Sum(term, (j, 0, m)), Sum(term, (i, 0, r))
    why = "Term {} of the {} is a sum over {}."
    yield Link(why.format(i, "shortcut", j), _summand(shortcut, i, r), over_j, (*domain, i >= 0, i <= r))
    yield Link(why.format(j, "derivation", i), _summand(general, j, m), over_i, (*domain, j >= 0, j <= m))


def _divisor(expression: Expr) -> Expr:
    """The product of the Stirling numbers by which the expression divides."""
    powers = (part.as_base_exp() for part in Mul.make_args(expression))
    return Mul(*(base for base, power in powers if isinstance(base, stirling) and power == -1))


def _cleared(divisor: Expr, general: Expr, shortcut: Expr) -> Iterator[Link]:
    why = "The two sides are equal when multiplied by the Stirling number that the derivation divides by."
    yield Link(why, general * divisor, shortcut * divisor, instance=True)


def _in_roots(domain: Domain, general: Expr, shortcut: Expr) -> Iterator[Link]:
    def written(expression: Expr) -> Expr:
        named = expression.xreplace({gamma_pair(gamma, zeta): gamma_function(1 + u) * gamma_function(1 + v)})
        return named.xreplace({gamma: u + v, zeta: u * v})

    sizes = (written(each) for each in domain if each not in {condition.holds for condition in TWO_PARAMETERS.domain})
    roots = (*sizes, *(condition.holds for condition in TWO_ROOTS.domain))
    why = "The two sides are equal at gamma = u + v and zeta = u v."
    yield Link(why, written(general), written(shortcut), roots, instance=True)


def _up_to_m_species(domain: Domain, general: Expr, shortcut: Expr) -> Iterator[Link]:
    """Both sides times the weight, with each series over the number of species cut at m."""

    def cut(side: Expr) -> Expr:
        series = (side * ANY_MIXTURE.derivation.V).replace(
            lambda part: isinstance(part, mixture_weight), lambda weight: weight.rewrite(Sum)
        )
        last = {xi: m, j: m - k}
        endless = (each for each in series.atoms(Sum) if each.limits[0][2] is oo)
        return series.xreplace({each: each.xreplace({oo: last[each.variables[0]]}) for each in endless})

    why = "Times V(n, k), the two sides are equal for a prior that ends at m."
    yield Link(why, cut(general), cut(shortcut), (*domain, m >= k + r), instance=True)


def _shortcut(claim: Claim) -> Record:
    """The record of a shortcut. Every argument builds its links from the two sides that it is given."""
    sides, (family_name, name) = (claim.general, claim.shortcut), claim.id.split("/")
    record = Record(f"models/{claim.id}", "The general derivation equals a shortcut", sides, claim.domain)
    family = FAMILIES.get(family_name)
    if family is TWO_PARAMETERS:
        scheme = (
            "At each size, both sides are analytic in gamma and zeta, and are rational but for the moments of the "
            "number unseen. They agree on the open set where the quadratic has real roots u and v, and so everywhere."
        )
        return replace(record, argument=partial(_in_roots, claim.domain), scheme=scheme)
    if family is ANY_MIXTURE:
        scheme = "Both sides are series over the number of species, divided by V(n, k). Their partial sums are equal."
        return replace(record, argument=partial(_up_to_m_species, claim.domain), scheme=scheme)
    if (divisor := _divisor(claim.general)) != 1:
        scheme = "The Stirling number is a factor of the chance of the event that is given, and so is positive."
        return replace(record, argument=partial(_cleared, divisor), scheme=scheme)
    if family and name == "variance":
        return replace(record, argument=partial(_by_moments, family))
    if family and name == "moment":
        scheme = "Both sides are the same finite double sum over i and j."
        return replace(
            record, argument=partial(_by_rising_moments, family, claim.domain), scheme=scheme, witness=_equal
        )
    return record


RECORDS = (
    Record(
        "models/general/new-species",
        "The law of the number of new species, for any weights",
        (GENERAL.new_species(),),
        (*GIBBS, j >= 0, j <= m),
        _new_species,
        r"P(K_{m} = j \mid K_{n} = k)",
        BY_SAMPLE_SIZE,
    ),
    Record(
        "models/general/avoid",
        "The chance that m more individuals miss old species whose sizes less alpha add up to a",
        (GENERAL.avoid(),),
        (*GIBBS, m >= 0),
        _avoid,
        scheme=f"Term j is the chance of that event with j new species. {BY_SAMPLE_SIZE}",
    ),
    *map(_shortcut, claims()),
)
