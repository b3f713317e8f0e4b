"""The looking-backward moments of the paper on marginals: (8)-(11), Proposition 1 and Corollary 1.

They count the old species that are seen exactly l times among m more individuals. The product r l is not linear, so
each link is proved with any whole number t from 0 to m in its place, which is more than is needed.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

from sympy import Add, Eq, Expr, Function, Mul, Ne, S, Sum, binomial, expand, factorial

from ..errors import OutOfScope
from ..models.families.gibbs import Gibbs
from ..models.families.pitman_yor import PITMAN_YOR
from ..models.formulas.symbols import alpha, j, k, m, n, r, s, theta, times
from ..notation import rising, stirling
from .block_products import inside, n_i, over, sizes, split, summand
from .common_symbols import GENERAL, GIBBS, V, at, t, with_weights
from .finite_types_appendix import C, in_stirling_numbers
from .inductions import BY_PARTS, composition_links
from .marginals_partitions import BLOCK, OBSERVED, TOTAL, exchanged
from .records import Link, Record

ORDERS = (*GIBBS, *OBSERVED, r >= 1, r <= j, times >= 0)
MOMENT = (*ORDERS, m >= r * times)
ANY_T = (*ORDERS, t >= 0, t <= m)
INCOMPLETE = r"E[(R_{l,m})_{r\downarrow} \mid K_{n} = j]"
WITH_T = "Each step is proved with any t from 0 to m in the place of r l."
G_AND_S = "The sum T_r of the r sizes is written s, and g(s) is the last sum of (9)."
g = Function("g")


class choices(Function):
    """``choices(term, j, r)``: the sum over the sets of r of the j blocks, whose sizes n_i add up to s."""

    def _latex(self, printer: Any) -> str:
        term, among, count = map(printer._print, self.args)
        return rf"\left[\sum_{{C_{{{among},{count}}}}} {term}\right]"


class means(Function):
    """``means(term, alpha)``: the mean over the sizes n_i of r of the j blocks, which add up to s."""

    def _latex(self, printer: Any) -> str:
        return r"E^{{{1}}}\left[{0}\right]".format(*map(printer._print, self.args))


@cache
def _derived() -> Expr:
    """The factorial moment as `reobserved` gives it for general weights, in the paper's symbols."""
    return exchanged(_given_enough(Gibbs(alpha, V).given(n=n, k=k).reobserved(m, times=times).factorial_moment(r), r))


def _given_enough(moment: Expr, order: Any) -> Expr:
    """A moment in the case m >= r l, of which the paper speaks."""
    return moment.xreplace({m >= order * times: S.true})


def _with_t(formula: Expr) -> Expr:
    spelled = formula.replace(lambda part: part.is_Add and part.has(times) and part.is_polynomial(), expand)
    return spelled.xreplace({r * times: t, -r * times: -t})


def _spelled(formula: Expr) -> Expr:
    return in_stirling_numbers(formula).replace(g, lambda total: at(_G, s=total))


def _one_set(term: Expr, choices: Expr) -> Iterator[Link]:
    """The term is a count, times the chance that each of r given species is seen l times.

    ``choices`` is the factor by which the count grows with r, beyond the places of the individuals.
    """
    lead, block = split(_with_t(_spelled(term)), r)
    count, chance = lead.as_independent(V, as_Add=False)
    seen = (alpha < 1, n_i >= 1, times >= 0)
    yield Link("Base: a species that is not seen has the factor 1.", block, 1, (*seen, Eq(times, 0)))
    yield Link("Step: it is seen once more.", at(block, l=times + 1), block * (n_i + times - alpha), seen)
    yield Link("Base: no species is chosen.", count, 1, (j >= 1, m >= 0, times >= 0, Eq(r, 0), Eq(t, 0)))
    yield Link(
        "Step: one more species takes l of the m - t places that are left.",
        at(count, r=r + 1, t=t + times),
        count * choices * binomial(m - t, times),
        (r >= 0, r < j, times >= 0, t >= 0, t + times <= m),
    )
    others = at(GENERAL.avoid(), n=n + t, m=m - t, a=s + t - r * alpha)
    why = "Those t individuals open no block, and the others avoid the r species."
    yield Link(why, chance, exchanged(GENERAL.ratio(t, S.Zero) * others), ANY_T)


