"""The laws of block sizes in "Yet another application of marginals of multivariate Gibbs distributions": (1)-(7).

That paper writes j for the number of species in the sample and k for the number of new ones: the models' symbols,
exchanged.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from sympy import Add, Eq, Expr, Function, Ne, Sum, binomial, factorial

from ..models.families.gibbs import Gibbs
from ..models.families.pitman_yor import DIRICHLET
from ..models.formulas.symbols import alpha, j, k, n, r, s, theta, times
from ..notation import falling, lah, rising, stirling
from .block_products import compositions, inside, n_i, over, sizes, split, written_out
from .common_symbols import GENERAL, GIBBS, SAMPLE, V, at, v, x
from .finite_types_appendix import CONNECTS, C, coefficient_chain, in_stirling_numbers
from .finite_types_model import gibbs_form
from .inductions import BY_PARTS, BY_SAMPLE_SIZE, composition_links, species_links
from .records import Argument, Link, Record

BLOCK = rising(1 - alpha, n_i - 1)
OBSERVED = (j >= 1, j <= n)
CHOSEN = (alpha < 1, *OBSERVED, r >= 1, r <= j, s >= r, s <= n - j + r)
w = Function("w")


def exchanged(expr: Any) -> Any:
    """From the paper's symbols to the models', or back."""
    return expr.xreplace({j: k, k: j}) if hasattr(expr, "xreplace") else expr


def _in_models_symbols(argument: Argument, *sides: Expr) -> Iterator[Link]:
    """An argument that is written in the models' symbols, given in the paper's."""
    for link in argument(*map(exchanged, sides)):
        domain = link.domain and tuple(map(exchanged, link.domain))
        yield replace(link, lhs=exchanged(link.lhs), rhs=exchanged(link.rhs), domain=domain)


def _sizes(formula: Expr) -> Iterator[Link]:
    few = sizes("n", 2)
    used, domain = Gibbs(alpha, V).block_sizes(Add(*few)).pmf(few), (*GIBBS, *(size >= 1 for size in few))
    two = written_out(at(formula, j=2, n=Add(*few)))
    yield Link("With two blocks, it is what `block_sizes` gives.", two, used, domain, instance=True)
    lead, block = split(formula, j)
    lead, block = lead / exchanged(GENERAL.V), block / BLOCK
    yield Link("Base: one block.", lead * block, 1, (alpha < 1, n >= 1, Eq(j, 1), Eq(n_i, n)))
    yield Link(
        "Step: one more block, of size n_i.",
        at(lead * block, n=n + n_i, j=j + 1),
        lead * binomial(n + n_i, n_i) / (j + 1),
        (alpha < 1, *OBSERVED, n_i >= 1),
    )


def _species(formula: Expr) -> Iterator[Link]:
    law = in_stirling_numbers(formula)
    yield Link("It is the law that `Gibbs` derives.", law, GENERAL.species(), instance=True)
    yield from species_links(law, GENERAL, GIBBS)


def _bell(formula: Expr) -> Iterator[Link]:
    lead, block = split(inside(formula, compositions, n, j, 1), j)
    block = block.replace(w, lambda size: at(BLOCK, n_i=size))
    return composition_links(stirling(n, j, alpha) / lead, block, n, j, ())


def _at_any_real(number: Expr, formula: Expr) -> Iterator[Link]:
    """`stirling` is defined by the triangle's recurrence. `lah` would be the formula itself."""
    yield Link("The two sides are equal with any real x for j.", at(number, j=x), at(formula, j=x))


def _limit(ratio: Expr, limit: Expr) -> Iterator[Link]:
    for name, side, step in (("ratio", in_stirling_numbers(ratio), alpha), ("limit", limit, 0)):
        yield Link(f"Base, for the {name}.", side, 1, (Eq(n, 0), Eq(j, 0)))
        for edge in (-1, n + 1):
            yield Link(f"Beside the triangle, the {name} is 0.", at(side, j=edge), 0, (n >= 0,))
        following = at(side, j=j - 1) + (n - j * step) * side
        yield Link(f"Step, for the {name}.", at(side, n=n + 1), following, (n >= 0, j >= 0, j <= n + 1))


def _dirichlet(formula: Expr) -> Iterator[Link]:
    yield Link("They are the weights that `Dirichlet` uses.", formula, DIRICHLET.derivation.V, instance=True)


def _first_blocks(formula: Expr) -> Iterator[Link]:
    lead, block = split(formula, r)
    yield Link("The factor of a block is that of (1).", block, BLOCK / factorial(n_i), (n_i >= 1,))
    yield Link("The rest is what `block_sizes` uses.", lead, exchanged(GENERAL.other_blocks()))
    others = factorial(j - r) / factorial(n - s) * stirling(n - s, j - r, alpha)
    whole = split(_multivariate, j)[0] / exchanged(GENERAL.species())
    yield Link("It is (1) over (2), added up over the other j - r sizes.", lead, whole * others)


def _total(by_compositions: Expr, closed: Expr) -> Iterator[Link]:
    lead, block = split(inside(by_compositions, compositions, s, r, 1), r)
    marginal, each = (at(part, alpha=alpha - times) for part in split(_marginal, r))
    yield Link("The factor of a block is that of the marginal law.", block, each, (times >= 0, n_i >= 1))
    yield Link("So is the rest of the term.", lead, marginal)
    yield from composition_links(closed / lead, block, s, r, (alpha < 1, times >= 0, s <= n, r < j))


def _record(name: str, title: str, *sides: Expr, **notes: Any) -> Record:
    return Record(f"marginals/{name}", title, sides, **notes)


