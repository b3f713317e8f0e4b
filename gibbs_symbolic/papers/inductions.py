"""The induction schemes. Each builds its base and its steps from the formula that it is given."""

from collections.abc import Iterator

from sympy import Eq, Expr, Sum, binomial

from ..models.formulas.derivation import Derivation
from ..models.formulas.symbols import j, k, m, n
from .block_products import m_i, n_i, s_i, split
from .common_symbols import SAMPLE, at, b, joins, opens, t
from .records import Domain, Link

BY_INDIVIDUALS = (
    "Induction on the number of individuals. The chance of an allocation is the product of the one-step rules, and the "
    "next individual changes only the leading factor and the factor of one block."
)
BY_SAMPLE_SIZE = (
    "Induction on the individuals: the number of species is a Markov chain whose steps are the one-step rules."
)
BY_PARTS = (
    "Induction on the number of parts. Write W(t, c) for the sum, over the compositions of t into c parts, of the "
    "product of f(part). The parts add up to t and are symmetric, so t W(t, c+1) = (c+1) times the sum of "
    "b f(b) W(t-b, c). The base and this step are proved for the W that the formula gives."
)


def partition_links(formula: Expr, model: Derivation, parameters: Domain) -> Iterator[Link]:
    """The formula is the chance of one partition of n individuals into k blocks of sizes n_i."""
    lead, block = split(formula, k)
    domain = (*parameters, *SAMPLE)
    yield Link("Base: one individual.", lead * block, 1, (*parameters, Eq(n, 1), Eq(k, 1), Eq(n_i, 1)), instance=True)
    yield Link(
        "Step: individual n+1 joins a block of size n_i.",
        at(lead * block, n=n + 1, n_i=n_i + 1),
        lead * block * joins(model, n_i - model.alpha, n, k),
        (*domain, n_i >= 1),
    )
    opened = at(lead * block, n=n + 1, k=k + 1, n_i=1)
    yield Link("Step: individual n+1 opens a block.", opened, lead * opens(model, n, k), domain)


def old_block_links(lead: Expr, block: Expr, new: Expr, model: Derivation, domain: Domain) -> Iterator[Link]:
    """``block`` is the factor of an old block that gains m_i, when there are ``new`` new blocks."""
    yield Link("Base: an old block that gains no one has the factor 1.", block, 1, (*domain, n_i >= 1, Eq(m_i, 0)))
    yield Link(
        "Step: the next individual joins an old block, which had n_i and has gained m_i.",
        at(lead * block, m=m + 1, m_i=m_i + 1),
        lead * block * joins(model, n_i + m_i - model.alpha, n + m, k + new),
        (*domain, n_i >= 1, m_i >= 0),
    )


def new_block_links(lead: Expr, grown: Expr, block: Expr, model: Derivation, domain: Domain) -> Iterator[Link]:
    """``block`` is the factor of a new block of size s_i. ``lead`` becomes ``grown`` when new blocks gain one."""
    yield Link(
        "Step: the next individual opens a block.",
        at(grown * block, j=j + 1, s_i=1),
        lead * opens(model, n + m, k + j),
        domain,
    )
    yield Link(
        "Step: the next individual joins a new block of size s_i.",
        at(grown * block, s_i=s_i + 1),
        lead * block * joins(model, s_i - model.alpha, n + m, k + j),
        (*domain, s_i >= 1),
    )


def species_links(law: Expr, model: Derivation, parameters: Domain) -> Iterator[Link]:
    """The formula is P(K_n = k)."""
    return _markov_links(law, (n, k, 1), joins(model, model.old(), n, k), opens(model, n, k), parameters)


def new_species_links(law: Expr, model: Derivation, avoided: Expr, domain: Domain) -> Iterator[Link]:
    """The formula is the chance that m more individuals bring j species, and miss old ones of mass ``avoided``."""
    stays = joins(model, model.old() - avoided + m - j * model.alpha, n + m, k + j)
    return _markov_links(law, (m, j, 0), stays, opens(model, n + m, k + j), domain)


def _markov_links(law: Expr, axes: tuple[Expr, Expr, int], stays: Expr, grows: Expr, domain: Domain) -> Iterator[Link]:
    """A count that stays or grows by one with each individual. The axes are individuals, count and their start."""
    time, count, first = axes
    later, kept, grown = law.xreplace({time: time + 1}), law * stays, law * grows
    above, kept_above = (each.xreplace({count: count + 1}) for each in (later, kept))
    yield Link("Base: the first state is certain.", law, 1, (*domain, Eq(time, first), Eq(count, first)), instance=True)
    yield Link("Step, to the least count.", later, kept, (*domain, time >= first, Eq(count, first)))
    yield Link("Step, to a count between.", above, grown + kept_above, (*domain, count >= first, count < time))
    yield Link("Step, to the greatest count.", above, grown, (*domain, count >= first, Eq(count, time)))


def composition_links(total: Expr, block: Expr, size: Expr, count: Expr, parameters: Domain) -> Iterator[Link]:
    """``total`` is the sum of the product of ``block`` over the compositions of ``size`` into ``count`` parts."""

    def sums(individuals: Expr, parts: Expr) -> Expr:
        return total.xreplace({size: individuals, count: parts})

    yield Link("Base: no parts, of nothing.", total, 1, (*parameters, Eq(size, 0), Eq(count, 0)))
    yield Link("Base: no parts, of something.", total, 0, (*parameters, size >= 1, Eq(count, 0)))
    yield Link(
        "Step: one more part.",
        size * sums(size, count + 1),
        (count + 1) * Sum(b * at(block, n_i=b) * sums(size - b, count), (b, 1, size - count)),
        (*parameters, count >= 0, size > count),
    )


def set_partition_links(total: Expr, block: Expr, parameters: Domain) -> Iterator[Link]:
    """``total`` is the sum of the product of ``block`` over the partitions of n individuals into k blocks."""
    yield Link("Base: no blocks, of no one.", total, 1, (*parameters, Eq(n, 0), Eq(k, 0)))
    yield Link("Base: no blocks, of someone.", total, 0, (*parameters, n >= 1, Eq(k, 0)))
    yield Link(
        "Step: the block of the last individual holds t others.",
        at(total, n=n + 1, k=k + 1),
        Sum(binomial(n, t) * at(block, n_i=t + 1) * at(total, n=n - t), (t, 0, n - k)),
        (*parameters, k >= 0, k <= n),
    )