def _complete(formula: Expr) -> Iterator[Link]:
    term, few = inside(formula, choices, j, r), sizes("n", 2)
    lead, block = split(term, r)
    both = Add(*(at(lead * block, r=1, j=2, n=Add(*few), s=size, n_i=size) for size in few))
    used = _given_enough(Gibbs(alpha, V).given(few).reobserved(m, times=times).factorial_moment(1), 1)
    domain = (*GIBBS, times >= 0, m >= times, *(size >= 1 for size in few))
    yield Link("With two blocks and r = 1, it is what `reobserved` gives.", both, used, domain, instance=True)
    yield from _one_set(term, r + 1)


def _exchangeable(formula: Expr) -> Iterator[Link]:
    return _one_set(inside(formula, means, alpha), j - r)


def _moment(formula: Expr) -> Iterator[Link]:
    yield Link("It is what `reobserved` derives.", _with_t(_spelled(formula)), _with_t(_derived()), ANY_T)


def _proposition(formula: Expr) -> Iterator[Link]:
    yield from _moment(formula)
    lead, block = split(_spelled(inside(_ten, means, alpha)), r)
    total = factorial(r) / factorial(s) * stirling(s, r, alpha - times)
    yield Link(
        "Term s is the front of (10) and of the law of r sizes, times (1 - alpha)_l^r W(s, r).",
        _with_t(summand(formula, s, r, n - j + r)),
        _with_t(lead * exchanged(GENERAL.other_blocks()) * _power * total),
        (*ANY_T, s >= r, s <= n - j + r),
    )
    moved, parameters = at(BLOCK, alpha=alpha - times), (alpha < 1, times >= 0)
    why = "The factor of a block in (10) and in that law is (1 - alpha)_l n_i! f(n_i)."
    yield Link(why, block * BLOCK, rising(1 - alpha, times) * moved, (*parameters, n_i >= 1))
    yield from composition_links(total, moved / factorial(n_i), s, r, parameters)


def _averaged(formula: Expr) -> Expr:
    """The formula with its mean over s written as a sum."""
    lead, term = formula.as_independent(means, as_Add=False)
    return lead * Sum(TOTAL * inside(term, means, alpha - times), (s, r, n - j + r))


def _shifted(formula: Expr) -> Iterator[Link]:
    return _moment(_averaged(formula))


def _powers_of_r(term: Expr) -> tuple[Expr, Expr]:
    """A product as base**r times a rest."""
    base, rest = S.One, S.One
    for factor in Mul.make_args(term):
        part, power = factor.as_base_exp()
        if (slope := power.diff(r)).has(r):
            raise OutOfScope("an exponent is not linear in r")
        base, rest = base * part**slope, rest * part ** expand(power - slope * r)
    return base, rest


def _in_coefficients(formula: Expr) -> Iterator[Link]:
    terms = (summand(_with_t(side), s, r, n - j + r) for side in (_spelled(formula), _derived()))
    (base, rest), (derived_base, derived_rest) = map(_powers_of_r, terms)
    yield Link("The r-th powers are those that `reobserved` derives.", base, derived_base, (alpha < 1, times >= 0))
    yield Link("So is the rest of each term.", rest, derived_rest, (*ANY_T, s >= r, s <= n - j + r))


def _corollary(formula: Expr) -> Iterator[Link]:
    why = "It is what `reobserved` derives at l = 0."
    yield Link(why, at(_spelled(formula), l=0), at(_derived(), l=0), (*GIBBS, *OBSERVED, r >= 1, r <= j, m >= 0), True)


def _witness(formula: Expr) -> Link:
    lhs, rhs = (with_weights(side, PITMAN_YOR.derivation) for side in (_spelled(formula), _derived()))
    domain = (alpha > 0, alpha < 1, theta > 0, *OBSERVED, r >= 1, r <= j, times >= 0, m >= 1, m >= r * times)
    return Link("Under Pitman and Yor's weights, it is what `reobserved` derives.", lhs, rhs, domain, instance=True)


def _record(name: str, title: str, formula: Expr, argument: Any, *sources: str, **notes: Any) -> Record:
    notes = {"domain": MOMENT, "quantity": INCOMPLETE, "scheme": WITH_T} | notes
    return Record(f"marginals/{name}", title, (formula,), argument=argument, follows_from=sources, **notes)


def _over_totals(parameter: Expr, last: Expr) -> Expr:
    numbers = stirling(s, r, parameter) * stirling(n - s, j - r, alpha) / stirling(n, j, alpha)
    return Sum(binomial(n, s) * numbers * last, (s, r, n - (j - r)))