_multivariate = factorial(n) / (over(j, factorial(n_i)) * factorial(j)) * V(n, j) * over(j, BLOCK)
_marginal = (
    factorial(n)
    / (over(r, factorial(n_i)) * factorial(n - s))
    * over(r, BLOCK)
    / falling(j, r)
    * stirling(n - s, j - r, alpha)
    / stirling(n, j, alpha)
)
_others = stirling(n - s, j - r, alpha - times) / stirling(n, j, alpha - times)
TOTAL = binomial(n, s) / binomial(j, r) * stirling(s, r, alpha - times) * _others
"""The law of the number s of individuals in r of the j blocks, at alpha - l."""

RECORDS = (
    _record(
        "partition",
        "The Gibbs form of a partition's chance",
        V(n, j) * over(j, BLOCK),
        domain=(*GIBBS, *OBSERVED),
        argument=partial(_in_models_symbols, gibbs_form),
        quantity=r"p(n_{1},\dots,n_{j})",
        scheme="The steps show that the toolkit's one-step rules build this form.",
        expected="definition",
    ),
    _record(
        "1",
        "The law of the block sizes in random order",
        _multivariate,
        domain=(*GIBBS, *OBSERVED),
        argument=_sizes,
        quantity=r"P(N_{1} = n_{1},\dots,N_{j} = n_{j}, K_{n} = j)",
        scheme="Induction on the blocks. The formula, over the chance of one partition, is the number of ordered "
        "partitions with these sizes, over the j! orders.",
        follows_from=("marginals/partition",),
    ),
    _record(
        "2",
        "The law of the number of species",
        V(n, j) * stirling(n, j, alpha),
        domain=(*GIBBS, *OBSERVED),
        argument=partial(_in_models_symbols, _species),
        quantity="P(K_{n} = j)",
        scheme=BY_SAMPLE_SIZE,
    ),
    _record(
        "3",
        "Partial Bell polynomials",
        factorial(n) / factorial(j) * compositions(over(j, w(n_i) / factorial(n_i)), n, j, 1),
        domain=OBSERVED,
        argument=_bell,
        quantity=r"B_{n,j}(w)",
        scheme=f"The steps show that w(i) = (1 - alpha)_(i-1) gives the toolkit's Stirling numbers. {BY_PARTS}",
        expected="definition",
    ),
    _record(
        "4",
        "The law of the number of species, in factorial coefficients",
        V(n, j) * C(n, j, alpha, 0) / alpha**j,
        domain=(*GIBBS, Ne(alpha, 0), *OBSERVED),
        argument=partial(_in_models_symbols, _species),
        quantity="P(K_{n} = j)",
        scheme=BY_SAMPLE_SIZE,
        follows_from=("marginals/5",),
    ),
    _record(
        "5",
        "Generalized factorial coefficients",
        rising(alpha * x, n),
        Sum(C(n, j, alpha, 0) * rising(x, j), (j, 0, n)),
        domain=(n >= 0,),
        argument=coefficient_chain,
        scheme="The step shows that alpha^j times the toolkit's Stirling numbers are these.",
        expected="definition",
    ),
    _record(
        "stirling",
        "Generalized Stirling numbers",
        rising(x, n),
        Sum(stirling(n, j, alpha) * rising(x, j, alpha), (j, 0, n)),
        domain=(n >= 0,),
        scheme=CONNECTS,
        expected="definition",
    ),
    _record(
        "6",
        "Non-central Lah numbers",
        stirling(r, v, -1, j),
        factorial(r) / factorial(v) * binomial(r - j - 1, r - v),
        domain=(j >= 1, v >= 0, v <= r),
        argument=_at_any_real,
        witness=lambda number, formula: Link("The two sides are equal.", number, formula, instance=True),
        reading="The left side is printed without its parameter j. It is read with it, as in (7).",
    ),
    _record(
        "7",
        "From the old species missed to those seen again",
        falling(j - x, r),
        (-1) ** r * Sum(lah(r, v, j) * falling(x, v), (v, 0, r)),
        domain=(j >= 1, r >= 0),
        reading="The number of old species missed is written x. The identity holds at each value, and so in the mean.",
    ),
    _record(
        "limit",
        "The ratio on the left tends to the right side as alpha tends to 0",
        C(n, j, alpha, 0) / alpha**j,
        stirling(n, j, 0),
        domain=(n >= 0, j >= 0, j <= n),
        argument=_limit,
        scheme="Induction on n: both sides start alike, and the ratio's recurrence tends to that of the right side.",
        follows_from=("marginals/5",),
    ),
    _record(
        "dirichlet",
        "Dirichlet's weights",
        theta**k / rising(theta, n),
        domain=(theta > 0, *SAMPLE),
        argument=_dirichlet,
        quantity="V_{n,k}",
    ),
    _record(
        "first-blocks",
        "The law of the sizes of r of the j blocks",
        _marginal,
        domain=CHOSEN,
        argument=_first_blocks,
        quantity=r"P(N_{1} = n_{1},\dots,N_{r} = n_{r} \mid K_{n} = j)",
        scheme="The sum over the other sizes is that of finite-types/22, which is proved by induction on their number.",
        follows_from=("marginals/1", "marginals/2", "finite-types/22"),
        reading="The sum of the n_i is written s.",
    ),
    _record(
        "total",
        "The law of the individuals in r of the j blocks, at alpha - l",
        compositions(
            factorial(n)
            * factorial(j - r)
            * over(r, rising(1 - alpha + times, n_i - 1))
            * _others
            / (over(r, factorial(n_i)) * factorial(n - s) * factorial(j)),
            s,
            r,
            1,
        ),
        TOTAL,
        domain=(*CHOSEN, times >= 0),
        argument=_total,
        quantity=r"P_{\alpha-l}(T_{r} = s \mid K_{n} = j)",
        scheme=BY_PARTS,
        follows_from=("marginals/first-blocks",),
    ),
)