_places = factorial(r) * factorial(m) / (factorial(times) ** r * factorial(m - r * times))
_power = rising(1 - alpha, times) ** r
_others = -(n - s - (j - r) * alpha)
_G = Sum(V(n + m, j + k) / V(n, j) * stirling(m - r * times, k, alpha, _others), (k, 0, m - r * times))
_seen = over(r, rising(n_i - alpha, times))
_ten = binomial(j, r) * _places * means(_seen * g(s), alpha)
_ONE_SET = (
    "The moment is the sum, over the ordered choices of r species, of the chance that each is seen l times. By "
    "exchangeability their individuals may come first. The factor of a species is proved by induction on l, and the "
    f"count by induction on r. {WITH_T}"
)

RECORDS = (
    _record(
        "8",
        "The moments under incomplete information, in factorial coefficients",
        _places
        / C(n, j, alpha, 0)
        * (-alpha * rising(1 - alpha, times - 1)) ** r
        * Sum(
            binomial(n, s)
            * C(s, r, alpha - times, 0)
            * C(n - s, j - r, alpha, 0)
            * Sum(V(n + m, j + k) / V(n, j) * C(m - r * times, k, alpha, _others) / alpha**k, (k, 0, m - r * times)),
            (s, r, n - (j - r)),
        ),
        _in_coefficients,
        "marginals/5",
        "marginals/9",
        domain=(*MOMENT, Ne(alpha, 0)),
        reading="The last coefficient lacks a closing bracket, which is read at its end.",
        witness=_witness,
    ),
    _record(
        "9",
        "Proposition 1: the moments under incomplete information",
        _places * _power * _over_totals(times - alpha, _G),
        _proposition,
        "marginals/10",
        "marginals/first-blocks",
        scheme=f"Term s is the part of (10) in which the r sizes add up to s. {BY_PARTS} {WITH_T}",
        expected="refuted",
        fault="The first Stirling number's upper index -(l - alpha) should be -(alpha - l), as in the proof.",
        correction=(_places * _power * _over_totals(alpha - times, _G),),
        witness=_witness,
    ),
    _record(
        "complete-information",
        "The moments under complete information",
        _places * choices(_seen * _G, j, r),
        _complete,
        "models/general/avoid",
        quantity=r"E[(R_{l,m})_{r\downarrow} \mid \mathbf{n}]",
        scheme=_ONE_SET,
        reading="The sum of the r sizes is written s.",
    ),
    _record(
        "10",
        "The moments as a mean over the sizes of r blocks",
        _ten,
        _exchangeable,
        "models/general/avoid",
        scheme=f"{_ONE_SET} All choices have the same mean.",
        reading=G_AND_S,
    ),
    Record(
        "marginals/block-identity",
        "The factor of one block moves from alpha to alpha - l",
        (rising(n_i - alpha, times) * BLOCK, rising(1 - alpha, times) * rising(1 - alpha + times, n_i - 1)),
        (n_i >= 1, times >= 0),
    ),
    _record(
        "11",
        "The moments as a mean over the total of r blocks, at alpha - l",
        binomial(j, r)
        * _places
        * _power
        * means(
            g(s)
            * stirling(n, j, alpha - times)
            / stirling(n - s, j - r, alpha - times)
            * stirling(n - s, j - r, alpha)
            / stirling(n, j, alpha),
            alpha - times,
        ),
        _shifted,
        "marginals/9",
        "marginals/total",
        reading=f"{G_AND_S} The two ratios depend on s, so they are read inside the mean, over the values of s "
        "that have mass. A stray bracket is dropped. The display before (11) is the same mean, taken over the sizes.",
    ),
    _record(
        "proposition-1-proof",
        "The last line of the proof of Proposition 1",
        _places * _power * _over_totals(alpha - times, g(s)),
        _moment,
        "marginals/9",
        reading=f"{G_AND_S} A stray bracket is dropped.",
        witness=_witness,
    ),
    _record(
        "corollary-1",
        "Corollary 1: the moments of the number of old species missed",
        factorial(r) * _over_totals(alpha - times, g(s)),
        _corollary,
        "marginals/9",
        "marginals/7",
        domain=(*MOMENT, Eq(times, 0)),
        quantity=r"E[(R_{0,m})_{r\downarrow} \mid K_{n} = j]",
        scheme="",
        reading=f"The left side is read as a mean, and l as 0. {G_AND_S} The display after it is (7) in the mean.",
    ),
)
